//! From a blueprint to a problem that can be searched.

mod builder;
mod differences;
mod earlier;
mod guess;
mod learn;
pub(crate) mod literals;
mod parts;
mod plan;
mod samples;
mod scoring;
mod sources;
pub(crate) mod statement;
mod study;
mod timing;
mod trust;
mod unpack;
mod unvalidated;
mod validator_names;
mod weakness;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use hardcase_core::{
    Basis, Batch, Fault, Judgement, Schedule, Strictness, Subject, Validator, counted,
};
use hardcase_disk::{Loaded, RealPath};
use hardcase_package::{
    Blueprint, Code, Comparison, Leftover, ListedProgram, Role, SelfTest, TimeLimit,
};
use hardcase_run::{BuildOptions, Limits, Program, Referee, Request, Start};
use hardcase_spec::Spec;
use hardcase_statement::Statement;

use crate::context::Context;
use crate::judge::{Unsound, unsound_references};
use crate::parts::{Jury, TokenChecker};
use crate::search::{Budget, Caveat, Harness, Report, Submission, Uncovered, lax_checker};
use crate::suite::LabelledProgram;
use builder::Builder;
pub use earlier::{Fate, Retried};
use learn::Learned;
use parts::Parts;
pub(crate) use parts::contents;
use sources::describe;
use timing::slowest_right_run;
use trust::{beware, seat};
pub use unpack::read;
pub use weakness::Weakness;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    Generator,
    Validator,
    Solution,
    Oracle,
    Checker,
    Interactor,
    /// The accepted programs are timed if the limit comes from them. `Solution` does that too.
    TimeLimit,
}

impl Part {
    pub const ALL: &[Self] = &[
        Self::Generator,
        Self::Validator,
        Self::Solution,
        Self::Oracle,
        Self::Checker,
        Self::Interactor,
    ];
}

/// What a command asks of a problem.
#[derive(Clone, Copy)]
pub struct Needs<'a> {
    /// Programs are only built for these.
    pub parts: &'a [Part],
    pub starts_plainly: bool,
    /// Files that the user has named for some other purpose, and so are no leftovers.
    pub named: &'a [PathBuf],
    /// Programs that will be asked for next, and so are built along with the parts.
    pub submissions: Option<(&'a [PathBuf], &'a BuildOptions)>,
    /// An input that the user has brought, which a format can be learned from too.
    pub given: Option<&'a [u8]>,
    /// Whether inputs that may be illegal will do, where nothing can validate them.
    pub may_guess: bool,
    /// Whether inputs keep what the statement promises and a validator does not check.
    pub heeds_statement: bool,
    /// Inputs that the user has said are illegal.
    pub discarded: &'a [Vec<u8>],
    /// Whether to do without all that takes long: the format is learned from the tests alone, and a
    /// time limit is not derived.
    pub hurries: bool,
    /// Whether the setter's plan for suites has a say in which families there are.
    pub is_for_a_suite: bool,
}

impl<'a> Needs<'a> {
    pub fn of(parts: &'a [Part]) -> Self {
        let (starts_plainly, named, submissions, given, discarded) = Default::default();
        let (hurries, is_for_a_suite) = (false, false);
        let (may_guess, heeds_statement) = (true, true);
        Self {
            parts,
            starts_plainly,
            named,
            submissions,
            given,
            may_guess,
            heeds_statement,
            discarded,
            hurries,
            is_for_a_suite,
        }
    }

    /// With the programs that the command tries.
    pub fn to_try(self, programs: &'a [PathBuf], options: &'a BuildOptions) -> Self {
        Self { named: programs, submissions: Some((programs, options)), ..self }
    }
}

pub struct Task {
    pub blueprint: Blueprint,
    pub harness: Harness,
    /// What no pass on this problem covers.
    pub caveats: Vec<Caveat>,
    /// Where its inputs come from, unless that is a spec or a generator of its own.
    pub sources: Vec<String>,
    learned: Option<Learned>,
    statement: Option<Statement>,
    /// Its validators, without its spec.
    own_validator: Option<Arc<dyn Validator>>,
    jury: Option<Jury>,
    /// The subject's solver, if that is a program.
    solution: Option<Arc<Program>>,
    builder: Builder,
    may_guess: bool,
    heeds_statement: bool,
    referee: Option<Arc<dyn Referee>>,
    pub(crate) spec: Option<Arc<Spec>>,
    pub(crate) narrowings: Vec<(String, Arc<Spec>)>,
}

