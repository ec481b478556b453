//! Keeping findings on disk.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use serde_json::json;

use crate::error::{Error, Result};
use crate::ui::Exhibit;

const FORMAT_VERSION: u32 = 1;
/// All that hardcase keeps in the working folder is under this one, which ignores itself.
const STATE: &str = ".hardcase";

/// Refuses a `--save` path before any work is done for it.
pub fn check_target(path: &Path) -> Result<()> {
    let problem = match () {
        () if path.is_dir() => "it is a folder",
        () if !folder_of(path).is_dir() => "its folder does not exist",
        () => return Ok(()),
    };
    Err(Error::new(format!("cannot save to {}: {problem}", path.display())))
}

/// A folder under `.hardcase`, made if need be.
pub fn state_folder(name: &str) -> io::Result<PathBuf> {
    let folder = Path::new(STATE).join(name);
    std::fs::create_dir_all(&folder)?;
    write_whole(&Path::new(STATE).join(".gitignore"), b"*\n").map(|()| folder)
}

/// Stores a finding under `.hardcase/findings`, and gives the path of its input.
pub fn store(exhibit: &Exhibit) -> io::Result<PathBuf> {
    let finding = &exhibit.shrunk.finding;
    let folder = state_folder("findings")?;

    // A different finding never takes an earlier one's place.
    let name = format!("{}-{}", safe_name(&exhibit.subject.name), safe_name(&exhibit.program));
    let paths = (1..).map(|number| folder.join(format!("{name}-{number}.in")));
    let mut paths =
        paths.filter(|path| std::fs::read(path).ok().is_none_or(|held| held == finding.input));
    let path = paths.next().expect("the numbers never end");

    let mut record = json!({ "version": FORMAT_VERSION });
    record
        .as_object_mut()
        .into_iter()
        .zip(exhibit.json().as_object())
        .for_each(|(to, from)| to.extend(from.clone()));
    write_whole(&path, &finding.input)?;
    write_whole(&path.with_extension("json"), format!("{record:#}\n").as_bytes())?;
    Ok(path)
}

/// Replaces `path` whole or not at all. A device or a pipe is just written to.
pub fn write_whole(path: &Path, bytes: &[u8]) -> io::Result<()> {
    if path.symlink_metadata().is_ok_and(|file| !file.is_file()) {
        return std::fs::write(path, bytes);
    }
    let usual = std::os::unix::fs::PermissionsExt::from_mode(0o666);
    let mut draft = tempfile::Builder::new().permissions(usual).tempfile_in(folder_of(path))?;
    draft.write_all(bytes)?;
    draft.persist(path).map(drop).map_err(|failure| failure.error)
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// The stem of a user's file name, with nothing in it that a path or a shell would act on.
fn safe_name(name: &str) -> String {
    let stem = Path::new(name).file_stem().unwrap_or_default().to_string_lossy();
    stem.chars()
        .take(60)
        .map(|it| if it.is_alphanumeric() || it == '-' { it } else { '_' })
        .collect()
}
