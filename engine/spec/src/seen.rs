//! The rows that `distinct` has met. A million of them should still fit in the cache.

use rustc_hash::FxHashSet;

/// Keys below this are bits.
const DENSE: u64 = 1 << 24;

pub enum Key {
    Short(u64),
    Long(Vec<u8>),
}

#[derive(Default)]
pub struct Seen {
    bits: Vec<u64>,
    short: FxHashSet<u64>,
    long: FxHashSet<Vec<u8>>,
}

impl Seen {
    /// Whether it is new.
    #[inline]
    pub fn insert(&mut self, key: Key) -> bool {
        match key {
            Key::Short(key) if let Some(word) = self.bits.get_mut(key as usize / 64) => {
                std::mem::replace(word, *word | 1 << (key % 64)) >> (key % 64) & 1 == 0
            }
            Key::Short(key) => {
                // Clearing the bits would cost a short list more than they save.
                if self.short.len() == 1 << 14 && self.bits.is_empty() {
                    self.bits = vec![0; DENSE as usize / 64];
                    std::mem::take(&mut self.short)
                        .into_iter()
                        .for_each(|key| _ = self.insert(Key::Short(key)));
                    return self.insert(Key::Short(key));
                }
                self.short.insert(key)
            }
            Key::Long(key) => self.long.insert(key),
        }
    }

    pub fn remove(&mut self, key: &Key) {
        match key {
            &Key::Short(key) if let Some(word) = self.bits.get_mut(key as usize / 64) => {
                *word &= !(1 << (key % 64))
            }
            Key::Short(key) => _ = self.short.remove(key),
            Key::Long(key) => _ = self.long.remove(key),
        }
    }
}
