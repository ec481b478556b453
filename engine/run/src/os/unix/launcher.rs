//! The server for plain runs: hardcase itself, started again, which spawns the program afresh for
//! each request. A child's peak memory starts from its parent's size, so the parent must be small.

use std::ffi::{OsStr, OsString};
use std::io::{self, Read, Write};
use std::os::unix::ffi::OsStrExt;
use std::process::Command;

use super::{Unix, sys};
use crate::os::{REQUEST, placeholder};

/// `arguments` are the program and its own.
pub(super) fn serve(os: &dyn Unix, mut arguments: Vec<OsString>) -> io::Result<()> {
    let mut control = sys::take_control_socket()?;
    let (mut reply, mut request) = ([0_i64; 4], [0; REQUEST]);
    let placeholder = arguments.iter().position(|word| *word == *placeholder());
    loop {
        control.write_all(&reply.map(i64::to_ne_bytes).concat())?;
        if control.read_exact(&mut request).is_err() {
            return Ok(());
        }
        if let Some(place) = placeholder {
            let word = request.split(|&byte| byte == 0).next().unwrap_or_default();
            arguments[place] = OsStr::from_bytes(word).to_owned();
        }
        let mut ended = Ok([0; 3]);
        let strays = os.leaves_strays(&mut || {
            let child = sys::spawn_by_fork(Command::new(&arguments[0]).args(&arguments[1..]));
            ended = child.and_then(sys::wait_with_usage);
        })?;
        reply = match ended {
            Ok([status, time, memory]) => [status, time, memory, strays.into()],
            Err(error) => [-i64::from(error.raw_os_error().unwrap_or(libc::EINVAL)), 0, 0, 0],
        };
    }
}
