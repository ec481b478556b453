//! Choices decoded from a fuzzer's bytes. Zero bytes, and running out of bytes, both give the
//! simplest choice, so a shorter fuzzer input is a simpler problem input.

use super::Kind;

#[derive(Clone, Debug)]
pub(crate) struct Bytes {
    data: Vec<u8>,
    pub(crate) used: usize,
}

impl Bytes {
    pub(crate) fn new(data: &[u8]) -> Self {
        Self { data: data.to_vec(), used: 0 }
    }

    pub(crate) fn draw(&mut self, kind: Kind, lo: i64, hi: i64) -> i64 {
        if let Kind::Chance { times, out_of } = kind {
            return i64::from((255 - self.byte()) * u64::from(out_of) < 256 * u64::from(times));
        }
        let span = hi.abs_diff(lo);
        let steps = match span {
            0 => 0,
            1..=255 => self.byte(),
            _ => self.wide(span),
        };
        // Steps count upwards from the simplest value and wrap round to `lo`.
        let simplest = u128::from(0.clamp(lo, hi).abs_diff(lo));
        let offset = (simplest + u128::from(steps)) % (u128::from(span) + 1);
        lo.wrapping_add_unsigned(offset as u64)
    }

    /// One byte says how many bits follow, and whether they count down from the far end.
    fn wide(&mut self, span: u64) -> u64 {
        let header = self.byte();
        let bits = (header & 127) as u32 % (u64::BITS + 1 - span.leading_zeros());
        let raw = (0..bits.div_ceil(8)).fold(0, |raw, place| raw | self.byte() << (8 * place));
        let steps = (raw & u64::MAX.unbounded_shr(u64::BITS - bits)).min(span);
        if header < 128 { steps } else { span - steps }
    }

    fn byte(&mut self) -> u64 {
        let byte = self.data.get(self.used).copied();
        self.used += usize::from(byte.is_some());
        byte.map_or(0, u64::from)
    }
}
