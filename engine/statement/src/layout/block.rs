//! A format block, which shows the input with names in place of values.

use super::{Count, Line, Part, Slot, slots, span};
use crate::formula::{Expr, Name, items};
use crate::markup::Kind;
use crate::sections::{Heading, Passage};

const MOST_LINES: usize = 60;

#[derive(Clone, Debug)]
enum Row {
    Line(Vec<Slot>),
    Dots,
    Repeat { count: Count, first: i128, body: Vec<Row> },
}

/// The items of a line that has nothing but names, numbers and dots.
pub fn row_of(line: &str) -> Option<Vec<Expr>> {
    let is_prose = !line.contains('$') && regex!(r"[a-z]{3} +[a-z]{2}").is_match(line);
    let row = items(&line.replace('$', " "))?;
    let words =
        row.iter().filter_map(Expr::name).filter(|it| it.base.len() > 1 && it.indexes.is_empty());
    (!is_prose && !row.is_empty() && words.count() < 3).then_some(row)
}

/// Each block of the input's section. Paragraphs that hold only names make one too.
fn blocks(passages: &[Passage]) -> Vec<Vec<Vec<Expr>>> {
    let (mut blocks, mut is_open) = (Vec::<Vec<_>>::new(), false);
    for passage in passages.iter().filter(|passage| passage.section == Heading::Input) {
        // Where a matrix starts with `a_{11}`, two characters are two indexes.
        let text = match regex!(r"_\{(?:00|11)\}").is_match(&passage.text) {
            true => regex!(r"_\{(\w)(\w)\}").replace_all(&passage.text, "_{$1,$2}"),
            false => (&*passage.text).into(),
        };
        let lines = text.lines().filter(|line| !line.trim().is_empty());
        let rows = lines.map(row_of).collect::<Option<Vec<_>>>().filter(|rows| {
            let is_bare = |row: &Vec<Expr>| {
                row.iter().any(|it| {
                    it.name().is_none_or(|it| it.base.len() < 3 || !it.indexes.is_empty())
                })
            };
            passage.kind == Kind::Verbatim
                || (passage.kind == Kind::Paragraph && rows.iter().all(is_bare))
        });
        let goes_on =
            std::mem::replace(&mut is_open, rows.is_some() && passage.kind == Kind::Paragraph);
        match (rows, blocks.last_mut()) {
            (Some(rows), Some(last)) if goes_on => last.extend(rows),
            (rows, _) => blocks.extend(rows),
        }
    }
    blocks.retain(|block| (1..=MOST_LINES).contains(&block.len()));
    blocks
}

pub fn read(passages: &[Passage]) -> Option<Vec<Part>> {
    let mut blocks = blocks(passages).into_iter().map(|block| rows(&block));
    let (first, mut parts) = (blocks.next()??, Vec::new());
    // A block that shows one line of the input is no picture of all of it.
    let prose =
        passages.iter().filter(|it| it.section == Heading::Input && it.kind != Kind::Verbatim);
    let before = prose.take_while(|it| row_of(&it.text).is_none()).next();
    if first.len() == 1 && before.is_some_and(|it| it.text.contains("first line")) {
        return None;
    }
    let mut later = Vec::from_iter(blocks.flatten());
    // A single kind of query may be shown in the story.
    let story = passages.iter().filter(|it| it.section == Heading::Legend && it.kind == Kind::Item);
    let shown = story.filter_map(|it| {
        slots(&row_of(regex!(r"^\s*`([^`]+)`").captures(&it.text)?.get(1)?.as_str())?)
    });
    if let ([], [only]) = (&later[..], &Vec::from_iter(shown)[..])
        && only.len() > 1
        && first.len() > 1
    {
        later.push(vec![Row::Line(only.clone())]);
    }
    later.reverse();
    flatten(&first, &mut later, &mut parts);
    // Such as a block with T alone, and then one for a case.
    if let ([Part::Line(_)], Some(case)) = (&parts[..], later.pop()) {
        parts.push(Part::Repeat { count: Count::Unknown, first: 1, is_sure: false });
        flatten(&case, &mut later, &mut parts);
    }
    Some(parts)
}

