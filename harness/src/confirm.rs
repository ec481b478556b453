//! Makes sure of a program's failure, and shrinks it. What is reported was seen in a plain run.

use std::time::Duration;

use hardcase_core::{
    Fault, Finding, Outcome, Provenance, Shrinker, Shrunk, Subject, Verdict, quote,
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
    /// Plain runs pass: it met a limit only just, or the fork server changed its behaviour.
    Unconfirmed,
}

/// `watch` is told the runs so far and the best length.
pub fn confirm_and_shrink(
    subject: &Subject,
    program: &Program,
    finding: Finding,
    provenance: Option<Provenance>,
    watch: &dyn Fn(u64, usize),
) -> Result<Confirmation, Fault> {
    let mut case = Inquiry { subject, program, plain: program.plain(), notes: Vec::new() };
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
    program: &'a Program,
    plain: Program,
    notes: Vec<String>,
}

impl Inquiry<'_> {
    fn rerun(&self, program: &Program, finding: &Finding) -> Result<Option<Finding>, Fault> {
        self.subject
            .judge(program, &finding.input, finding.expected.clone())
            .map(Outcome::into_finding)
    }

    /// Improves `best` as far as it can, and says whether the failure is real.
    fn settle(
        &mut self,
        best: &mut Shrunk,
        provenance: Option<Provenance>,
        watch: &dyn Fn(u64, usize),
    ) -> Result<bool, Fault> {
        let original = best.finding.clone();
        if matches!(original.verdict, Verdict::WrongAnswer | Verdict::Crash) {
            let reruns = [self.program, self.program, &self.plain, &self.plain]
                .map(|it| self.rerun(it, &original));
            let reruns = reruns.into_iter().collect::<Result<Vec<_>, _>>()?;
            if self.program.uses_fork_server()
                && matches!(reruns[..], [Some(_), Some(_), None, None])
            {
                return Ok(false);
            }
            if reruns.contains(&None) {
                best.finding.verdict = Verdict::Unstable;
                best.finding.reason = format!(
                    "it answers differently on the same input: right on {} of 5 runs, and then {}",
                    reruns.iter().filter(|rerun| rerun.is_none()).count(),
                    original.reason
                );
                return Ok(true);
            }
            if let Some(other) = reruns.iter().flatten().find(|it| it.actual != original.actual) {
                let [one, other] = [&original, other]
                    .map(|it| it.actual.as_deref().map_or("a crash".into(), quote));
                self.notes.push(format!(
                    "it is nondeterministic: it answers differently on the \
                    same input, {one} and {other}"
                ));
            }
        }

        *best = self.shrink(original.clone(), provenance, watch);
        if self.subject.validator.is_none()
            && !(provenance.is_some()
                && self.subject.generator.as_ref().is_some_and(|it| it.shows_its_choices()))
        {
            self.notes.push(NO_VALIDATOR.to_owned());
        }
        let original_is_other = original.input != best.finding.input;
        for candidate in [Some(best.finding.clone()), original_is_other.then_some(original)]
            .into_iter()
            .flatten()
        {
            let length = candidate.input.len();
            if let Some(again) =
                self.rerun(&self.plain, &candidate)?.filter(|it| it.verdict == candidate.verdict)
            {
                if length > best.finding.input.len() {
                    self.notes.push(
                        "the smaller inputs that were tried do not fail in this way".to_owned(),
                    );
                }
                best.finding = again;
                return Ok(true);
            }
        }
        // A wrong answer or crash was seen plainly above, so it stands even if it comes and goes.
        Ok(matches!(best.finding.verdict, Verdict::WrongAnswer | Verdict::Crash))
    }

    fn shrink(
        &self,
        finding: Finding,
        provenance: Option<Provenance>,
        watch: &dyn Fn(u64, usize),
    ) -> Shrunk {
        let slow_start = self.program.executable().starts_slowly();
        let hurried = (finding.verdict == Verdict::TimeLimit).then(|| {
            let short = if slow_start { 4 * SHORT_LIMIT } else { SHORT_LIMIT };
            self.program.with_time_limit(short.min(self.program.limits().time))
        });
        let program = hurried.as_ref().unwrap_or(self.program);
        let (timeouts_before, original) = (program.timeouts(), finding.clone());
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
        let mut shrunk = shrinker.shrink(finding, provenance);
        if hurried.is_some() && interrupted() {
            // Only the first input is known to take the whole limit.
            shrunk.finding = original;
        }
        shrunk
    }
}
