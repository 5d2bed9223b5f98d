//! From the faces that are thrown to a total.
//!
//! Each die is thrown, and then rerolled or exploded, before the next. What is written after a keep
//! is done once all are thrown. So the faces in that order tell all that happened in a throw.

use smallvec::SmallVec;

use super::{Dice, Keep, Marking, Suffix, Test};
use crate::base::limits;

/// One thing that happens to a die.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Change {
    Thrown(i64),
    /// By a reroll, or by a least face.
    Became(i64),
    /// The face is added to it.
    Grew(i64),
    /// It adds a new die.
    Exploded,
    /// When it showed this.
    Dropped(i64),
}

/// What came of a throw.
pub struct Pool {
    /// What each die shows in the end, and whether it is kept.
    pub dice: SmallVec<[(i64, bool); 16]>,
    pub total: i64,
}

impl Pool {
    pub fn kept(&self) -> impl Iterator<Item = i64> + '_ {
        self.dice.iter().filter(|(_, is_kept)| *is_kept).map(|(face, _)| *face)
    }
}

impl Dice {
    /// Throws the dice, asking `face` for each physical die, and gives the total. `faces` is left
    /// holding each face in the order thrown, rerolls and explosions included.
    #[inline(always)]
    pub fn throw<E>(
        &self,
        faces: &mut Vec<i64>,
        mut face: impl FnMut(u32) -> Result<u32, E>,
    ) -> Result<i64, E> {
        faces.clear();
        let keep = self.suffixes.only_keep();
        if self.marking != Marking::Numbers || keep.is_none() && !self.suffixes.is_empty() {
            return self.throw_any(faces, face);
        }
        let (mut sum, mut lowest, mut highest) = (0, i64::MAX, 0);
        for _ in 0..self.count {
            let value = i64::from(face(self.sides)?);
            (sum, lowest, highest) = (sum + value, lowest.min(value), highest.max(value));
            faces.push(value);
        }
        let Some(keep) = keep else { return Ok(sum) };
        // Keeping or dropping a single die is common, and needs no sorting.
        Ok(match keep {
            Keep::Highest(1) if self.count > 0 => highest,
            Keep::Lowest(1) if self.count > 0 => lowest,
            Keep::Highest(kept) if kept + 1 == self.count => sum - lowest,
            Keep::Lowest(kept) if kept + 1 == self.count => sum - highest,
            _ => sorted_and_kept(keep, faces).iter().sum(),
        })
    }

    /// The same as [`Dice::throw`], for when the faces do not matter.
    #[inline(always)]
    pub(crate) fn throw_total<E>(
        &self,
        faces: &mut Vec<i64>,
        mut face: impl FnMut(u32) -> Result<u32, E>,
    ) -> Result<i64, E> {
        if !self.is_plain() {
            return self.throw(faces, face);
        }
        let mut sum = 0;
        for _ in 0..self.count {
            sum += i64::from(face(self.sides)?);
        }
        Ok(sum)
    }

    #[inline(never)]
    fn throw_any<E>(
        self,
        faces: &mut Vec<i64>,
        mut face: impl FnMut(u32) -> Result<u32, E>,
    ) -> Result<i64, E> {
        let mut next = |avoided| {
            let shown = self.draw(avoided, &mut face)?;
            faces.push(shown);
            Ok(shown)
        };
        if self.count == 1 && self.suffixes.is_empty() {
            return next(None);
        }
        // Dice that only explode are common, and their total needs no pool.
        let Some(suffix) = self.suffixes.only().filter(|suffix| suffix.explodes()) else {
            return Ok(self.resolve(next, |_, _| ())?.total);
        };
        let (test, mut total) = (self.exploding(suffix), 0);
        for _ in 0..self.count {
            let first = next(None)?;
            total += first;
            explode(test, first, &mut next, |shown| total += shown)?;
        }
        Ok(total)
    }

    /// One face. With `avoided`, it is picked among those that fail that test, which has the same
    /// odds as rerolling for as long as it takes.
    #[inline(always)]
    pub(super) fn draw<E>(
        &self,
        avoided: Option<Test>,
        mut face: impl FnMut(u32) -> Result<u32, E>,
    ) -> Result<i64, E> {
        if let Some(test) = avoided {
            let allowed = self.sides_band().without(&test.band());
            let mut place = i64::from(face(allowed.size() as u32)?) - 1;
            for &(low, high) in allowed.intervals() {
                if place <= high - low {
                    return Ok(low + place);
                }
                place -= high - low + 1;
            }
            return Ok(allowed.high());
        }
        let mut shown = i64::from(face(self.sides)?);
        for _ in 1..self.marking.digits() {
            shown = shown * 10 + i64::from(face(self.sides)?);
        }
        Ok(if self.marking == Marking::Fate { shown - 2 } else { shown })
    }

