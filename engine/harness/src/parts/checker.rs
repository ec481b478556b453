//! Judging outputs with a user's checker.

use std::sync::Arc;

use hardcase_core::{
    Answerer, Award, Basis, Batch, Checker, Fault, Judgement, Outcome, Protocol, Reference, Reply,
    Subject, Trial, quote,
};
use hardcase_package::{CheckerStyle, Convention, PerTest};
use hardcase_run::{Executable, Feedback, Limits, Program, Request};

use super::blame;
use super::ruling::{arguments, ruling};

type Marked = Result<(Judgement, Option<Award>), Fault>;

/// Checkers that must all accept.
pub struct AllCheckers(pub Vec<PerTest<Arc<dyn Checker>>>);

impl Checker for AllCheckers {
    fn compares_tokens(&self) -> bool {
        matches!(&self.0[..], [only] if only.of(&[]).compares_tokens())
    }

    fn check(&self, input: &[u8], output: &[u8], reference: &[u8]) -> Result<Judgement, Fault> {
        self.mark(input, output, reference).map(|(judgement, _)| judgement)
    }

    fn mark(&self, input: &[u8], output: &[u8], reference: &[u8]) -> Marked {
        let mut award = None;
        for checker in &self.0 {
            match checker.of(input).mark(input, output, reference)? {
                (Judgement::Right, own) => award = award.or(own),
                refusal => return Ok(refusal),
            }
        }
        Ok((Judgement::Right, award))
    }
}

/// No right output is like this, so a checker that accepts one beside it does not compare.
pub const NO_ANSWER: &[u8] = b"?no-answer?\n";

/// The judge of a problem that has a checker, and nothing to answer its inputs.
pub struct CheckerAlone;

impl Protocol for CheckerAlone {
    fn try_program(
        &self,
        subject: &Subject,
        program: &dyn Answerer,
        input: &[u8],
        known: Option<Reference>,
    ) -> Result<Trial, Fault> {
        if known.is_some() {
            return Batch.try_program(subject, program, input, known);
        }
        let (reply, observed) = program.confront(input, None)?;
        if let Reply::Answered { output, label, .. } = &reply
            && let Ok((Judgement::Right, None)) = subject.checker.mark(input, output, NO_ANSWER)
        {
            let passed = Outcome::Passed { basis: Basis::Checker, label: *label, is_blank: false };
            return Ok(Trial::new(passed, observed));
        }
        subject.weigh(program, input, (reply, observed), None)
    }
}

pub struct CheckerProgram {
    program: Program,
    convention: Convention,
}

impl CheckerProgram {
    /// It gets `more` arguments after the usual ones.
    pub fn new(
        executable: Executable,
        convention: Convention,
        more: &[String],
        limits: Limits,
    ) -> Self {
        let executable = executable.with_arguments(arguments(&convention)).with_arguments(more);
        Self { program: Program::new(executable, limits), convention }
    }
}

impl Checker for CheckerProgram {
    fn check(&self, input: &[u8], output: &[u8], reference: &[u8]) -> Result<Judgement, Fault> {
        self.mark(input, output, reference).map(|(judgement, _)| judgement)
    }

    fn mark(&self, input: &[u8], output: &[u8], reference: &[u8]) -> Marked {
        let files = [("input", input), ("answer", reference), ("output", output)];
        let feedback = Feedback::new();
        let request = match self.convention.style {
            CheckerStyle::Testlib | CheckerStyle::Cms | CheckerStyle::Hydro => {
                Request { files: &files, ..Request::default() }
            }
            CheckerStyle::Kattis => Request {
                files: &files[..2],
                feedback: Some(&feedback),
                ..Request::reading(output)
            },
        };
        match ruling(&self.program, &self.convention, request, &self.program.run(request)?)? {
            Ok((Judgement::BadReference(words), _)) => {
                let name = &self.program.executable().name;
                Ok((Judgement::BadReference(format!("the checker {name} says: {words}")), None))
            }
            Ok(marked) => Ok(marked),
            Err(breakdown) => {
                let (blame, output) =
                    (blame("checker", &self.program, breakdown.failure), quote(output));
                let hint = "a checker must refuse any malformed output without crashing";
                Err(Fault::new(format!("{blame}\nThe output was {output}; {hint}")).on(input))
            }
        }
    }
}
