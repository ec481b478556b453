//! A problem's programs, built once, and the subject that is made of them.

use std::path::Path;
use std::sync::Arc;

use hardcase_core::{Checker, FamilyInfo, Fault, Subject, Validator};
use hardcase_ctd::Script;
use hardcase_disk::{Loaded, RealPath, files_below};
use hardcase_package::{
    Blueprint, CheckerStyle, Code, Comparison, Constants, Family, InputValidator, Maker,
    OutputChecker, fill_arguments,
};
use hardcase_run::{Executable, Limits, Program, Referee};
use hardcase_spec::Spec;

use super::builder::Builder;
use super::sources::narrowed;
use super::study::usual_answer;
use super::{Needs, Part, limits_of};
use crate::context::{Context, Event};
use crate::inputs::GeneratorProgram;
use crate::parts::{
    AllCheckers, BothValidators, CheckerAlone, CheckerProgram, InteractorProgram, Jury,
    OracleProgram, Refereed, TokenChecker, ValidatorProgram,
};

impl Builder {
    /// It is fine for it to make only one input if no more are wanted.
    fn generator(
        &self,
        maker: &Maker,
        arguments: Option<&[String]>,
        constants: &Constants,
        wants_one: bool,
    ) -> Result<Built, Fault> {
        let code = match maker {
            Maker::Spec(path) => return spec(path, constants).map(Built::Spec),
            Maker::Program(code) => code,
        };
        let arguments = arguments.map(|words| fill_arguments(words, constants));
        let program = GeneratorProgram::new(self.build(code)?, arguments.as_deref())?;
        let warning = program.warning.iter().filter(|_| !(program.is_fixed && wants_one));
        warning.for_each(|warning| self.context.warn(warning));
        Ok(Built::Program(Arc::new(program)))
    }

    /// The problem's general one. It may serve only families, and fail without their arguments.
    fn general(&self, maker: &Maker, blueprint: &Blueprint) -> Result<Option<Built>, Fault> {
        let serves = |family: &Family| match (maker, &family.generator) {
            (Maker::Program(own), Maker::Program(other)) => {
                family.arguments.is_some() && own.path == other.path
            }
            _ => false,
        };
        match self.generator(
            maker,
            blueprint.generator_arguments.as_deref(),
            &blueprint.constants,
            false,
        ) {
            Err(_)
                if blueprint.generator_arguments.is_none()
                    && blueprint.families.iter().any(serves) =>
            {
                Ok(None)
            }
            built => built.map(Some).map_err(|fault| with_hint(fault, maker, blueprint)),
        }
    }
}

pub(super) enum Built {
    Spec(Arc<Spec>),
    Program(Arc<GeneratorProgram>),
}

pub(super) struct Parts {
    context: Context,
    /// Of all but the solutions.
    limits: Limits,
    /// Narrowed, if the problem is.
    pub(super) spec: Option<Arc<Spec>>,

    /// Of each subtask that has a promise, by name.
    pub(super) narrowings: Vec<(String, Arc<Spec>)>,
    pub(super) referee: Option<Arc<dyn Referee>>,
    pub(super) generator: Option<Built>,
    pub(super) families: Vec<(FamilyInfo, Built)>,
    pub(super) scripts: Vec<(Code, Arc<Script>)>,
    pub(super) validators: Vec<(InputValidator, Executable)>,
    checkers: Vec<(OutputChecker, Executable)>,
    /// The first is the solution.
    solutions: Vec<Executable>,
    oracle: Option<Executable>,
    /// What could not be built here, and is done without.
    pub(super) left_out: Vec<String>,
}

