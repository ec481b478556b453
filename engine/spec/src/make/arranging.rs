//! Makes rows and text so that a promise of `promises/` holds. The `require` still has the last word.

use hardcase_core::{Size, Source};
use hardcase_killers::numbers::is_prime;

use super::families::Values;
use super::field_roles::{Home, home_of};
use super::killers::Killer;
use super::plan::Plan;
use super::{MOST_VALUES, Made, Maker, Shortfall, Why, fail, known};
use crate::program::{
    Arrangement, Content, Expr, Field, Fold, Form, Graph, Loop, Program, Slot, Span, Step, TableId,
};
use crate::promises::disjoint::{self, Extent};
use crate::promises::{degrees, polygon};
use crate::value::Relation;

/// A promise about the rows of one loop.
#[derive(Debug)]
pub struct Arranged {
    pub arrangement: Arrangement,
    table: TableId,
    /// The field of each of the table's columns.
    pub fields: Vec<Slot>,
    /// Of the promise.
    span: Span,
}

/// A term of `disjoint`, as a constant and a factor for each field.
struct Linear(i128, Vec<i128>);

/// Where the boxes of a loop may lie.
pub struct Layout {
    home: Home,
    fields: Vec<Slot>,
    terms: Vec<Linear>,
    /// The fields' values in the smallest box, and its size.
    smallest: Vec<i128>,
    least: [i128; 3],
    room: Extent,
    /// One for each pass.
    cells: Vec<Extent>,
}

impl Linear {
    fn at(&self, values: impl Iterator<Item = i128>) -> i128 {
        let parts = self.1.iter().zip(values).map(|(factor, value)| factor.saturating_mul(value));
        parts.fold(self.0, i128::saturating_add)
    }
}

impl Plan {
    pub(super) fn find_arrangements(&mut self, program: &Program) {
        let mut tables = Vec::new();
        program.body.visit(&mut |step| {
            let Step::Require(require) = step else { return };
            tables.extend(require.promise.as_table().map(|table| (table, require.span.clone())));
            let (test, fields) = of_each(program, &require.promise);
            match test {
                Expr::Prime(one) if one.as_slot().is_some() => self.primes.extend(fields),
                Expr::Balanced(one) if one.as_slot().is_some() => self.balanced.extend(fields),
                _ => return,
            }
            // The rows that break it need no counting, since there will be none.
            require.promise.visit(&mut |part| {
                part.as_table().into_iter().for_each(|table| self.budgets[table] = None)
            });
        });
        program.body.visit(&mut |step| {
            let Step::Loop(repeat) = step else { return };
            for (table, span) in tables.iter().cloned() {
                let Fold::Whole(arrangement) = program.tables[table].fold else { continue };
                let field_of = |column: Slot| {
                    let mut own = repeat
                        .body
                        .fields()
                        .map(|field| field.slot)
                        .filter(|&slot| program.is_column(slot, table));
                    own.find(|&slot| program.variables[slot].name == program.variables[column].name)
                };
                let Some(fields) = program.tables[table].columns.clone().map(field_of).collect()
                else {
                    continue;
                };
                let plan = &mut self.loops[repeat.index];
                plan.loose &= arrangement == Arrangement::Disjoint;
                plan.arranged.push(Arranged { arrangement, table, fields, span });
            }
        });
    }

    /// The promise that makes the rows of a loop a polygon. Convex is the stronger.
    pub fn polygon(&self, index: Slot) -> Option<&Arranged> {
        let of = |kind| {
            self.loops[index]
                .arranged
                .iter()
                .find(|own| own.arrangement == kind && own.fields.len() == 2)
        };
        of(Arrangement::Convex).or(of(Arrangement::Polygon))
    }
}

/// What `promise` asks of each row, as `all(prime(a))` does, or else the promise itself. With its fields.
fn of_each<'p>(program: &'p Program, promise: &'p Expr) -> (&'p Expr, Vec<Slot>) {
    if let Expr::Compare { relation: Relation::Equal, sides, .. } = promise
        && let (Some(table), true) = (sides[0].as_table(), sides[1] == Expr::int(0))
        && let [(Expr::Not(test), _)] = &program.tables[table].terms[..]
    {
        return (
            test,
            (0..program.variables.len()).filter(|&slot| program.is_column(slot, table)).collect(),
        );
    }
    (promise, promise.slots())
}

