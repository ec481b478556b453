//! Findings on disk: `NAME.in`, beside a `NAME.json` that describes it.

use std::path::{Path, PathBuf};

use hardcase_core::Fault;
use hardcase_disk::{Loaded, cannot_write, clear_litter, entries, sha256, write_whole};

use super::{Exhibit, Store, Versioned, load, to_json};

#[derive(Clone, Debug)]
pub struct Kept {
    /// Of its input.
    pub path: PathBuf,
    pub exhibit: Exhibit,
    /// Whether the expected answer has lost bytes that were not UTF-8.
    is_lossy: bool,
}

fn is_lossy(bytes: &[u8]) -> bool {
    String::from_utf8_lossy(bytes).contains(char::REPLACEMENT_CHARACTER)
}

impl Kept {
    /// From either of its files.
    pub fn load(path: &Path) -> Result<Self, Fault> {
        let (mut exhibit, path) =
            (load::<Exhibit>(&path.with_extension("json"))?, path.with_extension("in"));
        // The record is written first and holds the input too, so a kill between the two loses nothing.
        if is_lossy(&exhibit.finding.input) {
            exhibit.finding.input = Loaded::raw(&path)?.bytes;
        }
        let lossy = exhibit.finding.expected.as_mut().filter(|known| is_lossy(&known.answer));
        let is_lossy = lossy.is_some_and(|known| {
            let beside = std::fs::read(path.with_extension("ans")).ok();
            let beside =
                beside.filter(|exact| String::from_utf8_lossy(exact).as_bytes() == known.answer);
            beside.map(|exact| known.answer = exact).is_none()
        });
        Ok(Self { path, exhibit, is_lossy })
    }

    pub fn name(&self) -> String {
        self.path.file_stem().unwrap_or_default().display().to_string()
    }

    /// Copies it into the regressions of the problem in `folder`, and gives the files. Its answer
    /// is among them only if it is surely that of the input as it now is.
    pub fn promote(&self, folder: &Path) -> Result<Vec<PathBuf>, Fault> {
        let (finding, regressions) = (&self.exhibit.finding, folder.join("regressions"));
        let input = std::fs::read(&self.path).unwrap_or_else(|_| finding.input.clone());
        let expected =
            finding.expected.as_ref().filter(|_| input == finding.input && !self.is_lossy);
        let place = |ending| regressions.join(self.name()).with_added_extension(ending);
        let answer = expected.map(|known| (place("ans"), &known.answer));
        let files = Vec::from_iter([(place("in"), &input)].into_iter().chain(answer));
        for (path, bytes) in &files {
            if path.symlink_metadata().is_ok()
                && !std::fs::read(path).is_ok_and(|held| held == **bytes)
            {
                return Err(Fault::new(format!("{} exists already, and differs", path.display())));
            }
        }
        std::fs::create_dir_all(&regressions).map_err(cannot_write(&regressions))?;
        clear_litter(&regressions);
        files
            .into_iter()
            .map(|(path, bytes)| {
                write_whole(&path, bytes).map_err(cannot_write(&path)).map(|()| path.clone())
            })
            .collect()
    }
}

impl Exhibit {
    fn named_after(&self, essence: &[u8]) -> String {
        format!(
            "{}-{}-{}",
            safe_name(&self.problem),
            safe_name(&self.program),
            &sha256(essence)[..8]
        )
    }

    /// The name that all findings of one cause share: the same program and verdict, and the same
    /// place of a panic or the same reason, apart from the values in it.
    pub(crate) fn cause(&self) -> String {
        let reason = &self.finding.reason;
        let place =
            reason.split_once("panicked at ").and_then(|(_, rest)| rest.split_whitespace().next());
        let unquoted = reason.lines().next().unwrap_or_default().split('`').step_by(2);
        let words = unquoted.flat_map(str::chars).filter(|letter| letter.is_alphabetic());
        let why = place.map_or_else(|| words.collect(), str::to_owned);
        self.named_after(
            format!("{} {} {why}", self.program, self.finding.verdict.name()).as_bytes(),
        )
    }
}

