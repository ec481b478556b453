//! The commands about one input: `gen`, `validate`, `solve` and `check`.

use std::path::{Path, PathBuf};

use hardcase_core::{
    Award, Basis, Fault, Fill, Flaw, Judgement, Method, Patience, Recipe, Reference, Reply, Size,
    Source, Strictness, Subject,
};
use hardcase_disk::Loaded;
use hardcase_package::suggest;
use serde::Serialize;

use super::{Problem, Result, Workspace, json};
use crate::{Event, Needs, Part};

pub struct Drawing<'a> {
    pub family: Option<&'a str>,
    pub size: Option<Size>,
    pub is_uniform: bool,
    pub seed: u64,
}

#[derive(Serialize)]
pub struct Drawn {
    pub seed: u64,
    pub size: &'static str,
    pub family: Option<String>,
    #[serde(serialize_with = "json::bytes")]
    pub input: Vec<u8>,
}

pub fn generate(workspace: &Workspace, problem: &Problem, drawing: &Drawing) -> Result<Drawn> {
    let &Drawing { family, size, is_uniform, seed } = drawing;
    let task = workspace.open(problem, Needs::of(&[Part::Generator, Part::Validator]))?;
    workspace.tell_sources(&task);
    let subject = &task.harness.subject;
    let generator = subject.require_generator()?;
    let size = size.unwrap_or(if family.is_some() { Size::Max } else { Size::Small });
    let mut recipe = Recipe::default();
    if let Some(name) = family {
        let families = generator.families();
        let names = Vec::from_iter(families.iter().map(|family| family.name.as_str()));
        let place = names.iter().position(|known| *known == name);
        let method = Method::Family(place.ok_or_else(|| suggest::unknown("family", &names, name))?);
        recipe = Recipe { method, fill: if size == Size::Max { Fill::Full } else { Fill::Any } };
    }
    let source = if is_uniform { Source::uniform } else { Source::random };
    let blame = |fault| subject.blame_family(recipe, fault);
    let made = generator.require(&mut source(seed, size), recipe).map_err(blame)?;
    if let Some(shortfall) = &made.shortfall {
        task.harness.note_shortfall(size, recipe, shortfall);
    }
    task.harness.warn_of_shortfalls();
    // A family may be a program that nothing else has checked.
    if family.is_some() {
        subject.require_fair(&made.input).map_err(blame)?;
    }
    Ok(Drawn { seed, size: size.name(), family: family.map(str::to_owned), input: made.input })
}

#[derive(Serialize)]
pub struct Validated {
    pub valid: bool,
    pub files: Vec<ValidatedFile>,
}

#[derive(Serialize)]
pub struct ValidatedFile {
    pub file: String,
    pub valid: bool,
    pub error: Option<FlawInFile>,
    pub warnings: Vec<FlawInFile>,
}

#[derive(Serialize)]
pub struct FlawInFile {
    pub file: String,
    pub line: usize,
    pub column: usize,
    pub message: String,
    /// The message with its place.
    #[serde(skip)]
    pub words: String,
}

impl FlawInFile {
    pub fn new(file: &str, flaw: &Flaw) -> Self {
        let (file, message) = (file.to_owned(), flaw.message().to_owned());
        Self { file, line: flaw.line(), column: flaw.column(), message, words: flaw.to_string() }
    }
}

