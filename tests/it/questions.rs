//! `together`, `until` and `given`, each against a rule that spells it out and is enumerated.

use std::collections::BTreeMap;

use dreadrule::*;
use num_bigint::BigUint;

use crate::odds::oracle::{check_exact, check_simulated};
use crate::odds::programs::Writer;

const TESTS: [&str; 6] = [
    "not has hex",
    "not has mark and not has ward",
    "count(party, has hex) == 0",
    "tally > 1",
    "tide + gold > 0",
    "bonus(save) == 0",
];
/// Stands for `none` in a rule's result.
const NEVER: i64 = 999 * 3600;

/// Random rules with a question, and a test to ask about. `PROGRAMS=5000` tries more.
fn cases() -> impl Iterator<Item = (String, Question, &'static str)> {
    let count = std::env::var("PROGRAMS").map_or(60, |count| count.parse().unwrap());
    (0..count).map(|seed: u64| {
        let mut writer = Writer::new(seed, seed % 2 == 1);
        (writer.rules(), writer.question(), TESTS[seed as usize / 2 % TESTS.len()])
    })
}

fn ways(odds: &Odds, view: impl Fn(&Outcome) -> Option<Outcome>) -> BTreeMap<Outcome, BigUint> {
    let mut all = BTreeMap::<Outcome, BigUint>::new();
    for chance in odds.chances() {
        if let Some(seen) = view(chance.outcome) {
            *all.entry(seen).or_default() += chance.ways;
        }
    }
    all
}

fn assert_proportional([found, expected]: [BTreeMap<Outcome, BigUint>; 2], about: &str) {
    let scaled = |own: &BTreeMap<Outcome, BigUint>, other: &BTreeMap<Outcome, BigUint>| {
        let total: BigUint = other.values().sum();
        Vec::from_iter(own.iter().map(|(outcome, ways)| (outcome.clone(), ways * &total)))
    };
    assert_eq!(scaled(&found, &expected), scaled(&expected, &found), "{about}");
}

/// Checks `asked` against the rule `by_hand`, if the rules load and that can be enumerated.
fn agrees(text: &str, asked: &Question) -> bool {
    let Ok(rules) = Rules::from_text(text) else { return false };
    let (game, about) = (Game::new(&rules), format!("{asked:?}\n{text}"));
    let call = Call { what: "by_hand".into(), times: 1, ..asked.call.clone() };
    let by_hand = Question { of: asked.of.clone(), ..Question::new(call) };
    if !check_exact(&game, &by_hand, 64, &about) {
        return false;
    }
    let view = |outcome: &Outcome| match outcome {
        Outcome::Value(Value::Time { seconds: NEVER, .. }) => Some(Outcome::Value(Value::None)),
        other => Some(other.clone()),
    };
    let odds = [asked, &by_hand]
        .map(|it| Odds::of(&game, it).unwrap_or_else(|why| panic!("{why}\n{about}")));
    assert_proportional(odds.map(|odds| ways(&odds, view)), &about);
    for count in [150, 20_000] {
        check_simulated(&game, asked, count, &about);
    }
    true
}

/// One call with a fixed argument, and nothing that only the first character would get.
fn plain(question: &Question) -> Call {
    Call { characters: question.call.characters.clone(), ..Call::new("main").value("start", 1) }
}

#[test]
fn a_wait_equals_testing_every_half_hour() {
    let mut checked = 0;
    for (text, question, test) in cases() {
        let text = format!(
            "{text}rule by_hand(start: number) -> time {{
               let got = main(start); let passed = 0 hours
               repeat 6 {{
                 if {test} {{ result passed }}
                 wait 30 minutes; set passed += 30 minutes
               }}
               result if {test} {{ passed }} else {{ 999 hours }}
             }}"
        );
        let asked = Question::new(plain(&question).holding("hex(1)")).until(test);
        checked += usize::from(agrees(&text, &asked.within("3 hours")));
    }
    assert!(checked >= 12, "only {checked} were small enough");
}

#[test]
fn rolling_together_equals_a_loop_over_the_party() {
    let mut checked = 0;
    for (text, question, _) in cases() {
        let mut call = plain(&question);
        call.characters.sort_by_key(|character| character.npc);
        if call.characters.is_empty() {
            call.characters = vec![Character::new("Ann"), Character::new("Bo").value("hp", 1)];
        }
        let text = format!(
            "{text}rule by_hand(start: number) -> number {{
               let first = me; let own = 0
               each party {{ let got = main(start); if me == first {{ set own = got }} }}
               result own
             }}"
        );
        let asked = Question { of: question.of, ..Question::new(call) };
        checked += usize::from(agrees(&text, &asked.together().of("count(party, has hex)")));
    }
    assert!(checked >= 8, "only {checked} were small enough");
}

