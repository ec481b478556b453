//! The command as users run it.

mod canary;
mod commands;
mod support;
mod verify;
