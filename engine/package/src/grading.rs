//! How tests add up to a score: a tree of groups, each with a rule of either Kattis format.

use hardcase_core::{Award, Fault, Mark, Verdict};

use crate::Subtask;

/// The verdicts of the formats, from the worst to the mildest.
const CODES: [(&str, Verdict); 5] = [
    ("RTE", Verdict::Crash),
    ("MLE", Verdict::MemoryLimit),
    ("TLE", Verdict::TimeLimit),
    ("OLE", Verdict::OutputLimit),
    ("WA", Verdict::WrongAnswer),
];

#[derive(Clone, Debug)]
pub struct Group {
    /// Its path below `data`, such as `secret/small`. The root's is empty.
    pub name: String,
    pub(crate) rule: Rule,
    pub(crate) members: Vec<Member>,
}

#[derive(Clone, Debug)]
pub(crate) enum Member {
    /// By the name that [`discover`](crate::discover) gives it.
    Test(String),
    Group(Group),
}

#[derive(Clone, Debug)]
pub(crate) enum Rule {
    Legacy(Legacy),
    /// As in version 2025-09. `most` is `None` if it is unbounded.
    Modern {
        most: Option<f64>,
        aggregation: Aggregation,
        needs: Vec<String>,
    },
}

#[derive(Clone, Debug)]
pub(crate) struct Legacy {
    pub stops: bool,
    pub accept: f64,
    pub reject: f64,
    pub range: (f64, f64),
    pub less_is_better: bool,
    pub flags: Vec<String>,
    pub is_custom: bool,
    /// Whether the output validator gives each test's score.
    pub has_own_scores: bool,
}

impl Legacy {
    pub fn score_flag(&self) -> &str {
        last_of(&self.flags, &["sum", "avg", "min", "max"]).unwrap_or("sum")
    }
}

/// Of each kind of flag, the last counts.
fn last_of<'a>(flags: &'a [String], kinds: &[&str]) -> Option<&'a str> {
    flags.iter().map(String::as_str).rfind(|flag| kinds.contains(flag))
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Aggregation {
    PassFail,
    Sum,
    Min,
}

/// What a program gets for a group, or for a test.
#[derive(Clone, Debug, PartialEq)]
pub struct Grade {
    pub name: String,
    pub verdict: Option<Verdict>,
    pub score: f64,
}

/// Runs what a grading asks for, which is often not all of the tests.
pub trait Examiner {
    fn mark(&mut self, test: &str) -> Result<Mark, Fault>;

    /// The output of the problem's own grader.
    fn ask_grader(&self, flags: &[String], input: &str) -> Result<String, Fault>;
}

pub(crate) fn code_of(verdict: Option<Verdict>) -> &'static str {
    let known = CODES.iter().find(|(_, known)| Some(*known) == verdict);
    verdict.map_or("AC", |_| known.map_or("WA", |(code, _)| code))
}

impl Group {
    pub(crate) fn modern(
        name: &str,
        most: Option<f64>,
        aggregation: Aggregation,
        members: Vec<Member>,
    ) -> Self {
        Self {
            name: name.to_owned(),
            rule: Rule::Modern { most, aggregation, needs: Vec::new() },
            members,
        }
    }

    /// The root above the samples, which score nothing, and `secret`.
    pub(crate) fn above(samples: Vec<Member>, secret: Self) -> Self {
        let (sample, best) =
            (Self::modern("sample", Some(0.0), Aggregation::PassFail, samples), secret.best());
        Self::modern("", best, Aggregation::Sum, [sample, secret].map(Member::Group).into())
    }

    /// Each subtask is worth its worst test. It has no tests yet.
    pub(crate) fn of_subtasks(subtasks: &[Subtask]) -> Self {
        let group = |own: &Subtask| {
            let needs = own.depends.iter().map(|name| format!("secret/{name}")).collect();
            let rule = Rule::Modern { most: own.points, aggregation: Aggregation::Min, needs };
            Self { name: own.path(), rule, members: Vec::new() }
        };
        let total = subtasks.iter().map(|subtask| subtask.points).sum();
        let groups = subtasks.iter().map(group).map(Member::Group).collect();
        Self::above(Vec::new(), Self::modern("secret", total, Aggregation::Sum, groups))
    }

    /// The best score that there is, if it is stated.
    pub fn best(&self) -> Option<f64> {
        match &self.rule {
            Rule::Modern { most, .. } => *most,
            Rule::Legacy(Legacy { range, less_is_better, .. }) => {
                Some(if *less_is_better { range.0 } else { range.1 })
                    .filter(|best| best.is_finite())
            }
        }
    }

    /// The names of the groups that must be passed for it to score.
    pub(crate) fn needs(&self) -> &[String] {
        match &self.rule {
            Rule::Modern { needs, .. } => needs,
            Rule::Legacy(_) => &[],
        }
    }

    /// Of the root.
    pub(crate) fn secret(&self) -> Option<&Self> {
        self.groups().find(|group| group.name == "secret")
    }

    pub(crate) fn groups(&self) -> impl Iterator<Item = &Self> {
        self.members.iter().filter_map(|member| match member {
            Member::Group(group) => Some(group),
            Member::Test(_) => None,
        })
    }

