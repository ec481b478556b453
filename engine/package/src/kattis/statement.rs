//! A package's statements and pictures.

use std::path::Path;

use hardcase_core::{Fault, with_unix_lines};

use super::Dialect;
use super::settings::Config;
use super::write::Draft;
use crate::export::sources::safe_name;
use crate::export::statement::{self, heading};
use crate::export::unwritten::Part;
use crate::{Asset, Staging, Statement, TextKind, Version};

pub(super) const FOLDERS: [&str; 2] = ["statement", "problem_statement"];
/// What DOMjudge shows, which an export makes anew.
const PLAIN_TEXT: &str = "problem.txt";

pub(super) fn read(folder: &Path, config: &Config, staging: &Staging) -> Result<Statement, Fault> {
    // TeX has its own way to write a constant.
    let in_tex = staging.constants.iter().map(|(sequence, value)| {
        (format!("\\constant{}", &sequence[1..sequence.len() - 1]), value.clone())
    });
    let in_tex = Staging { constants: in_tex.collect(), ..Staging::default() };
    let mut files =
        [Asset::all_in(&folder.join(FOLDERS[0]))?, Asset::all_in(&folder.join(FOLDERS[1]))?]
            .concat();
    let at_the_top = Asset { name: "problem.pdf".to_owned(), path: folder.join("problem.pdf") };
    files.extend(at_the_top.path.is_file().then_some(at_the_top));
    let (mut versions, mut pictures) = (Vec::new(), Vec::new());
    for file in files {
        let language = match Vec::from_iter(file.name.split('.'))[..] {
            ["problem", _] => Some("en"),
            ["problem", language, _] => Some(language),
            _ => None,
        };
        let Some(mut version) =
            language.map(|own| Version::at(&file.path, own)).transpose()?.flatten()
        else {
            pictures.push(file);
            continue;
        };
        version.title = config.name[&version.language].as_str().map(str::to_owned);
        version.text = match version.kind {
            TextKind::Markdown => staging.put_constants(version.text),
            TextKind::Tex => in_tex.put_constants(version.text),
            TextKind::Pdf => version.text,
        };
        versions.push(version);
    }
    Ok(Statement { pictures, ..Statement::among(versions) })
}

impl Draft<'_> {
    /// Gives each language with its title.
    pub(super) fn add_statements(&mut self, title: &str) -> Result<Vec<(String, String)>, Fault> {
        let blueprint = self.export.blueprint;
        let (own, folder) = (&blueprint.statement, FOLDERS[usize::from(self.is_legacy())]);
        self.package.copy_all(folder, &own.pictures)?;
        self.package.copy_all("attachments", &blueprint.attachments)?;
        let mut titles = Vec::new();
        if own.text().is_some() || own.versions.is_empty() || self.is_legacy() {
            titles.push(self.add_statement(folder, own, title));
        }
        for version in &own.versions {
            let alone = version.alone(own);
            let title =
                version.title.clone().or_else(|| heading(&alone)).unwrap_or(title.to_owned());
            titles.push(match version.kind {
                TextKind::Pdf => {
                    let language = safe_name(&version.language);
                    let is_shown =
                        self.dialect == Dialect::Domjudge && version.language == own.language();
                    let path = if is_shown {
                        "problem.pdf".to_owned()
                    } else {
                        format!("{folder}/problem.{language}.pdf")
                    };
                    self.package.add(path, &version.text[..]);
                    (language, title)
                }
                _ => self.add_statement(folder, &alone, &title),
            });
            self.package.wrote(Part::File(version.path.clone()));
        }
        // DOMjudge shows no TeX.
        let is_shown = own.pdfs().any(|pdf| pdf.language == own.language())
            || own.picture(PLAIN_TEXT).is_some();
        match (&own.markdown, &own.tex) {
            _ if self.dialect != Dialect::Domjudge || is_shown => {}
            (Some(markdown), _) => {
                self.package.add(format!("{folder}/{PLAIN_TEXT}"), with_unix_lines(markdown))
            }
            (None, Some(_)) => self
                .package
                .warn("DOMjudge does not read statement.tex; upload a PDF of it after the zip"),
            (None, None) => {}
        }
        Ok(titles)
    }

    fn add_statement(&mut self, folder: &str, own: &Statement, title: &str) -> (String, String) {
        let language = safe_name(own.language());
        // Markdown that was written for this format stays as it is.
        let keeps_markdown = !self.is_legacy() && self.export.blueprint.extras.format == "icpc";
        if let Some(markdown) = own.markdown.as_ref().filter(|_| keeps_markdown) {
            self.package.add(format!("{folder}/problem.{language}.md"), &markdown[..]);
        }
        if own.tex.is_some() || own.markdown.is_none() || !keeps_markdown {
            self.package
                .add(format!("{folder}/problem.{language}.tex"), statement::tex(own, title));
            self.package.warnings.extend(statement::warnings_of_pictures(own));
        }
        (language, title.to_owned())
    }
}
