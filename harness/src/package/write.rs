//! Puts a package on disk, whole or not at all.

use std::fs;
use std::io::{self, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use hardcase_core::Fault;
use zip::write::SimpleFileOptions;

use super::{Format, Package};
use crate::disk::{cannot_write, folder_of};
use crate::interrupt::{catch_interrupts, stop_if_interrupted};

/// Refuses `path` before any work is done for it. Not even `force` replaces what holds `needed`.
pub fn check_destination(path: &Path, force: bool, needed: &[&Path]) -> Result<(), Fault> {
    let is_empty = fs::read_dir(path).is_ok_and(|mut entries| entries.next().is_none());
    let holds = |inner: &&Path| {
        inner
            .canonicalize()
            .ok()
            .zip(path.canonicalize().ok())
            .is_some_and(|(inner, outer)| inner.starts_with(outer))
    };
    let problem = match () {
        () if path.file_name().is_none() || needed.iter().any(holds) => {
            "holds the problem or the working folder; choose another place"
        }
        () if path.symlink_metadata().is_ok() && !is_empty && !force => {
            "exists already; --force replaces it"
        }
        () => return Ok(()),
    };
    Err(Fault::new(format!("{} {problem}", path.display())))
}

fn mode_of(path: &str) -> u32 {
    if path.ends_with("/build") || path.ends_with("/run") { 0o755 } else { 0o644 }
}

impl Package {
    /// Replaces whatever is at `path`.
    pub fn write(&self, format: Format, path: &Path) -> Result<(), Fault> {
        catch_interrupts();
        let trouble = cannot_write(path);
        let parent = folder_of(path);
        let draft = fs::create_dir_all(parent)
            .and_then(|()| tempfile::Builder::new().prefix(".hardcase-").tempdir_in(parent))
            .map_err(trouble)?;
        let (new, old) = (draft.path().join("new"), draft.path().join("old"));
        if format == Format::Domjudge { self.write_zip(&new) } else { self.write_folder(&new) }
            .map_err(trouble)?;
        stop_if_interrupted()?;
        if path.symlink_metadata().is_ok() {
            fs::rename(path, &old).map_err(trouble)?;
        }
        fs::rename(&new, path).inspect_err(|_| _ = fs::rename(&old, path)).map_err(trouble)
    }

    fn write_folder(&self, folder: &Path) -> io::Result<()> {
        self.0.iter().try_for_each(|(name, contents)| {
            let path = folder.join(name);
            fs::create_dir_all(path.parent().unwrap_or(folder))?;
            fs::write(&path, contents)?;
            fs::set_permissions(&path, PermissionsExt::from_mode(mode_of(name)))
        })
    }

    /// Every entry has the same date, so that the bytes do not depend on the clock.
    fn write_zip(&self, path: &Path) -> io::Result<()> {
        let mut zip = zip::ZipWriter::new(io::BufWriter::new(fs::File::create(path)?));
        for (name, contents) in &self.0 {
            let options = SimpleFileOptions::default()
                .last_modified_time(zip::DateTime::DEFAULT)
                .compression_level(Some(3));
            zip.start_file(name, options.unix_permissions(mode_of(name)))?;
            zip.write_all(contents)?;
        }
        zip.finish()?.flush()
    }
}
