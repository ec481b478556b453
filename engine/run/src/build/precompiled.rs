//! GCC's `bits/stdc++.h`, precompiled. That takes longer than a plain build, so it is done by a
//! process of its own that nobody waits for, and later builds use the result once it is there.

use std::ffi::OsString;
use std::io;

use std::path::{Path, PathBuf};
use std::process::Stdio;

use hardcase_core::Fault;

use super::cache::{Cache, Key, unwritable};
use super::inputs::{Inputs, settings};
use super::tool::{Tool, call};
use crate::Host;
use crate::host::PRECOMPILER;
use crate::os::{Group, lower_priority};

const HEADER: &str = "bits/stdc++.h";

/// Whether nothing but comments comes before the header. A macro or a pragma could change it.
fn comes_first(mut text: &str) -> bool {
    loop {
        text = text.trim_start();
        let comment = [("//", "\n"), ("/*", "*/")]
            .into_iter()
            .find_map(|(start, end)| text.strip_prefix(start)?.split_once(end));
        let Some((_, rest)) = comment else { break };
        text = rest;
    }
    let line = text.lines().next().unwrap_or_default().replace([' ', '\t'], "");
    line.starts_with(&format!("#include<{HEADER}>"))
}

fn key(tool: &Tool, flags: &[String]) -> Key {
    let mut key = Key::default();
    key.add(HEADER).add(tool.stamp()).add(format!("{flags:?}"));
    key
}

/// The folder to search first, and what was read to make it. `flags` are all that `text` is built with.
pub(super) fn header(
    host: &Host,
    tool: &Tool,
    flags: &[String],
    text: &[u8],
) -> Option<(PathBuf, Inputs)> {
    // Any other flag might say where headers are, or write a file.
    let is_plain = |flag: &String| {
        ["-D", "-O", "-W", "-g", "-std=", "-pthread", "-fsanitize=", "-fno-"]
            .iter()
            .any(|start| flag.starts_with(start))
            && !flag.starts_with("-Wp,")
    };
    // MinGW's own crashes on one, where addresses are random.
    if cfg!(windows)
        || !comes_first(&String::from_utf8_lossy(text))
        || !flags.iter().all(is_plain)
        || !settings().is_empty()
    {
        return None;
    }
    let root = host.cache.root().ok()?;
    host.cache.find(&key(tool, flags), &root).ok()?.or_else(|| {
        let mut command = host.helper(PRECOMPILER);
        command.arg(&root).arg(&tool.path).args(flags).current_dir("/");
        command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
        let mut group = Group::spawn(&mut command).ok()?;
        std::thread::spawn(move || group.leader.wait());
        None
    })
}

/// `arguments` are the cache, the compiler and the flags.
pub(crate) fn serve(arguments: &[OsString]) -> io::Result<()> {
    let [root, compiler, flags @ ..] = arguments else {
        return Err(io::ErrorKind::InvalidInput.into());
    };
    let (tool, flags) = (
        Tool { path: compiler.into() },
        Vec::from_iter(flags.iter().map(|flag| flag.display().to_string())),
    );
    let key = key(&tool, &flags);
    let turn = std::fs::File::create(key.place(root.as_ref()).with_extension("lock"))?;
    turn.try_lock()?;
    lower_priority()?;
    let build = |folder: &Path| {
        hardcase_disk::write_file(
            &folder.join("bits/all.h"),
            format!("#include <{HEADER}>\n").as_bytes(),
        )
        .map_err(unwritable)?;
        let mut command = tool.command();
        command.env("TMPDIR", folder).args(&flags).args(["-x", "c++-header", "-MD", "-MF", "-"]);
        let rules = call(
            command
                .arg(folder.join("bits/all.h"))
                .arg("-o")
                .arg(folder.join(format!("{HEADER}.gch"))),
        )?;
        let mut inputs = Inputs::default();
        inputs.read_rules(&rules);
        Ok::<_, Fault>(inputs)
    };
    let built = Cache::new(Some(root.into())).build(&key, root.as_ref(), build);
    built.map(drop).map_err(|fault| io::Error::other(fault.message))
}

#[cfg(test)]
mod tests {
    use super::comes_first;

    #[test]
    fn only_comments_may_come_before_the_header() {
        assert!(comes_first("// a\n/* b\n*/\n#include<bits/stdc++.h>\r\n"));
        for before in ["#define int long long", "#pragma GCC optimize(3)", "/* "] {
            assert!(!comes_first(&format!("{before}\n#include <bits/stdc++.h>\n")));
        }
    }
}
