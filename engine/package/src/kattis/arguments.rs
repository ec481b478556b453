//! Tests that give the validators other arguments than their folder does.

use std::path::PathBuf;

use hardcase_core::Fault;
use serde_json::json;

use super::Dialect;
use super::scores::Folder;
use crate::read::name_of;
use crate::{Arguments, Blueprint, Code, Comparison, Export, SuiteTest, TestGroup};

/// What each input validator and each output validator is given.
#[derive(Clone, PartialEq)]
struct Given {
    inputs: Vec<Vec<String>>,
    outputs: (Vec<Vec<String>>, Comparison),
}

/// Such tests, with the name that picks their arguments in the validators' scripts.
pub(super) struct Special {
    pub name: String,
    pub group: TestGroup,
    pub tests: Vec<usize>,
    /// Whether their input validators get others than the usual ones.
    pub has_inputs: bool,
    has_outputs: bool,
}

fn of_test(blueprint: &Blueprint, input: Option<&[u8]>) -> Given {
    fn pick<T: Clone>(all: &crate::PerTest<T>, input: Option<&[u8]>) -> T {
        input.map_or(all.usual(), |input| all.of(input)).clone()
    }
    let inputs = blueprint.validators.iter().map(|own| pick(&own.arguments, input)).collect();
    let outputs = blueprint.judges().map(|own| pick(&own.arguments, input)).collect();
    Given { inputs, outputs: (outputs, pick(&blueprint.comparison, input)) }
}

fn of_folder(blueprint: &Blueprint, folder: &Folder) -> Given {
    let subtask = blueprint.subtasks.iter().find(|own| Some(&own.name) == folder.subtask.as_ref());
    let usual = of_test(blueprint, None);
    let Some(group) = subtask.and_then(|subtask| subtask.group.as_ref()) else { return usual };
    let inputs = blueprint.validators.iter().map(|own| match own.is_packaged {
        true => group.validator_arguments.of(&own.code.path),
        false => own.arguments.usual().clone(),
    });
    let outputs =
        blueprint.judges().map(|own| group.checker_arguments.of(&own.code.path)).collect();
    let comparison = if blueprint.comparison_was_set { usual.outputs.1 } else { group.comparison };
    Given { inputs: inputs.collect(), outputs: (outputs, comparison) }
}

fn by_name<'a>(programs: impl Iterator<Item = &'a Code>, words: &[Vec<String>]) -> Arguments {
    let named = programs.zip(words).map(|(code, words)| (name_of(&code.path), words.clone()));
    Arguments { shared: Vec::new(), named: named.collect() }
}

fn find(export: &Export, folders: &[Folder]) -> Vec<Special> {
    let (blueprint, mut all) = (export.blueprint, Vec::<(Given, Vec<usize>)>::new());
    let given = Vec::from_iter(folders.iter().map(|folder| of_folder(blueprint, folder)));
    for (place, test) in export.tests.iter().enumerate() {
        let own = of_test(blueprint, Some(&test.input));
        let mut holders =
            folders.iter().zip(&given).filter(|(folder, _)| folder.tests.contains(&place));
        if blueprint.checker_arguments.own(&test.input).is_none()
            || holders.any(|(_, given)| *given == own)
        {
            continue;
        }
        match all.iter_mut().find(|(known, _)| *known == own) {
            Some((_, tests)) => tests.push(place),
            None => all.push((own, vec![place])),
        }
    }
    let usual = of_test(blueprint, None);
    let specials = (1..).zip(all).map(|(number, (Given { inputs, outputs }, tests))| Special {
        name: format!("arguments{number}"),
        group: TestGroup {
            folder: PathBuf::new(),
            tests: tests.len(),
            validator_arguments: by_name(blueprint.validators.iter().map(|own| &own.code), &inputs),
            checker_arguments: by_name(blueprint.judges().map(|own| &own.code), &outputs.0),
            comparison: outputs.1,
            is_told_apart: false,
        },
        tests,
        has_inputs: inputs != usual.inputs,
        has_outputs: outputs != usual.outputs,
    });
    specials.collect()
}

/// Gives them to a folder where that can be, and leaves the other tests in their `Special`. The
/// legacy format has no settings for one test, so there they are warned of or refused.
pub(super) fn arrange(
    export: &Export,
    dialect: Dialect,
    folders: &mut Vec<Folder>,
    warnings: &mut Vec<String>,
) -> Result<Vec<Special>, Fault> {
    let mut all = find(export, folders);
    let may_split = dialect == Dialect::Legacy && export.blueprint.grading.is_none();
    for special in all.iter_mut().filter(|_| dialect != Dialect::Domjudge) {
        let is_own = |place: &usize| special.tests.contains(place);
        let mut moved = Vec::new();
        if let Some(sample) = folders.iter_mut().find(|folder| folder.path == "sample")
            && sample.tests.iter().all(is_own)
        {
            sample.subtask = Some(special.name.clone());
            moved.extend(&sample.tests);
        }
        if let Some(secret) = folders.iter_mut().find(|folder| may_split && folder.path == "secret")
        {
            let tests = Vec::from_iter(secret.tests.extract_if(.., |place| is_own(place)));
            moved.extend(&tests);
            if !tests.is_empty() {
                folders.push(Folder::new(&format!("secret/{}", special.name), json!({}), tests));
            }
        }
        special.tests.retain(|place| !moved.contains(place));
    }
    // A new input gets the arguments of the widest group, so the usual tests must be one.
    if may_split && folders.len() > 2 && all.iter().any(|special| special.has_inputs) {
        let tests = std::mem::take(&mut folders[1].tests);
        folders.extend(
            (!tests.is_empty())
                .then(|| Folder { subtask: None, ..Folder::new("secret/usual", json!({}), tests) }),
        );
    }
    for special in all.iter_mut().filter(|_| dialect != Dialect::Icpc) {
        let tests =
            std::mem::take(&mut special.tests).into_iter().map(|place| &export.tests[place]);
        let Some(SuiteTest { origin, is_sample, .. }) = tests.min_by_key(|test| test.is_sample)
        else {
            continue;
        };
        if special.has_outputs && !is_sample {
            return Err(Fault::new(format!(
                "{origin} has its own arguments for the output validator, and this format cannot give them; try --format icpc"
            )));
        }
        warnings.push(format!(
            "{origin} has its own arguments for validators, but it gets those of its folder"
        ));
    }
    all.retain(|_| dialect != Dialect::Domjudge);
    Ok(all)
}
