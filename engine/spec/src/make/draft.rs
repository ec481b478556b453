//! A pass of a block as values and characters that can be changed one at a time.

use rustc_hash::FxHashMap;

use crate::program::{Block, Fold, Form, Program, Span, Step, TableId};
use crate::read::Site;
use crate::state::State;
use crate::value::Text;

/// A field's value, or one character of it.
#[derive(Clone, Copy)]
pub struct Spot {
    pub site: usize,
    pub offset: usize,
}

/// Where a table holds a site's value.
#[derive(Clone, Copy)]
pub struct Link {
    pub table: TableId,
    pub cell: usize,
}

pub struct Draft<'a, 'p> {
    pub program: &'p Program,
    pub state: &'a mut State<'p>,
    pub sites: Vec<Site<'p>>,
    links: Vec<Link>,
    /// By site: its part of `links`.
    linked: Vec<Span>,
    /// Which site has each value of a distinct array.
    holders: FxHashMap<(TableId, i128), usize>,
}

impl<'a, 'p> Draft<'a, 'p> {
    pub fn new(
        program: &'p Program,
        state: &'a mut State<'p>,
        block: &Block,
        sites: Vec<Site<'p>>,
    ) -> Self {
        let (mut links, mut linked, mut rows) = (Vec::new(), Vec::new(), FxHashMap::default());
        // A table of a loop around the block also has the rows of earlier passes.
        let mut arrays = Vec::<TableId>::new();
        block.visit(&mut |step| {
            if let Step::Loop(inner) = step {
                arrays.extend(&program.variables[inner.first].empties);
            }
        });
        for site in &sites {
            let (variable, start) = (&program.variables[site.field.slot], links.len());
            let fed = variable.feeds.iter().map(|feed| &feed.table);
            let kept = fed.filter(|table| arrays.contains(table));
            let own = variable.column_of.iter().filter(|table| block.tables.contains(table));
            for &table in own.chain(kept) {
                let columns = &program.variables[program.tables[table].columns.clone()];
                let column = columns.iter().position(|column| column.name == variable.name);
                let row = rows.entry((table, column)).or_insert(0);
                let cell = *row * columns.len().max(1) + column.unwrap_or(0);
                *row += 1;
                let is_there = state.cells(table).get(cell) == Some(&site.value);
                links.extend(is_there.then_some(Link { table, cell }));
            }
            linked.push(start..links.len());
        }
        let mut draft = Self { program, state, sites, links, linked, holders: <_>::default() };
        for site in 0..draft.sites.len() {
            let key = draft.list(site, Fold::Distinct).map(|list| (list, draft.sites[site].value));
            draft.holders.extend(key.map(|key| (key, site)));
        }
        draft
    }

    pub fn links(&self, site: usize) -> &[Link] {
        &self.links[self.linked[site].clone()]
    }

    /// The distinct or sorted list of single numbers that the site is in.
    fn list(&self, site: usize, fold: Fold) -> Option<TableId> {
        let is_number = matches!(self.sites[site].field.form, Form::Number { .. });
        self.links(site).iter().map(|link| link.table).find(|&table| {
            let table = &self.program.tables[table];
            is_number && table.fold == fold && table.columns.len() == 1
        })
    }

    pub fn spots(&self, site: usize) -> impl Iterator<Item = Spot> {
        let Site { field, value, .. } = self.sites[site];
        let is_pattern = matches!(field.form, Form::Pattern(_));
        let count = if is_pattern { Text::unpack(value).length } else { 1 };
        (0..count).map(move |offset| Spot { site, offset })
    }

    pub fn get(&self, Spot { site, offset }: Spot) -> i128 {
        let Site { field, value, .. } = self.sites[site];
        match field.form {
            Form::Pattern(_) => self.state.bytes(value)[offset].into(),
            _ => value,
        }
    }

    /// A value that a distinct array already has changes places with the old one. False if some
    /// total now has no value.
    pub fn set(&mut self, spot: Spot, value: i128) -> bool {
        let mut is_sound = true;
        if let Some(list) = self.list(spot.site, Fold::Distinct) {
            let old = self.get(spot);
            self.holders.remove(&(list, old));
            if let Some(site) = self.holders.insert((list, value), spot.site) {
                self.holders.insert((list, old), site);
                is_sound = self.put(Spot { site, offset: 0 }, old);
            }
        }
        self.put(spot, value) && is_sound
    }

    fn put(&mut self, spot: Spot, value: i128) -> bool {
        let site = &mut self.sites[spot.site];
        match site.field.form {
            Form::Pattern(_) => self.state.set_character(site.value, spot.offset, value as u8),
            _ => (site.value, self.state.values[site.field.slot]) = (value, value),
        }
        let links = self.links[self.linked[spot.site].clone()].iter();
        links.filter(|link| self.state.set_cell(link.table, link.cell, site.value).is_err()).count()
            == 0
    }

    /// `text`, which the sites were read from, with their values as they are now.
    pub fn write(mut self, text: &[u8], sorted: impl Iterator<Item = TableId>) -> Vec<u8> {
        for list in sorted {
            let is_member = |&site: &usize| self.list(site, Fold::Sorted) == Some(list);
            let members = Vec::from_iter((0..self.sites.len()).filter(is_member));
            let mut values = Vec::from_iter(members.iter().map(|&site| self.sites[site].value));
            values.sort_unstable();
            for (site, value) in members.into_iter().zip(values) {
                self.sites[site].value = value;
            }
        }
        let (mut out, mut copied) = (Vec::with_capacity(text.len()), 0);
        for Site { field, value, span, .. } in self.sites {
            let token = text[span.clone()].trim_ascii_start();
            if let Form::Number { places, .. } = field.form {
                out.extend(&text[copied..span.end - token.len()]);
                super::spell(&mut out, value, places);
            } else {
                out.extend(&text[copied..span.start]);
                out.extend(self.state.bytes(value));
            }
            copied = span.end;
        }
        out.extend(&text[copied..]);
        out
    }
}
