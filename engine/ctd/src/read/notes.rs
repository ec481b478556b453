//! The outline that a reading leaves behind.

use hardcase_core::{Field, List, Number, Outline, Reader, Strictness};
use rustc_hash::FxHashMap;

use crate::program::Operator::{Add, Subtract};
use crate::program::{Command, Expr, Name, Span};
use crate::value::{MOST_PLACES, Value};

/// Past this many, only the numbers that count a list are kept.
const MOST_NUMBERS: usize = 200_000;

#[derive(Default)]
pub struct Notes {
    pub outline: Outline,
    /// By command and decimal places.
    fields: FxHashMap<(usize, usize), usize>,
    /// The number that each variable was last read from.
    latest: FxHashMap<Name, Number>,
}

/// A blank field, for numbers in the text or else for lengths. Only a reader can make one.
fn blank_field(name: &str, is_in_text: bool) -> Option<Field> {
    let mut reader = Reader::new(b"0", Strictness::Strict).outlined();
    match is_in_text {
        true => drop(reader.int(name, 0..=0).ok()?),
        false => reader.measure(name, 0, 0..=0),
    }
    let mut field = reader.into_outline().fields.pop()?;
    [field.lo, field.hi, field.least, field.greatest] =
        [i128::MAX, i128::MIN, i128::MAX, i128::MIN];
    Some(field)
}

impl Notes {
    fn measure(
        &mut self,
        (command, places): (usize, usize),
        blank: impl FnOnce() -> Option<Field>,
        [lo, value, hi]: [i128; 3],
    ) -> Option<usize> {
        let fields = &mut self.outline.fields;
        let place = match self.fields.get(&(command, places)) {
            Some(&place) => place,
            None => {
                let mut field = blank()?;
                field.places = places;
                let is_same = |other: &Field| other.name == field.name && other.places == places;
                let place = fields.iter().position(is_same).unwrap_or(fields.len());
                fields.extend((place == fields.len()).then_some(field));
                self.fields.insert((command, places), place);
                place
            }
        };
        let field = &mut fields[place];
        (field.lo, field.hi) = (field.lo.min(lo), field.hi.max(hi));
        (field.least, field.greatest) = (field.least.min(value), field.greatest.max(value));
        Some(place)
    }

    pub fn length(&mut self, command: &Command, name: impl Fn() -> String, limits: [usize; 3]) {
        let blank = || blank_field(&format!("the length of {}", name()), false);
        self.measure((command.id, 0), blank, limits.map(|length| length as i128));
    }

    /// `values` has the number between its bounds. One too long for an outline is left out.
    pub fn number(
        &mut self,
        command: &Command,
        name: impl Fn() -> String,
        span: Span,
        places: usize,
        values: [&Value; 3],
    ) -> Option<Number> {
        let scale = Some(places as u32).filter(|&places| places <= MOST_PLACES)?;
        // The shrinker adds and subtracts these.
        let units = |value: &Value, up| {
            value.units(scale, up).ok()?.wide().filter(|units| units.unsigned_abs() < 1 << 120)
        };
        let (lo, value, hi) =
            (units(values[0], true)?, units(values[1], true)?, units(values[2], false)?);
        let blank = || blank_field(&name(), true);
        let field = self.measure((command.id, places), blank, [lo, value, hi])?;
        let number = Number { span, value, lo, hi, places, may_be_short: false, field };
        if self.outline.numbers.len() < MOST_NUMBERS {
            self.outline.numbers.push(number.clone());
        }
        Some(number)
    }

    pub fn assign(&mut self, name: Name, number: Option<Number>) {
        match number {
            Some(number) => self.latest.insert(name, number),
            None => self.latest.remove(&name),
        };
    }

    /// The number that falls by one when `count` does, as `n` in `n-1`.
    pub fn counter(&self, count: &Expr) -> Option<Number> {
        match count {
            Expr::Variable(variable) => self.latest.get(&variable.name).cloned(),
            Expr::Binary(Subtract, sides) => self.counter(&sides[0]),
            Expr::Binary(Add, sides) => sides.iter().find_map(|side| self.counter(side)),
            _ => None,
        }
    }

    pub fn list(&mut self, count: Option<Number>, bounds: Vec<usize>) {
        self.outline.lists.push(List { count, bounds });
    }
}
