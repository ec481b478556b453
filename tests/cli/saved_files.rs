//! Files as people really save them.

use crate::support::Desk;

fn utf16(text: &str, unit: fn(u16) -> [u8; 2]) -> Vec<u8> {
    format!("\u{FEFF}{text}").encode_utf16().flat_map(unit).collect()
}

/// Every problem's name, with its first sample.
fn samples() -> impl Iterator<Item = (String, String)> {
    hardcase_catalogue::subjects().into_iter().map(|subject| {
        let input = subject.examples[0].input.to_vec();
        (subject.name, String::from_utf8(input).unwrap())
    })
}

#[test]
fn untidy_files_give_the_same_answer_but_are_not_strictly_valid() {
    let desk = Desk::new();
    for (problem, clean) in samples() {
        let answer = desk.feed(&format!("solve {problem}"), &clean).exits(0).stdout;
        let crlf = clean.replace('\n', "\r\n");
        for untidy in [
            crlf.clone().into_bytes(),
            clean.replace('\n', "\r").into_bytes(),
            format!("\u{FEFF}{clean}").into_bytes(),
            utf16(&crlf, u16::to_le_bytes),
            utf16(&clean, u16::to_be_bytes),
            clean.replace(' ', "\t").replace('\n', " \t\n").into_bytes(),
            format!("\n{}\n", clean.replace('\n', "\n\n  ")).into_bytes(),
            clean.trim_end().into(),
        ] {
            let ran = desk.feed(&format!("solve {problem}"), &untidy).exits(0);
            assert_eq!((&ran.stdout, ran.stderr.as_str()), (&answer, ""), "{problem}");
            desk.feed(&format!("validate {problem} --strict"), &untidy).exits(1);
        }
    }
}

#[test]
fn strict_validation_names_the_first_departure() {
    for (text, place, found) in [
        ("1 2\r\n0 0\r\n", "1:4", "found a carriage return"),
        ("\u{FEFF}1 2\n0 0\n", "1:1", "found a byte-order mark"),
        ("1\t2\n0 0 \n", "1:2", "found a tab"),
        ("1 2\n3  4\n0 0\n", "2:3", "found a space"),
        ("1 02\n0 0\n", "1:3", "written as `2`, found `02`"),
        ("1 2\n\n0 0\n", "2:1", "found the end of the line"),
        ("1 2\n0 0", "2:4", "found the end of the file"),
        ("1 2\n", "2:1", "expected the last line, `0 0`"),
    ] {
        Desk::new().feed("validate collatz --strict", text).exits(1).says(place).says(found);
    }
}

#[test]
fn a_missing_terminator_is_a_warning() {
    let ran = Desk::new()
        .feed("solve collatz", "1 2\n")
        .exits(0)
        .says("warning: the last line, `0 0`, is missing");
    assert_eq!(ran.stdout, "1 needs 0 steps, 2 needs 1 steps, they meet at 1\n");
}

#[test]
fn a_file_cut_inside_a_case_gets_no_partial_answer() {
    let ran = Desk::new()
        .feed("solve collatz", "1 2\n3")
        .exits(2)
        .says("expected B")
        .says("end of the file");
    assert_eq!(ran.stdout, "");
}

#[test]
fn an_empty_file_is_an_error() {
    for (problem, _) in samples() {
        Desk::new()
            .feed(&format!("solve {problem}"), "")
            .exits(2)
            .says("found the end of the file");
    }
}
