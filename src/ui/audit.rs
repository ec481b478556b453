//! An audit, for people and as JSON.

use std::fmt::Write;
use std::sync::Arc;

use hardcase_core::{Subject, Verdict};
use hardcase_harness::Weakness;
use hardcase_harness::suite::{Audited, Cell, Gap, Mutant, Row, SuiteTask, Survivor, TestReport};
use hardcase_package::Role;
use serde_json::{Value, json};

use super::scores::Scores;
use super::timing::Timing;
use super::{BAD, GOOD, HEADING, Table, counted, excerpt, plain, text};

pub struct AuditView<'a> {
    subject: &'a Subject,
    audited: &'a Audited,
    mutants: &'a [Arc<Mutant>],
    survivors: &'a [Survivor],
    weaknesses: &'a [Weakness],
    scores: Scores<'a>,
    seconds: f64,
}

fn letter(cell: &Option<Cell>) -> char {
    match cell.map(|cell| cell.mark.verdict) {
        None => '-',
        Some(None) => '.',
        Some(Some(verdict)) => verdict.name().to_uppercase().chars().next().unwrap_or('?'),
    }
}

pub(super) fn verdict_name(verdict: Option<Verdict>) -> &'static str {
    verdict.map_or("passed", Verdict::name)
}

fn remarks(test: &TestReport) -> impl Iterator<Item = String> {
    let remarks = [
        test.invalid.as_ref().map(|why| format!("invalid: {why}")),
        test.wrong_answer_file.as_ref().map(|why| format!("wrong answer file: {why}")),
        test.duplicate_of.as_ref().map(|first| format!("a duplicate of {first}")),
        test.untidy.as_ref().map(|why| format!("not in the exact layout: {why}")),
        test.lacks_answer_file.then(|| "no answer file".to_owned()),
        (test.unchecked && !test.lacks_answer_file)
            .then(|| "nothing could check its answer file".to_owned()),
    ];
    remarks.into_iter().flatten()
}

fn gap_line(Gap { field, is_upper, limit, nearest }: &Gap) -> String {
    match nearest {
        Some(nearest) => format!(
            "{field} is never {limit}: its {} is {nearest}",
            if *is_upper { "greatest" } else { "least" }
        ),
        None => format!("{field} is in no test"),
    }
}

fn weakness(Weakness { reason, input, output, .. }: &Weakness) -> String {
    let output = output.iter().map(|output| excerpt("output", output, 0));
    format!(
        "  {}\n{}{}",
        plain(reason).replace('\n', "\n    "),
        excerpt("input", input, 0),
        String::from_iter(output)
    )
}

impl<'a> AuditView<'a> {
    /// The headings of `counts`.
    pub const COUNTS: [&'static str; 5] = ["tests", "programs", "survive", "mutants", "killed"];

    pub fn new(
        suite_task: &'a SuiteTask,
        audited: &'a Audited,
        weaknesses: &'a [Weakness],
        seconds: f64,
    ) -> Self {
        let judged =
            audited.survivors.as_deref().map(|survivors| (&suite_task.mutants[..], survivors));
        let (mutants, survivors) = judged.unwrap_or_default();
        let scores = Scores { stages: suite_task.stages(), audited };
        Self {
            subject: &suite_task.harness.subject,
            audited,
            mutants,
            survivors,
            weaknesses,
            scores,
            seconds,
        }
    }

    fn timing(&self) -> Timing<'_> {
        Timing::new(&self.audited.rows, self.subject.time_limit)
    }

    fn result(&self, row: &Row) -> String {
        let columns = &self.audited.columns;
        let is_failure = |cell: &Option<Cell>| cell.is_some_and(|cell| cell.mark.verdict.is_some());
        match (row.role, row.cells.iter().position(is_failure)) {
            (Role::Right, None) => "passes".to_owned(),
            _ if row.survives() && !row.keeps_to_its_role() => "SURVIVES".to_owned(),
            (_, None) => "passes".to_owned(),
            (Role::Partial, Some(first)) => format!("stopped by {}", columns[first]),
            (Role::Right, Some(first)) => format!("FAILS {}", columns[first]),
            (_, Some(first)) => format!("killed by {}", columns[first]),
        }
    }

