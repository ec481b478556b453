//! What a spec's fields seem to stand for: the ends of an edge, a point, a query on a string.

use super::estimate::{text_length, unknown_text};
use super::plan::{Plan, Role};
use crate::program::{
    Block, Content, Expr, Field, Fold, Form, GraphRules, Loop, Node, Passes, Program, Slot, Step,
};
use crate::state::State;

#[derive(Debug, Default)]
pub struct FieldRoles {
    /// By slot: the greatest that a number, a text's length or a loop's length can be.
    pub greatest: Vec<i128>,
    pub least: Vec<i128>,
    /// The fields that are repeated together. Each branch of a loop has its own.
    pub rows: Vec<Row>,
    pub texts: Vec<Text>,
    /// The numbers outside rows that are no sizes. Those that a variable bounds are `labels`.
    pub scalars: Vec<Slot>,
    pub labels: Vec<Slot>,
    /// Each loop's or text's slot, with those of the values that vary along it.
    pub lists: Vec<(Slot, Vec<Slot>)>,
    pub sizes: Vec<Slot>,
}

#[derive(Debug)]
pub struct Row {
    pub home: Home,
    /// The loop around its own, if that holds no cases.
    pub outer: Option<Home>,
    /// Its numbers that are no sizes, and of those, the ones that a variable bounds.
    pub numbers: Vec<Slot>,
    pub labels: Vec<Slot>,
    /// Its numbers that point at nothing. A lone one may, and is a value all the same.
    values: Vec<Slot>,
    pub shape: Shape,
}

/// A loop's slots.
#[derive(Clone, Copy, Debug)]
pub struct Home {
    pub index: Slot,
    pub first: Slot,
    pub length: Slot,
    /// What gives its length: a field, or else the length itself.
    pub count: Slot,
}

#[derive(Debug)]
pub enum Shape {
    Edges(Network),
    /// Left and right, each with its own limit.
    Pairs([Slot; 2]),
    Parents(Slot),
    Points([Slot; 2]),
    Polygon([Slot; 2]),
    Range([Slot; 2]),
    Plain,
}

#[derive(Debug)]
pub struct Network {
    pub ends: [Slot; 2],
    pub weight: Option<Slot>,
    pub bounds: [Expr; 2],
    pub rules: GraphRules,
    pub is_tree: bool,
    /// Whether the spec says `graph` or `tree`, and does not only have such rows.
    pub is_declared: bool,
    /// Which end is the lesser, if the rows say so.
    pub lesser: Option<usize>,
}

#[derive(Debug)]
pub struct Text {
    pub slot: Slot,
    /// What gives its length: a field, or else the text itself.
    pub count: Slot,
    pub home: Option<Home>,
    /// Whether its rows are equally long.
    pub is_grid: bool,
}

struct Survey<'a, 'p> {
    program: &'p Program,
    plan: &'a Plan,
    state: State<'p>,
    field_roles: FieldRoles,
    has_graph: bool,
}

impl FieldRoles {
    pub fn new(program: &Program, plan: &Plan) -> Self {
        let zeros = vec![0; program.variables.len()];
        let field_roles = Self { greatest: zeros.clone(), least: zeros, ..Self::default() };
        let mut survey =
            Survey { program, plan, state: State::new(program, 0), field_roles, has_graph: false };
        program.body.visit(&mut |step| {
            survey.has_graph |=
                matches!(step, Step::Loop(repeat) if matches!(repeat.content, Content::Edges(_)));
            survey.measure(step);
        });
        survey.block(&program.body, None, None);
        survey.field_roles
    }

    pub fn networks(&self) -> impl Iterator<Item = (&Row, &Network)> {
        self.rows.iter().filter_map(|row| {
            if let Shape::Edges(own) = &row.shape { Some((row, own)) } else { None }
        })
    }

    pub fn has_a_tree(&self) -> bool {
        let has_parents = self.rows.iter().any(|row| matches!(row.shape, Shape::Parents(_)));
        has_parents || self.networks().any(|(_, own)| own.is_tree)
    }

    /// The values in lists that no other part has been found for.
    pub fn values<'a>(&self, row: &'a Row) -> &'a [Slot] {
        if matches!(row.shape, Shape::Plain | Shape::Points(_)) { &row.values } else { &[] }
    }

    /// The fields that are neither sizes nor labels.
    pub fn contents(&self) -> impl Iterator<Item = Slot> {
        let scalars = self.scalars.iter().filter(|slot| !self.labels.contains(slot));
        let listed = self.rows.iter().flat_map(|row| row.values.iter());
        scalars.chain(listed).copied().chain(self.texts.iter().map(|text| text.slot))
    }

    /// The text that is searched in, and what is searched for. The longer is searched in.
    pub fn haystack(&self, is_swapped: bool) -> Option<&Text> {
        let rank = |text: &&Text| (text.home.is_none(), self.greatest[text.slot]);
        let all = self.texts.iter();
        if is_swapped { all.max_by_key(rank) } else { all.rev().max_by_key(rank) }
    }
}

