//! Evaluates every parse tree.

use hardcase_problems::expression::{Extremes, Formula, Operator};

pub const REACH: &str = "formulas of up to 12 numbers";

pub fn solve(formula: &Formula) -> Extremes {
    let mut seen = Extremes { least: u64::MAX, greatest: 0 };
    parse(None, formula.first.into(), &formula.rest, &mut seen);
    seen
}

/// A left operand and its operator, waiting for the right operand to be complete.
struct Waiting<'a> {
    outer: Option<&'a Waiting<'a>>,
    left: u64,
    operator: Operator,
}

/// After each `value`, either a parenthesis closes or the next number is read.
/// Each sequence of these choices is one parse tree.
fn parse(waiting: Option<&Waiting>, value: u64, unread: &[(Operator, u8)], seen: &mut Extremes) {
    if waiting.is_none() && unread.is_empty() {
        seen.least = seen.least.min(value);
        seen.greatest = seen.greatest.max(value);
    }
    if let Some(&Waiting { outer, left, operator }) = waiting {
        let closed = match operator {
            Operator::Add => left + value,
            Operator::Multiply => left * value,
        };
        parse(outer, closed, unread, seen);
    }
    if let Some((&(operator, number), later)) = unread.split_first() {
        let opened = Waiting { outer: waiting, left: value, operator };
        parse(Some(&opened), number.into(), later, seen);
    }
}

/// Estimated nanoseconds. For n numbers, the calls of `parse` are the Catalan numbers 1 to n,
/// summed.
pub fn steps(formula: &Formula) -> f64 {
    let (mut catalan, mut calls) = (1.0, 0.0);
    for n in 1..=formula.rest.len() + 1 {
        catalan *= (4 * n - 2) as f64 / (n + 1) as f64;
        calls += catalan;
    }
    20.0 + 10.0 * calls
}