impl Store {
    pub(crate) fn path_of(&self, name: &str) -> PathBuf {
        self.root.join("findings").join(format!("{name}.in"))
    }

    pub fn findings(&self) -> Result<Vec<Kept>, Fault> {
        self.records().map(|path| Kept::load(&path)).collect()
    }

    fn records(&self) -> impl Iterator<Item = PathBuf> {
        let paths = entries(&self.root.join("findings")).into_iter();
        paths.filter(|path| path.extension().is_some_and(|ending| ending == "json"))
    }

    /// Those of one program on one problem that can be read, the shortest first.
    pub(crate) fn findings_of(&self, problem: &str, program: &str) -> Vec<Kept> {
        let start = format!("{}-{}-", safe_name(problem), safe_name(program));
        let real = |name: &str| Path::new(name).canonicalize().unwrap_or_else(|_| name.into());
        let named = self.records().filter(|path| {
            path.file_name().is_some_and(|name| name.to_string_lossy().starts_with(&start))
        });
        let mut own = Vec::from_iter(named.flat_map(|path| Kept::load(&path)));
        own.retain(|Kept { exhibit, .. }| {
            exhibit.problem == problem && real(&exhibit.program) == real(program)
        });
        own.sort_by_key(|kept| kept.exhibit.finding.input.len());
        own
    }

    /// Replaces its record, whatever that says now.
    pub(crate) fn rewrite(&self, kept: &Kept) -> Result<(), Fault> {
        let record = serde_json::to_string_pretty(&Versioned::from(&kept.exhibit))
            .expect("it is plain data");
        self.write(&kept.path.with_extension("json"), (record + "\n").as_bytes())
    }

    /// Under a name of its own, so that a different finding never takes its place.
    pub fn keep(&self, exhibit: &Exhibit) -> Result<Kept, Fault> {
        self.keep_as(&exhibit.named_after(&exhibit.finding.input), exhibit.clone())
    }

    /// Stores a finding, unless one of that name has a simpler input. Gives whichever is kept.
    pub(crate) fn keep_as(&self, name: &str, exhibit: Exhibit) -> Result<Kept, Fault> {
        let lock = std::fs::File::open(self.folder("findings")?)
            .map_err(|error| self.unwritable(error))?;
        // Some network file systems have no locks, and the worst outcome is a longer input.
        let _ = lock.lock();
        let path = self.path_of(name);
        let exhibit = Exhibit { saved: Some(path.display().to_string()), ..exhibit };
        let rank = |kept: &Kept| {
            (
                kept.exhibit.fixed,
                kept.exhibit.finding.input.len(),
                kept.exhibit.finding.input.clone(),
                to_json(&kept.exhibit),
            )
        };
        let rivals = Kept::load(&path).into_iter().chain([Kept {
            path: path.clone(),
            exhibit,
            is_lossy: false,
        }]);
        let kept = rivals.min_by_key(rank).expect("there is the new one");
        let finding = &kept.exhibit.finding;
        // JSON holds only text.
        if let Some(known) =
            finding.expected.as_ref().filter(|known| str::from_utf8(&known.answer).is_err())
        {
            self.write(&path.with_extension("ans"), &known.answer)?;
        }
        self.rewrite(&kept)?;
        self.write(&path, &finding.input).map(|()| kept)
    }
}

/// The stem of a user's file name, with nothing in it that a path or a shell would act on.
pub fn safe_name(name: &str) -> String {
    let stem = Path::new(name).file_stem().unwrap_or_default().to_string_lossy();
    let safe = |letter: char| if letter.is_alphanumeric() || letter == '-' { letter } else { '_' };
    stem.chars().take(60).map(safe).collect()
}
