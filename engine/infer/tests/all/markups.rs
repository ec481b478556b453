//! One problem, as each kind of file and paste has it.

use hardcase_statement::{MOST_BYTES, MOST_DEPTH, MOST_TEXT, Markup, Statement};

use crate::body;

const SPEC: &str = "n: 2..2e5, k: 1..n\na[n]: -1e9..1e9 distinct";

/// The statement, once it has given the spec and the sample.
#[track_caller]
fn agrees(text: &str, markup: Markup) -> Statement {
    let statement = Statement::read(text, markup).unwrap();
    let samples =
        Vec::from_iter(statement.samples.iter().map(|it| (&*it.input, it.answer.as_deref())));
    assert_eq!(samples, [("3 2\n5 -1 4\n", Some("9\n"))]);
    let reading = hardcase_infer::read(&statement, &[b"3 2\n5 -1 4\n"]).unwrap();
    assert_eq!(body(&reading.inferred).to_lowercase(), SPEC, "{}", reading.inferred.text);
    assert!(reading.is_whole && reading.unread.is_empty(), "{}", reading.inferred.text);
    assert_eq!(Markup::of_text(text), markup);
    statement
}

const MARKDOWN: &str = r"# Best few

Choose $k$ values with the greatest sum.

## Input

The first line has two integers $n$ and $k$ ($2 \le n \le 2 \cdot 10^5$, $1 \le k \le n$).
The second line has $n$ **distinct** integers $a_1, a_2, \ldots, a_n$ ($|a_i| \le 10^9$).

## Output

Print the sum.

## Sample Input 1

```
3 2
5 -1 4
```

## Sample Output 1

```
9
```
";

#[test]
fn markdown_however_it_was_saved() {
    agrees(MARKDOWN, Markup::Markdown);
    agrees(
        &format!(
            "\u{feff}{}",
            MARKDOWN.replace('\n', " \r\n").replace("4 \r", "4\r").replace("2 \r", "2\r")
        ),
        Markup::Markdown,
    );
}

#[test]
fn latex_of_kattis_and_of_polygon() {
    let samples = "\\Examples\n\\begin{example}\n\\exmp{3 2\n5 -1 4\n}{9\n}%\n\\end{example}";
    let kattis = r"\problemname{Best few}
\newcommand{\maxn}{200\,000}
Choose values. % The first line is not 1 \le n \le 5.
\begin{Input}
  The input consists of:
  \begin{itemize}
    \item One line with two integers $n$ and $k$ ($2 \leq n \leq \maxn$, $1 \leq k \leq n$).
    \item One line with $n$ integers $a$ ($-10^9 \leq a \leq 10^9$), the values.
  \end{itemize}
  The values are distinct.
\end{Input}
\begin{Output} The sum. \end{Output}";
    agrees(&format!("{kattis}\n{samples}"), Markup::Latex);
    let polygon = r"\begin{problem}{Best few}{standard input}{standard output}{1 second}{256 megabytes}
Choose values.

\InputFile
The first line contains $n$ and $k$~($1 \le k \le n \le 200\,000$, $n \ge 2$).

The second line contains $n$ integers $a_1$, $a_2$, \dots, $a_n$ ($-10^9 \le a_i \le 10^9$). All $a_i$ are \textbf{different}.

\OutputFile
The sum.
";
    agrees(&format!("{polygon}\n{samples}"), Markup::Latex);
}

#[test]
fn a_page_of_codeforces_before_and_after_mathjax() {
    let page = r#"<html><head><title>Input</title><script>if (a < b) x = "<p>Input</p>";</script></head><body>
<div class="problem-statement"><div class="header"><div class="title">A. Best few</div>
<div class="input-file"><div class="property-title">input</div>standard input</div></div>
<div><p>Choose values.</p></div>
<div class="input-specification"><div class="section-title">Input</div>
<p>The first line contains two integers [n] and [k] ([2 \le n \le 2 \cdot 10^5]; [1 \le k \le n])&nbsp;&mdash; the sizes.
<p>The second line contains [n] distinct integers [a_1, a_2, \dots, a_n] ([-10^9 \le a_i \le 10^9]).</div>
<div class="output-specification"><div class="section-title">Output</div><p>The sum.</p></div>
<div class="sample-tests"><div class="section-title">Example</div><div class="sample-test">
<div class="input"><div class="title">Input<div class="input-output-copier">Copy</div></div>
<pre><div class="test-example-line">3 2</div><div class="test-example-line">5 -1 4</div></pre></div>
<div class="output"><div class="title">Output</div><pre>9<br></pre></div></div></div></div></body></html>"#;
    agrees(&page.replace(['[', ']'], "$$$"), Markup::Html);
    let start = r#"<span class="MathJax_Preview"></span><span class="MathJax"><nobr>105</nobr></span><script type="math/tex">"#;
    agrees(&page.replace('[', start).replace(']', "</script>"), Markup::Html);
}

