//! What this machine has for building and running programs, and the remedy for what it lacks.

use hardcase_core::{Fault, Language};
use hardcase_disk::cannot_write;
use serde::Serialize;

use crate::{BuildOptions, Host, Limits, Program, Request};

/// Each prints what it reads. A compiler that is there may still lack its headers or its linker.
const TRIALS: [(Language, &str); 2] = [
    (
        Language::CPP,
        "#include <bits/stdc++.h>\nint main() { int n; std::cin >> n; std::cout << n; }\n",
    ),
    (Language::PYTHON, "print(input())\n"),
];

/// On Linux, macOS and Windows.
const REMEDIES: [(Language, [&str; 3]); 8] = [
    (Language::C, C_AND_CPP),
    (Language::CPP, C_AND_CPP),
    (Language::RUST, ["get it from https://rustup.rs"; 3]),
    (
        Language::PYTHON,
        ["sudo apt install python3", "xcode-select --install", "winget install Python.Python.3.13"],
    ),
    (
        Language::JAVA,
        [
            "sudo apt install default-jdk",
            "brew install --cask temurin",
            "winget install Microsoft.OpenJDK.21",
        ],
    ),
    (
        Language::JAVASCRIPT,
        ["sudo apt install nodejs", "brew install node", "winget install OpenJS.NodeJS.LTS"],
    ),
    (Language::GO, ["sudo apt install golang-go", "brew install go", "winget install GoLang.Go"]),
    (Language::KOTLIN, ["get kotlinc from https://kotlinlang.org/docs/command-line.html"; 3]),
];
const C_AND_CPP: [&str; 3] = [
    "sudo apt install g++",
    "xcode-select --install",
    "get MinGW-w64 from https://winlibs.com, and add its bin folder to the PATH",
];

#[derive(Debug, Serialize)]
pub struct Diagnosis {
    pub name: &'static str,
    pub ok: bool,
    /// What was found, or what is wrong.
    pub detail: String,
    pub remedy: Option<String>,
}

impl Diagnosis {
    fn new(name: &'static str, found: Result<String, String>, remedy: &str) -> Self {
        let (ok, remedy) = (found.is_ok(), found.is_err().then(|| remedy.to_owned()));
        Self { name, ok, detail: found.unwrap_or_else(|why| why), remedy }
    }
}

impl Host {
    pub fn diagnose(&self) -> Vec<Diagnosis> {
        let system = usize::from(cfg!(target_os = "macos")) + 2 * usize::from(cfg!(windows));
        let (mut all, mut warm) = (Vec::new(), Vec::new());
        let cache = self.try_the_cache().map_err(|fault| fault.message);
        for (language, remedies) in REMEDIES {
            let found = self.version_of(language).and_then(|version| {
                let is_warm = cache.is_ok() && self.try_a_program(language)?;
                warm.extend(is_warm.then_some(language.name));
                Ok(version)
            });
            let remedy = format!("{}; or name one with {}", remedies[system], language.variable);
            let why =
                |fault: Fault| fault.message.split("; ").next().unwrap_or_default().to_owned();
            all.push(Diagnosis::new(language.name, found.map_err(why), &remedy));
        }
        let gaps = self.gaps().map_or(vec!["--no-sandbox turns it off"], |gaps| gaps.missing);
        let sandbox =
            gaps.is_empty().then(|| "it confines files, the network and signals".to_owned());
        let linux = if cfg!(windows) { "WSL 2" } else { "Linux" };
        let remedy = format!(
            "use {linux} with kernel 6.12 or later and Landlock on, or run only programs that you trust"
        );
        all.push(Diagnosis::new("sandbox", sandbox.ok_or(gaps.join("; ")), &remedy));
        let starts = (!warm.is_empty()).then(|| format!("they work for {}", warm.join(" and ")));
        let lack = "each run is a new process, so searches are slower".to_owned();
        all.push(Diagnosis::new(
            "warm starts",
            starts.ok_or(lack),
            &format!("use {linux} with glibc and gcc"),
        ));
        all.push(Diagnosis::new(
            "cache",
            cache,
            "set HARDCASE_CACHE to a folder that you can write to",
        ));
        all
    }

    fn try_the_cache(&self) -> Result<String, Fault> {
        let root = self.cache.root()?;
        hardcase_disk::Scratch::inside(&root).map_err(cannot_write(&root))?;
        let files = walkdir::WalkDir::new(&root).into_iter().flatten();
        let bytes: u64 = files.flat_map(|file| file.metadata()).map(|file| file.len()).sum();
        Ok(format!("{}, {} MiB", root.display(), bytes >> 20))
    }

    fn version_of(&self, language: Language) -> Result<String, Fault> {
        let tool = self.tool_for(language)?;
        let said = match language {
            // It takes seconds to say.
            Language::KOTLIN => return Ok(tool.path.display().to_string()),
            Language::GO => tool.ask(&["version".as_ref()])?,
            Language::JAVA => tool.ask(&["-version".as_ref()])?,
            _ => tool.ask(&["--version".as_ref()])?,
        };
        let path = tool.path.display().to_string();
        Ok(said.lines().next().map_or(path.clone(), |version| format!("{version}, at {path}")))
    }

    /// Says whether it started warm.
    fn try_a_program(&self, language: Language) -> Result<bool, Fault> {
        let Some((_, text)) = TRIALS.into_iter().find(|&(own, _)| own == language) else {
            return Ok(false);
        };
        let source = self.stash(language.main_file, text.as_bytes())?;
        let program = Program::new(self.build(&source, &BuildOptions::default())?, Limits::TRUSTED);
        match program.run(Request::reading(b"7\n"))?.into_output() {
            Ok(output) if output.trim_ascii() == b"7" => Ok(program.uses_fork_server()),
            Ok(_) => Err(Fault::new("a small program prints the wrong thing")),
            Err((_, why)) => Err(Fault::new(format!("a small program fails: {why}"))),
        }
    }
}
