//! Findings on disk: `NAME.in`, beside a `NAME.json` that describes it.

use std::path::{Path, PathBuf};

use hardcase_core::{Fault, Subject};
use hardcase_disk::{
    Loaded, RealPath, cannot_write, clear_litter, entries, folder_of, sha256, write_whole,
};

use super::{FindingRecord, Store, Versioned, load, to_json};

#[derive(Clone, Debug)]
pub struct StoredFinding {
    /// Of its input.
    pub path: PathBuf,
    pub record: FindingRecord,
    /// Whether the expected answer has lost bytes that were not UTF-8.
    is_lossy: bool,
}

fn is_lossy(bytes: &[u8]) -> bool {
    String::from_utf8_lossy(bytes).contains(char::REPLACEMENT_CHARACTER)
}

fn agree(one: Option<&str>, other: Option<&str>) -> bool {
    one.zip(other).is_none_or(|(one, other)| one == other)
}

impl StoredFinding {
    /// From either of its files.
    pub fn load(path: &Path) -> Result<Self, Fault> {
        let (mut record, path) =
            (load::<FindingRecord>(&path.with_extension("json"))?, path.with_extension("in"));
        // The record is written first and holds the input too, so a kill between the two loses nothing.
        if is_lossy(&record.finding.input) {
            record.finding.input = Loaded::raw(&path)?.bytes;
        }
        let lossy = record.finding.expected.as_mut().filter(|known| is_lossy(&known.answer));
        let is_lossy = lossy.is_some_and(|known| {
            let beside = std::fs::read(path.with_extension("ans")).ok();
            let beside =
                beside.filter(|exact| String::from_utf8_lossy(exact).as_bytes() == known.answer);
            beside.map(|exact| known.answer = exact).is_none()
        });
        Ok(Self { path, record, is_lossy })
    }

    /// The expected answer, if the record has all of it.
    pub fn answer(&self) -> Option<&[u8]> {
        Some(&self.record.finding.expected.as_ref().filter(|_| !self.is_lossy)?.answer)
    }

    pub fn name(&self) -> String {
        self.path.file_stem().unwrap_or_default().display().to_string()
    }

