//! A program that only supplies a function, built with the problem's grader.

use std::path::Path;

use hardcase_core::{Fault, Grader, Toolchain};
use hardcase_disk::{Loaded, cannot_read, folder_of};

use super::{BuildError, BuildOptions, Launch, Unit};

pub(super) fn build(unit: &Unit, grader: &Grader) -> Result<Launch, BuildError> {
    let whole = |path: &Path| std::path::absolute(path).map_err(cannot_read(path));
    let (path, source) = (whole(&grader.path)?, Loaded::text(&grader.path)?.bytes);
    let with = |flags: &[&Path], text: &[u8]| {
        let mut options = BuildOptions { grader: None, ..unit.options.clone() };
        options.flags.extend(flags.iter().map(|flag| flag.display().to_string()));
        Unit { options: &options, text, ..*unit }.build()
    };
    match unit.language.toolchain {
        Toolchain::Python => {
            let mut start = with(&[], unit.text)?;
            let (module, first) = match &grader.module {
                Some(module) => (module.as_str(), ""),
                None => ("solution", "from solution import *\n"),
            };
            let files = [
                ("grader.py".into(), [first.as_bytes(), &source].concat()),
                (format!("{module}.py").into(), unit.text.to_vec()),
            ];
            start.words[1] = unit.host.stash_folder(&files.into())?.join("grader.py").into();
            Ok(start)
        }
        Toolchain::Jvm => {
            let name = format!("{}.java", public_class(&source).unwrap_or("grader"));
            with(&[&unit.host.stash(&name, &source)?], unit.text)
        }
        Toolchain::Cc { .. } => {
            let mut flags = vec![Path::new("-iquote"), folder_of(&path), &path];
            let Some(header) = &grader.header else { return with(&flags, unit.text) };
            // As DMOJ does, which lets a program keep a `main` of its own.
            flags.push(Path::new("-DSIGNATURE_GRADER"));
            let first = format!(
                "#include \"{}\"\n#define main own_main\n#line 1\n",
                whole(header)?.display()
            );
            with(&flags, &[first.as_bytes(), unit.text].concat())
        }
        _ => Err(Fault::new(format!("{} takes no grader", unit.language.name)).into()),
    }
}

fn public_class(source: &[u8]) -> Option<&str> {
    let lines = str::from_utf8(source).ok()?.lines();
    let mut rests = lines.filter_map(|line| line.strip_prefix("public ")?.split_once("class "));
    rests
        .next()?
        .1
        .trim_start()
        .split(|letter: char| !letter.is_alphanumeric() && letter != '_')
        .next()
}
