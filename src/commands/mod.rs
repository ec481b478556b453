//! One module for each command.

mod audit;
mod build;
mod check;
mod completions;
mod contest;
mod earlier;
mod export;
mod findings;
mod fuzz;
mod generate;
mod infer;
mod init;
mod list;
mod listen;
mod merge;
mod promote;
mod report;
mod run;
mod secret;
mod show;
mod shrink;
mod slips;
mod slowest;
mod solve;
mod stress;
mod test;
mod validate;
mod verify;

use std::path::{Path, PathBuf};
use std::sync::{Arc, mpsc};

use hardcase_core::{BuiltIn, Cancel, Fault, Strictness, Subject};
use hardcase_disk::{Loaded, clear_litter, folder_of};
use hardcase_harness::store::Store;
use hardcase_harness::suite::{SuiteTask, make_mutants};
use hardcase_harness::{Context, Needs, Part, Task};
use hardcase_package::{Blueprint, check_output};
use hardcase_run::Host;

use crate::args::{Args, Choice, Command, Jobs, Overrides, SuiteTargets};
use crate::ui::Console;

type Result<T> = std::result::Result<T, Fault>;

/// How a command ends, as its exit status.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Clean = 0,
    Finding = 1,
    Failed = 2,
    /// Stopped early with nothing found, which is not the same as nothing wrong.
    Interrupted = 130,
}

/// What every command works with.
#[derive(Clone)]
pub struct App {
    catalogue: Vec<BuiltIn>,
    console: Arc<Console>,
    context: Context,
    store: Store,
    /// The files that the command line names, beside the problem's parts.
    named: Vec<PathBuf>,
    submissions: Vec<(PathBuf, hardcase_run::BuildOptions)>,
    /// What CI or a judge gets must not rest on a guessed format.
    may_guess: bool,
    /// Whether the command needs a package's secret tests, unless told to do without. `audit` always does.
    uses_secret_tests: bool,
    is_audit: bool,
    /// Ends the command from another thread.
    ended: mpsc::Sender<Status>,
}

impl App {
    pub fn new(
        catalogue: Vec<BuiltIn>,
        console: Arc<Console>,
        args: &Args,
        ended: mpsc::Sender<Status>,
    ) -> Self {
        let jobs = args.command.jobs().unwrap_or(&Jobs::default()).count();
        let context = Context { host: Host::new(Cancel::default()), sink: console.clone(), jobs };
        let store = Store { root: args.state.clone().unwrap_or(".hardcase".into()) };
        let may_guess = !matches!(args.command, Command::Test(_) | Command::Export(_));
        Self {
            catalogue,
            console,
            context,
            store,
            named: args.command.named_files(),
            submissions: args.command.submissions(),
            may_guess,
            uses_secret_tests: !matches!(
                args.command,
                Command::Run(_) | Command::Solve(_) | Command::Validate(_) | Command::Check(_)
            ),
            is_audit: matches!(args.command, Command::Audit(_)),
            ended,
        }
    }

    pub fn run(&self, command: &Command) -> Status {
        self.dispatch(command).unwrap_or_else(|fault| {
            self.console.fail(&fault);
            if self.context.is_cancelled() { Status::Interrupted } else { Status::Failed }
        })
    }

    fn dispatch(&self, command: &Command) -> Result<Status> {
        if let Some(path) = command.output() {
            check_output(path, &self.named)?;
            clear_litter(folder_of(path));
        }
        if command.jobs().is_some()
            || matches!(command, Command::Report { .. } | Command::Merge { .. })
        {
            self.store.clear_litter();
        }
        // `shrink` may first have to wait for its input.
        if command.jobs().is_some() && !matches!(command, Command::Shrink(_)) {
            self.catch_interrupts();
        }
        match command {
            Command::Run(args) => run::run(self, args),
            Command::Listen(args) => listen::run(self, args),
            Command::List => list::run(self),
            Command::Completions { shell } => Ok(completions::run(*shell, &self.console)),
            Command::Init { folder } => init::run(folder, &self.console),
            Command::Show(choice) => show::run(self, choice),
            Command::Solve(args) => solve::run(self, args),
            Command::Validate(args) => validate::run(self, args),
            Command::Check(args) => check::run(self, args),
            Command::Gen(args) => generate::run(self, args),
            Command::Infer(choice) => infer::run(self, choice),
            Command::Stress(args) => stress::run(self, args),
            Command::Shrink(args) => shrink::run(self, args),
            Command::Slowest(args) => slowest::run(self, args),
            Command::Build(args) => build::run(self, args),
            Command::Audit(args) => audit::run(self, args),
            Command::Export(args) => export::run(self, args),
            Command::Verify(args) => verify::run(self, args),
            Command::Test(args) => test::run(self, args),
            Command::Fuzz(args) => fuzz::run(self, args),
            Command::Promote(args) => promote::run(args, &self.console),
            Command::Report { out } => report::run(self, out.as_deref()),
            Command::Merge { folders } => merge::run(self, folders),
        }
    }

