//! Idea: the payments form a geometric series, so with a monthly rate i and growth g = (1 + i)^n
//! the loan is repaid when Y (g - 1) >= X i g. Doubles decide that outside the error bound proved
//! at [`Estimate`](hardcase_problems::mortgage::Estimate), and exact integers inside it.
//!
//! Cost: about 25 multiplications, or 40 from 256 years on. Only loans that are open or break a
//! promise reach the integers, which have up to 17 n bits.
//!
//! Tested month by month, against fixed-point brackets at full size, and inside the error bound.

use hardcase_problems::mortgage::{Loan, RATE_SCALE, Repaid};
use num_bigint::BigUint;

#[inline(always)]
pub fn solve(loan: &Loan) -> Repaid {
    if loan.rate == 0 {
        return u64::from(loan.months()) * u64::from(loan.payment) >= loan.debt.into();
    }
    let estimate = loan.estimate();
    if estimate.is_certain() { estimate.surplus > 0.0 } else { solve_exactly(*loan) }
}

/// The same inequality with its denominators cleared. The rate must be above 0.
#[cold]
pub fn solve_exactly(loan: Loan) -> Repaid {
    let start = BigUint::from(RATE_SCALE).pow(loan.months());
    let grown = BigUint::from(RATE_SCALE + u32::from(loan.rate)).pow(loan.months());
    (&grown - start) * loan.payment * RATE_SCALE >= grown * loan.debt * loan.rate
}
