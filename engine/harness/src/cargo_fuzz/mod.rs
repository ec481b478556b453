//! Drives cargo-fuzz.

mod failure;
mod fatal;
mod watch;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;
use std::time::Duration;

use hardcase_core::{Cancel, FatalCall, Fault};

pub use failure::Failure;
use hardcase_disk::{cannot_write, entries, scratch_folder};
use hardcase_run::{Host, Janitor};
use watch::{Log, cannot_run_cargo};

const LIMITS: [&str; 3] = ["-timeout=5", "-close_fd_mask=1", "-print_final_stats=1"];

pub struct CargoFuzz {
    folder: PathBuf,
    is_nightly: bool,
    janitor: Arc<Janitor>,
    cancel: Cancel,
}

/// One stretch of fuzzing.
#[derive(Debug)]
pub struct Fuzzed {
    pub cases: u64,
    /// Each growth of coverage: when, and to how many edges.
    pub coverage: Vec<(Duration, u64)>,
    pub failure: Option<Failure>,
}

impl CargoFuzz {
    /// `folder` is the fuzz crate; otherwise it is `fuzz/` here or above.
    pub fn find(host: &Host, folder: Option<&Path>) -> Result<Self, Fault> {
        hardcase_run::needs_unix("a campaign of cargo-fuzz targets")?;
        let here = std::env::current_dir().unwrap_or_default();
        let mut places = folder.map_or_else(
            || here.ancestors().map(|it| it.join("fuzz")).collect(),
            |it| vec![here.join(it)],
        );
        places.retain(|it| it.join("Cargo.toml").is_file());
        let advice = "there is no fuzz/ folder here or above; run this in a crate after \
                      `cargo fuzz init`, or name a problem folder";
        let folder = places.into_iter().next().ok_or_else(|| Fault::new(advice))?;
        let ask = |program: &str, arguments: &[&str]| {
            Command::new(program)
                .args(arguments)
                .current_dir(&folder)
                .output()
                .ok()
                .filter(|it| it.status.success())
        };
        ask("cargo", &["fuzz", "--version"]).ok_or_else(|| {
            Fault::new("cargo-fuzz is not installed; run `cargo install cargo-fuzz --locked`")
        })?;
        let is_nightly = ask("rustc", &["--version"])
            .is_some_and(|it| String::from_utf8_lossy(&it.stdout).contains("nightly"));
        Ok(Self {
            folder,
            is_nightly,
            janitor: host.janitor().map_err(cannot_run_cargo)?,
            cancel: host.cancel().clone(),
        })
    }

    fn command(&self, verb: &str) -> Command {
        let mut command = Command::new("cargo");
        command
            .args(["fuzz", verb, "--fuzz-dir"])
            .arg(&self.folder)
            .current_dir(self.folder.parent().unwrap_or(&self.folder));
        if verb != "list" && !self.is_nightly {
            // Tracing comparisons takes half the time. It hints at bytes to copy into an input,
            // which seldom helps where a generator stands between the bytes and the solver.
            command.args(["--sanitizer=none", "--no-trace-compares"]);
        }
        command.env("RUST_BACKTRACE", "0");
        command
    }

    pub fn targets(&self) -> Result<Vec<String>, Fault> {
        let output = self.command("list").output().map_err(cannot_run_cargo)?;
        match output.status.success() {
            true => {
                Ok(String::from_utf8_lossy(&output.stdout).lines().map(str::to_owned).collect())
            }
            false => Err(Fault::new(format!(
                "cargo fuzz says:\n{}",
                String::from_utf8_lossy(&output.stderr)
            ))),
        }
    }

    /// With no `target`, all of them.
    pub fn build(&self, target: Option<&str>) -> Result<(), Fault> {
        let log = self.finish(self.command("build").args(target), scratch_folder()?.path())?;
        let trouble = || Fault::new(format!("the fuzz targets were not built:\n{}", log.end()));
        log.ended_well.then_some(()).ok_or_else(trouble)
    }

