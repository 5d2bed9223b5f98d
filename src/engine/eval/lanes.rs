//! Many runs of one function at once, with a column for each register and variable, and a lane
//! across the columns for each run.
//!
//! A node is done for all the lanes that wait at it before the next is looked at. So the processor
//! finds the node's code once for them all, and need not guess which way each run's dice lead. A
//! run that comes to a node that is not [`Local`] leaves its lane, and ends on the whole machine.

use super::local::{Local, Stop};
use super::machine::Machine;
use super::spending::Fault;
use super::state::State;
use super::trace::Silent;
use super::world::World;
use crate::engine::dice::Roller;
use crate::engine::graph::*;

/// A lane's number is a byte, so that it needs no check.
pub const LANES: usize = 256;
const MOST_COLUMNS: usize = 4096;

type Column = [i64; LANES];
/// Some lanes, by number.
type Group = Vec<u8>;

/// It counts no steps, so it is for a function that cannot pass their limit.
pub struct Lanes<'a> {
    program: &'a Program,
    function: &'a Function,
    world: &'a World,
    actor: usize,
    /// The variables that the function names, each with its place in the world.
    places: Vec<(VariableId, usize)>,
    registers: Vec<Column>,
    variables: Vec<Column>,
    /// The lanes that wait at each node.
    waiting: Vec<Group>,
    /// How many nodes have been done in lanes, and how many runs have left theirs.
    pub nodes_done: usize,
    pub runs_left: usize,
}

struct Lane<'a> {
    registers: &'a mut [Column],
    variables: &'a mut [Column],
    lane: usize,
    actor: usize,
    steps_left: i64,
    faces: &'a mut Vec<i64>,
}

impl Local for Lane<'_> {
    #[inline(always)]
    fn register(&mut self, register: Register) -> &mut i64 {
        &mut self.registers[register.index()][self.lane]
    }

    #[inline(always)]
    fn get(&self, operand: &Operand) -> i64 {
        operand.with(|register| self.registers[register.index()][self.lane])
    }

    #[inline(always)]
    fn variable(&mut self, variable: VariableId) -> &mut i64 {
        &mut self.variables[variable.index()][self.lane]
    }

    #[inline(always)]
    fn run_state(&mut self) -> (&mut usize, &mut i64, &mut Vec<i64>) {
        (&mut self.actor, &mut self.steps_left, self.faces)
    }

    /// The next lane does not wait for this one's choice, so a guess could only cost.
    #[inline(always)]
    fn choose(holds: bool, next: usize, otherwise: usize) -> usize {
        std::hint::select_unpredictable(holds, next, otherwise)
    }
}

impl<'a> Lanes<'a> {
    /// For a function with no arguments, which starts from `world`. `None` if it is too large.
    pub fn new(
        program: &'a Program,
        id: FunctionId,
        world: &'a World,
        actor: usize,
    ) -> Option<Self> {
        let function = program.function(id);
        let (registers, variables) = (function.registers as usize, program.variables.len());
        let named = function.nodes.iter().filter_map(|node| match *node {
            Node::Load { variable, .. }
            | Node::Store { variable, .. }
            | Node::Increase { variable, .. } => Some(variable),
            _ => None,
        });
        let mut places = Vec::from_iter(
            named.map(|it| (it, world.place(&program.variables[it.index()], actor))),
        );
        places.sort_unstable_by_key(|(_, place)| *place);
        places.dedup();
        // Nobody has no stats, but may act as someone who has.
        places.retain(|(_, place)| *place < world.values.len());
        (registers + variables <= MOST_COLUMNS).then(|| Self {
            program,
            function,
            world,
            actor,
            places,
            registers: vec![[0; LANES]; registers],
            variables: vec![[0; LANES]; variables],
            waiting: vec![Group::new(); function.nodes.len()],
            nodes_done: 0,
            runs_left: 0,
        })
    }

