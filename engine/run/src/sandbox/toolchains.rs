//! The system's files, and those of the compilers and interpreters that the user has installed.

use std::path::{Path, PathBuf};

use hardcase_core::Language;
use hardcase_disk::RealPath;

/// Landlock keeps a process out of the files that others have in `/proc`.
const SYSTEM: &str =
    "/usr /bin /sbin /lib /lib32 /lib64 /etc /proc /sys /nix /gnu /snap /var/lib/gems /var/lib/ghc";
/// These name a toolchain's folder, or folders of libraries.
const VARIABLES: &str = "LD_LIBRARY_PATH LD_PRELOAD LIBRARY_PATH COMPILER_PATH PYTHONHOME JAVA_HOME GOROOT DOTNET_ROOT \
    GEM_HOME GEM_PATH PERL5LIB RUSTUP_HOME PYENV_ROOT SDKROOT";
const IN_THE_HOME: &str =
    ".rustup .gem .ghcup .local/lib .local/share/gem .local/share/mise .tool-versions";
/// A prefix such as `~/.local` or `~/.cargo` holds private things too.
const IN_A_PREFIX: &str = "bin lib lib64 libexec include pyvenv.cfg";
/// With one of these, the prefix is all conda's, a JDK's, Go's or Kotlin's.
const MARKS: [&str; 4] = ["conda-meta", "lib/modules", "pkg/tool", "lib/kotlin-stdlib.jar"];

pub(super) fn is_the_systems(path: &Path) -> bool {
    SYSTEM.split(' ').any(|own| path == Path::new(own) || path == Path::new("/usr").join(&own[1..]))
}

/// The folder of programs `bin`, with what those need.
fn around(bin: &Path) -> Vec<PathBuf> {
    let prefix = bin.parent().unwrap_or(bin);
    if bin.ends_with("shims")
        || (bin.ends_with("bin") && MARKS.iter().any(|mark| prefix.join(mark).exists()))
    {
        return vec![prefix.to_owned()];
    }
    if !bin.ends_with("bin") {
        return vec![bin.to_owned()];
    }
    let mut all = Vec::from_iter(IN_A_PREFIX.split(' ').map(|name| prefix.join(name)));
    let settings = std::fs::read_to_string(prefix.join("pyvenv.cfg")).unwrap_or_default();
    let base = settings.lines().find_map(|line| line.strip_prefix("home = ")).map(Path::new);
    all.extend(base.filter(|base| *base != bin).into_iter().flat_map(around));
    all
}

/// Real paths, without those that the system has anyway.
fn beyond_the_system(paths: Vec<PathBuf>) -> Vec<PathBuf> {
    let mut all = Vec::from_iter(
        paths.into_iter().filter(|path| path.is_absolute()).flat_map(|path| path.real()),
    );
    all.retain(|path| !SYSTEM.split(' ').any(|own| path.starts_with(own)));
    all.sort();
    all.dedup_by(|inner, outer| inner.starts_with(outer));
    all
}

pub(super) fn of_tool(tool: &Path) -> Vec<PathBuf> {
    let real = tool.real().unwrap_or(tool.to_owned());
    let folders = [tool, &real].into_iter().filter_map(Path::parent);
    let installed = folders.filter(|folder| folder.ends_with("bin") || folder.ends_with("shims"));
    beyond_the_system(installed.flat_map(around).chain([real.clone()]).collect())
}

pub(super) fn all() -> Vec<PathBuf> {
    let listed = |name: &str| {
        Vec::from_iter(std::env::split_paths(&std::env::var_os(name).unwrap_or_default()))
    };
    let mut all = Vec::from_iter(listed("PATH").iter().flat_map(|folder| around(folder)));
    for language in Language::ALL {
        let chosen = std::env::var(language.variable).ok();
        let tools =
            language.tools.iter().copied().chain(["java", "pypy3"]).chain(chosen.as_deref());
        all.extend(tools.flat_map(which::which).flat_map(|tool| of_tool(&tool)));
    }
    let searched =
        Language::ALL.into_iter().flat_map(|language| language.search_paths.iter().copied());
    for path in VARIABLES.split_whitespace().chain(searched).flat_map(listed) {
        // A class path may end in a wildcard.
        all.extend(std::path::absolute(if path.ends_with("*") {
            path.with_file_name("")
        } else {
            path
        }));
    }
    all.extend(listed("PYTHONUSERBASE").iter().map(|base| base.join("lib")));
    all.extend(
        std::env::home_dir()
            .iter()
            .flat_map(|home| IN_THE_HOME.split(' ').map(|name| home.join(name))),
    );
    SYSTEM.split(' ').map(PathBuf::from).chain(beyond_the_system(all)).collect()
}
