//! Formulas built to fit: each number is lowered until every parenthesis stays under a ceiling.

use hardcase_core::{Family, Plant, Relation, Size, Solve, Source, expect_same};
use hardcase_problems::expression::{
    Expression, Extremes, Formula, LARGEST_NUMBER, LARGEST_VALUE, MOST_NUMBERS, Operator, Peak,
};

pub const TINY_DOMAIN: &str = "1 to 5 numbers from 0 to 3";

pub const FAMILIES: &[Family<Expression>] = &[
    Family {
        name: "under-2-63",
        defeats: "32-bit integers and doubles: the greatest value is just below 2^63",
        generate: |source| Some(formula(source, longest(source), Style::Tight)),
    },
    Family {
        name: "many-zeros",
        defeats: "rules of precedence, which zeros overturn",
        generate: |source| Some(formula(source, longest(source), Style::Zeros)),
    },
    Family {
        name: "longest-lines",
        defeats: "short buffers: every number has three digits",
        generate: |source| {
            let rest = vec![(Operator::Add, LARGEST_NUMBER); longest(source) - 1];
            let mut formula = Formula { first: LARGEST_NUMBER, rest };
            for _ in 0..source.even(0..=formula.rest.len().min(4)) {
                let place = source.even(0..=formula.rest.len() - 1);
                formula.rest[place].0 = Operator::Multiply;
            }
            Some(formula)
        },
    },
];

pub const PLANT: Option<Plant<Expression>> = Some(without_zeros);

pub const RELATIONS: &[Relation<Expression>] = &[
    Relation { name: "reversing the formula changes nothing", holds: same_when_reversed },
    Relation { name: "the extremes follow from those of each split", holds: agrees_with_splits },
];

#[derive(Clone, Copy, PartialEq, Eq)]
enum Style {
    /// Numbers as drawn, until the promise leaves no more room.
    Free,
    /// About every third number is 0.
    Zeros,
    /// The room is handed out evenly along the line.
    Paced,
    /// As `Paced`, with no zeros, and each number takes nearly all the room that there is.
    Tight,
}

pub fn generate(source: &mut Source) -> Option<Formula> {
    let numbers = source.count(1..=longest(source));
    let style = match source.size() {
        Size::Tiny => Style::Free,
        Size::Small => source.pick(&[Style::Free, Style::Free, Style::Zeros]),
        _ => source.pick(&[Style::Free, Style::Zeros, Style::Paced, Style::Tight]),
    };
    Some(formula(source, numbers, style))
}

fn longest(source: &Source) -> usize {
    source.scale([5, 6, 30, MOST_NUMBERS])
}

fn formula(source: &mut Source, numbers: usize, style: Style) -> Formula {
    let largest = if source.size() == Size::Tiny { 3 } else { LARGEST_NUMBER };
    let products_in_16 = match source.size() {
        Size::Tiny => 8,
        _ if style == Style::Tight => source.pick(&[8, 4, 12]),
        _ => source.pick(&[8, 8, 2, 4, 14]),
    };
    let draw_number = |source: &mut Source| match style {
        Style::Zeros if source.chance(1, 3) => 0,
        Style::Tight => source.even(largest.saturating_sub(9)..=largest),
        _ => source.int(0..=largest),
    };
    let first = draw_number(source);
    let (mut peak, mut placed) = (Peak::new(first), 1);
    let rest = source.repeat(numbers - 1, |source| {
        let multiply = source.chance(products_in_16, 16);
        let operator = if multiply { Operator::Multiply } else { Operator::Add };
        placed += 1;
        let ceiling = match style {
            Style::Paced | Style::Tight => LARGEST_VALUE >> (55 * (numbers - placed) / numbers),
            Style::Free | Style::Zeros => LARGEST_VALUE,
        };
        let wanted = draw_number(source);
        let (operator, number) = match largest_that_fits(&peak, operator, wanted, ceiling) {
            0 if style == Style::Tight => (Operator::Multiply, 1),
            number => (operator, number),
        };
        peak.push(operator, number);
        (operator, number)
    });
    Formula { first, rest }
}

/// 0 always fits, since it makes no parenthesis greater.
fn largest_that_fits(peak: &Peak, operator: Operator, wanted: u8, ceiling: u64) -> u8 {
    let fits = |number| peak.peek(operator, number) <= ceiling;
    if fits(wanted) {
        return wanted;
    }
    let (mut fitting, mut too_large) = (0, wanted);
    while too_large - fitting > 1 {
        let middle = fitting.midpoint(too_large);
        *if fits(middle) { &mut fitting } else { &mut too_large } = middle;
    }
    fitting
}

/// With no zeros, products first is least and sums first is greatest.
fn without_zeros(source: &mut Source) -> Option<(Formula, Extremes)> {
    let numbers = source.count(1..=longest(source));
    let formula = formula(source, numbers, Style::Tight);
    let numbers = numbered(&formula);
    let values = |run: &[(Operator, u8)]| Vec::from_iter(run.iter().map(|it| u64::from(it.1)));
    let runs_of = |operator| numbers.chunk_by(move |_, next| next.0 == operator).map(values);
    let least = runs_of(Operator::Multiply).map(|run| run.iter().product::<u64>()).sum();
    let greatest = runs_of(Operator::Add).map(|run| run.iter().sum::<u64>()).product();
    numbers.iter().all(|&(_, number)| number > 0).then_some((formula, Extremes { least, greatest }))
}

/// Every number with the operator before it. The first one's operator means nothing.
fn numbered(formula: &Formula) -> Vec<(Operator, u8)> {
    [&[(Operator::Add, formula.first)], &formula.rest[..]].concat()
}

fn same_when_reversed(
    formula: &Formula,
    extremes: &Extremes,
    solve: Solve<Expression>,
    _: &mut Source,
) -> Result<(), String> {
    let numbers = numbered(formula);
    let rest = numbers.windows(2).rev().map(|pair| (pair[1].0, pair[0].1)).collect();
    expect_same(extremes, &solve(&Formula { first: numbers[numbers.len() - 1].1, rest }))
}

/// The interval DP: both operators are monotone, so extremes combine at the outermost operator.
fn agrees_with_splits(
    formula: &Formula,
    extremes: &Extremes,
    _: Solve<Expression>,
    _: &mut Source,
) -> Result<(), String> {
    let numbers = numbered(formula);
    let count = numbers.len();
    let mut table = vec![Extremes { least: u64::MAX, greatest: 0 }; count * count];
    for from in (0..count).rev() {
        let number = numbers[from].1.into();
        table[from * count + from] = Extremes { least: number, greatest: number };
        for split in from + 1..count {
            let left = table[from * count + split - 1];
            let apply = |a, b| if numbers[split].0 == Operator::Add { a + b } else { a * b };
            for to in split..count {
                let right = table[split * count + to];
                let whole = &mut table[from * count + to];
                whole.least = whole.least.min(apply(left.least, right.least));
                whole.greatest = whole.greatest.max(apply(left.greatest, right.greatest));
            }
        }
    }
    expect_same(&table[count - 1], extremes)
}
