//! A problem as the Competitive Companion browser extension sends it, and the folder made of it.

use std::path::{Path, PathBuf};

use hardcase_core::{Fault, with_plain_spaces, with_unix_lines};
use hardcase_disk::{Scratch, cannot_write, write_file};
use serde::Deserialize;

use crate::units;

const LONGEST_NAME: usize = 48;
const MOST_SAMPLES: usize = 1_000;

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct CompanionProblem {
    pub name: String,
    url: Option<String>,
    pub interactive: Option<bool>,
    /// In MB, and in milliseconds.
    memory_limit: Option<f64>,
    time_limit: Option<f64>,
    tests: Vec<Sample>,
    input: Option<Stream>,
    output: Option<Stream>,
    batch: Option<Batch>,
}

#[derive(Debug, Deserialize)]
struct Sample {
    input: String,
    output: String,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Stream {
    r#type: String,
    file_name: Option<String>,
}

#[derive(Debug, Deserialize)]
struct Batch {
    size: usize,
}

pub struct Delivery {
    pub folder: PathBuf,
    pub samples: usize,
    /// If not, the same files were there already.
    pub is_new: bool,
}

/// As a TOML string.
fn quoted(text: &str) -> String {
    serde_json::json!(text.replace(char::is_control, " ")).to_string()
}

impl CompanionProblem {
    pub fn parse(json: &[u8]) -> Result<Self, Fault> {
        let refuse = |why: String| {
            Fault::new(format!("this is no problem from Competitive Companion: {why}"))
        };
        let parcel: Self =
            serde_json::from_slice(json).map_err(|error| refuse(error.to_string()))?;
        let fits = parcel.tests.len() <= MOST_SAMPLES;
        fits.then_some(parcel).ok_or_else(|| refuse(format!("it has over {MOST_SAMPLES} samples")))
    }

    /// How many problems come with the same click.
    pub fn batch_size(&self) -> usize {
        self.batch.as_ref().map_or(1, |batch| batch.size)
    }

    /// Only letters and digits of the name are kept.
    fn folder_name(&self) -> String {
        let name = String::from_iter(self.name.to_lowercase().chars().take(LONGEST_NAME));
        let words =
            name.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty());
        Some(Vec::from_iter(words).join("-"))
            .filter(|name| !name.is_empty())
            .unwrap_or("problem".into())
    }

    fn settings(&self) -> String {
        let [input, output] = [&self.input, &self.output].map(|stream| {
            let file = stream.as_ref().filter(|stream| stream.r#type == "file");
            file.and_then(|file| units::file_name(file.file_name.as_deref()?).ok())
                .unwrap_or_default()
        });
        let settings = [
            ("name", Some(self.name.clone())),
            ("source", self.url.clone()),
            (
                "time-limit",
                self.time_limit
                    .map(|own| format!("{}ms", own.ceil()))
                    .filter(|own| units::duration(own).is_ok()),
            ),
            (
                "memory-limit",
                self.memory_limit
                    .map(|own| format!("{}M", own.ceil()))
                    .filter(|own| units::memory(own).is_ok()),
            ),
            ("files", Some(format!("{input},{output}")).filter(|both| both != ",")),
        ];
        let lines = settings
            .into_iter()
            .filter_map(|(key, value)| Some(format!("{key} = {}\n", quoted(&value?))));
        String::from_iter(lines)
    }

    /// Writes a folder in `parent`, whole or not at all. One that is there is never changed.
    pub fn deliver(&self, parent: &Path) -> Result<Delivery, Fault> {
        // The samples of an interactive problem are dialogues, and no program should be held to them.
        let samples = if self.interactive == Some(true) { &[] } else { &self.tests[..] };
        let mut files = vec![("hardcase.toml".to_owned(), self.settings().into_bytes())];
        for (number, Sample { input, output }) in (1..).zip(samples) {
            let own = [("in", input), ("ans", output)];
            files.extend(own.map(|(ending, text)| {
                (
                    format!("samples/{number}.{ending}"),
                    with_unix_lines(&with_plain_spaces(text.clone().into())),
                )
            }));
        }
        let (name, mut number) = (self.folder_name(), 1);
        let mut folder = parent.join(&name);
        while folder.symlink_metadata().is_ok() {
            if files.iter().all(|(name, text)| {
                std::fs::read(folder.join(name)).is_ok_and(|held| held == *text)
            }) {
                return Ok(Delivery { folder, samples: samples.len(), is_new: false });
            }
            number += 1;
            folder = parent.join(format!("{name}-{number}"));
        }
        let write = || {
            std::fs::create_dir_all(parent)?;
            let scratch = Scratch::inside(parent)?;
            let draft = scratch.path().join("problem");
            files.iter().try_for_each(|(name, text)| write_file(&draft.join(name), text))?;
            std::fs::rename(draft, &folder)
        };
        write().map_err(cannot_write(&folder))?;
        Ok(Delivery { folder, samples: samples.len(), is_new: true })
    }
}
