//! The known killers as families: which apply to a spec, and what each defeats.

use hardcase_core::Source;
use hardcase_killers::graphs::{self, Edge, Room};
use hardcase_killers::points::{self, Point};
use hardcase_killers::strings::{self, COLLIDING_LENGTH, Probe};
use hardcase_killers::{arrays, grids, keys, numbers, trees};

use super::field_roles::{FieldRoles, Shape};
use crate::program::Slot;

/// Below this, a number is too small for its arithmetic to be costly.
pub const LARGE: i128 = 100_000;
/// What these three shapes defeat.
pub const PATH: &str = "deep recursion, and walking up to the root";
pub const STAR: &str = "work for each pair of a vertex's neighbours";
pub const CATERPILLAR: &str = "shortcuts for paths and for stars alone";
/// Below this, a list is too short for its order to matter.
const LONG: i128 = 1_000;

#[derive(Clone, Copy, Debug)]
pub enum Killer {
    Network(fn(Room, &mut Source) -> Vec<Edge>),
    Matching,
    CompleteGraph,
    Tree(fn(usize, usize) -> usize),
    /// A path whose labels are in order, with whether its values rise along it.
    Slope(bool),
    /// With whether the later of two equally long texts is the one searched in.
    Word(Word, bool),
    Grid(fn([usize; 2], [usize; 2]) -> bool),
    Numbers(fn(u64, usize) -> Vec<u64>),
    Keys(fn(u64, usize) -> Vec<u64>),
    Ranks(fn(usize) -> Vec<usize>),
    SquareRoots,
    Points(fn(i64, usize, &mut Source) -> Vec<Point>),
}

#[derive(Clone, Copy, Debug)]
pub struct Word {
    /// Of a length. Number 0 is searched in, and the others are searched for.
    pub text: fn(usize, usize) -> Vec<u8>,
    /// The length of those others, from that of the first.
    pub needle: fn(usize) -> usize,
    /// The most texts in a list, so that each can be long.
    pub rows: i128,
    pub probe: fn(usize, &mut Source) -> Probe,
}

