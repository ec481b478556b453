//! The variables that a program is started with. A judge passes on none of the user's, and many
//! change what a program does, so only those get through that say where things are.

use std::ffi::OsString;
use std::path::Path;
use std::process::Command;

use hardcase_core::Language;

use crate::os::{SEPARATOR, SYSTEM_SETTINGS, SYSTEM_VARIABLES};

const PLACES: &str = "PATH HOME USER LD_LIBRARY_PATH LD_PRELOAD DYLD_LIBRARY_PATH LIBRARY_PATH \
    PYTHON2 PYTHONHOME PYTHONUSERBASE VIRTUAL_ENV JAVA JAVA_HOME GOROOT GOCACHE CARGO_HOME \
    DOTNET_ROOT GEM_HOME GEM_PATH PERL5LIB SDKROOT DEVELOPER_DIR";
/// Their shims choose the real tool by variables that start so.
const VERSION_MANAGERS: &str = "ASDF_ CONDA_ JENV_ MISE_ NODENV_ PYENV_ RBENV_ RUSTUP_ VOLTA_ XDG_";
/// Whoever sets one of these wants it for the programs under test.
const DEBUGGING: &str = "ASAN_OPTIONS UBSAN_OPTIONS PYTHONHASHSEED";

/// What build scripts and `make` go by, beside a compiler's own settings.
pub(crate) const FOR_SCRIPTS: &str =
    "PATH CC CXX CFLAGS CXXFLAGS CPPFLAGS LDFLAGS LDLIBS RUSTFLAGS";

const SETTINGS: [(&str, &str); 2] = [
    ("PYTHONDONTWRITEBYTECODE", "1"),
    // Contest programs free nothing, and the fork server is loaded first.
    ("ASAN_OPTIONS", "detect_leaks=0:print_legend=0:verify_asan_link_order=0"),
];

fn is_passed_on(name: &str) -> bool {
    let of_language = |own: &Language| own.variable == name || own.search_paths.contains(&name);
    VERSION_MANAGERS.split_whitespace().any(|start| name.starts_with(start))
        || Language::ALL.iter().any(of_language)
}

pub(crate) fn set(command: &mut Command) -> &mut Command {
    // These are asked for by name, since Windows spells some in other cases.
    let named = [PLACES, DEBUGGING, SYSTEM_VARIABLES].into_iter().flat_map(str::split_whitespace);
    let named = named.filter_map(|name| Some((name, std::env::var_os(name)?)));
    let kept = std::env::vars_os().filter(|(name, _)| name.to_str().is_some_and(is_passed_on));
    command.env_clear().envs(SETTINGS).envs(SYSTEM_SETTINGS.iter().copied()).envs(named).envs(kept)
}

/// The list of paths in an environment `variable`, with `paths` put first.
pub(crate) fn ahead_of<'a>(variable: &str, paths: impl IntoIterator<Item = &'a Path>) -> OsString {
    let all = paths.into_iter().map(OsString::from).chain(std::env::var_os(variable));
    all.collect::<Vec<_>>().join(SEPARATOR.as_ref())
}

/// It keeps those that it has been given.
pub(crate) fn set_for_a_build(command: &mut Command) {
    let given = Vec::from_iter(
        command.get_envs().filter_map(|(name, value)| Some((name.to_owned(), value?.to_owned()))),
    );
    let names = FOR_SCRIPTS.split(' ').chain(crate::build::COMPILER_SETTINGS.split_whitespace());
    let kept = names
        .chain(["GOFLAGS", "GOAMD64", "GOEXPERIMENT"])
        .filter_map(|name| Some((name, std::env::var_os(name)?)));
    // Its cache is closed to a confined compiler.
    set(command).envs(kept).env("CCACHE_DISABLE", "1").envs(given);
}
