//! A problem's programs, built once, and the subjects that are made of them.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use hardcase_core::{Checker, FamilyInfo, Generator, Subject, Validator};
use hardcase_harness::suite::discover;
use hardcase_harness::{
    AllCheckers, Approved, BothValidators, BuildOptions, Candid, CheckerProgram, Comparison,
    Executable, GeneratorProgram, Limits, OracleProgram, PerTest, Program, Request, Tidied,
    TokenChecker, ValidatorProgram, WithFamilies,
};
use hardcase_spec::Spec;

use super::{Layout, Part, is_spec, spec};
use crate::error::{Error, Result};
use crate::files::Loaded;
use crate::ui::{Console, Progress};

const LONGEST_ACCEPTED_RUN: Duration = Duration::from_secs(60);

/// A validator or a checker.
struct Call {
    executable: Executable,
    arguments: PerTest<Vec<String>>,
    is_of_a_package: bool,
}

enum Maker {
    Spec(Arc<Spec>),
    Program(Arc<GeneratorProgram>),
}

pub struct Parts {
    spec: Option<Arc<Spec>>,
    generator: Option<Maker>,
    families: Vec<(FamilyInfo, Maker)>,
    validators: Vec<Call>,
    checkers: Vec<Call>,
    solution: Option<Executable>,
    oracle: Option<Executable>,
    console: Console,
}

impl Parts {
    /// What of a package cannot be built is noted in `layout`, and left out.
    pub fn build(layout: &mut Layout, needs: &[Part], console: &Console) -> Result<Self> {
        let mut parts = Self {
            spec: layout.spec.as_deref().map(spec).transpose()?.map(Arc::new),
            generator: None,
            families: Vec::new(),
            validators: Vec::new(),
            checkers: Vec::new(),
            solution: layout
                .solution
                .as_deref()
                .map(|path| layout.build_submission(path, &BuildOptions::default()))
                .transpose()?,
            oracle: layout.oracle.as_deref().map(|path| layout.build(path)).transpose()?,
            console: console.clone(),
        };
        let own = |path: &Path| {
            let (arguments, is_of_a_package) = (PerTest::always(Vec::new()), false);
            Ok::<_, Error>(Call { executable: layout.build(path)?, arguments, is_of_a_package })
        };
        parts.validators.extend(layout.validator.as_deref().map(own).transpose()?);
        parts.checkers.extend(layout.checker.as_deref().map(own).transpose()?);
        parts.generator = layout
            .generator
            .as_deref()
            .map(|path| parts.maker(layout, path))
            .transpose()
            .map_err(|error| layout.with_hint(error))?;
        for (name, family) in &layout.settings.families {
            let info = FamilyInfo { name: name.clone(), defeats: family.defeats.clone() };
            parts
                .families
                .push((info, parts.maker(layout, &layout.folder.join(&family.generator))?));
        }
        parts.add_a_packages(layout, needs)?;
        Ok(parts)
    }

    fn add_a_packages(&mut self, layout: &mut Layout, needs: &[Part]) -> Result<()> {
        let Some(package) = &layout.package else { return Ok(()) };
        let build = |path: &Path| {
            Ok::<_, Error>(layout.build(&package.staged(path)?)?.named(&path.display().to_string()))
        };
        let mut left_out = Vec::new();
        for path in package.validators.iter().filter(|_| needs.contains(&Part::Validator)) {
            let arguments = package.validator_arguments(path);
            match build(path) {
                Ok(executable) => {
                    self.validators.push(Call { executable, arguments, is_of_a_package: true })
                }
                Err(Error::Fault(fault)) if Executable::lacks_python_2(&fault) => {
                    left_out.push(format!("{} is left out: {fault}", path.display()));
                }
                Err(error) => return Err(error),
            }
        }
        for call in &mut self.checkers {
            call.arguments = package.checker_arguments(Path::new(&call.executable.name));
        }
        for path in package
            .checkers
            .iter()
            .filter(|_| needs.contains(&Part::Checker) && layout.checker.is_none())
        {
            let arguments = package.checker_arguments(path);
            self.checkers.push(Call { executable: build(path)?, arguments, is_of_a_package: true });
        }
        if self.solution.is_none() && needs.contains(&Part::Solution) {
            let built = |path: &Path| {
                Some((
                    path.to_owned(),
                    layout.build_submission(path, &BuildOptions::default()).ok()?,
                ))
            };
            let (path, executable) = layout.accepted().into_iter().find_map(built).unzip();
            if let Some(first) = layout.accepted().first().filter(|_| path.is_none()) {
                let Err(Error::Fault(fault)) =
                    layout.build_submission(first, &BuildOptions::default())
                else {
                    return Ok(());
                };
                left_out.push(format!("every accepted program is left out: {fault}"));
            }
            (layout.solution, self.solution) = (path, executable);
        }
        layout.left_out.extend(left_out);
        Ok(())
    }

    fn maker(&self, layout: &Layout, path: &Path) -> Result<Maker> {
        if is_spec(path) {
            return Ok(Maker::Spec(Arc::new(spec(path)?)));
        }
        let program = GeneratorProgram::new(layout.build(path)?)?;
        program.warning.iter().for_each(|warning| self.console.warn(warning));
        Ok(Maker::Program(Arc::new(program)))
    }

    pub fn checker_names(&self) -> Option<String> {
        let names = Vec::from_iter(self.checkers.iter().map(|call| &*call.executable.name));
        (!names.is_empty()).then(|| names.join(" with "))
    }

