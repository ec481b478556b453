//! One command on many problems, where a broken one does not stop the rest.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::time::Instant;

use hardcase_core::Fault;
use hardcase_disk::name_within;
use hardcase_harness::search::Caveat;
use serde::Serialize;
use serde_json::{Value, json};

use super::{App, Result, Status};
use crate::ui::{BAD, GOOD, Table, caveats_in_brief, counted, fault_json, grouped};

/// The problems that the user has named, with each folder of problems opened up.
pub struct ProblemSet {
    problems: Vec<Listed>,
    pub is_contest: bool,
}

struct Listed {
    /// What a command line calls it.
    typed: String,
    /// What its row does.
    name: String,
}

/// What a command made of each problem that it got to.
pub struct Round<'a, T> {
    problem_set: &'a ProblemSet,
    rows: Vec<Row<'a, T>>,
    started: Instant,
}

struct Row<'a, T> {
    problem: &'a Listed,
    outcome: Result<T>,
    was_interrupted: bool,
}

/// What the table needs of one problem's result.
pub trait Outcome: Serialize {
    /// The headings of `counts`.
    const COUNTS: &[&str];
    fn counts(&self) -> Vec<u64>;
    fn has_finding(&self) -> bool;
    fn caveats(&self) -> &[Caveat];
    /// What is shown below the table, for the problem that was `typed`.
    fn details(&self, typed: &str) -> String;
}

impl App {
    /// The whole catalogue if there are no `names`.
    pub(super) fn problem_set(&self, names: &[String]) -> ProblemSet {
        let alone = |typed: &String| Listed { typed: typed.clone(), name: typed.clone() };
        let all = self.workspace.catalogue.iter().filter(|_| names.is_empty());
        let problems = all
            .map(|built_in| Listed {
                typed: hardcase_package::catalogue_name(built_in),
                name: built_in.name.clone(),
            })
            .collect();
        let mut problem_set = ProblemSet { problems, is_contest: false };
        for typed in names {
            let Some(paths) = hardcase_package::contest(typed, &self.workspace.catalogue) else {
                problem_set.problems.push(alone(typed));
                continue;
            };
            let folder = Path::new(if names.len() == 1 { typed.as_str() } else { "" });
            problem_set.is_contest = true;
            problem_set.problems.extend(paths.iter().map(|path| Listed {
                typed: path.display().to_string(),
                name: name_within(path, folder),
            }));
        }
        problem_set
    }
}

impl ProblemSet {
    pub fn len(&self) -> usize {
        self.problems.len()
    }

    /// Refuses `what`, if it `is_given` for a contest.
    pub fn refuse(&self, what: &str, is_given: bool) -> Result<()> {
        let Some(first) = self.problems.first().filter(|_| self.is_contest && is_given) else {
            return Ok(());
        };
        Err(Fault::new(format!(
            "{what} is for one problem, and this is a folder of problems; name one, such as {}",
            first.typed
        )))
    }

    /// Where the output for the problem that was `typed` goes, if the user asked for `out`.
    pub fn place_in(&self, out: &Path, typed: &str, ending: &str) -> PathBuf {
        let own = self.problems.iter().find(|own| self.is_contest && own.typed == typed);
        own.map_or(out.to_owned(), |Listed { name, .. }| {
            out.join(name.strip_suffix(".zip").unwrap_or(name).to_owned() + ending)
        })
    }

    /// Goes on until Ctrl-C. Only a lone problem's fault is the command's.
    pub fn run<T>(
        &self,
        app: &App,
        mut work: impl FnMut(&str) -> Result<T>,
    ) -> Result<Round<'_, T>> {
        let mut round = Round { problem_set: self, rows: Vec::new(), started: Instant::now() };
        for problem in &self.problems {
            app.console.set_topic(self.is_contest.then_some(&problem.name));
            let (outcome, was_interrupted) = (work(&problem.typed), app.is_cancelled());
            app.console.set_topic(None);
            match &outcome {
                Err(fault) if self.len() == 1 && !self.is_contest => return Err(fault.clone()),
                Err(_) if was_interrupted => break,
                Err(fault) => {
                    app.console.explain(&fault.clone().after(format!("{}: ", problem.name)))
                }
                Ok(_) => {}
            }
            round.rows.push(Row { problem, outcome, was_interrupted });
            if was_interrupted {
                break;
            }
        }
        Ok(round)
    }
}

