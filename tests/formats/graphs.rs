use crate::samples::{DAX, DOT, OLD_WFFORMAT, PEGASUS, STG, SWF, WFFORMAT};
use crate::{assert_refused, edges, meaning, needs, read, runtimes};

#[test]
fn wfformat_joins_on_ids_and_sizes_edges_by_shared_files() {
    let workload = read("w.json", WFFORMAT).unwrap();
    assert_eq!(runtimes(&workload), [("a", 1.5), ("b", 0.0)]);
    assert_eq!(edges(&workload), ["a>b 2 MB"]);
    assert_eq!((workload.tasks[0].cores, workload.tasks[0].ram), (2, 3.0));
    assert_eq!(meaning(read("w.json", OLD_WFFORMAT).unwrap()), meaning(workload));
}

#[test]
fn dax_takes_the_parents_size_and_counts_negatives() {
    let workload = read("w.xml", DAX).unwrap();
    assert_eq!(runtimes(&workload), [("a&1", 2.5), ("b", 0.0), ("c", 4.0)]);
    assert_eq!(edges(&workload), ["a&1>c 3 MB", "b>c"]);
    assert_eq!(workload.notes, ["negative runtimes counted as 0: 1", "negative sizes counted as 0: 1"]);
}

#[test]
fn wfformat_has_commands_and_may_lack_its_files() {
    let text = r#"{"schemaVersion": "1.6", "workflow": {
        "specification": {"metrics": {"numberOfTasks": 1}, "tasks": [{"name": "cut_ID01", "id": "a", "outputFiles": ["x"]}]},
        "execution": {"tasks": [{"id": "a", "runtimeInSeconds": 1, "command": {"program": "cut", "arguments": ["-d", " "]}}]}}}"#;
    let task = &read("w.json", text).unwrap().tasks[0];
    assert_eq!((task.group.as_deref(), task.command.as_deref()), (Some("cut"), Some("cut -d ' '")));
}

#[test]
fn pegasus_resolves_profiles_as_its_planner_does() {
    let workload = read("w.yml", PEGASUS).unwrap();
    assert_eq!(runtimes(&workload), [("a", 1.0), ("b", 30.0), ("c", 1.0)]);
    assert_eq!((needs(&workload)[1], workload.tasks[1].resources.get("gpu")), ((4, 2147.483648), 1.0));
    assert_eq!(
        (edges(&workload), workload.tasks[1].group.as_deref()),
        (vec!["a>b 7 MB".into(), "b>c".into()], Some("align"))
    );
}

#[test]
fn a_file_makes_an_edge_only_from_its_one_writer() {
    let text = r#"<adag><file name="x"><metadata key="size">2000000</metadata></file>
        <job id="a" runtime="1"><stdout name="x" link="output"/><uses name="log" link="output"/></job>
        <job id="b" runtime="1"><uses name="log" link="output"/><uses name="y" link="inout"><metadata key="size">3e6</metadata></uses></job>
        <job id="c" runtime="1"><uses name="log" link="input"/><uses name="x" link="input"/></job>
        <job id="d" runtime="1"><uses name="y" link="input"/></job></adag>"#;
    assert_eq!(edges(&read("w.dax", text).unwrap()), ["a>c 2 MB", "b>d 3 MB"]);
}

