//! What people and programs see: results on stdout, progress and errors on stderr.

mod audit;
mod diagnostic;
mod difference;
mod earlier;
mod finding;
mod progress;
mod scores;
mod table;
mod timing;

use std::io::{ErrorKind, Write};
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use anstyle::{AnsiColor, Style};
use hardcase_core::{Fault, Validity, lock, printable};
use hardcase_disk::Loaded;
use hardcase_harness::commands::inputs::FlawInFile;
use hardcase_harness::search::Caveat;
use hardcase_harness::{Event, Sink};
use serde::Serialize;
use serde_json::{Value, json};

pub use audit::AuditView;
use diagnostic::Severity;
pub use difference::{difference, near_miss};
pub use finding::{dialogue, excerpt, labelled, render_record, streams};
pub use hardcase_core::{counted, grouped};
pub use hardcase_harness::commands::text;
use progress::Progress;
pub use table::Table;

pub const BAD: Style = AnsiColor::Red.on_default().bold();
pub const GOOD: Style = AnsiColor::Green.on_default().bold();
const WARNING: Style = AnsiColor::Yellow.on_default().bold();
pub const NOTE: Style = AnsiColor::Blue.on_default().bold();
pub const HEADING: Style = Style::new().bold();

#[derive(Default)]
pub struct Console {
    json: bool,
    /// Each is shown once, and goes into the JSON result too.
    warnings: Mutex<Vec<String>>,
    /// The problem that warnings are about, where it is one of many.
    topic: Mutex<Option<String>>,
    progress: Mutex<Progress>,
    lost_a_result: AtomicBool,
}

impl Sink for Console {
    fn tell(&self, event: Event) {
        match event {
            Event::Warning(warning) => self.warn(warning),
            Event::Error(fault) => self.explain(fault),
            Event::Sources(sources) => self.announce(&sources_line(sources)),
            Event::Validated(file, validity) => show_flaws(file, validity),
            Event::Retried(program, retried) => self.announce(&earlier::lines(program, retried)),
            _ => lock(&self.progress).follow(event),
        }
    }
}

impl Console {
    pub fn new(json: bool) -> Self {
        Self { json, ..Self::default() }
    }

    pub fn lost_a_result(&self) -> bool {
        self.lost_a_result.load(Relaxed)
    }

    /// A closed pipe means that the reader has seen enough. Any other failure loses a result.
    fn emit(&self, mut out: impl Write, bytes: &[u8]) {
        if let Err(error) = out.write_all(bytes).and_then(|()| out.flush())
            && error.kind() != ErrorKind::BrokenPipe
        {
            note(&format!("{BAD}error{BAD:#}: cannot write the result: {error}\n"));
            self.lost_a_result.store(true, Relaxed);
        }
    }

    /// Prints a command's result in the form that was asked for.
    pub fn result(&self, text: impl FnOnce() -> String, result: &impl Serialize) {
        if self.json {
            let mut json = json!(result);
            json["warnings"] = lock(&self.warnings).clone().into();
            self.emit(std::io::stdout(), format!("{json}\n").as_bytes());
        } else {
            self.emit(anstream::stdout(), text().as_bytes());
        }
    }

    /// As [`result`](Self::result), for problem text, which must go out unchanged.
    pub fn data(&self, bytes: &[u8], result: &impl Serialize) {
        if self.json {
            self.result(String::new, result)
        } else {
            self.emit(std::io::stdout(), bytes)
        }
    }

    /// What should not wait for the result.
    pub fn announce(&self, lines: &str) {
        lock(&self.progress).interrupt_with(lines);
    }

    pub fn set_topic(&self, topic: Option<&String>) {
        *lock(&self.topic) = topic.cloned();
    }

    pub fn warn(&self, message: &str) {
        let topic = lock(&self.topic).as_ref().map(|topic| format!("{topic}: {message}"));
        let message = topic.as_deref().unwrap_or(message);
        let mut warnings = lock(&self.warnings);
        if !warnings.iter().any(|said| said == message) {
            warnings.push(message.to_owned());
            lock(&self.progress)
                .interrupt_with(&format!("{WARNING}warning{WARNING:#}: {}\n", plain(message)));
        }
    }

    /// Shows an error on stderr.
    pub fn explain(&self, fault: &Fault) {
        let Some(at) = &fault.place else {
            note(&format!("{BAD}error{BAD:#}: {}\n", plain(&fault.message)));
            return fault.input.iter().for_each(|input| note(&excerpt("on this input", input, 0)));
        };
        note(&diagnostic::render(Severity::Error, &at.file, &at.text, &at.flaw));
        if let Some(hint) = &at.hint {
            note(&format!("  {NOTE}={NOTE:#} {HEADING}hint{HEADING:#}: {}\n", plain(hint)));
        }
    }

    /// Shows an error that ends the command, and so is also its result.
    pub fn fail(&self, fault: &Fault) {
        self.explain(fault);
        self.result(String::new, &fault_json(fault));
    }
}

fn show_flaws(file: &Loaded, validity: &Validity) {
    let show = |severity, flaw| note(&diagnostic::render(severity, &file.name, &file.bytes, flaw));
    match validity {
        Ok(warnings) => warnings.iter().for_each(|warning| show(Severity::Warning, warning)),
        Err(flaw) => show(Severity::Error, flaw),
    }
}

pub fn fault_json(fault: &Fault) -> Value {
    let Some(at) = &fault.place else {
        return json!({ "error": fault.message, "input": fault.input.as_deref().map(text) });
    };
    let mut json = json!(FlawInFile::new(&at.file, &at.flaw));
    (json["hint"], json["error"]) = (at.hint.clone().into(), fault.message.clone().into());
    json
}

/// Nothing for a problem that has only its own spec or generator.
pub fn sources_line(sources: &[String]) -> String {
    let line = format!("{NOTE}inputs{NOTE:#}: {}\n", plain(&sources.join("; ")));
    if sources.is_empty() { String::new() } else { line }
}

/// A line for each caveat.
pub fn caveat_lines(caveats: &[Caveat]) -> String {
    let line =
        |caveat: &Caveat| format!("{WARNING}not covered{WARNING:#}: {}\n", plain(&caveat.message));
    caveats.iter().map(line).collect()
}

/// For the end of a result's last line, which may be all that is read.
pub fn caveats_in_brief(caveats: &[Caveat]) -> String {
    let kinds = std::collections::BTreeSet::from_iter(caveats.iter().map(|caveat| caveat.kind));
    let names = Vec::from_iter(kinds.into_iter().map(|kind| kind.name())).join(", ");
    if names.is_empty() { names } else { format!("; {WARNING}{names}{WARNING:#}") }
}

fn note(text: &str) {
    // With stderr gone there is nobody left to tell.
    let _ = anstream::stderr().write_all(text.as_bytes());
}

/// Someone else's words, made safe for a terminal.
pub fn plain(words: &str) -> String {
    printable(words.as_bytes())
}
