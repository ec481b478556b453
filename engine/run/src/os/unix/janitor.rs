//! A small process that cleans up if hardcase dies without doing so, as under `kill -9`.

use std::collections::HashMap;
use std::ffi::OsStr;
use std::io::{self, BufRead, Write};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Stdio};
use std::sync::Mutex;

use hardcase_core::lock;

use super::{JANITOR, Unix, tree};
use crate::Host;

/// It lives as long as any server does.
#[derive(Debug)]
pub struct Janitor(Mutex<Child>);

impl Janitor {
    pub(crate) fn start(host: &Host) -> io::Result<Self> {
        let mut helper = host.helper(JANITOR);
        helper.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).process_group(0);
        Ok(Self(Mutex::new(helper.spawn()?)))
    }

    /// Puts a server and its folder on the list. With no folder, takes it off.
    pub fn tell(&self, server: u32, folder: Option<&Path>) {
        let folder = folder.map_or(&[][..], |folder| folder.as_os_str().as_bytes());
        if let Some(list) = &mut lock(&self.0).stdin {
            // It is only a second line of defence, so its own death stops nothing.
            let _ = list.write_all(&[format!("{server}\0").as_bytes(), folder, b"\0"].concat());
        }
    }
}

impl Drop for Janitor {
    fn drop(&mut self) {
        // Waiting closes its input first.
        let _ = lock(&self.0).wait();
    }
}

pub(super) fn serve(os: &dyn Unix) -> io::Result<()> {
    let mut folders = HashMap::new();
    let mut words = io::stdin().lock().split(0).map_while(Result::ok);
    while let (Some(server), Some(folder)) = (words.next(), words.next()) {
        if folder.is_empty() {
            folders.remove(&server)
        } else {
            folders.insert(server, folder)
        };
    }
    for (server, folder) in folders {
        if let Ok(server) = String::from_utf8_lossy(&server).parse() {
            tree::kill(os, server);
        }
        let _ = std::fs::remove_dir_all(OsStr::from_bytes(&folder));
    }
    Ok(())
}
