//! The text that is being made, and what `MATCH` and `ISEOF` have promised about its next byte.

use crate::pattern::Bytes;
use crate::state::Ahead;

#[derive(Clone, Copy)]
pub struct Promise {
    pub bytes: Bytes,
    pub may_end: bool,
}

impl Promise {
    const NONE: Self = Self { bytes: Bytes::ALL, may_end: true };
}

pub struct Output {
    pub text: Vec<u8>,
    pub next: Promise,
}

impl Output {
    pub fn new() -> Self {
        Self { text: Vec::new(), next: Promise::NONE }
    }

    /// False if that would break the promise.
    #[inline]
    pub fn write(&mut self, bytes: &[u8]) -> bool {
        let Some(&first) = bytes.first() else { return true };
        self.text.extend_from_slice(bytes);
        std::mem::replace(&mut self.next, Promise::NONE).bytes.has(first)
    }

    /// Promises that what comes next is `within`, or that it is not.
    fn decide(&mut self, within: Promise, wish: bool) -> bool {
        let narrowed = |answer: bool| Promise {
            bytes: self.next.bytes.shared_with(if answer {
                within.bytes
            } else {
                within.bytes.opposite()
            }),
            may_end: self.next.may_end && within.may_end == answer,
        };
        let wished = narrowed(wish);
        let answer = wish == (wished.may_end || wished.bytes != Bytes::default());
        self.next = narrowed(answer);
        answer
    }
}

impl Ahead for Output {
    fn is_end(&mut self, wish: bool) -> bool {
        self.decide(Promise { bytes: Bytes::default(), may_end: true }, wish)
    }

    fn is_one_of(&mut self, bytes: &[u8], wish: bool) -> bool {
        self.decide(Promise { bytes: bytes.iter().copied().collect(), may_end: false }, wish)
    }
}
