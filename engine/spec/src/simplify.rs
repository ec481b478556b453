//! Simpler words and characters. Numbers and lists are shrunk by the outline.

use std::collections::BTreeSet;

use crate::program::{Field, Form, Node, Span};

/// More single changes than this wait until the text is shorter.
const MOST_PLACES: usize = 200;

/// Offers `input` with simpler `texts` until `take` takes one.
pub fn simplify(
    input: &[u8],
    texts: &[(&Field, Span)],
    take: &mut dyn FnMut(Vec<u8>) -> bool,
) -> bool {
    if renamed(input, texts).is_some_and(|text| text.len() < input.len() && take(text)) {
        return true;
    }
    let mut places = Vec::new();
    let mut alphabet = BTreeSet::new();
    for (field, span) in texts {
        if let Form::Pattern(pattern) = &field.form {
            places.extend(span.clone());
            first_members(&pattern.root, &mut alphabet);
        } else if let Form::Long { .. } = field.form {
            places.extend(span.clone());
            alphabet.extend(b'0'..=b'9');
        }
    }
    let present = BTreeSet::from_iter(places.iter().map(|&at| input[at]));
    let mut rewrite = |places: &[usize], new: &dyn Fn(u8) -> u8| {
        let mut text = input.to_vec();
        places.iter().for_each(|&at| text[at] = new(text[at]));
        text.as_slice() < input && take(text)
    };
    let halves = (0..4).flat_map(|level| places.chunks(places.len().div_ceil(1 << level).max(1)));
    let stretches = halves.chain(places.chunks(1).filter(|_| places.len() <= MOST_PLACES));
    let pairs = present.iter().flat_map(|&old| alphabet.iter().map(move |&new| (old, new)));
    // Swapping two characters everywhere keeps which places are equal.
    let swap = |(old, new): (u8, u8)| {
        move |byte| {
            if byte == old {
                new
            } else if byte == new {
                old
            } else {
                byte
            }
        }
    };
    pairs.into_iter().any(|pair| rewrite(&places, &swap(pair)))
        || stretches
            .into_iter()
            .any(|stretch| alphabet.iter().any(|&new| rewrite(stretch, &|_| new)))
        || texts.iter().take(MOST_PLACES).any(|(field, span)| {
            let (token, mut options) = (&input[span.clone()], Vec::new());
            match &field.form {
                Form::Words(words) => options.extend(words.iter().map(String::as_bytes)),
                Form::Number { .. }
                    if let Some(point) = token.iter().position(|&byte| byte == b'.') =>
                {
                    options.extend((point..token.len()).map(|end| &token[..end]));
                }
                _ => {}
            }
            options.iter().any(|own| take([&input[..span.start], own, &input[span.end..]].concat()))
        })
}

/// Where rows refer to names, those can only change everywhere at once: to `a`, `b` and so on.
fn renamed(input: &[u8], texts: &[(&Field, Span)]) -> Option<Vec<u8>> {
    let references =
        texts.iter().filter(|(field, _)| field.names.is_some_and(|names| names.are_text));
    let names = BTreeSet::from_iter(references.map(|(_, span)| &input[span.clone()]));
    let letters =
        Vec::from_iter(BTreeSet::from_iter(names.iter().flat_map(|name| &name[1..]).copied()));
    let (names, base) = (Vec::from_iter(names), Some(letters.len()).filter(|&base| base > 1)?);
    let (mut text, mut done) = (Vec::new(), 0);
    for (_, span) in texts {
        let Ok(place) = names.binary_search(&&input[span.clone()]) else { continue };
        // The first character may have a class of its own.
        text.extend(&input[done..=span.start]);
        let digits = std::iter::successors(Some(place), |rest| Some(rest / base));
        text.extend(digits.take_while(|&rest| rest > 0).map(|rest| letters[rest % base]));
        done = span.end;
    }
    Some([&text, &input[done..]].concat())
}

/// The three simplest characters of each class.
fn first_members(node: &Node, members: &mut BTreeSet<u8>) {
    match node {
        Node::Literal(_) => {}
        Node::Class(class) => members.extend(class.members.iter().take(3)),
        Node::Sequence(nodes) | Node::Choice(nodes) => {
            nodes.iter().for_each(|node| first_members(node, members))
        }
        Node::Repeat { node, .. } => first_members(node, members),
    }
}
