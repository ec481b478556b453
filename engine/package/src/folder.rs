//! A problem folder, whose files are found by name.

use std::path::{Path, PathBuf};

use hardcase_core::{Fault, Language};
use hardcase_disk::{Loaded, entries, folder_of, is_executable, list, name_within};

use crate::discover::tests_among;
use crate::editors::{Kept, owner_of};
use crate::guard::has_ending_among;
use crate::listing::{existing, has_stem_among, is_checktestdata, is_note, self_tests};
use crate::read::{Reader, is_package, name_of};
use crate::samples::has_samples;
use crate::settings::{Settings, load_toml};
use crate::statement::ENDINGS;
use crate::suite_dir::MANIFEST;
use crate::{
    Blueprint, Code, Edits, InputValidator, Leftover, ListedProgram, Maker, PerTest, Role, Wording,
    contest,
};

pub const READER: Reader = Reader {
    knows: Path::is_dir,
    read: |folder| read_with(folder, Own::default()),
    parts: &[
        "right",
        "wrong",
        "slow",
        "partial",
        "borderline",
        "samples",
        "tests",
        "regressions",
        "invalid_input",
        "invalid_output",
        "valid_output",
    ],
};
pub const PROGRAM_FOLDERS: [(&str, Role); 5] = [
    ("right", Role::Right),
    ("wrong", Role::Wrong),
    ("slow", Role::Slow),
    ("partial", Role::Partial),
    ("borderline", Role::Borderline),
];
const FILES: [&str; 4] = ["statement.md", "statement.tex", "hardcase.toml", "input.spec"];
const SCRIPT: &str = "validator.ctd";
/// Each role, with other names that people give it.
const ROLES: [(&str, &[&str]); 6] = [
    ("generator", &["gen"]),
    ("validator", &["validate", "val"]),
    ("solution", &["sol"]),
    ("oracle", &["brute"]),
    ("checker", &["check", "chk"]),
    ("interactor", &["interact"]),
];

pub fn holds_a_problem(folder: &Path) -> bool {
    let has_kept_tests = || {
        tests_among(folder, entries(folder).into_iter().collect())
            .0
            .iter()
            .any(|test| owner_of(test).is_some())
    };
    has_a_part(&entries(folder)) || has_samples(folder) || has_kept_tests()
}

/// One that cannot be read counts, so that reading the problem names the cause.
pub(crate) fn has_a_statement(folder: &Path) -> bool {
    !matches!(Wording::find(folder, "statement", &ENDINGS), Ok(None))
}

/// Whether it has a checker or an interactor, which has a say over any test there.
pub(crate) fn has_a_judge(folder: &Path) -> bool {
    let entries = entries(folder);
    ROLES[4..].iter().any(|(role, _)| program(&entries, role) != Ok(None))
}

/// What an editor keeps in a folder that has no other samples, if that is for one problem.
fn only_kept(folder: &Path, is_bare: bool) -> Result<Option<Kept>, Fault> {
    let mut all = if has_samples(folder) { Vec::new() } else { Kept::all_in(folder)? };
    match &all[..] {
        [(one, _), (other, _), ..] if is_bare => Err(Fault::new(format!(
            "{} has an editor's samples for several problems; name the source in place of the \
             folder, such as {} or {}",
            folder.display(),
            one.display(),
            other.display()
        ))),
        [_] => Ok(all.pop().map(|(_, kept)| kept)),
        _ => Ok(None),
    }
}

/// Whether it has anything that a setter writes. A checker alone makes no problem.
fn has_a_part(entries: &[PathBuf]) -> bool {
    entries.iter().any(|path| path.ends_with("input.spec") || path.ends_with(SCRIPT))
        || ROLES[..4].iter().any(|(role, _)| program(entries, role) != Ok(None))
}

fn no_problem(folder: &Path) -> Fault {
    let shown = folder.display().to_string();
    Fault::new(match contest(&shown, &[]).as_deref() {
        Some([first, ..]) => {
            format!("{shown} is a folder of problems; name one, such as {}", first.display())
        }
        _ => format!(
            "{shown} has no input.spec or generator, no validator and no samples, and no statement; \
             `hardcase init` makes a problem folder"
        ),
    })
}

/// What one of the problems that share a folder has in place of the folder's own.
#[derive(Default)]
pub(crate) struct Own {
    kept: Option<Kept>,
    spec: Option<PathBuf>,
    pub wording: Option<Wording>,
    /// Whether a statement will be given, which is enough to make a problem.
    pub is_stated: bool,
}

