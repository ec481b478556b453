//! Writes a format as a spec.

use std::collections::BTreeMap;

use hardcase_core::spell_scaled;

use crate::format::{Evidence, Field, Format, Graph, Kind, Promise, Rule, Side};
use crate::kinds::spell_class;
use crate::names::names;
use crate::shape::{Formula, Id, Item, Node, Passes};
use crate::term;

pub fn print(format: &Format, comments: &[String]) -> String {
    let printer = Printer { format, names: names(format) };
    let comments = comments.iter().map(|comment| format!("# {comment}"));
    let lines = printer.block(&format.nodes).into_iter();
    let lines = lines.map(|line| hardcase_spec::with_comment(&line, &printer.evidence(&line)));
    comments.chain(lines).map(|line| line + "\n").collect()
}

/// As short as a person would write it: 2e5, 1e9-1, 2^31-1.
pub fn integer(value: i128) -> String {
    let round = |size: i128| {
        let (digits, sign) = (size.to_string(), if value < 0 { "-" } else { "" });
        let head = digits.trim_end_matches('0');
        match head.len() {
            1 if size >= 10_000 => Some(format!("{sign}{head}e{}", digits.len() - 1)),
            _ if size >= 1 << 20 && size.count_ones() == 1 => {
                Some(format!("{sign}2^{}", size.ilog2()))
            }
            _ => None,
        }
    };
    let below =
        || round(value.saturating_add(1)).filter(|_| value > 99_999).map(|round| round + "-1");
    round(value.saturating_abs()).or_else(below).unwrap_or_else(|| value.to_string())
}

pub fn quoted(words: &str) -> String {
    format!("\"{}\"", words.replace('\\', "\\\\").replace('"', "\\\""))
}

fn braced(head: &str, lines: Vec<String>, tail: &str) -> Vec<String> {
    match &lines[..] {
        [line] if !line.contains("  # ") && !line.starts_with("repeat") => {
            vec![format!("{head} {{ {line} }}{tail}")]
        }
        _ => {
            let inner = lines.into_iter().map(|line| format!("  {line}"));
            [format!("{head} {{")].into_iter().chain(inner).chain([format!("}}{tail}")]).collect()
        }
    }
}

struct Printer<'m> {
    format: &'m Format,
    names: BTreeMap<Id, String>,
}

