//! Tests the judge's own parts, on files that are one step from right.

use std::path::Path;

use hardcase_core::{Award, Fault, Judgement, Recipe, Size, Source, Strictness, Validator, quote};
use hardcase_disk::Loaded;
use hardcase_package::discover;

use hardcase_run::Start;

use super::Task;
use crate::commands::json;

const MOST_TESTS: usize = 8;
/// Longer ones are tried only if there is no other.
const LONGEST_TEST: u64 = 64 << 10;
const JUNK: &str = "xq7";
const HUGE: &str = "987654321987654321987654321";

#[derive(Clone, Debug, serde::Serialize)]
pub struct Weakness {
    /// `checker`, `validator` or `statement`.
    pub part: &'static str,
    pub reason: String,
    #[serde(serialize_with = "json::bytes")]
    pub input: Vec<u8>,
    /// What a checker was given to judge.
    #[serde(serialize_with = "json::any_bytes")]
    pub output: Option<Vec<u8>>,
}

/// When to hold it against a part that it takes a damaged file.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Blame {
    Once,
    /// Such a file may be right by chance, but not on every test.
    Always,
    /// It is only to see whether the part survives.
    Never,
}

/// One way to damage a text, in several forms that must all be taken. It has none where it does not apply.
struct Damage {
    what: &'static str,
    blame: Blame,
    forms: fn(&str) -> Vec<String>,
}

fn is_number(token: &str) -> bool {
    token.parse::<f64>().is_ok() && token.ends_with(|last: char| last.is_ascii_digit())
}

/// `text` with each of `values` in place of `token`, which is a slice of it.
fn replaced(text: &str, token: Option<&str>, values: &[&str]) -> Vec<String> {
    let Some(token) = token else { return Vec::new() };
    let start = token.as_ptr().addr() - text.as_ptr().addr();
    values
        .iter()
        .map(|value| format!("{}{value}{}", &text[..start], &text[start + token.len()..]))
        .collect()
}

fn numbers(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    text.split_ascii_whitespace().filter(|token| is_number(token))
}

fn line_of_numbers(text: &str) -> Option<&str> {
    text.lines().find(|line| line.split(' ').all(is_number))
}

const OUT_OF_RANGE: [&str; 2] = ["2000000011", "-2000000011"];

const OF_OUTPUTS: [Damage; 11] = [
    Damage { what: "an empty output", blame: Blame::Always, forms: |_| vec![String::new()] },
    Damage {
        what: "junk",
        blame: Blame::Always,
        forms: |_| vec![format!("{JUNK}\n"), "#?!\n".into()],
    },
    Damage {
        what: "junk",
        blame: Blame::Once,
        forms: |text| {
            Vec::from_iter(
                text.split_ascii_whitespace().all(is_number).then(|| format!("{JUNK}\n")),
            )
        },
    },
    Damage {
        what: "an output that is cut short",
        blame: Blame::Always,
        forms: |text| replaced(text, text.split_ascii_whitespace().skip(1).last(), &[""]),
    },
    Damage {
        what: "more text after the answer",
        blame: Blame::Once,
        forms: |text| vec![format!("{text}\n{JUNK} #?!\n")],
    },
    Damage {
        what: "more text after the answer",
        blame: Blame::Always,
        forms: |text| OUT_OF_RANGE.map(|number| format!("{text}\n{number}\n")).into(),
    },
    Damage {
        what: "a number that is out of range",
        blame: Blame::Always,
        forms: |text| replaced(text, numbers(text).next(), &OUT_OF_RANGE),
    },
    Damage {
        what: "a number that is out of range",
        blame: Blame::Always,
        forms: |text| replaced(text, numbers(text).next_back(), &OUT_OF_RANGE),
    },
    Damage {
        what: "`nan` for a number",
        blame: Blame::Once,
        forms: |text| replaced(text, numbers(text).rfind(|number| number.contains('.')), &["nan"]),
    },
    Damage {
        what: "a number that is out of range",
        blame: Blame::Never,
        forms: |text| replaced(text, numbers(text).next_back(), &["0", "-1", HUGE]),
    },
    Damage {
        what: "a word for a number",
        blame: Blame::Never,
        forms: |text| replaced(text, numbers(text).next_back(), &[JUNK]),
    },
];

