//! `run`: a program on its samples.

use std::fmt::Write;
use std::io::IsTerminal;

use clap::Parser;
use hardcase_harness::commands::Problem;
use hardcase_harness::commands::run::{self, Options, Ran, RanTest};

use super::{App, Result, Status};
use crate::args::{Args, Command, Run};
use crate::ui::{
    BAD, GOOD, HEADING, Table, counted, dialogue, difference, excerpt, grouped, labelled,
    near_miss, plain, streams,
};

pub fn run(app: &App, args: &Run) -> Result<Status> {
    // While it waits for input, Ctrl-C must just end it.
    if !args.paths.iter().any(|path| path.as_os_str() == "-") {
        app.catch_interrupts();
    } else if std::io::stdin().is_terminal() {
        let keys = if cfg!(windows) { "Ctrl-Z and Enter" } else { "Ctrl-D" };
        app.console
            .announce(&format!("Type the input, and end it with {keys} on a line of its own.\n"));
    }
    let options = Options {
        program: &args.program,
        build: args.compile.compiling()?.options,
        paths: &args.paths,
        edits: args.overrides.edits(),
        starts_plainly: args.overrides.no_fork_server,
        problem_in,
    };
    let ran = run::run(&app.workspace, &options)?;
    app.console.result(|| page(&ran), &ran);
    Ok(app.status(ran.failed > 0))
}

fn problem_in(command_line: &str) -> Option<Problem> {
    match Args::try_parse_from(shlex::split(command_line)?).ok()?.command {
        Command::Stress(args) => Some(args.choice.problem()),
        Command::Shrink(args) => Some(args.choice.problem()),
        Command::Verify(args) => Some(args.overrides.on(args.problems.last()?)),
        _ => None,
    }
}

/// The table comes last, where it stays on the screen.
fn page(Ran { program, passed, failed, unchecked, interrupted, tests }: &Ran) -> String {
    let most = tests.iter().filter_map(|test| test.exchanges).max();
    let headings =
        ["test", "verdict", "seconds", "MiB", "exchanges", "the interactor's last words"];
    let columns = if most.is_some() { headings.len() } else { 4 };
    let mut table = Table::new(&headings[..columns]);
    for test in tests {
        let seconds = format!("{:.3}", test.cpu_seconds);
        let mebibytes = format!("{:.1}", test.memory_bytes as f64 / f64::from(1 << 20));
        let exchanges = test.exchanges.map(grouped).unwrap_or_default();
        let words = test.last_words.clone().unwrap_or_default();
        let cells =
            [test.name.clone(), test.verdict.to_owned(), seconds, mebibytes, exchanges, words];
        table.row(cells.into_iter().take(columns));
    }
    let mut page = String::from_iter(tests.iter().map(details)) + &table.render();
    let (style, all) = (if *failed > 0 { BAD } else { GOOD }, counted(tests.len() as u64, "test"));
    let outcome =
        if passed + failed == 0 { "ran on".to_owned() } else { format!("passed {passed} of") };
    let _ = write!(page, "{style}{} {outcome} {all}{style:#}", plain(program));
    for (&count, what) in [(failed, "failed"), (unchecked, "could not be checked")] {
        if count > 0 {
            let _ = write!(page, ", {count} {what}");
        }
    }
    page.extend(most.map(|most| format!(", with at most {}", counted(most, "exchange"))));
    page + if *interrupted { ", interrupted\n" } else { "\n" }
}

fn details(test: &RanTest) -> String {
    let name = plain(&test.name);
    let Some(finding) = &test.finding else {
        let Some(output) = &test.output else { return String::new() };
        let shown = excerpt("output", output, 0);
        return format!("{HEADING}no answer to compare with: {name}{HEADING:#}\n{shown}\n");
    };
    let mut shown = format!("{BAD}{}{BAD:#}{HEADING}: {name}{HEADING:#}\n", test.verdict);
    shown += &excerpt("input", &finding.input, 0);
    if let Some(transcript) = &finding.transcript {
        shown += &excerpt("dialogue", &dialogue(transcript), usize::MAX);
    }
    let both = finding.expected.as_ref().map(|known| &known.answer).zip(finding.actual.as_ref());
    match both {
        Some((expected, actual)) => shown += &difference(expected, actual),
        None => shown.extend(finding.actual.iter().map(|actual| excerpt("actual", actual, 0))),
    }
    shown += &(streams(finding) + &labelled("why", &finding.reason));
    if let Some(hint) = both.and_then(|(expected, actual)| near_miss(expected, actual)) {
        shown += &labelled("hint", hint);
    }
    shown + "\n"
}
