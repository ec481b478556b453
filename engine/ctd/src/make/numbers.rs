//! Drawing `INT`, `FLOAT` and `FLOATP`.

use hardcase_core::{Fill, Size, Source, derive_seed};
use num_bigint::{BigInt, Sign};

use super::plan::Role;
use super::repair::Spot;
use super::{Failure, Made, Maker, Shortfall, ensure};
use crate::program::{Command, Expr, Float, Notation, Numeral};
use crate::value::{MOST_FLOAT_DIGITS, MOST_PLACES, Trouble, Value};

/// For a `FLOAT`, which does not say.
pub const USUAL_PLACES: usize = 6;

impl<'s> Maker<'s> {
    pub(super) fn number(
        &mut self,
        source: &mut Source,
        block: &'s [Command],
        place: usize,
        numeral: &'s Numeral,
    ) -> Made {
        let spot = Spot { block, place, target: numeral.target.as_ref() };
        let [lo, hi] = self.state.bounds(numeral)?;
        if lo.compare(&hi)?.is_gt() {
            return Err(Failure::Stuck(self.values));
        }
        let (value, token) = match (&numeral.float, lo.small().zip(hi.small())) {
            (Some(float), _) => self.float(source, spot, float, [&lo, &hi])?,
            (None, Some(range)) => {
                let number = self.integer(source, spot, range.into())?;
                (Value::Int(number), number.to_string())
            }
            (None, None) => {
                let number = self.huge(source, lo.big()?, hi.big()?);
                (number.clone().into(), number.to_string())
            }
        };
        self.spend(1 + token.len() as u64 / 24)?;
        self.write(token.as_bytes())?;
        self.keep(spot, value)
    }

    fn integer(&mut self, source: &mut Source, spot: Spot<'s>, range: [i64; 2]) -> Made<i64> {
        let is_it =
            |expr: &Expr| matches!(expr, Expr::Variable(variable) if Some(variable) == spot.target);
        let mut range = self.narrowed(spot, range, is_it)?;
        if self.output.next.bytes.has(b'-') != self.output.next.bytes.has(b'1') {
            let is_negative = self.output.next.bytes.has(b'-');
            range = if is_negative {
                [range[0], range[1].min(-1)]
            } else {
                [range[0].max(0), range[1]]
            };
            ensure(range[0] <= range[1])?;
        }
        let cost = |maker: &mut Self, size| {
            let mark = maker.state.store.mark();
            let _ = spot.target.map(|target| maker.state.assign(target, Value::Int(size)));
            let cost = maker.estimate(&spot.block[spot.place + 1..]);
            maker.state.store.undo(mark);
            cost
        };
        let drawn = match self.plan.facts[spot.block[spot.place].id].role {
            Role::Value => self.value(source, range),
            Role::Size => {
                let range = self.within_reach(spot.target, range, source.size());
                self.size(source, range, cost)
            }
            Role::Cases if self.fill == Fill::Full && self.family.is_none() => {
                let most = range[1].min(source.scale([3, 1_000, 1_000, 100_000]));
                self.pass.allowance = self.pass.allowance.max(30 * most.max(0) as u64);
                most.checked_shr(self.recorded_pressure(source)).unwrap_or(0).max(range[0])
            }
            Role::Cases => {
                let [lo, hi] = self.cases(source, range);
                self.size(source, [lo, hi.max(lo)], cost)
            }
        };
        self.repaired(spot, range, drawn, Value::Int)
    }

    pub(super) fn value(&mut self, source: &mut Source, [lo, hi]: [i64; 2]) -> i64 {
        self.styled(source, [lo, hi], [self.pass.place, self.pass.count], |source| {
            if source.size() != Size::Tiny {
                return source.int(lo..=hi);
            }
            let first = (-1).clamp(lo, hi.saturating_sub(2).max(lo));
            source.int(first..=first.saturating_add(2).min(hi))
        })
    }

    /// The family's value for an item at `position`, or else what is drawn.
    pub(super) fn styled(
        &mut self,
        source: &mut Source,
        [lo, hi]: [i64; 2],
        position: [usize; 2],
        draw: impl FnOnce(&mut Source) -> i64,
    ) -> i64 {
        match self.family.and_then(|family| family.value([lo, hi], position)) {
            None => draw(source),
            Some(value) if self.pressure == 0 && source.is_random() => source.even(value..=value),
            Some(_) => {
                if self.pressure > 0 {
                    self.admit(Shortfall::OtherValues(self.culprit.clone()));
                }
                source.int(lo..=hi)
            }
        }
    }

