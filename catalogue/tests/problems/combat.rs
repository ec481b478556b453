use hardcase_catalogue::Combat;
use hardcase_core::{Judgement, Problem, Reader, Rules, Size, Source, Strictness, Subject};
use hardcase_oracles::combat::doubled_score;
use hardcase_problems::combat::{self, Blocks, Creature, Fight};

use crate::standard::{assert_reaches, cases, check, exhaust, parse, refusal};

standard_tests!(Combat);

const SAMPLE: &str = "[[2, 2], [3, 3]]\n[[1, 4], [1, 1], [0, 1]]\n";

fn every_assignment(fight: &Fight) -> impl Iterator<Item = Blocks> {
    let (choices, defenders) = (fight.attackers.len() + 1, fight.defenders.len() as u32);
    (0..choices.pow(defenders)).map(move |code| {
        (0..defenders).map(|it| ((code / choices.pow(it) % choices) as u8).checked_sub(1)).collect()
    })
}

fn blockers(fight: &Fight, blocks: &Blocks, attacker: usize) -> Vec<Creature> {
    let pairs = fight.defenders.iter().zip(blocks);
    pairs.filter(|it| *it.1 == Some(attacker as u8)).map(|it| *it.0).collect()
}

fn assert_often(percent: usize, holds: impl Fn(&Fight) -> bool) {
    let count = cases::<Combat>(Size::Small, 1_000).filter(holds).count();
    assert!(count >= percent * 10, "only {count} of 1000 fights");
}

#[test]
fn the_tiny_domain_is_enumerated_whole() {
    assert_eq!(exhaust::<Combat>(), (12 + 12 * 12) * (6 + 6 * 6 + 6 * 6 * 6));
}

#[test]
fn size_max_reaches_every_limit() {
    assert_reaches::<Combat>(&[
        ("the number of attackers", 16),
        ("the number of defenders", 16),
        ("a power", 0),
        ("a power", 1_000),
        ("a toughness", 1),
        ("a toughness", 1_000),
    ]);
}

#[test]
fn the_samples_have_their_published_scores() {
    let subject = Subject::of::<Combat>();
    let samples = Vec::from_iter(subject.samples());
    assert_eq!(samples.len(), 4);
    for (sample, score) in samples.iter().zip([-1.0, 1.5, -8.5, -3.0]) {
        let fight = &parse::<Combat>(str::from_utf8(&sample.input).unwrap())[0];
        let blocks = Combat::solve(fight);
        assert_eq!(doubled_score(fight, &blocks) as f64 / 2.0, score);
        let account = combat::Combat::explain(fight, &blocks).unwrap();
        assert!(account.ends_with(&format!("score: {score}\n")), "{account}");
    }
}

#[test]
fn an_explanation_tells_every_fate() {
    let fight = &parse::<Combat>("[[2, 2], [3, 3], [1, 1]]\n[[1, 4], [1, 1], [0, 1]]\n")[0];
    assert_eq!(
        combat::Combat::explain(fight, &vec![Some(0), Some(0), Some(1)]).unwrap(),
        "attacker 0 (2/2) dies
  defender 0 (1/4) blocks it and survives
  defender 1 (1/1) blocks it and dies
attacker 1 (3/3) survives
  defender 2 (0/1) blocks it and dies
attacker 2 (1/1) is not blocked and deals 1
damage to the player: 1
score: -3.5
"
    );
}

#[test]
fn ganging_up_is_often_needed() {
    assert_often(25, |fight| {
        let best = doubled_score(fight, &Combat::solve(fight));
        every_assignment(fight)
            .filter(|it| (0..fight.attackers.len()).all(|a| blockers(fight, it, a).len() < 2))
            .all(|blocks| doubled_score(fight, &blocks) < best)
    });
}

#[test]
fn half_a_point_often_decides() {
    assert_often(10, |fight| {
        let best = doubled_score(fight, &Combat::solve(fight));
        every_assignment(fight).any(|blocks| doubled_score(fight, &blocks) == best - 1)
    });
}

#[test]
fn greedy_splits_often_fall_short_in_the_knapsack_family() {
    let family = Combat::FAMILIES.iter().find(|it| it.name == "knapsack").unwrap();
    let orders: [fn(&Creature) -> i32; 3] = [
        |it| it.toughness.into(),
        |it| -it.worth(),
        |it| -it.worth() * 100_000 / i32::from(it.toughness),
    ];
    for order in orders {
        let falls_short = |&seed: &u64| {
            let fight = (family.generate)(&mut Source::random(seed, Size::Medium)).unwrap();
            let blocks = Combat::solve(&fight);
            fight.attackers.iter().enumerate().any(|(index, attacker)| {
                let mut gang = blockers(&fight, &blocks, index);
                gang.sort_by_key(order);
                let killed = |chosen: u32| {
                    let mut left = attacker.power;
                    let tried = gang.iter().enumerate().filter(|it| chosen >> it.0 & 1 == 1);
                    let dead = tried.filter(|(_, it)| {
                        left.checked_sub(it.toughness).map(|rest| left = rest).is_some()
                    });
                    dead.map(|(_, it)| it.worth()).sum::<i32>()
                };
                (0..1 << gang.len()).any(|chosen| killed(chosen) > killed(u32::MAX))
            })
        };
        let count = (0..200).filter(falls_short).count();
        assert!(count >= 10, "only {count} of 200 fights");
    }
}

