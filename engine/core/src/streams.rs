//! The files that programs may use in place of the standard streams.

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Streams {
    pub input: Option<String>,
    pub output: Option<String>,
}

impl Streams {
    /// `NAME.in` and `NAME.out`.
    pub fn named(name: &str) -> Self {
        Self { input: Some(format!("{name}.in")), output: Some(format!("{name}.out")) }
    }
}