    /// A line for each test and each program that is not as it should be.
    pub fn troubles(&self) -> Vec<String> {
        let Audited { tests, rows, .. } = self.audited;
        let tests =
            tests.iter().filter(|test| test.invalid.is_some() || test.wrong_answer_file.is_some());
        let tests =
            tests.filter_map(|test| Some(format!("{}: {}", test.name, remarks(test).next()?)));
        let rows = rows.iter().filter(|row| !row.keeps_to_its_role());
        let rows = rows.map(|row| format!("{} {}", row.program, self.result(row)));
        tests.chain(rows).chain(self.surprises()).collect()
    }

    fn surprises(&self) -> impl Iterator<Item = String> {
        let rows = self.audited.rows.iter();
        let own = rows
            .flat_map(|row| row.surprises.iter().map(|words| format!("{} {words}", row.program)));
        self.scores.troubles().chain(own)
    }

    fn alive(&self) -> usize {
        self.audited.rows.iter().filter(|row| row.survives() && !row.is_as_expected()).count()
    }

    pub fn counts(&self) -> [usize; 5] {
        let Audited { tests, rows, .. } = self.audited;
        let alive = self.alive();
        [
            tests.len(),
            rows.len(),
            alive,
            self.mutants.len(),
            self.mutants.len() - self.survivors.len(),
        ]
    }

    fn table(&self) -> String {
        let mut table = Table::new(&["program", "role", "result", "longest s", "tests"]);
        for row in &self.audited.rows {
            let time = format!("{:.2}", row.longest_time().as_secs_f64());
            table.row([
                row.program.clone(),
                row.role.name().to_owned(),
                self.result(row),
                time,
                row.cells.iter().map(letter).collect(),
            ]);
        }
        table.render()
            + "Tests are in order of name: . passed, Wrong, Crash, Time, Memory, Output, - \
                not run, or not judged.\n"
    }

    fn survivor(&self, Survivor { mutant, killer }: &Survivor) -> String {
        let mutant = &self.mutants[*mutant];
        let diff = plain(&format!(
            "{}:{}: {}\n{}",
            mutant.original, mutant.line, mutant.kind, mutant.diff
        ));
        diff + &killer.as_ref().map_or("  no input was found that kills it\n".to_owned(), |input| {
            excerpt("killed by", input, 0)
        })
    }

    pub fn render(&self) -> String {
        let Audited { tests, gaps, rows, .. } = self.audited;
        let lines = |lines: Vec<String>| {
            String::from_iter(lines.iter().map(|line| format!("  {}\n", plain(line))))
        };
        let mut survivors: Vec<_> = self.survivors.iter().collect();
        survivors.sort_by_key(|it| it.killer.is_none());
        let sections = [
            (
                "Tests",
                lines(
                    tests
                        .iter()
                        .flat_map(|test| remarks(test).map(|it| format!("{}: {it}", test.name)))
                        .collect(),
                ),
            ),
            ("Limits that no test reaches", lines(gaps.iter().map(gap_line).collect())),
            ("Programs", if rows.is_empty() { String::new() } else { self.table() }),
            ("Scores", self.scores.table()),
            ("Not as they should be", lines(self.surprises().collect())),
            ("Time limit", lines(self.timing().lines())),
            ("Weaknesses", self.weaknesses.iter().map(weakness).collect()),
            ("Mutants that survive", survivors.iter().map(|it| self.survivor(it)).collect()),
        ];
        let mut page = String::new();
        for (title, body) in sections.iter().filter(|it| !it.1.is_empty()) {
            let _ = writeln!(page, "{HEADING}{title}{HEADING:#}\n{body}");
        }
        if !self.mutants.is_empty() {
            let (all, killable) =
                (self.mutants.len(), survivors.iter().filter(|it| it.killer.is_some()).count());
            let rest = match (survivors.len(), killable) {
                (0, _) => String::new(),
                (alive, 0) => format!("; no killer was found for the other {alive}"),
                (alive, _) => format!("; a killer was found for {killable} of the other {alive}"),
            };
            let _ = writeln!(
                page,
                "{} of {all} {} killed{rest}",
                all - survivors.len(),
                if all == 1 { "mutant is" } else { "mutants are" }
            );
        }
        let (all, alive) =
            (rows.iter().filter(|row| row.role != Role::Right).count(), self.alive());
        let surprises = self.surprises().count();
        let style = if alive + surprises == 0 { GOOD } else { BAD };
        let programs = if all == 1 { "program survives" } else { "programs survive" };
        let more = match surprises {
            0 => String::new(),
            1 => "; 1 result is not as it should be".to_owned(),
            _ => format!("; {surprises} results are not as they should be"),
        };
        format!(
            "{page}{style}{alive} of {all} wrong and slow {programs}{style:#} {}, in \
             {:.1} s{more}\n",
            counted(tests.len() as u64, "test"),
            self.seconds
        )
    }

