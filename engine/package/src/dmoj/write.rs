//! A problem as a folder for DMOJ's judge.

use hardcase_core::{Fault, Language, with_unix_lines};
use serde_json::{Value, json};

use super::{FILE, NAME};
use crate::export::adapters::Caller;
use crate::export::score_groups::ScoreGroup;
use crate::export::single::Single;
use crate::yaml::{self, number};
use crate::{Export, Package, Spacing};

const ONCE: &[u8] = b"#pragma once\n";
const USUAL_OUTPUT_LIMIT: usize = 24 << 20;
/// testlib.h may take longer to build than the judge's usual ten seconds.
const SECONDS_TO_BUILD: u32 = 60;

pub(super) fn lay_out(export: &Export) -> Result<Package, Fault> {
    let (blueprint, mut package) = (export.blueprint, Package::default());
    let (cases, names) = cases(export, &mut package)?;
    let mut init = json!({ "test_cases": cases });
    let longest = export.tests.iter().map(|test| 2 * test.answer.answer.len()).max().unwrap_or(0);
    if longest > USUAL_OUTPUT_LIMIT {
        init["output_limit_length"] = longest.into();
    }
    let own = [Spacing::Lines, Spacing::GapsAndLastLines, Spacing::Exact];
    let judges = export.judges(&mut package, Caller::Dmoj, &own)?;
    // Only this type takes a share of a test.
    let kind = if judges.are_adapted { "coci" } else { "testlib" };
    match (&judges.interactor, &judges.checker, blueprint.comparison.usual().spacing) {
        (Some(program), ..) => {
            init["interactive"] = bridge(export, &mut package, "interactor", program, kind)?;
            init["interactive"]["args_format_string"] =
                "{input_file} {output_file} {answer_file}".into();
        }
        (_, Some(program), _) => {
            let args = bridge(export, &mut package, "checker", program, kind)?;
            init["checker"] = json!({ "name": "bridged", "args": args });
        }
        (.., Spacing::GapsAndLastLines) => init["checker"] = "rstripped".into(),
        (.., Spacing::Exact) => init["checker"] = "identical".into(),
        _ => {}
    }
    add_grader(export, &mut package, &mut init)?;
    package.restore(&blueprint.extras, NAME, FILE, &mut init);
    package.add(FILE, yaml::text(&init)?);
    let (seconds, memory) = (export.seconds()?, blueprint.memory_limit >> 10);
    package.warn(format!("DMOJ keeps limits on its site; set {seconds} s and {memory} KB there"));
    export.add_sidecar(&mut package, names).map(|()| package)
}

/// DMOJ takes one, in C or C++, with one header. It puts that ahead of each program too.
fn add_grader(export: &Export, package: &mut Package, init: &mut Value) -> Result<(), Fault> {
    let mut graders = export.graders()?;
    graders.sort_by_key(|grader| (!grader.language.is_c(), grader.language != Language::CPP));
    let Some((grader, others)) = graders.split_first_mut() else { return Ok(()) };
    if !grader.language.is_c() || grader.files.len() > 2 || export.blueprint.interactor.is_some() {
        return Err(Fault::new(
            "DMOJ takes only a grader in C or C++, with at most one header and no interactor",
        ));
    }
    for other in others {
        package.warn(format!(
            "DMOJ takes one grader, so allow no programs in {} there",
            other.language.name
        ));
    }
    let header = match grader.files.get_mut(1) {
        Some(header) => {
            if !header.text.starts_with(ONCE) {
                header.text.splice(..0, ONCE.iter().copied());
            }
            header.name.clone()
        }
        None => {
            package.add("grader.h", ONCE);
            "grader.h".to_owned()
        }
    };
    grader.files.iter().for_each(|file| package.add(&file.name, &file.text[..]));
    init["signature_grader"] = json!({ "entry": grader.files[0].name, "header": header });
    Ok(())
}

/// Each with the name of its subtask.
fn cases(export: &Export, package: &mut Package) -> Result<(Vec<Value>, Vec<String>), Fault> {
    let score_groups = export.whole_score_groups()?;
    let mut case = |&place: &usize| {
        let test = &export.tests[place];
        let [input, output] = ["in", "out"].map(|ending| format!("tests/{}.{ending}", test.name));
        package.add(&input, &test.input[..]);
        package.add(&output, with_unix_lines(&test.answer.answer));
        json!({ "in": input, "out": output })
    };
    // A failed test of no points ends the judging. So it comes first if all need it, or else last.
    let pays = |place: usize| score_groups[place].points != Some(0.0);
    let is_gate = |place: usize| {
        !pays(place)
            && (0..score_groups.len())
                .all(|other| !pays(other) || score_groups[other].needs.contains(&place))
    };
    let mut order = Vec::from_iter(0..score_groups.len());
    order.sort_by_key(|&place| (!is_gate(place), !pays(place)));
    // For each batch, the place of its group.
    let (mut cases, mut names, mut batches) = (Vec::new(), Vec::new(), Vec::new());
    for place in order {
        let mut score_group = score_groups[place].clone();
        score_group.needs.retain(|&needed| !is_gate(needed));
        if score_group.is_sum() && score_group.needs.is_empty() {
            for test in &score_group.tests {
                cases.push_mut(case(test))["points"] = number(score_group.worth());
                names.push(score_group.name.clone());
            }
            continue;
        }
        let numbers = score_group.needs.iter().map(|&needed| {
            let batch = batches.iter().position(|&own| own == needed)?;
            (!score_groups[needed].is_sum()).then_some(batch + 1)
        });
        let numbers = numbers.collect::<Option<Vec<_>>>();
        let parts = match numbers {
            Some(_) => score_group.split(),
            None => {
                export.refuse_partial_needs(&score_group, &score_groups)?;
                score_group.split_with_needs(&score_groups)
            }
        };
        for ScoreGroup { name, points, tests, .. } in parts {
            let (points, tests) = (points.map(number), Vec::from_iter(tests.iter().map(&mut case)));
            cases.push(json!({ "points": points, "dependencies": numbers.clone().unwrap_or_default(), "batched": tests }));
            names.push(name);
            batches.push(place);
        }
    }
    Ok((cases, names))
}

fn bridge(
    export: &Export,
    package: &mut Package,
    stem: &str,
    program: &Single,
    kind: &str,
) -> Result<Value, Fault> {
    let language = match program.code() {
        "c" => "C11",
        "cpp" if export.builds_as(program, "c++17") => "CPP17",
        "cpp" => "CPP20",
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
    let path =
        package.add_single(&format!("judge/{stem}"), program, program.duty(stem == "checker"));
    let files = Vec::from_iter(
        [path].into_iter().chain(program.testlib.iter().map(|_| "judge/testlib.h".into())),
    );
    Ok(
        json!({ "files": files, "lang": language, "type": kind, "compiler_time_limit": SECONDS_TO_BUILD }),
    )
}
