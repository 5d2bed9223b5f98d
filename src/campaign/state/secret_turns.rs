//! Which turns and entries were secret. Dice are seeded by counting the others, so that a secret
//! command does not change the dice that open ones get.

use serde::{Deserialize, Serialize};

/// Both lists are in order. No patch changes them: what was undone is dropped by the next turn.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SecretTurns {
    turns: Vec<i64>,
    entries: Vec<i64>,
}

impl SecretTurns {
    pub fn is_empty(&self) -> bool {
        self.turns.is_empty()
    }

    /// Takes note of a new turn, and of the entry that it adds unless it is an amendment.
    pub fn record(&mut self, turn: i64, entry: Option<i64>, is_secret: bool) {
        for (list, number) in [(&mut self.turns, Some(turn)), (&mut self.entries, entry)] {
            if let Some(number) = number {
                list.truncate(count_before(list, number));
                list.extend(is_secret.then_some(number));
            }
        }
    }

    /// The numbers that a turn and an entry would have if no earlier one had been secret.
    pub fn open_numbers(&self, turn: i64, entry: i64) -> [u64; 2] {
        [(&self.turns, turn), (&self.entries, entry)]
            .map(|(list, number)| number as u64 - count_before(list, number) as u64)
    }
}

fn count_before(list: &[i64], number: i64) -> usize {
    list.partition_point(|&earlier| earlier < number)
}
