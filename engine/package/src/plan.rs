//! The tests of a package that has no folder of them as Kattis lays one out, and how to make one.

use std::path::{Path, PathBuf};

use hardcase_core::{ExampleKind, Fault, with_unix_lines};
use hardcase_disk::{Loaded, slashed};

use crate::export::sources::safe_name;
use crate::grading::{Aggregation, Member, Rule};
use crate::read::name_of;
use crate::{
    Arguments, Blueprint, Code, Group, InputValidator, ListedProgram, Role, Subtask, TestGroup,
    archive,
};

#[derive(Clone, Debug)]
pub struct Plan {
    pub files: Vec<Planned>,
    pub(crate) settle: fn(Blueprint, &Path) -> Result<Blueprint, Fault>,
}

#[derive(Clone, Debug)]
pub struct Planned {
    /// Below the folder.
    pub path: String,
    pub origin: Origin,
    /// What the package says that it comes to.
    pub sha256: Option<String>,
}

#[derive(Clone, Debug)]
pub enum Origin {
    File(PathBuf),
    Zipped {
        zip: PathBuf,
        name: String,
    },
    Text(Vec<u8>),
    Call(Call),
    /// What `by` prints for the input beside it, unless `written_by` leaves an answer.
    Answer {
        by: Code,
        written_by: Option<Call>,
    },
    /// Another of the planned files.
    Same(String),
}

/// A run of one of the problem's generators.
#[derive(Clone, Debug)]
pub struct Call {
    pub program: Code,
    pub arguments: Vec<String>,
    /// The places of the arguments that are only seeds.
    pub seeds: Vec<usize>,
    /// The file that counts in place of its output, if it writes that.
    pub file: String,
    /// The test that it made, below the folder of tests, if that is known.
    pub test: Option<String>,
}

impl Origin {
    /// `None` if it takes a program to make it.
    pub fn stored(&self) -> Option<Result<Vec<u8>, Fault>> {
        let read = match self {
            Self::File(path) => Loaded::text(path).map(|file| file.bytes),
            Self::Zipped { zip, name } => archive::read_entry(zip, name).map(hardcase_core::decode),
            Self::Text(text) => return Some(Ok(text.clone())),
            _ => return None,
        };
        Some(read.map(|bytes| if bytes.contains(&b'\r') { with_unix_lines(&bytes) } else { bytes }))
    }
}

/// A test as its format lists it.
pub(crate) struct Listed {
    pub name: String,
    pub input: Origin,
    pub answer: Option<Origin>,
    pub is_sample: bool,
}

/// A group of such tests.
#[derive(Clone, Debug)]
pub(crate) struct Batch {
    pub name: String,
    pub points: f64,
    pub aggregation: Aggregation,
    /// By name.
    pub needs: Vec<String>,
    pub tests: Vec<usize>,
}

impl Batch {
    pub fn whole(name: String, points: f64, tests: Vec<usize>) -> Self {
        Self { name, points, aggregation: Aggregation::Min, needs: Vec::new(), tests }
    }

    /// One test that has points of its own.
    pub fn single(name: String, points: f64, test: usize) -> Self {
        Self { aggregation: Aggregation::Sum, ..Self::whole(name, points, vec![test]) }
    }

    /// Tests that each have points of their own: a batch for each run of equal ones.
    pub fn by_points(name: &str, tests: &[(usize, f64)]) -> Vec<Self> {
        let runs = Vec::from_iter(tests.chunk_by(|(_, one), (_, other)| one == other));
        let batches = (1..).zip(&runs).map(|(number, run)| {
            let name = if runs.len() == 1 { name.to_owned() } else { format!("{name}-{number}") };
            let points = (run[0].1 * run.len() as f64 * 1e6).round() / 1e6;
            let tests = run.iter().map(|&(place, _)| place).collect();
            Self { aggregation: Aggregation::Sum, ..Self::whole(name, points, tests) }
        });
        batches.collect()
    }
}

impl Blueprint {
    /// Of a package in `folder`, so far with nothing in it.
    pub(crate) fn packaged(folder: &Path) -> Self {
        let (name, folder) = (name_of(folder), Some(folder.to_owned()));
        Self { folder, forgives_submissions: true, ..Self::named(name) }
    }

    /// Right programs get a vote, in the order that they are added.
    pub(crate) fn enlist(&mut self, role: Role, code: Code) {
        let within = self.folder.as_ref().and_then(|folder| code.path.strip_prefix(folder).ok());
        let name = slashed(within.unwrap_or(&code.path));
        let code = Code { grader: self.staging.grader_for(&code.path), ..code };
        self.solutions.extend((role == Role::Right).then(|| code.clone()));
        self.timed.clone_from(&self.solutions);
        self.submissions.push(ListedProgram { role, code: Code { name, ..code } });
        self.submissions.sort_by_key(|submission| submission.role);
    }

    /// One that follows testlib.
    pub(crate) fn add_validator(&mut self, code: Code) {
        let arguments = Default::default();
        self.validators.push(InputValidator {
            code,
            accepts_with_0: true,
            is_packaged: true,
            arguments,
        });
    }

