//! The structure of a text that no reader has described, guessed from the habits of contest
//! formats. A wrong guess only costs a candidate that the validator refuses.

use std::ops::Range;

use super::edit::Edit;
use crate::text::{List, NO_LIMIT, Number, Outline};

/// A line with more tokens than this is data, not a header.
const LONGEST_HEADER: usize = 5;
/// Blind edits grow with the square of the text, so they wait until it is this short.
const FEW_TOKENS: usize = 80;

struct Line {
    /// With its newline.
    span: Range<usize>,
    tokens: Vec<Range<usize>>,
}

struct Text<'a> {
    bytes: &'a [u8],
    lines: Vec<Line>,
}

impl<'a> Text<'a> {
    fn new(bytes: &'a [u8]) -> Self {
        let offset = |part: &[u8]| part.as_ptr().addr() - bytes.as_ptr().addr();
        let span = |part: &[u8]| offset(part)..offset(part) + part.len();
        let lines = bytes.split_inclusive(|&byte| byte == b'\n').map(|line| {
            let tokens = line.split(u8::is_ascii_whitespace).filter(|token| !token.is_empty());
            Line { span: span(line), tokens: tokens.map(span).collect() }
        });
        Self { bytes, lines: lines.collect() }
    }

    fn number(&self, span: &Range<usize>) -> Option<Number> {
        let token = str::from_utf8(&self.bytes[span.clone()]).ok().filter(|it| it.len() < 30)?;
        let places = token.split_once('.').map_or(0, |(_, fraction)| fraction.len());
        let value: i128 =
            if places == 0 { token.parse() } else { token.replacen('.', "", 1).parse() }.ok()?;
        let digits = token.trim_start_matches('-').as_bytes();
        // `0110` is a row of a grid.
        let is_plain = !matches!(digits, [b'0', b'0'..=b'9', ..]);
        let (lo, hi) = (if value < 0 { -NO_LIMIT } else { 0 }, NO_LIMIT);
        is_plain.then_some(Number {
            span: span.clone(),
            value,
            lo,
            hi,
            places,
            may_be_short: false,
            field: 0,
        })
    }

    /// The numbers of a line that could count something.
    fn counts(&self, line: usize) -> Vec<Number> {
        let tokens = self.lines[line]
            .tokens
            .iter()
            .filter(|_| self.lines[line].tokens.len() <= LONGEST_HEADER);
        let plausible =
            |it: &Number| it.places == 0 && (1..=self.bytes.len() as i128).contains(&it.value);
        tokens.filter_map(|token| self.number(token)).filter(plausible).collect()
    }

    /// The tokens of a line, or the characters of its only token, if one of `counts` counts them.
    fn list_in(&self, line: usize, counts: &[Number]) -> Option<List> {
        let Line { span, tokens } = &self.lines[line];
        let counting =
            |length: usize| counts.iter().rfind(|count| count.value == length as i128).cloned();
        if let [word] = &tokens[..]
            && let Some(count) = counting(word.len()).filter(|_| word.len() > 1)
        {
            return Some(List { count: Some(count), bounds: (word.start..=word.end).collect() });
        }
        let count = counting(tokens.len())
            .or_else(|| counting(tokens.len() + 1).filter(|_| tokens.len() > 2))?;
        let bounds = [span.start].into_iter().chain(tokens.iter().map(|token| token.end));
        Some(List { count: Some(count), bounds: bounds.collect() })
    }

    fn list_of(&self, lines: impl Iterator<Item = usize>, count: Option<Number>) -> List {
        let start = |line: usize| self.lines.get(line).map_or(self.bytes.len(), |it| it.span.start);
        List { count, bounds: lines.map(start).collect() }
    }

