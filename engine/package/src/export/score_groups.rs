//! Scoring as nearly every judge has it: a flat list of groups, each with its points.

use hardcase_core::Fault;

use super::{Entry, Export};
use crate::Group;
use crate::grading::{Aggregation, Legacy, Rule};

/// What a problem with no subtasks calls all its secret tests.
pub(crate) const WHOLE: &str = "all";
/// The group of the samples, which is no subtask.
const SAMPLES: &str = "samples";

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct ScoreGroup {
    pub name: String,
    /// `None` if the checker may give any number.
    pub points: Option<f64>,
    pub aggregation: Aggregation,
    /// The places of the earlier groups that must be passed.
    pub needs: Vec<usize>,
    /// Places among the exported tests.
    pub tests: Vec<usize>,
    /// Whether it is the samples, and no group of secret tests.
    pub is_samples: bool,
}

impl Export<'_> {
    /// The places of the tests that count for a subtask, or with none for the whole problem.
    pub(crate) fn members(&self, subtask: Option<&str>) -> Vec<usize> {
        let has_secret = self.tests.iter().any(|test| !test.is_sample);
        let counts = |&place: &usize| match subtask {
            Some(name) => self.tests[place].subtasks.iter().any(|own| own == name),
            None => !self.tests[place].is_sample || !has_secret,
        };
        (0..self.tests.len()).filter(counts).collect()
    }

    /// None if the problem is not scored.
    pub(crate) fn score_groups(&self) -> Result<Vec<ScoreGroup>, Fault> {
        let Some(secret) = self.blueprint.grading.as_ref().and_then(Group::secret) else {
            return Ok(Vec::new());
        };
        let groups = Vec::from_iter(secret.groups());
        if !groups.is_empty() && !adds_up(secret) {
            return Err(only_legacy(secret));
        }
        let samples =
            Vec::from_iter((0..self.tests.len()).filter(|&own| self.tests[own].is_sample));
        let needs_samples = |group: &&Group| group.needs().iter().any(|name| name == "sample");
        let mut score_groups = Vec::new();
        if !samples.is_empty() && groups.iter().chain([&secret]).any(needs_samples) {
            score_groups
                .push(ScoreGroup { is_samples: true, ..ScoreGroup::whole(SAMPLES, 0.0, samples) });
        }
        for group in if groups.is_empty() { vec![secret] } else { groups } {
            let name = group.name.strip_prefix("secret/");
            let needs = [group.needs(), secret.needs()].concat();
            let is_needed = |&place: &usize| match &score_groups[place] {
                ScoreGroup { is_samples: true, .. } => needs.iter().any(|name| name == "sample"),
                ScoreGroup { name, .. } => needs.contains(&format!("secret/{name}")),
            };
            let needs = (0..score_groups.len()).filter(is_needed).collect();
            score_groups.push(ScoreGroup {
                needs,
                ..score_group(group, name.unwrap_or(WHOLE), self.members(name))?
            });
        }
        Ok(score_groups)
    }

    /// With every test in one: a problem that is not scored is one group, and samples that fit no
    /// subtask are a last one with no points.
    pub(crate) fn whole_score_groups(&self) -> Result<Vec<ScoreGroup>, Fault> {
        let mut score_groups = self.score_groups()?;
        if let Some(ScoreGroup { name, .. }) =
            score_groups.iter().find(|score_group| score_group.points.is_none())
        {
            return Err(Fault::new(format!(
                "`{name}` has no greatest score, and this format needs one"
            )));
        }
        let (name, points) = if score_groups.is_empty() { (WHOLE, 100.0) } else { (SAMPLES, 0.0) };
        let is_left = |place: &usize| {
            score_groups.is_empty()
                || (self.tests[*place].is_sample
                    && score_groups.iter().all(|score_group| !score_group.tests.contains(place)))
        };
        let tests = Vec::from_iter((0..self.tests.len()).filter(is_left));
        score_groups.extend((!tests.is_empty()).then(|| ScoreGroup::whole(name, points, tests)));
        Ok(score_groups)
    }

    /// The names of the secret tests that a scored problem has no place for.
    pub(crate) fn warning_of_strays(&self) -> Option<String> {
        let Self { blueprint, tests, .. } = self;
        let strays = tests.iter().filter(|test| !test.is_sample && test.subtasks.is_empty());
        let names = Vec::from_iter(strays.map(|test| &*test.name)).join(", ");
        (blueprint.grading.is_some() && !blueprint.subtasks.is_empty() && !names.is_empty())
            .then(|| format!("these tests fit no subtask, and are left out: {names}"))
    }
}

