//! Mistakes in Python.

use tree_sitter::Node;

use crate::{Finder, Kind};

pub(crate) fn visit(finder: &mut Finder, node: Node) {
    let field = |name| node.child_by_field_name(name);
    match node.kind() {
        "comparison_operator" | "boolean_operator" => {
            let parts: Vec<_> = node.children(&mut node.walk()).collect();
            parts
                .windows(2)
                .filter(|pair| !pair[0].is_named())
                .for_each(|pair| finder.operator(node, pair[0], pair[1]));
        }
        "call" => {
            finder.call(node);
            let is_range = field("function").is_some_and(|it| finder.text(it) == "range");
            let arguments = field("arguments").filter(|_| is_range);
            if let Some(end) = arguments.and_then(|it| it.named_child(1).or(it.named_child(0))) {
                finder.replace(Kind::OffByOne, end, &format!("{} - 1", finder.enclosed(end)));
            }
        }
        "integer" | "float" => finder.number(node),
        "binary_operator" => {
            let (Some(left), Some(operator), Some(right)) =
                (field("left"), field("operator"), field("right"))
            else {
                return;
            };
            match finder.text(operator) {
                "*" if left.kind() == "list" => finder.smaller(right, "// 2"),
                // Integers have no width here, but they can be sent through a float.
                "//" => finder.replace(
                    Kind::NarrowerType,
                    node,
                    &format!("int({} / {})", finder.text(left), finder.text(right)),
                ),
                _ => {}
            }
        }
        "break_statement" | "continue_statement" => {
            finder.replace(Kind::DroppedStatement, node, "pass")
        }
        "expression_statement" if node.named_child(0).is_some_and(|it| has_effect(finder, it)) => {
            finder.replace(Kind::DroppedStatement, node, "pass");
        }
        _ => {}
    }
}

/// Leaves out what mostly gives a name its first value: without that, nothing runs at all.
fn has_effect(finder: &Finder, statement: Node) -> bool {
    let is_update = || {
        let is_nested = finder
            .around
            .iter()
            .any(|it| matches!(it.kind(), "for_statement" | "while_statement" | "if_statement"));
        is_nested
            || statement.child_by_field_name("left").is_some_and(|it| it.kind() == "subscript")
    };
    matches!(statement.kind(), "call" | "augmented_assignment")
        || (statement.kind() == "assignment" && is_update())
}