#[test]
fn what_is_given_equals_a_slice_of_the_joint_odds() {
    let (mut possible, mut impossible) = (0, 0);
    for (text, question, test) in cases() {
        let Ok(rules) = Rules::from_text(&text) else { continue };
        let (game, about) = (Game::new(&rules), format!("{test}: {question:?}\n{text}"));
        let counted = Question::new(question.call).of("result");
        let (joint, asked) = (counted.clone().of(test), counted.given(test));
        if !check_exact(&game, &joint, 64, &about) {
            continue;
        }
        let joint = Odds::of(&game, &joint).unwrap();
        let met = ways(&joint, |outcome| match outcome {
            Outcome::Value(Value::List(both)) if both[1] == Value::Flag(true) => {
                Some(Outcome::Value(both[0].clone()))
            }
            _ => None,
        });
        let Ok(odds) = Odds::of(&game, &asked) else {
            assert!(met.is_empty(), "{about}");
            impossible += 1;
            continue;
        };
        let fraction = |ways: BigUint| {
            let (top, bottom) = joint.fraction(&ways);
            (ways != BigUint::ZERO).then(|| format!("{top}/{bottom}"))
        };
        let given = odds.given().unwrap();
        let errors = ways(&joint, |it| matches!(it, Outcome::Error(_)).then(|| it.clone()));
        assert_eq!(given.chance.exact, fraction(met.values().sum()), "{about}");
        let failed = given.failed.as_ref().and_then(|it| it.chance.exact.clone());
        assert_eq!(failed, fraction(errors.values().sum()), "{about}");
        assert_proportional([ways(&odds, |it| Some(it.clone())), met], &about);

        let trials = Trials { count: 20_000, seed: 1, threads: 1 };
        let simulation = Simulation::of(&game, &asked, trials, &|_| ()).unwrap();
        let seen = simulation.given.unwrap().chance;
        assert!((seen.probability - given.chance.probability).abs() < 0.025, "{about}");
        assert_eq!(seen.count, Some(simulation.outcomes.iter().map(|it| it.count).sum()));
        possible += 1;
    }
    assert!(possible >= 8 && impossible >= 2, "only {possible} and {impossible}");
}

#[test]
fn each_cell_of_a_sweep_of_times_equals_its_own_question() {
    let game = Game::new(&Rules::bundled("ravenloft").unwrap());
    let fear = |dc: &str, times| {
        Question::new(Call::new("fear").value("dc", dc).times(times)).of("afraid.level")
    };
    let rules = Rules::bundled("ravenloft").unwrap();
    let swept =
        Sweep::new(&rules, &fear("10,15", 1).times_over(1..=3)).unwrap().odds(&game).unwrap();
    let each = ["10", "15"].into_iter().flat_map(|dc| (1..=3).map(move |times| fear(dc, times)));
    let exact = |odds: &Odds| Vec::from_iter(odds.exact());
    assert_eq!(
        Vec::from_iter(swept.iter().map(exact)),
        Vec::from_iter(each.map(|question| exact(&Odds::of(&game, &question).unwrap())))
    );
}

#[test]
fn long_outcomes_are_limited_by_their_size_over_all_cells() {
    let words = "word ".repeat(10_000);
    let rules = format!("check tell(n: number) -> text {{ result \"{words}{{d1000000 + n}}\" }}");
    let game = Game::new(&Rules::from_text(&rules).unwrap());
    let simulate = |n: &str, trials| {
        let mut call = Call::new("tell");
        call.values.push(("n".into(), n.into()));
        let how = chart::Sampling { trials: Some(trials), ..Default::default() };
        chart::Chart::simulated(&game, &Question::new(call), how, &|_, _| ()).map(|_| ())
    };
    simulate("1", 1000).unwrap();
    for refused in [simulate("1", 1_000_000), simulate("1..3", 1000)] {
        assert!(refused.unwrap_err().to_string().contains("more than 128 MiB"));
    }
}

#[test]
fn an_example_that_cannot_be_rolled_has_few_dice() {
    let example = |dice: u32, question: &Question| {
        let games = [0, 1].map(|more| {
            let text = format!("check main -> number {{ result {dice}d2 + {more} }}");
            Game::new(&Rules::from_text(&text).unwrap())
        });
        Witness::find(games.each_ref(), question).unwrap().is_some()
    };
    let roll = Question::new(Call::new("main")).of("result");
    let wait = roll.clone().until("yes");
    assert_eq!([example(20, &wait), example(111, &wait), example(111, &roll)], [true, false, true]);
}
