//! Dice under which two rulesets come out differently.

use super::aspects::Aspects;
use super::diff::identity;
use super::reader::{Detail, SAYS, STEP_BY_STEP};
use super::script::Untrimmed;
use super::{Outcome, Question};
use crate::base::diagnostic::Problems;
use crate::engine::dice::{Entry, Faces, Generator, Queue, Roller, Throw};
use crate::engine::eval::{Fault, Machine, Silent};
use crate::game::Game;

use crate::base::limits;
use crate::base::words::joined;

/// The search stops after this many steps of the rules.
const SEARCH_STEPS: i64 = 3_000_000;
/// Tries with random dice, before going through all the faces in order.
const RANDOM_TRIES: u64 = 20_000;
/// Once an example is found, a shorter one is looked for until this many tries.
const CHOOSY_TRIES: u64 = 200;
/// The most dice in an example that has to be followed by eye, as `roll` cannot replay it.
const READABLE_DICE: usize = 20;

/// One roll that shows a difference.
#[derive(Clone, Debug)]
pub struct Witness {
    /// Every die that either ruleset calls for, as `--dice` takes them.
    pub dice: Vec<Entry>,
    /// The seed for what the character starts with, if that is rolled.
    pub seed: Option<u64>,
    /// What the first and the second ruleset make of them.
    pub outcomes: [Outcome; 2],
}

impl Witness {
    /// What each of the two makes of the dice, in words: what is counted, or the result and all
    /// else that differs.
    pub fn contrast(&self, question: &Question) -> [String; 2] {
        let aspect = |outcome: &Outcome, name: &str| Aspects::default().one(outcome, name);
        let differs = |name: &str| {
            identity(&aspect(&self.outcomes[0], name)) != identity(&aspect(&self.outcomes[1], name))
        };
        let mut names = Aspects::names(&self.outcomes);
        let differs_at_end = names.iter().any(|&name| name != STEP_BY_STEP && differs(name));
        names.retain(|&name| {
            name == "result" || differs(name) && (name != STEP_BY_STEP || !differs_at_end)
        });
        self.outcomes.each_ref().map(|outcome| match outcome {
            Outcome::Error(_) => outcome.to_string(),
            _ if let Some(subject) = question.subject() => format!("{subject}: {outcome}"),
            _ => {
                joined(names.iter().map(|name| format!("{name}: {}", aspect(outcome, name))), "; ")
            }
        })
    }

    /// `None` if the difference is too rare to come upon. With `together`, `until` or `given`, only
    /// examples of a few dice are looked for.
    pub fn find(games: [&Game; 2], question: &Question) -> Result<Option<Self>, Problems> {
        Self::search(games, question, false)
    }

    /// For rulesets whose odds are equal: a roll in which both call for the same dice and come out
    /// differently.
    pub fn with_equal_dice(
        games: [&Game; 2],
        question: &Question,
    ) -> Result<Option<Self>, Problems> {
        if super::relevant::are_written_alike(games, question) {
            Ok(None)
        } else {
            Self::search(games, question, true)
        }
    }