    fn catch_interrupts(&self) {
        hardcase_run::catch_interrupts(self.context.cancel());
    }

    fn built_in(&self, name: &str) -> Option<&BuiltIn> {
        hardcase_package::in_catalogue(name, &self.catalogue)
    }

    fn open(&self, choice: &Choice, parts: &[Part]) -> Result<Task> {
        self.open_named(&choice.problem, &choice.overrides, parts)
    }

    fn open_named(&self, typed: &str, overrides: &Overrides, parts: &[Part]) -> Result<Task> {
        self.assemble(typed, self.read(typed, overrides)?, overrides, parts, None)
    }

    fn read(&self, typed: &str, overrides: &Overrides) -> Result<Blueprint> {
        let needs_all_tests = self.is_audit || (self.uses_secret_tests && !overrides.no_stored);
        let program = self.named.first().or(overrides.solution.as_ref());
        let program = program.map(PathBuf::as_path).filter(|path| path.is_file());
        if self.built_in(typed).is_some() && Path::new(typed).is_dir() {
            self.console.warn(&format!(
                "the folder {typed} holds no problem, so this is the catalogue's; `catalogue:{typed}` says so"
            ));
        }
        let mut blueprint = hardcase_harness::read(
            &self.context,
            typed,
            &self.catalogue,
            program,
            needs_all_tests,
        )?;
        blueprint.edit(&overrides.edits())?;
        Ok(blueprint)
    }

    /// `given` is an input that the user has at hand.
    fn assemble(
        &self,
        typed: &str,
        blueprint: Blueprint,
        overrides: &Overrides,
        parts: &[Part],
        given: Option<&[u8]>,
    ) -> Result<Task> {
        let named =
            Vec::from_iter(overrides.programs().into_iter().flatten().chain(self.named.clone()));
        let needs = Needs {
            parts,
            starts_plainly: overrides.no_fork_server,
            named: &named,
            submissions: &self.submissions,
            given,
            may_guess: self.may_guess,
        };
        let built_in = self.built_in(typed).map(|built_in| (built_in.subject)());
        Task::new(&self.context, blueprint, built_in, needs)
    }

    /// For a command that has one output and no dialogue.
    fn open_batch(&self, choice: &Choice, parts: &[Part]) -> Result<Task> {
        let blueprint = self.read(&choice.problem, &choice.overrides)?;
        if blueprint.interactor.is_some() {
            return Err(Fault::new(format!(
                "{} is judged by its interactor, so there is no one output to an input; `hardcase \
                 shrink` tries a program on one",
                blueprint.name
            )));
        }
        self.assemble(&choice.problem, blueprint, &choice.overrides, parts, None)
    }

    /// The programs that a suite is held against, which this either `builds` or audits.
    fn suite_task<'a>(
        &self,
        task: &'a Task,
        targets: &SuiteTargets,
        with_mutants: bool,
        builds: bool,
    ) -> Result<SuiteTask<'a>> {
        let scoring = task.scoring(builds)?;
        let (labelled_programs, seed) = (task.labelled_programs(&targets.against)?, targets.seed);
        let most = if with_mutants { targets.most_mutants } else { 0 };
        let mutants = make_mutants(&self.context, &labelled_programs, most, seed)?;
        Ok(SuiteTask {
            harness: &task.harness,
            families: &task.blueprint.families,
            scoring,
            labelled_programs,
            mutants,
            seed,
            search_time: targets.time,
        })
    }

    fn status(&self, has_finding: bool) -> Status {
        match (has_finding, self.context.is_cancelled()) {
            (true, _) => Status::Finding,
            (false, true) => Status::Interrupted,
            (false, false) => Status::Clean,
        }
    }

    /// Reads an input that must be valid, and shows its warnings. Programs are to get it as a judge
    /// would give it, so it comes back in the exact layout, however it was saved.
    fn valid_input(&self, subject: &Subject, path: &Path) -> Result<Loaded> {
        self.validated(subject, Loaded::pasted(path)?)
    }

    fn validated(&self, subject: &Subject, mut input: Loaded) -> Result<Loaded> {
        let Some(validator) = &subject.validator else {
            input.bytes.retain(|&byte| byte != b'\r');
            return Ok(input);
        };
        if let Ok(warnings) = validator.validate(&input.bytes, Strictness::Strict)? {
            self.console.warnings(&input, &warnings);
            return Ok(input);
        }
        match validator.validate(&input.bytes, Strictness::Lenient)? {
            Ok(warnings) => self.console.warnings(&input, &warnings),
            Err(flaw) => return Err(input.fault(flaw, None)),
        }
        input.bytes = validator.tidy(&input.bytes).unwrap_or(input.bytes);
        Ok(input)
    }
}