impl Task {
    /// `built_in` has the parts of a problem that is written in Rust.
    pub fn new(
        context: &Context,
        mut blueprint: Blueprint,
        built_in: Option<Subject>,
        needs: Needs,
    ) -> Result<Self, Fault> {
        let context = &context.within(&blueprint);
        let builder = Builder::new(context, needs.starts_plainly);
        let _activity = context.begin(&blueprint.name, Budget::default());
        let statement = statement::take(context, &mut blueprint)?;
        let parts = Parts::build(&builder, &blueprint, needs)?;

        let mut subject = Subject {
            name: blueprint.name.clone(),
            path: blueprint.real_path(),
            memory_limit: blueprint.memory_limit,
            examples: blueprint.examples.clone(),
            ..built_in.unwrap_or_else(|| empty_subject(context))
        };

        let (mut description, learned) =
            describe(&builder, &parts, &mut blueprint, &mut subject, statement.as_ref(), needs)?;
        if needs.is_for_a_suite {
            description.without =
                plan::left_out(context, &blueprint, &parts, &description, &subject)?;
        }
        // Generated inputs may be timed for the limit, which the solution needs.
        subject.generator = parts.inputs(&description, &subject);
        let mut sources = sources::names(&blueprint, &parts, learned.as_ref());
        if needs.parts.contains(&Part::Generator) {
            sources.extend(scoring::source(&blueprint));
        }
        subject.time_limit = match blueprint.time_limit {
            TimeLimit::Stated(time) => time,
            TimeLimit::Derived { multiplier, resolution }
                if !needs.hurries
                    && needs
                        .parts
                        .iter()
                        .any(|part| matches!(part, Part::Solution | Part::TimeLimit)) =>
            {
                let steps = slowest_right_run(&builder, &parts, &blueprint, &subject)?
                    .mul_f64(multiplier)
                    .div_duration_f64(resolution);
                resolution.mul_f64(steps.ceil().max(1.0))
            }
            TimeLimit::Derived { .. } => hardcase_package::USUAL_TIME_LIMIT,
        };
        let unvalidated = (needs.parts == Part::ALL)
            .then(|| {
                unvalidated::subject(
                    subject.clone(),
                    &parts,
                    &blueprint,
                    &description,
                    learned.as_ref(),
                )
            })
            .flatten();
        let (solution, mut jury) = parts.fill_answers(&mut subject, &blueprint);
        if needs.parts != Part::ALL {
            jury = None;
        }
        if let Some(jury) = &jury {
            seat(&mut subject, jury.clone());
        }

        let guessed = learned.as_ref().and_then(|learned| learned.guess.as_ref());
        if guessed.is_some() {
            beware(&mut subject);
        }

        let left_out =
            leftovers(context, &blueprint, needs).into_iter().chain(parts.left_out.clone());
        let mut caveats =
            Vec::from_iter(left_out.map(|message| Uncovered::FilesLeftOut.because(message)));
        let checker = parts.checker_names().filter(|_| needs.parts == Part::ALL);
        caveats.extend(checker.and_then(|name| lax_checker(&subject, &name)));
        caveats.iter().for_each(|caveat| context.warn(&caveat.message));
        let doubt = guessed.and_then(guess::Guess::caveat);
        caveats.extend(doubt.map(|doubt| Uncovered::GuessedFormat.because(doubt)));
        caveats.extend(scoring::doubt(&blueprint));
        let own_validator = parts.own_validator(&subject);
        let format = parts.spec.clone().or_else(|| learned.as_ref()?.spec());
        let is_learned = learned.is_some();
        let mut harness = Harness {
            context: context.clone(),
            subject,
            spec: format,
            is_learned,
            solution: if jury.is_none() { solution.clone() } else { None },
            first_solution: solution.clone(),
            literals: Arc::new(literals::of_problem(&blueprint)),
            has_a_referee: parts.referee.is_some(),
            unsound: Vec::new(),
            shortfalls: Arc::default(),
            unvalidated: None,
        };
        harness.unvalidated = unvalidated.map(|subject| Arc::new(harness.with(subject)));
        if blueprint.interactor.is_none()
            && [Part::Oracle, Part::Checker].iter().all(|part| needs.parts.contains(part))
        {
            harness.unsound = unsound_references(context, &harness.subject);
        }
        if let Some(sentence) =
            statement.as_ref().and_then(|it| statement::needs_a_checker(it, &blueprint))
        {
            harness.unsound = Unsound::without_a_checker(sentence);
        }
        let Needs { may_guess, heeds_statement, .. } = needs;
        let Parts { spec, narrowings, referee, .. } = parts;
        Ok(Self {
            blueprint,
            harness,
            caveats,
            sources,
            learned,
            statement,
            own_validator,
            jury,
            solution,
            builder,
            may_guess,
            heeds_statement,
            referee,
            spec,
            narrowings,
        })
    }

