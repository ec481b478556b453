//! Whether monthly payments clear a debt in time.
//!
//! With a monthly rate i, n months and growth g = (1 + i)^n, the debt X is cleared exactly when the
//! payment is at least the *deciding payment* P = X i g / (g - 1). Floating point here uses only
//! `+ - * /`, so it is the same on every platform. Error bounds are in units of u = 2^-53.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;
use std::time::Duration;

use hardcase_core::{Cases, Flaw, Reader, Rules, Writer};

pub const MOST_MONEY: u32 = 1_000_000_000;
pub const MOST_YEARS: u16 = 10_000;
pub const HIGHEST_RATE: u16 = 10_000;
/// A loan's rate over this is its monthly rate, as a fraction.
pub const RATE_SCALE: u32 = 120_000;
/// The first promise: with no payments, the debt would not pass this.
pub const LARGEST_UNPAID_DEBT: f64 = 1e25;

/// The second promise's 10^-8 per cent a year, as a monthly rate.
const NUDGE: f64 = 1e-8 / 1_200.0;
const U: f64 = f64::EPSILON / 2.0;
/// The relative error of [`Loan::precise_payment`]. It rounds under 100 times, and a rounding moves
/// g - 1 by at most (1 + n i) u of itself, and so P by at most (1 + n i) u / g <= u.
const PRECISE_ERROR: f64 = 128.0 * U;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Loan {
    pub debt: u32,
    pub payment: u32,
    pub years: u16,
    /// The yearly rate, in hundredths of a per cent.
    pub rate: u16,
}

pub type Repaid = bool;

pub struct Mortgage;

impl Rules for Mortgage {
    type Case = Loan;
    type Answer = Repaid;

    const NAME: &'static str = "mortgage";
    const CASES: Cases = Cases::Until { terminator: "0 0 0 0", most: 400_000 };
    const TIME_LIMIT: Duration = Duration::from_secs(5);
    const MEMORY_LIMIT_MIB: u64 = 128;

    #[inline(always)]
    fn read(input: &mut Reader) -> Result<Loan, Flaw> {
        let loan = Loan {
            debt: input.int("X", 1..=MOST_MONEY)?,
            payment: input.int("Y", 1..=MOST_MONEY)?,
            years: input.int("N", 1..=MOST_YEARS)?,
            rate: input.decimal("r", 2, 0..=HIGHEST_RATE.into())? as u16,
        };
        match loan.standing() {
            Standing::Fair => {}
            Standing::Open(why) => input.warn(why),
            Standing::Broken(why) => return Err(input.broken(why)),
        }
        input.end_line()?;
        Ok(loan)
    }

    fn write(loan: &Loan, out: &mut Writer) {
        out.int(loan.debt).int(loan.payment).int(loan.years);
        out.decimal(loan.rate.into(), 2).end_line();
    }

    #[inline]
    fn write_answer(_: &Loan, &repaid: &Repaid, out: &mut Writer) {
        out.word(if repaid { "YES" } else { "NO" }).end_line();
    }

