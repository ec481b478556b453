//! Random problems go through random chains of formats, and lose nothing.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;
use std::time::Duration;

use hardcase_core::{Cancel, Size, Source, Verdict};
use hardcase_disk::write_file;

use crate::tests::{Exact, folder, test};
use crate::*;

/// All that must survive. A test is known by its input.
#[derive(Debug, PartialEq)]
struct Facts {
    limits: (TimeLimit, u64),
    tolerance: Option<f64>,
    answers: BTreeMap<Vec<u8>, Vec<u8>>,
    samples: BTreeSet<Vec<u8>>,
    /// Each subtask's points, and all the tests that it takes to earn them.
    groups: BTreeMap<String, (Option<f64>, BTreeSet<Vec<u8>>)>,
    roles: Vec<(Role, Vec<u8>)>,
}

fn facts(blueprint: &Blueprint, tests: &[SuiteTest]) -> Facts {
    let inputs = |counts: &dyn Fn(&&SuiteTest) -> bool| {
        tests.iter().filter(counts).map(|test| test.input.clone()).collect()
    };
    let group = |own: &Subtask| {
        (own.name.clone(), (own.points, inputs(&|test| test.subtasks.contains(&own.name))))
    };
    let role = |own: &ListedProgram| (own.role, fs::read(&own.code.path).unwrap());
    Facts {
        limits: (blueprint.time_limit, blueprint.memory_limit),
        tolerance: blueprint.comparison.usual().absolute,
        answers: tests
            .iter()
            .map(|test| (test.input.clone(), test.answer.answer.clone()))
            .collect(),
        samples: inputs(&|test| test.is_sample),
        groups: blueprint.subtasks.iter().map(group).collect(),
        roles: Vec::from_iter(BTreeSet::from_iter(blueprint.submissions.iter().map(role))),
    }
}

fn open(path: &Path, data: &Path) -> (Blueprint, Vec<SuiteTest>) {
    let blueprint = read(path.to_str().unwrap(), &[]).unwrap();
    for Planned { path, origin, .. } in blueprint.plan.iter().flat_map(|plan| &plan.files) {
        let text = match origin {
            Origin::Same(other) => fs::read(data.join(other)).unwrap(),
            stored => stored.stored().unwrap().unwrap(),
        };
        write_file(&data.join(path), &text).unwrap();
    }
    let (blueprint, mut tests) = (blueprint.settled(data).unwrap(), Vec::<SuiteTest>::new());
    for files in discover(blueprint.data.as_ref().unwrap()).unwrap().0 {
        let mut new = test(
            &files.input.file_stem().unwrap().to_string_lossy(),
            &fs::read_to_string(&files.input).unwrap(),
        );
        new.answer.answer = fs::read(files.answer.unwrap()).unwrap();
        let place = tests.iter().position(|known| known.input == new.input).unwrap_or(tests.len());
        tests.extend((place == tests.len()).then_some(new));
        tests[place].is_sample |= files.name.starts_with("sample/");
        let holds = |own: &&Subtask| Path::new(&files.name).starts_with(own.path());
        tests[place]
            .subtasks
            .extend(blueprint.subtasks.iter().filter(holds).map(|own| own.name.clone()));
    }
    (blueprint, tests)
}

/// Each test, with the subtasks that need its own added.
fn with_needs(blueprint: &Blueprint, mut tests: Vec<SuiteTest>) -> Vec<SuiteTest> {
    for group in blueprint.grading.iter().flat_map(Group::secret).flat_map(Group::groups) {
        let grading::Rule::Modern { needs, .. } = &group.rule else { continue };
        for test in tests
            .iter_mut()
            .filter(|test| test.subtasks.iter().any(|own| needs.contains(&format!("secret/{own}"))))
        {
            test.subtasks.push(group.name.trim_start_matches("secret/").to_owned());
        }
    }
    tests
}

fn write(blueprint: &Blueprint, tests: &[SuiteTest], format: Format, out: &Path) {
    let entries = blueprint.submissions.iter().cloned().map(|submission| {
        let verdict =
            if submission.role == Role::Slow { Verdict::TimeLimit } else { Verdict::WrongAnswer };
        let is_right = submission.role == Role::Right;
        let grade = blueprint.grading.as_ref().filter(|_| !is_right).map(|_| Grade {
            name: String::new(),
            verdict: Some(verdict),
            score: 0.0,
        });
        Entry {
            submission,
            verdicts: vec![Some(Some(verdict)); if is_right { 0 } else { tests.len() }],
            grade,
        }
    });
    let export = Export {
        blueprint,
        spec_validator: None,
        tests,
        entries: &Vec::from_iter(entries),
        checker: &Exact,
        answer: &|input| Ok(input.to_vec()),
        transcript: &|_| Ok(None),
        main_class: &|_| Ok("Main".into()),
        build: &|_| Ok(Vec::new()),
    };
    let package = format.lay_out(&export).unwrap();
    Destination::claim(out, false, blueprint, &[])
        .unwrap()
        .write(&package, format, &Cancel::default())
        .unwrap();
}

#[test]
fn no_chain_of_formats_loses_a_test_a_limit_a_group_or_a_role() {
    for seed in 0..120 {
        let source = &mut Source::uniform(seed, Size::Small);
        let names = &["g1", "g2", "g3", "g4"][..source.even(0..=4)];
        let mut settings = source.pick(&["", "tolerance = 1e-4\n"]).to_owned();
        for name in names {
            settings += &format!(
                "[[subtasks]]\nname = '{name}'\npoints = {}\n",
                source.pick(&[7.0, 12.5, 25.0, 50.0])
            );
        }
        let scratch = folder(&[
            ("p/solution.py", "print(1)\n"),
            ("p/wrong/a.py", "print(2)\n"),
            ("p/slow/a.py", "print(3)\n"),
            ("p/hardcase.toml", &settings),
        ]);
        let mut blueprint = read(scratch.path().join("p").to_str().unwrap(), &[]).unwrap();
        blueprint.time_limit =
            TimeLimit::Stated(Duration::from_millis(source.pick(&[250, 1_000, 1_500, 10_000])));
        blueprint.memory_limit = source.pick(&[16, 256, 1_000]) << 20;
        let mut tests = Vec::from_iter((0..source.even(5..=12)).map(|number| {
            let mut test = test(&format!("t{number:02}"), &format!("{number}\n"));
            let fits = (0..names.len())
                .filter(|&place| place == number % names.len() || source.chance(1, 2));
            test.subtasks = fits.map(|place| names[place].to_owned()).collect();
            (test.answer.answer, test.is_sample) =
                (format!("{}\n", 7 * number).into(), number == 0);
            test
        }));
        let (wanted, mut chain) = (facts(&blueprint, &tests), Vec::new());
        for step in 0..3 {
            let formats = Vec::from_iter(Format::ALL.into_iter().filter(|format| !format.is_zip()));
            let (format, out) = (source.pick(&formats), scratch.path().join(format!("out{step}")));
            chain.push(format.name());
            write(&blueprint, &tests, format, &out);
            (blueprint, tests) = open(&out, &scratch.path().join(format!("data{step}")));
            assert_eq!(
                facts(&blueprint, &with_needs(&blueprint, tests.clone())),
                wanted,
                "seed {seed}, {chain:?}"
            );
        }
    }
}
