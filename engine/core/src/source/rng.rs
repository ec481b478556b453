//! SplitMix64. It is written out here because seeds are stored in manifests and bug reports, so
//! the stream must never change with a dependency's version or the platform.

const GOLDEN_GAMMA: u64 = 0x9E37_79B9_7F4A_7C15;

/// Scrambles a word so that nearby inputs give unrelated outputs.
#[inline]
pub(crate) fn mix(mut word: u64) -> u64 {
    word = (word ^ (word >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    word = (word ^ (word >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
    word ^ (word >> 31)
}

/// The seed of input number `index` in a run, unrelated to that of any neighbour.
pub fn derive_seed(seed: u64, index: u64) -> u64 {
    mix(mix(seed.wrapping_add(GOLDEN_GAMMA)) ^ index.wrapping_mul(GOLDEN_GAMMA))
}

#[derive(Clone, Debug)]
pub(crate) struct Rng(u64);

impl Rng {
    pub(crate) fn new(seed: u64) -> Self {
        Self(mix(seed))
    }

    #[inline]
    pub(crate) fn word(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(GOLDEN_GAMMA);
        mix(self.0)
    }

    /// A number from 0 to `most`, both included.
    #[inline]
    pub(crate) fn up_to(&mut self, most: u64) -> u64 {
        ((u128::from(self.word()) * (u128::from(most) + 1)) >> 64) as u64
    }

    #[inline]
    pub(crate) fn between(&mut self, lo: i64, hi: i64) -> i64 {
        lo.wrapping_add_unsigned(self.up_to(hi.abs_diff(lo)))
    }

    /// A number from 0 to `most` whose length in bits is uniform.
    #[inline]
    pub(crate) fn any_magnitude(&mut self, most: u64) -> u64 {
        let bits = u64::from(u64::BITS - most.leading_zeros());
        let kept = self.up_to(bits) as u32;
        self.up_to(most.min(u64::MAX.unbounded_shr(u64::BITS - kept)))
    }
}