fn rows(block: &[Vec<Expr>]) -> Option<Vec<Row>> {
    let row = |items: &Vec<Expr>| match items.iter().all(Expr::is_dots) {
        true => Some(Row::Dots),
        false => slots(items).map(Row::Line),
    };
    let mut rows = block.iter().map(row).collect::<Option<Vec<_>>>()?;
    rows.dedup_by(|one, other| matches!((one, other), (Row::Dots, Row::Dots)));
    let dots =
        |rows: &[Row]| Vec::from_iter((0..rows.len()).filter(|&at| matches!(rows[at], Row::Dots)));
    // Inner loops have the shorter bodies, so they are folded first.
    while let Some((width, at)) =
        dots(&rows).into_iter().filter_map(|at| Some((period(&rows, at)?, at))).min()
    {
        fold(&mut rows, at, width)?;
    }
    if let Some(at) = dots(&rows).pop().filter(|&at| at + 1 == rows.len() && at > 0) {
        let repeats = |&width: &usize| {
            shape(&rows[at - width..at]) == shape(&rows[at - 2 * width..at - width])
        };
        let width = (1..=at / 2).find(repeats).unwrap_or(1);
        let body = rows[at - width..at].to_vec();
        rows.truncate(start(&rows, at, width));
        rows.push(Row::Repeat { count: Count::Unknown, first: 1, body });
    }
    dots(&rows).is_empty().then_some(rows)
}

fn shape(rows: &[Row]) -> String {
    // The rows of a triangle have one name, as often as may be.
    let bases = |slots: &[Slot]| {
        let mut bases =
            Vec::from_iter(slots.iter().flat_map(Slot::names).map(|name| name.base.clone()));
        bases.dedup();
        bases.join(" ")
    };
    let shapes = rows.iter().map(|row| match row {
        Row::Line(slots) => bases(slots) + ";",
        Row::Dots => ":".to_owned(),
        Row::Repeat { body, .. } => format!("({})", shape(body)),
    });
    shapes.collect()
}

/// How many rows after the dots at `at` are like those before them.
fn period(rows: &[Row], at: usize) -> Option<usize> {
    (1..=at.min(rows.len() - at - 1)).find(|&width| {
        let before = shape(&rows[at - width..at]);
        !before.contains(':') && before == shape(&rows[at + 1..=at + width])
    })
}

/// Where the first copy of the `width` rows before `at` is.
fn start(rows: &[Row], at: usize, width: usize) -> usize {
    let mut start = at - width;
    while start >= width && shape(&rows[start - width..start]) == shape(&rows[at - width..at]) {
        start -= width;
    }
    start
}

fn names(rows: &mut [Row]) -> Vec<&mut Name> {
    let names = rows.iter_mut().flat_map(|row| match row {
        Row::Line(slots) => Vec::from_iter(slots.iter_mut().flat_map(|slot| match slot {
            Slot::One(name) => std::slice::from_mut(name),
            Slot::List { names, .. } => names,
        })),
        Row::Dots => Vec::new(),
        Row::Repeat { body, .. } => names(body),
    });
    names.collect()
}

fn fold(rows: &mut Vec<Row>, at: usize, width: usize) -> Option<()> {
    let start = start(rows, at, width);
    let mut body = rows[at + 1..=at + width].to_vec();
    let mut spans = Vec::new();
    for (first, last) in names(&mut rows[start..start + width]).into_iter().zip(names(&mut body)) {
        if let Some((any, first, end)) = first.spanning(last) {
            *last = any;
            spans.extend(span(&first, end));
        }
    }
    let (count, first) = spans
        .into_iter()
        .next()
        .map_or((Count::Unknown, 1), |(count, first)| (Count::Of(count), first));
    rows.splice(start..=at + width, [Row::Repeat { count, first, body }]);
    Some(())
}

/// A line such as `case_i` stands for the next of the `later` blocks, which are last first.
fn flatten(rows: &[Row], later: &mut Vec<Vec<Row>>, parts: &mut Vec<Part>) {
    for row in rows {
        match row {
            Row::Line(slots) => {
                let stand_in = regex!(r"(?i)^(?:query|case|test|event|op)");
                let stands_in =
                    matches!(&slots[..], [Slot::One(it)] if stand_in.is_match(&it.base));
                match stands_in.then(|| later.pop()) {
                    Some(Some(block)) => flatten(&block, later, parts),
                    Some(None) => parts.push(Part::Line(Line::default())),
                    None => {
                        let slots = slots.iter().map(|slot| (slot.clone(), true)).collect();
                        parts.push(Part::Line(Line { slots, is_exact: true, ..Line::default() }));
                    }
                }
            }
            Row::Dots => {}
            Row::Repeat { count, first, body } => {
                parts.push(Part::Repeat { count: count.clone(), first: *first, is_sure: true });
                flatten(body, later, parts);
                parts.push(Part::End);
            }
        }
    }
}
