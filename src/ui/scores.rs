//! The programs of an audit against its subtasks.

use hardcase_harness::commands::audit::Audit;
use hardcase_harness::suite::SubtaskScore;

use super::Table;

fn cell(score: &SubtaskScore) -> String {
    let Some(grade) = &score.grade else { return "-".to_owned() };
    let is_surprise = score.should_be_solved.is_some_and(|should| should != score.is_solved);
    let words = match grade.verdict {
        Some(verdict) if grade.score == 0.0 => verdict.name().to_owned(),
        _ => grade.score.to_string(),
    };
    words + if is_surprise { " !" } else { "" }
}

pub(super) fn table(Audit { subtasks, programs, .. }: &Audit) -> String {
    let scored = programs.iter().filter_map(|one| Some((&one.program, one.row.standing.as_ref()?)));
    let scored = Vec::from_iter(scored);
    let Some((_, first)) = scored.first() else { return String::new() };
    let names = subtasks.iter().map(|subtask| &*subtask.name);
    let mut table =
        Table::new(&Vec::from_iter(["program"].into_iter().chain(names).chain(["score"])));
    let mut add = |name: &str, cells: Vec<String>, total: Option<f64>| {
        let total = total.map(|total| total.to_string());
        table.row([name.to_owned()].into_iter().chain(cells).chain(total));
    };
    let points = subtasks.iter().map(|subtask| subtask.points.map(|points| points.to_string()));
    add("(points)", points.map(Option::unwrap_or_default).collect(), first.best);
    add("(tests)", subtasks.iter().map(|subtask| subtask.tests.to_string()).collect(), None);
    for (program, standing) in scored {
        add(program, standing.subtasks.iter().map(cell).collect(), Some(standing.score));
    }
    table.render()
}
