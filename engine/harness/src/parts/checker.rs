//! Judging outputs with a user's checker.

use std::sync::Arc;

use hardcase_core::{Checker, Fault, Judgement, Verdict, quote};
use hardcase_package::{CheckerStyle, PerTest};
use hardcase_run::{Executable, Limits, Program, Request, Run};

use super::blame;

/// Checkers that must all accept.
pub struct AllCheckers(pub Vec<PerTest<Arc<dyn Checker>>>);

impl Checker for AllCheckers {
    fn check(&self, input: &[u8], output: &[u8], reference: &[u8]) -> Result<Judgement, Fault> {
        let mut judgements = self.0.iter().map(|one| one.of(input).check(input, output, reference));
        let refusal = judgements.find(|judgement| *judgement != Ok(Judgement::Right));
        refusal.unwrap_or(Ok(Judgement::Right))
    }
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
            (_, Ok(1))
                if self
                    .program
                    .uncaught_exception(request, &run)?
                    .is_some_and(|exception| !exception.is_assertion()) =>
            {
                fault((Verdict::Crash, run.describe_exit(1)))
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
