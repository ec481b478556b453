use hardcase_catalogue::Clock;
use hardcase_core::{Judgement, Subject};

use crate::standard::{assert_reaches, check, exhaust, refusal};

standard_tests!(Clock);

#[test]
fn every_time_of_day_is_enumerated() {
    assert_eq!(exhaust::<Clock>(), 24 * 60);
}

#[test]
fn size_max_reaches_every_limit() {
    assert_reaches::<Clock>(&[
        ("the number of cases", 1_440),
        ("H", 0),
        ("H", 23),
        ("MM", 0),
        ("MM", 59),
    ]);
}

#[test]
fn only_real_times_are_read() {
    assert!(refusal::<Clock>("24:00\nEND\n").contains("from 0 to 23, found `24`"));
    assert!(refusal::<Clock>("1:60\nEND\n").contains("expected a time, H:MM, found `1:60`"));
    assert!(refusal::<Clock>("1:5\nEND\n").contains("found `1:5`"));
}

#[test]
fn spaces_count_inside_a_line_only() {
    let answer =
        String::from_utf8(Subject::of::<Clock>().examples[0].answer.clone().unwrap().into())
            .unwrap();
    let check = |output: &[u8]| check::<Clock>("1:03\n14:27\nEND\n", output);
    let refused =
        |output: &[u8], why: &str| assert_eq!(check(output), Judgement::Wrong(why.into()));
    assert_eq!(check(answer.replace('\n', " \r\n").trim_end().as_bytes()), Judgement::Right);
    refused(
        answer.replacen("1 2 ", " 1 2", 1).as_bytes(),
        "line 3, column 25: expected `1`, found ` `",
    );
    refused(&answer.as_bytes()[..52 * 51], "expected more rows, found the end of the file");
    refused(
        (answer.clone() + "bye").as_bytes(),
        "line 105: expected the end of the file, found `bye`",
    );
    refused(b"\xFF", "line 1, column 1: expected `@`, found `\\xff`");
}
