//! Judging outputs by tokens, or with a user's checker.

use hardcase_core::{Checker, Fault, Judgement, Verdict, compare_tokens, compare_tokens_by};

use super::blame;
use crate::build::Executable;
use crate::run::{Limits, Program, Request, Run};

pub struct TokenChecker {
    /// Two numbers match if they are this close, absolutely or relatively.
    pub tolerance: Option<f64>,
}

impl Checker for TokenChecker {
    fn check(&self, _: &[u8], output: &[u8], reference: &[u8]) -> Result<Judgement, Fault> {
        let Some(tolerance) = self.tolerance else { return Ok(compare_tokens(output, reference)) };
        let number = |token: &[u8]| {
            str::from_utf8(token).ok()?.parse::<f64>().ok().filter(|it| it.is_finite())
        };
        Ok(compare_tokens_by(output, reference, |found, expected| {
            found == expected
                || number(found).zip(number(expected)).is_some_and(|(found, expected)| {
                    // The slack keeps an error of exactly the tolerance from failing by rounding.
                    (found - expected).abs()
                        <= (tolerance + 4.0 * f64::EPSILON) * expected.abs().max(1.0)
                })
        }))
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum CheckerStyle {
    /// `checker input output answer`; exits 0 right, 1 or 2 wrong, 3 the reference's fault.
    #[default]
    Testlib,
    /// `checker input answer feedback/ < output`; exits 42 right, 43 wrong.
    Kattis,
}

pub struct CheckerProgram {
    program: Program,
    style: CheckerStyle,
}

impl CheckerProgram {
    pub fn new(executable: Executable, style: CheckerStyle) -> Self {
        let arguments = match style {
            CheckerStyle::Testlib => ["input", "output", "answer"],
            CheckerStyle::Kattis => ["input", "answer", "./"],
        };
        Self { program: Program::new(executable.with_arguments(arguments), Limits::TRUSTED), style }
    }
}

impl Checker for CheckerProgram {
    fn check(&self, input: &[u8], output: &[u8], reference: &[u8]) -> Result<Judgement, Fault> {
        let files = [("input", input), ("answer", reference), ("output", output)];
        let request = match self.style {
            CheckerStyle::Testlib => Request { files: &files, ..Request::default() },
            CheckerStyle::Kattis => Request {
                stdin: output,
                files: &files[..2],
                collect: "judgemessage.txt",
                ..Request::default()
            },
        };
        let run = self.program.run(request)?;
        let fault = |failure| Err(blame("checker", &self.program, failure).on(input));
        match (self.style, run.exit.clone()) {
            (_, Err(failure)) => fault(failure),
            // Runtimes exit with 1 on an uncaught exception, which testlib takes for a verdict.
            (_, Ok(code)) if run.died_of_exception() => {
                fault((Verdict::Crash, run.describe_exit(code)))
            }
            (CheckerStyle::Testlib, Ok(0)) | (CheckerStyle::Kattis, Ok(42)) => Ok(Judgement::Right),
            (CheckerStyle::Testlib, Ok(1 | 2 | 4 | 8)) | (CheckerStyle::Kattis, Ok(43)) => {
                Ok(Judgement::Wrong(words(&run)))
            }
            (CheckerStyle::Testlib, Ok(3)) => Ok(Judgement::BadReference(format!(
                "the checker {} says: {}",
                self.program.executable().name,
                words(&run)
            ))),
            (_, Ok(code)) => {
                let hint = if matches!(code, 42 | 43) {
                    " (is it checker-style = \"kattis\"?)"
                } else {
                    ""
                };
                fault((Verdict::Crash, run.describe_exit(code) + hint))
            }
        }
    }
}

fn words(run: &Run) -> String {
    run.last_words().unwrap_or_else(|| "the checker refuses it".to_owned())
}
