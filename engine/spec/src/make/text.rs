//! Drawing words, and text that matches a pattern.

use hardcase_core::{Size, Source};

use super::estimate::{Guess, MOST_REPEATS, Measure, VALUE_WEIGHT, text_length};
use super::families::Values;
use super::order::Order;
use super::planting::near_miss;
use super::{MOST_VALUES, Made, Maker, Why, fail, known};
use crate::program::{Field, Form, Node, Slot, Span, Step};
use crate::promises::brackets;
use crate::read::matching::matches;

/// How a field uses its classes. It lasts for the file, so that a grid has one density.
#[derive(Clone, Copy, Debug)]
pub enum Alphabet {
    /// Only this many characters, from the first or from the last.
    Few { count: usize, from_end: bool },
    /// One character, and others once in this many times.
    Mostly { favourite: usize, one_in: u32 },
}

impl Alphabet {
    pub const WHOLE: Self = Self::Few { count: usize::MAX, from_end: false };

    fn draw(source: &mut Source) -> Self {
        match source.size() {
            Size::Tiny => Self::Few { count: 2, from_end: false },
            _ if source.is_uniform() => Self::WHOLE,
            _ => match source.branch(4) {
                0 => Self::WHOLE,
                1 | 2 => {
                    let count = source.pick(&[2, 2, 2, 3, 4, 1]);
                    Self::Few { count, from_end: source.chance(1, 4) }
                }
                _ => {
                    let favourite = source.even(0..=5);
                    Self::Mostly { favourite, one_in: source.pick(&[2, 3, 6, 50]) }
                }
            },
        }
    }

    #[inline]
    pub fn character(self, members: &[u8], source: &mut Source) -> u8 {
        let last = members.len() - 1;
        members[match self {
            Self::Few { count, from_end: false } => source.even(0..=last.min(count - 1)),
            Self::Few { count, from_end: true } => last - source.even(0..=last.min(count - 1)),
            Self::Mostly { one_in, .. } if source.chance(1, one_in) => source.even(0..=last),
            Self::Mostly { favourite, .. } => favourite % (last + 1),
        }]
    }
}

/// How one match is being made.
struct TextStyle<'a> {
    span: &'a Span,
    slot: Slot,
    alphabet: Alphabet,
    /// Whether every match must be possible, with no regard for size or style.
    is_key: bool,
}

impl<'p> Maker<'p> {
    pub(super) fn text(&mut self, field: &'p Field, rest: &'p [Step], source: &mut Source) -> Made {
        if matches!(field.form, Form::Words(_)) {
            return self.write_text(field, i128::MAX, Alphabet::WHOLE, false, source);
        }
        let alphabet = match self.style.map(|style| style.values.of(field.slot, self.plan)) {
            Some(Values::Smallest | Values::Equal) => Alphabet::Few { count: 1, from_end: false },
            Some(Values::Largest) => Alphabet::Few { count: 1, from_end: true },
            Some(_) => Alphabet::WHOLE,
            None => *self.alphabets[field.slot].get_or_insert_with(|| Alphabet::draw(source)),
        };
        let mut longest = i128::MAX;
        for index in 0..self.ceilings.len() {
            let measure = self.ceilings[index].measure;
            let is_limited = match measure {
                Measure::Sum(table) => self.program.is_sum_of_length(field.slot, table),
                _ => true,
            };
            if is_limited && let Some(room) = self.room(index, field.slot.saturating_sub(1)) {
                let after = self.estimate(measure, Guess::Least).of(rest);
                longest = longest.min(room.saturating_sub(after));
            }
        }
        let alphabet = if self.spread { Alphabet::WHOLE } else { alphabet };
        self.write_text(field, longest, alphabet, false, source)
    }

    pub(super) fn key_text(&mut self, field: &'p Field, keys: &mut Source) -> Made {
        self.write_text(field, i128::MAX, Alphabet::WHOLE, true, keys)
    }

    fn write_text(
        &mut self,
        field: &'p Field,
        longest: i128,
        alphabet: Alphabet,
        is_key: bool,
        source: &mut Source,
    ) -> Made {
        let start = self.out.len();
        self.draws += u64::from(!matches!(&field.form, Form::Words(options) if options.len() == 1));
        match &field.form {
            Form::Words(options) => self.out.extend(options[source.branch(options.len())].bytes()),
            Form::Pattern(pattern) => {
                let least = known(text_length(&pattern.root, &mut self.state, false), &field.span)?;
                let room = MOST_VALUES * VALUE_WEIGHT - self.weight;
                if least > room {
                    return fail(&field.span, Why::TooLarge);
                }
                let spare = longest.min(room).saturating_sub(least).max(0);
                let manner = TextStyle { span: &field.span, slot: field.slot, alphabet, is_key };
                self.node(&pattern.root, spare, &manner, source)?;
                if !is_key {
                    self.rework(field, &pattern.root, start, source)?;
                }
                self.cut_from_pieces(field, &pattern.root, start, source)?;
                self.note_text(field.slot, start);
            }
            Form::Long { lo, hi } => {
                self.long(field, [lo, hi], longest, alphabet, is_key, source)?
            }
            Form::Number { .. } => {}
        }
        let text = &self.out[start..];
        // With nothing in it, the next field would be taken for this one.
        if text.is_empty() && !field.ends_line {
            return fail(&field.span, Why::EmptyRange);
        }
        self.weight += VALUE_WEIGHT.max(text.len() as i128);
        known(self.state.set_text(field.slot, text), &field.span)?;
        self.out.extend((self.out.len() > start).then_some(b' '));
        Ok(())
    }

