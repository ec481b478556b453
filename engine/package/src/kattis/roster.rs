//! A package's submissions, and what `submissions.yaml` says of them.

use std::path::{Path, PathBuf};

use globset::{GlobBuilder, GlobMatcher};
use hardcase_core::{Fault, Language};
use hardcase_disk::{RealPath, entries};
use serde_json::{Map, Value};

use crate::yaml::{self, words};
use crate::{Blueprint, Code, Expectation, Role};

const VERDICTS: [(&str, Role); 8] = [
    ("accepted", Role::Right),
    ("wrong_answer", Role::Wrong),
    ("run_time_error", Role::Wrong),
    ("rejected", Role::Wrong),
    ("time_limit_exceeded", Role::Slow),
    ("brute_force", Role::Slow),
    ("partially_accepted", Role::Partial),
    ("borderline", Role::Borderline),
];
/// Any other key names tests.
const KEYS: &str = "language entrypoint authors model_solution permitted required score message use_for_time_limit";

fn glob(pattern: &str) -> Option<GlobMatcher> {
    Some(GlobBuilder::new(pattern).literal_separator(true).build().ok()?.compile_matcher())
}

pub(super) fn add_submissions(blueprint: &mut Blueprint, folder: &Path) -> Result<(), Fault> {
    let verdicts = Vec::from_iter(entries(folder).into_iter().filter(|path| path.is_dir()));
    let settings = folder.join("submissions.yaml");
    match yaml::load(&settings, &blueprint.staging) {
        Ok(patterns) => apply(blueprint, &patterns, &verdicts, folder),
        Err(fault) => blueprint.leave_out(&settings, &fault.message),
    }
    for (name, role) in VERDICTS.into_iter().filter(|(name, _)| folder.join(name).is_dir()) {
        blueprint.add_submissions(&folder.join(name), role)?;
    }
    for path in
        verdicts.iter().filter(|path| !VERDICTS.iter().any(|(name, _)| path.ends_with(name)))
    {
        if blueprint.expectations.iter().any(|expected| expected.program.starts_with(path)) {
            blueprint.add_submissions(path, Role::Partial)?;
        } else {
            blueprint.leave_out(path, "its name is not that of a verdict");
        }
    }
    let by_path = |code: &Code| Code { name: code.path.display().to_string(), ..code.clone() };
    blueprint.solutions = blueprint.right().map(by_path).collect();
    let is_native = |code: &Code| Language::of(&code.path).is_some_and(|own| own.is_native);
    blueprint.solutions.sort_by_key(|code| !is_native(code));
    blueprint.timed.clone_from(&blueprint.solutions);
    Ok(())
}

fn apply(
    blueprint: &mut Blueprint,
    patterns: &Map<String, Value>,
    verdicts: &[PathBuf],
    folder: &Path,
) {
    let programs = Vec::from_iter(verdicts.iter().flat_map(|verdict| entries(verdict)));
    for (pattern, entry) in patterns {
        let Some((matcher, entry)) = glob(pattern).zip(entry.as_object()) else { continue };
        let groups = entry.iter().filter(|(key, _)| !KEYS.split(' ').any(|known| known == *key));
        let groups = groups.filter_map(|(key, own)| Some((Some(glob(key)?), own.as_object()?)));
        let rules = Vec::from_iter([(None, entry)].into_iter().chain(groups));
        if rules.iter().any(|(_, keys)| keys.contains_key("message")) {
            let complaint =
                format!("the `message` of {pattern} in submissions.yaml is not checked");
            blueprint
                .leftovers
                .push(crate::Leftover::new(folder.join("submissions.yaml"), complaint));
        }
        for key in ["language", "authors", "model_solution", "use_for_time_limit", "message"] {
            if rules.iter().any(|(_, keys)| keys.contains_key(key)) {
                blueprint.extras.lose("submissions.yaml", key);
            }
        }
        let is_meant = |path: &&PathBuf| {
            path.strip_prefix(folder)
                .is_ok_and(|own| own.ancestors().any(|part| matcher.is_match(part)))
        };
        for program in programs.iter().filter(is_meant) {
            let start = entry.get("entrypoint").map(yaml::scalar);
            blueprint.staging.entry_points.extend(program.real().ok().zip(start));
            let expected =
                rules.iter().filter_map(|(about, keys)| expectation(program, about, keys));
            blueprint.expectations.extend(expected);
        }
    }
}

fn expectation(
    program: &Path,
    about: &Option<GlobMatcher>,
    keys: &Map<String, Value>,
) -> Option<Expectation> {
    let [permitted, required] = ["permitted", "required"].map(|key| keys.get(key).map(words));
    let ends = keys.get("score").map(words).unwrap_or_default();
    let score = ends
        .first()
        .zip(ends.last())
        .and_then(|(least, most)| least.parse().ok().zip(most.parse().ok()));
    let (program, about) = (program.to_owned(), about.clone());
    (permitted.is_some() || required.is_some() || score.is_some()).then_some(Expectation {
        program,
        about,
        permitted,
        required,
        score,
    })
}
