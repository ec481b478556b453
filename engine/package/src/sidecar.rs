//! What DMOJ, CMS and Hydro have no place for. It lies in `sources`, which they do not read.

use std::path::Path;

use hardcase_core::Fault;
use hardcase_disk::{Loaded, entries};
use serde::{Deserialize, Serialize};

use crate::export::statement;
use crate::export::unwritten::Part;
use crate::folder::PROGRAM_FOLDERS;
use crate::grading::Aggregation;
use crate::listing::{existing, self_tests};
use crate::plan::{Batch, Listed};
use crate::{Blueprint, Code, Credits, Duty, Export, Package, Role, TimeLimit, units};

const FILE: &str = "sources/problem.json";
const FORMAT_VERSION: u32 = 1;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Sidecar {
    version: u32,
    #[serde(flatten)]
    credits: Credits,
    language: Option<String>,
    /// These two count only for DMOJ, whose site holds them.
    seconds: Option<f64>,
    bytes: Option<u64>,
    is_scored: bool,
    /// Whether its checker or interactor follows the convention of the package's judge.
    pub speaks_as_its_judge: bool,
    /// A name for each of the judge's groups, of which a subtask may be several.
    subtasks: Vec<String>,
    samples: Vec<String>,
}

impl Export<'_> {
    pub(crate) fn add_sidecar(
        &self,
        package: &mut Package,
        subtasks: Vec<String>,
    ) -> Result<(), Fault> {
        let blueprint = self.blueprint;
        let sidecar = Sidecar {
            version: FORMAT_VERSION,
            credits: Credits {
                title: Some(statement::title(blueprint)),
                ..blueprint.credits.clone()
            },
            language: blueprint.statement.language.clone(),
            seconds: Some(self.seconds()?),
            bytes: Some(blueprint.memory_limit),
            is_scored: blueprint.grading.is_some(),
            speaks_as_its_judge: true,
            subtasks,
            samples: self
                .tests
                .iter()
                .filter(|test| test.is_sample)
                .map(|test| test.name.clone())
                .collect(),
        };
        package.add(FILE, format!("{:#}\n", serde_json::json!(sidecar)));
        package.wrote(Part::Credits);
        package.copy_all("sources", &blueprint.statement.pictures)?;
        for (ending, text) in
            [("md", &blueprint.statement.markdown), ("tex", &blueprint.statement.tex)]
        {
            text.iter()
                .for_each(|text| package.add(format!("sources/statement.{ending}"), &text[..]));
        }
        for validator in self.validators(package) {
            package.add_single("sources/validators/validator", &validator, Duty::Compile);
        }
        self.graders()?.iter().for_each(|grader| grader.add_to(package, "sources"));
        let name = |role: Role| if role == Role::Against { "rejected" } else { role.name() };
        self.add_submissions(package, |role| format!("sources/{}", name(role)));
        self.add_self_tests(package, "sources")
    }
}

impl Sidecar {
    /// Puts all but the tests' own facts into `blueprint`.
    pub fn read(blueprint: &mut Blueprint, folder: &Path) -> Result<Self, Fault> {
        let Some(path) = existing(folder.join(FILE)) else { return Ok(Self::default()) };
        let refuse = |why: String| Fault::new(format!("cannot use {}: {why}", path.display()));
        let own: Self = serde_json::from_slice(&Loaded::text(&path)?.bytes)
            .map_err(|error| refuse(error.to_string()))?;
        if own.version != FORMAT_VERSION {
            return Err(refuse(format!(
                "this hardcase reads version {FORMAT_VERSION}, not {}",
                own.version
            )));
        }
        let sources = folder.join("sources");
        let text = |name| {
            existing(sources.join(name)).map(|path| Ok(Loaded::text(&path)?.bytes)).transpose()
        };
        (blueprint.statement.markdown, blueprint.statement.tex) =
            (text("statement.md")?, text("statement.tex")?);
        blueprint.statement.language.clone_from(&own.language);
        blueprint.statement.find_pictures(&sources);
        blueprint.credits.clone_from(&own.credits);
        if let Some((seconds, bytes)) = own.seconds.zip(own.bytes) {
            blueprint.time_limit =
                TimeLimit::Stated(units::stated_time(&seconds.to_string(), folder)?);
            blueprint.memory_limit = units::stated_memory(&format!("{bytes}B"), folder)?;
        }
        for path in blueprint.runnable(entries(&sources.join("validators"))) {
            blueprint.add_validator(Code::at(&path));
        }
        blueprint.add_graders(crate::graders::found_in(&sources), None)?;
        for (name, role) in PROGRAM_FOLDERS.into_iter().chain([("rejected", Role::Against)]) {
            for path in blueprint.runnable(entries(&sources.join(name))) {
                blueprint.enlist(role, Code::at(&path));
            }
        }
        blueprint.self_tests = self_tests(&sources)?;
        Ok(own)
    }

    /// Whether hardcase wrote the package.
    pub fn exists(&self) -> bool {
        self.version > 0
    }

    pub fn names_each(&self, batches: &[Batch]) -> bool {
        self.subtasks.len() == batches.len()
    }

    /// One batch that is all or nothing is a problem that is only passed or failed.
    pub fn plan(self, blueprint: &mut Blueprint, mut tests: Vec<Listed>, mut batches: Vec<Batch>) {
        tests.iter_mut().for_each(|test| test.is_sample |= self.samples.contains(&test.name));
        batches.retain(|batch| !batch.tests.is_empty());
        if self.names_each(&batches) {
            let old = Vec::from_iter(batches.iter().map(|batch| batch.name.clone()));
            for name in
                batches.iter_mut().flat_map(|batch| batch.needs.iter_mut().chain([&mut batch.name]))
            {
                if let Some(place) = old.iter().position(|own| own == name) {
                    name.clone_from(&self.subtasks[place]);
                }
            }
            batches = joined(batches, |one, other| one.name == other.name);
        }
        batches.iter_mut().for_each(|batch| batch.points = (batch.points * 1e6).round() / 1e6);
        if matches!(&batches[..], [only] if only.aggregation != Aggregation::Sum) && !self.is_scored
        {
            batches.clear();
        }
        blueprint.plan(tests, batches);
    }
}

/// Makes each run of batches that `belong` together one, in which each test has points of its own.
/// Whatever needs one of a run must need them all.
pub(crate) fn joined(batches: Vec<Batch>, belong: impl Fn(&Batch, &Batch) -> bool) -> Vec<Batch> {
    let mut all = Vec::<Batch>::new();
    for batch in batches {
        match all.last_mut().filter(|last| belong(last, &batch)) {
            Some(last) => {
                last.tests.extend(batch.tests);
                (last.points, last.aggregation) = (last.points + batch.points, Aggregation::Sum);
            }
            None => all.push(batch),
        }
    }
    let names = Vec::from_iter(all.iter().map(|batch| batch.name.clone()));
    for batch in &mut all {
        batch.needs.retain(|name| names.contains(name));
        batch.needs.dedup();
    }
    all
}

/// The place of the test whose input is called `file`, which `make` lists if that is new.
pub(crate) fn place_of(
    tests: &mut Vec<(String, Listed)>,
    file: &str,
    make: impl FnOnce(String) -> Result<Listed, Fault>,
) -> Result<usize, Fault> {
    if let Some(place) = tests.iter().position(|(own, _)| own == file) {
        return Ok(place);
    }
    let name = file.rsplit('/').next().unwrap_or(file);
    tests.push((file.to_owned(), make(name.strip_suffix(".in").unwrap_or(name).to_owned())?));
    Ok(tests.len() - 1)
}
