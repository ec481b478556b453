//! Opens what the user typed, where that takes unzipping it or running its generators. What is
//! made lies in the cache, so someone's package is never written to.

use std::fs;

use std::path::{Path, PathBuf};

use hardcase_core::{BuiltIn, Fault};
use hardcase_disk::{
    cannot_write, entries, files_below, folder_of, sha256, stamp, symlink, write_file,
};
use hardcase_package::{Blueprint, Call, Code, Leftover, Origin, Planned, is_zip, unzip};
use hardcase_run::{Executable, Limits, Program, Request};

use super::builder::Builder;
use crate::context::Context;
use crate::parts::blame;
use crate::search::Budget;

/// In a folder of made tests: what is wrong with them, a line each.
const COMPLAINTS: &str = "complaints.txt";

/// `program` may have samples of its own, and `is_stated` says that a statement will be given. Unless it `needs_all_tests`, only the samples are made.
pub fn read(
    context: &Context,
    typed: &str,
    catalogue: &[BuiltIn],
    program: Option<&Path>,
    is_stated: bool,
    needs_all_tests: bool,
) -> Result<Blueprint, Fault> {
    let mut blueprint = match is_zip(Path::new(typed)) {
        false => hardcase_package::read_for(typed, catalogue, program, is_stated)?,
        true => {
            let folder = unzipped(context, Path::new(typed))?.display().to_string();
            let as_typed =
                |fault: Fault| Fault { message: fault.message.replace(&folder, typed), ..fault };
            hardcase_package::read(&folder, &[]).map_err(as_typed)?
        }
    };
    blueprint.admit(&context.host.added_endings()?)?;
    let Some(plan) = &blueprint.plan else { return Ok(blueprint) };
    let _activity = context.begin(&blueprint.name, Budget::default());
    let folder = Workshop::new(context, &blueprint, &plan.files, needs_all_tests)?.folder()?;
    let mut blueprint = blueprint.settled(&folder.join("data"))?;
    let complaints = fs::read_to_string(folder.join(COMPLAINTS)).unwrap_or_default();
    let leftover = |line: &str| Leftover::new(PathBuf::new(), line.to_owned());
    blueprint.leftovers.extend(complaints.lines().map(leftover));
    Ok(blueprint)
}

fn unzipped(context: &Context, zip: &Path) -> Result<PathBuf, Fault> {
    let name = Path::new(
        zip.file_stem().filter(|stem| *stem != ".." && *stem != ".").unwrap_or("problem".as_ref()),
    );
    let key = [stamp(zip), name.display().to_string()];
    let folder = context
        .host
        .kept_folder(key, |draft| {
            fs::create_dir(draft.join(name)).map_err(cannot_write(draft))?;
            unzip(zip, &draft.join(name))
        })?
        .join(name);
    let mut inside = entries(&folder);
    inside.retain(|path| !path.ends_with("__MACOSX"));
    Ok(match &inside[..] {
        [only] if only.is_dir() => only.clone(),
        _ => folder,
    })
}

struct Workshop<'a> {
    context: &'a Context,
    blueprint: &'a Blueprint,
    all: &'a [Planned],
    wanted: Vec<&'a Planned>,
    programs: Vec<(&'a Code, Result<Executable, Fault>)>,
}

impl<'a> Workshop<'a> {
    fn new(
        context: &'a Context,
        blueprint: &'a Blueprint,
        all: &'a [Planned],
        needs_all_tests: bool,
    ) -> Result<Self, Fault> {
        let is_wanted = |file: &&Planned| {
            needs_all_tests || !file.path.starts_with("secret/") || file.path.ends_with(".yaml")
        };
        let (wanted, mut codes) =
            (Vec::from_iter(all.iter().filter(is_wanted)), Vec::<&Code>::new());
        for file in &wanted {
            if let Origin::Call(Call { program: code, .. }) | Origin::Answer { by: code, .. } =
                &file.origin
                && codes.iter().all(|known| known.path != code.path)
            {
                codes.push(code);
            }
        }
        let builder = Builder::new(&context.within(blueprint), true);
        let programs =
            context.map(&codes, |&code| Ok((code, builder.build(code).map_err(Fault::from))))?;
        Ok(Self { context, blueprint, all, wanted, programs })
    }

    fn key(&self) -> Vec<String> {
        let call = |Call { program, arguments, file, .. }: &Call| {
            format!("{:?} {arguments:?} {file}", program.path)
        };
        let files = self.wanted.iter().map(|Planned { path, origin, sha256: expected }| {
            let origin = match origin {
                Origin::File(path) => stamp(path),
                Origin::Zipped { zip, name } => stamp(zip) + name,
                Origin::Text(text) => sha256(text),
                Origin::Call(own) => call(own),
                Origin::Answer { by, written_by } => {
                    format!("{:?} {:?}", by.path, written_by.as_ref().map(call))
                }
                Origin::Same(other) => other.clone(),
            };
            format!("{path} {origin} {expected:?}")
        });
        let programs = self.programs.iter().map(|(_, built)| match built {
            Err(fault) => fault.message.clone(),
            Ok(built) if built.language.is_some_and(|language| language.is_native) => {
                built.identity()
            }
            // Nothing says what an interpreter will read.
            Ok(built) => {
                let beside = files_below(folder_of(built.path())).unwrap_or_default();
                beside.iter().map(|path| stamp(path)).chain([built.identity()]).collect()
            }
        });
        files
            .chain(programs)
            .chain([format!("{:?} {}", self.blueprint.files, self.all.len())])
            .collect()
    }