    /// A spec of the problem's input, as text.
    pub fn infer(&self) -> Result<String, Fault> {
        match &self.learned {
            Some(learned) => learned.spec_text(),
            None => {
                Err(self.harness.subject.lacks("valid test to learn from", "a file in samples/"))
            }
        }
    }

    /// Builds a program that the user has named.
    pub fn submission(&self, path: &Path, options: &BuildOptions) -> Result<Submission, Fault> {
        let _activity = self.harness.context.begin("building", Budget::default());
        Ok(self.enter(&self.blueprint.submission(path)?, options)?)
    }

    pub(crate) fn enter(
        &self,
        code: &Code,
        options: &BuildOptions,
    ) -> Result<Submission, hardcase_run::BuildError> {
        let program =
            Program::new(self.builder.build_with(code, options)?, limits_of(&self.harness.subject));
        Ok(Submission::of(Arc::new(
            answering(program.before(self.referee.clone()), &self.blueprint).submitted(),
        )))
    }

    /// Whether an input is judged without starting any process.
    pub fn is_in_process(&self) -> bool {
        let Subject { generator, solver, oracle, .. } = &self.harness.subject;
        !generator.as_ref().is_some_and(|maker| maker.is_program())
            && ![solver, oracle].into_iter().flatten().any(|answerer| answerer.is_program())
    }

    pub fn schedule(&self) -> Schedule {
        if self.is_in_process() { Schedule::IN_PROCESS } else { Schedule::PROGRAM }
    }

    /// Builds the problem's submissions, and the programs to run it `against`.
    pub fn labelled_programs(&self, against: &[PathBuf]) -> Result<Vec<LabelledProgram>, Fault> {
        let (context, mut submissions) =
            (&self.harness.context, self.blueprint.submissions.clone());
        for path in against {
            submissions.push(ListedProgram {
                role: Role::Against,
                code: self.blueprint.submission(path)?,
            });
        }
        let _activity = context.begin(
            &format!("building {}", counted(submissions.len() as u64, "program")),
            Budget::default(),
        );
        let labelled_programs = context.map(&submissions, |listed| {
            match self.enter(&listed.code, &BuildOptions::default()) {
                Ok(submission) => Ok(Some(LabelledProgram { listed: listed.clone(), submission })),
                Err(error)
                    if !against.contains(&listed.code.path)
                        && (self.blueprint.forgives_submissions || error.lacks_a_tool) =>
                {
                    context.warn(&format!("{} is left out: {}", listed.code.name, error.fault));
                    Ok(None)
                }
                Err(error) => Err(error.fault),
            }
        })?;
        Ok(labelled_programs.into_iter().flatten().collect())
    }

    pub(crate) fn main_class(&self, code: &Code) -> Result<String, Fault> {
        Ok(self.builder.build(code)?.main_class())
    }

    /// What the passes of `report` do not cover. It is an error if that is everything.
    pub fn caveats_of(
        &self,
        report: &Report,
        submissions: &[Submission],
    ) -> Result<Vec<Caveat>, Fault> {
        let Harness { context, subject, .. } = &self.harness;
        if report.found.iter().all(Option::is_some) {
            return Ok(Vec::new());
        }
        context.unless_cancelled(report.tally.require_evidence(subject))?;
        let mut caveats =
            [report.tally.caveats(subject, report.finished), self.caveats.clone()].concat();
        let passed = submissions.iter().zip(&report.found).filter(|(_, found)| found.is_none());
        for program in passed.filter_map(|(submission, _)| submission.program.as_ref()) {
            let name = &program.executable().name;
            warn_of_habits(context, subject, program);
            let count = self.own_basis(program).map_or(0, |basis| report.tally.resting_on(basis));
            let message = format!("on {count} of the inputs, {name} was compared only with itself");
            caveats.extend((count > 0).then(|| Uncovered::UncheckedAnswers.because(message)));
        }
        Ok(caveats)
    }

    /// The part that `program` is too, if any.
    fn own_basis(&self, program: &Program) -> Option<Basis> {
        let is_same = |path: &Path| path.real().ok() == program.executable().path().real().ok();
        let is_oracle = self.blueprint.oracle.as_ref().is_some_and(|code| is_same(&code.path));
        let is_solution =
            self.solution.as_ref().is_some_and(|own| is_same(own.executable().path()));
        is_oracle.then_some(Basis::Oracle).or(is_solution.then_some(Basis::Solver))
    }

    /// To an input that has no answer file.
    pub(crate) fn answer(&self, input: &[u8]) -> Result<Vec<u8>, Fault> {
        let none = || {
            Fault::new("nothing can answer a test of the checker; give it an .ans file").on(input)
        };
        let reference = Start::Fresh.during(|| self.harness.subject.patient().reference(input))?;
        Ok(reference.ok_or_else(none)?.answer)
    }

