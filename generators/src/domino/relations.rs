//! What holds of every right answer.

use hardcase_core::{Relation, Solve, Source, expect_same};
use hardcase_problems::domino::{Domino, Game, Solution};

use super::relabelled;

pub const RELATIONS: &[Relation<Domino>] = &[
    Relation { name: "the tiling shown is legal", holds: example_is_legal },
    Relation { name: "transposing and renaming keep the count", holds: same_in_disguise },
    Relation { name: "the ways to cover one cell add up to the count", holds: splits_at_a_cell },
];

fn total(solution: &Solution) -> u64 {
    solution.as_ref().map_or(0, |tilings| tilings.others + 1)
}

fn example_is_legal(
    game: &Game,
    solution: &Solution,
    _: Solve<Domino>,
    _: &mut Source,
) -> Result<(), String> {
    let Some(tilings) = solution else { return Ok(()) };
    game.check_tiling(&tilings.example).map_err(|(cell, why)| format!("cell {cell}: {why}"))
}

fn same_in_disguise(
    game: &Game,
    solution: &Solution,
    solve: Solve<Domino>,
    source: &mut Source,
) -> Result<(), String> {
    expect_same(&total(solution), &total(&solve(&relabelled(source, &game.transposed()))))
}

fn splits_at_a_cell(
    game: &Game,
    solution: &Solution,
    solve: Solve<Domino>,
    source: &mut Source,
) -> Result<(), String> {
    let from = source.even(0..=game.cells.len() - 1);
    let cell = (from..game.cells.len()).chain(0..from).find(|&at| game.cells[at].is_some());
    let places = game.neighbours().filter(|&(a, b)| cell == Some(a) || cell == Some(b));
    let rests = places.filter_map(|(a, b)| game.after_covering(a, b));
    let count = |rest: Game| match rest.tiles.len() {
        0 => u64::from(rest.cells.iter().all(Option::is_none)),
        _ => total(&solve(&rest)),
    };
    expect_same(&rests.map(count).sum(), &total(solution))
}
