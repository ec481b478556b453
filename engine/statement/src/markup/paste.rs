//! Text that was copied from a browser or a PDF, where formulas lose their shape.

use std::collections::BTreeSet;

use regex_lite::Captures;

use super::{Block, Kind, plain};
use crate::MOST_TEXT;
use crate::sections::{Heading, heading};

pub fn blocks(text: &str, readings: &mut Vec<String>) -> Result<Vec<Block>, String> {
    let text = String::from_iter(text.chars().map(upright));
    let text = regex!(r"(?mi)^(?:in|out)put\s*(?:standard (?:in|out)put|std(?:in|out))$|^Copy\n")
        .replace_all(&text, "");
    let mut blocks = split(&text);
    let prose = || blocks.iter().filter(|block| block.kind == Kind::Paragraph);
    if prose().map(|block| block.text.len()).sum::<usize>() > MOST_TEXT {
        return Err(crate::too_long());
    }
    let has_source = prose().any(|block| block.text.contains('≤') && block.text.contains(r"\le"));
    let is_doubled = prose()
        .flat_map(|block| block.text.split_whitespace())
        .any(|word| word.contains(['≤', '<']) && undoubled(word).is_some());
    let mut was_doubled = is_doubled || has_source;
    for block in blocks.iter_mut().filter(|block| block.kind == Kind::Paragraph) {
        let mut text = without_spelt_copies(&with_scripts(&block.text), &mut was_doubled);
        if has_source {
            text = only_sources(&text);
        } else if is_doubled {
            let halve = |word: &Captures| undoubled(&word[0]).unwrap_or(word[0].to_owned());
            text = regex!(r"\S+").replace_all(&text, halve).into_owned();
        }
        block.text = text;
    }
    if was_doubled {
        readings.push("formulas that appear twice are read once".to_owned());
    }
    let mut blocks = Vec::from_iter(blocks.into_iter().flat_map(paragraphs));
    restore_scripts(&mut blocks, readings);
    Ok(blocks)
}

/// Mathematical italics are letters, and all spaces are spaces.
fn upright(one: char) -> char {
    match u32::from(one) {
        code @ 0x1D400..=0x1D6A3 => {
            let place = ((code - 0x1D400) % 52) as u8;
            char::from(if place < 26 { b'A' + place } else { b'a' + place - 26 })
        }
        0x210E => 'h',
        0xA0 => ' ',
        _ => one,
    }
}

/// Into headings, samples, and the stretches of prose between them.
fn split(text: &str) -> Vec<Block> {
    let (mut blocks, mut are_samples) = (vec![Block::default()], false);
    for line in text.lines() {
        let last = blocks.len() - 1;
        let Block { kind, text } = &mut blocks[last];
        if let Some(found) = heading(line) {
            are_samples |= found == Heading::Samples;
            let is_sample = match found {
                Heading::Input | Heading::Output => are_samples,
                other => matches!(other, Heading::SampleInput | Heading::SampleOutput),
            };
            let next = if is_sample { Kind::Verbatim } else { Kind::Paragraph };
            blocks.extend([Block::new(Kind::Heading, line), Block::new(next, "")]);
        } else if *kind == Kind::Verbatim && !text.is_empty() && is_remark(line, text) {
            blocks.push(Block::new(Kind::Paragraph, line));
        } else if !text.is_empty() || !line.trim().is_empty() {
            text.extend([line, "\n"]);
        }
    }
    blocks
}

/// Whether `line` explains the sample before it, and is no part of it.
fn is_remark(line: &str, sample: &str) -> bool {
    let is_prose = |text| regex!(r"^[A-Z][a-z]*,? (?:\S+ )*?[a-z]{2,} ").is_match(text);
    (is_prose(line) && !is_prose(sample))
        || (sample.ends_with("\n\n") && regex!(r"^[A-Z].* ").is_match(line))
}