impl Own {
    /// For `a.cpp`: an editor's samples, `a.spec`, and `a.statement.md` or the like.
    pub fn of(program: &Path) -> Result<Self, Fault> {
        let (folder, stem) =
            (folder_of(program), program.file_stem().unwrap_or_default().to_string_lossy());
        let mut wording = Wording::find(folder, &format!("{stem}.statement"), &ENDINGS)?;
        // Beside a setter's solution or a statement, `a.md` is more likely to explain the program.
        if wording.is_none()
            && !has_a_part(&entries(folder))
            && Wording::find(folder, "statement", &ENDINGS)?.is_none()
        {
            wording = Wording::find(folder, &stem, &ENDINGS[..4])?;
        }
        let spec = existing(folder.join(format!("{stem}.spec")));
        let kept = Kept::of(program)?;
        let wording = wording.map(|own| Wording { is_apart: kept.is_none(), ..own });
        Ok(Self { kept, spec, wording, is_stated: false })
    }

    pub fn is_empty(&self) -> bool {
        self.kept.is_none() && self.spec.is_none() && self.wording.is_none()
    }
}

pub(crate) fn read_with(folder: &Path, own: Own) -> Result<Blueprint, Fault> {
    let mut entries = list(folder)?;
    let [markdown, tex, settings, spec] = FILES.map(|name| existing(folder.join(name)));
    let settings = settings.as_deref().map(load_toml::<Settings>).transpose()?.unwrap_or_default();
    let [generator, validator, solution, oracle, checker, interactor] =
        ROLES.map(|(role, _)| program(&entries, role));
    let found = [generator?, validator?, solution?, oracle?, checker?, interactor?];
    let is_bare = !has_a_part(&entries);
    let is_shared = !own.is_empty();
    let kept = if is_shared { own.kept } else { only_kept(folder, is_bare)? };
    let is_written = markdown.is_some() || tex.is_some();
    let wording = match own.wording {
        None if !is_written => Wording::find(folder, "statement", &ENDINGS)?,
        wording => wording,
    };
    let is_stated = (own.is_stated || is_written || wording.is_some())
        && contest(&folder.display().to_string(), &[]).is_none();
    if is_bare && !is_shared && !is_stated && kept.is_none() && !has_samples(folder) {
        return Err(no_problem(folder));
    }
    let is_filled = found.each_ref().map(Option::is_some);
    let [generator, validator, solution, oracle, checker, interactor] = found;
    let mut blueprint = Blueprint {
        folder: Some(folder.to_owned()),
        spec: own.spec.or(spec),
        generator: generator.as_deref().map(Maker::at),
        ..Blueprint::named(name_of(folder))
    };
    let text = |path: Option<PathBuf>| path.map(|path| Ok(Loaded::text(&path)?.bytes)).transpose();
    (blueprint.statement.markdown, blueprint.statement.tex) = (text(markdown)?, text(tex)?);
    blueprint.statement.wording = wording;
    blueprint.statement.find_pictures(folder);
    blueprint.add_graders(crate::graders::found_in(folder), None)?;
    let taken = blueprint.add_stored(folder, is_bare)?;
    for (name, role) in PROGRAM_FOLDERS {
        blueprint.add_submissions(&folder.join(name), role)?;
    }
    blueprint.edit(&Edits {
        validator,
        solution,
        oracle,
        checker,
        interactor,
        ..Edits::default()
    })?;
    blueprint.validators.extend(existing(folder.join(SCRIPT)).map(|path| InputValidator {
        code: Code::at(&path),
        accepts_with_0: true,
        is_packaged: false,
        arguments: PerTest::default(),
    }));
    blueprint.self_tests = self_tests(folder)?;
    kept.map_or(Ok(()), |kept| kept.replace_samples(&mut blueprint))?;
    settings.apply(&mut blueprint, folder)?;
    // Whatever lies beside mere samples is the contestant's own.
    entries.retain(|path| !is_bare && !taken.contains(path));
    let unused = unused(entries, &blueprint);
    blueprint.leftovers.extend(unused.into_iter().map(|path| leftover(path, is_filled)));
    Ok(blueprint)
}

