//! Follows the debt month by month, as an exact fraction.

use hardcase_problems::mortgage::{Loan, Repaid};
use num_bigint::BigUint;

pub const REACH: &str = "loans of up to about 150 years, and all loans without interest";

/// Twelve months, times the hundredths of a per cent in a whole.
const RATE_SCALE: u32 = 12 * 100 * 100;

pub fn solve(loan: &Loan) -> Repaid {
    let (numerator, denominator) = monthly_growth(loan);
    // Both are counted in a unit that is divided by `denominator` each month.
    let mut debt = BigUint::from(loan.debt);
    let mut payment = BigUint::from(loan.payment);
    for _ in 0..months(loan) {
        debt *= numerator;
        payment *= denominator;
        if debt <= payment {
            return true;
        }
        debt -= &payment;
    }
    false
}

fn months(loan: &Loan) -> u32 {
    12 * u32::from(loan.years)
}

/// 1 + r/12 per cent, in lowest terms.
fn monthly_growth(loan: &Loan) -> (u32, u32) {
    let grown = RATE_SCALE + u32::from(loan.rate);
    let common = gcd(grown, RATE_SCALE);
    (grown / common, RATE_SCALE / common)
}

fn gcd(a: u32, b: u32) -> u32 {
    if b == 0 { a } else { gcd(b, a % b) }
}

/// Estimated nanoseconds, from the length that the numbers reach.
pub fn steps(loan: &Loan) -> f64 {
    let months = f64::from(months(loan));
    let (numerator, _) = monthly_growth(loan);
    let bits_a_month = f64::from(numerator.next_power_of_two().ilog2());
    let mean_words = 1.0 + months * bits_a_month / 64.0 / 2.0;
    200.0 + months * (25.0 + 5.0 * mean_words)
}
