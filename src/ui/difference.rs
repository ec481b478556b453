//! Two outputs, line against line.

use std::fmt::Write;

use hardcase_core::{Judgement, compare_tokens_by, printable};

use super::finding::{lines, omitted};
use super::{BAD, GOOD, HEADING};

const MOST_LINES: usize = 20;
const LINES_BEFORE: usize = 3;
/// Of a long line: what is shown before its first difference, and in all.
const LEAD: usize = 30;
const WIDTH: usize = 100;

fn tokens(line: &[u8]) -> impl Iterator<Item = &[u8]> {
    line.split(u8::is_ascii_whitespace).filter(|token| !token.is_empty())
}

fn window(line: &[u8], start: usize) -> String {
    let (start, end) = (start.min(line.len()), line.len().min(start + WIDTH));
    let dots = |is_cut| if is_cut { "..." } else { "" };
    format!("{}{}{}", dots(start > 0), printable(&line[start..end]), dots(end < line.len()))
}

/// Answers usually have a line for each question, so lines are compared by their number.
pub fn difference(expected: &[u8], actual: &[u8]) -> String {
    let [expected, actual] = [expected, actual]
        .map(|text| Vec::from_iter(lines(text.trim_ascii_end()).map(<[u8]>::trim_ascii_end)));
    let pair = |place: usize| [&expected, &actual].map(|lines| lines.get(place).copied());
    let is_same = |place: usize| matches!(pair(place), [Some(one), Some(other)] if tokens(one).eq(tokens(other)));
    let total = expected.len().max(actual.len());
    let first =
        (0..total).position(|place| !is_same(place)).unwrap_or(0).saturating_sub(LINES_BEFORE);
    let end = total.min(first + MOST_LINES);
    let mut shown = format!(
        "  {HEADING}output{HEADING:#}, {GOOD}- expected{GOOD:#} and {BAD}+ actual{BAD:#}:\n{}",
        omitted(first)
    );
    for place in first..end {
        let ([one, other], number, width) = (pair(place), place + 1, end.to_string().len());
        let shared = one
            .unwrap_or_default()
            .iter()
            .zip(other.unwrap_or_default())
            .take_while(|(a, b)| a == b)
            .count();
        if is_same(place) {
            let _ = writeln!(shown, "  {number:>width$} | {}", window(one.unwrap_or_default(), 0));
            continue;
        }
        let start = if shared + LEAD < WIDTH { 0 } else { shared - LEAD };
        for (line, style, sign) in [(one, GOOD, '-'), (other, BAD, '+')] {
            shown.extend(line.map(|line| {
                format!("  {number:>width$} {style}{sign} {}{style:#}\n", window(line, start))
            }));
        }
    }
    shown + &omitted(total - end)
}

/// The flag that would let `actual` pass.
pub fn near_miss(expected: &[u8], actual: &[u8]) -> Option<&'static str> {
    let passes = |same: &dyn Fn(&[u8], &[u8]) -> bool| {
        compare_tokens_by(actual, expected, |one, other| one == other || same(one, other))
            == Judgement::Right
    };
    let number = |token: &[u8]| str::from_utf8(token).ok()?.parse::<f64>().ok();
    let is_close = |one: &[u8], other: &[u8]| {
        let both =
            number(one).zip(number(other)).filter(|_| one.contains(&b'.') || other.contains(&b'.'));
        both.is_some_and(|(one, other)| (one - other).abs() <= 1e-4 * other.abs().max(1.0))
    };
    if actual.trim_ascii().is_empty() {
        Some("it printed nothing; if it writes NAME.out, give --files NAME")
    } else if passes(&|_, _| false) {
        None
    } else if passes(&<[u8]>::eq_ignore_ascii_case) {
        Some("only the letter case differs; if the judge allows that, give --ignore-case")
    } else {
        passes(&is_close).then_some("the numbers are close; if the judge allows an error, give --tolerance 1e-6 or the like")
    }
}
