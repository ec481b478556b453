//! What a package holds beside the parts that hardcase uses, and how it goes along.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use hardcase_core::Fault;
use hardcase_disk::{Loaded, files_below, name_within};
use serde_json::{Map, Value};

use super::write::Draft;
use crate::export::unwritten::Part;
use crate::guard::has_ending_among;
use crate::listing::SELF_TESTS;
use crate::read::name_of;
use crate::{Asset, Blueprint, Leftover, SuiteTest, yaml};

/// What an export makes anew.
const KNOWN: &str = "problem.yaml domjudge-problem.ini problem.pdf input.spec submissions.json data \
    statement problem_statement attachments submissions graders input_validators input_format_validators \
    output_validator output_validators answer_validators/answers.py generators/invalid_input \
    generators/invalid_output generators/valid_output";
/// It would make each test a second time, under another name.
const RECIPE: &str = "generators/generators.yaml";
const FOLLOWED: &str = "input_validator_args input_validator_flags output_validator_args \
    output_validator_flags args max_score score_aggregation require_pass on_reject grading \
    grader_flags accept_score reject_score range";
/// Of a test, which may have them from its group.
const NOTES: &str = "description hint full_feedback input_visualizer_args output_visualizer_args";
/// The legacy format has these notes as files.
const NOTE_FILES: [(&str, &str); 2] = [("description", "desc"), ("hint", "hint")];

pub(super) fn read(blueprint: &mut Blueprint, folder: &Path, data: &Path) -> Result<(), Fault> {
    blueprint.attachments = Asset::all_in(&folder.join("attachments"))?;
    blueprint.extras.files = Asset::others_in(folder, KNOWN)?;
    if folder.join("static_validator").exists() {
        blueprint.leave_out(&folder.join("static_validator"), "hardcase runs no static validator");
    }
    let mut files = if data.is_dir() { files_below(data)? } else { Vec::new() };
    files.retain(|path| SELF_TESTS.iter().all(|(name, _)| !path.starts_with(data.join(name))));
    if let Some(path) =
        files.iter().flat_map(|path| path.parent()).find(|path| has_ending_among(path, "files"))
    {
        return Err(Fault::new(format!(
            "{} holds files for programs to read, and `.files` is not supported",
            path.display()
        )));
    }
    let mut settings = BTreeMap::new();
    for path in files.iter().filter(|path| has_ending_among(path, "yaml")) {
        let mut keys: Map<String, Value> = yaml::load(path, &blueprint.staging)?;
        keys.retain(|key, _| FOLLOWED.split_whitespace().all(|known| known != key));
        let (notes, unknown): (Map<_, _>, Map<_, _>) =
            keys.into_iter().partition(|(key, _)| NOTES.split(' ').any(|note| note == key));
        for key in unknown.keys() {
            let complaint = format!("hardcase does not follow `{key}` in {}", path.display());
            blueprint.leftovers.push(Leftover::new(PathBuf::new(), complaint));
            blueprint.extras.lose(&name_within(path, folder), key);
        }
        settings.insert(path.clone(), notes);
    }
    for input in files.iter().filter(|path| has_ending_among(path, "in")) {
        add_test(blueprint, input, &files, &settings)?;
    }
    Ok(())
}

fn add_test(
    blueprint: &mut Blueprint,
    input: &Path,
    files: &[PathBuf],
    settings: &BTreeMap<PathBuf, Map<String, Value>>,
) -> Result<(), Fault> {
    let groups = input.ancestors().skip(1).map(|folder| folder.join("test_group.yaml"));
    let nearest_last =
        Vec::from_iter([input.with_extension("yaml")].into_iter().chain(groups)).into_iter().rev();
    let mut notes =
        Map::from_iter(nearest_last.filter_map(|path| settings.get(&path).cloned()).flatten());
    let (start, mut beside) = (input.with_extension("").display().to_string() + ".", Vec::new());
    for path in files {
        let Some(ending) = path.to_str().and_then(|path| path.strip_prefix(&start)) else {
            continue;
        };
        let is_own =
            !ending.contains(['.', '/']) || ending.starts_with("in.") || ending.starts_with("ans.");
        match NOTE_FILES.iter().find(|(_, own)| *own == ending) {
            Some((key, _)) => {
                notes.insert(
                    key.to_string(),
                    String::from_utf8_lossy(&Loaded::text(path)?.bytes).trim_end().into(),
                );
            }
            None if !is_own
                || ["in", "ans", "yaml"].contains(&ending)
                || name_of(path).ends_with(".in") => {}
            None => beside.push(Asset { name: ending.to_owned(), path: path.clone() }),
        }
    }
    if !notes.is_empty() || !beside.is_empty() {
        let (input, extras) = (Loaded::text(input)?.bytes, &mut blueprint.extras);
        extras.test_settings.set(&input, notes);
        extras.beside_tests.set(&input, beside);
    }
    Ok(())
}

impl Draft<'_> {
    pub(super) fn add_other_files(&mut self) -> Result<(), Fault> {
        let blueprint = self.export.blueprint;
        let is_ours = ["kattis", "icpc"].contains(&blueprint.extras.format);
        for Asset { name, path } in
            blueprint.extras.files.iter().filter(|file| is_ours && file.name != RECIPE)
        {
            self.package.add(name, blueprint.staging.put_constants(Loaded::raw(path)?.bytes));
            self.package.wrote(Part::File(path.clone()));
        }
        Ok(())
    }

    /// Adds the files that lay beside a test. Gives what goes into its own settings.
    pub(super) fn add_notes(
        &mut self,
        stem: &str,
        test: &SuiteTest,
    ) -> Result<Map<String, Value>, Fault> {
        let extras = &self.export.blueprint.extras;
        for file in extras.beside_tests.of(&test.input) {
            let is_later = file.name.contains('.') || file.name == "out";
            if !(is_later && self.is_legacy()) {
                self.package.copy(format!("{stem}.{}", file.name), file)?;
            }
        }
        let notes = extras.test_settings.of(&test.input);
        if !self.is_legacy() {
            notes.keys().for_each(|key| self.package.wrote(Part::of_a_test(key)));
            return Ok(notes.clone());
        }
        for (key, ending) in NOTE_FILES {
            if let Some(note) = notes.get(key) {
                self.package.add(format!("{stem}.{ending}"), yaml::scalar(note) + "\n");
                self.package.wrote(Part::of_a_test(key));
            }
        }
        Ok(Map::new())
    }
}
