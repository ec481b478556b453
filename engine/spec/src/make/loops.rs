//! Making the passes of a loop: how many, how room is shared, and rows that must be distinct.

use std::cmp::Ordering;

use hardcase_core::{Fill, Odometer, Reader, Size, Source, Strictness};

use super::estimate::{Guess, Measure, VALUE_WEIGHT};
use super::order::Order;
use super::{MOST_PASS_TRIES, MOST_VALUES, Made, Maker, Shortfall, Why, fail, graph, known};
use crate::program::{Content, Fold, Form, Loop, Passes, Span, Step, TableId};
use crate::read::Walker;
use crate::value::Trouble;

/// A loop with more values than this is not recorded.
const MOST_RECORDED: i128 = 2_048 * VALUE_WEIGHT;

/// At full size, a pass that is made in the end may waste this many times its own values.
const FORGIVEN_WASTE: i128 = 32;

/// How the passes divide what room there is beyond the least that each needs.
#[derive(Clone, Copy, Debug)]
enum Sharing {
    FirstComeFirstServed,
    Evenly,
    Roughly,
    AllForTheLast,
}

/// A ceiling that the passes share.
struct Share {
    index: usize,
    /// Its `most` when the last pass ends.
    at_the_end: i128,
    least_for_a_pass: i128,
}

/// A point to go back to.
struct Mark {
    length: usize,
    weight: i128,
    rows: Vec<usize>,
    running: Vec<i128>,
}

/// A loop that is being made.
struct Progress<'p> {
    repeat: &'p Loop,
    passes: usize,
    sharing: Sharing,
    shares: Vec<Share>,
    /// Values that were made ahead, `given.len() / passes` for each pass.
    given: Vec<i128>,
    /// For each pass so far, where its text is and its first number.
    rows: Vec<(Span, i128)>,
    before_pass: Mark,
    ends_were_swapped: bool,
    /// How many passes were not kept as first drawn.
    redrawn: usize,
}

impl<'p> Maker<'p> {
    pub(super) fn repeat(
        &mut self,
        repeat: &'p Loop,
        rest: &'p [Step],
        source: &mut Source,
    ) -> Made {
        let span = &repeat.span;
        self.state.values[repeat.index] = 1;
        let (first, passes) = match &repeat.passes {
            Passes::Counted { first, count } => (
                known(self.state.whole(first), span)?,
                known(self.state.whole(count), span)?.max(0),
            ),
            Passes::Open { least, most, .. } => {
                let (lo, hi) = known(self.state.bounds(least, most, 0), span)?;
                (1, self.open_count(repeat, (lo.max(0), hi), rest, source)?)
            }
        };
        known(self.state.start_loop(repeat, first, passes), span)?;
        self.state.values[repeat.index] = first;
        let weight =
            self.estimate(Measure::Weight, Guess::Least).pass(repeat).saturating_mul(passes);
        if weight.saturating_add(self.weight) > MOST_VALUES * VALUE_WEIGHT {
            return fail(span, Why::TooLarge);
        }

        let outer = self.ceilings.clone();
        let shares = self.shares(repeat, rest);
        self.state.values[repeat.length] = passes;
        let is_bulky = weight > MOST_RECORDED
            || (self.plan.loops[repeat.index].elastic && source.size() == Size::Max && passes > 16);
        let make = |source: &mut Source| self.passes(repeat, passes as usize, shares, source);
        let made = if is_bulky { source.bulk(make) } else { source.span(make) };
        self.ceilings = outer;
        if let Passes::Open { terminator: Some(words), .. } = &repeat.passes {
            self.out.extend(words.bytes().chain(*b"\n"));
        }
        made
    }

    fn open_count(
        &mut self,
        repeat: &'p Loop,
        (lo, hi): (i128, i128),
        rest: &'p [Step],
        source: &mut Source,
    ) -> Made<i128> {
        if lo > hi {
            return fail(&repeat.span, Why::EmptyRange);
        }
        let holds_cases = self.plan.loops[repeat.index].holds_cases;
        let mut hi = if holds_cases && self.fill == Fill::Full { hi } else { self.scaled(lo, hi) };
        for index in 0..self.ceilings.len() {
            let measure = self.ceilings[index].measure;
            let mut estimate = self.estimate(measure, Guess::Least);
            let (each, after) = (estimate.pass(repeat), estimate.of(rest));
            if let Some(room) = self.room(index, repeat.first).filter(|_| each > 0) {
                let most = room.saturating_sub(after) / each;
                self.hold_down(index == 0 && most < hi, &repeat.span);
                hi = most.clamp(lo, hi);
            }
        }
        let hi = self.scripted_count(repeat.length, hi, source).clamp(lo, hi);
        Ok(self.count(lo, hi, holds_cases, source))
    }

