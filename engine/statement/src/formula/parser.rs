//! From symbols to chains of inequalities, or to a row of names.

use super::lexer::{Token, tokens};
use super::{Chain, Expr, Name, Relation, without_dots};

/// A longer or deeper formula is not understood.
const MOST_TOKENS: usize = 400;
const MOST_DEPTH: usize = 24;

/// The parts of a formula. A chain with no relation is a list, and `None` is what has a relation
/// and was not understood.
pub fn parse(text: &str) -> Vec<Option<Chain>> {
    let tokens = tokens(text);
    let is_a_claim =
        |tokens: &[Token]| tokens.iter().any(|token| matches!(token, Token::Relation(_)));
    if tokens.len() > MOST_TOKENS {
        return Vec::from_iter(is_a_claim(&tokens).then_some(None));
    }
    let parts = statements(&tokens).into_iter().flat_map(|part| {
        let mut parser = Parser { rest: &part, depth: 0, in_bars: false };
        match parser.chain().filter(|_| parser.rest.is_empty()) {
            Some(chain) => split_at_commas(chain).into_iter().map(Some).collect(),
            None => Vec::from_iter(is_a_claim(&part).then_some(None)),
        }
    });
    parts.collect()
}

/// Names, numbers and dots that stand side by side, as on a line of a format block.
pub fn items(text: &str) -> Option<Vec<Expr>> {
    let tokens = Some(tokens(text)).filter(|tokens| tokens.len() <= MOST_TOKENS)?;
    let (mut parser, mut items) = (Parser { rest: &tokens, depth: 0, in_bars: false }, Vec::new());
    loop {
        while parser.eat(',') || parser.eat('~') {}
        if parser.rest.is_empty() {
            return Some(items);
        }
        items.push(
            parser
                .atom()
                .filter(|it| it.name().is_some() || it.is_dots() || it.constant().is_some())?,
        );
    }
}

/// Cuts at semicolons, and takes out what stands in brackets with a relation of its own.
fn statements(tokens: &[Token]) -> Vec<Vec<Token>> {
    let (mut done, mut asides, mut current) = (Vec::new(), Vec::new(), Vec::new());
    let mut open = Vec::new();
    for token in tokens {
        current.push(token.clone());
        match token {
            Token::Sign('(' | '{') => open.push((current.len() - 1, false)),
            Token::Relation(_) => open.last_mut().into_iter().for_each(|last| last.1 = true),
            Token::Sign(end @ (')' | '}')) => match open.pop() {
                Some((start, true)) if start == 0 || *end == ')' => {
                    let mut inner = current.split_off(start);
                    inner.pop();
                    asides
                        .extend(inner[1..].split(|it| *it == Token::Sign(';')).map(<[_]>::to_vec));
                }
                Some(_) => {}
                None => _ = current.pop(),
            },
            Token::Sign(';') if open.is_empty() => {
                current.pop();
                done.push(std::mem::take(&mut current));
            }
            _ => {}
        }
    }
    done.push(current);
    done.extend(asides);
    for part in &mut done {
        while matches!(part.last(), Some(Token::Sign(',' | '~'))) {
            part.pop();
        }
    }
    done.retain(|part| !part.is_empty());
    done
}

/// `1 <= n <= 9, 1 <= m` is two chains, and `1 <= n, m <= 9` is one.
fn split_at_commas(Chain { groups, relations }: Chain) -> Vec<Chain> {
    let (mut chains, mut current) = (Vec::new(), Chain::default());
    for (at, mut group) in groups.into_iter().enumerate() {
        if let (Some(&before), Some(&after), [first, _, ..]) =
            (current.relations.last(), relations.get(at), &group[..])
        {
            let is_constant = |expr: &Expr| expr.leaves().is_empty() && !expr.is_dots();
            let starts_low = current.relations.len() == 1
                && current.groups[0].len() == 1
                && current.groups[0][0].name().is_none_or(|_| is_constant(first));
            let goes_on = before.is_rising() == after.is_rising() && after != Relation::Unequal;
            let cut = match group.iter().rposition(is_constant) {
                Some(last) if last == group.len() - 1 => Some(last),
                Some(last) => Some(last + 1),
                None => (!(starts_low && goes_on)).then_some(1),
            };
            if let Some(cut) = cut {
                let next = group.split_off(cut);
                current.groups.push(std::mem::replace(&mut group, next));
                chains.push(std::mem::take(&mut current));
            }
        }
        current.groups.push(group);
        current.relations.extend(relations.get(at));
    }
    chains.push(current);
    chains
}

struct Parser<'t> {
    rest: &'t [Token],
    depth: usize,
    in_bars: bool,
}

