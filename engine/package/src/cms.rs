//! A task in CMS's Italian format.

use std::fmt::Write;
use std::path::Path;

use hardcase_core::{Fault, Language, with_unix_lines};
use hardcase_disk::{Loaded, entries};
use serde_json::{Value, json};

use crate::export::adapters::{Job, for_cms, out_of_cms};
use crate::export::sources::safe_name;
use crate::export::{Writer, statement};
use crate::grading::Aggregation;
use crate::kattis::yaml::{self, number, scalar};
use crate::listing::{existing, has_stem_among};
use crate::plan::{Batch, Listed};
use crate::read::Reader;
use crate::sidecar::Sidecar;
use crate::{
    Blueprint, CheckerStyle, Code, Duty, Export, Origin, Package, Role, Staging, TimeLimit, units,
};

pub const READER: Reader = Reader {
    knows: |path| path.join("task.yaml").is_file(),
    read,
    parts: &["input", "output", "check", "sources"],
};

pub const WRITER: Writer =
    Writer { name: "cms", defines_online_judge: false, lay_out, ..Writer::TESTLIB };

const MOST_TESTS: u64 = 100_000;

fn lay_out(export: &Export) -> Result<Package, Fault> {
    let (blueprint, mut package, bands) =
        (export.blueprint, Package::default(), export.whole_bands()?);
    let is_sum = bands.iter().any(|band| band.aggregation == Aggregation::Sum);
    if is_sum && bands.iter().filter(|band| band.points != Some(0.0)).count() > 1 {
        return Err(Fault::new(
            "CMS gives points for each test or for each subtask, and this problem does both",
        ));
    }
    let (mut script, mut places, mut groups) = (String::new(), Vec::new(), Vec::new());
    for band in bands.iter().filter(|band| !is_sum || band.points != Some(0.0)) {
        let (tests, points) = (band.with_needs(&bands), band.points.unwrap_or(0.0));
        let _ = if is_sum { Ok(()) } else { writeln!(script, "#ST: {points}") };
        script.extend(tests.iter().map(|&place| format!("#COPY: {}\n", export.tests[place].name)));
        groups.push(json!([number(points), tests.len()]));
        places.extend(tests);
    }
    for (number, &place) in places.iter().enumerate() {
        let test = &export.tests[place];
        package.add(format!("input/input{number}.txt"), &test.input[..]);
        package.add(format!("output/output{number}.txt"), with_unix_lines(&test.answer.answer));
    }
    let public = (0..places.len()).filter(|&number| export.tests[places[number]].is_sample);
    let (title, total) =
        (statement::title(blueprint), bands.iter().flat_map(|band| band.points).sum::<f64>());
    let mut task = json!({
        "name": safe_name(&blueprint.name),
        "title": title,
        "primary_language": "en",
        "n_input": places.len(),
        "time_limit": export.seconds()?,
        "memory_limit": blueprint.memory_limit.div_ceil(1 << 20),
        "infile": blueprint.files.input.as_deref().unwrap_or_default(),
        "outfile": blueprint.files.output.as_deref().unwrap_or_default(),
        "public_testcases": Vec::from_iter(public.map(|number| number.to_string())).join(","),
        "token_mode": "disabled",
        "score_mode": "max_subtask",
    });
    if is_sum {
        task["total_value"] = number(total);
    } else if total != 100.0
        || bands.iter().flat_map(|band| band.points).any(|points| points.fract() != 0.0)
    {
        // GEN can only say whole points that come to 100.
        (task["score_type"], task["score_type_parameters"]) = ("GroupMin".into(), groups.into());
    }
    let (interactor, checker) = export.one_judge(&mut package)?;
    for (name, program, job) in
        [("manager", interactor, Job::Interact), ("checker", checker, Job::Check)]
    {
        let Some(program) = program.map(|own| for_cms(own, job)).transpose()? else { continue };
        let path = package.add_single(&format!("check/{name}"), &program, Duty::Compile);
        match program.language.is_native {
            true => package.warn(format!(
                "CMS takes an executable, so build {path} with -static as check/{name}"
            )),
            false => package.add(format!("check/{name}"), program.text),
        }
        if job == Job::Interact {
            task["user_io"] = "std_io".into();
        }
    }
    package.add("task.yaml", yaml::text(&task)?);
    package.add("gen/GEN", script);
    package.add("statement/statement.tex", statement::tex(&blueprint.statement, &title));
    package.warn("CMS takes a statement only as statement/statement.pdf; add that, or import with --no-statement");
    export.add_sidecar(&mut package, &bands).map(|()| package)
}

