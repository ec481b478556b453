//! Reading other people's zips, which may be hostile.

use std::fs::{self, File};
use std::io::{self, BufReader, Read};

use std::path::{Component, Path, PathBuf};

use hardcase_core::Fault;
use hardcase_disk::{RealPath, cannot_read, folder_of};
use zip::ZipArchive;

use crate::guard::has_ending_among;

const MOST_BYTES: u64 = 4 << 30;
const LARGEST_ENTRY: u64 = 512 << 20;
const MOST_ENTRIES: usize = 100_000;

type Zip = ZipArchive<BufReader<File>>;

pub fn is_zip(path: &Path) -> bool {
    has_ending_among(path, "zip") && path.is_file()
}

/// `name` within `folder`, unless it leads out.
pub(crate) fn within(folder: &Path, name: &str) -> Result<PathBuf, Fault> {
    let path = PathBuf::from(name.replace('\\', "/"));
    match path.components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir)) {
        true => Ok(folder.join(path)),
        false => Err(Fault::new(format!("the path `{name}` leads out of its package"))),
    }
}

fn open(path: &Path) -> io::Result<Zip> {
    let mut zip = ZipArchive::new(BufReader::new(File::open(path)?))?;
    let too_much = |what: String| Err(io::Error::other(format!("it is past the limit of {what}")));
    if zip.len() > MOST_ENTRIES {
        return too_much(format!("{MOST_ENTRIES} files"));
    }
    let sizes = (0..zip.len()).map(|place| Ok(zip.by_index_raw(place)?.size()));
    let sizes = sizes.collect::<io::Result<Vec<_>>>()?;
    if sizes.iter().any(|&size| size > LARGEST_ENTRY) {
        return too_much(format!("{} MiB for one file", LARGEST_ENTRY >> 20));
    }
    if sizes.iter().sum::<u64>() > MOST_BYTES {
        return too_much(format!("{} GiB in all", MOST_BYTES >> 30));
    }
    Ok(zip)
}

/// No more than its stated size is taken.
fn copy(entry: impl Read, size: u64, to: &mut impl io::Write) -> io::Result<()> {
    let lies = || io::Error::other("a file in it is longer than it says");
    (io::copy(&mut entry.take(size + 1), to)? <= size).then_some(()).ok_or_else(lies)
}

pub(crate) fn names_in(path: &Path) -> Result<Vec<String>, Fault> {
    let names = |zip: Zip| zip.file_names().map(|name| Ok(name?.into_owned())).collect();
    open(path).and_then(names).map_err(cannot_read(path))
}

pub(crate) fn read_entry(path: &Path, name: &str) -> Result<Vec<u8>, Fault> {
    let read = |mut zip: Zip| {
        let (entry, mut bytes) = (zip.by_name(name)?, Vec::new());
        let size = entry.size();
        copy(entry, size, &mut bytes).map(|()| bytes)
    };
    open(path).and_then(read).map_err(cannot_read(&path.join(name)))
}

/// No symbolic link is made, so nothing can be written through one.
pub fn unzip(path: &Path, folder: &Path) -> Result<(), Fault> {
    let unpack = |mut zip: Zip| {
        let mut links = Vec::new();
        for place in 0..zip.len() {
            let entry = zip.by_index(place)?;
            let name = entry.name()?.into_owned();
            let to = within(folder, &name).map_err(|fault| io::Error::other(fault.message))?;
            let (size, mode) = (entry.size(), entry.unix_mode().unwrap_or(0));
            fs::create_dir_all(if entry.is_dir() { &to } else { folder_of(&to) })?;
            if entry.is_symlink() {
                links.push((name, to, io::read_to_string(entry.take(4096))?));
            } else if !entry.is_dir() {
                copy(entry, size, &mut File::create(&to)?)?;
                hardcase_disk::set_mode(&to, 0o644 | mode & 0o111)?;
            }
        }
        let root = folder.real()?;
        links.into_iter().try_for_each(|(name, to, target)| {
            let real = folder_of(&to).join(target).real().ok();
            let stray = || io::Error::other(format!("the link `{name}` leads to no file in it"));
            let real = real.filter(|real| real.starts_with(&root) && real.is_file());
            fs::hard_link(real.ok_or_else(stray)?, to)
        })
    };
    open(path).and_then(unpack).map_err(cannot_read(path))
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use hardcase_disk::{Scratch, files_below};
    use zip::ZipWriter;
    use zip::write::SimpleFileOptions;

    use super::*;

    /// The refusal, if there is one. Nothing may appear outside the folder.
    fn refusal(fill: impl FnOnce(&mut ZipWriter<File>), patch: fn(&mut [u8])) -> String {
        let scratch = Scratch::new().unwrap();
        let [zip, folder] = ["a.zip", "in/side"].map(|name| scratch.path().join(name));
        let mut writer = ZipWriter::new(File::create(&zip).unwrap());
        fill(&mut writer);
        writer.finish().unwrap();
        let mut bytes = fs::read(&zip).unwrap();
        patch(&mut bytes);
        fs::write(&zip, bytes).unwrap();
        fs::create_dir_all(&folder).unwrap();
        let refusal = unzip(&zip, &folder).unwrap_err().message;
        assert!(
            files_below(scratch.path())
                .unwrap()
                .iter()
                .all(|path| *path == zip || path.starts_with(&folder))
        );
        refusal
    }

    fn add(zip: &mut ZipWriter<File>, name: &str) {
        zip.start_file(name, SimpleFileOptions::default()).unwrap();
        zip.write_all(&[b'0'; 5_000]).unwrap();
    }

    fn state_size(bytes: &mut [u8], size: u32) {
        let entry = bytes.windows(4).position(|four| four == b"PK\x01\x02").unwrap();
        bytes[entry + 24..][..4].copy_from_slice(&size.to_le_bytes());
    }

    #[test]
    fn a_zip_writes_nothing_outside_its_folder() {
        for name in ["../x", "a/../../x", "..\\x"] {
            assert!(refusal(|zip| add(zip, name), |_| {}).contains("leads out"), "{name}");
        }
        let through_a_link = |zip: &mut ZipWriter<File>| {
            zip.add_symlink("up", "..", SimpleFileOptions::default()).unwrap();
            add(zip, "up/x");
        };
        assert!(refusal(through_a_link, |_| {}).contains("the link `up`"));
    }

    #[test]
    fn a_zip_is_held_to_its_limits_and_to_its_own_word() {
        assert!(
            refusal(|zip| add(zip, "x"), |bytes| state_size(bytes, 1 << 30)).contains("512 MiB")
        );
        assert!(
            refusal(|zip| add(zip, "x"), |bytes| state_size(bytes, 10)).starts_with("cannot read")
        );
    }
}
