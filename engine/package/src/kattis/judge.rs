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
    let [input, answer] =
        [1, 2].map(|at| std::fs::read(&arguments[at]).expect("the judge's files can be read"));
    let cases =
        read_cases::<R>(&mut Reader::new(&input, Strictness::Lenient)).expect("the input is valid");
    let (code, why) =
        match R::CHECKER.expect("the problem has a checker")(&cases, &stdin(), &answer) {
            Judgement::Right => return ExitCode::from(ACCEPTED),
            Judgement::Wrong(why) => (REFUSED, why),
            Judgement::BadReference(why) => (1, format!("the judge's answer is wrong: {why}")),
        };
    let message = std::path::Path::new(&arguments[3]).join("judgemessage.txt");
    std::fs::write(message, why).expect("the feedback folder can be written to");
    ExitCode::from(code)
}
