//! C, C++ and Rust: compiled to one file, with the fork server linked in.

use std::path::{Path, PathBuf};

use hardcase_core::Fault;
use hardcase_mutants::SWITCH;

use super::cache::{Key, unwritable};
use super::tool::{Tool, call};
use super::{BuildOptions, Language, Probe, Source};
use crate::run::FORK_SERVER_C;

const PROBE_C: &str = include_str!("probe.c");
const HAS_FORK_SERVER: bool = cfg!(all(target_os = "linux", target_env = "gnu"));

/// Headers have dropped `gets`, which old solutions use and the C library still has.
const GETS: &str = "#ifdef __cplusplus\nextern \"C\"\n#endif\nchar *gets(char *);\n";

/// For compilers that lack GCC's `bits/stdc++.h`.
const USUAL_HEADERS: &str = "algorithm array bitset cassert cctype cfloat chrono climits cmath \
    complex cstdint cstdio cstdlib cstring ctime deque functional iomanip iostream iterator limits \
    list map memory numeric queue random set sstream stack string tuple unordered_map \
    unordered_set utility vector";

const SANITIZERS: [&str; 6] = [
    "-O1",
    "-g",
    "-fsanitize=address,undefined",
    "-fno-sanitize-recover=all",
    "-fno-omit-frame-pointer",
    "-D_GLIBCXX_DEBUG",
];

/// The program, and whether it has a fork server.
pub(super) fn compile_c(source: &Source, options: &BuildOptions) -> Result<(PathBuf, bool), Fault> {
    let (tool, dialect, standards) = match source.language {
        Language::C => (Tool::find("CC", &["gcc", "cc", "clang"])?, "c", ["gnu17", "gnu89"]),
        _ => (Tool::find("CXX", &["g++", "c++", "clang++"])?, "c++", ["gnu++20", "gnu++14"]),
    };
    let mut key = source.key(options);
    key.add(tool.stamp()).add(tool.ask(&["--version".as_ref()])?);
    // A constructor with a priority would run once, in the server, instead of once for each input.
    let runs_early = ["constructor(", "init_priority", "preinit_array"]
        .iter()
        .any(|words| source.text.windows(words.len()).any(|window| window == words.as_bytes()));
    let server = fork_server_object(&tool).filter(|_| !runs_early);
    let mode = if options.probe == Probe::Blocks { "#define ONLY_COUNT\n" } else { "" };
    let probe = (options.probe != Probe::None)
        .then(|| object(&tool, &[mode, PROBE_C].concat()))
        .transpose()?;
    key.add(format!("{probe:?}"));
    let folder = key.add([u8::from(server.is_some())]).folder(|folder| {
        write_sources(source, folder).map_err(unwritable)?;
        let attempt = |standard: &str, is_static: bool| {
            let mut command = tool.command();
            command.args(["-O2", "-DONLINE_JUDGE", "-pthread", &format!("-std={standard}")]);
            command
                .args(SANITIZERS.iter().filter(|_| options.sanitize))
                .args(is_static.then_some("-static"));
            command.arg("-iquote").arg(source.folder()).arg("-idirafter").arg(folder);
            command.arg("-idirafter").arg(source.folder());
            if contains_word(&source.text, "gets") {
                command.arg("-include").arg(folder.join("gets.h"));
            }
            match options.probe {
                Probe::None => &mut command,
                Probe::Blocks => command.arg("-fsanitize-coverage=trace-pc"),
                Probe::Coverage => command.arg("-fsanitize-coverage=trace-pc,trace-cmp"),
                Probe::Switch => command.args(["-w", "-include"]).arg(folder.join("switch.h")),
            };
            command
                .args(&server)
                .args(&probe)
                .args(["-x", dialect])
                .arg(folder.join("source"))
                .args(["-x", "none"]);
            command.args(&options.flags).arg("-lm").arg("-o").arg(folder.join("program"));
            call(command.env("TMPDIR", folder)).map(drop)
        };
        // Static programs start twice as fast, but not every system or flag allows them.
        let is_static = HAS_FORK_SERVER && !options.sanitize;
        attempt(standards[0], is_static).or_else(|error| {
            let retry = match is_static
                && ["-static", "ld"].iter().any(|it| contains_word(error.message.as_bytes(), it))
            {
                true => attempt(standards[0], false),
                // Old code may use names that a newer standard has taken.
                false => attempt(standards[1], is_static),
            };
            retry.map_err(|_| error)
        })
    })?;
    Ok((folder.join("program"), server.is_some()))
}

pub(super) fn compile_rust(
    source: &Source,
    options: &BuildOptions,
) -> Result<(PathBuf, bool), Fault> {
    let tool = Tool::find("RUSTC", &["rustc"])?;
    let server =
        Tool::find("CC", &["gcc", "cc", "clang"]).ok().and_then(|cc| fork_server_object(&cc));
    let mut key = source.key(options);
    let folder = key.add(tool.ask(&["-vV".as_ref()])?).add([u8::from(server.is_some())]).folder(
        |folder| {
            let mut command = tool.command();
            command.args(["-Copt-level=3", "--crate-name=program", "--cfg=online_judge"]);
            if !options.flags.iter().any(|flag| flag.starts_with("--edition")) {
                command.arg("--edition=2021");
            }
            command.args(options.sanitize.then_some("-Cdebug-assertions"));
            command.args(server.iter().map(|object| format!("-Clink-arg={}", object.display())));
            command.args(&options.flags).arg("-o").arg(folder.join("program")).arg(&source.path);
            call(command.env("TMPDIR", folder)).map(drop)
        },
    )?;
    Ok((folder.join("program"), server.is_some()))
}

/// `None` where it cannot be built. Programs then get a plain start.
fn fork_server_object(compiler: &Tool) -> Option<PathBuf> {
    HAS_FORK_SERVER.then(|| object(compiler, FORK_SERVER_C).ok())?
}

fn object(compiler: &Tool, text: &str) -> Result<PathBuf, Fault> {
    let folder = Key::default().add(text).add(compiler.stamp()).add("object").folder(|folder| {
        std::fs::write(folder.join("hardcase.c"), text).map_err(unwritable)?;
        let mut command = compiler.command();
        command.args(["-O2", "-fPIC", "-c", "-x", "c", "hardcase.c"]).current_dir(folder);
        call(command.env("TMPDIR", folder)).map(drop)
    });
    Ok(folder?.join("hardcase.o"))
}

fn write_sources(source: &Source, folder: &Path) -> std::io::Result<()> {
    // The C library takes Windows's `%I64d` for something else, and silently misreads.
    let mut text = source.text.clone();
    while let Some(at) = text.windows(4).position(|window| window == b"%I64") {
        text.splice(at..at + 4, *b"%ll");
    }
    let name =
        source.name.replace('\\', "\\\\").replace('"', "\\\"").replace(char::is_control, "?");
    std::fs::write(
        folder.join("source"),
        [format!("#line 1 \"{name}\"\n").as_bytes(), &text].concat(),
    )?;
    std::fs::write(folder.join("gets.h"), GETS)?;
    std::fs::write(folder.join("switch.h"), format!("extern int {SWITCH};\n"))?;
    std::fs::create_dir(folder.join("bits"))?;
    let includes = USUAL_HEADERS.split_whitespace().map(|header| format!("#include <{header}>\n"));
    std::fs::write(folder.join("bits/stdc++.h"), includes.collect::<String>())
}

fn contains_word(text: &[u8], word: &str) -> bool {
    let mut words = text.split(|byte| !byte.is_ascii_alphanumeric() && !b"_-".contains(byte));
    words.any(|found| found == word.as_bytes())
}
