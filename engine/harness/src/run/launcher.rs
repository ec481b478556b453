//! The server for plain runs: hardcase itself, started again, which spawns the program afresh for
//! each request. A child's peak memory starts from its parent's size, so the parent must be small.

use std::ffi::{OsStr, OsString};
use std::io::{self, Read, Write};
use std::os::unix::ffi::OsStrExt;
use std::process::Command;

use rustix::process::{WaitOptions, wait};

use super::server::REQUEST;
use super::sys;

/// `arguments` are the program and its own.
pub(super) fn serve(mut arguments: Vec<OsString>) -> io::Result<()> {
    let mut control = sys::take_control_socket()?;
    let (mut reply, mut request) = ([0_i64; 4], [0; REQUEST]);
    let placeholder = arguments.iter().position(|it| *it == *super::server::placeholder());
    loop {
        control.write_all(&reply.map(i64::to_ne_bytes).concat())?;
        if control.read_exact(&mut request).is_err() {
            return Ok(());
        }
        if let Some(place) = placeholder {
            let word = request.split(|&byte| byte == 0).next().unwrap_or_default();
            arguments[place] = OsStr::from_bytes(word).to_owned();
        }
        let child = sys::spawn_by_fork(Command::new(&arguments[0]).args(&arguments[1..]));
        reply = match child {
            Ok(child) => {
                let [status, time, memory] = sys::wait_with_usage(child)?;
                [status, time, memory, wait(WaitOptions::NOHANG).is_ok().into()]
            }
            Err(error) => [-i64::from(error.raw_os_error().unwrap_or(libc::EINVAL)), 0, 0, 0],
        };
    }
}
