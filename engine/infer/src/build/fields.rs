//! The values and the text of a question's fields.

use hardcase_core::{derive_seed, spell_scaled};

use super::{At, Builder, MOST_BYTES, Others, Row, To};
use crate::format::{Kind, Promise, Side};
use crate::shape::Id;

impl Builder<'_> {
    pub(super) fn field(&mut self, id: Id, row: Row) -> Option<()> {
        let (value, own) = self.number(id, row);
        let text = match self.format.fields[&id].kind {
            _ if let Some(key) = self.format.fields[&id].names => self.name(key, value)?,
            Kind::Number { places: 0 } => value.to_string().into_bytes(),
            Kind::Number { places } => {
                let is_same = self.test.column(id).get(own).filter(|cell| cell.number == value);
                is_same
                    .map_or_else(|| spell_scaled(value, places), |cell| cell.text.into())
                    .into_bytes()
            }
            _ => self.text(
                id,
                own,
                usize::try_from(value).ok().filter(|&length| length < MOST_BYTES)?,
                row,
            ),
        };
        if !text.is_empty() && !matches!(self.out.last(), None | Some(b'\n')) {
            self.out.push(b' ');
        }
        self.out.extend(&text);
        if self.format.fields.values().any(|other| other.names == Some(id)) {
            self.slots[id].listed.truncate(row.number);
            self.slots[id].listed.push(text.clone());
        }
        (self.slots[id].value, self.slots[id].text) = (value, text);
        self.tokens += 1;
        (self.out.len() < MOST_BYTES).then_some(())
    }

    /// An index that is out of range gets a name that is not listed.
    fn name(&self, key: Id, index: i128) -> Option<Vec<u8>> {
        let listed = &self.slots[key].listed;
        let own = usize::try_from(index - 1).ok().and_then(|place| listed.get(place));
        own.cloned().or_else(|| {
            let longer = |name: &Vec<u8>| Some([&name[..], name.last_chunk::<1>()?].concat());
            std::iter::successors(listed.first().cloned(), longer)
                .find(|name| !listed.contains(name))
        })
    }

    fn pin(&self, id: Id, row: Row) -> Option<To> {
        let (field, &(to, at)) = (&self.format.fields[&id], self.change.pins.get(&id)?);
        let slot = &self.slots[id];
        let is_due = match at {
            At::First => !slot.was_pinned || (row.tries > 0 && slot.is_pinned),
            At::LastRow => row.is_last,
            At::All => true,
        };
        let fits = match to {
            To::FamiliarValue(value) => {
                (field.low.seen..=field.high.seen).contains(&self.value(value))
            }
            To::Previous(_) => row.number > 0,
            To::Value(_) | To::Having { .. } => true,
        };
        (is_due && fits).then_some(to)
    }

    /// The field's next value or length, and which of the test's cells it stands for.
    pub(super) fn number(&mut self, id: Id, row: Row) -> (i128, usize) {
        let (field, cells, pin) =
            (&self.format.fields[&id], self.test.column(id), self.pin(id, row));
        let slot = &mut self.slots[id];
        slot.taken += usize::from(row.tries == 0);
        (slot.was_pinned, slot.is_pinned) = (slot.was_pinned || pin.is_some(), pin.is_some());
        let (own, previous, end) =
            (slot.taken.saturating_sub(1) % cells.len().max(1), slot.value, slot.end);
        let value = match pin {
            Some(To::Value(value) | To::FamiliarValue(value)) => self.value(value),
            Some(To::Previous(more)) => previous + more,
            _ => end.unwrap_or_else(|| {
                self.fitted(id, cells.get(own).map_or(field.low.seen, |cell| cell.number), row)
            }),
        };
        (value, own)
    }

    /// `own`, or the nearest value that keeps the field's ties and promises.
    fn fitted(&mut self, id: Id, own: i128, row: Row) -> i128 {
        let (format, field) = (self.format, &self.format.fields[&id]);
        let tie = |side| field.bound(side).tie().map(|tie| self.value(tie));
        let (floor, ceiling) =
            (tie(Side::Low).unwrap_or(i128::MIN), tie(Side::High).unwrap_or(i128::MAX));
        // Until its constant bound is found, a tied field is taken to have none.
        let is_open = field.high.tie().is_some() && field.high.value == field.high.seen;
        let (low, high) = (
            field.low.value.max(floor),
            if is_open { ceiling } else { field.high.value.min(ceiling) },
        );
        let has = |promise| format.promises.contains(&promise);
        let (step, previous) = (i128::from(format.is_distinct(id)), self.slots[id].value);
        let is_least = match self.change.others {
            Others::Kept => false,
            Others::LeastSizes | Others::Scattered => field.is_size || field.kind == Kind::Passes,
            Others::Least => field.has_range(),
        };
        let mut value =
            if is_least { low } else { own + self.change.shifts.get(&id).unwrap_or(&0) };
        if has(Promise::Sorted(id)) {
            value = if self.is_resized && step > 0 { low } else { value };
            value = if row.number > 0 { value.max(previous + step) } else { value };
        } else if has(Promise::Descending(id)) {
            value = if self.is_resized && step > 0 { high } else { value };
            value = if row.number > 0 { value.min(previous - step) } else { value };
        } else if self.is_scattered(row) && !field.takes_room() && field.has_range() {
            let (slot, span) =
                (&mut self.slots[id], high.saturating_sub(low).max(0).saturating_add(1));
            slot.spare += 1;
            let scattered = derive_seed(id as u64, slot.spare as u64).into();
            value = low + if step > 0 { slot.spare } else { scattered } % span;
        }
        if field.is_text() && row.tries > 2 {
            value = value.saturating_add(row.tries as i128 / 3).min(high);
        }
        value = value.min(ceiling).max(floor);
        for promise in format.promises.iter().filter(|promise| promise.field() == id) {
            let is_broken = match *promise {
                Promise::Parity { rest, .. } => value.rem_euclid(2) != rest,
                Promise::Differs { from, .. } => value == self.slots[from].value,
                _ => false,
            };
            value += i128::from(is_broken) * if value < high { 1 } else { -1 };
        }
        value
    }

    fn text(&mut self, id: Id, own: usize, length: usize, row: Row) -> Vec<u8> {
        let field = &self.format.fields[&id];
        let pin = self.change.pins.get(&id).filter(|_| self.slots[id].is_pinned).map(|&(to, _)| to);
        let own = self
            .test
            .column(id)
            .get(own)
            .map_or(field.example.as_str(), |cell| cell.text)
            .as_bytes();
        let (mut head, own) = own.split_at(
            usize::from(matches!(field.kind, Kind::Text { head: Some(_), .. })).min(length),
        );
        let length = length - head.len();
        let mut text = match (&field.kind, pin) {
            (_, Some(To::Previous(_))) => {
                head = &[];
                self.slots[id].text.clone()
            }
            (Kind::Text { class, .. }, _) if self.is_scattered(row) || own.is_empty() => {
                let (class, seed) =
                    (Vec::from_iter(class), derive_seed(row.number as u64, row.tries));
                Vec::from_iter(
                    (0..length)
                        .map(|at| *class[derive_seed(seed, at as u64) as usize % class.len()]),
                )
            }
            (Kind::Text { .. }, _) => Vec::from_iter(own.iter().copied().cycle().take(length)),
            _ => own.to_vec(),
        };
        let marks = self.mark_once(id, &mut text, row);
        if let Some(To::Having { byte, at_start }) = pin {
            let mut places = (0..text.len()).filter(|&at| !marks.contains(&text[at]));
            if let Some(at) = if at_start { places.next() } else { places.next_back() } {
                text[at] = byte;
            }
        }
        if let (Some(To::Having { byte, at_start: true }), [_]) = (pin, head) {
            return [&[byte], own].concat();
        }
        [head, &text].concat()
    }

    fn is_scattered(&self, row: Row) -> bool {
        row.tries > 0 || self.change.others == Others::Scattered
    }

    /// Leaves one of each character that must occur once, and gives those.
    fn mark_once(&mut self, id: Id, text: &mut [u8], row: Row) -> Vec<u8> {
        let marks =
            Vec::from_iter(self.format.promises.iter().filter_map(|promise| match *promise {
                Promise::Once { field, mark } if field == id => Some(mark),
                _ => None,
            }));
        let Kind::Text { class, .. } = &self.format.fields[&id].kind else { return marks };
        let filler = class.iter().rfind(|byte| !marks.contains(byte)).copied().unwrap_or(b'.');
        let placed = &mut self.slots[id].marks_placed;
        if row.number == 0 {
            placed.clear();
        }
        for byte in text.iter_mut().filter(|byte| marks.contains(byte)) {
            if placed.contains(byte) { *byte = filler } else { placed.push(*byte) }
        }
        let missing = marks.iter().filter(|mark| row.is_last && !placed.contains(mark));
        text.iter_mut()
            .filter(|byte| !marks.contains(byte))
            .zip(missing)
            .for_each(|(byte, mark)| *byte = *mark);
        marks
    }
}