    /// The same rules over other tests. `tests_of` gives them for the groups that have any, and
    /// those hand them down.
    #[must_use]
    pub fn filled(&self, tests_of: &dyn Fn(&str) -> Option<Vec<String>>) -> Self {
        let own = tests_of(&self.name);
        let inner = |name: &str| own.clone().or_else(|| tests_of(name));
        let groups = Vec::from_iter(self.groups().map(|group| Member::Group(group.filled(&inner))));
        let members = match groups.is_empty() {
            true => own.into_iter().flatten().map(Member::Test).collect(),
            false => groups,
        };
        Self { name: self.name.clone(), rule: self.rule.clone(), members }
    }

    pub(crate) fn has_tests(&self) -> bool {
        self.groups().count() < self.members.len() || self.groups().any(Self::has_tests)
    }

    /// Each group that is reached, after those inside it. So this one is the last.
    pub fn grade(&self, examiner: &mut dyn Examiner) -> Result<Vec<Grade>, Fault> {
        let mut grades = Vec::new();
        self.add_grades(examiner, &mut grades).map(|_| grades)
    }

    fn add_grades(
        &self,
        examiner: &mut dyn Examiner,
        grades: &mut Vec<Grade>,
    ) -> Result<Grade, Fault> {
        let stops = match &self.rule {
            Rule::Legacy(rule) => rule.stops,
            Rule::Modern { aggregation, .. } => *aggregation != Aggregation::Sum,
        };
        let blocked = grades.iter().filter(|grade| self.needs().contains(&grade.name));
        let blocked = blocked.filter_map(|grade| grade.verdict).next();
        let mut results: Vec<Grade> = Vec::new();
        for member in self.members.iter().filter(|_| blocked.is_none()) {
            results.push(match member {
                Member::Group(group) if !group.has_tests() => continue,
                Member::Group(group) => group.add_grades(examiner, grades)?,
                Member::Test(name) => self.grade_test(name, examiner.mark(name)?),
            });
            if stops && results.last().is_some_and(|result| result.verdict.is_some()) {
                break;
            }
        }
        let (verdict, score) = match &self.rule {
            _ if results.is_empty() => (blocked, 0.0),
            Rule::Legacy(rule) if rule.is_custom => ask_grader(rule, &results, examiner)?,
            Rule::Legacy(rule) => default_grader(rule, &results),
            Rule::Modern { most, aggregation, .. } => {
                let verdict = results.iter().find_map(|result| result.verdict);
                let scores = results.iter().map(|result| result.score);
                let score = match aggregation {
                    Aggregation::PassFail => most.filter(|_| verdict.is_none()).unwrap_or(0.0),
                    Aggregation::Sum => scores.sum(),
                    Aggregation::Min => scores.fold(f64::INFINITY, f64::min),
                };
                (verdict, score)
            }
        };
        // As a judge does, which also makes thirds add up to a whole.
        let score = (score * 1e6).round() / 1e6;
        Ok(grades.push_mut(Grade { name: self.name.clone(), verdict, score }).clone())
    }

    fn grade_test(&self, name: &str, Mark { verdict, award }: Mark) -> Grade {
        let (full, rejected, cap) = match &self.rule {
            Rule::Legacy(rule) => (rule.accept, rule.reject, None),
            Rule::Modern { most, aggregation, .. } => {
                let sharers = if *aggregation == Aggregation::Sum { self.members.len() } else { 1 };
                let most = most.map(|most| most / sharers as f64);
                (most.unwrap_or(0.0), 0.0, most)
            }
        };
        let score = match (verdict, award) {
            (Some(_), _) => rejected,
            (None, None) => full,
            (None, Some(Award::Share(share))) => share * full,
            (None, Some(Award::Points(points))) => points.min(cap.unwrap_or(points)),
        };
        Grade { name: name.to_owned(), verdict, score }
    }
}

fn default_grader(rule: &Legacy, mut results: &[Grade]) -> (Option<Verdict>, f64) {
    let last = |kinds: &[&str]| last_of(&rule.flags, kinds);
    if last(&["ignore_sample"]).is_some() {
        results = &results[results.len() - 1..];
    }
    let failures = Vec::from_iter(results.iter().filter_map(|result| result.verdict));
    let verdict = match last(&["worst_error", "no_errors", "first_error", "always_accept"]) {
        _ if failures.len() < results.len() && last(&["accept_if_any_accepted"]).is_some() => None,
        Some("always_accept") => None,
        Some("first_error") => failures.first().copied(),
        _ => failures
            .into_iter()
            .min_by_key(|&own| CODES.iter().position(|&(code, _)| code == code_of(Some(own)))),
    };
    let scores = results.iter().map(|result| result.score);
    let score = match rule.score_flag() {
        "avg" => scores.sum::<f64>() / results.len() as f64,
        "min" => scores.fold(f64::INFINITY, f64::min),
        "max" => scores.fold(f64::NEG_INFINITY, f64::max),
        _ => scores.sum(),
    };
    (verdict, score)
}

fn ask_grader(
    rule: &Legacy,
    results: &[Grade],
    examiner: &dyn Examiner,
) -> Result<(Option<Verdict>, f64), Fault> {
    let lines =
        results.iter().map(|result| format!("{} {:?}\n", code_of(result.verdict), result.score));
    let output = examiner.ask_grader(&rule.flags, &String::from_iter(lines))?;
    let read = output.trim().split_once(char::is_whitespace).and_then(|(code, score)| {
        let known = CODES.iter().find(|(known, _)| *known == code).map(|&(_, verdict)| verdict);
        (known.is_some() || code == "AC").then_some((known, score.trim().parse().ok()?))
    });
    read.ok_or_else(|| {
        let output = hardcase_core::quote(output.as_bytes());
        Fault::new(format!("the grader should print a verdict and a score, and printed {output}"))
    })
}
