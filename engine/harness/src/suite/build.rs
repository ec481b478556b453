//! Builds a suite that every wrong and slow program fails, and every right one passes.

use std::time::Duration;

use hardcase_core::{Answerer, Basis, Fault, Finding, Judgement, Patience, Reply};

use super::choice::choose;
use super::{Arena, KILLER, Purpose, Reason, Role, Test, by_length};
use crate::parallel;

/// A mutant that survives the suite is not tried on spare inputs longer than this.
const LONGEST_FOR_A_MUTANT: usize = 256 << 10;

pub struct Build<'a> {
    pub arena: Arena<'a>,
    pub most_tests: usize,
    /// For each search for a killer.
    pub search_time: Duration,
    /// What searches found for an earlier suite, so that they need not be repeated.
    pub earlier_killers: Vec<Vec<u8>>,
}

pub struct Built {
    pub tests: Vec<Test>,
    /// The wrong and slow programs that pass every test.
    pub survivors: Vec<String>,
    pub surviving_mutants: Vec<String>,
    /// Right programs that fail, each with the test's name.
    pub failures: Vec<(String, String, Finding)>,
    /// How many inputs were left out because nothing could answer them.
    pub unanswered: usize,
}

/// A program that the suite should kill.
#[derive(Clone, Copy)]
struct Target<'a> {
    program: &'a dyn Answerer,
    /// `None` for a mutant.
    contender: Option<&'a super::Contender>,
}

impl Target<'_> {
    fn kill(&self) -> Reason {
        let purpose =
            if self.contender.is_some() { Purpose::KillsProgram } else { Purpose::KillsMutant };
        purpose.because(format!("kills {}", self.program.name()))
    }

    /// A wrong answer shows soonest on a short test, and slowness on a family's.
    fn order(&self, tests: &[Test]) -> Vec<usize> {
        let mut order = by_length(tests);
        if self.contender.is_some_and(|it| it.role == Role::Slow) {
            order.reverse();
            order.sort_by_key(|&place| !tests[place].serves(Purpose::Family));
        }
        order
    }
}