impl Parts {
    pub(super) fn build(
        builder: &Builder,
        blueprint: &Blueprint,
        all_needs @ Needs { parts: needs, named, .. }: Needs,
    ) -> Result<Self, Fault> {
        let read =
            |constants| blueprint.spec.as_deref().map(|path| spec(path, constants)).transpose();
        let (spec, mut left_out, mut narrowings) =
            (read(&blueprint.constants)?, Vec::new(), Vec::new());
        let all = Vec::from_iter(blueprint.subtasks.iter().map(|subtask| {
            (
                subtask,
                Constants::from_iter(
                    blueprint.constants.clone().into_iter().chain(subtask.constants.clone()),
                ),
            )
        }));
        for (subtask, constants) in all.iter().filter(|(own, _)| spec.is_some() && own.has_limits())
        {
            let own = if subtask.constants.is_empty() { spec.clone() } else { read(constants)? };
            let own = narrowed(own.as_deref(), subtask, constants)?.or(own);
            narrowings.extend(own.map(|spec| (subtask.name.clone(), spec)));
        }
        let chosen = blueprint.narrowed().map(|subtask| &subtask.name);
        let narrowing = narrowings.iter().find(|(name, _)| Some(name) == chosen);
        let spec = narrowing.map(|(_, spec)| spec.clone()).or(spec);
        let limits = Limits::trusted_beside(blueprint.memory_limit);
        builder.build_ahead(blueprint, all_needs)?;
        builder.context.sink.tell(Event::Built);
        let interactor =
            blueprint.interactor.as_ref().filter(|_| needs.contains(&Part::Interactor));
        let referee = interactor.map(|interactor| -> Result<Arc<dyn Referee>, Fault> {
            let built = builder.build(&interactor.judge.code)?;
            Ok(Arc::new(InteractorProgram::new(
                interactor,
                &built,
                usual_answer(blueprint)?,
                limits,
            )))
        });
        let referee = referee.transpose()?;
        if interactor.is_some_and(|own| own.judge.convention.style == CheckerStyle::Kattis)
            && !blueprint.checkers.is_empty()
        {
            return Err(Fault::new(
                "a Kattis interactor gives the verdict itself and leaves no output, so it cannot have a checker beside it",
            ));
        }
        let (mut validators, mut scripts) = (Vec::new(), Vec::new());
        for validator in blueprint.validators.iter().filter(|_| needs.contains(&Part::Validator)) {
            if validator.code.is_checktestdata() {
                scripts.push((validator.code.clone(), script(&validator.code)?));
                continue;
            }
            match builder.build(&validator.code) {
                Ok(built) => validators.push((validator.clone(), built)),
                Err(error) if error.lacks_a_tool && blueprint.forgives_submissions => {
                    left_out.push(format!("{} is left out: {}", validator.code.name, error.fault));
                }
                Err(error) => return Err(error.fault),
            }
        }
        let generates = needs.contains(&Part::Generator);
        let generator = blueprint.generator.as_ref().filter(|_| generates);
        let generator =
            generator.map(|maker| builder.general(maker, blueprint)).transpose()?.flatten();
        let families = blueprint.families.iter().filter(|_| generates).map(|family| {
            let Family { name, defeats, generator, arguments, count, .. } = family.clone();
            let built = builder.generator(
                &generator,
                arguments.as_deref(),
                &blueprint.constants_of(family),
                count.is_none_or(|count| count == 1),
            );
            let built = built.map_err(|fault| fault.after(format!("in the family {name}, ")))?;
            Ok((FamilyInfo { name, defeats }, built))
        });
        let families = families.collect::<Result<_, Fault>>()?;
        let codes = if needs.contains(&Part::Solution) { &blueprint.solutions[..] } else { &[] };
        let built = Vec::from_iter(codes.iter().map(|code| builder.build(code)));
        let first_error = built.iter().find_map(|built| Some(built.as_ref().err()?.fault.clone()));
        let mut solutions = Vec::from_iter(built.into_iter().flatten());
        // A program on trial should not be the one that it is compared with.
        let named = Vec::from_iter(named.iter().filter_map(|path| path.real().ok()));
        solutions.sort_by_key(|built| {
            (built.path().real().is_ok_and(|own| named.contains(&own)), built.starts_slowly())
        });
        match first_error.filter(|_| solutions.is_empty()) {
            Some(fault)
                if blueprint.solutions.iter().all(|code| blueprint.timed.contains(code)) =>
            {
                left_out.push(format!("every accepted program is left out: {fault}"));
            }
            Some(fault) => return Err(fault),
            None => {}
        }
        let oracle = blueprint.oracle.as_ref().filter(|_| needs.contains(&Part::Oracle));
        let checkers = blueprint.checkers.iter().filter(|_| needs.contains(&Part::Checker));
        let checkers = checkers.map(|checker| Ok((checker.clone(), builder.build(&checker.code)?)));
        Ok(Self {
            oracle: oracle.map(|code| builder.build(code)).transpose()?,
            checkers: checkers.collect::<Result<_, Fault>>()?,
            context: builder.context.clone(),
            limits,
            spec,

            narrowings,
            referee,
            generator,
            families,
            scripts,
            validators,
            solutions,
            left_out,
        })
    }

    pub(super) fn checker_names(&self) -> Option<String> {
        let names = Vec::from_iter(self.checkers.iter().map(|(checker, _)| &*checker.code.name));
        (!names.is_empty()).then(|| names.join(" with "))
    }

    /// All that the validators' rulings depend on.
    pub(super) fn validators_key(&self) -> Result<Vec<Vec<u8>>, Fault> {
        let mut key = Vec::new();
        for (InputValidator { code, arguments, .. }, _) in &self.validators {
            key.extend(contents(code)?);
            key.push(format!("{:?}", arguments.usual()).into());
        }
        for (code, _) in &self.scripts {
            key.extend(contents(code)?);
        }
        Ok(key)
    }

