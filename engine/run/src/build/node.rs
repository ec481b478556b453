//! JavaScript.

use super::{BuildError, Launch, Unit};
use crate::executable::{Resident, Runtime};

/// Reading a file starts Node's pool of threads.
const RUNTIME: Runtime = Runtime { options, idle: &["-e", "process.stdin.resume()"] };

pub(super) fn build(unit: &Unit) -> Result<Launch, BuildError> {
    let node = unit.tool()?;
    // Node checks a file, or takes it for a module, only by an ending in lower case.
    let ending = unit.path.extension().unwrap_or_default().to_string_lossy();
    let known = match ending.to_lowercase() {
        lower if lower == ending => unit.path.to_owned(),
        lower => unit.host.stash(&format!("program.{lower}"), unit.text)?,
    };
    node.ask_runtime(&["--check".as_ref(), known.as_os_str()])?;
    let script = if ending.eq_ignore_ascii_case("mjs") { &known } else { unit.path };
    let resident = (!ending.eq_ignore_ascii_case("mjs")).then_some(Resident::Node);
    Ok(Launch { runtime: Some(RUNTIME), resident, ..Launch::plain([&node.path, script]) })
}

/// Node must notice an overflow before the system does.
fn options(heap: u64, stack: u64) -> String {
    format!("--max-old-space-size={heap} --stack-size={}", (stack >> 10) / 2)
}
