//! Builds a suite that every wrong and slow program fails, and every right one passes.

use hardcase_core::Fault;
use hardcase_package::{KILLER, Role};

use super::choice::{choose, divide};
use super::vetting::{RightFailure, Slowest, shortest_of_each};
use super::{LabelledProgram, Purpose, Reason, Submission, SuiteTask, Test, by_length};
use crate::search::Budget;

/// A mutant that survives the suite is not tried on spare inputs longer than this.
const LONGEST_FOR_A_MUTANT: usize = 256 << 10;

pub struct Built {
    pub tests: Vec<Test>,
    /// The wrong and slow programs that pass every test.
    pub survivors: Vec<String>,
    pub surviving_mutants: Vec<String>,
    pub failures: Vec<RightFailure>,
    /// On inputs that may be illegal, and so are not among the tests.
    pub left_out: Vec<RightFailure>,
    pub slowest_right: Slowest,
}

/// A program that the suite should kill.
#[derive(Clone, Copy)]
struct KillTarget<'a> {
    submission: &'a Submission,
    /// `None` for a mutant.
    labelled: Option<&'a LabelledProgram>,
}

impl KillTarget<'_> {
    fn kill(&self) -> Reason {
        let purpose =
            if self.labelled.is_some() { Purpose::KillsProgram } else { Purpose::KillsMutant };
        purpose.because(format!("kills {}", self.submission.name()))
    }

    /// A wrong answer shows soonest on a short test, and slowness on a family's.
    fn order(&self, tests: &[Test]) -> Vec<usize> {
        let mut order = by_length(tests);
        if self.labelled.is_some_and(|labelled| labelled.role() == Role::Slow) {
            order.reverse();
            order.sort_by_key(|&place| {
                ![Purpose::Family, Purpose::Ordered].iter().any(|&own| tests[place].serves(own))
            });
        }
        order
    }
}

impl SuiteTask<'_> {
    /// `earlier_killers` are what searches found for an earlier suite, and need not find again.
    pub fn build(&self, most_tests: usize, earlier_killers: &[Vec<u8>]) -> Result<Built, Fault> {
        let scoring = self.scoring.as_ref().filter(|scoring| scoring.blueprint.grading.is_some());
        if let Some(scoring) = scoring.filter(|scoring| !scoring.stages.is_empty()) {
            return self.build_by_subtask(scoring, most_tests, earlier_killers);
        }
        let (context, subject) = (&self.harness.context, &self.harness.subject);
        let _activity = context.begin(&subject.name, Budget::default());
        context.say("making inputs");
        let mut pool = self.pool()?;
        let (mut picks, mut left_out) = (choose(&pool, most_tests), Vec::new());
        if self.has_doubts(picks.iter().map(|pick| &pool[pick.place].test))? {
            left_out = self.screen(&mut pool, |candidate| &candidate.test)?;
            picks = choose(&pool, most_tests);
        }
        let [mut tests, spare] = divide(pool, picks);
        if tests.is_empty() {
            return Err(Fault::new(format!(
                "{} has no generator and no tests of its own",
                subject.name
            )));
        }
        self.require_some_answer(&tests)?;
        let mutants = self.mutant_submissions();
        let labelled_programs =
            self.labelled_programs.iter().filter(|labelled| labelled.role().must_fail());
        let targets: Vec<_> = labelled_programs
            .map(|labelled| KillTarget {
                submission: &labelled.submission,
                labelled: Some(labelled),
            })
            .chain(mutants.iter().map(|submission| KillTarget { submission, labelled: None }))
            .collect();

        context.say("running the programs that should fail");
        let mut killers = context.map(&targets, |target| {
            self.first_killer(target.submission, &tests, &target.order(&tests))
        })?;
        let mut found = self.find_killers(unkilled(&targets, &killers), earlier_killers, spare)?;
        left_out.extend(self.screen(&mut found, |test| test)?);
        self.add_killers(&mut tests, found, &targets, &mut killers)?;
        for (target, &killer) in targets.iter().zip(&killers) {
            killer.into_iter().for_each(|place| tests[place].why.push(target.kill()));
        }
        trim(&mut tests, most_tests);
        name(&mut tests);

        context.say("checking the answers");
        self.take_the_majoritys_answers(&mut tests)?;
        let bases = context.map(&tests, |test| self.confirm(test))?;
        tests.iter_mut().zip(bases).for_each(|(test, basis)| test.answer.basis = basis);
        if let Some(warning) = self.spread(&tests).and_then(|spread| spread.warning) {
            context.warn(&format!("{warning}; add a family whose inputs have other answers"));
        }
        let survivors = |are_mutants: bool| {
            let survives =
                |target: &&KillTarget| !tests.iter().any(|test| test.why.contains(&target.kill()));
            let kind = targets.iter().filter(|target| target.labelled.is_none() == are_mutants);
            kind.filter(survives).map(|target| target.submission.name()).collect()
        };
        let (survivors, surviving_mutants) = (survivors(false), survivors(true));
        let (failures, slowest_right) = self.run_right_programs(&tests)?;
        let left_out = shortest_of_each(left_out);
        Ok(Built { failures, left_out, slowest_right, tests, survivors, surviving_mutants })
    }

    /// Tests that kill some of those still `alive`: earlier killers, spare inputs, and then new
    /// ones.
    fn find_killers(
        &self,
        mut alive: Vec<KillTarget>,
        earlier: &[Vec<u8>],
        spare: Vec<Test>,
    ) -> Result<Vec<Test>, Fault> {
        let as_tests = |inputs: &[Vec<u8>]| {
            let tests = inputs.iter().map(|input| match self.harness.subject.unfair(input)? {
                Some(_) => Ok(None),
                None => Ok(self
                    .describe(input.clone(), None, KILLER, String::new(), None)?
                    .map(|made| made.test)),
            });
            tests.filter_map(Result::transpose).collect::<Result<Vec<_>, Fault>>()
        };
        let mut found = Vec::new();
        for tests in [as_tests(if alive.is_empty() { &[] } else { earlier })?, spare] {
            let killers = self.harness.context.map(&alive, |target| {
                let mut order = target.order(&tests);
                let is_cheap =
                    |test: &Test| test.group == KILLER || test.input.len() <= LONGEST_FOR_A_MUTANT;
                order.retain(|&place| target.labelled.is_some() || is_cheap(&tests[place]));
                self.first_killer(target.submission, &tests, &order)
            })?;
            found.extend(
                (0..)
                    .zip(tests)
                    .filter_map(|(place, test)| killers.contains(&Some(place)).then_some(test)),
            );
            alive = unkilled(&alive, &killers);
        }
        let mut inputs = Vec::new();
        for labelled in alive.iter().filter_map(|target| target.labelled) {
            inputs.extend(self.kill(labelled)?);
        }
        let mutants = alive.iter().filter(|target| target.labelled.is_none());
        inputs.extend(
            self.kill_mutants(mutants.map(|target| target.submission.clone()).collect())?
                .into_iter()
                .flatten(),
        );
        found.extend(as_tests(&inputs)?);
        // The order must not depend on which of these ways found a test.
        found.sort_by(|a, b| (a.input.len(), &a.input).cmp(&(b.input.len(), &b.input)));
        found.dedup_by(|a, b| a.input == b.input);
        let as_killer =
            |test| Test { group: KILLER.to_owned(), origin: "a search".to_owned(), ..test };
        Ok(found.into_iter().map(as_killer).collect())
    }

    /// Adds as few of `found` as kill all that they can.
    fn add_killers(
        &self,
        tests: &mut Vec<Test>,
        found: Vec<Test>,
        targets: &[KillTarget],
        killers: &mut [Option<usize>],
    ) -> Result<(), Fault> {
        let alive = Vec::from_iter((0..targets.len()).filter(|&target| killers[target].is_none()));
        let kills = self.harness.context.map(&found, |test| {
            let results = alive
                .iter()
                .map(|&target| Ok(self.failure(targets[target].submission, test)?.map(|_| target)));
            results.filter_map(Result::transpose).collect::<Result<Vec<_>, Fault>>()
        })?;
        let mut found: Vec<_> = found.into_iter().zip(kills).collect();
        // A real program counts for more than all the mutants.
        let worth = |kills: &[usize]| {
            kills
                .iter()
                .map(|&it| if targets[it].labelled.is_some() { targets.len() } else { 1 })
                .sum::<usize>()
        };
        while let Some(best) = (0..found.len())
            .rev()
            .max_by_key(|&it| worth(&found[it].1))
            .filter(|&it| !found[it].1.is_empty())
        {
            let (test, kills) = found.remove(best);
            kills.iter().for_each(|&target| killers[target] = Some(tests.len()));
            found.iter_mut().for_each(|it| it.1.retain(|target| !kills.contains(target)));
            tests.push(test);
        }
        Ok(())
    }
}

