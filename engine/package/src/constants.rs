//! Limits that stand once, in `hardcase.toml`.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::de::{Deserialize, Deserializer, Error as _};

use crate::{Blueprint, Family, Leftover};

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

    /// Writes out each `{{NAME}}` and `{{SUBTASK.NAME}}` in the statement.
    pub(crate) fn fill_statement(&mut self) {
        let mut all = self.constants.clone();
        for subtask in &self.subtasks {
            let own = self.constants.iter().chain(&subtask.constants);
            all.extend(
                own.map(|(name, value)| (format!("{}.{name}", subtask.name), value.clone())),
            );
        }
        let staging = crate::Staging {
            constants: all
                .into_iter()
                .map(|(name, value)| (format!("{{{{{name}}}}}"), value))
                .collect(),
            ..crate::Staging::default()
        };
        let own = &mut self.statement;
        let texts = [
            own.markdown.as_mut(),
            own.tex.as_mut(),
            own.wording.as_mut().map(|own| &mut own.text),
        ];
        for text in texts.into_iter().flatten().filter(|_| !self.constants.is_empty()) {
            *text = staging.put_constants(std::mem::take(text));
            let text = String::from_utf8_lossy(text);
            let left = text.split("{{").skip(1).filter_map(|rest| Some(rest.split_once("}}")?.0));
            for name in left.filter(|name| name.rsplit('.').next().is_some_and(is_a_name)) {
                let complaint =
                    format!("the statement has {{{{{name}}}}}, and hardcase.toml no such constant");
                self.leftovers.push(Leftover::new(PathBuf::new(), complaint));
            }
        }
    }
}
