//! A short verification for a crate's own tests, which needs none of the harness.

use std::sync::mpsc;

use crate::fault::Fault;
use crate::problem::Problem;
use crate::schedule::Schedule;
use crate::shrink::{Provenance, Shrinker};
use crate::source::{Source, derive_seed};
use crate::subject::Subject;
use crate::text::printable;

/// As on a judge. A test's own thread has too little for a deep recursion.
const STACK_BYTES: usize = 256 << 20;

/// The body of a `#[test]`: tries the solver of `P` on its stored inputs, and on about 4,000
/// seeded ones from tiny up to full size.
///
/// # Panics
/// With the smallest failing input, if the solver is wrong; or if it hangs, or another part is at
/// fault.
pub fn assert_verified<P: Problem>() {
    let (done, results) = mpsc::channel();
    let hung = done.clone();
    let subject = Subject::of::<P>().guarded(move |it| _ = hung.send(Ok(Some(it.to_string()))));
    let search = move || _ = done.send(first_failure(&subject));
    std::thread::Builder::new().stack_size(STACK_BYTES).spawn(search).expect("a thread starts");
    match results.recv().expect("the search panicked") {
        Ok(None) => {}
        Ok(Some(failure)) => panic!("{failure}"),
        Err(Fault { message, input, .. }) => {
            panic!("{message}\n{}", printable(&input.unwrap_or_default()))
        }
    }
}

fn first_failure(subject: &Subject) -> Result<Option<String>, Fault> {
    let (solver, generator) = (subject.require_solver()?, subject.require_generator()?);
    let failure = |input: &[u8], known, provenance| {
        let finding = subject.trial(solver, input, known)?.into_finding();
        Ok(finding.map(|it| Shrinker::new(subject, solver).shrink(it, provenance).finding))
    };
    for example in &subject.examples {
        let tried = failure(&example.input, example.reference(), None);
        if let Some(finding) =
            tried.map_err(|fault: Fault| fault.after(format!("{}: ", example.path)))?
        {
            return Ok(Some(format!("{finding}first seen on: {}", example.path)));
        }
    }
    let (schedule, families) = (Schedule::IN_PROCESS, generator.families().len());
    // The round is always finished, so nothing need come out of turn.
    for index in (0..schedule.first_round()).filter(|&index| !schedule.is_scout(index)) {
        let (seed, (size, recipe)) = (derive_seed(0, index), schedule.slot(index, families));
        let made = generator.require(&mut Source::random(seed, size), recipe)?;
        subject.require_fair(&made.input)?;
        let provenance = Provenance::seeded(seed, size, recipe);
        if let Some(finding) = failure(&made.input, made.reference(), Some(provenance))? {
            return Ok(Some(finding.to_string()));
        }
    }
    Ok(None)
}
