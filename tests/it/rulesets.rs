//! The bundled rules at every edge, as tables to read beside their rulings in `docs/rulesets`.

use std::path::Path;

use dreadrule::{
    Call, Decision, Entry, Faces, Game, Generator, NoFiles, Roll, Rules, Selection,
    bundled_rulesets,
};
use insta::assert_snapshot;

const MARGINS: [i64; 9] = [0, 1, 5, 6, 10, 11, 15, 16, 17];
/// Each rank, and a margin that gives it.
const RANKS: [(&str, i64); 3] = [("minor", 1), ("moderate", 6), ("major", 11)];

fn load(selection: Selection) -> Rules {
    Rules::load(&selection, &NoFiles).unwrap()
}

fn ravenloft() -> Rules {
    load(Selection::new("ravenloft"))
}

fn with_madness() -> Rules {
    load(Selection::new("ravenloft").with("madness"))
}

/// Any die that is not among `dice` is an error.
fn roll_on(game: &mut Game, call: &Call, dice: &str) -> Roll {
    let given = if dice.is_empty() { Vec::new() } else { Entry::parse(dice).unwrap() };
    game.roll_with(call, &given, &mut Faces(&[])).unwrap()
}

fn roll(rules: &Rules, call: &Call, dice: &str) -> Roll {
    roll_on(&mut Game::new(rules), call, dice)
}

/// A save that a total of 10 misses by `margin`.
fn save(check: &str, margin: i64) -> Call {
    Call::new(check).value("dc", 10 + margin)
}

fn spaced(words: impl Iterator<Item = String>) -> String {
    words.collect::<Vec<_>>().join(" ")
}

fn outcome(roll: &Roll) -> String {
    let dice = spaced(roll.dice.iter().map(|thrown| format!("{}={}", thrown.dice, thrown.total)));
    let conditions = roll.sheet.conditions.iter().map(|held| {
        let fields = spaced(held.fields.values().map(ToString::to_string));
        let seconds = held.remaining_seconds.unwrap();
        let (unit, length) = [("d", 86_400), ("h", 3_600), ("s", 1)]
            .into_iter()
            .find(|u| seconds % u.1 == 0)
            .unwrap();
        format!("{}({fields}) {}{unit}", held.name, seconds / length)
    });
    let damage = roll.sheet.stats.get("sanity_damage").map(|lost| format!("sanity_damage={lost}"));
    let holds = spaced(conditions.chain(damage.filter(|lost| !lost.ends_with("=0"))));
    format!("{} | {dice} | {holds} | {}", roll.result, roll.said.join(" "))
}

/// Lines up the cells of rows that have ` | ` between them.
fn table(header: &str, rows: impl IntoIterator<Item = String>) -> String {
    let rows: Vec<String> = std::iter::once(header.into()).chain(rows).collect();
    let rows: Vec<Vec<&str>> = rows.iter().map(|row| row.split(" | ").collect()).collect();
    let width = |column: usize| rows.iter().map(|row| row[column].len()).max().unwrap();
    let line = |row: &Vec<&str>| {
        spaced(row.iter().enumerate().map(|(at, cell)| format!("{cell:0$} ", width(at))))
    };
    rows.iter().map(|row| line(row).trim_end().to_owned() + "\n").collect()
}

fn outcomes(heading: &str, rolls: impl IntoIterator<Item = (String, Roll)>) -> String {
    let rows = rolls.into_iter().map(|(case, roll)| format!("{case} | {}", outcome(&roll)));
    table(&format!("{heading} | result | dice | holds (fields) time left | said"), rows)
}

#[test]
fn margins() {
    for (name, rules, check) in [
        ("fear", ravenloft(), "fear"),
        ("horror", ravenloft(), "horror"),
        ("madness", with_madness(), "madness"),
        ("horror_with_madness", with_madness(), "horror"),
    ] {
        let dice = "d20=10, d20=15, d4=2, d4=3, 5d6=20, d6=4, d100=51";
        let rolls =
            MARGINS.map(|margin| (margin.to_string(), roll(&rules, &save(check, margin), dice)));
        assert_snapshot!(format!("margins_{name}"), outcomes("margin", rolls));
    }
}