impl Parser<'_> {
    fn next(&mut self) -> Option<Token> {
        self.rest.split_off_first().cloned()
    }

    fn eat(&mut self, sign: char) -> bool {
        let is_next = self.rest.first() == Some(&Token::Sign(sign));
        self.rest = &self.rest[usize::from(is_next)..];
        is_next
    }

    fn skip_spaces(&mut self) {
        while self.eat('~') {}
    }

    fn chain(&mut self) -> Option<Chain> {
        let mut chain = Chain { groups: vec![self.list()?], relations: Vec::new() };
        while let Some(&Token::Relation(relation)) = self.rest.first() {
            self.next();
            chain.relations.push(relation);
            chain.groups.push(self.list()?);
        }
        Some(chain)
    }

    /// A space that shows parts its members as a comma does.
    fn list(&mut self) -> Option<Vec<Expr>> {
        let mut list = vec![self.sum()?];
        while self.eat(',')
            || self.starts_a_factor()
            || self.rest.first() == Some(&Token::Sign('…'))
        {
            list.push(self.sum()?);
        }
        Some(list)
    }

    fn sum(&mut self) -> Option<Expr> {
        self.skip_spaces();
        let first = match self.eat('-') {
            true => Expr::binary('-', Expr::integer(0), self.product()?),
            false => {
                self.eat('+');
                self.product()?
            }
        };
        let mut terms = vec![('+', first)];
        while let Some(sign) = ['+', '-'].into_iter().find(|&sign| self.eat(sign)) {
            terms.push((sign, self.product()?));
        }
        if terms.len() > 2 && terms.iter().any(|(_, term)| term.is_dots()) {
            let all = Vec::from_iter(terms.iter().map(|(_, term)| term.clone()));
            let is_plain = terms.iter().all(|&(sign, _)| sign == '+');
            return Some(Expr::Call(
                "sum",
                without_dots(&all).filter(|any| is_plain && any.len() == 1)?,
            ));
        }
        let mut terms = terms.into_iter();
        let (_, first) = terms.next()?;
        Some(terms.fold(first, |left, (sign, right)| Expr::binary(sign, left, right)))
    }

    fn starts_a_factor(&self) -> bool {
        match self.rest.first() {
            Some(Token::Sign('|')) => !self.in_bars,
            Some(Token::Sign(sign)) => "({".contains(*sign),
            Some(Token::Word(_) | Token::Number(..) | Token::Fraction) => true,
            _ => false,
        }
    }

    fn product(&mut self) -> Option<Expr> {
        let mut product = self.power()?;
        loop {
            let is_apart =
                product.is_dots() || matches!(self.rest.first(), Some(Token::Number(..)));
            let is_joined = !is_apart && self.starts_a_factor();
            self.skip_spaces();
            let sign = ['*', '/', '%'].into_iter().find(|&sign| self.eat(sign));
            match sign.or(is_joined.then_some('*')) {
                Some(sign) => product = Expr::binary(sign, product, self.power()?),
                None => return Some(product),
            }
        }
    }

    fn power(&mut self) -> Option<Expr> {
        self.skip_spaces();
        let base = self.atom()?;
        Some(if self.eat('^') { Expr::binary('^', base, self.atom()?) } else { base })
    }

    /// Up to one of `ends`.
    fn enclosed(&mut self, ends: &str) -> Option<Vec<Expr>> {
        let outer = std::mem::replace(&mut self.in_bars, ends == "|");
        let list = self.list();
        self.in_bars = outer;
        list.filter(|_| ends.chars().any(|end| self.eat(end)))
    }

    fn atom(&mut self) -> Option<Expr> {
        self.depth += 1;
        let atom = if self.depth > MOST_DEPTH { None } else { self.bare_atom() };
        self.depth -= 1;
        atom
    }

    fn bare_atom(&mut self) -> Option<Expr> {
        let alone_or = |function, mut list: Vec<Expr>| {
            if list.len() == 1 { list.remove(0) } else { Expr::Call(function, list) }
        };
        Some(match self.next()? {
            Token::Number(value, places) => Expr::Number { value, places },
            Token::Word(word) => self.named(&word)?,
            Token::Sign('…') => Expr::Call("dots", Vec::new()),
            Token::Sign('-') => Expr::binary('-', Expr::integer(0), self.power()?),
            Token::Sign('(') => alone_or("tuple", self.enclosed(")")?),
            Token::Sign('{') => match alone_or("set", self.enclosed("}")?) {
                Expr::Leaf(name) if name.indexes.is_empty() => self.named(&name.base)?,
                other => other,
            },
            Token::Sign('⦃') => Expr::Call("set", self.enclosed("⦄")?),
            Token::Sign('[') => Expr::Call("range", self.enclosed("]")?),
            Token::Sign('|') => Expr::Call("abs", self.enclosed("|").filter(|it| it.len() == 1)?),
            Token::Fraction => Expr::binary('/', self.atom()?, self.atom()?),
            Token::Sum => {
                while self.eat('_') || self.eat('^') {
                    let is_group = self.rest.first() == Some(&Token::Sign('{'));
                    while self.next()? != Token::Sign('}') && is_group {}
                }
                Expr::Call("sum", vec![self.product()?])
            }
            _ => return None,
        })
    }

    fn named(&mut self, word: &str) -> Option<Expr> {
        if let Some(function) =
            ["min", "max", "gcd", "abs", "len"].into_iter().find(|own| *own == word)
        {
            self.skip_spaces();
            if let Some((_, end)) =
                [('(', ")"), ('⦃', "⦄")].into_iter().find(|&(start, _)| self.eat(start))
            {
                let function = if function == "len" { "abs" } else { function };
                return Some(Expr::Call(function, without_dots(&self.enclosed(end)?)?));
            }
        }
        let mut name = Name::plain(word);
        if self.eat('_') {
            name.indexes = match self.next()? {
                Token::Sign('{') => self.enclosed("}")?,
                Token::Number(value, _) => vec![Expr::integer(value)],
                Token::Word(word) => vec![Expr::Leaf(Name::plain(&word))],
                _ => return None,
            };
        }
        while self.eat('[') {
            name.indexes.extend(self.enclosed("]")?);
        }
        if name.indexes == [Expr::Leaf(Name::plain("ij"))] {
            name.indexes = ["i", "j"].map(|index| Expr::Leaf(Name::plain(index))).into();
        }
        Some(Expr::Leaf(name))
    }
}
