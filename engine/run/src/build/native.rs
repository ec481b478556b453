//! C and C++: compiled to one file, just as the documented command would.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::Command;

use hardcase_core::{Fault, Language, SWITCH};
use hardcase_disk::write_file;

use super::cache::{Key, unwritable};
use super::inputs::Inputs;
use super::tool::{Said, Tool, call, call_with};
use super::{BuildError, Host, Launch, PROGRAM, Probe, Unit, precompiled};
use crate::executable::{ForkServer, Resident};
use crate::os::{C_FLAGS, enlarge_stack, for_a_compiler};
use crate::program::{FORK_SERVER_C, RESET_C};

const PROBE_C: &str = include_str!("probe.c");

/// Headers have dropped `gets`, which old solutions use and the C library still has.
const GETS: &str = "#ifdef __cplusplus\nextern \"C\"\n#endif\nchar *gets(char *);\n";

/// For compilers that lack GCC's `bits/stdc++.h`, as on macOS.
const ALL_HEADERS: &str = include_str!("all_headers.h");

const SANITIZERS: [&str; 6] = [
    "-O1",
    "-g",
    "-fsanitize=address,undefined",
    "-fno-sanitize-recover=all",
    "-fno-omit-frame-pointer",
    "-D_GLIBCXX_DEBUG",
];

pub(super) fn build_c(
    unit: &Unit,
    dialect: &str,
    standards: [&str; 3],
) -> Result<Launch, BuildError> {
    let (tool, options) = (unit.tool()?, unit.options);
    let mode = if options.probe == Probe::Blocks { "#define ONLY_COUNT\n" } else { "" };
    if options.sanitize {
        crate::needs_unix("--sanitize for C and C++")?;
    }
    let probe = (options.probe != Probe::None)
        .then(|| own_c(unit.host, &tool, &[mode, PROBE_C].concat(), &["-c"]))
        .transpose()?;
    let mut key = unit.key(&tool);
    let version = tool.ask(&["--version".as_ref()])?;
    key.add(&version).add(format!("{probe:?}"));
    let folder = unit.host.cache.build(&key, unit.folder(), |folder| {
        let folder = &for_a_compiler(folder);
        write_sources(unit, folder).map_err(unwritable)?;
        let flags = usual_flags(unit)
            .into_iter()
            .map(str::to_owned)
            .chain([format!("-std={}", standards[0])]);
        let flags = Vec::from_iter(flags.chain(options.flags.clone()));
        let is_gcc = dialect == "c++" && version.contains("Free Software Foundation");
        let header =
            is_gcc.then(|| precompiled::header(unit.host, &tool, &flags, unit.text)).flatten();
        let attempt = |standard: &str| {
            let mut command = c_command(&tool, unit, folder);
            // Where it does not fit, GCC passes it over.
            command.args(header.iter().flat_map(|(folder, _)| [Path::new("-I"), folder]));
            command.arg(format!("-std={standard}")).args(probe.as_deref().map(for_a_compiler));
            command.args(["-x", dialect]).arg(folder.join("source")).args(["-x", "none"]);
            // That one would leave system folders out of the report.
            command.args(options.flags.iter().filter(|flag| *flag != "-MMD"));
            compile(unit, &mut command, folder)
        };
        let lacks_it = |error: &Fault| error.message.contains(&format!("-std={}", standards[0]));
        // An old compiler lacks the newest standard, and old code may use names that it has taken.
        let said = attempt(standards[0])
            .or_else(|error| if lacks_it(&error) { attempt(standards[1]) } else { Err(error) })
            .or_else(|error| attempt(standards[2]).map_err(|_| error))?;
        enlarge_stack(&folder.join(PROGRAM)).map_err(unwritable)?;
        let mut inputs = Inputs::named_by(&options.flags);
        inputs.read_rules(&said.out);
        inputs.read.retain(|file| !file.starts_with(folder));
        if let Some((folder, read)) = header {
            inputs.read.retain(|file| !file.starts_with(&folder));
            inputs.read.extend(read.read);
        }
        inputs.searched.extend(header_folders(&tool, dialect, &options.flags, folder));
        inputs.searched.insert(unit.folder().to_owned());
        inputs.watch_headers(unit.text);
        inputs.read.extend(said.out.lines().map(PathBuf::from).filter(|file| file.is_file()));
        Ok(inputs)
    })?;
    Ok(start(unit, folder.join(PROGRAM)))
}

/// The preprocessor and the linker both list what they read on standard output.
fn compile(unit: &Unit, command: &mut Command, folder: &Path) -> Result<Said, Fault> {
    let call =
        |command: &mut Command| call_with(unit.confine(command, folder)?, |said| said.errors);
    let mut rules = String::new();
    // The older compilers of Windows take `-` for a file's name.
    if cfg!(windows) {
        rules = call(Command::new(command.get_program()).args(command.get_args()).arg("-M"))?.out;
    } else {
        command.args(["-MD", "-MF", "-"]);
    }
    let said = call(command.args(["-lm", "-Wl,-t", "-o"]).arg(folder.join(PROGRAM)))?;
    Ok(Said { out: rules + &said.out, ..said })
}

fn usual_flags(unit: &Unit) -> Vec<&'static str> {
    let sanitizers = SANITIZERS.into_iter().filter(|_| unit.options.sanitize);
    ["-O2", "-DONLINE_JUDGE"].iter().chain(C_FLAGS).copied().chain(sanitizers).collect()
}

