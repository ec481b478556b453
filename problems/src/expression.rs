//! The least and greatest value of a sum of products, over all ways to add parentheses.

use std::time::Duration;

use hardcase_core::{Cases, Flaw, Reader, Rules, Writer, halvings};

pub const MOST_NUMBERS: usize = 100;
pub const LARGEST_NUMBER: u8 = 100;
/// The promise: no parenthesis is worth more, however they are placed.
pub const LARGEST_VALUE: u64 = (1 << 63) - 1;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Add,
    Multiply,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Formula {
    pub first: u8,
    /// Each later number, with the operator before it.
    pub rest: Vec<(Operator, u8)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Extremes {
    pub least: u64,
    pub greatest: u64,
}

pub struct Expression;

impl Rules for Expression {
    type Case = Formula;
    type Answer = Extremes;

    const NAME: &'static str = "expression";
    const CASES: Cases = Cases::Until { terminator: "END", most: 1_000 };
    const TIME_LIMIT: Duration = Duration::from_secs(5);
    const MEMORY_LIMIT_MIB: u64 = 128;

    fn read(input: &mut Reader) -> Result<Formula, Flaw> {
        let line = input.rest_of_line("an expression")?;
        let (first, mut at) = read_number(input, line, 0)?;
        let mut rest = Vec::with_capacity((line.len() / 2).min(MOST_NUMBERS));
        let mut peak = Peak::new(first);
        while at < line.len() {
            if rest.len() + 1 == MOST_NUMBERS {
                let wanted = format!("the end of the line after {MOST_NUMBERS} numbers");
                return Err(input.refuse_at(at, wanted));
            }
            let operator = match line[at] {
                b'+' => Operator::Add,
                b'*' => Operator::Multiply,
                _ => return Err(input.refuse_at(at, "`+`, `*` or the end of the line")),
            };
            let (number, end) = read_number(input, line, at + 1)?;
            if peak.push(operator, number) > LARGEST_VALUE {
                let start = input.token_span().start;
                let why = "expected every parenthesis to be below 2^63, found one that is not \
                    and ends here";
                return Err(input.flaw(start + at + 1..start + end, why));
            }
            rest.push((operator, number));
            at = end;
        }
        input.limit("the count of numbers", rest.len() + 1, 1..=MOST_NUMBERS)?;
        input.end_line()?;
        Ok(Formula { first, rest })
    }

    fn write(formula: &Formula, out: &mut Writer) {
        out.int(formula.first);
        for &(operator, number) in &formula.rest {
            out.glue(if operator == Operator::Add { "+" } else { "*" }).glue_int(number);
        }
        out.end_line();
    }

    fn write_answer(_: &Formula, extremes: &Extremes, out: &mut Writer) {
        out.line([extremes.least, extremes.greatest]);
    }

    fn label(_: &Formula, extremes: &Extremes) -> Option<&'static str> {
        Some(match *extremes {
            Extremes { least, greatest } if least == greatest => "one value",
            Extremes { least: 0, .. } => "least is 0",
            _ => "a range",
        })
    }

    fn simplify(formula: &Formula, take: &mut dyn FnMut(Formula) -> bool) -> bool {
        let Formula { first, rest } = formula;
        let without = |from: usize, count: usize| {
            let mut numbers = [&[(Operator::Add, *first)], &rest[..]].concat();
            numbers.drain(from..from + count);
            Formula { first: numbers[0].1, rest: numbers[1..].to_vec() }
        };
        let mut cuts = halvings(rest.len().div_ceil(2)).flat_map(|count| {
            (0..=rest.len() + 1 - count).step_by(count).map(move |from| without(from, count))
        });
        // Overflow needs a large value, and a product of 99s is the shortest way to one.
        let mut powers = (1..=rest.len().min(8))
            .map(|factors| Formula { first: 99, rest: vec![(Operator::Multiply, 99); factors] });
        cuts.any(&mut *take) || powers.any(take)
    }
}

/// The number at `start` in `line`, and where it ends.
#[inline]
fn read_number(input: &mut Reader, line: &[u8], start: usize) -> Result<(u8, usize), Flaw> {
    let digits = line[start..].iter().take_while(|byte| byte.is_ascii_digit()).count();
    let number = input.int_within("a number", start..start + digits, 0..=LARGEST_NUMBER)?;
    Ok((number, start + digits))
}

/// Follows a formula as it grows, and knows the greatest parenthesis that ends at its last number.
///
/// Such a parenthesis is greatest as a product of stretches that are each read by the usual
/// precedence, so it is enough to follow every place where the last stretch could start.
#[derive(Clone, Debug)]
pub struct Peak {
    stretches: Vec<Stretch>,
    value: u64,
}

#[derive(Clone, Copy, Debug)]
struct Stretch {
    /// What the stretch is multiplied by. The other two fields include this factor.
    factor: u64,
    finished_terms: u64,
    open_term: u64,
}

impl Stretch {
    fn new(factor: u64, number: u8) -> Self {
        Self { factor, finished_terms: 0, open_term: factor.saturating_mul(number.into()) }
    }

    fn extended(self, operator: Operator, number: u8) -> Self {
        match operator {
            Operator::Add => {
                Self { finished_terms: self.value(), ..Self::new(self.factor, number) }
            }
            Operator::Multiply => {
                Self { open_term: self.open_term.saturating_mul(number.into()), ..self }
            }
        }
    }

    fn value(self) -> u64 {
        self.finished_terms.saturating_add(self.open_term)
    }
}

impl Peak {
    pub fn new(first: u8) -> Self {
        let mut stretches = Vec::with_capacity(8);
        stretches.push(Stretch::new(1, first));
        Self { stretches, value: first.into() }
    }

    /// What [`push`](Self::push) would give.
    pub fn peek(&self, operator: Operator, number: u8) -> u64 {
        let extended = self.stretches.iter().map(|stretch| stretch.extended(operator, number));
        extended.chain(self.fresh(operator, number)).map(Stretch::value).max().unwrap_or(0)
    }

    /// Extends the formula, and gives the new peak. It saturates at `u64::MAX`.
    pub fn push(&mut self, operator: Operator, number: u8) -> u64 {
        let fresh = self.fresh(operator, number);
        self.value = fresh.map_or(0, Stretch::value);
        for stretch in &mut self.stretches {
            *stretch = stretch.extended(operator, number);
            self.value = self.value.max(stretch.value());
        }
        self.stretches.extend(fresh);
        self.value
    }

    /// A stretch can start after any `*`. A factor of 1 leaves out all that came before.
    fn fresh(&self, operator: Operator, number: u8) -> Option<Stretch> {
        (operator == Operator::Multiply).then(|| Stretch::new(self.value.max(1), number))
    }
}
