//! One small, clean file of each format.

pub const YAML: &str = "\
epoch: 2024-03-01 09:00
tasks:
  - {name: fetch, length: 4000, release: 2024-03-01T09:00:30}
  - {name: part, count: 2, runtime: 6 min, cores: 2, ram: 1 GB, after: fetch}
  - {name: 007, times: {small: 14, large-0: 1 min}, vms: [small], deadline: 1 h}
edges:
  - {from: part, to: 007, size: 200 MB}
  - {from: fetch, to: part-1, delay: 18}
";

pub const TABLE: &str = "\
name,runtime,cores,release,after
fetch,1200.5,1,0,
señal,30.25,2,10,fetch
merge,7,1,20,fetch señal
";

pub const ETC: &str = "2 3 0\n1.5\n2.25\n3\n4\n0.00\n6\n";

pub const MATRIX: &str = "1.5 2.25 3\n4 0.00 6\n";

pub const LENGTHS: &str = "15000\n900000\n40000";

pub const SWF: &str = "\
; Version: 2.2
  1  0 -1 100  4 -1 -1 -1 -1 -1 -1 1 1 -1 -1 -1 -1 -1
  2  5 -1  -1  4 -1 -1 -1 -1 -1  5 1 1 -1 -1 -1 -1 -1
  4  9 -1   0  1 -1 -1 -1 -1 -1  1 1 1 -1 -1 -1 -1 -1
  7 60 -1  30 -1 -1 -1  8 -1 -1  1 1 1 -1 -1 -1 -1 -1
";

pub const WFFORMAT: &str = r#"{"schemaVersion": "1.5", "workflow": {
  "specification": {
    "tasks": [
      {"name": "step", "id": "a", "children": ["b"], "parents": [], "inputFiles": ["in"], "outputFiles": ["x", "y"]},
      {"name": "step", "id": "b", "children": [], "parents": ["a"], "inputFiles": ["in", "x"], "outputFiles": []}],
    "files": [{"id": "in", "sizeInBytes": 5}, {"id": "x", "sizeInBytes": 2e6}, {"id": "y", "sizeInBytes": 7}]},
  "execution": {"tasks": [
    {"id": "b", "runtimeInSeconds": 0},
    {"id": "a", "runtimeInSeconds": 1.5, "coreCount": 2, "memoryInBytes": 3000000}]}}}
"#;

pub const OLD_WFFORMAT: &str = r#"{"schemaVersion": "1.2", "workflow": {"jobs": [
  {"name": "a", "id": "1", "category": "step", "runtime": 1.5, "cores": 2, "memory": 3000, "parents": [],
   "files": [{"link": "output", "name": "x", "size": 2000000}, {"link": "output", "name": "y", "size": 7}]},
  {"name": "b", "id": "2", "category": "step", "runtime": 0, "parents": ["a"], "files": [{"link": "input", "name": "x", "size": 1}]}]}}
"#;

pub const DAX: &str = r#"<?xml version="1.0" encoding="UTF-8"?>
<adag xmlns="http://pegasus.isi.edu/schema/DAX">
  <job id="a&amp;1" runtime="2.5"><uses file="x" link="output" size="3000000"/></job>
  <job id="b" runtime="-1"><uses file="x" link="output" size="-8"/></job>
  <job id="c">
    <profile namespace="pegasus" key="runtime">4</profile>
    <uses name="x" link="input" size="99"/>
  </job>
  <child ref="c"><parent ref="a&amp;1"/><parent ref="b"/><parent ref="a&amp;1"/></child>
</adag>
"#;

pub const DOT: &str = r#"/* made by hand */ strict digraph "g#1" {
  graph ["Start time"=0, note="a; b, \"c\" \
    d]"]; rankdir = LR
  node [Weight=1]
  a [Weight=2.5, "Finish time"=16 label=<<b>a</b>>];  // its own weight
  a -> "b " + "c":n -> d [Weight="4", weight=9]
  subgraph side { node [Weight=1e-1]; edge [Weight=7]; d -> {e f} }
  g; a->g
}
"#;

pub const STG: &str = "3\n0 0 0\n1 9 1 0\n2 4 1 0\n3 5 2 1 2\n4 0 1 3\n# critical path 14\n";

pub const PEGASUS: &str = "\
x-pegasus: {apiLang: python}
pegasus: '5.0'
profiles: {pegasus: {runtime: 1}}
replicaCatalog:
  replicas: [{lfn: y, metadata: {size: 2000000}}]
