//! A problem's rules, behind the calling conventions of a Kattis judge.

use std::io::Read;
use std::process::ExitCode;

use hardcase_core::{Judgement, Reader, Rules, Strictness, read_cases, visit_cases};

const ACCEPTED: u8 = 42;
const REFUSED: u8 = 43;

fn stdin() -> Vec<u8> {
    let mut bytes = Vec::new();
    std::io::stdin().read_to_end(&mut bytes).expect("standard input can be read");
    bytes
}

/// `validator < input`
pub fn validate<R: Rules>() -> ExitCode {
    let read =
        visit_cases::<R>(&mut Reader::new(&stdin(), Strictness::Strict).single_spaced(), drop);
    ExitCode::from(read.inspect_err(|flaw| eprintln!("{flaw}")).map_or(REFUSED, |_| ACCEPTED))
}

/// `checker input answer feedback_dir < output`
pub fn check<R: Rules>() -> ExitCode {
    let arguments: Vec<_> = std::env::args_os().collect();
    let (code, why) = match judgement::<R>(&file(1), &stdin(), &file(2)) {
        Judgement::Right => return ExitCode::from(ACCEPTED),
        Judgement::Wrong(why) => (REFUSED, why),
        Judgement::BadReference(why) => (1, format!("the judge's answer is wrong: {why}")),
    };
    let message = std::path::Path::new(&arguments[3]).join("judgemessage.txt");
    std::fs::write(message, why).expect("the feedback folder can be written to");
    ExitCode::from(code)
}

/// The same two, as testlib's are called.
pub fn validate_like_testlib<R: Rules>() -> ExitCode {
    if validate::<R>() == ExitCode::from(ACCEPTED) { ExitCode::SUCCESS } else { ExitCode::from(3) }
}

pub fn check_like_testlib<R: Rules>() -> ExitCode {
    let [input, output, answer] = [1, 2, 3].map(file);
    let (code, why) = match judgement::<R>(&input, &output, &answer) {
        Judgement::Right => (0, "ok it is right".to_owned()),
        Judgement::Wrong(why) => (1, format!("wrong answer {why}")),
        Judgement::BadReference(why) => (3, format!("FAIL {why}")),
    };
    eprintln!("{why}");
    ExitCode::from(code)
}

fn file(place: usize) -> Vec<u8> {
    let path = std::env::args_os().nth(place).expect("the judge names its files");
    std::fs::read(path).expect("the judge's files can be read")
}

fn judgement<R: Rules>(input: &[u8], output: &[u8], answer: &[u8]) -> Judgement {
    let cases =
        read_cases::<R>(&mut Reader::new(input, Strictness::Lenient)).expect("the input is valid");
    R::CHECKER.expect("the problem has a checker")(&cases, output, answer)
}