/// Layout is damaged only among numbers, since a line of text may hold any spaces.
const OF_INPUTS: [(&str, Damage); 7] = [
    (
        TRAILING,
        Damage {
            what: "a line of junk",
            blame: Blame::Once,
            forms: |text| vec![format!("{text}{JUNK}\n"), format!("{text}#?!\u{1}\n")],
        },
    ),
    (
        TRAILING,
        Damage {
            what: "a line of numbers",
            blame: Blame::Always,
            forms: |text| vec![format!("{text}1\n"), format!("{text}-{HUGE} 7 {HUGE}\n")],
        },
    ),
    (
        LOOSE,
        Damage {
            what: "a space at the end of a line",
            blame: Blame::Always,
            forms: |text| {
                replaced(text, line_of_numbers(text).map(|line| &line[line.len()..]), &[" "])
            },
        },
    ),
    (
        LOOSE,
        Damage {
            what: "a space at the start of a line",
            blame: Blame::Always,
            forms: |text| replaced(text, line_of_numbers(text).map(|line| &line[..0]), &[" "]),
        },
    ),
    (
        LOOSE,
        Damage {
            what: "two spaces between numbers",
            blame: Blame::Always,
            forms: |text| {
                let line =
                    text.lines().find(|line| line.contains(' ') && line.split(' ').all(is_number));
                replaced(text, line.and_then(|line| line.matches(' ').next()), &["  "])
            },
        },
    ),
    (
        LOOSE,
        Damage {
            what: "no newline at the end",
            blame: Blame::Always,
            forms: |text| Vec::from_iter(text.strip_suffix('\n').map(str::to_owned)),
        },
    ),
    (
        LOOSE,
        Damage {
            what: "an empty line at the end",
            blame: Blame::Always,
            forms: |text| {
                Vec::from_iter(
                    text.lines().last().and_then(line_of_numbers).map(|_| format!("{text}\n")),
                )
            },
        },
    ),
];
const TRAILING: &str = "trailing text";
const LOOSE: &str = "a loose layout";

/// An input, and a right output.
type Pair = (Vec<u8>, Vec<u8>);

/// What a part makes of a damaged file.
#[derive(Clone, PartialEq, Eq)]
enum Ruling {
    Takes,
    Refuses,
    BreaksDown(String),
}

impl Damage {
    /// The first of `texts` on which it is taken or breaks the part, with the damaged text.
    fn try_on(
        &self,
        texts: &[String],
        rule: impl Fn(usize, &str) -> Result<Ruling, Fault>,
    ) -> Result<Option<(usize, String, Ruling)>, Fault> {
        let (mut first, mut is_ever_refused) = (None, false);
        for (place, text) in texts.iter().enumerate() {
            let (forms, mut is_taken) = ((self.forms)(text), true);
            for form in &forms {
                match rule(place, form)? {
                    broken @ Ruling::BreaksDown(_) => {
                        return Ok(Some((place, form.clone(), broken)));
                    }
                    ruling => is_taken &= ruling == Ruling::Takes,
                }
            }
            is_ever_refused |= !is_taken;
            first = first.or(forms
                .into_iter()
                .next()
                .filter(|_| is_taken)
                .map(|form| (place, form, Ruling::Takes)));
        }
        Ok(first.filter(|_| {
            self.blame == Blame::Once || (self.blame == Blame::Always && !is_ever_refused)
        }))
    }
}

impl Task {
    /// Of its checker and its validators, on the shortest of the tests in `folder`, and of its statement.
    pub fn weaknesses(&self, folder: &Path) -> Result<Vec<Weakness>, Fault> {
        let has_checker =
            !self.blueprint.checkers.is_empty() && self.blueprint.interactor.is_none();
        let of_statement = self.of_statement(folder)?;
        if !has_checker && self.own_validator.is_none() {
            return Ok(of_statement);
        }
        Start::Fresh.during(|| {
            let tests = self.short_tests(folder)?;
            let mut all = if has_checker { self.of_checker(&tests)? } else { Vec::new() };
            if let Some(validator) = &self.own_validator {
                all.extend(self.of_validator(&**validator, &tests)?);
            }
            Ok([all, of_statement].concat())
        })
    }

    /// Valid ones, the shortest first. An answer is empty where none is known.
    fn short_tests(&self, folder: &Path) -> Result<Vec<Pair>, Fault> {
        let subject = &self.harness.subject;
        let length = |path: &Path| path.metadata().map_or(0, |file| file.len());
        let (mut files, _) = discover(folder)?;
        files.sort_by_cached_key(|test| length(&test.input));
        let short = files.iter().filter(|test| length(&test.input) <= LONGEST_TEST).count().max(1);
        let mut tests =
            Vec::from_iter(subject.samples().map(|sample| {
                (sample.input.to_vec(), sample.answer.as_deref().map(<[u8]>::to_vec))
            }));
        // The very shortest are often alike, and have trivial answers.
        for test in files.iter().take(short).step_by(short.div_ceil(MOST_TESTS)) {
            let answer = test.answer.as_deref().map(Loaded::text).transpose()?;
            tests.push((Loaded::text(&test.input)?.bytes, answer.map(|file| file.bytes)));
        }
        let generator = subject.generator.as_ref().filter(|_| self.spec.is_some());
        let tiny = generator.into_iter().flat_map(|maker| {
            (0..2).flat_map(|seed| {
                maker.require(&mut Source::random(seed, Size::Tiny), Recipe::default())
            })
        });
        tests.extend(tiny.map(|made| (made.input, None)));
        tests.sort_by(|(one, _), (other, _)| (one.len(), one).cmp(&(other.len(), other)));
        tests.dedup_by(|(one, _), (other, _)| one == other);
        tests.retain(|(input, _)| matches!(subject.unfair(input), Ok(None)));
        let answered = tests.into_iter().map(|(input, stored)| {
            let asked = || subject.reference(&input).ok().flatten().map(|known| known.answer);
            let answer = stored.or_else(asked).unwrap_or_default();
            (input, answer)
        });
        Ok(answered.collect())
    }

