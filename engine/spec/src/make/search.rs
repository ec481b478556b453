//! Edits a draft, in random order, so that each edit brings a promise nearer to holding and
//! breaks none that was mended before it.

use hardcase_core::Source;

use super::draft::{Draft, Spot};
use super::gap::gap;
use super::numbers::draw;
use super::plan::{Plan, Role};
use super::quantifiers::is_quantified;
use crate::program::{Expr, Fold, Form, Node, Program, TableId, Type};
use crate::read::Site;
use crate::value::{Operator, Ratio, Text};

const MOST_SWEEPS: usize = 8;
/// From this sweep on, fields that others may depend on are edited too.
const BOLD_SWEEP: usize = 2;
/// The first sweep passes over a character that has been left alone this often in a row.
const PATIENCE: u32 = 50;
/// A promise is given up once this many edits in a row would have helped, but broke another.
const MOST_VETOES: usize = 5_000;

#[derive(Clone, Copy)]
enum Aim<'p> {
    Keep(&'p Expr),
    /// No row takes a `min`, `max` or `gcd` past this value. One edit alone would not show.
    Within(TableId, Operator, Ratio, &'p Expr),
}

pub struct Search<'a, 'p> {
    pub draft: Draft<'a, 'p>,
    pub plan: &'p Plan,
    pub source: &'a mut Source,
    pub kept: Vec<&'p Expr>,
    pub scale: i128,
    pub edits: usize,
    pub trials: usize,
    pub vetoes: usize,
}

/// Calls `see` on each part of the promise, and of its aggregates' terms.
fn visit<'p>(program: &'p Program, promise: &'p Expr, see: &mut dyn FnMut(&'p Expr)) {
    promise.visit(&mut |part| {
        see(part);
        if let Expr::Aggregate(table) = *part {
            program.tables[table].terms.iter().for_each(|(term, _)| visit(program, term, see));
        }
    });
}

/// How many ways there tend to be to keep the promise. Those with few are mended first.
pub fn freedom(program: &Program, promise: &Expr) -> u8 {
    let mut freedom = 0;
    promise.visit(&mut |part| {
        freedom = freedom.max(match *part {
            Expr::Aggregate(table) => match &program.tables[table] {
                table if table.fold != Fold::With(Operator::Add) => 1,
                table if matches!(table.terms[0].0, Expr::Compare { .. }) => 2,
                _ => 3,
            },
            Expr::Occurrences(_) => 2,
            Expr::Over { .. } => 4,
            _ => 0,
        });
    });
    freedom
}

/// The members of the pattern's widest class that has `character`.
fn class_of(node: &Node, character: u8) -> &[u8] {
    match node {
        Node::Class(class) if class.contains[usize::from(character)] => &class.members,
        Node::Sequence(nodes) | Node::Choice(nodes) => {
            let classes = nodes.iter().map(|node| class_of(node, character));
            classes.max_by_key(|members| members.len()).unwrap_or_default()
        }
        Node::Repeat { node, .. } => class_of(node, character),
        _ => &[],
    }
}

