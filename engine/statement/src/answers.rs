//! What a statement says of how outputs are compared.

use crate::sections::Heading;
use crate::sentence::Clause;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Answers {
    /// The sentence that allows more than one answer.
    pub several: Option<String>,
    pub absolute: Option<f64>,
    pub relative: Option<f64>,
    pub ignores_case: bool,
}

pub fn read(clauses: &[Clause]) -> Answers {
    let mut answers = Answers::default();
    for clause in
        clauses.iter().filter(|it| matches!(it.section, Heading::Output | Heading::Legend))
    {
        let (words, is_output) = (&clause.words, clause.section == Heading::Output);
        if regex!(
            r"\bin any (?:letter )?case\b|case[- ]insensitive|any combination of (?:upper|lower)"
        )
        .is_match(words)
        {
            answers.ignores_case |=
                is_output || words.contains("output") || words.contains("print");
        } else if let Some(error) = tolerance(clause) {
            let is_relative = words.contains("relative") || words.contains("相対");
            answers.relative = is_relative.then_some(error);
            answers.absolute =
                (!is_relative || words.contains("absolute") || words.contains("絶対"))
                    .then_some(error);
        } else if allows_several(words, is_output) {
            answers.several.get_or_insert(crate::claims::quotable(&clause.text));
        }
    }
    if answers == Answers::default() {
        let other = regex!(
            r"\b(?:outputs?|answers?|printing|solutions?)\b.*\b(?:also (?:be )?
            |be also )(?:accepted|acceptable|considered correct|correct)"
        );
        let remark =
            clauses.iter().find(|it| it.section == Heading::Other && other.is_match(&it.words));
        answers.several = remark.map(|clause| crate::claims::quotable(&clause.text));
    }
    answers
}

fn allows_several(words: &str, is_output: bool) -> bool {
    let any = regex!(
        r"\b(?:print|output|printing|outputting|find|return|report|give|construct|show|choose
        |submit) (?:just )?any\b|\bany (?:one |such |valid |correct |optimal )*
        (?:of (?:them|these|those|the \w+) |answer |solution |output |one )?(?:will|would|is
        |may|can) (?:be |also be )?(?:accepted|acceptable|considered|do|printed|output|fine
        |judged|correct)|\b(?:print|output|find|construct|show|present
        |give) (?:one (?:such|of them|possible|example|way|solution)|one$|an example)
        |\b(?:please |so , |^)(?:construct|(?:create|devise) (?:a|one) way)\b
        |\b(?:print|output|printed|list)\b.* in (?:any
        |arbitrary) order|どれを出力しても|выведите любо|输出任意"
    );
    let many = regex!(
        r"\b(?:multiple|several|many|more than one) (?:\w+ ){0,2}(?:answers?
        |solutions?)\b.*\bany\b|order .*does(?: not|n't) matter"
    );
    let is_of_output = is_output
        || regex!(r"\b(?:print|output|accepted|construct|create|devise|(?:find|show|present|give) (?:one|any))")
            .is_match(words);
    let is_denied = regex!(r"\b(?:not|never|don't) (?:print|output) any").is_match(words);
    is_of_output && !is_denied && (any.is_match(words) || many.is_match(words))
}

fn tolerance(clause: &Clause) -> Option<f64> {
    let cue = regex!(
        r"\b(?:error|precision|accura|tolerance|differ|within|considered correct|accepted)|誤差|误差
        |погрешност"
    );
    let is_of_output = clause.section == Heading::Output
        || regex!(r"\b(?:absolute|relative) error").is_match(&clause.words);
    let quantities = || clause.words.split(' ').filter_map(|word| clause.quantity(word)?.decimal());
    let small = quantities()
        .find(|&(value, places)| places > 0 && value > 0 && value < 10_i128.pow(places.min(30)));
    if let Some((value, places)) = small.filter(|_| cue.is_match(&clause.words) && is_of_output) {
        return format!("{value}e-{places}").parse().ok();
    }
    let digits = regex!(
        r"(?:at least|accurate to|correct to|precision of) (<E>) (?:correct |decimal )*(?:digits
        |places|decimals)"
    );
    let places = clause.quantity(&digits.captures(&clause.words)?[1])?.constant()?;
    format!("1e-{places}").parse().ok().filter(|_| clause.section == Heading::Output)
}
