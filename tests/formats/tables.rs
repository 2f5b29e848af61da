use metasched::formats::ReadOptions;
use metasched::model::{Times, Workload};

use crate::samples::{RECORDS, TABLE};
use crate::{assert_refused, edges, meaning, needs, read, read_by_run_file, read_with, runtimes};

fn releases(workload: Workload) -> Vec<f64> {
    workload.tasks.iter().map(|task| task.release).collect()
}

#[test]
fn columns_are_task_keys() {
    let workload = read("w.csv", TABLE).unwrap();
    assert_eq!(runtimes(&workload), [("fetch", 1200.5), ("señal", 30.25), ("merge", 7.0)]);
    assert_eq!(edges(&workload), ["fetch>señal", "fetch>merge", "señal>merge"]);
    assert_eq!((workload.tasks[1].cores, workload.tasks[1].release, workload.tasks[1].place.line), (2, 10.0, 3));

    let workload = read("w.csv", "id,times,count,RAM [GiB],vms,due\na,small=14 large=1min,2,0.5,small,1 h").unwrap();
    let task = &workload.tasks[1];
    assert_eq!((task.name.as_str(), task.ram, task.deadline), ("a-1", 536.870912, 3600.0));
    assert_eq!(task.times, Some(Times::Named([("small".into(), 14.0), ("large".into(), 60.0)].into())));
    assert_eq!(task.vms.as_deref(), Some(&["small".to_owned()][..]));
}

#[test]
fn every_way_to_save_it_reads_the_same() {
    let european = TABLE.replace(',', ";").replace('.', ",");
    let indexed = TABLE.lines().zip(["", "0", "1", "2"]).map(|(line, index)| format!("{index},{line}\n")).collect();
    let header = TABLE.lines().next().unwrap();
    for text in [
        TABLE.replace(',', "\t"),
        TABLE.replace(',', " | "),
        TABLE.replace(',', ", "),
        TABLE.replace('\n', ",,\n,,,,\n"),
        TABLE.replace("1200.5", "\"1,200.50\""),
        TABLE.replace("1200.5", "00:20:00.5").replace(",7,", ",7000 ms,"),
        TABLE.replace("0,\n", "0,N/A\n").replace("fetch señal", "\"['fetch', 'señal']\""),
        TABLE.replace(header, " Task ID ,Duration (s),CPUs,SubmitTime,Depends-On"),
        TABLE
            .replace("runtime", "runtime_ms")
            .replace("1200.5", "1200500")
            .replace("30.25", "30250")
            .replace(",7,", ",7e3,"),
        TABLE.replace("merge", &format!("{header}\n# the last one, at last\nmerge")),
        format!("Tasks,,,,\nExported on 1 March, 2024, by hand\n\n{TABLE}"),
        format!("# {TABLE}"),
        format!("{TABLE}Total,1237.75,,,\n"),
        format!("sep=;\n{european}"),
        european.replace("1200,5", "1.200,5"),
        european,
        indexed,
    ] {
        assert_eq!(read("w.csv", &text).map(meaning), read("w.csv", TABLE).map(meaning), "{text}");
    }
    assert_eq!(
        runtimes(&read("w.txt", "name   runtime\na      1.5\nlong  20\n").unwrap()),
        [("a", 1.5), ("long", 20.0)]
    );
    assert_eq!(runtimes(&read("w.csv", "runtime\n1,5\n2,250\n").unwrap()), [("0", 1.5), ("1", 2.25)]);
}

