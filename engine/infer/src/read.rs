//! Reads tests along a structure.

use crate::shape::{Formula, Id, Item, Node, Passes, integer};

/// The value of a field that is not an integer.
pub const NO_VALUE: i128 = i128::MIN;

pub fn tokens(line: &str) -> impl Iterator<Item = &str> {
    line.split(' ').filter(move |_| !line.is_empty())
}

/// A place in a test, with the latest value of each field before it.
#[derive(Clone)]
pub struct Cursor<'t> {
    pub lines: &'t [&'t str],
    values: Vec<i128>,
}

/// Is told of each token: its field, its text, and its pass of the nearest loop, from 0.
/// A loop with no count is an empty token, after its last pass.
pub type Visit<'v, 't> = &'v mut dyn FnMut(Id, &'t str, usize);

impl<'t> Cursor<'t> {
    pub fn new(lines: &'t [&'t str]) -> Self {
        Self { lines, values: Vec::new() }
    }

    pub fn value(&self, id: Id) -> i128 {
        self.values.get(id).copied().unwrap_or(NO_VALUE)
    }

    pub fn set(&mut self, id: Id, value: i128) {
        if self.values.len() <= id {
            self.values.resize(id + 1, NO_VALUE);
        }
        self.values[id] = value;
    }

    pub fn count(&self, formula: Formula) -> Option<usize> {
        let is_known = formula.ids().all(|id| self.value(id) >= 0);
        usize::try_from(formula.value(|id| self.value(id))).ok().filter(|_| is_known)
    }

    /// Past the end, lines are empty: a last array may have lost its own.
    pub fn line(&self) -> &'t str {
        self.lines.first().copied().unwrap_or_default()
    }

    pub fn skip(&mut self, lines: usize) {
        self.lines = self.lines.get(lines..).unwrap_or_default();
    }

    pub fn block(&mut self, nodes: &[Node], row: usize, visit: Visit<'_, 't>) -> Option<()> {
        nodes.iter().try_for_each(|node| self.node(node, row, visit))
    }

    pub fn node(&mut self, node: &Node, row: usize, visit: Visit<'_, 't>) -> Option<()> {
        let mut words = tokens(self.line());
        match node {
            Node::Line(items) => self.items(items, words, row, visit),
            Node::Either { key, branches } => {
                let word = words.next()?;
                visit(*key, word, row);
                let branch = branches.iter().find(|branch| branch.word == word)?;
                self.items(&branch.items, words, row, visit)
            }
            Node::Repeat { id, passes, body } => self.repeat(*id, passes, body, visit, &mut |_| ()),
        }
    }

    /// `on_pass` sees where each pass starts.
    pub fn repeat(
        &mut self,
        id: Id,
        passes: &Passes,
        body: &[Node],
        visit: Visit<'_, 't>,
        on_pass: &mut dyn FnMut(&Self),
    ) -> Option<()> {
        let most = self.lines.len() + 1;
        for row in 0..=most {
            let is_over = match passes {
                Passes::Counted(count) => row == self.count(*count).filter(|&rows| rows <= most)?,
                Passes::Open(None) => self.lines.is_empty(),
                Passes::Open(Some(last)) => self.lines.first()? == last,
            };
            if is_over {
                if let Passes::Open(_) = passes {
                    visit(id, "", row);
                }
                self.skip(matches!(passes, Passes::Open(Some(_))).into());
                return Some(());
            }
            self.set(id, row as i128 + 1);
            on_pass(self);
            self.block(body, row, visit)?;
        }
        None
    }

    fn items(
        &mut self,
        items: &[Item],
        mut words: impl Iterator<Item = &'t str>,
        row: usize,
        visit: Visit<'_, 't>,
    ) -> Option<()> {
        for item in items {
            match item {
                Item::One(id) => {
                    let word = words.next().filter(|word| !word.is_empty())?;
                    self.set(*id, integer(word).unwrap_or(NO_VALUE));
                    visit(*id, word, row);
                }
                Item::Array { count, fields, .. } => {
                    for row in 0..self.count(*count)? {
                        for &id in fields {
                            visit(id, words.next().filter(|word| !word.is_empty())?, row);
                        }
                    }
                }
                Item::Text(id) => {
                    let rest = self.lines.first()?.splitn(items.len(), ' ').nth(items.len() - 1);
                    visit(*id, rest.unwrap_or_default(), row);
                    words.by_ref().for_each(drop);
                }
            }
        }
        words.next().is_none().then(|| self.skip(1))
    }
}

pub fn explains(nodes: &[Node], lines: &[&str]) -> bool {
    let mut cursor = Cursor::new(lines);
    cursor.block(nodes, 0, &mut |_, _, _| ()).is_some() && cursor.lines.is_empty()
}