    /// Takes the lines after `header` that its numbers account for, and gives the next line.
    fn explain(&self, header: usize, lists: &mut Vec<List>) -> usize {
        let counts = self.counts(header);
        let (mut unused, mut next) = (counts.clone(), header + 1);
        while next < self.lines.len() {
            let alike = |rows: usize| {
                let rows = self.lines.get(next..next + rows).unwrap_or_default();
                rows.len() > 1 && rows.iter().all(|row| row.tokens.len() == rows[0].tokens.len())
            };
            let find = |fits: &dyn Fn(usize) -> bool, fewer: usize| {
                let place = unused.iter().position(|count| fits(count.value as usize - fewer))?;
                Some((place, unused[place].value as usize - fewer))
            };
            let array = self
                .list_in(next, &counts)
                .filter(|list| list.bounds.len() > 2 || next == header + 1);
            let rows = find(&alike, 0).or_else(|| match array {
                Some(_) => None,
                // A tree has one edge fewer, and queries need not be alike.
                None => {
                    find(&alike, 1).or_else(|| find(&|rows| next + rows == self.lines.len(), 0))
                }
            });
            if let Some((place, rows)) = rows {
                let count = unused.remove(place);
                let others: Vec<_> =
                    counts.iter().filter(|other| **other != count).cloned().collect();
                let widths = if others.is_empty() { &counts } else { &others };
                let is_grid =
                    self.lines[next].tokens.len() != 2 || widths.iter().any(|it| it.value == 2);
                lists.extend(
                    (next..next + rows)
                        .filter(|_| is_grid)
                        .filter_map(|row| self.list_in(row, widths)),
                );
                lists.push(self.list_of(next..=next + rows, Some(count)));
                next += rows;
            } else if let Some(array) = array {
                lists.push(array);
                next += 1;
            } else {
                break;
            }
        }
        next
    }

    /// A first line with one number often counts the tests that follow.
    fn tests(&self) -> Option<(Vec<List>, Vec<usize>)> {
        let [count] = &self.counts(0)[..] else { return None };
        let (mut lists, starts) = self.blocks(1);
        let (blocks, tests) = (starts.len() - 1, count.value as usize);
        // With no list inside, they are just rows.
        let fits = self.lines[0].tokens.len() == 1 && blocks % tests == 0 && blocks / tests <= 3;
        (fits && !lists.is_empty()).then(|| {
            lists.push(
                self.list_of(starts.iter().copied().step_by(blocks / tests), Some(count.clone())),
            );
            (lists, starts)
        })
    }

    /// The lists from line `first` on, and the line that each header is on, and then the end.
    fn blocks(&self, first: usize) -> (Vec<List>, Vec<usize>) {
        let (mut lists, mut starts) = (Vec::new(), vec![first]);
        while let Some(&header) = starts.last().filter(|&&header| header < self.lines.len()) {
            starts.push(self.explain(header, &mut lists));
        }
        (lists, starts)
    }

    /// Numbers in the same column of like lines are one field. If none passes the header's first
    /// number, they are taken for labels.
    fn add_numbers(&self, block: Range<usize>, outline: &mut Outline) {
        let mut numbers = Vec::new();
        for line in block.clone() {
            let tokens = &self.lines[line].tokens;
            let width = tokens.len().min(LONGEST_HEADER + 1);
            for (column, token) in tokens.iter().enumerate() {
                let column = if width > LONGEST_HEADER { 0 } else { column };
                let field = usize::from(line == block.start) * 64 + width * 8 + column;
                numbers.extend(self.number(token).map(|number| (field, number)));
            }
        }
        let mut extremes = [(i128::MAX, i128::MIN); 128];
        for (field, number) in &numbers {
            extremes[*field] =
                (extremes[*field].0.min(number.value), extremes[*field].1.max(number.value));
        }
        let size = self.counts(block.start).first().map_or(0, |count| count.value);
        for (field, mut number) in numbers {
            let (least, greatest) = extremes[field];
            if field < 64 && least >= 0 {
                number.lo = least.min(1);
                number.hi = if greatest <= size { size } else { number.hi };
            }
            outline.add_number(&field.to_string(), number);
        }
    }
}

