//! A problem as DMOJ's judge keeps it.

use std::path::{Path, PathBuf};

use hardcase_core::{Fault, Language, with_unix_lines};
use serde_json::{Value, json};

use crate::archive::{names_in, within};
use crate::discover::tests_among;
use crate::export::Writer;
use crate::export::single::Single;
use crate::grading::Aggregation;
use crate::kattis::yaml::{self, number, scalar, words};
use crate::plan::{Batch, Listed};
use crate::read::Reader;
use crate::sidecar::{Sidecar, place_of};
use crate::{Blueprint, Code, Comparison, Duty, Export, Origin, Package, PerTest, Staging};

pub const READER: Reader =
    Reader { knows: |path| path.join("init.yml").is_file(), read, parts: &["sources", "tests"] };

pub const WRITER: Writer = Writer { name: "dmoj", lay_out, ..Writer::TESTLIB };

fn lay_out(export: &Export) -> Result<Package, Fault> {
    let (mut package, bands, mut cases) = (Package::default(), export.whole_bands()?, Vec::new());
    let mut case = |&place: &usize| {
        let test = &export.tests[place];
        let [input, output] = ["in", "out"].map(|ending| format!("tests/{}.{ending}", test.name));
        package.add(&input, &test.input[..]);
        package.add(&output, with_unix_lines(&test.answer.answer));
        json!({ "in": input, "out": output })
    };
    let is_batch = |place: usize| bands[place].aggregation != Aggregation::Sum;
    for band in &bands {
        let points = band.points.unwrap_or(0.0);
        if band.aggregation == Aggregation::Sum {
            let own = cases.len();
            cases.extend(band.tests.iter().map(&mut case));
            cases[own..]
                .iter_mut()
                .for_each(|case| case["points"] = number(points / band.tests.len() as f64));
        } else if band.needs.iter().all(|&place| is_batch(place)) {
            let needs = Vec::from_iter(
                band.needs.iter().map(|&place| (0..=place).filter(|&own| is_batch(own)).count()),
            );
            cases.push(json!({ "points": number(points), "dependencies": needs, "batched": Vec::from_iter(band.tests.iter().map(&mut case)) }));
        } else {
            cases.push(json!({ "points": number(points), "batched": Vec::from_iter(band.with_needs(&bands).iter().map(&mut case)) }));
        }
    }
    let mut init = json!({ "test_cases": cases });
    let longest = export.tests.iter().map(|test| 2 * test.answer.answer.len()).max();
    longest
        .filter(|&bytes| bytes > 24 << 20)
        .into_iter()
        .for_each(|bytes| init["output_limit_length"] = bytes.into());
    match export.one_judge(&mut package)? {
        (Some(own), _) => {
            (init["interactive"], init["unbuffered"]) =
                (bridge(&mut package, "interactor", &own)?, false.into())
        }
        (_, Some(own)) => {
            init["checker"] =
                json!({ "name": "bridged", "args": bridge(&mut package, "checker", &own)? })
        }
        _ => {}
    }
    package.add("init.yml", yaml::text(&init)?);
    let (seconds, memory) = (export.seconds()?, export.blueprint.memory_limit >> 10);
    package.warn(format!("DMOJ keeps limits on its site; set {seconds} s and {memory} KB there"));
    export.add_sidecar(&mut package, &bands).map(|()| package)
}

fn bridge(package: &mut Package, stem: &str, program: &Single) -> Result<Value, Fault> {
    let language = match program.code() {
        "c" => "C",
        "cpp" => "CPP17",
        "python2" => "PY2",
        "python3" => "PY3",
        "rust" => "RUST",
        "java" => "JAVA",
        _ => {
            return Err(Fault::new(format!(
                "DMOJ cannot run a {stem} in {}",
                program.language.name
            )));
        }
    };
    let files = [package.add_single(&format!("judge/{stem}"), program, Duty::Compile)];
    let files = Vec::from_iter(
        files.into_iter().chain(program.testlib.as_ref().map(|_| "judge/testlib.h".into())),
    );
    Ok(json!({ "files": files, "lang": language, "type": "testlib" }))
}

