//! Finds the structures that explain the tests, the shortest description first.
//!
//! All tests are read side by side, a node at a time, cheapest first. The body of a loop is
//! guessed from its first passes by the same search, and then tried on the rest.

use std::cell::Cell;
use std::collections::BTreeMap;

use crate::lines::{FIELD_BITS, Guess, Scope, lines};
use crate::read::{Cursor, explains, tokens};
use crate::shape::{Formula, Id, Item, Node, Passes, decimal};
use crate::tally::Tally;

/// For the file, a case, and a block in a case. Rows of one line may lie a level deeper.
const MOST_STATES: [usize; 3] = [400, 90, 12];
const MOST_NODES: [usize; 3] = [30, 8, 3];
/// In tokens read and rows compared.
const MOST_WORK: usize = 2_000_000;
/// A line's shape is guessed from this many of a loop's rows.
const MOST_ROWS: usize = 400;
const MOST_FLAT_FIELDS: usize = 12;
const MOST_RIVALS: usize = 6;
/// A structure that costs this much more than the best is no rival.
const RIVAL_BITS: f64 = 14.0;

#[derive(Clone)]
struct State<'t> {
    guess: Guess<Vec<Node>>,
    /// What the values cost, once the structure is known.
    value_bits: f64,
    cursors: Vec<Cursor<'t>>,
}

impl State<'_> {
    fn bits(&self) -> f64 {
        self.guess.bits + self.value_bits
    }

    fn is_complete(&self) -> bool {
        self.cursors.iter().all(|cursor| cursor.lines.is_empty())
    }
}

pub fn structures(tests: &[Vec<&str>]) -> Vec<Vec<Node>> {
    let cursors = Vec::from_iter(tests.iter().map(|lines| Cursor::new(lines)));
    let bytes: usize = tests.iter().flatten().map(|line| line.len() + 1).sum();
    // Most inputs are shallow, and their best structure cuts the dearer searches short.
    let mut found = Vec::<State>::new();
    for deepest in 0..MOST_STATES.len() {
        let search = Search { work_left: Cell::new(MOST_WORK + 8 * bytes), deepest };
        let margin = [0.0, RIVAL_BITS / 2.0, -2.0 * RIVAL_BITS][deepest];
        let ceiling = found.first().map_or(f64::INFINITY, |best| best.bits() + margin);
        found.extend(search.blocks(
            cursors.clone(),
            &Scope::default(),
            Level { depth: 0, ceiling },
        ));
        found.sort_by(|a, b| a.bits().total_cmp(&b.bits()));
    }
    let mut shapes = Vec::new();
    for state in found {
        if !shapes.contains(&state.guess.shape) {
            shapes.push(state.guess.shape);
        }
    }
    shapes
}

/// A field for each token, if the tests are small and alike: a rival to any loop.
pub fn flat(tests: &[Vec<&str>]) -> Option<Vec<Node>> {
    let first = tests.first().filter(|lines| lines.len() <= MOST_FLAT_FIELDS)?;
    let mut scope = Scope::default();
    let line = |line: &&str| {
        Node::Line(
            tokens(line).take(MOST_FLAT_FIELDS + 1).map(|_| Item::One(scope.fresh())).collect(),
        )
    };
    let nodes = Vec::from_iter(first.iter().map(line));
    (scope.next <= MOST_FLAT_FIELDS && tests.iter().all(|test| explains(&nodes, test)))
        .then_some(nodes)
}

struct Search {
    work_left: Cell<usize>,
    /// How deep loops whose bodies have several nodes may lie.
    deepest: usize,
}

#[derive(Clone, Copy)]
struct Level {
    depth: usize,
    /// What the block may cost.
    ceiling: f64,
}

impl Search {
    fn spend(&self, work: usize) -> bool {
        self.work_left.set(self.work_left.get().saturating_sub(work));
        self.work_left.get() > 0
    }

