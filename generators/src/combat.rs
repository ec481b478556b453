//! Fights built around the defenders: each attacker is cut to fit some of them, or just to miss.

use hardcase_core::{Family, Plant, Relation, Size, Solve, Source, expect_same};
use hardcase_problems::combat::{
    Blocks, Combat, Creature, Fight, LARGEST_STAT, MOST_CREATURES, doubled_score,
};

pub const TINY_DOMAIN: &str = "1 or 2 attackers up to 3/3, and 1 to 3 defenders up to 2/2";

pub const FAMILIES: &[Family<Combat>] = &[
    Family {
        name: "full-board",
        defeats: "trying every assignment: both sides are full, with values from the whole range",
        generate: |source| Some(scattered(source, fullest(source))),
    },
    Family {
        name: "many-gangs",
        defeats: "pruned searches: any third of the defenders kills any attacker, at little cost",
        generate: |source| Some(many_gangs(source, fullest(source))),
    },
    Family {
        name: "knapsack",
        defeats: "a greedy split, and one blocker each: a kill takes a gang, and part of it dies",
        generate: |source| Some(knapsacks(source, fullest(source))),
    },
    Family {
        name: "half-point",
        defeats: "rounding the half: blocks win or lose by half a point",
        generate: |source| Some(half_points(source, fullest(source))),
    },
    Family {
        name: "exact-partition",
        defeats: "greedy blocks and local search: killing every attacker leaves no power to spare",
        generate: |source| Some(partition(source, fullest(source)).0),
    },
];

pub const PLANT: Option<Plant<Combat>> = Some(|source| {
    let sides = any_sides(source);
    Some(partition(source, sides))
});

pub const RELATIONS: &[Relation<Combat>] = &[
    Relation { name: "shuffling both sides keeps the score", holds: same_when_shuffled },
    Relation { name: "no defender does better elsewhere", holds: no_better_move },
    Relation { name: "the blocks stay best without one clash", holds: best_without_a_clash },
];

/// How many creatures each side has.
#[derive(Clone, Copy)]
struct Sides {
    attackers: usize,
    defenders: usize,
}

pub fn generate(source: &mut Source) -> Option<Fight> {
    let sides = any_sides(source);
    if source.size() == Size::Tiny {
        let attackers = creatures(source, sides.attackers, 3);
        return Some(Fight { attackers, defenders: creatures(source, sides.defenders, 2) });
    }
    Some(match source.branch(7) {
        0 | 1 => free(source, sides),
        2 | 3 => knapsacks(source, sides),
        4 => half_points(source, sides),
        5 => many_gangs(source, sides),
        _ => partition(source, sides).0,
    })
}

fn fullest(source: &Source) -> Sides {
    let attackers = source.scale([2, 3, 6, MOST_CREATURES]);
    Sides { attackers, defenders: source.scale([3, 4, 9, MOST_CREATURES]) }
}

fn any_sides(source: &mut Source) -> Sides {
    let Sides { attackers, defenders } = fullest(source);
    Sides { attackers: source.count(1..=attackers), defenders: source.count(1..=defenders) }
}

/// Small values make ties, and large ones reach the limits.
fn any_ceiling(source: &mut Source, largest: u16) -> u16 {
    source.pick(&[4, 9, 30, largest]).min(largest)
}

/// The nearest legal creature.
fn creature(power: u16, toughness: u16) -> Creature {
    Creature { power: power.min(LARGEST_STAT), toughness: toughness.clamp(1, LARGEST_STAT) }
}

fn creatures(source: &mut Source, count: usize, ceiling: u16) -> Vec<Creature> {
    source.repeat(count, |source| creature(source.int(0..=ceiling), source.int(1..=ceiling)))
}

fn free(source: &mut Source, sides: Sides) -> Fight {
    let ceiling = any_ceiling(source, LARGEST_STAT);
    let attackers = creatures(source, sides.attackers, ceiling);
    let weaker_by = source.pick(&[1, 1, 2]);
    Fight { attackers, defenders: creatures(source, sides.defenders, ceiling / weaker_by) }
}

fn scattered(source: &mut Source, sides: Sides) -> Fight {
    let any = |source: &mut Source| {
        creature(source.even(0..=LARGEST_STAT), source.even(1..=LARGEST_STAT))
    };
    let attackers = source.repeat(sides.attackers, any);
    Fight { attackers, defenders: source.repeat(sides.defenders, any) }
}

/// Gangs of a third are the worst case for a subset DP that skips gangs with a member to spare.
fn many_gangs(source: &mut Source, sides: Sides) -> Fight {
    let gang = (sides.defenders as u16 / 3).max(2);
    let unit = source.int(20..=LARGEST_STAT / gang);
    let spread = unit / (gang + 1);
    let defenders = source.repeat(sides.defenders, |source| {
        creature(unit + source.even(0..=spread), source.even(unit / 2..=unit))
    });
    let attackers = source.repeat(sides.attackers, |source| {
        creature(source.even(1..=2 * unit), gang * unit - source.even(0..=spread))
    });
    Fight { attackers, defenders }
}

