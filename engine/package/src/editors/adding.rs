//! One more test among those that an editor keeps. Nothing else in its files changes.

use std::path::{Path, PathBuf};

use hardcase_core::Fault;
use hardcase_disk::{Loaded, cannot_write, entries, folder_of, write_whole};
use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Value, json};

use super::{cph_file, tests_beside};
use crate::discover::tests_in;
use crate::samples::sample_folder;
use crate::{TestFiles, discover, load_test};

/// Where the tests of one program are kept.
pub enum Editor {
    Cph(PathBuf),
    /// As `START1.in`, `START2.in` and so on, in `folder`.
    Files {
        folder: PathBuf,
        start: String,
        answer_ending: String,
    },
}

#[derive(Deserialize)]
struct Prob<'a> {
    #[serde(borrow)]
    tests: &'a RawValue,
}

impl Editor {
    /// In the order in which `run` looks for samples.
    pub fn of(program: &Path) -> Result<Self, Fault> {
        if let Some(file) = cph_file(program) {
            return Ok(Self::Cph(file));
        }
        let (own, stem) =
            (folder_of(program), program.file_stem().unwrap_or_default().to_string_lossy());
        if !tests_beside(program).is_empty() {
            let (start, answer_ending) = (format!("{stem}_"), "ans".to_owned());
            return Ok(Self::Files { folder: own.to_owned(), start, answer_ending });
        }
        let mut places =
            [own, &program.with_extension(""), Path::new(".")].map(Path::to_owned).into_iter();
        let folder = places.find_map(|place| Some(place.join(sample_folder(&place, true)?))).ok_or_else(|| {
            Fault::new(format!(
                "--to-editor finds no tests that cph, CP Editor or oj keep for {}; --save FILE writes the input anywhere",
                program.display()
            ))
        })?;
        let is_ans = |test: &TestFiles| {
            test.answer.iter().any(|own| own.extension() == Some("ans".as_ref()))
        };
        let ending = if discover(&folder)?.0.iter().any(is_ans) { "ans" } else { "out" };
        Ok(Self::Files { folder, start: "hardcase-".to_owned(), answer_ending: ending.to_owned() })
    }

    /// Gives the file that has it now. An input that is there already is not added again.
    pub fn add(&self, input: &[u8], answer: Option<&[u8]>) -> Result<PathBuf, Fault> {
        let (folder, start, ending) = match self {
            Self::Cph(file) => return add_to_cph(file, input, answer).map(|()| file.clone()),
            Self::Files { folder, start, answer_ending } => (folder, start, answer_ending),
        };
        let number =
            |path: &Path| path.file_stem()?.to_str()?.strip_prefix(start)?.parse::<u32>().ok();
        let mut own = tests_in(folder)
            .into_iter()
            .map(|test| test.input)
            .filter(|path| number(path).is_some());
        if let Some(known) =
            own.find(|path| load_test(path).is_ok_and(|held| is_same(&held, input)))
        {
            return Ok(known);
        }
        // CP Editor would fill a gap with empty tests.
        let last = entries(folder).iter().filter_map(|path| number(path)).max().unwrap_or(0);
        let path = |ending: &str| folder.join(format!("{start}{}.{ending}", u64::from(last) + 1));
        for (path, bytes) in
            answer.map(|answer| (path(ending), answer)).into_iter().chain([(path("in"), input)])
        {
            write_whole(&path, bytes).map_err(cannot_write(&path))?;
        }
        Ok(path("in"))
    }
}

fn is_same(one: &[u8], other: &[u8]) -> bool {
    let [one, other] = [one, other].map(hardcase_core::with_unix_lines);
    one.trim_ascii_end() == other.trim_ascii_end()
}

/// The new test goes into the text, since writing the JSON anew would change its layout and its numbers.
fn add_to_cph(path: &Path, input: &[u8], answer: Option<&[u8]>) -> Result<(), Fault> {
    let refuse = |why: &dyn std::fmt::Display| {
        Fault::new(format!("cannot add a test to {}: {why}", path.display()))
    };
    let mut text = String::from_utf8(Loaded::raw(path)?.bytes).map_err(|error| refuse(&error))?;
    let prob: Prob = serde_json::from_str(text.trim_start_matches('\u{FEFF}'))
        .map_err(|error| refuse(&error))?;
    let list = prob.tests.get();
    let tests: Vec<Value> = serde_json::from_str(list).map_err(|error| refuse(&error))?;
    if tests
        .iter()
        .filter_map(|test| test["input"].as_str())
        .any(|held| is_same(held.as_bytes(), input))
    {
        return Ok(());
    }
    let [input, output] = [input, answer.unwrap_or_default()]
        .map(|bytes| str::from_utf8(bytes).map_err(|error| refuse(&error)));
    let id = tests
        .iter()
        .filter_map(|test| test["id"].as_u64())
        .max()
        .map_or(0, |last| last.saturating_add(1));
    let test = json!({ "id": id, "input": input?, "output": output? });
    let end = list.as_ptr().addr() - text.as_ptr().addr() + list[..list.len() - 1].trim_end().len();
    text.insert_str(end, &format!("{}{test}", if tests.is_empty() { "" } else { "," }));
    write_whole(path, text.as_bytes()).map_err(cannot_write(path))
}
