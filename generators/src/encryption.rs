//! Messages, with steps on and around the number of letters and its divisors.

use hardcase_core::{Family, Plant, Relation, Size, Solve, Source, expect_same};
use hardcase_problems::encryption::{Ciphertext, Encryption, LARGEST_STEP, LONGEST_TEXT, Message};

pub const TINY_DOMAIN: &str = "N from 1 to 7, and 1 to 6 characters out of `A`, `b`, `C` and space";

pub const FAMILIES: &[Family<Encryption>] = &[
    Family {
        name: "longest-texts",
        defeats: "buffers of exactly 10,000, and building strings by copying",
        generate: |source| Some(full_length(source, 0)),
    },
    Family {
        name: "many-words",
        defeats: "reading one word, and erasing spaces one at a time",
        generate: |source| Some(full_length(source, 8)),
    },
    Family {
        name: "nearly-all-spaces",
        defeats: "counting spaces in the length, and N above the number of letters",
        generate: |source| Some(full_length(source, 15)),
    },
];

pub const PLANT: Option<Plant<Encryption>> = None;

pub const RELATIONS: &[Relation<Encryption>] =
    &[Relation { name: "decrypting the answer gives the message", holds: decrypts }];

pub fn generate(source: &mut Source) -> Option<Message> {
    let length = source.count(1..=longest(source));
    if source.size() == Size::Tiny {
        let text = source.repeat(length, |source| source.pick(b"AbC "));
        let step = source.int(1..=7);
        return (!text.trim_ascii().is_empty()).then_some(Message { step, text });
    }
    let spaces_in_16 = source.pick(&[0, 3, 3, 8, 14]);
    let text = text(source, length, spaces_in_16);
    let letters = text.iter().filter(|&&byte| byte != b' ').count();
    let step = match source.branch(4) {
        0 | 1 => source.even(1..=letters.min(LARGEST_STEP)),
        2 => (letters / source.int(1..=4) + source.even(0..=2)).saturating_sub(1),
        _ => source.int(1..=LARGEST_STEP),
    };
    Some(Message { step: step.clamp(1, LARGEST_STEP), text })
}

fn longest(source: &Source) -> usize {
    source.scale([6, 14, 300, LONGEST_TEXT])
}

fn full_length(source: &mut Source, spaces_in_16: u32) -> Message {
    Message {
        step: source.int(1..=LARGEST_STEP),
        text: text(source, longest(source), spaces_in_16),
    }
}

fn text(source: &mut Source, length: usize, spaces_in_16: u32) -> Vec<u8> {
    const LETTERS: &[u8; 52] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";
    let mut text = source.repeat(length, |source| match source.chance(spaces_in_16, 16) {
        true => b' ',
        false => LETTERS[source.even(0..=LETTERS.len() - 1)],
    });
    if text.trim_ascii().is_empty() {
        text[0] = b'A';
    }
    text
}

fn decrypts(
    message: &Message,
    ciphertext: &Ciphertext,
    _: Solve<Encryption>,
    _: &mut Source,
) -> Result<(), String> {
    let columns =
        (0..message.step).flat_map(|first| ciphertext.iter().skip(first).step_by(message.step));
    let letters = message.text.iter().filter(|&&byte| byte != b' ');
    expect_same(
        &String::from_iter(letters.map(|byte| char::from(byte.to_ascii_uppercase()))),
        &String::from_iter(columns.map(|&byte| char::from(byte))),
    )
}
