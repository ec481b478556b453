//! A program with the files that it uses, wherever those lie.
//!
//! Judges want one flat folder, so each file gets a plain name and the lines that name it are
//! rewritten. Only Python keeps its folders, since they are its modules' names.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use hardcase_core::{Fault, Language, Toolchain, decode, with_unix_lines};

use crate::{RealPath, cannot_read, entries, folder_of, slashed};

pub struct SourceFile {
    pub name: String,
    pub origin: PathBuf,
    pub text: Vec<u8>,
}

pub struct Sources {
    pub language: Language,
    /// The main file is the first.
    pub files: Vec<SourceFile>,
    pub is_python_2: bool,
    roots: Vec<PathBuf>,
}

impl Sources {
    pub fn gather(path: &Path, language: Language, name: &str) -> Result<Self, Fault> {
        Self::gather_in(path, language, name, &[])
    }

    /// The same, where these `folders` are searched too.
    pub fn gather_in(
        path: &Path,
        language: Language,
        name: &str,
        folders: &[PathBuf],
    ) -> Result<Self, Fault> {
        let origin = path.real().map_err(cannot_read(path))?;
        let searched = language.search_paths.iter().filter_map(std::env::var_os);
        let mut roots = vec![folder_of(path).to_owned(), folder_of(&origin).to_owned()];
        searched.for_each(|list| roots.extend(std::env::split_paths(&list)));
        roots.extend_from_slice(folders);
        let main = SourceFile { name: name.to_owned(), origin, text: Vec::new() };
        let mut sources = Self { language, files: vec![main], is_python_2: false, roots };
        sources.follow_from(0).map(|()| sources)
    }

    /// Adds a source that is given to the compiler with the main one, unless that has it already.
    pub fn link(&mut self, path: &Path) -> Result<(), Fault> {
        let (known, origin) = (self.files.len(), path.real().map_err(cannot_read(path))?);
        if self.files.iter().all(|file| file.origin != origin) {
            let stem = safe_stem(path);
            let ending = Language::of(path).unwrap_or(self.language).endings[0];
            self.add(path, self.vacant(format!("{stem}.{ending}")));
        }
        self.follow_from(known)
    }

    /// Adds a file that only starts the main one.
    pub fn add_entry(&mut self, name: &str, text: &str) {
        let origin = self.files[0].origin.clone();
        self.files.push(SourceFile { name: name.to_owned(), origin, text: text.into() });
    }

    fn follow_from(&mut self, mut done: usize) -> Result<(), Fault> {
        while let Some(file) = self.files.get(done) {
            self.files[done].text = self.follow(&file.origin.clone(), &file.name.clone())?;
            done += 1;
        }
        Ok(())
    }

    fn vacant(&self, name: String) -> String {
        if self.has(&name) { self.vacant(format!("_{name}")) } else { name }
    }

    /// The file's text in the package. What it uses joins the list.
    fn follow(&mut self, origin: &Path, name: &str) -> Result<Vec<u8>, Fault> {
        let bytes = std::fs::read(origin).map_err(cannot_read(origin))?;
        if Language::of(Path::new(name)).is_none() && !self.language.is_c() {
            return Ok(bytes);
        }
        let bytes = with_unix_lines(&decode(bytes));
        match self.language.toolchain {
            Toolchain::Python => self.add_modules(origin, name, &String::from_utf8_lossy(&bytes)),
            Toolchain::Jvm => self.add_classes(origin, &String::from_utf8_lossy(&bytes)),
            _ => return Ok(self.rewritten(origin, &bytes)),
        }
        Ok(bytes)
    }

    fn rewritten(&mut self, origin: &Path, text: &[u8]) -> Vec<u8> {
        let (mut new, mut has_path) = (Vec::new(), false);
        for piece in text.split_inclusive(|byte| b";\n".contains(byte)) {
            let line = &*String::from_utf8_lossy(piece);
            let is_in = |signs: &[&str]| signs.iter().any(|sign| line.contains(sign));
            let changed = match self.language.toolchain {
                _ if line.trim_start().starts_with("//") => None,
                Toolchain::Cc { .. } => self.header(origin, line),
                Toolchain::Rustc if is_in(&["#[path", "include"]) => self.quoted(origin, line),
                Toolchain::Rustc if !has_path => self.rust_module(origin, line),
                Toolchain::Node if is_in(&["require", "import", "from", "__dirname"]) => {
                    self.quoted(origin, line)
                }
                _ => None,
            };
            has_path = line.contains("#[path") && !line.ends_with(';');
            new.extend(changed.as_ref().map_or(piece, String::as_bytes));
        }
        new
    }

