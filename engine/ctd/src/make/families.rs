//! Inputs with a purpose.

use hardcase_core::FamilyInfo;

use super::Plan;
use crate::program::{Action, Command, Program};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Family {
    Biggest,
    Smallest,
    Largest,
    MostCases,
    Equal,
    Sorted,
    Reversed,
    Alternating,
}

impl Family {
    pub fn all(program: &Program, plan: &Plan) -> Vec<Self> {
        let mut commands = program.commands.iter().flat_map(Command::all);
        let has_lists =
            commands.any(|command| matches!(command.action, Action::Loop(_) | Action::Regex(..)));
        let mut families = vec![Self::Biggest, Self::Smallest, Self::Largest];
        families.extend(plan.has_cases().then_some(Self::MostCases));
        if has_lists {
            families.extend([Self::Equal, Self::Sorted, Self::Reversed, Self::Alternating]);
        }
        families
    }

    pub fn info(self) -> FamilyInfo {
        let (name, defeats) = match self {
            Self::Biggest => (
                "one-biggest-case",
                "quadratic time and short arrays: one case, as large as can be",
            ),
            Self::Smallest => ("all-smallest", "a wrong starting value, and negative overflow"),
            Self::Largest => ("all-largest", "overflow, and an infinity that is too small"),
            Self::MostCases => {
                ("most-cases", "clearing a whole table for each case, and state that is left over")
            }
            Self::Equal => ("all-equal", "two-way partitions, and careless ties"),
            Self::Sorted => ("sorted", "a pivot at either end, and unbalanced search trees"),
            Self::Reversed => ("reversed", "insertion sort, and counts of inversions in 32 bits"),
            Self::Alternating => ("alternating", "sums of differences, and counts of runs"),
        };
        FamilyInfo { name: name.into(), defeats: defeats.into() }
    }

    /// Its value for item `place` of `count`, if it has a say in values.
    pub fn value(self, [lo, hi]: [i64; 2], [place, count]: [usize; 2]) -> Option<i64> {
        let last = count.max(2) as u128 - 1;
        let along = (u128::from(hi.abs_diff(lo)) * last.min(place as u128) / last) as u64;
        match self {
            Self::Biggest | Self::MostCases => None,
            Self::Smallest => Some(lo),
            Self::Largest => Some(hi),
            Self::Equal => Some(lo.midpoint(hi)),
            Self::Sorted => Some(lo.wrapping_add_unsigned(along)),
            Self::Reversed => Some(hi.wrapping_sub_unsigned(along)),
            Self::Alternating => Some([lo, hi][place % 2]),
        }
    }
}
