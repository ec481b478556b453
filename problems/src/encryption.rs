//! Arrange a message so that reading every Nth letter gives it back.

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Message {
    pub step: usize,
    /// Letters of either case, and spaces.
    pub text: Vec<u8>,
}

/// Capital letters.
pub type Ciphertext = Vec<u8>;
