//! Learns a rule for each site by experiment, and first which reads are counts. All runs are
//! lenient and seeded.

use hardcase_core::{Fault, Size};

use super::instrumented::InstrumentedValidator;
use super::wire::{Constraint, Kind, Mode, Order, Outcome, Report, Role, Rule, Site, Style};

/// The search for constraints stops after so many runs, or so many that ran out of time.
const MOST_RUNS: usize = 2_500;
const MOST_SLOW_RUNS: usize = 8;
/// A number that may be larger than this is no size, even if it limits others.
const LARGEST_SIZE: i64 = 20_000_000;

pub const LENIENT: Order = Order {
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
    closes: false,
    rules: &[],
    replayed: &[],
};

pub struct Learner<'a> {
    pub(super) instrumented: &'a InstrumentedValidator,
    /// In order of first use. Each has its rule at the same place.
    pub sites: Vec<Site>,
    pub rules: Vec<Rule>,
    /// Whether cases go on until one that is all zeros.
    pub closes: bool,
    /// By site: the keys of those that are read more often when it is high.
    repeated: Vec<Vec<i64>>,
    /// Whether the validator may loop for ever if it goes on past a failed assertion.
    must_halt: bool,
    runs: usize,
    slow_runs: usize,
}

impl<'a> Learner<'a> {
    pub fn study(instrumented: &'a InstrumentedValidator) -> Result<Self, Fault> {
        let (sites, rules, closes, repeated, must_halt, runs, slow_runs) = Default::default();
        let mut this =
            Self { instrumented, sites, rules, closes, repeated, must_halt, runs, slow_runs };
        let endless = this.run(LENIENT, &[])?;
        if endless.outcome == Outcome::TooLarge
            && endless.sites.first().is_some_and(|site| site.visits > 12)
        {
            this.closes = instrumented.run(&Order { closes: true, cases: 1, ..LENIENT })?.outcome
                == Outcome::Accepted;
        }
        // Manners may open the way to sites that had not been reached.
        for _ in 0..3 {
            let known = this.sites.len();
            this.find_roles()?;
            if this.sites.len() == known || !this.find_manners()? {
                break;
            }
        }
        this.find_cases();
        Ok(this)
    }

    pub(super) fn run(&mut self, order: Order<'static>, rules: &[Rule]) -> Result<Report, Fault> {
        let mode = if self.must_halt { Mode::Halting } else { Mode::Lenient };
        let report = self.instrumented.run(&Order { mode, rules, closes: self.closes, ..order })?;
        if report.outcome == Outcome::Slow && report.flaws > 0 && !self.must_halt {
            self.must_halt = true;
            return self.run(order, rules);
        }
        self.runs += 1;
        self.slow_runs += usize::from(report.outcome == Outcome::Slow);
        Ok(report)
    }

    pub(super) fn is_spent(&self) -> bool {
        self.runs > MOST_RUNS || self.is_slow()
    }

    pub(super) fn is_slow(&self) -> bool {
        self.slow_runs > MOST_SLOW_RUNS
    }

    /// Sets each new number low and then high, while all others are small, and sees what grows.
    fn find_roles(&mut self) -> Result<(), Fault> {
        let known = self.rules.clone();
        for (seed, cap) in (1..).zip([12, 12, 12, 12, 4, 2]) {
            let order = Order { seed, cap, cases: cap, ..LENIENT };
            let survey = self.run(order, &known)?;
            if survey.outcome == Outcome::TooLarge && cap > 2 {
                continue;
            }
            for site in survey.sites {
                if self.place_of(site.key).is_none() {
                    let (role, repeated) = self.probe(&site, order, &known)?;
                    self.rules.push(Rule {
                        key: site.key,
                        role,
                        constraint: Constraint::Free,
                        word: 0,
                        other: 0,
                    });
                    self.repeated.push(repeated);
                    self.sites.push(site);
                }
            }
        }
        Ok(())
    }

    /// Its role, and the sites that it repeats.
    fn probe(
        &mut self,
        site: &Site,
        order: Order<'static>,
        rules: &[Rule],
    ) -> Result<(Role, Vec<i64>), Fault> {
        if site.kind != Kind::Integer || site.hi <= 1 || self.is_slow() {
            return Ok((Role::Value, Vec::new()));
        }
        let is_unbounded = site.hi == i64::from(i32::MAX) || site.hi == i64::MAX;
        let ends = [site.lo.max(1), if is_unbounded { 5_000 } else { site.hi }];
        let [low, high] = ends.map(|probe| Order { probed: site.key, probe, ..order });
        let (low, high) = (self.run(low, rules)?, self.run(high, rules)?);
        let visits = |key| low.site(key).map_or(1, |site| site.visits);
        let more = high.sites.iter().filter(|other| other.visits > visits(other.key));
        Ok((role_of(site, ends, &low, &high), more.map(|other| other.key).collect()))
    }

    /// The first count that repeats a count or long text, or a loop to the end of the file around one.
    fn find_cases(&mut self) {
        let is_size = |place: usize| {
            let rule = self.rules[place];
            rule.role == Role::Count || (self.sites[place].longest > 1_000 && rule.other == 0)
        };
        let holds_cases = |&place: &usize| match self.sites[place].kind {
            Kind::Ending => place == 0 && (1..self.sites.len()).any(is_size),
            _ => {
                let mut repeated =
                    self.repeated[place].iter().filter_map(|&key| self.place_of(key));
                is_size(place) && !self.closes && repeated.any(is_size)
            }
        };
        if let Some(place) = (0..self.sites.len()).find(holds_cases) {
            self.rules[place].role = Role::Cases;
        }
    }

    pub(super) fn place_of(&self, key: i64) -> Option<usize> {
        self.sites.iter().position(|site| site.key == key)
    }
}

/// From two runs that differ only in what `site` read: the one or the other of `ends`.
fn role_of(site: &Site, [least, most]: [i64; 2], low: &Report, high: &Report) -> Role {
    let (rise, growth) = (most.saturating_sub(least), high.weight - low.weight);
    // A kind of query has a short range, and may bring a few more values with it.
    let is_a_kind = site.visits > 1 && rise < 7;
    let grew = growth > 1_000 || (rise > 0 && growth > rise.saturating_mul(site.visits.min(2)) / 2);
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
    if is_size && ((broke_down && most > 12) || high.sites.iter().any(follows)) {
        Role::Bound
    } else {
        Role::Value
    }
}
