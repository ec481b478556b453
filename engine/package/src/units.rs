//! Quantities as flags and `hardcase.toml` spell them.

use std::path::Path;
use std::time::Duration;

use hardcase_core::{Fault, Streams};

use crate::CheckerStyle;

/// A bare number is seconds.
pub fn duration(text: &str) -> Result<Duration, String> {
    let parsed = match text.parse() {
        Ok(seconds) => Duration::try_from_secs_f64(seconds).map_err(|error| error.to_string()),
        Err(_) => humantime::parse_duration(text).map_err(|error| error.to_string()),
    };
    parsed.and_then(
        |time| if time.is_zero() { Err("it must be above zero".into()) } else { Ok(time) },
    )
}

/// A time limit that the package in `folder` gives.
pub(crate) fn stated_time(text: &str, folder: &Path) -> Result<Duration, Fault> {
    let (text, folder) = (text.trim(), folder.display());
    duration(text)
        .map_err(|why| Fault::new(format!("cannot use the time limit `{text}` of {folder}: {why}")))
}

pub(crate) fn stated_memory(text: &str, folder: &Path) -> Result<u64, Fault> {
    let folder = folder.display();
    memory(text).map_err(|why| {
        Fault::new(format!("cannot use the memory limit `{text}` of {folder}: {why}"))
    })
}

/// As judges write it: `256M` is 256 MiB, and so is a bare `256`.
pub fn memory(text: &str) -> Result<u64, String> {
    let config = parse_size::Config::new().with_binary().with_default_factor(1 << 20);
    let bytes = config.parse_size(text).map_err(|error| error.to_string())?;
    (1 << 20..=1 << 40).contains(&bytes).then_some(bytes).ok_or("it must be from 1M to 1T".into())
}

pub fn tolerance(text: &str) -> Result<f64, String> {
    let number = text.parse().ok().filter(|number| (0.0..1.0).contains(number));
    number.ok_or("it must be a number from 0 to below 1, such as 1e-6".into())
}

pub fn checker_style(text: &str) -> Result<CheckerStyle, String> {
    match text {
        "testlib" => Ok(CheckerStyle::Testlib),
        "kattis" => Ok(CheckerStyle::Kattis),
        _ => Err("it must be `testlib` or `kattis`".into()),
    }
}

/// Split as a shell would, with nothing expanded.
pub fn arguments(text: &str) -> Result<Vec<String>, String> {
    shlex::split(text).ok_or("a quote is not closed".into())
}

pub fn file_name(text: &str) -> Result<String, String> {
    let is_plain = !text.is_empty() && !text.contains('/') && crate::export::sources::is_safe(text);
    is_plain
        .then(|| text.to_owned())
        .ok_or("a file's name here is of letters, digits, `_`, `-` and `.`".into())
}

/// `NAME` for `NAME.in` and `NAME.out`, or both names with a comma between them.
pub fn files(text: &str) -> Result<Streams, String> {
    let Some((input, output)) = text.split_once(',') else {
        return file_name(text.strip_suffix(".in").unwrap_or(text))
            .map(|name| Streams::named(&name));
    };
    let [input, output] =
        [input, output].map(|name| Some(name.trim()).filter(|name| !name.is_empty()));
    Ok(Streams {
        input: input.map(file_name).transpose()?,
        output: output.map(file_name).transpose()?,
    })
}
