use hardcase_catalogue::Mortgage;
use hardcase_core::{Problem, Reader, Rules, Size, Source, Strictness, Writer};
use hardcase_problems::mortgage::{Loan, MOST_MONEY, Standing};
use hardcase_solvers::mortgage::solve_exactly;
use num_bigint::BigUint;

use crate::standard::{assert_reaches, cases, exhaust, parse, refusal};

standard_tests!(Mortgage);

#[test]
fn the_tiny_domain_is_enumerated_whole() {
    assert_eq!(exhaust::<Mortgage>(), 100 * 10 * 3 * 6);
}

#[test]
fn size_max_reaches_every_limit() {
    let money = MOST_MONEY.into();
    assert_reaches::<Mortgage>(&[
        ("the number of cases", 400_000),
        ("X", 1),
        ("X", money),
        ("Y", 1),
        ("Y", money),
        ("N", 1),
        ("N", 10_000),
        ("r", 0),
        ("r", 10_000),
    ]);
}

#[test]
fn answers_are_balanced_and_the_hard_kinds_are_common() {
    for size in [Size::Small, Size::Medium, Size::Max] {
        let loans: Vec<_> = cases::<Mortgage>(size, 4_000).collect();
        let percent = |is: fn(&Loan) -> bool| loans.iter().filter(|loan| is(loan)).count() / 40;
        fn total(loan: &Loan) -> u64 {
            u64::from(loan.months()) * u64::from(loan.payment)
        }
        assert_eq!(percent(|loan| loan.is_fair()), 100);
        assert!((42..=60).contains(&percent(Mortgage::solve)), "{}", percent(Mortgage::solve));
        assert!(percent(|it| (it.deciding_payment() - f64::from(it.payment)).abs() <= 1.0) >= 65);
        assert!(percent(|it| it.rate == 0 && total(it) == it.debt.into()) >= 3);
        assert!(percent(|it| total(it) >= 1 << 32) >= 4);
        assert!(
            percent(|it| u64::from(it.debt) * u64::from(it.rate) == u64::from(it.payment) * 120_000)
                >= 3
        );
    }
}

/// Loans within one unit of debt of the threshold, whatever that does to the promises.
fn hairline_loans(count: u64) -> impl Iterator<Item = Loan> {
    (0..count).map(|seed| {
        let mut source = Source::uniform(seed, Size::Small);
        let (highest, longest) = source.pick(&[(2, 1), (2, 3), (10_000, 12)]);
        let (rate, years) = (source.even(1..=highest), source.even(1..=longest));
        let loan = Loan { debt: source.even(1 << 28..=MOST_MONEY - 200), payment: 1, years, rate };
        let loan = Loan { payment: loan.deciding_payment() as u32, ..loan };
        Loan { debt: loan.deciding_debt() as u32 + source.even(0..=1), ..loan }
    })
}

#[test]
fn exact_integers_decide_inside_the_error_bound() {
    let (mut inside, mut misled) = (0, 0);
    for loan in hairline_loans(6_000) {
        let (repaid, estimate) = (Mortgage::oracle(&loan), loan.estimate());
        assert_eq!((Mortgage::solve(&loan), solve_exactly(loan)), (repaid, repaid), "{loan:?}");
        inside += usize::from(!estimate.is_certain());
        misled += usize::from((estimate.surplus > 0.0) != repaid);
    }
    assert!(inside >= 100 && misled >= 3, "{inside} inside the bound, {misled} mislead doubles");
}

/// The exact answer when r is moved by `nudge` times 10^-8.
fn repaid_when_nudged(loan: Loan, nudge: i64) -> bool {
    let scale = 120_000_000_000_u64;
    let rate = (u64::from(loan.rate) * 1_000_000).saturating_add_signed(nudge);
    let [start, grown] = [scale, scale + rate].map(|base| BigUint::from(base).pow(loan.months()));
    (&grown - start) * loan.payment * scale >= grown * loan.debt * rate
}

