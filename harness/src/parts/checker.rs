//! Judging outputs by tokens, or with a user's checker.

use hardcase_core::{Checker, Fault, Judgement, Verdict, compare_tokens_by, quote};

use super::blame;
use crate::build::Executable;
use crate::run::{Limits, Program, Request, Run};

#[derive(Clone, Copy, Debug, Default)]
pub struct TokenChecker {
    /// Two numbers match if they are within either of these.
    pub absolute: Option<f64>,
    pub relative: Option<f64>,
    pub ignores_case: bool,
    pub minds_spaces: bool,
}

impl TokenChecker {
    pub fn within(tolerance: Option<f64>) -> Self {
        Self { absolute: tolerance, relative: tolerance, ..Self::default() }
    }

    fn are_close(&self, found: &[u8], expected: &[u8]) -> Option<bool> {
        self.absolute.or(self.relative)?;
        let number = |token: &[u8]| {
            str::from_utf8(token).ok()?.parse::<f64>().ok().filter(|it| it.is_finite())
        };
        let (found, expected) = (number(found)?, number(expected)?);
        let allowed =
            self.absolute.unwrap_or(0.0).max(self.relative.unwrap_or(0.0) * expected.abs());
        // The slack keeps an error of exactly the tolerance from failing by rounding.
        Some((found - expected).abs() <= allowed + 4.0 * f64::EPSILON * expected.abs().max(1.0))
    }
}

impl Checker for TokenChecker {
    fn check(&self, _: &[u8], output: &[u8], reference: &[u8]) -> Result<Judgement, Fault> {
        if output == reference {
            return Ok(Judgement::Right);
        }
        let judgement = compare_tokens_by(output, reference, |found, expected| {
            found == expected
                || (self.ignores_case && found.eq_ignore_ascii_case(expected))
                || self.are_close(found, expected) == Some(true)
        });
        let spaces = |text| {
            <[u8]>::split(text, |byte| !byte.is_ascii_whitespace()).filter(|it| !it.is_empty())
        };
        Ok(match judgement {
            Judgement::Right if self.minds_spaces && spaces(output).ne(spaces(reference)) => {
                Judgement::Wrong("its white space differs".to_owned())
            }
            judgement => judgement,
        })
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
    /// It gets `more` arguments after the usual ones.
    pub fn new(executable: Executable, style: CheckerStyle, more: &[String]) -> Self {
        let arguments = match style {
            CheckerStyle::Testlib => ["input", "output", "answer"],
            CheckerStyle::Kattis => ["input", "answer", "./"],
        };
        Self {
            program: Program::new(
                executable.with_arguments(arguments).with_arguments(more),
                Limits::TRUSTED,
            ),
            style,
        }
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
        let fault = |failure| {
            let (blame, output) = (blame("checker", &self.program, failure), quote(output));
            let hint = "a checker must refuse any malformed output without crashing";
            Err(Fault::new(format!("{blame}\nThe output was {output}; {hint}")).on(input))
        };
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