impl Survey<'_, '_> {
    /// Takes every field to be as large as it can be.
    fn measure(&mut self, step: &Step) {
        let (slot, (least, greatest)) = match step {
            Step::Field(Field { slot, form: Form::Number { lo, hi, places }, .. }) => {
                (*slot, self.state.bounds(lo, hi, *places).unwrap_or_default())
            }
            Step::Field(Field { slot, form: Form::Pattern(pattern), .. }) => {
                let length = text_length(&pattern.root, &mut self.state, true).unwrap_or(0);
                (self.field_roles.greatest[*slot], self.state.values[*slot]) =
                    (length, unknown_text(length));
                return;
            }
            Step::Loop(repeat) => {
                let (Passes::Counted { count, .. } | Passes::Open { most: count, .. }) =
                    &repeat.passes;
                let length = self.state.whole(count).unwrap_or(0);
                self.state.values[repeat.index] = length;
                (repeat.length, (0, length))
            }
            Step::Assign(assign) => {
                (assign.slot, (0, self.state.whole(&assign.value).unwrap_or(0)))
            }
            _ => return,
        };
        (self.field_roles.least[slot], self.field_roles.greatest[slot]) = (least, greatest);
        // The start of a range leaves most room when it is low.
        let direction = self.plan.directions[slot];
        let is_low =
            direction.in_row && (direction.starts || direction.subtracts) && !direction.ends;
        self.state.values[slot] = if is_low { least } else { greatest };
    }

    fn block(&mut self, block: &Block, around: Option<&Loop>, outer: Option<Home>) {
        let home = around.map(home_of);
        let (mut numbers, mut labels) = (Vec::new(), Vec::new());
        for field in block.fields() {
            let slot = field.slot;
            match &field.form {
                Form::Number { .. } if self.is_size(slot) => self.field_roles.sizes.push(slot),
                Form::Number { hi, places, .. } => {
                    numbers.push(field);
                    labels.extend(
                        (*places == 0 && !matches!(hi, Expr::Constant(_))).then_some(field),
                    );
                }
                Form::Pattern(pattern) if let Some(most) = free_stretch(&pattern.root) => {
                    let count =
                        most.and_then(Expr::as_slot).filter(|_| !pattern.root.varies_in_length());
                    let is_grid = home.is_some_and(|home| {
                        !pattern.root.varies_in_length()
                            && count.is_none_or(|count| count < home.index)
                    });
                    self.field_roles.texts.push(Text {
                        slot,
                        count: count.unwrap_or(slot),
                        home,
                        is_grid,
                    });
                    self.field_roles.lists.push((slot, vec![slot]));
                    self.field_roles.sizes.extend(count.is_none().then_some(slot));
                }
                _ => {}
            }
        }
        let slots = |fields: &[&Field]| Vec::from_iter(fields.iter().map(|field| field.slot));
        match around.zip(home) {
            Some((repeat, home)) if !numbers.is_empty() => {
                let shape = self.shape(repeat, &numbers, &labels);
                self.has_graph |= matches!(shape, Shape::Edges(_) | Shape::Parents(_));
                self.field_roles.lists.push((home.index, slots(&numbers)));
                self.field_roles
                    .sizes
                    .extend(matches!(repeat.passes, Passes::Open { .. }).then_some(home.length));
                let mut values = slots(&numbers);
                values.retain(|&slot| {
                    numbers.len() == 1 || labels.iter().all(|label| label.slot != slot)
                });
                self.field_roles.rows.push(Row {
                    values,
                    home,
                    outer,
                    numbers: slots(&numbers),
                    labels: slots(&labels),
                    shape,
                });
            }
            Some(_) => {}
            None => {
                self.field_roles.scalars.extend(slots(&numbers));
                self.field_roles.labels.extend(slots(&labels));
            }
        }
        for step in &block.steps {
            match step {
                Step::Loop(inner) if self.plan.loops[inner.index].holds_cases => {
                    self.block(&inner.body, None, None)
                }
                Step::Loop(inner) => self.block(&inner.body, Some(inner), home),
                _ => step.branches().iter().for_each(|branch| self.block(branch, around, outer)),
            }
        }
    }

    fn is_size(&self, slot: Slot) -> bool {
        let role = self.plan.role_at_full_size(slot, true);
        role >= Role::Size || role == Role::Bound && !self.plan.directions[slot].in_row
    }

