//! Where one value can lie.

use crate::base::band::{Band, GREATEST, LEAST};
use crate::engine::graph::{NONE, Operator, Type};

/// Where a number can lie, however unlikely that is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    /// The least and the greatest, where the rules fix them.
    pub ends: [Option<f64>; 2],
    /// At an open end: how far it can be from any value that it does take. It may be infinite.
    pub reach: f64,
}

/// Within this no sum or product has overflowed, with room for the rounding of the bounds.
const SAFE: f64 = (1_u64 << 61) as f64;
/// The step limit lets a run add a term this small too seldom to get past [`RUNNING_TOTAL`].
pub const SMALL: f64 = (1_u64 << 30) as f64;
/// The bound on a sum of small terms, however many of them a run adds.
pub const RUNNING_TOTAL: f64 = (1_u64 << 56) as f64;

/// The least and the greatest that a value can be. It is empty until some value is seen.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Range {
    pub low: f64,
    pub high: f64,
    /// Whether it can be `none`.
    pub none: bool,
    /// If it is text, its greatest length; if it is dice, the most steps that throwing them takes.
    pub bytes: f64,
}

impl Range {
    pub const EMPTY: Range = Range::between(f64::INFINITY, f64::NEG_INFINITY);
    pub const ANY: Range = Range::between(-4.0 * SAFE, 4.0 * SAFE);

    /// A place in a list or on the heap, or -1.
    pub const INDEX: Range = Range::between(-1.0, RUNNING_TOTAL);

    pub const fn between(low: f64, high: f64) -> Self {
        Self { low, high, none: false, bytes: 0.0 }
    }

    pub fn only(value: i64) -> Self {
        if value == NONE {
            Self { none: true, ..Self::EMPTY }
        } else {
            Self::between(value as f64, value as f64)
        }
    }

    pub fn is_empty(self) -> bool {
        self.low > self.high
    }

    /// The greatest distance from 0.
    pub fn size(self) -> f64 {
        if self.is_empty() { 0.0 } else { self.low.abs().max(self.high.abs()) }
    }

    /// Whether it is a running total, or has no bound at all.
    pub fn accumulates(self) -> bool {
        self.size() >= RUNNING_TOTAL
    }

    /// `accumulation` says how far running totals can move.
    pub fn bounds(self, accumulation: impl FnOnce() -> f64) -> Bounds {
        let ends = [self.low, self.high].map(|end| (end.abs() < RUNNING_TOTAL).then_some(end));
        let reach = if self.size() == RUNNING_TOTAL { 2.0 * accumulation() } else { f64::INFINITY };
        Bounds { ends, reach }
    }

    pub fn is_safe(self) -> bool {
        self.within(-SAFE, SAFE)
    }

    pub fn within(self, low: f64, high: f64) -> bool {
        low <= self.low && self.high <= high
    }

    pub fn hull(self, other: Range) -> Self {
        Self {
            low: self.low.min(other.low),
            high: self.high.max(other.high),
            none: self.none || other.none,
            bytes: self.bytes.max(other.bytes),
        }
    }

    /// The whole numbers from end to end. An end past the greatest number is open.
    fn band(self) -> Band {
        Band::between((self.low as i64).max(LEAST), (self.high as i64).max(LEAST))
    }

    /// [`Operator::range`], adjusted so that a running total stays safe and stays recognisable.
    pub fn apply(operator: Operator, left: Range, right: Range) -> Self {
        if left.is_empty() || right.is_empty() {
            return Self::EMPTY;
        }
        let (mut first, mut second) = (left.band(), right.band());
        if operator == Operator::Multiply {
            // The extremes are products of the ends, and whole bands would be multiplied out.
            let ends = |band: &Band| Band::only(band.low()).union(&Band::only(band.high()));
            (first, second) = (ends(&first), ends(&second));
        } else if operator == Operator::Divide {
            // The divisor's size is ignored, so that a part of a running total is still one.
            let least = if left.low >= 0.0 && right.low >= 0.0 { 1 } else { LEAST };
            second = Band::between(least, GREATEST);
        }
        let results = operator.range(&first, &second);
        let (mut low, mut high) = (results.low() as f64, results.high() as f64);
        if matches!(operator, Operator::Add | Operator::Subtract) {
            let (down, up) = if operator == Operator::Add {
                (-right.low, right.high)
            } else {
                (right.high, -right.low)
            };
            let is_running_total = |total: f64, term: f64| {
                total.min(term) <= SMALL && total.max(term) <= RUNNING_TOTAL
            };
            if is_running_total(-left.low, down) {
                low = low.max(-RUNNING_TOTAL);
            }
            if is_running_total(left.high, up) {
                high = high.min(RUNNING_TOTAL);
            }
        }
        Self::between(low, high)
    }

    /// Whether it is certain to be of a type. Bounds this large have been rounded, so they prove
    /// nothing.
    pub fn fits(self, ty: &Type) -> bool {
        let exact = |bound: f64, open: i64| {
            if bound.abs() < SMALL * SMALL / 1024.0 { bound as i64 } else { open }
        };
        let band = Band::between(exact(self.low, -i64::MAX), exact(self.high, i64::MAX));
        (ty.optional || !self.none) && (self.is_empty() || ty.band.covers(&band))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn applied(operator: Operator, left: (f64, f64), right: (f64, f64)) -> (f64, f64) {
        let [left, right] = [left, right].map(|(low, high)| Range::between(low, high));
        let range = Range::apply(operator, left, right);
        (range.low, range.high)
    }

    #[test]
    fn a_running_total_stays_one_when_small_terms_are_added_or_it_is_divided() {
        let total = (0.0, RUNNING_TOTAL);
        assert_eq!(applied(Operator::Add, total, (1.0, 1000.0)), (1.0, RUNNING_TOTAL));
        assert_eq!(applied(Operator::Subtract, total, (-1000.0, 2.0)), (-2.0, RUNNING_TOTAL));
        assert_eq!(applied(Operator::Divide, total, (10.0, 10.0)), total);
        assert_eq!(applied(Operator::Add, total, total), (0.0, 2.0 * RUNNING_TOTAL));
    }

    #[test]
    fn signs_are_followed_through_products_and_quotients() {
        assert_eq!(applied(Operator::Multiply, (-2.0, 3.0), (-5.0, 4.0)), (-15.0, 12.0));
        assert_eq!(applied(Operator::Divide, (3.0, 10.0), (-2.0, 2.0)), (-10.0, 10.0));
    }

    #[test]
    fn what_may_overflow_is_not_safe() {
        let large = Range::only(1 << 40);
        assert!(!Range::apply(Operator::Multiply, large, large).is_safe());
        assert!(!Range::apply(Operator::Add, Range::ANY, Range::only(1)).is_safe());
        assert!(Range::apply(Operator::Add, large, large).is_safe());
    }
}
