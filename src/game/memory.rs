//! What a decision has already worked out. Each run starts from the same world, so its results
//! depend only on its inputs and its dice: a tree with a branch for each throw finds them again
//! without running the rules.

use std::hash::{BuildHasher, Hasher};

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use crate::engine::dice::{Dice, Roller, Throw};
use crate::engine::eval::Fault;

/// The tree stops growing at this many nodes and slots: a few megabytes.
const SIZE: usize = 1 << 18;
/// Paths with more throws, or throws with more totals, are seldom met twice.
const THROWS: usize = 4;
const TOTALS: i64 = 256;

#[derive(Clone, Copy, Debug)]
enum TreeNode {
    Unknown,
    /// The node after a total is at `children + total`.
    Throw {
        dice: u32,
        children: i32,
    },
    /// Where the results are.
    Done(u32),
}

#[derive(Clone, Debug, Default)]
pub struct Memory {
    /// Where some inputs are in `slots`, and their node.
    roots: HashTable<(u32, u32)>,
    nodes: Vec<TreeNode>,
    /// Where each different list of results is in `slots`. Sharing them keeps the tree in the
    /// processor's cache.
    answers: HashTable<u32>,
    /// Each with its least and greatest total.
    dice: Vec<(Dice, (i64, i64))>,
    slots: Vec<i64>,
    faces: Vec<i64>,
    /// The throws of the run in hand, as far as they are worth remembering.
    path: SmallVec<[(Dice, i64); THROWS]>,
}

#[inline(always)]
fn hash(inputs: &[i64]) -> u64 {
    let mut hasher = FxBuildHasher.build_hasher();
    for &input in inputs {
        hasher.write_i64(input);
    }
    hasher.finish()
}

#[cold]
fn impossible(dice: Dice, total: i64) -> Fault {
    crate::base::diagnostic::Diagnostic::error(format!("{dice} cannot roll {total}")).into()
}

impl Memory {
    #[inline(always)]
    fn root(&self, inputs: &[i64]) -> Option<usize> {
        let is_same = |&(start, _): &(u32, u32)| {
            inputs.iter().zip(&self.slots[start as usize..]).all(|(a, b)| a == b)
        };
        self.roots.find(hash(inputs), is_same).map(|&(_, node)| node as usize)
    }

    /// Throws dice for as far as the way is known, and gives where the results are if it is known
    /// to the end.
    #[inline(always)]
    pub fn recall(
        &mut self,
        inputs: &[i64],
        roller: &mut impl Roller,
    ) -> Result<Option<usize>, Fault> {
        let (mut taken, mut count) = ([(0, 0); THROWS], 0);
        let mut node = self.root(inputs).map_or(TreeNode::Unknown, |root| self.nodes[root]);
        loop {
            match node {
                TreeNode::Done(results) => return Ok(Some(results as usize)),
                TreeNode::Throw { dice, children } => {
                    let (thrown, (least, greatest)) = self.dice[dice as usize];
                    let throw =
                        Throw { dice: thrown, reads_faces: false, character: 0, purpose: "" };
                    let total = roller.total(&throw, &mut self.faces)?;
                    (taken[count % THROWS], count) = ((dice, total), count + 1);
                    if total < least || total > greatest {
                        return Err(impossible(thrown, total));
                    }
                    node = self.nodes[(i64::from(children) + total) as usize];
                }
                TreeNode::Unknown => {
                    self.path = taken[..count]
                        .iter()
                        .map(|&(dice, total)| (self.dice[dice as usize].0, total))
                        .collect();
                    return Ok(None);
                }
            }
        }
    }

    #[inline(always)]
    pub fn results(&self, start: usize, count: usize) -> &[i64] {
        &self.slots[start..start + count]
    }

    /// After [`Memory::recall`] has failed: the dice that it threw, and then those of `others`.
    pub fn resume<'a, R>(&'a mut self, others: &'a mut R) -> Resumed<'a, R> {
        Resumed { path: &mut self.path, next: 0, is_worth_keeping: true, others }
    }

    /// Keeps the run that was resumed, if there is room.
    pub fn keep(&mut self, inputs: &[i64], results: &[i64]) {
        if self.nodes.len() + self.slots.len() > SIZE {
            return;
        }
        let mut at = self.root(inputs).unwrap_or_else(|| {
            let (root, slots) =
                ((self.slots.len() as u32, self.nodes.len() as u32), &mut self.slots);
            slots.extend(inputs);
            self.roots.insert_unique(hash(inputs), root, |&(start, _)| {
                hash(&slots[start as usize..][..inputs.len()])
            });
            self.nodes.push(TreeNode::Unknown);
            root.1 as usize
        });
        for &(dice, total) in &self.path {
            let children = match self.nodes[at] {
                TreeNode::Throw { children, .. } => children,
                _ => {
                    let (least, greatest) = dice.ends();
                    let children = (self.nodes.len() as i64 - least) as i32;
                    self.nodes.resize(
                        self.nodes.len() + (greatest - least + 1) as usize,
                        TreeNode::Unknown,
                    );
                    let known = self.dice.iter().take(16).position(|known| known.0 == dice);
                    if known.is_none() {
                        self.dice.push((dice, (least, greatest)));
                    }
                    self.nodes[at] = TreeNode::Throw {
                        dice: known.unwrap_or(self.dice.len() - 1) as u32,
                        children,
                    };
                    children
                }
            };
            at = (i64::from(children) + total) as usize;
        }
        let (end, kept) = (self.slots.len() as u32, |&start: &u32| {
            &self.slots[start as usize..][..results.len()]
        });
        let start = *self
            .answers
            .entry(hash(results), |it| kept(it) == results, |it| hash(kept(it)))
            .or_insert(end)
            .get();
        if start == end {
            self.slots.extend(results);
        }
        self.nodes[at] = TreeNode::Done(start);
    }
}

pub struct Resumed<'a, R> {
    path: &'a mut SmallVec<[(Dice, i64); THROWS]>,
    next: usize,
    pub is_worth_keeping: bool,
    others: &'a mut R,
}

impl<R: Roller> Roller for Resumed<'_, R> {
    fn face(&mut self, sides: u32) -> Result<u32, Fault> {
        self.others.face(sides)
    }

    fn throw(&mut self, throw: &Throw, faces: &mut Vec<i64>) -> Result<i64, Fault> {
        if !throw.reads_faces {
            return self.total(throw, faces);
        }
        self.is_worth_keeping = false;
        self.others.throw(throw, faces)
    }

    #[inline]
    fn total(&mut self, throw: &Throw, faces: &mut Vec<i64>) -> Result<i64, Fault> {
        self.next += 1;
        if let Some(&(_, total)) = self.path.get(self.next - 1) {
            return Ok(total);
        }
        let total = self.others.total(throw, faces)?;
        let (least, greatest) = throw.dice.ends();
        self.is_worth_keeping &= self.path.len() < THROWS
            && greatest - least < TOTALS
            && (least..=greatest).contains(&total);
        if self.is_worth_keeping {
            self.path.push((throw.dice, total));
        }
        Ok(total)
    }
}
