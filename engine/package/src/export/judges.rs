//! A problem's checker and interactor, for a judge that takes one of each, as one file.

use hardcase_core::{Fault, Language};

use super::adapters::{self, Caller, Calling, Job, Known};
use super::score_groups::ScoreGroup;
use super::single::Single;
use super::{Export, Package, stock};
use crate::grading::Aggregation;
use crate::kattis::jury::{from_rules, unpacked};
use crate::{
    Arguments, Blueprint, CheckerStyle, Code, Comparison, Convention, Interactor, OutputChecker,
    PerTest, Scale, Spacing, SuiteTest,
};

/// A manager holds the answers as text, which its compiler must get through.
const MOST_ANSWER_BYTES: usize = 4 << 20;

#[derive(Default)]
pub(crate) struct Judges {
    pub interactor: Option<Single>,
    /// `None` if the judge's own comparison is the problem's.
    pub checker: Option<Single>,

    /// Whether they are wrapped for the judge.
    pub are_adapted: bool,
}

/// Whether it may give less than a test's points for an output that it accepts, as its source says.
fn gives_points(source: &[u8], convention: &Convention) -> bool {
    let words: &[&str] = match convention.style {
        CheckerStyle::Cms => return true,
        CheckerStyle::Kattis => &["score.txt", "score_multiplier.txt"],
        CheckerStyle::Testlib | CheckerStyle::Hydro => {
            &["quitp", "_pc(", "_points", "\"points", "'points", "npoints ", "partially correct"]
        }
    };
    let source = String::from_utf8_lossy(source);
    words.iter().any(|word| source.contains(word))
}

