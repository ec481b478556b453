//! `task.yaml` and the files beside it, as a problem.

use std::path::{Path, PathBuf};

use hardcase_core::{Fault, Language};
use hardcase_disk::entries;
use serde::Deserialize;
use serde_json::Value;

use super::{FILE, NAME, scoring};
use crate::export::adapters::unwrapped;
use crate::extras::Keys;
use crate::guard::has_ending_among;
use crate::listing::has_stem_among;
use crate::sidecar::Sidecar;
use crate::statement::language_code;
use crate::yaml::scalar;
use crate::{
    Asset, Blueprint, CheckerStyle, Code, PerTest, Role, Spacing, Statement, TimeLimit, Version,
    units,
};

/// These are about the contest, and how scores are shown.
const HARMLESS: &str = "feedback_level score_mode score_precision version max_submission_number \
    max_user_test_number min_submission_interval min_user_test_interval token_mode token_max_number \
    token_min_interval token_gen_initial token_gen_number token_gen_interval token_gen_max \
    token_initial token_total token_gen_time token_max";

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Task {
    #[serde(alias = "nome_breve")]
    name: Value,
    #[serde(alias = "nome")]
    title: Value,
    primary_language: Option<String>,
    #[serde(alias = "timeout")]
    time_limit: Value,
    #[serde(alias = "memlimit")]
    memory_limit: Value,
    infile: Option<String>,
    outfile: Option<String>,
    #[serde(alias = "risultati")]
    public_testcases: Value,
    output_only: bool,
    output_only_testcases: Value,
    output_optional_testcases: Value,
    num_processes: u32,
    user_io: Option<String>,
    pub n_input: Option<u64>,
    pub total_value: Option<f64>,
    pub score_type: Option<String>,
    pub score_type_parameters: Value,
}

pub(super) fn read(folder: &Path) -> Result<Blueprint, Fault> {
    let mut keys = Keys::of_yaml(&folder.join(FILE))?;
    let task: Task = keys.read()?;
    let text = |value: &Value| (!value.is_null() && *value != "").then(|| scalar(value));
    let outputs = [&task.output_only_testcases, &task.output_optional_testcases];
    if task.output_only || outputs.into_iter().any(|list| text(list).is_some()) {
        return Err(keys.refuse("outputs to hand in"));
    }
    if task.num_processes > 1 || task.user_io.as_deref() == Some("fifo_io") {
        return Err(keys.refuse("`num_processes` above 1 or `user_io: fifo_io`"));
    }
    let mut blueprint = Blueprint::packaged(folder);
    blueprint.extras.format = NAME;
    let sidecar = Sidecar::read(&mut blueprint, folder)?;
    blueprint.name = text(&task.name).filter(|_| !sidecar.exists()).unwrap_or(blueprint.name);
    blueprint.credits.title = text(&task.title).or(blueprint.credits.title);
    blueprint.time_limit = TimeLimit::Stated(units::stated_time(
        text(&task.time_limit).as_deref().unwrap_or("1"),
        folder,
    )?);
    blueprint.memory_limit =
        units::stated_memory(text(&task.memory_limit).as_deref().unwrap_or("256"), folder)?;
    add_programs(&mut blueprint, folder)?;
    if blueprint.interactor.is_none() {
        let (input, output) = (task.infile.as_deref(), task.outfile.as_deref());
        blueprint.use_files(input.unwrap_or("input.txt"), output.unwrap_or("output.txt"))?;
    }
    add_statement(
        &mut blueprint,
        folder,
        task.primary_language.as_deref().unwrap_or("it"),
        &sidecar,
    )?;
    blueprint.attachments = Asset::all_in(&folder.join("att"))?;
    if text(&task.public_testcases).is_some() && !sidecar.exists() {
        blueprint.extras.lose(FILE, "public_testcases");
    }
    let known = format!("{FILE} input output check cor att statement testo sources gen/GEN");
    blueprint.extras.files = Asset::others_in(folder, &known)?;
    let used = Vec::from_iter(blueprint.paths().map(PathBuf::from));
    blueprint
        .extras
        .files
        .retain(|file| !used.contains(&file.path) && file.name != super::write::NOTE);
    // An export has its graders in `sources` too.
    blueprint
        .extras
        .files
        .retain(|file| !(sidecar.exists() && file.name.starts_with("sol/grader.")));
    let (tests, batches) = scoring::read(&task, &keys, folder, &mut blueprint)?;
    keys.report(&mut blueprint, HARMLESS);
    sidecar.plan(&mut blueprint, tests, batches);
    Ok(blueprint)
}

fn add_programs(blueprint: &mut Blueprint, folder: &Path) -> Result<(), Fault> {
    let refuse =
        |what: &str| Fault::new(format!("{} has {what}, which is not supported", folder.display()));
    // A source goes before the executable that was built from it.
    let program = |folders: &[&str], stems: &[&str]| {
        let all = folders.iter().flat_map(|name| entries(&folder.join(name)));
        let named = all.filter(|path| has_stem_among(path, stems));
        named.min_by_key(|path| Language::of(path).is_none()).map(|path| Code::at(&path))
    };
    if program(&["sol"], &["stub"]).is_some() {
        return Err(refuse("a stub"));
    }
    blueprint.add_graders(crate::graders::found_in(&folder.join("sol")), None)?;
    if let Some(code) = program(&["sol"], &["solution", "soluzione"]) {
        blueprint.enlist(Role::Right, code);
    }
    if let Some(manager) = program(&["check", "cor"], &["manager"]) {
        unwrapped(&manager).ok_or_else(|| refuse("a manager of its own"))?;
        return blueprint.add_interactor(manager, CheckerStyle::Testlib.into());
    }
    blueprint.comparison = PerTest::always(Spacing::BlankLines.into());
    let Some(checker) = program(&["check", "cor"], &["checker", "correttore"]) else {
        return Ok(());
    };
    if unwrapped(&checker).is_none() {
        blueprint.checker_style = CheckerStyle::Cms;
    }
    blueprint.add_checker(checker, CheckerStyle::Cms.into())
}

fn add_statement(
    blueprint: &mut Blueprint,
    folder: &Path,
    primary: &str,
    sidecar: &Sidecar,
) -> Result<(), Fault> {
    let files =
        [Asset::all_in(&folder.join("statement"))?, Asset::all_in(&folder.join("testo"))?].concat();
    let (mut versions, mut pictures) = (Vec::new(), Vec::new());
    for file in files {
        let stem = file.name.split('.').next().unwrap_or_default();
        let language =
            if ["statement", "testo"].contains(&stem) { primary } else { language_code(stem) };
        match Version::at(&file.path, language)? {
            Some(version) if language != stem => versions.push(version),
            _ => pictures.push(file),
        }
    }
    let own = Statement { pictures, ..Statement::among(versions) };
    // An export keeps the statement as it was in `sources`.
    blueprint.statement = match sidecar.exists() {
        true => Statement { versions: own.versions, ..blueprint.statement.clone() },
        false => own,
    };
    blueprint.statement.pictures.retain(|file| !has_ending_among(&file.path, "aux log"));
    Ok(())
}