    fn shares(&mut self, repeat: &'p Loop, rest: &'p [Step]) -> Vec<Share> {
        let plan = &self.plan.loops[repeat.index];
        let shares = (0..self.ceilings.len()).filter_map(|index| {
            let measure = self.ceilings[index].measure;
            let is_shared = match measure {
                Measure::Sum(table) => plan.tables.contains(&table),
                _ => plan.elastic,
            };
            let room = is_shared.then(|| self.room(index, repeat.first))??;
            let mut estimate = self.estimate(measure, Guess::Least);
            let (least_for_a_pass, after) = (estimate.pass(repeat), estimate.of(rest));
            let at_the_end = self.total(measure).saturating_add(room).saturating_sub(after);
            Some(Share { index, at_the_end, least_for_a_pass })
        });
        shares.collect()
    }

    fn total(&mut self, measure: Measure) -> i128 {
        let Measure::Sum(table) = measure else { return self.weight };
        let scale = self.program.scale_of(table);
        self.state.aggregate(table).and_then(|total| total.ceiling(scale)).unwrap_or(0)
    }

    fn passes(
        &mut self,
        repeat: &'p Loop,
        passes: usize,
        shares: Vec<Share>,
        source: &mut Source,
    ) -> Made {
        use Sharing::{AllForTheLast, Evenly, FirstComeFirstServed, Roughly};
        let plan = &self.plan.loops[repeat.index];
        let is_plain = self.size == Size::Tiny || source.is_uniform();
        let sharing = match shares.is_empty() || passes < 2 || is_plain {
            _ if self.style.is_some() || (source.is_uniform() && !shares.is_empty()) => Evenly,
            true => FirstComeFirstServed,
            false => source.pick(&[FirstComeFirstServed, Evenly, Roughly, Roughly, AllForTheLast]),
        };
        let order = match self.style {
            _ if !plan.loose || passes < 3 => Order::AsDrawn,
            Some(style) => style.order,
            None if is_plain => Order::AsDrawn,
            None => Order::draw(source),
        };
        let start = self.mark(repeat);
        self.forget_targets(repeat.index);
        let scripted = self.write_script(repeat, passes, source);
        self.arrange(repeat, passes, source)?;
        let mut given = scripted.map_or_else(|| self.made_ahead(repeat, passes, source), Ok)?;
        self.limit_edges(repeat, &mut given)?;
        let mut progress = Progress {
            repeat,
            passes,
            sharing,
            shares,
            given,
            rows: Vec::with_capacity(passes),
            before_pass: self.mark(repeat),
            ends_were_swapped: false,
            redrawn: 0,
        };
        let mut made = Ok(());
        source.repeat(passes, |source| {
            if made.is_ok() {
                made = self.pass(&mut progress, source);
            }
        });
        made?;
        let is_mostly_redrawn = progress.redrawn > passes.max(2) / 2;
        if is_mostly_redrawn && self.has_own_values() && progress.given.is_empty() {
            self.shortfall.get_or_insert(Shortfall::Values(repeat.span.clone()));
        }

        let places = match plan.sorted {
            Some(table) => self.sorted_places(table, passes),
            None => {
                let is_bound = |&table: &TableId| self.program.tables[table].fold != Fold::Keep;
                let may_repeat =
                    matches!(repeat.content, Content::Rows) && !plan.tables.iter().any(is_bound);
                let key = |(text, number): &(Span, i128)| (*number, &self.out[text.clone()]);
                let rows = &progress.rows;
                order.places(passes, may_repeat, source, |a, b| key(&rows[a]).cmp(&key(&rows[b])))
            }
        };
        places.map_or(Ok(()), |places| self.rearrange(&progress, &start, &places))?;
        if !progress.ends_were_swapped {
            return Ok(());
        }
        // An arc that was turned round may repeat another, or close a cycle.
        let read = self.read_again(repeat, &start).counted_passes(repeat, None);
        read.or_else(|_| fail(&repeat.span, Why::NoSuchGraph))
    }

    fn made_ahead(&mut self, repeat: &Loop, passes: usize, source: &mut Source) -> Made<Vec<i128>> {
        self.draws += u64::from(passes > 1 && !matches!(repeat.content, Content::Rows));
        match &repeat.content {
            Content::Rows => Ok(Vec::new()),
            &Content::Permutation(base) => {
                let mut values = Vec::from_iter(base..base + passes as i128);
                source.shuffle(&mut values);
                Ok(values)
            }
            Content::Edges(graph) => {
                let vertices = known(self.state.whole(&graph.vertices), &repeat.span)?;
                let (least, most) = graph.rules.edge_counts(vertices);
                if !(least..=most).contains(&(passes as i128)) {
                    return fail(&repeat.span, Why::NoSuchGraph);
                }
                Ok(graph::edges(graph, vertices, passes, self.style.map(|it| it.tree), source))
            }
        }
    }