/// The nearest at or below `value`, or else above it.
pub fn nearest_prime(value: i128, (lo, hi): (i128, i128)) -> i128 {
    let Ok(start) = u64::try_from(value.max(0)) else { return value };
    let (lo, hi) = (lo.max(0) as u64, hi.clamp(0, u64::MAX.into()) as u64);
    (lo..=start).rev().chain(start..=hi).find(|&number| is_prime(number)).map_or(value, i128::from)
}

impl<'p> Maker<'p> {
    /// Readies the promises of a loop that is about to be made.
    pub(super) fn arrange(&mut self, repeat: &'p Loop, passes: usize, source: &mut Source) -> Made {
        self.script.layouts.retain(|layout| layout.home.index != repeat.index);
        // Luck reaches the small arrangements that no construction has.
        if self.plan.loops[repeat.index].arranged.is_empty()
            || self.size == Size::Tiny
            || (self.size == Size::Small && source.chance(1, 4))
        {
            return Ok(());
        }
        self.draws += 1;
        if let Some(mut layout) = self.layout(repeat) {
            let count = passes as i128;
            if disjoint::capacity(layout.room, layout.least) < count {
                return self.lack_room(repeat, passes);
            }
            // Few groups fill up, and a short axis makes boxes touch.
            for axis in 0..3 {
                let mut narrow = layout.room;
                let slots =
                    if axis == 0 { source.pick(&[2, 3, count.isqrt() + 1]) } else { 2 * count };
                narrow[axis][1] = narrow[axis][1]
                    .min(narrow[axis][0] + slots.saturating_mul(layout.least[axis]) - 1);
                let is_wanted = (axis == 0 || self.style.is_none()) && source.chance(1, 2);
                if is_wanted && disjoint::capacity(narrow, layout.least) >= count {
                    layout.room = narrow;
                }
            }
            layout.cells =
                source.bulk(|source| disjoint::cells(layout.room, layout.least, passes, source));
            source.shuffle(&mut layout.cells);
            self.script.layouts.push(layout);
        }
        self.plan
            .polygon(repeat.index)
            .map_or(Ok(()), |promise| self.draw_polygon(repeat, promise, passes, source))
    }

    fn lack_room(&mut self, repeat: &Loop, passes: usize) -> Made {
        self.waste += passes as i128;
        fail(&repeat.span, Why::NoRoom)
    }

    fn widths(&mut self, repeat: &Loop, promise: &Arranged) -> ([i128; 2], [i64; 2]) {
        let ranges = [0, 1].map(|axis| self.range_ahead(repeat, promise.fields[axis]));
        (ranges.map(|(lo, _)| lo), ranges.map(|(lo, hi)| (hi - lo).min(polygon::REACH - 1) as i64))
    }

    fn draw_polygon(
        &mut self,
        repeat: &Loop,
        promise: &Arranged,
        passes: usize,
        source: &mut Source,
    ) -> Made {
        let (mut lows, mut widths) = self.widths(repeat, promise);
        let is_convex = promise.arrangement == Arrangement::Convex
            || matches!(self.killer(), Some(Killer::Points(_)))
            || (self.style.is_none()
                && source.chance(1, 4)
                && polygon::most_corners(widths, passes) == passes);
        // On a small grid, corners line up.
        let narrow = widths.map(|width| width.min(passes as i64 + source.even(1..=6)));
        if self.style.is_none()
            && source.chance(1, 2)
            && (!is_convex || polygon::most_corners(narrow, passes) == passes)
        {
            lows = [0, 1].map(|axis| {
                0.clamp(lows[axis], lows[axis] + i128::from(widths[axis] - narrow[axis]))
            });
            widths = narrow;
        }
        let make = if is_convex { polygon::convex } else { polygon::simple };
        let Some(mut corners) = make(widths, passes, source).filter(|corners| corners.len() >= 3)
        else {
            return self.lack_room(repeat, passes);
        };
        let says =
            |kind| self.plan.loops[repeat.index].arranged.iter().any(|own| own.arrangement == kind);
        let is_clockwise = says(Arrangement::Clockwise)
            || (!says(Arrangement::Anticlockwise) && source.chance(1, 2));
        if polygon::direction(&corners).is_lt() != is_clockwise {
            corners.reverse();
        }
        corners.rotate_left(source.even(0..=passes - 1));
        for axis in 0..2 {
            // It touches one limit or the other, which it would hardly ever do by chance.
            let places = corners.iter().map(|corner| corner[axis]);
            let shift = match source.chance(1, 2) {
                true => i128::from(widths[axis]) - places.clone().max().unwrap_or(0),
                false => -places.clone().min().unwrap_or(0),
            };
            let column = places.map(|place| lows[axis] + place + shift).collect();
            self.script.columns.insert(promise.fields[axis], (home_of(repeat), column));
        }
        if self.style.is_some_and(|style| style.values != Values::Spread) {
            self.shortfall.get_or_insert(Shortfall::Values(promise.span.clone()));
        }
        Ok(())
    }

