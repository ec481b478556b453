//! A package as a folder or a zip.

use std::collections::BTreeSet;
use std::fs;
use std::io::{self, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use zip::write::SimpleFileOptions;

use super::Package;

fn mode_of(path: &str) -> u32 {
    if path.ends_with("/build") || path.ends_with("/run") { 0o755 } else { 0o644 }
}

impl Package {
    pub(super) fn write_folder(&self, folder: &Path, wanted: fn(&str) -> bool) -> io::Result<()> {
        self.files.iter().filter(|(name, _)| wanted(name)).try_for_each(|(name, contents)| {
            let path = folder.join(name);
            fs::create_dir_all(path.parent().unwrap_or(folder))?;
            fs::write(&path, contents)?;
            fs::set_permissions(&path, PermissionsExt::from_mode(mode_of(name)))
        })
    }

    /// Every entry has the same date, so that the bytes do not depend on the clock.
    pub(super) fn write_zip(&self, path: &Path) -> io::Result<()> {
        let mut zip = zip::ZipWriter::new(io::BufWriter::new(fs::File::create(path)?));
        let options = SimpleFileOptions::default().last_modified_time(zip::DateTime::DEFAULT);
        let mut folders = BTreeSet::new();
        for (name, contents) in &self.files {
            // DOMjudge finds a submission of several files only by its folder's own entry.
            let above = name.match_indices('/').map(|(at, _)| &name[..at]);
            for folder in above.filter(|&folder| folders.insert(folder)) {
                zip.add_directory(folder, options.unix_permissions(0o755))?;
            }
            let options = options.compression_level(Some(3)).unix_permissions(mode_of(name));
            zip.start_file(name, options)?;
            zip.write_all(contents)?;
        }
        zip.finish()?.flush()
    }
}
