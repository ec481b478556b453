//! The largest square of a picture that is a gradient.

use std::ops::Range;
use std::time::Duration;

use hardcase_core::{Cases, Flaw, Reader, Rules, Total, Writer, halvings};

pub const LONGEST_SIDE: usize = 2_000;
/// In all the pictures of a file.
pub const MOST_PIXELS: u64 = 8_000_000;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Picture {
    pub rows: usize,
    pub columns: usize,
    /// Row by row.
    pub shades: Vec<u16>,
}

pub type Area = u32;

impl Picture {
    pub fn from_fn(
        rows: usize,
        columns: usize,
        mut shade: impl FnMut(usize, usize) -> u16,
    ) -> Self {
        let mut shades = Vec::with_capacity(rows * columns);
        for row in 0..rows {
            shades.extend((0..columns).map(|column| shade(row, column)));
        }
        Self { rows, columns, shades }
    }

    #[inline]
    pub fn row(&self, row: usize) -> &[u16] {
        &self.shades[row * self.columns..][..self.columns]
    }

    #[must_use]
    pub fn cropped(&self, rows: Range<usize>, columns: Range<usize>) -> Self {
        Self::from_fn(rows.len(), columns.len(), |i, j| self.row(rows.start + i)[columns.start + j])
    }

    #[must_use]
    pub fn recoloured(&self, recolour: impl Fn(u16) -> u16) -> Self {
        Self { shades: self.shades.iter().copied().map(recolour).collect(), ..*self }
    }
}

pub struct Gradient;

impl Rules for Gradient {
    type Case = Picture;
    type Answer = Area;

    const NAME: &'static str = "gradient";
    const CASES: Cases = Cases::Until { terminator: "0 0", most: 100 };
    const TOTAL: Option<Total<Picture>> = Some(Total {
        name: "the number of pixels in the file",
        most: MOST_PIXELS,
        of: |picture| picture.shades.len() as u64,
    });
    const TIME_LIMIT: Duration = Duration::from_secs(10);
    const MEMORY_LIMIT_MIB: u64 = 128;

    fn read(input: &mut Reader) -> Result<Picture, Flaw> {
        input.allow_extra_spaces();
        let rows = input.int("N", 1..=LONGEST_SIDE)?;
        let columns = input.int("M", 1..=LONGEST_SIDE)?;
        input.end_line()?;
        let mut shades = Vec::with_capacity(rows * columns);
        input.repeat("N", rows, |input| {
            let mut row = input.start_list("M");
            for _ in 0..columns {
                shades.push(input.int("a shade", 0..=u16::MAX)?);
                input.end_item(&mut row);
            }
            input.end_list(row);
            input.end_line()
        })?;
        Ok(Picture { rows, columns, shades })
    }

    fn write(picture: &Picture, out: &mut Writer) {
        out.line([picture.rows, picture.columns]);
        for row in 0..picture.rows {
            out.line(picture.row(row).iter().copied());
        }
    }

    fn write_answer(_: &Picture, &area: &Area, out: &mut Writer) {
        out.line([area]);
    }

    fn label(picture: &Picture, area: &Area) -> Option<&'static str> {
        Some(match area.isqrt() as usize {
            1 => "one pixel",
            side if side == picture.rows.min(picture.columns) => "as large as fits",
            _ => "in between",
        })
    }

    fn draw(picture: &Picture) -> Option<String> {
        let widest = picture.shades.iter().map(|&shade| usize::from(shade)).max()?;
        let width = 1 + widest.max(picture.columns).to_string().len();
        if picture.rows > 40 || picture.columns * width > 96 {
            return None;
        }
        let heading = String::from_iter((1..=picture.columns).map(|j| format!("{j:width$}")));
        let mut drawing = format!("    {heading}\n   +{}\n", "-".repeat(heading.len()));
        for row in 0..picture.rows {
            let shades = picture.row(row).iter().map(|shade| format!("{shade:width$}"));
            drawing += &format!("{:2} |{}\n", row + 1, String::from_iter(shades));
        }
        Some(drawing)
    }

    fn simplify(picture: &Picture, take: &mut dyn FnMut(Picture) -> bool) -> bool {
        let mut offer = |simpler: Picture| simpler != *picture && take(simpler);
        crops(picture).any(&mut offer)
            || RECOLOURINGS.iter().any(|recolour| offer(recolour(picture)))
            || flattenings(picture).any(offer)
    }
}

/// Cuts at a corner, which keep a square a square, and at an edge. The deepest come first.
fn crops(picture: &Picture) -> impl Iterator<Item = Picture> + use<'_> {
    const EDGES: [[usize; 4]; 8] = [
        [0, 1, 0, 1],
        [1, 0, 1, 0],
        [0, 1, 1, 0],
        [1, 0, 0, 1],
        [0, 1, 0, 0],
        [1, 0, 0, 0],
        [0, 0, 0, 1],
        [0, 0, 1, 0],
    ];
    let &Picture { rows, columns, .. } = picture;
    halvings(rows.max(columns) / 2)
        .flat_map(|depth| EDGES.map(|edges| edges.map(|cut| cut * depth)))
        .filter(move |[top, bottom, left, right]| top + bottom < rows && left + right < columns)
        .map(move |[top, bottom, left, right]| {
            picture.cropped(top..rows - bottom, left..columns - right)
        })
}

/// A gradient survives only if all its shades change together.
const RECOLOURINGS: [fn(&Picture) -> Picture; 3] = [ranked, darkened, softened];

/// Each shade becomes the number of darker shades in use.
fn ranked(picture: &Picture) -> Picture {
    let mut used = picture.shades.clone();
    used.sort_unstable();
    used.dedup();
    picture.recoloured(|shade| used.partition_point(|&other| other < shade) as u16)
}

fn darkened(picture: &Picture) -> Picture {
    let darkest = picture.shades.iter().copied().min().unwrap_or(0);
    picture.recoloured(|shade| shade - darkest)
}

/// Divides the shades by their common factor.
fn softened(picture: &Picture) -> Picture {
    fn gcd(a: u16, b: u16) -> u16 {
        if b == 0 { a } else { gcd(b, a % b) }
    }
    let factor = picture.shades.iter().copied().fold(0, gcd).max(1);
    picture.recoloured(|shade| shade / factor)
}

/// Takes away a steep ramp that rises from a corner or an edge, with no shade falling below 0.
fn flattenings(picture: &Picture) -> impl Iterator<Item = Picture> + use<'_> {
    const RAMPS: [(i32, i32); 8] =
        [(1, 1), (-1, -1), (1, -1), (-1, 1), (1, 0), (-1, 0), (0, 1), (0, -1)];
    RAMPS.into_iter().filter_map(|(down, across)| {
        let climb = |sign: i32, at: usize, length: usize| match sign {
            0 => 0,
            1 => at,
            _ => length - 1 - at,
        };
        let ramp = Picture::from_fn(picture.rows, picture.columns, |i, j| {
            (climb(down, i, picture.rows) + climb(across, j, picture.columns)) as u16
        });
        let pairs = || picture.shades.iter().zip(&ramp.shades);
        let steepest = pairs().filter_map(|(shade, &height)| shade.checked_div(height)).min()?;
        // One step is left where there are several, since the direction may be what matters.
        let slope = if steepest > 1 { steepest - 1 } else { steepest };
        let shades = pairs().map(|(shade, height)| shade - slope * height).collect();
        Some(Picture { shades, ..*picture })
    })
}
