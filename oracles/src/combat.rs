//! Tries every assignment of blockers against every split of the damage.

use hardcase_problems::combat::{Blocks, Creature, Fight};

pub const REACH: &str = "fights of up to 5 creatures a side";

pub fn solve(fight: &Fight) -> Blocks {
    let mut blocks = vec![None; fight.defenders.len()];
    let mut best = blocks.clone();
    let mut best_score = doubled_score(fight, &blocks);
    while advance(&mut blocks, fight.attackers.len()) {
        let score = doubled_score(fight, &blocks);
        if score > best_score {
            best_score = score;
            best.clone_from(&blocks);
        }
    }
    best
}

/// Turns to the next assignment, as an odometer does. False after the last.
fn advance(blocks: &mut Blocks, attackers: usize) -> bool {
    for block in blocks {
        let next = block.map_or(0, |attacker| attacker + 1);
        *block = (usize::from(next) < attackers).then_some(next);
        if block.is_some() {
            return true;
        }
    }
    false
}

/// Twice the defender's score, against the attacker's best split.
pub fn doubled_score(fight: &Fight, blocks: &Blocks) -> i64 {
    let mut surviving_defenders: i64 = fight.defenders.iter().map(worth).sum();
    let mut surviving_attackers = 0;
    let mut damage_to_player = 0;
    for (index, attacker) in (0..).zip(&fight.attackers) {
        let blockers = (fight.defenders.iter().zip(blocks))
            .filter(|&(_, &block)| block == Some(index))
            .map(|(defender, _)| defender);
        if !blocks.contains(&Some(index)) {
            damage_to_player += i64::from(attacker.power);
        }
        let damage_taken: u32 = blockers.clone().map(|blocker| u32::from(blocker.power)).sum();
        if damage_taken < attacker.toughness.into() {
            surviving_attackers += worth(attacker);
        }
        surviving_defenders -= most_worth_killed(attacker.power, blockers);
    }
    2 * (surviving_defenders - surviving_attackers) - damage_to_player
}

/// Tries every set of blockers that `damage` can kill.
fn most_worth_killed<'a>(
    damage: u16,
    mut blockers: impl Iterator<Item = &'a Creature> + Clone,
) -> i64 {
    let Some(blocker) = blockers.next() else { return 0 };
    let if_spared = most_worth_killed(damage, blockers.clone());
    match damage.checked_sub(blocker.toughness) {
        Some(left) => if_spared.max(worth(blocker) + most_worth_killed(left, blockers)),
        None => if_spared,
    }
}

fn worth(creature: &Creature) -> i64 {
    i64::from(creature.power) + i64::from(creature.toughness)
}

/// Estimated nanoseconds. In a split, an attacker's own blockers have two fates instead of one.
pub fn steps(fight: &Fight) -> f64 {
    let attackers = fight.attackers.len() as f64;
    let defenders = fight.defenders.len() as f64;
    let for_each_defender = |ways: f64| fight.defenders.iter().map(|_| ways).product::<f64>();
    let assignments = for_each_defender(attackers + 1.0);
    let splits = attackers * for_each_defender(attackers + 2.0);
    100.0 + (assignments + splits) * (15.0 + 4.0 * defenders)
}