/// It takes a whole gang to kill each attacker, whose power just kills or just spares part of it.
fn knapsacks(source: &mut Source, sides: Sides) -> Fight {
    let largest_gang = sides.defenders.min(6);
    let ceiling = any_ceiling(source, LARGEST_STAT / largest_gang as u16);
    let defenders = source.repeat(sides.defenders, |source| {
        creature(source.even(1..=ceiling), source.even(ceiling / 3..=ceiling))
    });
    let mut pool = defenders.clone();
    let attackers = source.repeat(sides.attackers, |source| {
        source.shuffle(&mut pool);
        let gang = &pool[..source.even(largest_gang.min(3)..=largest_gang)];
        let victims = &gang[..source.even(gang.len().div_ceil(2)..=(gang.len() - 1).max(1))];
        let power: u16 = victims.iter().map(|it| it.toughness).sum();
        let toughness: u16 = gang.iter().map(|it| it.power).sum();
        let [spares, lives] = [(); 2].map(|()| u16::from(source.chance(1, 4)));
        creature(power - spares, toughness + lives)
    });
    Fight { attackers, defenders }
}

/// Giving up a certain defender to stop each attacker wins or loses half a point.
fn half_points(source: &mut Source, sides: Sides) -> Fight {
    let ceiling = any_ceiling(source, LARGEST_STAT / 4 - 1);
    let mut defenders = creatures(source, sides.defenders, ceiling);
    let all_power: u16 = defenders.iter().map(|it| it.power).sum();
    let mut turn = 0;
    let attackers = source.repeat(sides.attackers, |source| {
        let even_trade = 2 * defenders[turn % sides.defenders].worth() as u16;
        turn += 1;
        let power = if source.chance(1, 3) { even_trade - 1 } else { even_trade + 1 };
        creature(power, all_power + source.int(1..=ceiling))
    });
    source.shuffle(&mut defenders);
    Fight { attackers, defenders }
}

/// The planted blocks kill every attacker and lose nobody, which no other blocks can beat.
fn partition(source: &mut Source, sides: Sides) -> (Fight, Blocks) {
    let gangs = sides.attackers.min(sides.defenders.div_ceil(source.pick(&[3, 2, 4])));
    let ceiling = any_ceiling(source, LARGEST_STAT / sides.defenders.div_ceil(gangs) as u16);
    let mut blocks: Blocks = (0..sides.defenders).map(|it| Some((it % gangs) as u8)).collect();
    source.shuffle(&mut blocks);
    let mut attackers =
        source.repeat(gangs, |source| Creature { power: source.int(0..=ceiling), toughness: 0 });
    let mut defenders = Vec::with_capacity(sides.defenders);
    for &attacker in blocks.iter().flatten() {
        let attacker = &mut attackers[usize::from(attacker)];
        let defender = creature(source.even(1..=ceiling), attacker.power + 1);
        // The ceiling can be the limit itself, and the defender must still survive.
        attacker.power = defender.toughness - 1;
        attacker.toughness += defender.power;
        defenders.push(defender);
    }
    (Fight { attackers, defenders }, blocks)
}

fn same_when_shuffled(
    fight: &Fight,
    blocks: &Blocks,
    solve: Solve<Combat>,
    source: &mut Source,
) -> Result<(), String> {
    let mut shuffled = fight.clone();
    source.shuffle(&mut shuffled.attackers);
    source.shuffle(&mut shuffled.defenders);
    expect_same(&doubled_score(fight, blocks), &doubled_score(&shuffled, &solve(&shuffled)))
}

fn no_better_move(
    fight: &Fight,
    blocks: &Blocks,
    _: Solve<Combat>,
    _: &mut Source,
) -> Result<(), String> {
    let score = doubled_score(fight, blocks);
    for defender in 0..blocks.len() {
        let mut moved = blocks.clone();
        for block in (0..fight.attackers.len() as u8).map(Some).chain([None]) {
            moved[defender] = block;
            if doubled_score(fight, &moved) > score {
                return Err(format!("moving defender {defender} raises the score"));
            }
        }
    }
    Ok(())
}

/// Takes away the last attacker and its blockers.
fn best_without_a_clash(
    fight: &Fight,
    blocks: &Blocks,
    solve: Solve<Combat>,
    _: &mut Source,
) -> Result<(), String> {
    let Some((_, attackers)) = fight.attackers.split_last() else { return Ok(()) };
    let others = fight.defenders.iter().copied().zip(blocks.iter().copied());
    let (defenders, kept) = others.filter(|it| it.1 != Some(attackers.len() as u8)).unzip();
    let rest = Fight { attackers: attackers.to_vec(), defenders };
    expect_same(&doubled_score(&rest, &kept), &doubled_score(&rest, &solve(&rest)))
}
