//! Trials that each run by themselves, on the machine or in its lanes.

use rustc_hash::{FxHashMap, FxHashSet};

use super::counts::{SharedCounts, TooVaried};
use crate::analysis::odds::{Outcome, Script, Slots};
use crate::base::limits;
use crate::engine::dice::{Generator, Roller, Throw};
use crate::engine::eval::{Fault, LANES, Lanes, Machine, Silent, State};
use crate::engine::optimize::inline;

/// Texts and lists made during trials are dropped when they pass this many bytes.
const HEAP_BYTES: usize = 8 << 20;
/// What the trials that run at one time may make between them.
const RUNNING_BYTES: usize = 400 << 20;
/// What all threads together may have counted and not yet put in words.
const UNREAD_BYTES: usize = 128 << 20;

/// Roughly, in nanoseconds: a step of the machine, a node in a lane, and a group's move by a roll.
const STEP_WORK: i64 = 20;
const LANE_WORK: i64 = 2;
const MOVE_WORK: f64 = 130.0;

pub struct Singles {
    script: Script,
    uses_lanes: bool,
    /// Roughly the nanoseconds that one trial takes.
    pub work: i64,
    /// The most bytes that one trial was seen to make.
    bytes: usize,
}

impl Singles {
    /// A few trials with `generator` tell how the rest are best run.
    pub fn new(mut script: Script, mut generator: Generator) -> Self {
        const SAMPLES: usize = 8;
        inline(&mut script.trimmed, script.whole);
        let (mut steps, mut bytes, mut dice) = (0, 0, generator.clone());
        for _ in 0..SAMPLES {
            let mut state = fresh(&script);
            steps += run(&script, &mut state, &mut dice).1;
            bytes = bytes.max(state.heap.bytes() - script.heap.bytes());
        }
        // What the trials in lanes make is kept until all of them are done.
        let in_lanes =
            lanes(&script).filter(|_| bytes <= HEAP_BYTES / LANES).and_then(|mut lanes| {
                lanes.run(SAMPLES, &mut fresh(&script), &mut generator, |_| ());
                (lanes.runs_left <= SAMPLES / 4).then_some(LANE_WORK * lanes.nodes_done as i64)
            });
        let work = 20 + in_lanes.unwrap_or(STEP_WORK * steps) / SAMPLES as i64;
        Self { script, uses_lanes: in_lanes.is_some(), work, bytes }
    }

    /// Roughly the nanoseconds that these trials would take as a group. At each roll, that moves
    /// once for each state and outcome, or for each trial if those are fewer. How soon some trials
    /// end alike tells how many states the acting character has.
    pub fn group_work(&self, trials: u64, generator: Generator) -> f64 {
        const ENOUGH_MEETINGS: usize = 8;
        let Script { trimmed, actor, .. } = &self.script;
        let mut state = fresh(&self.script);
        let mut roller = Surveyor { generator, rolls: FxHashMap::default() };
        let (mut ends, mut samples) = (FxHashSet::default(), 0);
        while samples <= trials.isqrt() as usize && samples - ends.len() < ENOUGH_MEETINGS {
            _ = run(&self.script, &mut state, &mut roller);
            if state.heap.bytes() > HEAP_BYTES {
                return 0.0;
            }
            let world = &state.world;
            let places = trimmed.program.variables.values().map(|it| world.place(it, *actor));
            let values: Vec<_> = places.map(|place| world.values.get(place).copied()).collect();
            let held = world.held.iter().filter(|held| held.holder as usize == *actor);
            ends.insert((values, Vec::from_iter(held.cloned())));
            samples += 1;
        }
        let states = (samples * samples) as f64 / (2 * (samples - ends.len())) as f64;
        let moves = |outcomes: u64| (states * outcomes as f64).min(trials as f64);
        let all = roller.rolls.iter().map(|(&outcomes, &rolls)| rolls as f64 * moves(outcomes));
        MOVE_WORK * all.sum::<f64>() / samples as f64
    }

    /// How many threads to run, if `wanted` are and 0 stands for all.
    pub fn threads(&self, wanted: usize) -> usize {
        let most = (RUNNING_BYTES / self.bytes.max(1)).max(1);
        if wanted == 0 { most } else { wanted.min(most) }
    }

    pub fn counter<'s>(&'s self, counts: &'s SharedCounts) -> Counter<'s> {
        let slots = self.script.trimmed.program.function(self.script.whole).results.len();
        Counter {
            most_unread: UNREAD_BYTES / rayon::current_num_threads() / (80 + 8 * slots),
            script: &self.script,
            lanes: self.uses_lanes.then(|| lanes(&self.script)).flatten(),
            state: fresh(&self.script),
            by_slots: FxHashMap::default(),
            by_error: FxHashMap::default(),
            counts,
        }
    }
}

fn fresh(script: &Script) -> State {
    State::new(script.trimmed.world.clone(), script.heap.clone())
}

fn lanes(Script { trimmed, whole, actor, .. }: &Script) -> Option<Lanes<'_>> {
    let lanes = || Lanes::new(&trimmed.program, *whole, &trimmed.world, *actor);
    (!trimmed.keeps_steps()).then(lanes).flatten()
}

/// One trial on the machine: how it ends, and the steps that it takes.
#[inline(always)]
fn run<'s>(
    Script { trimmed, whole, actor, .. }: &Script,
    state: &'s mut State,
    roller: &mut impl Roller,
) -> (Result<&'s [i64], Fault>, i64) {
    state.world.clone_from(&trimmed.world);
    let mut machine = Machine::new(&trimmed.program, state, *actor);
    let end = machine.start(trimmed.program.function(*whole), &[], roller, &mut Silent);
    let (end, steps) = (end.map(<[i64]>::len), limits::STEPS - machine.steps_left);
    (end.map(|count| &state.registers[..count]), steps)
}

