//! One program on one input: who is trusted, and what the verdict is.

use std::sync::Arc;
use std::time::Duration;

use crate::check::{Award, Judgement};
use crate::fault::Fault;
use crate::subject::{Answerer, Generated, Patience, Reply, Subject, Verdict};
use crate::text::{Strictness, printable};

/// What a result rests on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Basis {
    Oracle,
    /// An answer that the input was built around.
    Planted,
    /// The answer file beside a stored input.
    Stored,
    Solver,
    /// Relations between the program's own answers, and the checker's test that they are legal.
    Relations,
    /// Only that the program ran and its answer is well formed.
    Nothing,
    /// The word of the interactor, which needs no answer to compare with.
    Interactor,
    /// The word of a checker that needs none either.
    Checker,
}

impl Basis {
    pub const ALL: [Self; 8] = [
        Self::Oracle,
        Self::Planted,
        Self::Stored,
        Self::Solver,
        Self::Relations,
        Self::Nothing,
        Self::Interactor,
        Self::Checker,
    ];

    pub fn name(self) -> &'static str {
        ["oracle", "planted", "stored", "solver", "relations", "unchecked", "interactor", "checker"]
            [self as usize]
    }
}

/// An answer that is trusted, and why.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reference {
    pub answer: Vec<u8>,
    pub basis: Basis,
}

impl Generated {
    /// The planted answer, if there is one.
    pub fn reference(&self) -> Option<Reference> {
        self.planted.clone().map(|answer| Reference { answer, basis: Basis::Planted })
    }
}

/// An input on which a program fails.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finding {
    pub verdict: Verdict,
    pub reason: String,
    pub input: Vec<u8>,
    pub expected: Option<Reference>,
    pub actual: Option<Vec<u8>>,
    /// These are as in [`Observed`].
    pub transcript: Option<Vec<u8>>,
    pub stdout: Option<String>,
    pub stderr: Option<String>,
}

impl Finding {
    /// With nothing known of the answers.
    pub fn new(verdict: Verdict, reason: String, input: Vec<u8>) -> Self {
        let (expected, actual, transcript, stdout, stderr) = Default::default();
        Self { verdict, reason, input, expected, actual, transcript, stdout, stderr }
    }
}

/// The plain form, for panic messages. The command line has a richer one.
impl std::fmt::Display for Finding {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        writeln!(out, "{}: {}", self.verdict.name(), self.reason)?;
        write!(out, "input:\n{}", printable(&self.input))?;
        if let Some(Reference { answer, basis }) = &self.expected {
            write!(out, "expected ({}):\n{}", basis.name(), printable(answer))?;
        }
        self.transcript
            .iter()
            .try_for_each(|said| write!(out, "dialogue:\n{}", printable(said)))?;
        self.actual.iter().try_for_each(|actual| write!(out, "actual:\n{}", printable(actual)))
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Outcome {
    Passed { basis: Basis, label: Option<&'static str>, is_blank: bool },
    Failed(Box<Finding>),
}

/// What was seen of a run, beside its answer. A solver in this process shows nothing.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Observed {
    pub cpu: Duration,
    /// Peak resident bytes.
    pub memory: u64,
    /// Its end.
    pub stderr: String,
    /// The end of what a run printed that gave no answer.
    pub stdout: String,
    /// The dialogue, if the judge holds one. Its lines start with `<` and the program's with `>`,
    /// and `---` parts passes.
    pub transcript: Option<Vec<u8>>,
    /// The lines that it sent to an interactor, in the pass that had most.
    pub exchanges: Option<u64>,
    /// The end of what that interactor said to the jury.
    pub last_words: Option<String>,
    /// If the judge accepts the answer, and names a score.
    pub award: Option<Award>,
    pub trace: Trace,
}

/// What a probe counted inside a program.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Trace {
    pub blocks: u64,
    /// Each edge that was taken, and how often.
    pub edges: Vec<(u16, u32)>,
    /// What the program compared its data with.
    pub constants: Vec<i64>,
    /// Each place where it compares, and the most bits that a value had there.
    pub widths: Vec<(u16, u8)>,
}

/// All that came of one run.
#[derive(Clone, Debug, PartialEq)]
pub struct Trial {
    pub outcome: Outcome,
    pub observed: Observed,
}

/// What one test counts for in a score.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mark {
    pub verdict: Option<Verdict>,
    pub award: Option<Award>,
}

