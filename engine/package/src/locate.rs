//! Which tests a contestant means, and which problem says how they are judged.

use std::path::{Path, PathBuf};

use hardcase_core::{ExampleKind, Fault};
use hardcase_disk::{cannot_read, folder_of};

use crate::contest::{is_marked, is_problem};
use crate::discover::tests_among;
use crate::editors::{Kept, owner_of};
use crate::samples::{loose_tests, sample_folder};
use crate::{Blueprint, TestFiles, discover, is_zip};

/// How far above a program or a test its problem's folder may be.
const MOST_LEVELS: usize = 4;

pub struct Location {
    pub problem: Option<PathBuf>,
    tests: Tests,
}

enum Tests {
    OfTheProblem,
    Files(Vec<TestFiles>),
    Kept(Box<Kept>),
}

impl Location {
    /// `problem` is what was read from the path of that name.
    pub fn blueprint(self, problem: Option<Blueprint>) -> Result<Blueprint, Fault> {
        let mut blueprint = problem.unwrap_or_else(|| Blueprint::named("the samples".to_owned()));
        match self.tests {
            Tests::OfTheProblem => {}
            Tests::Kept(kept) => kept.replace_samples(&mut blueprint)?,
            Tests::Files(tests) => {
                let load = |path: &Path| Ok(hardcase_disk::Loaded::text(path)?.bytes.into());
                let examples = tests.iter().map(|TestFiles { input, answer, .. }| {
                    let path = input.strip_prefix(".").unwrap_or(input).display().to_string();
                    let answer = answer.as_deref().map(load).transpose()?;
                    Ok(hardcase_core::Example {
                        kind: ExampleKind::Sample,
                        path,
                        input: load(input)?,
                        answer,
                    })
                });
                blueprint.examples = examples.collect::<Result<_, Fault>>()?;
            }
        }
        Ok(blueprint)
    }
}

/// With no `paths`, wherever some tool has put the samples of `program`.
pub fn locate(program: &Path, paths: &[PathBuf]) -> Result<Vec<Location>, Fault> {
    if paths.is_empty() {
        return Ok(vec![near(program)?]);
    }
    let (mut locations, mut files) = (Vec::new(), Vec::new());
    for path in paths {
        if is_zip(path) || is_marked(path) || sample_folder(path, true).is_some() {
            locations.push(Location { problem: Some(path.clone()), tests: Tests::OfTheProblem });
        } else if path.metadata().map_err(cannot_read(path))?.is_dir() {
            locations.push(of_files(path, discover(path)?.0));
        } else if let Some(kept) = Kept::in_file(path)? {
            locations.push(Location { problem: None, tests: Tests::Kept(kept.into()) });
        } else {
            files.push(path);
        }
    }
    let mut tests = Vec::from_iter(files.iter().map(|file| with_its_answer(file)));
    // A shell's `test/*` names the answers too.
    let answers = Vec::from_iter(tests.iter().filter_map(|test| test.answer.clone()));
    tests.retain(|test| !answers.contains(&test.input));
    for run in tests.chunk_by(|one, other| folder_of(&one.input) == folder_of(&other.input)) {
        locations.push(of_files(folder_of(&run[0].input), run.to_vec()));
    }
    Ok(locations)
}

fn with_its_answer(file: &Path) -> TestFiles {
    let folder = folder_of(file);
    let input = folder.join(file.file_name().unwrap_or_default());
    let (beside, _) = tests_among(folder, hardcase_disk::entries(folder).into_iter().collect());
    let own = beside.into_iter().find(|test| test.input == input);
    own.unwrap_or(TestFiles { name: String::new(), input, answer: None })
}

fn of_files(folder: &Path, tests: Vec<TestFiles>) -> Location {
    Location { problem: problem_around(folder), tests: Tests::Files(tests) }
}

/// A mere folder of samples has a say only over what lies directly in it.
fn problem_around(folder: &Path) -> Option<PathBuf> {
    let whole = folder.canonicalize().ok()?;
    let mut folders = (0..MOST_LEVELS).zip(whole.ancestors());
    let (_, found) = folders.find(|&(level, own)| {
        is_marked(own) && is_problem(own) || (level <= 1 && sample_folder(own, true).is_some())
    })?;
    let here = std::env::current_dir().unwrap_or_default();
    Some(found.strip_prefix(here).map_or(found.to_owned(), |within| Path::new(".").join(within)))
}

fn near(program: &Path) -> Result<Location, Fault> {
    program.metadata().map_err(cannot_read(program))?;
    let own = folder_of(program);
    if let Some(kept) = Kept::of(program)? {
        return Ok(Location {
            problem: is_marked(own).then(|| own.to_owned()),
            tests: Tests::Kept(kept.into()),
        });
    }
    let whole = |problem: &Path| Location {
        problem: Some(Path::new(".").join(problem)),
        tests: Tests::OfTheProblem,
    };
    for folder in [own, &program.with_extension(""), Path::new(".")] {
        if is_marked(folder) || sample_folder(folder, true).is_some() {
            return Ok(whole(folder));
        }
        // Those of the next problem may lie here too.
        let loose =
            Vec::from_iter(loose_tests(folder).into_iter().filter(|test| owner_of(test).is_none()));
        if !loose.is_empty() {
            return Ok(Location { problem: None, tests: Tests::Files(loose) });
        }
        if let Some(problem) = problem_around(folder).filter(|above| is_marked(above)) {
            return Ok(whole(&problem));
        }
    }
    Err(Fault::new(format!(
        "there are no samples for {}; put `1.in` and `1.out` in test/ or samples/ beside it, name \
         them after it on the command line, or get them with `hardcase listen`",
        program.display()
    )))
}
