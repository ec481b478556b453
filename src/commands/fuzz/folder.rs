//! A user's problem in a campaign: plain and guided stress over its programs.

use std::path::PathBuf;
use std::time::Duration;

use hardcase_core::{Answerer, Size, Subject};
use hardcase_harness::disk::{entries, sha256, write_whole};
use hardcase_harness::suite::{Contender, Role};
use hardcase_harness::{Corpus, Guided, Hunt, Inputs, Probe, Program};

use super::campaign::{Slice, Target};
use crate::args::Overrides;
use crate::commands::findings::examine;
use crate::error::{Error, Result};
use crate::open::{Opener, Part};
use crate::state::{self, FORMAT_VERSION, Record, findings, unwritable};
use crate::ui::shell_line;

/// A right program that has failed this often is known to be wrong, and makes way for the others.
const MOST_FAILURES: u64 = 3;

struct Folder {
    subject: Subject,
    plain: Subject,
    /// The command that shrinks a saved input again, up to the program.
    shrink: Vec<String>,
    /// Each with its build for guiding, if it has one.
    programs: Vec<(Contender, Option<Program>)>,
    corpus: PathBuf,
}

#[derive(serde::Serialize, serde::Deserialize)]
struct Entry {
    version: u32,
    size: String,
    choices: Vec<i64>,
}

pub(super) fn target<'a>(
    opener: &Opener,
    typed: &str,
    overrides: &Overrides,
    jobs: usize,
) -> Result<Box<dyn Target + 'a>> {
    let opened = opener.open(typed, overrides, Part::ALL)?;
    opened.subject.require_generator()?;
    opened.subject.require_reference()?;
    let contenders = opened
        .contenders(&[], jobs, opener.console)?
        .into_iter()
        .filter(|it| it.role != Role::Slow);
    let programs: Vec<_> = contenders
        .map(|it| {
            (
                it.program
                    .with_probe(&it.path, Probe::Coverage, &Default::default())
                    .ok()
                    .flatten(),
                it,
            )
        })
        .map(|(watched, it)| (it, watched))
        .collect();
    if programs.is_empty() {
        return Err(Error::new(format!(
            "{typed} has no program to try; give it a solution, or right/ or wrong/ programs"
        )));
    }
    let corpus = state::folder(&format!("choices/{}", findings::safe_name(&opened.subject.name)))
        .map_err(unwritable)?;
    let shrink =
        ["shrink".to_owned(), typed.to_owned()].into_iter().chain(overrides.flags()).collect();
    Ok(Box::new(Folder { subject: opened.subject, plain: opened.plain, shrink, programs, corpus }))
}

impl Folder {
    /// Replays the stored corpus, searches on from it, and keeps what adds coverage.
    fn guided(
        &self,
        programs: &[&Program],
        time: Duration,
        seed: u64,
    ) -> Result<(hardcase_harness::Report, u64)> {
        let files = entries(&self.corpus);
        // Another job may have just removed one.
        let entries = files.iter().filter_map(|path| state::load::<Entry>(path).ok());
        let mut corpus = Corpus::resumed(
            entries.filter_map(|it| Some((Size::named(&it.size)?, it.choices))).collect(),
        );
        let guided = Guided {
            subject: &self.subject,
            programs,
            seed,
            jobs: 1,
            size: None,
            time: Some(time),
            most_cases: None,
            watch: &|_| {},
        };
        let (report, mut kept) = (guided.run(&mut corpus)?, Vec::new());
        for (size, choices) in corpus.choices() {
            let json = serde_json::to_vec(&Entry {
                version: FORMAT_VERSION,
                size: size.name().to_owned(),
                choices,
            })
            .expect("it is plain data");
            let path = self.corpus.join(format!("{}.json", &sha256(&json)[..16]));
            (!path.exists()).then(|| write_whole(&path, &json)).transpose().map_err(unwritable)?;
            kept.push(path);
        }
        if report.tally.cases >= files.len() as u64 {
            files
                .iter()
                .filter(|path| !kept.contains(path))
                .for_each(|path| _ = std::fs::remove_file(path));
        }
        Ok((report, corpus.edges() as u64))
    }
}

impl Target for Folder {
    fn name(&self) -> &str {
        &self.subject.name
    }

    fn run(&self, time: Duration, seed: u64, earlier: &Record) -> Result<Option<Slice>> {
        let is_open = |contender: &Contender| {
            let prefix = findings::prefix(self.name(), &contender.program.name());
            let failures: u64 = earlier
                .hits
                .iter()
                .filter(|it| it.0.rsplit_once('-').is_some_and(|it| it.0 == prefix))
                .map(|it| it.1)
                .sum();
            failures < if contender.role == Role::Right { MOST_FAILURES } else { 1 }
        };
        let open: Vec<_> = self.programs.iter().filter(|it| is_open(&it.0)).collect();
        if open.is_empty() {
            return Ok(None);
        }
        let programs = Vec::from_iter(open.iter().map(|it| &it.0.program as &dyn Answerer));
        let schedule = Program::schedule(open.iter().map(|it| &it.0.program));
        let hunt = Hunt::new(&self.subject, &programs, Inputs::Random { seed, schedule });
        let plain = Hunt { time: Some(time / 2), ..hunt }.run()?;
        if plain.found.iter().all(Option::is_none) && !hardcase_harness::interrupted() {
            plain.tally.require_evidence(&self.subject)?;
        }
        let (guided, edges) = self.guided(
            &Vec::from_iter(open.iter().map(|it| it.1.as_ref().unwrap_or(&it.0.program))),
            time / 2,
            seed,
        )?;
        let coverage = vec![(plain.elapsed + guided.elapsed, edges)];
        let mut slice =
            Slice { cases: plain.tally.cases + guided.tally.cases, coverage, findings: Vec::new() };
        for ((contender, _), (one, other)) in
            open.into_iter().zip(plain.found.into_iter().zip(guided.found))
        {
            let Some(found) = one.or(other) else { continue };
            let Some(exhibit) =
                examine([&self.subject, &self.plain], &contender.program, found, String::new())?
            else {
                continue;
            };
            let mut record = findings::record_of(&exhibit);
            let cause = findings::cause(&record);
            let paths =
                [&contender.path, &findings::path(&cause)].map(|it| it.display().to_string());
            record["reproduce"] = shell_line(self.shrink.iter().cloned().chain(paths)).into();
            record["meant_to_fail"] = (contender.role != Role::Right).into();
            slice.findings.push(
                findings::keep(&cause, &exhibit.shrunk.finding.input, exhibit.expected(), record)
                    .map_err(unwritable)?,
            );
        }
        Ok(Some(slice))
    }
}