#[test]
fn the_promise_about_moving_r_is_checked_as_exact_integers_would() {
    let mut seen = [0; 3];
    for loan in hairline_loans(6_000) {
        let is_steady = repaid_when_nudged(loan, -1) == repaid_when_nudged(loan, 1);
        let (kind, is_right) = match loan.standing() {
            Standing::Fair => (0, is_steady && loan.estimate().is_certain()),
            Standing::Broken(_) => (1, !is_steady),
            Standing::Open(why) if why.contains("moving r") => continue,
            Standing::Open(_) => (2, is_steady && !loan.estimate().is_certain()),
        };
        assert!(is_right, "{loan:?}");
        seen[kind] += 1;
    }
    assert!(seen.iter().all(|&count| count >= 100), "{seen:?}");
}

#[test]
fn the_promise_about_10_to_the_25_is_checked_to_the_unit() {
    // (13 / 12)^468 is the growth of 39 years at 100 per cent.
    let power = |base: u32, exponent| BigUint::from(base).pow(exponent);
    let most = u32::try_from(power(10, 25) * power(12, 468) / power(13, 468)).unwrap();
    assert!(parse::<Mortgage>(&format!("{most} 1 39 100.00\n0 0 0 0\n"))[0].is_fair());
    for line in [format!("{} 1 39 100.00", most + 1), "1 1 10000 100.00".into()] {
        let error = refusal::<Mortgage>(&format!("{line}\n0 0 0 0\n"));
        assert!(error.contains("expected the debt to stay at most 10^25"), "{error}");
    }
}

#[test]
fn open_loans_warn_and_unsteady_ones_are_refused() {
    let open = hairline_loans(500).find(|it| matches!(it.standing(), Standing::Open(_))).unwrap();
    let text = hardcase_core::write_cases::<<Mortgage as Problem>::Rules>(&[open]);
    let mut input = Reader::new(&text, Strictness::Strict);
    let warnings = hardcase_core::visit_cases::<<Mortgage as Problem>::Rules>(&mut input, drop);
    assert_eq!(warnings.unwrap().len(), 1);
    assert_eq!(
        refusal::<Mortgage>("12 1 30 100.00\n0 0 0 0\n"),
        "line 1, column 9: expected an answer that holds when r moves by under 10^-8, found one \
         that changes"
    );
}

#[test]
fn every_rate_is_written_and_read_in_its_one_spelling() {
    for rate in 0..=10_000 {
        let line = format!("1 1 1 {}.{:02}\n", rate / 100, rate % 100);
        let loans = parse::<Mortgage>(&format!("{line}{line}0 0 0 0\n"));
        assert_eq!(loans, [Loan { debt: 1, payment: 1, years: 1, rate }; 2]);
        let mut out = Writer::default();
        <Mortgage as Problem>::Rules::write(&loans[0], &mut out);
        assert_eq!(out.into_bytes(), line.as_bytes());
    }
    for rate in ["100.01", "5.001", "5.0x", "-0.01", "5,00"] {
        assert_eq!(
            refusal::<Mortgage>(&format!("1 1 1 {rate}\n1 1 1 1.00\n0 0 0 0\n")),
            format!("line 1, column 7: expected r, a decimal from 0.00 to 100.00, found `{rate}`")
        );
    }
}

#[test]
fn simplifying_stays_on_the_threshold() {
    // A program that pays before it adds interest is wrong only near the threshold.
    let exposes = |loan: &Loan| {
        !Mortgage::solve(loan)
            && f64::from(loan.debt) <= loan.deciding_debt() * (1.0 + f64::from(loan.rate) / 12e4)
    };
    let failing: Vec<_> = cases::<Mortgage>(Size::Max, 200).filter(exposes).collect();
    assert!(failing.len() >= 20);
    for mut loan in failing {
        while <Mortgage as Problem>::Rules::simplify(&loan.clone(), &mut |simpler| {
            let is_taken = exposes(&simpler);
            loan = if is_taken { simpler } else { loan };
            is_taken
        }) {}
        assert!(loan.debt < 10_000 && loan.payment < 100 && loan.years < 100, "{loan:?}");
    }
}
