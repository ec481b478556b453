use hardcase_core::{Figure, Validator};

use super::specs::parse;

fn figures(spec: &str, input: &str) -> Vec<Figure> {
    parse(spec).figures(input.as_bytes())
}

#[test]
fn a_graph_is_drawn_with_its_lone_vertices_and_its_weights() {
    let spec = "n: 1..99, m: 0..9\ngraph(n, m) directed from 0 { u, v, w: 1..9 }\n";
    let vertices = ["0", "1", "2"].map(String::from).into();
    let expected = Figure::graph(vertices, vec![([2, 0], "7".into())], true);
    assert_eq!(figures(spec, "3 1\n2 0 7\n"), [expected]);
    assert_eq!(figures(spec, "99 1\n2 0 7\n"), []);
}

#[test]
fn grids_of_characters_and_of_numbers_are_boards() {
    let board = |rows: [[&str; 2]; 2]| Figure::Board {
        rows: rows.map(|row| row.map(String::from).into()).into(),
    };
    assert_eq!(
        figures("repeat 2 {\n/[.#]{2}/\n}\n", ".#\n##\n"),
        [board([[".", "#"], ["#", "#"]])]
    );
    assert_eq!(
        figures("repeat 2 {\na[2]: 0..99\n}\n", "1 20\n3 4\n"),
        [board([["1", "20"], ["3", "4"]])]
    );
    assert_eq!(figures("repeat 2 {\n/[a-z]{1,3}/\n}\n", "a\nbc\n"), []);
}

#[test]
fn rows_are_points_only_if_they_are_named_so() {
    let points = vec![([1.0, -2.0], "1".into())];
    let expected = Figure::Points { points, lines: Vec::new(), directed: false };
    assert_eq!(figures("repeat 1 {\nx: -9..9, y: -9..9\n}\n", "1 -2\n"), [expected]);
    assert_eq!(figures("repeat 1 {\nl: -9..9, r: -9..9\n}\n", "1 -2\n"), []);
}
