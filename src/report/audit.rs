//! Stored audits: one table for the sign-off, and for each problem its programs against its tests.

use hardcase_package::Format;
use maud::{Markup, html};
use serde_json::Value;

use super::words;
use crate::ui::counted;

/// One thing that a head judge looks at.
struct Point {
    /// For the table of all problems.
    brief: String,
    /// `None` if there was nothing to go by.
    is_good: Option<bool>,
    lines: Vec<String>,
}

type Reading = fn(&Value) -> Point;

const POINTS: [(&str, Reading); 7] = [
    ("Programs", programs),
    ("Tests", tests),
    ("Time", time),
    ("Limits", limits),
    ("Answers", answers),
    ("Statement and judges", weaknesses),
    ("Stale", staleness),
];

fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// It is good if it has no `lines`.
fn listing(lines: Vec<String>, good: &str, bad: impl FnOnce(u64) -> String) -> Point {
    let brief = if lines.is_empty() { good.to_owned() } else { bad(lines.len() as u64) };
    Point { brief, is_good: Some(lines.is_empty()), lines }
}

fn programs(audit: &Value) -> Point {
    let all = items(&audit["programs"]);
    let lines = all.iter().filter(|program| program["as_expected"] != true).map(|program| {
        let surprise =
            items(&program["surprises"]).first().map_or(result(program).to_owned(), words);
        format!("{} {surprise}", words(&program["program"]))
    });
    listing(lines.collect(), &format!("{} as meant", all.len()), |count| {
        format!("{count} not as meant")
    })
}

fn tests(audit: &Value) -> Point {
    let all = items(&audit["tests"]);
    let flaws = all.iter().filter_map(|test| {
        let (kind, why) = ["invalid", "wrong_answer_file"]
            .into_iter()
            .find_map(|kind| Some((kind, test[kind].as_str()?)))?;
        Some(format!("{}: {}: {why}", words(&test["name"]), kind.replace('_', " ")))
    });
    let empty = items(&audit["subtasks"]).iter().filter(|subtask| subtask["tests"] == 0);
    let empty =
        empty.map(|subtask| format!("no test fits the subtask {}", words(&subtask["name"])));
    listing(flaws.chain(empty).collect(), &all.len().to_string(), |count| counted(count, "flaw"))
}

fn time(audit: &Value) -> Point {
    let [limit, right, slow, proposed] =
        ["time_limit", "right_seconds", "slow_seconds", "proposed_time_limit"]
            .map(|field| audit[field].as_f64());
    let Some((limit, right)) = limit.zip(right) else {
        return Point { brief: "no right program".to_owned(), is_good: None, lines: Vec::new() };
    };
    let (below, above) = Format::MARGINS;
    let mut lines = vec![format!("the right programs need up to {right:.2} s of {limit} s")];
    let bound = if audit["slow_cut_off"] == true { "more than " } else { "" };
    lines.extend(slow.map(|slow| format!("the quickest slow one needs {bound}{slow:.2} s")));
    let is_good = right * below <= limit && slow.is_none_or(|slow| slow >= limit * above);
    lines.extend(
        proposed.filter(|_| !is_good).map(|proposed| format!("the proposed limit is {proposed} s")),
    );
    Point {
        brief: format!("{:.0}% of {limit} s", right / limit * 100.0),
        is_good: Some(is_good),
        lines,
    }
}

fn limits(audit: &Value) -> Point {
    if audit["knows_limits"] != true && items(&audit["unreached"]).is_empty() {
        return Point { brief: "not known".to_owned(), is_good: None, lines: Vec::new() };
    }
    let lines = items(&audit["unreached"]).iter().map(|gap| match gap["nearest"].as_str() {
        Some(nearest) => format!(
            "{} is never {}: the nearest is {nearest}",
            words(&gap["field"]),
            words(&gap["limit"])
        ),
        None => format!("{} is in no test", words(&gap["field"])),
    });
    let mut point = listing(lines.collect(), "all reached", |count| format!("{count} not reached"));
    let remedy = "a test of your own in regressions/ joins every suite".to_owned();
    point.lines.extend((!point.lines.is_empty()).then_some(remedy));
    point
}

fn answers(audit: &Value) -> Point {
    let spread = &audit["large_answers"];
    let Some((different, tests)) = spread["different"].as_u64().zip(spread["tests"].as_u64())
    else {
        return Point { brief: "not measured".to_owned(), is_good: None, lines: Vec::new() };
    };
    let line = format!(
        "{} on {}, and a trivial one on {}",
        counted(different, "different answer"),
        counted(tests, "large test"),
        spread["trivial"]
    );
    let warning = spread["warning"].as_str().map(str::to_owned);
    Point {
        brief: format!("{different} on {tests}"),
        is_good: Some(warning.is_none()),
        lines: [line].into_iter().chain(warning).collect(),
    }
}

fn weaknesses(audit: &Value) -> Point {
    let lines = items(&audit["weaknesses"]).iter().map(|weakness| words(&weakness["reason"]));
    listing(lines.collect(), "no flaw found", |count| counted(count, "flaw"))
}

