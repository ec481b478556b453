//! From a regular expression's text to its tree.

use super::{Bytes, Class, Pattern};
use crate::syntax::{MOST_NESTING, end_of_digits};
use crate::value::Trouble;

const MOST_REPEATS: usize = 100_000_000;
const MOST_BYTES: usize = 64 * 1024;

type Parsed<T> = Result<T, &'static str>;

struct Parser<'t> {
    rest: &'t [u8],
}

impl Pattern {
    pub fn parse(text: &[u8]) -> Result<Self, Trouble> {
        if text.len() > MOST_BYTES {
            return Err(Trouble::BadPattern("it is past the limit of 64 KiB"));
        }
        let mut parser = Parser { rest: text };
        let pattern = parser.choice(0).map_err(Trouble::BadPattern)?;
        parser.rest.is_empty().then_some(pattern).ok_or(Trouble::BadPattern("`)` closes nothing"))
    }
}

impl Parser<'_> {
    fn accept(&mut self, start: &[u8]) -> bool {
        self.rest.strip_prefix(start).map(|rest| self.rest = rest).is_some()
    }

    fn next(&mut self) -> Parsed<u8> {
        self.rest.split_off_first().copied().ok_or("it ends too soon")
    }

    fn choice(&mut self, depth: usize) -> Parsed<Pattern> {
        let mut options = vec![self.sequence(depth)?];
        while self.accept(b"|") {
            options.push(self.sequence(depth)?);
        }
        Ok(if options.len() == 1 { options.remove(0) } else { Pattern::Choice(options) })
    }

    fn sequence(&mut self, depth: usize) -> Parsed<Pattern> {
        let mut items = Vec::new();
        while !matches!(self.rest, [] | [b'|' | b')', ..]) {
            let (mut item, mut repeats) = (self.atom(depth)?, 0);
            while let Some((least, most)) = self.counts()? {
                item = Pattern::Repeat { item: Box::new(item), least, most };
                repeats += 1;
                if repeats > 3 {
                    return Err("it has too many repeats in a row");
                }
            }
            items.push(item);
        }
        Ok(if items.len() == 1 { items.remove(0) } else { Pattern::Sequence(items) })
    }

    fn counts(&mut self) -> Parsed<Option<(usize, Option<usize>)>> {
        for (sign, counts) in [(b"*", (0, None)), (b"+", (1, None)), (b"?", (0, Some(1)))] {
            if self.accept(sign) {
                return Ok(Some(counts));
            }
        }
        if !self.accept(b"{") {
            return Ok(None);
        }
        let least = self.count()?;
        let most = if self.accept(b",") { self.count()? } else { least };
        let is_sound = self.accept(b"}") && least.or(most).is_some();
        match is_sound && most.is_none_or(|most| least <= Some(most)) {
            true => Ok(Some((least.unwrap_or(0), most))),
            false => Err("a count looks like `{2}`, `{2,}` or `{2,5}`"),
        }
    }

    fn count(&mut self) -> Parsed<Option<usize>> {
        let digits;
        (digits, self.rest) = self.rest.split_at(end_of_digits(self.rest, 0));
        match String::from_utf8_lossy(digits).parse() {
            _ if digits.is_empty() => Ok(None),
            Ok(count @ ..=MOST_REPEATS) => Ok(Some(count)),
            _ => Err("a count is past the limit of 100 million"),
        }
    }

    fn atom(&mut self, depth: usize) -> Parsed<Pattern> {
        let accepted = match self.next()? {
            b'(' if depth == MOST_NESTING => return Err("its groups pass the limit of 32 levels"),
            b'(' => {
                let group = self.choice(depth + 1)?;
                return self.accept(b")").then_some(group).ok_or("`(` is not closed");
            }
            b'[' => return self.bracket(),
            b'^' => return Ok(Pattern::Start),
            b'$' => return Ok(Pattern::End),
            b'*' | b'+' | b'?' | b'{' => return Err("a repeat follows nothing"),
            b'.' => Bytes::ALL,
            b'\\' => escape(self.next()?)?,
            byte => Bytes::from_iter([byte]),
        };
        class(accepted, Bytes::ALL)
    }

    fn bracket(&mut self) -> Parsed<Pattern> {
        let is_negated = self.accept(b"^");
        let (mut members, mut doubtful) = (Vec::new(), Vec::new());
        while members.is_empty() || !self.accept(b"]") {
            if self.accept(b"[:") {
                let name = self.rest.split(|&byte| byte == b':').next().unwrap_or_default();
                members.extend(named(name)?.members());
                self.rest =
                    self.rest[name.len()..].strip_prefix(b":]").ok_or("`[:` is not closed")?;
                continue;
            }
            let first = self.next()?;
            let last = match *self.rest {
                [b'-', last, ..] if last != b']' => self.next().and_then(|_| self.next())?,
                _ => first,
            };
            if last < first {
                return Err("a range runs backwards");
            }
            // POSIX takes a backslash here as itself, but its author may have meant an escape.
            if first == b'\\' && !self.accept(b"\\") {
                doubtful.extend(
                    (first..=last).chain(
                        self.rest.first().filter(|next| next.is_ascii_alphabetic()).copied(),
                    ),
                );
            }
            members.extend(first..=last);
        }
        let members = Bytes::from_iter(members);
        let accepted = if is_negated { members.opposite() } else { members };
        class(accepted, Bytes::from_iter(doubtful).opposite())
    }
}

fn class(accepted: Bytes, certain: Bytes) -> Parsed<Pattern> {
    let is_plain = |byte: &u8| (b' '..=b'~').contains(byte) && certain.has(*byte);
    let mut offered = Vec::from_iter(accepted.members().filter(is_plain));
    offered.sort_by_key(|byte| {
        (!byte.is_ascii_lowercase(), !byte.is_ascii_alphanumeric(), *byte == b' ')
    });
    if offered.is_empty() {
        offered.push(accepted.members().next().ok_or("a class is empty")?);
    }
    Ok(Pattern::Class(Class { accepted, offered }))
}

fn escape(byte: u8) -> Parsed<Bytes> {
    let members = match byte.to_ascii_lowercase() {
        b'd' => named(b"digit")?,
        b's' => named(b"space")?,
        b'w' => named(b"alnum")?.members().chain([b'_']).collect(),
        other if other.is_ascii_alphanumeric() => return Err("it has an unknown escape"),
        _ => Bytes::from_iter([byte]),
    };
    Ok(if byte.is_ascii_uppercase() { members.opposite() } else { members })
}

fn named(name: &[u8]) -> Parsed<Bytes> {
    let belongs: fn(&u8) -> bool = match name {
        b"alnum" => u8::is_ascii_alphanumeric,
        b"alpha" => u8::is_ascii_alphabetic,
        b"blank" => |byte| b" \t".contains(byte),
        b"cntrl" => u8::is_ascii_control,
        b"digit" => u8::is_ascii_digit,
        b"graph" => u8::is_ascii_graphic,
        b"lower" => u8::is_ascii_lowercase,
        b"print" => |byte| (b' '..=b'~').contains(byte),
        b"punct" => u8::is_ascii_punctuation,
        b"space" => |byte| matches!(byte, b' ' | b'\t'..=b'\r'),
        b"upper" => u8::is_ascii_uppercase,
        b"xdigit" => u8::is_ascii_hexdigit,
        _ => return Err("it names an unknown class"),
    };
    Ok((0..=u8::MAX).filter(belongs).collect())
}