impl Build<'_> {
    pub fn run(&self) -> Result<Built, Fault> {
        let arena = &self.arena;
        (arena.watch)("making inputs");
        let (mut pool, unanswered) = arena.pool()?;
        let mut tests = choose(&mut pool, self.most_tests);
        super::require_some_answer(&tests)?;
        let contenders = arena.contenders.iter().filter(|it| it.role != Role::Right);
        let targets = contenders.map(|it| Target { program: &it.program, contender: Some(it) });
        let targets: Vec<_> = targets
            .chain(arena.mutants.iter().map(|it| Target { program: it, contender: None }))
            .collect();

        (arena.watch)("running the programs that should fail");
        let mut killers = parallel::map(arena.jobs, &targets, |it| {
            arena.first_killer(it.program, &tests, &it.order(&tests))
        })?;
        let alive: Vec<_> =
            targets.iter().zip(&killers).filter(|it| it.1.is_none()).map(|it| *it.0).collect();
        let found = self.search(&alive, pool.into_iter().map(|it| it.test).collect())?;
        self.add_killers(&mut tests, found, &targets, &mut killers)?;
        for (target, &killer) in targets.iter().zip(&killers) {
            killer.into_iter().for_each(|place| tests[place].why.push(target.kill()));
        }
        self.trim(&mut tests);
        name(&mut tests);

        (arena.watch)("checking the answers");
        let bases = parallel::map(arena.jobs, &tests, |test| self.confirm(test))?;
        tests.iter_mut().zip(bases).for_each(|(test, basis)| test.answer.basis = basis);
        let survives =
            |target: &&Target| !tests.iter().any(|test| test.why.contains(&target.kill()));
        let (survivors, mutants): (Vec<&Target>, _) =
            targets.iter().filter(survives).partition(|it| it.contender.is_some());
        let [survivors, surviving_mutants] =
            [survivors, mutants].map(|it| it.iter().map(|it| it.program.name()).collect());
        Ok(Built {
            failures: self.run_right_programs(&tests)?,
            tests,
            survivors,
            surviving_mutants,
            unanswered,
        })
    }

    /// Tests that kill some of those still `alive`: earlier killers, spare inputs, and then new
    /// ones.
    fn search(&self, alive: &[Target], spare: Vec<Test>) -> Result<Vec<Test>, Fault> {
        let arena = &self.arena;
        let as_test = |input: Vec<u8>| match arena.subject.unfair(&input)? {
            Some(_) => Ok(None),
            None => arena
                .describe(input, None, KILLER, "a search".to_owned(), None)
                .map(|it| it.map(|it| it.test)),
        };
        let (mut found, mut alive) = (Vec::new(), alive.to_vec());
        let earlier = self
            .earlier_killers
            .iter()
            .filter(|_| !alive.is_empty())
            .cloned()
            .map(as_test)
            .collect::<Result<Vec<_>, _>>()?;
        for tests in [earlier.into_iter().flatten().collect(), spare] {
            let killers = parallel::map(arena.jobs, &alive, |target| {
                let mut order = target.order(&tests);
                order.retain(|&it| {
                    target.contender.is_some()
                        || tests[it].group == KILLER
                        || tests[it].input.len() <= LONGEST_FOR_A_MUTANT
                });
                arena.first_killer(target.program, &tests, &order)
            })?;
            found.extend(
                tests
                    .into_iter()
                    .enumerate()
                    .filter(|it| killers.contains(&Some(it.0)))
                    .map(|it| it.1),
            );
            alive =
                alive.into_iter().zip(killers).filter(|it| it.1.is_none()).map(|it| it.0).collect();
        }
        let mut inputs = Vec::new();
        for contender in alive.iter().filter_map(|it| it.contender) {
            inputs.extend(arena.kill(contender, self.search_time)?);
        }
        let mutants: Vec<_> =
            alive.iter().filter(|it| it.contender.is_none()).map(|it| it.program).collect();
        inputs.extend(
            arena
                .kill_mutants(&mutants, self.search_time)?
                .into_iter()
                .flatten()
                .map(|it| it.finding.input),
        );
        for input in inputs {
            found.extend(as_test(input)?);
        }
        // The order must not depend on which of these ways found a test.
        found.sort_by(|a, b| (a.input.len(), &a.input).cmp(&(b.input.len(), &b.input)));
        found.dedup_by(|a, b| a.input == b.input);
        Ok(found
            .into_iter()
            .map(|test| Test { group: KILLER.to_owned(), origin: "a search".to_owned(), ..test })
            .collect())
    }

    /// Adds as few of `found` as kill all that they can.
    fn add_killers(
        &self,
        tests: &mut Vec<Test>,
        found: Vec<Test>,
        targets: &[Target],
        killers: &mut [Option<usize>],
    ) -> Result<(), Fault> {
        let alive = Vec::from_iter((0..targets.len()).filter(|&target| killers[target].is_none()));
        let kills = parallel::map(self.arena.jobs, &found, |test| {
            let results = alive.iter().map(|&target| {
                Ok(self.arena.failure(targets[target].program, test)?.map(|_| target))
            });
            results.filter_map(Result::transpose).collect::<Result<Vec<_>, Fault>>()
        })?;
        let mut found: Vec<_> = found.into_iter().zip(kills).collect();
        // A real program counts for more than all the mutants.
        let worth = |kills: &[usize]| {
            kills
                .iter()
                .map(|&it| if targets[it].contender.is_some() { targets.len() } else { 1 })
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

    /// Makes room for the killers. Tests were chosen best first, so the last that kills nothing
    /// goes.
    fn trim(&self, tests: &mut Vec<Test>) {
        let is_filler = |test: &Test| test.why.iter().all(|it| it.purpose == Purpose::Variety);
        let stages: [&dyn Fn(&Test) -> bool; 4] = [
            &is_filler,
            &|it| it.group == KILLER && !it.serves(Purpose::KillsProgram),
            &|it| !it.serves(Purpose::KillsProgram),
            &|_| true,
        ];
        for may_go in stages {
            while let Some(last) = tests
                .iter()
                .rposition(|it| !it.serves(Purpose::Stored) && may_go(it))
                .filter(|_| tests.len() > self.most_tests)
            {
                tests.remove(last);
            }
        }
    }

    /// Holds the answer to the best reference there is, and says which that was.
    fn confirm(&self, test: &Test) -> Result<Basis, Fault> {
        let subject = self.arena.subject;
        let oracle = subject.oracle.as_ref().filter(|_| test.answer.basis == Basis::Solver);
        let reference = match (
            test.answer.basis,
            oracle.map(|it| it.answer(&test.input, Patience::Little)).transpose()?,
        ) {
            (Basis::Solver, Some(Reply::OutOfReach) | None) | (Basis::Oracle, _) => None,
            (_, Some(Reply::Answered { output, .. })) => {
                Some(hardcase_core::Reference { answer: output, basis: Basis::Oracle })
            }
            _ => subject.reference(&test.input)?,
        };
        let Some(reference) = reference else { return Ok(test.answer.basis) };
        match subject.checker.check(&test.input, &test.answer.answer, &reference.answer)? {
            Judgement::Right => Ok(reference.basis),
            Judgement::Wrong(why) | Judgement::BadReference(why) => {
                let (ours, theirs) = (test.answer.basis.name(), reference.basis.name());
                Err(Fault::new(format!(
                    "on a test from {}, the {ours} answer and the {theirs}'s disagree: {why}",
                    test.origin
                ))
                .on(&test.input))
            }
        }
    }

    fn run_right_programs(&self, tests: &[Test]) -> Result<Vec<(String, String, Finding)>, Fault> {
        (self.arena.watch)("running the right programs");
        let right = self.arena.contenders.iter().filter(|it| it.role == Role::Right);
        let runs: Vec<_> = right
            .flat_map(|it| by_length(tests).into_iter().map(|place| (&it.program, &tests[place])))
            .collect();
        let failures = parallel::map(self.arena.jobs, &runs, |&(program, test)| {
            let failure = self.arena.failure(program, test)?;
            let failure = failure.map(|_| self.arena.fails_plainly(program, test)).transpose()?;
            Ok(failure.flatten().map(|finding| (program.name(), test.name.clone(), finding)))
        })?;
        let mut failures: Vec<_> = failures.into_iter().flatten().collect();
        failures.dedup_by(|later, first| later.0 == first.0);
        Ok(failures)
    }
}

/// Stored tests come first, and then short ones before long, since judges stop at a failure.
fn name(tests: &mut [Test]) {
    tests.sort_by_key(|test| if test.serves(Purpose::Stored) { 0 } else { test.input.len() });
    let width = tests.len().to_string().len().max(2);
    for (number, test) in (1..).zip(tests) {
        let safe =
            test.group.chars().take(40).map(|it| if it.is_ascii_alphanumeric() { it } else { '-' });
        test.name = format!("{number:0width$}-{}", String::from_iter(safe).trim_end_matches('-'));
    }
}