    /// At depth 0, those that read everything. Deeper, any that could be the body of a loop.
    fn blocks<'t>(&self, cursors: Vec<Cursor<'t>>, scope: &Scope, level: Level) -> Vec<State<'t>> {
        let Level { depth, mut ceiling } = level;
        let guess = Guess { shape: Vec::new(), bits: 0.0, scope: scope.clone() };
        let mut waiting = vec![State { guess, value_bits: 0.0, cursors }];
        let (mut found, mut visits) = (Vec::<State>::new(), BTreeMap::new());
        let mut states_left = MOST_STATES[depth];
        while let Some(state) = waiting.pop() {
            if state.bits() > ceiling || (depth == 0 && found.len() == MOST_RIVALS) {
                break;
            }
            let place = Vec::from_iter(state.cursors.iter().map(|cursor| cursor.lines.len()));
            let visits = visits.entry(place).or_insert(0);
            *visits += 1;
            let may_go_on = *visits <= 3 && states_left > 0 && self.spend(1);
            if may_go_on && !state.is_complete() && state.guess.shape.len() < MOST_NODES[depth] {
                let guesses = self.nodes(&state, Level { depth, ceiling: ceiling - state.bits() });
                waiting.extend(guesses.into_iter().filter_map(|next| self.extend(&state, next)));
                waiting.sort_by(|a, b| b.bits().total_cmp(&a.bits()));
                if let Some(best) = waiting.iter().rfind(|state| depth == 0 && state.is_complete())
                {
                    ceiling = ceiling.min(best.bits() + RIVAL_BITS);
                }
            }
            states_left -= usize::from(may_go_on);
            if if depth == 0 { state.is_complete() } else { may_go_on } {
                found.push(state);
            }
        }
        found
    }

    fn extend<'t>(&self, state: &State<'t>, next: Guess<Node>) -> Option<State<'t>> {
        let (mut cursors, mut tally) = (state.cursors.clone(), Tally::default());
        let read = cursors.iter_mut().try_for_each(|cursor| {
            cursor.node(&next.shape, 0, &mut |id, token, _| tally.add(id, token))
        });
        self.spend(tally.tokens + 20);
        read?;
        let mut guess = next.map(|node| [&state.guess.shape[..], &[node]].concat());
        guess.bits += state.guess.bits;
        Some(State { guess, value_bits: state.value_bits + tally.bits(), cursors })
    }

    fn nodes(&self, state: &State, level: Level) -> Vec<Guess<Node>> {
        let Level { depth, ceiling } = level;
        let (cursors, scope) = (&state.cursors, &state.guess.scope);
        let mut guesses = self.lines(cursors, scope);
        let mut inner = scope.clone();
        let id = inner.fresh();
        inner.index = Some(id);
        let mut bodies = BTreeMap::new();
        for (passes, bits) in passes(cursors, scope, depth) {
            let counts = most_passes(cursors, &passes).filter(|_| bits + FIELD_BITS < ceiling);
            let Some(counts) = counts else { continue };
            let mut inner = inner.clone();
            if let Passes::Counted(count) = &passes {
                inner.used.extend(count.ids());
            }
            let rows = self.lines(&rows(cursors, &counts, id), &inner);
            let mut options = Vec::from_iter(rows.into_iter().map(|row| row.map(|row| vec![row])));
            let is_plain = bits < 4.0 || matches!(passes, Passes::Open(_));
            let is_early = state.guess.shape.len() < 5 && scope.visible.len() < 8;
            let has_room = depth < self.deepest && ceiling > bits + 2.0 * FIELD_BITS;
            if is_plain && is_early && has_room && counts.iter().any(|&count| count > 1) {
                let level = Level { depth: depth + 1, ceiling: ceiling - 6.0 };
                let entered = Vec::from_iter(counts.iter().map(|&count| count.min(1)));
                let firsts = self::rows(cursors, &entered, id);
                let long =
                    bodies.entry(entered).or_insert_with(|| self.bodies(firsts, &inner, level));
                options.extend(long.iter().map(|body| self.widen(body, cursors, &passes, &inner)));
            }
            guesses.extend(options.into_iter().map(|body| Guess {
                bits: body.bits + bits + 1.0,
                scope: Scope { next: body.scope.next, used: inner.used.clone(), ..scope.clone() },
                shape: Node::Repeat { id, passes: passes.clone(), body: body.shape },
            }));
        }
        guesses
    }

    fn lines(&self, rows: &[Cursor], scope: &Scope) -> Vec<Guess<Node>> {
        let work = rows.iter().map(|row| 10 + row.line().len() / 8).sum::<usize>() + 200;
        if self.spend(work) { lines(rows, scope) } else { Vec::new() }
    }

    /// Bodies of several nodes.
    fn bodies(&self, firsts: Vec<Cursor>, scope: &Scope, level: Level) -> Vec<Guess<Vec<Node>>> {
        let states = self.blocks(firsts, scope, level).into_iter();
        let is_long = |body: &Guess<Vec<Node>>| body.shape.len() > 1;
        let bodies = states.map(|state| state.guess).filter(is_long);
        bodies.map(|body| Guess { bits: body.bits + 4.0, ..body }).collect()
    }

    /// The first cases may lack a branch, or a kind of row, that later ones have. If the body
    /// ends with rows, they are guessed again from all the cases that can be reached.
    fn widen(
        &self,
        body: &Guess<Vec<Node>>,
        cursors: &[Cursor],
        passes: &Passes,
        scope: &Scope,
    ) -> Guess<Vec<Node>> {
        let widened = || {
            let (Node::Repeat { id, passes: Passes::Counted(count), body: row }, head) =
                body.shape.split_last()?
            else {
                return None;
            };
            let [Node::Line(_) | Node::Either { .. }] = row[..] else { return None };
            // A case starts with its sizes.
            let (1..=3, Formula::Linear { times: 1, plus: 0, .. }) = (head.len(), count) else {
                return None;
            };
            let any_line = vec![Node::Line(vec![Item::Text(id + 1)])];
            let any = Node::Repeat { id: *id, passes: Passes::Counted(*count), body: any_line };
            let (loose, mut starts) = ([head, &[any]].concat(), Vec::new());
            for mut cursor in cursors.iter().cloned() {
                let note = &mut |start: &_| {
                    starts.extend((starts.len() < MOST_ROWS).then(|| Cursor::clone(start)))
                };
                cursor.repeat(
                    scope.index?,
                    passes,
                    &loose,
                    &mut |_, _, _| _ = self.spend(1),
                    note,
                )?;
            }
            starts.iter_mut().try_for_each(|start| start.block(head, 0, &mut |_, _, _| ()))?;
            let counts = most_passes(&starts, &Passes::Counted(*count))?;
            let inner = Scope { next: id + 1, index: Some(*id), ..body.scope.clone() };
            let rows = rows(&starts, &counts, *id);
            let fits = |row_at: &Cursor| row_at.clone().block(row, 0, &mut |_, _, _| ()).is_some();
            let mut guesses =
                (!rows.iter().all(fits)).then(|| self.lines(&rows, &inner))?.into_iter();
            let either = guesses.find(|guess| matches!(guess.shape, Node::Either { .. }))?;
            let last =
                Node::Repeat { id: *id, passes: Passes::Counted(*count), body: vec![either.shape] };
            let scope = Scope { next: either.scope.next, ..body.scope.clone() };
            Some(Guess {
                shape: [head, &[last]].concat(),
                bits: body.bits + either.bits / 2.0,
                scope,
            })
        };
        widened().unwrap_or_else(|| body.clone())
    }
}

