//! Searches for the constraints under which a validator's assertions hold.

use hardcase_core::Fault;

use super::learn::{LENIENT, Learner};
use super::wire::{Constraint, Kind, Order, Outcome, Role, Rule, Style};

/// What a run costs that did not reach the end, against about 2 for a broken promise.
const BREAKDOWN: f64 = 100.0;
/// What a constraint must gain, or luck would choose it.
const MARGIN: f64 = 0.5;

/// The runs that constraints are scored on, as style and cap. Extreme values break the most promises.
/// The last is so small that chance may pass it, and also that nothing may.
const EXAMS: [(Style, i64); 6] = [
    (Style::Even, 24),
    (Style::Smallest, 9),
    (Style::Largest, 9),
    (Style::Biased, 12),
    (Style::Even, 12),
    (Style::Even, 4),
];

/// The kinds of sweep over the sites, each for when those before it gain nothing.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Sweep {
    /// One of the commonest constraints must mend some assertion for good.
    Common,
    /// The same for any constraint.
    Single,
    /// The same, but for all sites that look alike at once.
    Twins,
    AnyGain,
}

#[derive(Default)]
struct Score {
    /// By exam.
    costs: Vec<f64>,
    /// A bit for each assertion that failed in any of them.
    broken: u64,
    /// The places of the sites read just before a flaw.
    suspects: Vec<usize>,
}

impl Score {
    fn total(&self) -> f64 {
        self.costs.iter().sum()
    }

    fn will_do(&self) -> bool {
        self.costs[..EXAMS.len() - 1].iter().all(|&cost| cost == 0.0)
    }
}

