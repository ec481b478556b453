//! Learns a rule for each site by experiment: which reads are counts, and which manners keep the
//! validator's promises. All runs are lenient and seeded.

use hardcase_core::{Fault, Size};

use super::turned::Turned;
use super::wire::{Kind, Manner, Mode, Order, Outcome, Report, Role, Rule, Site, Style};

/// The search for manners stops after so many runs, or so many that ran out of time.
const MOST_RUNS: usize = 1_500;
const MOST_SLOW_RUNS: usize = 8;
/// A number that may be larger than this is no size, even if it limits others.
const LARGEST_SIZE: i64 = 20_000_000;
/// What a run costs that did not reach the end, against 1 for each failed assertion.
const BREAKDOWN: f64 = 200.0;

const LENIENT: Order = Order {
    seed: 0,
    mode: Mode::Lenient,
    style: Style::Even,
    size: Size::Medium,
    cap: 12,
    cases: 12,
    budget: 20_000,
    tries: 1,
    milliseconds: 300,
    probed: 0,
    probe: 0,
    unknown: Role::Count,
    rules: &[],
    replayed: &[],
};

/// The runs that manners are scored on, as style and cap. Extreme values break the most promises.
const EXAMS: [(Style, i64); 6] = [
    (Style::Even, 24),
    (Style::Smallest, 9),
    (Style::Largest, 9),
    (Style::Biased, 12),
    (Style::Even, 12),
    (Style::Even, 4),
];

pub struct Learner<'a> {
    turned: &'a Turned,
    /// In order of first use. Each has its rule at the same place.
    pub sites: Vec<Site>,
    pub rules: Vec<Rule>,
    runs: usize,
    slow_runs: usize,
}

struct Score {
    cost: f64,
    /// The keys of the sites read just before a flaw.
    suspects: Vec<i64>,
}

impl<'a> Learner<'a> {
    pub fn study(turned: &'a Turned) -> Result<Self, Fault> {
        let mut this = Self { turned, sites: vec![], rules: vec![], runs: 0, slow_runs: 0 };
        // Manners may open the way to sites that had not been reached.
        for _ in 0..3 {
            let known = this.sites.len();
            this.find_roles()?;
            if this.sites.len() == known || !this.find_manners()? {
                break;
            }
        }
        Ok(this)
    }

    fn run(&mut self, order: Order<'static>, rules: &[Rule]) -> Result<Report, Fault> {
        let report = self.turned.run(&Order { rules, ..order })?;
        self.runs += 1;
        self.slow_runs += usize::from(report.outcome == Outcome::Slow);
        Ok(report)
    }

    fn is_spent(&self) -> bool {
        self.runs > MOST_RUNS || self.slow_runs > MOST_SLOW_RUNS
    }

    /// Sets each new number low and then high, while all others are small, and sees what grows.
    fn find_roles(&mut self) -> Result<(), Fault> {
        let known = self.rules.clone();
        let mut repeats = Vec::new();
        for (seed, cap) in (1..).zip([12, 12, 12, 12, 4, 2]) {
            let order = Order { seed, cap, cases: cap, ..LENIENT };
            let survey = self.run(order, &known)?;
            if survey.outcome == Outcome::TooLarge && cap > 2 {
                continue;
            }
            for site in survey.sites {
                if self.place_of(site.key).is_some() {
                    continue;
                }
                let (mut role, mut repeated) = (Role::Value, Vec::new());
                if site.kind == Kind::Integer && site.hi > 1 && self.slow_runs <= MOST_SLOW_RUNS {
                    let is_unbounded = site.hi == i64::from(i32::MAX) || site.hi == i64::MAX;
                    let ends = [site.lo.max(1), if is_unbounded { 5_000 } else { site.hi }];
                    let [low, high] = ends.map(|probe| Order { probed: site.key, probe, ..order });
                    let (low, high) = (self.run(low, &known)?, self.run(high, &known)?);
                    role = role_of(&site, ends, &low, &high);
                    let visits = |key| low.site(key).map_or(1, |site| site.visits);
                    let more = high.sites.iter().filter(|other| other.visits > visits(other.key));
                    repeated.extend(more.map(|other| other.key));
                }
                repeats.push((self.rules.len(), repeated));
                let (key, manner) = (site.key, Manner::Free);
                self.rules.push(Rule { key, role, manner, word: 0, other: 0 });
                self.sites.push(site);
            }
        }
        self.find_cases(&repeats);
        Ok(())
    }

