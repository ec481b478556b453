//! Each command calls its function in the harness, and prints what comes back.

mod audit;
mod build;
mod completions;
mod contest;
mod doctor;
mod fuzz;
mod hack;
mod inputs;
mod listen;
mod problems;
mod report;
mod run;
mod slowest;
mod state;
mod stress;
mod test;
mod verify;

use std::sync::{Arc, mpsc};

use hardcase_core::{BuiltIn, Cancel, Fault};
use hardcase_disk::{clear_litter, folder_of};
use hardcase_harness::Context;
use hardcase_harness::commands::state::keep_paste;
use hardcase_harness::commands::{OnHang, Workspace};
use hardcase_harness::store::{FindingRecord, Store};
use hardcase_package::check_output;
use hardcase_run::{Host, Sandbox};
use serde_json::json;

use crate::args::{Args, Command, Jobs};
use crate::ui::{Console, render_record};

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

pub struct App {
    workspace: Workspace,
    console: Arc<Console>,
    /// Ends the command from another thread.
    ended: mpsc::Sender<Status>,
}

impl App {
    pub fn new(
        catalogue: Vec<BuiltIn>,
        console: Arc<Console>,
        args: &Args,
        ended: mpsc::Sender<Status>,
    ) -> Result<Self> {
        let sandbox =
            if args.no_sandbox { Sandbox::off() } else { Sandbox::allowing(&args.allow)? };
        let host = Host::new(Cancel::default()).with_sandbox(sandbox);
        let jobs = args.command.jobs().unwrap_or(&Jobs::default()).count();
        let context = Context { host, sink: console.clone(), jobs };
        let store = Store { root: args.state.clone().unwrap_or(".hardcase".into()) };
        Ok(Self { workspace: Workspace { catalogue, context, store }, console, ended })
    }

    pub fn run(&self, mut command: Command) -> Status {
        let pasted = command.statement().filter(|path| path.as_os_str() == "-");
        let kept = pasted.map(|path| keep_paste(&self.workspace).map(|kept| *path = kept));
        kept.transpose().and_then(|_| self.dispatch(&command)).unwrap_or_else(|fault| {
            self.console.fail(&fault);
            if self.is_cancelled() { Status::Interrupted } else { Status::Failed }
        })
    }

    fn dispatch(&self, command: &Command) -> Result<Status> {
        if let Some(path) = command.output() {
            check_output(path, &command.named_files())?;
            clear_litter(folder_of(path));
        }
        if command.jobs().is_some() || matches!(command, Command::Merge { .. }) {
            self.workspace.store.clear_litter();
        }
        // `shrink` may first have to wait for its input.
        if command.jobs().is_some() && !matches!(command, Command::Shrink(_)) {
            self.catch_interrupts();
        }
        match command {
            Command::Run(args) => run::run(self, args),
            Command::Listen(args) => listen::run(self, args),
            Command::Doctor => Ok(doctor::run(self)),
            Command::List => problems::list(self),
            Command::Completions { shell } => Ok(completions::run(*shell, &self.console)),
            Command::Init { folder } => problems::init(self, folder),
            Command::Show(choice) => problems::show(self, choice),
            Command::Solve(args) => inputs::solve(self, args),
            Command::Validate(args) => inputs::validate(self, args),
            Command::Check(args) => inputs::check(self, args),
            Command::Gen(args) => inputs::generate(self, args),
            Command::Infer(choice) => problems::infer(self, choice),
            Command::Stress(args) => stress::run(self, args),
            Command::Hack(args) => hack::run(self, args),
            Command::Shrink(args) => stress::shrink(self, args),
            Command::Slowest(args) => slowest::run(self, args),
            Command::Build(args) => build::run(self, args),
            Command::Audit(args) => audit::run(self, args),
            Command::Export(args) => build::export(self, args),
            Command::Verify(args) => verify::run(self, args),
            Command::Test(args) => test::run(self, args),
            Command::Fuzz(args) => fuzz::run(self, args),
            Command::Promote(args) => state::promote(self, args),
            Command::Discard { finding } => state::discard(self, finding),
            Command::Report(args) => report::run(self, args),
            Command::Merge { folders } => state::merge(self, folders),
        }
    }

    fn catch_interrupts(&self) {
        hardcase_run::catch_interrupts(self.workspace.context.cancel());
    }

    fn is_cancelled(&self) -> bool {
        self.workspace.context.is_cancelled()
    }

    fn status(&self, has_finding: bool) -> Status {
        match (has_finding, self.is_cancelled()) {
            (true, _) => Status::Finding,
            (false, true) => Status::Interrupted,
            (false, false) => Status::Clean,
        }
    }

    /// Shows the hang, tells `last_words` of it, and ends the command.
    fn on_hang(&self, last_words: impl FnOnce(&FindingRecord) + Send + 'static) -> OnHang {
        let (console, ended) = (self.console.clone(), self.ended.clone());
        Box::new(move |record| {
            console
                .result(|| render_record(record), &json!({ "findings": [record.for_a_result()] }));
            last_words(record);
            let _ = ended.send(Status::Finding);
        })
    }
}