/// Blocks and lines.
impl Printer<'_> {
    /// What a printed line rests on.
    fn evidence(&self, line: &str) -> String {
        let source = match self.format.from {
            Evidence::Tests => return "from the tests".to_owned(),
            Evidence::Statement => "from the statement",
            Evidence::ValidatorAnswers => "from the validator's answers",
        };
        let code = line.split("  # ").next().unwrap_or(line);
        let declared = code
            .split([' ', '('])
            .filter_map(|word| word.split_once([':', '[']))
            .map(|(name, _)| name);
        let declared = Vec::from_iter(declared);
        let mut unconfirmed = Vec::new();
        let is_a_promise = code.trim_start().starts_with("require");
        for (id, name) in self.names.iter().filter(|(_, name)| declared.contains(&name.as_str())) {
            let field =
                self.format.fields.get(id).filter(|_| !is_a_promise && !self.format.is_end(*id));
            let Some(field) =
                field.filter(|it| !(it.has_stated_class && matches!(it.kind, Kind::Words(_))))
            else {
                continue;
            };
            let is_known = |side| field.bound(side).from != Evidence::Tests;
            if self.format.from == Evidence::Statement
                && field.is_text()
                && !field.has_stated_class
                && (is_known(Side::Low) || is_known(Side::High))
            {
                unconfirmed.push(format!("the characters of {name}"));
            }
            unconfirmed.extend(match (is_known(Side::Low), is_known(Side::High)) {
                (true, true) => None,
                (true, false) => Some(format!("the greatest {name}")),
                (false, true) => Some(format!("the least {name}")),
                (false, false) => Some(name.clone()),
            });
        }
        let mut seen = std::collections::BTreeSet::new();
        unconfirmed.retain(|words| seen.insert(words.clone()));
        match unconfirmed.join(" and ") {
            none if none.is_empty() => source.to_owned(),
            some => format!("{source}, but {some} from the tests"),
        }
    }

    fn block(&self, nodes: &[Node]) -> Vec<String> {
        nodes.iter().flat_map(|node| self.node(node)).collect()
    }

    fn node(&self, node: &Node) -> Vec<String> {
        match node {
            Node::Line(items) => self.line(Vec::new(), items),
            Node::Either { branches, .. } => {
                let heads = ["either"].into_iter().chain(std::iter::repeat("or    "));
                let branches = branches
                    .iter()
                    .map(|branch| self.line(vec![quoted(&branch.word)], &branch.items));
                heads.zip(branches).flat_map(|(head, lines)| braced(head, lines, "")).collect()
            }
            Node::Repeat { id, passes, body } => {
                let mut lines = match (self.format.graphs.get(id), &body[..]) {
                    (Some(graph), [Node::Line(items)]) => self.graph(graph, &items[2..]),
                    _ => self.repeat(*id, passes, body),
                };
                lines.extend(
                    self.format.row(*id).into_iter().flat_map(|field| self.promises(field, true)),
                );
                lines.extend(self.format.promises.iter().filter_map(|promise| match promise {
                    Promise::Holds { term, after, .. } if *after == Some(*id) => {
                        Some(format!("require {}", self.spell(term)))
                    }
                    _ => None,
                }));
                lines
            }
        }
    }

    fn repeat(&self, id: Id, passes: &Passes, body: &[Node]) -> Vec<String> {
        let (count, tail) = match passes {
            Passes::Counted(count) => (self.count(id, *count), String::new()),
            Passes::Open(last) => {
                let until = last.as_deref().map(|last| format!(" until {}", quoted(last)));
                (self.ends(&self.format.fields[&id]).join(".."), until.unwrap_or_default())
            }
        };
        braced(&format!("repeat {count}"), self.block(body), &tail)
    }

    fn graph(&self, graph: &Graph, rest: &[Item]) -> Vec<String> {
        let has = |rule| graph.rules.contains(&rule);
        let ([u, v], n) = (graph.ends.map(|end| &self.names[&end]), &self.names[&graph.vertices]);
        let is_dag = has(Rule::Acyclic) && !has(Rule::Ascending);
        let flags = [
            (is_dag || (has(Rule::NoRepeats) && !has(Rule::OneWay)), " directed"),
            (!has(Rule::NoLoops), " loops"),
            (!has(Rule::NoRepeats), " multi"),
            (has(Rule::Connected), " connected"),
            (is_dag, " acyclic"),
        ];
        let flags = String::from_iter(
            flags.into_iter().filter_map(|(is_set, flag)| is_set.then_some(flag)),
        );
        let head = match graph.is_tree() {
            true => format!("tree({n})"),
            false => format!("graph({n}, {}){flags}", self.formula(graph.edges)),
        };
        let mut lines = self.line(vec![u.clone(), v.clone()], rest);
        lines.extend(has(Rule::Ascending).then(|| format!("require {u} < {v}")));
        let limits = [("degree", graph.degree), ("depth", graph.depth)].into_iter();
        let limits = String::from_iter(
            limits.filter_map(|(word, most)| Some(format!(" {word} {}", integer(most?)))),
        );
        let base = if graph.base == 0 { " from 0" } else { "" };
        braced(&format!("{head}{base}{limits}{}", self.as_names(graph.ends[0])), lines, "")
    }

    fn line(&self, mut parts: Vec<String>, items: &[Item]) -> Vec<String> {
        let mut ids = Vec::new();
        for item in items {
            match item {
                Item::One(id) | Item::Text(id) => {
                    parts.push(self.field(*id));
                    ids.push(*id);
                }
                Item::Array { id, count, fields } => {
                    parts.push(self.array(&self.count(*id, *count), fields));
                    ids.extend(fields);
                }
            }
        }
        let notes = ids.iter().flat_map(|id| {
            self.format.fields[id]
                .notes
                .iter()
                .map(move |note| format!("{}: {note}", self.names[id]))
        });
        let notes = Vec::from_iter(notes).join("; ");
        let line = if parts.is_empty() { quoted("") } else { parts.join(", ") };
        let mut lines = vec![if notes.is_empty() { line } else { format!("{line}  # {notes}") }];
        lines.extend(ids.into_iter().flat_map(|id| self.promises(id, false)));
        lines
    }

    fn array(&self, count: &str, fields: &[Id]) -> String {
        let &[id] = fields else {
            let tuple = Vec::from_iter(fields.iter().map(|&id| self.field(id)));
            return format!("[{count}]: ({})", tuple.join(", "));
        };
        let has = |promise, word| if self.format.promises.contains(&promise) { word } else { "" };
        let form = match self.format.permutation(id) {
            Some(0) => "permutation from 0".to_owned(),
            Some(_) => "permutation".to_owned(),
            None => self.form(id) + has(Promise::Distinct(vec![id]), " distinct"),
        };
        format!("{}[{count}]: {form}{}", self.names[&id], has(Promise::Sorted(id), " sorted"))
    }

    /// Those that follow the field's line, or if `after_loop`, its loop.
    fn promises(&self, id: Id, after_loop: bool) -> Vec<String> {
        let (field, Some(name)) = (&self.format.fields[&id], self.names.get(&id)) else {
            return Vec::new();
        };
        let is_in_rows = field.within.is_some() && !field.is_element;
        let is_inline =
            field.is_element && field.within.is_some_and(|array| self.format.row(array).len() == 1);
        let own = self.format.promises.iter().filter(|promise| promise.field() == id);
        let spelt = own.filter_map(|promise| {
            let (is_over_rows, words) = match promise {
                Promise::Distinct(_) | Promise::Sorted(_) if is_inline => return None,
                Promise::Distinct(ids) => {
                    let names = Vec::from_iter(ids.iter().map(|id| self.names[id].as_str()));
                    (true, format!("distinct({})", names.join(", ")))
                }
                Promise::Sorted(_) => (true, format!("sorted({name})")),
                Promise::Descending(_) => (true, format!("sorted(-{name})")),
                Promise::Differs { from, .. } => (false, format!("{} != {name}", self.names[from])),
                Promise::Parity { rest, .. } if field.is_element => {
                    (true, format!("count({name} % 2 != {rest}) == 0"))
                }
                Promise::Parity { rest, .. } => (false, format!("{name} % 2 == {rest}")),
                Promise::Once { mark, .. } => (
                    true,
                    format!("count({name}, {}) == 1", quoted(&char::from(*mark).to_string())),
                ),
                Promise::Holds { term, after: None, .. } => (false, self.spell(term)),
                Promise::Holds { .. } => return None,
                Promise::SumAtMost { most, .. } => {
                    (true, format!("sum({}) <= {}", self.term(id), integer(*most)))
                }
                Promise::ProductAtMost { by, most, .. } => {
                    (false, format!("{}*{name} <= {}", self.names[by], integer(*most)))
                }
            };
            (after_loop == (is_over_rows && is_in_rows)).then(|| format!("require {words}"))
        });
        spelt.collect()
    }
}

