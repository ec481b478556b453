//! The programs of an audit against its subtasks.

use hardcase_harness::suite::{Audited, Row, Stage, SubtaskScore};
use serde_json::{Value, json};

use super::Table;

pub struct Scores<'a> {
    pub stages: &'a [Stage],
    pub audited: &'a Audited,
}

fn cell(own: &SubtaskScore) -> String {
    let Some(grade) = &own.grade else { return "-".to_owned() };
    let is_surprise = own.should_be_solved.is_some_and(|should| should != own.is_solved);
    let words = match grade.verdict.filter(|_| grade.score == 0.0) {
        Some(verdict) => verdict.name().to_owned(),
        None => grade.score.to_string(),
    };
    words + if is_surprise { " !" } else { "" }
}

impl Scores<'_> {
    fn count(&self, stage: &Stage) -> usize {
        let tests = self.audited.tests.iter();
        tests.filter(|test| test.subtasks.contains(&stage.subtask.name)).count()
    }

    pub fn troubles(&self) -> impl Iterator<Item = String> {
        let empty = self.stages.iter().filter(|stage| self.count(stage) == 0);
        empty.map(|stage| format!("no test fits the subtask {}", stage.subtask.name))
    }

    pub fn table(&self) -> String {
        let standings =
            self.audited.rows.iter().filter_map(|row| Some((row, row.standing.as_ref()?)));
        let standings = Vec::from_iter(standings);
        let names = self.stages.iter().map(|stage| &*stage.subtask.name);
        let mut table =
            Table::new(&Vec::from_iter(["program"].into_iter().chain(names).chain(["score"])));
        let mut add = |name: &str, cells: Vec<String>, total: Option<f64>| {
            let total = total.map(|total| total.to_string());
            table.row([name.to_owned()].into_iter().chain(cells).chain(total));
        };
        let Some((_, first)) = standings.first() else { return String::new() };
        let points =
            self.stages.iter().map(|stage| stage.subtask.points.map(|own| own.to_string()));
        add("(points)", points.map(Option::unwrap_or_default).collect(), first.best);
        add(
            "(tests)",
            self.stages.iter().map(|stage| self.count(stage).to_string()).collect(),
            None,
        );
        for (row, standing) in standings {
            add(&row.program, standing.subtasks.iter().map(cell).collect(), Some(standing.score));
        }
        table.render()
    }

    pub fn json(&self) -> Value {
        let one = |stage: &Stage| json!({ "name": stage.subtask.name, "points": stage.subtask.points, "tests": self.count(stage) });
        self.stages.iter().map(one).collect()
    }

    pub fn json_of(&self, row: &Row) -> Value {
        let own = row.standing.iter().flat_map(|standing| &standing.subtasks).zip(self.stages);
        let own = own.map(|(own, stage)| {
            json!({
                "name": stage.subtask.name,
                "score": own.grade.as_ref().map(|grade| grade.score),
                "verdict": own.grade.as_ref().map(|grade| super::audit::verdict_name(grade.verdict)),
                "solved": own.is_solved,
                "should_be_solved": own.should_be_solved,
            })
        });
        own.collect()
    }
}
