//! The statement reader: a byte for the markup, a statement, and then samples, with NUL bytes between.

#![no_main]

use hardcase_statement::{Markup, Statement};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let Some((&first, rest)) = data.split_first() else { return };
    let markup =
        [Markup::Markdown, Markup::Latex, Markup::Html, Markup::Text][usize::from(first % 4)];
    let mut parts = rest.split(|&byte| byte == 0);
    let text = String::from_utf8_lossy(parts.next().unwrap_or_default());
    let Ok(statement) = Statement::read(&text, markup) else { return };
    let own = statement.samples.iter().map(|sample| sample.input.as_bytes());
    let _ = hardcase_infer::read(&statement, &Vec::from_iter(parts.chain(own).take(3)));
});
