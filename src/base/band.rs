//! Bands: sets of whole numbers, such as a table row's `1-3, 7+`. They are kept as intervals, so a
//! wide one costs no more than a narrow one.

use std::fmt;

use smallvec::{SmallVec, smallvec};

/// The least number. The one below it stands for `none`.
pub const LEAST: i64 = -i64::MAX;
/// The greatest number.
pub const GREATEST: i64 = i64::MAX;

/// Past this many intervals, arithmetic gives one interval that spans them all.
const EXACT_INTERVALS: u128 = 4096;

/// Sorted intervals that neither touch nor overlap. An end at [`LEAST`] or [`GREATEST`] is open.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Band(SmallVec<[(i64, i64); 1]>);

impl Band {
    pub fn any() -> Self {
        Self::between(LEAST, GREATEST)
    }

    pub fn only(value: i64) -> Self {
        Self::between(value, value)
    }

    pub fn between(low: i64, high: i64) -> Self {
        Self(if low <= high { smallvec![(low, high)] } else { SmallVec::new() })
    }

    pub fn intervals(&self) -> &[(i64, i64)] {
        &self.0
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn low(&self) -> i64 {
        self.0.first().map_or(0, |first| first.0)
    }

    pub fn high(&self) -> i64 {
        self.0.last().map_or(0, |last| last.1)
    }

    pub fn size(&self) -> u128 {
        self.0.iter().map(|&(low, high)| u128::from(high.abs_diff(low)) + 1).sum()
    }

    pub fn values(&self) -> impl Iterator<Item = i64> + '_ {
        self.0.iter().flat_map(|&(low, high)| low..=high)
    }

    #[inline(always)]
    pub fn contains(&self, value: i64) -> bool {
        match self.0.as_slice() {
            &[(low, high)] => low <= value && value <= high,
            _ => self.searched_for(value),
        }
    }

    #[inline(never)]
    fn searched_for(&self, value: i64) -> bool {
        self.0
            .get(self.0.partition_point(|interval| interval.1 < value))
            .is_some_and(|interval| interval.0 <= value)
    }

    pub fn covers(&self, other: &Band) -> bool {
        other.intersect(self) == *other
    }

    pub fn union(&self, other: &Band) -> Band {
        self.0.iter().chain(&other.0).copied().collect()
    }

    pub fn intersect(&self, other: &Band) -> Band {
        let mut shared = SmallVec::new();
        for &(low, high) in &self.0 {
            let reached = &other.0[other.0.partition_point(|interval| interval.1 < low)..];
            let overlapping = reached.iter().take_while(|interval| interval.0 <= high);
            shared.extend(overlapping.map(|interval| (interval.0.max(low), interval.1.min(high))));
        }
        Band(shared)
    }

    pub fn without(&self, other: &Band) -> Band {
        let starts = std::iter::once(Some(LEAST))
            .chain(other.0.iter().map(|interval| interval.1.checked_add(1)));
        let ends = other.0.iter().map(|interval| interval.0.saturating_sub(1)).chain([GREATEST]);
        self.intersect(&starts.zip(ends).filter_map(|(start, end)| Some((start?, end))).collect())
    }

    /// Every sum of a value from each band. It may hold other numbers too.
    pub fn plus(&self, other: &Band) -> Band {
        self.pairwise(other, |a, b| {
            let low = if a.0 <= LEAST || b.0 <= LEAST { LEAST } else { a.0.saturating_add(b.0) };
            let high =
                if a.1 == GREATEST || b.1 == GREATEST { GREATEST } else { a.1.saturating_add(b.1) };
            (low.max(LEAST), high.max(LEAST))
        })
    }

    pub fn negated(&self) -> Band {
        self.0.iter().map(|&(low, high)| (high.saturating_neg(), low.saturating_neg())).collect()
    }

    /// Every product of a value from each band. It may hold other numbers too.
    pub fn times(&self, other: &Band) -> Band {
        let product = |a: i64, b: i64| a.saturating_mul(b).max(LEAST);
        if self.size().saturating_mul(other.size()) <= EXACT_INTERVALS {
            return self
                .values()
                .flat_map(|a| other.values().map(move |b| product(a, b)))
                .map(|p| (p, p))
                .collect();
        }
        self.pairwise(other, |a, b| {
            let corners =
                [product(a.0, b.0), product(a.0, b.1), product(a.1, b.0), product(a.1, b.1)];
            corners
                .iter()
                .fold((GREATEST, LEAST), |(low, high), &corner| (low.min(corner), high.max(corner)))
        })
    }

