//! Deals many trials out among outcomes, just as if each had drawn for itself.

use rand::RngExt;
use rand_distr::{Binomial, Distribution};
use smallvec::{SmallVec, smallvec};

use crate::engine::dice::Generator;

/// One binomial draw takes as long as about this many trials that draw for themselves.
const TRIALS_PER_BINOMIAL: u64 = 16;

pub struct Multinomial {
    /// For each outcome, the chance of it or of any after it; and then 0.
    from: Vec<f64>,
    /// For each equal part of the whole, the last outcome that lies in it, to narrow a search.
    guide: Vec<u32>,
    /// Parts for each unit of chance.
    scale: f64,
}

impl Multinomial {
    pub fn new(chances: impl IntoIterator<Item = f64>) -> Self {
        let mut from = Vec::from_iter(chances.into_iter().chain([0.0]));
        for later in (1..from.len()).rev() {
            from[later - 1] += from[later];
        }
        let (outcomes, parts) = (from.len() - 1, 8 * from.len());
        let mut place = outcomes.saturating_sub(1);
        let scale = parts as f64 / from[0];
        let guide = (0..=parts + 1).map(|part| {
            while place > 0 && Self::part(from[place], scale) < part {
                place -= 1;
            }
            place as u32
        });
        Self { guide: guide.collect(), from, scale }
    }

    fn part(point: f64, scale: f64) -> usize {
        (point * scale) as u32 as usize
    }

    /// Tells `drawn` the place of each outcome that comes up, in order, and how often.
    pub fn split(
        &self,
        mut left: u64,
        generator: &mut Generator,
        mut drawn: impl FnMut(usize, u64),
    ) {
        let (words, from) = (generator.words(), &self.from[..]);
        let (mut first, outcomes) = (0, from.len() - 1);
        // A likely outcome is split off at once.
        while first < outcomes && left > 0 {
            let (chance, is_last) =
                ((1.0 - from[first + 1] / from[first]).clamp(0.0, 1.0), first + 1 == outcomes);
            let expected = (left as f64 * chance).max(left as f64 / (outcomes - first) as f64);
            if expected < TRIALS_PER_BINOMIAL as f64 && !is_last {
                break;
            }
            let count = Binomial::new(left, chance).map_or(left, |split| split.sample(words));
            if count > 0 {
                drawn(first, count);
            }
            (left, first) = (left - count, first + 1);
        }
        let scale = self.scale;
        let mut draw = || {
            let point = words.random::<f64>() * from[first];
            let part = Self::part(point, scale);
            let [last, earliest] = [part, part + 1].map(|part| self.guide[part] as usize);
            let earliest = earliest.max(first);
            earliest + from[earliest + 1..=last].partition_point(|&later| later > point)
        };
        if left * 4 < (outcomes - first) as u64 || left < 2 {
            let mut places: SmallVec<[usize; 32]> = (0..left).map(|_| draw()).collect();
            places.sort_unstable();
            return places.chunk_by(usize::eq).for_each(|same| drawn(same[0], same.len() as u64));
        }
        let mut counts: SmallVec<[u32; 32]> = smallvec![0; outcomes - first];
        let counts = &mut counts[..];
        for _ in 0..left {
            counts[draw() - first] += 1;
        }
        for (place, &count) in counts.iter().enumerate().filter(|(_, count)| **count > 0) {
            drawn(first + place, count.into());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn few_trials_and_many_fall_as_the_chances_say() {
        let chances = [0.5, 0.0, 0.001, 0.25, 0.2, 0.049, 0.0];
        let (multinomial, mut generator) = (Multinomial::new(chances), Generator::new(1));
        for trials in [1, 3, 40, 3000, 120_000] {
            let mut counts = [0; 7];
            for _ in 0..120_000 / trials {
                let mut next = 0;
                multinomial.split(trials, &mut generator, |place, count| {
                    assert!(place >= next && count > 0);
                    (next, counts[place]) = (place + 1, counts[place] + count);
                });
            }
            assert_eq!(counts.iter().sum::<u64>(), 120_000);
            for (count, expected) in counts.into_iter().zip(chances.map(|it| it * 120_000.0)) {
                assert!((count as f64 - expected).abs() <= 4.0 * expected.sqrt(), "{counts:?}");
            }
        }
    }
}
