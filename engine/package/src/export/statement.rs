//! The statement, as TeX. Markdown stays text: nothing in it can become a TeX command.

use hardcase_core::with_unix_lines;
use pulldown_cmark::{Event, HeadingLevel, Options, Parser, Tag, TagEnd};

use super::sources::is_safe;
use crate::guard::has_ending_among;
use crate::statement::shown_by;
use crate::{Blueprint, Statement};

/// The only commands that pass in `$...$`. None of them reads, writes or defines anything.
const MATH_COMMANDS: &str = "le leq ge geq ne neq lt gt cdot cdots dots ldots times div pm frac \
    sqrt sum prod min max gcd log bmod pmod mod lfloor rfloor lceil rceil left right in notin \
    infty to oplus equiv approx mid text mathrm texttt ell alpha beta gamma delta epsilon \
    varepsilon theta lambda mu pi sigma phi omega Delta binom";

const SYMBOLS: [(char, &str); 22] = [
    ('≤', "$\\le$"),
    ('≥', "$\\ge$"),
    ('≠', "$\\ne$"),
    ('×', "$\\times$"),
    ('·', "$\\cdot$"),
    ('⋅', "$\\cdot$"),
    ('−', "$-$"),
    ('±', "$\\pm$"),
    ('→', "$\\to$"),
    ('∞', "$\\infty$"),
    ('∈', "$\\in$"),
    ('⊕', "$\\oplus$"),
    ('π', "$\\pi$"),
    ('Σ', "$\\Sigma$"),
    ('⌊', "$\\lfloor$"),
    ('⌋', "$\\rfloor$"),
    ('<', "$<$"),
    ('>', "$>$"),
    ('|', "$|$"),
    ('\\', "\\textbackslash{}"),
    ('~', "\\textasciitilde{}"),
    ('^', "\\textasciicircum{}"),
];

fn text(file: &Option<Vec<u8>>) -> Option<String> {
    file.as_ref().map(|bytes| String::from_utf8_lossy(&with_unix_lines(bytes)).into_owned())
}

/// The name in the settings, or else the statement's own heading.
pub fn title(Blueprint { name, credits, statement, .. }: &Blueprint) -> String {
    credits.title.clone().or_else(|| heading(statement)).unwrap_or_else(|| name.clone())
}

pub fn heading(statement: &Statement) -> Option<String> {
    let (markdown, tex) = (text(&statement.markdown), text(&statement.tex));
    let heading =
        || markdown.as_ref()?.lines().find_map(|line| line.strip_prefix("# ")).map(str::trim);
    let in_tex = || {
        let (_, rest) = tex.as_ref()?.split_once("\\problemname{")?;
        rest.split_once('}').map(|(title, _)| title)
    };
    in_tex().or_else(heading).map(str::to_owned)
}

pub fn tex(statement: &Statement, title: &str) -> String {
    let body = match text(&statement.tex) {
        Some(tex) if tex.contains("\\problemname") => return tex,
        Some(tex) => tex,
        None => from_markdown(&text(&statement.markdown).unwrap_or_default(), statement),
    };
    let title = escaped(&title.split_whitespace().collect::<Vec<_>>().join(" "));
    format!("\\problemname{{{title}}}\n\n{}\n", body.trim())
}

pub fn escaped(text: &str) -> String {
    let (mut tex, mut characters) = (String::new(), text.chars().peekable());
    while let Some(character) = characters.next() {
        let script = |digits: &str| digits.chars().position(|digit| digit == character);
        let symbol = SYMBOLS.iter().find(|(symbol, _)| *symbol == character);
        match character {
            '#' | '$' | '%' | '&' | '_' | '{' | '}' => tex.extend(['\\', character]),
            // These would join a neighbour, or be read as the option of the command before.
            '-' | '`' | '\'' | ',' if characters.peek() == Some(&character) => {
                tex.extend([character, '{', '}'])
            }
            '[' | ']' | '*' => tex.extend(['{', character, '}']),
            _ if let Some((_, command)) = symbol => tex += &format!("{{{command}}}"),
            _ if let Some(digit) = script("⁰¹²³⁴⁵⁶⁷⁸⁹⁻") => {
                tex += &format!("{{$^{{{}}}$}}", &"0123456789-"[digit..=digit])
            }
            _ if let Some(digit) = script("₀₁₂₃₄₅₆₇₈₉ᵢⱼₙ") => {
                tex += &format!("{{$_{}$}}", &"0123456789ijn"[digit..=digit])
            }
            _ if character.is_control() => tex.push(if character == '\n' { '\n' } else { ' ' }),
            _ => tex.push(character),
        }
    }
    tex
}

