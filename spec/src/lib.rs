//! The input language.