/// Dice that count their throws, by about how many outcomes each has.
struct Surveyor {
    generator: Generator,
    rolls: FxHashMap<u64, u64>,
}

impl Roller for Surveyor {
    fn face(&mut self, sides: u32) -> Result<u32, Fault> {
        self.generator.face(sides)
    }

    fn throw(&mut self, throw: &Throw, faces: &mut Vec<i64>) -> Result<i64, Fault> {
        let outcomes = u64::from(throw.dice.count).isqrt() * u64::from(throw.dice.sides);
        *self.rolls.entry(outcomes).or_default() += 1;
        self.generator.throw(throw, faces)
    }
}

/// Counts trials by their slots, and puts those in words as seldom as it can.
pub struct Counter<'s> {
    script: &'s Script,
    lanes: Option<Lanes<'s>>,
    state: State,
    by_slots: FxHashMap<Slots, u64>,
    by_error: FxHashMap<String, u64>,
    most_unread: usize,
    counts: &'s SharedCounts,
}

impl Counter<'_> {
    pub fn run(mut self, trials: u64, mut generator: Generator) -> Result<Self, TooVaried> {
        let at_once = if self.lanes.is_some() { LANES } else { 1 };
        for done in (0..trials).step_by(at_once) {
            let mut count = |end: Result<&[i64], Fault>| match end {
                Ok(slots) => match self.by_slots.get_mut(slots) {
                    Some(count) => *count += 1,
                    None => _ = self.by_slots.insert(slots.into(), 1),
                },
                Err(fault) => *self.by_error.entry(fault.message).or_default() += 1,
            };
            match &mut self.lanes {
                Some(lanes) => {
                    let runs = at_once.min((trials - done) as usize);
                    lanes.run(runs, &mut self.state, &mut generator, count)
                }
                None => count(run(self.script, &mut self.state, &mut generator).0),
            }
            let unread = self.by_slots.len() + self.by_error.len();
            if self.state.heap.bytes() > HEAP_BYTES || unread > self.most_unread {
                self.flush()?;
            }
        }
        Ok(self)
    }

    /// Adds what it has counted to the shared counts.
    pub fn flush(&mut self) -> Result<(), TooVaried> {
        let Script { heap, reader, .. } = self.script;
        let errors = self.by_error.drain();
        self.counts.add(errors.map(|(message, count)| (Outcome::ranked_error(message), count)))?;
        let read =
            |(slots, count): (Slots, u64)| (reader.read(&slots, &mut self.state, &[]), count);
        self.counts.add(self.by_slots.drain().map(read))?;
        self.state.heap = heap.clone();
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::analysis::odds::{Detail, Odds, Question};
    use crate::game::{Call, Game, Rules};

    fn game(body: &str) -> Game {
        let check = format!("check main -> number {{ {body}; result gold }}");
        Game::new(&Rules::from_text(&format!("stat gold = 0\n{check}")).unwrap())
    }

    fn singles(body: &str) -> Singles {
        let script = Script::new(&game(body), &Question::new(Call::new("main")), Detail::Counted);
        Singles::new(script.unwrap(), Generator::new(1))
    }

    #[test]
    fn a_group_takes_longer_where_there_are_more_states_and_outcomes_than_trials() {
        let is_slower = |die: &str| {
            let singles = singles(&format!("repeat 9 {{ set gold = (gold + {die}) / 2 }}"));
            singles.group_work(100_000, Generator::new(1)) > 100_000.0 * singles.work as f64
        };
        assert_eq!(["d6", "d1000", "d1000000"].map(is_slower), [false, true, true]);
    }

    #[test]
    fn trials_that_make_much_run_on_fewer_threads() {
        assert!(singles("set gold = d6").threads(0) >= limits::THREADS);
        let long = "x".repeat(60_000);
        let large = singles(&format!(
            "repeat 400 {{ if \"{{d1000000}}{long}\" == \"{{gold}}\" {{ set gold += 1 }} }}"
        ));
        assert!((2..limits::THREADS).contains(&large.threads(0)));
        assert_eq!(large.threads(1), 1);
    }

    #[test]
    fn trials_in_lanes_agree_with_the_exact_odds() {
        const TRIALS: u64 = 40_000;
        for body in [
            // Lanes part, loop for different times, and come together.
            "repeat d4 { when d6 { 1 -> set gold += 2d4; 2-3 -> set gold -= 1; otherwise -> {} } }",
            // A few leave for the whole machine, with what they have done so far.
            "let kept = d4; set gold = d3; if d50 == 1 {  set gold += 4d6kh1 + kept }",
            // A few fail.
            "set gold = 40 / (d40 - 1)",
        ] {
            let singles = singles(body);
            assert!(singles.uses_lanes, "{body}");
            let counts = SharedCounts::default();
            singles.counter(&counts).run(TRIALS, Generator::new(2)).unwrap().flush().unwrap();
            let counts = counts.into_inner().finish(&mut { limits::OUTCOME_BYTES }).unwrap();
            assert_eq!(counts.iter().map(|(_, count)| count).sum::<u64>(), TRIALS);
            let odds = Odds::of(&game(body), &Question::new(Call::new("main"))).unwrap();
            let mut seen = 0;
            for chance in odds.chances() {
                let same = counts.iter().find(|(outcome, _)| outcome == chance.outcome);
                let count = same.map_or(0, |(_, count)| *count);
                let expected = chance.probability() * TRIALS as f64;
                assert!((count as f64 - expected).abs() < 5.0 * expected.sqrt() + 2.0, "{body}");
                seen += count;
            }
            assert_eq!(seen, TRIALS, "{body}");
        }
    }
}
