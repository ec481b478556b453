use std::collections::HashSet;

use hardcase_core::{
    Fill, Generator, Method, Odometer, Recipe, Size, Source, Strictness, Validator,
};
use hardcase_spec::Spec;

use super::specs::{RULES, SPECS, parse};

fn make(spec: &Spec, seed: u64, size: Size) -> String {
    let made = spec.require(&mut Source::random(seed, size), Recipe::default());
    String::from_utf8(made.unwrap().input).unwrap()
}

fn verdict(spec: &str, input: &str, strictness: Strictness) -> Result<(), String> {
    parse(spec)
        .validate(input.as_bytes(), strictness)
        .unwrap()
        .map(drop)
        .map_err(|flaw| flaw.to_string())
}

fn numbers(line: &str) -> Vec<i64> {
    line.split_whitespace().map(|token| token.parse().unwrap()).collect()
}

#[test]
fn whatever_a_spec_generates_it_accepts_and_tidies_to_itself() {
    for text in SPECS {
        let spec = parse(text);
        for (size, seeds) in
            [(Size::Tiny, 30), (Size::Small, 300), (Size::Medium, 30), (Size::Max, 2)]
        {
            for seed in 0..seeds {
                let made = spec.require(&mut Source::random(seed, size), Recipe::default());
                let input =
                    made.unwrap_or_else(|fault| panic!("{text}\n{size:?} {seed}: {fault}")).input;
                assert_eq!(
                    spec.validate(&input, Strictness::Strict).unwrap(),
                    Ok(vec![]),
                    "{text}\n{size:?} {seed}"
                );
                if size < Size::Max {
                    let windows = String::from_utf8(input.clone()).unwrap().replace('\n', "\r\n");
                    assert_eq!(spec.tidy(windows.as_bytes()), Some(input), "{text}\n{windows:?}");
                }
            }
        }
    }
}

#[test]
fn every_family_is_valid_and_is_what_it_says() {
    let family = |spec: &Spec, index, size| {
        let recipe = Recipe { method: Method::Family(index), fill: Fill::Full };
        spec.require(&mut Source::random(1, size), recipe).unwrap().input
    };
    for text in SPECS {
        let spec = parse(text);
        for (index, size) in
            (0..spec.families().len()).flat_map(|it| [(it, Size::Small), (it, Size::Medium)])
        {
            assert_eq!(
                spec.validate(&family(&spec, index, size), Strictness::Strict).unwrap(),
                Ok(vec![]),
                "{text}"
            );
        }
    }
    let spec = parse(
        "t: 1..50\nrepeat t {\nn: 2..999\na[n]: 5..1e9\ntree(n) { u, v }\n}\nrequire sum(n) <= 999",
    );
    let named = |name| {
        let index = spec.families().iter().position(|it| it.name == name).unwrap();
        numbers(str::from_utf8(&family(&spec, index, Size::Max)).unwrap())
    };
    let array = |name| named(name)[2..1_001].to_vec();
    assert_eq!((named("most-cases")[0], &named("one-biggest-case")[..2]), (50, &[1, 999][..]));
    assert_eq!([array("all-smallest"), array("all-largest")], [[5; 999], [1_000_000_000; 999]]);
    assert!(array("sorted").is_sorted() && array("reversed").iter().rev().is_sorted());
    assert!(array("colliding-keys").iter().all(|key| key % 541 == 0));
    assert_eq!(named("star")[1_001..].iter().filter(|&&end| end == 1).count(), 998);
}

#[test]
fn any_choices_give_a_valid_input_or_none() {
    for text in SPECS {
        let spec = parse(text);
        let mut generated = 0;
        for seed in 0..200 {
            let mut random = Source::uniform(seed, Size::Small);
            let bytes = random.list(0..=200, |source| source.int(0..=255_u8));
            if let Some(made) = spec
                .generate(&mut Source::from_bytes(&bytes, Size::Small), Recipe::default())
                .unwrap()
            {
                assert_eq!(
                    spec.validate(&made.input, Strictness::Strict).unwrap(),
                    Ok(vec![]),
                    "{text}"
                );
                generated += 1;
            }
        }
        assert!(generated >= 10, "{text}: {generated}");
    }
}

