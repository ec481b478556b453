//! From what the user typed to a problem: a catalogue name, a folder, a spec or a generator.

mod exportable;
mod folder;
mod package;
mod programs;
mod settings;
pub mod suggest;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use hardcase_core::{FamilyInfo, File, Generator, Strictness, Subject, Validator};
use hardcase_harness::suite::Role;
use hardcase_harness::{
    Approved, BothValidators, BuildOptions, CheckerProgram, Executable, GeneratorProgram, Limits,
    OracleProgram, Program, Tidied, TokenChecker, ValidatorProgram, WithFamilies,
};
use hardcase_spec::Spec;

use crate::args::Overrides;
use crate::error::{Error, Result};
use crate::files::Loaded;
use crate::ui::{Console, Progress};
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
}

pub struct Opener<'a> {
    pub catalogue: &'a [Subject],
    pub console: &'a Console,
}

impl Opener<'_> {
    /// A catalogue name wins over a file of the same name, which `./NAME` still reaches.
    pub fn open(&self, typed: &str, overrides: &Overrides, needs: &[Part]) -> Result<Opened> {
        let (path, known) = (Path::new(typed), self.catalogue.iter().find(|it| it.name == typed));
        let from_file = Layout { name: name_of(path), ..Layout::default() };
        let mut layout = match known {
            Some(_) => Layout::default(),
            None if path.join("problem.yaml").is_file() => package::layout(path, self.console)?,
            None if path.is_dir() => folder::layout(path, self.console)?,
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
        let mut subject = known.cloned().unwrap_or_else(|| Subject {
            name: layout.name.clone(),
            time_limit: USUAL_TIME_LIMIT,
            memory_limit: USUAL_MEMORY_LIMIT,
            files: std::mem::take(&mut layout.files),
            generator: None,
            validator: None,
            solver: None,
            oracle: None,
            checker: Arc::new(TokenChecker::default()),
        });
        self.add_inputs(&mut subject, &layout).map_err(|error| match error {
            Error::Fault(fault) if layout.generator.as_deref() == Some(path) && path.exists() => {
                Error::new(format!(
                    "{fault}\nThe first argument is the problem, so a program \
                    there is run as a generator"
                ))
            }
            error => error,
        })?;
        let solution = add_answers(&mut subject, &layout)?;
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
        Ok(Opened { subject, typed: typed.to_owned(), solution, programs, layout })
    }

    fn add_inputs(&self, subject: &mut Subject, layout: &Layout) -> Result<()> {
        if let Some(path) = &layout.spec {
            let spec = Arc::new(spec(path)?);
            subject.generator = Some(spec.clone());
            subject.validator = Some(spec);
        }
        let format = subject.validator.clone();
        let mut programs = Vec::from_iter(
            layout.validator.as_deref().map(build).transpose()?.map(ValidatorProgram::new),
        );
        for (package, path) in
            layout.package.iter().flat_map(|it| it.validators.iter().map(move |path| (it, path)))
        {
            programs
                .push(ValidatorProgram::of_a_package(build(path)?, &package.validator_arguments));
        }
        for program in programs {
            let extra: Arc<dyn Validator> = Arc::new(program);
            let approved = |inner| {
                Arc::new(Approved { inner, validator: extra.clone() }) as Arc<dyn Generator>
            };
            subject.generator = subject.generator.take().map(approved);
            subject.validator = Some(match subject.validator.take() {
                Some(format) => Arc::new(BothValidators { format, extra }),
                None => extra,
            });
        }
        if let Some(path) = &layout.generator {
            subject.generator = Some(self.generator(path, format.as_ref())?);
        }
        if let Some(inner) = subject.generator.take_if(|_| !layout.settings.families.is_empty()) {
            let more = layout.settings.families.iter().map(|(name, family)| {
                let info = FamilyInfo { name: name.clone(), defeats: family.defeats.clone() };
                Ok((info, self.generator(&layout.folder.join(&family.generator), format.as_ref())?))
            });
            subject.generator =
                Some(Arc::new(WithFamilies { inner, more: more.collect::<Result<_>>()? }));
        }
        if let Some(validator) = &subject.validator {
            tidy_stored_inputs(&mut subject.files, &**validator, &layout.folder)?;
        }
        Ok(())
    }

    fn generator(
        &self,
        path: &Path,
        format: Option<&Arc<dyn Validator>>,
    ) -> Result<Arc<dyn Generator>> {
        if is_spec(path) {
            return Ok(Arc::new(spec(path)?));
        }
        let program = GeneratorProgram::new(build(path)?)?;
        program.warning.iter().for_each(|warning| self.console.warn(warning));
        Ok(match format.cloned() {
            Some(format) => Arc::new(Tidied { inner: Arc::new(program), format }),
            None => Arc::new(program),
        })
    }
}

/// Gives the solution.
fn add_answers(subject: &mut Subject, layout: &Layout) -> Result<Option<Arc<Program>>> {
    let (settings, package) = (&layout.settings, layout.package.as_ref());
    subject.memory_limit = settings.memory_limit.unwrap_or(subject.memory_limit);
    subject.time_limit = match (settings.time_limit, package.filter(|_| layout.solution.is_some()))
    {
        (None, Some(package)) => package.derived_time_limit(layout, subject)?,
        (stated, _) => stated.unwrap_or(subject.time_limit),
    };
    let solution = layout
        .solution
        .as_deref()
        .map(build)
        .transpose()?
        .map(|it| Arc::new(Program::new(it, Limits::of(subject))));
    if let Some(program) = &solution {
        subject.solver = Some(program.clone());
    }
    if let Some(path) = &layout.oracle {
        subject.oracle = Some(Arc::new(OracleProgram::new(build(path)?, settings.oracle_reach())));
    }
    if let Some(path) = &layout.checker {
        let arguments = package.map_or(&[][..], |it| &it.checker_arguments);
        subject.checker = Arc::new(CheckerProgram::new(
            build(path)?,
            settings.checker_style.unwrap_or_default(),
            arguments,
        ));
    } else if settings.tolerance.is_some() {
        subject.checker = Arc::new(TokenChecker::within(settings.tolerance));
    } else if let Some(package) = package {
        subject.checker = Arc::new(package.comparison());
    }
    Ok(solution)
}

impl Opened {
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

fn build(path: &Path) -> Result<Executable> {
    let _progress = Progress::waiting(&format!("building {}", path.display()));
    Ok(Executable::build(path, &BuildOptions::default())?)
}

fn name_of(path: &Path) -> String {
    let whole = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    whole.file_name().unwrap_or(whole.as_os_str()).display().to_string()
}
