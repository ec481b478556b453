//! Undoes what editors and shells do to a text file when they save it.

/// Turns UTF-16 into UTF-8, and drops a byte-order mark and a DOS end-of-file mark.
pub fn decode(mut bytes: Vec<u8>) -> Vec<u8> {
    match bytes[..] {
        [0xFF, 0xFE, ..] => bytes = from_utf16(&bytes[2..], u16::from_le_bytes),
        [0xFE, 0xFF, ..] => bytes = from_utf16(&bytes[2..], u16::from_be_bytes),
        [1..=127, 0, 1..=127, 0, ..] => bytes = from_utf16(&bytes, u16::from_le_bytes),
        [0, 1..=127, 0, 1..=127, ..] => bytes = from_utf16(&bytes, u16::from_be_bytes),
        _ => {}
    }
    while bytes.starts_with("\u{FEFF}".as_bytes()) {
        bytes.drain(..3);
    }
    bytes.pop_if(|last| *last == 0x1A);
    bytes
}

fn from_utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Vec<u8> {
    let (pairs, odd) = bytes.as_chunks::<2>();
    char::decode_utf16(pairs.iter().map(|&pair| unit(pair)))
        .map(|decoded| decoded.unwrap_or(char::REPLACEMENT_CHARACTER))
        .chain(odd.iter().map(|_| char::REPLACEMENT_CHARACTER))
        .collect::<String>()
        .into_bytes()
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
