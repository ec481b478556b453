//! Makes sure of a failure, and shrinks it. What is reported was seen with every part run plainly.

use std::time::Instant;

use hardcase_core::{
    Answerer, Basis, Fault, Finding, Generator, Judgement, Provenance, Reference, Shrinker, Shrunk,
    Size, Source, Strictness, Subject, Verdict, quote,
};

use hardcase_run::Start;

use super::workers::Unconfirmed;
use super::{Aim, Confirmed, Harness, Origin, Submission};
use crate::context::Event;

const MOST_TIMEOUTS: u64 = 30;
/// With the runs that find and confirm it, a time limit is reported within ten.
const LIMITS_FOR_SHRINKING: u32 = 4;
/// Each flood costs tens of milliseconds, as does each start of Java.
const RUNS_IF_COSTLY: u64 = 120;

/// On a longer input, a run for each hash seed is too much to pay for a note.
const LONGEST_FOR_ALL_SEEDS: usize = 1 << 10;

/// The greatest counts of the inputs that may stand in for one with this many bytes for each.
const SCALES: [usize; 2] = [1_200, 5_000];
const BYTES_FOR_A_COUNT: usize = 100;

const NO_VALIDATOR: &str = "only other seeds were tried, since nothing can say whether an edited \
    input is valid: give a --validator, or use a spec";

/// `None` if plain runs pass: it met a limit only just, or a warm start changed some part.
pub(super) fn settle(
    harness: &Harness,
    submission: &Submission,
    suspect: &Unconfirmed,
    most_runs: u64,
    deadline: Option<Instant>,
) -> Result<Option<Confirmed>, Fault> {
    harness.judge().require_sound_reference(&submission.name(), &suspect.finding)?;
    let is_cheap = matches!(suspect.finding.verdict, Verdict::WrongAnswer | Verdict::Crash);
    let mut seeded = submission.under_each_hash_seed();
    if !is_cheap || seeded.len() == 1 {
        seeded.clear();
    }
    let fails = |submission: &Submission, Finding { input, expected, .. }: &Finding| {
        let trial =
            harness.judge().trial(&*submission.answerer, input, expected.clone(), Start::Fresh);
        trial.ok().map(|trial| trial.verdict().is_some())
    };
    let failing =
        seeded.iter().position(|submission| fails(submission, &suspect.finding) == Some(true));
    let submission = failing.map_or(submission, |seed| &seeded[seed]);
    let inquiry = Inquiry {
        harness,
        submission,
        plain: submission.plain(),
        is_given: matches!(suspect.origin, Origin::Given),
        most_runs,
        deadline,
    };
    let Some(mut found) = inquiry.settle(suspect)? else { return Ok(None) };
    let finding = &found.shrunk.finding;
    harness.judge().require_sound_reference(&submission.name(), finding)?;
    if let Some(failing) = failing
        && finding.verdict != Verdict::Unstable
        && finding.input.len() <= LONGEST_FOR_ALL_SEEDS
        && let Some(passing) = seeded
            .iter()
            .position(|submission| (0..2).all(|_| fails(submission, finding) == Some(false)))
    {
        found.notes.push(format!(
            "it depends on the order of a set, which a judge does not fix: it fails with \
             PYTHONHASHSEED={failing}, and passes with {passing}"
        ));
    }
    Ok(Some(found))
}

struct Inquiry<'a> {
    harness: &'a Harness,
    submission: &'a Submission,
    plain: Submission,
    /// Whether the user has brought the input, and so wants that one shrunk.
    is_given: bool,
    most_runs: u64,
    /// Of shrinking.
    deadline: Option<Instant>,
}

/// What more runs on the same input show.
enum Habit<'a> {
    /// It fails every time that it is run in this way.
    Fails(&'a Submission),
    Varies,
    /// Plain runs pass.
    Passes,
}

