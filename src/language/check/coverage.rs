//! Whether cases cover their keys exactly once, found by sweeping intervals. The same sweep builds
//! the look-up, so what is checked is what runs.

use std::collections::BTreeSet;

use smallvec::SmallVec;

use crate::base::band::Band;
use crate::engine::graph::{Lookup, LookupTarget};

/// Gaps and overlaps past this many add nothing to a report.
const REPORTED: usize = 20;

pub struct Case {
    /// One band for each key.
    pub keys: SmallVec<[Band; 1]>,
    /// An `otherwise`: it takes only what earlier cases leave.
    pub fallback: bool,
}

#[derive(Default)]
pub struct Coverage {
    pub lookup: Lookup,
    /// Keys with no case: a band for each key.
    pub gaps: Vec<Vec<Band>>,
    pub overlaps: Vec<(usize, usize)>,
    /// Whether each case is the first for any key.
    pub chosen: Vec<bool>,
}

/// `None` if the cases cut across each other so much that the look-up would be huge.
pub fn cover(domains: &[Band], cases: &[Case]) -> Option<Coverage> {
    let coverage = Coverage { chosen: vec![false; cases.len()], ..Coverage::default() };
    let intervals: usize =
        cases.iter().flat_map(|case| &case.keys).map(|band| band.intervals().len()).sum();
    let mut sweep = IntervalSweep {
        domains,
        cases,
        coverage,
        path: Vec::new(),
        work_left: 2_000_000 + 16 * intervals,
    };
    sweep.level((0..cases.len()).collect())?;
    Some(sweep.coverage)
}

struct IntervalSweep<'a> {
    domains: &'a [Band],
    cases: &'a [Case],
    coverage: Coverage,
    /// For each earlier key, the interval that is being swept.
    path: Vec<Band>,
    work_left: usize,
}

impl IntervalSweep<'_> {
    fn level(&mut self, candidates: Vec<usize>) -> Option<LookupTarget> {
        const DOMAIN: usize = usize::MAX;
        let key = self.path.len();
        let bands = candidates
            .iter()
            .map(|&case| (case, &self.cases[case].keys[key]))
            .chain([(DOMAIN, &self.domains[key])]);
        let mut edges: Vec<(i128, bool, usize)> = Vec::with_capacity(2 * candidates.len() + 2);
        for (case, band) in bands {
            edges.extend(band.intervals().iter().flat_map(|&(low, high)| {
                [(low.into(), true, case), (i128::from(high) + 1, false, case)]
            }));
        }
        self.work_left = self.work_left.checked_sub(edges.len())?;
        edges.sort_by_key(|edge| edge.0);

        let (mut active, mut inside) = (BTreeSet::new(), false);
        let (mut runs, mut gap) = (Vec::new(), Vec::new());
        for (&(start, opens, case), next) in edges.iter().zip(&edges[1.min(edges.len())..]) {
            match (case, opens) {
                (DOMAIN, _) => inside = opens,
                (_, true) => drop(active.insert(case)),
                (_, false) => drop(active.remove(&case)),
            }
            if !inside || next.0 == start {
                continue;
            }
            let run = (start as i64, (next.0 - 1) as i64);
            if active.is_empty() {
                gap.push(run);
            } else if key + 1 < self.domains.len() {
                self.path.push(Band::between(run.0, run.1));
                runs.push((run.0, self.level(active.iter().copied().collect())?));
                self.path.pop();
            } else {
                runs.push((run.0, self.choose(&active)));
            }
        }
        if !gap.is_empty() && self.coverage.gaps.len() < REPORTED {
            self.coverage
                .gaps
                .push(self.path.iter().cloned().chain([gap.into_iter().collect()]).collect());
        }
        Some(self.coverage.lookup.add_level(runs))
    }

    fn choose(&mut self, active: &BTreeSet<usize>) -> LookupTarget {
        let mut cases = active.iter().copied();
        let first = cases.next().unwrap_or_default();
        self.coverage.chosen[first] = true;
        for second in cases.take(REPORTED).filter(|&case| !self.cases[case].fallback) {
            self.coverage.chosen[second] = true;
            if self.coverage.overlaps.len() < REPORTED
                && !self.coverage.overlaps.contains(&(first, second))
            {
                self.coverage.overlaps.push((first, second));
            }
        }
        LookupTarget::Case(first as u32)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn case(keys: &[(i64, i64)]) -> Case {
        Case {
            keys: keys.iter().map(|&(low, high)| Band::between(low, high)).collect(),
            fallback: false,
        }
    }

    fn on_d6(cases: &[Case]) -> Coverage {
        cover(&[Band::between(1, 6)], cases).unwrap()
    }

    #[test]
    fn each_key_finds_its_case() {
        let coverage = on_d6(&[case(&[(4, 6)]), case(&[(1, 3)])]);
        assert!(coverage.gaps.is_empty() && coverage.overlaps.is_empty());
        assert_eq!([1, 3, 4, 6].map(|key| coverage.lookup.find(|_| key)), [1, 1, 0, 0]);
    }

    #[test]
    fn the_gaps_of_one_key_are_one_band() {
        let coverage = on_d6(&[case(&[(2, 3)]), case(&[(5, 5)])]);
        assert_eq!(coverage.gaps, [[Band::from_iter([(1, 1), (4, 4), (6, 6)])]]);
    }

    #[test]
    fn only_overlaps_on_possible_keys_count() {
        assert_eq!(on_d6(&[case(&[(1, 4)]), case(&[(3, 6)])]).overlaps, [(0, 1)]);
        let coverage = on_d6(&[case(&[(1, 9)]), case(&[(7, 9)])]);
        assert!(coverage.overlaps.is_empty());
        assert_eq!(coverage.chosen, [true, false]);
    }

    #[test]
    fn otherwise_takes_only_what_is_left() {
        let otherwise = || Case { fallback: true, ..case(&[(1, 6)]) };
        let coverage = on_d6(&[case(&[(2, 3)]), otherwise()]);
        assert!(coverage.gaps.is_empty() && coverage.overlaps.is_empty());
        assert_eq!([1, 2, 4].map(|key| coverage.lookup.find(|_| key)), [1, 0, 1]);
        assert_eq!(on_d6(&[case(&[(1, 6)]), otherwise()]).chosen, [true, false]);
    }

    #[test]
    fn a_gap_in_two_keys_names_both() {
        let domains = [Band::between(1, 2), Band::between(1, 6)];
        let coverage =
            cover(&domains, &[case(&[(1, 1), (1, 6)]), case(&[(2, 2), (1, 4)])]).unwrap();
        assert_eq!(coverage.gaps, [[Band::only(2), Band::between(5, 6)]]);
    }

    #[test]
    fn an_endless_key_is_not_enumerated() {
        let coverage = cover(&[Band::any()], &[case(&[(0, i64::MAX)])]).unwrap();
        assert_eq!(coverage.gaps, [[Band::between(-i64::MAX, -1)]]);
    }
}