#[test]
fn fear_stacks() {
    let (rules, mut rolls) = (ravenloft(), Vec::new());
    for single_step in ["no", "yes"] {
        for (held, first) in RANKS {
            for (new, second) in RANKS {
                let mut game = Game::new(&rules);
                roll_on(
                    &mut game,
                    &save("fear", first).value("single_step", single_step),
                    "d20=10, 5d6=20, d100=51",
                );
                // The afraid save at -2, so a 12 makes 10.
                let again = roll_on(&mut game, &save("fear", second), "d20=12, 5d6=25, d100=50");
                rolls.push((format!("{single_step} | {held} | {new}"), again));
            }
        }
    }
    assert_snapshot!(outcomes("single_step | first | second", rolls));
}

#[test]
fn only_a_worse_effect_replaces() {
    for check in ["horror", "madness"] {
        let (rules, mut rolls) = (with_madness(), Vec::new());
        for (held, first) in RANKS {
            for (new, second) in RANKS {
                let mut game = Game::new(&rules);
                roll_on(&mut game, &save(check, first), "d20=10, d4=1, d6=4");
                let again = roll_on(&mut game, &save(check, second + 1), "d20=10, d4=2");
                rolls.push((format!("{held} | {new}"), again));
            }
        }
        assert_snapshot!(format!("replacement_{check}"), outcomes("first | second", rolls));
    }
}

#[test]
fn twelve_effects() {
    let rules = &with_madness();
    for check in ["horror", "madness"] {
        let rolls = RANKS.into_iter().flat_map(|(_, margin)| {
            (1..=4).map(move |die| {
                (
                    margin.to_string(),
                    roll(rules, &save(check, margin), &format!("d20=10, d4={die}, d6=4")),
                )
            })
        });
        assert_snapshot!(format!("effects_{check}"), outcomes("margin", rolls));
    }
}

#[test]
fn recovery_eases_by_two_each_try() {
    let rules =
        Rules::from_text("use ravenloft/madness\nrule rest(days: 0+) { wait days days }").unwrap();
    let mut rolls = Vec::new();
    for check in ["horror", "madness"] {
        let mut game = Game::new(&rules);
        roll_on(&mut game, &save(check, 10), "d20=10, d4=1");
        // DC 20, so the tries need 18, 16 and 14.
        for (days, dice) in [(13, ""), (1, "d20=17"), (14, "d20=15"), (14, "d20=14")] {
            rolls.push((
                format!("{check} | {days}"),
                roll_on(&mut game, &Call::new("rest").value("days", days), dice),
            ));
        }
    }
    assert_snapshot!(outcomes("check | days pass", rolls));
}

#[test]
fn modifiers_that_count() {
    let rules = with_madness();
    let cases = [
        "+2 to save",
        "+2 to will",
        "+2 to fear",
        "+2 to horror",
        "+2 to madness",
        "+2 to attack",
        "+2 luck; +2 resistance",
        "-2 luck; -2 resistance",
        "+2 divine",
        "+1 morale; +3 morale",
        "+3 morale; -1 morale; -2 morale",
        "+1 dodge; +3 dodge",
        "+1 circumstance; +3 circumstance",
        "+1 racial; +3 racial",
        "+1; +3",
        "+2 to save, will",
    ];
    let rows = cases.map(|modifiers| {
        let counted = ["fear", "horror", "madness"].map(|kind| {
            let call =
                modifiers.split("; ").fold(save("shortfall", 20).value("kind", kind), Call::bonus);
            20 - roll(&rules, &call, "d20=10").result.to_string().parse::<i64>().unwrap()
        });
        format!("{modifiers} | {} | {} | {}", counted[0], counted[1], counted[2])
    });
    assert_snapshot!(table("modifiers | fear | horror | madness", rows));
}

#[test]
fn immunity_is_by_kind_and_source() {
    let mut game = Game::new(&with_madness());
    let steps = [
        ("fear", ""),
        ("fear", "ghoul"),
        ("fear", " Ghoul"),
        ("fear", "wolf"),
        ("horror", "ghoul"),
        ("horror", "ghoul"),
    ];
    let rolls = steps.map(|(check, source)| {
        (
            format!("{check} | {source:?}"),
            roll_on(&mut game, &save(check, 0).value("source", source), "d20=10"),
        )
    });
    assert_snapshot!(outcomes("check | source", rolls));
}

