//! `test`: the same quick checks on every commit.

mod ci;

use std::time::{Duration, Instant};

use hardcase_harness::Part;
use hardcase_harness::checks::Check;
use serde_json::json;

use super::{App, Result, Status};
use crate::args::Test;
use crate::ui::{BAD, GOOD, caveats_in_brief, caveats_json, plain};

pub fn run(app: &App, args: &Test) -> Result<Status> {
    let (mut checks, mut caveats, started) = (Vec::new(), Vec::new(), Instant::now());
    let done = app.named_or_all(&args.problems).iter().try_for_each(|name| {
        let mut assembly = app.open_named(name, &args.overrides, Part::ALL)?;
        let (junit, problem) = (args.junit.clone(), name.clone());
        app.watch_for_a_hang(&mut assembly, move |hang| {
            let (name, failure) = ("the solver ends".to_owned(), Some(hang.finding.to_string()));
            let check = Check { problem, name, file: None, time: Duration::ZERO, failure };
            junit
                .iter()
                .for_each(|path| _ = ci::write_junit(path, std::slice::from_ref(&check), false));
        });
        caveats.extend(assembly.caveats.clone());
        assembly.check(args.seed, args.time, &mut checks)
    });
    let is_interrupted = app.context.is_cancelled();
    done.or_else(|fault| is_interrupted.then_some(()).ok_or(fault))?;
    args.junit.as_deref().map(|path| ci::write_junit(path, &checks, is_interrupted)).transpose()?;

    let failed = Vec::from_iter(checks.iter().filter(|check| check.failure.is_some()));
    let seconds = started.elapsed().as_secs_f64();
    let page = || {
        let is_on_github = std::env::var_os("GITHUB_ACTIONS").is_some_and(|value| value == "true");
        let annotations = failed.iter().filter(|_| is_on_github).map(|check| ci::annotation(check));
        let (lines, brief) = (
            String::from_iter(checks.iter().map(line).chain(annotations)),
            caveats_in_brief(&caveats),
        );
        let stop = if is_interrupted { ", interrupted" } else { "" };
        format!(
            "{lines}{} of {} checks failed, in {seconds:.1} s{stop}{brief}\n",
            failed.len(),
            checks.len()
        )
    };
    app.console.result(page, || {
        let checks = checks.iter().map(|check| json!({ "problem": check.problem, "name": check.name, "failure": check.failure }));
        json!({
            "seed": args.seed,
            "seconds": seconds,
            "failed": failed.len(),
            "interrupted": is_interrupted,
            "caveats": caveats_json(&caveats),
            "checks": Vec::from_iter(checks),
        })
    });
    Ok(app.status(!failed.is_empty()))
}

fn line(Check { problem, name, failure, .. }: &Check) -> String {
    let Some(why) = failure else {
        return format!("{GOOD}ok{GOOD:#}      {}\n", plain(&format!("{problem}: {name}")));
    };
    // The bar keeps a program's output from being read as a workflow command.
    let words = plain(&format!("{problem}: {name}\n{}", why.trim_end())).replace('\n', "\n  | ");
    format!("{BAD}FAILED{BAD:#}  {words}\n")
}
