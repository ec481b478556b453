//! Pictures of inputs, as HTML and SVG.

use hardcase_harness::store::Picture;
use maud::{Markup, html};

use crate::ui::plain;

const SIDE: f64 = 180.0;
const MARGIN: f64 = 18.0;
const RADIUS: f64 = 9.0;

pub fn render(picture: &Picture) -> Markup {
    match picture {
        Picture::Points { points, lines, directed } => diagram(points, lines, *directed),
        Picture::Board(rows) => board(rows),
        Picture::Text(text) => super::block("Drawn", Some(text)),
    }
}

fn board(rows: &[Vec<String>]) -> Markup {
    let mut kinds: Vec<_> = rows.iter().flatten().collect();
    kinds.sort();
    kinds.dedup();
    // Steps of the golden angle keep any number of hues apart.
    let hue = |cell| (210 + 137 * kinds.partition_point(|&kind| kind < cell)) % 360;
    html! {
        table.board {
            @for row in rows {
                tr {
                    @for cell in row {
                        td style={ "background: hsl(" (hue(cell)) " 60% 85%)" } { (plain(cell)) }
                    }
                }
            }
        }
    }
}

fn diagram(
    points: &[([f64; 2], String)],
    lines: &[([usize; 2], String)],
    directed: bool,
) -> Markup {
    let range = |axis: usize| {
        let values = points.iter().map(|it| it.0[axis]);
        values.fold((f64::MAX, f64::MIN), |(lo, hi), it| (lo.min(it), hi.max(it)))
    };
    let (across, up) = (range(0), range(1));
    let scale = (SIDE - 2.0 * MARGIN) / (across.1 - across.0).max(up.1 - up.0).max(1e-9);
    let place = |&([x, y], _): &([f64; 2], String)| {
        [MARGIN + (x - across.0) * scale, SIDE - MARGIN - (y - up.0) * scale].map(f64::round)
    };
    html! {
        svg width=(SIDE) height=(SIDE) {
            @for (ends, label) in lines {
                @if let [Some(from), Some(to)] = ends.map(|end| points.get(end).map(place)) {
                    (line(from, to, label, directed))
                }
            }
            @for point in points {
                @let [x, y] = place(point);
                circle cx=(x) cy=(y) r=(RADIUS) {}
                text x=(x) y=(y + 4.0) { (plain(&point.1)) }
            }
        }
    }
}

fn line([x1, y1]: [f64; 2], [x2, y2]: [f64; 2], label: &str, directed: bool) -> Markup {
    let degrees = (y2 - y1).atan2(x2 - x1).to_degrees().round();
    html! {
        @if [x1, y1] == [x2, y2] {
            circle cx=(x1 + RADIUS) cy=(y1 - RADIUS) r=(RADIUS - 2.0) {}
        } @else if directed {
            @let place = format!("translate({x2} {y2}) rotate({degrees})");
            path.arrow d="M-9 0 l-8 4 v-8 z" transform=(place) {}
        }
        line x1=(x1) y1=(y1) x2=(x2) y2=(y2) {}
        text x=(x1.midpoint(x2)) y=(y1.midpoint(y2) - 4.0) { (plain(label)) }
    }
}
