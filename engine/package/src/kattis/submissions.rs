//! Submissions, each under the verdict that it gets.

use hardcase_core::{Fault, Language, Verdict};
use serde_json::json;

use super::Dialect;
use super::write::Draft;
use crate::export::program::{Carried, PYTHON_2, no_source};
use crate::export::sources::{SourceFile, Sources, is_safe, safe_stem};
use crate::export::unwritten::Part;
use crate::yaml;
use crate::{Duty, Entry, Grade, Role};

/// The formats start `__main__.py`, but their own tools start `main.py`.
const PYTHON_ENTRY: &str = "import os\nimport runpy\n\n\
    runpy.run_path(os.path.join(os.path.dirname(__file__), \"__main__.py\"), None, \"__main__\")\n";

/// From the mildest to the worst.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Failure {
    WrongAnswer,
    TimeLimit,
    Crash,
    Any,
}

impl From<Verdict> for Failure {
    fn from(verdict: Verdict) -> Self {
        match verdict {
            Verdict::WrongAnswer | Verdict::Unstable => Self::WrongAnswer,
            Verdict::TimeLimit => Self::TimeLimit,
            Verdict::Crash | Verdict::MemoryLimit | Verdict::OutputLimit => Self::Crash,
        }
    }
}

impl Failure {
    fn folder(self) -> &'static str {
        ["wrong_answer", "time_limit_exceeded", "run_time_error", "rejected"][self as usize]
    }
}

fn failures(entry: &Entry) -> impl Iterator<Item = Failure> {
    entry.verdicts.iter().flatten().flatten().map(|&verdict| verdict.into())
}

