//! The folders of a package's tests, and what each says of its score and its arguments.

use hardcase_core::Fault;
use serde_json::{Value, json};

use super::write::Draft;
use super::yaml::number;
use crate::export::bands::{Band, WHOLE};
use crate::grading::{Aggregation, Legacy, Rule};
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
    fn new(path: &str, keys: Value, tests: Vec<usize>) -> Self {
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
        Some(_) if is_legacy => in_legacy_terms(&export.bands()?, samples),
        Some(_) => modern(&export.bands()?, samples),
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

fn path_of(band: &Band, all: &[Band]) -> String {
    if all.len() == 1 && band.name == WHOLE {
        "secret".into()
    } else {
        format!("secret/{}", band.name)
    }
}

fn total(bands: &[Band]) -> Option<f64> {
    bands.iter().map(|band| band.points).sum()
}

fn in_legacy_terms(bands: &[Band], samples: Vec<usize>) -> Vec<Folder> {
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
        Folder::new("", keys(false, "ignore_sample", 0.0, total(bands)), Vec::new()),
        Folder::new("sample", keys(false, "first_error", 0.0, Some(0.0)), samples),
        Folder::new("secret", keys(false, any, 0.0, total(bands)), Vec::new()),
    ];
    for band in bands {
        let (points, path) = (band.points.unwrap_or(0.0), path_of(band, bands));
        folders.retain(|folder| folder.path != path);
        folders.push(match band.aggregation {
            Aggregation::Sum if band.points.is_none() => {
                Folder::new(&path, keys(false, any, 0.0, None), band.tests.clone())
            }
            // An average comes out whole, where shares of the points might not.
            Aggregation::Sum => Folder::new(
                &path,
                keys(false, &format!("{any} avg"), points, band.points),
                band.tests.clone(),
            ),
            _ => Folder::new(&path, keys(true, "min", points, band.points), band.with_needs(bands)),
        });
    }
    folders
}

fn modern(bands: &[Band], samples: Vec<usize>) -> Vec<Folder> {
    let most = |points: Option<f64>| points.map_or(json!("unbounded"), number);
    let mut folders = vec![
        Folder::new("sample", json!({}), samples),
        Folder::new("secret", json!({ "max_score": most(total(bands)) }), Vec::new()),
    ];
    for band in bands {
        let (path, aggregation) =
            (path_of(band, bands), ["pass-fail", "sum", "min"][band.aggregation as usize]);
        let mut keys = json!({ "max_score": most(band.points), "score_aggregation": aggregation });
        // Only a group that is all or nothing, and earlier by name, can be required.
        let needs = Vec::from_iter(band.needs.iter().map(|&place| &bands[place]));
        let can_say = needs
            .iter()
            .all(|own| own.aggregation == Aggregation::PassFail && own.name < band.name);
        if can_say && !needs.is_empty() {
            keys["require_pass"] = needs.iter().map(|own| path_of(own, bands)).collect();
        }
        folders.retain(|folder| folder.path != path);
        folders.push(Folder::new(
            &path,
            keys,
            if can_say { band.tests.clone() } else { band.with_needs(bands) },
        ));
    }
    folders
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
