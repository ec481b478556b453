//! Random edits to a recording, for searches that are steered by feedback.

use super::{Choice, Kind, Recording, Source};

impl Recording {
    /// Choices that are a few edits away from these. `hints` are values that may matter.
    pub fn mutated(&self, hints: &[i64], random: &mut Source) -> Vec<i64> {
        let mut values = self.values();
        if values.is_empty() {
            return values;
        }
        for _ in 0..random.pick(&[1, 1, 1, 2, 3, 8]) {
            let at = random.even(0..=self.choices.len() - 1);
            values[at] = self.other_value(at, hints, random);
        }
        // One edit of the structure at most, as it moves the choices after it.
        if random.chance(1, 3) {
            let kept = if random.chance(1, 2) { self.values() } else { values.clone() };
            return self.restructured(kept, random).unwrap_or(values);
        }
        values
    }

    fn other_value(&self, at: usize, hints: &[i64], random: &mut Source) -> i64 {
        let Choice { value, lo, hi, kind } = self.choices[at];
        let other = match random.even(0..=9) {
            _ if kind == Kind::Seed || hi.abs_diff(lo) < 4 => random.even(lo..=hi),
            0 => random.pick(&[lo, hi, 0]),
            1 | 2 => value.saturating_add(random.pick(&[1, -1, 2, -2])),
            3 => self.choices[random.even(0..=self.choices.len() - 1)].value,
            4..=6 if !hints.is_empty() => {
                let hint = random.pick(hints).saturating_add(random.pick(&[0, 0, 0, 0, 1, -1]));
                if (lo..=hi).contains(&hint) { hint } else { random.even(lo..=hi) }
            }
            _ => random.even(lo..=hi),
        };
        other.clamp(lo, hi)
    }

    /// Repeats, drops, swaps or spreads the items of one list.
    fn restructured(&self, mut values: Vec<i64>, random: &mut Source) -> Option<Vec<i64>> {
        let run = self
            .runs
            .get(random.even(0..=self.runs.len().saturating_sub(1)))
            .filter(|run| run.len() > 0)?;
        let mut items: Vec<_> =
            run.bounds.windows(2).map(|item| values[item[0]..item[1]].to_vec()).collect();
        let [one, other] = [(); 2].map(|()| random.even(0..=items.len() - 1));
        let (chosen, stretch) = (items[one].clone(), one.min(other)..=one.max(other));
        match random.even(0..=6) {
            0 | 1 => items.insert(other + usize::from(random.chance(1, 2)), chosen),
            2 => drop(items.remove(one)),
            3 => items.swap(one, other),
            4 => items[stretch].fill(chosen),
            5 => items[stretch].sort(),
            _ => items[stretch].reverse(),
        }
        let before = &self.choices[..run.bounds[0]];
        if let Some(count) =
            before.iter().rposition(|it| it.kind == Kind::Count && it.value == run.len() as i64)
        {
            values[count] = items.len() as i64;
        }
        values.splice(run.bounds[0]..run.bounds[run.len()], items.concat());
        Some(values)
    }
}
