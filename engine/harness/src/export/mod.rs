//! From a problem to a package that a judge imports.

mod check;
mod data;

use hardcase_core::{Fault, Verdict};
use hardcase_package::{
    Blueprint, Destination, Entry, Export, Format, Grade, Role, SuiteTest, TimeLimit,
};

use crate::assemble::Assembly;
use crate::search::Budget;
use crate::suite::{Arena, Built, Row, Standing};

pub struct Exported {
    /// Without its tests, which are only counted.
    pub built: Built,
    pub tests: usize,
    /// None if a right program fails.
    pub files: Vec<String>,
}

impl Assembly {
    pub fn export(
        &self,
        arena: &Arena,
        most_tests: usize,
        format: Format,
        destination: Destination,
    ) -> Result<Exported, Fault> {
        let (context, subject) = (&self.rig.context, &self.rig.subject);
        if arena.contenders.iter().all(|contender| contender.role() != Role::Right) {
            return Err(Fault::new(
                "a package needs a program that is accepted; give one with --solution",
            ));
        }
        let mut built = arena.build(most_tests, &[])?;
        let tests = std::mem::take(&mut built.tests);
        let mut exported = Exported { tests: tests.len(), built, files: Vec::new() };
        if !exported.built.failures.is_empty() {
            return Ok(exported);
        }
        let _task = context.begin("exporting", Budget::default());
        let mut entries = Vec::new();
        for contender in &arena.contenders {
            let row = (contender.role() != Role::Right)
                .then(|| arena.whole_row(contender, &tests))
                .transpose()?;
            if row
                .as_ref()
                .is_none_or(|row| (!row.survives() || row.is_as_expected()) && !self.sleeps(row))
            {
                let standing = row.as_ref().and_then(|row| row.standing.as_ref());
                let grade = standing.map(|&Standing { verdict, score, .. }| Grade {
                    name: String::new(),
                    verdict,
                    score,
                });
                let cells = row.into_iter().flat_map(|row| row.cells);
                let verdicts = cells.map(|cell| Some(cell?.mark.verdict)).collect();
                entries.push(Entry { submission: contender.submission.clone(), verdicts, grade });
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
            main_class: &|code| self.main_class(code),
        };
        let package = format.lay_out(&export)?;
        context.say("trying the package's programs");
        let troubles =
            check::try_programs(&self.rig, &tests, format, &package, &destination.scratch())?;
        package.warnings.iter().chain(&troubles).for_each(|warning| context.warn(warning));
        destination.write(&package, format, context.cancel())?;
        exported.files.extend(package.paths().map(str::to_owned));
        Ok(exported)
    }

    /// Such a program is left out, with a warning.
    fn sleeps(&self, row: &Row) -> bool {
        let mut timeouts =
            row.cells.iter().flatten().filter(|cell| cell.mark.verdict == Some(Verdict::TimeLimit));
        let sleeps = timeouts.any(|cell| cell.cpu < self.rig.subject.time_limit / 2);
        if sleeps {
            self.rig.context.warn(&format!(
                "{} is left out: it hangs without using the CPU, which stalls judges that have no \
                 wall clock",
                row.program
            ));
        }
        sleeps
    }
}
