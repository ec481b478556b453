//! A program as it leaves hardcase: its sources, named so that a judge starts the right one.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use hardcase_core::{Fault, Language};
use hardcase_disk::{Loaded, cannot_write, files_below, folder_of, slashed};
use hardcase_disk::{has_scripts, scratch_folder, write_file};

use super::Export;
use super::sources::{JAVA_TYPES, Sources, words};
use crate::listing::is_main;
use crate::staging::files_of;
use crate::{Code, Staged};

pub type Files = BTreeMap<String, Vec<u8>>;

pub const PYTHON_2: &str = "#!/usr/bin/env python2\n";

pub enum Carried {
    Sources(Sources),
    /// A folder that has its own `build` or `run`, or a lone script as a `run`.
    Scripts(Files),
}

pub fn no_source(code: &Code) -> Fault {
    Fault::new(format!("a package holds source code, and {} is an executable", code.path.display()))
}

impl Code {
    /// Whether there is no source to it.
    pub(crate) fn is_executable(&self) -> bool {
        let is_script = || std::fs::read(&self.path).is_ok_and(|text| text.starts_with(b"#!"));
        let is_bare = self.staged.is_none() && Language::of(&self.path).is_none();
        is_bare && !self.path.is_dir() && !is_script()
    }

    /// By their paths within the program, with no change.
    pub(crate) fn files(&self) -> Result<Files, Fault> {
        let staged = self.staged.as_ref().map(|staged| Ok((*staged.files).clone()));
        let files = staged.unwrap_or_else(|| files_of(&self.path))?;
        Ok(files.into_iter().map(|(name, text)| (slashed(&name), text)).collect())
    }
}

impl Export<'_> {
    pub(crate) fn carry(&self, code: &Code) -> Result<Carried, Fault> {
        if code.is_executable() {
            return Err(no_source(code));
        }
        let Some(Staged { files, entry }) = &code.staged else {
            return self.carry_from(&code.path, code);
        };
        let scratch = scratch_folder()?;
        for (name, text) in files.iter() {
            let path = scratch.path().join(name);
            write_file(&path, text).map_err(cannot_write(&path))?;
        }
        self.carry_from(&scratch.path().join(entry), code)
    }

    fn carry_from(&self, path: &Path, code: &Code) -> Result<Carried, Fault> {
        if has_scripts(path) {
            return code.files().map(Carried::Scripts);
        }
        let mut all = files_below(path)?;
        all.retain(|file| Language::of(file).is_some());
        let main = all.iter().min_by_key(|file| (file.components().count(), !is_main(file)));
        let Some((main, language)) = main.and_then(|main| Some((main, Language::of(main)?))) else {
            let script = Loaded::raw(path)?.bytes;
            return Ok(Carried::Scripts(Files::from([("run".to_owned(), script)])));
        };
        let is_module = main.extension() == Some("mjs".as_ref());
        let name = if is_module { "main.mjs" } else { &language.main_file.to_lowercase() };
        let mut sources = Sources::gather(main, language, name)?;
        for other in built_with(&sources, main, &all) {
            sources.link(other)?;
        }
        if language == Language::JAVA && code.grader.is_some() {
            let text = String::from_utf8_lossy(&sources.files[0].text).into_owned();
            sources.files[0].name = format!("{}.java", public_class(&text).unwrap_or("Solution"));
        } else if language == Language::JAVA {
            start_at_main(&mut sources, &(self.main_class)(code)?);
        }
        sources.is_python_2 =
            language == Language::PYTHON && is_python_2(main, &sources.files[0].text);
        Ok(Carried::Sources(sources))
    }
}

/// The sources beside `main`, and those further down that go with a header which it uses.
fn built_with<'a>(sources: &Sources, main: &Path, all: &'a [PathBuf]) -> Vec<&'a PathBuf> {
    let has_header =
        |path: &Path| sources.files.iter().any(|file| file.origin.file_stem() == path.file_stem());
    let others = all.iter().filter(|path| {
        Language::of(path).is_some_and(|other| sources.language.is_built_with(other))
            && (folder_of(path) == folder_of(main) || has_header(path))
    });
    others.collect()
}

/// By its ending, its first line, or a `print` statement.
fn is_python_2(path: &Path, text: &[u8]) -> bool {
    let text = String::from_utf8_lossy(text);
    let shebang = text.lines().next().filter(|line| line.starts_with("#!")).unwrap_or_default();
    let says = |version: u8| {
        path.extension().is_some_and(|own| own.eq_ignore_ascii_case(format!("py{version}")))
            || ["python", "pypy"].iter().any(|name| shebang.contains(&format!("{name}{version}")))
    };
    let code = text.split("\"\"\"").step_by(2).flat_map(|part| part.split("'''").step_by(2));
    let lines = code.flat_map(str::lines).filter_map(|line| line.split('#').next());
    let starts = lines.flat_map(|line| line.split_inclusive(['"', '\'']).take(1));
    let statements = starts.flat_map(|start| start.split([':', ';']));
    let prints = statements.filter_map(|part| part.trim().strip_prefix("print")).any(|rest| {
        let first = words(rest).next().filter(|word| rest.trim_start().starts_with(word));
        let is_operand = first.is_some_and(|word| !["if", "or", "and"].contains(&word));
        (rest.starts_with(' ') && is_operand) || rest.trim_start().starts_with(['"', '\''])
    });
    says(2) || (!says(3) && prints)
}

/// Judges start the class `Main`, and `javac` wants a file named after its public class.
fn start_at_main(sources: &mut Sources, mut class: &str) {
    let is_alone = sources.files.len() == 1;
    let main = &mut sources.files[0];
    if let Some((package, bare)) = class.rsplit_once('.').filter(|_| is_alone) {
        let declaration = format!("package {package};");
        main.text = String::from_utf8_lossy(&main.text).replacen(&declaration, "", 1).into_bytes();
        class = bare;
    }
    let outer = class.rsplit('.').next().and_then(|bare| words(bare).next()).unwrap_or(class);
    main.name =
        format!("{}.java", public_class(&String::from_utf8_lossy(&main.text)).unwrap_or(outer));
    if class != "Main" && !sources.has("Main.java") {
        let entry = format!(
            "public class Main {{\n    public static void main(String[] arguments) throws \
             Throwable {{\n        {}.main(arguments);\n    }}\n}}\n",
            class.replace('$', ".")
        );
        sources.add_entry("Main.java", &entry);
    }
}

fn public_class(text: &str) -> Option<&str> {
    let mut depth = 0;
    let lines = text.lines().filter(|line| !line.trim_start().starts_with(['*', '/']));
    lines.flat_map(|line| line.split_inclusive(['{', '}'])).find_map(|piece| {
        let is_outer = depth == 0;
        depth += i32::from(piece.ends_with('{')) - i32::from(piece.ends_with('}'));
        let declaration = words(piece).skip_while(|&word| word != "public");
        declaration.skip_while(|word| !JAVA_TYPES.contains(word)).nth(1).filter(|_| is_outer)
    })
}