#[test]
fn timestamps_count_from_the_earliest_or_the_epoch() {
    let table = |late: &str, early: &str| format!("runtime;arrival\n1;{late}\n1;{early}");
    for (late, early) in [
        ("2024-03-13 00:00:30", "2024-03-12 23:59:00.0000000"),
        ("2024-03-13T01:00:30+01:00", "2024-03-12T23:59Z"),
        ("13/03/2024 00:00:30", "12/03/2024 23:59"),
        ("3/13/2024 12:00:30 AM", "3/12/2024 11:59 PM"),
        ("13.03.2024 00:00:30", "12 Mar 2024 23:59"),
        ("1710288030", "1710287940"),
        ("1710288030000", "1710287940000"),
    ] {
        assert_eq!(read("w.csv", table(late, early)).map(releases), Ok(vec![90.0, 0.0]), "{late}");
    }
    let text = table("2024-03-13 00:00:30", "2024-03-13");
    assert_eq!(read_by_run_file("w.csv", &text, "epoch: 2024-03-12 23:00").map(releases), Ok(vec![3630.0, 3600.0]));
    assert_refused(read_by_run_file("w.csv", &text, "epoch: 2025-01-01"), "w.csv:2: task `0` has the timestamp");
    assert_refused(
        read("w.csv", table("01/02/2024", "01/03/2024")),
        "w.csv:2: column `arrival`: the date in `01/02/2024` is ambiguous",
    );
    assert_refused(read("w.csv", table("2024-03-13 00:00Z", "2024-03-13 00:00")), "some timestamps have a time zone");
    assert_refused(
        read("w.csv", table("2024-03-13 00:00", "45364")),
        "w.csv:3: column `arrival`: expected a timestamp",
    );
}

#[test]
fn a_cluster_trace_says_what_it_did_not_use() {
    let text = ",duration,cpu,memory,job_id,task_id,instances_num\n0,5,0.5,0.007,1,8,283\n1,6,2,0.01,1,9,1\n";
    let workload = read("w.csv", text).unwrap();
    assert_eq!(runtimes(&workload), [("8", 5.0), ("9", 6.0)]);
    assert_eq!(workload.tasks.iter().map(|task| (task.cores, task.ram)).collect::<Vec<_>>(), [(1, 0.0), (2, 0.0)]);
    assert_eq!(
        workload.notes[1..],
        ["columns not used: memory, job_id, instances_num", "tasks whose share of a core was rounded up: 1"]
    );
    let mapped = read_by_run_file("w.csv", text, "columns: {count: instances_num, cores: null}").unwrap();
    assert_eq!((mapped.tasks.len(), mapped.tasks[283].cores), (284, 1));
}

#[test]
fn cpu_time_and_percentages_are_not_cores() {
    for heading in ["%cpu", "CPU (%)", "CPU (s)"] {
        let workload = read("w.csv", format!("runtime,{heading}\n5,98")).unwrap();
        assert_eq!((workload.tasks[0].cores, workload.notes), (1, vec![format!("columns not used: {heading}")]));
    }
}

#[test]
fn scaling_is_stated_when_the_hardware_has_its_own_speeds() {
    let notes = |text, vms| read_with("w.csv", text, &ReadOptions { vms, ..ReadOptions::default() }).unwrap().notes;
    assert!(notes(TABLE, Some(2))[0].starts_with("runtimes are taken as measured at speed 1"));
    assert!(notes(TABLE, None).is_empty() && notes("length\n5", Some(2)).is_empty());
}

#[test]
fn the_name_is_the_column_that_after_refers_to() {
    assert_eq!(edges(&read("w.csv", "id,name,runtime,after\n1,a,5,\n2,b,5,1").unwrap()), ["1>2"]);
    assert_eq!(edges(&read("w.csv", "id,runtime,after\n1,5,\n2,5,1.0").unwrap()), ["1>2"]);
    assert_eq!(
        edges(&read("w.csv", "id,name,runtime,after\n1,fetch all,5,\n2,b,5,fetch all").unwrap()),
        ["fetch all>b"]
    );
}

