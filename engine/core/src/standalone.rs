//! The reader and the rules as one source file, for judges that have no hardcase.

/// Each module's name, with its source. A parent comes before its children.
const MODULES: [(&str, &str); 11] = [
    ("check", include_str!("check.rs")),
    ("rules", include_str!("rules.rs")),
    ("text", include_str!("text/mod.rs")),
    ("flaw", include_str!("text/flaw.rs")),
    ("number", include_str!("text/number.rs")),
    ("outline", include_str!("text/outline.rs")),
    ("writer", include_str!("text/writer.rs")),
    ("reader", include_str!("text/reader/mod.rs")),
    ("errors", include_str!("text/reader/errors.rs")),
    ("layout", include_str!("text/reader/layout.rs")),
    ("structure", include_str!("text/reader/structure.rs")),
];

/// A crate root in which `hardcase_core::` names all that a [`Rules`](crate::Rules) needs.
///
/// It keeps to edition 2021, which is what a judge that takes a single file builds it as.
pub fn standalone_source() -> String {
    let root = "#![allow(dead_code, unused_imports)]\nextern crate self as hardcase_core;\n\
        pub use {check::*, rules::*, text::*};\n\nmod check;\nmod rules;\nmod text;\n";
    MODULES.iter().fold(root.to_owned(), |source, (name, text)| {
        source.replacen(&format!("\nmod {name};"), &format!("\nmod {name} {{\n{text}}}\n"), 1)
    })
}
