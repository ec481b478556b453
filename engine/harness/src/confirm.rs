//! Makes sure of a program's failure, and shrinks it. What is reported was seen with every part
//! run plainly.

use std::time::Duration;

use hardcase_core::{
    Basis, Fault, Finding, Judgement, Outcome, Provenance, Reference, Shrinker, Shrunk, Source,
    Subject, Verdict, quote,
};

use crate::build::Language;
use crate::interrupt::interrupted;
use crate::run::Program;

/// Shrinking a time limit would cost the whole limit for each step, so it uses a short one.
const SHORT_LIMIT: Duration = Duration::from_millis(150);
const MOST_TIMEOUTS: u64 = 30;
/// Each flood costs tens of milliseconds, as does each start of Java.
const RUNS_IF_COSTLY: u64 = 120;

const NO_VALIDATOR: &str = "only other seeds were tried, since nothing can say whether an edited \
    input is valid: give a --validator, or use a spec";

#[derive(Clone, Debug)]
pub enum Confirmation {
    Confirmed {
        shrunk: Shrunk,
        notes: Vec<String>,
    },
    /// Plain runs pass: it met a limit only just, or a warm start changed some part's behaviour.
    Unconfirmed,
}

/// `plain` is `subject` with no warm starts. `watch` is told the runs so far and the best length.
pub fn confirm_and_shrink(
    [subject, plain]: [&Subject; 2],
    program: &Program,
    finding: Finding,
    provenance: Option<Provenance>,
    watch: &dyn Fn(u64, usize),
) -> Result<Confirmation, Fault> {
    let mut case =
        Inquiry { subject, plain, program, plain_program: program.plain(), notes: Vec::new() };
    let mut shrunk = Shrunk { original_bytes: finding.input.len(), finding, runs: 0 };
    let confirmed = case.settle(&mut shrunk, provenance, watch);
    if interrupted() {
        case.notes.push("interrupted: this is the best so far".to_owned());
    } else if !confirmed? {
        return Ok(Confirmation::Unconfirmed);
    }
    Ok(Confirmation::Confirmed { shrunk, notes: case.notes })
}

struct Inquiry<'a> {
    subject: &'a Subject,
    plain: &'a Subject,
    program: &'a Program,
    plain_program: Program,
    notes: Vec<String>,
}

