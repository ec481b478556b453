//! Findings on disk: `NAME.in`, beside a `NAME.json` that describes it.

use std::io;
use std::path::{Path, PathBuf};

use hardcase_harness::disk::{entries, sha256, write_whole};
use serde_json::{Value, json};

use super::{FORMAT_VERSION, folder, root};
use crate::error::Result;
use crate::files::Loaded;
use crate::ui::{Exhibit, Picture};

#[derive(Clone, Debug)]
pub struct Kept {
    /// Of its input.
    pub path: PathBuf,
    pub input: Vec<u8>,
    /// `None` also if its bytes were not kept.
    pub expected: Option<Vec<u8>>,
    pub record: Value,
}

impl Kept {
    pub fn name(&self) -> String {
        self.path.file_stem().unwrap_or_default().display().to_string()
    }
}

pub fn prefix(problem: &str, program: &str) -> String {
    format!("{}-{}", safe_name(problem), safe_name(program))
}

/// The name that all findings of one cause share: the same program and verdict, and the same place
/// of a panic or the same reason, apart from the values in it.
pub fn cause(record: &Value) -> String {
    let [problem, program, verdict, reason] = ["problem", "program", "verdict", "reason"]
        .map(|it| record[it].as_str().unwrap_or_default());
    let place = reason.split_once("panicked at ").and_then(|it| it.1.split_whitespace().next());
    let words = reason
        .lines()
        .next()
        .unwrap_or_default()
        .split('`')
        .step_by(2)
        .flat_map(str::chars)
        .filter(|it| it.is_alphabetic());
    let essence =
        format!("{program} {verdict} {}", place.map_or_else(|| words.collect(), str::to_owned));
    format!("{}-{}", prefix(problem, program), &sha256(essence.as_bytes())[..8])
}

pub fn path(name: &str) -> PathBuf {
    root().join("findings").join(format!("{name}.in"))
}

/// From either of its files.
pub fn load(path: &Path) -> Result<Kept> {
    let (record, path) =
        (super::load::<Value>(&path.with_extension("json"))?, path.with_extension("in"));
    // The record is written first and holds the input too, so a kill between the two loses nothing.
    let exact = |field: &str| {
        record[field]
            .as_str()
            .filter(|text| !text.contains(char::REPLACEMENT_CHARACTER))
            .map(Vec::from)
    };
    let input = exact("input").map_or_else(|| Loaded::raw(&path).map(|file| file.bytes), Ok)?;
    let beside = std::fs::read(path.with_extension("ans")).ok();
    let beside = beside.filter(|answer| record["expected"] == *String::from_utf8_lossy(answer));
    Ok(Kept { input, expected: exact("expected").or(beside), path, record })
}

/// Whether hardcase has stored an input with these bytes, so that a copy of it is nobody's work.
pub fn holds(input: &[u8]) -> bool {
    all(root()).is_ok_and(|all| all.iter().any(|kept| kept.input == input))
}

pub fn all(root: &Path) -> Result<Vec<Kept>> {
    let paths = entries(&root.join("findings"));
    paths
        .iter()
        .filter(|it| it.extension().is_some_and(|it| it == "json"))
        .map(|path| load(path))
        .collect()
}

pub fn stored(name: &str) -> Option<Kept> {
    load(&path(name)).ok()
}

/// Stores a finding, unless one of that name has a simpler input. Gives whichever is kept.
pub fn keep(
    name: &str,
    input: &[u8],
    expected: Option<&[u8]>,
    mut record: Value,
) -> io::Result<Kept> {
    let lock = std::fs::File::open(folder("findings")?)?;
    // Some network file systems have no locks, and the worst outcome is a longer input.
    let _ = lock.lock();
    (record["version"], record["saved"]) =
        (FORMAT_VERSION.into(), path(name).display().to_string().into());
    let new =
        Kept { path: path(name), input: input.to_vec(), expected: expected.map(Vec::from), record };
    let kept = stored(name)
        .into_iter()
        .chain([new])
        .min_by_key(|it| (it.input.len(), it.input.clone(), it.record.to_string()))
        .expect("there is the new one");
    // JSON holds only text.
    if let Some(answer) = kept
        .expected
        .as_ref()
        .filter(|answer| String::from_utf8_lossy(answer).contains(char::REPLACEMENT_CHARACTER))
    {
        write_whole(&kept.path.with_extension("ans"), answer)?;
    }
    write_whole(&kept.path.with_extension("json"), format!("{:#}\n", kept.record).as_bytes())?;
    write_whole(&kept.path, &kept.input).map(|()| kept)
}

/// Under a name of its own, so that a different finding never takes its place.
pub fn store(exhibit: &Exhibit) -> io::Result<PathBuf> {
    let input = &exhibit.shrunk.finding.input;
    let name =
        format!("{}-{}", prefix(&exhibit.subject.name, &exhibit.program), &sha256(input)[..8]);
    keep(&name, input, exhibit.expected(), record_of(exhibit)).map(|kept| kept.path)
}

pub fn record_of(exhibit: &Exhibit) -> Value {
    let mut record = exhibit.json();
    record["pictures"] = json!(Picture::all_of(exhibit.subject, &exhibit.shrunk.finding.input));
    record
}

/// The stem of a user's file name, with nothing in it that a path or a shell would act on.
pub fn safe_name(name: &str) -> String {
    let stem = Path::new(name).file_stem().unwrap_or_default().to_string_lossy();
    stem.chars()
        .take(60)
        .map(|it| if it.is_alphanumeric() || it == '-' { it } else { '_' })
        .collect()
}
