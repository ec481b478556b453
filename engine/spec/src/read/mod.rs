//! Reads an input as a spec describes it.

mod graph;
pub mod matching;
mod numbers;
mod text;

use std::ops::RangeInclusive;

use hardcase_core::{Flaw, Reader, Writer, spell_scaled};

use crate::figure::{LARGEST_DRAWN, Sketch};
use crate::program::{
    Block, Content, Expr, Field, Fold, Form, Loop, Names, Passes, Program, Require, Slot, Span,
    Step, Sweep,
};
use crate::state::State;
use crate::value::{Relation, Trouble, Worked};

type Read<T = ()> = Result<T, Flaw>;

/// No more sites than this are noted, to spare memory.
const MOST_SITES: usize = 1 << 22;

/// A value that some formula needs. A number's span may start with the space before it.
pub struct Site<'p> {
    pub field: &'p Field,
    pub span: Span,
    pub value: i128,
    pub range: (i128, i128),
}

pub struct Walker<'p, 'a, 't> {
    program: &'p Program,
    state: &'a mut State<'p>,
    pub input: Reader<'t>,
    /// The input again, in the exact layout.
    pub copy: Option<Writer>,
    /// Each field of text, and where it is.
    pub texts: Option<Vec<(&'p Field, Span)>>,
    /// Each loop that is small enough to draw.
    pub sketches: Option<Vec<Sketch<'p>>>,
    pub sites: Option<Vec<Site<'p>>>,
}

impl<'p, 'a, 't> Walker<'p, 'a, 't> {
    pub fn new(program: &'p Program, state: &'a mut State<'p>, input: Reader<'t>) -> Self {
        Self { program, state, input, copy: None, texts: None, sketches: None, sites: None }
    }

    /// Gives the warnings.
    pub fn file(&mut self) -> Read<Vec<Flaw>> {
        self.block(&self.program.body)?;
        self.input.finish()
    }

    #[inline]
    pub fn block(&mut self, block: &'p Block) -> Read {
        self.state.start_pass(block);
        block.steps.iter().try_for_each(|step| self.step(step))
    }

    #[inline]
    pub fn step(&mut self, step: &'p Step) -> Read {
        match step {
            Step::Field(field) => self.field(field),
            Step::EndLine => self.end_line(),
            Step::Loop(repeat) => self.repeat(repeat),
            Step::Either(branches) => self.either(branches),
            Step::If(fork) => {
                let holds = self.state.holds(&fork.condition);
                self.block(&fork.branches[usize::from(!self.known(holds, "a condition")?)])
            }
            Step::Require(require) => self.require(require),
            Step::Assign(assign) => {
                let assigned = self.state.assign(assign);
                self.known(assigned, self.name(assign.slot))
            }
        }
    }

    #[inline]
    fn note_site(&mut self, field: &'p Field, start: usize, range: (i128, i128)) {
        if let Some(sites) = &mut self.sites
            && self.program.variables[field.slot].used
            && sites.len() < MOST_SITES
        {
            let (span, value) = (start..self.input.position(), self.state.values[field.slot]);
            sites.push(Site { field, span, value, range });
        }
    }

