//! The boards of `checkers`, larger, and free to be won by loops or by either of two kings.

use hardcase_core::{Family, Plant, Relation, Source};
use hardcase_problems::checkers::Board;
use hardcase_problems::checkers_gold::{CheckersGold, LARGEST_SIDE};

use crate::checkers::boards::{Variant, off_the_edge};
use crate::checkers::relations::relations;
use crate::checkers::trails::Shape;

const BOARDS: Variant = Variant { sides: [6, 10, 30, LARGEST_SIDE], single_win: false };

pub const TINY_DOMAIN: &str = crate::checkers::TINY_DOMAIN;

pub const FAMILIES: &[Family<CheckersGold>] = &[
    Family {
        name: "flawed-lattice",
        defeats: "backtracking: a lattice of loops is one piece away from winnable",
        generate: |source| BOARDS.flawed_lattice(source),
    },
    Family {
        name: "many-kings",
        defeats: "one attempt for each king, and trying only the first",
        generate: |source| BOARDS.crowded(source),
    },
    Family {
        name: "longest-trail",
        defeats: "recursion, and a start that stays occupied: a closed trail fills the board",
        generate: |source| Some(BOARDS.longest(source, Shape::Lattice).board),
    },
    Family {
        name: "tangle",
        defeats: "a greedy walk, which reaches the end with loops left over",
        generate: |source| Some(BOARDS.longest(source, Shape::Tangle).board),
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

pub const PLANT: Option<Plant<CheckersGold>> = Some(|source| BOARDS.planted(source));

pub const RELATIONS: &[Relation<CheckersGold>] = &relations();

pub fn generate(source: &mut Source) -> Option<Board> {
    BOARDS.any(source)
}
