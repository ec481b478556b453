//! Sizes, and the passes that they count.

use hardcase_core::{Fill, Size, Source, derive_seed};

use super::{Family, MOST_COUNT, MOST_VALUES, Made, Maker, Pass, Shortfall, ensure};
use crate::program::{Action, Command, Expr, Loop, Test, Times, Variable};
use crate::value::Value;

/// [`Source::repeat`] does not record a longer list.
const LONGEST_RECORDED: usize = 1_024;
/// For a `WHILE` that the script does not limit.
pub const MOST_PASSES: usize = 1_000;

impl<'s> Maker<'s> {
    /// The number of values that the current pass may still make.
    pub(super) fn room(&self) -> u64 {
        self.pass.allowance.saturating_sub(self.values)
    }

    /// A size from `lo` to `hi`, whose `cost` in values should fit the room that is left.
    pub(super) fn size(
        &mut self,
        source: &mut Source,
        [lo, hi]: [i64; 2],
        mut cost: impl FnMut(&mut Self, i64) -> u64,
    ) -> i64 {
        let mut most = hi.min(source.scale(MOST_COUNT).max(lo.saturating_add(1)));
        let (room, is_max) = (self.room(), source.size() == Size::Max);
        let is_whole_file = is_max && self.pass.count == 1;
        if cost(self, most) > room {
            let room = room.max(cost(self, lo));
            most = last_where(lo, most, |size| cost(self, size) <= room);
            if is_whole_file && most < hi {
                self.admit(Shortfall::HeldDown(self.current.clone()));
            }
        }
        let width = most.abs_diff(lo);
        let halvings = self.pressure.saturating_sub(1) % (65 - width.leading_zeros());
        // Some promises need one size to fall while another stays, as edges and vertices do.
        let is_spared = self.pressure % 2 == 1
            && derive_seed(self.pressure.into(), self.current.start as u64).is_multiple_of(2);
        if halvings > 0 && !is_spared {
            most = lo.wrapping_add_unsigned(width.checked_shr(halvings).unwrap_or(0));
            if is_whole_file {
                self.admit(Shortfall::Smaller(self.culprit.clone()));
            }
        }
        let is_forced = self.family.is_some() && source.is_random() && self.pressure < 24;
        source.count(if is_forced { most } else { lo }..=most)
    }

    /// `range`, without more passes than the loop that `count` counts has just managed.
    pub(super) fn within_reach(
        &mut self,
        count: Option<&Variable>,
        [lo, hi]: [i64; 2],
        size: Size,
    ) -> [i64; 2] {
        let reached =
            self.reached.take_if(|(name, _)| count.is_some_and(|count| count.name == *name));
        let most = reached
            .map(|(_, passes)| passes as i64)
            .filter(|passes| (lo.max(i64::from(self.pass.count == 1))..hi).contains(passes));
        if most.is_some() && size == Size::Max && self.pass.count == 1 {
            self.admit(Shortfall::Smaller(self.culprit.clone()));
        }
        [lo, most.unwrap_or(hi)]
    }

    /// The range for the number of cases.
    pub(super) fn cases(&mut self, source: &mut Source, [lo, hi]: [i64; 2]) -> [i64; 2] {
        let most = match (self.family, self.fill) {
            (Some(Family::MostCases), _) | (None, Fill::Full) => hi,
            (Some(_), _) | (None, Fill::One) => 1,
            (None, Fill::Any) if source.size() == Size::Tiny => 1,
            (None, Fill::Any) => source.pick(&[1, 1, 5, hi]),
        };
        [lo.max(1).min(hi), most.clamp(lo, hi)]
    }

    /// About how many values `commands` make, if the sizes that they read are the least.
    /// It changes variables, which the caller must undo.
    pub(super) fn estimate(&mut self, commands: &[Command]) -> u64 {
        let costs = commands.iter().map(|command| match &command.action {
            Action::Number(numeral) => {
                if let (Some(target), Ok([lo, hi])) = (&numeral.target, self.state.bounds(numeral))
                {
                    let is_empty = lo.small() == Some(0) && hi.small() > Some(0);
                    let _ = self.state.assign(target, if is_empty { Value::Int(1) } else { lo });
                }
                1
            }
            Action::Regex(..) => 1,
            Action::Set(pairs) => self.state.set(pairs).map_or(0, |()| 0),
            Action::If(_, then, otherwise) => self.estimate(then).max(self.estimate(otherwise)),
            Action::Loop(repeat) => {
                let times = match &repeat.times {
                    Times::Count(count) => self.state.count(count).unwrap_or(1),
                    Times::While(_) => 1,
                };
                let _ = self.state.number_pass(repeat.index.as_ref(), times / 2);
                self.estimate(&repeat.body).saturating_mul(times as u64)
            }
            _ => 0,
        });
        let cost = costs.fold(0, u64::saturating_add);
        let _ = self.state.steps.take(commands.len() as u64);
        cost
    }

