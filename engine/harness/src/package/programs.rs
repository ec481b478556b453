//! Validators, checkers and submissions as a judge wants them.
//!
//! The scripts hold no word of the user's: the main file always gets the same name.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use hardcase_core::{Fault, Subject, standalone_source};

use super::sources::{JAVA_TYPES, SourceFile, Sources, safe_name, words};
use super::{Duty, Export, Format, Package, Placed};
use crate::build::Language;
use crate::parts::CheckerStyle;
use crate::suite::Contender;

/// Some tools go by the sources' endings rather than the scripts, and would skip the wrapper.
/// DOMjudge also drops folders. So `lib/a.py` is stored as `lib--a.py.src`.
const UNPACK: &str = r#"for file in *.src; do
    path=$(echo "${file%.src}" | sed 's|--|/|g')
    mkdir -p "$(dirname "$path")" && cp "$file" "$path" || exit 1
done"#;

/// The formats start `__main__.py`, but their own tools start `main.py`.
const PYTHON_ENTRY: &str = "import os\nimport runpy\n\n\
    runpy.run_path(os.path.join(os.path.dirname(__file__), \"__main__.py\"), None, \"__main__\")\n";

/// A program that a judge runs to validate inputs or to check outputs.
pub enum Judge {
    /// Python that follows the Kattis convention.
    Python(String),
    /// Likewise Rust.
    Rust(String),
    Validator(PathBuf),
    Checker(PathBuf, CheckerStyle),
}

/// Files, and the commands that build and run them.
#[derive(Default)]
struct Scripted {
    files: BTreeMap<String, Vec<u8>>,
    build: String,
    run: String,
}

impl Judge {
    /// The validator and any checker of a built-in problem, made from its own rules.
    pub fn from_rules(subject: &Subject) -> Option<(Self, Option<Self>)> {
        let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
        let rules = text(subject.file("rules/type")?);
        let modules = subject.files.iter().filter_map(|file| {
            Some((file.path.strip_prefix("rules/")?.strip_suffix(".rs")?, text(&file.contents)))
        });
        let modules = modules.chain([("judge", include_str!("judge.rs").to_owned())]);
        let source = standalone_source()
            + &String::from_iter(
                modules.map(|(name, text)| format!("\nmod {name} {{\n{text}}}\n")),
            );
        let with_main = |job| {
            Self::Rust(format!(
                "{source}\nfn main() -> std::process::ExitCode \
                 {{\n    judge::{job}::<{rules}>()\n}}\n"
            ))
        };
        Some((with_main("validate"), subject.file("rules/checker").map(|_| with_main("check"))))
    }
}

