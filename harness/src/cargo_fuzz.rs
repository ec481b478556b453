//! Drives cargo-fuzz, and reads what libFuzzer says.

use std::io::Read;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

use hardcase_core::{Fault, Verdict};
use rustix::process::{Pid, Signal, kill_process_group};

use crate::interrupt::{catch_interrupts, interrupted};

/// Of a run's stderr. The statistics and any report are at its end.
const LOG_KEPT: usize = 256 << 10;
const LIMITS: [&str; 4] =
    ["-timeout=5", "-rss_limit_mb=2048", "-close_fd_mask=1", "-print_final_stats=1"];

pub struct CargoFuzz {
    folder: PathBuf,
    is_nightly: bool,
}

/// One stretch of fuzzing.
#[derive(Debug)]
pub struct Fuzzed {
    pub cases: u64,
    pub edges: u64,
    pub failure: Option<Failure>,
}

#[derive(Debug)]
pub struct Failure {
    pub verdict: Verdict,
    pub reason: String,
    /// Shrunk problem text, if the target was able to give it.
    pub input: Option<String>,
    /// With its basis.
    pub expected: Option<(String, String)>,
    pub actual: Option<String>,
    artifact: PathBuf,
}

impl CargoFuzz {
    /// `folder` is the fuzz crate; otherwise it is `fuzz/` here or above.
    pub fn find(folder: Option<&Path>) -> Result<Self, Fault> {
        catch_interrupts();
        let here = std::env::current_dir().unwrap_or_default();
        let mut places = folder.map_or_else(
            || here.ancestors().map(|it| it.join("fuzz")).collect(),
            |it| vec![here.join(it)],
        );
        places.retain(|it| it.join("Cargo.toml").is_file());
        let advice = "there is no fuzz/ folder here or above; run this in a crate after `cargo fuzz init`, or name a problem folder";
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
        Ok(Self { folder, is_nightly })
    }

    fn command(&self, verb: &str) -> Command {
        let mut command = Command::new("cargo");
        command
            .args(["fuzz", verb, "--fuzz-dir"])
            .arg(&self.folder)
            .current_dir(self.folder.parent().unwrap_or(&self.folder));
        if verb != "list" {
            // More codegen units build several times as fast, for a few per cent of speed.
            command
                .args(["--codegen-units", "16"])
                .args((!self.is_nightly).then_some("--sanitizer=none"));
        }
        command.env("RUST_BACKTRACE", "0");
        command
    }

    pub fn targets(&self) -> Result<Vec<String>, Fault> {
        let output = self
            .command("list")
            .output()
            .map_err(|error| Fault::new(format!("cannot run cargo: {error}")))?;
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
        let (built, log) = finish(self.command("build").args(target))?;
        built.then_some(()).ok_or_else(|| {
            Fault::new(format!("the fuzz targets were not built:\n{}", last_lines(&log)))
        })
    }

    fn run(&self, target: &str, inputs: &[&Path], scratch: &Path) -> Command {
        let mut command = self.command("run");
        command
            .arg(target)
            .args(inputs)
            .arg("--")
            .args(LIMITS)
            .arg(format!("-artifact_prefix={}/", scratch.display()));
        command
    }

    /// The paths must be absolute, and `scratch` empty.
    pub fn fuzz(
        &self,
        target: &str,
        corpus: &Path,
        scratch: &Path,
        time: Duration,
        seed: u64,
    ) -> Result<Fuzzed, Fault> {
        let flags = [
            format!("-max_total_time={}", time.as_secs().max(1)),
            format!("-seed={}", (seed as u32).max(1)),
        ];
        let (ended_well, log) = finish(self.run(target, &[corpus], scratch).args(flags))?;
        let last_number = |label: &str| {
            log.rsplit_once(label)
                .and_then(|it| it.1.split_whitespace().next()?.parse().ok())
                .unwrap_or(0)
        };
        let failure =
            artifact(scratch).map(|(verdict, artifact)| read_failure(verdict, artifact, &log));
        if !ended_well && failure.is_none() && !interrupted() {
            return Err(Fault::new(format!(
                "the fuzz target {target} stopped:\n{}",
                last_lines(&log)
            )));
        }
        // After a change to the code, an old input may fail, and would end every later stretch at once.
        let hash = failure.as_ref().and_then(|it| it.artifact.to_str()?.rsplit('-').next());
        hash.into_iter().for_each(|hash| _ = std::fs::remove_file(corpus.join(hash)));
        Ok(Fuzzed {
            cases: last_number("stat::number_of_executed_units:"),
            edges: last_number(" cov: "),
            failure,
        })
    }

    /// For a failure that stopped the target before it could shrink its input: fewer bytes make a
    /// simpler input, so libFuzzer shrinks those, and then the target prints what they stand for.
    pub fn text_of(
        &self,
        target: &str,
        failure: &Failure,
        scratch: &Path,
    ) -> Result<String, Fault> {
        let (smaller, text) = (scratch.join("smaller"), scratch.join("text"));
        let flags = [
            "-minimize_crash=1",
            "-max_total_time=2",
            "-timeout=1",
            &format!("-exact_artifact_path={}", smaller.display()),
        ];
        finish(self.run(target, &[&failure.artifact], scratch).args(flags))?;
        let bytes = if smaller.exists() { &smaller } else { &failure.artifact };
        finish(self.run(target, &[bytes], scratch).env("RUST_LIBFUZZER_DEBUG_PATH", &text))?;
        let shown = std::fs::read_to_string(&text)
            .map_err(|error| Fault::new(format!("{target} did not show its input: {error}")))?;
        Ok(shown
            .strip_prefix('\n')
            .and_then(|it| it.strip_suffix('\n'))
            .unwrap_or(&shown)
            .to_owned())
    }

