//! Price lists as people download them.

use metasched::model::{Edge, Hardware, Instance, Task, VmType, Workload};

use crate::common::{Scratch, assert_close, data};

const AMAZON: &str = r#""Name","API Name","Instance Memory","vCPUs","Network Performance","Linux Spot Minimum cost","On Demand"
"Tiny","b9.nano","0.5 GiB","2 vCPUs   for a   1h 12m   burst","Up to 5 Gigabit","$0.001 hourly","$0.004 hourly"
"Old","t1.micro","0.6 GiB","1 vCPUs","Very Low","unavailable","$0.02 hourly"
"Large","c9.large","4.0 GiB","2 vCPUs","Up to 12.5 Gigabit","$0.03 hourly","$0.08 hourly"
"Huge","c9.8xlarge","64.0 GiB","32 vCPUs","25 Gigabit","$0.5 hourly","$1.28 hourly"
"Trainer","trn9.32xlarge","512.0 GiB","128 vCPUs","8x 100 Gigabit","$5 hourly","$21.50 hourly"
"New","x9.large","32.0 GiB","2 vCPUs","High","$0.1 hourly","unavailable"
"#;

const ZONES: &str = "\
InstanceType,AcceleratorName,AcceleratorCount,vCPUs,MemoryGiB,Price,SpotPrice,Region,AvailabilityZone,Arch
a.large,,,2.0,4.0,0.06,0.01,north,n1,arm64
a.large,,,2.0,4.0,0.05,0.02,south,s1,arm64
a.large,,,2.0,4.0,0.05,0.03,south,s2,arm64
g.large,T4,1.0,4.0,16.0,0.5,0.2,south,s1,x86_64
g.large,T4,1.0,4.0,16.0,0.6,0.2,south,s2,x86_64
i.large,Inferentia,1.0,4.0,8.0,0.2,0.1,south,s1,x86_64
,V100,1.0,,,2.4,0.9,south,s1,
";

/// The hardware whose `rent` has this list and these further keys.
fn rent(list: &str, keys: &str) -> Result<Hardware, String> {
    let folder = Scratch::new();
    folder.write("prices.csv", list).write("cloud.yaml", format!("rent: {{file: prices.csv, {keys}}}"));
    Hardware::read(folder.path("cloud.yaml")).map_err(|error| error.to_string())
}

fn prices(hardware: &Hardware) -> Vec<(&str, f64)> {
    hardware.rent.iter().map(|offer| (&*offer.vm.name, offer.vm.price.unwrap())).collect()
}

#[test]
fn types_have_their_api_names_and_on_demand_prices() {
    let hardware = rent(AMAZON, "").unwrap();
    assert_eq!(prices(&hardware), [("c9.large", 0.08), ("c9.8xlarge", 1.28), ("trn9.32xlarge", 21.5)]);
    let vm = &hardware.rent[0].vm;
    assert_eq!((vm.cores, vm.ram, vm.mips, vm.boot), (2, 4294.967296, 1000.0, 60.0));
    assert_eq!((hardware.billing, hardware.minimum_billing), (Some(1.0), 60.0));
    assert!(hardware.notes[0].contains("1 row with no price and 2 burstable types"), "{:?}", hardware.notes);
    assert!(hardware.notes[1].contains("no `speed` is given for 3 types"));
}

#[test]
fn a_burst_rate_gives_way_to_a_cautious_one_where_there_are_transfers() {
    let links = |keys: &str, size: f64| {
        let mut workload = Workload::of([Task::timed("a", 1.0), Task::timed("b", 1.0)]);
        workload.edges.push(Edge::new(0, 1, size));
        let instance = Instance::new(workload, rent(AMAZON, keys).unwrap()).unwrap();
        let is_noted = instance.hardware().notes.iter().any(|note| note.contains("0.5 Gb/s"));
        (Vec::from_iter(instance.vms().iter().map(|vm| vm.bandwidth)), is_noted)
    };
    assert_eq!(links("", 10.0), (vec![62.5, 3125.0, 12500.0], true));
    assert_eq!(links("", 0.0), (vec![f64::INFINITY, 3125.0, 12500.0], false));
    assert_eq!(links("bandwidth: 1 Gb/s", 10.0), (vec![125.0; 3], false));
}

#[test]
fn globs_choose_types_and_give_them_speeds() {
    let hardware = rent(AMAZON, "match: [c9*, trn*], exclude: '*.large', speed: {c9*: 1.5}, boot: 2 min").unwrap();
    let types = Vec::from_iter(hardware.rent.iter().map(|offer| (&*offer.vm.name, offer.vm.mips, offer.vm.boot)));
    assert_eq!(types, [("c9.8xlarge", 1500.0, 120.0), ("trn9.32xlarge", 1000.0, 120.0)]);
    let spot = rent(AMAZON, "match: x*, columns: {price: Linux Spot Minimum cost}, speed: 2").unwrap();
    assert_eq!((prices(&spot), spot.rent[0].vm.mips, spot.notes.len()), (vec![("x9.large", 0.1)], 2000.0, 1));
}

