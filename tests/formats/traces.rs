//! What Nextflow, Slurm and Alibaba write.

use std::collections::{BTreeSet, HashMap};

use metasched::model::{Graph, Workload};
use metasched::search::{Rng, Seed};

use crate::samples::{ALIBABA, NEXTFLOW, SACCT};
use crate::{assert_refused, edges, meaning, needs, read, read_by_run_file, runtimes};

const GIB: f64 = 1073.741824;

#[test]
fn nextflow_gives_completed_attempts_and_infers_their_edges() {
    let workload = read("trace.txt", NEXTFLOW).unwrap();
    assert_eq!(
        runtimes(&workload),
        [("trim (a)", 60.0), ("trim (b)", 3723.0), ("map (a)", 0.5), ("map (b)", 9.0), ("report", 1.0)]
    );
    assert_eq!(needs(&workload), [(1, GIB), (2, 2.0 * GIB), (1, 0.0), (10, 1.048576), (1, 0.0)]);
    assert_eq!(
        edges(&workload),
        [
            "trim (a)>map (a)",
            "trim (a)>report",
            "trim (b)>map (b)",
            "trim (b)>report",
            "map (a)>report",
            "map (b)>report"
        ]
    );
    assert!(
        workload.tasks.iter().all(|task| task.release == 0.0 && task.name.starts_with(task.group.as_deref().unwrap()))
    );
    for note in ["6 edges are inferred", "attempts skipped as they did not complete: 1"] {
        assert!(workload.notes.iter().any(|own| own.starts_with(note)), "{:?}", workload.notes);
    }
    assert!(read_by_run_file("trace.txt", NEXTFLOW, "columns: {after: null}").unwrap().edges.is_empty());
    assert_refused(read("trace.txt", NEXTFLOW.replace("FAILED", "LOST")), "trace.txt:4: unknown status `LOST`");
}

#[test]
fn a_raw_trace_has_milliseconds_and_bytes_and_requests_win() {
    let raw = "process\ttag\tstatus\tsubmit\tcomplete\trealtime\tcpus\t%cpu\tmemory\tpeak_rss\n\
               a\tx\tCOMPLETED\t1700000000000\t1700000009000\t8500\t4\t99.5\t2147483648\t5\n\
               b\tx\tCACHED\t1700000009100\t1700000010000\t700\t1\t250.0\t-\t5\n\
               b\tx\tCOMPLETED\t1700000009200\t1700000010000\t700\t1\t250.0\t-\t5\n";
    let workload = read("trace.txt", raw).unwrap();
    assert_eq!(runtimes(&workload), [("a (x)", 8.5), ("b (x)", 0.7), ("b (x) #2", 0.7)]);
    assert_eq!(needs(&workload)[..2], [(4, 2.0 * GIB), (1, 0.0)]);
    assert_eq!(edges(&workload), ["a (x)>b (x)", "a (x)>b (x) #2"]);
}

/// Each named task's named ancestors.
fn ancestors(workload: &Workload) -> Vec<BTreeSet<usize>> {
    let (graph, mut above) = (Graph::new(workload).unwrap(), vec![BTreeSet::new(); workload.tasks.len()]);
    let is_named = |&task: &usize| !workload.tasks[task].name.starts_with("join");
    for task in graph.order().iter().map(|&task| task as usize) {
        let parents = graph.inputs(task).iter().map(|edge| edge.from as usize);
        above[task] =
            parents.flat_map(|parent| above[parent].iter().copied().chain([parent])).filter(is_named).collect();
    }
    above.truncate((0..above.len()).filter(is_named).count());
    above
}

#[test]
fn a_long_trace_has_the_order_of_all_its_pairs_in_few_edges() {
    for seed in 0..4 {
        // Processes on some of 60 samples, or on tags of their own, each partly or wholly after the last.
        let (mut rng, mut tasks, mut clock) = (Rng::new(Seed(seed)), Vec::new(), 0);
        for process in 0..12 {
            let (first_tag, share) = (if process % 4 == 3 { 100 * process } else { 0 }, [1.0, 0.7][rng.below(2)]);
            clock += [10, 700, 700][rng.below(3)];
            tasks.extend((0..60).filter(|_| rng.chance(share)).map(|tag| (process, first_tag + tag, clock + 10 * tag)));
        }
        let row = |(process, tag, submit): &(usize, usize, usize)| {
            format!("p{process} ({tag})\tCOMPLETED\t{submit}000\t5000\n")
        };
        let workload =
            read("t", format!("name\tstatus\tsubmit\trealtime\n{}", tasks.iter().map(row).collect::<String>()))
                .unwrap();
        let mut by_process: HashMap<usize, Vec<usize>> = HashMap::new();
        (0..tasks.len()).for_each(|task| by_process.entry(tasks[task].0).or_default().push(task));
        let mut plain = Workload::of(workload.tasks[..tasks.len()].iter().cloned());
        for (parents, children) in (0..12).flat_map(|child| (0..child).map(move |parent| (parent, child))) {
            let partners = |&child: &usize| {
                let all = &by_process[&parents];
                let same = Vec::from_iter(all.iter().copied().filter(|&parent| tasks[parent].1 == tasks[child].1));
                if same.is_empty() { all.clone() } else { same }.into_iter().map(move |parent| (parent, child))
            };
            let pairs = Vec::from_iter(by_process[&children].iter().flat_map(partners));
            if pairs.iter().all(|&(parent, child)| tasks[parent].2 + 5 <= tasks[child].2) {
                plain
                    .edges
                    .extend(pairs.iter().map(|&(from, to)| metasched::model::Edge::new(from as u32, to as u32, 0.0)));
            }
        }
        assert!(
            plain.edges.len() > 10_000 && workload.edges.len() < 5000,
            "{} {}",
            plain.edges.len(),
            workload.edges.len()
        );
        assert!(ancestors(&workload) == ancestors(&plain), "seed {seed}");
    }
}

