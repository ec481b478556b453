//! LaTeX, as Kattis and Polygon have it.

use std::collections::BTreeMap;

use regex_lite::Captures;

use super::{Block, Kind, too_deep};
use crate::{MOST_BYTES, MOST_DEPTH};

const MOST_EXPANSIONS: usize = 4;

pub fn blocks(source: &str) -> Result<Vec<Block>, String> {
    let mut reader = Reader::default();
    reader.read(&expand(source), 0)?;
    reader.flush(Kind::Paragraph);
    Ok(reader.blocks)
}

/// With the commands that it defines, and that take no argument, filled in.
fn expand(source: &str) -> String {
    let definition = regex!(
        r"\\(?:(?:re)?newcommand\*?|providecommand
        |def) *\{?\\([A-Za-z]+)\}? *\{((?:[^{}]|\{[^{}]*\})*)\}"
    );
    let own = definition.captures_iter(source).map(|it| (it[1].to_owned(), it[2].to_owned()));
    let own = BTreeMap::from_iter(own);
    let (mut text, mut room) = (definition.replace_all(source, "").into_owned(), MOST_BYTES);
    for _ in 0..MOST_EXPANSIONS.min(own.len()) {
        let filled = regex!(r"\\([A-Za-z]+)(?:\{\})?").replace_all(&text, |found: &Captures| {
            let body = own.get(&found[1]).filter(|body| body.len() < room);
            room -= body.map_or(0, String::len);
            body.map_or(found[0].to_owned(), |body| format!("{{{body}}}"))
        });
        text = filled.into_owned();
    }
    text
}

/// Takes a group in braces from the start of `rest`.
fn group<'t>(rest: &mut &'t str) -> Option<&'t str> {
    let inner = rest.trim_start().strip_prefix('{')?;
    let (mut depth, mut is_escaped) = (1, false);
    let end = inner.find(|one| {
        depth += i32::from(one == '{' && !is_escaped) - i32::from(one == '}' && !is_escaped);
        is_escaped = one == '\\' && !is_escaped;
        depth == 0
    });
    *rest = end.map_or("", |end| &inner[end + 1..]);
    Some(&inner[..end.unwrap_or(inner.len())])
}

/// Takes all up to `end`, and that too.
fn until<'t>(rest: &mut &'t str, end: &str) -> &'t str {
    let taken;
    (taken, *rest) = rest.split_once(end).unwrap_or((rest, ""));
    taken
}

fn skip_options(rest: &mut &str) {
    *rest = rest.strip_prefix('*').unwrap_or(rest);
    if rest.starts_with('[') {
        until(rest, "]");
    }
}

#[derive(Default)]
struct Reader {
    blocks: Vec<Block>,
    current: Block,
}

impl Reader {
    fn flush(&mut self, next: Kind) {
        self.blocks.push(std::mem::replace(&mut self.current, Block::new(next, "")));
    }

    fn put(&mut self, kind: Kind, text: &str) {
        self.flush(Kind::Paragraph);
        self.blocks.push(Block::new(kind, text));
    }

    fn wrap(&mut self, mark: &str, text: &str) {
        self.current.text.extend([mark, text, mark]);
    }

    fn read(&mut self, mut rest: &str, depth: usize) -> Result<(), String> {
        if depth > MOST_DEPTH {
            return Err(too_deep());
        }
        while let Some(first) = rest.chars().next() {
            if first == '{' {
                self.read(group(&mut rest).unwrap_or_default(), depth + 1)?;
                continue;
            }
            rest = &rest[first.len_utf8()..];
            match first {
                '%' => _ = until(&mut rest, "\n"),
                '$' => {
                    let end = if rest.starts_with('$') { "$$" } else { "$" };
                    rest = &rest[end.len() - 1..];
                    self.wrap("$", until(&mut rest, end));
                }
                '\\' => self.command(&mut rest),
                '\n' if rest.trim_start_matches([' ', '\t']).starts_with('\n') => {
                    self.flush(Kind::Paragraph);
                }
                '`' | '\'' if rest.starts_with(first) => {
                    rest = &rest[1..];
                    self.current.text.push('"');
                }
                '`' => self.current.text.push('\''),
                '~' => self.current.text.push(' '),
                '}' => {}
                other => self.current.text.push(other),
            }
        }
        Ok(())
    }

    fn command(&mut self, rest: &mut &str) {
        let letters = rest.find(|one: char| !one.is_ascii_alphabetic()).unwrap_or(rest.len());
        let name;
        (name, *rest) = rest.split_at(letters.max(rest.chars().next().map_or(0, char::len_utf8)));
        match name {
            "(" => self.wrap("$", until(rest, r"\)")),
            "[" => self.wrap("$", until(rest, r"\]")),
            "section" | "subsection" | "subsubsection" | "paragraph" | "problemname" => {
                skip_options(rest);
                self.put(Kind::Heading, group(rest).unwrap_or_default());
            }
            "InputFile" | "OutputFile" | "Interaction" | "Note" | "Notes" | "Scoring"
            | "Example" | "Examples" | "Constraints" | "Explanation" => {
                self.put(Kind::Heading, name.trim_end_matches("File"));
            }
            "exmp" => {
                for heading in ["Sample input", "Sample output"] {
                    self.put(Kind::Heading, heading);
                    self.put(Kind::Verbatim, &unescaped(group(rest).unwrap_or_default()));
                }
            }
            "begin" => self.begin(group(rest).unwrap_or_default(), rest),
            "end" | "par" => {
                group(rest);
                self.flush(Kind::Paragraph);
            }
            "item" => self.flush(Kind::Item),
            "texttt" | "t" | "code" => self.wrap("`", &unescaped(group(rest).unwrap_or_default())),
            "tt" => self.wrap("`", &unescaped(std::mem::take(rest).trim())),
            "verb" => {
                let (mark, text) = rest.split_at(rest.chars().next().map_or(0, char::len_utf8));
                *rest = text;
                self.wrap("`", until(rest, mark));
            }
            "illustration" | "includegraphics" | "label" | "ref" | "vspace" | "hspace"
            | "footnote" | "caption" | "usepackage" | "documentclass" | "exmpfile" => {
                skip_options(rest);
                while rest.starts_with('{') && group(rest).is_some() {}
            }
            "ldots" | "dots" => self.current.text.push('…'),
            "\\" | " " | "\n" => self.current.text.push(' '),
            "#" | "%" | "&" | "_" => self.current.text += name,
            _ => {}
        }
    }

    fn begin(&mut self, environment: &str, rest: &mut &str) {
        let end = format!(r"\end{{{environment}}}");
        match environment.trim_end_matches('*') {
            "Input" | "Output" | "Interaction" => self.put(Kind::Heading, environment),
            "verbatim" | "lstlisting" => self.put(Kind::Verbatim, until(rest, &end)),
            "equation" | "displaymath" | "align" | "gather" => self.wrap("$", until(rest, &end)),
            "figure" | "wrapfigure" | "tikzpicture" | "comment" => _ = until(rest, &end),
            "problem" => {
                if let [.., time, memory] = Vec::from_iter(std::iter::from_fn(|| group(rest)))[..] {
                    self.put(Kind::Paragraph, &format!("Time limit {time}, memory limit {memory}"));
                }
            }
            _ => self.flush(Kind::Paragraph),
        }
    }
}

fn unescaped(text: &str) -> String {
    let text = text.replace(r"\textbackslash", "\u{0}").replace("{}", "");
    regex!(r"\\([^A-Za-z])").replace_all(&text, "$1").replace('\u{0}', r"\")
}