    fn header(&mut self, origin: &Path, line: &str) -> Option<String> {
        let rest = line.trim_start().strip_prefix('#')?.trim_start().strip_prefix("include")?;
        let (name, after) = rest.trim_start().strip_prefix(['"', '<'])?.split_once(['"', '>'])?;
        // `<queue>` is the system's, even if a program of that name lies here.
        (name.contains('.') || rest.trim_start().starts_with('"')).then_some(())?;
        Some(format!("#include \"{}\"{after}", self.carry(origin, &[name.to_owned()])?))
    }

    fn rust_module(&mut self, origin: &Path, line: &str) -> Option<String> {
        let (_, module) = line.strip_suffix(';')?.rsplit_once("mod ")?;
        let within = [format!("{}/", origin.file_stem()?.display()), String::new()];
        let skipped = usize::from(origin == self.files[0].origin);
        let names = within[skipped..].iter().flat_map(|folder| {
            [".rs", "/mod.rs"].map(|ending| format!("{folder}{}{ending}", module.trim()))
        });
        Some(format!("#[path = \"{}\"] {line}", self.carry(origin, &Vec::from_iter(names))?))
    }

    fn quoted(&mut self, origin: &Path, line: &str) -> Option<String> {
        literals(line).filter(|text| !text.is_empty()).find_map(|text| {
            let endings = ["", ".js", ".json", "/index.js"];
            let name = self.carry(origin, &endings.map(|ending| format!("{text}{ending}")))?;
            let start = text.as_ptr().addr() - line.as_ptr().addr();
            Some(format!("{}./{name}{}", &line[..start], &line[start + text.len()..]))
        })
    }

    fn find(&self, origin: &Path, names: &[String]) -> Option<PathBuf> {
        let roots = [folder_of(origin)].into_iter().chain(self.roots.iter().map(PathBuf::as_path));
        let mut paths = roots.flat_map(|root| names.iter().map(|name| root.join(name)));
        paths.find(|path| path.is_file())?.real().ok()
    }

    /// The name in the package of the first of `names` that the file at `origin` can reach.
    fn carry(&mut self, origin: &Path, names: &[String]) -> Option<String> {
        let path = self.find(origin, names)?;
        if let Some(known) = self.files.iter().find(|file| file.origin == path) {
            return Some(known.name.clone());
        }
        let mut name = safe_name(&path.file_name()?.to_string_lossy()).replace("--", "__");
        // A judge would compile an included `.cpp` a second time.
        if self.language.is_c() && Language::of(&path).is_some() {
            name += ".h";
        }
        let name = self.vacant(name);
        self.add(&path, name.clone());
        Some(name)
    }

    pub fn has(&self, name: &str) -> bool {
        self.files.iter().any(|file| file.name == name)
    }

    fn add(&mut self, path: &Path, name: String) {
        if let Ok(origin) = path.real()
            && origin.is_file()
            && origin != self.files[0].origin
            && !self.has(&name)
        {
            self.files.push(SourceFile { name, origin, text: Vec::new() });
        }
    }

    fn add_classes(&mut self, origin: &Path, text: &str) {
        let code = text.lines().filter(|line| !line.trim_start().starts_with(['*', '/']));
        let code = Vec::from_iter(code.filter_map(|line| line.split("//").next())).join("\n");
        let mut folders = vec![String::new()];
        for import in code.lines().filter_map(|line| line.trim().strip_prefix("import ")) {
            let path = import.trim_start_matches("static ").replace('.', "/");
            folders.extend(path.match_indices('/').map(|(at, _)| path[..=at].to_owned()));
        }
        let all = Vec::from_iter(words(&code));
        let declared = all.windows(2).filter(|pair| JAVA_TYPES.contains(&pair[0]));
        let declared = BTreeSet::from_iter(declared.map(|pair| pair[1]));
        for class in BTreeSet::from_iter(all.iter().copied()).difference(&declared) {
            let names = folders.iter().map(|folder| format!("{folder}{class}.java"));
            let path = self.find(origin, &Vec::from_iter(names));
            if let Some(path) = path.filter(|_| class.starts_with(char::is_uppercase)) {
                self.add(&path, format!("{class}.java"));
            }
        }
    }