#[test]
fn a_page_of_atcoder_before_and_after_katex() {
    let page = r#"<span class="lang"><span class="lang-ja"><h3>制約</h3><ul><li>[2 \leq N \leq 5]</li></ul></span>
<span class="lang-en"><section><h3>Constraints</h3><ul><li>[2 \leq N \leq 2 \times 10^5]<li>[1 \leq K \leq N]
<li>[-10^9 \leq A_i \leq 10^9]<li>[A_i \neq A_j] if [i \neq j].<li>All input values are integers.</ul></section>
<section><h3>Input</h3><p>The input is given in the following format:</p>
<pre>[N] [K]
[A_1] [A_2] [\ldots] [A_N]
</pre></section><h3>Output</h3><p>The sum.</p>
<h3>Sample Input 1 <span class="btn btn-copy">Copy</span></h3><pre>3 2
5 -1 4
</pre><h3>Sample Output 1</h3><pre>9
</pre></span></span>"#;
    agrees(&page.replace('[', "<var>").replace(']', "</var>"), Markup::Html);
    let start = r#"<var><span class="katex"><math><semantics><mrow><mi>x</mi></mrow><annotation encoding="application/x-tex">"#;
    let end = r#"</annotation></semantics></math><span class="katex-html">105</span></span></var>"#;
    agrees(&page.replace('[', start).replace(']', end), Markup::Html);
}

fn pasted(input: &str) -> String {
    format!(
        "A. Best few\ntime limit per test\n1 second\ninput\nstandard input\noutput\nstandard output\nChoose values.\n\n\
         Input\n{input}\n\nOutput\nThe sum.\n\nExample\nInputCopy\n3 2\n5 -1 4\nOutputCopy\n9\nNote\nIt is 5+4."
    )
}

#[test]
fn a_paste_that_has_lost_its_powers_says_how_it_was_read() {
    let flat = "The first line contains two integers n and k (2 ≤ n ≤ 2·105, 1 ≤ k ≤ n) — the sizes.\n\n\
        The second line contains n distinct integers a1, a2, ..., an ( - 109 ≤ ai ≤ 109).";
    let readings = ["105 is read as 10^5", "109 is read as 10^9"];
    assert_eq!(agrees(&pasted(flat), Markup::Text).readings, readings);
    let wrapped = "The first line of the input contains the two integers n and k, which satisfy\n\
        2 ≤ n ≤ 200 000 and 1 ≤ k ≤ n. The second line contains a list of n distinct\n\
        integers a1, . . . , an (−109 ≤ ai ≤ 109).";
    assert_eq!(agrees(&pasted(wrapped), Markup::Text).readings, readings[1..]);
}

#[test]
fn a_paste_that_has_powers_keeps_its_numbers() {
    let typed = "The first line contains n and k (2 <= n <= 2*10^5, 1 <= k <= n).\n\
        The second line contains n distinct integers a_1, ..., a_n (-1e9 <= a_i <= 1e9).";
    assert!(agrees(&pasted(typed), Markup::Text).readings.is_empty());
    let unicode =
        typed.replace("10^5", "10⁵").replace("_1", "₁").replace("_n", "ₙ").replace("_i", "ᵢ");
    agrees(&pasted(&unicode), Markup::Text);
    let statement =
        Statement::read("Input\nOne line with n and m (1 ≤ n ≤ 105, 1 ≤ m ≤ 10^9).", Markup::Text);
    let reading = hardcase_infer::read(&statement.unwrap(), &[b"3 4\n"]).unwrap();
    assert_eq!(body(&reading.inferred), "n: 1..105, m: 1..1e9");
}