impl Learner<'_> {
    /// Returns whether anything changed.
    pub(super) fn find_manners(&mut self) -> Result<bool, Fault> {
        let before = self.rules.clone();
        let mut best = self.score(&before, |_| true)?.unwrap_or_default();
        loop {
            let at_start = best.total();
            for sweep in [Sweep::Common, Sweep::Single, Sweep::Twins, Sweep::AnyGain] {
                if best.total() == at_start {
                    self.sweep(sweep, &mut best)?;
                }
            }
            if best.total() == at_start {
                break;
            }
        }
        self.widen(best.total())?;
        Ok(self.rules != before)
    }

    fn sweep(&mut self, sweep: Sweep, best: &mut Score) -> Result<(), Fault> {
        let mut untried = Vec::from_iter(0..self.sites.len());
        while let Some(place) = self.next_suspect(best, &untried) {
            let group = if sweep == Sweep::Twins { self.twins(place) } else { vec![place] };
            untried.retain(|other| !group.contains(other));
            if group.len() > 1 || sweep != Sweep::Twins {
                self.improve(&group, sweep, best)?;
            }
        }
        Ok(())
    }

    fn twins(&self, place: usize) -> Vec<usize> {
        let looks = |place: usize| {
            let site = &self.sites[place];
            (site.kind, site.lo, site.hi, site.visits > 1, self.rules[place].role)
        };
        (0..self.sites.len()).filter(|&other| looks(other) == looks(place)).collect()
    }

    fn improve(&mut self, group: &[usize], sweep: Sweep, best: &mut Score) -> Result<(), Fault> {
        let settled = self.rules.clone();
        let mut candidates = self.candidates(group[0]);
        if sweep == Sweep::Common && matches!(self.sites[group[0]].kind, Kind::Integer | Kind::Real)
        {
            candidates.retain(|rule| is_common(rule.constraint));
        }
        for candidate in candidates {
            if best.will_do() || self.is_spent() {
                break;
            }
            let rules = self.with_rule(&settled, group, candidate);
            let is_promising = |score: &Score| {
                let rival = &best.costs[..score.costs.len()];
                // It has two of the exams that now fail to show a gain in.
                let is_early = rival.iter().filter(|&&cost| cost > 0.0).count() < 2;
                // A failure in the last exam may be past mending.
                let mends = best.broken & !score.broken != 0 || score.costs.len() == EXAMS.len();
                score.total() < best.total() - MARGIN
                    && (is_early || score.total() < rival.iter().sum())
                    && (mends || sweep == Sweep::AnyGain)
            };
            if rules != self.rules
                && let Some(score) = self.score(&rules, is_promising)?
            {
                (*best, self.rules) = (score, rules);
            }
        }
        Ok(())
    }

    /// An early guess may have only hidden a flaw that a later one mended.
    fn widen(&mut self, cost: f64) -> Result<(), Fault> {
        for place in 0..self.rules.len() {
            let now = self.rules[place];
            let is_number = matches!(self.sites[place].kind, Kind::Integer | Kind::Real);
            if now.constraint == Constraint::Free
                || !(is_number || now.constraint == Constraint::Tally)
            {
                continue;
            }
            for wider in self.candidates(place).into_iter().take_while(|&rule| rule != now) {
                if self.is_slow() || (self.is_spent() && wider.constraint != Constraint::Free) {
                    break;
                }
                let rules = self.with_rule(&self.rules, &[place], wider);
                if self.score(&rules, |score| score.total() < cost + MARGIN)?.is_some() {
                    self.rules = rules;
                    break;
                }
            }
        }
        Ok(())
    }

    /// Text, values and then counts: the nearest before a flaw, and the first of a pair before the
    /// second.
    fn next_suspect(&self, score: &Score, untried: &[usize]) -> Option<usize> {
        let distance = |place: usize| {
            let gaps = score.suspects.iter().filter_map(|suspect| suspect.checked_sub(place));
            gaps.map(|gap| if gap < 2 { 1 - gap } else { gap }).min().unwrap_or(usize::MAX)
        };
        untried.iter().copied().min_by_key(|&place| {
            let is_text = matches!(self.sites[place].kind, Kind::Unpatterned | Kind::Letter);
            let counts =
                self.rules[place].role != Role::Value || self.sites[place].kind == Kind::Ending;
            (!is_text, counts, if is_text { 0 } else { distance(place) })
        })
    }

    /// A number that gives the length of some text is a count.
    fn with_rule(&self, rules: &[Rule], group: &[usize], rule: Rule) -> Vec<Rule> {
        let mut rules = rules.to_vec();
        for &place in group {
            rules[place] = Rule { key: rules[place].key, role: rules[place].role, ..rule };
        }
        let is_text = matches!(self.sites[group[0]].kind, Kind::Patterned | Kind::Unpatterned);
        if let Some(length) = self.place_of(rule.other).filter(|_| is_text) {
            rules[length].role = Role::Count;
        }
        rules
    }

    /// The rules to try for a site, the least narrow first.
    fn candidates(&self, place: usize) -> Vec<Rule> {
        use Constraint::*;
        let (site, now) = (&self.sites[place], self.rules[place]);
        let rule = |constraint, word, other| Rule { constraint, word, other, ..now };
        let plain = |constraints: &[Constraint]| {
            Vec::from_iter(constraints.iter().map(|&constraint| rule(constraint, 0, 0)))
        };
        let numbers = (0..place).rev().filter(|&other| self.sites[other].kind == Kind::Integer);
        let near = |&(rank, other): &(usize, usize)| {
            rank < 2 || self.rules[other].role != Role::Value || self.sites[other].visits == 1
        };
        let others =
            numbers.enumerate().filter(near).map(|(_, other)| self.sites[other].key).take(4);
        let of_any_length = |rules: Vec<Rule>| {
            let lengths = [0].into_iter().chain(others.clone());
            Vec::from_iter(
                lengths.flat_map(|other| rules.iter().map(move |&rule| Rule { other, ..rule })),
            )
        };
        let mut alphabets = plain(&[Free, Upper, Signed, Natural, Digits]);
        alphabets.extend([
            rule(Letters, 1, 0),
            rule(Letters, 0, 0),
            rule(Binary, 0, 0),
            rule(Balanced, 0, 0),
        ]);
        let words = 2..self.instrumented.vocabulary.len();
        match site.kind {
            Kind::Integer | Kind::Real => {
                let is_unbounded = site.hi == i64::from(i32::MAX) || site.hi == i64::MAX;
                // A count could hide flaws by making less.
                let is_listed = site.visits > 1 && now.role == Role::Value;
                let mut all = plain(&[Free, NotZero, NotTop]);
                all.extend(plain(if is_unbounded { &[Billion, UpTo1e5, Hundred] } else { &[] }));
                let is_a_kind = is_listed && site.hi.abs_diff(site.lo) < 7;
                all.extend(plain(if is_a_kind { &[Least, Most] } else { &[] }));
                all.extend(plain(&[NotNext, NotAboveNext, BelowNext]));
                all.extend(plain(&[NotAboveSecond, BelowSecond]));
                let limits = [AtMostOther, BelowOther, AtLeastOther];
                all.extend(
                    others
                        .clone()
                        .flat_map(|other| limits.map(|constraint| rule(constraint, 0, other))),
                );
                if is_listed {
                    all.extend(plain(&[
                        Pairs, Simple, Distinct, Rising, Increasing, Forward, Tree, TreeDown,
                        TreeUp,
                    ]));
                    all.extend(plain(&[Parent, Falling, Decreasing, Convex, Concave]));
                }
                all.extend(plain(&[Odd, Double, Prime, PowerOfTwo, UpTo1e5, Hundred]));
                all.extend(plain(if site.visits > 1 { &[Index] } else { &[] }));
                all.extend(plain(if is_listed { &[Constant, Least, Most] } else { &[] }));
                all
            }
            Kind::Patterned => {
                [of_any_length(plain(&[Free, Balanced])), plain(&[Distinct, Least, Most])].concat()
            }
            Kind::Unpatterned => {
                let of_free_length = alphabets.len();
                let mut all = of_any_length(alphabets);
                all.splice(of_free_length..of_free_length, plain(&[Billion, UpTo1e5, Tally]));
                all.push(rule(Distinct, 0, 0));
                all.extend((!words.is_empty()).then(|| rule(Words, 0, 0)));
                all.extend(words.flat_map(|word| [rule(Letters, word, 0), rule(Spelt, word, 0)]));
                all
            }
            Kind::Letter => {
                alphabets.extend(words.map(|word| rule(Letters, word, 0)).chain(plain(&[Blank])));
                alphabets
            }
            Kind::Ending => plain(&[NotZero, Least, Most]),
        }
    }

    /// `None` as soon as the costs so far are not promising.
    fn score(
        &mut self,
        rules: &[Rule],
        is_promising: impl Fn(&Score) -> bool,
    ) -> Result<Option<Score>, Fault> {
        let mut score = Score::default();
        // No probe has shown that such a token is not a count.
        let guesses_a_value = self.sites.iter().zip(rules).any(|(site, rule)| {
            site.kind == Kind::Unpatterned
                && matches!(rule.constraint, Constraint::Billion | Constraint::UpTo1e5)
        });
        for (seed, (style, cap)) in (1..).zip(EXAMS) {
            let order = Order { seed, style, cap, cases: 3, unknown: Role::Value, ..LENIENT };
            let report = self.run(order, rules)?;
            let mut cost = f64::from(report.broken.count_ones()) + (report.flaws as f64).ln_1p();
            score.broken |= report.broken;
            let is_excused = report.outcome == Outcome::TooLarge && !guesses_a_value;
            if report.outcome != Outcome::Accepted && !is_excused {
                score.broken |= 1;
                cost +=
                    BREAKDOWN / ((2.0 + report.weight as f64).log2() + report.sites.len() as f64);
            }
            let blamed = report.sites.get(report.blamed).filter(|_| cost > 0.0);
            score.suspects.extend(blamed.and_then(|site| self.place_of(site.key)));
            score.costs.push(cost);
            if !is_promising(&score) {
                return Ok(None);
            }
        }
        Ok(Some(score))
    }
}

fn is_common(constraint: Constraint) -> bool {
    use Constraint::*;
    matches!(
        constraint,
        NotZero | NotTop | NotNext | NotAboveNext | BelowNext | NotAboveSecond | BelowSecond
    ) || matches!(constraint, Billion | Pairs | Simple | Distinct | Rising | Increasing | Tree)
}