/// Fields and formulas.
impl Printer<'_> {
    fn field(&self, id: Id) -> String {
        format!("{}: {}", self.names[&id], self.form(id))
    }

    fn as_names(&self, id: Id) -> String {
        self.format.fields[&id]
            .names
            .map(|key| format!(" as {}", self.names[&key]))
            .unwrap_or_default()
    }

    fn form(&self, id: Id) -> String {
        let field = &self.format.fields[&id];
        let mut ends = self.ends(field).to_vec();
        ends.dedup();
        match &field.kind {
            Kind::Words(words) => Vec::from_iter(words.iter().map(|word| quoted(word))).join(" | "),
            Kind::Pattern(pattern) => format!("/{pattern}/"),
            Kind::Text { class, head: Some(head) }
                if !(head.is_superset(class) && class.iter().all(u8::is_ascii_digit)) =>
            {
                let less = |end: &String| {
                    end.parse::<i128>().map_or_else(
                        |_| end.strip_suffix("+1").map_or(format!("{end}-1"), str::to_owned),
                        |end| (end.max(1) - 1).to_string(),
                    )
                };
                let rest = Vec::from_iter(ends.iter().map(less)).join(",");
                format!("/{}{}{{{rest}}}/", spell_class(head), spell_class(class))
            }
            Kind::Text { class, .. } if ends == ["1"] => format!("/{}/", spell_class(class)),
            Kind::Text { class, .. } => format!("/{}{{{}}}/", spell_class(class), ends.join(",")),
            _ if let Some(digits) = field.digits => format!("{}..10^{digits}-1", ends[0]),
            Kind::Number { places } if field.has_free_places => {
                format!("{} up to {places} places", self.ends(field).join(".."))
            }
            _ => ends.join("..") + &self.as_names(id),
        }
    }

    /// A constant stands beside a tie only if it says more.
    fn ends(&self, field: &Field) -> [String; 2] {
        [(Side::Low, "max"), (Side::High, "min")].map(|(side, pick)| {
            let bound = field.bound(side);
            let constant = || match field.kind {
                Kind::Number { places: places @ 1.. } => match 10_i128.pow(places as u32) {
                    unit if field.has_free_places && bound.value % unit == 0 => {
                        integer(bound.value / unit)
                    }
                    _ => spell_scaled(bound.value, places),
                },
                _ => integer(bound.value),
            };
            let mut parts = Vec::from_iter(bound.tie().map(|tie| self.formula(tie)));
            for term in bound.terms.iter().map(|term| self.spell(term)) {
                parts.extend((!parts.contains(&term)).then_some(term));
            }
            let mut reaches = bound
                .tie()
                .map(|tie| self.format.reach_of(tie, side))
                .into_iter()
                .chain(bound.reach);
            let says_more = reaches.all(|reach| {
                if side == Side::High { bound.value < reach } else { bound.value > reach }
            });
            let is_endless = bound.value.unsigned_abs() >= i128::MAX.unsigned_abs();
            if parts.is_empty() || (says_more && !is_endless && field.exactly().is_none()) {
                parts.push(constant());
            }
            if parts.len() == 1 { parts.remove(0) } else { format!("{pick}({})", parts.join(", ")) }
        })
    }

    fn spell(&self, term: &term::Term) -> String {
        term::spell(term, &|id| self.names.get(&id).cloned().unwrap_or_default())
    }

    fn count(&self, id: Id, count: Formula) -> String {
        let index = self.names.get(&id).map(|index| format!("{index} in 1.."));
        index.unwrap_or_default() + &self.formula(count)
    }

    fn term(&self, id: Id) -> String {
        match self.format.fields.get(&id).is_some_and(Field::is_text) {
            true => format!("len({})", self.names[&id]),
            false => self.names[&id].clone(),
        }
    }

    fn formula(&self, formula: Formula) -> String {
        let term = |id| self.term(id);
        let (head, plus) = match formula {
            Formula::Fixed(value) => (integer(value), 0),
            Formula::Linear { of, times: 1, plus } => (term(of), plus),
            Formula::Linear { of, times, plus } => (format!("{times}*{}", term(of)), plus),
            Formula::Sum(a, b) => (format!("{}+{}", term(a), term(b)), 0),
            Formula::Difference { of, less, plus } => {
                (format!("{}-{}", term(of), term(less)), plus)
            }
            Formula::Product(a, b) => (format!("{}*{}", term(a), term(b)), 0),
            Formula::Pairs(of) => (format!("{0}*({0}-1)/2", term(of)), 0),
            Formula::OrderedPairs(of) => (format!("{0}*({0}-1)", term(of)), 0),
            Formula::Power { of, plus } => (format!("2^{}", term(of)), plus),
        };
        if plus == 0 { head } else { format!("{head}{plus:+}") }
    }
}
