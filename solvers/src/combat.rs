//! Idea: a subset DP over the defenders, one attacker at a time. One more blocker never lowers
//! what the attacker can kill, so the only gangs worth trying are lone blockers and those that
//! kill with no member to spare. The DP updates eight sets of defenders at a time.
//!
//! Cost: O(A D 2^D) for the knapsacks. No killing gang holds another, so by the LYM inequality an
//! attacker takes about max C(D, k) 2^(D - k) updates: 9 million at D = 16, where 3^D is 43
//! million.
//!
//! Tested against every assignment, and against planted partitions and relations at full size.

use hardcase_problems::combat::{Blocks, Creature, Fight};

const LANES: usize = 8;

/// The best gains for sets of defenders that differ only in the first three. Gains are whole and
/// far below 2^24, so floats hold them exactly, and baseline x86-64 has a vector maximum for
/// floats.
type Row = [f32; LANES];

struct Gang {
    members: usize,
    /// Twice what the score gains over leaving the attacker unblocked.
    gain: f32,
}

/// What a set of defenders adds up to. The greatest worth, 32,000, just fits.
#[derive(Clone, Copy)]
struct Totals {
    power: i16,
    toughness: i16,
    worth: i16,
    least_power: i16,
}

pub fn solve(fight: &Fight) -> Blocks {
    let totals = totals_of_sets(&fight.defenders);
    let rows = totals.len().div_ceil(LANES);
    // Layer `i` has, for each set of defenders, the most it can gain from the first `i` attackers.
    let mut layers = vec![[0.0; LANES]; rows * (fight.attackers.len() + 1)];
    let (mut losses, mut shifted) = (vec![0; totals.len()], vec![[0.0; LANES]; rows]);
    let mut gangs = Vec::with_capacity(fight.attackers.len());
    for (index, &attacker) in fight.attackers.iter().enumerate() {
        fill_losses(attacker, &totals, &mut losses);
        gangs.push(useful_gangs(attacker, &totals, &losses));
        let (before, after) = layers[index * rows..][..2 * rows].split_at_mut(rows);
        add_attacker(&gangs[index], before, after, &mut shifted);
    }
    trace_back(layers.as_flattened(), &gangs, fight.defenders.len())
}

fn totals_of_sets(defenders: &[Creature]) -> Vec<Totals> {
    let mut totals = Vec::with_capacity(1 << defenders.len());
    totals.push(Totals { power: 0, toughness: 0, worth: 0, least_power: i16::MAX });
    for defender in defenders {
        let (power, toughness) = (defender.power as i16, defender.toughness as i16);
        let known = totals.len();
        totals.extend_from_within(..);
        for set in &mut totals[known..] {
            set.power += power;
            set.toughness += toughness;
            set.worth += power + toughness;
            set.least_power = set.least_power.min(power);
        }
    }
    totals
}

/// Every knapsack at once: a set loses the most valuable subset that the attacker can kill.
fn fill_losses(attacker: Creature, totals: &[Totals], losses: &mut [i16]) {
    for (loss, set) in losses.iter_mut().zip(totals) {
        *loss = if set.toughness <= attacker.power as i16 { set.worth } else { 0 };
    }
    for defender in 0..losses.len().ilog2() {
        for block in losses.chunks_exact_mut(2 << defender) {
            let (without, with) = block.split_at_mut(1 << defender);
            for (with, without) in with.iter_mut().zip(without) {
                *with = (*with).max(*without);
            }
        }
    }
}

/// The gangs that gain something and need every member, grouped by their lane.
fn useful_gangs(attacker: Creature, totals: &[Totals], losses: &[i16]) -> Vec<Gang> {
    let (toughness, mut gangs) = (attacker.toughness as i16, Vec::new());
    for lane in 0..LANES {
        for members in (lane..totals.len()).step_by(LANES) {
            let Totals { power, least_power, .. } = totals[members];
            let kills = power >= toughness;
            if (kills & (power - least_power < toughness)) | members.is_power_of_two() {
                let prize = if kills { attacker.worth() } else { 0 };
                let gain = i32::from(attacker.power) + 2 * (prize - i32::from(losses[members]));
                gangs.extend((gain > 0).then_some(Gang { members, gain: gain as f32 }));
            }
        }
    }
    gangs
}

fn add_attacker(gangs: &[Gang], before: &[Row], after: &mut [Row], shifted: &mut [Row]) {
    after.copy_from_slice(before);
    for group in gangs.chunk_by(|a, b| a.members % LANES == b.members % LANES) {
        shift_lanes(before, group[0].members % LANES, shifted);
        for gang in group {
            try_gang(gang, shifted, after);
        }
    }
}

/// Gives each lane the gain that is left without the defenders `taken`, if it has them all.
fn shift_lanes(rows: &[Row], taken: usize, shifted: &mut [Row]) {
    let bars: Row =
        std::array::from_fn(|lane| if lane & taken == taken { 0.0 } else { f32::NEG_INFINITY });
    for (shifted, row) in shifted.iter_mut().zip(rows) {
        *shifted = std::array::from_fn(|lane| row[(lane ^ taken) % LANES] + bars[lane]);
    }
}

fn try_gang(gang: &Gang, shifted: &[Row], after: &mut [Row]) {
    let taken = gang.members / LANES;
    let free = (after.len() - 1) ^ taken;
    let mut others = free;
    loop {
        let (from, best) = (shifted[others], &mut after[others | taken]);
        *best = std::array::from_fn(|lane| {
            let gain = from[lane] + gang.gain;
            // `f32::max` would spend instructions on NaN.
            if gain > best[lane] { gain } else { best[lane] }
        });
        if others == 0 {
            return;
        }
        others = (others - 1) & free;
    }
}

fn trace_back(layers: &[f32], gangs: &[Vec<Gang>], defenders: usize) -> Blocks {
    let (mut blocks, mut free) = (vec![None; defenders], (1 << defenders) - 1);
    let width = LANES.max(1 << defenders);
    for (attacker, gangs) in gangs.iter().enumerate().rev() {
        let (before, after) = layers[attacker * width..].split_at(width);
        let mut available = gangs.iter().filter(|gang| gang.members & !free == 0);
        if let Some(gang) = available.find(|it| before[free ^ it.members] + it.gain == after[free])
        {
            for defender in (0..defenders).filter(|it| gang.members >> it & 1 == 1) {
                blocks[defender] = Some(attacker as u8);
            }
            free ^= gang.members;
        }
    }
    blocks
}
