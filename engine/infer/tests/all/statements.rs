//! What is understood of a statement, and what is said of the rest.

use hardcase_infer::Reading;
use hardcase_statement::{Answers, Markup, Statement};

use crate::{accepts, body};

fn read(input: &str, samples: &[&str]) -> Reading {
    let statement = Statement::read(&format!("## Input\n\n{input}\n"), Markup::Markdown).unwrap();
    hardcase_infer::read(&statement, &Vec::from_iter(samples.iter().map(|it| it.as_bytes())))
        .unwrap()
}

/// All of `input` is understood, and gives `spec`.
#[track_caller]
fn gives(input: &str, sample: &str, spec: &str) {
    let Reading { inferred, unread, .. } = read(input, &[sample]);
    let words = |text: &str| Vec::from_iter(text.split_whitespace()).join(" ");
    assert_eq!(words(&body(&inferred)), words(spec), "{}", inferred.text);
    assert!(unread.is_empty(), "{}", inferred.text);
}

#[test]
fn chains_and_lists_bound_each_name() {
    gives(
        r"One line with $a$, $b$ and $c$ ($1 \le a < b \le c \le 50$).",
        "1 2 3\n",
        "a: 1..49, b: a+1..50, c: b..50",
    );
    gives(
        r"One line with $n, m, k$ ($1 \le n, m \le 9, 0 \le k < nm$).",
        "1 2 1\n",
        "n: 1..9, m: 1..9, k: 0..n*m-1",
    );
    gives(
        r"One line with $h$ and $w$ ($1 \le h, w$; $h \times w \le 100$).",
        "3 2\n",
        "h: 1..100, w: 1..100 require h*w <= 100",
    );
    gives(r"One line with $x$ ($1 \le x < 10^{100}$).", "12\n", "x: 1..10^100-1");
    gives("One line with a positive integer that is at most 1,000,000.", "12\n", "n: 1..1e6");
}

#[test]
fn cases_have_their_sums() {
    let case = r"The first line of each test case has $n$ ($1 \le n \le 1000$). The second line has a permutation
        $p_1, \dots, p_n$. The sum of $n$ over all test cases does not exceed $5000$.";
    let spec = "{ n: 1..1000 p[n]: permutation } require sum(n) <= 5000";
    let counted =
        format!(r"The first line has the number of test cases $t$ ($1 \le t \le 100$). {case}");
    gives(&counted, "1\n2\n2 1\n", &format!("t: 1..100 repeat t {spec}"));
    gives(
        &format!("There are at most 30 test cases. {case}"),
        "2\n2 1\n1\n1\n",
        &format!("repeat 1..30 {spec}"),
    );
}

#[test]
fn a_format_block_gives_nested_rows_and_words() {
    let block = "```\n$N$ $W$\n$k_1$ $a_{1,1}$ $\\dots$ $a_{1,k_1}$\n$\\vdots$\n$k_N$ $a_{N,1}$ $\\dots$ $a_{N,k_N}$\n$c_1c_2\\dots c_W$\n```\n\n\
        ## Constraints\n\n- $1 \\le N, W \\le 9$\n- $1 \\le k_i \\le 5$\n- $0 \\le a_{i,1} < \\dots < a_{i,k_i} \\le 99$\n- $c_i$ is `L` or `R`.";
    gives(
        block,
        "2 2\n1 7\n2 3 4\nLL\n",
        "N: 1..9, W: 1..9 repeat N { k: 1..5, a[k]: 0..99 distinct sorted } c: /[LR]{W}/",
    );
}

#[test]
fn the_rows_of_a_triangle_are_counted_by_their_index() {
    let block = "```\n$N$\n$D_{1,2}$ $\\dots$ $D_{1,N}$\n$\\vdots$\n$D_{N-1,N}$\n```\n\n$2 \\le N \\le 9$, $1 \\le D_{i,j} \\le 99$.";
    gives(block, "4\n1 2 3\n4 5\n6\n", "N: 2..9 repeat i in 1..N-1 { D[N-i]: 1..99 }");
}

#[test]
fn a_quoted_sentence_keeps_what_the_samples_suggest_that_it_means() {
    let reading = read(
        "One line with a string $s$ of `#` and `.` ($1 \\le |s| \\le 9$). At least one cell is black.",
        &["#.\n", "##\n"],
    );
    assert_eq!(reading.unread, ["At least one cell is black."]);
    assert!(accepts(&reading.inferred.spec, b"#\n") && !accepts(&reading.inferred.spec, b"..\n"));
    assert!(accepts(&reading.check.unwrap(), b"..\n"));
}

#[test]
fn text_has_a_length_and_an_alphabet() {
    gives(
        r"The only line has a string $s$ of lowercase letters and digits ($1 \le |s| \le 50$).",
        "ab\n",
        "s: /[0-9a-z]{1,50}/",
    );
    gives(
        r"The first line has $n$ ($1 \le n \le 50$). The second line has a binary string $s$ of length $n$.",
        "2\n11\n",
        "n: 1..50 s: /[01]{n}/",
    );
    gives(
        r"The first line has $h$ and $w$ ($2 \le h, w \le 50$). Each of the next $h$ lines has $w$ characters, each `.`, `#` or `S`. There is exactly one `S`.",
        "2 2\nS.\n..\n",
        r#"h: 2..50, w: 2..50 repeat h { s: /[#.S]{w}/ } require count(s, "S") == 1"#,
    );
}

