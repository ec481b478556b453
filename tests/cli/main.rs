//! The command as users run it.

mod canary;
mod commands;
mod saved_files;
mod support;
mod verify;
