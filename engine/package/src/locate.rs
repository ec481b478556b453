//! Which tests a contestant means, and which problem says how they are judged.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use hardcase_core::{Example, ExampleKind, Fault};
use hardcase_disk::{RealPath, cannot_read, folder_of, name_within};

use crate::contest::{is_marked, is_problem};
use crate::discover::tests_in;
use crate::editors::Kept;
use crate::folder::{Own, has_a_judge, has_a_statement};
use crate::samples::{loose_tests, sample_folder};
use crate::{Blueprint, TestFiles, discover, is_zip, load_test};

/// How far above a program or a test its problem's folder may be.
const MOST_LEVELS: usize = 4;

pub struct Location {
    pub problem: Option<PathBuf>,
    /// Whether the user named it, and it was not just found nearby.
    pub is_named: bool,
    tests: Tests,
}

enum Tests {
    OfTheProblem,
    Files(Vec<TestFiles>),
    Kept(Box<Kept>),
}

impl Location {
    /// Whether all the problem's own tests are meant.
    pub fn is_whole(&self) -> bool {
        matches!(self.tests, Tests::OfTheProblem)
    }

    /// Its test, if that is one file with no answer beside it.
    pub fn lone_input(&self) -> Option<&Path> {
        match &self.tests {
            Tests::Files(tests) if let [TestFiles { input, answer: None, .. }] = &tests[..] => {
                (input != Path::new("-")).then_some(input)
            }
            _ => None,
        }
    }

    /// `problem` is what was read from the path of that name. Gives the paths of the tests that are
    /// meant too: its own samples stay, to try its oracle on.
    pub fn blueprint(self, problem: Option<Blueprint>) -> Result<(Blueprint, Vec<String>), Fault> {
        let mut blueprint = problem.unwrap_or_else(|| Blueprint::named("the samples".to_owned()));
        let paths = |tests: &[Example]| tests.iter().map(|test| test.path.clone()).collect();
        let files = match self.tests {
            Tests::OfTheProblem => None,
            Tests::Kept(kept) => kept.replace_samples(&mut blueprint).map(|()| None)?,
            Tests::Files(files) => Some(files),
        };
        let Some(files) = files else {
            let all = paths(&blueprint.examples);
            return Ok((blueprint, all));
        };
        let (mut tests, load) = (Vec::new(), |path: &Path| load_test(path).map(Cow::Owned));
        for test @ TestFiles { input, answer, .. } in &files {
            blueprint.note_false_answer(test);
            tests.push(Example {
                kind: ExampleKind::Sample,
                path: name_within(input, "."),
                input: load(input)?,
                answer: answer.as_deref().map(load).transpose()?,
            });
        }
        let meant: Vec<_> = paths(&tests);
        blueprint
            .examples
            .retain(|own| own.kind == ExampleKind::Sample && !meant.contains(&own.path));
        blueprint.examples.splice(..0, tests);
        Ok((blueprint, meant))
    }
}

/// With no `paths`, wherever some tool has put the samples of `program`. `is_stated` says that a
/// statement is given, which may have some.
pub fn locate(program: &Path, paths: &[PathBuf], is_stated: bool) -> Result<Vec<Location>, Fault> {
    if paths.is_empty() {
        return Ok(vec![near(program, is_stated)?]);
    }
    let has_tests = |path: &Path| discover(path).is_ok_and(|(tests, _)| !tests.is_empty());
    let is_whole = |path: &Path| {
        is_zip(path)
            || is_marked(path)
            || has_its_own_samples(path)
            || (has_a_statement(path) && !has_tests(path))
    };
    let says_how_to_judge =
        |path: &&PathBuf| is_zip(path) || is_marked(path) || (is_whole(path) && has_a_judge(path));
    // Tests go with the problem that is named before them, or else with the first.
    let mut named = paths.iter().find(says_how_to_judge);
    let own = || near(program, is_stated).ok()?.problem;
    let place = |folder: &Path, named: Option<&PathBuf>, tests| {
        let around = problem_around(folder);
        let is_within = around.as_ref().is_some_and(|around| {
            is_marked(around) && paths.iter().any(|path| is_same(path, around))
        });
        let problem = if is_within { around } else { named.cloned().or(around).or_else(own) };
        Location { problem, is_named: named.is_some(), tests }
    };
    let (mut locations, mut files) = (Vec::new(), Vec::new());
    for path in paths {
        if says_how_to_judge(&path) || (is_whole(path) && named.is_none()) {
            named = Some(path).filter(says_how_to_judge);
            locations.push(Location {
                problem: Some(path.clone()),
                is_named: true,
                tests: Tests::OfTheProblem,
            });
        } else if path == Path::new("-") {
            let typed = TestFiles {
                name: String::new(),
                input: path.clone(),
                answer: None,
                false_answer: None,
            };
            let (problem, is_named) = (named.cloned().or_else(own), named.is_some());
            locations.push(Location { problem, is_named, tests: Tests::Files(vec![typed]) });
        } else if path.metadata().map_err(cannot_read(path))?.is_dir() {
            files.extend(discover(path)?.0.into_iter().map(|test| (path.clone(), named, test)));
        } else if let Some(kept) = Kept::in_file(path)? {
            locations.push(place(folder_of(path), named, Tests::Kept(kept.into())));
        } else {
            files.push((folder_of(path).to_owned(), named, with_its_answer(path)));
        }
    }
    // A shell's `test/*` names the answers too, and `findings/*` the records.
    let others =
        files.iter().flat_map(|(.., test)| test.answer.clone().into_iter().chain(record_of(test)));
    let others = Vec::from_iter(others);
    files.retain(|(.., test)| !others.contains(&test.input));
    // Each finding may be of another problem.
    let is_plain = |test: &TestFiles| test.answer.is_some() || record_of(test).is_none();
    for run in files.chunk_by(|one, next| {
        (&one.0, one.1) == (&next.0, next.1) && is_plain(&one.2) && is_plain(&next.2)
    }) {
        let (folder, named, _) = &run[0];
        locations.push(place(
            folder,
            *named,
            Tests::Files(run.iter().map(|(.., test)| test.clone()).collect()),
        ));
    }
    if locations.is_empty() {
        return Err(Fault::new("there is no test to run"));
    }
    Ok(locations)
}

