//! A problem as Hydro imports it.

use std::path::{Path, PathBuf};

use hardcase_core::{Fault, with_unix_lines};
use hardcase_disk::Loaded;
use serde_json::{Value, json};

use crate::archive::within;
use crate::export::{Writer, statement};
use crate::grading::Aggregation;
use crate::kattis::yaml::{self, number, scalar};
use crate::listing::existing;
use crate::plan::{Batch, Listed};
use crate::read::Reader;
use crate::sidecar::{Sidecar, place_of};
use crate::{
    Blueprint, CheckerStyle, Code, Comparison, Duty, Export, Origin, Package, PerTest, Staging,
    TimeLimit, discover, units,
};

pub const READER: Reader =
    Reader { knows: |path| settings_in(path).is_some(), read, parts: &["sources", "testdata"] };

pub const WRITER: Writer = Writer { name: "hydro", lay_out, ..Writer::TESTLIB };

/// Many tools have a `config.yaml`, so one at the top must list tests.
fn settings_in(folder: &Path) -> Option<PathBuf> {
    let lists_tests = |path: &PathBuf| {
        yaml::load::<Value>(path, &Staging::default())
            .is_ok_and(|own| own["subtasks"].is_array() || own["cases"].is_array())
    };
    existing(folder.join("testdata/config.yaml"))
        .or(existing(folder.join("config.yaml")).filter(lists_tests))
}

fn lay_out(export: &Export) -> Result<Package, Fault> {
    let (blueprint, mut package, bands) =
        (export.blueprint, Package::default(), export.whole_bands()?);
    let subtasks = Vec::from_iter((1..).zip(&bands).map(|(id, band)| {
        let cases = Vec::from_iter(band.tests.iter().map(|&place| {
            let test = &export.tests[place];
            let [input, output] = ["in", "out"].map(|ending| format!("{}.{ending}", test.name));
            package.add(format!("testdata/{input}"), &test.input[..]);
            package.add(format!("testdata/{output}"), with_unix_lines(&test.answer.answer));
            json!({ "input": input, "output": output })
        }));
        let kind = if band.aggregation == Aggregation::Sum { "sum" } else { "min" };
        let needs = Vec::from_iter(band.needs.iter().map(|place| place + 1));
        json!({ "id": id, "score": band.points.map(number), "type": kind, "if": needs, "cases": cases })
    }));
    let (time, memory) =
        ((export.seconds()? * 1e3).round(), blueprint.memory_limit.div_ceil(1 << 20));
    let mut config = json!({ "type": "default", "time": format!("{time}ms"), "memory": format!("{memory}m"), "subtasks": subtasks });
    let (interactor, checker) = export.one_judge(&mut package)?;
    for (key, program, (setting, value)) in [
        ("interactor", interactor, ("type", "interactive")),
        ("checker", checker, ("checker_type", "testlib")),
    ] {
        let Some(program) = program else { continue };
        let path = package.add_single(&format!("testdata/{key}"), &program, Duty::Compile);
        (config[key], config[setting]) =
            (path.trim_start_matches("testdata/").into(), value.into());
    }
    if let Some(stem) = blueprint.files.input.as_ref().and_then(|name| name.strip_suffix(".in")) {
        config["filename"] = stem.into();
    }
    package.add("testdata/config.yaml", yaml::text(&config)?);
    package.add("problem.yaml", yaml::text(&json!({ "title": statement::title(blueprint) }))?);
    package.add("problem.md", blueprint.statement.text().map(with_unix_lines).unwrap_or_default());
    export.add_sidecar(&mut package, &bands).map(|()| package)
}

