//! Whether a pattern matches a whole text. Counts depend on the input and can be in the millions,
//! which rules out compiling an automaton, so this follows the set of positions that are possible.

use rustc_hash::FxHashSet;

use crate::program::{Class, Node};
use crate::state::State;
use crate::value::Worked;

/// If it does not, gives how far any reading got.
pub fn matches(root: &Node, text: &[u8], state: &mut State) -> Worked<Result<(), usize>> {
    let mut matcher = Matcher { text, state, furthest: 0 };
    if let Node::Repeat { node, .. } = root
        && let Node::Class(class) = &**node
    {
        let ((least, most), run) = (matcher.limits(root)?, matcher.run(class, 0));
        let fits = run == text.len() && (least..=most).contains(&run);
        return Ok(if fits { Ok(()) } else { Err(run) });
    }
    let ends = matcher.ends(root, vec![0])?;
    Ok(if ends.last() == Some(&text.len()) { Ok(()) } else { Err(matcher.furthest) })
}

struct Matcher<'a, 'p> {
    text: &'a [u8],
    state: &'a mut State<'p>,
    furthest: usize,
}

impl Matcher<'_, '_> {
    fn run(&self, class: &Class, from: usize) -> usize {
        self.text[from..].iter().take_while(|&&byte| class.contains[usize::from(byte)]).count()
    }

    /// A negative greatest count allows nothing.
    fn limits(&mut self, repeat: &Node) -> Worked<(usize, usize)> {
        let Node::Repeat { least, most, .. } = repeat else { return Ok((1, 1)) };
        let (least, most) = (
            self.state.whole(least)?,
            most.as_ref().map_or(Ok(i128::MAX), |it| self.state.whole(it))?,
        );
        let clamp = |count: i128| count.clamp(0, isize::MAX as i128) as usize;
        Ok(if most < least.max(0) { (1, 0) } else { (clamp(least), clamp(most)) })
    }

    /// Where `node` can end if it starts at one of `starts`. Both are in order.
    fn ends(&mut self, node: &Node, mut starts: Vec<usize>) -> Worked<Vec<usize>> {
        let (text, work) = (self.text, starts.len());
        let ends = match node {
            Node::Literal(bytes) => {
                starts.retain(|&start| text[start..].starts_with(bytes));
                starts.into_iter().map(|start| start + bytes.len()).collect()
            }
            Node::Class(class) => {
                starts.retain(|&start| {
                    text.get(start).is_some_and(|&byte| class.contains[usize::from(byte)])
                });
                starts.into_iter().map(|start| start + 1).collect()
            }
            Node::Sequence(nodes) => {
                nodes.iter().try_fold(starts, |starts, node| self.ends(node, starts))?
            }
            Node::Choice(nodes) => {
                let each = nodes.iter().map(|node| self.ends(node, starts.clone()));
                in_order(each.collect::<Worked<Vec<_>>>()?.concat())
            }
            Node::Repeat { node: inner, .. } => match (self.limits(node)?, &**inner) {
                ((least, most), _) if least > most => Vec::new(),
                (limits, Node::Class(class)) => self.after_runs(class, limits, &starts),
                (limits, inner) => self.after_repeats(inner, limits, starts)?,
            },
        };
        self.furthest = self.furthest.max(ends.last().map_or(0, |&end| end));
        self.state.spend(1 + (work + ends.len()) as u64 / 4).map(|()| ends)
    }

    fn after_runs(
        &mut self,
        class: &Class,
        (least, most): (usize, usize),
        starts: &[usize],
    ) -> Vec<usize> {
        let (mut ends, mut run_end) = (Vec::new(), 0);
        for &start in starts {
            run_end = run_end.max(start);
            let allowed = |at: usize| {
                at - start < most
                    && self.text.get(at).is_some_and(|&byte| class.contains[usize::from(byte)])
            };
            run_end = (run_end..).find(|&at| !allowed(at)).unwrap_or(run_end);
            let new = ends.last().map_or(0, |last| last + 1);
            ends.extend((start + least).max(new)..=run_end);
        }
        self.furthest = self.furthest.max(run_end);
        ends
    }

    fn after_repeats(
        &mut self,
        node: &Node,
        (least, most): (usize, usize),
        mut edge: Vec<usize>,
    ) -> Worked<Vec<usize>> {
        for _ in 0..least {
            let next = self.ends(node, edge.clone())?;
            if std::mem::replace(&mut edge, next) == edge {
                break;
            }
        }
        // From here a position need only be reached once, in as few repeats as can be.
        let mut seen = FxHashSet::from_iter(edge.iter().copied());
        for _ in least..most {
            edge = self.ends(node, edge)?;
            edge.retain(|&end| seen.insert(end));
            if edge.is_empty() {
                break;
            }
        }
        Ok(in_order(seen.into_iter().collect()))
    }
}

fn in_order(mut positions: Vec<usize>) -> Vec<usize> {
    positions.sort_unstable();
    positions.dedup();
    positions
}