#[test]
fn json_records_are_a_table() {
    let lines = RECORDS.replace("[\n", "").replace(",\n", "\n").replace("\n]", "");
    for text in [RECORDS, &lines] {
        assert_eq!(read("w.json", text).map(meaning), read("w.csv", TABLE).map(meaning), "{text}");
    }
    let task = &read("w.json", r#"[{"times": {"small": "1 min"}, "resources": {"licence": 2}}]"#).unwrap().tasks[0];
    assert_eq!(
        (&task.times, task.resources.get("licence")),
        (&Some(Times::Named([("small".into(), 60.0)].into())), 2.0)
    );
    assert_refused(read("w.json", RECORDS.replace(": 7", ": -7")), "w.json:4: task `merge`: column `runtime`");
    assert_refused(read("w.json", "[{\"runtime\": 1}, 2]"), "expected an object for each task");
    assert_refused(read("w.json", "[]"), "there are no tasks");
}

#[test]
fn a_column_of_other_tasks_gives_the_order() {
    let table = |heading: &str, cells: [&str; 2]| {
        read("w.csv", format!("name;runtime;{heading}\na;1;{}\nb c;1;{}", cells[0], cells[1]))
    };
    for (heading, cells) in [
        ("waits_for", ["", "a"]),
        ("upstream_task_ids", ["set()", "{'a'}"]),
        ("downstream_task_ids", ["['b c']", "[]"]),
        ("next step", ["b c", "-"]),
    ] {
        assert_eq!(table(heading, cells).map(|workload| edges(&workload)), Ok(vec!["a>b c".to_owned()]), "{heading}");
    }
    assert!(table("waits_for", ["", "a"]).unwrap().notes[0].contains("`waits_for` names other tasks"));
    assert!(table("alias", ["a", "a"]).unwrap().edges.is_empty());
    assert_refused(read("w.csv", "name,runtime,needs\na,1,\nb,1,a\nc,1,b\nd,1,cc"), "--columns '{after: needs}'");
    assert_refused(read("w.csv", "id,runtime,parent_id\n1,1,\n2,1,1"), "--columns '{after: parent_id}'");
    assert!(read("w.csv", "id,runtime,priority,num_parents\n1,1,2,2\n2,1,1,1").unwrap().edges.is_empty());
}

#[test]
fn cores_and_memory_are_used_or_refused() {
    let limited = |text: &str| read_with("w.csv", text, &ReadOptions { limits_ram: true, ..ReadOptions::default() });
    for heading in [
        "cpu_milli,memory_mib\n1,2500,1000",
        "CPU request,mem_req\n1,2500m,1000 MiB",
        "Cores (asked),ram\n1,3,1048.576",
    ] {
        assert_eq!(
            limited(&format!("runtime,{heading}")).map(|workload| needs(&workload)),
            Ok(vec![(3, 1048.576)]),
            "{heading}"
        );
    }
    assert_refused(limited("runtime,cpu_limit\n1,4"), "--columns '{cores: cpu_limit}'");
    assert_refused(limited("runtime,peakMemory\n1,4 GB"), "--columns '{ram: peakMemory}'");
    assert_refused(limited("runtime,memory\n1,0.25"), "{ram: {column: memory, unit: 64 GB}}");
    assert!(read("w.csv", "runtime,peakMemory,cpu_time,cpu_model\n1,4 GB,9,Xeon").is_ok());
    let sized = read_by_run_file("w.csv", "runtime,memory\n1,0.25", "columns: {ram: {column: memory, unit: 8 GB}}");
    assert_eq!(needs(&sized.unwrap()), [(1, 2000.0)]);
}

#[test]
fn groups_commands_and_resources_have_columns() {
    let text = "runtime,group,cmd,GPUs,seats,resources\n1,fit,echo 'a b',0.5,2,disk=3\n";
    let task = &read_by_run_file("w.csv", text, "columns: {resources: {licence: seats}}").unwrap().tasks[0];
    assert_eq!((task.group.as_deref(), task.command.as_deref()), (Some("fit"), Some("echo 'a b'")));
    assert_eq!(["gpu", "licence"].map(|name| task.resources.get(name)), [0.5, 2.0]);
    assert_eq!(read("w.csv", text).unwrap().tasks[0].resources.get("disk"), 3.0);
    assert!(read("w.csv", text.replace("disk=3", "Ann")).is_ok());
}

#[test]
fn a_runtime_is_an_end_less_a_start() {
    let text = "name,started_at,finished_at,after\na,2024-03-01 23:59:30,2024-03-02 00:00:15.5,\nb,,,a\nc,2024-03-02,2024-03-03,b";
    let workload = read("w.csv", text).unwrap();
    assert_eq!((runtimes(&workload), edges(&workload)), (vec![("a", 45.5), ("c", 86_400.0)], vec!["a>c".to_owned()]));
    assert_eq!(workload.notes, ["tasks skipped for having no start or no end: 1"]);
    assert_refused(read("w.csv", "start,end\n5,4"), "w.csv:2: task `0`: its end is before its start");
}

#[test]
fn columns_have_positions_and_an_index_has_names() {
    let by_position = |text, keys: &str| read_by_run_file("w.csv", text, &format!("columns: {{{keys}}}"));
    for text in ["job,x,90\nb,y,30", "what,kind,how long\njob,x,90\nb,y,30"] {
        assert_eq!(runtimes(&by_position(text, "name: 1, runtime: 3").unwrap()), [("job", 90.0), ("b", 30.0)]);
    }
    assert_refused(by_position("a,x,90", "runtime: 0"), "the columns count from 1 to 3");
    assert_refused(read("w.csv", "a,x,90\nb,y,30"), "there is no header");
    assert_eq!(runtimes(&read("w.csv", ",runtime\na,1\nb,2").unwrap()), [("a", 1.0), ("b", 2.0)]);
}

#[test]
fn declared_columns_become_extras() {
    let options = ReadOptions { task_keys: vec!["class", "expected_time", "demand"], ..ReadOptions::default() };
    let text = "length;Class;Expected time (min);demand\n9;time;1,5;60 30 10\n9;cost;2;100 100 100\n";
    let workload = read_with("w.csv", text, &options).unwrap();
    let extras: Vec<_> = workload.tasks.iter().map(|task| serde_json::to_string(&task.extras).unwrap()).collect();
    assert_eq!(extras[0], r#"{"class":"time","expected_time":"1.5 min","demand":[60,30,10]}"#);
    assert_eq!(extras[1], r#"{"class":"cost","expected_time":"2 min","demand":[100,100,100]}"#);
}

#[test]
fn faults_are_named_with_their_line() {
    for (text, error) in [
        ("name,runtime\r\n\r\na,1\r\nb,-3", "w.csv:4: task `b`: column `runtime`: `-3` is negative"),
        ("name,runtime\na,NaN", "w.csv:2: task `a`: column `runtime`"),
        ("name,runtime\na,1\nb,", "w.csv:3: task `b`: its runtime or length is missing"),
        ("name,runtime\na,1,5", "w.csv:2: this row has 3 cells, but the header on line 1 has 2"),
        ("name,runtime,note\na,1,\"open\nb,2,x\n", "w.csv:2: a quote that opens on this line is never closed"),
        ("name;runtime\na;1.500", "w.csv:2: task `a`: column `runtime`: `1.500` is ambiguous"),
        ("name,runtime (fortnights)\na,1", "column `runtime (fortnights)`: `fortnights` in the heading is not a unit"),
        ("name,runtime,Runtime\na,1,2", "w.csv:1: the columns `runtime` and `Runtime` could both be"),
        ("name,elapsed,duration\na,1,2", "columns: {runtime: duration}"),
        ("name,length,runtime\na,1,2", "w.csv:2: task `a`: both a length and a runtime"),
        (
            "tokens,bytes\n1,2\n3,4",
            "w.csv:1: no column gives a `runtime` or a `length`: the headings are `tokens`, `bytes`",
        ),
        ("name,runtime,after\nfetch,1,\nb,1,fech", "w.csv:3: unknown task `fech`; did you mean `fetch`?"),
        ("runtime\n1\n#N/A\n2", "w.csv:3: task `1`: its runtime or length is missing"),
        (
            "runtime,submit\n1,45364.375\n1,45365",
            "w.csv:2: column `submit`: these look like a spreadsheet's day numbers",
        ),
        ("name,RUNTIMEMS\na,1500", "no column gives a `runtime`"),
        ("name,runtime\n", "w.csv: there are no tasks"),
    ] {
        assert_refused(read("w.csv", text), error);
    }
    assert_refused(
        read_by_run_file("w.csv", TABLE, "columns: {length: runtim}"),
        "run.yaml:1:33: unknown column `runtim`",
    );
    assert_refused(read_by_run_file("w.csv", TABLE, "columns: {lenght: runtime}"), "did you mean `length`?");
}