    /// Gives the text from `start` on the words that it should have, and balances its brackets.
    fn rework(&mut self, field: &Field, pattern: &Node, start: usize, source: &mut Source) -> Made {
        let present = self.aimed_text(field.slot, source);
        let present = present.map(|word| {
            if source.chance(1, 4) { near_miss(&word, &pattern.members(), source) } else { word }
        });
        if let Some(text) = present
            .or_else(|| self.planted_text(field.slot, pattern, self.out.len() - start, source))
            && matches(pattern, &text, &mut self.state) == Ok(Ok(()))
        {
            self.out.splice(start.., text);
        }
        if self.plan.balanced.contains(&field.slot) && self.size > Size::Tiny {
            let text = brackets::balanced(self.out.split_off(start), &pattern.members());
            self.out.extend(text);
            let matched =
                known(matches(pattern, &self.out[start..], &mut self.state), &field.span)?;
            return matched.or_else(|_| fail(&field.span, Why::Broken));
        }
        Ok(())
    }

    /// Writes a match that is at most about `spare` longer than the shortest, and gives what is
    /// left.
    fn node(
        &mut self,
        node: &Node,
        mut spare: i128,
        manner: &TextStyle,
        source: &mut Source,
    ) -> Made<i128> {
        known(self.state.spend(1), manner.span)?;
        match node {
            Node::Literal(bytes) => self.out.extend(bytes),
            Node::Class(class) => self.out.push(manner.alphabet.character(&class.members, source)),
            Node::Sequence(nodes) => {
                for node in nodes {
                    spare = self.node(node, spare, manner, source)?;
                }
            }
            Node::Choice(nodes) => {
                let chosen = &nodes[source.branch(nodes.len())];
                let mut least =
                    |node| known(text_length(node, &mut self.state, false), manner.span);
                let extra = least(chosen)? - least(node)?;
                if extra > MOST_VALUES {
                    return fail(manner.span, Why::TooLarge);
                }
                spare = self.node(chosen, (spare - extra).max(0), manner, source)?;
            }
            Node::Repeat { node, least, most } => {
                let lo = known(self.state.whole(least), manner.span)?.max(0);
                let hi = most.as_ref().map(|most| self.state.whole(most));
                let hi = known(hi.unwrap_or(Ok(MOST_REPEATS.max(lo))), manner.span)?;
                if lo > hi {
                    return fail(manner.span, Why::EmptyRange);
                }
                spare = self.repeats(node, (lo, hi), spare, manner, source)?;
            }
        }
        Ok(spare)
    }

    fn repeats(
        &mut self,
        node: &Node,
        (lo, hi): (i128, i128),
        spare: i128,
        manner: &TextStyle,
        source: &mut Source,
    ) -> Made<i128> {
        let each = known(text_length(node, &mut self.state, false), manner.span)?;
        let most = lo.saturating_add(spare / each.max(1));
        self.hold_down(most < hi, manner.span);
        let hi = hi.min(most);
        if lo > MOST_VALUES * VALUE_WEIGHT {
            return fail(manner.span, Why::TooLarge);
        }
        let count = if manner.is_key {
            source.even(lo..=hi)
        } else {
            let most = self.scripted_count(manner.slot, self.scaled(lo, hi), source);
            self.count(lo, most.clamp(lo, hi), false, source)
        };
        let (mut spare, count) = (spare - (count - lo) * each, count as usize);
        let Node::Class(class) = node else {
            let mut made = Ok(());
            source.repeat(count, |source| {
                if made.is_ok() {
                    made = self.node(node, spare, manner, source).map(|left| spare = left);
                }
            });
            return made.map(|()| spare);
        };
        if !manner.is_key
            && let Some(text) = self.scripted_text(manner.slot, &class.members, count, source)
        {
            self.out.extend(text);
            return Ok(spare);
        }
        let is_plain = manner.is_key || self.size == Size::Tiny || source.is_uniform() || count < 3;
        let order = match self.style {
            _ if is_plain => Order::AsDrawn,
            Some(style) => style.order,
            None => Order::draw(source),
        };
        let text = source.repeat(count, |source| manner.alphabet.character(&class.members, source));
        match order.places(count, true, source, |a, b| text[a].cmp(&text[b])) {
            Some(places) => self.out.extend(places.into_iter().map(|place| text[place])),
            None => self.out.extend(text),
        }
        Ok(spare)
    }
}
