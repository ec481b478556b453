//! Small things that are done to whole files.

use std::hash::BuildHasher;

use crate::source::derive_seed;

/// As UTF-8 with no byte-order mark. Bytes that have no such mark stay as they are.
pub fn decode(bytes: Vec<u8>) -> Vec<u8> {
    match encoding_rs::Encoding::for_bom(&bytes) {
        Some((encoding, _)) => encoding.decode_with_bom_removal(&bytes).0.into_owned().into(),
        None => bytes,
    }
}

/// With the spaces and line ends of a web page as plain ones, and without those of no width.
pub fn with_plain_spaces(text: Vec<u8>) -> Vec<u8> {
    let plain = |letter: char| match letter {
        '\u{200b}' | '\u{2060}' | '\u{feff}' => None,
        '\u{2028}' | '\u{2029}' => Some('\n'),
        _ if !letter.is_ascii() && letter.is_whitespace() => Some(' '),
        _ => Some(letter),
    };
    match str::from_utf8(&text) {
        Ok(words) if !words.is_ascii() => String::from_iter(words.chars().filter_map(plain)).into(),
        _ => text,
    }
}

/// A quick hash whose bits are all well mixed.
pub fn fingerprint(input: &[u8]) -> u64 {
    derive_seed(rustc_hash::FxBuildHasher.hash_one(input), 0)
}

/// Ends every line, the last one too, with `\n` alone.
pub fn with_unix_lines(text: &[u8]) -> Vec<u8> {
    let lines = text.split_inclusive(|&byte| byte == b'\n');
    let lines = lines.map(|line| line.strip_suffix(b"\n").unwrap_or(line));
    lines
        .flat_map(|line| line.strip_suffix(b"\r").unwrap_or(line).iter().chain(b"\n"))
        .copied()
        .collect()
}