transformationCatalog:
  transformations:
    - {name: align, profiles: {pegasus: {runtime: 30, memory: 2 GB}}, sites: [{name: s, profiles: {pegasus: {gpus: 1}}}]}
    - {name: align, version: '2.0', profiles: {pegasus: {cores: 9}}}
jobs:
  - {type: job, name: fetch, id: a, uses: [{lfn: x, type: output, size: 5000000}, {lfn: y, type: output}]}
  - type: job
    name: align
    version: '1.0'
    id: b
    profiles: {pegasus: {runtime: 7, cores: 2}, condor: {request_cpus: 4}, env: {memory: 1}}
    uses: [{lfn: x, type: input}, {lfn: y, type: input}]
  - {type: pegasusWorkflow, file: inner.yml, id: c}
jobDependencies:
  - {id: b, children: [c]}
";

pub const RECORDS: &str = r#"[
  {"name": "fetch", "runtime": 1200.5, "release": 0, "after": []},
  {"name": "se\u00f1al", "cores": 2, "runtime": "30.25 s", "release": 10, "after": "fetch"},
  {"name": "merge", "runtime": 7, "cores": null, "release": 20, "after": ["fetch", "se\u00f1al"]}
]
"#;

pub const NEXTFLOW: &str = "\
task_id\thash\tname\tstatus\tsubmit\tduration\trealtime\t%cpu\tpeak_rss
1\taa/1\ttrim (a)\tCOMPLETED\t2024-03-01 09:00:00.100\t1m 2s\t1m\t88.6%\t1 GB
2\taa/2\ttrim (b)\tCOMPLETED\t2024-03-01 09:00:00.200\t1h 2m 4s\t1h 2m 3s\t100.1%\t2 GB
3\taa/3\tmap (a)\tFAILED\t2024-03-01 09:01:02.000\t2s\t1s\t-\t-
4\taa/4\tmap (a)\tCOMPLETED\t2024-03-01 09:01:05.000\t1.2s\t500ms\t0.0%\t0
5\taa/5\tmap (b)\tCOMPLETED\t2024-03-01 10:02:03.900\t10s\t9s\t995.3%\t1 MB
6\taa/6\treport\tCOMPLETED\t2024-03-01 10:02:14.000\t2s\t1s\t-\t-
";

pub const SACCT: &str = "\
JobID|JobName|Submit|Elapsed|NCPUS|NNodes|ReqMem|MaxRSS|State
7|sim|2024-05-01T10:00:00|1-01:00:00|4|1|2Gc||TIMEOUT
7.batch|batch|2024-05-01T10:00:05|1-01:00:00|4|1|2Gc|100K|CANCELLED
8_1|scan|2024-05-01T10:01:00|05:30|2|2|3Gn||COMPLETED
8_2|scan|2024-05-01T10:01:00|00:00:00|1|1|1024M||COMPLETED
8_[3-9]|scan|2024-05-01T10:01:00|00:00:00|1|1|1024M||PENDING
9|no go|2024-05-01T10:02:00|00:00:00|1|1|1G||CANCELLED by 1000
10|long|2024-05-01T10:02:00|09:00:00|1|1|1G||RUNNING
11|free|2024-05-01T10:03:00|00:00:05|1|1|0n||FAILED
11.batch|batch|2024-05-01T10:03:00|00:00:05|1|1||2097152K|FAILED
11.0|run|2024-05-01T10:03:00|00:00:05|1|1||5M|FAILED
";

pub const ALIBABA: &str = "\
M1,2,j_1,1,Terminated,100,130,700,0.3
M1,1,j_2,1,Terminated,140,150,50,0.2
M2_1,1,j_1,1,Failed,130,0,100,0.2
R3_2,1,j_1,1,Terminated,170,175,100,0.4
task_MQ==,1,j_2,12,Terminated,150,151,,
";

/// Every sample, with a name to save it under.
pub const ALL: [(&str, &str); 16] = [
    ("w.yaml", YAML),
    ("w.csv", TABLE),
    ("w.0", ETC),
    ("matrix.txt", MATRIX),
    ("lengths.txt", LENGTHS),
    ("w.swf", SWF),
    ("w.json", WFFORMAT),
    ("old.json", OLD_WFFORMAT),
    ("w.xml", DAX),
    ("w.dot", DOT),
    ("w.stg", STG),
    ("w.yml", PEGASUS),
    ("records.json", RECORDS),
    ("trace.txt", NEXTFLOW),
    ("sacct.txt", SACCT),
    ("batch_task.csv", ALIBABA),
];
