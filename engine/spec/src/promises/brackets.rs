//! Balanced brackets. Other characters do not count.

const PAIRS: [[u8; 2]; 4] = [*b"()", *b"[]", *b"{}", *b"<>"];

fn pair_of(character: u8) -> Option<[u8; 2]> {
    PAIRS.into_iter().find(|pair| pair.contains(&character))
}

pub fn holds(text: &[u8]) -> bool {
    let mut awaited = Vec::new();
    for &character in text {
        match pair_of(character) {
            Some([open, close]) if character == open => awaited.push(close),
            Some(_) if awaited.pop() != Some(character) => return false,
            _ => {}
        }
    }
    awaited.is_empty()
}

/// Changes only the brackets that must change. An odd one out becomes another of `members`, or goes.
pub fn balanced(mut text: Vec<u8>, members: &[u8]) -> Vec<u8> {
    let mut places = Vec::from_iter((0..text.len()).filter(|&at| pair_of(text[at]).is_some()));
    if places.len() % 2 == 1
        && let Some(last) = places.pop()
    {
        let other = members.iter().copied().find(|&member| pair_of(member).is_none());
        text.splice(last..=last, other);
    }
    let mut awaited = Vec::new();
    for (done, &at) in places.iter().enumerate() {
        let Some([open, close]) = pair_of(text[at]) else { continue };
        let closes = text[at] == close || awaited.len() == places.len() - done;
        text[at] = awaited.pop_if(|_| closes).unwrap_or_else(|| {
            awaited.push(close);
            open
        });
    }
    text
}
