//! Limits that stand once, in `hardcase.toml`.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use hardcase_core::{Fault, Language};
use hardcase_disk::sources::Sources;
use serde::de::{Deserialize, Deserializer, Error as _};

use crate::{Blueprint, Code, Family, Leftover, Staged, Staging};

/// Each name with its value, in plain digits.
pub type Constants = BTreeMap<String, String>;

pub(crate) fn read<'de, D: Deserializer<'de>>(from: D) -> Result<Constants, D::Error> {
    let all = BTreeMap::<String, toml::Value>::deserialize(from)?.into_iter();
    all.map(|(name, value)| match value {
        _ if !is_a_name(&name) || name == "seed" => Err(format!(
            "`{name}` cannot name a constant; use a letter, and then letters, digits and `_`"
        )),
        toml::Value::Integer(number) => Ok((name, number.to_string())),
        toml::Value::Float(number) if number.is_finite() => Ok((name, number.to_string())),
        other => {
            Err(format!("the constant {name} must be a number, and is a {}", other.type_str()))
        }
    })
    .collect::<Result<_, _>>()
    .map_err(D::Error::custom)
}

fn is_a_name(text: &str) -> bool {
    text.starts_with(|first: char| first.is_ascii_alphabetic())
        && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
}

/// With the value in place of each `{NAME}`.
pub fn fill_arguments(words: &[String], constants: &Constants) -> Vec<String> {
    let fill = |word: &String| {
        constants
            .iter()
            .fold(word.clone(), |word, (name, value)| word.replace(&format!("{{{name}}}"), value))
    };
    words.iter().map(fill).collect()
}

impl Blueprint {
    /// A family that is tied to subtasks has those of the first, unless one has been chosen.
    pub fn constants_of(&self, family: &Family) -> Constants {
        let first = self.subtasks.iter().find(|subtask| family.subtasks.contains(&subtask.name));
        let own = first.filter(|_| self.subtask.is_none()).map(|subtask| subtask.constants.clone());
        self.constants.clone().into_iter().chain(own.unwrap_or_default()).collect()
    }

    /// What writes out each `{{NAME}}` and `{{SUBTASK.NAME}}`.
    fn filling(&self) -> Staging {
        let mut all = self.constants.clone();
        for subtask in &self.subtasks {
            let own = self.constants.iter().chain(&subtask.constants);
            all.extend(
                own.map(|(name, value)| (format!("{}.{name}", subtask.name), value.clone())),
            );
        }
        let sequences = all.into_iter().map(|(name, value)| (format!("{{{{{name}}}}}"), value));
        Staging { constants: sequences.collect(), ..Staging::default() }
    }

    /// The judge's own programs. One that answers the problem must stand alone, as a contestant's does.
    pub(crate) fn fill_programs(&mut self) -> Result<(), Fault> {
        let staging = self.filling();
        let interactor = self.interactor.iter_mut().map(|own| &mut own.judge);
        let judges = self.checkers.iter_mut().chain(interactor).map(|own| &mut own.code);
        let validators = self.validators.iter_mut().map(|own| &mut own.code);
        let mut all = judges.chain(validators).filter(|_| !staging.constants.is_empty());
        all.try_for_each(|code| fill_program(code, &staging))
    }

    /// A complaint for each name in the statement that is written as a constant, and is none.
    pub(crate) fn unknown_constants(&self) -> Vec<String> {
        let own = &self.statement;
        let texts = [&own.markdown, &own.tex].map(Option::as_ref).into_iter().flatten();
        let texts = texts.chain(own.wording.as_ref().map(|own| &own.text));
        let mut complaints = Vec::new();
        for text in texts.filter(|_| !self.constants.is_empty()) {
            let text = String::from_utf8_lossy(text);
            let left = text.split("{{").skip(1).filter_map(|rest| Some(rest.split_once("}}")?.0));
            let names = left.filter(|name| name.rsplit('.').next().is_some_and(is_a_name));
            complaints.extend(names.map(|name| {
                format!("the statement has {{{{{name}}}}}, and hardcase.toml no such constant")
            }));
        }
        complaints
    }

    pub(crate) fn fill_statement(&mut self) {
        let staging = self.filling();
        let own = &mut self.statement;
        let texts = [
            own.markdown.as_mut(),
            own.tex.as_mut(),
            own.wording.as_mut().map(|own| &mut own.text),
        ];
        for text in texts.into_iter().flatten().filter(|_| !self.constants.is_empty()) {
            *text = staging.put_constants(std::mem::take(text));
        }
        let complaints = self.unknown_constants().into_iter();
        self.leftovers.extend(complaints.map(|complaint| Leftover::new(PathBuf::new(), complaint)));
    }
}

fn fill_program(code: &mut Code, staging: &Staging) -> Result<(), Fault> {
    let Some(language) = Language::of(&code.path).filter(|_| code.staged.is_none()) else {
        return Ok(());
    };
    let entry = code.path.file_name().unwrap_or_default().display().to_string();
    let (mut files, mut is_changed) = (BTreeMap::new(), false);
    for file in Sources::gather(&code.path, language, &entry)?.files {
        let text = staging.put_constants(file.text.clone());
        is_changed |= text != file.text;
        files.insert(file.name.into(), text);
    }
    code.staged = is_changed.then(|| Staged { files: Arc::new(files), entry: entry.into() });
    Ok(())
}
