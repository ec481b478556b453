use hardcase_catalogue::Expression;
use hardcase_core::{Problem, Size, Source};
use hardcase_problems::expression::{Operator, Peak};

use crate::standard::{assert_reaches, cases, exhaust, parse, refusal};

standard_tests!(Expression);

#[test]
fn the_tiny_domain_is_enumerated_whole() {
    let formulas: usize = (1..=5).map(|n| 4_usize.pow(n) * 2_usize.pow(n - 1)).sum();
    assert_eq!(exhaust::<Expression>(), formulas);
}

#[test]
fn size_max_reaches_every_limit() {
    assert_reaches::<Expression>(&[
        ("the number of cases", 1_000),
        ("the count of numbers", 100),
        ("a number", 0),
        ("a number", 100),
    ]);
}

#[test]
fn long_formulas_come_close_to_the_promise() {
    let long: Vec<_> =
        cases::<Expression>(Size::Max, 400).filter(|it| it.rest.len() == 99).collect();
    let greatest: Vec<_> = long.iter().map(|formula| Expression::solve(formula).greatest).collect();
    assert!(greatest.iter().filter(|&&value| value >= 1 << 62).count() * 5 >= long.len());
    assert!(greatest.iter().any(|&value| value as f64 > 0.999 * 2_f64.powi(63)));
}

#[test]
fn the_promise_is_checked_as_the_interval_dp_would() {
    for seed in 0..3_000 {
        let mut source = Source::random(seed, Size::Small);
        let numbers = source.list(1..=12, |source| {
            (source.pick(&[Operator::Add, Operator::Multiply]), source.int(0..=9_u8))
        });
        let mut peak = Peak::new(numbers[0].1);
        let mut greatest = [[0_u64; 12]; 12];
        for (to, &(operator, number)) in numbers.iter().enumerate() {
            greatest[to][to] = number.into();
            for from in (0..to).rev() {
                let splits = (from + 1..=to).map(|split| {
                    let (left, right) = (greatest[from][split - 1], greatest[split][to]);
                    if numbers[split].0 == Operator::Add { left + right } else { left * right }
                });
                greatest[from][to] = splits.max().unwrap();
            }
            if to > 0 {
                let expected = (0..=to).map(|from| greatest[from][to]).max().unwrap();
                assert_eq!(peak.peek(operator, number), expected, "{numbers:?}");
                assert_eq!(peak.push(operator, number), expected, "{numbers:?}");
            }
        }
    }
}

#[test]
fn a_parenthesis_of_2_to_the_63_is_refused_even_if_a_zero_follows() {
    let powers = "64*".repeat(10);
    assert_eq!(
        Expression::solve(&parse::<Expression>(&format!("{powers}7\nEND\n"))[0]).least,
        7 << 60
    );
    let error = refusal::<Expression>(&format!("{powers}8*0\nEND\n"));
    assert!(error.starts_with("line 1, column 31: expected every parenthesis"), "{error}");
}

#[test]
fn errors_point_at_the_character() {
    for (text, error) in [
        (
            "1+101\nEND\n",
            "line 1, column 3: expected a number, an integer from 0 to 100, found `101`",
        ),
        ("1\n2-3\nEND\n", "line 2, column 2: expected `+`, `*` or the end of the line, found `-`"),
        (
            "1+\nEND\n",
            "line 1, column 3: expected a number, an integer from 0 to 100, found the end of \
             the line",
        ),
    ] {
        assert_eq!(refusal::<Expression>(text), error);
    }
    assert!(
        refusal::<Expression>(&format!("{}1\nEND\n", "1+".repeat(100)))
            .contains("after 100 numbers")
    );
}
