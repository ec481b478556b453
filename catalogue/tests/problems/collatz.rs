use hardcase_catalogue::Collatz;
use hardcase_core::Size;
use hardcase_problems::collatz::sequence;

use crate::standard::{assert_reaches, cases, exhaust};

standard_tests!(Collatz);

#[test]
fn the_tiny_domain_is_enumerated_whole() {
    assert_eq!(exhaust::<Collatz>(), 100 * 100);
}

#[test]
fn size_max_reaches_every_limit() {
    assert_reaches::<Collatz>(&[
        ("the number of cases", 1_500),
        ("A", 1),
        ("A", 1_000_000),
        ("B", 1_000_000),
    ]);
}

#[test]
fn small_inputs_include_the_longest_and_highest_sequences_and_equal_starts() {
    let pairs: Vec<_> = cases::<Collatz>(Size::Small, 3_000).collect();
    let starts = || pairs.iter().flat_map(|pair| [pair.a, pair.b]);
    assert_eq!(starts().map(|start| sequence(start).count() - 1).max(), Some(524));
    assert_eq!(starts().flat_map(sequence).max(), Some(56_991_483_520));
    assert!(pairs.iter().filter(|pair| pair.a == pair.b).count() >= 30);
}