impl Draft<'_> {
    pub(super) fn add_submissions(&mut self) -> Result<(), Fault> {
        let mut scores = serde_json::Map::new();
        for entry in self.export.entries {
            let code = &entry.submission.code;
            if code.is_executable() {
                self.package.warn(format!("{} is left out: {}", code.name, no_source(code)));
                continue;
            }
            if entry.submission.role == Role::Borderline && self.dialect != Dialect::Icpc {
                let why = "only version 2025-09 lets a program either pass or time out";
                self.package.warn(format!("{} is left out: {why}", code.name));
                continue;
            }
            let stem = safe_stem(&code.path);
            let place = format!("submissions/{}/{stem}", self.verdict_folder(entry)?);
            let place = self.add_submission(entry, self.package.vacant(&place))?;
            let expected = self.expected_of(entry);
            if !expected.is_empty() {
                scores.insert(place.replacen("submissions/", "", 1), expected.into());
            }
        }
        if !scores.is_empty() {
            self.package.add("submissions/submissions.yaml", yaml::text(&scores.into())?);
        }
        if self.dialect == Dialect::Domjudge {
            self.add_entry_points();
        }
        Ok(())
    }

    /// Its keys in `submissions.yaml`. What is expected of single tests is not among them, as these
    /// may have other paths now.
    fn expected_of(&mut self, entry: &Entry) -> serde_json::Map<String, serde_json::Value> {
        let mut keys = serde_json::Map::new();
        if self.dialect != Dialect::Icpc {
            return keys;
        }
        if entry.submission.role == Role::Borderline {
            keys.insert("permitted".to_owned(), json!(["AC", "TLE"]));
        } else {
            keys.extend(entry.grade.as_ref().map(|grade| ("score".to_owned(), grade.score.into())));
        }
        for (place, expected) in self.export.blueprint.expectations.iter().enumerate() {
            if expected.program == entry.submission.code.path && expected.about.is_none() {
                let verdicts =
                    [("permitted", &expected.permitted), ("required", &expected.required)];
                keys.extend(
                    verdicts
                        .into_iter()
                        .filter_map(|(key, codes)| Some((key.to_owned(), json!(codes.as_ref()?)))),
                );
                keys.extend(expected.score.map(|range| ("score".to_owned(), json!(range))));
                self.package.wrote(Part::Expectation(place));
            }
        }
        keys
    }

    fn verdict_folder(&mut self, entry: &Entry) -> Result<&'static str, Fault> {
        if entry.submission.role == Role::Borderline {
            return Ok("borderline");
        }
        if let Some(grade) = entry
            .grade
            .as_ref()
            .filter(|_| self.is_legacy() || entry.submission.role == Role::Partial)
        {
            return Ok(self
                .scored_verdict(entry, grade)?
                .map_or("partially_accepted", |own| Failure::from(own).folder()));
        }
        let first = failures(entry).next().unwrap_or(Failure::Any);
        // What a wrong program does after a hang or a crash is seldom the same from one build to
        // the next.
        let is_sure = failures(entry).all(|failure| failure == first)
            && (entry.submission.role == Role::Slow || first == Failure::WrongAnswer);
        let failure = match self.dialect {
            _ if entry.submission.role == Role::Right => return Ok("accepted"),
            Dialect::Legacy => failures(entry).max().unwrap_or(first),
            Dialect::Icpc if !is_sure => Failure::Any,
            Dialect::Icpc | Dialect::Domjudge => first,
        };
        // Otherwise a judge stops at the first failure, and never sees the worst.
        if self.dialect == Dialect::Legacy && failure != first {
            self.package.add("data/testdata.yaml", yaml::text(&json!({"on_reject": "continue"}))?);
        }
        Ok(failure.folder())
    }

    /// The judge's one word for a program that does not get all the points.
    fn scored_verdict(&self, entry: &Entry, grade: &Grade) -> Result<Option<Verdict>, Fault> {
        if self.keeps_its_grading() {
            return Ok(grade.verdict);
        }
        let score_groups = self.export.score_groups()?;
        let is_accepted =
            !self.is_legacy() || score_groups.iter().any(|score_group| score_group.accepts(entry));
        let first = score_groups
            .iter()
            .min_by_key(|score_group| &score_group.name)
            .filter(|_| !is_accepted);
        Ok(first
            .into_iter()
            .flat_map(|score_group| &score_group.tests)
            .find_map(|&place| entry.verdicts[place]?))
    }

    /// Gives its place, with its ending if it is a file.
    fn add_submission(&mut self, entry: &Entry, place: String) -> Result<String, Fault> {
        let (name, duty) = (&entry.submission.code.name, self.export.duty(entry));
        let (code, included) = (&entry.submission.code, &self.export.blueprint.staging.included);
        // The judge puts its included files over these, so nothing may be renamed.
        if included
            .iter()
            .any(|(language, _)| Some(*language) == crate::listing::language_of(&code.path))
        {
            self.package.add_folder(&place, code.files()?);
            self.package.place_scripts(name, &place, Duty::Finish(None));
            return Ok(place);
        }
        let mut sources = match self.export.carry(code)? {
            Carried::Sources(sources) => sources,
            Carried::Scripts(files) => {
                let flaw = "is started by its own script, which few judges allow; it was not tried";
                self.package.warn(format!("{name} {flaw}"));
                self.package.add_folder(&place, files);
                return Ok(place);
            }
        };
        if let Some(flaw) = self.flaw(&sources) {
            self.package.warn(format!("{name} {flaw}"));
        }
        if sources.files.len() == 1
            && ![Language::JAVA, Language::KOTLIN].contains(&sources.language)
        {
            let ending = sources.files[0].name.rsplit('.').next().unwrap_or_default();
            let place = format!("{place}.{}", if sources.is_python_2 { "py2" } else { ending });
            let files = self.package.place(name, &place, duty, sources);
            files.into_values().for_each(|text| self.package.add(&place, text));
            return Ok(place);
        }
        // Modules must end in `.py`, so only the first line can name the version.
        let shebang = if sources.is_python_2 { PYTHON_2 } else { "" };
        if !sources.files[0].text.starts_with(b"#!") {
            sources.files[0].text.splice(..0, shebang.bytes());
        }
        if sources.language == Language::PYTHON && !sources.has("main.py") {
            sources.add_entry("main.py", &format!("{shebang}{PYTHON_ENTRY}"));
        }
        let files = self.package.place(name, &place, duty, sources);
        self.package.add_folder(&place, files);
        Ok(place)
    }

    /// What keeps a submission from a judge, although it may build and run.
    fn flaw(&self, sources: &Sources) -> Option<&'static str> {
        let any = |test: fn(&SourceFile) -> bool| sources.files.iter().any(test);
        Some(match self.dialect {
            _ if sources.has("main.mjs") => "ends in .mjs, which the format gives to no language",
            Dialect::Domjudge if any(|file| file.name.contains('/')) => {
                "imports from a folder, and DOMjudge takes only the files beside the main one"
            }
            _ if sources.language == Language::PYTHON && sources.has("main.py") => {
                "imports a module named main, which some judges will start in its place"
            }
            _ if any(|file| !is_safe(&file.name)) => {
                "uses a file whose name the format forbids, and which judges will drop"
            }
            _ if any(|file| str::from_utf8(&file.text).is_err()) => {
                "is not UTF-8, which the format demands"
            }
            _ => return None,
        })
    }

    /// DOMjudge would guess where a submission of several files starts.
    fn add_entry_points(&mut self) {
        let entries = serde_json::Map::from_iter(self.package.paths().filter_map(|path| {
            let (folder, file) = path.rsplit_once('/')?;
            let language = Language::ALL.iter().find(|language| language.main_file == file)?;
            let entry = (format!("{folder}/"), json!({"entry_point": language.entry_point?}));
            (folder.starts_with("submissions") && folder.matches('/').count() == 2).then_some(entry)
        }));
        if !entries.is_empty() {
            self.package.add("submissions.json", format!("{:#}\n", json!(entries)));
        }
    }
}
