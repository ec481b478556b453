//! Finds a statement's parts by their headings, and its samples.

use std::collections::VecDeque;

use crate::markup::{Block, Kind, mark};
use crate::{MOST_TEXT, too_long};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Heading {
    Legend,
    Input,
    Constraints,
    Output,
    Samples,
    SampleInput,
    SampleOutput,
    /// Notes, scoring and the like, whose limits are not those of every test.
    Other,
}

/// A block of text, with the section that it is in.
#[derive(Clone, Debug)]
pub struct Passage {
    pub section: Heading,
    pub kind: Kind,
    pub text: String,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sample {
    pub input: String,
    pub answer: Option<String>,
}

const HEADINGS: [(Heading, &str); 8] = [
    (
        Heading::Legend,
        "problem statement|statement|description|problem description|task|legend|問題文|题目描述\
         |условие",
    ),
    (
        Heading::Input,
        "input|input format|input specification|input data|input description|the input|inputs\
         |input and output|入力|输入|输入格式|входные данные|формат входных данных|формат ввода\
         |indata|entrada|eingabe|entrée|wejście|입력",
    ),
    (
        Heading::Constraints,
        "constraints|constraint|limits|restrictions|input constraints|bounds|制約|数据范围\
         |ограничения|restricciones|contraintes|ograniczenia|제한",
    ),
    (
        Heading::Output,
        "output|output format|output specification|output data|output description|the output\
         |outputs|出力|输出|输出格式|выходные данные|формат выходных данных|формат вывода|utdata\
         |salida|saída|ausgabe|sortie|wyjście|출력",
    ),
    (
        Heading::Samples,
        "example|examples|sample|samples|sample tests|пример|примеры|样例|输入输出样例|exempel",
    ),
    (
        Heading::SampleInput,
        "sample input|example input|input example|input sample|入力例|样例输入|输入样例|예제 입력",
    ),
    (
        Heading::SampleOutput,
        "sample output|example output|output example|output sample\
         |output for the sample input|output for sample input|出力例|样例输出|输出样例|예제 출력",
    ),
    (
        Heading::Other,
        "note|notes|scoring|subtasks|explanation|sample explanation|hint|hints|interaction\
         |partial score|grading|примечание|poängsättning",
    ),
];

/// What `line` heads, if it is a known heading.
pub fn heading(line: &str) -> Option<Heading> {
    let line = line.trim().trim_end_matches("Copy").to_lowercase();
    let words = line.trim_matches(|one: char| !one.is_alphabetic());
    let is_short = line.len() <= words.len() + 8 && !line.ends_with('.');
    let known = HEADINGS.iter().find(|(_, names)| names.split('|').any(|name| name == words));
    known.filter(|_| is_short).map(|&(heading, _)| heading)
}

pub fn split(blocks: Vec<Block>) -> Result<(Vec<Passage>, Vec<Sample>), String> {
    let prose = blocks.iter().filter(|block| block.kind != Kind::Verbatim);
    let mut room =
        MOST_TEXT.checked_sub(prose.map(|block| block.text.len()).sum()).ok_or_else(too_long)?;
    let (mut passages, mut samples) = (Vec::<Passage>::new(), Vec::<Sample>::new());
    let (mut section, mut are_samples, mut awaited) = (Heading::Legend, false, VecDeque::new());
    for Block { kind, text } in blocks {
        let has = |wanted| passages.iter().any(|passage| passage.section == wanted);
        let found = match kind {
            Kind::Heading if section == Heading::Legend => heading(&text).or(Some(section)),
            Kind::Heading => heading(&text).or(Some(Heading::Other)),
            Kind::Paragraph => heading(&text),
            Kind::Item | Kind::Verbatim => None,
        };
        if let Some(found) = found {
            section = match found {
                Heading::Input if are_samples && has(found) => Heading::SampleInput,
                Heading::Output if are_samples && has(Heading::Input) => Heading::SampleOutput,
                other => other,
            };
            are_samples |= section == Heading::Samples;
            match section {
                Heading::SampleInput => awaited = VecDeque::from([section]),
                Heading::SampleOutput => awaited.push_back(section),
                _ => awaited.clear(),
            }
        } else if kind == Kind::Verbatim && (!awaited.is_empty() || section == Heading::Samples) {
            let open = samples.last_mut().filter(|sample| sample.answer.is_none());
            let text = format!("{}\n", text.trim_start_matches('\n').trim_end());
            match (awaited.pop_front(), open) {
                (Some(Heading::SampleOutput) | None, Some(sample)) => sample.answer = Some(text),
                (Some(Heading::SampleOutput), None) => {}
                _ => samples.push(Sample { input: text, answer: None }),
            }
        } else if matches!(
            section,
            Heading::Legend | Heading::Input | Heading::Constraints | Heading::Output
        ) {
            room = room
                .checked_sub(if kind == Kind::Verbatim { text.len() + 1 } else { 0 })
                .ok_or_else(too_long)?;
            passages.push(Passage { section, kind, text });
        } else if kind == Kind::Paragraph && text.contains("also") {
            // An explanation of a sample may say that another answer is right too.
            passages.push(Passage { section: Heading::Other, kind, text });
        }
    }
    if passages.iter().all(|passage| passage.section != Heading::Input) {
        find_input(&mut passages);
    }
    let mut seen = std::collections::HashSet::new();
    samples.retain(|sample| seen.insert(sample.input.clone()));
    Ok((passages, samples))
}

/// With no heading, the input is described from where its first line is mentioned.
fn find_input(passages: &mut [Passage]) {
    let start = regex!(
        r"(?i)\b(?:first|only|single|one) line\b|\binput (?:is|contains|consists)|^\W*input:"
    );
    let legend = passages.iter_mut().filter(|passage| passage.section == Heading::Legend);
    let mut section = Heading::Input;
    for passage in legend.skip_while(|passage| !start.is_match(&passage.text)) {
        if regex!(r"(?i)^\W*(?:print|output)\b").is_match(&passage.text) {
            section = Heading::Output;
        }
        passage.section = section;
    }
}

impl Passage {
    /// Its lines if they matter, and otherwise all of it, with formulas and literals marked.
    pub fn marked_lines(&self) -> Vec<String> {
        match self.kind {
            Kind::Verbatim => {
                self.text.lines().map(mark).filter(|line| !line.trim().is_empty()).collect()
            }
            _ => vec![mark(&Vec::from_iter(self.text.split_whitespace()).join(" "))],
        }
    }
}