pub fn guess_outline(input: &[u8]) -> Outline {
    let (text, mut outline) = (Text::new(input), Outline::default());
    if text.lines.is_empty() {
        return outline;
    }
    let (mut lists, starts) = text.tests().unwrap_or_else(|| text.blocks(0));
    for block in [&[0], &starts[..]].concat().windows(2).filter(|block| block[0] < block[1]) {
        text.add_numbers(block[0]..block[1], &mut outline);
    }
    if lists.is_empty() {
        lists.push(text.list_of(0..=text.lines.len(), None));
        lists.extend(text.lines.iter().filter(|line| line.tokens.len() > LONGEST_HEADER).map(
            |line| {
                let ends = line.tokens.iter().map(|token| token.end);
                List { count: None, bounds: [line.span.start].into_iter().chain(ends).collect() }
            },
        ));
    }
    outline.lists = lists;
    outline
}

/// Offers edits that need no understanding of the format, until `take` takes one: parts of words
/// and, in a short text, lines or tokens, each dropped with or without lowering an earlier number.
pub fn simplify_blindly(input: &[u8], take: &mut dyn FnMut(Vec<u8>) -> bool) -> bool {
    let text = Text::new(input);
    let tokens = || text.lines.iter().flat_map(|line| &line.tokens);
    let is_word = |token: &&Range<usize>| token.len() > 1 && text.number(token).is_none();
    let mut cuts: Vec<(Range<usize>, i128)> = Vec::new();
    for word in tokens().filter(is_word).take(20) {
        let lengths = crate::halvings(word.len() / 2);
        let parts = lengths.flat_map(|length| {
            (word.start..=word.end - length).step_by(length).map(move |at| at..at + length)
        });
        cuts.extend(parts.take(60).map(|part| (part, 0)));
    }
    if tokens().count() <= FEW_TOKENS {
        for length in (1..text.lines.len().min(7)).rev() {
            cuts.extend(
                text.lines
                    .windows(length)
                    .map(|lines| (lines[0].span.start..lines[length - 1].span.end, 1)),
            );
        }
        let pairs = text.lines.iter().flat_map(|line| line.tokens.windows(2));
        cuts.extend(
            pairs.flat_map(|pair| {
                [(pair[0].start..pair[1].start, 1), (pair[0].end..pair[1].end, 1)]
            }),
        );
    }
    let counts: Vec<_> =
        (0..text.lines.len().min(FEW_TOKENS)).flat_map(|line| text.counts(line)).collect();
    let by_cutting = cuts.into_iter().any(|(cut, fall)| {
        let earlier = || counts.iter().filter(|count| fall > 0 && count.span.end <= cut.start);
        let lowered = earlier().take(3).chain(earlier().skip(3).last()).map(Some);
        lowered.chain([None]).any(|count| {
            let mut edit = Edit::default();
            edit.delete(cut.clone());
            count.into_iter().for_each(|count| edit.set(count, count.value - fall));
            take(edit.apply(input))
        })
    });
    by_cutting || (input.len() <= 200 && lower_letters(input, take))
}

fn lower_letters(input: &[u8], take: &mut dyn FnMut(Vec<u8>) -> bool) -> bool {
    input.iter().filter(|byte| byte.is_ascii_alphabetic()).any(|&letter| {
        let first = if letter.is_ascii_lowercase() { b'a' } else { b'A' };
        (first..letter.min(first + 3)).any(|lower| {
            take(input.iter().map(|&it| if it == letter { lower } else { it }).collect())
        })
    })
}

/// One space between tokens, `\n` after each line, and no empty line at the end.
pub fn tidy_white_space(input: &[u8]) -> Vec<u8> {
    let lines = input.trim_ascii_end().split(|&byte| byte == b'\n').map(|line| {
        let tokens: Vec<_> =
            line.split(u8::is_ascii_whitespace).filter(|token| !token.is_empty()).collect();
        [tokens.join(&b' '), vec![b'\n']].concat()
    });
    lines.flatten().collect()
}
