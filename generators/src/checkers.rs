//! Boards built around a winning trail. About half are then spoiled, mostly by a single piece.

pub(crate) mod boards;
pub(crate) mod relations;
mod sketch;
pub(crate) mod trails;

use hardcase_core::{Family, Plant, Relation, Source};
use hardcase_problems::checkers::{Board, Checkers, LARGEST_SIDE};

use boards::{Variant, off_the_edge};
use trails::Shape;

const BOARDS: Variant = Variant { sides: [6, 9, 18, LARGEST_SIDE], single_win: true };

pub const TINY_DOMAIN: &str = "every valid board of side 4, and those of side 5 or 6 with one or \
    two kings and no opponent on the edge";

pub const FAMILIES: &[Family<Checkers>] = &[
    Family {
        name: "flawed-lattice",
        defeats: "backtracking: a lattice of loops is one piece away from winnable",
        generate: |source| BOARDS.flawed_lattice(source),
    },
    Family {
        name: "many-kings",
        defeats: "trying only the first king, and landing on another",
        generate: |source| BOARDS.crowded(source),
    },
    Family {
        name: "long-path",
        defeats: "short buffers, and limits on the depth of a search",
        generate: |source| Some(BOARDS.longest(source, Shape::Path).board),
    },
    Family {
        name: "island",
        defeats: "checking degrees but not connectivity",
        generate: |source| BOARDS.island(source),
    },
    off_the_edge!(BOARDS, "top", 0),
    off_the_edge!(BOARDS, "bottom", 1),
    off_the_edge!(BOARDS, "left", 2),
    off_the_edge!(BOARDS, "right", 3),
];

pub const PLANT: Option<Plant<Checkers>> = Some(|source| BOARDS.planted(source));

pub const RELATIONS: &[Relation<Checkers>] = &relations::relations();

pub fn generate(source: &mut Source) -> Option<Board> {
    BOARDS.any(source)
}