    /// Puts the parts that answer and check into `subject`. Gives its solution, and the jury if
    /// that is one of a package's accepted programs.
    pub(super) fn fill_answers(
        &self,
        subject: &mut Subject,
        blueprint: &Blueprint,
    ) -> (Option<Arc<Program>>, Option<Jury>) {
        let program = |built: &Executable, limits| {
            let program = Program::new(built.clone(), limits);
            super::answering(program.before(self.referee.clone()), blueprint)
        };
        let members = Vec::from_iter(
            self.solutions.iter().map(|built| Arc::new(program(built, limits_of(subject)))),
        );
        let solution = members.first().cloned();
        subject.solver = solution.clone().map_or(subject.solver.take(), |program| Some(program));
        if let Some(oracle) = &self.oracle {
            subject.oracle = Some(Arc::new(OracleProgram::new(
                program(oracle, self.limits),
                blueprint.oracle_reach,
            )));
        }
        let mut checkers = Vec::from_iter(self.checkers.iter().map(|(checker, built)| {
            checker.arguments.map(|more| -> Arc<dyn Checker> {
                Arc::new(CheckerProgram::new(
                    built.clone(),
                    checker.convention.clone(),
                    more,
                    self.limits,
                ))
            })
        }));
        let is_jury = solution.is_some() && blueprint.solutions == blueprint.timed;
        let limit_is_estimated = is_jury && super::timing::is_estimated(blueprint);
        if checkers.is_empty() && self.referee.is_some() {
            let (context, is_package) = (self.context.clone(), blueprint.data.is_some());
            let witnesses = if is_package { members.clone() } else { Vec::new() };
            subject.protocol = Arc::new(Refereed { context, witnesses, limit_is_estimated });
            subject.checker = Arc::new(AllCheckers(Vec::new()));
        } else if checkers.is_empty() && subject.checker.compares_tokens() {
            checkers.push(blueprint.comparison.map(
                |&comparison: &Comparison| -> Arc<dyn Checker> {
                    Arc::new(TokenChecker::new(comparison, self.context.clone()))
                },
            ));
        } else if blueprint.comparison_was_set {
            self.context.warn(
                "the tolerance and ignore-case are not used, since the problem has a checker",
            );
        }
        if !checkers.is_empty() {
            subject.checker = Arc::new(AllCheckers(checkers));
        }
        if !self.checkers.is_empty() && subject.require_reference().is_err() {
            subject.protocol = Arc::new(CheckerAlone);
        }
        let jury = is_jury.then(|| Jury {
            context: self.context.clone(),
            members,
            checker: subject.checker.clone(),
            quorum: 1,
            is_on_trial: false,
            limit_is_estimated,
        });
        (solution, jury)
    }

    /// Its scripts and programs, without the spec.
    pub(super) fn own_validators(&self, subject: &Subject) -> Vec<Arc<dyn Validator>> {
        let scripts =
            self.scripts.iter().map(|(_, script)| -> Arc<dyn Validator> { script.clone() });
        let programs = self.validators.iter().map(|(validator, built)| -> Arc<dyn Validator> {
            let InputValidator { arguments, accepts_with_0, .. } = validator;
            Arc::new(ValidatorProgram::new(
                built,
                arguments,
                *accepts_with_0,
                sample_inputs(subject),
                self.limits,
            ))
        });
        scripts.chain(programs).collect()
    }

    /// The same as one.
    pub(super) fn own_validator(&self, subject: &Subject) -> Option<Arc<dyn Validator>> {
        let all = self.own_validators(subject).into_iter();
        all.reduce(|format, extra| Arc::new(BothValidators { format, extra }))
    }
}

pub(super) fn sample_inputs(subject: &Subject) -> Vec<Vec<u8>> {
    subject.samples().map(|sample| sample.input.to_vec()).collect()
}

/// The bytes of each of its files.
pub(crate) fn contents(code: &Code) -> Result<Vec<Vec<u8>>, Fault> {
    match &code.staged {
        Some(staged) => Ok(staged.files.values().cloned().collect()),
        None if code.path.is_dir() => {
            files_below(&code.path)?.iter().map(|path| Ok(Loaded::raw(path)?.bytes)).collect()
        }
        None => Ok(vec![Loaded::raw(&code.path)?.bytes]),
    }
}

fn spec(path: &Path, constants: &Constants) -> Result<Arc<Spec>, Fault> {
    let file = Loaded::pasted(path)?;
    let spec = Spec::parse_with(&file.name, &file.bytes, constants);
    spec.map(Arc::new).map_err(|mistake| file.fault(mistake.flaw, Some(mistake.hint)))
}

fn script(code: &Code) -> Result<Arc<Script>, Fault> {
    let mut file = Loaded::pasted(&code.path)?;
    if let Some(staged) = &code.staged {
        file.bytes = hardcase_core::decode(staged.files[&staged.entry].clone());
    }
    Script::parse(&code.name, &file.bytes).map(Arc::new).map_err(|flaw| file.fault(flaw, None))
}

/// A program that is typed where the problem belongs is often the solution.
fn with_hint(fault: Fault, maker: &Maker, blueprint: &Blueprint) -> Fault {
    let hint = "The first argument is the problem, so a program there is run as a generator";
    match maker {
        Maker::Program(code) if blueprint.folder.is_none() && code.path.exists() => {
            Fault::new(format!("{fault}\n{hint}"))
        }
        _ => fault,
    }
}