impl<T: Outcome> Round<'_, T> {
    pub fn done(&self) -> impl Iterator<Item = &T> {
        self.rows.iter().filter_map(|row| row.outcome.as_ref().ok())
    }

    /// Each with its problem's name.
    pub fn faults(&self) -> impl Iterator<Item = (&str, &Fault)> {
        self.rows.iter().filter_map(|row| Some((&*row.problem.name, row.outcome.as_ref().err()?)))
    }

    /// If not, the command shows what was done in its own way.
    pub fn needs_a_table(&self) -> bool {
        self.problem_set.is_contest || self.faults().next().is_some()
    }

    pub fn status(&self, app: &App) -> Status {
        match self.done().any(T::has_finding) {
            false if self.faults().next().is_some() => Status::Failed,
            has_finding => app.status(has_finding),
        }
    }

    /// Shows a table, or else the `page` of the one problem.
    pub fn show(&self, app: &App, seed: u64, page: impl Fn(&T) -> String) -> Status {
        if self.needs_a_table() {
            return self.show_table(app, seed, &json!({}), "");
        }
        self.done().for_each(|one| app.console.result(|| page(one), one));
        self.status(app)
    }

    /// `total` has the command's own fields. `closing` ends the page.
    pub fn show_table(
        &self,
        app: &App,
        seed: u64,
        total: &impl Serialize,
        closing: &str,
    ) -> Status {
        let (status, seconds) = (self.status(app), self.started.elapsed().as_secs_f64());
        let is_interrupted = app.is_cancelled();
        let page = || {
            let done =
                self.rows.iter().filter_map(|row| Some((row.outcome.as_ref().ok()?, row.problem)));
            let details = done
                .map(|(one, problem)| one.details(&problem.typed))
                .filter(|details| !details.is_empty());
            let details = String::from_iter(details.map(|details| format!("\n{details}")));
            let stop = if is_interrupted { ", interrupted" } else { "" };
            let caveats = Vec::from_iter(self.done().flat_map(T::caveats).cloned());
            let (table, total, brief) = (self.table(), self.total(), caveats_in_brief(&caveats));
            format!(
                "{table}{details}\n{total}, in {seconds:.1} s, seed {seed}{stop}{brief}\n{closing}"
            )
        };
        let mut json = json!(total);
        json["seed"] = seed.into();
        json["seconds"] = seconds.into();
        json["interrupted"] = is_interrupted.into();
        json["problems"] = self.rows.iter().map(Row::json).collect();
        if let Some((name, fault)) = self.faults().next().filter(|_| status == Status::Failed) {
            json["error"] = format!("{name}: {}", fault.message).into();
        }
        app.console.result(page, &json);
        status
    }

    fn table(&self) -> String {
        let mut table = Table::new(&[&["problem", "result"], T::COUNTS, &["remarks"]].concat());
        self.rows.iter().for_each(|row| table.row(row.cells()));
        table.render()
    }

    fn total(&self) -> String {
        let (all, found) =
            (self.problem_set.len(), self.done().filter(|one| one.has_finding()).count());
        let (faults, left) = (self.faults().count(), all - self.rows.len());
        let style = if found + faults == 0 { GOOD } else { BAD };
        let mut total =
            format!("{style}findings in {found} of {}{style:#}", counted(all as u64, "problem"));
        for (count, what) in [(faults, "could not be checked"), (left, "not reached")] {
            if count > 0 {
                let _ = write!(total, ", {count} {what}");
            }
        }
        total
    }
}

impl<T: Outcome> Row<'_, T> {
    fn result(&self) -> &'static str {
        match &self.outcome {
            Err(_) => "error",
            Ok(outcome) if outcome.has_finding() => "finding",
            Ok(_) if self.was_interrupted => "interrupted",
            Ok(_) => "ok",
        }
    }

    fn cells(&self) -> Vec<String> {
        let (counts, remarks) = match &self.outcome {
            Ok(outcome) => {
                let mut kinds = Vec::from_iter(outcome.caveats().iter().map(|caveat| caveat.kind));
                kinds.sort();
                kinds.dedup();
                let kinds = Vec::from_iter(kinds.into_iter().map(|kind| kind.name()));
                (outcome.counts().into_iter().map(grouped).collect(), kinds.join(", "))
            }
            Err(fault) => {
                let reason = fault.message.lines().next().unwrap_or_default();
                (vec![String::new(); T::COUNTS.len()], reason.to_owned())
            }
        };
        [vec![self.problem.name.clone(), self.result().to_owned()], counts, vec![remarks]].concat()
    }

    fn json(&self) -> Value {
        let mut json = self.outcome.as_ref().map_or_else(fault_json, |outcome| json!(outcome));
        json["name"] = json!(self.problem.name);
        json["path"] = json!(self.problem.typed);
        json["result"] = self.result().into();
        json
    }
}
