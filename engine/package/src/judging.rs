//! How outputs are judged: by a program that follows some convention, or by comparing tokens.

use serde::{Deserialize, Serialize};

use crate::{Code, PerTest};

#[derive(Clone, Debug)]
pub struct OutputChecker {
    pub code: Code,
    pub convention: Convention,
    /// After the usual ones.
    pub arguments: PerTest<Vec<String>>,
}

/// What stands between a test and a program, where the program does not simply read the test.
#[derive(Clone, Debug)]
pub struct Interactor {
    pub judge: OutputChecker,
    /// Whether it talks with the program. If not, it only sees the output of each pass.
    pub is_live: bool,
    pub most_passes: u32,
}

/// How a checker or an interactor is called, and how it gives its verdict.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Convention {
    pub style: CheckerStyle,
    /// Its arguments, where they are not those of its style.
    pub order: Option<Vec<JudgeFile>>,
    pub scale: Scale,
}

impl Convention {
    pub fn files(&self) -> &[JudgeFile] {
        use JudgeFile::{Answer, Feedback, Input, Output};
        self.order.as_deref().unwrap_or(match self.style {
            CheckerStyle::Testlib | CheckerStyle::Hydro => &[Input, Output, Answer],
            CheckerStyle::Kattis => &[Input, Answer, Feedback],
            CheckerStyle::Cms => &[Input, Answer, Output],
        })
    }
}

impl From<CheckerStyle> for Convention {
    fn from(style: CheckerStyle) -> Self {
        Self { style, ..Self::default() }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum CheckerStyle {
    /// `checker input output answer`; exits 0 right, 1 or 2 wrong, 3 the reference's fault.
    #[default]
    Testlib,
    /// `checker input answer feedback/ < output`; exits 42 right, 43 wrong.
    Kattis,
    /// `checker input answer output`; prints a share from 0 to 1.
    Cms,
    /// As testlib's, but the verdict is the start of stderr, whatever the exit code.
    Hydro,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum JudgeFile {
    Input,
    Output,
    Answer,
    /// A folder.
    Feedback,
}

/// What the X of testlib's `points X` is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Scale {
    /// A share up to 1, and points above that.
    #[default]
    ShareOrPoints,
    Percent,
    Points,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Comparison {
    /// Two numbers match if they are within either of these.
    pub absolute: Option<f64>,
    pub relative: Option<f64>,
    pub ignores_case: bool,
    pub spacing: Spacing,
}

impl From<Spacing> for Comparison {
    fn from(spacing: Spacing) -> Self {
        Self { spacing, ..Self::default() }
    }
}

/// What counts of an output's white space, from the least to the most.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
pub enum Spacing {
    #[default]
    Free,
    /// Which tokens share a line, as on DMOJ.
    Lines,
    /// Also the blank lines before a token, as on CMS.
    BlankLines,
    /// All but the spaces that end a line and the empty lines that end the text, as on Hydro.
    Gaps,
    /// All but the spaces that end a line.
    GapsAndLastLines,
    /// All but whether the last line is ended.
    AllButLastBreak,
    Exact,
}

impl Spacing {
    /// Of two texts whose tokens match.
    pub fn allows(self, output: &[u8], answer: &[u8]) -> bool {
        self == Self::Free || self.outline(output) == self.outline(answer)
    }

    /// Its lines, with a mark for each token and the white space that counts.
    fn outline(self, text: &[u8]) -> Vec<Vec<u8>> {
        let outline = |line: &[u8]| {
            let line = line.strip_suffix(b"\r").unwrap_or(line);
            let runs = line.chunk_by(|a, b| a.is_ascii_whitespace() == b.is_ascii_whitespace());
            let kept = runs.flat_map(|run| match run[0].is_ascii_whitespace() {
                true if self < Self::Gaps => &[],
                true => run,
                false => b"x",
            });
            kept.copied().collect()
        };
        let mut lines: Vec<Vec<u8>> = text.split(|&byte| byte == b'\n').map(outline).collect();
        match self {
            Self::Free | Self::Lines => lines.retain(|line| !line.is_empty()),
            Self::BlankLines | Self::Gaps => {
                let last = lines.iter().rposition(|line| !line.is_empty());
                lines.resize(last.map_or(1, |last| last + 1), Vec::new());
            }
            Self::AllButLastBreak => drop(lines.pop_if(|line| line.is_empty())),
            Self::GapsAndLastLines | Self::Exact => {}
        }
        if self < Self::AllButLastBreak {
            lines.iter_mut().for_each(|line| line.truncate(line.trim_ascii_end().len()));
        }
        lines
    }
}

#[cfg(test)]
mod tests {
    use super::Spacing::*;

    #[test]
    fn each_spacing_minds_what_its_judge_does() {
        let all = [Free, Lines, BlankLines, Gaps, GapsAndLastLines, AllButLastBreak, Exact];
        for (output, allowed) in [
            ("1 2\n3\n", "yyyyyyy"),
            ("1 2\r\n3\r\n", "yyyyyyy"),
            ("1 2\n3", "yyyy-y-"),
            ("1 2 \n3\t\n", "yyyyy--"),
            ("1 2\n3\n\n\n", "yyyy---"),
            ("1 2\n3\n \n", "yyy----"),
            (" 1  2\n3\n", "yyy----"),
            ("\n1 2\n\n3\n", "yy-----"),
            ("1\n2\n3\n", "y------"),
        ] {
            let allows = all.map(|spacing| spacing.allows(output.as_bytes(), b"1 2\n3\n"));
            assert_eq!(String::from_iter(allows.map(|yes| if yes { 'y' } else { '-' })), allowed);
        }
    }
}