fn staleness(audit: &Value) -> Point {
    let suite = audit["stale"].as_str().map(|why| format!("{why}; run hardcase build"));
    let own = (audit["outdated"] == true).then(|| {
        "the problem or its tests have changed since this audit; run hardcase audit".to_owned()
    });
    let brief = if own.is_some() { "the audit" } else { "the suite" };
    listing(suite.into_iter().chain(own).collect(), "nothing", |_| brief.to_owned())
}

/// A line for each cell of the summary that needs a look.
pub fn red_cells(audits: &[Value]) -> Vec<String> {
    let done = audits.iter().filter(|audit| audit["error"].is_null());
    let cells = done.flat_map(|audit| POINTS.map(|(title, point)| (audit, title, point(audit))));
    let red = cells.filter(|(.., point)| point.is_good == Some(false));
    red.map(|(audit, title, point)| {
        format!("{}, {}: {}", words(&audit["problem"]), title.to_lowercase(), point.brief)
    })
    .collect()
}

pub fn summary(audits: &[Value]) -> Markup {
    html! {
        table.wide {
            tr { th { "Problem" } @for (title, _) in POINTS { th { (title) } } }
            @for (number, audit) in audits.iter().enumerate() {
                tr {
                    td { a href={ "#audit-" (number) } { (words(&audit["problem"])) } }
                    @if audit["error"].is_null() {
                        @for Point { brief, is_good, .. } in POINTS.map(|(_, point)| point(audit)) {
                            td.good[is_good == Some(true)].bad[is_good == Some(false)] { (brief) }
                        }
                    } @else {
                        td.bad colspan=(POINTS.len()) { "could not be checked" }
                    }
                }
            }
        }
    }
}

pub fn render(number: usize, audit: &Value) -> Markup {
    let (tests, programs) = (items(&audit["columns"]), items(&audit["programs"]));
    let talks = programs.iter().any(|program| program["most_exchanges"].is_number());
    html! {
        h2 id={ "audit-" (number) } { "Audit of " (words(&audit["problem"])) }
        @if audit["error"].is_null() {
            table.grid {
                tr {
                    th { "Program" } th {} th.number { "Seconds" } @if talks { th.number { "Exchanges" } }
                    @for (number, test) in (1..).zip(tests) { th title=(words(test)) { (number) } }
                }
                @for program in programs { (row(program, tests, talks)) }
            }
            p.quiet { "Green passed; Wrong, Crash, Time, Memory, Output; blank was not run." }
            @if !items(&audit["subtasks"]).is_empty() { (scores(items(&audit["subtasks"]), programs)) }
            dl {
                @for (title, Point { is_good, lines, .. }) in POINTS.map(|(title, point)| (title, point(audit))) {
                    @if !lines.is_empty() {
                        dt.bad[is_good == Some(false)] { (title) }
                        dd { @for line in lines { div { (crate::ui::plain(&line)) } } }
                    }
                }
            }
        } @else {
            pre { (words(&audit["error"])) }
        }
    }
}

fn scores(subtasks: &[Value], programs: &[Value]) -> Markup {
    let number = |value: &Value| value.as_f64().map(|own| own.to_string()).unwrap_or_default();
    html! {
        table {
            tr { th { "Subtask" } @for subtask in subtasks { th.number { (words(&subtask["name"])) } } }
            @for (title, field) in [("Points", "points"), ("Tests", "tests")] {
                tr.quiet { td { (title) } @for subtask in subtasks { td.number { (number(&subtask[field])) } } }
            }
            @for program in programs.iter().filter(|own| !items(&own["subtasks"]).is_empty()) {
                tr {
                    td { (words(&program["program"])) }
                    @for own in items(&program["subtasks"]) {
                        @let is_surprise = own["should_be_solved"].as_bool().is_some_and(|should| own["solved"] != should);
                        td.number.bad[is_surprise] title=(words(&own["verdict"])) { (number(&own["score"])) }
                    }
                }
            }
        }
    }
}

fn result(program: &Value) -> &'static str {
    let times_out = items(&program["verdicts"]).iter().any(|verdict| verdict == "time limit");
    match (program["role"].as_str(), program["as_expected"] == true) {
        (Some("borderline"), true) if times_out => "times out",
        (Some("right" | "borderline"), true) => "passes",
        (Some("right" | "borderline"), false) => "fails",
        (_, true) => "killed",
        (_, false) => "survives",
    }
}

fn row(program: &Value, tests: &[Value], talks: bool) -> Markup {
    let is_expected = program["as_expected"] == true;
    let longest =
        items(&program["cpu_seconds"]).iter().filter_map(Value::as_f64).fold(0.0, f64::max);
    html! {
        tr {
            td { (words(&program["program"])) }
            td.good[is_expected].bad[!is_expected] {
                @match program["score"].as_f64() {
                    Some(score) => { "scores " (score) },
                    None => (result(program)),
                }
            }
            td.number { (format!("{longest:.2}")) }
            @if talks { td.number { @if let Some(most) = program["most_exchanges"].as_u64() { (most) } } }
            @for (verdict, test) in items(&program["verdicts"]).iter().zip(tests) {
                @let title = format!("{}: {}", words(test), verdict.as_str().unwrap_or("not run"));
                @let initial = String::from_iter(words(verdict).to_uppercase().chars().take(1));
                @match verdict.as_str() {
                    None => td title=(title) {},
                    Some("passed") => td.passed title=(title) {},
                    Some(_) => td.failed title=(title) { (initial) },
                }
            }
        }
    }
}