impl Export<'_> {
    /// Puts `judges` in `folder` as one program, which accepts what they all accept.
    pub(super) fn add_judges(
        &self,
        package: &mut Package,
        judges: &[Judge],
        folder: &str,
        duty: Duty,
    ) -> Result<(), Fault> {
        if let [Judge::Python(text)] = judges {
            package.add(format!("{folder}/main.py"), text.as_str());
            return Ok(());
        }
        let parts = judges.iter().map(|judge| self.scripted(package, judge, folder, duty));
        let parts = parts.collect::<Result<Vec<_>, _>>()?;
        let whole = <[_; 1]>::try_from(parts).map_or_else(in_turn, |[only]| only);
        let Scripted { files, build, run } = whole;
        for (name, text) in files {
            package.add(format!("{folder}/{}.src", name.replace('/', "--")), text);
        }
        let build = format!("#!/bin/sh\ncd \"$(dirname \"$0\")\" || exit 1\n{UNPACK}\n{build}\n");
        package.add(format!("{folder}/build"), build);
        package.add(format!("{folder}/run"), format!("#!/bin/sh\nhere=$(dirname \"$0\")\n{run}\n"));
        Ok(())
    }

    fn scripted(
        &self,
        package: &mut Package,
        judge: &Judge,
        folder: &str,
        duty: Duty,
    ) -> Result<Scripted, Fault> {
        let (language, edition, files) = match judge {
            Judge::Python(text) => (Language::Python, 0, only("__main__.py", text)),
            Judge::Rust(text) => (Language::Rust, 2024, only("main.rs", text)),
            Judge::Validator(path) | Judge::Checker(path, _) => {
                let (name, sources) = (path.display().to_string(), self.sources(path)?);
                (sources.language, 2021, package.place(&name, folder, duty, sources))
            }
        };
        let (build, start) = commands(language, edition, files.contains_key("main.mjs"));
        let call = match judge {
            Judge::Validator(_) => include_str!("validator.sh"),
            Judge::Checker(_, CheckerStyle::Testlib) => include_str!("checker.sh"),
            _ => "exec START \"$@\"",
        };
        Ok(Scripted { files, build, run: call.trim_end().replace("START", start) })
    }

    pub(super) fn add_submission(
        &self,
        package: &mut Package,
        Contender { path, program, .. }: &Contender,
        verdict: &str,
        duty: Duty,
    ) -> Result<(), Fault> {
        let (name, mut sources) = (&program.executable().name, self.sources(path)?);
        let stem = safe_name(&path.file_stem().unwrap_or_default().to_string_lossy());
        let is_taken = |place: &String| {
            let mut rests = package.paths().filter_map(|path| path.strip_prefix(place));
            rests.any(|rest| rest.starts_with(['.', '/']))
        };
        let first = format!("submissions/{verdict}/{stem}");
        let mut places = [first.clone()].into_iter().chain((2..).map(|n| format!("{first}_{n}")));
        let place = places.find(|place| !is_taken(place)).unwrap_or_default();
        if let Some(flaw) = self.flaw(&sources) {
            package.warnings.push(format!("{name} {flaw}"));
        }
        if sources.files.len() == 1 && sources.language != Language::Java {
            let ending = sources.files[0].name.rsplit('.').next().unwrap_or_default();
            let place = format!("{place}.{ending}");
            let files = package.place(name, &place, duty, sources);
            files.into_values().for_each(|text| package.add(&place, text));
            return Ok(());
        }
        if sources.language == Language::Python && !sources.has("main.py") {
            add_entry(&mut sources, "main.py", PYTHON_ENTRY);
        }
        for (file, text) in package.place(name, &place, duty, sources) {
            package.add(format!("{place}/{file}"), text);
        }
        Ok(())
    }

    /// What keeps a submission from a judge, although it may build and run.
    fn flaw(&self, sources: &Sources) -> Option<&'static str> {
        let any = |test: fn(&SourceFile) -> bool| sources.files.iter().any(test);
        Some(match self.format {
            _ if sources.has("main.mjs") => "ends in .mjs, which the format gives to no language",
            Format::Domjudge if any(|file| file.name.contains('/')) => {
                "imports from a folder, and DOMjudge takes only the files beside the main one"
            }
            _ if sources.language == Language::Python && sources.has("main.py") => {
                "imports a module named main, which some judges will start in its place"
            }
            _ if any(|file| file.name.split('/').any(|part| safe_name(part) != part)) => {
                "uses a file whose name the format forbids, and which judges will drop"
            }
            _ if any(|file| str::from_utf8(&file.text).is_err()) => {
                "is not UTF-8, which the format demands"
            }
            _ => return None,
        })
    }

    /// Named so that a judge starts the right file.
    fn sources(&self, path: &Path) -> Result<Sources, Fault> {
        let language = Language::of(path).ok_or_else(|| {
            let path = path.display();
            Fault::new(format!("a package holds source code, and {path} is an executable"))
        })?;
        let name = match language {
            Language::C => "main.c",
            Language::Cpp => "main.cpp",
            Language::Rust => "main.rs",
            Language::Python => "__main__.py",
            Language::JavaScript if path.extension() == Some("mjs".as_ref()) => "main.mjs",
            Language::JavaScript => "main.js",
            Language::Java => return java(path, &(self.main_class)(path)?),
        };
        Sources::gather(path, language, name)
    }
}

fn only(name: &str, text: &str) -> BTreeMap<String, Vec<u8>> {
    BTreeMap::from([(name.to_owned(), text.into())])
}

fn add_entry(sources: &mut Sources, name: &str, text: &str) {
    let origin = sources.files[0].origin.clone();
    sources.files.push(SourceFile { name: name.to_owned(), origin, text: text.into() });
}

