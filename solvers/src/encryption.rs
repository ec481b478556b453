//! Idea: write the letters down the columns of a table that is N wide.
//!
//! Cost: O(L), with no branch on spaces.
//!
//! Tested against a simulation of the reading, and by decrypting the answer.

use hardcase_problems::encryption::{Ciphertext, Message};

const LOWER_CASE_BIT: u8 = 0x20;

pub fn solve(message: &Message) -> Ciphertext {
    let mut capitals = vec![0; message.text.len()];
    let mut length = 0;
    for &byte in &message.text {
        capitals[length] = byte & !LOWER_CASE_BIT;
        length += usize::from(byte != b' ');
    }
    let (mut ciphertext, mut letters) = (vec![0; length], capitals.into_iter());
    for column in 0..message.step.min(length) {
        let places = ciphertext[column..].iter_mut().step_by(message.step);
        places.zip(&mut letters).for_each(|(place, letter)| *place = letter);
    }
    ciphertext
}
