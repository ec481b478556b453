//! Patterns: regular expressions whose counts may be formulas.

use std::fmt::Write;

use regex_syntax::ParserBuilder;
use regex_syntax::hir::{self, Hir, HirKind};

use super::formula::formula;
use super::resolve::Resolver;
use super::scope::Scope;
use super::tokens::{Token, Tokens};
use super::{MOST_NESTING, Parsed, Slip};
use crate::program::{Class, Expr, Node, Pattern, Span};

/// Count number `i` reaches the regex parser as the plain count `FIRST_MARK + i`.
const FIRST_MARK: usize = 1_000;
const HINT: &str =
    "patterns have ASCII classes, groups, `|`, `?`, `*`, `+` and counts such as `{1,n}`";

/// `span` includes the slashes. Only a pattern that `ends_line` can match spaces.
pub fn pattern(scope: &mut Scope, text: &str, span: Span, ends_line: bool) -> Parsed<Pattern> {
    let (mut plain, mut counts) = (String::new(), Vec::new());
    let (mut at, mut in_class) = (span.start + 1, false);
    while let Some(character) = text[at..span.end - 1].chars().next() {
        let rest = &text[at..span.end - 1];
        let mut length = character.len_utf8();
        match character {
            '{' if !in_class => {
                length = rest
                    .find('}')
                    .ok_or_else(|| Slip::new(at..at + 1, "this count is not closed", HINT))?
                    + 1;
                let _ = write!(plain, "{{{}}}", FIRST_MARK + counts.len());
                counts.push(count(scope, text, at + 1..at + length - 1)?);
            }
            _ => {
                length += if character == '\\' {
                    rest[1..].chars().next().map_or(0, char::len_utf8)
                } else {
                    0
                };
                in_class = (in_class || character == '[') && character != ']';
                plain += &rest[..length];
            }
        }
        at += length;
    }
    let names_spaces = plain.contains(' ') && !plain.contains("[^") || plain.contains("\\s");
    if names_spaces && !ends_line {
        return Err(Slip::new(
            span,
            "a pattern with spaces must end its line",
            "move the fields after it to the next line, or into the pattern",
        ));
    }
    let mut parser =
        ParserBuilder::new().unicode(false).utf8(false).nest_limit(MOST_NESTING as u32).build();
    let tree = parser.parse(&plain).map_err(|error| {
        let why = match &error {
            regex_syntax::Error::Parse(error) => error.kind().to_string(),
            regex_syntax::Error::Translate(error) => error.kind().to_string(),
            other => other.to_string(),
        };
        Slip::new(span.clone(), format!("this pattern is not valid: {why}"), HINT)
    })?;
    let mut builder = Builder { counts, ends_line, has_spaces: false };
    let root = builder.node(&tree).map_err(|why| Slip::new(span.clone(), why, HINT))?;
    Ok(Pattern { root, has_spaces: builder.has_spaces, words: text[span].to_owned() })
}

fn count(scope: &mut Scope, text: &str, part: Span) -> Parsed<(Expr, Option<Expr>)> {
    let mut tokens = Tokens::new(text, part)?;
    let mut integer = |tokens: &mut Tokens| Resolver::new(scope, text).integer(&formula(tokens)?);
    let least = if tokens.text_ahead(0) == "," { Expr::int(0) } else { integer(&mut tokens)? };
    let most = match tokens.accept(",") {
        false => Some(least.clone()),
        true => (*tokens.kind_ahead(0) != Token::End).then(|| integer(&mut tokens)).transpose()?,
    };
    if *tokens.kind_ahead(0) != Token::End {
        return Err(tokens.unexpected("`}`", "a count looks like `{n}` or `{1,n}`"));
    }
    Ok((least, most))
}

/// `(x+)*` and the like as one repeat. Nested, their cost would double with each level.
fn merged(outer: &hir::Repetition) -> Option<Hir> {
    let mut sub = &outer.sub;
    while let HirKind::Capture(group) = sub.kind() {
        sub = &group.sub;
    }
    let HirKind::Repetition(inner) = sub.kind() else { return None };
    // Any other has a count, which stands here as a mark.
    (outer.min.max(inner.min) <= 1).then(|| {
        let (min, max) = (outer.min.min(inner.min), outer.max.and(inner.max));
        Hir::repetition(hir::Repetition { min, max, ..inner.clone() })
    })
}

struct Builder {
    counts: Vec<(Expr, Option<Expr>)>,
    ends_line: bool,
    has_spaces: bool,
}

impl Builder {
    fn node(&mut self, tree: &Hir) -> Result<Node, &'static str> {
        Ok(match tree.kind() {
            // A pattern matches the whole field anyway.
            HirKind::Empty | HirKind::Look(hir::Look::Start | hir::Look::End) => {
                Node::Literal(Vec::new())
            }
            HirKind::Look(_) => return Err("word boundaries are not supported"),
            HirKind::Literal(hir::Literal(bytes)) => {
                if bytes
                    .iter()
                    .any(|&byte| byte.is_ascii_control() || (byte == b' ' && !self.ends_line))
                {
                    return Err(
                        "a pattern cannot match a tab or a new line, nor a space unless it ends \
                         its line",
                    );
                }
                self.has_spaces |= bytes.contains(&b' ');
                Node::Literal(bytes.to_vec())
            }
            HirKind::Class(hir::Class::Bytes(class)) => {
                self.class(class.iter().flat_map(|it| it.start()..=it.end()))?
            }
            // The parser turns a choice of single characters into this.
            HirKind::Class(hir::Class::Unicode(class)) => match class.to_byte_class() {
                Some(class) => self.class(class.iter().flat_map(|it| it.start()..=it.end()))?,
                None => {
                    let characters = class.iter().flat_map(|it| it.start()..=it.end());
                    self.choice(characters.map(|it| Hir::literal(it.to_string().into_bytes())))?
                }
            },
            HirKind::Capture(group) => self.node(&group.sub)?,
            HirKind::Concat(parts) => {
                Node::Sequence(parts.iter().map(|it| self.node(it)).collect::<Result<_, _>>()?)
            }
            HirKind::Alternation(parts) => self.choice(parts.iter().cloned())?,
            HirKind::Repetition(repeat) if let Some(one) = merged(repeat) => self.node(&one)?,
            HirKind::Repetition(repeat) => {
                let (least, most) = match (repeat.min as usize)
                    .checked_sub(FIRST_MARK)
                    .and_then(|it| self.counts.get(it))
                {
                    Some(count) => count.clone(),
                    None => (
                        Expr::int(repeat.min.into()),
                        repeat.max.map(|most| Expr::int(most.into())),
                    ),
                };
                Node::Repeat { node: Box::new(self.node(&repeat.sub)?), least, most }
            }
        })
    }

    fn choice(&mut self, options: impl Iterator<Item = Hir>) -> Result<Node, &'static str> {
        options.map(|option| self.node(&option)).collect::<Result<_, _>>().map(Node::Choice)
    }

    fn class(&mut self, bytes: impl Iterator<Item = u8>) -> Result<Node, &'static str> {
        let mut members: Vec<_> = bytes
            .filter(|&byte| byte.is_ascii_graphic() || (byte == b' ' && self.ends_line))
            .collect();
        self.has_spaces |= members.contains(&b' ');
        // The first member is the simplest, and a space would not show.
        members.sort_by_key(|&byte| (byte == b' ', byte));
        if members.is_empty() {
            return Err("this pattern has a class with no printable character");
        }
        let contains = std::array::from_fn(|byte| members.contains(&(byte as u8)));
        Ok(Node::Class(Box::new(Class { members, contains })))
    }
}
