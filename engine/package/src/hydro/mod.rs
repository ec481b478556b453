//! A problem as Hydro imports it.

mod read;
mod subtasks;
mod write;

use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::export::Writer;
use crate::listing::existing;
use crate::read::Reader;
use crate::{Staging, yaml};

const NAME: &str = "hydro";
const CONFIG: &str = "config.yaml";
const ABOUT: &str = "problem.yaml";
/// Of pictures and attachments, which a statement names as `file://NAME`.
const FILES: &str = "additional_file";

pub const READER: Reader = Reader {
    knows: |path| {
        let is_bare = path.join("testdata").is_dir() && !path.join("data").exists();
        config_in(path).is_some() || (is_bare && path.join(ABOUT).is_file())
    },
    read: read::read,
    parts: &["sources", "testdata"],
};

pub const WRITER: Writer = Writer { name: NAME, lay_out: write::lay_out, ..Writer::TESTLIB };

/// Many tools have a `config.yaml`, so one at the top must list tests.
fn config_in(folder: &Path) -> Option<PathBuf> {
    let lists_tests = |path: &PathBuf| {
        yaml::load::<Value>(path, &Staging::default())
            .is_ok_and(|own| own["subtasks"].is_array() || own["cases"].is_array())
    };
    let mut names = [CONFIG, "config.yml", "config.ini"].into_iter();
    names
        .find_map(|name| existing(folder.join("testdata").join(name)))
        .or_else(|| existing(folder.join(CONFIG)).filter(lists_tests))
}
