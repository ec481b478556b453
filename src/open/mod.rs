//! From what the user typed to a problem: a catalogue name, a folder, a spec or a generator.

mod exportable;
mod folder;
mod package;
mod parts;
mod programs;
mod self_tests;
mod settings;
pub mod suggest;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use hardcase_core::{File, Strictness, Subject, Validator};
use hardcase_harness::suite::Role;
use hardcase_harness::{Caveat, Comparison, Limits, Program, TokenChecker, Uncovered, lax_checker};
use hardcase_spec::Spec;

use crate::args::{Compile, Overrides};
use crate::error::Result;
use crate::files::Loaded;
use crate::ui::Console;
use parts::Parts;
use programs::Listed;
use settings::Settings;

const USUAL_TIME_LIMIT: Duration = Duration::from_secs(2);
const USUAL_MEMORY_LIMIT: u64 = 256 << 20;

/// Programs are only built for the parts that a command needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    Generator,
    Validator,
    Solution,
    Oracle,
    Checker,
}

impl Part {
    pub const ALL: &[Self] =
        &[Self::Generator, Self::Validator, Self::Solution, Self::Oracle, Self::Checker];
}

pub struct Opened {
    pub subject: Subject,
    /// The same, with no warm starts.
    pub plain: Subject,
    /// What no pass on this problem covers.
    pub caveats: Vec<Caveat>,
    /// What the user called it.
    pub typed: String,
    /// The subject's solver, if that is a program.
    pub solution: Option<Arc<Program>>,
    pub programs: Vec<Listed>,
    layout: Layout,
}

/// Where a problem's parts are.
#[derive(Default)]
struct Layout {
    name: String,
    folder: PathBuf,
    settings: Settings,
    package: Option<package::Package>,
    files: Vec<File>,
    programs: Vec<Listed>,
    spec: Option<PathBuf>,
    generator: Option<PathBuf>,
    validator: Option<PathBuf>,
    solution: Option<PathBuf>,
    oracle: Option<PathBuf>,
    checker: Option<PathBuf>,
    starts_plainly: bool,
    /// What should have played a part and cannot, each with the reason.
    left_out: Vec<String>,
    /// Files that seem meant for a role that nothing fills.
    misnamed: Vec<(PathBuf, &'static str)>,
    /// What else the folder holds.
    unused: Vec<PathBuf>,
}

pub struct Opener<'a> {
    pub catalogue: &'a [Subject],
    pub console: &'a Console,
    /// The files that the command line names, beside the problem's parts.
    pub named: &'a [PathBuf],
}

impl Opener<'_> {
    /// A catalogue name wins over a file of the same name, which `./NAME` still reaches.
    pub fn open(&self, typed: &str, overrides: &Overrides, needs: &[Part]) -> Result<Opened> {
        let (path, known) = (Path::new(typed), self.catalogue.iter().find(|it| it.name == typed));
        let from_file = Layout { name: name_of(path), ..Layout::default() };
        let mut layout = match known {
            Some(_) => Layout::default(),
            None if path.join("problem.yaml").is_file() => package::layout(path)?,
            None if path.is_dir() => folder::layout(path)?,
            None if is_spec(path) => Layout { spec: Some(path.to_owned()), ..from_file },
            None if path.exists() || typed.contains(['/', '.']) => {
                Layout { generator: Some(path.to_owned()), ..from_file }
            }
            None => {
                let names: Vec<_> = self.catalogue.iter().map(|it| it.name.as_str()).collect();
                return Err(suggest::unknown("problem", &names, typed));
            }
        };
        layout.apply(overrides, needs);
        let parts = Parts::build(&mut layout, needs, self.console)?;
        let mut bare = known.cloned().unwrap_or_else(|| Subject {
            name: layout.name.clone(),
            time_limit: USUAL_TIME_LIMIT,
            memory_limit: USUAL_MEMORY_LIMIT,
            files: std::mem::take(&mut layout.files),
            generator: None,
            validator: None,
            solver: None,
            oracle: None,
            checker: Arc::new(TokenChecker::new(Comparison::default(), Arc::new(|_| {}))),
        });
        bare.memory_limit = layout.settings.memory_limit.unwrap_or(bare.memory_limit);
        bare.time_limit = match (layout.settings.time_limit, &layout.package) {
            (None, Some(package)) if layout.solution.is_some() => {
                package.time_limit_for(layout.slowest_accepted(bare.memory_limit)?)
            }
            (stated, _) => stated.unwrap_or(bare.time_limit),
        };
        let (mut subject, solution) = parts.fill(bare.clone(), &layout, false);
        if let Some(validator) = &subject.validator {
            tidy_stored_inputs(&mut subject.files, &**validator, &layout.folder)?;
        }
        let plain = Subject { files: subject.files.clone(), ..parts.fill(bare, &layout, true).0 };
        let mut caveats = self.leftovers(&layout, overrides, needs);
        let checker = parts.checker_names().filter(|_| needs == Part::ALL);
        caveats.extend(checker.and_then(|name| lax_checker(&subject, &name)));
        caveats.iter().for_each(|caveat| self.console.warn(&caveat.message));
        let is_unlisted =
            |path: &&PathBuf| !layout.programs.iter().any(|it| it.path.as_ref() == Some(path));
        let first = layout.solution.iter().filter(is_unlisted).map(|path| {
            let name = path.strip_prefix(&layout.folder).unwrap_or(path).display().to_string();
            Listed { role: Role::Right, name, path: Some(path.clone()) }
        });
        let programs = first
            .chain(layout.programs.clone())
            .chain(known.iter().flat_map(|it| programs::built_in(it)))
            .collect();
        Ok(Opened { subject, plain, caveats, typed: typed.to_owned(), solution, programs, layout })
    }

    /// Says what of the folder plays no part. The caveats are what should have.
    fn leftovers(&self, layout: &Layout, overrides: &Overrides, needs: &[Part]) -> Vec<Caveat> {
        let Overrides { solution, oracle, checker, validator, .. } = overrides;
        let named = [solution, oracle, checker, validator].into_iter().flatten().chain(self.named);
        let named = Vec::from_iter(named.filter_map(|path| path.canonicalize().ok()));
        let is_unnamed = |path: &PathBuf| {
            !path
                .canonicalize()
                .is_ok_and(|path| named.iter().any(|named| named.starts_with(&path)))
        };
        let unused = layout.unused.iter().filter(|path| is_unnamed(path));
        let unused = Vec::from_iter(
            unused.map(|path| path.file_name().unwrap_or_default().display().to_string()),
        );
        if !unused.is_empty() && needs == Part::ALL {
            let folder = layout.folder.display();
            self.console.warn(&format!("in {folder}, these play no part: {}", unused.join(", ")));
        }
        let misnamed = layout.misnamed.iter().filter(|(path, _)| is_unnamed(path)).map(|(path, role)| {
            format!(
                "{} is not used; a folder's {role} is named {role}.*, in a language that hardcase knows",
                path.display()
            )
        });
        let left_out = layout.left_out.iter().cloned().chain(misnamed);
        left_out.map(|message| Uncovered::FilesLeftOut.because(message)).collect()
    }
}

