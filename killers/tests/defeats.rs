//! Each killer against a plain version of what it should defeat, counted in steps.

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap, VecDeque};

use hardcase_core::{Size, Source};
use hardcase_killers::graphs::{self, Edge, Room};
use hardcase_killers::{arrays, grids, keys, numbers, points, strings, trees};

fn source() -> Source {
    Source::uniform(1, Size::Max)
}

const ROOM: Room =
    Room { vertices: 3_000, edges: 6_000, lightest: 1, heaviest: 1_000_000, is_directed: true };
const GRAPHS: [fn(Room, &mut Source) -> Vec<Edge>; 9] = [
    graphs::improving_hub,
    graphs::hub_with_decoys,
    graphs::narrow_grid,
    graphs::equal_paths,
    graphs::heaviest_path,
    graphs::negative_detours,
    graphs::many_augmentations,
    graphs::dense_layers,
    graphs::growing_unions,
];

fn adjacent(edges: &[Edge]) -> Vec<Vec<(usize, i64)>> {
    let mut lists = vec![Vec::new(); ROOM.vertices];
    edges.iter().for_each(|edge| lists[edge.from].push((edge.to, edge.weight)));
    lists
}

fn spfa(edges: &[Edge], small_first: bool) -> usize {
    let (lists, mut distance, mut queued) =
        (adjacent(edges), vec![i64::MAX; ROOM.vertices], vec![false; ROOM.vertices]);
    let (mut queue, mut steps) = (VecDeque::from([0]), 0);
    distance[0] = 0;
    while let Some(from) = queue.pop_front() {
        queued[from] = false;
        for &(to, weight) in &lists[from] {
            steps += 1;
            if distance[from] + weight < distance[to] {
                distance[to] = distance[from] + weight;
                match queue.front() {
                    _ if std::mem::replace(&mut queued[to], true) => {}
                    Some(&front) if small_first && distance[to] < distance[front] => {
                        queue.push_front(to)
                    }
                    _ => queue.push_back(to),
                }
            }
        }
    }
    steps
}

/// Up to a million steps.
fn dijkstra(edges: &[Edge], skips_stale: bool, tie: i64) -> usize {
    let (lists, mut distance) = (adjacent(edges), vec![i64::MAX / 2; ROOM.vertices]);
    let (mut heap, mut steps) = (BinaryHeap::from([Reverse((0, 0))]), 0);
    distance[0] = 0;
    while let Some(Reverse((own, from))) = heap.pop().filter(|_| steps < 1_000_000) {
        for &(to, weight) in &lists[from] {
            if !(skips_stale && own > distance[from]) {
                steps += 1;
                if distance[from] + weight < distance[to] + tie {
                    distance[to] = distance[from] + weight;
                    heap.push(Reverse((distance[to], to)));
                }
            }
        }
    }
    steps
}

#[test]
fn shortest_paths() {
    let hub = graphs::improving_hub(ROOM, &mut source());
    assert!(spfa(&hub, false) > 1_000_000 && dijkstra(&hub, false, 0) >= 1_000_000);
    assert!(dijkstra(&hub, true, 0) <= ROOM.edges);
    let mut decoys = graphs::hub_with_decoys(ROOM, &mut source());
    for _ in 0..2 {
        assert!(spfa(&decoys, true) > 300_000, "{}", spfa(&decoys, true));
        decoys.reverse();
    }
    assert!(spfa(&graphs::narrow_grid(ROOM, &mut source()), false) > 10 * ROOM.edges);
    assert!(dijkstra(&graphs::equal_paths(ROOM, &mut source()), true, 1) >= 1_000_000);
    let negative = graphs::negative_detours(Room { lightest: -1_000_000, ..ROOM }, &mut source());
    assert!(dijkstra(&negative, true, 0) >= 1_000_000);
}

#[test]
fn edmonds_karp_augments_far_more_often_than_there_are_arcs() {
    let room = Room { vertices: 100, edges: 1_000, ..ROOM };
    let edges = graphs::many_augmentations(room, &mut source());
    let sink = edges.iter().map(|edge| edge.to).max().unwrap();
    let (mut left, mut paths) = (vec![vec![0; sink + 1]; sink + 1], 0);
    edges.iter().for_each(|edge| left[edge.from][edge.to] += edge.weight);
    loop {
        let (mut before, mut queue) = (vec![None; sink + 1], VecDeque::from([0]));
        while let Some(from) = queue.pop_front() {
            for to in (1..=sink).filter(|&to| left[from][to] > 0) {
                queue.extend(before[to].is_none().then_some(to));
                before[to].get_or_insert(from);
            }
        }
        let path = Vec::from_iter(std::iter::successors(Some(sink), |&to| before[to]));
        let Some(flow) = path.windows(2).map(|arc| left[arc[1]][arc[0]]).min() else { break };
        for arc in path.windows(2) {
            left[arc[1]][arc[0]] -= flow;
            left[arc[0]][arc[1]] += flow;
        }
        paths += 1;
    }
    assert!(paths > 4 * room.edges, "{paths}");
}