#[test]
fn the_checker_accepts_exactly_the_best_blocks() {
    let judge = combat::Combat::CHECKER.unwrap();
    let text = |blocks: &Blocks| {
        let pairs = blocks.iter().enumerate().rev();
        String::from_iter(pairs.filter_map(|(index, it)| Some(format!("[{index}, {}]\n", (*it)?))))
    };
    for fight in cases::<Combat>(Size::Small, 300) {
        let (fights, best) = (std::slice::from_ref(&fight), Combat::oracle(&fight));
        let (reference, score) = (text(&best), doubled_score(&fight, &best));
        for blocks in every_assignment(&fight) {
            let output = text(&blocks);
            let forwards = judge(fights, output.as_bytes(), reference.as_bytes());
            let backwards = judge(fights, reference.as_bytes(), output.as_bytes());
            match (doubled_score(&fight, &blocks) == score, forwards, backwards) {
                (true, Judgement::Right, Judgement::Right) => {}
                (false, Judgement::Wrong(_), Judgement::BadReference(_)) => {}
                other => panic!("{other:?} for {blocks:?} in {fight:?}"),
            }
        }
    }
}

#[test]
fn the_checker_takes_any_punctuation() {
    for output in ["0 0 1 0 2 1", "[[2,1],[0,0],[1,0]]", "0->0; 1-0\r\n{2: 1}.", "(0, 0)(1, 0)2--1"]
    {
        assert_eq!(check::<Combat>(SAMPLE, output), Judgement::Right, "{output}");
    }
    assert_eq!(check::<Combat>("[[2, 2]]\n[[1, 1]]\n", "[]\n"), Judgement::Right);
}

#[test]
fn the_checker_says_why_it_refuses() {
    let outputs: [(&[u8], &str); 9] = [
        (b"[0, 0]\n[1, 0]\n", "the blocks score -1.5, but the best score is -1"),
        (b"[0, 0]\n[1, 0]\n[2, 1]\n[1, 0]\n", "defender 1 blocks twice"),
        (b"[0, 0]\n[1, 0]\n[2]\n", "expected the attacker that defender 2 blocks"),
        (b"0 0 1 0 2 1 done", "expected a number or punctuation, found `d`"),
        (b"0 0 1 0 2 1\xFF", "expected a number or punctuation"),
        (b"0 0 1 0 2 1\0", "expected a number or punctuation"),
        (b"[3, 0]", "expected a defender, an integer from 0 to 2, found `3`"),
        (b"[0, 2]", "expected an attacker, an integer from 0 to 1, found `2`"),
        (b"[0, 0] [1, 0] [2, -1]", "expected an attacker, an integer from 0 to 1, found `-1`"),
    ];
    for (output, reason) in outputs {
        let judgement = check::<Combat>(SAMPLE, output);
        assert!(
            matches!(&judgement, Judgement::Wrong(why) if why.contains(reason)),
            "{judgement:?}"
        );
    }
}

#[test]
fn spaces_may_stand_anywhere() {
    let text = b" [ [ 2 ,\t2 ] ,[3,3] ] \r\n\r\n[[1,4],[1,1],  [0 , 1]]";
    let fight = combat::Combat::read(&mut Reader::new(text, Strictness::Lenient)).unwrap();
    assert_eq!(fight, parse::<Combat>(SAMPLE)[0]);
}

#[test]
fn an_empty_side_is_answered_with_a_warning() {
    for text in ["[]\n[[1, 1]]\n", "[[1, 1]]\n[]\n"] {
        let mut input = Reader::new(text.as_bytes(), Strictness::Strict);
        combat::Combat::read(&mut input).unwrap();
        assert_eq!(input.finish().unwrap().len(), 1);
        assert_eq!(check::<Combat>(text, ""), Judgement::Right);
        assert!(matches!(check::<Combat>(text, "[0, 0]"), Judgement::Wrong(_)));
    }
}

#[test]
fn the_largest_values_do_not_overflow() {
    let side = vec![Creature { power: 1_000, toughness: 1_000 }; 16];
    let fight = Fight { attackers: side.clone(), defenders: side };
    assert_eq!(combat::doubled_score(&fight, &Combat::solve(&fight)), 0);
}

#[test]
fn errors_point_at_the_character() {
    let crowd = format!("[{}[1, 1]]\n[]\n", "[1, 1], ".repeat(16));
    for (text, error) in [
        ("[[1, 0]]\n[]\n", "line 1, column 6: expected a toughness, an integer from 1 to 1000"),
        ("[]\n[[1001, 1]]\n", "line 2, column 3: expected a power, an integer from 0 to 1000"),
        ("[[1 1]]\n[]\n", "line 1, column 5: expected `,`, found `1`"),
        ("[[1, 1],]\n[]\n", "line 1, column 9: expected `[`, found `]`"),
        ("[[1, 1]]]\n[]\n", "line 1, column 9: expected the end of the line, found `]`"),
        (&crowd, "line 1, column 128: expected `]`, as a side has at most 16 creatures"),
    ] {
        let found = refusal::<Combat>(text);
        assert!(found.starts_with(error), "{found}");
    }
}