/// The folder of the problem that `program` answers, where none is named.
pub fn problem_of(program: &Path) -> PathBuf {
    let found = near(program, false).ok().and_then(|location| location.problem);
    // The dot keeps a folder from being taken for the catalogue's problem of its name.
    found.unwrap_or_else(|| Path::new(".").join(folder_of(program))).components().collect()
}

fn is_same(one: &Path, other: &Path) -> bool {
    one.real().ok() == other.real().ok()
}

fn record_of(test: &TestFiles) -> Option<PathBuf> {
    Some(test.input.with_extension("json"))
        .filter(|record| *record != test.input && record.is_file())
}

fn with_its_answer(file: &Path) -> TestFiles {
    let folder = folder_of(file);
    let input = folder.join(file.file_name().unwrap_or_default());
    let own = tests_in(folder).into_iter().find(|test| test.input == input);
    own.unwrap_or(TestFiles { name: String::new(), input, answer: None, false_answer: None })
}

/// Those in a package's `data/` are the package's.
fn has_its_own_samples(folder: &Path) -> bool {
    let is_data = |whole: PathBuf| whole.ends_with("data") && whole.parent().is_some_and(is_marked);
    sample_folder(folder, true).is_some() && !folder.real().is_ok_and(is_data)
}

/// A mere folder of samples has a say only over what lies directly in it.
fn problem_around(folder: &Path) -> Option<PathBuf> {
    let whole = folder.real().ok()?;
    let mut folders = (0..MOST_LEVELS).zip(whole.ancestors());
    let (_, found) = folders.find(|&(level, own)| {
        is_marked(own) && is_problem(own) || (level <= 1 && has_its_own_samples(own))
    })?;
    let here = std::env::current_dir().unwrap_or_default();
    Some(found.strip_prefix(here).map_or(found.to_owned(), |within| Path::new(".").join(within)))
}

fn near(program: &Path, is_stated: bool) -> Result<Location, Fault> {
    program.metadata().map_err(cannot_read(program))?;
    let own = folder_of(program);
    let is_beside_a_statement = has_a_statement(own) || Own::of(program)?.wording.is_some();
    let beside = |folder: &Path, tests| {
        let problem =
            (is_marked(folder) || has_a_judge(folder) || (is_beside_a_statement && folder == own))
                .then(|| Path::new(".").join(folder));
        Location { problem, is_named: false, tests }
    };
    if let Some(kept) = Kept::of(program)? {
        return Ok(beside(own, Tests::Kept(kept.into())));
    }
    let whole = |problem: &Path| Location {
        problem: Some(Path::new(".").join(problem)),
        is_named: false,
        tests: Tests::OfTheProblem,
    };
    for folder in [own, &program.with_extension(""), Path::new(".")] {
        if is_marked(folder) || has_its_own_samples(folder) {
            return Ok(whole(folder));
        }
        let loose = loose_tests(folder);
        if !loose.is_empty() {
            return Ok(beside(folder, Tests::Files(loose)));
        }
        if let Some(problem) = problem_around(folder).filter(|above| is_marked(above)) {
            return Ok(whole(&problem));
        }
    }
    if is_stated || is_beside_a_statement {
        return Ok(whole(own));
    }
    Err(Fault::new(format!(
        "there are no samples for {}; put `1.in` and `1.out` in test/ or samples/ beside it, name \
         them after it on the command line, or get them with `hardcase listen`",
        program.display()
    )))
}