fn c_command(tool: &Tool, unit: &Unit, folder: &Path) -> Command {
    let (mut command, options) = (tool.command(), unit.options);
    command.env("TMPDIR", folder).args(usual_flags(unit));
    let own = for_a_compiler(unit.folder());
    command.arg("-iquote").arg(&own).arg("-idirafter").arg(folder.join("fallback"));
    command.arg("-idirafter").arg(&own);
    if contains_word(unit.text, "gets") {
        command.arg("-include").arg(folder.join("fallback/hardcase-gets.h"));
    }
    // Some programs define Windows's name themselves.
    if contains_word(unit.text, "__int64") && !unit.text.windows(8).any(|own| own == b"__int64;") {
        command.arg("-D__int64=long long");
    }
    match options.probe {
        Probe::None => &mut command,
        Probe::Blocks => command.arg("-fsanitize-coverage=trace-pc"),
        Probe::Coverage => command.arg("-fsanitize-coverage=trace-pc,trace-cmp"),
        Probe::Switch => {
            command.args(["-w", "-include"]).arg(folder.join("fallback/hardcase-switch.h"))
        }
    };
    command
}

/// Where the compiler says that it looks for headers, or would if the folder were there.
fn header_folders(tool: &Tool, dialect: &str, flags: &[String], draft: &Path) -> Vec<PathBuf> {
    let mut command = tool.command();
    let is_source =
        |flag: &&String| Language::of(flag.as_ref()).is_some() && !flag.starts_with('-');
    command
        .args(flags.iter().filter(|flag| !is_source(flag)))
        .args(["-E", "-Wp,-v", "-x", dialect, "-"]);
    let said = command.env("LC_ALL", "C").env("TMPDIR", draft).output().map(|said| said.stderr);
    let folder = |line: &str| {
        let missing = line.strip_prefix("ignoring nonexistent directory ");
        missing.map(|quoted| quoted.trim_matches('"')).or(line.strip_prefix(' ')).map(PathBuf::from)
    };
    let said = String::from_utf8_lossy(&said.unwrap_or_default()).into_owned();
    // Headers that were found in `./lib` are reported as being in `lib`.
    let bare = |path: PathBuf| path.strip_prefix(".").unwrap_or(&path).to_owned();
    let folders = said.lines().filter_map(folder);
    folders.flat_map(|path| [bare(path.clone()), path]).collect()
}

/// With a fork server, where that can be built and loaded.
pub(super) fn start(unit: &Unit, program: PathBuf) -> Launch {
    let library = server_library(unit.host, &program);
    // A sanitizer's shadow memory is too large to put back.
    let is_sanitized = (unit.options.sanitize && unit.language.is_c())
        || unit.options.flags.iter().any(|flag| flag.contains("sanitize"));
    let kind = if unit.language.is_c() { "c" } else { "rust" };
    let resident = library.clone().filter(|_| !is_sanitized);
    let resident = resident.map(|library| Resident::Reset { library, kind });
    Launch { resident, fork_server: library.map(ForkServer::Preloaded), ..Launch::plain([program]) }
}

/// What is preloaded into `program` to start it warm, if that can be built and loaded.
pub(super) fn server_library(host: &Host, program: &Path) -> Option<PathBuf> {
    if !host.os().has_fork_servers() || !takes_a_preload(program) {
        return None;
    }
    let compiler =
        Tool::find(Language::C.variable, &[Language::C.tools, &["g++"]].concat()).ok()?;
    let flags = ["-shared", "-ffreestanding", "-fno-stack-protector", "-Wl,-z,initfirst"];
    own_c(host, &compiler, &[FORK_SERVER_C, RESET_C].concat(), &flags).ok()
}

/// Whether it is a 64-bit ELF file that names glibc's loader, as flags like `-static` prevent.
fn takes_a_preload(program: &Path) -> bool {
    let mut head = [0; 2048];
    std::fs::File::open(program).and_then(|mut file| file.read(&mut head)).is_ok()
        && head.starts_with(b"\x7fELF\x02")
        && head.windows(9).any(|window| window == b"/ld-linux")
}

/// Compiles a piece of hardcase's own C.
fn own_c(host: &Host, compiler: &Tool, text: &str, flags: &[&str]) -> Result<PathBuf, Fault> {
    let mut key = Key::default();
    key.add(text).add(compiler.stamp()).add(flags.concat());
    let folder = host.cache.folder(&key, |folder| {
        std::fs::write(folder.join("hardcase.c"), text).map_err(unwritable)?;
        let mut command = compiler.command();
        command
            .args(["-O2", "-fPIC", "-w", "-x", "c", "hardcase.c", "-o", "hardcase.o"])
            .args(flags);
        call(command.current_dir(folder).env("TMPDIR", folder)).map(drop)
    });
    Ok(folder?.join("hardcase.o"))
}

fn write_sources(unit: &Unit, folder: &Path) -> std::io::Result<()> {
    // The C library takes Windows's `%I64d` for something else, and silently misreads.
    let mut text = unit.text.to_vec();
    while let Some(at) = text.windows(4).position(|window| window == b"%I64") {
        text.splice(at..at + 4, *b"%ll");
    }
    let name = unit.name.replace('\\', "\\\\").replace('"', "\\\"").replace(char::is_control, "?");
    text.splice(..0, format!("#line 1 \"{name}\"\n").into_bytes());
    let write = |name: &str, text: &[u8]| write_file(&folder.join(name), text);
    write("source", &text)?;
    write("fallback/hardcase-gets.h", GETS.as_bytes())?;
    write("fallback/hardcase-switch.h", format!("extern int {SWITCH};\n").as_bytes())?;
    write("fallback/bits/stdc++.h", ALL_HEADERS.as_bytes())
}

fn contains_word(text: &[u8], word: &str) -> bool {
    let mut words = text.split(|byte| !byte.is_ascii_alphanumeric() && !b"_-".contains(byte));
    words.any(|found| found == word.as_bytes())
}
