//! Rolling for one character, with the explanation.

use rustc_hash::FxHashSet;
use serde::Serialize;

use super::account::Summary;
use super::explanation::Wording;
use super::script::Prepared;
use super::unused::{Reach, idle_bonus};
use super::{
    Account, Asked, Call, Character, Explained, Holding, NamedSheet, Rules, Scripts, Sheet,
};
use crate::base::diagnostic::{Diagnostic, Problems};
use crate::base::limits;
use crate::base::source::Sources;
use crate::base::words::{clipped, counted, grouped, spoken, text_key};
use crate::engine::dice::{Entry, Generator, Queue, Roller};
use crate::engine::eval::{
    Event, Held, LeftOut, Machine, Observer, Silent, State, Step, Trace, World,
};
use crate::engine::graph::{Callable, Effects, FOREVER, Node, Program, Slot, Value, modifier};

/// One character under some rules, or several. What a roll does to them stays for the next.
#[derive(Clone, Debug)]
pub struct Game {
    pub(crate) rules: Rules,
    pub(crate) state: State,
    /// Their place in the party.
    pub(crate) character: usize,
}

/// What a [`Call`] gave, and why.
#[derive(Clone, Debug, Serialize)]
pub struct Roll {
    /// The last call's result.
    pub result: Value,
    /// What the rules said.
    pub said: Vec<String>,
    /// Every throw, in order.
    pub dice: Vec<Rolled>,
    /// The character afterwards.
    #[serde(flatten)]
    pub sheet: Sheet,
    /// Everyone afterwards, if the game has several characters or a named one.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub characters: Vec<NamedSheet>,
    /// What the party holds as a whole afterwards.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub party_conditions: Vec<Holding>,
    /// Every `ask`, in order.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub questions: Vec<Asked>,
    /// For each call: its result, its effects and its reasons, in words.
    pub calls: Vec<Account>,
    /// Given dice that no roll took.
    pub unused_dice: Vec<String>,
    #[serde(skip)]
    pub(crate) trace: Vec<Step>,
    #[serde(skip)]
    pub(crate) rules: Rules,
    #[serde(skip)]
    pub(crate) sources: Sources,
}

/// One throw.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Rolled {
    /// What was thrown, such as `5d6`.
    pub dice: String,
    /// Each die; empty if only the total was given.
    pub faces: Vec<i64>,
    /// The sum of the dice that count.
    pub total: i64,
}

impl Game {
    /// A new character.
    pub fn new(rules: &Rules) -> Self {
        Self {
            rules: rules.clone(),
            state: State::new(World::new(&rules.program, 1), rules.heap.clone()),
            character: 0,
        }
    }

    /// Rolls with dice from `roller`.
    pub fn roll(&mut self, call: &Call, roller: &mut impl Roller) -> Result<Roll, Problems> {
        self.roll_with(call, &[], roller)
    }

    /// Rolls with the player's own dice where they fit, and `roller`'s for the rest.
    pub fn roll_with(
        &mut self,
        call: &Call,
        given: &[Entry],
        roller: &mut impl Roller,
    ) -> Result<Roll, Problems> {
        let made = self.roll_or_ask(call, given, roller, false)?;
        Ok(made.expect("every question has its usual answer"))
    }

