//! Problems on disk are read, edited and written back.

use std::path::{Path, PathBuf};

use hardcase_core::{Basis, Cancel, Checker, ExampleKind, Fault, Judgement, Reference};
use hardcase_disk::{Scratch, sha256, write_file};

use crate::*;

pub struct Exact;

impl Checker for Exact {
    fn check(&self, _: &[u8], output: &[u8], reference: &[u8]) -> Result<Judgement, Fault> {
        Ok(if output == reference { Judgement::Right } else { Judgement::Wrong(String::new()) })
    }
}

pub fn test(name: &str, text: &str) -> SuiteTest {
    SuiteTest {
        name: name.into(),
        group: KILLER.into(),
        origin: name.into(),
        why: Vec::new(),
        input: text.into(),
        answer: Reference { answer: text.into(), basis: Basis::Oracle },
        is_sample: false,
        recipe: None,
        subtasks: Vec::new(),
    }
}

pub fn folder(files: &[(&str, &str)]) -> Scratch {
    let scratch = Scratch::new().unwrap();
    for (name, text) in files {
        write_file(&scratch.path().join(name), text.as_bytes()).unwrap();
    }
    scratch
}

fn problem(files: &[(&str, &str)]) -> (Scratch, Blueprint) {
    let scratch = folder(files);
    let blueprint = read(scratch.path().to_str().unwrap(), &[]).unwrap();
    (scratch, blueprint)
}

/// Writes it to `out` in its own folder.
fn export(blueprint: &Blueprint, format: &str) -> (PathBuf, Package) {
    let format = Format::ALL.into_iter().find(|known| known.name() == format).unwrap();
    let entry = |submission| Entry { submission, verdicts: Vec::new(), grade: None };
    let export = Export {
        blueprint,
        spec_validator: None,
        tests: &[test("1", "1\n")],
        entries: &Vec::from_iter(blueprint.submissions.iter().cloned().map(entry)),
        checker: &Exact,
        answer: &|input| Ok(input.to_vec()),
        transcript: &|_| Ok(None),
        main_class: &|_| Ok("Main".into()),
        build: &|_| Ok(Vec::new()),
    };
    let (out, package) =
        (blueprint.folder.as_ref().unwrap().join("out"), format.lay_out(&export).unwrap());
    let destination = Destination::claim(&out, true, blueprint, &[]).unwrap();
    destination.write(&package, format, &Cancel::default()).unwrap();
    (out, package)
}

fn text(folder: &Path, name: &str) -> String {
    std::fs::read_to_string(folder.join(name)).unwrap()
}

const THEIRS: [(&str, &str); 13] = [
    (
        "problem.yaml",
        "problem_format_version: 2025-09\nname: {en: Echo}\ncredits: {authors: [Ann, {name: Bo}]}\n\
         license: cc by\nlimits: {time_limit: 1.5}\nconstants: {most: 50}\n",
    ),
    (
        "data/secret/test_group.yaml",
        "input_validator_args: {a: [\"it's\"]}\noutput_validator_args: [x]",
    ),
    ("input_validators/a.py", "print({{most}})\n"),
    ("input_validators/b.ctd", "INT(1, {{most}})\n"),
    ("output_validators/one/run", "#!/bin/sh\nexit 42\n"),
    ("output_validators/one/a--b", ""),
    ("output_validators/two/check.cpp", "int f(); int main() { return f(); }\n"),
    ("output_validators/two/f.cc", "int f() { return 42; }\n"),
    ("include/c/main.c", "int main() { return f(); }\n"),
    ("submissions/accepted/old.py", "print raw_input()\n"),
    ("submissions/accepted/new.py", "'''\nprint it\n'''\nprint (input())  # print it\n"),
    ("submissions/accepted/part.c", "int f() { return 0; }\n"),
    ("statement/figure.png", ""),
];

#[test]
fn someone_elses_package_is_exported_whole() {
    let (_scratch, theirs) = problem(&THEIRS);
    let (out, package) = export(&theirs, "icpc");
    assert_eq!(package.warnings, [""; 0]);
    let submissions = package.paths().filter_map(|path| path.strip_prefix("submissions/accepted/"));
    assert_eq!(Vec::from_iter(submissions), ["new.py", "old.py2", "part/main.c", "part/part.c"]);
    assert_eq!(text(&out, "input_validators/b.ctd"), "INT(1, 50)\n");
    assert_eq!(text(&out, "input_validators/validator/__main__.py.src"), "print(50)\n");
    assert!(text(&out, "input_validators/validator/run").contains(r"set -- 'it'\''s'"));
    assert!(text(&out, "output_validator/build").contains("main.cpp 'f.cpp' -lm"));
    assert_eq!(text(&out, "output_validator/run").matches("\"$3\" 'x'\n").count(), 2);
    assert!(out.join("statement/figure.png").exists());

    let again = read(out.to_str().unwrap(), &[]).unwrap();
    let Credits { title, author, license, .. } = again.credits;
    assert_eq!([title, author, license].map(Option::unwrap), ["Echo", "Ann, Bo", "cc by"]);
    assert_eq!(again.time_limit, theirs.time_limit);
}

