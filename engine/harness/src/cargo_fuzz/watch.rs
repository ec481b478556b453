//! Runs cargo to its end, and follows what libFuzzer says on the way.

use std::io::{self, BufRead, BufReader, Read};

use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use hardcase_core::{Cancel, Fault};
use hardcase_run::{Group, Janitor};

/// Of a run's stderr. Any report is at its end.
const TAIL_KEPT: usize = 256 << 10;
/// Between Ctrl-C and killing what has not stopped.
const GRACE: Duration = Duration::from_secs(2);

#[derive(Debug, Default)]
pub(super) struct Log {
    pub(super) ended_well: bool,
    pub(super) was_interrupted: bool,
    pub(super) tail: String,
    pub(super) cases: u64,
    /// Each growth of coverage: when, and to how many edges.
    pub(super) coverage: Vec<(Duration, u64)>,
}

impl Log {
    fn follow(stderr: impl Read) -> Self {
        let (started, mut log, mut stderr) =
            (Instant::now(), Self::default(), BufReader::new(stderr));
        let mut line = Vec::new();
        while (&mut stderr)
            .take(TAIL_KEPT as u64)
            .read_until(b'\n', &mut line)
            .is_ok_and(|length| length > 0)
        {
            log.note(&String::from_utf8_lossy(&line), started.elapsed());
            line.clear();
        }
        log
    }

    fn note(&mut self, line: &str, time: Duration) {
        let after = |label| line.split_once(label)?.1.split_whitespace().next()?.parse().ok();
        // A target that is killed prints no totals, so the count of each line is taken too.
        if let Some(edges) = after(" cov: ").filter(|_| line.starts_with('#')) {
            self.cases = after("#").unwrap_or(self.cases);
            if self.coverage.last().is_none_or(|point| edges > point.1) {
                self.coverage.push((time, edges));
            }
        }
        self.cases = after("stat::number_of_executed_units:").unwrap_or(self.cases);
        self.tail += line;
        if self.tail.len() > 2 * TAIL_KEPT {
            self.tail.drain(..self.tail.floor_char_boundary(TAIL_KEPT));
        }
    }

    /// The last lines, for an error message.
    pub(super) fn end(&self) -> String {
        let lines: Vec<_> = self.tail.lines().collect();
        lines[lines.len().saturating_sub(30)..].join("\n")
    }
}

pub(super) fn cannot_run_cargo(error: io::Error) -> Fault {
    Fault::new(format!("cannot run cargo: {error}"))
}

/// Ctrl-C is passed on to all that `command` started. If hardcase is killed, the janitor ends
/// them and removes `scratch`.
pub(super) fn finish(
    command: &mut Command,
    janitor: &Janitor,
    cancel: &Cancel,
    scratch: &Path,
) -> Result<Log, Fault> {
    command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::piped());
    let mut group = Group::spawn(command).map_err(cannot_run_cargo)?;
    janitor.tell(group.leader.id(), Some(scratch));
    let stderr = group.leader.stderr.take().expect("it is piped");
    let reader = std::thread::spawn(|| Log::follow(stderr));
    let mut interrupted = None::<Instant>;
    while !reader.is_finished() {
        match interrupted {
            None if cancel.is_cancelled() => {
                group.interrupt();
                interrupted = Some(Instant::now());
            }
            Some(since) if since.elapsed() > GRACE => group.kill(),
            _ => {}
        }
        std::thread::sleep(Duration::from_millis(20));
    }
    janitor.tell(group.leader.id(), None);
    let ended_well = group.leader.wait().map_err(cannot_run_cargo)?.success();
    Ok(Log {
        ended_well,
        was_interrupted: cancel.is_cancelled(),
        ..reader.join().unwrap_or_default()
    })
}

#[cfg(test)]
mod tests {
    use super::Log;

    #[test]
    fn a_killed_run_still_has_its_counts() {
        let lines = "#2\tINITED cov: 5 ft: 6\n#9\tNEW    cov: 8 ft: 9\n#64\tpulse  cov: 8 ft: 9\n";
        let log = Log::follow(lines.as_bytes());
        assert_eq!(
            (log.cases, Vec::from_iter(log.coverage.iter().map(|it| it.1))),
            (64, vec![5, 8])
        );
    }
}
