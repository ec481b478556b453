//! Commands for people to paste.

use std::path::PathBuf;

/// A user's crate runs the command line under a name of its own.
pub fn program_name() -> String {
    let path = PathBuf::from(std::env::args_os().next().unwrap_or_default());
    path.file_name().unwrap_or("hardcase".as_ref()).display().to_string()
}

/// This program's name and `arguments`, quoted so that a shell passes them on unchanged.
pub fn shell_line(arguments: impl IntoIterator<Item = String>) -> String {
    let words: Vec<_> = [program_name()].into_iter().chain(arguments).collect();
    let quoter = shlex::Quoter::new().allow_nul(true);
    let quote = |word: &str| quoter.quote(word).unwrap_or_default().into_owned();
    let quoted = words.iter().map(|word| match word.split_once('=') {
        Some((flag, value)) if flag.starts_with("--") => {
            format!("{}={}", quote(flag), quote(value))
        }
        _ => quote(word),
    });
    quoted.collect::<Vec<_>>().join(" ")
}