fn is_plain_math(math: &str) -> bool {
    let ends_name = |letter: char| !letter.is_ascii_alphabetic();
    let names = math.split('\\').skip(1).filter_map(|rest| rest.split(ends_name).next());
    let is_known = |name| MATH_COMMANDS.split_whitespace().any(|known| known == name);
    // `^^5c` is another way to write a backslash.
    math.is_ascii()
        && !math.contains(['%', '#', '&', '$'])
        && !math.contains("^^")
        && !math.contains("\\\\")
        && !math.ends_with('\\')
        && math.matches('{').count() == math.matches('}').count()
        && names.filter(|name| !name.is_empty()).all(is_known)
}

/// What shows a picture, if TeX can.
fn graphics(statement: &Statement, reference: &str) -> Option<String> {
    let name = &statement.picture(reference)?.name;
    (is_safe(name) && has_ending_among(name.as_ref(), "png jpg jpeg pdf")).then(|| {
        format!("\\includegraphics[width=0.6\\textwidth,height=0.3\\textheight,keepaspectratio]{{{name}}}\\\\\n")
    })
}

/// Of each picture that a statement loses when its Markdown is made TeX.
pub fn warnings_of_pictures(statement: &Statement) -> Vec<String> {
    let mut names = if statement.tex.is_none() { statement.references() } else { Vec::new() };
    names.retain(|name| statement.picture(name).is_some() && graphics(statement, name).is_none());
    let why = "TeX shows only PNG, JPEG and PDF, under plain names";
    names.iter().map(|name| format!("the picture {name} is copied, but not shown: {why}")).collect()
}

fn from_markdown(markdown: &str, statement: &Statement) -> String {
    let (mut tex, mut in_title, mut in_code, mut has_title) = (String::new(), false, false, false);
    for event in Parser::new_ext(markdown, Options::ENABLE_MATH | Options::ENABLE_TABLES) {
        let piece = match event {
            Event::Start(Tag::Heading { level: HeadingLevel::H1, .. }) if !has_title => {
                (in_title, has_title) = (true, true);
                continue;
            }
            Event::End(TagEnd::Heading(_)) if std::mem::take(&mut in_title) => continue,
            _ if in_title => continue,
            // Its caption follows it.
            _ if let Some(name) = shown_by(&event) => {
                format!("\\begin{{center}}\n{}", graphics(statement, &name).unwrap_or_default())
                    + if matches!(event, Event::Start(_)) { "" } else { "\\end{center}\n" }
            }
            Event::End(TagEnd::Image) => "\n\\end{center}\n".to_owned(),
            Event::Start(Tag::CodeBlock(_)) | Event::End(TagEnd::CodeBlock) => {
                in_code = !in_code;
                if in_code { "\\begin{quote}\n" } else { "\\end{quote}\n\n" }.to_owned()
            }
            // A verbatim block could be ended from inside.
            Event::Text(text) if in_code => text
                .lines()
                .map(|line| format!("\\texttt{{~{}}}\\\\\n", escaped(line).replace(' ', "~")))
                .collect(),
            Event::Text(text) | Event::Html(text) | Event::InlineHtml(text) => escaped(&text),
            Event::Code(code) => format!("\\texttt{{{}}}", escaped(&code)),
            Event::InlineMath(math) if is_plain_math(&math) => format!("${math}$"),
            Event::DisplayMath(math) if is_plain_math(&math) => format!("\\[{math}\\]"),
            Event::InlineMath(math) | Event::DisplayMath(math) => escaped(&format!("${math}$")),
            Event::Start(Tag::Table(columns)) => {
                format!("\\begin{{tabular}}{{{}}}\n", "l".repeat(columns.len() + 1))
            }
            other => markup(&other).to_owned(),
        };
        tex += &piece;
    }
    tex
}

fn markup(event: &Event) -> &'static str {
    match event {
        Event::Start(Tag::Heading { level: HeadingLevel::H1 | HeadingLevel::H2, .. }) => {
            "\\section*{"
        }
        Event::Start(Tag::Heading { .. }) => "\\subsection*{",
        Event::End(TagEnd::Heading(_)) => "}\n\n",
        Event::Start(Tag::Emphasis) => "\\emph{",
        Event::Start(Tag::Strong) => "\\textbf{",
        Event::End(TagEnd::Emphasis | TagEnd::Strong) => "}",
        Event::Start(Tag::List(None)) => "\\begin{itemize}\n",
        Event::Start(Tag::List(Some(_))) => "\\begin{enumerate}\n",
        Event::End(TagEnd::List(false)) => "\\end{itemize}\n\n",
        Event::End(TagEnd::List(true)) => "\\end{enumerate}\n\n",
        Event::Start(Tag::Item) => "\\item ",
        Event::End(TagEnd::TableCell) => " & ",
        Event::End(TagEnd::TableHead | TagEnd::TableRow) => "\\\\\n",
        Event::End(TagEnd::Table) => "\\end{tabular}\n\n",
        Event::End(TagEnd::Paragraph) | Event::HardBreak | Event::Rule => "\n\n",
        Event::End(TagEnd::Item) | Event::SoftBreak => "\n",
        _ => "",
    }
}
