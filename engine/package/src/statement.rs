//! A problem's statement, in all its languages.

use std::path::{Path, PathBuf};

use hardcase_core::Fault;
use hardcase_disk::Loaded;
use pulldown_cmark::{Event, Options, Parser, Tag};

use crate::Asset;
use crate::archive::within;

/// Polygon and CMS name languages in words.
const LANGUAGES: &str = "en:english ru:russian zh:chinese it:italian sv:swedish de:german \
    fr:french es:spanish pt:portuguese nl:dutch pl:polish uk:ukrainian ja:japanese ko:korean \
    tr:turkish ro:romanian hu:hungarian fi:finnish da:danish no:norwegian is:icelandic";

#[derive(Clone, Debug, Default)]
pub struct Statement {
    pub markdown: Option<Vec<u8>>,
    pub tex: Option<Vec<u8>>,
    /// A code, if it is known.
    pub language: Option<String>,
    /// And any other files that it may use.
    pub pictures: Vec<Asset>,
    /// In other languages, or as a PDF.
    pub versions: Vec<Version>,
    /// What to read the format from, in place of the main text. It is not exported.
    pub wording: Option<Wording>,
}

/// A statement's text, under a name whose ending says what markup it has.
#[derive(Clone, Debug)]
pub struct Wording {
    pub name: String,
    pub text: Vec<u8>,
    /// Whether it is that of one program, so that the folder's samples may be another problem's.
    pub is_apart: bool,
}

/// The endings of the statements that can be read.
pub(crate) const ENDINGS: [&str; 5] = ["md", "tex", "html", "htm", "txt"];

impl Wording {
    pub(crate) fn at(path: &Path) -> Result<Self, Fault> {
        Loaded::text(path).map(|Loaded { name, bytes }| Self { name, text: bytes, is_apart: false })
    }

    /// The file in `folder` that is called `stem`, with one of `endings`.
    pub(crate) fn find(folder: &Path, stem: &str, endings: &[&str]) -> Result<Option<Self>, Fault> {
        let mut paths = endings.iter().map(|ending| folder.join(format!("{stem}.{ending}")));
        paths.find(|path| path.is_file()).map(|path| Self::at(&path)).transpose()
    }
}

#[derive(Clone, Debug)]
pub struct Version {
    pub language: String,
    pub title: Option<String>,
    pub kind: TextKind,
    pub text: Vec<u8>,
    pub path: PathBuf,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TextKind {
    Markdown,
    Tex,
    Pdf,
}

impl TextKind {
    pub(crate) fn ending(self) -> &'static str {
        ["md", "tex", "pdf"][self as usize]
    }
}

impl Version {
    /// `None` if its ending is not that of a statement.
    pub(crate) fn at(path: &Path, language: &str) -> Result<Option<Self>, Fault> {
        let mut kinds = [TextKind::Markdown, TextKind::Tex, TextKind::Pdf].into_iter();
        let Some(kind) = kinds.find(|kind| path.extension() == Some(kind.ending().as_ref())) else {
            return Ok(None);
        };
        let file = if kind == TextKind::Pdf { Loaded::raw(path)? } else { Loaded::text(path)? };
        let (language, path) = (language.to_owned(), path.to_owned());
        Ok(Some(Self { language, title: None, kind, text: file.bytes, path }))
    }

    /// As a statement of its own, with the pictures of `whole`.
    pub(crate) fn alone(&self, whole: &Statement) -> Statement {
        Statement { pictures: whole.pictures.clone(), ..Statement::among(vec![self.clone()]) }
    }
}

impl Statement {
    /// The English text is the main one, or else the first.
    pub(crate) fn among(mut versions: Vec<Version>) -> Self {
        let main =
            versions.iter().min_by_key(|own| (own.kind == TextKind::Pdf, own.language != "en"));
        let language = main.map(|version| version.language.clone());
        let [markdown, tex] = [TextKind::Markdown, TextKind::Tex].map(|kind| {
            let is_main =
                |own: &Version| own.kind == kind && Some(&own.language) == language.as_ref();
            versions.iter().position(is_main).map(|place| versions.remove(place).text)
        });
        Self { markdown, tex, language, versions, ..Self::default() }
    }