    /// Puts these parts into `subject`, and gives its solution too.
    pub fn fill(
        &self,
        mut subject: Subject,
        layout: &Layout,
        is_plain: bool,
    ) -> (Subject, Option<Arc<Program>>) {
        let started = |executable: &Executable| {
            if is_plain { executable.clone().plain() } else { executable.clone() }
        };
        if let Some(spec) = &self.spec {
            subject.generator = Some(spec.clone());
            subject.validator = Some(spec.clone());
        }
        let format = subject.validator.clone();
        let samples =
            Vec::from_iter(subject.examples("samples").iter().map(|sample| sample.input.to_vec()));
        for Call { executable, arguments, is_of_a_package } in &self.validators {
            let program = ValidatorProgram::new(
                &started(executable),
                arguments,
                !is_of_a_package,
                samples.clone(),
            );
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
        let generator = |maker: &Maker| -> Arc<dyn Generator> {
            let inner = match maker {
                Maker::Spec(spec) => return spec.clone(),
                Maker::Program(program) if is_plain => Arc::new(program.plain()),
                Maker::Program(program) => program.clone(),
            };
            match format.clone() {
                Some(format) => Arc::new(Tidied { inner, format }),
                None => inner,
            }
        };
        let console = self.console.clone();
        let warn: Arc<dyn Fn(&str) + Send + Sync> = Arc::new(move |warning| console.warn(warning));
        subject.generator =
            self.generator.as_ref().map(generator).or(subject.generator).map(|inner| {
                let more = Vec::from_iter(
                    self.families.iter().map(|(info, maker)| (info.clone(), generator(maker))),
                );
                let inner =
                    if more.is_empty() { inner } else { Arc::new(WithFamilies { inner, more }) };
                Arc::new(Candid { inner, warn: warn.clone() }) as Arc<dyn Generator>
            });

        let solution = self
            .solution
            .as_ref()
            .map(|built| Arc::new(Program::new(started(built), Limits::of(&subject))));
        subject.solver = solution.clone().map_or(subject.solver, |program| Some(program));
        if let Some(oracle) = &self.oracle {
            subject.oracle =
                Some(Arc::new(OracleProgram::new(started(oracle), layout.settings.oracle_reach())));
        }
        let style = layout.settings.checker_style.unwrap_or_default();
        let mut checkers = Vec::from_iter(self.checkers.iter().map(|call| {
            call.arguments.map(|more| {
                Arc::new(CheckerProgram::new(started(&call.executable), style, more))
                    as Arc<dyn Checker>
            })
        }));
        if checkers.is_empty() && subject.checker.compares_tokens() {
            let tokens = |&comparison: &Comparison| {
                Arc::new(TokenChecker::new(comparison, warn.clone())) as Arc<dyn Checker>
            };
            checkers.push(layout.comparison().map(tokens));
        } else if layout.settings.tolerance.is_some() || layout.settings.ignore_case {
            warn("the tolerance and ignore-case are not used, since the problem has a checker");
        }
        if !checkers.is_empty() {
            subject.checker = Arc::new(AllCheckers(checkers));
        }
        (subject, solution)
    }
}

impl Layout {
    fn build(&self, path: &Path) -> Result<Executable> {
        self.build_with(path, &BuildOptions::default())
    }

    fn build_with(&self, path: &Path, options: &BuildOptions) -> Result<Executable> {
        let _progress = Progress::waiting(&format!("building {}", path.display()));
        let built = Executable::build(path, options)?;
        Ok(if self.starts_plainly { built.plain() } else { built })
    }

    /// Where a program that answers the problem is built from.
    pub(super) fn staged(&self, path: &Path) -> Result<std::path::PathBuf> {
        let package = self.package.as_ref().filter(|_| path.exists());
        package.map_or(Ok(path.to_owned()), |package| package.staged_submission(path))
    }

    pub(super) fn build_submission(
        &self,
        path: &Path,
        options: &BuildOptions,
    ) -> Result<Executable> {
        Ok(self.build_with(&self.staged(path)?, options)?.named(&path.display().to_string()))
    }

    fn with_hint(&self, error: Error) -> Error {
        match error {
            Error::Fault(fault)
                if self.folder.as_os_str().is_empty()
                    && self.generator.as_ref().is_some_and(|path| path.exists()) =>
            {
                let hint =
                    "The first argument is the problem, so a program there is run as a generator";
                Error::new(format!("{fault}\n{hint}"))
            }
            error => error,
        }
    }

    fn comparison(&self) -> PerTest<Comparison> {
        let own = self.package.as_ref().map(|package| package.comparison());
        own.unwrap_or(PerTest::always(Comparison::default())).map(|own| Comparison {
            absolute: self.settings.tolerance.or(own.absolute),
            relative: self.settings.tolerance.or(own.relative),
            ignores_case: self.settings.ignore_case || own.ignores_case,
            minds_spaces: own.minds_spaces,
        })
    }

    /// The longest that any accepted program of a package takes on any of its tests.
    pub(super) fn slowest_accepted(&self, memory: u64) -> Result<Duration> {
        let built = self
            .accepted()
            .into_iter()
            .filter_map(|path| self.build_submission(path, &BuildOptions::default()).ok());
        let limits = Limits { time: LONGEST_ACCEPTED_RUN, memory };
        let programs = Vec::from_iter(built.map(|executable| Program::new(executable, limits)));
        let _progress = Progress::waiting("timing the accepted programs");
        let mut slowest = Duration::ZERO;
        for test in discover(&self.folder.join("data")).unwrap_or_default().0 {
            let input = Loaded::text(&test.input)?.bytes;
            for program in &programs {
                slowest = slowest.max(program.run(Request::reading(&input))?.cpu);
            }
        }
        Ok(slowest)
    }
}