#[test]
fn zones_merge_and_accelerators_are_resources() {
    let hardware = rent(ZONES, "where: {region: south}").unwrap();
    assert_eq!(prices(&hardware), [("a.large", 0.05), ("g.large", 0.6), ("i.large", 0.2)]);
    let amounts = |name| Vec::from_iter(hardware.rent.iter().map(|offer| offer.vm.resources.get(name)));
    assert_eq!([amounts("gpu"), amounts("T4")], [[0.0, 1.0, 0.0]; 2]);
    assert_eq!((hardware.rent[0].architecture.as_deref(), hardware.rent[0].vm.ram), (Some("arm64"), 4294.967296));
    assert!(hardware.notes[0].contains("1 row with no name") && hardware.notes[1].contains("the highest is taken"));
}

#[test]
fn any_table_with_a_name_cores_and_a_price_will_do() {
    let lists = [
        "name,cores,price,ram\nt1,2,0.5,4\n",
        "Type;vCPU(s);Price (€/h);RAM (GiB)\nt1;2;0,5;4\n",
        "Machine type\tCPUs\tPrice per month\tMemory\nt1\t2\t$365\t4 GiB\n",
        "name,cpu,price_per_month,price_per_hour,memory_mib\nt1,2,300,0.5,4096\n",
        "Our prices\n\nplan,vcpus,USD/hr,mem\nt1,2,0.5,4294.967296\n",
        "NAME,CORES,PRICE,MEMORYGIB\nt1,2,0.5,4\nTotal,2,0.5,4\n",
        "name,cores,price,Memory Gi B\nt1,2,0.5,4\n",
        "Instance,vCPUs,Price/hr,Memory\nt1,2,0.5,4 GiB\n",
    ];
    for list in lists {
        let hardware = rent(list, "").unwrap();
        let [VmType { vm, .. }] = &*hardware.rent else { panic!("not one type in {list}") };
        assert_eq!((&*vm.name, vm.cores, vm.ram), ("t1", 2, 4294.967296), "{list}");
        assert_close(vm.price.unwrap(), 0.5, 1e-12);
    }
    assert!(rent("name,cores,price\na,1,1\n", "").unwrap().notes[1].contains("no memory for 1 type"));
}

#[test]
fn a_doubtful_list_is_refused_with_the_remedy() {
    let cases = [
        (ZONES, "", "prices.csv:3: type `a.large` is priced in several regions"),
        (ZONES, "", "where: {Region: north}"),
        (ZONES, "where: {Region: sooth}", "south"),
        (ZONES, "where: {Regio: south}", "there is no column `Regio`"),
        (AMAZON, "match: m5*", "`m5*` matches no type"),
        (AMAZON, "match: t1*", "no type to rent: left out: 1 burstable type"),
        (AMAZON, "exclude: '*'", "leave no row"),
        (AMAZON, "match: '[c'", "is no glob"),
        (AMAZON, "speed: 0", "`speed` must be above 0"),
        ("name,cores,os,price\na,1,Linux,1\na,1,Windows,2\n", "", "where: {os: Linux}"),
        ("name,cores,fee\na,1,1\n", "", "columns: {price: HEADING}"),
        ("name,cores,Monthly fee\na,1,1\n", "columns: {price: Monthly fee}", "(per month)"),
        ("name,cores,price\na,1,-1\n", "", "is negative"),
        ("name,cores,price\na,2.5,1\n", "", "2.5 is no number of cores"),
    ];
    for (list, keys, part) in cases {
        let error = rent(list, keys).unwrap_err();
        assert!(error.contains(part), "`{part}` is not in: {error}");
    }
}

#[test]
fn a_list_is_an_input_that_works_alone() {
    let folder = Scratch::new();
    folder.write("prices.csv", AMAZON).write("tasks.csv", "name,runtime\na,100\n");
    folder.write("cloud.yaml", "rent: prices.csv");
    let result = folder.run("solve tasks.csv --hardware prices.csv --deadline 1h --evals 200 --json").exits(0).json();
    assert_eq!(result["fleet"][0]["type"], "c9.large");
    assert_close(result["objective"].as_f64().unwrap(), 0.08 * 160.0 / 3600.0, 1e-9);
    assert!(result["notes"].to_string().contains("2 burstable types"));
    folder.run("solve tasks.csv --hardware cloud.yaml --out prices.csv").refuses(&["prices.csv"]);
    assert_eq!(folder.read("prices.csv"), AMAZON);
}

#[test]
#[ignore = "needs the reference data"]
fn the_published_lists_are_read() {
    let amazon = Hardware::read(data("cloud/ec2-prices.csv")).unwrap();
    assert_eq!(amazon.rent.len(), 940 - 21 - 29);
    assert!(amazon.notes[0].contains("21 rows with no price and 29 burstable types"));
    let sky = std::fs::read_to_string(data("cloud/skypilot-prices.csv")).unwrap();
    assert!(rent(&sky, "").unwrap_err().contains("`where`"));
    assert_eq!(
        prices(&rent(&sky, "where: {Region: us-east-1}, match: a1*").unwrap()),
        [("a1.2xlarge", 0.204), ("a1.large", 0.051)]
    );
}
