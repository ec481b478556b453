//! `expression` with deliberately wrong solvers, to prove that the checks can fail.

use hardcase_catalogue::Expression;
use hardcase_core::{Problem, Source};
use hardcase_problems::expression::{Extremes, Formula, Operator};

/// Takes sums first to be greatest, which zeros overturn. With `PANICS`, it cannot stand a 7.
pub struct Canary<const PANICS: bool = false>;

impl<const PANICS: bool> Problem for Canary<PANICS> {
    type Rules = <Expression as Problem>::Rules;

    fn generate(source: &mut Source) -> Option<Formula> {
        Expression::generate(source)
    }

    fn solve(formula: &Formula) -> Extremes {
        if PANICS {
            assert!(formula.rest.iter().all(|&(_, number)| number != 7), "an unlucky number");
            return Expression::solve(formula);
        }
        let (mut product, mut sum) = (1, u64::from(formula.first));
        for &(operator, number) in &formula.rest {
            match operator {
                Operator::Add => sum += u64::from(number),
                Operator::Multiply => (product, sum) = (product * sum, number.into()),
            }
        }
        Extremes { greatest: product * sum, ..Expression::solve(formula) }
    }

    fn oracle(formula: &Formula) -> Extremes {
        Expression::oracle(formula)
    }

    fn oracle_steps(formula: &Formula) -> f64 {
        Expression::oracle_steps(formula)
    }
}