    /// If it `asks`, a question that the call does not answer is given back, and nothing changes.
    pub(crate) fn roll_or_ask(
        &mut self,
        call: &Call,
        given: &[Entry],
        roller: &mut impl Roller,
        asks: bool,
    ) -> Result<Result<Roll, Asked>, Problems> {
        let mut queue = [Queue::of(given)];
        let (made, state, character) =
            self.on_copy(call, roller, |prepared, sources, machine, roller| {
                let rehearse = |queue: &mut [Queue]| {
                    let (mut state, mut dice) =
                        (machine.state.clone(), queue[0].before(Generator::new(0)));
                    _ = Machine::new(machine.program, &mut state, machine.actor).start(
                        &prepared.main,
                        &[],
                        &mut dice,
                        &mut Silent,
                    );
                };
                Queue::choose_readings(&mut queue, rehearse).map_err(|(_, problem)| problem)?;
                machine.state.answers.must_be_given = asks;
                let (wording, character) = (Wording { rules: &self.rules, sources }, machine.actor);
                let (names, mut trace) = (machine.state.heap.names.clone(), Trace::default());
                let dice = &mut queue[0].before(roller);
                let run = prepared.run(call, wording, &names, machine, dice, &mut trace);
                match (run, machine.state.answers.unanswered.take()) {
                    (Ok(run), _) => Ok(Ok(run.into_roll(wording, character, machine.state))),
                    (_, Some(query)) => {
                        Ok(Err(Asked::of(&query, query.usual, &trace.steps, &names)))
                    }
                    (Err(problem), None) if queue[0].refused => Err(problem.unplaced()),
                    (Err(problem), None) => Err(problem),
                }
            })?;
        Ok(made.map(|roll| {
            (self.state, self.character) = (state, character);
            Roll { unused_dice: queue[0].unused().iter().map(Entry::to_string).collect(), ..roll }
        }))
    }

    /// The state that a call starts from, and who acts.
    pub(crate) fn start_of(&self, call: &Call) -> Result<(State, usize), Diagnostic> {
        let Rules { program, heap, .. } = &self.rules;
        let (mut state, mut actor) = (self.state.compacted(program, heap), self.character);
        state.answers.given = call.answers.iter().map(|&answer| (None, answer)).collect();
        if call.characters.is_empty() {
            return Ok((state, actor));
        }
        if call.characters.len() > limits::PARTY {
            let message = format!("There are more than {} characters", limits::PARTY);
            return Err(Diagnostic::error(message).help("Give fewer."));
        }
        let mut keys = FxHashSet::default();
        for Character { name, .. } in &call.characters {
            if name.trim().is_empty() {
                let help = "Start with it, as in `Anya will=4`.";
                return Err(Diagnostic::error("A character needs a name").help(help));
            }
            if !keys.insert(text_key(name)) {
                let message = format!("There are two characters called `{}`", clipped(name));
                return Err(Diagnostic::error(message).help("Give one of them another name."));
            }
        }
        let (npcs, party): (Vec<_>, Vec<_>) = call.characters.iter().partition(|it| it.npc);
        state.world = World::with_npcs(program, party.len(), npcs.len());
        state.heap.names = party.iter().chain(&npcs).map(|it| it.name.clone()).collect();
        actor = if call.characters[0].npc { party.len() } else { 0 };
        Ok((state, actor))
    }

    /// Makes the call for an observer alone. With the same dice it goes as [`Game::roll`] would.
    pub(crate) fn rehearse(
        &self,
        call: &Call,
        roller: &mut impl Roller,
        observer: &mut impl Observer,
    ) -> Result<(), Problems> {
        let ran = self.on_copy(call, roller, |prepared, sources, machine, roller| {
            machine
                .start(&prepared.main, &[], roller, observer)
                .map(drop)
                .map_err(|fault| fault.located(sources))
        });
        ran.map(drop)
    }

    /// Sets a call up on a copy of the state, and has `run` make it. Also gives the copy as that
    /// left it, and who acted.
    fn on_copy<T, R: Roller>(
        &self,
        call: &Call,
        roller: &mut R,
        run: impl FnOnce(&Prepared, &Sources, &mut Machine, &mut R) -> Result<T, Diagnostic>,
    ) -> Result<(T, State, usize), Problems> {
        let (mut state, character) = self.start_of(call)?;
        let mut scripts = Scripts::new(&self.rules, &mut state.heap);
        let prepared = scripts.call(call, &[])?;
        let sources = scripts.finish()?;
        let mut machine = Machine::new(&self.rules.program, &mut state, character);
        prepared.set_up(&mut machine, &sources, roller)?;
        let made = run(&prepared, &sources, &mut machine, roller)?;
        Ok((made, state, character))
    }