    /// If two fields are an edge with its ends in order, and no range: the place of the lesser end,
    /// the first and the last vertex, and the graph's rules.
    fn ordered_edges(&self, ends: [&Field; 2]) -> Option<(usize, [Expr; 2], GraphRules)> {
        let directions = ends.map(|end| self.plan.directions[end.slot]);
        let lesser = (0..2).find(|&end| directions[end].starts && directions[1 - end].ends)?;
        let [low, high] = [ends[lesser], ends[1 - lesser]].map(|end| end.form.formulas());
        let (&[first, below], &[above, last]) = (&low[..], &high[..]) else { return None };
        let &[vertices] = &last.slots()[..] else { return None };
        let is_strict = [below, above].iter().any(|bound| {
            bound.as_slot().is_none() && ends.iter().any(|end| bound.slots() == [end.slot])
        });
        let is_distinct = (0..self.program.tables.len()).any(|table| {
            self.program.tables[table].fold == Fold::Distinct
                && ends.iter().all(|end| self.program.is_column(end.slot, table))
        });
        // A range points into something.
        let mut counts = self
            .field_roles
            .rows
            .iter()
            .map(|row| row.home.count)
            .chain(self.field_roles.texts.iter().map(|text| text.count));
        let points_at_nothing = counts.all(|count| count != vertices);
        let signs =
            [is_strict, is_distinct, points_at_nothing].into_iter().filter(|&sign| sign).count();
        let rules = GraphRules { multi: !is_distinct, ..GraphRules::default() };
        (signs >= 2 && !self.has_graph).then(|| (lesser, [first.clone(), last.clone()], rules))
    }

    fn shape(&self, repeat: &Loop, numbers: &[&Field], labels: &[&Field]) -> Shape {
        let bounds = |field: &Field| {
            <[&Expr; 2]>::try_from(field.form.formulas()).map(|both| both.map(Expr::clone)).ok()
        };
        let direction = |field: &Field| self.plan.directions[field.slot];
        let is_declared = matches!(repeat.content, Content::Edges(_));
        let network = |[from, to]: [&Field; 2], rules, is_tree| {
            let weight = numbers
                .iter()
                .map(|field| field.slot)
                .find(|&slot| slot > to.slot && self.field_roles.greatest[slot] > 2);
            bounds(from).map_or(Shape::Plain, |bounds| {
                Shape::Edges(Network {
                    ends: [from.slot, to.slot],
                    weight,
                    bounds,
                    rules,
                    is_tree,
                    is_declared,
                    lesser: None,
                })
            })
        };
        match (&repeat.content, labels, numbers) {
            (Content::Edges(graph), _, &[from, to, ..]) => {
                let is_tree = graph.rules.acyclic && !graph.rules.directed;
                network([from, to], graph.rules, is_tree)
            }
            (Content::Permutation(_), ..) => Shape::Plain,
            _ if let Some(promise) = self.plan.polygon(repeat.index) => {
                Shape::Polygon([promise.fields[0], promise.fields[1]])
            }
            // Whatever they look like, they are no edges and no points.
            (_, _, &[start, end, ..]) if !self.plan.loops[repeat.index].arranged.is_empty() => {
                Shape::Range([start.slot, end.slot])
            }
            (_, &[parent, ..], _)
                if bounds(parent).is_some_and(|[_, hi]| hi.slots() == [repeat.index]) =>
            {
                Shape::Parents(parent.slot)
            }
            (_, &[from, to, ..], _)
                if let Some((lesser, bounds, rules)) = self.ordered_edges([from, to]) =>
            {
                match network([from, to], rules, false) {
                    Shape::Edges(edges) => {
                        Shape::Edges(Network { lesser: Some(lesser), bounds, ..edges })
                    }
                    other => other,
                }
            }
            (_, &[start, end, ..], _) if direction(start).starts && direction(end).ends => {
                Shape::Range([start.slot, end.slot])
            }
            (_, &[from, to, ..], _)
                if !self.has_graph
                    && (self.field_roles.texts.is_empty() || from.names.is_some()) =>
            {
                match bounds(from) == bounds(to) {
                    true => network(
                        [from, to],
                        GraphRules { directed: true, ..GraphRules::default() },
                        false,
                    ),
                    false => Shape::Pairs([from.slot, to.slot]),
                }
            }
            (_, [], &[x, y] | &[x, y, _]) if bounds(x) == bounds(y) && !direction(x).starts => {
                Shape::Points([x.slot, y.slot])
            }
            _ => Shape::Plain,
        }
    }
}

pub fn home_of(repeat: &Loop) -> Home {
    let count =
        if let Passes::Counted { count, .. } = &repeat.passes { count.as_slot() } else { None };
    Home {
        index: repeat.index,
        first: repeat.first,
        length: repeat.length,
        count: count.unwrap_or(repeat.length),
    }
}

/// The greatest count of the first stretch of characters that can differ.
fn free_stretch(node: &Node) -> Option<Option<&Expr>> {
    match node {
        Node::Repeat { node, most, .. } if matches!(&**node, Node::Class(class) if class.members.len() > 1) => {
            Some(most.as_ref())
        }
        Node::Sequence(nodes) => nodes.iter().find_map(free_stretch),
        _ => None,
    }
}