    pub fn text(&self) -> Option<&[u8]> {
        self.markdown.as_deref().or(self.tex.as_deref())
    }

    /// What to read the format from.
    pub fn to_read(&self) -> Option<Wording> {
        let name =
            if self.markdown.is_some() { "statement.md" } else { "statement.tex" }.to_owned();
        self.wording
            .clone()
            .or_else(|| Some(Wording { name, text: self.text()?.to_vec(), is_apart: false }))
    }

    pub(crate) fn language(&self) -> &str {
        self.language.as_deref().unwrap_or("en")
    }

    pub(crate) fn translations(&self) -> impl Iterator<Item = &Version> {
        self.versions.iter().filter(|version| version.kind != TextKind::Pdf)
    }

    pub(crate) fn pdfs(&self) -> impl Iterator<Item = &Version> {
        self.versions.iter().filter(|version| version.kind == TextKind::Pdf)
    }

    /// The pictures that its main text shows, as it names them.
    pub(crate) fn references(&self) -> Vec<String> {
        let [markdown, tex] = [&self.markdown, &self.tex]
            .map(|text| String::from_utf8_lossy(text.as_deref().unwrap_or_default()));
        let events = Parser::new_ext(&markdown, Options::ENABLE_MATH | Options::ENABLE_TABLES);
        let mut names = Vec::from_iter(events.filter_map(|event| shown_by(&event)));
        for line in tex.lines().filter(|line| !line.trim_start().starts_with('%')) {
            for (command, place) in [("\\includegraphics", 1), ("\\illustration", 2)] {
                let uses = line.split(command).skip(1);
                let own = uses.filter_map(|rest| rest.split('{').nth(place)?.split_once('}'));
                names.extend(own.map(|(name, _)| name.trim().to_owned()));
            }
        }
        names
    }

    /// TeX may leave out a picture's ending.
    pub(crate) fn picture(&self, reference: &str) -> Option<&Asset> {
        let names = names_for(reference);
        self.pictures.iter().find(|picture| names.contains(&picture.name))
    }

    /// Takes in the pictures that it shows, where they lie in `folder`.
    pub(crate) fn find_pictures(&mut self, folder: &Path) {
        for reference in self.references() {
            let found = names_for(&reference).into_iter().find_map(|name| {
                let path = within(folder, &name).ok().filter(|path| path.is_file())?;
                Some(Asset { name, path })
            });
            self.pictures.extend(found.filter(|found| !self.pictures.contains(found)));
        }
    }
}

fn names_for(reference: &str) -> [String; 5] {
    let name = reference.trim_start_matches("./").replace("%20", " ");
    ["", ".pdf", ".png", ".jpg", ".jpeg"].map(|ending| format!("{name}{ending}"))
}

/// The address of the picture that a piece of Markdown shows.
pub(crate) fn shown_by(event: &Event) -> Option<String> {
    match event {
        Event::Start(Tag::Image { dest_url, .. }) => Some(dest_url.to_string()),
        Event::Html(html) | Event::InlineHtml(html) => {
            let (_, rest) = html.split_once("<img")?.1.split_once("src=")?;
            rest.split(['"', '\'']).nth(1).map(str::to_owned)
        }
        _ => None,
    }
}

fn languages() -> impl Iterator<Item = (&'static str, &'static str)> {
    LANGUAGES.split_whitespace().filter_map(|pair| pair.split_once(':'))
}

/// One that is not known stays as it is.
pub(crate) fn language_code(word: &str) -> &str {
    languages().find(|&(_, own)| own == word).map_or(word, |(code, _)| code)
}

pub(crate) fn language_word(code: &str) -> &str {
    languages().find(|&(own, _)| own == code).map_or(code, |(_, word)| word)
}