    /// Removes the inputs that add no coverage. If it is cut short, it removes none.
    pub fn minimise(&self, target: &str, corpus: &Path, scratch: &Path) -> Result<(), Fault> {
        let (before, kept) = (files(corpus), scratch.join("kept"));
        std::fs::create_dir_all(&kept)
            .map_err(|error| Fault::new(format!("cannot write {}: {error}", kept.display())))?;
        let (merged, log) = finish(self.run(target, &[&kept, corpus], scratch).arg("-merge=1"))?;
        let count = files(&kept).len();
        if merged && count > 0 && log.contains(&format!(" {count} new files")) {
            let unneeded = before.iter().filter(|path| {
                path.file_name().is_some_and(|name| name.len() == 40 && !kept.join(name).exists())
            });
            unneeded.for_each(|path| _ = std::fs::remove_file(path));
        }
        Ok(())
    }
}

fn files(folder: &Path) -> Vec<PathBuf> {
    std::fs::read_dir(folder).into_iter().flatten().flatten().map(|it| it.path()).collect()
}

fn artifact(scratch: &Path) -> Option<(Verdict, PathBuf)> {
    let kinds = [
        ("crash", Verdict::Crash),
        ("leak", Verdict::MemoryLimit),
        ("oom", Verdict::MemoryLimit),
        ("timeout", Verdict::TimeLimit),
    ];
    files(scratch).into_iter().find_map(|path| {
        Some((
            kinds
                .iter()
                .find(|it| {
                    path.file_name().is_some_and(|name| name.to_string_lossy().starts_with(it.0))
                })?
                .1,
            path,
        ))
    })
}

/// A target that disagrees panics with the plain form of a [`Finding`](hardcase_core::Finding).
fn read_failure(verdict: Verdict, artifact: PathBuf, log: &str) -> Failure {
    let mut failure = Failure {
        verdict,
        reason: String::new(),
        input: None,
        expected: None,
        actual: None,
        artifact,
    };
    let panic = log.split_once(" panicked at ").map(|it| it.1);
    let panic = panic.map(|rest| {
        ["note: run with `RUST_BACKTRACE", "\n=="]
            .iter()
            .fold(rest, |rest, end| rest.split(end).next().unwrap_or(rest))
    });
    let Some((head, rest)) = panic.and_then(|it| it.split_once('\n')?.1.split_once("\ninput:\n"))
    else {
        let summary =
            log.lines().find_map(|line| line.strip_prefix("SUMMARY: ")).unwrap_or("it died");
        failure.reason =
            panic.map_or(summary.to_owned(), |it| format!("panicked at {}", it.trim_end()));
        return failure;
    };
    let (name, reason) = head.split_once(": ").unwrap_or(("", head));
    (failure.verdict, failure.reason) = (
        if name == Verdict::WrongAnswer.name() { Verdict::WrongAnswer } else { verdict },
        reason.to_owned(),
    );
    let mut rest = rest.strip_suffix('\n').unwrap_or(rest);
    let mut cut = |mark: &str| {
        rest.rfind(&format!("\n{mark}")).map(|at| {
            let after = &rest[at + 1 + mark.len()..];
            rest = &rest[..=at];
            after
        })
    };
    failure.actual = cut("actual:\n").map(str::to_owned);
    failure.expected = cut("expected (")
        .and_then(|it| it.split_once("):\n"))
        .map(|(basis, answer)| (basis.to_owned(), answer.to_owned()));
    Failure { input: Some(rest.to_owned()), ..failure }
}

fn last_lines(log: &str) -> String {
    let lines: Vec<_> = log.lines().collect();
    lines[lines.len().saturating_sub(30)..].join("\n")
}

/// Whether it succeeded, and the end of its stderr. Ctrl-C is passed on to all that it started.
fn finish(command: &mut Command) -> Result<(bool, String), Fault> {
    let trouble = |error| Fault::new(format!("cannot run cargo: {error}"));
    let mut child = command
        .stdin(Stdio::null())
        .stdout(Stdio::null())
        .stderr(Stdio::piped())
        .process_group(0)
        .spawn()
        .map_err(trouble)?;
    let mut stderr = child.stderr.take().expect("it is piped");
    let reader = std::thread::spawn(move || {
        let mut log = Vec::new();
        while stderr
            .by_ref()
            .take(LOG_KEPT as u64)
            .read_to_end(&mut log)
            .is_ok_and(|length| length > 0)
        {
            log.drain(..log.len().saturating_sub(LOG_KEPT));
        }
        log
    });
    let mut signals =
        [Signal::INT].into_iter().map(Some).chain([None; 100]).chain([Some(Signal::KILL)]);
    while !reader.is_finished() {
        if let Some(signal) = interrupted().then(|| signals.next()).flatten().flatten() {
            let _ = kill_process_group(Pid::from_child(&child), signal);
        }
        std::thread::sleep(Duration::from_millis(20));
    }
    let log = reader.join().unwrap_or_default();
    Ok((child.wait().map_err(trouble)?.success(), String::from_utf8_lossy(&log).into_owned()))
}
