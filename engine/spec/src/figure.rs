//! Pictures of the loops that stand for graphs, points and boards.

use hardcase_core::Figure;

use crate::program::{Content, Form, Loop, Program, Span, Step};

/// Past this many rows, columns or vertices, a picture says less than the text.
pub const LARGEST_DRAWN: usize = 40;

/// A loop as it was read.
pub struct Sketch<'p> {
    pub repeat: &'p Loop,
    pub rows: Vec<Span>,
    pub vertices: i128,
}

impl Sketch<'_> {
    pub fn figure(&self, program: &Program, input: &[u8]) -> Option<Figure> {
        let words = |row: &Span| {
            let text = String::from_utf8_lossy(&input[row.clone()]);
            text.split_whitespace().map(str::to_owned).collect::<Vec<_>>()
        };
        let rows: Vec<_> = self.rows.iter().map(words).collect();
        let is_named = |slot: usize, letter| program.variables[slot].name.starts_with(letter);
        match (&self.repeat.content, &self.repeat.body.steps[..]) {
            (Content::Edges(it), _) => graph(&rows, self.vertices, it.base, it.rules.directed),
            (_, [Step::Field(x), Step::Field(y), Step::EndLine, ..])
                if is_named(x.slot, ['x', 'X']) && is_named(y.slot, ['y', 'Y']) =>
            {
                points(&rows)
            }
            (_, [Step::Field(row), Step::EndLine]) if matches!(row.form, Form::Pattern(_)) => {
                board(
                    rows.iter()
                        .map(|row| row.join(" ").chars().map(String::from).collect())
                        .collect(),
                )
            }
            (_, [Step::Loop(_), Step::EndLine]) => board(rows),
            _ => None,
        }
    }
}

fn graph(rows: &[Vec<String>], vertices: i128, base: i128, directed: bool) -> Option<Figure> {
    let edge = |row: &Vec<String>| {
        let end = |at: usize| usize::try_from(row.get(at)?.parse::<i128>().ok()? - base).ok();
        Some(([end(0)?, end(1)?], row[2..].join(" ")))
    };
    let edges = rows.iter().map(edge).collect::<Option<_>>()?;
    let labels = (0..vertices).map(|vertex| (base + vertex).to_string());
    (vertices <= LARGEST_DRAWN as i128).then(|| Figure::graph(labels.collect(), edges, directed))
}

fn points(rows: &[Vec<String>]) -> Option<Figure> {
    let points = rows.iter().zip(1..).map(|(row, number): (_, usize)| {
        Some(([row.first()?.parse().ok()?, row.get(1)?.parse().ok()?], number.to_string()))
    });
    let points: Vec<_> = points.collect::<Option<_>>()?;
    (!points.is_empty()).then(|| Figure::Points { points, lines: Vec::new(), directed: false })
}

fn board(rows: Vec<Vec<String>>) -> Option<Figure> {
    let width = rows.first()?.len();
    let is_board =
        (1..=LARGEST_DRAWN).contains(&width) && rows.iter().all(|row| row.len() == width);
    is_board.then_some(Figure::Board { rows })
}