#[test]
fn flags_replace_a_folders_parts_and_add_to_a_packages() {
    let [solution, validator, checker] = ["mine.py"; 3].map(|name| Some(name.into()));
    let edits = Edits { solution, validator, checker, ..Edits::default() };
    let counts = |files: &[(&str, &str)]| {
        let (_scratch, mut blueprint) = problem(files);
        blueprint.edit(&edits).unwrap();
        assert_eq!(blueprint.solutions, [Code::at("mine.py".as_ref())]);
        [blueprint.submissions.len(), blueprint.validators.len(), blueprint.checkers.len()]
    };
    assert_eq!(counts(&[("solution.py", ""), ("validator.py", ""), ("checker.py", "")]), [1, 1, 1]);
    assert_eq!(counts(&THEIRS), [4, 3, 1]);
}

#[test]
fn what_has_no_source_is_named() {
    let (scratch, mut blueprint) = problem(&[("solution.py", ""), ("bin", "\x7FELF")]);
    let binary = Some(scratch.path().join("bin"));
    blueprint.edit(&Edits { validator: binary.clone(), ..Edits::default() }).unwrap();
    let (out, package) = export(&blueprint, "kattis");
    assert!(package.warnings[0].contains("bin is left out"));
    assert!(package.warnings[1].contains("exactly the exported inputs"));
    assert!(text(&out, "input_validators/validator/main.py").contains(&sha256(b"1\n")));
    blueprint.edit(&Edits { checker: binary, ..Edits::default() }).unwrap();
    let refusal = Format::ALL[0].refuse_early(&blueprint, &out).unwrap_err();
    assert!(refusal.message.ends_with("bin is an executable"));
}

#[test]
fn neither_a_file_nor_a_package_replaces_a_problems_own() {
    let (scratch, blueprint) = problem(&[("solution.py", ""), ("samples/1.in", "")]);
    for name in ["solution.py", "samples/1.in", "samples", "."] {
        let place = scratch.path().join(name);
        assert!(check_output(&place, &[]).is_err(), "{place:?}");
        assert!(Destination::claim(&place, true, &blueprint, &[]).is_err(), "{place:?}");
    }
    assert_eq!(check_output(&scratch.path().join("found.in"), &[]), Ok(()));
}

fn stored(blueprint: &Blueprint) -> Vec<(ExampleKind, &str)> {
    blueprint.examples.iter().map(|example| (example.kind, &*example.path)).collect()
}

#[test]
fn samples_alone_make_a_problem() {
    for stem in ["samples/1", "sample/1", "test/sample-1", "tests/1", "1"] {
        let [input, answer] = ["in", "out"].map(|ending| format!("{stem}.{ending}"));
        let own = [("a.cpp", ""), ("brute.py", ""), ("scratch.in", "")];
        let (_scratch, blueprint) = problem(&[&own[..], &[(&input, ""), (&answer, "")]].concat());
        assert_eq!(stored(&blueprint), [(ExampleKind::Sample, &*input)]);
        assert!(blueprint.leftovers.is_empty(), "{:?}", blueprint.leftovers);
    }
}

#[test]
fn a_setters_tests_are_no_samples_and_can_be_left_out() {
    let files = ["input.spec", "tests/1.in", "regressions/1.in"].map(|name| (name, ""));
    let (_scratch, blueprint) = problem(&files);
    assert_eq!(stored(&blueprint)[0], (ExampleKind::Own, "tests/1.in"));
    let (_scratch, mut blueprint) = problem(&[&files[..], &[("test/1.in", "")]].concat());
    assert_eq!((blueprint.examples.len(), blueprint.uses_data), (3, true));
    blueprint.edit(&Edits { no_stored: true, ..Edits::default() }).unwrap();
    assert_eq!(stored(&blueprint), [(ExampleKind::Sample, "test/1.in")]);
    assert!(!blueprint.uses_data);
}

#[test]
fn a_checktestdata_script_is_a_validator_that_is_exported_as_it_is() {
    let (_scratch, blueprint) = problem(&[("validator.ctd", "INT(1, 9) NEWLINE\n")]);
    assert!(blueprint.validators[0].code.is_checktestdata() && blueprint.leftovers.is_empty());
    let (out, package) = export(&blueprint, "kattis");
    let validators = package.paths().filter(|path| path.starts_with("input_validators"));
    assert_eq!(Vec::from_iter(validators), ["input_validators/validator.ctd"]);
    assert_eq!(text(&out, "input_validators/validator.ctd"), "INT(1, 9) NEWLINE\n");
    let (_scratch, blueprint) = problem(&[("validator.ctd", "")]);
    let (_, package) = export(&blueprint, "domjudge");
    assert!(package.warnings.concat().contains("validator.ctd is left out: DOMjudge"));
}

#[test]
fn a_contest_is_a_folder_of_problems() {
    let files = [
        "a10/problem.yaml",
        "a2/test/1.in",
        "day/b/validator.ctd",
        "day/too/deep/input.spec",
        "notes/a.txt",
        "test/data/sample/1.in",
    ];
    let scratch = folder(&files.map(|name| (name, "")));
    let within = |name: &str| scratch.path().join(name);
    let problems = |name| contest(within(name).to_str().unwrap(), &[]);
    assert_eq!(problems("").unwrap(), ["a2", "a10", "day/b", "test"].map(within));
    assert_eq!(["a2", "a10", "notes", "missing"].map(problems), [None, None, None, None]);
    let refusal = read(scratch.path().to_str().unwrap(), &[]).unwrap_err();
    assert!(refusal.message.contains("is a folder of problems"));
}
