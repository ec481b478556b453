//! HTML, as judges serve it and as browsers save it after MathJax or KaTeX has run.

use html5gum::{DefaultEmitter, StartTag, Token, Tokenizer};

use super::{Block, Kind, too_deep};
use crate::MOST_DEPTH;

const EMPTY: &str = "area base br col embed hr img input link meta source track wbr";
const HIDDEN: &str = "script style title nav button select svg noscript textarea";
/// Buttons, the drawn copy of a formula, and Codeforces' table of file names.
const HIDDEN_CLASSES: &str = "btn input-output-copier katex-html MathJax MathJax_Preview \
    MathJax_Display MathJax_SVG MathJax_CHTML MJX_Assistive_MathML input-file output-file";
const BLOCKS: &str = "p div section article ul ol table tr td dl dt dd center body details";
/// Their end tags are often left out, so one ends the last.
const UNCLOSED: &str = "p li td th tr dt dd option";

#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    Inline,
    Hidden,
    Block(Kind),
    Formula,
    /// The TeX of the formula around it.
    Source,
    Literal,
    Script(char),
}

fn is_among(list: &str, word: &str) -> bool {
    list.split_ascii_whitespace().any(|own| own == word)
}

fn attribute(tag: &StartTag<()>, name: &str) -> String {
    let value = tag.attributes.get(name.as_bytes());
    value.map(|value| String::from_utf8_lossy(value).into_owned()).unwrap_or_default()
}

fn role(name: &str, tag: &StartTag<()>, has_english: bool) -> Role {
    let classes = attribute(tag, "class");
    let is = |list: &str| classes.split_ascii_whitespace().any(|class| is_among(list, class));
    match name {
        "script" if attribute(tag, "type").starts_with("math/tex") => Role::Formula,
        _ if is_among(HIDDEN, name) || is(HIDDEN_CLASSES) || (has_english && is("lang-ja")) => {
            Role::Hidden
        }
        "h1" | "h2" | "h3" | "h4" | "h5" | "h6" | "th" => Role::Block(Kind::Heading),
        _ if is("section-title title") => Role::Block(Kind::Heading),
        "pre" | "blockquote" => Role::Block(Kind::Verbatim),
        "li" => Role::Block(Kind::Item),
        "var" | "math" => Role::Formula,
        _ if is("tex-span") => Role::Formula,
        "annotation" => Role::Source,
        "code" | "tt" | "samp" | "kbd" => Role::Literal,
        _ if is("tex-font-style-tt") => Role::Literal,
        "sub" => Role::Script('_'),
        "sup" => Role::Script('^'),
        _ if is_among(BLOCKS, name) => Role::Block(Kind::Paragraph),
        _ => Role::Inline,
    }
}

#[derive(Default)]
struct Page {
    blocks: Vec<Block>,
    text: String,
    open: Vec<(String, Role)>,
    /// Where the text of the open formula starts.
    formula: usize,
}

pub fn blocks(html: &str) -> Result<Vec<Block>, String> {
    let mut emitter = DefaultEmitter::default();
    emitter.naively_switch_states(true);
    let (mut page, has_english) = (Page::default(), html.contains("lang-en"));
    for Ok(token) in Tokenizer::new_with_emitter(html, emitter) {
        match token {
            Token::StartTag(tag) => {
                let name = String::from_utf8_lossy(&tag.name).into_owned();
                if name == "br" {
                    page.write("\n");
                } else if !is_among(EMPTY, &name) && !tag.self_closing {
                    page.label(&attribute(&tag, "class"));
                    page.start(role(&name, &tag, has_english), name);
                }
                if page.open.len() > MOST_DEPTH {
                    return Err(too_deep());
                }
            }
            Token::EndTag(tag) => page.end(&String::from_utf8_lossy(&tag.name)),
            Token::String(text) => page.write(&String::from_utf8_lossy(&text)),
            _ => {}
        }
    }
    while let Some((name, _)) = page.open.first().cloned() {
        page.end(&name);
    }
    page.flush(Kind::Paragraph);
    Ok(page.blocks)
}

impl Page {
    fn is_in(&self, role: Role) -> bool {
        self.open.iter().any(|(_, own)| *own == role)
    }

    fn write(&mut self, text: &str) {
        if !self.is_in(Role::Hidden) {
            self.text += text;
        }
    }

    /// A fence such as `input1` in Markdown says that it is a sample.
    fn label(&mut self, class: &str) {
        if let Some(found) = regex!(r"^language-(input|output)").captures(class) {
            self.blocks.push(Block::new(Kind::Heading, &format!("Sample {}", &found[1])));
        }
    }

    fn flush(&mut self, kind: Kind) {
        let text = std::mem::take(&mut self.text).replace("$$$", "$");
        let is_item = kind == Kind::Paragraph && self.is_in(Role::Block(Kind::Item));
        self.blocks.push(Block { kind: if is_item { Kind::Item } else { kind }, text });
    }

    fn start(&mut self, role: Role, name: String) {
        if is_among(UNCLOSED, &name) && self.open.last().is_some_and(|(last, _)| *last == name) {
            self.end(&name);
        }
        if role == Role::Source && self.text.is_char_boundary(self.formula) {
            self.text.truncate(self.formula);
        }
        self.edge(role, true);
        self.open.push((name, role));
    }

    fn end(&mut self, name: &str) {
        let Some(place) = self.open.iter().rposition(|(own, _)| own == name) else { return };
        while self.open.len() > place
            && let Some((_, role)) = self.open.pop()
        {
            self.edge(role, false);
        }
    }

    /// Writes what stands at the start or the end of an element, which is not among the open ones.
    fn edge(&mut self, role: Role, is_start: bool) {
        let is_verbatim = self.is_in(Role::Block(Kind::Verbatim));
        match role {
            _ if self.is_in(Role::Hidden) => {}
            Role::Block(_) if is_verbatim => {
                let is_open = !self.text.is_empty() && !self.text.ends_with('\n');
                self.text.extend(is_open.then_some('\n'));
            }
            Role::Block(Kind::Paragraph) if self.is_in(Role::Block(Kind::Heading)) => {}
            Role::Block(kind) => self.flush(if is_start { Kind::Paragraph } else { kind }),
            Role::Formula if !self.is_in(Role::Formula) => {
                self.text.push('$');
                self.formula = self.text.len();
            }
            Role::Literal if !is_verbatim && !self.is_in(Role::Literal) => self.text.push('`'),
            Role::Script(sign) if is_start => self.text.extend([sign, '{']),
            Role::Script(_) => self.text.push('}'),
            _ => {}
        }
    }
}