impl Inquiry<'_> {
    fn rerun(&self, program: &Program, finding: &Finding) -> Result<Option<Finding>, Fault> {
        self.plain
            .judge(program, &finding.input, finding.expected.clone())
            .map(Outcome::into_finding)
    }

    /// Whether plain runs of the validator and of whatever gave the expected answer bear it out.
    fn grounds_hold(&self, Finding { input, expected, .. }: &Finding) -> Result<bool, Fault> {
        let (trusted, basis) = match expected.as_ref().map(|expected| expected.basis) {
            Some(Basis::Stored) => return Ok(true),
            Some(Basis::Oracle) => (self.plain.oracle.clone(), Basis::Oracle),
            Some(Basis::Solver) => (self.plain.solver.clone(), Basis::Solver),
            _ => (None, Basis::Nothing),
        };
        if let Some(validator) = &self.plain.validator
            && validator.validate(input, hardcase_core::Strictness::Lenient)?.is_err()
        {
            return Ok(false);
        }
        let (Some(trusted), Some(expected)) = (trusted.filter(|part| part.is_program()), expected)
        else {
            return Ok(true);
        };
        let alone =
            Subject { oracle: Some(trusted.clone()), solver: None, ..self.plain.clone() }.patient();
        let ask =
            || alone.reference(input).map(|again| again.map(|again| Reference { basis, ..again }));
        let agree = |one: &Reference, other: &Reference| {
            Ok(self.plain.checker.check(input, &one.answer, &other.answer)? == Judgement::Right)
        };
        let Some(again) = ask()? else { return Ok(false) };
        if again == *expected || agree(&again, expected)? {
            return Ok(true);
        }
        for _ in 0..4 {
            if let Some(third) = ask()?
                && !agree(&third, &again)?
            {
                let name = trusted.name();
                return Err(
                    Fault::new(format!("{name} answers differently on the same input")).on(input)
                );
            }
        }
        Ok(false)
    }

    /// Whether a plain run of the generator makes this input too.
    fn is_made_plainly(&self, input: &[u8], provenance: Option<Provenance>) -> Result<bool, Fault> {
        let generator = self.plain.generator.as_ref();
        let generator = generator.filter(|maker| maker.is_program() && maker.is_repeatable());
        let (Some(generator), Some(Provenance { seed, size, recipe })) = (generator, provenance)
        else {
            return Ok(true);
        };
        let make =
            || generator.require(&mut Source::random(seed, size), recipe).map(|made| made.input);
        // One that is not as repeatable as it seemed says nothing against the input.
        let again = make()?;
        Ok(again == input || again != make()?)
    }

    /// Improves `best` as far as it can, and says whether the failure is real. Ctrl-C may end it
    /// at any run, so `best` only ever holds an input that has failed under the real limits.
    fn settle(
        &mut self,
        best: &mut Shrunk,
        provenance: Option<Provenance>,
        watch: &dyn Fn(u64, usize),
    ) -> Result<bool, Fault> {
        let original = best.finding.clone();
        if !self.is_made_plainly(&original.input, provenance)? || !self.grounds_hold(&original)? {
            return Ok(false);
        }
        let is_cheap = matches!(original.verdict, Verdict::WrongAnswer | Verdict::Crash);
        let mut is_hidden_when_warm = false;
        if is_cheap {
            let reruns = [self.program, self.program, &self.plain_program, &self.plain_program]
                .map(|program| self.rerun(program, &original));
            let reruns = reruns.into_iter().collect::<Result<Vec<_>, _>>()?;
            let warm_checker = || {
                let outcome =
                    self.subject.judge(self.program, &original.input, original.expected.clone());
                outcome.map(|outcome| outcome.into_finding().is_some())
            };
            match reruns[..] {
                [Some(_), Some(_), None, None] if self.program.uses_fork_server() => {
                    return Ok(false);
                }
                [None, None, None, None] if warm_checker()? && warm_checker()? => return Ok(false),
                [None, None, Some(_), Some(_)] if self.program.uses_fork_server() => {
                    is_hidden_when_warm = true
                }
                _ if reruns.contains(&None) => {
                    best.finding.verdict = Verdict::Unstable;
                    best.finding.reason = format!(
                        "it answers differently on the same input: right on {} of 5 runs, and then {}",
                        reruns.iter().filter(|rerun| rerun.is_none()).count(),
                        original.reason
                    );
                    return Ok(true);
                }
                _ => self.note_if_unsteady(&original, &reruns),
            }
        }

        let program = if is_hidden_when_warm { &self.plain_program } else { self.program };
        let shrunk = self.shrink(program, original.clone(), provenance, watch);
        best.runs = shrunk.runs;
        if original.verdict != Verdict::TimeLimit {
            best.finding = shrunk.finding.clone();
        }
        let by_choices =
            self.subject.generator.as_ref().is_some_and(|maker| maker.shows_its_choices());
        if self.subject.validator.is_none() && !(provenance.is_some() && by_choices) {
            self.notes.push(NO_VALIDATOR.to_owned());
        }
        let fails_alike = |finding: &Finding| {
            let again = self.rerun(&self.plain_program, finding)?;
            Ok::<_, Fault>(again.filter(|again| again.verdict == finding.verdict))
        };
        let is_other = shrunk.finding.input != original.input;
        if is_other
            && self.grounds_hold(&shrunk.finding)?
            && let Some(again) = fails_alike(&shrunk.finding)?
        {
            best.finding = again;
            return Ok(true);
        }
        best.finding = original.clone();
        // A wrong answer or crash was seen plainly above, so it stands even if it comes and goes.
        let again = if is_cheap { Some(original) } else { fails_alike(&original)? };
        self.notes.extend(
            is_other
                .then(|| "the smaller inputs that were tried do not fail in this way".to_owned()),
        );
        Ok(again.map(|again| best.finding = again).is_some())
    }

    fn note_if_unsteady(&mut self, original: &Finding, reruns: &[Option<Finding>]) {
        if let Some(other) = reruns.iter().flatten().find(|rerun| rerun.actual != original.actual) {
            let [one, other] =
                [original, other].map(|run| run.actual.as_deref().map_or("a crash".into(), quote));
            self.notes.push(format!(
                "it is nondeterministic: it answers differently on the same input, {one} and {other}"
            ));
        }
    }

    fn shrink(
        &self,
        program: &Program,
        finding: Finding,
        provenance: Option<Provenance>,
        watch: &dyn Fn(u64, usize),
    ) -> Shrunk {
        let slow_start = self.program.executable().starts_slowly();
        let hurried = (finding.verdict == Verdict::TimeLimit).then(|| {
            let short = if slow_start { 4 * SHORT_LIMIT } else { SHORT_LIMIT };
            program.with_time_limit(short.min(program.limits().time))
        });
        let program = hurried.as_ref().unwrap_or(program);
        let timeouts_before = program.timeouts();
        // A candidate that hangs costs a whole time limit, so few are put up with.
        let most_timeouts = if hurried.is_some() { MOST_TIMEOUTS } else { 2 };
        let go_on = |runs, bytes| {
            watch(runs, bytes);
            !interrupted() && program.timeouts() - timeouts_before < most_timeouts
        };
        let mut shrinker = Shrinker { watch: &go_on, ..Shrinker::new(self.subject, program) };
        if slow_start || matches!(finding.verdict, Verdict::MemoryLimit | Verdict::OutputLimit) {
            shrinker.most_runs = RUNS_IF_COSTLY;
        } else if program.executable().language == Some(Language::Python) {
            shrinker.most_runs /= 2;
        }
        shrinker.shrink(finding, provenance)
    }
}
