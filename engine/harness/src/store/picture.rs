//! Pictures of an input.

use hardcase_core::{Figure, Subject};
use serde::{Deserialize, Serialize};

const MOST_PICTURES: usize = 4;
const LARGEST_DRAWN_INPUT: usize = 16 << 10;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Picture {
    Points { points: Vec<([f64; 2], String)>, lines: Vec<([usize; 2], String)>, directed: bool },
    Board(Vec<Vec<String>>),
    Text(String),
}

impl Picture {
    pub fn all_of(subject: &Subject, input: &[u8]) -> Vec<Self> {
        let Some(validator) =
            subject.validator.as_ref().filter(|_| input.len() <= LARGEST_DRAWN_INPUT)
        else {
            return Vec::new();
        };
        let figures = validator.figures(input).into_iter().filter_map(|figure| match figure {
            Figure::Points { points, lines, directed } => {
                Some(Self::Points { points, lines, directed })
            }
            Figure::Board { rows } => Some(Self::Board(rows)),
            _ => None,
        });
        let mut pictures: Vec<_> = figures.take(MOST_PICTURES).collect();
        if pictures.is_empty() {
            pictures.extend(validator.draw(input).map(Self::Text));
        }
        pictures
    }
}