    pub fn json(&self) -> Value {
        let Audited { tests, gaps, columns, rows, .. } = self.audited;
        let tests = tests.iter().map(|it| {
            json!({
                "name": it.name,
                "invalid": it.invalid,
                "wrong_answer_file": it.wrong_answer_file,
                "duplicate_of": it.duplicate_of,
                "untidy": it.untidy,
                "has_answer_file": !it.lacks_answer_file,
                "subtasks": it.subtasks,
                "checked": !it.unchecked && it.invalid.is_none(),
            })
        });
        let gaps = gaps.iter().map(|it| {
            json!({
                "field": it.field,
                "end": if it.is_upper { "upper" } else { "lower" },
                "limit": it.limit,
                "nearest": it.nearest,
            })
        });
        let programs = rows.iter().map(|row| {
            let cells = || row.cells.iter().map(Option::as_ref);
            let verdicts = cells().map(|cell| Some(verdict_name(cell?.mark.verdict)));
            let times = cells().map(|cell| Some(cell?.cpu.as_secs_f64()));
            json!({
                "program": row.program,
                "role": row.role.name(),
                "as_expected": row.is_as_expected(),
                "score": row.standing.as_ref().map(|own| own.score),
                "verdict": row.standing.as_ref().map(|own| verdict_name(own.verdict)),
                "subtasks": self.scores.json_of(row),
                "surprises": row.surprises,
                "verdicts": Vec::from_iter(verdicts),
                "cpu_seconds": Vec::from_iter(times),
            })
        });
        let mutants = self.mutants.iter().enumerate().map(|(place, it)| {
            let survivor = self.survivors.iter().find(|survivor| survivor.mutant == place);
            json!({
                "id": it.id,
                "program": it.original,
                "line": it.line,
                "kind": it.kind,
                "diff": it.diff,
                "killed": survivor.is_none(),
                "killer": survivor.and_then(|it| it.killer.as_deref()).map(text),
            })
        });
        let weaknesses = self.weaknesses.iter().map(|Weakness { part, reason, input, output }| {
            json!({ "part": part, "reason": reason, "input": text(input), "output": output.as_deref().map(text) })
        });
        let Timing { margins, slow, .. } = self.timing();
        json!({
            "problem": self.subject.name,
            "seconds": self.seconds,
            "tests": Vec::from_iter(tests),
            "unreached": Vec::from_iter(gaps),
            "columns": columns,
            "subtasks": self.scores.json(),
            "programs": Vec::from_iter(programs),
            "mutants": Vec::from_iter(mutants),
            "weaknesses": Vec::from_iter(weaknesses),
            "time_limit": margins.limit,
            "right_seconds": margins.right,
            "slow_seconds": margins.slow,
            "slow_cut_off": slow.map(|row| row.is_cut_off),
            "proposed_time_limit": margins.proposal(),
        })
    }
}
