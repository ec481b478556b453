//! A hash of all that a suite is made from. Manifests hold it, so its text must never change.

use std::path::Path;

use hardcase_core::{Fault, Language, with_unix_lines};
use hardcase_disk::{Loaded, files_below, sha256};
use serde_json::{Value, json};

use crate::export::sources::Sources;
use crate::{Blueprint, Code, Comparison, Maker, Spacing, TimeLimit};

/// A checkout may have either kind of line end.
fn of_text(text: &[u8]) -> String {
    sha256(&with_unix_lines(text))
}

/// With what it includes or imports.
fn of_file(path: &Path) -> Result<Vec<String>, Fault> {
    let mut hashes = Vec::new();
    for file in files_below(path)? {
        match Language::of(&file) {
            Some(language) => {
                let sources = Sources::gather(&file, language, language.main_file)?;
                hashes.extend(sources.files.iter().map(|source| of_text(&source.text)));
            }
            None => hashes.push(of_text(&Loaded::text(&file)?.bytes)),
        }
    }
    Ok(hashes)
}

impl Code {
    /// Of its sources, wherever they lie.
    pub fn digest(&self) -> Result<String, Fault> {
        let mut hashes = match &self.staged {
            Some(staged) => staged.files.values().map(|text| of_text(text)).collect(),
            None => of_file(&self.path)?,
        };
        if let Some(grader) = &self.grader {
            hashes.extend(of_file(&grader.path)?);
        }
        Ok(sha256(hashes.concat().as_bytes()))
    }
}

fn of_maker(maker: &Maker) -> Result<Value, Fault> {
    Ok(match maker {
        Maker::Spec(path) => json!(of_file(path)?),
        Maker::Program(code) => json!(code.digest()?),
    })
}

impl Blueprint {
    pub fn digest(&self) -> Result<String, Fault> {
        let mut parts = Vec::new();
        let validators = self
            .validators
            .iter()
            .map(|own| ("validator", &own.code, own.arguments.usual().clone()));
        let judges = self.judges().map(|own| ("judge", &own.code, own.arguments.usual().clone()));
        let listed = self
            .submissions
            .iter()
            .map(|own| (own.role.name(), &own.code, vec![own.code.name.clone()]));
        let oracle = self.oracle.iter().map(|code| ("oracle", code, Vec::new()));
        for (role, code, words) in validators.chain(judges).chain(listed).chain(oracle) {
            parts.push(json!([role, code.digest()?, words]));
        }
        for family in &self.families {
            let plan = json!([family.arguments, family.count, family.subtasks]);
            parts.push(json!([family.name, family.defeats, of_maker(&family.generator)?, plan]));
        }
        for subtask in &self.subtasks {
            let solvers = Vec::from_iter(
                subtask.solved_by.iter().flat_map(|path| path.file_name()?.to_str()),
            );
            let limits = json!([subtask.require, subtask.constants]);
            parts.push(json!([subtask.name, subtask.points, limits, subtask.depends, solvers]));
        }
        for test in &self.examples {
            parts.push(json!([
                test.path,
                of_text(&test.input),
                test.answer.as_deref().map(of_text)
            ]));
        }
        let time = match self.time_limit {
            TimeLimit::Stated(time) => json!(time.as_secs_f64()),
            TimeLimit::Derived { multiplier, .. } => json!([multiplier]),
        };
        let Comparison { absolute, relative, ignores_case, spacing } = *self.comparison.usual();
        let wording = self.statement.wording.as_ref().map(|own| &own.text[..]);
        parts.extend([
            json!(self.spec.as_deref().map(of_file).transpose()?),
            json!([self.generator.as_ref().map(of_maker).transpose()?, self.generator_arguments]),
            json!(
                self.own_data()
                    .filter(|data| data.is_dir())
                    .map(|data| of_file(data))
                    .transpose()?
            ),
            json!(wording.or(self.statement.text()).map(of_text)),
            json!([self.constants, self.without, time, self.memory_limit]),
            json!([absolute, relative, ignores_case, spacing == Spacing::Exact]),
            json!([
                self.files.input,
                self.files.output,
                self.oracle_reach.bytes,
                self.oracle_reach.value
            ]),
            json!(self.rules.as_ref().map(|_| &self.name)),
        ]);
        Ok(sha256(json!(parts).to_string().as_bytes()))
    }
}
