//! Loans on the threshold: three numbers are drawn, and the fourth is put where the answer turns.

use hardcase_core::{Family, Plant, Relation, Size, Solve, Source, expect_same};
use hardcase_problems::mortgage::{
    HIGHEST_RATE, LARGEST_UNPAID_DEBT, Loan, MOST_MONEY, MOST_YEARS, Mortgage, RATE_SCALE, Repaid,
};

pub const TINY_DOMAIN: &str =
    "X from 1 to 100, Y from 1 to 10, N from 1 to 3, and r one of 0, 0.01, 1, 12, 57.29 and 100";

pub const FAMILIES: &[Family<Mortgage>] = &[
    Family {
        name: "deciding-payment",
        defeats: "`float`, a missing payment and paying before interest: Y is next to the \
            threshold",
        generate: |source| {
            let debt = source.even(1..=MOST_MONEY);
            let rate = source.even(1..=HIGHEST_RATE);
            let loan = affordable(debt, longest(source), rate);
            near_deciding_payment(Loan { years: source.even(1..=loan.years), ..loan }, source)
        },
    },
    Family {
        name: "long-and-cheap",
        defeats: "a loop over the months: the longest terms, at tiny rates, decided at the \
            very end",
        generate: long_and_cheap,
    },
    Family {
        name: "no-interest",
        defeats: "dividing by r, and `<` for `<=`: r is 0, and the payments tie or miss by 1",
        generate: |source| Some(no_interest(source)),
    },
    Family {
        name: "interest-only",
        defeats: "dividing by Y - X i, and loops that wait for the debt to move: Y is about the \
            interest",
        generate: interest_only,
    },
    Family {
        name: "past-32-bits",
        defeats: "32-bit totals: 12 N Y is just past a multiple of 2^31",
        generate: past_32_bits,
    },
];

pub const PLANT: Option<Plant<Mortgage>> = Some(beside_the_brackets);

pub const RELATIONS: &[Relation<Mortgage>] = &[
    Relation { name: "the answer fits the payments' present value", holds: fits_present_value },
    Relation { name: "better terms keep YES, and worse terms keep NO", holds: is_monotone },
];

pub fn generate(source: &mut Source) -> Option<Loan> {
    if source.size() == Size::Tiny {
        return Some(Loan {
            debt: source.int(1..=100),
            payment: source.int(1..=10),
            years: source.int(1..=3),
            rate: source.pick(&[0, 1, 100, 1_200, 5_729, HIGHEST_RATE]),
        });
    }
    match source.branch(12) {
        0..=2 => near_deciding_payment(any_terms(source), source),
        3..=5 => near_deciding_debt(Loan { payment: money(source), ..any_terms(source) }, source),
        6 => made_fair(Loan { payment: money(source), ..any_terms(source) }),
        7 | 8 => Some(no_interest(source)),
        9 => interest_only(source),
        10 => long_and_cheap(source),
        _ => past_32_bits(source),
    }
}

/// The oracle's cost grows with the square of the term, so small loans are seldom long.
fn longest(source: &mut Source) -> u16 {
    match source.size() {
        Size::Small if source.chance(1, 32) => 50,
        Size::Medium if source.chance(1, 8) => MOST_YEARS,
        _ => source.scale([2, 3, 100, MOST_YEARS]),
    }
}

fn term(source: &mut Source) -> u16 {
    let longest = longest(source);
    source.int(1..=longest)
}

/// A sum of any order of magnitude.
fn money(source: &mut Source) -> u32 {
    let most = source.pick(&[100, 10_000, 1_000_000, MOST_MONEY, MOST_MONEY]);
    source.int(1..=most)
}

fn any_rate(source: &mut Source) -> u16 {
    match source.branch(4) {
        0 => source.int(1..=100) * 100,
        1 => source.int(1..=100),
        _ => source.int(1..=HIGHEST_RATE),
    }
}

fn any_terms(source: &mut Source) -> Loan {
    affordable(money(source), term(source), any_rate(source))
}

/// A loan with a payment of 1, whose term is cut to the longest that keeps the first promise.
fn affordable(debt: u32, years: u16, rate: u16) -> Loan {
    let loan = Loan { debt, payment: 1, years, rate };
    let room = (1.0 - 1e-9) * LARGEST_UNPAID_DEBT / f64::from(debt);
    if loan.growth() < room {
        return loan;
    }
    let mut powers = [Loan { years: 1, ..loan }.growth(); MOST_YEARS.ilog2() as usize + 1];
    for bit in 1..powers.len() {
        powers[bit] = powers[bit - 1] * powers[bit - 1];
    }
    let (mut years, mut growth) = (0, 1.0);
    for (bit, power) in powers.iter().enumerate().rev() {
        if growth * power < room {
            (years, growth) = (years | 1 << bit, growth * power);
        }
    }
    Loan { years, ..loan }
}

/// The whole sum just below or just above `sum`.
fn beside(sum: f64, source: &mut Source) -> u32 {
    (sum as u32).saturating_add(source.even(0..=1)).clamp(1, MOST_MONEY)
}

fn near_deciding_payment(loan: Loan, source: &mut Source) -> Option<Loan> {
    made_fair(Loan { payment: beside(loan.deciding_payment(), source), ..loan })
}