type Entry = (String, Killer, &'static str);

pub fn killers(field_roles: &FieldRoles) -> Vec<Entry> {
    let mut all = Vec::new();
    let mut add = |name: &str, killer, defeats| all.push((name.to_owned(), killer, defeats));
    let kinds: [fn(&FieldRoles, Add); 8] = [
        of_graphs,
        of_trees,
        of_grids,
        of_words,
        of_points,
        of_numbers,
        of_arrays,
        of_dense_graphs,
    ];
    kinds.into_iter().for_each(|kind| kind(field_roles, &mut add));
    all
}

type Add<'a> = &'a mut dyn FnMut(&str, Killer, &'static str);

fn of_graphs(field_roles: &FieldRoles, add: Add) {
    let graphs = || field_roles.networks().filter(|(_, own)| !own.is_tree).map(|(_, own)| own);
    let mut network = |name, make, defeats| add(name, Killer::Network(make), defeats);
    let weighted = graphs().find_map(|own| Some((own, own.weight?)));
    if let Some((own, weight)) = weighted {
        network(
            "improving-hub",
            graphs::improving_hub,
            "SPFA, and Dijkstra with no check for stale entries",
        );
        network(
            "hub-with-decoys",
            graphs::hub_with_decoys,
            "SPFA with small labels first or large ones last",
        );
        network("narrow-grid", graphs::narrow_grid, "SPFA, in any order of the edges");
        if own.rules.directed && field_roles.least[weight] < -100 {
            network("negative-detours", graphs::negative_detours, "Dijkstra with negative arcs");
        }
        if field_roles.greatest[own.ends[0]] <= 20_000 {
            network(
                "many-augmentations",
                graphs::many_augmentations,
                "Edmonds-Karp, and Dinic with no current arc",
            );
            network("dense-layers", graphs::dense_layers, "Ford-Fulkerson");
        }
    }
    if graphs().next().is_some() {
        network(
            "equal-paths",
            graphs::equal_paths,
            "relaxing on a tie, marking late, and trying a dead end twice",
        );
    }
    if field_roles.networks().any(|(_, own)| own.weight.is_some() || !own.is_tree) {
        network(
            "heaviest-path",
            graphs::heaviest_path,
            "a small infinity, deep recursion, and Bellman-Ford's early exit",
        );
    }
    if field_roles.networks().next().is_some() {
        network(
            "growing-unions",
            graphs::growing_unions,
            "union-find with no ranks, and merging large into small",
        );
    }
    if graphs().any(|own| own.weight.is_none())
        || field_roles.rows.iter().any(|row| matches!(row.shape, Shape::Pairs(_)))
    {
        add("alternating-band", Killer::Matching, "Kuhn's matching");
    }
}

fn of_trees(field_roles: &FieldRoles, add: Add) {
    // A declared graph has these as the shapes of its spanning tree.
    if field_roles.networks().next().is_some()
        && field_roles.networks().all(|(_, own)| !own.is_declared)
    {
        add("path", Killer::Tree(|vertex, _| vertex - 1), PATH);
        add("star", Killer::Tree(|_, _| 0), STAR);
        add("caterpillar", Killer::Tree(|vertex, _| (vertex - 1) & !1), CATERPILLAR);
    }
    if field_roles.has_a_tree() {
        add("two-arms", Killer::Tree(trees::two_arms), "climbing from only one end of a query");
        add(
            "rising-path",
            Killer::Slope(true),
            "walking up to the nearest greater value, and labels taken for depths",
        );
        if field_roles.contents().next().is_some() {
            add("falling-path", Killer::Slope(false), "walking up to the nearest smaller value");
        }
        add(
            "root-n-chains",
            Killer::Tree(trees::root_n_chains),
            "square-root methods, and chains chosen by depth",
        );
        add(
            "binary-tree",
            Killer::Tree(trees::binary),
            "too few levels for light edges or centroids",
        );
        add("wide-tree", Killer::Tree(trees::wide), "a split into high and low degrees");
        add("long-spine", Killer::Tree(trees::long_spine), "too few levels of jumps");
        add("broom", Killer::Tree(trees::broom), "walking up from each leaf");
        add(
            "comb",
            Killer::Tree(trees::comb),
            "taking the first or the last child for the heavy one",
        );
    }
}

fn of_grids(field_roles: &FieldRoles, add: Add) {
    let is_large = |slots: [Slot; 2]| slots.iter().all(|&slot| field_roles.greatest[slot] >= 8);
    let mut of_text = field_roles
        .texts
        .iter()
        .filter(|text| text.is_grid)
        .filter_map(|text| Some([text.slot, text.home?.length]));
    let mut of_numbers = field_roles
        .rows
        .iter()
        .filter(|row| row.numbers.len() == 1)
        .filter_map(|row| Some([row.home.length, row.outer?.length]));
    if of_text.any(is_large) || of_numbers.any(is_large) {
        add(
            "snake",
            Killer::Grid(grids::snake),
            "deep recursion, and sweeping until nothing changes",
        );
        add("spiral", Killer::Grid(grids::spiral), "sweeps in all four directions");
        add(
            "pillars",
            Killer::Grid(grids::pillars),
            "a search that marks a cell late, and counting paths one by one",
        );
    }
}

fn of_words(field_roles: &FieldRoles, add: Add) {
    let Some(haystack) = field_roles
        .haystack(false)
        .filter(|text| !text.is_grid || field_roles.greatest[text.slot] > 5_000)
    else {
        return;
    };
    let length = field_roles.greatest[haystack.slot];
    let is_ambiguous =
        field_roles.haystack(true).is_some_and(|other| other.count != haystack.count);
    let has_partner = field_roles.texts.len() > 1 || haystack.home.is_some();
    let has_queries = field_roles.rows.iter().any(|row| row.labels.len() > 1);
    let plain = Word {
        text: |length, _| strings::periodic(length, 1),
        needle: |length| length / 2,
        rows: 300,
        probe: |length, source| strings::long_overlaps(length, 1, source),
    };
    let mut word = |name: &str, word, is_lopsided: bool, defeats| {
        add(name, Killer::Word(word, false), defeats);
        if is_lopsided && is_ambiguous {
            add(&format!("{name}-swapped"), Killer::Word(word, true), defeats);
        }
    };
    if length >= 1_024 {
        let text = |length, number: usize| {
            if number.is_multiple_of(2) {
                strings::thue_morse(length)
            } else {
                strings::thue_morse_twin(length)
            }
        };
        let own = Word {
            text,
            needle: |length| length.min(2_048),
            rows: 8,
            probe: strings::aligned_blocks,
        };
        word("thue-morse", own, true, "a hash modulo 2^64");
    }
    if length >= COLLIDING_LENGTH as i128
        && (has_queries || haystack.home.is_some() || field_roles.texts.len() == 1)
    {
        let text = |length, number| {
            if length == COLLIDING_LENGTH {
                strings::colliding_word(number)
            } else {
                strings::colliding_words(length)
            }
        };
        let own = Word { text, needle: |_| COLLIDING_LENGTH, rows: 384, probe: strings::partners };
        word("colliding-words", own, false, "one hash with a usual base and modulus");
    }
    if length < 30 {
        return;
    }
    let text = |length, number: usize| strings::one_middle_difference(length, number / 2);
    word(
        "one-middle-difference",
        Word { text, ..plain },
        true,
        "comparing from either end, and a hash with an even base",
    );
    word(
        "long-borders",
        Word { text: |length, _| strings::long_borders(length), ..plain },
        true,
        "starting over after each mismatch",
    );
    if has_partner {
        word("all-match", plain, true, "checking each match again, and missing overlaps");
    }
    let probe = |length, source: &mut Source| {
        strings::long_overlaps(length, source.pick(&[13, 89, 610, 4_181]), source)
    };
    let own =
        Word { text: |length, _| strings::fibonacci(length), needle: usize::isqrt, probe, ..plain };
    word("fibonacci-word", own, false, "a failure link that is followed only once");
    let own =
        Word { text: |length, _| strings::zimin(length), probe: strings::aligned_blocks, ..own };
    word("zimin-word", own, false, "bounds on nested borders and palindromes");
    let probe =
        |length, source: &mut Source| strings::long_overlaps(length, source.pick(&[1, 3]), source);
    word(
        "periodic-word",
        Word { text: |length, _| strings::periodic(length, 3), probe, ..plain },
        false,
        "shortcuts for one letter alone",
    );
}

fn has_points(field_roles: &FieldRoles) -> bool {
    field_roles.rows.iter().any(|row| matches!(row.shape, Shape::Points([x, _]) if field_roles.greatest[x] >= 50 && field_roles.greatest[row.home.length] >= 3))
}

fn of_points(field_roles: &FieldRoles, add: Add) {
    let has_a_polygon = field_roles.rows.iter().any(|row| matches!(row.shape, Shape::Polygon(_)));
    if has_a_polygon || has_points(field_roles) {
        add(
            "convex-position",
            Killer::Points(points::convex_position),
            "gift wrapping, and work for each pair of corners",
        );
    }
    if !has_a_polygon && has_points(field_roles) {
        add(
            "nearly-collinear",
            Killer::Points(points::nearly_collinear),
            "cross products in floating point",
        );
        add("collinear", Killer::Points(points::collinear), "a hull with no area");
        add(
            "vertical-line",
            Killer::Points(points::vertical_line),
            "a sweep by x alone, and slopes",
        );
        add(
            "on-the-border",
            Killer::Points(points::on_the_border),
            "keeping or dropping collinear points wrongly",
        );
    }
}

/// The greatest value in a list of at least `length`.
fn greatest_value(field_roles: &FieldRoles, length: i128) -> i128 {
    let long =
        field_roles.rows.iter().filter(|row| field_roles.greatest[row.home.length] >= length);
    long.flat_map(|row| field_roles.values(row))
        .map(|&slot| field_roles.greatest[slot])
        .max()
        .unwrap_or(0)
}

fn of_numbers(field_roles: &FieldRoles, add: Add) {
    let is_listed = greatest_value(field_roles, 20) >= LARGE;
    let is_alone = greatest_value(field_roles, 1) >= LARGE
        || field_roles.scalars.iter().any(|&slot| {
            field_roles.greatest[slot] >= LARGE && !field_roles.labels.contains(&slot)
        });
    if !is_alone || field_roles.networks().any(|(_, own)| !own.is_tree) {
        return;
    }
    add("large-primes", Killer::Numbers(numbers::large_primes), "trial division");
    add("highly-composite", Killer::Numbers(numbers::highly_composite), "work for each divisor");
    add(
        "near-powers",
        Killer::Numbers(numbers::near_powers),
        "rounded roots and logarithms, and a missing reduction",
    );
    if is_listed {
        let hard_to_factor = |most, count| {
            numbers::interleaved(&[
                numbers::semiprimes(most, count / 2 + 1),
                numbers::prime_squares(most, count / 8 + 1),
            ])
        };
        add(
            "semiprimes",
            Killer::Numbers(hard_to_factor),
            "slow factoring, and missing a prime's square",
        );
        let deceptive = |most, count: usize| {
            let kinds =
                [numbers::strong_pseudoprimes, numbers::divisors_of_bases, numbers::carmichael];
            numbers::interleaved(&kinds.map(|kind| kind(most, count.min(200))))
        };
        add(
            "pseudoprimes",
            Killer::Numbers(deceptive),
            "Fermat's test, and Miller-Rabin with too few bases",
        );
    } else {
        add("semiprimes", Killer::Numbers(numbers::semiprimes), "slow factoring");
        add(
            "prime-squares",
            Killer::Numbers(numbers::prime_squares),
            "a search that stops short of the root",
        );
        add(
            "pseudoprimes",
            Killer::Numbers(numbers::strong_pseudoprimes),
            "Miller-Rabin with too few bases",
        );
        add("carmichael", Killer::Numbers(numbers::carmichael), "Fermat's test");
        add(
            "divisors-of-bases",
            Killer::Numbers(numbers::divisors_of_bases),
            "a base that is a multiple of the number",
        );
    }
}

fn of_arrays(field_roles: &FieldRoles, add: Add) {
    let greatest = greatest_value(field_roles, LONG);
    if greatest >= 100_000_000 && !has_points(field_roles) {
        add(
            "colliding-keys-reserved",
            Killer::Keys(keys::for_reserved),
            "unordered_map after reserve(n)",
        );
        add(
            "colliding-keys-oversized",
            Killer::Keys(keys::for_oversized),
            "hash tables of the usual larger sizes",
        );
        add(
            "colliding-slots",
            Killer::Keys(keys::for_open_addressing),
            "open addressing by a key's low bits",
        );
        add(
            "colliding-sums",
            Killer::Keys(keys::for_prefix_sums),
            "an unordered_map of prefix sums",
        );
    }
    if greatest >= LONG && !has_points(field_roles) {
        add(
            "against-middle-pivot",
            Killer::Ranks(arrays::against_middle_pivot),
            "quicksort with the middle for its pivot",
        );
        add(
            "against-median-of-three",
            Killer::Ranks(arrays::against_median_of_three),
            "quicksort with the median of three",
        );
        add(
            "against-stable-median",
            Killer::Ranks(arrays::against_stable_median),
            "the median of three with Lomuto's partition",
        );
    }
    if greatest >= 100 {
        add(
            "root-n-values",
            Killer::SquareRoots,
            "a split into frequent and rare values, and Mo's algorithm done badly",
        );
    }
}

fn of_dense_graphs(field_roles: &FieldRoles, add: Add) {
    let mut graphs = field_roles.networks().filter(|(_, own)| !own.is_tree);
    if graphs.any(|(_, own)| own.rules.directed || !own.rules.acyclic) {
        let defeats = "work for each triangle, and pruning by the best total so far";
        add("complete-graph", Killer::CompleteGraph, defeats);
    }
}