    fn search(
        games: [&Game; 2],
        question: &Question,
        needs_equal_dice: bool,
    ) -> Result<Option<Self>, Problems> {
        let detail = if question.subject().is_none() { Detail::Told } else { Detail::Counted };
        let side = |game| Untrimmed::new(game, question, detail);
        let (sides, aspects) = ([side(games[0])?, side(games[1])?], Aspects::new(games, question));
        let whole = |outcome: &Outcome| identity(&aspects.all(outcome));
        // A good example leaves a mark, and has few dice.
        let rank = |outcomes: [&Outcome; 2], dice: &[Entry]| {
            let mut lasting = Aspects::names(outcomes)
                .into_iter()
                .filter(|name| ![SAYS, STEP_BY_STEP].contains(name));
            let is_alike = |name| {
                identity(&aspects.one(outcomes[0], name))
                    == identity(&aspects.one(outcomes[1], name))
            };
            (lasting.all(is_alike), dice.len())
        };
        let most_dice =
            if needs_equal_dice || question.is_one_roll() { usize::MAX } else { READABLE_DICE };
        let (mut best, mut steps_left) =
            (None::<Self>, if needs_equal_dice { SEARCH_STEPS / 100 } else { SEARCH_STEPS });
        let mut faces =
            Explore { generator: Generator::new(0), odometer: None, next: 0, thrown: Vec::new() };
        for attempt in 0.. {
            if steps_left < 0
                || best.is_some() && attempt >= CHOOSY_TRIES
                || attempt >= RANDOM_TRIES && !faces.advance()
            {
                break;
            }
            // The second takes the first one's dice where they fit, and adds those that it alone
            // needs.
            let first = sides[0].run(attempt, &mut faces, &mut steps_left);
            let (mut queue, shared) = (Queue::of(&faces.thrown), faces.thrown.len());
            let second = sides[1].run(attempt, &mut queue.before(&mut faces), &mut steps_left);
            let dice = std::mem::take(&mut faces.thrown);
            if whole(&first.0) == whole(&second.0)
                || [&first.0, &second.0].contains(&&Outcome::unmet().1)
                || dice.iter().map(|entry| entry.values.len()).sum::<usize>() > most_dice
                || needs_equal_dice && (dice.len() > shared || !queue.is_empty())
                || best.as_ref().is_some_and(|best| {
                    rank(best.outcomes.each_ref(), &best.dice) <= rank([&first.0, &second.0], &dice)
                })
            {
                continue;
            }
            // The added dice may also fit a roll of the first, so see that the whole list still
            // shows it.
            let outcomes = sides.each_ref().map(|side| {
                side.run(attempt, &mut Queue::of(&dice).before(Faces(&[])), &mut steps_left).0
            });
            if whole(&outcomes[0]) == whole(&first.0) && whole(&outcomes[1]) == whole(&second.0) {
                let outcomes = outcomes.each_ref().map(|outcome| aspects.all(outcome));
                best =
                    Some(Self { dice, seed: (first.1 || second.1).then_some(attempt), outcomes });
            }
        }
        Ok(best)
    }
}

impl Untrimmed {
    /// The outcome, and whether the seed played a part.
    fn run(&self, seed: u64, dice: &mut impl Roller, steps_left: &mut i64) -> (Outcome, bool) {
        let Self { program, start, actor, stages, reader } = self;
        let (mut state, mut generator, mut transcript) =
            (start.clone(), Generator::new(seed), reader.transcript());
        let mut machine = Machine::new(program, &mut state, *actor);
        let [setup, main, asking] = stages.map(|id| program.function(id));
        let mut run = || -> Result<Vec<i64>, Fault> {
            machine.start(setup, &[], &mut generator, &mut transcript)?;
            let results = machine.start(main, &[], dice, &mut transcript)?.to_vec();
            Ok(machine.start(asking, &results, dice, &mut Silent)?.to_vec())
        };
        let slots = run();
        *steps_left -= 8 + limits::STEPS - machine.steps_left;
        let outcome = match slots {
            Ok(slots) => reader.read(&slots, &mut state, &transcript.told).1,
            Err(fault) => Outcome::Error(fault.message),
        };
        (outcome, generator != Generator::new(seed))
    }
}

/// Random faces that favour the ends, where rules have their special cases; and later, every
/// sequence in turn.
struct Explore {
    generator: Generator,
    /// Each die's face and sides.
    odometer: Option<Vec<(u32, u32)>>,
    next: usize,
    thrown: Vec<Entry>,
}

impl Explore {
    /// Moves on to the next sequence of faces; false if there is none.
    fn advance(&mut self) -> bool {
        self.next = 0;
        let Some(odometer) = &mut self.odometer else {
            return self.odometer.replace(Vec::new()).is_none();
        };
        while odometer.pop_if(|(face, sides)| face == sides).is_some() {}
        odometer.last_mut().map(|(face, _)| *face += 1).is_some()
    }
}

impl Roller for Explore {
    fn face(&mut self, sides: u32) -> Result<u32, Fault> {
        let Some(odometer) = &mut self.odometer else {
            return match self.generator.face(8)? {
                1 => Ok(1),
                2 => Ok(sides),
                _ => self.generator.face(sides),
            };
        };
        self.next += 1;
        odometer.resize(odometer.len().max(self.next), (1, sides));
        Ok(odometer[self.next - 1].0.min(sides))
    }

    fn throw(&mut self, throw: &Throw, faces: &mut Vec<i64>) -> Result<i64, Fault> {
        let total = throw.dice.throw(faces, |sides| self.face(sides))?;
        self.thrown.extend(
            (throw.dice.count > 0).then(|| Entry { dice: Some(throw.dice), values: faces.clone() }),
        );
        Ok(total)
    }
}
