//! The tests that every problem must pass, and helpers for its own.

use std::collections::HashSet;

use arbitrary::{Arbitrary, Unstructured};
use hardcase_core::{
    Answerer, Basis, Case, CaseOf, Fill, Judgement, Method, Odometer, Outcome, Patience, Problem,
    Reader, Recipe, Reference, Reply, Rules, Size, Source, Strictness, Subject, printable,
    read_cases,
};
use quickcheck::{Gen, QuickCheck};

macro_rules! standard_tests {
    ($problem:ty) => {
        standard_tests!($problem:
            solver_and_oracle_match_the_stored_answers
            samples_match_their_snapshots
            solver_agrees_with_oracle_under_quickcheck
            solver_agrees_with_oracle_on_arbitrary_bytes
            small_inputs_are_within_reach_and_survive_a_round_trip
            larger_inputs_pass_by_relations_and_planted_answers
            families_are_valid
            damaged_text_never_panics
        );
    };
    ($problem:ty: $($test:ident)*) => {
        $(#[test]
        fn $test() {
            crate::standard::$test::<$problem>();
        })*
    };
}

/// `count` seeded cases, straight from the generator.
pub fn cases<P: Problem>(size: Size, count: u64) -> impl Iterator<Item = CaseOf<P>> {
    (0..count).map(move |seed| Source::random(seed, size).attempt(200, P::generate).unwrap())
}

pub fn parse<P: Problem>(text: &str) -> Vec<CaseOf<P>> {
    read_cases::<P::Rules>(&mut Reader::new(text.as_bytes(), Strictness::Strict)).unwrap()
}

/// The error for a text that must be refused.
pub fn refusal<P: Problem>(text: &str) -> String {
    let mut reader = Reader::new(text.as_bytes(), Strictness::Lenient);
    read_cases::<P::Rules>(&mut reader).unwrap_err().to_string()
}

/// The checker's view of `output`, with the solver's answer as the reference.
pub fn check<P: Problem>(input: &str, output: impl AsRef<[u8]>) -> Judgement {
    let subject = Subject::of::<P>();
    let reference = answer(subject.require_solver().unwrap(), input.as_bytes()).unwrap();
    subject.checker.check(input.as_bytes(), output.as_ref(), &reference).unwrap()
}

/// Checks the solver on the whole tiny domain, and counts its distinct inputs.
pub fn exhaust<P: Problem>() -> usize {
    let subject = Subject::of::<P>();
    let (mut odometer, mut seen) = (Odometer::new(), HashSet::new());
    while let Some(case) = odometer.turn(Case::<P>::generate) {
        if let Some(text) = case.map(|case| case.text()).filter(|text| seen.insert(text.clone())) {
            assert_eq!(passes(&subject, &text, None), Basis::Oracle);
        }
    }
    seen.len()
}

/// Each named field must take the value beside it in some input of size max.
pub fn assert_reaches<P: Problem>(limits: &[(&str, i128)]) {
    let subject = Subject::of::<P>();
    let mut missing = limits.to_vec();
    for seed in 0..40 {
        let text = generate(&subject, seed, Size::Max, Recipe::default()).0;
        let outline = subject.require_validator().unwrap().outline(&text).unwrap();
        missing.retain(|&(name, limit)| {
            outline.field(name).is_none_or(|field| ![field.least, field.greatest].contains(&limit))
        });
        if missing.is_empty() {
            return;
        }
    }
    panic!("never reached: {missing:?}");
}

fn generate(
    subject: &Subject,
    seed: u64,
    size: Size,
    recipe: Recipe,
) -> (Vec<u8>, Option<Vec<u8>>) {
    let generator = subject.require_generator().unwrap();
    let made = generator.generate(&mut Source::random(seed, size), recipe).unwrap().unwrap();
    (made.input, made.planted)
}

fn answer(answerer: &dyn Answerer, input: &[u8]) -> Option<Vec<u8>> {
    match answerer.answer(input, Patience::Much).unwrap() {
        Reply::Answered { output, .. } => Some(output),
        Reply::OutOfReach => None,
        other => panic!("{other:?}"),
    }
}

fn passes(subject: &Subject, input: &[u8], planted: Option<Vec<u8>>) -> Basis {
    let shown = || printable(&input[..input.len().min(2_000)]);
    let known = planted.map(|answer| Reference { answer, basis: Basis::Planted });
    let judge = |()| Ok(subject.trial(subject.require_solver()?, input, known)?.outcome);
    match subject.require_fair(input).and_then(judge) {
        Ok(Outcome::Passed { basis, .. }) => basis,
        Ok(Outcome::Failed(finding)) => panic!("{}, on:\n{}", finding.reason, shown()),
        Err(fault) => panic!("{fault}, on:\n{}", shown()),
    }
}

/// Kept apart from the snapshots, so that accepting a snapshot can never bless a bug.
pub fn solver_and_oracle_match_the_stored_answers<P: Problem>() {
    let subject = Subject::of::<P>();
    assert!(subject.samples().next().is_some());
    for example in &subject.examples {
        let (path, input, stored) =
            (&example.path, &*example.input, example.answer.as_deref().unwrap());
        subject.require_validator().unwrap().validate(input, Strictness::Strict).unwrap().unwrap();
        let from_solver = answer(subject.require_solver().unwrap(), input);
        let from_oracle = answer(subject.require_oracle().unwrap(), input);
        assert!(from_solver.is_some(), "the solver gave up on {path}");
        assert!(from_oracle.is_some() || !path.starts_with("samples"), "{path} is out of reach");
        let second = P::files().into_iter().find(|file| file.path == path.replace(".in", ".alt"));
        let second = second.map(|file| file.contents.to_vec());
        for output in [from_solver, from_oracle, second].into_iter().flatten() {
            let judgement = subject.checker.check(input, &output, stored);
            assert_eq!(judgement, Ok(Judgement::Right), "{path}");
            if P::Rules::CHECKER.is_none() {
                assert_eq!(printable(&output), printable(stored), "{path}");
            }
        }
    }
}

