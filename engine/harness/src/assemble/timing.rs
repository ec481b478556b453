//! The time limit of a package that states none.

use std::time::Duration;

use hardcase_core::{ExampleKind, Fault, Fill, Method, Recipe, Size, Source, Subject};
use hardcase_disk::Loaded;
use hardcase_package::{Blueprint, TimeLimit, discover};
use hardcase_run::{Limits, Program, Request};

use super::parts::{Builder, contents};

const LONGEST_RIGHT_RUN: Duration = Duration::from_secs(60);
/// A generated input that takes longer has found a flaw, and says nothing of the limit.
const LONGEST_GENERATED_RUN: Duration = Duration::from_secs(4);
const FULL_SIZE_INPUTS: u64 = 3;

/// Whether it has neither a stated limit nor tests to derive one from.
pub(super) fn is_estimated(blueprint: &Blueprint) -> bool {
    let (tests, _) =
        blueprint.data.as_deref().and_then(|data| discover(data).ok()).unwrap_or_default();
    let samples = blueprint.examples.iter().filter(|example| example.kind == ExampleKind::Sample);
    matches!(blueprint.time_limit, TimeLimit::Derived { .. }) && tests.len() <= samples.count()
}

/// Samples are too small to time anything by. If they are all that there is, `subject` makes
/// full-size inputs to stand in for the tests.
pub(super) fn slowest_right_run(
    builder: &Builder,
    blueprint: &Blueprint,
    subject: &Subject,
) -> Result<Duration, Fault> {
    let (tests, _) =
        blueprint.data.as_deref().and_then(|data| discover(data).ok()).unwrap_or_default();
    let stored = tests.iter().map(|test| Ok((Loaded::text(&test.input)?.bytes, LONGEST_RIGHT_RUN)));
    let mut inputs = stored.collect::<Result<Vec<_>, Fault>>()?;
    let generator = subject.generator.as_ref().filter(|_| is_estimated(blueprint));
    inputs.extend(generator.into_iter().flat_map(|generator| {
        (0..FULL_SIZE_INPUTS).filter_map(|seed| {
            let is_family = seed == 0 && !generator.families().is_empty();
            let method = if is_family { Method::Family(0) } else { Method::General };
            let recipe = Recipe { method, fill: if seed == 1 { Fill::Full } else { Fill::One } };
            let made = generator.require(&mut Source::random(seed, Size::Max), recipe).ok()?;
            Some((made.input, LONGEST_GENERATED_RUN))
        })
    }));
    let sources = blueprint.timed.iter().map(contents).collect::<Result<Vec<_>, _>>()?.concat();
    let key = sources.iter().chain(inputs.iter().map(|(input, _)| input)).map(Vec::as_slice);
    let context = &builder.context;
    let seconds = context.host.remembered([b"time".as_slice()].into_iter().chain(key), || {
        let built = context.map(&blueprint.timed, |code| Ok(builder.build(code).ok()))?;
        context.say("timing the accepted programs");
        let runs =
            built.iter().flatten().flat_map(|built| inputs.iter().map(move |it| (built, it)));
        let times = context.map(&Vec::from_iter(runs), |&(built, (input, time))| {
            let limits = Limits { time: *time, memory: blueprint.memory_limit };
            let run = Program::new(built.clone().plain(), limits).run(Request::reading(input))?;
            Ok(if run.exit.is_ok() || *time == LONGEST_RIGHT_RUN { run.cpu } else { *time / 4 })
        })?;
        Ok(times.into_iter().max().unwrap_or_default().as_secs_f64().to_string())
    })?;
    Ok(Duration::try_from_secs_f64(seconds.parse().unwrap_or(0.0)).unwrap_or_default())
}