/// `None` if there is nothing to read.
fn last_lines(text: &str) -> Option<String> {
    const MOST_LINES: usize = 20;
    const MOST_BYTES: usize = 4 << 10;
    let text = &text[text.ceil_char_boundary(text.len().saturating_sub(MOST_BYTES))..];
    let start =
        text.trim_end().rmatch_indices('\n').nth(MOST_LINES - 1).map_or(0, |(at, _)| at + 1);
    (!text.trim().is_empty()).then(|| text[start..].to_owned())
}

impl Trial {
    pub fn new(mut outcome: Outcome, observed: Observed) -> Self {
        if let Outcome::Failed(finding) = &mut outcome {
            finding.transcript.clone_from(&observed.transcript);
            finding.stderr = last_lines(&observed.stderr);
            finding.stdout =
                last_lines(&observed.stdout).filter(|_| finding.verdict == Verdict::Crash);
        }
        Self { outcome, observed }
    }

    /// A search takes a smaller share than the jury's for a failure, and a judge does not.
    pub fn mark(&self) -> Mark {
        let award = self.observed.award;
        Mark { verdict: self.verdict().filter(|_| award.is_none()), award }
    }

    pub fn verdict(&self) -> Option<Verdict> {
        if let Outcome::Failed(finding) = &self.outcome { Some(finding.verdict) } else { None }
    }

    pub fn into_finding(self) -> Option<Finding> {
        if let Outcome::Failed(finding) = self.outcome { Some(*finding) } else { None }
    }
}

/// A way of running a program on an input, and of deciding how it did.
pub trait Protocol: Send + Sync {
    /// `input` is valid, and `known` is an answer to it that need not be worked out.
    fn try_program(
        &self,
        subject: &Subject,
        program: &dyn Answerer,
        input: &[u8],
        known: Option<Reference>,
    ) -> Result<Trial, Fault>;

    /// Whether it can tell right from wrong only beside a trusted answer.
    fn needs_a_reference(&self) -> bool {
        true
    }
}

/// The program reads the whole input, and its output is held to the best reference there is.
pub struct Batch;

impl Protocol for Batch {
    fn try_program(
        &self,
        subject: &Subject,
        program: &dyn Answerer,
        input: &[u8],
        known: Option<Reference>,
    ) -> Result<Trial, Fault> {
        let expected = subject.reference_for(input, known, Some(program))?;
        let run = program.confront(input, expected.as_ref().map(|known| &known.answer[..]))?;
        subject.weigh(program, input, run, expected)
    }
}

impl Subject {
    /// Whether a program may be judged on `input`: it is strictly valid and draws no warning.
    /// Gives the reason if not.
    pub fn unfair(&self, input: &[u8]) -> Result<Option<String>, Fault> {
        let Some(validator) = &self.validator else { return Ok(None) };
        Ok(match validator.validate(input, Strictness::Strict)? {
            Ok(warnings) => warnings.first().map(ToString::to_string),
            Err(flaw) => Some(flaw.to_string()),
        })
    }

    /// Blames the generator if its `input` is [`unfair`](Self::unfair).
    pub fn require_fair(&self, input: &[u8]) -> Result<(), Fault> {
        self.unfair(input)?.map_or(Ok(()), |why| {
            Err(Fault::new(format!("the generator made an invalid input: {why}")).on(input))
        })
    }

    /// For one input that someone asked about: with no solver, the oracle is waited for.
    #[must_use]
    pub fn patient(&self) -> Self {
        struct Patient(Arc<dyn Answerer>);

        impl Answerer for Patient {
            fn name(&self) -> String {
                self.0.name()
            }

            fn answer(&self, input: &[u8], _: Patience) -> Result<Reply, Fault> {
                self.0.answer(input, Patience::Much)
            }
        }

        let oracle = self
            .oracle
            .clone()
            .map(|oracle| if self.solver.is_none() { Arc::new(Patient(oracle)) } else { oracle });
        Self { oracle, ..self.clone() }
    }

    /// The oracle's answer if `input` is within its reach, else the solver's.
    pub fn reference(&self, input: &[u8]) -> Result<Option<Reference>, Fault> {
        self.reference_for(input, None, None)
    }

