//! The list of what an export wrote, by which a later one knows what it may replace.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;

use hardcase_disk::{sha256, slashed};

/// At a package's root, in the form that `sha256sum --check` reads.
pub(crate) const CHECKSUMS: &str = "hardcase.sha256";

pub(super) fn list<'a>(files: impl Iterator<Item = (&'a str, &'a [u8])>) -> String {
    files.map(|(name, contents)| format!("{}  {name}\n", sha256(contents))).collect()
}

/// The files in the folder or zip at `path` that no export wrote, or that have changed since.
pub(super) fn foreign_files(path: &Path) -> io::Result<Vec<String>> {
    let (mut hashes, mut list) = (BTreeMap::new(), Vec::new());
    let mut note = |name: String, contents: Vec<u8>| {
        if name == CHECKSUMS {
            list = contents;
        } else {
            hashes.insert(name, sha256(&contents));
        }
    };
    if path.is_dir() {
        for entry in walkdir::WalkDir::new(path).min_depth(1) {
            let entry = entry?;
            let (file, within) = (entry.path(), entry.path().strip_prefix(path).unwrap_or(path));
            if !entry.file_type().is_dir() {
                // Opening a pipe would wait for its writer.
                let contents = if file.is_file() { fs::read(file)? } else { Vec::new() };
                note(slashed(within), contents);
            }
        }
    } else if path.is_file()
        && let Ok(mut zip) = zip::ZipArchive::new(File::open(path)?)
    {
        for place in 0..zip.len() {
            let (mut file, mut contents) = (zip.by_index(place)?, Vec::new());
            if !file.is_dir() {
                file.read_to_end(&mut contents)?;
                note(file.name()?.into_owned(), contents);
            }
        }
    } else {
        return Ok(vec![path.display().to_string()]);
    }
    let list = String::from_utf8_lossy(&list);
    for (hash, name) in list.lines().filter_map(|line| line.split_once("  ")) {
        if hashes.get(name).is_some_and(|now| now == hash) {
            hashes.remove(name);
        }
    }
    Ok(hashes.into_keys().collect())
}
