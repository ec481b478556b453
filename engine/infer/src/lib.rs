//! Learns a spec from tests, and by asking a validator.
