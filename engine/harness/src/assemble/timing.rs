//! The time limit of a package that states none.

use std::time::Duration;

use hardcase_core::{
    ExampleKind, Fault, Fill, Generator, Method, Recipe, Reply, Size, Source, Subject, Verdict,
    fingerprint,
};
use hardcase_disk::Loaded;
use hardcase_package::{Blueprint, TimeLimit, discover};
use hardcase_run::{Limits, Program, Request};

use super::builder::Builder;
use super::parts::{Parts, contents};

const LONGEST_RIGHT_RUN: Duration = Duration::from_secs(60);
/// A generated input that takes longer has found a flaw, and says nothing of the limit.
const LONGEST_GENERATED_RUN: Duration = Duration::from_secs(4);

/// Whether it has neither a stated limit nor tests to derive one from.
pub(super) fn is_estimated(blueprint: &Blueprint) -> bool {
    let (tests, _) =
        blueprint.data.as_deref().and_then(|data| discover(data).ok()).unwrap_or_default();
    let samples = blueprint.examples.iter().filter(|example| example.kind == ExampleKind::Sample);
    matches!(blueprint.time_limit, TimeLimit::Derived { .. }) && tests.len() <= samples.count()
}

fn full_size_inputs(generator: &dyn Generator) -> Vec<Vec<u8>> {
    let general = Method::General;
    let first = if generator.families().is_empty() { general } else { Method::Family(0) };
    let recipes = (0..).zip([(first, Fill::One), (general, Fill::Full), (general, Fill::One)]);
    let made = recipes.filter_map(|(seed, (method, fill))| {
        generator.require(&mut Source::random(seed, Size::Max), Recipe { method, fill }).ok()
    });
    made.map(|own| own.input).collect()
}

/// Samples are too small to time anything by. If they are all that there is, `subject` makes
/// full-size inputs to stand in for the tests.
pub(super) fn slowest_right_run(
    builder: &Builder,
    parts: &Parts,
    blueprint: &Blueprint,
    subject: &Subject,
) -> Result<Duration, Fault> {
    let (tests, _) =
        blueprint.data.as_deref().and_then(|data| discover(data).ok()).unwrap_or_default();
    let (mut inputs, mut seen) = (Vec::new(), std::collections::HashSet::new());
    for test in &tests {
        let input = Loaded::text(&test.input)?.bytes;
        let answer = test.answer.as_deref().filter(|_| parts.referee.is_some());
        let answer = answer.map(Loaded::text).transpose()?.map(|file| file.bytes);
        inputs.extend(seen.insert(fingerprint(&input)).then_some((
            input,
            answer,
            LONGEST_RIGHT_RUN,
        )));
    }
    let generator = subject.generator.as_ref().filter(|_| is_estimated(blueprint));
    let generated = generator.into_iter().flat_map(|generator| full_size_inputs(&**generator));
    inputs.extend(generated.map(|input| (input, None, LONGEST_GENERATED_RUN)));
    let sources = blueprint.timed.iter().map(contents).collect::<Result<Vec<_>, _>>()?.concat();
    let key = sources.iter().chain(inputs.iter().map(|(input, ..)| input)).map(Vec::as_slice);
    let context = &builder.context;
    let seconds = context.host.remembered([b"time".as_slice()].into_iter().chain(key), || {
        let built = context.map(&blueprint.timed, |code| Ok(builder.build(code).ok()))?;
        context.say("timing the accepted programs");
        let programs = Vec::from_iter(built.into_iter().flatten().map(|built| {
            let limits = Limits { time: LONGEST_RIGHT_RUN, memory: blueprint.memory_limit };
            super::answering(
                Program::new(built.plain(), limits).before(parts.referee.clone()),
                blueprint,
            )
        }));
        let runs = programs.iter().flat_map(|program| inputs.iter().map(move |it| (program, it)));
        let times = context.map(&Vec::from_iter(runs), |&(program, (input, answer, time))| {
            let request = Request { time: Some(*time), ..Request::reading(input) };
            let played = match program.play(request, answer.as_deref()) {
                Err(_) if *time == LONGEST_GENERATED_RUN => return Ok(Duration::ZERO),
                played => played?,
            };
            let is_slow = matches!(played.reply, Reply::Failed { verdict: Verdict::TimeLimit, .. });
            Ok(if is_slow && *time == LONGEST_GENERATED_RUN {
                *time / 4
            } else {
                played.observed.cpu
            })
        })?;
        Ok(times.into_iter().max().unwrap_or_default().as_secs_f64().to_string())
    })?;
    Ok(Duration::try_from_secs_f64(seconds.parse().unwrap_or(0.0)).unwrap_or_default())
}
