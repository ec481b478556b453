//! From a file to blocks of text, in which formulas stand between dollars and literals between
//! backquotes.

mod html;
mod latex;
mod markdown;
mod paste;
mod plain;

pub use plain::mark;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Markup {
    Markdown,
    Latex,
    Html,
    Text,
}

impl Markup {
    pub fn of_ending(ending: &str) -> Option<Self> {
        match &*ending.to_ascii_lowercase() {
            "md" | "markdown" => Some(Self::Markdown),
            "tex" => Some(Self::Latex),
            "html" | "htm" => Some(Self::Html),
            "txt" => Some(Self::Text),
            _ => None,
        }
    }

    /// Of a paste, which has no name to go by.
    pub fn of_text(text: &str) -> Self {
        if regex!(r"</(?:p|div|pre|section)>").is_match(text) {
            Self::Html
        } else if regex!(r"\\(?:section|InputFile|problemname|begin\{Input)").is_match(text) {
            Self::Latex
        } else if regex!(r"(?m)^(?:#{1,4} [A-Z][a-z]|```)").is_match(text) {
            Self::Markdown
        } else {
            Self::Text
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Kind {
    Heading,
    #[default]
    Paragraph,
    Item,
    /// Its lines and spaces are as they were written.
    Verbatim,
}

#[derive(Clone, Debug, Default)]
pub struct Block {
    pub kind: Kind,
    pub text: String,
}

impl Block {
    fn new(kind: Kind, text: &str) -> Self {
        Self { kind, text: text.to_owned() }
    }
}

pub fn blocks(
    text: &str,
    markup: Markup,
    readings: &mut Vec<String>,
) -> Result<Vec<Block>, String> {
    let text = text.replace("\r\n", "\n").replace('\r', "\n").replace('\u{feff}', "");
    let mut blocks = match markup {
        Markup::Markdown => markdown::blocks(&text)?,
        Markup::Latex => latex::blocks(&text)?,
        Markup::Html => html::blocks(&text)?,
        Markup::Text => paste::blocks(&text, readings)?,
    };
    blocks.retain(|block| block.kind == Kind::Verbatim || !block.text.trim().is_empty());
    Ok(blocks)
}

fn too_deep() -> String {
    format!("it is nested deeper than the limit of {}", crate::MOST_DEPTH)
}