#[test]
fn damaged_specs_never_panic_and_still_keep_their_word() {
    let words: Vec<_> = SPECS
        .iter()
        .flat_map(|text| text.split_inclusive([' ', '\n', '(', '[', '.', ',']))
        .collect();
    let mut generated = 0;
    for seed in 0..6_000 {
        let mut source = Source::uniform(seed, Size::Small);
        let mut parts: Vec<_> =
            source.pick(SPECS).split_inclusive([' ', '\n', '(', '[', '.', ',']).collect();
        let at = source.even(0..=parts.len() - 1);
        parts.splice(at..at + source.even(0..=1), source.list(0..=1, |source| source.pick(&words)));
        let Ok(spec) = Spec::parse("damaged", parts.concat().as_bytes()) else { continue };
        let bytes = source.list(0..=60, |source| source.int(0..=255_u8));
        if let Ok(Some(made)) =
            spec.generate(&mut Source::from_bytes(&bytes, Size::Small), Recipe::default())
        {
            assert_eq!(
                spec.validate(&made.input, Strictness::Strict).unwrap(),
                Ok(vec![]),
                "{}",
                parts.concat()
            );
            generated += 1;
        }
    }
    assert!(generated > 1_000, "{generated}");
}

#[test]
fn the_rules_are_enforced() {
    for (spec, good, bad, why) in RULES {
        assert_eq!(verdict(spec, good, Strictness::Strict), Ok(()), "{spec}");
        let refusal = verdict(spec, bad, Strictness::Strict).expect_err(spec);
        assert!(refusal.contains(why), "{spec}: {refusal}");
    }
    assert_eq!(verdict("n: 1..9\na[n]: 1..9", " 02\r\n\r\n+3\t4", Strictness::Lenient), Ok(()));
}

#[test]
fn mistakes_are_placed_and_explained() {
    let deep = format!("{}1..2{}", "repeat 1 {".repeat(40), "}".repeat(40));
    let (brackets, long) = (format!("n: {}1", "(".repeat(9_000)), "# x\n".repeat(20_000));
    for (spec, line, words) in [
        ("n: 1..9\na[m]: 1..9", 2, "unknown name `m`"),
        ("n, m", 1, "needs a range"),
        ("n: 9..1", 1, "empty"),
        ("n: 1..200,000", 1, "another field"),
        ("n: 1..10**9", 1, "`**`"),
        ("n: 1..9 // size", 1, "`//`"),
        ("n: 1..9\ns: [a-z]{n}", 2, "needs slashes"),
        ("repeat 2 { n: 1..9 }\nk: 1..n", 2, "only aggregates"),
        ("n: 1..9\nn: 1..9", 2, "already in use"),
        ("let: 1..9", 1, "reserved"),
        ("repeat 2 {\n1..9", 1, "not closed"),
        ("repeat 1..2 { 1..9 }\n1..9", 1, "more follows"),
        ("either { \"a\" } or { \"a\", 1..2 }", 1, "same word"),
        ("/a b/, 1..2", 1, "must end its line"),
        ("/(a/", 1, "not valid"),
        ("x: 0.0..1.0\na[x]: 1..2", 2, "expected an integer"),
        ("a[2]: 1..9\nrequire a > 1", 2, "is an array"),
        ("n: 1..1e9999999", 1, "too many digits"),
        ("n: 1..7^9999999", 1, "too many digits"),
        ("n: 1..1e40\na[n]: 1..9", 2, "a long number"),
        ("n: 1..9\nn = 3", 2, "no `var`"),
        ("var v = 0\nv = 0.5", 2, "started as"),
        ("x[2]: 1..9, x[i in 2..5]: 1..9", 1, "next index"),
        ("repeat i in 1..3 { x: y[i-1]..9 }", 1, "unknown name `y`"),
        ("x: 0.00..9 up to 1 place", 1, "no fewer"),
        ("n: 1..1/0", 1, "divides by zero"),
        ("version 2\n1..2", 1, "version 1"),
        ("# nothing", 1, "no input"),
        (&deep, 1, "limit is 32"),
        (&brackets, 1, "too deep"),
        (&long, 1, "64 KiB"),
    ] {
        let mistake = Spec::parse("", spec.as_bytes()).expect_err(spec);
        let said = format!("{} {}", mistake.flaw, mistake.hint);
        assert!(said.contains(words) && mistake.flaw.line() == line, "{spec}: {said}");
    }
}

