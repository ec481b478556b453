//! Idea: sweep the vertices in (X, Y) order, which makes vertical edges ordinary. The sweep line
//! holds chains rather than edges: an edge's successor takes its place without a search, and only
//! a vertex that starts two chains needs one. Two neighbours are known to be in order on the line,
//! so one cross product, where the first of them ends, shows whether they meet.
//!
//! Cost: a radix sort, O(1) a vertex, and O(log N) and a short move within a block for each
//! chain. Keeping the list of blocks adds O((N / 32)^2) cheap steps.
//!
//! Tested against every pair of edges, and at full size on planted answers and mirror images.

mod line;

use hardcase_problems::polygon::{IsSimple, Path, Point};
use line::Line;

/// Shorter lists are not worth the counting tables of a radix sort.
const FEWEST_FOR_RADIX: usize = 256;
const VERTEX_BITS: usize = 16;
const COORDINATE_BITS: usize = 15;
const DIGIT_BITS: usize = 10;

pub fn solve(path: &Path) -> IsSimple {
    let events = sorted_events(path);
    let distinct = events.windows(2).all(|pair| pair[0] >> VERTEX_BITS != pair[1] >> VERTEX_BITS);
    path.len() >= 3 && distinct && sweep(path, &events)
}

fn sweep(path: &[Point], events: &[u64]) -> IsSimple {
    let last = path.len() - 1;
    let mut line = Line::new(path.len());
    let mut arriving = vec![0; path.len()];
    events.iter().all(|&event| {
        let vertex = usize::from(event as u16);
        let before = if vertex == 0 { last } else { vertex - 1 };
        let after = if vertex == last { 0 } else { vertex + 1 };
        let ahead = |other: usize| key(path[other]) > event >> VERTEX_BITS;
        match (ahead(before), ahead(after)) {
            (true, true) => line
                .open(path[vertex], [path[before], path[after]])
                .map(|chains| [arriving[before], arriving[after]] = chains)
                .is_some(),
            (false, false) => line.close(arriving[vertex]),
            (backwards, _) => {
                let next = if backwards { before } else { after };
                arriving[next] = arriving[vertex];
                line.extend(arriving[vertex], path[next])
            }
        }
    })
}

/// A number that orders points as the sweep meets them.
fn key(point: Point) -> u64 {
    (point.x as u64) << COORDINATE_BITS | point.y as u64
}

/// Each vertex's key above its number, in order.
fn sorted_events(path: &[Point]) -> Vec<u64> {
    let mut events: Vec<_> =
        path.iter().zip(0..).map(|(&point, vertex)| key(point) << VERTEX_BITS | vertex).collect();
    if events.len() < FEWEST_FOR_RADIX {
        events.sort_unstable();
        return events;
    }
    let mut spare = vec![0; events.len()];
    for shift in (VERTEX_BITS..VERTEX_BITS + 2 * COORDINATE_BITS).step_by(DIGIT_BITS) {
        let digit = |event: u64| (event >> shift) as usize % (1 << DIGIT_BITS);
        let mut places = [0_u32; 1 << DIGIT_BITS];
        for &event in &events {
            places[digit(event)] += 1;
        }
        let mut total = 0;
        for place in &mut places {
            total += std::mem::replace(place, total);
        }
        for &event in &events {
            let place = &mut places[digit(event)];
            spare[*place as usize] = event;
            *place += 1;
        }
        std::mem::swap(&mut events, &mut spare);
    }
    events
}
