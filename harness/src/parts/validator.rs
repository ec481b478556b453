//! A user's validator: it reads stdin, and accepts with exit code 0 or 42.

use std::os::unix::process::ExitStatusExt;

use hardcase_core::{
    Fault, Flaw, Outline, Strictness, Validator, Validity, guess_outline, simplify_blindly,
    tidy_white_space,
};

use super::blame;
use crate::build::Executable;
use crate::run::{Limits, Program, Request};

pub struct ValidatorProgram {
    program: Program,
    /// In a package, only 42 accepts.
    accepts_with_0: bool,
}

impl ValidatorProgram {
    pub fn new(executable: Executable) -> Self {
        Self { program: Program::new(executable, Limits::TRUSTED), accepts_with_0: true }
    }

    pub fn of_a_package(executable: Executable, arguments: &[String]) -> Self {
        Self { accepts_with_0: false, ..Self::new(executable.with_arguments(arguments)) }
    }

    fn ask(&self, input: &[u8]) -> Result<Validity, Fault> {
        let run = self.program.run(Request::reading(input))?;
        // A failed `assert` is how many C and C++ validators refuse.
        let aborted = run.status.and_then(|status| status.signal()) == Some(libc::SIGABRT);
        match run.exit.clone() {
            Ok(code) if code == 42 || (code == 0 && self.accepts_with_0) => Ok(Ok(Vec::new())),
            Err(failure) if !aborted => Err(blame("validator", &self.program, failure).on(input)),
            _ => {
                let words = run.last_words().unwrap_or_default();
                let why = words.lines().last().map(|line| format!(": {line}")).unwrap_or_default();
                Ok(Err(Flaw::new(
                    input,
                    0..0,
                    format!("{} refuses the file{why}", self.program.executable().name),
                )))
            }
        }
    }
}

impl Validator for ValidatorProgram {
    fn validate(&self, input: &[u8], strictness: Strictness) -> Result<Validity, Fault> {
        match self.ask(input)? {
            Err(flaw) if strictness == Strictness::Lenient => {
                Ok(self.tidy(input).map(|_| Vec::new()).ok_or(flaw))
            }
            validity => Ok(validity),
        }
    }

    fn outline(&self, input: &[u8]) -> Option<Outline> {
        Some(guess_outline(input))
    }

    fn knows_limits(&self) -> bool {
        false
    }

    fn tidy(&self, input: &[u8]) -> Option<Vec<u8>> {
        let tidy = tidy_white_space(input);
        let lines = tidy.split_inclusive(|&byte| byte == b'\n');
        let dense = lines.filter(|line| *line != b"\n").collect::<Vec<_>>().concat();
        [tidy, dense].into_iter().find(|text| matches!(self.ask(text), Ok(Ok(_))))
    }

    fn simplify(&self, input: &[u8], take: &mut dyn FnMut(Vec<u8>) -> bool) -> bool {
        simplify_blindly(input, take)
    }

    fn is_program(&self) -> bool {
        true
    }
}
