//! Mends a test's white space.

use hardcase_core::{Fault, decode};

use crate::MOST_BYTES_STUDIED;

/// With Unix line ends, single spaces, and no empty line at the end. If `spaces_are_data`, each
/// line stays as it is.
pub fn tidy(test: &[u8], spaces_are_data: bool) -> Result<String, Fault> {
    if test.len() > MOST_BYTES_STUDIED {
        let limit = MOST_BYTES_STUDIED >> 20;
        return Err(Fault::new(format!("a test is larger than the limit of {limit} MiB")));
    }
    let bytes = decode(test.to_vec());
    let is_text =
        |text: &String| !text.contains(|one: char| one.is_control() && !one.is_ascii_whitespace());
    let Some(text) = String::from_utf8(bytes).ok().filter(is_text) else {
        return Err(Fault::new("a test is not text").on(test));
    };
    let mut tidy = String::with_capacity(text.len() + 1);
    for line in text.lines() {
        if spaces_are_data {
            tidy += line;
        } else {
            let start = tidy.len();
            for word in line.split_ascii_whitespace() {
                tidy.extend([if tidy.len() > start { " " } else { "" }, word]);
            }
        }
        tidy.push('\n');
    }
    Ok(tidy)
}

pub fn lines(text: &str) -> Vec<&str> {
    text.trim_end_matches('\n').lines().collect()
}