impl Export<'_> {
    /// `own` are the comparisons that the judge has without a checker.
    pub(crate) fn judges(
        &self,
        package: &mut Package,
        caller: Caller,
        own: &[Spacing],
    ) -> Result<Judges, Fault> {
        let (blueprint, mut judges) = (self.blueprint, Judges::default());
        let is_apart = |test: &&SuiteTest| match blueprint.judges().next() {
            Some(judge) => judge.arguments.of(&test.input) != judge.arguments.usual(),
            None => blueprint.comparison.of(&test.input) != blueprint.comparison.usual(),
        };
        if let Some(sample) = self.tests.iter().filter(|test| test.is_sample).find(is_apart) {
            package.warn(format!("{} has its own arguments for the output validator, but it gets those of the secret tests", sample.origin));
        }
        let mut programs = self.judge_programs()?.into_iter();
        let interactor = blueprint.interactor.as_ref().and_then(|_| programs.next());
        let mut checker = programs.next();
        if programs.next().is_some() {
            return Err(self.not_one_checker("has several"));
        }
        if let (Some((interactor, _)), Some((name, _))) = (&interactor, &checker)
            && caller != Caller::Polygon
        {
            if interactor.testlib.is_none() || interactor.mentions("tout") {
                return Err(Fault::new(format!(
                    "{} judges what the interactor writes, and this judge runs no checker after one; try --format polygon or icpc",
                    name.name
                )));
            }
            checker = None;
        }
        for (job, (program, calling)) in [Job::Interact, Job::Check]
            .into_iter()
            .zip([interactor, checker])
            .filter_map(|(job, own)| Some((job, own?)))
        {
            let gives_points = gives_points(&program.text, &calling.convention);
            let is_adapted = !self.suits(caller, &calling.convention, gives_points);
            let program = if is_adapted {
                self.adapted(package, program, (job, caller), &calling)?
            } else {
                program
            };
            *(if job == Job::Check { &mut judges.checker } else { &mut judges.interactor }) =
                Some(program);

            judges.are_adapted |= is_adapted;
        }
        if blueprint.judges().next().is_none() {
            judges.checker = match self.made_checker(own)? {
                Some(made) if caller == Caller::Cms => {
                    Some(self.adapted(package, made, (Job::Check, caller), &Calling::default())?)
                }
                made => made,
            };
        }
        Ok(judges)
    }

    /// As Kattis's scripts take it: with an adapter, unless it follows a style to the letter.
    pub(crate) fn in_plain_style(
        &self,
        package: &mut Package,
        OutputChecker { code, convention, .. }: &OutputChecker,
        job: Job,
    ) -> Result<(Code, CheckerStyle), Fault> {
        if *convention == convention.style.into() && convention.style != CheckerStyle::Hydro {
            return Ok((code.clone(), convention.style));
        }
        let calling = Calling { convention: convention.clone(), arguments: Vec::new() };
        let adapted = self.adapted(package, self.single(code)?, (job, Caller::Kattis), &calling)?;
        Ok((adapted.staged(), CheckerStyle::Testlib))
    }

    /// Whether `caller` gets the right verdict and points from such a program as it is.
    fn suits(&self, caller: Caller, convention: &Convention, gives_points: bool) -> bool {
        let is_plain = convention.style == CheckerStyle::Testlib && convention.order.is_none();
        match caller {
            Caller::Cms => *convention == CheckerStyle::Cms.into(),
            Caller::Hydro => *convention == CheckerStyle::Hydro.into(),
            Caller::Polygon if self.blueprint.extras.format == "polygon" => is_plain,
            Caller::Polygon | Caller::Dmoj | Caller::Kattis => is_plain && !gives_points,
        }
    }

    fn secret_tests(&self) -> impl Iterator<Item = &SuiteTest> {
        self.tests.iter().filter(|test| !test.is_sample)
    }

    fn not_one_checker(&self, why: &str) -> Fault {
        let name = &self.blueprint.name;
        Fault::new(format!(
            "this format has one checker for all tests, and {name} {why}; try --format icpc"
        ))
    }

    /// The interactor, and then the checkers, each out of what an earlier export put around it.
    fn judge_programs(&self) -> Result<Vec<(Single, Calling)>, Fault> {
        let (blueprint, mut all) = (self.blueprint, Vec::new());
        for OutputChecker { code, convention, arguments } in blueprint.judges() {
            let groups = blueprint.subtasks.iter().flat_map(|subtask| &subtask.group);
            let of_groups = groups.map(|group| group.checker_arguments.of(&code.path));
            let of_tests = self.secret_tests().map(|test| arguments.of(&test.input).clone());
            let parts = match unpacked(code) {
                Some(parts) => Vec::from_iter(parts.into_iter().map(|(code, style)| {
                    (code, Calling { convention: style.into(), arguments: Vec::new() })
                })),
                None if of_groups.chain(of_tests).any(|own| own != *arguments.usual()) => {
                    return Err(self.not_one_checker("gives some tests arguments of their own"));
                }
                None => {
                    let (convention, arguments) = (convention.clone(), arguments.usual().clone());
                    vec![(code.clone(), Calling { convention, arguments })]
                }
            };
            for (code, calling) in parts {
                let (code, calling) = adapters::unwrapped(&code).unwrap_or((code, calling));
                all.push((self.single(&code)?, calling));
            }
        }
        Ok(all)
    }

    /// For a problem with no program of its own to judge it.
    fn made_checker(&self, own: &[Spacing]) -> Result<Option<Single>, Fault> {
        let Blueprint { rules, comparison, subtasks, comparison_was_set, .. } = self.blueprint;
        if let Some(rules) = rules.as_ref().filter(|rules| rules.has_checker) {
            let text = from_rules(rules, "check_like_testlib");
            return Ok(Some(Single::of("the checker", Language::RUST, text)));
        }
        let groups =
            subtasks.iter().flat_map(|subtask| &subtask.group).filter(|_| !comparison_was_set);
        let of_tests = self.secret_tests().map(|test| comparison.of(&test.input));
        let usual = *comparison.usual();
        if groups.map(|group| &group.comparison).chain(of_tests).any(|own| *own != usual) {
            return Err(self.not_one_checker("compares some outputs in a way of their own"));
        }
        let is_own = own.iter().any(|&spacing| usual == spacing.into());
        Ok((!is_own).then(|| stock::checker(Some(usual))))
    }

    fn adapted(
        &self,
        package: &mut Package,
        program: Single,
        (job, caller): (Job, Caller),
        calling: &Calling,
    ) -> Result<Single, Fault> {
        let (is_scored, convention) = (self.blueprint.grading.is_some(), &calling.convention);
        let counts_points = is_scored && gives_points(&program.text, convention);
        let score_groups = if counts_points { self.whole_score_groups()? } else { Vec::new() };
        let worths = Vec::from_iter((0..self.tests.len()).map(|place| {
            let holders =
                score_groups.iter().filter(|score_group| score_group.tests.contains(&place));
            Vec::from_iter(holders.map(ScoreGroup::worth).filter(|&points| points > 0.0))
        }));
        let is_absolute = convention.scale == Scale::Points || program.mentions("score.txt");
        if is_absolute && worths.iter().any(|all| all.iter().any(|&points| points != all[0])) {
            package.warn(format!(
                "this judge takes a share of a test, so the points that {} gives are counted as in the test's first subtask",
                program.name
            ));
        }
        let answers = self.answers_to_hold(package, &program, (job, caller));
        let known =
            self.tests.iter().zip(worths).enumerate().map(|(place, (test, worths))| Known {
                input: &test.input,
                points: worths.first().copied().unwrap_or(0.0),
                answer: answers.get(place).copied().unwrap_or_default(),
            });
        let known = Vec::from_iter(known.filter(|test| counts_points || !test.answer.is_empty()));
        adapters::judge(program, (job, caller), calling, is_scored, &known)
    }

    /// One for each test, or none. CMS gives a manager no answer file.
    fn answers_to_hold(
        &self,
        package: &mut Package,
        program: &Single,
        whose: (Job, Caller),
    ) -> Vec<&str> {
        if whose != (Job::Interact, Caller::Cms) {
            return Vec::new();
        }
        let own = self.tests.iter().filter(|test| test.answer.answer != test.input);
        let is_small = own.map(|test| test.answer.answer.len()).sum::<usize>() <= MOST_ANSWER_BYTES;
        let texts = self.tests.iter().map(|test| str::from_utf8(&test.answer.answer).ok());
        texts.collect::<Option<_>>().filter(|_| is_small).unwrap_or_else(|| {
            package.warn(format!(
                "CMS gives a manager no answer file, and these are too large or not text, so {} gets an empty one",
                program.name
            ));
            Vec::new()
        })
    }
    pub(crate) fn may_give_points(&self) -> bool {
        self.blueprint.judges().any(|OutputChecker { code, convention, .. }| {
            let files = code.files().unwrap_or_default();
            files
                .iter()
                .any(|(name, text)| !name.contains("testlib.h") && gives_points(text, convention))
        })
    }

    /// For a judge on which `score_group` fails, or earns less, if a test that it needs earns only a part.
    pub(crate) fn refuse_partial_needs(
        &self,
        score_group: &ScoreGroup,
        all: &[ScoreGroup],
    ) -> Result<(), Fault> {
        let mut needed = score_group.needs.iter().map(|&place| &all[place]);
        match needed.find(|needed| needed.aggregation != Aggregation::PassFail) {
            Some(needed) if self.may_give_points() => Err(Fault::new(format!(
                "the subtask {} needs {}, where a test may earn a part of its points, and this format would score that in another way",
                score_group.name, needed.name
            ))),
            _ => Ok(()),
        }
    }
}