    fn reference_for(
        &self,
        input: &[u8],
        known: Option<Reference>,
        tested: Option<&dyn Answerer>,
    ) -> Result<Option<Reference>, Fault> {
        if known.is_some() {
            return Ok(known);
        }
        if !self.protocol.needs_a_reference() {
            return Ok(Some(Reference { answer: Vec::new(), basis: Basis::Interactor }));
        }
        let solver = self
            .solver
            .as_deref()
            .filter(|solver| tested.is_none_or(|tested| !std::ptr::addr_eq(*solver, tested)));
        for (trusted, basis) in [(self.oracle.as_deref(), Basis::Oracle), (solver, Basis::Solver)] {
            let Some(trusted) = trusted else { continue };
            let trouble = match trusted.answer(input, Patience::Little)? {
                Reply::Answered { output, .. } => {
                    return Ok(Some(Reference { answer: output, basis }));
                }
                Reply::OutOfReach => continue,
                Reply::Unreadable(flaw) => format!("cannot read the input: {flaw}"),
                Reply::Failed { verdict, reason } => {
                    format!("failed ({}): {reason}", verdict.name())
                }
            };
            return Err(Fault::new(format!("{} {trouble}", trusted.name())).on(input));
        }
        Ok(None)
    }

    /// Runs `program` on a valid `input`, before this problem's judge.
    pub fn trial(
        &self,
        program: &dyn Answerer,
        input: &[u8],
        known: Option<Reference>,
    ) -> Result<Trial, Fault> {
        self.protocol.try_program(self, program, input, known)
    }

    /// What a run's reply is worth.
    pub fn weigh(
        &self,
        program: &dyn Answerer,
        input: &[u8],
        (reply, mut observed): (Reply, Observed),
        expected: Option<Reference>,
    ) -> Result<Trial, Fault> {
        let mut outcome = self.outcome(program, input, reply, expected, &mut observed.award)?;
        // An interactor need leave nothing for the checker.
        if let Outcome::Passed { is_blank, .. } = &mut outcome {
            *is_blank &= observed.transcript.is_none();
        }
        Ok(Trial::new(outcome, observed))
    }

    fn outcome(
        &self,
        program: &dyn Answerer,
        input: &[u8],
        reply: Reply,
        expected: Option<Reference>,
        award: &mut Option<Award>,
    ) -> Result<Outcome, Fault> {
        let failed = |verdict, reason, expected, actual| {
            let finding = Finding::new(verdict, reason, input.to_vec());
            Ok(Outcome::Failed(Box::new(Finding { expected, actual, ..finding })))
        };
        let fault = |message: String| Err(Fault::new(message).on(input));
        let (output, label) = match reply {
            Reply::Answered { output, label, .. } => (output, label),
            Reply::Failed { verdict, reason } => return failed(verdict, reason, expected, None),
            Reply::OutOfReach => return fault(format!("{} cannot answer this", program.name())),
            Reply::Unreadable(flaw) => return fault(format!("the input is invalid: {flaw}")),
        };
        // With no reference, an output checked against itself must at least be legal.
        let reference = expected.as_ref().map_or(&output, |expected| &expected.answer);
        let (judgement, earned) = self.checker.mark(input, &output, reference)?;
        *award = earned.or(*award).filter(|_| judgement == Judgement::Right);
        if let Some(Award::Share(share @ ..1.0)) = *award {
            let jurys = self.checker.mark(input, reference, reference).ok().and_then(|own| own.1);
            let jurys = jurys.filter(|_| expected.is_some());
            if !matches!(jurys, Some(Award::Share(jurys)) if jurys <= share) {
                return failed(
                    Verdict::WrongAnswer,
                    Award::shortfall(share),
                    expected,
                    Some(output),
                );
            }
        }
        let basis = match (judgement, &expected) {
            (Judgement::Right, Some(expected)) => expected.basis,
            (Judgement::Right, None) => match program.check_relations(input) {
                None => Basis::Nothing,
                Some(Ok(())) => Basis::Relations,
                Some(Err((verdict, why))) => return failed(verdict, why, None, Some(output)),
            },
            (Judgement::BadReference(why), Some(expected)) => {
                return fault(format!("the {} answer is wrong: {why}", expected.basis.name()));
            }
            (Judgement::Wrong(why) | Judgement::BadReference(why), _) => {
                return failed(Verdict::WrongAnswer, why, expected, Some(output));
            }
        };
        Ok(Outcome::Passed { basis, label, is_blank: output.trim_ascii().is_empty() })
    }
}

impl Award {
    /// Why an answer that earns only `share` is a finding.
    pub fn shortfall(share: f64) -> String {
        format!("it earns only {}% of the points", (share * 1e4).floor() / 1e2)
    }
}
