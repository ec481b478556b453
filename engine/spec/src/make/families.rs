//! The hard inputs that every spec gets, where they mean something for it.

use super::graph::TreeShape;
use super::order::Order;
use super::plan::Plan;
use crate::program::{Content, Expr, Form, Program, Step};

/// A family's inputs have every size as large as it can be, and one case unless it says otherwise.
#[derive(Clone, Copy, Debug)]
pub struct Style {
    pub values: Values,
    pub order: Order,
    pub tree: Option<TreeShape>,
    pub most_cases: bool,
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
}

#[derive(Debug)]
pub struct Family {
    pub name: &'static str,
    pub defeats: &'static str,
    pub style: Style,
}

pub fn families(program: &Program, plan: &Plan) -> Vec<Family> {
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
    let has_cases = plan.loops.iter().any(|it| it.holds_cases);
    let plain =
        Style { values: Values::Spread, order: Order::AsDrawn, tree: None, most_cases: false };
    let (values, order, tree) = (
        |values| Style { values, ..plain },
        |order| Style { order, ..plain },
        |shape| Style { tree: Some(shape), ..plain },
    );
    let has_other_ranges = plan.leanings.iter().any(|field| field.starts && field.in_row);
    let widest =
        |applies| (applies, "widest-ranges", "walking through each range", values(Values::Widest));
    let all = [
        (
            true,
            "one-biggest-case",
            "quadratic time and short arrays: one case, as large as can be",
            plain,
        ),
        (
            has_cases,
            "most-cases",
            "clearing a whole table for each case, and state that is left over",
            Style { most_cases: true, ..plain },
        ),
        (
            true,
            "all-smallest",
            "a wrong starting value, and negative overflow",
            values(Values::Smallest),
        ),
        (
            true,
            "all-largest",
            "overflow, and an infinity that is too small",
            values(Values::Largest),
        ),
        (has_lists, "all-equal", "two-way partitions, and careless ties", values(Values::Equal)),
        (
            has_lists,
            "sorted",
            "a pivot at either end, and unbalanced search trees",
            order(Order::Sorted),
        ),
        (
            has_lists,
            "reversed",
            "insertion sort, and counts of inversions in 32 bits",
            order(Order::Reversed),
        ),
        (has_lists, "rise-and-fall", "a pivot from the middle", order(Order::Peak)),
        widest(has_ranges),
        (has_edges, "path", "deep recursion, and walking up to the root", tree(TreeShape::Path)),
        (has_edges, "star", "work for each pair of a vertex's neighbours", tree(TreeShape::Star)),
        (
            has_edges,
            "caterpillar",
            "shortcuts for paths and for stars alone",
            tree(TreeShape::Caterpillar),
        ),
        (
            has_keys,
            "colliding-keys",
            "GCC's unordered_map and unordered_set",
            values(Values::CollidingInGcc),
        ),
        (
            has_keys,
            "colliding-keys-python",
            "Python's dict and Counter",
            values(Values::CollidingInPython),
        ),
        (
            has_keys,
            "colliding-low-bits",
            "hash tables that take a key's low bits",
            values(Values::PowerOfTwoApart),
        ),
        // Last, since stored recipes go by a family's place.
        widest(has_other_ranges && !has_ranges),
    ];
    all.into_iter()
        .filter(|it| it.0)
        .map(|(_, name, defeats, style)| Family { name, defeats, style })
        .collect()
}

/// The numbers of buckets that libstdc++ grows through.
const GCC_BUCKETS: [i128; 12] =
    [59, 127, 257, 541, 1_109, 2_357, 5_087, 10_273, 20_753, 42_043, 85_229, 172_933];

/// Key number `place` of `count`, from 1 to `hi`.
pub fn colliding_key(values: Values, place: i128, count: i128, hi: i128) -> Option<i128> {
    match values {
        // As many multiples as there are buckets, so that the table stops growing at that size.
        Values::CollidingInGcc => {
            let buckets = GCC_BUCKETS
                .into_iter()
                .rfind(|&buckets| buckets <= count && buckets <= hi / buckets)?;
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
