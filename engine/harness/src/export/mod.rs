//! From a problem to a package that a judge imports.

mod check;
mod data;
mod earlier;

use std::path::{Path, PathBuf};

use hardcase_core::{Fault, Verdict};
use hardcase_package::{
    Blueprint, Destination, Entry, Export, Format, Grade, Role, SuiteTest, TimeLimit,
};

use crate::assemble::Task;
use crate::search::Budget;
use crate::suite::{Built, LabelledProgram, Row, Score, SuiteTask, Test};

/// Where a package's tests come from.
#[derive(Clone, Copy)]
pub enum Tests<'a> {
    /// A new suite of at most so many. Earlier ones lie in these folders.
    Built(usize, &'a [PathBuf]),
    Stored,
    Suite(&'a Path),
}

pub struct Exported {
    /// Without its tests, which are only counted.
    pub built: Built,
    pub tests: usize,
    /// None if a right program fails.
    pub files: Vec<String>,
    /// Where its submissions lie.
    pub programs: Vec<String>,
}

impl Task {
    pub fn export(
        &self,
        suite_task: &SuiteTask,
        tests: Tests,
        format: Format,
        destination: Destination,
    ) -> Result<Exported, Fault> {
        let (context, subject) = (&self.harness.context, &self.harness.subject);
        if suite_task.labelled_programs.iter().all(|labelled| labelled.role() != Role::Right) {
            return Err(Fault::new(
                "a package needs a program that is accepted; give one with --solution",
            ));
        }
        let mut built = match tests {
            Tests::Built(most, _) => suite_task.build(most, &[])?,
            Tests::Stored => suite_task.as_stored()?,
            Tests::Suite(folder) => {
                let built = suite_task.as_built(folder)?;
                self.warn_if_stale(folder)?;
                built
            }
        };
        if let Tests::Built(_, earlier) = tests {
            earlier
                .iter()
                .filter_map(|folder| self.lost_killers(folder, &built.tests))
                .for_each(|warning| context.warn(&warning));
        }
        let tests = std::mem::take(&mut built.tests);
        let mut exported =
            Exported { tests: tests.len(), built, files: Vec::new(), programs: Vec::new() };
        if !exported.built.failures.is_empty() {
            return Ok(exported);
        }
        let _activity = context.begin("exporting", Budget::default());
        let (mut entries, limit) = (Vec::new(), subject.time_limit.as_secs_f64());
        if let Some((time, name)) = &exported.built.slowest_right
            && let (time, (margin, _)) = (time.as_secs_f64(), Format::MARGINS)
            && time * margin > limit
        {
            context.warn(&format!("{name} needs {time:.2} s, and the time limit of {limit} s should be {margin} times that, as a margin; `audit` proposes a limit"));
        }
        for labelled in &suite_task.labelled_programs {
            let row = (labelled.role() != Role::Right)
                .then(|| suite_task.whole_row(labelled, &tests))
                .transpose()?;
            if let Some(row) = &row {
                self.mind_the_slow_margin(suite_task, labelled, row, &tests)?;
            }
            if row
                .as_ref()
                .is_some_and(|row| row.role == Role::Borderline && !row.keeps_to_its_role())
            {
                let name = labelled.submission.name();
                context.warn(&format!(
                    "{name} is left out: it may only pass or time out, and does neither"
                ));
                continue;
            }
            if row
                .as_ref()
                .is_none_or(|row| (!row.survives() || row.is_as_expected()) && !self.sleeps(row))
            {
                let standing = row.as_ref().and_then(|row| row.standing.as_ref());
                let grade = standing.map(|&Score { verdict, score, .. }| Grade {
                    name: String::new(),
                    verdict,
                    score,
                });
                let cells = row.into_iter().flat_map(|row| row.cells);
                let verdicts = cells.map(|cell| Some(cell?.mark.verdict)).collect();
                entries.push(Entry { submission: labelled.listed.clone(), verdicts, grade });
            }
        }
        let tests = Vec::from_iter(tests.into_iter().map(SuiteTest::from));
        let narrowings =
            Vec::from_iter(self.narrowings.iter().map(|(name, spec)| (&**name, &**spec)));
        let solver = subject.solver.as_ref().filter(|_| self.blueprint.interactor.is_some());
        let transcript = |test: &SuiteTest| {
            let run = solver.map(|solver| solver.confront(&test.input, Some(&test.answer.answer)));
            Ok(run.transpose()?.and_then(|(_, observed)| observed.transcript))
        };
        let export = Export {
            blueprint: &Blueprint {
                time_limit: TimeLimit::Stated(subject.time_limit),
                ..self.blueprint.clone()
            },
            spec_validator: self.spec.as_ref().map(|spec| spec.python_validator(&narrowings)),
            transcript: &transcript,
            tests: &tests,
            entries: &entries,
            checker: &*subject.checker,
            answer: &|input| self.answer(input),
            main_class: &|code| self.main_class(code),
            build: &|build| check::build(&self.harness, build),
        };
        let package = format.lay_out(&export)?;
        context.say("trying the package's programs");
        let troubles =
            check::try_programs(&self.harness, &tests, format, &package, &destination.scratch())?;
        package.warnings.iter().chain(&troubles).for_each(|warning| context.warn(warning));
        destination.write(&package, format, context.cancel())?;
        exported.files.extend(package.paths().map(str::to_owned));
        let submissions = package.programs.iter().filter(|own| own.duty.is_to_answer());
        exported
            .programs
            .extend(submissions.map(|own| own.place.trim_start_matches("submissions/").to_owned()));
        exported.programs.sort();
        Ok(exported)
    }

    fn mind_the_slow_margin(
        &self,
        suite_task: &SuiteTask,
        labelled: &LabelledProgram,
        row: &Row,
        tests: &[Test],
    ) -> Result<(), Fault> {
        let (mut row, (_, margin), limit) =
            (row.clone(), Format::MARGINS, self.harness.subject.time_limit.as_secs_f64());
        suite_task.run_past_the_limit(labelled, &mut row, tests, margin)?;
        let (name, time) = (&row.program, row.longest_time().as_secs_f64());
        if row.role == Role::Slow && !row.is_cut_off && time >= limit {
            self.harness.context.warn(&format!("{name} needs only {time:.2} s, and should need {margin} times the time limit of {limit} s, as a margin; `audit` proposes a limit"));
        }
        Ok(())
    }

    /// Such a program is left out, with a warning.
    fn sleeps(&self, row: &Row) -> bool {
        let mut timeouts =
            row.cells.iter().flatten().filter(|cell| cell.mark.verdict == Some(Verdict::TimeLimit));
        let sleeps = timeouts.any(|cell| cell.cpu < self.harness.subject.time_limit / 2);
        if sleeps {
            self.harness.context.warn(&format!(
                "{} is left out: it hangs without using the CPU, which stalls judges that have no \
                 wall clock",
                row.program
            ));
        }
        sleeps
    }
}
