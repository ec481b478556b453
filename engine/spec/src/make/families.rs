//! The hard inputs that every spec gets, where they mean something for it.

use super::graph::TreeShape;
use super::killers::{CATERPILLAR, Killer, PATH, STAR, killers};
use super::order::Order;
use super::plan::Plan;
use crate::program::{Content, Expr, Form, Program, Slot, Step};

/// A family's inputs have every size as large as it can be, and one case unless it says otherwise.
#[derive(Clone, Copy, Debug)]
pub struct Style {
    pub values: Values,
    pub order: Order,
    pub tree: Option<TreeShape>,
    pub most_cases: bool,
    pub killer: Option<Killer>,
}

impl Style {
    pub const PLAIN: Self = Self {
        values: Values::Spread,
        order: Order::AsDrawn,
        tree: None,
        most_cases: false,
        killer: None,
    };
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Values {
    Spread,
    Smallest,
    Largest,
    Equal,
    /// Low where a range starts, and high where one ends.
    Widest,
    CollidingInGcc,
    CollidingInPython,
    PowerOfTwoApart,
    /// Smallest and largest in turn, from field to field. With whether the first is largest.
    Opposed(bool),
}

impl Values {
    /// What they are for the field in `slot`.
    pub fn of(self, slot: Slot, plan: &Plan) -> Self {
        let Self::Opposed(starts_high) = self else { return self };
        match plan.field_roles.contents().filter(|&other| other <= slot).count() % 2 == 1 {
            _ if plan.field_roles.contents().all(|other| other != slot) => Self::Spread,
            is_odd if is_odd == starts_high => Self::Largest,
            _ => Self::Smallest,
        }
    }
}

#[derive(Debug)]
pub struct Family {
    pub name: String,
    pub defeats: &'static str,
    pub style: Style,
    pub topic: Topic,
}

/// What a family is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Topic {
    Any,
    /// The divisors and roots of values.
    Arithmetic,
    /// Sorting or hashing values, where those only lie along a tree.
    Keys,
    /// A shape of tree that is much like another family's.
    Variant,
}

const VARIANTS: [&str; 6] =
    ["all-equal", "caterpillar", "comb", "wide-tree", "growing-unions", "falling-path"];

impl Style {
    fn topic(self, name: &str, has_a_tree: bool) -> Topic {
        use Values::{CollidingInGcc, CollidingInPython, PowerOfTwoApart};
        let is_of_keys =
            matches!(self.killer, Some(Killer::Keys(_) | Killer::Ranks(_) | Killer::SquareRoots))
                || matches!(
                    self.values,
                    CollidingInGcc | CollidingInPython | PowerOfTwoApart | Values::Opposed(_)
                )
                || self.order != Order::AsDrawn;
        match self.killer {
            Some(Killer::Numbers(_)) => Topic::Arithmetic,
            _ if is_of_keys && has_a_tree => Topic::Keys,
            _ if VARIANTS.contains(&name) && has_a_tree => Topic::Variant,
            _ => Topic::Any,
        }
    }
}