/// KaTeX puts each script on a line of its own, and marks a lowered one with a space of no width.
fn with_scripts(text: &str) -> String {
    let text = regex!(" \n([^\n ]+)\n\u{200b}\t?\n ").replace_all(text, "_{$1}");
    let fraction = regex!(" ?\n([^\n ]+)\n([^\n ]+)\n\u{200b}\t?\n ");
    let text = fraction.replace_all(&text, "($2)/($1)");
    let text = regex!(" \n([^\n ]+)\n ").replace_all(&text, "^{$1}");
    text.replace(['\u{200b}', '\u{2061}', '\u{2062}'], "")
}

/// Drops the copy of a formula that has one symbol on each line, before or after the other.
fn without_spelt_copies(text: &str, was_doubled: &mut bool) -> String {
    const MOST_SYMBOLS: usize = 80;
    let bare =
        |text: &str| text.replace(|one: char| one.is_whitespace() || "_^{}".contains(one), "");
    let lines = Vec::from_iter(text.lines());
    let (mut kept, mut last, mut at) = (String::new(), String::new(), 0);
    while at < lines.len() {
        let is_symbol = |line: &&&str| regex!(r"^(?:\d+|min|max|\S)$").is_match(line);
        let symbols = lines[at..].iter().take(MOST_SYMBOLS).take_while(is_symbol).count();
        let copy = (1..=symbols).rev().find(|&count| {
            let spelt = lines[at..at + count].concat();
            let next = lines.get(at + count).map(|line| bare(line)).unwrap_or_default();
            last.ends_with(&spelt) || next.starts_with(&spelt)
        });
        match copy {
            Some(count) => {
                if kept.ends_with(" \n") || last.ends_with(&lines[at..at + count].concat()) {
                    kept.pop();
                }
                (at, *was_doubled) = (at + count, true);
                last.clear();
                // What follows is the other copy, or goes on with the sentence.
                if let Some(line) = lines.get(at) {
                    kept.extend([line, "\n"]);
                    last = bare(line);
                }
            }
            None => {
                kept.extend([lines[at], "\n"]);
                last = bare(lines[at]);
            }
        }
        at += 1;
    }
    kept
}

/// KaTeX's text has each formula as symbols, as TeX, and as symbols again: `105` `10^5` `105`.
fn only_sources(text: &str) -> String {
    const MOST_BYTES: usize = 200;
    let letters = |text: &str| {
        regex!(r"\\(?:[A-Za-z]{2,5}\b)|[^A-Za-z0-9]").replace_all(text, "").into_owned()
    };
    let (mut kept, mut rest) = (String::new(), text);
    while let Some(first) = rest.chars().next() {
        let is_a_start = !kept.ends_with(char::is_alphanumeric);
        let word = rest.find(char::is_whitespace).unwrap_or(rest.len()).min(MOST_BYTES)
            * usize::from(is_a_start);
        let found = (1..=word).rev().find_map(|length| {
            let (symbols, after) = rest.split_at_checked(length)?;
            let near = &after[..after.floor_char_boundary(MOST_BYTES)];
            let ends = (1..near.len())
                .filter(|&at| near.get(at..).is_some_and(|it| it.starts_with(symbols)));
            let is_whole = |&at: &usize| !after[at + length..].starts_with(char::is_alphanumeric);
            let end = ends.filter(is_whole).find(|&at| {
                !letters(symbols).is_empty() && letters(&after[..at]) == letters(symbols)
            })?;
            Some((&after[..end], &after[end + length..]))
        });
        match found {
            Some((source, after)) => {
                kept.extend(["$", source, "$"]);
                rest = after;
            }
            None => {
                kept.push(first);
                rest = &rest[first.len_utf8()..];
            }
        }
    }
    kept
}

/// `(nn)` as `(n)`.
fn undoubled(word: &str) -> Option<String> {
    let ends = ["", ".", ",", ")", ").", "),", ";", ":", "-th", ");"];
    ["", "("].into_iter().flat_map(|start| ends.map(|end| (start, end))).find_map(|(start, end)| {
        let core = word.strip_prefix(start)?.strip_suffix(end)?;
        let (one, other) = core.split_at_checked(core.len() / 2)?;
        (one == other && one.contains(char::is_alphanumeric)).then(|| format!("{start}{one}{end}"))
    })
}

