//! Validators that are programs need not see an input on which all agree. A sample of a source's
//! draws shows how many of them are valid, and only that share of the others is counted.

use std::ops::RangeInclusive;
use std::sync::Mutex;
use std::time::Duration;

use hardcase_core::lock;

/// This many are validated first, or fewer if that takes this long. Then as many as take this share of the time.
const FIRST_SAMPLE: RangeInclusive<u64> = 3..=24;
const FIRST_TIME: Duration = Duration::from_millis(100);
const SAMPLE_TIME: f64 = 0.05;
/// Below this, drawing again until an input is valid makes a better search.
const LEAST_VALID: f64 = 0.6;
/// An invalid input may cost a program its whole time limit.
const MOST_WASTE: f64 = 0.4;
const FORGIVEN: Duration = Duration::from_millis(60);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Checked {
    Yes,
    /// The validators accept it, though it was drawn without them.
    Sampled,
    /// They are to see it only if something fails on it.
    No {
        is_counted: bool,
    },
}

#[derive(Default)]
struct Counts {
    sampled: u64,
    valid: u64,
    sample_time: Duration,
    wasted: Duration,
    /// The valid inputs that are expected among those not yet counted.
    owed: f64,
}

#[derive(Default)]
pub(super) struct Sample(Mutex<Counts>);

impl Counts {
    /// The sample's, or what the first sample is still to reach.
    fn size(&self) -> u64 {
        let is_slow = self.sample_time >= FIRST_TIME;
        self.sampled.max(if is_slow { *FIRST_SAMPLE.start() } else { *FIRST_SAMPLE.end() })
    }
    fn valid_share(&self) -> f64 {
        self.valid as f64 / self.sampled.max(1) as f64
    }
}

impl Sample {
    /// `spent` is all the time that the source has had.
    pub(super) fn is_worth_it(&self, spent: Duration) -> bool {
        let counts = lock(&self.0);
        let invalid = (counts.sampled - counts.valid) as f64;
        invalid <= (1.0 - LEAST_VALID) * counts.size() as f64
            && counts.wasted <= FORGIVEN + spent.mul_f64(MOST_WASTE)
    }

    pub(super) fn is_due(&self, spent: Duration) -> bool {
        let counts = lock(&self.0);
        counts.sampled < counts.size() || counts.sample_time < spent.mul_f64(SAMPLE_TIME)
    }

    pub(super) fn note(&self, is_valid: bool, time: Duration) {
        let mut counts = lock(&self.0);
        counts.sampled += 1;
        counts.valid += u64::from(is_valid);
        counts.sample_time += time;
    }

    pub(super) fn note_waste(&self, time: Duration) {
        lock(&self.0).wasted += time;
    }

    pub(super) fn spare(&self) -> Checked {
        let mut counts = lock(&self.0);
        counts.owed += counts.valid_share();
        let is_counted = counts.owed >= 1.0;
        counts.owed = counts.owed.fract();
        Checked::No { is_counted }
    }
}

#[test]
fn unseen_draws_count_as_far_as_the_sample_was_valid() {
    let sample = Sample::default();
    (0..32).for_each(|turn| sample.note(turn % 4 != 0, Duration::ZERO));
    let counted = (0..1000).filter(|_| sample.spare() == Checked::No { is_counted: true });
    assert_eq!(counted.count(), 750);
    assert!(sample.is_worth_it(Duration::ZERO));
    (0..32).for_each(|_| sample.note(false, Duration::ZERO));
    assert!(!sample.is_worth_it(Duration::ZERO));
}

#[test]
fn a_slow_validator_gives_a_smaller_first_sample() {
    let asked = |time| {
        let sample = Sample::default();
        (0..)
            .take_while(|_| sample.is_due(Duration::ZERO))
            .inspect(|_| sample.note(true, time))
            .count()
    };
    assert_eq!([Duration::ZERO, FIRST_TIME].map(asked), [24, 3]);
}
