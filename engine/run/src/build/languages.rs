//! The user's own languages and compile commands, from `languages.toml`.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use hardcase_core::{Fault, Flaw, Language};
use hardcase_disk::{Loaded, entries, folder_of};
use serde::de::{Deserialize, Deserializer, Error as _};

use super::tool::{Tool, call};
use super::{BuildOptions, Host, Launch, PROGRAM};

const FORMAT_VERSION: u32 = 1;

#[derive(Debug, Default, serde::Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Languages {
    version: Option<u32>,
    /// By ending.
    languages: BTreeMap<String, Entry>,
}

#[derive(Debug, Default, serde::Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Entry {
    /// These two change how a language that hardcase knows is built.
    pub tool: Option<String>,
    #[serde(deserialize_with = "words")]
    pub flags: Vec<String>,
    /// And these two take the place of all that it knows.
    #[serde(deserialize_with = "words")]
    compile: Vec<String>,
    #[serde(deserialize_with = "words")]
    run: Vec<String>,
}

fn words<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<String>, D::Error> {
    shlex::split(&String::deserialize(from)?)
        .ok_or_else(|| D::Error::custom("a quote is not closed"))
}

impl Languages {
    /// Only the user's own file is read, never one that came with a problem.
    fn load() -> Result<Self, Fault> {
        let variable =
            |name| std::env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
        let folder =
            variable("XDG_CONFIG_HOME").or_else(|| Some(std::env::home_dir()?.join(".config")));
        let usual = folder
            .map(|folder| folder.join("hardcase/languages.toml"))
            .filter(|path| path.exists());
        let Some(path) = variable("HARDCASE_LANGUAGES").or(usual) else {
            return Ok(Self::default());
        };
        let file = Loaded::pasted(&path)?;
        let own: Self = toml::from_slice(&file.bytes).map_err(|error: toml::de::Error| {
            let flaw = Flaw::new(&file.bytes, error.span().unwrap_or(0..0), error.message());
            file.fault(flaw, None)
        })?;
        own.mistake()
            .map_or(Ok(own), |why| Err(Fault::new(format!("cannot use {}: {why}", path.display()))))
    }

    fn mistake(&self) -> Option<String> {
        if let Some(version) = self.version.filter(|&version| version != FORMAT_VERSION) {
            return Some(format!("this hardcase reads version {FORMAT_VERSION}, not {version}"));
        }
        self.languages.iter().find_map(|(ending, entry)| {
            let why = match entry.has_commands() {
                true if entry.tool.is_some() || !entry.flags.is_empty() => {
                    "has `compile` or `run`, and so cannot have `tool` or `flags`"
                }
                false if Language::of(&Path::new("a").with_extension(ending)).is_none() => {
                    "is new, and so needs `compile` or `run`"
                }
                _ => return None,
            };
            Some(format!("the language `{ending}` {why}"))
        })
    }

    /// An entry under a language's usual ending serves its other endings too.
    pub(super) fn entry(&self, path: &Path) -> Option<&Entry> {
        let own = self.languages.get(path.extension()?.to_str()?);
        own.or_else(|| self.languages.get(Language::of(path)?.endings[0]))
    }
}

impl Host {
    pub(super) fn languages(&self) -> Result<&Languages, Fault> {
        self.languages.get_or_init(Languages::load).as_ref().map_err(Clone::clone)
    }

    pub fn added_endings(&self) -> Result<Vec<String>, Fault> {
        Ok(self.languages()?.languages.keys().cloned().collect())
    }
}

impl Entry {
    pub(super) fn has_commands(&self) -> bool {
        !self.compile.is_empty() || !self.run.is_empty()
    }

    /// Nothing says what such a command reads, so it is run each time.
    pub(super) fn build(
        &self,
        host: &Host,
        source: &Path,
        options: &BuildOptions,
    ) -> Result<Launch, Fault> {
        if options.sanitize {
            return Err(Fault::new(
                "--sanitize cannot change a command from languages.toml; set `tool` and `flags` there instead",
            ));
        }
        let command = |words: &[String], folder: &Path| {
            let places =
                [("{source}", source), ("{program}", &folder.join(PROGRAM)), ("{folder}", folder)];
            let filled = words.iter().map(|word| {
                let pieces = word.split_inclusive('}').map(|piece| {
                    let filled = places
                        .iter()
                        .find_map(|(name, path)| Some((piece.strip_suffix(name)?, path)));
                    filled.map_or(piece.into(), |(before, path)| {
                        OsString::from_iter([before.as_ref(), path.as_os_str()])
                    })
                });
                OsString::from_iter(pieces)
            });
            let mut filled = Vec::from_iter(filled);
            filled[0] = Tool::named(&filled[0])?.path.into();
            Ok::<_, Fault>(filled)
        };
        let folder = host.cache.by_result(|folder| {
            let Some(words) =
                (!self.compile.is_empty()).then(|| command(&self.compile, folder)).transpose()?
            else {
                return Ok(());
            };
            let mut command = std::process::Command::new(&words[0]);
            command.args(&words[1..]).args(&options.flags).current_dir(folder);
            // What the command names is the user's own choice, as a flag is.
            let named = self.compile[1..].iter().chain(&options.flags).cloned().collect();
            let mut access =
                host.sources_of(source, &BuildOptions { flags: named, ..options.clone() });
            let siblings = entries(folder_of(source)).into_iter();
            access.read.extend(siblings.filter(|file| {
                file.extension() == source.extension() && file.is_file() && !file.is_symlink()
            }));
            host.confine_build(&mut command, &access, folder)?;
            call(&mut command).map(drop)
        })?;
        let usual = ["{program}".to_owned()];
        command(if self.run.is_empty() { &usual } else { &self.run }, &folder).map(Launch::plain)
    }
}
