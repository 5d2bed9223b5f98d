//! How often each total of a table's die comes up.

use num_traits::ToPrimitive;

use crate::analysis::odds::{Odds, Outcome, Question};
use crate::engine::graph::Value;
use crate::game::{Call, Game, Rules};

/// The ways to roll each total, in rising order, if JavaScript can count them all exactly.
pub fn ways(formula: &str) -> Option<Vec<(i64, u64)>> {
    let sides = formula.strip_prefix('d').or(formula.strip_prefix("1d"));
    // `d66` and `d666` are digits, and not one die.
    let sides =
        sides.and_then(|sides| sides.parse().ok()).filter(|sides| ![66, 666].contains(sides));
    if let Some(sides) = sides {
        return Some((1..=sides).map(|face| (face, 1)).collect());
    }
    let game = Game::new(&Rules::from_text("").ok()?);
    let odds = Odds::of(&game, &Question::new(Call::new(formula))).ok()?;
    odds.total().to_u64().filter(|&total| total < 1 << 53)?;
    let ways = odds.chances().map(|chance| match chance.outcome {
        Outcome::Value(Value::Number(total)) => Some((*total, chance.ways.to_u64()?)),
        _ => None,
    });
    ways.collect()
}