impl Blueprint {
    /// Takes in a package's checker, or the comparison that an export wrote it for.
    pub(crate) fn add_checker(&mut self, code: Code, convention: Convention) -> Result<(), Fault> {
        let checker = self.packaged_judge(code, convention)?;
        match stock::comparison_of(&checker.code) {
            Some(comparison) => self.comparison = PerTest::always(comparison.unwrap_or_default()),
            None => {
                self.comparison = PerTest::always(Comparison::default());
                self.checkers.push(checker);
            }
        }
        Ok(())
    }

    pub(crate) fn add_interactor(
        &mut self,
        code: Code,
        convention: Convention,
    ) -> Result<(), Fault> {
        let judge = self.packaged_judge(code, convention)?;
        self.interactor = Some(Interactor { judge, is_live: true, most_passes: 1 });
        Ok(())
    }

    fn packaged_judge(
        &mut self,
        code: Code,
        convention: Convention,
    ) -> Result<OutputChecker, Fault> {
        if !code.path.exists() {
            return Err(Fault::new(format!(
                "{} is missing, so outputs cannot be judged",
                code.name
            )));
        }
        let (code, Calling { convention, arguments }) = adapters::unwrapped(&code)
            .unwrap_or((code, Calling { convention, arguments: Vec::new() }));
        if !arguments.is_empty() {
            let named = vec![(crate::read::name_of(&code.path), arguments.clone())];
            self.checker_arguments = PerTest::always(Arguments { shared: Vec::new(), named });
        }
        Ok(OutputChecker { code, convention, arguments: PerTest::always(arguments) })
    }
}
