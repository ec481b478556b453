use std::sync::Arc;
use std::time::Duration;

use hardcase_core::{
    Answerer, Checker, Fault, Finding, Generator, Judgement, Patience, Provenance, Recipe, Reply,
    Shrinker, Size, Source, Strictness, Subject, Verdict,
};

use super::specs::{SPECS, parse};

/// Crashes on the inputs that the function picks. Every input that it is given must be valid.
struct Fragile<'a>(&'a Subject, &'a (dyn Fn(&str) -> bool + Sync));

impl Answerer for Fragile<'_> {
    fn name(&self) -> String {
        "fragile".into()
    }

    fn answer(&self, input: &[u8], _: Patience) -> Result<Reply, Fault> {
        assert_eq!(self.0.require_validator()?.validate(input, Strictness::Strict)?, Ok(vec![]));
        Ok(match self.1(str::from_utf8(input).unwrap()) {
            true => Reply::Failed { verdict: Verdict::Crash, reason: String::new() },
            false => Reply::Answered { output: Vec::new(), label: None, warnings: Vec::new() },
        })
    }
}

struct Lax;

impl Checker for Lax {
    fn check(&self, _: &[u8], _: &[u8], _: &[u8]) -> Result<Judgement, Fault> {
        Ok(Judgement::Right)
    }
}

fn subject_of(spec: Arc<hardcase_spec::Spec>) -> Subject {
    Subject {
        path: None,
        name: String::new(),
        time_limit: Duration::ZERO,
        memory_limit: 0,
        examples: Vec::new(),
        protocol: Arc::new(hardcase_core::Batch),
        generator: Some(spec.clone()),
        validator: Some(spec),
        solver: None,
        oracle: None,
        checker: Arc::new(Lax),
    }
}

/// Shrinks the first medium input that `fails`. As for a user's file, there may be no generator.
fn shrink(
    text: &str,
    with_generator: bool,
    fails: &(dyn Fn(&str) -> bool + Sync),
) -> (String, usize) {
    let mut subject = subject_of(Arc::new(parse(text)));
    let (size, recipe) = (Size::Medium, Recipe::default());
    let make = |seed| {
        (
            seed,
            subject
                .require_generator()
                .unwrap()
                .require(&mut Source::random(seed, size), recipe)
                .unwrap()
                .input,
        )
    };
    let (seed, input) =
        (0..500).map(make).find(|it| fails(str::from_utf8(&it.1).unwrap())).expect(text);
    subject.generator.take_if(|_| !with_generator);
    let finding = Finding::new(Verdict::Crash, String::new(), input);
    let shrunk = Shrinker { most_runs: 600, ..Shrinker::new(&subject, &Fragile(&subject, fails)) }
        .shrink(finding, Some(Provenance::seeded(seed, size, recipe)));
    (String::from_utf8(shrunk.finding.input).unwrap(), shrunk.original_bytes)
}

#[test]
fn what_shrinking_yields_stays_valid_and_still_fails() {
    for text in SPECS {
        let (shrunk, original) = shrink(text, true, &|input| input.len() > 12);
        assert!((13..=original).contains(&shrunk.len()), "{text}");
    }
}

#[test]
fn a_users_file_shrinks_to_the_least_with_no_generator() {
    let count = |input: &str, token: &str| {
        input.split_whitespace().skip(1).filter(|it| *it == token).count()
    };
    let has_a_fork = |input: &str| input.split_whitespace().any(|vertex| count(input, vertex) >= 3);
    assert_eq!(
        shrink("n: 1..99\ntree(n) { u, v }", false, &has_a_fork).0.len(),
        "4\n1 2\n1 3\n1 4\n".len()
    );
    assert_eq!(
        shrink("h: 1..99, w: 1..99\nrepeat h { /[.#]{w}/ }", false, &|it| it.contains(".#.")).0,
        "1 3\n.#.\n"
    );
    assert_eq!(
        shrink("/[a-z]{1,99}/", false, &|it| it
            .as_bytes()
            .windows(3)
            .any(|w| w[0] == w[2] && w[0] != w[1]))
        .0,
        "aba\n"
    );
    assert_eq!(shrink("n: 1..99\na[2*n]: 1..9", false, &|it| it.len() > 6).0, "2\n1 1 1 1\n");
    let falls_twice = |input: &str| {
        let values: Vec<u32> =
            input.split_whitespace().skip(1).map(|it| it.parse().unwrap()).collect();
        values.windows(3).any(|w| w[0] > w[1] && w[1] > w[2])
    };
    assert_eq!(shrink("n: 1..99\np[n]: permutation", false, &falls_twice).0, "3\n3 2 1\n");
}

#[test]
fn long_numbers_short_decimals_and_running_state_shrink() {
    let least = |text, fails: &(dyn Fn(&str) -> bool + Sync)| shrink(text, false, fails).0;
    assert_eq!(least("n: 1..1e1000", &|input| input.len() > 20), "10000000000000000000\n");
    assert_eq!(
        least("x: 0..999 up to 6 places", &|input| input.trim().parse::<f64>().unwrap() > 2.5),
        "3\n"
    );
    assert_eq!(
        least("n: 1..99\nx[i in 1..n]: x[i-1]+1..1e9", &|input| input.split(' ').count() > 2),
        "3\n1 2 3\n"
    );
    let stack = SPECS.iter().find(|text| text.contains("push")).unwrap();
    assert_eq!(least(stack, &|input| input.contains("pop")), "2\npush 1\npop\n");
}

#[test]
fn a_long_list_and_a_high_degree_shrink_to_just_what_is_needed() {
    let first = |text, fails: &(dyn Fn(&str) -> bool + Sync)| {
        let spec = Arc::new(parse(text));
        let recipe = Recipe::default();
        let inputs = (0..)
            .map(|seed| spec.require(&mut Source::random(seed, Size::Max), recipe).unwrap().input);
        let input = inputs.take(99).find(|input| fails(str::from_utf8(input).unwrap())).unwrap();
        let subject = subject_of(spec);
        let shrunk = Shrinker::new(&subject, &Fragile(&subject, fails))
            .shrink(Finding::new(Verdict::Crash, String::new(), input), None);
        String::from_utf8(shrunk.finding.input).unwrap().lines().next().unwrap().to_owned()
    };
    assert_eq!(
        first("n: 1..30000\na[n]: 1..1e9", &|input| input.split(' ').count() > 12_344),
        "12345"
    );
    let has_a_hub = |input: &str| {
        let mut ends = Vec::from_iter(input.split_whitespace().skip(1));
        ends.sort_unstable();
        ends.chunk_by(PartialEq::eq).any(|same| same.len() >= 300)
    };
    assert_eq!(first("n: 2..4000\ntree(n) { u, v }", &has_a_hub), "301");
}
