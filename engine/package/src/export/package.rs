//! A package's files, and how they become a folder or a zip.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::io::{self, Write};

use std::path::{Path, PathBuf};

use hardcase_core::Language;
use hardcase_disk::{folder_of, set_mode, symlink, write_file};
use zip::write::SimpleFileOptions;

use super::checksums::{self, CHECKSUMS};
use super::program::Files;
use super::single::Single;
use super::sources::Sources;
use super::unwritten::Part;

#[derive(Default)]
pub struct Package {
    files: Files,
    /// Each path, and the file of the package that it stands for.
    links: BTreeMap<String, String>,
    pub programs: Vec<Placed>,
    /// Where the programs' files came from.
    pub(super) origins: Vec<PathBuf>,
    pub(super) written: BTreeSet<Part>,
    pub warnings: Vec<String>,
}

/// A program of the user's, in a package.
pub struct Placed {
    pub name: String,
    /// Its file or folder.
    pub place: String,
    /// `None` if its own scripts build and start it.
    pub language: Option<Language>,
    pub is_python_2: bool,
    pub has_i64: bool,
    pub(crate) bytes: usize,
    pub duty: Duty,
}

/// What shows that a program works.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Duty {
    Validate,
    Check,
    /// These two are only built.
    Interact,
    Grade,
    /// It is one file, which the judge builds. That is only tried.
    Compile,
    /// Likewise, and it must then accept an answer with no folder to write in.
    CompileAndCheck,
    Answer,
    /// It fails some tests, but runs to its end on the one at this place, if on any.
    Finish(Option<usize>),
    /// It only supplies a function, so there is nothing to try alone.
    Supply,
}

impl Duty {
    pub fn is_to_answer(self) -> bool {
        matches!(self, Self::Answer | Self::Finish(_) | Self::Supply)
    }
}

fn mode_of(path: &str) -> u32 {
    if path.ends_with("/build")
        || path.ends_with("/run")
        || path.starts_with("check/") && !path.contains('.')
    {
        0o755
    } else {
        0o644
    }
}

impl Package {
    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.files.keys().chain(self.links.keys()).map(String::as_str)
    }

    pub(crate) fn add(&mut self, path: impl Into<String>, contents: impl Into<Vec<u8>>) {
        self.files.insert(path.into(), contents.into());
    }

    /// Only for a package that is a folder.
    pub(crate) fn link(&mut self, path: String, file: String) {
        self.links.insert(path, file);
    }

    pub(crate) fn add_folder(&mut self, folder: &str, files: Files) {
        self.files.extend(files.into_iter().map(|(name, text)| (format!("{folder}/{name}"), text)));
    }

    pub(crate) fn warn(&mut self, warning: impl Into<String>) {
        self.warnings.push(warning.into());
    }

    /// `stem`, with a number if a file or folder has that stem already.
    pub(crate) fn vacant(&self, stem: &str) -> String {
        let is_taken = |place: &String| {
            let mut rests = self.paths().filter_map(|path| path.strip_prefix(place));
            rests.any(|rest| rest.starts_with(['.', '/']))
        };
        let mut places = [stem.to_owned()].into_iter().chain((2..).map(|n| format!("{stem}_{n}")));
        places.find(|place| !is_taken(place)).unwrap_or_default()
    }

    /// Notes a user's program, for it to be tried, and gives its files.
    pub(crate) fn place(&mut self, name: &str, place: &str, duty: Duty, sources: Sources) -> Files {
        let Sources { language, files, is_python_2, .. } = sources;
        let placed = self.place_scripts(name, place, duty);
        (placed.language, placed.is_python_2) = (Some(language), is_python_2);
        placed.has_i64 = language.is_c() && files[0].text.windows(4).any(|four| four == b"%I64");
        placed.bytes = files.iter().map(|file| file.text.len()).sum();
        self.origins.extend(files.iter().map(|file| file.origin.clone()));
        files.into_iter().map(|file| (file.name, file.text)).collect()
    }

    /// Gives its path: `stem`, with a number if need be, and its ending.
    pub(crate) fn add_single(&mut self, stem: &str, program: &Single, duty: Duty) -> String {
        let path = match &program.class_file {
            Some(name) => format!("{}/{name}", self.vacant(stem)),
            None => format!("{}.{}", self.vacant(stem), program.language.endings[0]),
        };
        self.add(&path, &program.text[..]);
        let header = Path::new(&path).with_file_name("testlib.h").display().to_string();
        self.files.extend(program.testlib.clone().map(|text| (header, text)));
        self.origins.extend_from_slice(&program.origins);
        let placed = self.place_scripts(&program.name, &path, duty);
        (placed.language, placed.is_python_2) = (Some(program.language), program.is_python_2);
        path
    }

    /// Likewise one of which nothing more is known.
    pub(crate) fn place_scripts(&mut self, name: &str, place: &str, duty: Duty) -> &mut Placed {
        let (name, place) = (name.to_owned(), place.to_owned());
        let (language, is_python_2, has_i64, bytes) = (None, false, false, 0);
        self.programs.push_mut(Placed { name, place, language, is_python_2, has_i64, bytes, duty })
    }

    /// Adds the list of all its other files.
    pub(super) fn add_checksums(&mut self) {
        let links = self.links.iter().map(|(name, file)| (name, &self.files[file]));
        let all = self.files.iter().chain(links).map(|(name, contents)| (&**name, &**contents));
        self.add(CHECKSUMS, checksums::list(all));
    }

    pub fn write_folder(&self, folder: &Path, wanted: fn(&str) -> bool) -> io::Result<()> {
        self.files.iter().filter(|(name, _)| wanted(name)).try_for_each(|(name, contents)| {
            let path = folder.join(name);
            write_file(&path, contents)?;
            set_mode(&path, mode_of(name))
        })?;
        self.links.iter().filter(|(name, _)| wanted(name)).try_for_each(|(name, file)| {
            let path = folder.join(name);
            fs::create_dir_all(folder_of(&path))?;
            let parts = name.split('/').zip(file.split('/'));
            let shared = parts.take_while(|(own, other)| own == other).count();
            let up = "../".repeat(name.matches('/').count() - shared);
            symlink(Path::new(&up).join(PathBuf::from_iter(file.split('/').skip(shared))), path)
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
