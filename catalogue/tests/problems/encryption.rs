use hardcase_catalogue::Encryption;

use crate::standard::{assert_reaches, exhaust, refusal};

standard_tests!(Encryption);

#[test]
fn the_tiny_domain_is_enumerated_whole() {
    let texts_with_a_letter: usize = (1..=6).map(|length| 4_usize.pow(length) - 1).sum();
    assert_eq!(exhaust::<Encryption>(), 7 * texts_with_a_letter);
}

#[test]
fn size_max_reaches_every_limit() {
    assert_reaches::<Encryption>(&[
        ("the number of cases", 150),
        ("N", 1),
        ("N", 1_000),
        ("the length of a message", 10_000),
    ]);
}

#[test]
fn only_letters_and_spaces_are_read() {
    assert_eq!(
        refusal::<Encryption>("2\nab, c\n0\n"),
        "line 2, column 3: expected a letter or a space, found `,`"
    );
    assert!(
        refusal::<Encryption>(&format!("2\n{}\n0\n", "a".repeat(10_001))).contains("found 10001")
    );
    assert!(refusal::<Encryption>("2\n").contains("expected a message, found the end of the file"));
}
