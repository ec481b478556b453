//! An audit, for people.

use std::fmt::Write;

use hardcase_core::Verdict;
use hardcase_harness::Weakness;
use hardcase_harness::commands::audit::{Audit, AuditedMutant};
use hardcase_harness::suite::{Cell, Gap, Row, Spread, TestReport};
use hardcase_package::Role;

use super::{BAD, GOOD, HEADING, Table, counted, excerpt, grouped, plain, scores, timing};

pub struct AuditView<'a>(pub &'a Audit);

fn letter(cell: &Option<Cell>) -> char {
    match cell.as_ref().map(|cell| cell.mark.verdict) {
        None => '-',
        Some(None) => '.',
        Some(Some(verdict)) => verdict.name().to_uppercase().chars().next().unwrap_or('?'),
    }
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

fn spread_lines(spread: &Spread) -> Vec<String> {
    let Spread { tests, different, commonest, commonest_tests, trivial, warning } = spread;
    let mut line = format!(
        "{} on {}",
        counted(*different as u64, "different answer"),
        counted(*tests as u64, "test")
    );
    if *commonest_tests > 1 {
        let _ = write!(line, "; {commonest} on {commonest_tests}");
    }
    if *trivial > 0 {
        let _ = write!(line, "; a trivial one on {trivial}");
    }
    [line].into_iter().chain(warning.clone()).collect()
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

fn survivor(AuditedMutant { program, line, kind, diff, killer, .. }: &AuditedMutant) -> String {
    let killer = match killer {
        Some(input) => excerpt("killed by", input, 0),
        None => "  no input was found that kills it\n".to_owned(),
    };
    plain(&format!("{program}:{line}: {kind}\n{diff}")) + &killer
}

impl AuditView<'_> {
    fn rows(&self) -> impl Iterator<Item = &Row> {
        self.0.programs.iter().map(|program| &program.row)
    }

    fn tests(&self) -> impl Iterator<Item = &TestReport> {
        self.0.tests.iter().map(|test| &test.report)
    }

    fn result(&self, row: &Row) -> String {
        let columns = &self.0.columns;
        let is_failure = |cell: &Option<Cell>| {
            let verdict = cell.as_ref().and_then(|cell| cell.mark.verdict);
            let is_allowed = row.role == Role::Borderline && verdict == Some(Verdict::TimeLimit);
            verdict.is_some() && !is_allowed
        };
        match (row.role, row.cells.iter().position(is_failure)) {
            (Role::Right, None) => "passes".to_owned(),
            _ if row.survives() && !row.keeps_to_its_role() => "SURVIVES".to_owned(),
            (Role::Borderline, None) if row.times_out() => "times out".to_owned(),
            (_, None) => "passes".to_owned(),
            (Role::Partial, Some(first)) => format!("stopped by {}", columns[first]),
            (Role::Right | Role::Borderline, Some(first)) => format!("FAILS {}", columns[first]),
            (_, Some(first)) => format!("killed by {}", columns[first]),
        }
    }

    /// A line for each test and each program that is not as it should be.
    pub fn troubles(&self) -> Vec<String> {
        let tests =
            self.tests().filter(|test| test.invalid.is_some() || test.wrong_answer_file.is_some());
        let tests =
            tests.filter_map(|test| Some(format!("{}: {}", test.name, remarks(test).next()?)));
        let rows = self.rows().filter(|row| !row.keeps_to_its_role());
        let rows = rows.map(|row| format!("{} {}", row.program, self.result(row)));
        tests.chain(rows).chain(self.surprises()).chain(self.0.failed_self_tests.clone()).collect()
    }

    fn surprises(&self) -> impl Iterator<Item = String> {
        let empty = self.0.subtasks.iter().filter(|subtask| subtask.tests == 0);
        let of_programs = self
            .rows()
            .flat_map(|row| row.surprises.iter().map(|words| format!("{} {words}", row.program)));
        empty.map(|subtask| format!("no test fits the subtask {}", subtask.name)).chain(of_programs)
    }

    pub fn alive(&self) -> usize {
        self.rows().filter(|row| row.survives() && !row.is_as_expected()).count()
    }

    fn table(&self) -> String {
        let mut table = Table::new(&["program", "role", "result", "longest s", "tests"]);
        for row in self.rows() {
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

    fn dialogues(&self) -> String {
        let mut table =
            Table::new(&["program", "most exchanges", "on", "the interactor's last words"]);
        let longest =
            Vec::from_iter(self.rows().filter_map(|row| Some((row, row.longest_dialogue()?))));
        for (row, (place, cell)) in &longest {
            let (most, words) =
                (cell.exchanges.unwrap_or(0), cell.last_words.clone().unwrap_or_default());
            table.row([row.program.clone(), grouped(most), self.0.columns[*place].clone(), words]);
        }
        if longest.is_empty() { String::new() } else { table.render() }
    }

    pub fn render(&self) -> String {
        let Audit { tests, unreached, programs, mutants, weaknesses, seconds, .. } = self.0;
        let lines = |lines: Vec<String>| {
            String::from_iter(lines.iter().map(|line| format!("  {}\n", plain(line))))
        };
        let mut survivors = Vec::from_iter(mutants.iter().filter(|mutant| !mutant.killed));
        survivors.sort_by_key(|mutant| mutant.killer.is_none());
        let of_tests = self
            .tests()
            .flat_map(|test| remarks(test).map(|remark| format!("{}: {remark}", test.name)));
        let sections = [
            (
                "Stale",
                lines(
                    self.0.stale.iter().map(|why| format!("{why}; run `hardcase build`")).collect(),
                ),
            ),
            ("Tests", lines(of_tests.collect())),
            ("Limits that no test reaches", lines(unreached.iter().map(gap_line).collect())),
            (
                "Answers on large tests",
                lines(self.0.large_answers.iter().flat_map(spread_lines).collect()),
            ),
            ("Programs", if programs.is_empty() { String::new() } else { self.table() }),
            ("Dialogues", self.dialogues()),
            ("Scores", scores::table(self.0)),
            ("Not as they should be", lines(self.surprises().collect())),
            ("Time limit", lines(timing::lines(&self.0.timing))),
            ("Weaknesses", weaknesses.iter().map(weakness).collect()),
            ("Mutants that survive", survivors.iter().copied().map(survivor).collect()),
        ];
        let mut page = String::new();
        for (title, body) in sections.iter().filter(|(_, body)| !body.is_empty()) {
            let _ = writeln!(page, "{HEADING}{title}{HEADING:#}\n{body}");
        }
        if !mutants.is_empty() {
            let (all, killable) =
                (mutants.len(), survivors.iter().filter(|mutant| mutant.killer.is_some()).count());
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
        let (all, alive) = (self.rows().filter(|row| row.role.must_fail()).count(), self.alive());
        let surprises = self.surprises().count();
        let style = if alive + surprises == 0 { GOOD } else { BAD };
        let programs = if all == 1 { "program survives" } else { "programs survive" };
        let more = match surprises {
            0 => String::new(),
            1 => "; 1 result is not as it should be".to_owned(),
            _ => format!("; {surprises} results are not as they should be"),
        };
        // Invalid tests and duplicates are not run.
        let run = match self.0.columns.len() {
            run if run == tests.len() => String::new(),
            run => format!(" ({run} run)"),
        };
        format!(
            "{page}{style}{alive} of {all} wrong and slow {programs}{style:#} {}{run}, in \
             {seconds:.1} s{more}\n",
            counted(tests.len() as u64, "test"),
        )
    }
}
