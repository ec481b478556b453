//! From what the user typed to a problem.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use hardcase_core::{BuiltIn, Example, Fault, File, Language};

use hardcase_disk::{RealPath, folder_of};

use crate::contest::{contest, is_problem};
use crate::editors::Kept;
use crate::folder::{self, Own, PROGRAM_FOLDERS};
use crate::guard::has_ending_among;
use crate::statement::ENDINGS;
use crate::{
    Blueprint, Code, ListedProgram, Maker, Staged, Statement, TimeLimit, Wording, cms, dmoj, hydro,
    kattis, library_checker, polygon, suggest,
};

pub(crate) struct Reader {
    pub knows: fn(&Path) -> bool,
    pub read: fn(&Path) -> Result<Blueprint, Fault>,
    /// The folders, within a problem's, where whatever lies is taken for a part of it.
    pub parts: &'static [&'static str],
}

/// The first that knows a path reads it.
pub(crate) const READERS: [Reader; 8] = [
    polygon::READER,
    hydro::READER,
    kattis::READER,
    dmoj::READER,
    cms::READER,
    library_checker::READER,
    folder::READER,
    LONE_FILE,
];

pub fn is_package(path: &Path) -> bool {
    READERS[..READERS.len() - 2].iter().any(|reader| (reader.knows)(path))
}

/// A spec, a statement or a generator.
const LONE_FILE: Reader = Reader {
    knows: |path| path.exists() || path.to_string_lossy().contains(['/', '.']),
    read: |path| {
        let mut blueprint = Blueprint::named(name_of(path));
        match Maker::at(path) {
            Maker::Spec(path) => {
                blueprint.constants = crate::settings::constants_beside(&path)?;
                blueprint.spec = Some(path);
            }
            _ if has_ending_among(path, &ENDINGS.join(" ")) => {
                blueprint.statement.wording = Some(Wording::at(path)?)
            }
            program => blueprint.generator = Some(program),
        }
        Ok(blueprint)
    },
    parts: &[],
};

/// Before a name, it means the catalogue's problem whatever lies in the current folder.
const CATALOGUE: &str = "catalogue:";

/// Whether a folder here has that name, and holds a problem or a contest.
fn is_shadowed(name: &str) -> bool {
    let folder = Path::new(name);
    folder.is_dir()
        && (is_problem(folder)
            || contest(name, &[]).is_some()
            || Kept::all_in(folder).is_ok_and(|all| !all.is_empty()))
}

/// The built-in problem that `typed` means, if any.
pub fn in_catalogue<'a>(typed: &str, catalogue: &'a [BuiltIn]) -> Option<&'a BuiltIn> {
    let name = typed.strip_prefix(CATALOGUE).unwrap_or(typed);
    catalogue.iter().find(|problem| problem.name == name && (name != typed || !is_shadowed(name)))
}

/// What to type here for `problem`.
pub fn catalogue_name(problem: &BuiltIn) -> String {
    let prefix = if Path::new(&problem.name).is_dir() { CATALOGUE } else { "" };
    format!("{prefix}{}", problem.name)
}

pub fn read(typed: &str, catalogue: &[BuiltIn]) -> Result<Blueprint, Fault> {
    if let Some(known) = in_catalogue(typed, catalogue) {
        return Ok(built_in(known));
    }
    let path = Path::new(typed);
    let reader = READERS.iter().find(|reader| (reader.knows)(path)).ok_or_else(|| {
        let names = Vec::from_iter(catalogue.iter().map(|problem| problem.name.as_str()));
        suggest::unknown("problem", &names, typed)
    })?;
    let parts = reader.parts.iter().map(|part| path.join(part)).collect();
    Ok(Blueprint { parts, ..(reader.read)(path)? })
}

/// The same, where `program` may have samples, a spec or a statement of its own. For a command that
/// tries no program, a source with any of them stands for its problem. `is_stated` says that a
/// statement will be given.
pub fn read_for(
    typed: &str,
    catalogue: &[BuiltIn],
    program: Option<&Path>,
    is_stated: bool,
) -> Result<Blueprint, Fault> {
    let folder = Path::new(typed);
    if program.is_none() && folder.is_file() && Language::of(folder).is_some() {
        let own = Own::of(folder)?;
        if !own.is_empty() {
            return folder::read_with(folder_of(folder), own);
        }
    }
    if in_catalogue(typed, catalogue).is_some() || !folder.is_dir() || is_package(folder) {
        return read(typed, catalogue);
    }
    let holds = |program: &&Path| {
        let real = program.real().ok().zip(folder.real().ok());
        real.is_some_and(|(program, folder)| program.starts_with(folder))
    };
    let mut own = program.filter(holds).map(Own::of).transpose()?.unwrap_or_default();
    own.is_stated = is_stated;
    let parts = folder::READER.parts.iter().map(|part| folder.join(part)).collect();
    Ok(Blueprint { parts, ..folder::read_with(folder, own)? })
}

fn built_in(problem: &BuiltIn) -> Blueprint {
    let (subject, files) = ((problem.subject)(), (problem.files)());
    let text = |name| Some(files.iter().find(|file| file.path == name)?.contents.to_vec());
    let (markdown, tex) = (text("statement.md"), text("statement.tex"));
    let mut submissions = Vec::from_iter(files.iter().filter_map(built_in_submission));
    submissions.sort_by_key(|submission| submission.role);
    Blueprint {
        statement: Statement { markdown, tex, ..Statement::default() },
        time_limit: TimeLimit::Stated(subject.time_limit),
        memory_limit: subject.memory_limit,
        rules: problem.rules.map(|source| source()),
        submissions,
        examples: Example::among(&files),
        ..Blueprint::named(problem.name.clone())
    }
}

fn built_in_submission(file: &File) -> Option<ListedProgram> {
    let path = Path::new(&file.path);
    let (_, role) = PROGRAM_FOLDERS.into_iter().find(|(folder, _)| path.starts_with(folder))?;
    let entry = PathBuf::from(Language::of(path).and(path.file_name())?);
    let files = BTreeMap::from([(entry.clone(), file.contents.to_vec())]);
    let code = Code { staged: Some(Staged { files: Arc::new(files), entry }), ..Code::at(path) };
    Some(ListedProgram { role, code })
}

pub(crate) fn name_of(path: &Path) -> String {
    let whole = path.real().unwrap_or_else(|_| path.to_owned());
    whole.file_name().unwrap_or(whole.as_os_str()).display().to_string()
}