impl Opened {
    /// Builds a program that answers the problem. Gives the path that it was built from too.
    pub fn program(&self, path: &Path, compile: &Compile) -> Result<(Program, PathBuf)> {
        let built = self.layout.build_submission(path, &compile.options()?)?;
        Ok((Program::new(built, Limits::of(&self.subject)), self.layout.staged(path)?))
    }

    /// What a program at `path` would be compared with itself on, as it is that part too.
    pub fn own_basis(&self, path: &Path) -> Option<hardcase_core::Basis> {
        let is_same = |part: &Option<PathBuf>| {
            part.as_ref().is_some_and(|part| part.canonicalize().ok() == path.canonicalize().ok())
        };
        let oracle = is_same(&self.layout.oracle).then_some(hardcase_core::Basis::Oracle);
        oracle.or(is_same(&self.layout.solution).then_some(hardcase_core::Basis::Solver))
    }

    /// A package's own tests.
    pub fn own_tests(&self) -> Option<PathBuf> {
        self.layout.package.as_ref().map(|_| self.layout.folder.join("data"))
    }
}

impl Layout {
    /// Lets flags replace what the folder has, and forgets the programs that are not needed.
    fn apply(&mut self, overrides: &Overrides, needs: &[Part]) {
        for (part, path, flag) in [
            (Part::Generator, &mut self.generator, &None),
            (Part::Validator, &mut self.validator, &overrides.validator),
            (Part::Solution, &mut self.solution, &overrides.solution),
            (Part::Oracle, &mut self.oracle, &overrides.oracle),
            (Part::Checker, &mut self.checker, &overrides.checker),
        ] {
            *path = flag.clone().or(path.take()).filter(|_| needs.contains(&part));
        }
        let settings = &mut self.settings;
        settings.families.retain(|_, _| needs.contains(&Part::Generator));
        settings.time_limit = overrides.time_limit.or(settings.time_limit);
        settings.memory_limit = overrides.memory_limit.or(settings.memory_limit);
        settings.tolerance = overrides.tolerance.or(settings.tolerance);
        settings.ignore_case |= overrides.ignore_case;
        self.starts_plainly = overrides.no_fork_server;
        settings.checker_style = overrides.checker_style.or(settings.checker_style);
    }
}

/// A folder's samples reach programs as a judge would give them, however they were saved.
fn tidy_stored_inputs(files: &mut [File], validator: &dyn Validator, folder: &Path) -> Result<()> {
    let own = files
        .iter_mut()
        .filter(|file| file.path.ends_with(".in") && !folder.as_os_str().is_empty());
    for file in own {
        if validator.validate(&file.contents, Strictness::Strict)?.is_err()
            && let Some(tidy) = validator.tidy(&file.contents)
        {
            file.contents = tidy.into();
        }
    }
    Ok(())
}

fn is_spec(path: &Path) -> bool {
    path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("spec"))
}

fn spec(path: &Path) -> Result<Spec> {
    let file = Loaded::text(path)?;
    Spec::parse(&file.name, &file.bytes)
        .map_err(|mistake| file.error_with_hint(mistake.flaw, Some(mistake.hint)))
}

fn name_of(path: &Path) -> String {
    let whole = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    whole.file_name().unwrap_or(whole.as_os_str()).display().to_string()
}