    /// The first count that repeats another count, or a loop to the end of the file around one.
    fn find_cases(&mut self, repeats: &[(usize, Vec<i64>)]) {
        let is_size =
            |place: usize| self.rules[place].role == Role::Count || self.sites[place].stretches;
        let holds_cases = |(place, repeated): &&(usize, Vec<i64>)| match self.sites[*place].kind {
            Kind::Ending => *place == 0 && (1..self.sites.len()).any(is_size),
            _ => {
                is_size(*place)
                    && repeated.iter().filter_map(|&key| self.place_of(key)).any(is_size)
            }
        };
        let first = repeats.iter().find(holds_cases);
        if let Some(&(place, _)) =
            first.filter(|_| self.rules.iter().all(|rule| rule.role != Role::Cases))
        {
            self.rules[place].role = Role::Cases;
        }
    }

    fn place_of(&self, key: i64) -> Option<usize> {
        self.sites.iter().position(|site| site.key == key)
    }

    /// Climbs, one site at a time. Returns whether anything changed.
    fn find_manners(&mut self) -> Result<bool, Fault> {
        let before = self.rules.clone();
        let mut best = self.score(&before, f64::MAX)?;
        let mut is_tried = vec![false; self.sites.len()];
        let mut at_last_sweep = best.cost;
        while best.cost > 0.0 && !self.is_spent() {
            let Some(place) = self.next_suspect(&best, &is_tried) else {
                if best.cost == at_last_sweep {
                    break;
                }
                at_last_sweep = best.cost;
                is_tried.fill(false);
                continue;
            };
            is_tried[place] = true;
            let settled = self.rules.clone();
            for candidate in self.candidates(place) {
                if best.cost == 0.0 || self.is_spent() {
                    break;
                }
                let rules = self.with_rule(&settled, place, candidate);
                // A narrower manner must be clearly better, or luck would choose it.
                let bar = if self.rules == settled { 0.97 } else { 0.85 } * best.cost;
                let score = self.score(&rules, bar)?;
                if score.cost < bar {
                    (best, self.rules) = (score, rules);
                }
            }
        }
        self.drop_needless_manners(best.cost)?;
        Ok(self.rules != before)
    }

    /// An early guess may have only hidden a flaw that a later one mended.
    fn drop_needless_manners(&mut self, cost: f64) -> Result<(), Fault> {
        for place in 0..self.rules.len() {
            if self.rules[place].manner != Manner::Free && self.slow_runs <= MOST_SLOW_RUNS {
                let mut rules = self.rules.clone();
                rules[place].manner = Manner::Free;
                if self.score(&rules, cost + 0.01)?.cost <= cost {
                    self.rules = rules;
                }
            }
        }
        Ok(())
    }

    /// Text first, and then the numbers nearest before a flaw, the first of a pair before the second.
    fn next_suspect(&self, score: &Score, is_tried: &[bool]) -> Option<usize> {
        let suspects: Vec<_> =
            score.suspects.iter().filter_map(|&key| self.place_of(key)).collect();
        let distance = |place: usize| {
            let gaps = suspects.iter().filter_map(|suspect| suspect.checked_sub(place));
            gaps.map(|gap| if gap < 2 { 1 - gap } else { gap }).min().unwrap_or(usize::MAX)
        };
        let untried = (0..self.sites.len()).filter(|&place| !is_tried[place]);
        untried.min_by_key(|&place| {
            let is_text = matches!(self.sites[place].kind, Kind::Unpatterned | Kind::Letter);
            (!is_text, if is_text { 0 } else { distance(place) })
        })
    }

    /// A number that gives the length of some text is a count.
    fn with_rule(&self, rules: &[Rule], place: usize, rule: Rule) -> Vec<Rule> {
        let mut rules = rules.to_vec();
        rules[place] = rule;
        let other = self.place_of(rule.other).filter(|_| self.sites[place].kind != Kind::Integer);
        if let Some(other) = other.filter(|&other| rules[other].role != Role::Cases) {
            rules[other].role = Role::Count;
        }
        rules
    }