    fn label(_: &Loan, &repaid: &Repaid) -> Option<&'static str> {
        Some(if repaid { "yes" } else { "no" })
    }

    fn explain(loan: &Loan, _: &Repaid) -> Option<String> {
        let (months, deciding) = (loan.months(), loan.deciding_payment());
        let paid = loan.payment;
        Some(format!("{months} payments of {deciding:.6} just clear the debt; each is {paid}"))
    }

    /// Lowering one number flips the answer, so each offer moves another along with it.
    fn simplify(loan: &Loan, take: &mut dyn FnMut(Loan) -> bool) -> bool {
        let Loan { debt, payment, years, rate } = *loan;
        let terms = options([1, 9, years / 10, years / 2, years - 1, years], 1..=years);
        // A higher rate can show with small sums what a low one shows only with large sums.
        let rates = [0, 1, 100, 900, 9_900, rate / 100 * 100, rate / 2, rate];
        let rates = options(rates, 0..=HIGHEST_RATE);
        let smaller = |sum| options([1, 9, 99, 9_999, rounder(sum), sum / 10, sum], 1..=sum);
        let (debts, payments) = (smaller(debt), smaller(payment));
        let mut offer =
            |other: Loan| other.complexity() < loan.complexity() && other.is_fair() && take(other);
        terms.iter().flat_map(|&years| rates.iter().map(move |&rate| (years, rate))).any(
            |(years, rate)| {
                let base = Loan { years, rate, ..*loan };
                let by_debt = debts.iter().flat_map(|&debt| {
                    let base = Loan { debt, ..base };
                    around(base.deciding_payment()).map(move |payment| Loan { payment, ..base })
                });
                let by_payment = payments.iter().flat_map(|&payment| {
                    let base = Loan { payment, ..base };
                    around(base.deciding_debt()).map(move |debt| Loan { debt, ..base })
                });
                by_debt.chain(by_payment).any(&mut offer)
            },
        )
    }
}

/// Those of `values` that are `allowed`, once each, from the least.
fn options<T: Ord, const N: usize>(values: [T; N], allowed: RangeInclusive<T>) -> Vec<T> {
    let kept: BTreeSet<_> = values.into_iter().filter(|value| allowed.contains(value)).collect();
    kept.into_iter().collect()
}

/// Keeps the first digit, and makes the others 0.
fn rounder(sum: u32) -> u32 {
    sum - sum % 10_u32.pow(sum.checked_ilog10().unwrap_or(0))
}

/// The legal sums of money next to `sum`.
fn around(sum: f64) -> impl Iterator<Item = u32> {
    let nearest = (sum + 0.5) as u32;
    nearest.saturating_sub(1).max(1)..=nearest.saturating_add(1).min(MOST_MONEY)
}