/// Judges start the class `Main`, and `javac` wants a file named after its public class.
fn java(path: &Path, main_class: &str) -> Result<Sources, Fault> {
    let mut sources = Sources::gather(path, Language::Java, "main.java")?;
    let (mut text, mut class) = (sources.files[0].text.clone(), main_class);
    if let (Some((package, bare)), 1) = (class.rsplit_once('.'), sources.files.len()) {
        let declaration = format!("package {package};");
        text = String::from_utf8_lossy(&text).replacen(&declaration, "", 1).into_bytes();
        class = bare;
    }
    let outer = class.rsplit('.').next().and_then(|bare| words(bare).next()).unwrap_or(class);
    let name = public_class(&String::from_utf8_lossy(&text)).unwrap_or(outer).to_owned() + ".java";
    (sources.files[0].name, sources.files[0].text) = (name, text);
    if class != "Main" && !sources.has("Main.java") {
        let entry = format!(
            "public class Main {{\n    public static void main(String[] arguments) throws \
             Throwable {{\n        {}.main(arguments);\n    }}\n}}\n",
            class.replace('$', ".")
        );
        add_entry(&mut sources, "Main.java", &entry);
    }
    Ok(sources)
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

/// How to build and to start a judge. The arguments of `build` go to a C or C++ compiler.
fn commands(language: Language, edition: u32, is_module: bool) -> (String, &'static str) {
    // Old code may use names that a newer standard has taken.
    let compile = |compiler: &str, file: &str, standards: [&str; 2]| {
        let rest = format!("-O2 -DONLINE_JUDGE -pthread \"$@\" -o program {file} -lm");
        standards.map(|standard| format!("{compiler} -std={standard} {rest}")).join(" ||\n    ")
    };
    let (program, nothing) = ("\"$here/program\"", "true".to_owned());
    match language {
        Language::C => (compile("cc", "main.c", ["gnu17", "gnu89"]), program),
        Language::Cpp => (compile("c++", "main.cpp", ["gnu++20", "gnu++14"]), program),
        Language::Rust => {
            (format!("rustc -O --cfg online_judge --edition {edition} -o program main.rs"), program)
        }
        Language::Java => {
            ("javac -encoding UTF-8 -d . ./*.java".into(), "java -Xss512m -cp \"$here\" Main")
        }
        Language::JavaScript if is_module => (nothing, "node \"$here/main.mjs\""),
        Language::JavaScript => (nothing, "node \"$here/main.js\""),
        Language::Python => (nothing, "python3 \"$here/__main__.py\""),
    }
}

/// Validators as one, each in a folder of its own.
fn in_turn(parts: Vec<Scripted>) -> Scripted {
    let run = "input=$(mktemp) && cat >\"$input\" || exit 1\ntrap 'rm -f \"$input\"' EXIT\n";
    let mut whole = Scripted { run: run.to_owned(), ..Scripted::default() };
    for (number, Scripted { files, build, run }) in (1..).zip(parts) {
        let files = files.into_iter().map(|(name, text)| (format!("{number}/{name}"), text));
        whole.files.extend(files);
        whole.build += &format!("(cd {number} || exit 1\n{build}) || exit 1\n");
        whole.run += &format!(
            "(here=$here/{number}\n{run}\n) <\"$input\"\nstatus=$?\n\
             [ $status = 42 ] || exit $status\n"
        );
    }
    whole.run += "exit 42";
    whole
}

impl Package {
    /// Notes a user's program, for it to be tried, and gives its files.
    fn place(
        &mut self,
        name: &str,
        place: &str,
        duty: Duty,
        sources: Sources,
    ) -> BTreeMap<String, Vec<u8>> {
        let has_i64 = sources.files[0].text.windows(4).any(|window| window == b"%I64");
        self.programs.push(Placed {
            name: name.to_owned(),
            place: place.to_owned(),
            language: sources.language,
            has_i64: has_i64 && sources.is_c(),
            bytes: sources.files.iter().map(|file| file.text.len()).sum(),
            duty,
        });
        self.origins.extend(sources.files.iter().map(|file| file.origin.clone()));
        sources.files.into_iter().map(|file| (file.name, file.text)).collect()
    }
}
