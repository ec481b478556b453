//! Markdown, by way of HTML, which it may hold anyway.

use pulldown_cmark::{Options, Parser};
use regex_lite::Captures;

use super::{Block, html};

/// Punctuation in a formula is moved here for a while, so that it is not taken for emphasis or a tag.
const PRIVATE: u32 = 0xE000;

pub fn blocks(markdown: &str) -> Result<Vec<Block>, String> {
    let formulas = regex!(r"`[^`\n]*`|\$\$[^$`]{1,400}\$\$|\$[^$\n]{1,400}\$");
    let guarded = formulas.replace_all(markdown, |found: &Captures| match &found[0] {
        literal if literal.starts_with('`') => literal.to_owned(),
        formula => formula.chars().map(guard).collect(),
    });
    let options = Options::ENABLE_TABLES | Options::ENABLE_YAML_STYLE_METADATA_BLOCKS;
    let mut page = String::new();
    pulldown_cmark::html::push_html(&mut page, Parser::new_ext(&guarded, options));
    let mut blocks = html::blocks(&page)?;
    for block in &mut blocks {
        // Converters from HTML leave its escapes in code, where Markdown does not undo them.
        let text = String::from_iter(block.text.chars().map(unguard)).replace("$$$", "$");
        block.text = text.replace("&amp;", "&").replace("&lt;", "<").replace("&gt;", ">");
    }
    Ok(blocks)
}

fn guard(one: char) -> char {
    let is_markup = r"\*_<>[]&~|".contains(one);
    char::from_u32(PRIVATE + u32::from(one)).filter(|_| is_markup).unwrap_or(one)
}

fn unguard(one: char) -> char {
    let code = u32::from(one).checked_sub(PRIVATE).filter(|&code| code < 128);
    code.and_then(char::from_u32).unwrap_or(one)
}