pub fn families(program: &Program, plan: &Plan) -> Vec<Family> {
    use Values::{CollidingInGcc, CollidingInPython, Largest, PowerOfTwoApart, Smallest};
    let (mut has_lists, mut has_edges, mut has_keys, mut has_ranges) = (false, false, false, false);
    program.body.visit(&mut |step| match step {
        Step::Field(field) => has_lists |= matches!(field.form, Form::Pattern(_)),
        Step::Loop(repeat) => {
            has_lists |= plan.loops[repeat.index].loose;
            has_edges |= matches!(repeat.content, Content::Edges(_));
            repeat.body.visit(&mut |step| {
                if let Step::Field(field) = step
                    && let Form::Number { hi, places: 0, .. } = &field.form
                {
                    has_keys |= matches!(hi, Expr::Constant(hi) if hi.over >= 1_000_000);
                    has_ranges |= plan.follows.iter().any(|&(start, _)| start == field.slot);
                }
            });
        }
        _ => {}
    });
    let plain = Style::PLAIN;
    let values = |values| Style { values, ..plain };
    let order = |order| Style { order, ..plain };
    let tree = |shape| Style { tree: Some(shape), ..plain };
    let mut all = Vec::new();
    let has_a_tree = plan.field_roles.has_a_tree();
    let mut add = |name: &str, style: Style, defeats| {
        all.push(Family { name: name.into(), defeats, style, topic: style.topic(name, has_a_tree) })
    };
    add("one-biggest-case", plain, "quadratic time and short arrays: one case, as large as can be");
    if plan.loops.iter().any(|repeat| repeat.holds_cases) {
        let defeats = "clearing a whole table for each case, and state that is left over";
        add("most-cases", Style { most_cases: true, ..plain }, defeats);
    }
    add("all-smallest", values(Smallest), "a wrong starting value, and negative overflow");
    add("all-largest", values(Largest), "overflow, and an infinity that is too small");
    // A short search meets only the first few.
    if has_edges {
        add("path", tree(TreeShape::Path), PATH);
        add("star", tree(TreeShape::Star), STAR);
        add("caterpillar", tree(TreeShape::Caterpillar), CATERPILLAR);
    }
    if has_ranges
        || plan.directions.iter().any(|field| (field.starts || field.is_offset) && field.in_row)
    {
        add("widest-ranges", values(Values::Widest), "walking through each range");
    }
    if has_lists {
        add("all-equal", values(Values::Equal), "two-way partitions, and careless ties");
        add("sorted", order(Order::Sorted), "a pivot at either end, and unbalanced search trees");
        let defeats = "insertion sort, and counts of inversions in 32 bits";
        add("reversed", order(Order::Reversed), defeats);
        add("rise-and-fall", order(Order::Peak), "a pivot from the middle");
    }
    if has_keys {
        add("colliding-keys", values(CollidingInGcc), "GCC's unordered_map and unordered_set");
        add("colliding-keys-python", values(CollidingInPython), "Python's dict and Counter");
        let defeats = "hash tables that take a key's low bits";
        add("colliding-low-bits", values(PowerOfTwoApart), defeats);
    }
    if plan.field_roles.contents().count() > 1 {
        let defeats = "early exits that count on a match, and limits that meet only one at a time";
        add("low-against-high", values(Values::Opposed(false)), defeats);
        add("high-against-low", values(Values::Opposed(true)), defeats);
    }
    for (name, killer, defeats) in killers(&plan.field_roles) {
        add(&name, Style { killer: Some(killer), ..plain }, defeats);
    }
    all
}

/// The numbers of buckets that libstdc++ grows through.
const GCC_BUCKETS: [i128; 12] =
    [59, 127, 257, 541, 1_109, 2_357, 5_087, 10_273, 20_753, 42_043, 85_229, 172_933];

/// Key number `place` of `count`, from 1 to `hi`.
pub fn colliding_key(values: Values, place: i128, count: i128, hi: i128) -> Option<i128> {
    match values {
        // As many multiples as there are buckets, so that the table stops growing at that size.
        Values::CollidingInGcc => {
            let fits = |&buckets: &i128| buckets <= count && buckets <= hi / buckets;
            let buckets = GCC_BUCKETS.into_iter().rfind(fits)?;
            Some((place % buckets + 1) * buckets)
        }
        // Other keys take the slots that a search for 1 visits, and then 1 is sought again and
        // again.
        Values::CollidingInPython => {
            let slots = 1 << (count.min(hi / 2).max(1)).ilog2();
            match place {
                _ if slots < 16 => None,
                0 => Some(slots + 1),
                _ if place < slots / 2 => {
                    Some(Some(probe(place, slots)).filter(|&slot| slot > 0).unwrap_or(slots))
                }
                _ => Some(1),
            }
        }
        Values::PowerOfTwoApart => Some((place % (hi >> 16).max(1) + 1) << 16),
        _ => None,
    }
}

/// Where a dict of `slots` slots looks for the key 1 after `steps` misses: each step is `5 i + 1`.
fn probe(steps: i128, slots: i128) -> i128 {
    // That is (5^(steps + 1) - 1) / 4.
    let bits = (0..i128::BITS - (steps + 1).leading_zeros()).rev();
    let power = bits.fold(1, |power, bit| {
        power * power * if (steps + 1) >> bit & 1 == 1 { 5 } else { 1 } % (4 * slots)
    });
    (power - 1) / 4
}