    /// What the validators and the checkers get wrong of the problem's own tests of them.
    pub fn failed_self_tests(&self) -> Result<Vec<String>, Fault> {
        Start::Fresh.during(|| self.run_self_tests())
    }

    fn run_self_tests(&self) -> Result<Vec<String>, Fault> {
        let (subject, mut failures) = (&self.harness.subject, Vec::new());
        let read = |path| Loaded::raw(path).map(|file| file.bytes);
        for test in &self.blueprint.self_tests {
            let (path, holds, expectation) = match (test, &subject.validator) {
                (SelfTest::InvalidInput(path), None) => {
                    self.harness.context.warn(&format!(
                        "{} is not tried, as there is no validator",
                        path.display()
                    ));
                    continue;
                }
                (SelfTest::InvalidInput(path), Some(validator)) => (
                    path,
                    validator.validate(&read(path)?, Strictness::Strict)?.is_err(),
                    "invalid",
                ),
                (SelfTest::Output { input, answer, output, is_right }, _) => {
                    let input = read(input)?;
                    let answer = if answer.exists() { read(answer)? } else { self.answer(&input)? };
                    let judgement = subject.checker.check(&input, &read(output)?, &answer)?;
                    let expectation = if *is_right { "accepted" } else { "refused" };
                    (output, (judgement == Judgement::Right) == *is_right, expectation)
                }
            };
            failures.extend(
                (!holds).then(|| format!("{} should be {expectation}, and is not", path.display())),
            );
        }
        Ok(failures)
    }
}

fn limits_of(subject: &Subject) -> Limits {
    Limits { time: subject.time_limit, memory: subject.memory_limit }
}

fn empty_subject(context: &Context) -> Subject {
    let (name, time_limit, memory_limit, examples, generator, validator, solver, oracle) =
        Default::default();
    let (checker, protocol) =
        (Arc::new(TokenChecker::new(Comparison::default(), context.clone())), Arc::new(Batch));
    Subject {
        name,
        path: None,
        time_limit,
        memory_limit,
        examples,
        generator,
        validator,
        solver,
        oracle,
        checker,
        protocol,
    }
}

/// With the files and the arguments that the problem gives to each program that answers it.
fn answering(program: Program, blueprint: &Blueprint) -> Program {
    let all = blueprint.program_arguments.clone();
    let has_any = all.all().iter().any(|words| !words.is_empty());
    let arguments = has_any.then(|| Arc::new(move |input: &[u8]| all.of(input).clone()) as _);
    program.through(&blueprint.files).given(arguments)
}

/// Warns of what in the folder plays no part. Gives the complaints about what should have.
fn leftovers(context: &Context, blueprint: &Blueprint, needs: Needs) -> Vec<String> {
    let named = Vec::from_iter(needs.named.iter().filter_map(|path| path.real().ok()));
    let is_named = |path: PathBuf| named.iter().any(|named| named.starts_with(&path));
    // A command that has no use for a part does not miss it.
    let is_moot = |left: &Leftover| left.is_misnamed && needs.parts != Part::ALL;
    let leftovers = blueprint
        .leftovers
        .iter()
        .filter(|left| !is_moot(left) && !left.path.real().is_ok_and(is_named));
    let (wanted, unused): (Vec<_>, _) = leftovers.partition(|left| left.complaint.is_some());
    let names = Vec::from_iter(
        unused.iter().map(|left| left.path.file_name().unwrap_or_default().to_string_lossy()),
    );
    if let Some(folder) =
        blueprint.folder.as_ref().filter(|_| !names.is_empty() && needs.parts == Part::ALL)
    {
        context.warn(&format!("in {}, these play no part: {}", folder.display(), names.join(", ")));
    }
    wanted.into_iter().filter_map(|left| left.complaint.clone()).collect()
}

/// What a program that has passed does that may still cost it on a judge.
fn warn_of_habits(context: &Context, subject: &Subject, program: &Program) {
    let (name, plain) = (&program.executable().name, program.plain());
    if program.printed_a_bom() {
        context.warn(&format!("{name} prints a byte-order mark, which a judge may not forgive"));
    }
    let runs = subject.samples().take(usize::from(!program.has_a_referee())).flat_map(|sample| {
        [0, 1, 2]
            .map(|hash_seed| plain.run(Request { hash_seed, ..Request::reading(&sample.input) }))
    });
    let outputs = Vec::from_iter(runs.flatten().map(|run| run.stdout));
    // Several answers may be right, and a set's order then picks one.
    let is_harmless = !subject.checker.compares_tokens() && !program.hash_seeds().is_empty();
    if !is_harmless && outputs.iter().any(|output| *output != outputs[0]) {
        context
            .warn(&format!("{name} is nondeterministic: it answers differently on the same input"));
    }
}