/// The ways that a loop could be counted here.
fn passes(cursors: &[Cursor], scope: &Scope, depth: usize) -> Vec<(Passes, f64)> {
    let counts = scope.counts(cursors).into_iter();
    // Two lists of n rows are commoner than one of 2n.
    let more = |count| match count {
        Formula::Linear { times: 1, plus: -1..=1, .. } | Formula::Sum(..) => 0.0,
        _ => 16.0,
    };
    let mut all =
        Vec::from_iter(counts.map(|(count, bits)| (Passes::Counted(count), bits + more(count))));
    let like_rows = |cursor: &Cursor| {
        let width = tokens(cursor.line()).count();
        cursor.lines.iter().take(101).take_while(|line| tokens(line).count() == width).count()
    };
    let run = cursors.iter().map(like_rows).min().unwrap_or(0);
    let is_small_table = |line: &str| {
        run < 5
            && run * tokens(line).count() <= 9
            && tokens(line).all(|word| decimal(word).is_some())
    };
    if (3..=100).contains(&run) && !is_small_table(cursors[0].line()) {
        let bits = if cursors.len() > 1 { 30.0 } else { 36.0 };
        all.push((Passes::Counted(Formula::Fixed(run as i128)), bits));
    }
    if depth == 0 {
        // A count that no field gives must be described for each test.
        let bits = 3.0 * cursors.len().min(8) as f64;
        all.push((Passes::Open(None), 44.0 + bits));
        let last = cursors[0].lines.last().copied().unwrap_or_default();
        let is_mark = |word: &str| matches!(word, "0" | "-1") || decimal(word).is_none();
        let is_short = (1..20).contains(&last.len()) && !last.contains(['"', '\\']);
        let ends_all = cursors.iter().all(|cursor| cursor.lines.last() == Some(&last));
        if ends_all && is_short && tokens(last).all(|word| is_mark(word) && !word.is_empty()) {
            all.push((Passes::Open(Some(last.to_owned())), 18.0 + bits));
        }
    }
    all
}

/// For each cursor, if each pass took one line. Nothing if the lines are too few.
fn most_passes(cursors: &[Cursor], passes: &Passes) -> Option<Vec<usize>> {
    let count = |cursor: &Cursor| match passes {
        Passes::Counted(count) => cursor.count(*count).filter(|&rows| rows <= cursor.lines.len()),
        Passes::Open(last) => cursor.lines.len().checked_sub(last.is_some().into()),
    };
    let counts = cursors.iter().map(count).collect::<Option<Vec<_>>>()?;
    counts.iter().any(|&count| count > 0).then_some(counts)
}

/// A sample of the rows of the loop `id`, from both of its ends.
fn rows<'t>(cursors: &[Cursor<'t>], counts: &[usize], id: Id) -> Vec<Cursor<'t>> {
    let half = (MOST_ROWS / cursors.len()).max(4);
    let mut rows = Vec::new();
    for (cursor, &count) in cursors.iter().zip(counts) {
        for row in (0..half.min(count)).chain(count.saturating_sub(half).max(half)..count) {
            let mut cursor = cursor.clone();
            cursor.skip(row);
            cursor.set(id, row as i128 + 1);
            rows.push(cursor);
        }
    }
    rows
}