    fn mark(&self, repeat: &Loop) -> Mark {
        let rows =
            self.plan.loops[repeat.index].tables.iter().map(|&table| self.state.row_count(table));
        Mark {
            length: self.out.len(),
            weight: self.weight,
            rows: rows.collect(),
            running: self.state.running().collect(),
        }
    }

    fn forget_rows(&mut self, repeat: &Loop, mark: &Mark) {
        let tables = self.plan.loops[repeat.index].tables.iter();
        tables.zip(&mark.rows).for_each(|(&table, &rows)| self.state.keep_rows(table, rows));
        self.state.restore_running(&mark.running);
    }

    fn go_back(&mut self, repeat: &Loop, mark: &Mark) {
        self.forget_rows(repeat, mark);
        self.discard(mark.length, mark.weight);
    }

    #[inline]
    fn pass(&mut self, progress: &mut Progress<'p>, source: &mut Source) -> Made {
        let (repeat, later) =
            (progress.repeat, (progress.passes - progress.rows.len() - 1) as i128);
        for share in &progress.shares {
            let measure = self.ceilings[share.index].measure;
            let least = self.total(measure).saturating_add(share.least_for_a_pass);
            let reserved = share.least_for_a_pass.saturating_mul(later);
            let spare = share.at_the_end.saturating_sub(least).saturating_sub(reserved).max(0);
            let mine = match progress.sharing {
                Sharing::Evenly => spare / (later + 1),
                Sharing::Roughly => (spare / (later + 1)).saturating_mul(3).min(spare),
                Sharing::AllForTheLast if later > 0 => 0,
                _ => spare,
            };
            self.ceilings[share.index].most = least.saturating_add(mine).min(i128::MAX - 1);
        }
        let mark = &mut progress.before_pass;
        (mark.length, mark.weight) = (self.out.len(), self.weight);
        let tables = self.plan.loops[repeat.index].tables.iter();
        tables.zip(&mut mark.rows).for_each(|(&table, rows)| *rows = self.state.row_count(table));
        mark.running.iter_mut().zip(self.state.running()).for_each(|(old, now)| *old = now);

        let (mut tries, mut failure, waste, outer_tries) = (0, None, self.waste, self.tries);
        let made = source.attempt(MOST_PASS_TRIES, |source| {
            let draws = self.draws;
            // A family's own values would only fail again.
            let spread = self.spread || (tries > 0 && self.style.is_some());
            let outer = std::mem::replace(&mut self.spread, spread);
            self.tries = outer_tries.max(tries);
            let made = self.new_row(progress, tries, source);
            (self.spread, self.tries) = (outer, outer_tries);
            let Err(why) = made else { return Some(true) };
            self.note_loss(self.weight - progress.before_pass.weight, &why);
            self.go_back(repeat, &progress.before_pass);
            let may_swap = tries == 0 && matches!(repeat.content, Content::Edges(_));
            let is_hopeless = (self.draws == draws && !may_swap)
                || why.why == Why::NoValue(Trouble::TooMuchWork)
                || why.why == Why::TooFewRows && why.span == repeat.span;
            (tries, failure) = (tries + 1, Some(why));
            (is_hopeless || self.has_wasted_too_much()).then_some(false)
        });
        if let Some(failure) = failure.filter(|_| made != Some(true)) {
            return Err(failure);
        }
        progress.redrawn += usize::from(tries > 0);
        if tries > 0 && self.size == Size::Max {
            let values = (self.weight - progress.before_pass.weight) / VALUE_WEIGHT;
            self.waste = waste.max(self.waste - FORGIVEN_WASTE * values);
        }
        let mut numbers = repeat.body.fields().filter(|it| matches!(it.form, Form::Number { .. }));
        let number = numbers.next().map_or(0, |field| self.state.values[field.slot]);
        progress.rows.push((progress.before_pass.length..self.out.len(), number));
        Ok(())
    }

