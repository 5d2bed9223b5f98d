//! `diff` is sound: change one token of a program, and if any roll shows it, the two are not called
//! the same.

use dreadrule::{Call, Difference, Faces, Game, Question, Rules, Witness};

/// Every roll of it throws one d4 and at most two more dice. Its tokens are set apart by spaces.
const PROGRAM: &str = r#"
stat hp : 0-30 = 10
party stat torches = 3
option grim = no
unit round = 6 seconds
scale mood : calm < tense < frantic
bonus targets : hit , dodge
bonus types best : luck , morale
table smell ( roll = d2 ) -> text {
  | 1 | Smoke |
  | 2 | Roses |
}
table room ( roll : 1-4 ) -> text {
  | 1-2 | Empty |
  | 3-4 | {smell()} |
}
condition hurt ( level : mood , depth : number = 1 ) {
  shown "hurt_{level}"
  lasts 2 rounds
  gives -1 morale to hit
  gives 2 luck to dodge if depth > 1
  on gain { say "Ouch." }
  on repeat { set depth += 1 ; renew for 3 rounds }
  on loss { say "Better." }
}
condition dazed { shown "dazed" ; lasts 5 minutes }
check steady -> flag { result hp > 8 }
check fall ( height : number = 2 ) -> mood {
  let die = d4
  if die == 4 { result calm }
  gain dazed
  set hp -= height + die
  set torches = 1
  set torches = 2
  say room ( die )
  gain hurt ( tense )
  if die >= 2 or grim { gain hurt ( frantic ) }
  steady ( )
  lose dazed
  result if die + bonus ( hit ) > 1 { tense } else { frantic }
}
"#;

/// Tokens that can stand in for one another.
const KINDS: &[&[&str]] = &[
    &["1", "2", "3", "4", "5", "6", "8", "10", "-1"],
    &["calm", "tense", "frantic"],
    &["hit", "dodge"],
    &["luck", "morale"],
    &["rounds", "minutes", "seconds"],
    &["==", ">", ">=", "<"],
    &["+", "-", "*"],
    &["+=", "-=", "="],
    &["yes", "no"],
    &["or", "and"],
    &["hp", "torches", "die", "height", "depth"],
    &["Smoke", "Roses", "Empty", "{smell()}"],
    &["\"Ouch.\"", "\"Better.\"", "\"dazed\"", "\"hurt_{level}\"", "\"Dazed\""],
];

/// All that each roll shows but its reasons, for every way that the dice can fall.
fn shown(rules: &Rules, call: &Call) -> Vec<String> {
    let mut all = Vec::new();
    for faces in (1..=4).flat_map(|first| [[first, 1], [first, 2]]) {
        let roll = Game::new(rules).roll(call, &mut Faces(&faces));
        let seen = roll.map(|roll| {
            format!("{:?} {:?} {:?}", roll.result.to_string(), roll.calls[0].effects, roll.sheet)
        });
        all.push(seen.unwrap_or_else(|problems| problems.0[0].message.clone()));
    }
    all
}

#[test]
fn no_change_that_a_roll_shows_is_called_the_same() {
    let (base, question) = (Rules::from_text(PROGRAM).unwrap(), Question::new(Call::new("fall")));
    let before = shown(&base, &question.call);
    let tokens: Vec<&str> = PROGRAM.split_inclusive([' ', '\n']).collect();
    let (mut seen, mut unseen) = (0, 0);
    for (place, token) in tokens.iter().enumerate() {
        let kind =
            KINDS.iter().find(|kind| kind.contains(&token.trim())).copied().unwrap_or_default();
        for other in kind.iter().filter(|other| **other != token.trim()) {
            let text = tokens[..place].concat()
                + &token.replace(token.trim(), other)
                + &tokens[place + 1..].concat();
            let Ok(variant) = Rules::from_text(&text) else { continue };
            let games = [&Game::new(&base), &Game::new(&variant)];
            let difference = Difference::between(games, &question).unwrap();
            let is_called_same =
                difference.same && Witness::with_equal_dice(games, &question).unwrap().is_none();
            if shown(&variant, &question.call) != before {
                assert!(!is_called_same, "`{token}` as `{other}` in {text}");
                seen += 1;
            } else {
                unseen += usize::from(is_called_same);
            }
        }
    }
    assert!(seen > 150 && unseen > 10, "{seen} changes showed, and {unseen} were called the same");
}
