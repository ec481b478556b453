//! `test`: the same quick checks on every commit.

mod ci;

use std::time::{Duration, Instant};

use hardcase_core::{Answerer, Finding, Schedule, Verdict};
use hardcase_harness::disk::{cannot_write, write_whole};
use hardcase_harness::suite::{Arena, Build, Role};
use hardcase_harness::{Hunt, Inputs, Uncovered};

use serde_json::json;

use super::{Status, findings};
use crate::args::Test;
use crate::error::{Error, Result};
use crate::open::Opened;
use crate::ui::{BAD, Console, GOOD, Progress, caveats_in_brief, caveats_json, plain};

/// Beyond the stored ones, where each input starts a process.
const CASES_FOR_A_PROGRAM: u64 = 300;
const SEARCH_TIME: Duration = Duration::from_secs(10);

struct Check {
    problem: String,
    name: String,
    /// The file to annotate.
    file: Option<String>,
    time: Duration,
    failure: Option<String>,
}

pub fn run(problems: &[Opened], args: &Test, console: &Console) -> Result<Status> {
    let (mut checks, started) = (Vec::new(), Instant::now());
    for opened in problems {
        let _progress = Progress::waiting(&opened.subject.name);
        checks.extend(check_problem(opened, args, console)?);
    }
    let failed: Vec<_> = checks.iter().filter(|it| it.failure.is_some()).collect();
    if let Some(path) = &args.junit {
        write_whole(path, ci::junit(&checks)?.as_bytes()).map_err(cannot_write(path))?;
    }
    let annotations = failed
        .iter()
        .filter(|_| std::env::var_os("GITHUB_ACTIONS").is_some_and(|it| it == "true"))
        .map(|it| ci::annotation(it));
    let seconds = started.elapsed().as_secs_f64();
    let caveats = Vec::from_iter(problems.iter().flat_map(|opened| opened.caveats.clone()));
    let page = || {
        let lines = checks.iter().map(|it| match &it.failure {
            None => format!(
                "{GOOD}ok{GOOD:#}      {}\n",
                plain(&format!("{}: {}", it.problem, it.name))
            ),
            // The bar keeps a program's output from being read as a workflow command.
            Some(why) => format!(
                "{BAD}FAILED{BAD:#}  {}\n",
                plain(&format!("{}: {}\n{}", it.problem, it.name, why.trim_end()))
                    .replace('\n', "\n  | ")
            ),
        });
        String::from_iter(lines.chain(annotations))
            + &format!(
                "{} of {} checks failed, in {seconds:.1} s{}\n",
                failed.len(),
                checks.len(),
                caveats_in_brief(&caveats)
            )
    };
    console.result(page, || {
        let checks = checks.iter().map(|it| {
            json!({
                "problem": it.problem,
                "name": it.name,
                "failure": it.failure,
            })
        });
        json!({
            "seed": args.seed,
            "seconds": seconds,
            "failed": failed.len(),
            "caveats": caveats_json(&caveats),
            "checks": Vec::from_iter(checks),
        })
    });
    Ok(Status::finding_if(!failed.is_empty()))
}

fn check_problem(opened: &Opened, args: &Test, console: &Console) -> Result<Vec<Check>> {
    let (subject, jobs) = (&opened.subject, args.jobs.count());
    let check = |name: String, file, started: Instant, failure| Check {
        problem: subject.name.clone(),
        name,
        file,
        time: started.elapsed(),
        failure,
    };
    // A built-in problem's programs would take minutes to compile.
    let contenders = if opened.own_paths().any(|it| it.exists()) {
        opened.contenders(&[], jobs, console)?
    } else {
        Vec::new()
    };
    let solver = subject.solver.as_deref().or(subject.oracle.as_deref());
    let solver = solver.map_or_else(|| subject.require_solver(), Ok)?;
    let started = Instant::now();
    let failure = verify(opened, solver, args)?;
    let file = contenders
        .first()
        .filter(|_| opened.solution.is_some())
        .map(|it| it.path.display().to_string());
    let mut checks = vec![check(
        "samples, regressions and generated inputs".to_owned(),
        file,
        started,
        failure.map(|it| it.to_string()),
    )];
    let lax = opened.caveats.iter().filter(|caveat| caveat.kind == Uncovered::LaxChecker);
    for failure in lax.map(|caveat| caveat.message.clone()).chain(opened.failed_self_tests()?) {
        checks.push(check(
            "validators and checkers".to_owned(),
            None,
            Instant::now(),
            Some(failure),
        ));
    }
    if contenders.is_empty() || checks[0].failure.is_some() {
        return Ok(checks);
    }

    let arena = Arena {
        subject,
        plain: &opened.plain,
        contenders: &contenders,
        mutants: &[],
        seed: args.seed,
        jobs,
        watch: &|_| {},
    };
    let built =
        Build { arena, most_tests: 40, search_time: SEARCH_TIME, earlier_killers: Vec::new() }
            .run()?;
    for contender in &contenders {
        let (name, started) = (contender.program.name(), Instant::now());
        let is_slow = |verdict| verdict == Verdict::TimeLimit;
        let failure = if contender.role == Role::Right {
            built.failures.iter().find(|it| it.0 == name).map(|it| it.2.to_string())
        } else {
            let verdicts: Vec<_> = arena
                .row(contender, &built.tests)?
                .cells
                .into_iter()
                .flatten()
                .filter_map(|it| it.verdict)
                .collect();
            let is_expected =
                verdicts.iter().any(|&it| is_slow(it) == (contender.role == Role::Slow));
            (!is_expected).then(|| {
                verdicts.first().map_or("it passes every test".to_owned(), |it| {
                    format!("its verdict is `{}`", it.name())
                })
            })
        };
        checks.push(check(
            format!("{name} is {}", contender.role.name()),
            Some(contender.path.display().to_string()),
            started,
            failure,
        ));
    }
    Ok(checks)
}

fn verify(opened: &Opened, solver: &dyn Answerer, args: &Test) -> Result<Option<Finding>> {
    let subject = &opened.subject;
    if subject.generator.is_none() {
        // Building the suite replays what is stored.
        return Ok(None);
    }
    let in_process = !solver.is_program() && !opened.own_paths().any(|it| it.exists());
    let schedule = if in_process { Schedule::IN_PROCESS } else { Schedule::SLOW_START };
    let (programs, inputs) = ([solver], Inputs::Random { seed: args.seed, schedule });
    let most_cases =
        Some(subject.stored_inputs() + schedule.first_round().max(CASES_FOR_A_PROGRAM));
    let hunt =
        Hunt { jobs: args.jobs.count(), most_cases, ..Hunt::new(subject, &programs, inputs) };
    let mut report = hunt.run()?;
    if hardcase_harness::interrupted() {
        return Err(Error::new("interrupted"));
    }
    let Some(found) = report.found.pop().flatten() else {
        return Ok(report.tally.require_evidence(subject).map(|()| None)?);
    };
    let exhibit = match &opened.solution {
        Some(program) => {
            findings::examine([subject, &opened.plain], program, found, String::new())?
        }
        None => Some(findings::shrink(subject, solver, found, String::new())),
    };
    Ok(exhibit.map(|exhibit| exhibit.shrunk.finding))
}
