//! Shrinks an input that kills its fuzz target, by starting the target again after each death.

use std::time::Duration;

use hardcase_core::{Fault, Finding, Script, Verdict};

use super::{CargoFuzz, Failure};
use hardcase_disk::{cannot_write, scratch_folder};

/// A candidate that takes this long stands in for one that hangs or fills the memory.
const PATIENCE: Duration = Duration::from_millis(200);
const MOST_DEATHS: usize = 80;

impl CargoFuzz {
    /// The simplest input found on which the solver meets `verdict` under the full limits, as it
    /// does on `input`.
    pub fn shrink_fatal(
        &self,
        target: &str,
        input: &[u8],
        verdict: Verdict,
    ) -> Result<Vec<u8>, Fault> {
        let mut script =
            Script { input: input.to_vec(), patience: Some(PATIENCE), ..Script::default() };
        let mut simpler = Vec::new();
        for _ in 0..MOST_DEATHS {
            let Some(Failure {
                finding: Finding { verdict: met, .. }, fatal_call: Some(call), ..
            }) = self.play(target, &script)?
            else {
                break;
            };
            script.first_call = call.number + 1;
            if met == verdict || (met, verdict) == (Verdict::TimeLimit, Verdict::MemoryLimit) {
                script.fatal_calls.push(call.number);
                simpler.extend((call.number > 0).then_some(call.input));
            }
        }
        // The shrinker may have started afresh from a longer input.
        simpler.retain(|it| it.len() <= input.len());
        simpler.sort_by_key(|it| std::cmp::Reverse(it.len()));
        let is_confirmed = |input: &Vec<u8>| {
            let alone = Script { input: input.clone(), ..Script::default() };
            matches!(self.play(target, &alone), Ok(Some(failure)) if failure.finding.verdict == verdict)
        };
        let confirmed = match simpler.split_last() {
            Some((last, others)) if !is_confirmed(last) => {
                &others[..others.partition_point(is_confirmed)]
            }
            _ => &simpler,
        };
        Ok(confirmed.last().map_or(input, Vec::as_slice).to_vec())
    }

    fn play(&self, target: &str, script: &Script) -> Result<Option<Failure>, Fault> {
        if self.cancel.is_cancelled() {
            return Ok(None);
        }
        let scratch = scratch_folder()?;
        let scratch = scratch.path();
        // Any bytes that make a case lead the target to the script.
        let bytes = scratch.join("bytes");
        script
            .write(scratch)
            .and_then(|()| std::fs::write(&bytes, [0; 64]))
            .map_err(cannot_write(scratch))?;
        let mut command = self.run(target, &[&bytes], scratch);
        command.args(script.patience.map(|_| "-timeout=60"));
        Ok(Failure::read(&self.finish(&mut command, scratch)?, scratch))
    }
}