    /// With no cells yet.
    fn layout(&mut self, repeat: &Loop) -> Option<Layout> {
        let arranged = &self.plan.loops[repeat.index].arranged;
        let Arranged { table, fields, .. } =
            arranged.iter().find(|own| own.arrangement == Arrangement::Disjoint)?;
        for field in repeat.body.fields() {
            if let Form::Number { lo, hi, places } = &field.form {
                self.state.values[field.slot] =
                    self.state.bounds(lo, hi, *places).map_or(0, |(lo, _)| lo);
            }
        }
        let smallest = Vec::from_iter(fields.iter().map(|&slot| self.state.values[slot]));
        let (columns, scale) =
            (self.program.tables[*table].columns.clone(), self.program.finest_scale(*table));
        let (mut terms, mut lows, mut highs) = (Vec::new(), Vec::new(), Vec::new());
        for (term, _) in &self.program.tables[*table].terms {
            let mut with_one = |one: Option<Slot>| {
                columns
                    .clone()
                    .for_each(|column| self.state.values[column] = (Some(column) == one).into());
                self.state.work_out(term).and_then(|value| value.floor(scale)).ok()
            };
            let constant = with_one(None)?;
            let factors =
                columns.clone().map(|column| with_one(Some(column))?.checked_sub(constant));
            let term = Linear(constant, factors.collect::<Option<_>>()?);
            // Its first field places the box, and any others size it.
            let place =
                (0..fields.len()).filter(|&at| term.1[at] > 0).min_by_key(|&at| fields[at])?;
            let (lo, hi) = self.range_ahead(repeat, fields[place]);
            let at = |value| {
                term.at((0..fields.len()).map(|at| if at == place { value } else { smallest[at] }))
            };
            lows.push(at(lo).max(-polygon::REACH));
            highs.push(at(hi).min(polygon::REACH));
            terms.push(term);
        }
        let sizes = disjoint::extent(&Vec::from_iter(
            terms.iter().map(|term| term.at(smallest.iter().copied())),
        ));
        let least =
            sizes.map(|[first, last]| last.saturating_sub(first).clamp(0, polygon::REACH) + 1);
        let (lows, highs) = (disjoint::extent(&lows), disjoint::extent(&highs));
        let room = [0, 1, 2]
            .map(|axis| [lows[axis][0], highs[axis][1].min(highs[axis][0] + least[axis] - 1)]);
        Some(Layout {
            home: home_of(repeat),
            fields: fields.clone(),
            terms,
            smallest,
            least,
            room,
            cells: Vec::new(),
        })
    }