impl Blueprint {
    /// Takes in the programs that a problem folder has in languages which the user has added.
    pub fn admit(&mut self, endings: &[String]) -> Result<(), Fault> {
        let Some(folder) =
            self.folder.clone().filter(|folder| !endings.is_empty() && !is_package(folder))
        else {
            return Ok(());
        };
        let added = |folder: &Path| {
            let is_added = |path: &PathBuf| {
                Language::of(path).is_none() && has_ending_among(path, &endings.join(" "))
            };
            Vec::from_iter(entries(folder).into_iter().filter(is_added))
        };
        let (top, mut taken) = (added(&folder), Vec::new());
        let [generator, validator, solution, oracle, checker, interactor] =
            ROLES.map(|(role, _)| {
                let is_free = program(&entries(&folder), role) == Ok(None);
                let own = top.iter().find(|path| is_free && has_stem_among(path, &[role])).cloned();
                own.inspect(|path| taken.push(path.clone()))
            });
        self.generator = generator.as_deref().map(Maker::at).or(self.generator.take());
        for (name, role) in PROGRAM_FOLDERS {
            for path in added(&folder.join(name)) {
                let name = name_within(&path, &folder);
                if self.submissions.iter().all(|listed| listed.code.path != path) {
                    self.submissions
                        .push(ListedProgram { role, code: Code { name, ..Code::at(&path) } });
                }
                taken.push(path);
            }
        }
        self.submissions.sort_by_key(|listed| listed.role);
        self.leftovers.retain(|left| !taken.contains(&left.path));
        self.edit(&Edits { validator, solution, oracle, checker, interactor, ..Edits::default() })
    }
}

/// The source called `role`. Failing that an executable, which is usually a build of the source.
fn program(entries: &[PathBuf], role: &str) -> Result<Option<PathBuf>, Fault> {
    let named = || {
        entries.iter().filter(|path| {
            has_stem_among(path, &[role]) && path.is_file() && !is_checktestdata(path)
        })
    };
    let mut found = Vec::from_iter(named().filter(|path| Language::of(path).is_some()));
    if found.is_empty() {
        found.extend(named().filter(|path| is_executable(path)));
    }
    if let [one, other, ..] = found[..] {
        let (one, other) = (one.display(), other.display());
        return Err(Fault::new(format!("both {one} and {other} could be the {role}; keep one")));
    }
    Ok(found.pop().cloned())
}

fn unused(mut entries: Vec<PathBuf>, blueprint: &Blueprint) -> Vec<PathBuf> {
    let used =
        Vec::from_iter(blueprint.paths().filter(|&path| Some(path) != blueprint.spec.as_deref()));
    let sources = used.iter().filter(|path| Language::of(path).is_some());
    let sources = String::from_iter(sources.filter_map(|path| std::fs::read_to_string(path).ok()));
    let imports = sources.lines().filter(|line| {
        ["import ", "include", "require(", "mod "].iter().any(|word| line.contains(word))
    });
    let is_gap = |letter: char| !letter.is_alphanumeric() && !"_-".contains(letter);
    let imported = Vec::from_iter(imports.flat_map(|line| line.split(is_gap)));
    entries.retain(|path| {
        let is_imported =
            imported.contains(&&*path.file_stem().unwrap_or_default().to_string_lossy());
        let is_used = |part: &&Path| part.starts_with(path) || part.with_extension("") == *path;
        let is_output = path.join(MANIFEST).exists() || is_package(path);
        let is_known = FILES.iter().chain(READER.parts).any(|name| path.ends_with(name));
        let is_known = is_known
            || has_stem_among(path, &["statement"])
            || Some(path) == blueprint.spec.as_ref();
        let is_shown = blueprint.statement.pictures.iter().any(|own| own.path.starts_with(path));
        !(is_known
            || is_shown
            || is_note(path)
            || is_output
            || is_imported
            || used.iter().any(is_used))
    });
    entries
}

/// With a complaint, if it seems meant for a role that nothing fills.
fn leftover(path: PathBuf, is_filled: [bool; 6]) -> Leftover {
    let meant = ROLES.into_iter().zip(is_filled).find(|((role, misnomers), is_filled)| {
        !is_filled && (has_stem_among(&path, &[role]) || has_stem_among(&path, misnomers))
    });
    let complaint = meant.map(|((role, _), _)| {
        let rule = format!("a folder's {role} is named {role}.*");
        format!("{} is not used; {rule}, in a language that hardcase knows", path.display())
    });
    Leftover { path, complaint, is_misnamed: true }
}
