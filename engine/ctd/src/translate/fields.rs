//! The fields of a line.

use std::fmt::Write;

use hardcase_core::spell_scaled;

use super::term::{Term, is_word, spell};
use super::{Meaning, Translator};
use crate::make::USUAL_PLACES;
use crate::pattern::{Class, Pattern};
use crate::program::{Command, Expr, Float, Notation, Numeral, Variable};
use crate::value::Value;

pub struct Field {
    pub name: Option<String>,
    pub form: String,
    /// If it is text: as a pattern, and whether its length is fixed.
    pub pattern: Option<(String, bool)>,
}

impl Field {
    pub fn text(pattern: String, is_fixed: bool) -> Self {
        Self { name: None, form: format!("/{pattern}/"), pattern: Some((pattern, is_fixed)) }
    }

    pub fn spelled(&self) -> String {
        self.name
            .as_ref()
            .map_or_else(|| self.form.clone(), |name| format!("{name}: {}", self.form))
    }
}

impl Translator<'_> {
    /// Text that follows text with no space joins it.
    pub(super) fn add(&mut self, field: Field) -> Option<()> {
        match (self.line.fields.last(), std::mem::take(&mut self.line.has_space)) {
            (None, false) | (Some(_), true) => self.line.fields.push(field),
            (None, true) => return None,
            (Some(_), false) => {
                let last = self.line.fields.pop()?;
                let ((first, is_fixed), (second, stays_fixed)) = (last.pattern?, field.pattern?);
                if !is_fixed {
                    self.remark("The script gives each part of this text as much as it can take.");
                }
                self.line.fields.push(Field::text(first + &second, is_fixed && stays_fixed));
            }
        }
        Some(())
    }

    pub(super) fn string(&mut self, text: &[u8]) -> Option<()> {
        for part in text.chunk_by(|left, right| left.is_ascii_graphic() && right.is_ascii_graphic())
        {
            match part {
                b" " => self.space()?,
                b"\n" => self.newline()?,
                _ if !part[0].is_ascii_graphic() => return None,
                _ => {
                    let mut field = Field::text(part.iter().copied().map(escaped).collect(), true);
                    if is_word(part) {
                        field.form = format!("\"{}\"", String::from_utf8_lossy(part));
                    }
                    self.add(field)?;
                }
            }
        }
        Some(())
    }

    fn add_named(&mut self, mut field: Field, target: Option<&Variable>, term: Term) -> Option<()> {
        if let Some(target) = target {
            let name = self.fresh_name(&self.script.program.names[target.name]);
            self.bind(target, Term { is_float: term.is_float, ..Term::named(&name, term.range) });
            field.name = Some(name);
        }
        self.add(field)
    }

    pub(super) fn regex(&mut self, pattern: &Pattern, target: Option<&Variable>) -> Option<()> {
        let mut is_exact = least_length(pattern) > 0;
        let is_fixed = pattern.as_run().is_some_and(|(_, least, most)| most == Some(least));
        let mut field = Field::text(written(pattern, &mut is_exact)?, is_fixed);
        if let Some(words) = words(pattern) {
            field.form = Vec::from_iter(words.iter().map(|word| format!("\"{word}\""))).join(" | ");
        }
        if !is_exact {
            self.remark(
                "The script may differ on white space, on empty text and on other than ASCII.",
            );
        }
        self.add_named(field, target, Term::default())
    }

    pub(super) fn number(&mut self, command: &Command, numeral: &Numeral) -> Option<()> {
        let (target, hi) = (numeral.target.as_ref(), self.term(&numeral.hi));
        // A variable that is its own lower bound rises from pass to pass.
        let start = match (&numeral.lo, target) {
            (Expr::Variable(lo), Some(target)) if lo == target => self.scope.rising.get(&lo.name),
            _ => None,
        };
        let (lo, rises) =
            (start.cloned().unwrap_or_else(|| self.term(&numeral.lo)), start.is_some());
        let range = lo.range.zip(hi.range).map(|([lo, _], [_, hi])| [lo, hi]);
        let is_huge = |range: [i128; 2]| range.iter().any(|&bound| i64::try_from(bound).is_err());
        let Some([least, most]) = range.filter(|&range| !is_huge(range)) else {
            return self.huge(command, numeral, [lo, hi]);
        };
        let mut places = 0;
        if let Some(float) = &numeral.float {
            places = self.places(float, [&lo, &hi], least.abs().max(most.abs()))?;
            self.has_floats = true;
        }
        if lo.words.is_none() || hi.words.is_none() {
            self.remark(&format!("The true bounds are those of {}.", self.source(command)));
        }
        let bound = |term: &Term, fallback: i128, up| match (&term.constant, term.text()) {
            (None, Some(text)) => Some(text.to_owned()),
            (_, _) if numeral.float.is_none() => Some(spell(fallback)),
            (constant, _) => {
                let value = constant.clone().unwrap_or(Value::Int(fallback as i64));
                Some(spell_scaled(value.units(places as u32, up).ok()?.wide()?, places))
            }
        };
        let (from, to) = (bound(&lo, least, true)?, bound(&hi, most, false)?);
        let form = if from == to && target.is_some() { from } else { format!("{from}..{to}") };
        let term = Term { range, is_float: numeral.float.is_some(), ..Term::default() };
        self.add_named(Field { name: None, form, pattern: None }, target, term)?;
        if rises && let Some(Meaning::Plain(term)) = self.meanings.get(&target?.name) {
            self.scope.closing.push(format!("require sorted({})", term.text()?));
        }
        Some(())
    }

    fn places(&self, float: &Float, bounds: [&Term; 2], reach: i128) -> Option<usize> {
        let needed = bounds.iter().map(|bound| match bound.constant {
            Some(Value::Decimal { places, .. }) => places as usize,
            _ => 0,
        });
        let room = 17_usize.saturating_sub(reach.max(1).ilog10() as usize);
        let count = |expr| usize::try_from(self.term(expr).constant?.small()?).ok();
        let places = match &float.places {
            Some([least, most]) => count(most)?.min(room).max(count(least)?),
            None => needed.max()?.max(USUAL_PLACES).min(room),
        };
        (float.notation != Notation::Scientific && places <= room).then_some(places)
    }

    /// An integer past 64 bits, as its digits.
    fn huge(&mut self, command: &Command, numeral: &Numeral, [lo, hi]: [Term; 2]) -> Option<()> {
        let (lo, hi) = (lo.constant?.big().ok()?, hi.constant?.big().ok()?);
        let digits = |bound: &num_bigint::BigInt| bound.magnitude().to_string().len();
        let sign = if lo < 0.into() { "-?" } else { "" };
        // A power of ten is the only number of its length within the bound.
        let most = digits(&(hi - 1)).max(digits(&lo)) - 1;
        let zero = if lo > 0.into() { "" } else { "0|" };
        self.remark(&format!("The true bounds are those of {}.", self.source(command)));
        let form = format!("/{zero}{sign}[1-9][0-9]{{0,{most}}}/");
        numeral.target.iter().for_each(|target| self.bind(target, Term::default()));
        let name = numeral.target.as_ref().map(|target| &self.script.program.names[target.name]);
        let name = name.map(|name| self.fresh_name(name));
        self.add(Field { name, form, pattern: None })
    }
}

