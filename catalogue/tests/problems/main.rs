//! One test binary for the whole catalogue, since linking one for each problem is slow.

#[macro_use]
mod standard;

mod checkers;
mod checkers_gold;
mod clock;
mod collatz;
mod combat;
mod domino;
mod encryption;
mod expression;
mod gradient;
mod invasion;
mod mortgage;
mod polygon;

#[test]
fn limits_are_the_published_ones() {
    for subject in hardcase_catalogue::subjects() {
        let expected = match subject.name.as_str() {
            "checkers" | "checkers-gold" | "combat" => (2, 256),
            "gradient" | "polygon" => (10, 128),
            _ => (5, 128),
        };
        assert_eq!(
            (subject.time_limit.as_secs(), subject.memory_limit >> 20),
            expected,
            "{}",
            subject.name
        );
    }
}