#[test]
fn a_paste_with_each_formula_twice() {
    let doubled = "The first line contains two integers nn and kk (2≤n≤2⋅1052≤n≤2⋅105, 1≤k≤n1≤k≤n).\n\n\
        The second line contains nn distinct integers a1,a2,…,ana1,a2,…,an (−109≤ai≤109−109≤ai≤109).";
    let statement = agrees(&pasted(doubled), Markup::Text);
    assert_eq!(statement.readings[0], "formulas that appear twice are read once");
    let spelt = "The first line contains two integers 𝑛\nn\n and 𝑘\nk\n (2≤𝑛≤2⋅105\n2\n≤\nn\n≤\n2\n⋅\n10\n5\n, 1≤𝑘≤𝑛\n1\n≤\nk\n≤\nn\n).\n\n\
        The second line contains 𝑛\nn\n distinct integers 𝑎1,…,𝑎𝑛\na\n1\n,\n…\n,\na\nn\n (|𝑎𝑖|≤109\n|\na\ni\n|\n≤\n10\n9\n).";
    agrees(&pasted(spelt), Markup::Text);
    let broken = "The first line contains two integers 𝑛\n and 𝑘\n (2≤𝑛≤2⋅105\n, 1≤𝑘≤𝑛\n).\n\n\
        The second line contains 𝑛\n distinct integers 𝑎1,𝑎2,…,𝑎𝑛\n (−109≤𝑎𝑖≤109\n).";
    agrees(&pasted(broken), Markup::Text);
    let with_tex = "The first line contains two integers nnn and kkk (2≤n≤2⋅1052 \\le n \\le 2 \\cdot 10^52≤n≤2⋅105, 1≤k≤n1 \\le k \\le n1≤k≤n).\n\n\
        The second line contains nnn distinct integers a1,…,ana_1, \\dots, a_na1\u{200b},…,an\u{200b} (∣ai∣≤109|a_i| \\le 10^9∣ai\u{200b}∣≤109).";
    agrees(&pasted(with_tex), Markup::Text);
}

#[test]
fn a_paste_from_katex_with_a_format_block() {
    let low = |name: &str, index: &str| format!("{name} \n{index}\n\u{200b}\n ");
    let [first, second, last, any] = ["1", "2", "N", "i"].map(|index| low("A", index));
    let samples = "Output\nThe sum.\n\nSample Input 1\nCopy\n3 2\n5 -1 4\nSample Output 1\nCopy\n9\nWe choose 5 and 4.\n";
    let text = format!(
        "Problem Statement\nChoose values.\n\nConstraints\n2≤N≤2×10 \n5\n \n1≤K≤N\n−10 \n9\n ≤{any}≤10 \n9\n \n{any} are distinct.\n\
         All input values are integers.\nInput\nThe input is given in the following format:\n\nN K\n{first} {second} … {last}\n{samples}"
    );
    assert!(agrees(&text, Markup::Text).readings.is_empty());
    let flat = format!(
        "Constraints\n2≤N≤2×105\n1≤K≤N\n∣Ai∣≤109\nAi≠Aj (i≠j)\nInput\nThe input is given in the following format:\n\nN K\nA1 A2 … AN\n{samples}"
    );
    agrees(&flat, Markup::Text);
}

#[test]
fn a_header_gives_the_limits_of_time_and_memory() {
    let limits = |text, markup| {
        let limits = Statement::read(text, markup).unwrap().limits;
        (limits.time.map(|time| time.as_millis()), limits.memory.map(|bytes| bytes >> 20))
    };
    assert_eq!(
        limits("Time Limit: 2.5 sec / Memory Limit: 1024 MiB", Markup::Text),
        (Some(2500), Some(1024))
    );
    assert_eq!(
        limits("<div><div>time limit per test</div>500 ms</div>", Markup::Html),
        (Some(500), None)
    );
    assert_eq!(
        limits(r"\begin{problem}{A}{in}{out}{1 second}{64 megabytes}", Markup::Latex),
        (Some(1000), Some(64))
    );
}

#[test]
fn formulas_are_read_in_any_language() {
    let text = MARKDOWN
        .replace("## Input\n", "## Входные данные\n")
        .replace("The first line has two integers", "В первой строке даны числа")
        .replace(" and ", " и ")
        .replace("The second line has $n$ **distinct** integers", "Во второй строке даны числа")
        .replace(r"\le 10^9$", r"\le 10^9$, $a_i \ne a_j$");
    agrees(&text, Markup::Markdown);
}

#[test]
fn text_past_a_limit_is_refused_by_name() {
    let refusal = |text: &str, markup| Statement::read(text, markup).unwrap_err();
    assert!(refusal(&" ".repeat(MOST_BYTES + 1), Markup::Text).contains("limit of 8 MiB"));
    for markup in [Markup::Text, Markup::Html, Markup::Latex, Markup::Markdown] {
        assert!(refusal(&"word ".repeat(MOST_TEXT / 4), markup).contains("limit of 128 KiB"));
    }
    for (opening, markup) in [("<b>", Markup::Html), ("{", Markup::Latex), ("> ", Markup::Markdown)]
    {
        assert!(refusal(&opening.repeat(MOST_DEPTH + 2), markup).contains("nested deeper"));
    }
}
