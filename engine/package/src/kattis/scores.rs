//! The folders of a package's tests, and what each says of its score and its arguments.

use hardcase_core::Fault;
use serde_json::{Value, json};

use super::write::Draft;
use crate::export::score_groups::{ScoreGroup, WHOLE};
use crate::grading::{Aggregation, Legacy, Rule};
use crate::yaml::number;
use crate::{Export, Group};

pub(super) struct Folder {
    /// Below `data`.
    pub path: String,
    /// A map.
    pub keys: Value,
    pub tests: Vec<usize>,
    /// The subtask that it is, or is a part of.
    pub subtask: Option<String>,
    /// What the legacy format gives for one of its tests.
    pub worth: f64,
}

impl Folder {
    pub fn new(path: &str, keys: Value, tests: Vec<usize>) -> Self {
        let subtask = path.strip_prefix("secret/").and_then(|rest| rest.split('/').next());
        let worth = keys["accept_score"].as_f64().unwrap_or(0.0);
        Self { path: path.to_owned(), keys, tests, subtask: subtask.map(str::to_owned), worth }
    }
}

/// The samples' comes before any other that has tests.
pub(super) fn folders(export: &Export, is_legacy: bool) -> Result<Vec<Folder>, Fault> {
    let samples =
        Vec::from_iter((0..export.tests.len()).filter(|&own| export.tests[own].is_sample));
    Ok(match &export.blueprint.grading {
        None => vec![
            Folder::new("sample", json!({}), samples),
            Folder::new("secret", json!({}), export.members(None)),
        ],
        Some(root @ Group { rule: Rule::Legacy(_), .. }) if is_legacy => {
            as_it_was(root, export, &samples)
        }
        Some(_) if is_legacy => in_legacy_terms(export, &export.score_groups()?, samples)?,
        Some(_) => modern(export, export.score_groups()?, samples)?,
    })
}

fn legacy_keys(Legacy { stops, accept, reject, range, flags, is_custom, .. }: &Legacy) -> Value {
    json!({
        "on_reject": if *stops { "break" } else { "continue" },
        "grading": if *is_custom { "custom" } else { "default" },
        "grader_flags": flags.join(" "),
        "accept_score": accept,
        "reject_score": reject,
        "range": format!("{} {}", range.0, range.1),
    })
}

fn as_it_was(group: &Group, export: &Export, samples: &[usize]) -> Vec<Folder> {
    let Rule::Legacy(rule) = &group.rule else { return Vec::new() };
    let mut own = Folder::new(&group.name, legacy_keys(rule), Vec::new());
    if group.name == "sample" {
        return vec![Folder { tests: samples.to_vec(), ..own }];
    }
    if group.groups().next().is_none() {
        own.tests = export.members(own.subtask.as_deref());
    }
    let inner = group.groups().flat_map(|inner| as_it_was(inner, export, samples));
    [own].into_iter().chain(inner).collect()
}

fn path_of(score_group: &ScoreGroup, all: &[ScoreGroup]) -> String {
    if score_group.is_samples {
        "sample".into()
    } else if all.iter().filter(|own| !own.is_samples).count() == 1 && score_group.name == WHOLE {
        "secret".into()
    } else {
        format!("secret/{}", score_group.name)
    }
}

fn total(score_groups: &[ScoreGroup]) -> Option<f64> {
    score_groups.iter().map(|score_group| score_group.points).sum()
}

/// Its tests with those of all that it needs, where the format cannot say what it needs.
fn with_needs(
    export: &Export,
    score_group: &ScoreGroup,
    all: &[ScoreGroup],
) -> Result<Vec<usize>, Fault> {
    export.refuse_partial_needs(score_group, all)?;
    match score_group.needs.first() {
        Some(&needed) if score_group.is_sum() => Err(Fault::new(format!(
            "the subtask {} has points for each test and needs {}, which this format cannot say",
            score_group.name, all[needed].name
        ))),
        _ => Ok(score_group.with_needs(all)),
    }
}

