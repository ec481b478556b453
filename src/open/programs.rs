//! A problem's right, wrong and slow programs.

use std::path::{Path, PathBuf};

use hardcase_core::Subject;
use hardcase_harness::suite::{Contender, Role};
use hardcase_harness::{BuildOptions, Executable, Language, Limits, Program, in_parallel, stash};

use super::Opened;
use crate::error::{Error, Result};
use crate::ui::{Console, Progress};

pub const FOLDERS: [(&str, Role); 3] =
    [("right", Role::Right), ("wrong", Role::Wrong), ("slow", Role::Slow)];

#[derive(Clone, Debug)]
pub struct Listed {
    pub role: Role,
    /// Its path within the problem.
    pub name: String,
    /// `None` for one of the subject's own files.
    pub path: Option<PathBuf>,
}

/// The programs among a built-in problem's files.
pub fn built_in(subject: &Subject) -> Vec<Listed> {
    let listed = subject.files.iter().filter_map(|file| {
        let role = FOLDERS.iter().find(|it| Path::new(&file.path).starts_with(it.0))?.1;
        Language::of(Path::new(&file.path)).map(|_| Listed {
            role,
            name: file.path.clone(),
            path: None,
        })
    });
    listed.collect()
}

impl Opened {
    /// Builds the problem's programs, and those to run it `against`.
    pub fn contenders(
        &self,
        against: &[PathBuf],
        jobs: usize,
        console: &Console,
    ) -> Result<Vec<Contender>> {
        let more = against.iter().map(|path| Listed {
            role: Role::Against,
            name: path.display().to_string(),
            path: Some(path.clone()),
        });
        let mut listed: Vec<_> = self.programs.iter().cloned().chain(more).collect();
        listed.sort_by_key(|it| it.role as u8);
        let _progress = Progress::waiting(&format!("building {} programs", listed.len()));
        let contenders = in_parallel(jobs, &listed, |Listed { role, name, path }| {
            let file_name = name.rsplit('/').next().unwrap_or(name);
            let path = path.clone().map_or_else(
                || stash(file_name, self.subject.file(name).unwrap_or_default()),
                Ok,
            )?;
            let built = self.layout.build_submission(&path, &BuildOptions::default());
            Ok(match built.map_err(Error::into_fault) {
                Ok(built) => Some(Contender {
                    role: *role,
                    path: self.layout.staged(&path).map_err(Error::into_fault)?,
                    program: Program::new(built.named(name), Limits::of(&self.subject)),
                }),
                // Someone else's package may well hold Python 2, or need a toolchain that is not
                // here.
                Err(fault)
                    if (self.layout.package.is_some() || Executable::lacks_python_2(&fault))
                        && *role != Role::Against =>
                {
                    console.warn(&format!("{name} is left out: {fault}"));
                    None
                }
                Err(fault) => return Err(fault),
            })
        })?;
        Ok(contenders.into_iter().flatten().collect())
    }
}