    #[inline]
    fn row(&mut self, progress: &mut Progress<'p>, tries: u32, source: &mut Source) -> Made {
        let (repeat, pass) = (progress.repeat, progress.rows.len());
        self.place = (pass as i128, progress.passes as i128);
        if !progress.given.is_empty() {
            let each = progress.given.len() / progress.passes;
            self.given.clear();
            self.given.extend(progress.given[pass * each..][..each].iter().rev());
            // A promise such as `u < v` is kept by turning the edge round.
            if tries % 2 == 1 {
                self.given.reverse();
                progress.ends_were_swapped |= each == 2;
            }
        }
        let made = known(self.state.count_pass(repeat, pass as i128), &repeat.span)
            .and_then(|()| self.block(&repeat.body, source))
            .and_then(|()| self.stay_in_reach(repeat, progress.passes - pass - 1));
        self.given.clear();
        if let Passes::Open { terminator: Some(words), .. } = &repeat.passes
            && Reader::new(&self.out[progress.before_pass.length..], Strictness::Strict)
                .line_is(words)
            && made.is_ok()
        {
            return fail(&repeat.span, Why::LooksLikeTheEnd);
        }
        made
    }

    /// After two collisions, takes the next unused row in counting order. Each is passed over only
    /// once, so even a table that is all but full takes linear time.
    #[inline]
    fn new_row(&mut self, progress: &mut Progress<'p>, tries: u32, source: &mut Source) -> Made {
        let repeat = progress.repeat;
        let Some(table) = self.plan.loops[repeat.index].distinct.filter(|_| self.keys.is_none())
        else {
            return self.row(progress, tries, source);
        };
        let is_new =
            |this: &mut Self| this.state.aggregate(table).is_ok_and(|distinct| distinct.over != 0);
        for spread in [false, true].into_iter().take(if self.size == Size::Tiny { 1 } else { 2 }) {
            let outer = self.spread;
            self.spread |= spread;
            let made = self.row(progress, tries, source);
            self.spread = outer;
            if made.map(|()| is_new(self))? {
                return Ok(());
            }
            self.pass_over(progress);
            progress.redrawn += usize::from(!spread);
        }
        let (mut odometer, mut restarts) = (std::mem::take(&mut self.odometers[table]), 0);
        while restarts < 2 && !self.state.is_exhausted() && !self.has_wasted_too_much() {
            let made = odometer.turn(|keys| {
                self.keys =
                    Some((table, std::mem::replace(keys, Source::replay(Vec::new(), Size::Tiny))));
                let made = self.row(progress, tries, source);
                *keys = self.keys.take().expect("each field puts it back").1;
                made
            });
            match made {
                Some(Ok(())) if is_new(self) => {
                    self.odometers[table] = odometer;
                    return Ok(());
                }
                Some(Ok(())) => self.pass_over(progress),
                Some(Err(_)) => self.go_back(repeat, &progress.before_pass),
                None => (odometer, restarts) = (Odometer::new(), restarts + 1),
            }
        }
        fail(&repeat.span, Why::TooFewRows)
    }

    /// A collision is part of the method, and so is not waste.
    fn pass_over(&mut self, progress: &Progress) {
        let waste = self.waste;
        self.go_back(progress.repeat, &progress.before_pass);
        self.waste = waste;
    }

    fn sorted_places(&mut self, table: TableId, passes: usize) -> Option<Vec<usize>> {
        let first = self.state.row_count(table).checked_sub(passes)?;
        let keys = self.state.sort_keys(table, first..first + passes);
        let mut places = Vec::from_iter(0..passes);
        match keys {
            Some(keys) => places.sort_by_key(|&place| keys[place]),
            None => places.sort_by(|a, b| {
                self.state.compare_rows(table, first + a, first + b).unwrap_or(Ordering::Equal)
            }),
        }
        Some(places)
    }

    /// Puts the passes' text in another order, and reads it back so that the state agrees.
    fn rearrange(&mut self, progress: &Progress<'p>, start: &Mark, places: &[usize]) -> Made {
        let (repeat, old) = (progress.repeat, self.out.split_off(start.length));
        for &place in places {
            let text = &progress.rows[place].0;
            self.out.extend_from_slice(&old[text.start - start.length..text.end - start.length]);
        }
        let plan = &self.plan.loops[repeat.index];
        if plan.loose && plan.tables.is_empty() {
            return Ok(());
        }
        let mut walker = self.read_again(repeat, start);
        let read = (0..places.len()).try_for_each(|pass| walker.pass(repeat, pass as i128));
        read.or_else(|_| fail(&repeat.span, Why::Broken))
    }

    /// Forgets the rows since `start`, and stands ready to read them from their text.
    fn read_again(&mut self, repeat: &Loop, start: &Mark) -> Walker<'p, '_, '_> {
        self.forget_rows(repeat, start);
        let reader = Reader::new(&self.out[start.length..], Strictness::Strict);
        Walker::new(self.program, &mut self.state, reader)
    }
}