    fn add_modules(&mut self, origin: &Path, name: &str, text: &str) {
        if ["sys.path", "path.insert", "path.append"].iter().any(|sign| text.contains(sign)) {
            self.roots.extend(folders_named(origin, text));
        }
        let own_package = name.ends_with("__init__.py").then_some(".");
        for module in text.split([';', '\n']).flat_map(imported).chain(own_package) {
            let parts = module.trim_start_matches('.');
            let dots = module.len() - parts.len();
            let starts = match origin.ancestors().zip(Path::new(name).ancestors()).nth(dots) {
                Some((folder, place)) if dots > 0 => vec![(folder.to_owned(), place)],
                _ => self.roots.iter().map(|root| (root.clone(), Path::new(""))).collect(),
            };
            starts.iter().for_each(|(folder, place)| self.add_module(folder, place, parts, text));
        }
        let data = literals(text).filter(|_| text.contains("__file__"));
        for file in data.filter(|file| is_safe(file)) {
            let place = Path::new(name).with_file_name(file);
            self.add(&origin.with_file_name(file), slashed(&place));
        }
    }

    /// With the packages above it and, if it is a package, those of its modules that `text` names.
    fn add_module(&mut self, folder: &Path, place: &Path, module: &str, text: &str) {
        let (mut inner, mut files) = (PathBuf::new(), Vec::new());
        for part in module.split('.').filter(|part| !part.is_empty()) {
            inner.push(part);
            files.extend([inner.with_extension("py"), inner.join("__init__.py")]);
        }
        for member in entries(&folder.join(&inner)) {
            let stem = member.file_stem().unwrap_or_default();
            if words(text).any(|word| stem == word) {
                let member = inner.join(stem);
                files.extend([member.with_extension("py"), member.join("__init__.py")]);
            }
        }
        for file in files {
            self.add(&folder.join(&file), slashed(&place.join(file)));
        }
    }
}

pub const JAVA_TYPES: [&str; 4] = ["class", "interface", "enum", "record"];

/// The modules that a Python statement imports.
pub fn imported(statement: &str) -> Vec<&str> {
    let code = statement.split('#').next().unwrap_or_default();
    let tokens = Vec::from_iter(code.split([' ', '\t', ',', ':']).filter(|word| !word.is_empty()));
    match tokens.iter().position(|&token| token == "import") {
        Some(at) if at >= 2 && tokens[at - 2] == "from" => vec![tokens[at - 1]],
        Some(at) => tokens[at + 1..].to_vec(),
        None if code.contains("import") => literals(code).collect(),
        None => Vec::new(),
    }
}

/// The folders that a Python program may add to its own search path.
fn folders_named(origin: &Path, text: &str) -> Vec<PathBuf> {
    let steps_up = ["..", "parent", "pardir", "dirname"].map(|sign| text.matches(sign).count());
    let bases = origin.ancestors().skip(1).take(1 + steps_up.iter().sum::<usize>().min(3));
    let names = Vec::from_iter(literals(text));
    let pairs = names.windows(2).map(|pair| pair.join("/"));
    let names = names.iter().map(|name| name.to_string()).chain(pairs).chain([String::new()]);
    let names = Vec::from_iter(names.map(|name| name.trim_start_matches('/').to_owned()));
    let near = bases.flat_map(|base| names.iter().map(|name| base.join(name)));
    let absolute = literals(text).filter(|name| name.starts_with('/')).map(PathBuf::from);
    near.chain(absolute).filter(|folder| folder.is_dir()).collect()
}

pub fn literals(text: &str) -> impl Iterator<Item = &str> {
    text.lines().flat_map(|line| line.split(['"', '\'']).skip(1).step_by(2))
}

pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter: char| !letter.is_alphanumeric() && letter != '_')
        .filter(|word| !word.is_empty())
}

/// With only the characters that the format allows in a name.
pub fn safe_name(name: &str) -> String {
    let is_allowed = |at: usize, letter: char| {
        letter.is_ascii_alphanumeric() || letter == '_' || (at > 0 && matches!(letter, '.' | '-'))
    };
    let letters = name.char_indices().take(100);
    letters.map(|(at, letter)| if is_allowed(at, letter) { letter } else { '_' }).collect()
}

pub fn safe_stem(path: &Path) -> String {
    safe_name(&path.file_stem().unwrap_or_default().to_string_lossy())
}

pub fn is_safe(path: &str) -> bool {
    path.split('/').all(|part| safe_name(part) == part)
}