impl Inquiry<'_> {
    fn settle(
        &self,
        Unconfirmed { index, finding, origin, .. }: &Unconfirmed,
    ) -> Result<Option<Confirmed>, Fault> {
        let (first_seen_on, provenance) = match origin {
            Origin::Stored(name) => (Some(name.clone()), None),
            Origin::Generated(provenance) => (None, Some(provenance)),
            Origin::Aimed(_) | Origin::Enumerated | Origin::Given => (None, None),
        };
        let shrunk =
            Shrunk { finding: finding.clone(), original_bytes: finding.input.len(), runs: 0 };
        let mut found = Confirmed {
            index: *index,
            first_seen_on,
            is_by_clock: false,
            shrunk,
            notes: Vec::new(),
        };
        let is_real = self.improve(&mut found, provenance);
        let Subject { validator, examples, .. } = &self.harness.subject;
        if examples.iter().all(|example| *example.input != found.shrunk.finding.input) {
            found.notes.extend(validator.as_ref().and_then(|validator| validator.doubt()));
        }
        if self.harness.context.is_cancelled() {
            found.notes.push("interrupted: this is the best so far".to_owned());
            return Ok(Some(found));
        }
        Ok(is_real?.then_some(found))
    }

    /// Says whether the failure is real. Ctrl-C may end this at any run, so `found` only ever holds
    /// an input that has failed under the real limits.
    fn improve(
        &self,
        found: &mut Confirmed,
        provenance: Option<&Provenance>,
    ) -> Result<bool, Fault> {
        let original = found.shrunk.finding.clone();
        let grounds_hold = |finding| Start::Fresh.during(|| self.grounds_hold(finding));
        let is_made = Start::Fresh.during(|| self.is_made_again(&original.input, provenance))?;
        if !is_made || !grounds_hold(&original)? {
            return Ok(false);
        }
        let is_cheap = matches!(original.verdict, Verdict::WrongAnswer | Verdict::Crash);
        let habit = if is_cheap { self.habit(found)? } else { Habit::Fails(self.submission) };
        let submission = match habit {
            Habit::Passes => return Ok(false),
            Habit::Varies => return Ok(true),
            Habit::Fails(submission) => submission,
        };
        let Shrunk { finding: smaller, runs, .. } = self.shrink(submission, found, provenance);
        let is_other = smaller.input != original.input;
        found.shrunk.runs = runs;
        if original.verdict != Verdict::TimeLimit {
            found.shrunk.finding = smaller.clone();
        }
        let fails_alike = |finding: &Finding| {
            let again = self.rerun(finding, Start::Fresh)?;
            Ok::<_, Fault>(again.filter(|again| again.verdict == finding.verdict))
        };
        if is_other
            && grounds_hold(&smaller)?
            && let Some(again) = fails_alike(&smaller)?
        {
            found.shrunk.finding = again;
            return Ok(true);
        }
        found.shrunk.finding = original.clone();
        if is_other {
            found.notes.push("the smaller inputs that were tried do not fail in this way".into());
        }
        // A wrong answer or a crash was seen in fresh runs above.
        if !is_cheap {
            let Some(again) = fails_alike(&original)? else { return Ok(false) };
            found.shrunk.finding = again;
        }
        Ok(true)
    }

    fn rerun(&self, finding: &Finding, start: Start) -> Result<Option<Finding>, Fault> {
        let (program, known) = (&*self.submission.answerer, finding.expected.clone());
        Ok(self.harness.judge().trial(program, &finding.input, known, start)?.into_finding())
    }

    fn habit(
        &self,
        Confirmed { shrunk: Shrunk { finding, .. }, notes, .. }: &mut Confirmed,
    ) -> Result<Habit<'_>, Fault> {
        let rerun = || {
            let starts = [Start::Warm, Start::Warm, Start::Fresh, Start::Fresh].into_iter();
            starts.map(|start| self.rerun(finding, start)).collect::<Result<Vec<_>, _>>()
        };
        let reruns = rerun()?;
        let is_forked =
            self.submission.program.as_ref().is_some_and(|program| program.uses_fork_server());
        match reruns[..] {
            [Some(_), Some(_), None, None] if is_forked => return Ok(Habit::Passes),
            [None, None, Some(_), Some(_)] if is_forked => return Ok(Habit::Fails(&self.plain)),
            // Only the warm checker refuses it, unless that pattern was chance.
            [Some(_), Some(_), None, None]
                if matches!(rerun()?[..], [Some(_), Some(_), None, None]) =>
            {
                return Ok(Habit::Passes);
            }
            _ => {}
        }
        let passes = reruns.iter().filter(|rerun| rerun.is_none()).count();
        if passes > 0 {
            finding.verdict = Verdict::Unstable;
            finding.reason = format!(
                "it answers differently on the same input: right on {passes} of 5 runs, and then {}",
                finding.reason
            );
            return Ok(Habit::Varies);
        }
        if let Some(other) = reruns.iter().flatten().find(|rerun| rerun.actual != finding.actual) {
            let [one, other] =
                [&*finding, other].map(|run| run.actual.as_deref().map_or("a crash".into(), quote));
            notes.push(format!(
                "it is nondeterministic: it answers differently on the same input, {one} and {other}"
            ));
        }
        Ok(Habit::Fails(self.submission))
    }

    /// Whether the validator, and whatever gave the expected answer, bear it out once more.
    fn grounds_hold(&self, Finding { input, expected, .. }: &Finding) -> Result<bool, Fault> {
        let subject = &self.harness.subject;
        if let Some(validator) = &subject.validator
            && validator.validate(input, Strictness::Lenient)?.is_err()
        {
            return Ok(false);
        }
        let trusted = expected.as_ref().and_then(|expected| match expected.basis {
            Basis::Oracle => subject.oracle.clone().zip(Some(expected)),
            Basis::Solver => subject.solver.clone().zip(Some(expected)),
            _ => None,
        });
        let Some((trusted, expected)) = trusted.filter(|(part, _)| part.is_program()) else {
            return Ok(true);
        };
        let alone =
            Subject { oracle: Some(trusted.clone()), solver: None, ..subject.clone() }.patient();
        let agree = |one: &Reference, other: &Reference| {
            Ok::<_, Fault>(
                one.answer == other.answer
                    || subject.checker.check(input, &one.answer, &other.answer)?
                        == Judgement::Right,
            )
        };
        let Some(again) = alone.reference(input)? else { return Ok(false) };
        if agree(&again, expected)? {
            return Ok(true);
        }
        for _ in 0..4 {
            if let Some(third) = alone.reference(input)?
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

    fn is_made_again(&self, input: &[u8], provenance: Option<&Provenance>) -> Result<bool, Fault> {
        let generator = self.harness.subject.generator.as_ref();
        let generator = generator.filter(|maker| maker.is_program() && maker.is_repeatable());
        let Some((generator, provenance)) = generator.zip(provenance) else { return Ok(true) };
        let make = || {
            generator.require(&mut provenance.source(), provenance.recipe).map(|made| made.input)
        };
        // One that is not as repeatable as it seemed says nothing against the input.
        let again = make()?;
        Ok(again == input || again != make()?)
    }

    /// The same failure on a family that is scaled down. Cutting a large input down is slow, and
    /// whether it works depends on where in it the cause happens to lie.
    fn on_a_smaller_scale(
        &self,
        program: &dyn Answerer,
        finding: &Finding,
        go_on: &dyn Fn() -> bool,
    ) -> Option<Finding> {
        let families = self.harness.spec.as_ref()?.families().len();
        let scales =
            SCALES.into_iter().filter(|longest| longest * BYTES_FOR_A_COUNT < finding.input.len());
        let aims = scales
            .flat_map(|longest| (0..=families).map(move |family| Aim::Scaled { family, longest }));
        aims.take_while(|_| go_on()).find_map(|aim| {
            let input = self
                .harness
                .aimed(aim, &self.harness.literals, &mut Source::random(0, Size::Max))
                .ok()??;
            let trial = self.harness.subject.trial(program, &input, None).ok()?;
            trial.into_finding().filter(|own| {
                own.verdict == finding.verdict && own.input.len() < finding.input.len()
            })
        })
    }

    fn shrink(
        &self,
        submission: &Submission,
        found: &mut Confirmed,
        provenance: Option<&Provenance>,
    ) -> Shrunk {
        let (Harness { context, subject, .. }, verdict) =
            (self.harness, found.shrunk.finding.verdict);
        if self.most_runs == 0 {
            return found.shrunk.clone();
        }
        let hurried = (verdict == Verdict::TimeLimit).then(|| submission.hurried()).flatten();
        let Submission { answerer, program, .. } = hurried.as_ref().unwrap_or(submission);
        // A candidate that hangs costs a whole time limit, so few are put up with.
        let timeouts = || program.as_ref().map_or(0, |program| program.timeouts());
        let most_timeouts = timeouts() + if hurried.is_some() { MOST_TIMEOUTS } else { 2 };
        let is_late = || self.deadline.is_some_and(|deadline| Instant::now() >= deadline);
        let (started, allowed) =
            (Instant::now(), subject.time_limit.saturating_mul(LIMITS_FOR_SHRINKING));
        let has_time = || hurried.is_none() || started.elapsed() < allowed;
        let go_on = |runs, bytes| {
            context.sink.tell(Event::Shrank { runs, bytes });
            // A program may cease to be resident at any time.
            let is_affordable = runs < 2 * RUNS_IF_COSTLY || !submission.starts_slowly();
            !context.is_cancelled()
                && !is_late()
                && timeouts() < most_timeouts
                && is_affordable
                && has_time()
        };
        let mut shrinker = Shrinker { watch: &go_on, ..Shrinker::new(subject, &**answerer) };
        let language = program.as_ref().and_then(|program| program.executable().language);
        if submission.starts_slowly()
            || matches!(verdict, Verdict::MemoryLimit | Verdict::OutputLimit)
        {
            shrinker.most_runs = RUNS_IF_COSTLY;
        } else if language.is_some_and(|language| !language.is_native) {
            shrinker.most_runs /= 2;
        }
        shrinker.most_runs = shrinker.most_runs.min(self.most_runs);
        let may_go_on = || {
            hurried.is_none()
                && found.first_seen_on.is_none()
                && !self.is_given
                && go_on(0, found.shrunk.original_bytes)
        };
        let shrunk = match self.on_a_smaller_scale(&**answerer, &found.shrunk.finding, &may_go_on) {
            Some(smaller) => shrinker.shrink(smaller, None),
            None => shrinker.shrink(found.shrunk.finding.clone(), provenance.cloned()),
        };
        let by_choices = subject.generator.as_ref().is_some_and(|maker| maker.shows_its_choices());
        let is_blind = subject.validator.is_none() && !(provenance.is_some() && by_choices);
        found.notes.extend(is_blind.then(|| NO_VALIDATOR.to_owned()));
        found
            .notes
            .extend(is_late().then(|| "the time ran out: this is the best so far".to_owned()));
        shrunk
    }
}