    /// Its programs must have been added. With no `batches` it is not scored.
    pub(crate) fn plan(&mut self, mut tests: Vec<Listed>, mut batches: Vec<Batch>) {
        let needed = Vec::from_iter(batches.iter().flat_map(|batch| batch.needs.clone()));
        batches.retain(|batch| {
            let matters = batch.points > 0.0 || needed.contains(&batch.name);
            !batch.tests.is_empty()
                && (matters || batch.tests.iter().any(|&place| !tests[place].is_sample))
        });
        let mut names = std::collections::HashSet::new();
        for (number, test) in (1..).zip(&mut tests) {
            test.name = safe_name(&test.name);
            while !names.insert(test.name.clone()) {
                test.name += &format!("-{number}");
            }
        }
        let (mut files, solution) =
            (Vec::new(), self.solutions.first().filter(|_| self.interactor.is_none()));
        for (place, test) in tests.iter().enumerate() {
            let own = batches.iter().filter(|batch| batch.tests.contains(&place));
            let folders = test.is_sample.then(|| "sample".to_owned()).into_iter();
            let mut folders = folders.chain(own.map(|batch| path_of(&batch.name)));
            let first = format!("{}/{}", folders.next().unwrap_or("secret".into()), test.name);
            let answer = solution.map(|by| Origin::Answer { by: by.clone(), written_by: None });
            let others = Vec::from_iter(folders);
            for (ending, origin) in
                [("in", Some(test.input.clone())), ("ans", test.answer.clone().or(answer))]
            {
                let (Some(origin), path) = (origin, format!("{first}.{ending}")) else { continue };
                let links = others.iter().map(|folder| {
                    (format!("{folder}/{}.{ending}", test.name), Origin::Same(path.clone()))
                });
                let all = [(path.clone(), origin)].into_iter().chain(links);
                files.extend(all.map(|(path, origin)| Planned { path, origin, sha256: None }));
            }
        }
        self.calls = calls_among(&files);
        self.plan = Some(Plan { files, settle });
        self.score_by(&batches, &tests);
    }

    fn score_by(&mut self, batches: &[Batch], tests: &[Listed]) {
        let members = |folder: &str, places: &mut dyn Iterator<Item = usize>| {
            places.map(|place| Member::Test(format!("{folder}/{}.in", tests[place].name))).collect()
        };
        let groups = batches.iter().map(|Batch { name, points, aggregation, needs, tests }| {
            let (name, needs) = (path_of(name), needs.iter().map(|name| path_of(name)).collect());
            let rule = Rule::Modern { most: Some(*points), aggregation: *aggregation, needs };
            Member::Group(Group { members: members(&name, &mut tests.iter().copied()), name, rule })
        });
        let total = (batches.iter().map(|batch| batch.points).sum::<f64>() * 1e6).round() / 1e6;
        let secret = Group::modern("secret", Some(total), Aggregation::Sum, groups.collect());
        let samples =
            members("sample", &mut (0..tests.len()).filter(|&place| tests[place].is_sample));
        self.grading = (!batches.is_empty()).then(|| Group::above(samples, secret));
        let texts = self
            .validators
            .iter()
            .flat_map(|own| own.code.files())
            .flat_map(|files| files.into_values());
        let texts =
            String::from_iter(texts.map(|text| String::from_utf8_lossy(&text).into_owned()));
        for (number, Batch { name, points, tests, .. }) in (1..).zip(batches) {
            // A validator cannot hold a group to its limits without naming it. The last has none.
            let is_named = ["\"", "\\"].iter().any(|end| texts.contains(&format!("\"{name}{end}")));
            let is_told_apart = !texts.is_empty() && (is_named || number == batches.len());
            let group = TestGroup {
                folder: PathBuf::new(),
                tests: tests.len(),
                validator_arguments: Arguments {
                    shared: vec!["--group".into(), name.clone()],
                    named: Vec::new(),
                },
                checker_arguments: self.checker_arguments.usual().clone(),
                comparison: *self.comparison.usual(),
                is_told_apart,
            };
            let (name, points, group) = (safe_name(name), Some(*points), Some(group));
            self.subtasks.push(Subtask { name, points, group, ..Subtask::default() });
        }
    }

    /// Once the files of its plan have been made in `data`.
    pub fn settled(mut self, data: &Path) -> Result<Self, Fault> {
        let Some(Plan { settle, .. }) = self.plan.take() else { return Ok(self) };
        settle(self, data)
    }
}

pub(crate) fn calls_among(files: &[Planned]) -> Vec<Call> {
    let calls = files.iter().filter_map(|file| match &file.origin {
        Origin::Call(call) => Some(Call { test: Some(file.path.clone()), ..call.clone() }),
        _ => None,
    });
    calls.collect()
}

fn path_of(batch: &str) -> String {
    format!("secret/{}", safe_name(batch))
}

fn settle(mut blueprint: Blueprint, data: &Path) -> Result<Blueprint, Fault> {
    for Subtask { name, group, .. } in &mut blueprint.subtasks {
        group.iter_mut().for_each(|group| group.folder = data.join("secret").join(&*name));
    }
    blueprint.data = Some(data.to_owned());
    blueprint.add_examples(&data.join("sample"), "samples", ExampleKind::Sample).map(|()| blueprint)
}
