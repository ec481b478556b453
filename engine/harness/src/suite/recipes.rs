//! Makes single tests of a suite again. A test's recipe names one of a build's draws, after the
//! subtask that it was drawn for.

use hardcase_core::{Fault, Patience, Reply};
use hardcase_disk::sha256;
use hardcase_package::ManifestEntry;
use hardcase_run::Start;

use super::{SuiteTask, Test};

pub(super) const STORED: &str = "stored";

impl Test {
    pub(super) fn drawn_for(mut self, subtask: &str) -> Self {
        self.recipe = self.recipe.map(|recipe| format!("{subtask}:{recipe}"));
        self
    }
}

impl SuiteTask<'_> {
    /// The input and the answer, unless they are no longer what `entry` says. `kept` is the input,
    /// if that is still there.
    pub(crate) fn remake(
        &self,
        entry: &ManifestEntry,
        kept: Option<Vec<u8>>,
    ) -> Result<Option<[Vec<u8>; 2]>, Fault> {
        let test = match (entry.recipe.as_deref(), kept) {
            (Some(STORED), _) => {
                let mut stored = self.stored()?.into_iter().map(|candidate| candidate.test);
                stored.find(|test| sha256(&test.input) == entry.sha256)
            }
            (_, Some(input)) => {
                self.describe(input, None, "", String::new(), None)?.map(|made| made.test)
            }
            (Some(recipe), None) => self.follow(recipe)?,
            (None, None) => None,
        };
        let Some(Test { input, answer, .. }) =
            test.filter(|test| sha256(&test.input) == entry.sha256)
        else {
            return Ok(None);
        };
        if sha256(&answer.answer) == entry.answer_sha256 {
            return Ok(Some([input, answer.answer]));
        }
        // A jury's majority may have overruled its first member.
        let solver = self.harness.subject.solver.as_ref();
        Ok(
            match solver
                .map(|own| Start::Fresh.during(|| own.answer(&input, Patience::Much)))
                .transpose()?
            {
                Some(Reply::Answered { output, .. }) if sha256(&output) == entry.answer_sha256 => {
                    Some([input, output])
                }
                _ => None,
            },
        )
    }

    fn follow(&self, recipe: &str) -> Result<Option<Test>, Fault> {
        for stage in self.stages() {
            if let Some(rest) = recipe.strip_prefix(&format!("{}:", stage.subtask.name)) {
                return self.within(stage).follow(rest);
            }
        }
        let made = match self.ordered(recipe)? {
            None => self.aimed(|own| own == recipe)?.pop(),
            made => made,
        };
        Ok(made.map(|candidate| candidate.test))
    }
}
