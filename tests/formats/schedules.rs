use metasched::Place;
use metasched::formats::{ScheduleFile, parse_schedule};

use crate::assert_refused;

fn parse(text: &str) -> Result<ScheduleFile, String> {
    parse_schedule(text, &Place::file("s")).map_err(|error| error.to_string())
}

const ROWS: &str = r#"[
  {"task": "a", "vm": 3, "start": 0.1, "finish": 2, "thread": 7}]"#;

#[test]
fn json_and_csv_give_the_same_rows() {
    let result = format!(r#"{{"seed": 4, "front": [], "schedule": {ROWS}}}"#);
    for text in
        [ROWS, &result, "task,vm,start,finish,thread\na,3,0.1,2,7", "VM;Task;Start (ms);End;Thread\n3;a;100;2,0;7"]
    {
        let [row] = &parse(text).unwrap().rows[..] else { panic!("{text}") };
        assert_eq!((&*row.task, &*row.vm, row.start, row.finish, row.place.line), ("a", "3", Some(0.1), Some(2.0), 2));
        assert_eq!(row.extra("thread").as_deref(), Some("7"));
    }
    assert_eq!(serde_json::to_string(&parse(&result).unwrap().recorded).unwrap(), r#"{"seed":4}"#);
}

#[test]
fn a_negative_start_is_left_for_the_checker() {
    assert_eq!(parse("task,vm,start\na,0,-5").unwrap().rows[0].start, Some(-5.0));
}

#[test]
fn faults_are_named_with_their_line() {
    assert_refused(parse("task,host\na,0"), "s:1: there is no column `vm`");
    assert_refused(parse("task,vm,start\na,0,soon"), "s:2: column `start`");
    assert_refused(parse("task,vm\na,0\nb,"), "s:3: column `vm`: a name is missing");
    assert_refused(parse("[\n{\"task\": \"a\"}]"), "s:2:13: missing field `vm`");
    assert_refused(parse("{\"seed\": 1}"), "missing field `schedule`");
}