    fn name(&self, slot: Slot) -> &'p str {
        &self.program.variables[slot].name
    }

    /// A formula about `what` must have a value for the input to be valid.
    #[inline]
    fn known<T>(&self, worked: Worked<T>, what: &str) -> Read<T> {
        worked.map_err(|trouble| {
            self.input.broken(format!("cannot work out {what}: {}", trouble.words()))
        })
    }

    fn whole(&mut self, expr: &Expr, what: &str) -> Read<i128> {
        let value = self.state.whole(expr);
        self.known(value, what)
    }

    fn end_line(&mut self) -> Read {
        self.copy.iter_mut().for_each(Writer::end_line);
        self.input.end_line()
    }

    #[inline]
    fn field(&mut self, field: &'p Field) -> Read {
        let (name, start) = (self.name(field.slot), self.input.position());
        let text = match &field.form {
            Form::Number { lo, hi, places } => {
                let bounds = self.state.bounds(lo, hi, *places);
                let (lo, hi) = self.known(bounds, name)?;
                if let Some(names) = field.names {
                    return self.named(field, names, lo..=hi);
                }
                // A longer number reads as the greatest one.
                let readable = lo.max(-i128::MAX + 1)..=hi.min(i128::MAX - 1);
                let value = match (places, i64::try_from(lo), i64::try_from(hi)) {
                    (0, Ok(lo), Ok(hi)) => self.input.int(name, lo..=hi)?.into(),
                    _ if field.may_be_short => self.short_decimal(field, *places, readable)?,
                    _ => self.input.decimal(name, *places, readable)?,
                };
                if let Some(copy) = self.copy.as_mut().filter(|_| !field.may_be_short) {
                    copy.decimal(value, *places);
                }
                let set = self.state.set(field.slot, value);
                self.note_site(field, start, (lo, hi));
                return self.known(set, name);
            }
            Form::Long { lo, hi } => return self.long(field, [lo, hi]),
            Form::Words(options) => self.words(options)?.as_bytes(),
            Form::Pattern(pattern) => self.pattern(field, pattern)?,
        };
        if !text.is_empty() {
            let end = self.input.position();
            self.copy.iter_mut().for_each(|copy| _ = copy.word(text));
            self.texts.iter_mut().for_each(|texts| texts.push((field, end - text.len()..end)));
        }
        let set = self.state.set_text(field.slot, text);
        self.note_site(field, self.input.position() - text.len(), (0, 0));
        self.known(set, name)
    }

    /// An index that is written as the name that it has in a list.
    fn named(&mut self, field: &'p Field, names: Names, range: RangeInclusive<i128>) -> Read {
        let (name, list) = (self.name(field.slot), &self.program.tables[names.array].words);
        let (lo, hi) = (range.start(), range.end());
        let wanted =
            std::fmt::from_fn(|out| write!(out, "{name}, one of {list}[{lo}] to {list}[{hi}]"));
        let word = self.input.word(&wanted)?;
        let index = self.state.index_of(names, word).filter(|index| range.contains(index));
        let index = index.ok_or_else(|| self.input.refuse(&wanted))?;
        let end = self.input.position();
        self.copy.iter_mut().for_each(|copy| _ = copy.word(word));
        self.texts.iter_mut().for_each(|texts| texts.push((field, end - word.len()..end)));
        let set = self.state.set(field.slot, index);
        self.known(set, name)
    }

    fn either(&mut self, branches: &'p [Block]) -> Read {
        let starts = |branch: &'p Block| branch.first_words().iter().zip(std::iter::repeat(branch));
        match self.best_match(branches.iter().flat_map(starts)) {
            Some(branch) => self.block(branch),
            None => Err(self.none_of(branches.iter().flat_map(Block::first_words))),
        }
    }

    fn repeat(&mut self, repeat: &'p Loop) -> Read {
        const WHAT: &str = "a count";
        let (first, count) = match &repeat.passes {
            Passes::Counted { first, count } => (first, count),
            Passes::Open { least, most, terminator } => {
                return self.open_repeat(repeat, [least, most], terminator.as_deref());
            }
        };
        let (first, passes) = (self.whole(first, WHAT)?, self.whole(count, WHAT)?.max(0));
        let started = self.state.start_loop(repeat, first, passes);
        self.known(started, WHAT)?;
        let counter = self.input.is_outlined().then(|| count.slots().first().copied());
        self.counted_passes(repeat, counter.flatten())
    }

    /// The passes of a loop that has been started. `counter` is the field that says how many.
    pub fn counted_passes(&mut self, repeat: &'p Loop, counter: Option<Slot>) -> Read {
        let passes = self.state.values[repeat.length];
        // The shrinker drops items and lowers their count together: two at a time for `2*n`.
        let unit = counter.map(|slot| self.state.values[slot]);
        let unit = unit.filter(|&unit| unit > 0 && passes % unit == 0);
        let stride = unit.map_or(1, |unit| (passes / unit).max(1));
        let mut list = counter.and_then(|slot| self.input.start_list(self.name(slot)));
        let mut edges = Vec::new();
        let mut rows = (self.sketches.is_some() && passes <= LARGEST_DRAWN as i128).then(Vec::new);
        for pass in 0..passes {
            let start = self.input.position();
            self.pass(repeat, pass)?;
            if let Some(rows) = &mut rows {
                rows.push(start..self.input.position());
            }
            if list.is_some() && (pass + 1) % stride == 0 {
                self.input.end_item(&mut list);
            }
            if matches!(repeat.content, Content::Edges(_)) {
                let mut ends = repeat.body.fields().map(|end| self.state.values[end.slot]);
                edges.push(graph::Edge { ends: [(); 2].map(|()| ends.next().unwrap_or(0)), start });
            }
        }
        self.input.end_list(list);
        let graph = if let Content::Edges(graph) = &repeat.content { Some(graph) } else { None };
        let vertices = graph.map_or(Ok(0), |graph| self.whole(&graph.vertices, "a count"))?;
        if let Some((sketches, rows)) = self.sketches.as_mut().zip(rows) {
            sketches.push(Sketch { repeat, rows, vertices });
        }
        let Some(graph) = graph else { return Ok(()) };
        let limits = graph.limits(self.state);
        graph::check(graph, vertices, self.known(limits, "a graph's limits")?, &edges).map_err(
            |(start, why)| match start {
                Some(start) => self.input.flaw_from(start, why),
                None => self.input.broken(why),
            },
        )
    }

    #[inline]
    pub fn pass(&mut self, repeat: &'p Loop, pass: i128) -> Read {
        let counted = self.state.count_pass(repeat, pass);
        self.known(counted, "a loop")?;
        self.block(&repeat.body)
    }

    fn open_repeat(
        &mut self,
        repeat: &'p Loop,
        [least, most]: [&Expr; 2],
        terminator: Option<&str>,
    ) -> Read {
        let (least, most) = (self.whole(least, "a count")?, self.whole(most, "a count")?);
        let started = self.state.start_loop(repeat, 1, 0);
        self.known(started, "a count")?;
        let (mut list, mut passes) = (self.input.start_list(""), 0);
        while !self.input.is_used_up() && !terminator.is_some_and(|words| self.input.line_is(words))
        {
            if passes >= most {
                let end = terminator.map(|words| format!("the last line, `{words}`"));
                let end = end.as_deref().unwrap_or("the end of the file");
                let wanted = format!("{end}, after the greatest number of repeats, {most}");
                return Err(self.input.unexpected(wanted));
            }
            self.pass(repeat, passes)?;
            self.input.end_item(&mut list);
            passes += 1;
        }
        self.input.end_list(list);
        if passes < least {
            return Err(self.input.unexpected(format!("at least {least} repeats, not {passes}")));
        }
        self.input.measure("the number of repeats", passes, least..=most);
        let Some(words) = terminator else { return Ok(()) };
        self.copy.iter_mut().for_each(|copy| copy.word(words).end_line());
        if words.is_empty() { self.input.end_line() } else { self.input.terminator(words) }
    }

    fn require(&mut self, Require { promise, words, .. }: &Require) -> Read {
        match self.state.holds(promise) {
            Ok(true) => {
                let limited = self.input.is_outlined().then(|| self.total_and_limit(promise));
                if let Some((name, total, most)) = limited.flatten() {
                    self.input.measure(name, total, total..=most);
                }
                Ok(())
            }
            Ok(false) => {
                let detail = self.detail(promise).unwrap_or_default();
                Err(self.input.broken(format!("the promise `{words}` is broken{detail}")))
            }
            Err(trouble) => self.known(Err(trouble), &format!("`{words}`")),
        }
    }

    /// For `sum(x) <= limit`, whose limit an audit expects some test to reach.
    fn total_and_limit(&mut self, promise: &Expr) -> Option<(&'p str, i128, i128)> {
        let Expr::Compare { relation: Relation::AtMost, sides, .. } = promise else { return None };
        let Expr::Aggregate(table) = sides[0] else { return None };
        let (total, limit) = (self.state.whole(&sides[0]).ok()?, self.state.whole(&sides[1]).ok()?);
        Some((&self.program.tables[table].words, total, limit))
    }

    fn detail(&mut self, promise: &Expr) -> Worked<String> {
        match *promise {
            Expr::Aggregate(table)
                if !matches!(self.program.tables[table].fold, Fold::Whole(_)) =>
            {
                let is_sorted = self.program.tables[table].fold == Fold::Sorted;
                let fault = if is_sorted { "is out of order" } else { "repeats an earlier one" };
                Ok(format!(": item {} {fault}", self.state.offending_row(table) + 1))
            }
            Expr::Over { sweep: Sweep::All, index, .. } => {
                Ok(format!(": at {} = {}", self.name(index), self.state.values[index]))
            }
            Expr::Compare { of_text: false, ref sides, .. }
                if !matches!(sides[0], Expr::Long(..)) =>
            {
                let mut spell = |side| {
                    let value = self.state.work_out(side)?;
                    let places = if value.under == 1 { 0 } else { 6 };
                    Ok(spell_scaled(value.floor(10_i128.pow(places as u32))?, places))
                };
                Ok(format!(": its sides are {} and {}", spell(&sides[0])?, spell(&sides[1])?))
            }
            _ => Err(Trouble::NoRows),
        }
    }
}