    fn run(&self, target: &str, inputs: &[&Path], scratch: &Path) -> Command {
        let mut command = self.command("run");
        command.arg(target).args(inputs).arg("--").args(LIMITS);
        // AddressSanitizer holds on to freed memory.
        command.arg(if self.is_nightly { "-rss_limit_mb=2048" } else { "-rss_limit_mb=512" });
        command.arg(format!("-artifact_prefix={}/", scratch.display()));
        command.env(FatalCall::FOLDER_VARIABLE, scratch);
        command
    }

    fn finish(&self, command: &mut Command, scratch: &Path) -> Result<Log, Fault> {
        watch::finish(command, &self.janitor, &self.cancel, scratch)
    }

    /// `corpus` must be absolute.
    pub fn fuzz(
        &self,
        target: &str,
        corpus: &Path,
        time: Duration,
        seed: u64,
    ) -> Result<Fuzzed, Fault> {
        let scratch = scratch_folder()?;
        let scratch = scratch.path();
        let flags = [
            format!("-max_total_time={}", time.as_secs().max(1)),
            format!("-seed={}", (seed as u32).max(1)),
        ];
        let log = self.finish(self.run(target, &[corpus], scratch).args(flags), scratch)?;
        let mut failure = Failure::read(&log, scratch);
        if !log.ended_well && failure.is_none() && !self.cancel.is_cancelled() {
            return Err(Fault::new(format!("the fuzz target {target} stopped:\n{}", log.end())));
        }
        if let Some(Failure { artifact: Some(artifact), finding, has_input, .. }) = &mut failure {
            // After a change to the code, an old input may fail, and would end every later stretch.
            let hash = artifact.to_str().and_then(|name| name.rsplit('-').next());
            hash.into_iter().for_each(|hash| _ = std::fs::remove_file(corpus.join(hash)));
            if !*has_input {
                finding.input = self.text_of(target, artifact, scratch)?.into();
            }
        }
        Ok(Fuzzed { cases: log.cases, coverage: log.coverage, failure })
    }

    /// For a target that names no input: libFuzzer shrinks the bytes, and the target prints what
    /// they stand for.
    fn text_of(&self, target: &str, artifact: &Path, scratch: &Path) -> Result<String, Fault> {
        let (smaller, text) = (scratch.join("smaller"), scratch.join("text"));
        let path = format!("-exact_artifact_path={}", smaller.display());
        let flags = ["-minimize_crash=1", "-max_total_time=2", "-timeout=1", &path];
        self.finish(self.run(target, &[artifact], scratch).args(flags), scratch)?;
        let bytes = if smaller.exists() { &smaller } else { artifact };
        let mut show = self.run(target, &[bytes], scratch);
        self.finish(show.env("RUST_LIBFUZZER_DEBUG_PATH", &text), scratch)?;
        // A target whose generator is at fault prints none.
        let shown = std::fs::read_to_string(&text)
            .or_else(|_| std::fs::read(bytes).map(|bytes| bytes.escape_ascii().to_string()));
        let shown =
            shown.map_err(|error| Fault::new(format!("{target} left no input: {error}")))?;
        Ok(shown
            .strip_prefix('\n')
            .and_then(|it| it.strip_suffix('\n'))
            .unwrap_or(&shown)
            .to_owned())
    }

    /// Removes the inputs that add no coverage. If it is cut short, it removes none.
    pub fn minimise(&self, target: &str, corpus: &Path) -> Result<(), Fault> {
        let scratch = scratch_folder()?;
        let (scratch, before) = (scratch.path(), entries(corpus));
        let kept = scratch.join("kept");
        std::fs::create_dir_all(&kept).map_err(cannot_write(&kept))?;
        let mut merge = self.run(target, &[&kept, corpus], scratch);
        let log = self.finish(merge.args(["-merge=1", "-timeout=1"]), scratch)?;
        let count = entries(&kept).len();
        if log.ended_well && count > 0 && log.tail.contains(&format!(" {count} new files")) {
            let unneeded = before.iter().filter(|path| {
                path.file_name().is_some_and(|name| name.len() == 40 && !kept.join(name).exists())
            });
            unneeded.for_each(|path| _ = std::fs::remove_file(path));
        }
        Ok(())
    }
}