impl<'p> Search<'_, 'p> {
    /// Whether the promise holds afterwards.
    pub fn mend(&mut self, promise: &'p Expr) -> bool {
        // It is not kept, since to ask about it after each edit would take quadratic time.
        if is_quantified(promise) {
            return self.mend_quantified(promise);
        }
        if self.gap(promise) > 0 {
            let (spots, mut hints) = (self.spots(promise), self.hints(promise));
            let mut tables = Vec::new();
            promise.visit(&mut |part| tables.extend(part.as_table()));
            for table in tables {
                if let Some(aim @ Aim::Within(_, _, limit, _)) = self.limit(promise, table, &hints)
                {
                    self.sweep(aim, &spots, &[limit.over], BOLD_SWEEP);
                    hints.push(limit.over);
                }
            }
            for sweep in 0..MOST_SWEEPS {
                if !self.sweep(Aim::Keep(promise), &spots, &hints, sweep) && sweep >= BOLD_SWEEP {
                    break;
                }
            }
        }
        self.kept.push(promise);
        self.gap(promise) == 0
    }

    /// Whether one edit of `spot` makes the promise hold.
    pub fn settle(&mut self, promise: &'p Expr, spot: Spot) -> bool {
        let (miss, hints, mut values) = (self.gap(promise), self.hints(promise), Vec::new());
        let helps = (0..MOST_SWEEPS).any(|sweep| {
            self.candidates(spot, miss, &hints, sweep, &mut values);
            values.iter().any(|&new| self.helps(Aim::Keep(promise), spot, new, 1))
        });
        self.edits += usize::from(helps);
        helps
    }

    pub fn gap(&mut self, promise: &Expr) -> i128 {
        gap(self.draft.state, promise, self.scale)
    }

    /// What the promise goes over, in random order, but first what it names by an index.
    fn spots(&mut self, promise: &'p Expr) -> Vec<Spot> {
        let (program, draft) = (self.draft.program, &mut self.draft);
        let (mut slots, mut tables, mut named) = (Vec::new(), Vec::new(), Vec::new());
        visit(program, promise, &mut |part| {
            slots.extend(part.as_slot());
            tables.extend(part.as_table());
            if let Expr::Element { array, first, ref index, .. } = *part {
                let index = draft.state.whole(index).unwrap_or(0);
                named.push((Some(array), index.wrapping_sub(draft.state.values[first]) as usize));
                tables.push(array);
            } else if let Expr::Character(_) = part {
                let character = draft.state.work_out(part);
                named.extend(character.map(|text| (None, Text::unpack(text.over).start)));
            }
        });
        let sites = (0..draft.sites.len()).filter(|&site| {
            slots.contains(&draft.sites[site].field.slot)
                || draft.links(site).iter().any(|link| tables.contains(&link.table))
        });
        let sites =
            sites.filter(|&site| self.plan.roles[draft.sites[site].field.slot] < Role::Size);
        let (mut first, mut rest): (Vec<_>, Vec<_>) =
            sites.flat_map(|site| draft.spots(site)).partition(|spot| {
                let place = Text::unpack(draft.sites[spot.site].value).start;
                let mut links = draft.links(spot.site).iter();
                named.contains(&(None, place.wrapping_add(spot.offset)))
                    || links.any(|link| named.contains(&(Some(link.table), link.cell)))
            });
        if freedom(program, promise) == 0 && !first.is_empty() {
            rest.clear();
        }
        self.source.shuffle(&mut first);
        self.source.shuffle(&mut rest);
        first.append(&mut rest);
        first
    }

    /// The numbers that the promise mentions.
    fn hints(&mut self, promise: &'p Expr) -> Vec<i128> {
        let mut hints = Vec::new();
        visit(self.draft.program, promise, &mut |part| {
            let value = self.draft.state.work_out(part).and_then(|value| value.floor(self.scale));
            hints.extend(value.ok().filter(|value| !hints.contains(value)));
        });
        hints
    }

    /// A value of the `min`, `max` or `gcd` that would keep the promise, if some rows are past it.
    fn limit(&mut self, promise: &'p Expr, table: TableId, hints: &[i128]) -> Option<Aim<'p>> {
        let Fold::With(operator) = self.draft.program.tables[table].fold else { return None };
        let (now, apart) = (*self.draft.state.total_mut(table)?, self.gap(promise));
        let factor = (operator == Operator::Gcd).then(|| self.source.pick(&[2, 2, 3, 5, 6, 7]));
        let near = [now.over.saturating_add(apart), now.over.saturating_sub(apart)];
        let mut values = factor.into_iter().chain(near).chain(hints.iter().copied());
        let limit = values.find_map(|over| {
            *self.draft.state.total_mut(table)? = Ratio { over, ..now };
            (self.gap(promise) == 0).then_some(Ratio { over, ..now })
        });
        *self.draft.state.total_mut(table)? = now;
        let limit = limit.filter(|&limit| operator.apply(now, limit) != Ok(limit));
        limit
            .filter(|_| apart > 0 && operator != Operator::Add)
            .map(|limit| Aim::Within(table, operator, limit, promise))
    }

    fn miss(&mut self, aim: Aim, spot: Spot) -> i128 {
        let (table, operator, limit) = match aim {
            Aim::Keep(promise) => return self.gap(promise),
            Aim::Within(table, operator, limit, _) => (table, operator, limit),
        };
        let link = self.draft.links(spot.site).iter().find(|link| link.table == table);
        let Some(cell) = link.map(|link| link.cell) else { return 0 };
        let term =
            self.draft.state.term(table, cell / self.draft.program.tables[table].columns.len());
        let past = term.and_then(|term| operator.apply(term, limit));
        past.map_or(i128::MAX, |past| match operator {
            Operator::Gcd => (past != limit).into(),
            _ => past.over.saturating_sub(limit.over).saturating_abs(),
        })
    }

    /// Whether it changed anything.
    fn sweep(&mut self, aim: Aim, spots: &[Spot], hints: &[i128], sweep: usize) -> bool {
        let (edits, mut left_alone, mut values) = (self.edits, [0; 256], Vec::new());
        for &spot in spots {
            let (old, field) = (self.draft.get(spot), self.draft.sites[spot.site].field);
            let is_character = matches!(field.form, Form::Pattern(_));
            let is_lone = self.draft.links(spot.site).is_empty()
                && self.draft.program.variables[field.slot].kind != Type::Text;
            if (sweep < BOLD_SWEEP && (is_lone || self.plan.is_relied_on(field.slot)))
                || (sweep == 0 && is_character && left_alone[old as usize] > PATIENCE)
            {
                continue;
            }
            let miss = match (self.miss(aim, spot), aim) {
                _ if self.vetoes > MOST_VETOES => break,
                (0, Aim::Keep(_)) => break,
                (0, _) => continue,
                (miss, _) => miss,
            };
            self.candidates(spot, miss, hints, sweep, &mut values);
            // A row gets only this one chance, and a named value is better set than approached.
            let is_exact = match aim {
                Aim::Within(..) => !is_character,
                Aim::Keep(promise) => sweep == 0 && freedom(self.draft.program, promise) == 0,
            };
            let enough = if is_exact { 1 } else { miss };
            let helps = values.iter().any(|&new| new != old && self.helps(aim, spot, new, enough));
            self.edits += usize::from(helps);
            if is_character {
                left_alone[old as usize] = if helps { 0 } else { left_alone[old as usize] + 1 };
            }
        }
        self.edits > edits
    }

    /// Keeps the edit if it does.
    fn helps(&mut self, aim: Aim, spot: Spot, new: i128, miss: i128) -> bool {
        let old = self.draft.get(spot);
        self.trials += 1;
        let (Aim::Keep(promise) | Aim::Within(.., promise)) = aim;
        // Lowering the `max` must not lower the `min` that it is compared with.
        let before = matches!(aim, Aim::Within(_, Operator::Min | Operator::Max, ..))
            .then(|| self.gap(promise));
        let helps = self.draft.set(spot, new)
            && self.miss(aim, spot) < miss
            && before.is_none_or(|before| self.gap(promise) <= before);
        let is_vetoed =
            helps && !self.kept.iter().all(|promise| self.draft.state.holds(promise) == Ok(true));
        if helps {
            self.vetoes = if is_vetoed { self.vetoes + 1 } else { 0 };
        }
        let helps = helps && !is_vetoed;
        if !helps {
            self.draft.set(spot, old);
        }
        helps
    }

    /// Random ones come first, so that what is mended stays varied.
    fn candidates(
        &mut self,
        spot: Spot,
        miss: i128,
        hints: &[i128],
        sweep: usize,
        values: &mut Vec<i128>,
    ) {
        let (old, source) = (self.draft.get(spot), &mut *self.source);
        let Site { field, range: (lo, hi), .. } = self.draft.sites[spot.site];
        values.clear();
        match &field.form {
            Form::Long { .. } => {}
            Form::Words(options) => {
                values.extend(options.iter().map(|word| self.draft.state.store(word.as_bytes())));
                source.shuffle(values);
            }
            Form::Pattern(pattern) => {
                let class = class_of(&pattern.root, old as u8);
                values.extend(class.iter().map(|&member| i128::from(member)));
                source.shuffle(values);
                let mut place = 0..;
                let mentioned = &self.draft.program.literals;
                values.retain(|&member| {
                    place.next() < Some(4) || mentioned.contains(&(member as u8))
                });
            }
            Form::Number { .. } => {
                let hint = hints.get(source.even(0..=hints.len().max(1) - 1)).copied().unwrap_or(0);
                let middle = hint.clamp(lo, hi);
                values.extend([lo, hi].into_iter().filter(|_| sweep == 1));
                let reach = 1 << source.even(0..=16_u8);
                let near = (middle.saturating_sub(reach), middle.saturating_add(reach));
                let ranges =
                    [(lo, hi), (lo, middle), (middle, hi), (near.0, middle), (middle, near.1)];
                values.extend(ranges.map(|(lo, hi)| draw(lo, hi, |range| source.even(range))));
                let down = old.checked_rem_euclid(hint).map_or(0, |rest| -rest);
                let steps =
                    [miss, -miss, down, down.saturating_add(hint), hint.saturating_sub(miss)];
                values
                    .extend(steps.into_iter().chain([1, -1]).map(|step| old.saturating_add(step)));
                values.extend(hints.iter().chain([&lo, &hi]));
                values.retain(|value| (lo..=hi).contains(value));
            }
        }
    }
}