/// Finds each number by rolling, at every level that its row stands for.
#[test]
fn legacy_charts() {
    let rules = load(Selection::new("legacy"));
    let needed = |class: &str, level: u32| {
        let numbers = ["fear", "horror", "madness"].map(|check| {
            let call = Call::new(check).value("class", class).value("level", level);
            let mut decision = Decision::new(&rules, &call, &[]).unwrap();
            let passes = |&die: &u32| {
                decision.run(&[], &mut Faces(&[die, 1])).unwrap();
                decision.result().to_string() == "passed"
            };
            (1..=20).find(passes).unwrap().to_string()
        });
        numbers.join(" | ")
    };
    let mut rows = Vec::new();
    for class in ["warrior", "wizard", "priest", "rogue"] {
        rows.push(format!("{class} | 0 | {}", needed(class, 0)));
        for level in (1..20).step_by(2) {
            assert_eq!(needed(class, level), needed(class, level + 1));
            rows.push(format!("{class} | {level}-{} | {}", level + 1, needed(class, level)));
        }
        assert_eq!(needed(class, 21), needed(class, 20));
    }
    assert_snapshot!(table("class | level | fear | horror | madness", rows));
}

#[test]
fn legacy_failures() {
    let legacy = Selection::new("legacy");
    for (name, rules) in
        [("with", load(legacy.clone())), ("without", load(legacy.without("madness")))]
    {
        // A first-level warrior needs 12 against fear, and 18 against horror and madness.
        let rows = (0..=11).map(|total| (total, 17)).chain([(8, 18), (9, 18)]);
        let rolls = rows.map(|(total, second)| {
            let call =
                Call::new("fear").value("class", "warrior").value("level", 1).value("modifier", 1);
            let dice = format!("d20=10, d6=3, d20={second}, d6=5");
            (total.to_string(), roll(&rules, &call.value("shift", total - 3), &dice))
        });
        assert_snapshot!(format!("legacy_failures_{name}_madness"), outcomes("total", rolls));
    }
}

#[test]
fn legacy_triggers() {
    let rules = load(Selection::new("legacy"));
    let cases = [
        "monster_hd=20 party_hd=10",
        "monster_hd=21 party_hd=10",
        "monster_hd=7 level=3",
        "monster_damage=29 best_hp=30",
        "monster_damage=30 best_hp=30",
        "invulnerable=no",
        "invulnerable=yes",
        "monster_size=small biggest=tiny",
        "monster_size=medium biggest=tiny",
        "monster_size=gargantuan biggest=large",
        "monster_size=gargantuan biggest=huge",
        "monster_size=gargantuan biggest=gargantuan",
        "invulnerable=yes monster_size=huge",
    ];
    let rows = cases.map(|values| {
        let pairs = values.split(' ').filter_map(|pair| pair.split_once('='));
        let call =
            pairs.fold(Call::new("fear_trigger"), |call, (name, value)| call.value(name, value));
        let roll = roll(&rules, &call, "");
        format!("{values} | {} | {}", roll.result, roll.said.join(" "))
    });
    assert_snapshot!(table("given | result | said", rows));
}

/// Loading each file by its name also shows that it is embedded.
#[test]
fn every_file_is_bundled_lints_and_passes_its_tests() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("rulesets");
    let (mut pending, mut passed) = (vec![folder.clone()], 0);
    while let Some(path) = pending.pop() {
        if path.is_dir() {
            pending.extend(path.read_dir().unwrap().map(|entry| entry.unwrap().path()));
            continue;
        }
        let name = path
            .strip_prefix(&folder)
            .unwrap()
            .with_extension("")
            .to_str()
            .unwrap()
            .replace('\\', "/");
        assert!(
            name.contains('/') || bundled_rulesets().any(|bundled| bundled == name),
            "{name} is not listed"
        );
        let selection = Selection::new(name);
        let problems = dreadrule::lint(&selection, &NoFiles);
        assert!(problems.is_empty(), "{path:?}: {problems:?}");
        for test in dreadrule::test(&selection, &NoFiles).unwrap() {
            assert!(test.passed, "{test:?}");
            passed += 1;
        }
    }
    assert!(passed > 0);
}

/// A seed gives the same dice in every release, so this snapshot must never change.
#[test]
fn golden_dice() {
    let (rules, mut rows) = (Rules::from_text("").unwrap(), Vec::new());
    for seed in [0, 1, 42, u64::MAX] {
        for dice in ["d2", "d20", "d%", "d1000000", "5d6", "4d6kh3", "2d20kl1", "d4!", "d66"] {
            let roll = Game::new(&rules)
                .roll(&Call::new(dice).times(10), &mut Generator::new(seed))
                .unwrap();
            rows.push(format!(
                "{seed} | {dice} | {}",
                spaced(roll.dice.iter().map(|each| each.total.to_string()))
            ));
        }
    }
    assert_snapshot!(table("seed | dice | first ten totals", rows));
}
