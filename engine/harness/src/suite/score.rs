//! A program's score on a suite, and whether that is what it should get.

use std::collections::HashMap;

use hardcase_core::{Fault, Mark, Verdict};
use hardcase_package::{Examiner, Grade, Group, Role};
use hardcase_run::Request;

use super::table::{Cell, Runner};
use super::{LabelledProgram, Row, Scoring, SuiteTask, Test, by_length};
use crate::parts::blame;

#[derive(Clone, Debug)]
pub struct Score {
    pub score: f64,
    pub best: Option<f64>,
    /// The judge's one word for the whole run.
    pub verdict: Option<Verdict>,
    pub subtasks: Vec<SubtaskScore>,
}

#[derive(Clone, Debug)]
pub struct SubtaskScore {
    /// `None` if it has no tests, or a judge would have stopped before it.
    pub grade: Option<Grade>,
    pub is_solved: bool,
    pub should_be_solved: Option<bool>,
}

/// How the tests of one suite count.
pub(crate) struct ScoringScheme<'a> {
    scoring: &'a Scoring,
    grading: Option<Group>,
    /// Of each name in `grading`. Several may be one test, and an invalid one is none.
    places: HashMap<String, usize>,
    /// Whether these are the package's own tests, which its expectations are about.
    is_own: bool,
}

struct GradedRun<'a> {
    scheme: &'a ScoringScheme<'a>,
    runner: Runner<'a>,
    tests: &'a [Test],
    cells: Vec<Option<Cell>>,
}

impl GradedRun<'_> {
    fn cell(&mut self, place: usize) -> Result<Cell, Fault> {
        let cell =
            self.cells[place].take().map_or_else(|| self.runner.cell(&self.tests[place]), Ok)?;
        Ok(self.cells[place].insert(cell).clone())
    }
}

impl Examiner for GradedRun<'_> {
    fn mark(&mut self, test: &str) -> Result<Mark, Fault> {
        let Some(&place) = self.scheme.places.get(test) else {
            return Err(Fault::new(format!("{test} cannot be run, so there is no score")));
        };
        self.cell(place).map(|cell| cell.mark).map_err(|fault| fault.after(format!("{test}: ")))
    }

    fn ask_grader(&self, flags: &[String], input: &str) -> Result<String, Fault> {
        let none = || Fault::new("a group has custom grading, and there is no program in graders/");
        let grader = self.scheme.scoring.grader.as_ref().ok_or_else(none)?;
        let grader = grader.sibling(grader.executable().clone().plain().with_arguments(flags));
        let output = grader.run(Request::reading(input.as_bytes()))?.into_output();
        let output = output.map_err(|failure| blame("grader", &grader, failure))?;
        Ok(String::from_utf8_lossy(&output).into_owned())
    }
}

