//! Simulates the reading, and puts each letter where the reader looks next.

use hardcase_problems::encryption::{Ciphertext, Message};

pub const REACH: &str = "any message, up to about 500,000 characters in all";

pub fn solve(message: &Message) -> Ciphertext {
    let letters = message.text.iter().filter(|&&character| character != b' ');
    let length = letters.clone().count();
    let reading = (0..message.step).flat_map(|first| (first..length).step_by(message.step));
    let mut ciphertext = vec![0; length];
    for (position, letter) in reading.zip(letters) {
        ciphertext[position] = letter.to_ascii_uppercase();
    }
    ciphertext
}

/// Estimated nanoseconds.
pub fn steps(message: &Message) -> f64 {
    100.0 + 8.0 * (message.text.len() + message.step) as f64
}