/// The few plain words that are all that `pattern` matches.
pub fn words(pattern: &Pattern) -> Option<Vec<String>> {
    fn word(pattern: &Pattern) -> Option<Vec<u8>> {
        match pattern {
            Pattern::Class(class) if class.accepted.members().count() == 1 => {
                Some(class.offered.clone())
            }
            Pattern::Sequence(items) => {
                Some(items.iter().map(word).collect::<Option<Vec<_>>>()?.concat())
            }
            _ => None,
        }
    }
    let words: Vec<Vec<u8>> = match pattern {
        Pattern::Choice(options) => options.iter().map(word).collect::<Option<_>>()?,
        Pattern::Class(class) if class.accepted.members().count() <= 6 => {
            class.accepted.members().map(|byte| vec![byte]).collect()
        }
        _ => vec![word(pattern)?],
    };
    words
        .into_iter()
        .map(|word| String::from_utf8(word).ok().filter(|word| is_word(word.as_bytes())))
        .collect()
}

fn least_length(pattern: &Pattern) -> usize {
    match pattern {
        Pattern::Class(_) => 1,
        Pattern::Start | Pattern::End => 0,
        Pattern::Sequence(items) => items.iter().map(least_length).fold(0, usize::saturating_add),
        Pattern::Choice(options) => options.iter().map(least_length).min().unwrap_or(0),
        Pattern::Repeat { item, least, .. } => least_length(item).saturating_mul(*least),
    }
}

fn escaped(byte: u8) -> String {
    match byte {
        b'/' | b'"' => format!("\\x{byte:02X}"),
        _ if br"\.+*?()|[]{}^$-&~".contains(&byte) => format!("\\{}", char::from(byte)),
        _ => char::from(byte).into(),
    }
}

fn written_class(class: &Class, is_exact: &mut bool) -> Option<String> {
    let mut members = class.offered.clone();
    members.sort_unstable();
    *is_exact &= class.accepted.members().eq(members.iter().copied()) && members[0] != b' ';
    let mut text = String::new();
    for run in members.chunk_by(|left, right| left + 1 == *right) {
        match *run {
            [first, _, _, ..] => {
                write!(text, "{}-{}", escaped(first), escaped(*run.last()?)).ok()?
            }
            _ => text.extend(run.iter().map(|&byte| escaped(byte).replace("\\.", "."))),
        }
    }
    match members[..] {
        [only] => (b' '..=b'~').contains(&only).then(|| escaped(only)),
        _ => Some(format!("[{text}]")),
    }
}

fn written(pattern: &Pattern, is_exact: &mut bool) -> Option<String> {
    let mut all = |items: &[Pattern]| -> Option<Vec<String>> {
        items.iter().map(|item| written(item, is_exact)).collect()
    };
    Some(match pattern {
        Pattern::Class(class) => written_class(class, is_exact)?,
        Pattern::Start | Pattern::End => {
            *is_exact = false;
            String::new()
        }
        Pattern::Sequence(items) => all(items)?.concat(),
        Pattern::Choice(options) => format!("({})", all(options)?.join("|")),
        Pattern::Repeat { item, least, most } => {
            let counts = match (*least, *most) {
                (0, None) => "*".into(),
                (1, None) => "+".into(),
                (0, Some(1)) => "?".into(),
                (least, None) => format!("{{{least},}}"),
                (least, Some(most)) if least == most => format!("{{{least}}}"),
                (least, Some(most)) => format!("{{{least},{most}}}"),
            };
            match (&**item, written(item, is_exact)?) {
                (Pattern::Class(_) | Pattern::Choice(_), item) => format!("{item}{counts}"),
                (_, item) => format!("({item}){counts}"),
            }
        }
    })
}