    fn folder(&self) -> Result<PathBuf, Fault> {
        self.context.host.kept_folder(self.key(), |draft| {
            let (data, trouble) = (draft.join("data"), cannot_write(draft));
            let own = self.all.iter().map(|file| folder_of(file.path.as_ref()));
            let folders = ["sample", "secret"].map(Path::new).into_iter().chain(own);
            folders
                .map(|folder| data.join(folder))
                .try_for_each(fs::create_dir_all)
                .map_err(trouble)?;
            let turn = |file: &Planned| match file.origin {
                Origin::Same(_) => 2,
                Origin::Answer { .. } => 1,
                _ => 0,
            };
            let mut complaints = Vec::new();
            for (number, doing) in ["making the tests", "answering the tests", "linking the tests"]
                .into_iter()
                .enumerate()
            {
                self.context.say(doing);
                let files = Vec::from_iter(self.wanted.iter().filter(|file| turn(file) == number));
                complaints.extend(
                    self.context.map(&files, |file| self.make(file, &data))?.into_iter().flatten(),
                );
            }
            complaints.dedup();
            write_file(&draft.join(COMPLAINTS), complaints.join("\n").as_bytes()).map_err(trouble)
        })
    }

    /// Gives what is wrong with it, if anything.
    fn make(
        &self,
        Planned { path, origin, sha256: expected }: &Planned,
        data: &Path,
    ) -> Result<Option<String>, Fault> {
        let place = data.join(path);
        let text = match origin {
            Origin::Same(other) if !data.join(other).exists() => None,
            Origin::Same(other) => {
                let target = Path::new(&"../".repeat(path.matches('/').count())).join(other);
                return symlink(target, &place).map(|()| None).map_err(cannot_write(&place));
            }
            Origin::Call(call) => match self.built(&call.program) {
                Ok(built) => Some(self.generate(built, call, path)?),
                Err(why) => {
                    let (name, why) = (
                        &call.program.name,
                        why.message.lines().take(2).collect::<Vec<_>>().join(" "),
                    );
                    return Ok(Some(format!("the tests of {name} are left out: {why}")));
                }
            },
            Origin::Answer { by, written_by } => {
                self.answer(by, written_by.as_ref(), &place.with_extension("in"))?
            }
            stored => stored.stored().transpose()?,
        };
        let Some(text) = text else { return Ok(None) };
        write_file(&place, &text).map_err(cannot_write(&place))?;
        let differs = expected.as_ref().is_some_and(|hash| *hash != sha256(&text));
        Ok(differs.then(|| format!("the package's own {path} is left out: the one made here has another hash than hash.json gives")))
    }

    fn built(&self, code: &Code) -> Result<&Executable, &Fault> {
        let known = self.programs.iter().find(|(known, _)| known.path == code.path);
        known.expect("every program of the plan was built").1.as_ref()
    }

    fn generate(&self, built: &Executable, call: &Call, test: &str) -> Result<Vec<u8>, Fault> {
        let program = Program::new(built.clone().with_arguments(&call.arguments), Limits::TRUSTED);
        let mut run = program.run(Request { collect: &call.file, ..Request::default() })?;
        let written = std::mem::take(&mut run.collected);
        let printed = run.into_output().map_err(|failure| {
            let advice = "--no-stored does without the secret tests";
            Fault::new(format!(
                "cannot make {test}: {}\n{advice}",
                blame("generator", &program, failure)
            ))
        })?;
        Ok(if written.is_empty() { printed } else { written })
    }

    /// Where the program fails there is no answer file, and the commands that run it say why.
    fn answer(
        &self,
        by: &Code,
        written_by: Option<&Call>,
        input: &Path,
    ) -> Result<Option<Vec<u8>>, Fault> {
        let Ok(input) = fs::read(input) else { return Ok(None) };
        if let Some((call, Ok(built))) = written_by.map(|call| (call, self.built(&call.program))) {
            let program =
                Program::new(built.clone().with_arguments(&call.arguments), Limits::TRUSTED);
            let written =
                program.run(Request { collect: &call.file, ..Request::default() })?.collected;
            if !written.is_empty() {
                return Ok(Some(written));
            }
        }
        let Ok(built) = self.built(by) else { return Ok(None) };
        let limits = Limits::trusted_beside(self.blueprint.memory_limit);
        let program = super::answering(Program::new(built.clone(), limits), self.blueprint);
        Ok(program.run(Request::reading(&input))?.into_output().ok())
    }
}