#[test]
fn every_killer_keeps_to_any_room() {
    for (vertices, edges, heaviest) in (0..14).flat_map(|vertices| {
        (0..40).flat_map(move |edges| [1, 9, i64::MAX].map(|most| (vertices, edges, most)))
    }) {
        for make in GRAPHS {
            let made = make(Room { vertices, edges, heaviest, ..ROOM }, &mut source());
            assert!(made.len() <= edges);
            assert!(made.iter().all(|edge| edge.from != edge.to
                && edge.from.max(edge.to) < vertices
                && (1..=heaviest).contains(&edge.weight)));
        }
        let band = graphs::alternating_band([vertices, vertices / 2], edges);
        assert!(
            band.len() <= edges
                && band.iter().all(|&[left, right]| left < vertices && right < vertices / 2)
        );
        for make in [
            points::convex_position,
            points::collinear,
            points::vertical_line,
            points::on_the_border,
            points::nearly_collinear,
        ] {
            let most = heaviest.min(1 << 60) * vertices.min(1) as i64 + vertices as i64 * 3;
            let made = make(most, edges, &mut source());
            assert!(
                made.len() == edges
                    && made.as_flattened().iter().all(|own| (0..=most).contains(own)),
                "{most} {made:?}"
            );
        }
        for parent in [
            trees::root_n_chains,
            trees::binary,
            trees::wide,
            trees::broom,
            trees::comb,
            trees::long_spine,
        ] {
            assert!((1..edges).all(|vertex| parent(vertex, edges) < vertex));
        }
    }
}

#[test]
fn hashes_collide_on_words_that_differ() {
    let hash = |word: &[u8], base: u128, modulus: u128| {
        word.iter().fold(0, |hash, &letter| (hash * base + u128::from(letter)) % modulus)
    };
    let pair = [strings::thue_morse(3_000), strings::thue_morse_twin(3_000)];
    assert!(
        pair[0] != pair[1]
            && [3, 131, 1_000_003]
                .iter()
                .all(|&base| hash(&pair[0], base, 1 << 64) == hash(&pair[1], base, 1 << 64))
    );
    let text = strings::colliding_words(100_000);
    for (base, modulus) in [(31, 1_000_000_007), (131, 998_244_353), (19_260_817, 1_000_000_009)] {
        let mut pairs = text
            .chunks_exact(2 * strings::COLLIDING_LENGTH)
            .map(|both| both.split_at(strings::COLLIDING_LENGTH));
        assert!(
            pairs.any(|(one, other)| one != other
                && hash(one, base, modulus) == hash(other, base, modulus)),
            "{base}"
        );
    }
    assert_eq!(strings::fibonacci(13), b"abaababaabaab");
    assert_eq!([strings::zimin(7), strings::one_middle_difference(7, 0)], [b"abacaba", b"aaabaaa"]);
}

#[test]
fn numbers_are_what_they_are_called() {
    let factors = |mut number: u64| {
        let (mut all, mut divisor) = (Vec::new(), 2);
        while divisor * divisor <= number {
            if number.is_multiple_of(divisor) {
                all.push(divisor);
                number /= divisor;
            } else {
                divisor += 1;
            }
        }
        [all, vec![number]].concat()
    };
    assert!((2..20_000).all(|number| numbers::is_prime(number) == (factors(number).len() == 1)));
    let most = 1_000_000_000_000;
    assert_eq!(numbers::large_primes(most, 1), [999_999_999_989]);
    assert!(
        numbers::semiprimes(most, 3)
            .iter()
            .all(|&number| number <= most && factors(number)[0] > 800_000)
    );
    for number in numbers::carmichael(most, 20) {
        assert!(
            factors(number).len() > 2
                && factors(number).iter().all(|prime| (number - 1) % (prime - 1) == 0)
        );
    }
    assert!(
        numbers::strong_pseudoprimes(u64::MAX, 40).iter().all(|&number| !numbers::is_prime(number))
    );
    assert_eq!(numbers::divisors_of_bases(most, 3), [299_210_837, 407_521, 193]);
    assert_eq!(numbers::highly_composite(1_000_000_000, 1), [735_134_400]);
    assert_eq!(numbers::highly_composite(10_u64.pow(18), 1), [897_612_484_786_617_600]);
    let reserved = keys::for_reserved(most, 200_000);
    assert!(reserved.is_sorted() && reserved.iter().all(|key| key % 202_409 == 0));
    let oversized = keys::for_oversized(10_u64.pow(18), 200_000);
    assert!(oversized.iter().filter(|&key| key % 1_056_323 == 0).count() >= 50_000);
}

