//! Finds where a validator stops accepting, in few questions if that is a round number.

/// A validator that takes this has no bound.
pub const BOUNDLESS: i128 = 10_i128.pow(24);

/// The numbers that setters choose, ascending from 0.
fn rounds() -> Vec<i128> {
    let decimal = (0..=24)
        .flat_map(|zeros| [10, 15, 20, 25, 30, 40, 50].map(|head| head * 10_i128.pow(zeros) / 10));
    let nines = (2..=18).map(|zeros| 10_i128.pow(zeros) - 1);
    let binary = [8, 15, 16, 20, 30, 31, 32, 60, 63, 64]
        .into_iter()
        .flat_map(|bits| [(1 << bits) - 1, 1 << bits]);
    let mut rounds = Vec::from_iter(decimal.chain(nines).chain(binary).chain([0, 8, 9, 26, 60]));
    rounds.retain(|&round| round <= BOUNDLESS);
    rounds.sort_unstable();
    rounds.dedup();
    rounds
}

/// The greatest value up to `top` that `accepts`, which takes `start`. If questions grow with the
/// value, it is approached from below.
pub fn greatest(
    start: i128,
    top: i128,
    unit: i128,
    is_costly: bool,
    accepts: &dyn Fn(i128) -> bool,
) -> i128 {
    let scaled = rounds().into_iter().filter_map(|round| round.checked_mul(unit));
    let mut ladder = Vec::from_iter(scaled.flat_map(|round| [round, -round]).chain([top, -1, 1]));
    ladder.retain(|&rung| start < rung && rung <= top);
    ladder.sort_unstable();
    ladder.dedup();
    let (mut good, mut bad) = (start, top + 1);
    let is_landmark = |&rung: &i128| match is_costly {
        true => rung.abs() <= 1 || (rung > 0 && 10_i128.pow(rung.ilog10()) == rung),
        false => rung.abs() <= 1 || rung.abs() == unit,
    };
    for rung in ladder.iter().copied().filter(is_landmark) {
        if !accepts(rung) {
            bad = rung;
            break;
        }
        good = rung;
    }
    loop {
        let between =
            Vec::from_iter(ladder.iter().copied().filter(|&rung| good < rung && rung < bad));
        let Some(&rung) = between.get(between.len() / 2) else { break };
        *if accepts(rung) { &mut good } else { &mut bad } = rung;
    }
    if good + 1 == bad || (is_costly && good > 20_000 && good > start) || !accepts(good + 1) {
        return good;
    }
    // The rounder the better, at each step.
    good += 1;
    let mut next = Some(bad - 1);
    while good + 1 < bad {
        let (middle, step) = (good + (bad - good) / 2, 10_i128.pow((bad - good).ilog10()));
        let round = Some(middle - middle.rem_euclid(step)).filter(|&round| round > good);
        let value = next.take().or(round).unwrap_or(middle);
        if accepts(value) {
            next = (value % 100 == 0).then_some(value + 1);
            good = value;
        } else {
            bad = value;
        }
    }
    good
}
