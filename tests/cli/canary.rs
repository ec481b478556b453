use hardcase::Case;
use quickcheck::{Gen, QuickCheck};

use crate::support::{Desk, Ran, example};

#[path = "../canary/problem.rs"]
pub mod problem;

fn canary(line: &str) -> Ran {
    Desk::new().run_program(example("canary"), line, b"")
}

#[test]
fn verify_shrinks_a_disagreement_to_five_characters() {
    for seed in 1..=10 {
        let json = canary(&format!("verify wrong --json --seed {seed}")).exits(1).json();
        assert_eq!(
            json["findings"][0]["input"].as_str().unwrap().len(),
            "1+1*0\nEND\n".len(),
            "{json}"
        );
    }
}

#[test]
fn a_finding_has_every_part_and_its_command_reproduces_it() {
    let ran =
        canary("verify wrong --seed 1 --size medium").exits(1).says("wrong answer: the solver");
    let ran =
        ran.says("shrunk from").says("expected (oracle):").says("actual:").says("= why: line 1");
    let line = ran.stdout.lines().find_map(|line| line.strip_prefix("  = reproduce: canary "));
    let finding = |ran: &Ran| ran.stdout.split("\n\n").nth(1).unwrap().to_owned();
    assert_eq!(finding(&canary(line.unwrap()).exits(1)), finding(&ran));
}

#[test]
fn a_panic_is_a_finding() {
    let ran = canary("verify panicking --seed 1").exits(1).says("crash").says("input, 8 bytes");
    assert_eq!(ran.says("an unlucky number").stderr, "");
}

#[test]
fn the_finding_does_not_depend_on_the_jobs() {
    let finding =
        |jobs| canary(&format!("verify --json --seed 5 -j {jobs}")).json()["findings"].clone();
    assert_eq!(finding(1), finding(7));
}

#[test]
fn enumeration_stops_at_a_disagreement() {
    assert_eq!(canary("verify wrong --exhaustive --json").exits(1).json()["finished"], false);
}

#[test]
fn quickcheck_catches_and_shrinks_it() {
    let agrees: fn(Case<problem::Canary>) -> bool = |case| case.agrees();
    let result = QuickCheck::new().rng(Gen::from_size_and_seed(100, 1)).quicktest(agrees);
    let shown = format!("{:?}", result.unwrap_err());
    let formula = shown.split("\\n").nth(1).unwrap();
    assert_eq!(formula.len(), "1+1*0".len(), "{shown}");
}