    /// Near zero, near a bound, or with any number of digits.
    fn huge(&mut self, source: &mut Source, lo: BigInt, hi: BigInt) -> BigInt {
        let way = self.styled(source, [0, 5], [self.pass.place, self.pass.count], |source| {
            if source.size() == Size::Tiny { source.even(1..=1) } else { source.even(1..=6) % 6 }
        });
        let zero = BigInt::ZERO.clamp(lo.clone(), hi.clone());
        let mut near = |maker: &Self| {
            if maker.family.is_some() { 0 } else { source.pick(&[0, 0, 1, 2, 3]) }
        };
        let number = match way {
            0 => &lo + near(self),
            5 => &hi - near(self),
            1 | 2 => {
                let most = source.scale([2_i64, 1 << 62, 1 << 62, 1 << 62]);
                let reach = |bound: &BigInt| {
                    i64::try_from((bound - &zero).clamp((-most).into(), BigInt::from(most)))
                };
                &zero + source.int::<i64>(reach(&lo).unwrap_or(0)..=reach(&hi).unwrap_or(0))
            }
            _ => {
                let (width, seed) = (&hi - &lo + 1_u8, source.seed());
                let bytes = (0..width.bits() / 8 + 8).map(|place| derive_seed(seed, place) as u8);
                let offset = BigInt::from_bytes_le(Sign::Plus, &Vec::from_iter(bytes)) % &width;
                let cut = if way == 3 { width.bits() - source.even(0..=width.bits()) } else { 0 };
                &zero + ((&lo + offset - &zero) >> cut)
            }
        };
        number.clamp(lo, hi)
    }

    fn float(
        &mut self,
        source: &mut Source,
        spot: Spot<'s>,
        float: &Float,
        [lo, hi]: [&Value; 2],
    ) -> Made<(Value, String)> {
        let allowed = self.state.places(float)?;
        let [least, most] = allowed.unwrap_or([0, MOST_FLOAT_DIGITS / 2]);
        ensure(least <= most)?;
        if least > MOST_FLOAT_DIGITS / 2 {
            return Err(Trouble::TooLarge.into());
        }
        let usual = allowed.map_or(USUAL_PLACES, |_| most.min(least + 30));
        let mut places =
            source.int(least..=if source.size() == Size::Tiny { least } else { usual });
        let is_scientific = float.notation == Notation::Scientific;
        let [from, to] = loop {
            let range = [lo.units(places as u32, true)?, hi.units(places as u32, false)?];
            self.state.steps.take(1 + range[0].cost() + range[1].cost())?;
            if range[0].compare(&range[1])?.is_le() {
                break range;
            }
            places += 1;
            ensure(places <= if is_scientific { MOST_FLOAT_DIGITS / 2 } else { most })?;
        };
        let units = match from.small().zip(to.small()) {
            Some(range) if places as u32 <= MOST_PLACES => {
                let drawn = self.value(source, range.into());
                let as_value = |units| Value::decimal(units, places as u32);
                self.repaired(spot, range.into(), drawn, as_value)?.to_string()
            }
            _ => self.huge(source, from.big()?, to.big()?).to_string(),
        };
        let (sign, digits) = units.split_at(usize::from(units.starts_with('-')));
        let token = if is_scientific {
            let [least, most] = allowed.map_or([0, most], |_| [least.max(1), most]);
            let kept = (digits.len() - 1).min(most).max(least);
            let exponent = digits.len() as i64 - 1 - places as i64;
            ensure(allowed.is_none() || digits != "0")?;
            format!(
                "{sign}{}e{exponent}",
                with_point(&format!("{digits:0<0$}", kept + 1)[..=kept], kept)
            )
        } else {
            format!("{sign}{}", with_point(digits, places))
        };
        let value = Value::parse_float(token.as_bytes())?;
        ensure(lo.compare(&value)?.is_le() && value.compare(hi)?.is_le())?;
        Ok((value, token))
    }
}

fn with_point(digits: &str, places: usize) -> String {
    let mut text = format!("{digits:0>0$}", places + 1);
    if places > 0 {
        text.insert(text.len() - places, '.');
    }
    text
}
