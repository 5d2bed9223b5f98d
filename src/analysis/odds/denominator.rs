//! Denominators as powers of primes, so that common multiples and lowest terms need no long
//! division.

use num_bigint::BigUint;
use num_traits::{One, ToPrimitive, Zero};
use smallvec::SmallVec;

/// Primes in rising order, each with its exponent.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Denominator(SmallVec<[(u32, u32); 4]>);

impl Denominator {
    /// `base` to the power `exponent`.
    pub fn power(mut base: u32, exponent: u32) -> Self {
        let mut primes = SmallVec::new();
        let mut prime = 2;
        while base > 1 && exponent > 0 {
            prime = if prime * prime > base { base } else { prime };
            let mut times = 0;
            while base.is_multiple_of(prime) {
                base /= prime;
                times += 1;
            }
            if times > 0 {
                primes.push((prime, times * exponent));
            }
            prime += 1;
        }
        Self(primes)
    }

    fn exponent(&self, prime: u32) -> u32 {
        self.0.iter().find(|own| own.0 == prime).map_or(0, |own| own.1)
    }

    /// A prime that only one of the two has keeps its exponent.
    fn combined(&self, other: &Self, combine: impl Fn(u32, u32) -> u32) -> Self {
        let (mut primes, mut at) = (SmallVec::<[(u32, u32); 4]>::from_slice(&self.0), 0);
        for &(prime, theirs) in &other.0 {
            at += primes[at..].iter().take_while(|own| own.0 < prime).count();
            match primes.get_mut(at) {
                Some(own) if own.0 == prime => own.1 = combine(own.1, theirs),
                _ => primes.insert(at, (prime, theirs)),
            }
        }
        Self(primes)
    }

    pub fn times(&self, other: &Self) -> Self {
        self.combined(other, |own, theirs| own + theirs)
    }

    pub fn pow(&self, exponent: usize) -> Self {
        let raised = self.0.iter().map(|&(prime, own)| (prime, own * exponent as u32));
        Self(raised.filter(|(_, exponent)| *exponent > 0).collect())
    }

    pub fn common_multiple(&self, other: &Self) -> Self {
        self.combined(other, u32::max)
    }

    /// This divided by `divisor`, which divides it.
    pub fn over(&self, divisor: &Self) -> BigUint {
        let mut quotient = BigUint::one();
        for &(prime, exponent) in &self.0 {
            match (prime, exponent - divisor.exponent(prime)) {
                (_, 0) => {}
                (2, left) => quotient <<= left,
                (_, left) if let Some(small) = u64::from(prime).checked_pow(left) => {
                    quotient *= small
                }
                (_, left) => quotient *= BigUint::from(prime).pow(left),
            }
        }
        quotient
    }

    pub fn value(&self) -> BigUint {
        self.over(&Self::default())
    }

    /// At least as many as its value has.
    pub fn bits(&self) -> usize {
        self.0
            .iter()
            .map(|&(prime, exponent)| exponent as usize * ((prime - 1).ilog2() as usize + 1))
            .sum()
    }

    /// Cancels what all the numerators share with it, and gives what is left of it.
    pub fn cancel(&self, numerators: &mut [&mut BigUint]) -> Self {
        let mut left = self.clone();
        for (prime, exponent) in &mut left.0 {
            if *prime == 2 {
                let shift = numerators
                    .iter()
                    .filter_map(|numerator| numerator.trailing_zeros())
                    .fold(u64::from(*exponent), u64::min);
                if shift > 0 {
                    for numerator in numerators.iter_mut() {
                        **numerator >>= shift;
                    }
                }
                *exponent -= shift as u32;
                continue;
            }
            // One short division tells how many of a whole word's worth of this prime go in.
            loop {
                let at_once = (*exponent).min(u64::MAX.ilog(u64::from(*prime)));
                let mut shared = at_once;
                for numerator in numerators.iter() {
                    if shared == 0 {
                        break;
                    }
                    let rest = (&**numerator % u64::from(*prime).pow(shared)).to_u64().unwrap_or(0);
                    shared = (0..=shared)
                        .take_while(|&power| rest.is_multiple_of(u64::from(*prime).pow(power)))
                        .count() as u32
                        - 1;
                }
                if shared > 0 {
                    for numerator in numerators.iter_mut() {
                        **numerator /= u64::from(*prime).pow(shared);
                    }
                }
                *exponent -= shared;
                if shared < at_once || shared == 0 {
                    break;
                }
            }
        }
        left.0.retain(|(_, exponent)| *exponent > 0);
        left
    }
}

/// The nearest `f64`, however large the two are.
pub fn ratio(numerator: &BigUint, denominator: &BigUint) -> f64 {
    if numerator.is_zero() {
        return 0.0;
    }
    if let (Some(numerator @ ..0x20_0000_0000_0000), Some(denominator @ ..0x20_0000_0000_0000)) =
        (numerator.to_u64(), denominator.to_u64())
    {
        return numerator as f64 / denominator as f64;
    }
    let [(top, dropped), (bottom, dropped_below)] =
        [(numerator, 192), (denominator, 128)].map(|(number, bits)| {
            let dropped = number.bits() as i64 - bits;
            (if dropped > 0 { number >> dropped } else { number << -dropped }, dropped)
        });
    let half = ((dropped - dropped_below) / 2).clamp(-1000, 1000) as i32;
    let rest = (dropped - dropped_below - i64::from(half)).clamp(-1000, 1000) as i32;
    (top / bottom).to_f64().unwrap_or(0.0) * 2_f64.powi(half) * 2_f64.powi(rest)
}

/// Adds products to sums without making room for each one.
#[derive(Default)]
pub struct Scratch(BigUint);

impl Scratch {
    #[inline]
    pub fn add_product<F>(&mut self, sum: &mut BigUint, number: &BigUint, factor: F)
    where
        BigUint: std::ops::MulAssign<F>,
    {
        self.0.clone_from(number);
        self.0 *= factor;
        *sum += &self.0;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn products_and_common_multiples_are_exact() {
        let (sixes, twenty) = (Denominator::power(6, 2), Denominator::power(20, 1));
        assert_eq!(sixes.times(&twenty), Denominator::power(720, 1));
        assert_eq!(sixes.common_multiple(&twenty), Denominator::power(180, 1));
        assert_eq!(Denominator::power(180, 1).over(&twenty), BigUint::from(9_u32));
        assert_eq!(Denominator::power(97, 30).value(), BigUint::from(97_u32).pow(30));
    }

    #[test]
    fn only_what_all_numerators_share_is_cancelled() {
        let shared = BigUint::from(3_u32).pow(90) * 2_u32;
        let (mut first, mut second) = (&shared * 4_u32, &shared * 15_u32);
        let left = Denominator::power(6, 100).cancel(&mut [&mut first, &mut second]);
        assert_eq!([first, second], [4_u32, 15].map(BigUint::from));
        assert_eq!(left, Denominator::power(2, 99).times(&Denominator::power(3, 10)));
    }

    #[test]
    fn a_ratio_is_found_of_numbers_too_large_for_floats() {
        let huge = BigUint::from(7_u32).pow(1000);
        assert_eq!(ratio(&huge, &(&huge * 4_u32)), 0.25);
        assert_eq!(ratio(&BigUint::one(), &huge), 0.0);
    }
}