impl ScoreGroup {
    fn whole(name: &str, points: f64, tests: Vec<usize>) -> Self {
        let (name, points, aggregation) = (name.to_owned(), Some(points), Aggregation::PassFail);
        Self { name, points, aggregation, needs: Vec::new(), tests, is_samples: false }
    }

    /// The most that one of its tests earns.
    pub fn worth(&self) -> f64 {
        let sharers = if self.aggregation == Aggregation::Sum { self.tests.len() } else { 1 };
        self.points.unwrap_or(0.0) / sharers as f64
    }

    /// Whether each of its tests earns points of its own.
    pub fn is_sum(&self) -> bool {
        self.aggregation == Aggregation::Sum && self.points != Some(0.0)
    }

    /// As groups that are each worth their worst test.
    pub fn split(&self) -> Vec<Self> {
        let part = |tests: &[usize]| Self {
            points: Some(self.worth()),
            aggregation: Aggregation::Min,
            tests: tests.to_vec(),
            ..self.clone()
        };
        if self.is_sum() { self.tests.chunks(1).map(part).collect() } else { vec![self.clone()] }
    }
    /// The same, each with the tests of all that it needs.
    pub fn split_with_needs(&self, all: &[Self]) -> Vec<Self> {
        let mut parts = self.split();
        let are_numbered = parts.len() > 1 && !self.needs.is_empty();
        for (number, part) in (1..).zip(&mut parts) {
            (part.tests, part.needs) = (part.with_needs(all), Vec::new());
            if are_numbered {
                part.name += &format!("-{number}");
            }
        }
        parts
    }

    /// For a judge that knows no dependencies: its own tests, and those of all that it needs.
    pub fn with_needs(&self, all: &[Self]) -> Vec<usize> {
        let needed = self.needs.iter().flat_map(|&place| all[place].with_needs(all));
        let mut tests = Vec::from_iter(needed.chain(self.tests.iter().copied()));
        tests.sort_unstable();
        tests.dedup();
        tests
    }

    /// Whether a program that has been run on it is accepted in it.
    pub fn accepts(&self, entry: &Entry) -> bool {
        let mut passes =
            self.tests.iter().map(|&place| entry.verdicts.get(place) == Some(&Some(None)));
        if self.aggregation == Aggregation::Sum {
            passes.any(|own| own)
        } else {
            passes.all(|own| own)
        }
    }
}

fn score_group(group: &Group, name: &str, tests: Vec<usize>) -> Result<ScoreGroup, Fault> {
    if tests.is_empty() {
        return Err(Fault::new(format!(
            "no test fits the subtask {name}, so it cannot be exported"
        )));
    }
    let (points, aggregation) = match &group.rule {
        Rule::Modern { most, aggregation, .. } => (*most, *aggregation),
        Rule::Legacy(rule) => {
            let (points, aggregation) = flattened(rule, group).ok_or_else(|| only_legacy(group))?;
            (Some(points), aggregation)
        }
    };
    Ok(ScoreGroup { points, aggregation, ..ScoreGroup::whole(name, 0.0, tests) })
}

fn flattened(rule: &Legacy, group: &Group) -> Option<(f64, Aggregation)> {
    let is_plain = !rule.is_custom && !rule.less_is_better && rule.reject == 0.0;
    (is_plain && group.groups().next().is_none()).then_some(())?;
    let most = if rule.has_own_scores { group.best() } else { Some(rule.accept) };
    match rule.score_flag() {
        "min" if rule.has_own_scores => Some((most?, Aggregation::Min)),
        "min" => Some((most?, Aggregation::PassFail)),
        "avg" if !rule.stops && !rule.has_own_scores => Some((most?, Aggregation::Sum)),
        "sum" if !rule.stops && rule.has_own_scores => Some((most?, Aggregation::Sum)),
        "sum" if !rule.stops => Some((most? * group.members.len() as f64, Aggregation::Sum)),
        _ => None,
    }
}

fn adds_up(secret: &Group) -> bool {
    match &secret.rule {
        Rule::Modern { aggregation, .. } => *aggregation == Aggregation::Sum,
        Rule::Legacy(rule) => !rule.is_custom && !rule.stops && rule.score_flag() == "sum",
    }
}

fn only_legacy(group: &Group) -> Fault {
    let name = &group.name;
    Fault::new(format!("this format cannot say how data/{name} is scored; try --format kattis"))
}
