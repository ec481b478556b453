use std::collections::BTreeSet;

use hardcase_core::{Generated, Generator, Method, Recipe, Size, Source};

use super::scripts::{EXACT, OTHERS, accepts, made, parse};

fn of_family(text: &str, name: &str, size: Size) -> Generated {
    let script = parse(text);
    let family = script.families().iter().position(|family| family.name == name).unwrap();
    let recipe = Recipe { method: Method::Family(family), ..Recipe::default() };
    script.require(&mut Source::random(1, size), recipe).unwrap()
}

fn numbers(made: &Generated) -> Vec<i64> {
    let words = str::from_utf8(&made.input).unwrap().split_whitespace();
    words.map(|word| word.parse().unwrap()).collect()
}

#[test]
fn inputs_are_valid_and_varied() {
    for text in EXACT.iter().chain(&OTHERS) {
        let (script, mut inputs) = (parse(text), BTreeSet::new());
        for size in [Size::Tiny, Size::Small, Size::Medium] {
            inputs.extend((0..30).map(|seed| made(&script, seed, size).input));
        }
        assert!(inputs.iter().all(|input| accepts(&script, input)), "{text}");
        assert!(
            inputs.len() >= if text.contains("a/2") { 3 } else { 20 },
            "{text}: {}",
            inputs.len()
        );
    }
}

#[test]
fn recorded_choices_give_the_same_input() {
    let long = "SET(s=0) REP(2000) INT(0,9,k) SET(s=s+k) REP(k) SPACE INT(1,9) END NEWLINE END
        INT(0,9,x) ASSERT(x<3 && s<=1500)";
    for text in EXACT.iter().chain(&OTHERS).chain([&long]) {
        let script = parse(text);
        let methods = (0..script.families().len()).map(Method::Family).chain([Method::General; 12]);
        for (seed, method) in (0..).zip(methods) {
            let (size, recipe) =
                (Size::ALL[seed as usize % 3], Recipe { method, ..Recipe::default() });
            let mut source = Source::random(seed, size).recorded();
            let first = script.require(&mut source, recipe).expect(text);
            let mut replay = Source::replay(source.into_recording().values(), size);
            let second = script.generate(&mut replay, recipe).unwrap();
            assert!(
                second.is_some_and(|second| second.input == first.input),
                "{text}\n{method:?} {seed}"
            );
        }
    }
}

#[test]
fn counts_follow_the_size_and_values_do_not() {
    let script = parse(EXACT[0]);
    for (size, most) in [(Size::Tiny, 3), (Size::Small, 8), (Size::Medium, 200)] {
        let counts = (0..60).map(|seed| numbers(&made(&script, seed, size))[0]);
        assert_eq!(counts.max(), Some(most));
    }
    assert!(
        (0..60).any(|seed| numbers(&made(&script, seed, Size::Small)).contains(&1_000_000_000))
    );
}

#[test]
fn the_biggest_case_keeps_its_promises_at_the_limits() {
    let biggest = |text| of_family(text, "one-biggest-case", Size::Max);
    for (text, start) in [
        (EXACT[1], "100000\n"),
        (EXACT[6], "1\n200000\n"),
        (EXACT[7], "500 10000\n"),
        (EXACT[11], "100000\n"),
        (OTHERS[9], "200\n"),
    ] {
        let made = biggest(text);
        assert!(made.input.starts_with(start.as_bytes()), "{text}: {:?}", made.shortfall);
        assert_eq!(made.shortfall, None);
    }
    assert_eq!(biggest(OTHERS[0]).input.iter().filter(|&&byte| byte == b'\n').count(), 5_000);
}

#[test]
fn families_have_their_values_or_say_that_they_do_not() {
    assert_eq!(
        numbers(&of_family(EXACT[0], "all-smallest", Size::Small))[1..],
        [-1_000_000_000; 8]
    );
    assert_eq!(numbers(&of_family(EXACT[1], "reversed", Size::Small)), [8, 8, 7, 6, 5, 4, 3, 2, 1]);
    assert!(
        of_family(EXACT[1], "all-equal", Size::Small)
            .shortfall
            .unwrap()
            .words
            .contains("family's values")
    );
}

#[test]
fn a_file_that_cannot_be_full_says_why() {
    let shortfall = |text| of_family(text, "one-biggest-case", Size::Max).shortfall.unwrap().words;
    assert!(shortfall("INT(1,10^9,n) NEWLINE REP(n) INT(0,0) NEWLINE END").contains("held down"));
    let crowded = "INT(1,999,n) NEWLINE REPI(i,n) INT(1,50,a[i]) NEWLINE END ASSERT(UNIQUE(a))";
    assert!(shortfall(crowded).contains("smaller"));
    let impossible = parse("INT(1,9,a) ASSERT(a>9)");
    assert_eq!(impossible.generate(&mut Source::random(0, Size::Max), Recipe::default()), Ok(None));
}
