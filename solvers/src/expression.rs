//! Idea: with no zeros, products first is least and sums first is greatest. Zeros bend each rule
//! in one way only, so neither needs the interval DP.
//!
//! Cost: O(P) for the least; O(P) for the greatest, and O(P Z) when Z products touch a zero.
//!
//! Tested against every parse tree, and against the interval DP at full size.

use hardcase_problems::expression::{Extremes, Formula, Operator};

pub fn solve(formula: &Formula) -> Extremes {
    Extremes { least: least(formula), greatest: greatest(formula) }
}

/// `*0` can wipe out all that is before it, and `0*` all that is after it. What is left between
/// is read products first.
fn least(formula: &Formula) -> u64 {
    let (mut least, mut sum, mut term) = (u64::MAX, 0, u64::from(formula.first));
    for &(operator, number) in &formula.rest {
        match operator {
            Operator::Add => (sum, term) = (sum + term, number.into()),
            Operator::Multiply => {
                if term == 0 {
                    least = least.min(sum);
                }
                term *= u64::from(number);
                if number == 0 {
                    sum = 0;
                }
            }
        }
    }
    least.min(sum + term)
}

/// The greatest value is a product of sums, because x + a b <= (x + a) b when b >= 1. A `*` stays
/// inside a sum only when its term is worth 0, so the choice is where each sum starts.
fn greatest(formula: &Formula) -> u64 {
    /// The last sum, already multiplied by the `factor` before it.
    struct Sum {
        factor: u64,
        finished: u64,
        term: u64,
    }
    let best = |sums: &[Sum]| sums.iter().map(|sum| sum.finished + sum.term).max().unwrap_or(0);

    let mut sums = Vec::with_capacity(8);
    sums.push(Sum { factor: 1, finished: 0, term: formula.first.into() });
    let (mut product_has_zero, mut is_product) = (formula.first == 0, false);
    for &(operator, number) in &formula.rest {
        let number = u64::from(number);
        if operator == Operator::Multiply {
            let factor = best(&sums);
            sums.iter_mut().for_each(|sum| sum.term *= number);
            sums.push(Sum { factor, finished: 0, term: factor * number });
            (product_has_zero, is_product) = (product_has_zero || number == 0, true);
            continue;
        }
        if is_product && !product_has_zero {
            // Every `*` of a product with no zero belongs outside, so only the newest sum matters.
            sums.drain(..sums.len() - 1);
        }
        for sum in &mut sums {
            (sum.finished, sum.term) = (sum.finished + sum.term, sum.factor * number);
        }
        (product_has_zero, is_product) = (number == 0, false);
    }
    best(&sums)
}