    pub(super) fn repeat(
        &mut self,
        source: &mut Source,
        command: &Command,
        repeat: &'s Loop,
    ) -> Made {
        let outer = self.pass;
        self.state.number_pass(repeat.index.as_ref(), 0)?;
        let (count, test) = match &repeat.times {
            Times::Count(count) => (self.state.count(count)?, None),
            Times::While(test) => (self.planned_passes(source, command, repeat), Some(test)),
        };
        ensure(count as u64 <= MOST_VALUES)?;
        let (mut done, mut made, mut goes_on) = (0, Ok(()), true);
        self.list(source, count, |maker, source| {
            if made.is_ok() && goes_on {
                let pass = maker.next_pass(outer, [done, count], test);
                made = maker.goes_on(test, true).and_then(|answer| {
                    goes_on = answer;
                    done += usize::from(answer);
                    if answer { maker.one_pass(source, repeat, pass) } else { Ok(()) }
                });
            }
        });
        if let (Err(_), Times::Count(Expr::Variable(count))) = (&made, &repeat.times) {
            self.reached = Some((count.name, done.saturating_sub(1)));
        }
        made?;
        while goes_on && test.is_some() && self.goes_on(test, false)? {
            self.one_pass(source, repeat, self.next_pass(outer, [done, count], test))?;
            done += 1;
        }
        self.pass = outer;
        Ok(())
    }

    /// A long list is replayed from a seed, so the pressure that it was made under is recorded too.
    pub(super) fn list(
        &mut self,
        source: &mut Source,
        count: usize,
        mut item: impl FnMut(&mut Self, &mut Source),
    ) {
        let pressure = self.pressure;
        if count > LONGEST_RECORDED {
            self.pressure = self.recorded_pressure(source);
        }
        source.repeat(count, |source| item(self, source));
        self.pressure = pressure;
    }

    pub(super) fn recorded_pressure(&self, source: &mut Source) -> u32 {
        source.even(if source.is_random() { self.pressure..=self.pressure } else { 0..=9_999 })
    }

    fn planned_passes(&mut self, source: &mut Source, command: &Command, repeat: &Loop) -> usize {
        let facts = &self.plan.facts[command.id];
        if !facts.steers {
            return 0;
        }
        let mark = self.state.store.mark();
        let each = self.estimate(&repeat.body);
        self.state.store.undo(mark);
        let most = facts.most_passes.unwrap_or(MOST_PASSES).max(1) as i64;
        let least = i64::from(self.output.text.is_empty());
        self.size(source, [least, most], |_, count| each.saturating_mul(count as u64)) as usize
    }

    fn goes_on(&mut self, test: Option<&Test>, wish: bool) -> Made<bool> {
        Ok(test.map_or(Ok(true), |test| self.state.holds(test, &mut self.output, wish))?)
    }

    fn next_pass(
        &self,
        outer: Pass,
        [place, count]: [usize; 2],
        test: Option<&'s Test>,
    ) -> Pass<'s> {
        let share =
            outer.allowance.saturating_sub(self.values) / count.saturating_sub(place).max(1) as u64;
        let steering = test.map(|test| (test, place + 1 < count));
        Pass { place, count, allowance: self.values + share, steering }
    }

    fn one_pass(&mut self, source: &mut Source, repeat: &'s Loop, pass: Pass<'s>) -> Made {
        self.pass = pass;
        self.retried(source, |maker, source| {
            if let Some(separator) = repeat.separator.as_deref().filter(|_| pass.place > 0) {
                maker.block(source, std::slice::from_ref(separator))?;
            }
            maker.block(source, &repeat.body)
        })?;
        Ok(self.state.number_pass(repeat.index.as_ref(), pass.place + 1)?)
    }
}

/// By bisection: the number nearest to `bad`, coming from `good`, that still `holds`.
pub fn last_where(mut good: i64, mut bad: i64, mut holds: impl FnMut(i64) -> bool) -> i64 {
    if holds(bad) {
        return bad;
    }
    while good.abs_diff(bad) > 1 {
        let middle = good.midpoint(bad);
        *if holds(middle) { &mut good } else { &mut bad } = middle;
    }
    good
}