pub fn validate(
    workspace: &Workspace,
    problem: &Problem,
    paths: &[PathBuf],
    strictness: Strictness,
) -> Result<Validated> {
    let subject = workspace.open(problem, Needs::of(&[Part::Validator]))?.harness.subject;
    let (validator, mut files) = (subject.require_validator()?, Vec::new());
    for path in paths {
        let file = match strictness {
            Strictness::Strict => Loaded::raw(path)?,
            Strictness::Lenient => Loaded::pasted(path)?,
        };
        let validity = validator.validate(&file.bytes, strictness)?;
        workspace.context.sink.tell(Event::Validated(&file, &validity));
        let in_file = |flaw| FlawInFile::new(&file.name, flaw);
        files.push(ValidatedFile {
            file: file.name.clone(),
            valid: validity.is_ok(),
            error: validity.as_ref().err().map(in_file),
            warnings: validity.iter().flatten().map(in_file).collect(),
        });
    }
    Ok(Validated { valid: files.iter().all(|file| file.valid), files })
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Solving {
    BySolution,
    ByOracle,
    /// By the solution, with its account of the answer.
    Explained,
}

#[derive(Serialize)]
pub struct Solved {
    #[serde(serialize_with = "json::bytes")]
    pub answer: Vec<u8>,
    pub basis: &'static str,
    pub explanation: Option<String>,
}

pub fn solve(
    workspace: &Workspace,
    problem: &Problem,
    path: &Path,
    how: Solving,
) -> Result<Solved> {
    let by_oracle = how == Solving::ByOracle;
    let part = if by_oracle { Part::Oracle } else { Part::Solution };
    let subject = &open_batch(workspace, problem, &[Part::Validator, part])?;
    let answerer = if by_oracle { subject.require_oracle()? } else { subject.require_solver()? };
    let mut input = Loaded::pasted(path)?;
    // A built-in answerer checks its input as it reads, which saves a pass over a large file.
    if answerer.is_program() || subject.validator.as_ref().is_some_and(|rules| rules.is_program()) {
        input = workspace.validated(subject, input)?;
    }
    let name = answerer.name();
    let answer = match answerer.answer(&input.bytes, Patience::Much)? {
        Reply::Answered { output, warnings, .. } => {
            workspace.context.sink.tell(Event::Validated(&input, &Ok(warnings)));
            output
        }
        Reply::Unreadable(flaw) => return Err(input.fault(flaw, None)),
        Reply::OutOfReach => {
            let reach = answerer.reach().map(|reach| format!("; it is quick on {reach}"));
            let reach = reach.unwrap_or_default();
            return Err(Fault::new(format!("{} is past the reach of {name}{reach}", input.name)));
        }
        Reply::Failed { verdict, reason } => {
            return Err(Fault::new(format!("{name} failed ({}): {reason}", verdict.name())));
        }
    };
    let mut explanation = None;
    if how == Solving::Explained {
        let none = || Fault::new(format!("{} has no account of its answers", subject.name));
        explanation = Some(answerer.explain(&input.bytes).ok_or_else(none)?);
    }
    let basis = if by_oracle { Basis::Oracle } else { Basis::Solver };
    Ok(Solved { answer, basis: basis.name(), explanation })
}

#[derive(Serialize)]
pub struct Checked {
    /// The output's name.
    #[serde(skip)]
    pub file: String,
    pub right: bool,
    pub reason: Option<String>,
    pub basis: &'static str,
    pub share: Option<f64>,
    pub points: Option<f64>,
}

/// With no `answer`, one is worked out.
pub fn check(
    workspace: &Workspace,
    problem: &Problem,
    [input, output]: [&Path; 2],
    answer: Option<&Path>,
) -> Result<Checked> {
    let parts = [Part::Validator, Part::Checker, Part::Solution, Part::Oracle];
    let parts = if answer.is_some() { &parts[..2] } else { &parts };
    let subject = &open_batch(workspace, problem, parts)?.patient();
    if [input, output].into_iter().chain(answer).filter(|path| *path == Path::new("-")).count() > 1
    {
        return Err(Fault::new("only one of the files can be standard input"));
    }
    let input = workspace.validated(subject, Loaded::pasted(input)?)?;
    let output = Loaded::text(output)?;
    let reference = match answer {
        Some(path) => Reference { answer: Loaded::pasted(path)?.bytes, basis: Basis::Stored },
        None => subject.reference(&input.bytes)?.ok_or_else(|| {
            Fault::new(format!("nothing can answer {}; give the answer with --answer", input.name))
        })?,
    };
    let (judgement, award) =
        subject.checker.mark(&input.bytes, &output.bytes, &reference.answer)?;
    let (share, points) = match award {
        Some(Award::Share(share)) => (Some(share), None),
        Some(Award::Points(points)) => (None, Some(points)),
        None => (None, None),
    };
    let reason = match judgement {
        Judgement::Right => share.filter(|&share| share < 1.0).map(Award::shortfall),
        Judgement::Wrong(why) => Some(why),
        Judgement::BadReference(why) => {
            return Err(Fault::new(format!("the reference answer is wrong: {why}")));
        }
    };
    let basis = reference.basis.name();
    Ok(Checked { file: output.name, right: reason.is_none(), reason, basis, share, points })
}

/// For a command that has one output and no dialogue.
fn open_batch(workspace: &Workspace, problem: &Problem, parts: &[Part]) -> Result<Subject> {
    let blueprint = workspace.read(problem, &[], false)?;
    if blueprint.interactor.is_some() {
        return Err(Fault::new(format!(
            "{} is judged by its interactor, so there is no one output to an input; `hardcase \
             shrink` tries a program on one",
            blueprint.name
        )));
    }
    Ok(workspace.assemble(problem, blueprint, Needs::of(parts))?.harness.subject)
}
