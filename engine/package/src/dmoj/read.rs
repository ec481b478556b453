//! `init.yml`, as a problem.

use std::path::{Path, PathBuf};

use hardcase_core::{Fault, Language};
use serde::Deserialize;
use serde_json::Value;

use super::cases::{self, Case};
use super::{FILE, NAME};
use crate::archive::within;
use crate::extras::Keys;
use crate::sidecar::Sidecar;
use crate::yaml::{scalar, words};
use crate::{
    Blueprint, Code, Comparison, Convention, JudgeFile, Leftover, PerTest, Scale, Spacing,
};

/// These say what contestants are shown, or give a program room.
const HARMLESS: &str = "output_prefix_length output_limit_length wall_time_factor short_circuit \
    hints meta feedback pe_allowed time_limit memory_limit compiler_time_limit preprocessing_time \
    interactive.unbuffered";

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Init {
    pub archive: Option<String>,
    /// A list, or how to find them in the archive.
    pub test_cases: Value,
    pub pretest_test_cases: Vec<Case>,
    pub points: Option<f64>,
    pub r#in: Value,
    pub out: Value,
    pub checker: Value,
    interactive: Option<Arguments>,
    generator: Value,
    custom_judge: Value,
    signature_grader: Option<SignatureGrader>,
    symlinks: Value,
}

#[derive(Deserialize)]
struct SignatureGrader {
    entry: String,
    header: String,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Checker {
    name: String,
    args: Arguments,
}

/// Of a checker or an interactor.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Arguments {
    precision: Option<i32>,
    error_mode: Option<String>,
    filter_new_line: bool,
    files: Value,
    lang: Value,
    r#type: Option<String>,
    args_format_string: Option<String>,
}

pub(super) fn read(folder: &Path) -> Result<Blueprint, Fault> {
    let mut keys = Keys::of_yaml(&folder.join(FILE))?;
    let init: Init = keys.read()?;
    let refused = [
        ("generator", &init.generator),
        ("custom_judge", &init.custom_judge),
        ("symlinks", &init.symlinks),
    ];
    if let Some((key, _)) = refused.iter().find(|(_, value)| !value.is_null()) {
        return Err(keys.refuse(format!("`{key}`")));
    }
    let mut blueprint = Blueprint::packaged(folder);
    blueprint.extras.format = NAME;
    let sidecar = Sidecar::read(&mut blueprint, folder)?;
    if let Some(SignatureGrader { entry, header }) = &init.signature_grader {
        blueprint.add_graders(vec![within(folder, entry)?], Some(within(folder, header)?))?;
    }
    match &init.interactive {
        Some(own) => {
            let (code, convention) = bridged(own, true, &keys, folder)?;
            blueprint.add_interactor(code, convention)?;
        }
        None => add_checker(&mut blueprint, &init.checker, &mut keys, folder)?,
    }
    let (tests, batches) = cases::read(&init, &mut keys, &sidecar, folder)?;
    if let Some(key) = keys.unread().find(|key| key.ends_with('+')) {
        return Err(keys.refuse(format!("`{key}`, whose value is Python to be run")));
    }
    keys.report(&mut blueprint, HARMLESS);
    sidecar.plan(&mut blueprint, tests, batches);
    Ok(blueprint)
}

fn add_checker(
    blueprint: &mut Blueprint,
    checker: &Value,
    keys: &mut Keys,
    folder: &Path,
) -> Result<(), Fault> {
    let Checker { name, args } = match checker {
        Value::String(name) => Checker { name: name.clone(), ..Checker::default() },
        other => keys.read_part("checker", other)?,
    };
    let close = format!("1e{}", -i64::from(args.precision.unwrap_or(6))).parse().ok();
    let lines = Comparison::from(Spacing::Lines);
    let mut approximately = |why: &str| {
        let complaint = format!(
            "the checker `{name}` of {} {why}, and hardcase does not",
            folder.join(FILE).display()
        );
        blueprint.leftovers.push(Leftover::new(PathBuf::new(), complaint));
        lines
    };
    let comparison = match (&*name, args.error_mode.as_deref()) {
        ("" | "standard", _) => lines,
        ("linecount", _) => {
            approximately("gives points for each right line and minds the spaces in it")
        }
        ("rstripped", _) if args.filter_new_line => approximately("minds the spaces in a line"),
        ("rstripped", _) => Spacing::GapsAndLastLines.into(),
        ("identical", _) => Spacing::Exact.into(),
        ("floatsabs", _) | ("floats", Some("absolute")) => Comparison { absolute: close, ..lines },
        ("floatsrel", _) | ("floats", Some("relative")) => Comparison { relative: close, ..lines },
        ("floats", None | Some("default")) => {
            Comparison { absolute: close, relative: close, ..lines }
        }
        ("floats", Some(mode)) => return Err(keys.refuse(format!("the `error_mode` `{mode}`"))),
        ("bridged", _) => {
            let (code, convention) = bridged(&args, false, keys, folder)?;
            return blueprint.add_checker(code, convention);
        }
        (other, _) => return Err(keys.refuse(format!("the checker `{other}`"))),
    };
    blueprint.comparison = PerTest::always(comparison);
    Ok(())
}

fn bridged(
    own: &Arguments,
    is_interactor: bool,
    keys: &Keys,
    folder: &Path,
) -> Result<(Code, Convention), Fault> {
    let mut sources =
        words(&own.files).into_iter().filter(|name| Language::of(name.as_ref()).is_some());
    let unknown = || keys.refuse(format!("a program in the language {}", scalar(&own.lang)));
    let code = Code::at(&within(folder, &sources.next().ok_or_else(unknown)?)?);
    if let Some(second) = sources.next() {
        return Err(keys.refuse(format!("a second source, {second}, for one program")));
    }
    let kind = own.r#type.as_deref().unwrap_or("default");
    let is_ours = crate::export::adapters::unwrapped(&code).is_some();
    if !["default", "testlib"].contains(&kind) && !is_ours {
        return Err(keys.refuse(format!("a program of the type `{kind}`")));
    }
    let usual = (is_interactor && kind == "default").then_some("{input_file} {answer_file}");
    let file = |word: &str| match word.trim_matches(['"', '\'']) {
        "{input_file}" => Ok(JudgeFile::Input),
        "{output_file}" => Ok(JudgeFile::Output),
        "{answer_file}" => Ok(JudgeFile::Answer),
        _ => Err(keys.refuse(format!("`{word}` in its `args_format_string`"))),
    };
    let mut convention = Convention::default();
    if let Some(format) = own.args_format_string.as_deref().or(usual) {
        let order = format.split_whitespace().map(file).collect::<Result<Vec<_>, _>>()?;
        convention.order = (order != convention.files()).then_some(order);
    }
    // DMOJ takes `points 1` for one point.
    let text = String::from_utf8_lossy(&std::fs::read(&code.path).unwrap_or_default()).into_owned();
    if kind == "testlib" && (text.contains("points") || text.contains("quitp")) {
        convention.scale = Scale::Points;
    }
    Ok((code, convention))
}