#[test]
fn what_cannot_be_made_is_refused_by_line() {
    for (spec, words) in [
        ("n: 1..9\nrequire n > 9", "line 2: `n > 9` never held"),
        ("n: 1..9\nk: n+1..n", "line 2: the range"),
        ("a[1e12]: 1..9", "limit of 16000000 values"),
        ("/a{1e12}/", "limit of 16000000 values"),
        ("a[5]: 1..3 distinct", "more distinct rows"),
        ("graph(3, 4) { u, v }", "no graph"),
    ] {
        let fault = parse(spec)
            .require(&mut Source::random(0, Size::Small), Recipe::default())
            .expect_err(spec);
        assert!(fault.message.contains(words), "{spec}: {fault}");
    }
}

#[test]
fn full_size_inputs_reach_every_limit() {
    let limits = [&["t", "n", "q", "sum(n)"][..], &["n", "m", "the number of repeats"]];
    for (text, names) in SPECS.iter().zip(limits) {
        let spec = parse(text);
        let outlines: Vec<_> = (0..24)
            .map(|seed| {
                let recipe = Recipe {
                    fill: if seed % 4 == 0 { Fill::Full } else { Fill::One },
                    ..Recipe::default()
                };
                spec.outline(
                    &spec.require(&mut Source::random(seed, Size::Max), recipe).unwrap().input,
                )
                .unwrap()
            })
            .collect();
        for name in names {
            let fields = || outlines.iter().filter_map(|outline| outline.field(name));
            assert_eq!(
                fields().map(|field| field.greatest).max().expect(name),
                fields().map(|field| field.hi).max().expect(name),
                "{name} of {text}"
            );
        }
    }
}

#[test]
fn arrays_trees_and_strings_take_the_shapes_that_uniform_draws_miss() {
    let lines = |text| Vec::from_iter((0..300).map(|seed| make(&parse(text), seed, Size::Medium)));
    let arrays = Vec::from_iter(lines("a[50]: -1e9..1e9").iter().map(|line| numbers(line)));
    assert!(arrays.iter().any(|a| a.is_sorted() && a[0] < a[25] && a[25] < a[49]));
    assert!(arrays.iter().any(|a| a.iter().all(|&it| it == a[0])));
    assert!(
        [0, 1_000_000_000, -1_000_000_000].iter().all(|it| arrays.iter().any(|a| a.contains(it)))
    );
    assert!(lines("/[a-z]{60}/").iter().any(|s| s[..57] == s[3..60] && s[..1] != s[1..2]));

    let degrees = lines("tree(50) { u, v }").into_iter().map(|tree| {
        let ends = numbers(&tree);
        (1..=50).map(|vertex| ends.iter().filter(|&&end| end == vertex).count()).max().unwrap()
    });
    let degrees: Vec<_> = degrees.collect();
    assert!(degrees.contains(&2) && degrees.contains(&49));
}

#[test]
fn the_tiny_domain_is_what_it_says() {
    let (spec, mut odometer) = (parse("n: 1..100\na[n]: -9..9"), Odometer::new());
    let inputs = std::iter::from_fn(|| {
        odometer.turn(|source| spec.require(source, Recipe::default()).unwrap().input)
    });
    assert_eq!(inputs.collect::<HashSet<_>>().len(), 3 + 9 + 27);
}

#[test]
fn repeats_of_repeats_stay_within_the_limit_on_steps() {
    let is_valid = |pattern: &str, text: &str| {
        let spec = super::specs::parse(&format!("/{pattern}b/"));
        spec.validate(text.as_bytes(), Strictness::Strict).unwrap().is_ok()
    };
    let deep = format!("a{}", "+".repeat(28));
    assert!(is_valid(&deep, "aaaaaaaab\n") && !is_valid(&deep, "b\n"));
    assert!(is_valid("(a+)?", "b\n") && is_valid("(a?)+", "aab\n") && !is_valid("(a?)?", "aab\n"));
    assert!(is_valid("(a{2})+", "aaaab\n") && !is_valid("(a{2})+", "aaab\n"));
}