    /// Makes `count` runs, at most [`LANES`]. `ended` is told each one's results, which refer to
    /// the state's heap.
    pub fn run(
        &mut self,
        count: usize,
        state: &mut State,
        roller: &mut impl Roller,
        mut ended: impl FnMut(Result<&[i64], Fault>),
    ) {
        for &(variable, place) in &self.places {
            self.variables[variable.index()].fill(self.world.values[place]);
        }
        let mut group: Group = (0..=u8::MAX).take(count).collect();
        let (mut at, mut results) = (0, Vec::new());
        // The earliest node is always next, so lanes that have parted come together again.
        while let Some(node) = self.function.nodes.get(at) {
            group.append(&mut self.waiting[at]);
            self.nodes_done += group.len();
            if group.is_empty() {
                at += 1;
                continue;
            }
            match node {
                Node::Jump { to } => self.waiting[to.index()].append(&mut group),
                Node::Return { values } => {
                    for lane in group.drain(..).map(usize::from) {
                        results.clear();
                        let get = |register: Register| self.registers[register.index()][lane];
                        values.iter().for_each(|value| results.push(value.with(get)));
                        ended(Ok(&results));
                    }
                }
                _ => {
                    let mut done = 0;
                    loop {
                        done += self.step_all(node, at, &group[done..], &mut state.faces, roller);
                        let Some(&lane) = group.get(done) else { break };
                        group.swap_remove(done);
                        ended(self.leave(lane.into(), at, state, roller));
                    }
                    if !node.targets().is_empty() {
                        group.clear();
                    }
                }
            }
            at = node.targets().iter().fold(at + 1, |at, target| at.min(target.index()));
        }
    }

    /// Does a node for the lanes of a group, up to the first that cannot, and gives how many.
    #[inline(always)]
    fn step_all(
        &mut self,
        node: &Node,
        at: usize,
        group: &[u8],
        faces: &mut Vec<i64>,
        roller: &mut impl Roller,
    ) -> usize {
        use Operator::{Add, Subtract};
        let Self { registers, variables, waiting, actor, .. } = self;
        macro_rules! by_kind {
            ($($kind:pat,)*) => {
                match node {
                    $($kind => {
                        let is_kind = |node: &Node| matches!(node, $kind);
                        let how = (is_kind, at, *actor);
                        step_each(how, node, group, registers, variables, waiting, faces, roller)
                    })*
                    _ => 0,
                }
            };
        }
        by_kind!(
            Node::Copy { .. },
            Node::Compute { operator: Add, .. },
            Node::Compute { operator: Subtract, .. },
            Node::Compute { .. },
            Node::Bounded { operator: Add, .. },
            Node::Bounded { operator: Subtract, .. },
            Node::Bounded { .. },
            Node::Require { .. },
            Node::Fetch(_),
            Node::Roll(_),
            Node::Load { .. },
            Node::Store { .. },
            Node::Increase { .. },
            Node::Actor { .. },
            Node::Branch { .. },
            Node::Switch(_),
            Node::Repeat { .. },
        )
    }

    /// Ends a lane's run on the whole machine.
    #[inline(never)]
    fn leave<'s>(
        &mut self,
        lane: usize,
        at: usize,
        state: &'s mut State,
        roller: &mut impl Roller,
    ) -> Result<&'s [i64], Fault> {
        self.runs_left += 1;
        state.world.clone_from(self.world);
        for &(variable, place) in &self.places {
            state.world.values[place] = self.variables[variable.index()][lane];
        }
        let mut machine = Machine::new(self.program, state, self.actor);
        let frame = machine.open(self.function, self.function.results.len(), 0);
        for (register, column) in (0..).zip(&self.registers) {
            machine.set(frame, Register(register), column[lane]);
        }
        machine.run(frame, at, roller, &mut Silent)?;
        Ok(&state.registers[..frame.base])
    }
}

/// `is_kind` makes a copy of this for each kind of node, from which the compiler drops the code of
/// all other kinds. A node that can jump sends each lane to wait at its next node.
#[inline(never)]
#[expect(clippy::too_many_arguments, reason = "only arguments are known not to overlap")]
fn step_each(
    (is_kind, at, actor): (impl Fn(&Node) -> bool, usize, usize),
    node: &Node,
    group: &[u8],
    registers: &mut [Column],
    variables: &mut [Column],
    waiting: &mut [Group],
    faces: &mut Vec<i64>,
    roller: &mut impl Roller,
) -> usize {
    assert!(is_kind(node));
    let jumps = matches!(node, Node::Branch { .. } | Node::Switch(_) | Node::Repeat { .. });
    for (done, &number) in group.iter().enumerate() {
        let (lane, steps_left) = (number.into(), i64::MAX);
        let mut lane = Lane { registers, variables, lane, actor, steps_left, faces };
        match lane.step(node, at, roller) {
            Ok(Stop::At(next)) if jumps => waiting[next].push(number),
            Ok(Stop::At(_)) => {}
            Ok(Stop::Declined) | Err(_) => return done,
        }
    }
    group.len()
}