fn in_legacy_terms(
    export: &Export,
    score_groups: &[ScoreGroup],
    samples: Vec<usize>,
) -> Result<Vec<Folder>, Fault> {
    let keys = |stops, flags: &str, accept, most: Option<f64>| {
        let (flags, range) = (vec![flags.to_owned()], (0.0, most.unwrap_or(f64::INFINITY)));
        let (reject, less_is_better, is_custom, has_own_scores) = Default::default();
        legacy_keys(&Legacy {
            stops,
            accept,
            reject,
            range,
            less_is_better,
            flags,
            is_custom,
            has_own_scores,
        })
    };
    let any = "first_error accept_if_any_accepted";
    let mut folders = vec![
        Folder::new("", keys(false, "ignore_sample", 0.0, total(score_groups)), Vec::new()),
        Folder::new("sample", keys(false, "first_error", 0.0, Some(0.0)), samples),
        Folder::new("secret", keys(false, any, 0.0, total(score_groups)), Vec::new()),
    ];
    for score_group in score_groups.iter().filter(|score_group| !score_group.is_samples) {
        let (points, path) =
            (score_group.points.unwrap_or(0.0), path_of(score_group, score_groups));
        let tests = with_needs(export, score_group, score_groups)?;
        folders.retain(|folder| folder.path != path);
        folders.push(match score_group.aggregation {
            Aggregation::Sum if score_group.points.is_none() => {
                Folder::new(&path, keys(false, any, 0.0, None), tests)
            }
            // An average comes out whole, where shares of the points might not.
            Aggregation::Sum => Folder::new(
                &path,
                keys(false, &format!("{any} avg"), points, score_group.points),
                tests,
            ),
            _ => Folder::new(&path, keys(true, "min", points, score_group.points), tests),
        });
    }
    Ok(folders)
}

fn modern(
    export: &Export,
    mut score_groups: Vec<ScoreGroup>,
    samples: Vec<usize>,
) -> Result<Vec<Folder>, Fault> {
    // Only a group that is all or nothing can be needed, as these are in all but name.
    for place in
        Vec::from_iter(score_groups.iter().flat_map(|score_group| score_group.needs.clone()))
    {
        if score_groups[place].points == Some(0.0)
            || !(score_groups[place].is_sum() || export.may_give_points())
        {
            score_groups[place].aggregation = Aggregation::PassFail;
        }
    }
    let score_groups = &score_groups[..];
    let most = |points: Option<f64>| points.map_or(json!("unbounded"), number);
    let mut folders = vec![
        Folder::new("sample", json!({}), samples),
        Folder::new("secret", json!({ "max_score": most(total(score_groups)) }), Vec::new()),
    ];
    for score_group in score_groups.iter().filter(|score_group| !score_group.is_samples) {
        let (path, aggregation) = (
            path_of(score_group, score_groups),
            ["pass-fail", "sum", "min"][score_group.aggregation as usize],
        );
        let mut keys =
            json!({ "max_score": most(score_group.points), "score_aggregation": aggregation });
        // It must also be earlier by name.
        let needs = Vec::from_iter(score_group.needs.iter().map(|&place| &score_groups[place]));
        let can_say = needs.iter().all(|own| {
            own.aggregation == Aggregation::PassFail && path_of(own, score_groups) < path
        });
        if can_say && !needs.is_empty() {
            keys["require_pass"] = needs.iter().map(|own| path_of(own, score_groups)).collect();
        }
        folders.retain(|folder| folder.path != path);
        folders.push(Folder::new(
            &path,
            keys,
            if can_say {
                score_group.tests.clone()
            } else {
                with_needs(export, score_group, score_groups)?
            },
        ));
    }
    Ok(folders)
}

impl Draft<'_> {
    fn legacy_root(&self) -> Option<&Legacy> {
        match &self.export.blueprint.grading.as_ref()?.rule {
            Rule::Legacy(rule) => Some(rule),
            Rule::Modern { .. } => None,
        }
    }

    pub(super) fn keeps_its_grading(&self) -> bool {
        self.is_legacy() && self.legacy_root().is_some()
    }

    pub(super) fn less_is_better(&self) -> bool {
        self.legacy_root().is_some_and(|rule| rule.less_is_better)
    }

    /// Whether the output validator must write every test's score, as the legacy format has it.
    pub(super) fn writes_scores(&self) -> bool {
        let is_scored = self.export.blueprint.grading.is_some();
        let may_give_points = self.legacy_root().is_none_or(|rule| rule.has_own_scores);
        self.is_legacy() && is_scored && self.export.has_checker() && may_give_points
    }
}