/// A line is a paragraph, unless a PDF has broken it in the middle of a sentence.
fn paragraphs(block: Block) -> Vec<Block> {
    if block.kind != Kind::Paragraph {
        return vec![block];
    }
    let mut blocks = Vec::<Block>::new();
    for line in block.text.lines() {
        let item = line.trim_start().strip_prefix(['•', '*', '-']).filter(|it| it.starts_with(' '));
        let is_open = |last: &&mut Block| {
            last.text.len() > 50 && regex!(r"[a-z]{2} .*[^.:!?\s]\s*$").is_match(&last.text)
        };
        match (item, blocks.last_mut().filter(is_open)) {
            (Some(item), _) => blocks.push(Block::new(Kind::Item, item)),
            (None, Some(last)) if !line.trim().is_empty() => last.text.extend([" ", line]),
            (None, _) => blocks.push(Block::new(Kind::Paragraph, line)),
        }
    }
    for block in &mut blocks {
        block.text = plain::mark(&block.text);
    }
    blocks
}

/// Where the text has no sign of a power or an index, `105` is 10^5 and `a1` is a_1.
fn restore_scripts(blocks: &mut [Block], readings: &mut Vec<String>) {
    let formula = regex!(r"\$[^$]+\$");
    let prose = blocks.iter().filter(|block| matches!(block.kind, Kind::Paragraph | Kind::Item));
    let all =
        String::from_iter(prose.flat_map(|it| formula.find_iter(&it.text)).map(|it| it.as_str()));
    let has_powers = all.contains(|one| "^⁰¹²³⁴⁵⁶⁷⁸⁹".contains(one));
    let indexed =
        regex!(r"\b([A-Za-z])(?:[01ij]|ij)\b").captures_iter(&all).map(|it| it[1].to_owned());
    let indexed = BTreeSet::from_iter(indexed.filter(|_| !all.contains('_')));
    let mut powers = BTreeSet::new();
    for block in blocks.iter_mut().filter(|it| matches!(it.kind, Kind::Paragraph | Kind::Item)) {
        let restored = formula.replace_all(&block.text, |found: &Captures| {
            let index =
                regex!(r"\b([A-Za-z])((?:\d+|ij|[A-Za-z])(?:,(?:\d|[A-Za-z])\b)?(?:[-−+]1\b)?)\b");
            let text =
                index.replace_all(&found[0], |it: &Captures| match indexed.contains(&it[1]) {
                    true => format!("{}_{{{}}}", &it[1], &it[2]),
                    false => it[0].to_owned(),
                });
            let power =
                regex!(r"(^|[^\d.,{])(?:(10)([3-9]|1[0-8]|[−-]\d)|(2)(3[012]|6[0234]))\b([.,]\d)?");
            let text = power.replace_all(&text, |it: &Captures| {
                let part = |at: usize| it.get(at).or(it.get(at + 2)).map_or("", |it| it.as_str());
                let is_meant = part(2) == "10" || &it[1] == "<" || found[0].contains("−1");
                let is_part = it.get(6).is_some_and(|next| next.as_str().starts_with('.'));
                if has_powers
                    || !is_meant
                    || is_part
                    || part(3).starts_with(['-', '−']) && !found[0].starts_with("$10")
                {
                    return it[0].to_owned();
                }
                powers.insert(format!("{0}{1} is read as {0}^{1}", part(2), part(3)));
                format!(
                    "{}{}^{{{}}}{}",
                    &it[1],
                    part(2),
                    part(3),
                    it.get(6).map_or("", |it| it.as_str())
                )
            });
            text.into_owned()
        });
        block.text = restored.into_owned();
    }
    readings.extend(powers);
}
