//! Rolling parsed dice, beside tyche.

use std::hint::black_box;

use dreadrule::{Call, Decision, Generator, Rules};
use tyche::Expr;
use tyche::dice::roller::FastRand;

use super::agreement::{Counts, assert_agree};
use crate::measure::{faster, medians};

const DICE: &str = "4d6kh3+2";
const ROLLS: u32 = 200_000;

pub fn dice() {
    let mut decision =
        Decision::new(&Rules::from_text("").unwrap(), &Call::new(DICE), &[]).unwrap();
    let mut generator = Generator::new(1);
    let mut ours = || decision.run(&[], &mut generator).unwrap()[0];

    let expression: Expr = DICE.parse().unwrap();
    let mut roller = FastRand::with_seed(1);
    let mut theirs = || i64::from(expression.eval(&mut roller).unwrap().calc().unwrap());

    assert_agree(DICE, &sample(&mut ours), &sample(&mut theirs));
    let [ours, theirs] = medians(15, [&mut || repeat(&mut ours), &mut || repeat(&mut theirs)]);
    faster(DICE, ours / f64::from(ROLLS), "tyche", theirs / f64::from(ROLLS), Some(2.0));
}

fn sample(mut roll: impl FnMut() -> i64) -> Counts {
    let mut counts = Counts::new();
    for _ in 0..ROLLS {
        *counts.entry(roll()).or_default() += 1;
    }
    counts
}

fn repeat(mut roll: impl FnMut() -> i64) {
    for _ in 0..ROLLS {
        black_box(roll());
    }
}