    /// The union of `combine` over each pair of intervals, or over the outer ends if there are
    /// many.
    pub fn pairwise(
        &self,
        other: &Band,
        combine: impl Fn((i64, i64), (i64, i64)) -> (i64, i64),
    ) -> Band {
        if self.0.len() as u128 * other.0.len() as u128 > EXACT_INTERVALS {
            return [combine((self.low(), self.high()), (other.low(), other.high()))]
                .into_iter()
                .collect();
        }
        self.0
            .iter()
            .flat_map(|&a| other.0.iter().map(move |&b| (a, b)))
            .map(|(a, b)| combine(a, b))
            .collect()
    }
}

impl FromIterator<(i64, i64)> for Band {
    fn from_iter<I: IntoIterator<Item = (i64, i64)>>(intervals: I) -> Self {
        let mut sorted: SmallVec<[(i64, i64); 1]> =
            intervals.into_iter().filter(|(low, high)| low <= high).collect();
        sorted.sort_unstable();
        sorted.dedup_by(|next, kept| {
            let touches = next.0 <= kept.1.saturating_add(1);
            if touches {
                kept.1 = kept.1.max(next.1);
            }
            touches
        });
        Band(sorted)
    }
}

/// As a rule file would spell it.
impl fmt::Display for Band {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        const SHOWN: usize = 12;
        let spelled = self.0.iter().take(SHOWN).map(|&(low, high)| match (low, high) {
            _ if low == high => low.to_string(),
            (LEAST, GREATEST) => "any".into(),
            (LEAST, _) => format!("{high} or less"),
            (_, GREATEST) => format!("{low}+"),
            _ if low < 0 => format!("{low} to {high}"),
            _ => format!("{low}-{high}"),
        });
        out.write_str(&crate::base::words::joined(spelled, ", "))?;
        if self.0.len() > SHOWN { out.write_str(", …") } else { Ok(()) }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use proptest::prelude::*;

    use super::*;

    fn band(intervals: &[(i64, i64)]) -> Band {
        intervals.iter().copied().collect()
    }

    fn set(band: &Band) -> BTreeSet<i64> {
        band.values().collect()
    }

    fn small_band() -> impl Strategy<Value = Band> {
        prop::collection::vec((-9..9_i64, -9..9_i64), 0..4).prop_map(Band::from_iter)
    }

    #[test]
    fn intervals_are_sorted_and_merged() {
        assert_eq!(band(&[(8, 9), (1, 3), (4, 5), (2, 2), (7, 6)]).intervals(), [(1, 5), (8, 9)]);
    }

    #[test]
    fn open_ends_stay_open() {
        assert_eq!(Band::between(1, GREATEST).plus(&Band::only(-5)), Band::between(-4, GREATEST));
        assert_eq!(Band::between(LEAST, 0).plus(&Band::only(5)), Band::between(LEAST, 5));
        assert_eq!(Band::any().negated(), Band::any());
        assert_eq!(Band::any().times(&Band::only(-2)), Band::any());
        assert_eq!(Band::any().without(&Band::only(0)).intervals(), [(LEAST, -1), (1, GREATEST)]);
        assert!(Band::any().without(&Band::any()).is_empty());
        assert_eq!(Band::any().size(), u128::from(u64::MAX));
    }

    #[test]
    fn a_sum_of_very_many_intervals_spans_them() {
        let evens: Band = (0..100).map(|half| (2 * half, 2 * half)).collect();
        assert_eq!(evens.plus(&evens), Band::between(0, 396));
    }

    #[test]
    fn it_is_spelled_as_in_a_rule_file() {
        let all_forms = band(&[(LEAST, -9), (-5, -2), (0, 0), (2, 4), (7, GREATEST)]);
        assert_eq!(all_forms.to_string(), "-9 or less, -5 to -2, 0, 2-4, 7+");
        assert_eq!(Band::any().to_string(), "any");
    }

    proptest! {
        #[test]
        fn it_agrees_with_a_plain_set(a in small_band(), b in small_band(), value in -9..9_i64) {
            let (left, right) = (set(&a), set(&b));
            let combined = |combine: fn(i64, i64) -> i64| -> BTreeSet<i64> {
                left.iter().flat_map(|&x| right.iter().map(move |&y| combine(x, y))).collect()
            };
            prop_assert_eq!(set(&a.union(&b)), &left | &right);
            prop_assert_eq!(set(&a.intersect(&b)), &left & &right);
            prop_assert_eq!(set(&a.without(&b)), &left - &right);
            prop_assert_eq!(set(&a.plus(&b)), combined(|x, y| x + y));
            prop_assert_eq!(set(&a.times(&b)), combined(|x, y| x * y));
            prop_assert_eq!(a.covers(&b), left.is_superset(&right));
            prop_assert_eq!(a.contains(value), left.contains(&value));
        }
    }
}