    fn of_checker(&self, tests: &[Pair]) -> Result<Vec<Weakness>, Fault> {
        let (context, subject) = (&self.harness.context, &self.harness.subject);
        let rule = |(input, answer): &Pair, output: &[u8]| {
            let marked = subject.checker.mark(input, output, answer);
            context.cancel().check()?;
            Ok(match marked {
                Ok(
                    (Judgement::Right, Some(Award::Share(0.0) | Award::Points(0.0)))
                    | (Judgement::Wrong(_), _),
                ) => Ruling::Refuses,
                Ok((Judgement::Right, _)) => Ruling::Takes,
                Ok((Judgement::BadReference(why), _)) => Ruling::BreaksDown(why),
                Err(fault) => Ruling::BreaksDown(
                    fault.message.split("\nThe output was").next().unwrap_or_default().to_owned(),
                ),
            })
        };
        // An answer file need not be an output.
        let (mut usable, mut outputs) = (Vec::new(), Vec::new());
        for test in tests {
            let solved = || {
                subject
                    .solver
                    .as_ref()
                    .and_then(|_| subject.reference(&test.0).ok()?)
                    .map(|known| known.answer)
            };
            for output in [test.1.clone()].into_iter().chain(std::iter::once_with(solved).flatten())
            {
                if !output.trim_ascii().is_empty() && rule(test, &output)? == Ruling::Takes {
                    outputs.push(String::from_utf8_lossy(&output).into_owned());
                    usable.push(test);
                    break;
                }
            }
        }
        if usable.is_empty() {
            context.warn("the checker was not tested, as it accepts no output that is at hand");
        }
        let found = context.map(&OF_OUTPUTS, |damage| {
            damage.try_on(&outputs, |place, output| rule(usable[place], output.as_bytes()))
        })?;
        let name = Vec::from_iter(self.blueprint.checkers.iter().map(|own| &*own.code.name))
            .join(" with ");
        let mut found = Vec::from_iter(
            OF_OUTPUTS.iter().zip(found).filter_map(|(damage, found)| Some((damage.what, found?))),
        );
        found.sort_by_key(|(what, (place, output, ruling))| {
            ((*ruling == Ruling::Takes).then_some(*what), *place, output.len())
        });
        found.dedup_by_key(|(what, (.., ruling))| (*ruling == Ruling::Takes).then_some(*what));
        let weaknesses = found.into_iter().map(|(what, (place, output, ruling))| Weakness {
            part: "checker",
            reason: match ruling {
                Ruling::BreaksDown(why) => format!(
                    "{name} crashes or blames the jury on {what}, {}: {why}",
                    quote(output.trim_ascii().as_bytes())
                ),
                _ => format!("{name} accepts {what}"),
            },
            input: usable[place].0.clone(),
            output: Some(output.into()),
        });
        Ok(weaknesses.collect())
    }

    fn of_validator(
        &self,
        validator: &dyn Validator,
        tests: &[Pair],
    ) -> Result<Vec<Weakness>, Fault> {
        let context = &self.harness.context;
        // However it ends, a file that it does not accept is refused.
        let rule = |_, input: &str| {
            let takes =
                matches!(validator.validate(input.as_bytes(), Strictness::Strict), Ok(Ok(_)));
            context.cancel().check().map(|()| if takes { Ruling::Takes } else { Ruling::Refuses })
        };
        let inputs = Vec::from_iter(
            tests
                .iter()
                .filter_map(|(input, _)| String::from_utf8(input.clone()).ok())
                .take(MOST_TESTS / 2),
        );
        let found = context.map(&OF_INPUTS, |(_, damage)| damage.try_on(&inputs, rule))?;
        let mut found = Vec::from_iter(
            OF_INPUTS.iter().zip(found).filter_map(|(damage, found)| Some((damage, found?.1))),
        );
        found.dedup_by_key(|((kind, _), _)| *kind);
        let name = Vec::from_iter(self.blueprint.validators.iter().map(|own| &*own.code.name))
            .join(" with ");
        let help = if self.spec.is_some() { "; only the spec refuses that" } else { "" };
        let weaknesses = found.into_iter().map(|((kind, Damage { what, .. }), input)| Weakness {
            part: "validator",
            reason: format!("{name} accepts {kind}: {what}{help}"),
            input: input.into(),
            output: None,
        });
        Ok(weaknesses.collect())
    }
}
