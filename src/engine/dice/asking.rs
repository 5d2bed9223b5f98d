//! Which dice the players are asked to roll.

use super::{Dice, Keep};

/// Dice such as `5d6`, or single dice that stand for any number of them.
#[derive(Clone, Debug, Default)]
pub struct Asking(pub Vec<Dice>);

impl Asking {
    pub fn has(&self, dice: Dice) -> bool {
        let unkept = Dice { keep: Keep::All, ..dice };
        let forms = [dice, unkept, Dice { count: 1, explodes: false, ..unkept }];
        dice.count > 0 && forms.iter().any(|form| self.0.contains(form))
    }
}
