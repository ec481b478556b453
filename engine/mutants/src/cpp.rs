//! Mistakes in C and C++.

use tree_sitter::Node;

use crate::{Finder, Kind};

pub(crate) fn visit(finder: &mut Finder, node: Node) {
    let field = |name| node.child_by_field_name(name);
    let in_array_size = finder.around.iter().any(|it| it.kind() == "array_declarator");
    match node.kind() {
        "binary_expression" => {
            if let (Some(operator), Some(right)) = (field("operator"), field("right")) {
                finder.operator(node, operator, right);
            }
        }
        "call_expression" => finder.call(node),
        "number_literal" if in_array_size || is_exit_code(finder) => {}
        "number_literal" => finder.number(node),
        "preproc_arg" => match narrower(finder.text(node).trim()) {
            Some(narrower) => finder.replace(Kind::NarrowerType, node, narrower),
            None => finder.number(node),
        },
        "array_declarator" => {
            field("size").into_iter().for_each(|size| finder.smaller(size, "/ 2"))
        }
        "primitive_type" | "sized_type_specifier" | "type_identifier" => {
            let is_part =
                matches!(finder.parent_kind(), "sized_type_specifier" | "function_definition");
            let is_new_name =
                matches!(finder.parent_kind(), "alias_declaration" | "type_definition")
                    && node.kind() == "type_identifier";
            if let Some(narrower) = narrower(finder.text(node)).filter(|_| !is_part && !is_new_name)
            {
                finder.replace(Kind::NarrowerType, node, narrower);
            }
        }
        "expression_statement" | "break_statement" | "continue_statement"
            if node.byte_range().len() > 1 =>
        {
            finder.replace(Kind::DroppedStatement, node, ";");
        }
        _ => {}
    }
}

fn narrower(name: &str) -> Option<&'static str> {
    Some(match name {
        "__int128" | "__int128_t" => "long long",
        "long long" | "long long int" | "long" | "int64_t" | "ll" | "LL" | "i64" => "int",
        "unsigned long long" | "unsigned long" | "uint64_t" | "ull" | "u64" => "unsigned",
        "int" | "int32_t" => "short",
        "unsigned" | "unsigned int" | "uint32_t" => "unsigned short",
        "long double" => "double",
        "double" => "float",
        _ => return None,
    })
}

/// Any test at all notices `return 1` from `main`.
fn is_exit_code(finder: &Finder) -> bool {
    let function = finder
        .around
        .iter()
        .rfind(|it| matches!(it.kind(), "function_definition" | "lambda_expression"));
    let head = function.and_then(|it| it.child_by_field_name("declarator"));
    finder.parent_kind() == "return_statement"
        && head.is_some_and(|it| finder.text(it).starts_with("main"))
}

/// Whether the current place is worked out while the program runs, rather than by the compiler.
pub(crate) fn can_switch(finder: &Finder, kind: Kind) -> bool {
    let is_fixed = |node: &Node| match node.kind() {
        "template_argument_list"
        | "array_declarator"
        | "static_assert_declaration"
        | "enumerator"
        | "preproc_def" => true,
        "declaration" | "function_definition" => {
            finder.text(*node).split_whitespace().take(3).any(|word| word == "constexpr")
        }
        _ => false,
    };
    let is_label = finder.parent_kind() == "case_statement" && kind != Kind::DroppedStatement;
    !matches!(kind, Kind::NarrowerType | Kind::SmallerArray)
        && !is_label
        && finder.around.iter().any(|node| node.kind() == "compound_statement")
        && !finder.around.iter().any(is_fixed)
}
