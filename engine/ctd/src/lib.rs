//! checktestdata scripts, as validators and as generators.
