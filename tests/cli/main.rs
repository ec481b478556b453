//! The command as users run it.

mod builds;
mod canary;
mod commands;
mod contests;
mod draws;
mod exporting;
mod interactive;
mod learning;
mod library;
mod own_problems;
mod packages;
mod reading_packages;
mod readme;
mod release;
mod running;
mod saved_files;
mod stress;
mod subtasks;
mod suites;
mod support;
mod unattended;
mod verdicts;
mod verify;
mod warm_starts;
mod writes;
