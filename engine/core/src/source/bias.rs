//! Random choices with a character. Uniform input almost never has ties, zeros or values on a
//! bound, so each run first draws its own settings and then keeps to them.

use super::rng::{Rng, mix};
use super::{Kind, Size};

const REMEMBERED: usize = 8;

#[derive(Clone, Debug)]
pub(crate) struct Bias {
    rng: Rng,
    /// Gives each range its own style for the whole run.
    salt: u64,
    /// Out of 256: how often a value sits on or next to a bound.
    on_bound: u8,
    /// Out of 256: how often a value repeats a recent one, or nearly.
    echo: u8,
    some_branches_off: bool,
    recent: [i64; REMEMBERED],
    drawn: usize,
    pub(crate) uniform: bool,
}

impl Bias {
    pub(crate) fn new(seed: u64, uniform: bool) -> Self {
        let mut rng = Rng::new(seed);
        let settings = rng.word();
        Self {
            salt: rng.word(),
            on_bound: [0, 0, 2, 8, 16, 32, 64, 128][settings as usize & 7],
            echo: [0, 0, 0, 8, 16, 32, 64, 120][(settings >> 3) as usize & 7],
            some_branches_off: settings & 64 != 0,
            recent: [0; REMEMBERED],
            drawn: 0,
            uniform,
            rng,
        }
    }

    #[inline]
    pub(crate) fn draw(&mut self, kind: Kind, lo: i64, hi: i64, size: Size) -> i64 {
        match kind {
            Kind::Chance { times, out_of } => {
                i64::from(self.rng.up_to(u64::from(out_of) - 1) < u64::from(times))
            }
            Kind::Count if self.uniform && size == Size::Max => hi,
            _ if self.uniform => self.rng.between(lo, hi),
            Kind::Even | Kind::Seed => self.rng.between(lo, hi),
            Kind::Value => self.value(lo, hi),
            Kind::Count => self.count(lo, hi, size),
            Kind::Branch => self.branch(hi),
        }
    }

    fn value(&mut self, lo: i64, hi: i64) -> i64 {
        let [roll, detail, slot, ..] = self.rng.word().to_le_bytes();
        let value = if roll < self.on_bound {
            let zero = 0.clamp(lo, hi);
            let near = [lo, hi, lo, hi, zero, hi, lo.saturating_add(1), hi.saturating_sub(1)];
            near[usize::from(detail & 7)].clamp(lo, hi)
        } else if roll - self.on_bound < self.echo && self.drawn > 0 {
            let earlier = self.recent[usize::from(slot) % self.drawn.min(REMEMBERED)];
            let echoed = earlier.saturating_add([0, 0, 0, 0, 0, 0, 1, -1][usize::from(detail & 7)]);
            if (lo..=hi).contains(&echoed) { echoed } else { self.styled(lo, hi) }
        } else {
            self.styled(lo, hi)
        };
        self.recent[self.drawn % REMEMBERED] = value;
        self.drawn += 1;
        value
    }

    fn styled(&mut self, lo: i64, hi: i64) -> i64 {
        let style = mix(self.salt ^ (lo as u64).rotate_left(32) ^ hi as u64);
        let width = [1, 2, 2, 3, 4, 9, 20, 100][(style >> 4) as usize & 7];
        let zero = 0.clamp(lo, hi);
        match style & 15 {
            0..=4 => self.rng.between(lo, hi),
            5..=9 => {
                let (from, to) = (zero.saturating_sub(width), zero.saturating_add(width));
                self.rng.between(from.max(lo), to.min(hi))
            }
            10 => self.rng.between(hi.saturating_sub(width).max(lo), hi),
            11 if lo < zero => self.rng.between(lo, lo.saturating_add(width).min(hi)),
            11 => self.rng.between(lo.midpoint(hi), hi),
            // A palette: few distinct values, from anywhere in the range.
            12 => Rng::new(style ^ self.rng.up_to(width as u64)).between(lo, hi),
            13 => self.round_number(lo, hi),
            _ => self.any_magnitude(lo, hi),
        }
    }

    fn any_magnitude(&mut self, lo: i64, hi: i64) -> i64 {
        let zero = 0.clamp(lo, hi);
        if hi == zero || (lo < zero && self.rng.word() & 1 == 1) {
            zero.wrapping_sub_unsigned(self.rng.any_magnitude(zero.abs_diff(lo)))
        } else {
            zero.wrapping_add_unsigned(self.rng.any_magnitude(hi.abs_diff(zero)))
        }
    }

    /// On or next to a power of two or of ten, where types and digit counts change.
    fn round_number(&mut self, lo: i64, hi: i64) -> i64 {
        let near = self.any_magnitude(lo, hi);
        let base = if self.rng.up_to(2) == 0 { 10 } else { 2 };
        let power = base_power_below(near.unsigned_abs(), base) + self.rng.between(-1, 1);
        (power * near.signum()).clamp(lo, hi)
    }

    fn count(&mut self, lo: i64, hi: i64, size: Size) -> i64 {
        match (size, self.rng.up_to(15)) {
            (Size::Max, 0..=10) | (Size::Medium, 0 | 1) => hi,
            (Size::Max, 11) => hi.saturating_sub(1).max(lo),
            (Size::Max, 12) | (Size::Medium, 2..=7) => {
                lo.wrapping_add_unsigned(self.rng.any_magnitude(hi.abs_diff(lo)))
            }
            _ => self.rng.between(lo, hi),
        }
    }

    fn branch(&mut self, last: i64) -> i64 {
        let mut branch = self.rng.between(0, last);
        for _ in 0..4 {
            let key = self.salt ^ ((last as u64) << 32 | branch as u64);
            if !self.some_branches_off || !mix(key).is_multiple_of(3) {
                break;
            }
            branch = self.rng.between(0, last);
        }
        branch
    }
}

fn base_power_below(magnitude: u64, base: u64) -> i64 {
    base.pow(magnitude.clamp(1, 1 << 62).ilog(base)) as i64
}