impl SuiteTask<'_> {
    /// `own` has the places of a package's own tests, by name. Other tests count for the subtasks
    /// that they have been sorted into, the shortest first.
    pub(crate) fn scheme(
        &self,
        tests: &[Test],
        own: Option<HashMap<String, usize>>,
    ) -> Option<ScoringScheme<'_>> {
        let scoring = self.scoring.as_deref()?;
        let grading = scoring.blueprint.grading.as_ref();
        if let Some(places) = own {
            let is_wanted = grading.is_some() || !scoring.blueprint.expectations.is_empty();
            return is_wanted.then(|| ScoringScheme {
                scoring,
                grading: grading.cloned(),
                places,
                is_own: true,
            });
        }
        let order = by_length(tests);
        let tests_of = |group: &str| {
            let subtask =
                scoring.stages.iter().map(|stage| &stage.subtask).find(|own| own.path() == group);
            let counts = |test: &&Test| {
                subtask.map_or(test.is_sample == (group == "sample"), |own| {
                    test.subtasks.contains(&own.name)
                })
            };
            let members = order.iter().map(|&place| &tests[place]).filter(counts);
            (subtask.is_some()
                || group == "sample"
                || (group == "secret" && scoring.stages.is_empty()))
            .then(|| members.map(|test| test.name.clone()).collect())
        };
        let places = (0..).zip(tests).map(|(place, test)| (test.name.clone(), place)).collect();
        Some(ScoringScheme {
            scoring,
            grading: Some(grading?.filled(&tests_of)),
            places,
            is_own: false,
        })
    }

    /// It runs the tests that a judge would, and those that its role or an expectation is about.
    pub(crate) fn graded_row(
        &self,
        labelled: &LabelledProgram,
        tests: &[Test],
        scheme: &ScoringScheme,
    ) -> Result<Row, Fault> {
        let (runner, cells) = (self.runner(labelled), vec![None; tests.len()]);
        self.harness.context.say(&format!("running {}", labelled.submission.name()));
        let mut graded = GradedRun { scheme, runner, tests, cells };
        let grades =
            scheme.grading.as_ref().map(|grading| grading.grade(&mut graded)).transpose()?;
        let (grades, blueprint) = (grades.unwrap_or_default(), &scheme.scoring.blueprint);
        let path = &labelled.listed.code.path;
        let expected =
            blueprint.expectations.iter().filter(|own| scheme.is_own && own.program == *path);
        let expected = Vec::from_iter(expected);
        let mut verdicts = Vec::new();
        for (name, &place) in &scheme.places {
            if expected.iter().any(|expectation| expectation.minds(name)) {
                verdicts.push((&**name, graded.cell(place)?.mark.verdict));
            }
        }
        verdicts.sort_by_key(|&(name, _)| name);
        for place in by_length(tests) {
            if graded.cells.iter().flatten().any(|cell| cell.mark.verdict.is_some()) {
                break;
            }
            graded.cell(place)?;
        }
        let standing = grades.last().map(|whole| Score {
            score: whole.score,
            best: scheme.grading.as_ref().and_then(Group::best),
            verdict: whole.verdict,
            subtasks: self.subtask_standings(labelled, &grades),
        });
        let mut row = Row { standing, ..Row::new(labelled, graded.cells) };
        row.surprises.extend(expected.iter().filter_map(|own| own.breach(&verdicts, &grades)));
        row.is_judged_by_role = row.role != Role::Partial || expected.is_empty();
        self.note_surprises(&mut row, labelled, blueprint.data.is_some());
        Ok(row)
    }

    fn subtask_standings(&self, labelled: &LabelledProgram, grades: &[Grade]) -> Vec<SubtaskScore> {
        let claims = self.claims(labelled);
        let standings = self.stages().iter().enumerate().map(|(place, stage)| {
            let grade = grades.iter().find(|grade| grade.name == stage.subtask.path()).cloned();
            let is_solved = grade.as_ref().is_some_and(|grade| {
                grade.verdict.is_none()
                    && stage.subtask.points.is_none_or(|points| is_all(grade.score, points))
            });
            SubtaskScore {
                grade,
                is_solved,
                should_be_solved: claims.as_ref().map(|claims| claims[place]),
            }
        });
        standings.collect()
    }

    fn note_surprises(&self, row: &mut Row, labelled: &LabelledProgram, is_package: bool) {
        let Some(Score { score, best, verdict, subtasks }) = &row.standing else { return };
        for (own, stage) in
            subtasks.iter().zip(self.stages()).filter(|(own, _)| own.grade.is_some())
        {
            let name = &stage.subtask.name;
            row.surprises.extend(match (own.is_solved, own.should_be_solved) {
                (true, Some(false)) => Some(format!("solves the subtask {name}, and should not")),
                (false, Some(true)) => {
                    Some(format!("does not solve the subtask {name}, and should"))
                }
                _ => None,
            });
        }
        row.is_judged_by_role &= self.claims(labelled).is_none();
        let shortfall = best.filter(|&best| !is_all(*score, best));
        row.surprises.extend(match (row.role, shortfall, verdict) {
            // In a package nobody may know the best answers, which the points are measured against.
            (Role::Right, Some(best), None) if !is_package => {
                Some(format!("scores only {score} of {best}"))
            }
            (Role::Partial, _, Some(_)) if row.is_judged_by_role && *score == 0.0 => {
                Some("scores nothing, and should score something".to_owned())
            }
            _ => None,
        });
    }
}

/// Whether `score` is all of `points`.
pub(super) fn is_all(score: f64, points: f64) -> bool {
    (score - points).abs() < 1e-5
}