    /// The character as they are now.
    pub fn sheet(&mut self) -> Sheet {
        Sheet::of(self.character, &self.rules.program, &mut self.state)
    }
}

impl Rules {
    /// What is doubtful in a call as it was typed. Its mistakes are reported when it is made.
    pub fn warnings_about(&self, call: &Call) -> Vec<Diagnostic> {
        let Ok((mut state, _)) = Game::new(self).start_of(call) else { return Vec::new() };
        let mut scripts = Scripts::new(self, &mut state.heap);
        _ = scripts.call(call, &[]);
        scripts.warnings()
    }
}

/// What making a [`Call`] came to, before that is put in sentences.
pub(crate) struct CallRun {
    /// What was called, as it is read aloud.
    pub name: String,
    /// Each call's result, and what led to it.
    pub calls: Vec<(Value, Summary)>,
    pub steps: Vec<Step>,
}

impl Prepared<'_> {
    /// Gives the machine's acting character what they start with.
    pub(crate) fn set_up(
        &self,
        machine: &mut Machine,
        sources: &Sources,
        roller: &mut impl Roller,
    ) -> Result<(), Diagnostic> {
        let started = machine.start(&self.setup, &[], &mut Unasked(roller), &mut Silent);
        started.map(drop).map_err(|fault| fault.located(sources))
    }

    /// Rolls for the machine's acting character. `names` are everyone's.
    /// If it fails, `trace` is left with how far it got.
    pub(crate) fn run(
        &self,
        call: &Call,
        wording: Wording,
        names: &[String],
        machine: &mut Machine,
        dice: &mut impl Roller,
        trace: &mut Trace,
    ) -> Result<CallRun, Diagnostic> {
        let character = machine.actor;
        machine
            .start(&self.main, &[], dice, trace)
            .map_err(|fault| fault.located(wording.sources))?;
        // A modifier without a name was for this roll alone.
        let is_unnamed = |held: &mut Held| {
            held.condition == modifier::CONDITION && held.get(modifier::SERIAL) != 0
        };
        let bonuses: Vec<Held> = machine.state.world.held.extract_if(.., is_unnamed).collect();
        let mut calls = Vec::new();
        for steps in trace.steps.split_inclusive(|step| matches!(step.event, Event::Outcome(_))) {
            if let Some(Step { event: Event::Outcome(values), .. }) = steps.last() {
                calls.push((
                    Callable::result(self.callable, values),
                    Summary::of(steps, wording, names, character),
                ));
            }
        }
        if let Some((_, last)) = calls.last_mut() {
            for sentence in self.unused(call, machine.program, &bonuses, trace) {
                last.remark(character, sentence);
            }
            if trace.changes_left_out > 0 {
                last.remark(
                    character,
                    format!("{} more changes are not listed.", grouped(trace.changes_left_out)),
                );
            }
        }
        let name = self.callable.map_or(call.what.trim().into(), |callable| spoken(&callable.name));
        Ok(CallRun { name, calls, steps: std::mem::take(&mut trace.steps) })
    }

    /// A sentence for each thing that was given with the call and played no part. `bonuses` are its
    /// own modifiers.
    fn unused(
        &self,
        call: &Call,
        program: &Program,
        bonuses: &[Held],
        trace: &Trace,
    ) -> Vec<String> {
        let mut sentences = Vec::new();
        if !self.setup.nodes.iter().all(|node| matches!(node, Node::Return { .. })) {
            sentences =
                Reach::of(program, &[&self.setup, &self.main]).unread_values(call, self.callable);
        }
        for (typed, place) in call.bonuses.iter().zip(1..) {
            // Its type, and why it was left out, each time that it was asked for.
            let asked = Vec::from_iter(trace.steps.iter().filter_map(|step| match &step.event {
                Event::Modifier { serial, kind, left_out, .. } if *serial == place => {
                    Some((kind, left_out))
                }
                _ => None,
            }));
            let is_timed = |held: &Held| {
                held.get(modifier::SERIAL) == place && held.get(Slot::REMAINING) != FOREVER
            };
            if asked.iter().all(|(_, left_out)| left_out.is_some()) {
                let idle = |why| format!("The bonus `{typed}` does not count: {why}.");
                sentences.push(match asked.first() {
                    Some((kind, Some(LeftOut::Excluded))) => {
                        idle(format!("these rules leave {kind} out"))
                    }
                    Some((kind, Some(LeftOut::Outdone(best)))) => {
                        idle(format!("it does not stack with {best:+} {kind}"))
                    }
                    _ => idle_bonus(typed),
                });
            } else if bonuses.iter().any(is_timed) && !self.main.effects.any_of(Effects::WAITS) {
                sentences.push(format!(
                    "The time in `{typed}` is not used: this bonus is for one roll."
                ));
            }
        }
        sentences
    }
}