fn unkilled<'a>(targets: &[KillTarget<'a>], killers: &[Option<usize>]) -> Vec<KillTarget<'a>> {
    targets
        .iter()
        .zip(killers)
        .filter_map(|(target, killer)| killer.is_none().then_some(*target))
        .collect()
}

/// Makes room for the killers. Tests were chosen best first, so the last that kills nothing
/// goes.
fn trim(tests: &mut Vec<Test>, most_tests: usize) {
    let is_filler = |test: &Test| test.why.iter().all(|reason| reason.purpose == Purpose::Variety);
    let stages: [&dyn Fn(&Test) -> bool; 4] = [
        &is_filler,
        &|test| test.group == KILLER && !test.serves(Purpose::KillsProgram),
        &|test| !test.serves(Purpose::KillsProgram),
        &|_| true,
    ];
    for may_go in stages {
        while let Some(last) = tests
            .iter()
            .rposition(|test| !test.must_stay() && may_go(test))
            .filter(|_| tests.len() > most_tests)
        {
            tests.remove(last);
        }
    }
}

/// Stored tests come first, and then short ones before long, since judges stop at a failure. What
/// name a test has already, such as its subtask's, stays a part of the new one.
pub(super) fn name(tests: &mut [Test]) {
    tests.sort_by_key(|test| if test.serves(Purpose::Stored) { 0 } else { test.input.len() });
    let width = tests.len().to_string().len().max(2);
    for (number, test) in (1..).zip(tests) {
        let name = match test.is_named {
            true => test.name.clone(),
            false => plain_name(
                &String::from_iter(
                    format!("{} {}", test.name, test.group).trim_start().chars().take(40),
                ),
                "",
            ),
        };
        test.name = format!("{number:0width$}-{name}");
    }
}

/// With a dash for all but letters, digits and what is `allowed`.
pub(super) fn plain_name(words: &str, allowed: &str) -> String {
    let safe = words
        .chars()
        .map(|it| if it.is_ascii_alphanumeric() || allowed.contains(it) { it } else { '-' });
    String::from_iter(safe).trim_end_matches('-').to_owned()
}