pub fn samples_match_their_snapshots<P: Problem>() {
    let subject = Subject::of::<P>();
    for example in subject.samples() {
        let output = answer(subject.require_solver().unwrap(), &example.input).unwrap();
        let name = example.path.replace("samples/", &format!("{}-", subject.name));
        // insta ignores trailing blank lines, so a marker ends the output.
        let shown = format!("{}-- output\n{}-- end", printable(&example.input), printable(&output));
        insta::with_settings!({
            snapshot_path => "../../../snapshots",
            prepend_module_to_snapshot => false,
            omit_expression => true,
        }, { insta::assert_snapshot!(name.trim_end_matches(".in"), shown) });
    }
}

pub fn solver_agrees_with_oracle_under_quickcheck<P: Problem>() {
    let agrees: fn(Case<P>) -> bool = |case| case.agrees();
    QuickCheck::new().rng(Gen::from_size_and_seed(100, 1)).tests(1_000).quickcheck(agrees);
}

pub fn solver_agrees_with_oracle_on_arbitrary_bytes<P: Problem>() {
    let mut made = 0;
    for seed in 0..1_000 {
        let bytes = Source::random(seed, Size::Small).list(0..=300, |source| source.int(0..=255));
        if let Ok(case) = Case::<P>::arbitrary(&mut Unstructured::new(&bytes)) {
            assert!(case.agrees(), "{case:?}");
            made += 1;
        }
    }
    assert!(made >= 700, "only {made} of 1000 byte strings made an input");
}

pub fn small_inputs_are_within_reach_and_survive_a_round_trip<P: Problem>() {
    let subject = Subject::of::<P>();
    let (mut by_oracle, mut discards) = (0, 0);
    for seed in 0..2_000 {
        let mut source = Source::random(seed, Size::Small).recorded();
        let case = Case::<P>::generate(&mut source).unwrap();
        let text = case.text();
        by_oracle += usize::from(passes(&subject, &text, None) == Basis::Oracle);
        discards += source.discards();
        assert_eq!(parse::<P>(&printable(&text)), case.cases());
        let mut replay = Source::replay(source.into_recording().values(), Size::Small);
        assert_eq!(Case::<P>::generate(&mut replay).unwrap().cases(), case.cases());
    }
    assert!(by_oracle >= 1_900, "the oracle answered only {by_oracle} of 2000");
    assert!(discards <= 1_000, "{discards} discards for 2000 inputs");
}

pub fn larger_inputs_pass_by_relations_and_planted_answers<P: Problem>() {
    let subject = Subject::of::<P>();
    for (size, seeds) in [(Size::Small, 200), (Size::Medium, 60), (Size::Max, 2)] {
        for seed in 0..seeds {
            for method in [Method::General, Method::Planted] {
                let (input, planted) =
                    generate(&subject, seed, size, Recipe { method, fill: Fill::One });
                assert_ne!(passes(&subject, &input, planted), Basis::Nothing);
                // Relations must hold where the oracle reaches, too.
                if size != Size::Max {
                    subject.require_solver().unwrap().check_relations(&input).transpose().unwrap();
                }
            }
        }
    }
}

pub fn families_are_valid<P: Problem>() {
    let subject = Subject::of::<P>();
    for family in 0..P::FAMILIES.len() {
        let recipe = Recipe { method: Method::Family(family), fill: Fill::One };
        for (size, seed) in [Size::Tiny, Size::Small, Size::Medium].into_iter().cycle().zip(0..30) {
            passes(&subject, &generate(&subject, seed, size, recipe).0, None);
        }
        passes(&subject, &generate(&subject, 0, Size::Max, recipe).0, None);
    }
}

pub fn damaged_text_never_panics<P: Problem>() {
    let subject = Subject::of::<P>();
    let (validator, solver) =
        (subject.require_validator().unwrap(), subject.require_solver().unwrap());
    let mut refused = 0;
    for seed in 0..1_500 {
        let mut source = Source::random(seed, Size::Small);
        let input = Case::<P>::generate(&mut source).unwrap().text();
        let reference = answer(solver, &input).unwrap();
        subject.checker.check(&input, &damage(&reference, &mut source), &reference).unwrap();
        let damaged = damage(&input, &mut source);
        let strictly = validator.validate(&damaged, Strictness::Strict).unwrap();
        if validator.validate(&damaged, Strictness::Lenient).unwrap().is_ok() {
            let outcome = subject.trial(solver, &damaged, None).unwrap();
            assert_eq!(outcome.into_finding(), None, "{}", printable(&damaged));
        } else {
            assert!(strictly.is_err(), "only strict reading accepts:\n{}", printable(&damaged));
            refused += 1;
        }
    }
    assert!(refused > 300, "only {refused} damaged inputs were refused");
}

fn damage(text: &[u8], source: &mut Source) -> Vec<u8> {
    let mut text = text.to_vec();
    let from = source.even(0..=text.len());
    let to = (from + source.pick(&[0, 1, 1, 2, 1_000])).min(text.len());
    let junk: [&[u8]; 10] =
        [b"", b"", b"0", b"1", b"9", b" ", b"\n", b"-", b"\xFF", b"99999999999999999999999"];
    text.splice(from..to, source.pick(&junk).iter().copied());
    text
}