/// The values that its partitions go over.
fn quicksort(values: &mut [usize], takes_median: bool, is_stable: bool) -> usize {
    let Some(last) = values.len().checked_sub(1).filter(|&last| last > 0) else { return 0 };
    let mut three = [values[0], values[last / 2], values[last]];
    three.sort_unstable();
    let pivot = if takes_median { three[1] } else { values[last / 2] };
    let (mut left, mut right) = (0, last + 1);
    if is_stable {
        values.sort_by_key(|value| value.cmp(&pivot));
        right = values.iter().position(|&value| value == pivot).unwrap();
        left = right + 1;
    }
    while left < right {
        left += values[left..].iter().take_while(|&&value| value < pivot).count();
        right -= values[..right].iter().rev().take_while(|&&value| value > pivot).count();
        if left < right {
            values.swap(left, right - 1);
            (left, right) = (left + 1, right - 1);
        }
    }
    last + quicksort(&mut values[..right], takes_median, is_stable)
        + quicksort(&mut values[left..], takes_median, is_stable)
}

#[test]
fn quicksorts_take_quadratic_time() {
    for count in [999, 1_000] {
        assert!(quicksort(&mut arrays::against_middle_pivot(count), false, false) > 490_000);
        assert!(quicksort(&mut arrays::against_median_of_three(count), true, false) > 240_000);
        assert!(quicksort(&mut arrays::against_stable_median(count), true, true) > 240_000);
    }
}

#[test]
fn points_are_convex_or_all_but_collinear() {
    let cross = |a: [i64; 2], b: [i64; 2], c: [i64; 2]| {
        (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])
    };
    let hull = points::convex_position(1_000_000_000, 10_000, &mut source());
    assert!(hull.windows(3).all(|three| cross(three[0], three[1], three[2]) > 0));
    let close = points::nearly_collinear(2_000_000_000, 12, &mut source());
    let triples = close
        .iter()
        .flat_map(|&a| close.iter().map(move |&b| (a, b)))
        .flat_map(|(a, b)| close.iter().map(move |&c| (a, b, c)));
    let is_lost = |&(a, b, c): &([i64; 2], [i64; 2], [i64; 2])| {
        let [x, y, other_x, other_y] =
            [b[0] - a[0], b[1] - a[1], c[0] - a[0], c[1] - a[1]].map(|own| own as f64);
        cross(a, b, c) != 0 && x * other_y == y * other_x
    };
    assert!(triples.filter(is_lost).count() >= 8);
}

#[test]
fn a_maze_is_connected_and_long() {
    for size in
        (1..12).flat_map(|rows| (1..12).map(move |columns| [rows, columns])).chain([[40, 41]])
    {
        for (is_wall, is_long) in [
            (grids::snake as fn(_, _) -> bool, true),
            (grids::spiral, true),
            (grids::pillars, false),
        ] {
            let cells = (0..size[0]).flat_map(|row| (0..size[1]).map(move |column| [row, column]));
            let mut open = BTreeSet::from_iter(cells.filter(|&cell| !is_wall(cell, size)));
            assert!(open.contains(&size.map(|side| side - 1)) && open.remove(&[0, 0]));
            let (mut queue, mut furthest) = (VecDeque::from([([0_usize, 0_usize], 0)]), 0);
            while let Some(([row, column], distance)) = queue.pop_front() {
                let around = [
                    [row + 1, column],
                    [row, column + 1],
                    [row.wrapping_sub(1), column],
                    [row, column.wrapping_sub(1)],
                ];
                queue.extend(
                    around
                        .into_iter()
                        .filter(|cell| open.remove(cell))
                        .map(|cell| (cell, distance + 1)),
                );
                furthest = distance;
            }
            assert!(open.is_empty(), "{size:?}");
            assert!(size[0] < 40 || is_long == (furthest > 700));
        }
    }
}