/// A unit of debt is a finer step than a unit of payment, so these are the nearest misses.
fn near_deciding_debt(loan: Loan, source: &mut Source) -> Option<Loan> {
    let most = Loan { debt: MOST_MONEY, ..loan }.deciding_payment() as u32;
    let loan = Loan { payment: (loan.payment - 1) % most + 1, ..loan };
    // The term must suit the debt, and a shorter term only lowers the deciding debt.
    let years = affordable(loan.deciding_debt() as u32 + 1, loan.years, loan.rate).years;
    let loan = Loan { years, ..loan };
    made_fair(Loan { debt: beside(loan.deciding_debt(), source), ..loan })
}

/// Moves the debt away from the threshold, on the same side, until the second promise holds.
fn made_fair(loan: Loan) -> Option<Loan> {
    if loan.is_fair() {
        return Some(loan);
    }
    let away = if loan.estimate().surplus > 0.0 { -1 } else { 1 };
    let debts = (0..12).map(|bit| loan.debt.saturating_add_signed(away << bit));
    debts.map(|debt| Loan { debt: debt.clamp(1, MOST_MONEY), ..loan }).find(|loan| loan.is_fair())
}

fn long_and_cheap(source: &mut Source) -> Option<Loan> {
    let longest = longest(source);
    let years = longest - source.int(0..=longest / 10);
    let loan = affordable(source.even(MOST_MONEY / 2..=MOST_MONEY), years, source.int(1..=30));
    near_deciding_payment(loan, source)
}

fn no_interest(source: &mut Source) -> Loan {
    let years = term(source);
    let months = 12 * u32::from(years);
    let payment = money(source).div_ceil(months).min(MOST_MONEY / months);
    let debt = (months * payment).saturating_add_signed(source.pick(&[0, 1, 0, 1, 1, -1]));
    Loan { debt, payment, years, rate: 0 }
}

/// The payment is exactly the first month's interest, or 1 more.
fn interest_only(source: &mut Source) -> Option<Loan> {
    let rate = any_rate(source);
    let (mut common, mut rest) = (RATE_SCALE, u32::from(rate));
    while rest > 0 {
        (common, rest) = (rest, common % rest);
    }
    let step = RATE_SCALE / common;
    let steps = (money(source) / step).max(1);
    let payment = steps * (u32::from(rate) / common) + u32::from(source.chance(1, 3));
    let loan = Loan { payment, ..affordable(steps * step, term(source), rate) };
    // Over a long enough term, the least cut in the rate would clear the debt.
    let terms = std::iter::successors(Some(loan.years), |&years| (years > 1).then_some(years / 2));
    terms.map(|years| Loan { years, ..loan }).find(|loan| loan.is_fair())
}

/// In 32 bits, the total paid would wrap to almost nothing or to a negative number.
fn past_32_bits(source: &mut Source) -> Option<Loan> {
    let rate = if source.chance(1, 2) { any_rate(source) } else { 0 };
    let loan = affordable(source.even(1..=MOST_MONEY), term(source), rate);
    let months = u64::from(loan.months());
    let total = source.int(1..=(months * u64::from(MOST_MONEY)) >> 31) << 31;
    made_fair(Loan { payment: total.div_ceil(months) as u32, ..loan })
}

/// The greatest debt that the payments clear lies between these two, which are found in fixed
/// point by rounding the discount (1 + i)^-n each way.
fn present_value(loan: Loan) -> [u64; 2] {
    const ONE: u128 = 1 << 63;
    let (payment, months) = (u128::from(loan.payment), loan.months());
    let (scale, rate) = (u128::from(RATE_SCALE), u128::from(loan.rate));
    if rate == 0 {
        return [(payment * u128::from(months)) as u64; 2];
    }
    [1, 0].map(|round_up| {
        let month = ONE * scale / (scale + rate) + round_up;
        let times = |a: u128, b: u128| a * b / ONE + round_up;
        let discount = (0..months.ilog2()).rev().fold(month, |discount, bit| {
            let squared = times(discount, discount);
            if months >> bit & 1 == 1 { times(squared, month) } else { squared }
        });
        (payment * scale * (ONE - discount) / (rate * ONE)) as u64
    })
}

fn beside_the_brackets(source: &mut Source) -> Option<(Loan, Repaid)> {
    let loan = generate(source)?;
    let [cleared, most] = present_value(loan);
    let repaid = source.chance(1, 2) || most >= MOST_MONEY.into();
    let debt = if repaid { cleared.min(MOST_MONEY.into()) } else { most + 1 } as u32;
    let loan = Loan { debt, ..loan };
    loan.is_fair().then_some((loan, repaid))
}

fn fits_present_value(
    loan: &Loan,
    repaid: &Repaid,
    _: Solve<Mortgage>,
    _: &mut Source,
) -> Result<(), String> {
    match present_value(*loan).map(|value| u64::from(loan.debt) <= value) {
        [low, high] if low == high => expect_same(&low, repaid),
        _ => Ok(()),
    }
}

fn is_monotone(
    loan: &Loan,
    repaid: &Repaid,
    solve: Solve<Mortgage>,
    _: &mut Source,
) -> Result<(), String> {
    let better = if *repaid { 1 } else { -1 };
    let moved = |sum: u32, by| sum.saturating_add_signed(by).clamp(1, MOST_MONEY);
    let others = [
        Loan { debt: moved(loan.debt, -better), ..*loan },
        Loan { payment: moved(loan.payment, better), ..*loan },
        Loan {
            years: loan.years.saturating_add_signed(better as i16).clamp(1, MOST_YEARS),
            ..*loan
        },
        Loan { rate: loan.rate.saturating_add_signed(-better as i16).min(HIGHEST_RATE), ..*loan },
    ];
    let mut fair = others.iter().filter(|other| other.is_fair());
    fair.try_for_each(|other| expect_same(repaid, &solve(other)))
}