/// Rolls without offering whole throws to a player, as for what a character starts with.
struct Unasked<'r, R>(&'r mut R);

impl<R: Roller> Roller for Unasked<'_, R> {
    fn face(&mut self, sides: u32) -> Result<u32, crate::engine::eval::Fault> {
        self.0.face(sides)
    }
}

impl CallRun {
    /// What the rules said.
    pub fn said(&self) -> Vec<String> {
        let said = self.steps.iter().filter_map(|step| match &step.event {
            Event::Said(text) => Some(text.clone()),
            _ => None,
        });
        said.collect()
    }

    /// Every throw, in order.
    pub fn dice(&self) -> Vec<Rolled> {
        let thrown = self.steps.iter().filter_map(|step| match &step.event {
            Event::Rolled { dice, faces, total } => {
                let faces = dice.final_faces(faces);
                Some(Rolled { dice: dice.to_string(), faces, total: *total })
            }
            _ => None,
        });
        thrown.collect()
    }

    /// The last call's result.
    pub fn result(&self) -> Value {
        self.calls.last().map_or(Value::None, |(result, _)| result.clone())
    }

    /// Every `ask`, in order. `names` are everyone's.
    pub fn questions(&self, names: &[String]) -> Vec<Asked> {
        let asked = self.steps.iter().filter_map(|step| match &step.event {
            Event::Asked { query, answer, .. } => Some(Asked::of(query, *answer, &[], names)),
            _ => None,
        });
        asked.collect()
    }

    fn into_roll(mut self, wording: Wording, character: usize, state: &mut State) -> Roll {
        let (program, names) = (&wording.rules.program, state.heap.names.clone());
        let spare = state.answers.given.len();
        if let Some((_, last)) = self.calls.last_mut().filter(|_| spare > 0) {
            last.remark(
                character,
                format!("No question took the last {}.", counted(spare, "answer")),
            );
        }
        let (result, said, dice) = (self.result(), self.said(), self.dice());
        let questions = self.questions(&names);
        let calls = self.calls.into_iter().map(|(result, Summary { findings, why, .. })| {
            // Once another is named, an effect with no name could be anyone's.
            let is_shared =
                findings.iter().any(|it| it.character != character && it.character < names.len());
            let roller = (!is_shared).then_some(character);
            let effects =
                findings.iter().map(|it| it.effect.line(it.whose(roller, &names), it.is_public));
            Account { name: self.name.clone(), result, effects: effects.collect(), why }
        });
        Roll {
            result,
            said,
            dice,
            sheet: Sheet::of(character, program, state),
            characters: NamedSheet::all(program, state),
            party_conditions: Holding::of_party(program, state, |_, _| {}),
            questions,
            calls: calls.collect(),
            unused_dice: Vec::new(),
            trace: self.steps,
            rules: wording.rules.clone(),
            sources: wording.sources.clone(),
        }
    }
}

impl Roll {
    /// Every step, with its file and line.
    pub fn explanation(&self) -> Vec<Explained> {
        Wording { rules: &self.rules, sources: &self.sources }.explain(&self.trace)
    }
}