#[test]
fn decimals_have_their_places() {
    let input = r"One line with a real number $x$ ($0 < x \le 100$), with at most 3 digits after the decimal point.";
    gives(input, "2.5\n", "x: 0.001..100 up to 3 places");
    gives(&input.replace("at most 3", "exactly 2"), "2.50\n", "x: 0.01..100.00");
}

#[test]
fn a_kind_of_query_needs_no_sample() {
    let input = "The first line has $n$ and $q$ ($1 \\le n, q \\le 9$). Each of the next $q$ lines has a query:\n\n\
        - `1 i x` sets a value ($1 \\le i \\le n$, $0 \\le x \\le 99$).\n- `2 l r` asks for a sum ($1 \\le l \\le r \\le n$).";
    gives(
        input,
        "3 1\n2 1 3\n",
        r#"n: 1..9, q: 1..9 repeat q { either { "1", i: 1..n, x: 0..99 } or { "2", l: 1..n, r: l..n } }"#,
    );
}

#[test]
fn graphs_have_the_rules_that_are_stated_and_no_others() {
    let edges = r"The first line has $n$ and $m$ ($2 \le n \le 9$, $1 \le m \le 20$). Each of the next $m$ lines has an edge $u$, $v$ ($1 \le u, v \le n$).";
    let (sample, head) = ("3 2\n1 2\n2 3\n", "n: 2..9, m:");
    gives(edges, sample, &format!("{head} 1..20 repeat m {{ u: 1..n, v: 1..n }}"));
    gives(
        &format!("{edges} There are no self-loops or multiple edges."),
        sample,
        &format!("{head} 1..min(n*(n-1)/2, 20) graph(n, m) {{ u, v }}"),
    );
    gives(
        &format!("{edges} The graph is connected."),
        sample,
        &format!("{head} n-1..20 graph(n, m) loops multi connected {{ u, v }}"),
    );
    gives(
        r"The first line has $n$ ($1 \le n \le 9$). The next $n-1$ lines have $u$ and $v$ ($0 \le u, v < n$). The edges form a tree.",
        "2\n1 0\n",
        "n: 1..9 tree(n) from 0 { u, v }",
    );
}

#[test]
fn numbers_keep_their_promises() {
    let input = r"One line with $n$ and $p$ ($2 \le n, p \le 999$). $n$ is even. $p$ is prime.";
    gives(input, "4 7\n", "n: 2..999, p: 2..999 require n%2 == 0 require prime(p)");
    let spec = read(input, &["4 7\n"]).inferred.spec;
    assert!(accepts(&spec, b"4 997\n") && !accepts(&spec, b"4 561\n"));
    // The sample's n is odd and its values are sorted, by chance.
    gives(
        r"The first line has $n$ ($1 \le n \le 9$). The second line has $n$ integers $a_i$ ($1 \le a_i \le 9$).",
        "5\n1 3 5 7 9\n",
        "n: 1..9 a[n]: 1..9",
    );
}

#[test]
fn a_promise_about_a_formula_is_kept_or_quoted() {
    let rows = r"The first line has $n$ ($1 \le n \le 9$). The second line has $n$ integers $a_i$ ($1 \le a_i \le 9$).";
    let spec =
        read(&format!(r"{rows} $\sum_{{i=1}}^{{n}} a_i$ is even."), &["2\n1 3\n"]).inferred.spec;
    assert!(accepts(&spec, b"3\n1 2 5\n") && !accepts(&spec, b"3\n1 2 4\n"));
    let pair = r"One line with $a$ and $b$ ($1 \le a, b \le 99$).";
    let spec = read(&format!("{pair} $a + b$ is a multiple of 3."), &["1 2\n"]).inferred.spec;
    assert!(accepts(&spec, b"4 5\n") && !accepts(&spec, b"3 4\n"));
    assert_eq!(read(&format!("{pair} $a + b$ is prime."), &["2 3\n"]).unread, ["a + b is prime."]);
}

#[test]
fn a_sample_vetoes_a_reading_and_the_sentence_is_quoted() {
    let reading =
        read(r"One line with $a$ and $b$ ($1 \le a, b \le 99$). $a$ is even.", &["3 4\n"]);
    assert_eq!(body(&reading.inferred), "a: 1..99, b: 1..99");
    assert!(
        reading
            .inferred
            .text
            .contains("# Not used, as a test breaks what was read from it: a is even.")
    );
}

