//! A package's secret tests, as stored ones.

use std::borrow::Cow;
use std::collections::HashSet;
use std::path::Path;

use hardcase_core::{Example, ExampleKind, Fault, Flaw, Strictness, fingerprint};
use hardcase_disk::{Loaded, folder_of, name_within};
use hardcase_package::discover;

use crate::assemble::Task;
use crate::search::{Budget, Uncovered};

impl Task {
    /// Takes the tests that a judge uses among the stored ones, so that a suite holds them all.
    pub fn adopt_data(&mut self) -> Result<(), Fault> {
        self.read_data()?.into_iter().for_each(|test| self.adopt(test));
        Ok(())
    }

    /// The same for a search, which goes on without those that are invalid: a spec may well be
    /// narrower than the jury's limits. Gives why each of those is.
    pub fn adopt_valid_data(&mut self) -> Result<Vec<String>, Fault> {
        let (context, mut tests) = (self.harness.context.clone(), self.read_data()?);
        tests.sort_by_key(|test| test.input.len());
        let _activity = context.begin(&self.blueprint.name, Budget::default());
        let verdicts = context.map(&tests, |test| self.exact_layout(&test.input))?;
        let (mut count, mut refusals) = (0, Vec::new());
        for (test, verdict) in tests.into_iter().zip(verdicts) {
            match verdict {
                Ok(tidy) => {
                    count += 1;
                    self.adopt(Example { input: tidy.map_or(test.input, Cow::Owned), ..test });
                }
                Err(flaw) => refusals.push(format!("{}: {flaw}", test.path)),
            }
        }
        if let Some(first) = refusals.first() {
            let count = refusals.len();
            let message = format!("{count} of the secret tests are left out as invalid; {first}");
            context.warn(&message);
            self.caveats.push(Uncovered::FilesLeftOut.because(message));
        }
        if count > 0 {
            let has_only_a_spec = self.sources.is_empty() && self.spec.is_some();
            self.sources.extend(has_only_a_spec.then(|| "input.spec".to_owned()));
            self.sources.insert(0, format!("{count} of the secret tests"));
        }
        Ok(refusals)
    }

    /// But for those that are stored already, as the samples are, or that several groups share.
    fn read_data(&self) -> Result<Vec<Example>, Fault> {
        let Some(data) = self.blueprint.own_data().filter(|data| data.is_dir()) else {
            return Ok(Vec::new());
        };
        let root = self.blueprint.data.as_deref().map_or(&**data, folder_of);
        let read = |path: &Path| Loaded::text(path).map(|file| Cow::Owned(file.bytes));
        let stored = self.blueprint.examples.iter().map(|example| fingerprint(&example.input));
        let (mut stored, mut tests) = (HashSet::<_>::from_iter(stored), Vec::new());
        for test in discover(data)?.0 {
            let input = read(&test.input)?;
            if stored.insert(fingerprint(&input)) {
                let path = name_within(&test.input, root);
                let kind = ExampleKind::Own;
                let answer = test.answer.as_deref().map(read).transpose()?;
                tests.push(Example { kind, path, input, answer });
            }
        }
        Ok(tests)
    }

    /// Of a valid input, if it differs.
    fn exact_layout(&self, input: &[u8]) -> Result<Result<Option<Vec<u8>>, Flaw>, Fault> {
        let Some(validator) = &self.harness.subject.validator else { return Ok(Ok(None)) };
        if validator.validate(input, Strictness::Strict)?.is_ok() {
            return Ok(Ok(None));
        }
        Ok(validator.validate(input, Strictness::Lenient)?.map(|_| validator.tidy(input)))
    }

    /// Its text is kept until the process ends, so that every copy of the subject shares it.
    fn adopt(&mut self, test: Example) {
        let shared = |text: Cow<[u8]>| Cow::Borrowed(&*text.into_owned().leak());
        let test = Example { input: shared(test.input), answer: test.answer.map(shared), ..test };

        self.harness.subject.examples.push(test);
    }
}