fn read(folder: &Path) -> Result<Blueprint, Fault> {
    let init: Value = yaml::load(&folder.join("init.yml"), &Staging::default())?;
    let refuse = |what: String| {
        Fault::new(format!(
            "{} has {what}, which is not supported",
            folder.join("init.yml").display()
        ))
    };
    if let Some(key) = ["generator", "custom_judge", "signature_grader"]
        .into_iter()
        .find(|&key| init.get(key).is_some())
    {
        return Err(refuse(format!("a `{key}`")));
    }
    let mut blueprint = Blueprint::packaged(folder);
    let sidecar = Sidecar::read(&mut blueprint, folder)?;
    let bridged = |own: &Value, types: &[&str]| {
        let kind = own["type"].as_str().unwrap_or("default");
        types
            .contains(&kind)
            .then_some(())
            .ok_or_else(|| refuse(format!("a program of the type `{kind}`")))?;
        let file =
            words(&own["files"]).into_iter().find(|name| Language::of(name.as_ref()).is_some());
        within(folder, &file.ok_or_else(|| refuse("a program in an unknown language".into()))?)
            .map(|path| Code::at(&path))
    };
    let (name, settings) =
        (init["checker"].as_str().or(init["checker"]["name"].as_str()), &init["checker"]["args"]);
    let close = Some(0.1_f64.powf(settings["precision"].as_f64().unwrap_or(6.0)));
    let (mut checker, plain) = (None, Comparison::default());
    blueprint.comparison =
        PerTest::always(match (name.unwrap_or("standard"), settings["error_mode"].as_str()) {
            ("standard" | "linecount" | "rstripped", _) => plain,
            ("identical", _) => Comparison { minds_spaces: true, ..plain },
            ("floatsabs", _) | ("floats", Some("absolute")) => {
                Comparison { absolute: close, ..plain }
            }
            ("floatsrel", _) | ("floats", Some("relative")) => {
                Comparison { relative: close, ..plain }
            }
            ("floats", _) => Comparison { absolute: close, relative: close, ..plain },
            ("bridged", _) => {
                checker = Some(bridged(settings, &["default", "testlib"])?);
                plain
            }
            (other, _) => return Err(refuse(format!("the checker `{other}`"))),
        });
    let interactor = init.get("interactive").map(|own| bridged(own, &["testlib"])).transpose()?;
    blueprint.add_judges(interactor, checker)?;
    let (tests, batches) = tests(&init, folder)?;
    sidecar.plan(&mut blueprint, tests, batches);
    Ok(blueprint)
}

fn tests(init: &Value, folder: &Path) -> Result<(Vec<Listed>, Vec<Batch>), Fault> {
    let zip = init["archive"].as_str().map(|name| within(folder, name)).transpose()?;
    let zipped = zip.as_deref().map(names_in).transpose()?.unwrap_or_default();
    let origin = |name: &str| match zip.clone().filter(|_| zipped.iter().any(|own| own == name)) {
        Some(zip) => Ok(Origin::Zipped { zip, name: name.to_owned() }),
        None => within(folder, name).map(Origin::File),
    };
    let (found, _) = tests_among(Path::new(""), zipped.iter().map(PathBuf::from).collect());
    let found = Vec::from_iter(
        found.iter().map(|test| json!({ "in": test.input, "out": test.answer, "points": 1 })),
    );
    let (mut tests, mut batches, mut numbered) = (Vec::new(), Vec::new(), Vec::new());
    let mut add = |case: &Value| {
        let file = scalar(&case["in"]);
        let answer = case["out"].as_str().map(origin).transpose()?;
        place_of(&mut tests, &file, |name| {
            Ok(Listed { name, input: origin(&file)?, answer, is_sample: false })
        })
    };
    let cases = init["test_cases"].as_array().unwrap_or(&found);
    let points = |case: &Value| case["points"].as_f64().or(init["points"].as_f64()).unwrap_or(0.0);
    for run in cases.chunk_by(|one, other| {
        one.get("batched").or(other.get("batched")).is_none() && points(one) == points(other)
    }) {
        let name = format!("batch{}", batches.len() + 1);
        let Some(batched) = run[0]["batched"].as_array() else {
            let own = run
                .iter()
                .map(|case| Ok((add(case)?, points(case))))
                .collect::<Result<Vec<_>, Fault>>()?;
            batches.extend(Batch::by_points(&name, &own));
            continue;
        };
        let needs = run[0]["dependencies"].as_array().into_iter().flatten();
        let needs = needs
            .filter_map(|number| numbered.get((number.as_u64()? as usize).checked_sub(1)?).cloned())
            .collect();
        let own = batched.iter().map(&mut add).collect::<Result<_, _>>()?;
        batches.push(Batch { needs, ..Batch::whole(name.clone(), points(&run[0]), own) });
        numbered.push(name);
    }
    Ok((tests.into_iter().map(|(_, test)| test).collect(), batches))
}
