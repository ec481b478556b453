//! All that differs between the languages of programs, as one table.

use std::path::Path;

/// The `int` of a C or C++ program that says which of its mutants is on.
pub const SWITCH: &str = "hardcase_mutant";

/// A handle on a row of the table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Language(&'static LanguageRow);

#[derive(Debug, PartialEq, Eq)]
pub struct LanguageRow {
    pub name: &'static str,
    /// The usual one is first.
    pub endings: &'static [&'static str],
    /// What the Kattis formats call it, the usual code first.
    pub codes: &'static [&'static str],
    /// The environment variable that can name its compiler or interpreter.
    pub variable: &'static str,
    /// What that is called otherwise.
    pub tools: &'static [&'static str],
    /// The variables that say where to look for more files. A judge sets none of them.
    pub search_paths: &'static [&'static str],
    pub toolchain: Toolchain,
    pub is_native: bool,
    /// Whether a folder's sources for its toolchain are all given to the compiler.
    pub is_built_together: bool,
    /// Whether each run takes tens of milliseconds before it does anything.
    pub starts_slowly: bool,
    pub takes_probes: bool,
    pub grammar: Option<Grammar>,
    pub uncaught: Option<Uncaught>,
    /// The name of a program's main file in a package.
    pub main_file: &'static str,
    /// What DOMjudge is told to start. It would guess otherwise.
    pub entry_point: Option<&'static str>,
    /// Shell that builds it on a judge, in its folder. `EDITION` stands for Rust's, and the
    /// script's arguments go to a C or C++ compiler.
    pub build: &'static str,
    /// Shell that starts it on a judge. `$here` is its folder, and `MAIN` stands for its main file.
    pub run: &'static str,
}

/// How a program is built and started.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Toolchain {
    /// GCC or Clang. One that lacks the first standard gets the second. Old code may use names that
    /// those have taken, and gets the third.
    Cc {
        dialect: &'static str,
        standards: [&'static str; 3],
    },
    Rustc,
    Python,
    Jvm,
    Node,
    Go,
    Kotlin,
}

/// How a source is parsed, to derive mutants from it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Grammar {
    /// C too.
    Cpp,
    Python,
}