    /// The rules to try for a site, the least narrow first.
    fn candidates(&self, place: usize) -> Vec<Rule> {
        use Manner::*;
        let (site, now) = (&self.sites[place], self.rules[place]);
        let rule = |manner, word, other| Rule { manner, word, other, ..now };
        let plain =
            |manners: &[Manner]| Vec::from_iter(manners.iter().map(|&manner| rule(manner, 0, 0)));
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
        let words = 2..self.turned.vocabulary.len();
        let mut all = match site.kind {
            Kind::Integer | Kind::Real => {
                let mut all = plain(&[NotZero, NotTop, Differs, NotAboveNext, BelowNext]);
                all.extend(plain(&[NotAboveSecond, BelowSecond]));
                let limits = [AtMostOther, BelowOther, AtLeastOther];
                all.extend(
                    others.clone().flat_map(|other| limits.map(|manner| rule(manner, 0, other))),
                );
                if site.visits > 1 {
                    all.extend(plain(&[
                        Pairs, Simple, Distinct, Forward, Tree, TreeDown, TreeUp, Parent,
                    ]));
                    all.extend(plain(&[
                        Rising, Increasing, Falling, Decreasing, Convex, Concave, Index,
                    ]));
                }
                all.extend(plain(&[Odd, Double, Prime, PowerOfTwo, Billion, Lakh, Hundred]));
                all.extend(plain(if site.visits > 1 { &[Constant, Least, Most] } else { &[] }));
                all
            }
            Kind::Patterned => of_any_length(plain(&[Free, Balanced])),
            Kind::Unpatterned => {
                let mut all = of_any_length(alphabets);
                all.extend((!words.is_empty()).then(|| rule(Words, 0, 0)));
                all.extend(words.flat_map(|word| [rule(Letters, word, 0), rule(Spelt, word, 0)]));
                all
            }
            Kind::Letter => {
                alphabets.extend(words.map(|word| rule(Letters, word, 0)).chain(plain(&[Blank])));
                alphabets
            }
            Kind::Ending => plain(&[NotZero, Least, Most]),
        };
        all.retain(|&rule| rule != now);
        all
    }

    /// Stops as soon as the cost reaches `bar`.
    fn score(&mut self, rules: &[Rule], bar: f64) -> Result<Score, Fault> {
        let mut score = Score { cost: 0.0, suspects: Vec::new() };
        for (seed, (style, cap)) in (1..).zip(EXAMS) {
            let order =
                Order { seed, style, cap, cases: cap.min(5), unknown: Role::Value, ..LENIENT };
            let report = self.run(order, rules)?;
            if !report.is_valid() && report.outcome != Outcome::TooLarge {
                let progress = (2.0 + report.weight as f64).log2() + report.sites.len() as f64;
                let breakdown = if report.outcome == Outcome::Accepted { 0.0 } else { BREAKDOWN };
                score.cost += 1.0 + (report.flaws as f64).sqrt() + breakdown / progress;
                score.suspects.extend(report.sites.get(report.blamed).map(|site| site.key));
            }
            if score.cost >= bar {
                break;
            }
        }
        Ok(score)
    }
}

/// From two runs that differ only in what `site` read: the one or the other of `ends`.
fn role_of(site: &Site, [least, most]: [i64; 2], low: &Report, high: &Report) -> Role {
    let (rise, growth) = (most.saturating_sub(least), high.weight - low.weight);
    // A kind of query has a short range, and may bring a few more values with it.
    let is_a_kind = site.visits > 1 && rise < 7;
    let grew =
        growth > 1_000 || (rise > 0 && growth >= rise.saturating_mul(site.visits.min(2)) / 2 + 1);
    if !is_a_kind
        && (grew || (high.outcome == Outcome::TooLarge && low.outcome != Outcome::TooLarge))
    {
        return Role::Count;
    }
    let follows = |other: &Site| {
        other.hi.abs_diff(most) <= 1
            && low.site(other.key).is_none_or(|before| before.hi < other.hi)
    };
    let broke_down =
        high.outcome != Outcome::Accepted && (low.outcome == Outcome::Accepted || site.visits == 1);
    let is_size = (site.visits == 1 || most > 50) && most <= LARGEST_SIZE && site.lo >= 0;
    if is_size && (broke_down || high.sites.iter().any(follows)) {
        Role::Bound
    } else {
        Role::Value
    }
}