/// How a loan stands with the promises.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Standing {
    Fair,
    /// Inside an error bound. It is accepted, but no program should be judged on it.
    Open(&'static str),
    /// Certainly breaks a promise.
    Broken(&'static str),
}

/// The closed form in doubles, for a rate above 0.
#[derive(Clone, Copy, Debug)]
pub struct Estimate {
    /// g, off by under 2.1 n u of itself: 1.1 u from rounding 1 + i and u from products, n times.
    pub growth: f64,
    /// (Y - P) (g - 1), which is positive if the loan is repaid.
    pub surplus: f64,
    /// P (g - 1), the scale of the surplus.
    pub owed: f64,
    /// Over `owed` times this, the sign of the surplus is certain.
    ///
    /// Where Y is near P, the error in g moves Y / P by under 2.1 n u / (g - 1), which is at most
    /// 2.1 u / i as g - 1 >= n i. Five more roundings add under 0.5 u / i, as i <= 1 / 12. The
    /// bound is 16 u / i, to cover other honest orders of the same arithmetic.
    pub error: f64,
}

impl Estimate {
    #[inline(always)]
    pub fn is_certain(self) -> bool {
        self.surplus.abs() > self.owed * self.error
    }
}

impl Loan {
    #[inline]
    pub fn months(self) -> u32 {
        12 * u32::from(self.years)
    }

    #[inline]
    fn monthly_rate(self) -> f64 {
        f64::from(self.rate) / f64::from(RATE_SCALE)
    }

    /// What one unit of debt grows to with no payments. Past the range of doubles it is infinite.
    #[inline(always)]
    pub fn growth(self) -> f64 {
        let month = 1.0 + self.monthly_rate();
        let quarter = month * month * month;
        let half_year = quarter * quarter;
        let (mut growth, mut power) = (1.0, half_year * half_year);
        // Two bits a step, by lookup, and eight bits a round: there is little to mispredict.
        let mut years = usize::from(self.years);
        while years > 0 {
            for _ in 0..4 {
                let square = power * power;
                growth *= [1.0, power, square, square * power][years % 4];
                (power, years) = (square * square, years / 4);
            }
        }
        growth
    }

    #[inline(always)]
    pub fn estimate(self) -> Estimate {
        let (growth, rate) = (self.growth(), self.monthly_rate());
        let owed = f64::from(self.debt) * rate * growth;
        let surplus = f64::from(self.payment) * (growth - 1.0) - owed;
        Estimate { growth, surplus, owed, error: 16.0 * U / rate }
    }

    /// Nearly the payment that would leave exactly nothing after the last month.
    pub fn deciding_payment(self) -> f64 {
        if self.rate == 0 {
            return f64::from(self.debt) / f64::from(self.months());
        }
        f64::from(self.debt) * self.monthly_rate() / (1.0 - 1.0 / self.growth())
    }

    /// Nearly the debt that the payments would clear exactly.
    pub fn deciding_debt(self) -> f64 {
        f64::from(self.payment) / Self { debt: 1, ..self }.deciding_payment()
    }

    pub fn is_fair(self) -> bool {
        self.standing() == Standing::Fair
    }

    #[inline(always)]
    pub fn standing(self) -> Standing {
        if self.rate == 0 {
            return Standing::Fair;
        }
        let estimate = self.estimate();
        // The slope of ln P against i is at most n and at most 1 / i.
        let slope = f64::from(self.months()).min(1.0 / self.monthly_rate());
        let is_steady =
            estimate.surplus.abs() > estimate.owed * (1.2 * NUDGE * slope + estimate.error);
        if is_steady && f64::from(self.debt) * estimate.growth < 0.999 * LARGEST_UNPAID_DEBT {
            return Standing::Fair;
        }
        self.standing_near_an_edge()
    }

    #[cold]
    fn standing_near_an_edge(self) -> Standing {
        let (estimate, rate) = (self.estimate(), self.monthly_rate());
        let unpaid = f64::from(self.debt) * estimate.growth / LARGEST_UNPAID_DEBT;
        let unpaid_error = 3.0 * U * f64::from(self.months());
        if unpaid > 1.0 + unpaid_error {
            return Standing::Broken(
                "expected the debt to stay at most 10^25 with no payments, found that it grows \
                 past that",
            );
        }
        // P rises with the rate, so the second promise is that Y is not between these two.
        let [low, high] = [rate - NUDGE, rate + NUDGE].map(|rate| self.precise_payment(rate));
        let payment = f64::from(self.payment);
        let depth = (payment - low).min(high - payment) / payment;
        if depth > PRECISE_ERROR {
            Standing::Broken(
                "expected an answer that holds when r moves by under 10^-8, found one that changes",
            )
        } else if depth >= -PRECISE_ERROR {
            Standing::Open("doubles cannot tell whether moving r by under 10^-8 changes the answer")
        } else if unpaid >= 1.0 - unpaid_error {
            Standing::Open("doubles cannot tell whether the debt would pass 10^25 with no payments")
        } else if !estimate.is_certain() {
            Standing::Open("Y is too close to the deciding payment for doubles to find the answer")
        } else {
            Standing::Fair
        }
    }

    /// P at any monthly `rate`. It follows g - 1 in place of g, so that nothing is subtracted.
    fn precise_payment(self, rate: f64) -> f64 {
        let (months, mut gain) = (self.months(), rate);
        for bit in (0..months.ilog2()).rev() {
            gain *= 2.0 + gain;
            if months >> bit & 1 == 1 {
                gain += rate + gain * rate;
            }
        }
        f64::from(self.debt) * rate * (1.0 + 1.0 / gain)
    }

    /// Orders loans by the length of their text, and then by value.
    fn complexity(self) -> impl Ord {
        let numbers = [self.years.into(), self.rate.into(), self.debt, self.payment];
        let printed = [self.years.into(), u32::from(self.rate) / 100, self.debt, self.payment];
        (printed.iter().filter_map(|number| number.checked_ilog10()).sum::<u32>(), numbers)
    }
}