#[test]
fn what_is_not_understood_is_quoted_and_never_checked() {
    let input = r"The first line has $n$ ($3 \le n \le 9$). Each of the next $n$ lines has $x$ and $y$ ($0 \le x \le 99$).
        It is guaranteed that no three points lie in a line. Their hull is large.";
    let reading = read(input, &["3\n0 0\n4 0\n0 4\n"]);
    assert_eq!(reading.unread, ["It is guaranteed that no three points lie in a line."]);
    assert!(
        reading
            .inferred
            .text
            .contains("# Not understood: It is guaranteed that no three points lie in a line.\n")
    );
    assert!(!reading.is_whole && reading.inferred.text.contains("y from the tests"));
    let check = reading.check.unwrap();
    assert!(
        accepts(&check, b"3\n0 0\n0 0\n0 -5000\n") && !accepts(&check, b"3\n0 0\n0 0\n100 0\n")
    );
}

#[test]
fn the_limits_of_a_subtask_are_not_those_of_the_problem() {
    gives(
        "One line with $n$ ($1 \\le n \\le 99$).\n\n## Scoring\n\n- $n \\le 5$, for 10 points.",
        "2\n",
        "n: 1..99",
    );
}

#[test]
fn answers_are_compared_as_the_output_section_says() {
    let answers = |output: &str| {
        Statement::read(&format!("## Output\n\n{output}"), Markup::Markdown).unwrap().answers
    };
    let close = answers("It is accepted if its absolute or relative error is at most $10^{-6}$.");
    assert_eq!((close.absolute, close.relative), (Some(1e-6), Some(1e-6)));
    assert_eq!(
        answers("Print YES or NO, in any case."),
        Answers { ignores_case: true, ..Answers::default() }
    );
    for several in [
        "If there are several, print any of them.",
        "Any valid answer will be accepted.",
        "Print the pairs in any order.",
    ] {
        assert_eq!(answers(several).several.as_deref(), Some(several));
    }
    for unique in [
        "If there are several, print the smallest.",
        "Do not print any spaces.",
        "Print the sum modulo $10^9+7$.",
    ] {
        assert_eq!(answers(unique), Answers::default());
    }
}

#[test]
fn shapes_are_promises() {
    let rows = r"The first line has $n$ ($3 \le n \le 99$). Each of the next $n$ lines has $x_i$ and $y_i$";
    let points = format!(r"{rows} ($0 \le x_i, y_i \le 999$).");
    let (square, fields) =
        ("4\n0 0\n5 0\n5 5\n0 5\n", "n: 3..99 repeat n { x: 0..999, y: 0..999 }");
    gives(
        &format!(
            "{points} They form a convex polygon. The vertices are given in counterclockwise order."
        ),
        square,
        &format!("{fields} require convex(x, y) require anticlockwise(x, y)"),
    );
    gives(
        &format!("{points} It is guaranteed that the polygon is simple."),
        square,
        &format!("{fields} require polygon(x, y)"),
    );
    gives(
        &format!(r"{rows} ($0 \le x_i \le y_i \le 999$). The intervals do not overlap."),
        "3\n7 9\n1 2\n4 4\n",
        "n: 3..99 repeat n { x: 0..999, y: x..999 } require disjoint(x, y)",
    );
    let tree = r"The first line has $n$ ($2 \le n \le 99$). Each of the next $n-1$ lines has $u$ and $v$ ($1 \le u, v \le n$). The edges form a tree.";
    gives(
        &format!(
            "{tree} The degree of each vertex is at most 3. The depth of the tree does not exceed 9."
        ),
        "3\n1 2\n3 1\n",
        "n: 2..99 tree(n) degree 3 depth 9 { u, v }",
    );
    gives(
        r"One line with a string $s$ ($2 \le |s| \le 50$) consisting of `(` and `)`. It is guaranteed that $s$ is a regular bracket sequence.",
        "(())\n",
        "s: /[()]{2,50}/ require balanced(s)",
    );
    gives(
        r"The first line has $n$ and $m$ ($1 \le n, m \le 50$). Each of the next $n$ lines has a string $s_i$ of length $m$ consisting of `.` and `#`. All empty cells are connected.",
        "2 3\n..#\n#..\n",
        r#"n: 1..50, m: 1..50 repeat n { s: /[#.]{m}/ } require connected(s, ".")"#,
    );
}

#[test]
fn a_shape_that_the_sample_lacks_is_quoted() {
    let input = r"The first line has $n$ ($3 \le n \le 99$). Each of the next $n$ lines has $x_i$ and $y_i$ ($0 \le x_i, y_i \le 9$). They form a convex polygon.";
    assert_eq!(read(input, &["4\n0 0\n2 0\n4 0\n1 5\n"]).unread, ["They form a convex polygon."]);
}

#[test]
fn names_that_were_listed_stay_so() {
    let input = r"The first line has $n$ and $m$ ($2 \le n \le 99$, $1 \le m \le 99$). Each of the next $n$ lines has a name $s_i$ of at most 9 lowercase letters.
        Each of the next $m$ lines has a name $t_i$.";
    let spec = body(&read(input, &["3 4\nash\nelm\noak\nelm\noak\nelm\nash\n"]).inferred);
    assert!(spec.contains("t: 1..n as s"), "{spec}");
}
