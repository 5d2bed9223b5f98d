//! What the players are told of an open run, while there are things that they do not know.

use super::secrets::is_unknown;
use crate::base::diagnostic::Diagnostic;
use crate::campaign::event::{Audience, Event, Occurrence};
use crate::campaign::loaded::Loaded;
use crate::campaign::state::IndexedState;
use crate::engine::graph::{ConditionId, Node, Program};
use crate::game::Finding;

/// Decides what the players are told of an open run's effects.
pub struct PlayersView<'a> {
    truth: &'a IndexedState,
    believed: Option<IndexedState>,
}

impl<'a> PlayersView<'a> {
    pub fn new(truth: &'a IndexedState) -> Self {
        Self { truth, believed: None }
    }

    /// Adds the event for a finding, and the players' own version of it if that differs.
    pub fn add(
        &mut self,
        finding: Finding,
        other: Option<String>,
        run: &Loaded,
        events: &mut Vec<Occurrence>,
    ) -> Result<(), Diagnostic> {
        let Finding { effect, is_public, held, .. } = finding;
        let mut tell = |effect, seen_by| {
            events.push(Occurrence { event: Event::Effect(effect), seen_by, other: other.clone() })
        };
        let Some(last) = held.last().filter(|_| self.truth.has_secrets() || !is_public) else {
            tell(effect, Audience::of(is_public));
            return Ok(());
        };
        let (identity, truth) = (run.identity(last), self.truth);
        // The players catch up on these once the run is over.
        if is_unknown(truth, &identity)
            || !is_public && !truth.find(&identity).is_some_and(|it| it.revealed)
        {
            tell(effect, Audience::Gm);
            return Ok(());
        }
        let mut as_known = effect.clone();
        if truth.has_secrets() && label_reads_more(&truth.rules.program, identity.condition) {
            let believed = self.believed.get_or_insert_with(|| truth.believed());
            let (mut in_truth, mut in_belief) = (Loaded::whole(truth)?, Loaded::whole(believed)?);
            for (label, held) in as_known.labels_mut().into_iter().zip(&held) {
                let stored = run.stored_held(held, truth.clock, None);
                if let Some(known) = in_belief.label_of(&identity.owner, &stored)
                    && Some(&known) != in_truth.label_of(&identity.owner, &stored).as_ref()
                {
                    *label = known;
                }
            }
        }
        if as_known == effect {
            tell(effect, Audience::Everyone);
        } else {
            tell(effect, Audience::Gm);
            tell(as_known, Audience::Players);
        }
        Ok(())
    }
}

/// Whether a condition's label depends on more than its own fields.
fn label_reads_more(program: &Program, condition: ConditionId) -> bool {
    let functions = program.reachable_from_any(program.condition(condition).shown);
    functions.into_iter().flat_map(|id| &program.function(id).nodes).any(|node| match node {
        Node::Read { instance, .. } => instance.condition != condition,
        other => other.reads_state(),
    })
}