fn read(folder: &Path) -> Result<Blueprint, Fault> {
    let task: Value = yaml::load(&folder.join("task.yaml"), &Staging::default())?;
    let refuse =
        |what: &str| Fault::new(format!("{} has {what}, which is not supported", folder.display()));
    let mut blueprint = Blueprint::packaged(folder);
    blueprint.credits.title = task.get("title").map(scalar);
    let sidecar = Sidecar::read(&mut blueprint, folder)?;
    let either = |keys: [&str; 2], usual: &str| {
        keys.iter().find_map(|key| task.get(key)).map_or(usual.to_owned(), scalar)
    };
    blueprint.time_limit =
        TimeLimit::Stated(units::stated_time(&either(["time_limit", "timeout"], "1"), folder)?);
    blueprint.memory_limit =
        units::stated_memory(&either(["memory_limit", "memlimit"], "256"), folder)?;
    blueprint
        .use_files(&either(["infile"; 2], "input.txt"), &either(["outfile"; 2], "output.txt"))?;
    let program = |folders: &[&str], stems: &[&str]| {
        let all = folders
            .iter()
            .flat_map(|name| entries(&folder.join(name)))
            .filter(|path| has_stem_among(path, stems));
        all.min_by_key(|path| Language::of(path).is_none()).map(|path| Code::at(&path))
    };
    if task["output_only"] == true || program(&["sol"], &["grader", "stub"]).is_some() {
        return Err(refuse("a grader, or only outputs to hand in"));
    }
    program(&["sol"], &["solution", "soluzione"])
        .into_iter()
        .for_each(|code| blueprint.enlist(Role::Right, code));
    let manager = program(&["check", "cor"], &["manager"]);
    let manager = manager
        .map(|code| out_of_cms(&code).ok_or_else(|| refuse("a manager of its own")))
        .transpose()?;
    let checker = program(&["check", "cor"], &["checker", "correttore"]);
    let own = checker.as_ref().and_then(out_of_cms);
    if checker.is_some() && own.is_none() {
        blueprint.checker_style = CheckerStyle::Cms;
    }
    blueprint.add_judges(manager, own.or(checker))?;
    let (tests, batches) = tests(&task, folder)?;
    sidecar.plan(&mut blueprint, tests, batches);
    Ok(blueprint)
}

fn tests(task: &Value, folder: &Path) -> Result<(Vec<Listed>, Vec<Batch>), Fault> {
    let script = existing(folder.join("gen/GEN")).map(|path| Loaded::text(&path)).transpose()?;
    let script =
        String::from_utf8_lossy(&script.map(|file| file.bytes).unwrap_or_default()).into_owned();
    // Each test's name if it has one, and each subtask's points and first test.
    let (mut names, mut starts) = (Vec::new(), Vec::new());
    for (call, comment) in script.lines().map(|line| line.split_once('#').unwrap_or((line, ""))) {
        if let Some(points) = comment.trim().strip_prefix("ST:") {
            let refuse = |_| {
                Fault::new(format!(
                    "in {}, `{points}` is no number of points",
                    folder.join("gen/GEN").display()
                ))
            };
            starts.push((points.trim().parse::<f64>().map_err(refuse)?, names.len()));
        } else if !call.trim().is_empty() || comment.trim().starts_with("COPY:") {
            names.push(
                comment
                    .trim()
                    .strip_prefix("COPY:")
                    .map(str::trim)
                    .filter(|name| !name.contains('/')),
            );
        }
    }
    let count =
        task["n_input"].as_u64().map_or(names.len(), |count| count.min(MOST_TESTS) as usize);
    if let Some(groups) = task["score_type_parameters"].as_array() {
        let unknown = || {
            Fault::new(format!(
                "{} is scored by `{}` in a way that is not supported",
                folder.display(),
                scalar(&task["score_type"])
            ))
        };
        let (is_min, mut start) = (task["score_type"] == "GroupMin", 0_usize);
        starts = groups
            .iter()
            .map(|own| {
                let (points, size) =
                    own[0].as_f64().zip(own[1].as_u64()).filter(|_| is_min).ok_or_else(unknown)?;
                let end = start.saturating_add(size as usize);
                Ok((points, std::mem::replace(&mut start, end)))
            })
            .collect::<Result<_, Fault>>()?;
    }
    let (mut tests, mut places) = (Vec::<Listed>::new(), Vec::new());
    for number in 0..count {
        let name =
            names.get(number).copied().flatten().map_or(format!("input{number}"), str::to_owned);
        let file = |kind: &str, number| folder.join(format!("{kind}/{kind}{number}.txt"));
        let is_copy = |test: &Listed| matches!(&test.input, Origin::File(path) if test.name == name && std::fs::read(path).ok() == std::fs::read(file("input", number)).ok());
        places.push(tests.iter().position(is_copy).unwrap_or(tests.len()));
        if places[number] == tests.len() {
            let answer = existing(file("output", number)).map(Origin::File);
            tests.push(Listed {
                name,
                input: Origin::File(file("input", number)),
                answer,
                is_sample: false,
            });
        }
    }
    let ends = starts.iter().skip(1).map(|&(_, start)| start).chain([count]);
    let mut batches = Vec::from_iter((1..).zip(starts.iter().zip(ends)).map(
        |(number, (&(points, start), end))| {
            Batch::whole(
                format!("subtask{number}"),
                points,
                places.get(start..end.min(count)).unwrap_or_default().to_vec(),
            )
        },
    ));
    if batches.is_empty() {
        let each = task["score_type_parameters"].as_f64().map(|each| each * count as f64);
        let total = each.or(task["total_value"].as_f64()).unwrap_or(100.0);
        batches.push(Batch {
            aggregation: Aggregation::Sum,
            ..Batch::whole("all".into(), total, places)
        });
    }
    Ok((tests, batches))
}