/// The values are those that Graphviz's `gvpr` prints.
#[test]
fn dot_statements_change_what_graphviz_has_them_change() {
    let graph = |text: &str| read("w.dot", text.replacen('{', "{ node [Weight=5] ", 1)).unwrap();
    let strict = graph("strict digraph { edge [Weight=3] a->b [Weight=9] edge [Weight=4] a->b a->c }");
    assert_eq!(edges(&strict), ["a>b 9 s", "a>c 4 s"]);
    assert_eq!(edges(&graph("digraph { a->b [key=x, Weight=9] a->b [key=x, Weight=1] }")), ["a>b 1 s"]);
    let reopened = graph(
        "digraph { subgraph s { node [Weight=2] a } subgraph s { b } subgraph t { subgraph s { d } } e -> subgraph s {} }",
    );
    assert_eq!(runtimes(&reopened), [("a", 2.0), ("b", 2.0), ("d", 5.0), ("e", 5.0)]);
    assert_eq!(edges(&reopened), ["e>a", "e>b"]);
    let sized =
        read("w.dot", r#"digraph { graph [size="7,7"] a [size="2e9"] b [size=0] a->b [size=8000000] }"#).unwrap();
    assert_eq!((runtimes(&sized), edges(&sized)), (vec![("a", 2.0), ("b", 0.0)], vec!["a>b 8 MB".to_owned()]));
}

#[test]
fn dot_follows_chains_subgraphs_and_defaults() {
    let workload = read("w.dot", DOT).unwrap();
    assert_eq!(runtimes(&workload), [("a", 2.5), ("b c", 1.0), ("d", 1.0), ("e", 0.1), ("f", 0.1), ("g", 1.0)]);
    assert_eq!(edges(&workload), ["a>b c 4 s", "a>g", "b c>d 4 s", "d>e 7 s", "d>f 7 s"]);
}

#[test]
fn stg_leaves_out_its_dummies_however_they_are_counted() {
    for text in [STG.to_owned(), STG.replacen('3', "5", 1)] {
        let workload = read("w.stg", text).unwrap();
        assert_eq!(runtimes(&workload), [("1", 9.0), ("2", 4.0), ("3", 5.0)]);
        assert_eq!(edges(&workload), ["1>3", "2>3"]);
    }
    let with_costs = read("w.stg", "2\n0 0 0\n1 9 1\n 0 0\n2 4 1\n 1 6\n3 0 1\n 2 0\n").unwrap();
    assert_eq!(edges(&with_costs), ["1>2 6 s"]);
}

#[test]
fn swf_reports_the_jobs_that_it_skips() {
    let workload = read("w.swf", SWF).unwrap();
    assert_eq!(runtimes(&workload), [("1", 100.0), ("7", 30.0)]);
    assert_eq!(workload.tasks.iter().map(|task| (task.cores, task.release)).collect::<Vec<_>>(), [(4, 0.0), (8, 60.0)]);
    assert_eq!(workload.notes, ["jobs skipped for a run time of 0: 1", "jobs skipped for an unknown run time (-1): 1"]);
}

#[test]
fn faults_are_named_with_their_line() {
    for (name, text, from, to, error) in [
        ("w.json", WFFORMAT, "1.5,", "-1.5,", "w.json:4: the runtime of task `a`: `-1.5` is negative"),
        ("w.json", WFFORMAT, r#"["a"]"#, r#"["aa"]"#, "w.json:5: unknown task `aa`; did you mean `a`?"),
        (
            "w.json",
            WFFORMAT,
            r#""id": "b", "run"#,
            r#""id": "z", "run"#,
            "w.json:5: the runtime of task `b`: none is given",
        ),
        ("w.json", WFFORMAT, r#""id": "y""#, r#""id": "z""#, "w.json:4: file `y` is not in `files`"),
        ("w.json", WFFORMAT, "}]}}}", "}]", "invalid JSON"),
        ("w.xml", DAX, r#" runtime="-1""#, "", "w.xml:4: task `b` has no `runtime`"),
        ("w.xml", DAX, r#"id="b""#, r#"id="c""#, "w.xml:5: task `c` is defined twice"),
        ("w.xml", DAX, "</adag>", "", "the file ends before `</adag>`"),
        ("w.xml", DAX, "2.5", "NaN", "w.xml:3: the runtime of task `a&1`: `NaN` is not a finite number"),
        ("w.dot", DOT, "node [Weight=1]", "", "w.dot:6: task `b c` has no `Weight`"),
        ("w.dot", DOT, "2.5", "-2.5", "w.dot:5: `Weight`: `-2.5` is negative"),
        ("w.dot", DOT, "2.5", "2,5", "w.dot:5: after `5`: expected `=`"),
        ("w.dot", DOT, "digraph", "graph", "w.dot:1: an undirected `graph`"),
        ("w.stg", STG, "3 5 2 1 2", "3 5 2 1", "w.stg:5: task `3` states 2 predecessors, but has 1"),
        ("w.stg", STG, "3 5 2 1 2\n4 0 1 3\n", "", "w.stg:1: 3 tasks and 2 dummies are stated, but 3 rows follow"),
        ("w.swf", SWF, " 100 ", " long ", "w.swf:2: the run time of job `1`: `long` is not a number"),
        ("w.yml", PEGASUS, "cpus: 4", "cpus: many", "w.yml:16:72: the profile `request_cpus`"),
        ("w.yml", PEGASUS, "[c]", "[d]", "w.yml:20: unknown task `d`"),
        ("w.swf", SWF, " 100 ", " ", "w.swf:2: an SWF record has 18 fields, but this has 17"),
    ] {
        assert_refused(read(name, text.replace(from, to)), error);
    }
}