    /// Copies it into the regressions of the problem in `folder`, and gives the files. Its answer
    /// is among them only if it is surely that of the input as it now is.
    pub fn promote(&self, folder: &Path) -> Result<Vec<PathBuf>, Fault> {
        let (finding, regressions) = (&self.record.finding, folder.join("regressions"));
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

impl FindingRecord {
    fn named_after(&self, essence: &[u8]) -> String {
        let essence =
            [essence, self.problem_path.as_deref().unwrap_or_default().as_bytes()].concat();
        format!(
            "{}-{}-{}",
            safe_name(&self.problem),
            safe_name(&self.program),
            &sha256(&essence)[..8]
        )
    }

    /// The name that no other finding has.
    pub(super) fn own_name(&self) -> String {
        let Self { problem, program, finding, .. } = self;
        let rest = format!("{:?}", (problem, program, finding.verdict.name(), self.judging()));
        self.named_after(&[&finding.input, rest.as_bytes()].concat())
    }

    fn judging(&self) -> Option<&str> {
        self.conditions.as_ref().map(|conditions| &*conditions.judging)
    }

    /// What a record does not say cannot tell it apart.
    pub(super) fn is_about(&self, problem: &str, path: Option<&str>, program: &str) -> bool {
        self.problem == problem && agree(self.problem_path.as_deref(), path) && self.is_of(program)
    }

    fn is_of(&self, program: &str) -> bool {
        let real = |name: &str| Path::new(name).real().unwrap_or_else(|_| name.into());
        real(&self.program) == real(program)
    }

    fn is_same_finding(&self, other: &Self) -> bool {
        self.is_about(&other.problem, other.problem_path.as_deref(), &other.program)
            && (&self.finding.input, self.finding.verdict)
                == (&other.finding.input, other.finding.verdict)
            && agree(self.judging(), other.judging())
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

    pub fn findings(&self) -> Result<Vec<StoredFinding>, Fault> {
        self.records().map(|path| StoredFinding::load(&path)).collect()
    }

    fn records(&self) -> impl Iterator<Item = PathBuf> {
        let paths = entries(&self.root.join("findings")).into_iter();
        paths.filter(|path| path.extension().is_some_and(|ending| ending == "json"))
    }

    /// Moves the findings with this input to where no command replays them. Gives their new paths.
    pub(crate) fn discard(&self, input: &[u8]) -> Result<Vec<PathBuf>, Fault> {
        let mut moved = Vec::new();
        let all = Vec::from_iter(self.records().flat_map(|path| StoredFinding::load(&path)));
        for kept in all.iter().filter(|kept| kept.record.finding.input == input) {
            let folder = self.folder("discarded")?;
            let is_its = |path: &PathBuf| path.file_stem() == kept.path.file_stem();
            for path in entries(&self.root.join("findings")).into_iter().filter(is_its) {
                let new = folder.join(path.file_name().unwrap_or_default());
                std::fs::rename(&path, new).map_err(|error| self.unwritable(error))?;
            }
            moved.push(folder.join(kept.path.file_name().unwrap_or_default()));
        }
        Ok(moved)
    }

    /// The inputs of a problem that the user has said are illegal.
    pub(crate) fn discarded(&self, problem: &str) -> Vec<Vec<u8>> {
        let paths = entries(&self.root.join("discarded")).into_iter();
        let records = paths.filter(|path| path.extension().is_some_and(|ending| ending == "json"));
        let own = records
            .flat_map(|path| StoredFinding::load(&path))
            .filter(|kept| kept.record.problem == problem);
        own.map(|kept| kept.record.finding.input).collect()
    }

    /// The folder that holds the state.
    pub fn home(&self) -> PathBuf {
        let real = self.root.real().or_else(|_| std::path::absolute(&self.root));
        folder_of(&real.unwrap_or_default()).to_owned()
    }

    /// As records have it, so that it stays true when the project is moved.
    fn relative(&self, path: &Path) -> String {
        Path::new(".").join(path.strip_prefix(self.home()).unwrap_or(path)).display().to_string()
    }

    /// With its problem's path as a record has it.
    pub(crate) fn as_recorded(&self, record: FindingRecord) -> FindingRecord {
        let problem_path = record.problem_path.map(|path| self.relative(path.as_ref()));
        FindingRecord { problem_path, ..record }
    }

    /// Those that can be read, and whose names could be of this problem and program.
    fn named_for(&self, problem: &str, program: &str) -> impl Iterator<Item = StoredFinding> {
        let start = format!("{}-{}-", safe_name(problem), safe_name(program));
        let named = self.records().filter(move |path| {
            path.file_name().is_some_and(|name| name.to_string_lossy().starts_with(&start))
        });
        named.flat_map(|path| StoredFinding::load(&path))
    }

    /// Those of one program on one problem, the shortest first.
    pub(crate) fn findings_of(&self, subject: &Subject, program: &str) -> Vec<StoredFinding> {
        let path = subject.path.as_deref().map(|path| self.relative(path));
        let mut own = Vec::from_iter(self.named_for(&subject.name, program));
        own.retain(|kept| kept.record.is_about(&subject.name, path.as_deref(), program));
        own.sort_by_key(|kept| kept.record.finding.input.len());
        own
    }

    /// The finding whose input lies at `path`: by the record beside it, or else by what it holds,
    /// among those of `program`.
    pub fn finding_at(&self, path: &Path, program: &str) -> Option<StoredFinding> {
        let input = Loaded::raw(path).ok()?.bytes;
        let stored = self.records().flat_map(|path| StoredFinding::load(&path));
        let mut all = StoredFinding::load(path)
            .into_iter()
            .chain(stored.filter(|kept| kept.record.is_of(program)));
        all.find(|kept| kept.record.finding.input == input)
    }

    /// Replaces its record, whatever that says now.
    pub(crate) fn rewrite(&self, kept: &StoredFinding) -> Result<(), Fault> {
        let record =
            serde_json::to_string_pretty(&Versioned::from(&kept.record)).expect("it is plain data");
        self.write(&kept.path.with_extension("json"), (record + "\n").as_bytes())
    }

    /// In place of an older record of the same finding, and of no other.
    pub fn keep(&self, record: &FindingRecord) -> Result<StoredFinding, Fault> {
        let record = self.as_recorded(record.clone());
        let older = self
            .named_for(&record.problem, &record.program)
            .find(|kept| kept.record.is_same_finding(&record));
        let name = older.map_or_else(|| record.own_name(), |older| older.name());
        self.folder("findings")?;
        self.put(self.entry(&name, record))
    }

    fn entry(&self, name: &str, record: FindingRecord) -> StoredFinding {
        let path = self.path_of(name);
        let record = FindingRecord { saved: Some(path.display().to_string()), ..record };
        StoredFinding { path, record, is_lossy: false }
    }

    /// Stores a finding, unless one of that name has a simpler input. Gives whichever is kept.
    pub(crate) fn keep_as(
        &self,
        name: &str,
        record: FindingRecord,
    ) -> Result<StoredFinding, Fault> {
        // Where there are no locks, the worst outcome is a longer input.
        let _lock = hardcase_disk::lock(&self.folder("findings")?)
            .map_err(|error| self.unwritable(error))?;
        let rank = |kept: &StoredFinding| {
            (
                kept.record.fixed,
                kept.record.finding.input.len(),
                kept.record.finding.input.clone(),
                to_json(&kept.record),
            )
        };
        let rivals =
            StoredFinding::load(&self.path_of(name)).into_iter().chain([self.entry(name, record)]);
        self.put(rivals.min_by_key(rank).expect("there is the new one"))
    }

    fn put(&self, kept: StoredFinding) -> Result<StoredFinding, Fault> {
        let (path, finding) = (kept.path.clone(), &kept.record.finding);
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
