//! Builds programs and runs them under limits. It knows no problem.

mod build;
mod doctor;
mod environment;
mod executable;
mod host;

mod os;
mod program;
mod sandbox;
mod start;

pub use build::{BuildError, BuildOptions, Probe};
pub use doctor::Diagnosis;
pub use executable::Executable;
pub use host::{Host, HostOptions, serve_if_asked};

pub use os::allocator::Allocator;
pub use os::{Gaps, Group, Janitor, System, catch_interrupts, dedicate_thread, needs_unix};
pub use program::{
    Arguments, Dialogue, EDGES, Exception, FEEDBACK, Feedback, Limits, Played, Probed, Program,
    Referee, Request, Run, Seeded, Setting, Transcript,
};
pub use sandbox::Sandbox;
pub use start::Start;