fn read(folder: &Path) -> Result<Blueprint, Fault> {
    let path = settings_in(folder).unwrap_or_default();
    let (config, data): (Value, _) =
        (yaml::load(&path, &Staging::default())?, hardcase_disk::folder_of(&path));
    let refuse = |key: &str| {
        Fault::new(format!(
            "{} has the {key} `{}`, which is not supported",
            path.display(),
            scalar(&config[key])
        ))
    };
    let mut blueprint = Blueprint::packaged(folder);
    let statement =
        existing(folder.join("problem.md")).map(|path| Loaded::text(&path)).transpose()?;
    blueprint.statement.markdown = statement.map(|file| file.bytes);
    let sidecar = Sidecar::read(&mut blueprint, folder)?;
    let time =
        config["time"].as_f64().map(|own| format!("{own}ms")).or(config.get("time").map(scalar));
    blueprint.time_limit =
        TimeLimit::Stated(units::stated_time(time.as_deref().unwrap_or("1s"), folder)?);
    blueprint.memory_limit =
        units::stated_memory(&config.get("memory").map_or("256m".into(), scalar), folder)?;
    if let Some(stem) = config["filename"].as_str().filter(|stem| !stem.is_empty()) {
        blueprint.use_files(&format!("{stem}.in"), &format!("{stem}.out"))?;
    }
    let program = |key: &str| {
        let name = config[key].as_str().or(config[key]["file"].as_str());
        within(data, name.ok_or_else(|| refuse(key))?).map(|path| Some(Code::at(&path)))
    };
    let (mut interactor, mut checker) = (None, None);
    match (
        config["type"].as_str().unwrap_or("default"),
        config["checker_type"].as_str().unwrap_or("default"),
    ) {
        ("interactive", _) => interactor = program("interactor")?,
        ("default", "default") => {}
        ("default", "strict") => {
            blueprint.comparison =
                PerTest::always(Comparison { minds_spaces: true, ..Comparison::default() })
        }
        ("default", "testlib") => checker = program("checker")?,
        ("default", "kattis") => {
            (checker, blueprint.checker_style) = (program("checker")?, CheckerStyle::Kattis)
        }
        ("default", _) => return Err(refuse("checker_type")),
        _ => return Err(refuse("type")),
    }
    blueprint.add_judges(interactor, checker)?;
    let (tests, batches) = tests(&config, data)?;
    sidecar.plan(&mut blueprint, tests, batches);
    Ok(blueprint)
}

fn tests(config: &Value, data: &Path) -> Result<(Vec<Listed>, Vec<Batch>), Fault> {
    let found = discover(data)?.0.into_iter().map(|test| {
        json!({ "input": test.name, "output": test.answer.as_ref().and_then(|own| own.strip_prefix(data).ok()) })
    });
    let only = [
        json!({ "type": "sum", "cases": config.get("cases").cloned().unwrap_or_else(|| found.collect()) }),
    ];
    let subtasks = config["subtasks"].as_array().map_or(&only[..], Vec::as_slice);
    let stated = Vec::from_iter(subtasks.iter().filter_map(|own| own["score"].as_f64()));
    let share = (100.0 - stated.iter().sum::<f64>()).max(0.0)
        / (subtasks.len() - stated.len()).max(1) as f64;
    let (mut tests, mut batches, name) =
        (Vec::new(), Vec::new(), |id: &Value| format!("subtask{}", scalar(id)));
    for (number, subtask) in (1..).zip(subtasks) {
        let cases = subtask["cases"].as_array().into_iter().flatten().map(|case| {
            let (file, answer) = (
                scalar(&case["input"]),
                case["output"].as_str().filter(|&name| name != "/dev/null"),
            );
            let answer = answer.map(|name| within(data, name).map(Origin::File)).transpose()?;
            place_of(&mut tests, &file, |name| {
                Ok(Listed {
                    name,
                    input: Origin::File(within(data, &file)?),
                    answer,
                    is_sample: false,
                })
            })
        });
        let aggregation = match subtask["type"].as_str().unwrap_or("min") {
            "min" => Aggregation::Min,
            "sum" => Aggregation::Sum,
            other => {
                return Err(Fault::new(format!(
                    "a subtask of {} is of the type `{other}`, which is not supported",
                    data.display()
                )));
            }
        };
        batches.push(Batch {
            name: name(subtask.get("id").unwrap_or(&number.into())),
            points: subtask["score"].as_f64().unwrap_or(share),
            aggregation,
            needs: subtask["if"].as_array().into_iter().flatten().map(name).collect(),
            tests: cases.collect::<Result<_, _>>()?,
        });
    }
    Ok((tests.into_iter().map(|(_, test)| test).collect(), batches))
}
