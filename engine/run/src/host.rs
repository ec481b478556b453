//! All that builds and runs share.

use std::io;

use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::sync::{Arc, Mutex, OnceLock, Weak};

use hardcase_core::{Cancel, Fault, lock};
use hardcase_disk::RealPath;

use crate::Sandbox;
use crate::build::{Cache, Languages, Pythons, precompiled};
use crate::os::{self, Janitor, Os, System};

/// Such a first argument makes hardcase one of its own helpers. The second names the system.
pub(crate) const PRECOMPILER: &str = "--internal-precompiler";

/// What is `None` comes from the environment.
#[derive(Clone, Debug, Default)]
pub struct HostOptions {
    pub cache: Option<PathBuf>,
    pub system: Option<System>,
    /// An executable that calls [`serve_if_asked`], if the current one does not.
    pub helper: Option<PathBuf>,
}

/// The machine, as builds and runs see it. It touches nothing until it is used.
#[derive(Clone, Debug)]
pub struct Host {
    cancel: Cancel,
    pub(crate) system: System,
    helper: PathBuf,
    janitor: Arc<Mutex<Weak<Janitor>>>,
    pub(crate) sandbox: Arc<Sandbox>,
    /// The real path of the problem that programs are built for.
    pub(crate) problem: Option<PathBuf>,
    pub(crate) cache: Arc<Cache>,
    pub(crate) pythons: Arc<Pythons>,
    pub(crate) languages: Arc<OnceLock<Result<Languages, Fault>>>,
}

impl Host {
    pub fn new(cancel: Cancel) -> Self {
        Self::with(cancel, HostOptions::default())
    }

    pub fn with(cancel: Cancel, HostOptions { cache, system, helper }: HostOptions) -> Self {
        let system = system.unwrap_or_else(|| System::named(std::env::var_os("HARDCASE_SYSTEM")));
        let helper = helper.unwrap_or_else(|| system.os().own_executable());
        let cache = Arc::new(Cache::new(cache));
        let (janitor, sandbox, problem, pythons, languages) = Default::default();
        Self { cancel, system, helper, janitor, sandbox, problem, cache, pythons, languages }
    }

    #[must_use]
    pub fn with_sandbox(self, sandbox: Sandbox) -> Self {
        Self { sandbox: Arc::new(sandbox), ..self }
    }

    /// The same, for the programs of the problem in `folder`.
    #[must_use]
    pub fn within(&self, folder: Option<&Path>) -> Self {
        Self { problem: folder.and_then(|folder| folder.real().ok()), ..self.clone() }
    }

    pub(crate) fn helper_path(&self) -> &Path {
        &self.helper
    }

    /// The same, for work that can be cancelled by itself.
    #[must_use]
    pub fn child(&self) -> Self {
        Self { cancel: self.cancel.child(), ..self.clone() }
    }

    pub fn cancel(&self) -> &Cancel {
        &self.cancel
    }

    /// It is started if nobody holds it.
    pub fn janitor(&self) -> io::Result<Arc<Janitor>> {
        let mut shared = lock(&self.janitor);
        if let Some(janitor) = shared.upgrade() {
            return Ok(janitor);
        }
        let janitor = Arc::new(Janitor::start(self)?);
        *shared = Arc::downgrade(&janitor);
        Ok(janitor)
    }

    pub(crate) fn os(&self) -> &'static dyn Os {
        self.system.os()
    }

    pub(crate) fn helper(&self, role: &str) -> Command {
        let mut command = os::own_command(self.helper_path());
        command.args([role, self.system.name()]);
        command
    }
}

/// Must be called at the start of `main`. If this process was started as a helper, it does that
/// job, and `main` must return the code.
pub fn serve_if_asked() -> Option<ExitCode> {
    let mut arguments = std::env::args_os().skip(1);
    let (role, system) = (arguments.next()?, System::named(arguments.next()));
    let served = match role.to_str()? {
        PRECOMPILER => precompiled::serve(&Vec::from_iter(arguments)),
        role => os::serve(role, system, arguments.collect())?,
    };
    Some(u8::from(served.is_err()).into())
}
