//! The report's pictures, as SVG.

use hardcase_core::Figure;
use maud::{Markup, html};

const SIDE: f64 = 180.0;
const MARGIN: f64 = 18.0;

/// From none at the first moment to the most that was reached, which never falls.
pub fn coverage(points: &[(u64, u64)]) -> Markup {
    let mut points = points.to_vec();
    points.sort_unstable();
    let (first, last) = (points.first().map_or(0, |it| it.0), points.last().map_or(0, |it| it.0));
    let most = points.iter().map(|it| it.1).max().unwrap_or(0).max(1);
    let line = points.iter().scan(0, |reached, &(time, edges)| {
        *reached = edges.max(*reached);
        let x = 200.0 * (time - first) as f64 / (last - first).max(1) as f64;
        Some(format!(" H{x:.1} V{:.1}", 21.0 - 20.0 * *reached as f64 / most as f64))
    });
    html! { svg width="200" height="22" { title { (last - first) " s" } path.curve d={ "M0 21" (String::from_iter(line)) " H200" } {} } }
}

pub fn figure(figure: &Figure) -> Markup {
    let range = |axis: usize| {
        figure
            .points
            .iter()
            .map(|it| it.0[axis])
            .fold((f64::MAX, f64::MIN), |(lo, hi), it| (lo.min(it), hi.max(it)))
    };
    let (across, up) = (range(0), range(1));
    let scale = (SIDE - 2.0 * MARGIN) / (across.1 - across.0).max(up.1 - up.0).max(1e-9);
    let place = |point: usize| {
        let [x, y] = figure.points[point].0;
        [MARGIN + (x - across.0) * scale, SIDE - MARGIN - (y - up.0) * scale].map(f64::round)
    };
    html! {
        svg width=(SIDE) height=(SIDE) {
            @for (ends, label) in &figure.lines {
                @let [[x1, y1], [x2, y2]] = ends.map(place);
                line x1=(x1) y1=(y1) x2=(x2) y2=(y2) {}
                text x=(x1.midpoint(x2)) y=(y1.midpoint(y2) - 4.0) { (label) }
            }
            @for (point, (_, label)) in figure.points.iter().enumerate() {
                @let [x, y] = place(point);
                circle cx=(x) cy=(y) r="9" {}
                text x=(x) y=(y + 4.0) { (label) }
            }
        }
    }
}
