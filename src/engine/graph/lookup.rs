//! The index that finds a table's row, or a `when`'s arm, from its keys.

/// Where a run of keys leads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LookupTarget {
    Case(u32),
    /// Ask this level about the next key.
    Level(u32),
}

#[derive(Clone, Debug)]
struct Level {
    /// The first key of each run. Keys below the first run belong to it.
    starts: Box<[i64]>,
    decisions: Box<[LookupTarget]>,
}

/// A tree with one level for each key. Every key that the checker lets through leads to a case.
#[derive(Clone, Debug, Default)]
pub struct Lookup {
    /// The root is last.
    levels: Vec<Level>,
}

impl Lookup {
    /// Levels whose runs start this close together get a decision for each key, and need no search.
    const DIRECT_KEYS: u64 = 128;

    /// Adds a level from runs in rising order. The level added last is the root.
    pub fn add_level(&mut self, mut runs: Vec<(i64, LookupTarget)>) -> LookupTarget {
        runs.dedup_by_key(|run| run.1);
        if runs.is_empty() {
            runs.push((0, LookupTarget::Case(0)));
        }
        if let [first, second, ..] = &mut runs[..] {
            first.0 = second.0 - 1;
        }
        let (first, last) = (runs[0].0, runs[runs.len() - 1].0);
        let level = if last.abs_diff(first) < Self::DIRECT_KEYS.max(runs.len() as u64) {
            let decisions =
                (first..=last).map(|key| runs[runs.partition_point(|run| run.0 <= key) - 1].1);
            Level { starts: [first].into(), decisions: decisions.collect() }
        } else {
            Level {
                starts: runs.iter().map(|run| run.0).collect(),
                decisions: runs.iter().map(|run| run.1).collect(),
            }
        };
        self.levels.push(level);
        LookupTarget::Level(self.levels.len() as u32 - 1)
    }

    /// For each of `count` keys, the first and the last that are told apart from their neighbours.
    pub fn extents(&self, count: usize) -> Vec<(i64, i64)> {
        let mut extents: Vec<Option<(i64, i64)>> = vec![None; count];
        let mut pending = vec![(self.levels.len() - 1, 0)];
        while let Some((level, key)) = pending.pop() {
            let Level { starts, decisions } = &self.levels[level];
            let (first, last) = (
                starts[0],
                if starts.len() > 1 {
                    starts[starts.len() - 1]
                } else {
                    starts[0] + (decisions.len() as i64 - 1)
                },
            );
            if decisions.len() > 1 {
                extents[key] = Some(
                    extents[key]
                        .map_or((first, last), |known| (known.0.min(first), known.1.max(last))),
                );
            }
            let below = decisions.chunk_by(|a, b| a == b).filter_map(|run| {
                if let LookupTarget::Level(next) = run[0] { Some(next) } else { None }
            });
            pending.extend(below.map(|next| (next as usize, key + 1)));
        }
        extents.into_iter().map(Option::unwrap_or_default).collect()
    }

    /// The case for the keys that `key` gives by position.
    #[inline(always)]
    pub fn find(&self, mut key: impl FnMut(usize) -> i64) -> usize {
        let mut level = &self.levels[self.levels.len() - 1];
        let mut position = 0;
        loop {
            let key = key(position);
            let run = match *level.starts {
                [first] => {
                    key.saturating_sub(first).clamp(0, level.decisions.len() as i64 - 1) as usize
                }
                _ => level.starts.partition_point(|&start| start <= key).saturating_sub(1),
            };
            match level.decisions[run] {
                LookupTarget::Case(case) => return case as usize,
                LookupTarget::Level(next) => level = &self.levels[next as usize],
            }
            position += 1;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use LookupTarget::Case;

    #[test]
    fn keys_beyond_the_ends_belong_to_the_first_and_last_runs() {
        // Runs that are close together are indexed directly, and the others are searched.
        for last in [10, 1_000_000] {
            let mut lookup = Lookup::default();
            lookup.add_level(vec![(i64::MIN, Case(0)), (3, Case(1)), (last, Case(2))]);
            let keys = [i64::MIN, 2, 3, last - 1, last, i64::MAX];
            assert_eq!(keys.map(|key| lookup.find(|_| key)), [0, 0, 1, 1, 2, 2]);
            assert_eq!(lookup.extents(1), [(2, last)]);
        }
    }

    #[test]
    fn a_second_key_is_read_only_where_the_first_does_not_decide() {
        let mut lookup = Lookup::default();
        let second = lookup.add_level(vec![(0, Case(1)), (5, Case(2))]);
        lookup.add_level(vec![(0, Case(0)), (1, second)]);
        let find = |keys: &[i64]| lookup.find(|position| keys[position]);
        assert_eq!([find(&[0]), find(&[1, 4]), find(&[9, 5])], [0, 1, 2]);
        assert_eq!(lookup.extents(2), [(0, 1), (4, 5)]);
    }
}
