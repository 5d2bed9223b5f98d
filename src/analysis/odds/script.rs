//! A question compiled into functions of a program.

use super::question::Question;
use super::reader::{Detail, Reader};
use crate::base::diagnostic::Problems;
use crate::engine::dice::Generator;
use crate::engine::eval::{Machine, Silent, State};
use crate::engine::graph::*;
use crate::engine::optimize::{Keeps, Trimmed, trim};
use crate::game::unused::{Reach, idle_bonus};
use crate::game::{Game, Prepared, Scripts};
use crate::language::compile::Counting;

/// A question as functions that are not yet in a program.
struct Compiled<'g> {
    prepared: Prepared<'g>,
    /// The functions that come between the call and the asking.
    waiting: Vec<Function>,
    asking: Function,
    /// The expressions that are about only the first of several who roll together.
    personal: Vec<String>,
}

impl Question {
    /// `start` gets the objects that the functions refer to.
    fn compile<'g>(
        &self,
        game: &'g Game,
        (start, actor): (&mut State, usize),
        detail: Detail,
    ) -> Result<Compiled<'g>, Problems> {
        self.check(detail)?;
        let together = self.rollers(start, actor)?;
        let mut scripts = Scripts::new(&game.rules, &mut start.heap);
        let prepared = scripts.call_by(together.as_ref(), &self.call, &[])?;
        let names: Vec<String> = match prepared.callable {
            Some(callable) => callable.results.iter().map(|(name, _)| name.clone()).collect(),
            None => vec![String::new()],
        };
        let (mut kinds, mut waiting) = (prepared.main.results.clone(), Vec::new());
        let (is_together, mut personal) = (together.is_some(), Vec::new());
        if let Some(until) = &self.until {
            let (test, within) = (scripts.add(until), scripts.add(self.time_limit()));
            let limit = scripts.function(kinds, |body| body.typed_time_limit(within));
            let wait = scripts.function(limit.results.clone(), |body| {
                personal.extend(body.asking(is_together, |it| it.typed_until(&names, test)))
            });
            kinds = wait.results.clone();
            waiting = vec![limit, wait];
        }
        let expressions = Vec::from_iter(self.of.iter().map(|expression| scripts.add(expression)));
        let counting = Counting {
            names: &names,
            expressions: &expressions,
            as_written: detail != Detail::Told,
            has_waited: self.until.is_some(),
            given: self.given.as_ref().map(|test| scripts.add(test)),
        };
        let asking = scripts.function(kinds, |body| {
            personal.extend(body.asking(is_together, |it| it.typed_questions(counting)))
        });
        let sources = scripts.finish()?;
        let personal = personal.into_iter().map(|span| sources.text(span).into()).collect();
        Ok(Compiled { prepared, waiting, asking, personal })
    }

    /// If several roll together, the first one's name and the expressions about that one alone.
    pub(crate) fn personal(&self, game: &Game) -> Option<(String, Vec<String>)> {
        self.together.as_ref()?;
        let (mut state, actor) = game.start_of(&self.call).ok()?;
        let personal = self.compile(game, (&mut state, actor), Detail::Sheet).ok()?.personal;
        Some((state.heap.names.get(actor)?.clone(), personal))
    }

    /// A sentence for each stat, option, modifier or answer that is given and can play no part.
    pub fn unused(&self, game: &Game) -> Vec<String> {
        let Ok((mut state, actor)) = game.start_of(&self.call) else { return Vec::new() };
        let program = &*game.rules.program;
        let Ok(Compiled { prepared, waiting, asking, .. }) =
            self.compile(game, (&mut state, actor), Detail::Sheet)
        else {
            return Vec::new();
        };
        let all = [&prepared.setup, &prepared.main, &asking].into_iter().chain(&waiting);
        let reach = Reach::of(program, &Vec::from_iter(all));
        let mut sentences = reach.unread_values(&self.call, prepared.callable);
        if !self.call.answers.is_empty() {
            sentences.push("The answers are not used: odds take each question's usual one.".into());
        }
        _ = Machine::new(program, &mut state, actor).start(
            &prepared.setup,
            &[],
            &mut Generator::new(0),
            &mut Silent,
        );
        for held in state.world.held.iter().filter(|held| held.condition == modifier::CONDITION) {
            let typed = self.call.bonuses.get((held.get(modifier::SERIAL) - 1) as usize);
            if let Some(typed) = typed
                && !reach.asks_for(
                    held.get(modifier::KIND),
                    state.heap.list(held.get(modifier::TARGETS)),
                )
            {
                sentences.push(idle_bonus(typed));
            }
        }
        sentences.dedup();
        sentences
    }
}

/// A question as functions of a program that is cut down to it.
pub struct Script {
    pub trimmed: Trimmed,
    pub heap: Heap,
    pub actor: usize,
    /// Sets up and makes the call.
    pub root: FunctionId,
    /// Takes the call's results, and gives what is counted.
    pub asking: FunctionId,
    /// Both of those, in turn.
    pub whole: FunctionId,
    pub reader: Reader,
}

/// A question as functions of the whole program, which calls for the same dice as `roll` does.
pub struct Untrimmed {
    pub program: Program,
    pub start: State,
    pub actor: usize,
    /// The functions that set up, call and ask.
    pub stages: [FunctionId; 3],
    pub reader: Reader,
}

impl Untrimmed {
    pub fn new(game: &Game, question: &Question, detail: Detail) -> Result<Self, Problems> {
        let (mut state, actor) = game.start_of(&question.call)?;
        let Compiled { prepared, waiting, asking, .. } =
            question.compile(game, (&mut state, actor), detail)?;
        let State { world, heap, .. } = state;
        let (kinds, callable) = (asking.results.clone(), prepared.callable);
        let reader = Reader::new(&game.rules, question, actor, detail, kinds, callable, &heap);
        let mut program = Program::clone(&game.rules.program);
        let mut add = |function| program.add(Function { steps: 0, ..function });
        let [setup, mut main, asking] = [prepared.setup, prepared.main, asking].map(&mut add);
        if !waiting.is_empty() {
            let stages = Vec::from_iter([main].into_iter().chain(waiting.into_iter().map(add)));
            main = program.add_sequence(&stages);
        }
        let stages = [setup, main, asking];
        Ok(Self { program, start: State::new(world, heap), actor, stages, reader })
    }
}

impl Script {
    pub fn new(game: &Game, question: &Question, detail: Detail) -> Result<Self, Problems> {
        let Untrimmed { mut program, start, actor, stages: [setup, main, asking], reader } =
            Untrimmed::new(game, question, detail)?;
        // With nothing to set up, there is one call fewer for every outcome to come back through.
        let has_setup =
            detail == Detail::Told || program.function(setup).effects != Effects::default();
        let root = if has_setup { program.add_sequence(&[setup, main]) } else { main };
        let whole = program.add_sequence(&[root, asking]);
        let trimmed = match detail {
            Detail::Counted => trim(program, whole, start.world, &start.heap, Keeps::default()),
            Detail::Sheet => trim(program, whole, start.world, &start.heap, Keeps::WORLD),
            Detail::Told => Trimmed::whole(program, whole, start.world),
        };
        Ok(Self { trimmed, heap: start.heap, actor, root, asking, whole, reader })
    }
}