/// How a runtime that exits with 1 reports an exception that nothing caught.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Uncaught {
    /// In a trace with this heading, which a program may also print itself.
    Traceback(&'static str),
    /// On a line that starts so.
    Line(&'static str),
    /// Above a last line that starts so.
    Footer(&'static str),
}

impl Language {
    pub const ALL: [Self; 8] = [
        Self::C,
        Self::CPP,
        Self::RUST,
        Self::PYTHON,
        Self::JAVA,
        Self::JAVASCRIPT,
        Self::GO,
        Self::KOTLIN,
    ];

    pub const C: Self = Self(&LanguageRow {
        name: "C",
        endings: &["c"],
        codes: &["c"],
        variable: "CC",
        tools: &["gcc", "cc", "clang"],
        search_paths: &["CPATH", "C_INCLUDE_PATH"],
        toolchain: Toolchain::Cc { dialect: "c", standards: ["gnu17", "gnu11", "gnu89"] },
        is_native: true,
        is_built_together: true,
        starts_slowly: false,
        takes_probes: true,
        grammar: Some(Grammar::Cpp),
        uncaught: None,
        main_file: "main.c",
        entry_point: None,
        build: "cc -std=gnu17 -O2 -DONLINE_JUDGE -pthread \"$@\" -o program main.c -lm ||\n    \
            cc -std=gnu89 -O2 -DONLINE_JUDGE -pthread \"$@\" -o program main.c -lm",
        run: "\"$here/program\"",
    });

    pub const CPP: Self = Self(&LanguageRow {
        name: "C++",
        endings: &["cpp", "cc", "cxx", "c++", "C"],
        codes: &["cpp"],
        variable: "CXX",
        tools: &["g++", "c++", "clang++"],
        search_paths: &["CPATH", "CPLUS_INCLUDE_PATH"],
        toolchain: Toolchain::Cc { dialect: "c++", standards: ["gnu++20", "gnu++17", "gnu++14"] },
        main_file: "main.cpp",
        build: "c++ -std=gnu++20 -O2 -DONLINE_JUDGE -pthread \"$@\" -o program main.cpp -lm ||\n    \
            c++ -std=gnu++14 -O2 -DONLINE_JUDGE -pthread \"$@\" -o program main.cpp -lm",
        ..*Self::C.0
    });

    pub const RUST: Self = Self(&LanguageRow {
        name: "Rust",
        endings: &["rs"],
        codes: &["rust"],
        variable: "RUSTC",
        tools: &["rustc"],
        search_paths: &[],
        toolchain: Toolchain::Rustc,
        is_native: true,
        is_built_together: false,
        starts_slowly: false,
        takes_probes: false,
        grammar: None,
        uncaught: None,
        main_file: "main.rs",
        entry_point: Some("main.rs"),
        build: "rustc -O --cfg online_judge --edition EDITION -o program main.rs",
        run: "\"$here/program\"",
    });

    pub const PYTHON: Self = Self(&LanguageRow {
        name: "Python",
        endings: &["py", "py2", "py3"],
        codes: &["python3", "python2"],
        variable: "PYTHON",
        tools: &["python3", "python"],
        search_paths: &["PYTHONPATH"],
        toolchain: Toolchain::Python,
        is_native: false,
        is_built_together: false,
        starts_slowly: false,
        takes_probes: false,
        grammar: Some(Grammar::Python),
        uncaught: Some(Uncaught::Traceback("Traceback (most recent call last)")),
        main_file: "__main__.py",
        entry_point: Some("__main__.py"),
        build: "true",
        run: "python3 \"$here/MAIN\"",
    });

    pub const JAVA: Self = Self(&LanguageRow {
        name: "Java",
        endings: &["java"],
        codes: &["java"],
        variable: "JAVAC",
        tools: &["javac"],
        search_paths: &["CLASSPATH"],
        toolchain: Toolchain::Jvm,
        is_native: false,
        is_built_together: true,
        starts_slowly: true,
        takes_probes: false,
        grammar: None,
        uncaught: Some(Uncaught::Line("Exception in thread \"main\"")),
        main_file: "Main.java",
        entry_point: Some("Main"),
        build: "javac -encoding UTF-8 -d . ./*.java",
        run: "java -Xss512m -cp \"$here\" Main",
    });

    pub const JAVASCRIPT: Self = Self(&LanguageRow {
        name: "JavaScript",
        endings: &["js", "mjs", "cjs"],
        codes: &["javascript"],
        variable: "NODE",
        tools: &["node", "nodejs"],
        search_paths: &["NODE_PATH"],
        toolchain: Toolchain::Node,
        is_native: false,
        is_built_together: false,
        starts_slowly: true,
        takes_probes: false,
        grammar: None,
        uncaught: Some(Uncaught::Footer("Node.js v")),
        main_file: "main.js",
        entry_point: Some("main.js"),
        build: "true",
        run: "node \"$here/MAIN\"",
    });

    pub const GO: Self = Self(&LanguageRow {
        name: "Go",
        endings: &["go"],
        codes: &["go"],
        variable: "GO",
        tools: &["go"],
        toolchain: Toolchain::Go,
        is_built_together: true,
        main_file: "main.go",
        entry_point: None,
        build: "GOCACHE=${GOCACHE:-$PWD/.cache} go build -o program ./*.go",
        ..*Self::RUST.0
    });

    pub const KOTLIN: Self = Self(&LanguageRow {
        name: "Kotlin",
        endings: &["kt"],
        codes: &["kotlin"],
        variable: "KOTLINC",
        tools: &["kotlinc"],
        search_paths: &[],
        toolchain: Toolchain::Kotlin,
        main_file: "main.kt",
        entry_point: Some("MainKt"),
        build: "kotlinc -nowarn -include-runtime -d program.jar ./*.kt",
        run: "java -Xss512m -jar \"$here/program.jar\"",
        ..*Self::JAVA.0
    });

    /// By its ending, whose case matters only where the table has both: `.c` and `.C`.
    pub fn of(path: &Path) -> Option<Self> {
        let owner = |ending: &str| Self::ALL.into_iter().find(|row| row.endings.contains(&ending));
        let ending = path.extension()?.to_str()?;
        owner(ending).or_else(|| owner(&ending.to_ascii_lowercase()))
    }

    /// Whether it is C or C++.
    pub fn is_c(self) -> bool {
        matches!(self.toolchain, Toolchain::Cc { .. })
    }

    /// Whether a source in `other` is given to the compiler with a main file in this language.
    pub fn is_built_with(self, other: Self) -> bool {
        let [own, others] = [self, other].map(|row| std::mem::discriminant(&row.toolchain));
        self.is_built_together && own == others
    }
}

impl std::ops::Deref for Language {
    type Target = LanguageRow;

    fn deref(&self) -> &LanguageRow {
        self.0
    }
}