#[test]
fn sacct_gives_the_jobs_that_ran() {
    let workload = read("jobs.txt", SACCT).unwrap();
    assert_eq!(runtimes(&workload), [("7", 90_000.0), ("8_1", 330.0), ("8_2", 0.0), ("11", 5.0)]);
    assert_eq!(needs(&workload), [(4, 8.0 * GIB), (2, 6.0 * GIB), (1, GIB), (1, 2.0 * GIB)]);
    assert_eq!(workload.tasks.iter().map(|task| task.release).collect::<Vec<_>>(), [0.0, 60.0, 60.0, 180.0]);
    assert_eq!(workload.tasks[1].group.as_deref(), Some("scan"));
    assert_eq!(
        workload.notes[..3],
        [
            "job steps, which are no jobs: 3",
            "jobs skipped as they have not ended: 1",
            "jobs skipped as they never ran: 2"
        ]
    );
}

#[test]
fn sacct_reads_the_same_aligned_or_parsable() {
    let line = |line: &str| line.split('|').map(|cell| format!("{cell:>19} ")).collect::<String>() + "\n";
    let (header, rows) = SACCT.split_once('\n').unwrap();
    let rule = format!("{} ", "-".repeat(19)).repeat(header.split('|').count());
    let aligned = format!("{}{rule}\n{}", line(header), rows.lines().map(line).collect::<String>());
    for text in [&aligned, &SACCT.replace('\n', "|\n")] {
        assert_eq!(read("jobs.txt", text).map(meaning), read("jobs.txt", SACCT).map(meaning), "{text}");
    }
    assert_refused(read("jobs.txt", aligned.replace("    scan", "scan")), "does not line up");
}

#[test]
fn sacct_has_trackable_resources_and_spans() {
    let text = "JobID|Start|End|AllocTRES\n1|2024-05-01T10:00:00|2024-05-01T10:02:00|cpu=6,gres/gpu=2,mem=3G,node=1\n\
                2|None|2024-05-01T10:02:00|\n3|2024-05-01T10:00:00|Unknown|cpu=1\n";
    let workload = read("jobs.txt", text).unwrap();
    assert_eq!((runtimes(&workload), needs(&workload)), (vec![("1", 120.0)], vec![(6, 3.0 * GIB)]));
    assert_eq!(workload.tasks[0].resources.get("gpu"), 2.0);
    assert_refused(read("jobs.txt", text.replace("mem=3G,node=1", "m+")), "--parsable2");
}

#[test]
fn alibaba_has_its_edges_in_its_names() {
    let workload = read("batch_task.csv", ALIBABA).unwrap();
    assert_eq!(
        runtimes(&workload),
        [("j_1/M1-0", 30.0), ("j_1/M1-1", 30.0), ("j_2/M1-0", 10.0), ("j_1/R3_2-0", 5.0), ("j_2/task_MQ==-0", 1.0)]
    );
    assert_eq!(edges(&workload), ["j_1/M1-0>j_1/R3_2-0", "j_1/M1-1>j_1/R3_2-0"]);
    let found = workload.tasks.iter().map(|task| (task.cores, task.release)).collect::<Vec<_>>();
    assert_eq!(found, [(7, 0.0), (7, 0.0), (1, 40.0), (1, 0.0), (1, 40.0)]);
    let header = "task_name,instance_num,job_name,task_type,status,start_time,end_time,plan_cpu,plan_mem\n";
    assert_eq!(read("w.csv", format!("{header}{ALIBABA}")).map(meaning), Ok(meaning(workload)));
    let wide = read("w.csv", "M1,1000,j_1,1,Terminated,1,2,100,0.1\nR2_1,1000,j_1,1,Terminated,2,3,100,0.1").unwrap();
    assert_eq!((wide.edges.len(), ancestors(&wide)[1999].len()), (2000, 1000));
}

#[test]
fn headings_may_have_any_case_and_further_columns_count() {
    for text in [NEXTFLOW, SACCT] {
        let (header, rows) = text.split_once('\n').unwrap();
        assert_eq!(read("t", format!("{}\n{rows}", header.to_uppercase())).map(meaning), read("t", text).map(meaning));
    }
    assert_eq!(needs(&read("t", "JobID,Elapsed,Cores,Memory\n1,5,3,2G").unwrap()), [(3, 2.0 * GIB)]);
}

#[test]
fn swf_keeps_the_order_through_a_job_that_it_skips() {
    let job =
        |(number, runtime, preceding)| format!("{number} 0 0 {runtime} 2 -1 500 2 -1 -1 1 1 1 1 1 1 {preceding} 5\n");
    let workload = read("w.swf", [(1, 9, -1), (2, -7, 1), (3, 9, 2), (4, 9, 99)].map(job).concat()).unwrap();
    assert_eq!(
        (edges(&workload), workload.edges[0].lag, needs(&workload)[0]),
        (vec!["1>3".to_owned()], 10.0, (2, 1.0))
    );
    assert_eq!(workload.notes[1], "preceding jobs that are not in the log: 1");
}