    /// Applies the suffixes. `next` gives each face, and is told when the last reroll has come and
    /// what it must fail. `note` hears what happens to each die, by its place in the pool.
    pub(super) fn resolve<E>(
        &self,
        mut next: impl FnMut(Option<Test>) -> Result<i64, E>,
        mut note: impl FnMut(usize, Change),
    ) -> Result<Pool, E> {
        let (stages, mut pool) = (self.stages(), Pool { dice: SmallVec::new(), total: 0 });
        for _ in 0..self.count {
            let (place, shown) = (pool.dice.len(), next(None)?);
            pool.dice.push((shown, true));
            note(place, Change::Thrown(shown));
            self.apply(&stages.first, place, &mut pool, &mut next, &mut note)?;
        }
        if !stages.keeps.is_empty() {
            let mut order: SmallVec<[usize; 16]> = (0..pool.dice.len()).collect();
            order.sort_by_key(|&place| pool.dice[place].0);
            let kept = stages.kept(order.len());
            for &place in order[..kept.start].iter().chain(&order[kept.end..]) {
                pool.dice[place].1 = false;
                note(place, Change::Dropped(pool.dice[place].0));
            }
            for place in 0..order.len() {
                if pool.dice[place].1 {
                    self.apply(&stages.then, place, &mut pool, &mut next, &mut note)?;
                }
            }
        }
        pool.total = pool.kept().map(|face| stages.score(face)).sum();
        Ok(pool)
    }

    /// Applies suffixes to one die, and to those that it adds.
    fn apply<E>(
        &self,
        suffixes: &[Suffix],
        die: usize,
        pool: &mut Pool,
        next: &mut impl FnMut(Option<Test>) -> Result<i64, E>,
        note: &mut impl FnMut(usize, Change),
    ) -> Result<(), E> {
        let (first_added, dice) = (pool.dice.len(), &mut pool.dice);
        for &suffix in suffixes {
            for place in std::iter::once(die).chain(first_added..dice.len()) {
                let mut shown = dice[place].0;
                match suffix {
                    Suffix::Explode(_) => {
                        let mut last = place;
                        explode(self.exploding(suffix), shown, next, |new| {
                            note(last, Change::Exploded);
                            last = dice.len();
                            dice.push((new, true));
                            note(last, Change::Thrown(new));
                        })?;
                    }
                    Suffix::Compound => explode(self.exploding(suffix), shown, next, |more| {
                        shown += more;
                        note(place, Change::Grew(more));
                    })?,
                    Suffix::RerollOnce(test) if test.passes(shown) => {
                        shown = next(None)?;
                        note(place, Change::Became(shown));
                    }
                    Suffix::Reroll(test) => {
                        let mut rerolls = 0;
                        while test.passes(shown) {
                            rerolls += 1;
                            shown = next((rerolls >= limits::REROLLS).then_some(test))?;
                            note(place, Change::Became(shown));
                        }
                    }
                    Suffix::Least(least) if shown < least.into() => {
                        shown = least.into();
                        note(place, Change::Became(shown));
                    }
                    _ => {}
                }
                dice[place].0 = shown;
            }
        }
        Ok(())
    }

    /// The throw that had just these faces, if there is one.
    pub(crate) fn replay(&self, faces: &[i64], note: impl FnMut(usize, Change)) -> Option<Pool> {
        let mut faces = self.spread(faces);
        let pool = self.resolve(|_| faces.next().ok_or(()), note).ok()?;
        faces.next().is_none().then_some(pool)
    }

    /// `values`, with the sum of a die's explosions as the faces that made it: 14 as 6, 6 and 2.
    pub(super) fn spread<'v>(&self, values: &'v [i64]) -> impl Iterator<Item = i64> + use<'v> {
        let top = i64::from(self.sides);
        let is_sum = self.marking == Marking::Numbers
            && self
                .suffixes
                .iter()
                .any(|it| matches!(it, Suffix::Explode(None) | Suffix::Compound));
        let most = if is_sum { i64::from(limits::EXPLOSIONS) } else { 0 };
        values.iter().flat_map(move |&value| {
            let tops = if value > top { ((value - 1) / top).min(most) } else { 0 };
            std::iter::repeat_n(top, tops as usize).chain([value - tops * top])
        })
    }

    /// The faces that count, of a throw that had these.
    pub(crate) fn kept_faces(&self, faces: &[i64]) -> SmallVec<[i64; 16]> {
        if self.suffixes.is_empty() {
            return SmallVec::from_slice(faces);
        }
        if let Some(keep) = self.suffixes.only_keep() {
            return sorted_and_kept(keep, faces);
        }
        self.replay(faces, |_, _| ()).map(|pool| pool.kept().collect()).unwrap_or_default()
    }

    /// What each die shows in the end, kept or not, in a throw that had these faces.
    pub(crate) fn final_faces(&self, faces: &[i64]) -> Vec<i64> {
        let shown = |pool: Pool| pool.dice.iter().map(|(face, _)| *face).collect();
        self.replay(faces, |_, _| ()).map(shown).unwrap_or_default()
    }
}

/// Throws again for as long as the last face passes, up to the limit.
#[inline(always)]
fn explode<E>(
    test: Test,
    mut last: i64,
    next: &mut impl FnMut(Option<Test>) -> Result<i64, E>,
    mut add: impl FnMut(i64),
) -> Result<(), E> {
    for _ in 0..limits::EXPLOSIONS {
        if !test.passes(last) {
            break;
        }
        last = next(None)?;
        add(last);
    }
    Ok(())
}

#[inline(never)]
fn sorted_and_kept(keep: Keep, faces: &[i64]) -> SmallVec<[i64; 16]> {
    let (mut sorted, kept) =
        (SmallVec::<[i64; 16]>::from_slice(faces), keep.narrow(0..faces.len()));
    if kept.start == 0 {
        sorted.sort_unstable();
    } else {
        sorted.sort_unstable_by(|a, b| b.cmp(a));
    }
    sorted.truncate(kept.len());
    sorted
}
