//! `expression` with a solver that two 7s kill, in the way that the target is named for.

use std::hint::black_box;

use hardcase_catalogue::Expression;
use hardcase_core::{Problem, Source};
use hardcase_problems::expression::{Extremes, Formula};

pub struct Fatal;

fn descend(depth: u64) -> u64 {
    if black_box(true) { black_box(descend(black_box(depth + 1))) } else { depth }
}

impl Problem for Fatal {
    type Rules = <Expression as Problem>::Rules;

    fn generate(source: &mut Source) -> Option<Formula> {
        Expression::generate(source)
    }

    fn solve(formula: &Formula) -> Extremes {
        while formula.rest.iter().filter(|&&(_, number)| number == 7).count() >= 2 {
            match env!("CARGO_BIN_NAME") {
                "overflows" => _ = descend(0),
                "hoards" => _ = black_box(vec![1_u8; 1 << 20].leak()),
                _ => black_box(()),
            }
        }
        Expression::solve(formula)
    }

    fn oracle(formula: &Formula) -> Extremes {
        Expression::oracle(formula)
    }

    fn oracle_steps(formula: &Formula) -> f64 {
        Expression::oracle_steps(formula)
    }
}