    /// The part of the range that keeps the row's box in its cell.
    #[inline]
    pub(super) fn within_cell(
        &self,
        field: &Field,
        (mut lo, mut hi): (i128, i128),
    ) -> (i128, i128) {
        for layout in &self.script.layouts {
            let Some(own) = layout.fields.iter().position(|&slot| slot == field.slot) else {
                continue;
            };
            let cell = layout.cells[self.pass_of(layout.home)];
            for (term, (axis, ends)) in
                layout.terms.iter().zip(disjoint::places(layout.terms.len()))
            {
                let others =
                    layout.fields.iter().zip(&layout.smallest).map(|(&slot, &smallest)| {
                        [self.state.values[slot], 0, smallest]
                            [(slot.cmp(&field.slot) as isize + 1) as usize]
                    });
                let (rest, factor, spare) = (term.at(others), term.1[own], layout.least[axis] - 1);
                // No neighbour lies past the edge of the room.
                let is_last = axis > 0 && ends.start == 1 && cell[axis][1] == layout.room[axis][1];
                let first =
                    (cell[axis][0] + if ends.start == 1 { spare } else { 0 }).saturating_sub(rest);
                let last = if is_last {
                    i128::MAX
                } else {
                    (cell[axis][1] - if ends.end == 1 { spare } else { 0 }).saturating_sub(rest)
                };
                let (from, to) = if factor < 0 {
                    (last.saturating_neg(), first.saturating_neg())
                } else {
                    (first, last)
                };
                if factor != 0 {
                    lo = lo.max(-from.saturating_neg().div_euclid(factor.abs()));
                    hi = hi.min(to.div_euclid(factor.abs()));
                }
            }
        }
        (lo, hi)
    }

    /// The most that the count in `slot` can be, for the promises of the loop that it counts.
    pub(super) fn most_rows(&mut self, slot: Slot, most: i128, rest: &'p [Step]) -> Option<i128> {
        let repeat = rest.iter().find_map(|step| match step {
            Step::Loop(repeat) if home_of(repeat).count == slot => Some(&**repeat),
            _ => None,
        })?;
        let is_known = |formula: &Expr| {
            formula.slots().iter().all(|&other| other < slot || other >= repeat.first)
        };
        if let Content::Edges(Graph { vertices, degree: Some(degree), .. }) = &repeat.content {
            let both = [vertices, degree]
                .map(|limit| is_known(limit).then(|| self.state.whole(limit).ok()).flatten());
            // The last few places are hard to fill.
            let (vertices, degree) = (both[0]?, both[1]?);
            return Some(
                vertices.saturating_mul(degree) / 2
                    - if vertices > 100 && degree > 1 { degree / 2 } else { 0 },
            );
        }
        if self.plan.loops[repeat.index].arranged.is_empty()
            || !repeat.body.fields().flat_map(|field| field.form.formulas()).all(is_known)
        {
            return None;
        }
        match self.plan.polygon(repeat.index) {
            Some(promise)
                if self.size > Size::Small && promise.arrangement == Arrangement::Convex =>
            {
                Some(polygon::most_corners(
                    self.widths(repeat, promise).1,
                    most.clamp(0, MOST_VALUES) as usize,
                ) as i128)
            }
            _ => self.layout(repeat).map(|layout| disjoint::capacity(layout.room, layout.least)),
        }
    }

    /// Moves the `ends` of a graph's edges until its degree and its depth are within their limits.
    pub(super) fn limit_edges(&mut self, repeat: &Loop, ends: &mut [i128]) -> Made {
        let Content::Edges(graph) = &repeat.content else { return Ok(()) };
        let Some(limits) = known(graph.limits(&mut self.state), &repeat.span)? else {
            return Ok(());
        };
        let vertices = known(self.state.whole(&graph.vertices), &repeat.span)?.max(0);
        // Vertices that no edge could touch take no memory.
        let spare = (0..vertices).take(ends.len() + 1).map(|vertex| graph.base + vertex);
        let mut labels = Vec::from_iter(ends.iter().copied().chain(spare));
        labels.sort_unstable();
        labels.dedup();
        let place = |end: i128| labels.partition_point(|&label| label < end);
        let mut edges = Vec::from_iter(ends.chunks(2).map(|edge| [place(edge[0]), place(edge[1])]));
        if degrees::keep(limits, graph.rules, labels.len(), &mut edges).is_none() {
            return self.lack_room(repeat, ends.len());
        }
        ends.iter_mut().zip(edges.iter().flatten()).for_each(|(end, &place)| *end = labels[place]);
        Ok(())
    }
}
