//! What a screen that stays open asks of a campaign, besides its commands.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::Campaign;
use crate::base::diagnostic::Problems;
use crate::base::source::{Address, bundled_rulesets};
use crate::campaign::{Action, change_rules};
use crate::outline::Part;

/// Where the history stands.
#[derive(Hash, serde::Serialize)]
pub struct Glance {
    /// The command that `undo` would take back.
    pub undo: Option<String>,
    /// The command that `redo` would put back.
    pub redo: Option<String>,
    /// Differs when the rules in force do.
    #[serde(skip)]
    pub edition: u64,
    /// Differs after any command that changes the campaign.
    #[serde(skip)]
    version: u64,
}

impl Campaign {
    /// Reads three rows, however long the history is.
    pub(crate) fn glance(&mut self) -> Result<Glance, Problems> {
        // Two histories can end alike, and a file's time can be coarse, so neither is enough alone.
        let written = std::fs::metadata(self.path()).and_then(|found| found.modified()).ok();
        self.within(false, |history| {
            let head = &history.head;
            let command = |turn| {
                history.rows.crossing(turn).map(|found| found.map(|crossing| crossing.command))
            };
            Ok(Glance {
                undo: command(head.turn)?,
                redo: command(head.turn + 1)?,
                edition: FxBuildHasher.hash_one(serde_json::to_string(&head.ledger.rules).ok()),
                version: FxBuildHasher.hash_one((written, serde_json::to_string(head).ok())),
            })
        })
    }

    /// The parts that can be swapped, by name, and whether each is in.
    pub(crate) fn switches(&mut self) -> Result<Vec<(Part, bool)>, Problems> {
        self.within(false, |history| {
            let rules = history.rules()?;
            let (ledger, files) = (&history.head.ledger, history.files);
            let rulebook = history.rows.rulebook(ledger.rules.rulebook)?;
            let can_go = |part: &Part| {
                Action::from_log(&["without".into(), part.name.clone()]).is_ok_and(|action| {
                    change_rules(&action, ledger, (&rules, &rulebook), files, None).is_ok()
                })
            };
            let loaded = rules
                .loaded_parts()
                .filter(|part| bundled_rulesets().all(|whole| whole != part.name));
            let left_out = ledger.rules.selection.without.iter();
            let left_out = left_out.map(|name| Part::new(&Address::own(name), ""));
            let unloaded =
                rules.unloaded_parts(files).into_iter().chain(left_out).map(|part| (part, false));
            let mut parts: Vec<_> =
                loaded.filter(can_go).map(|part| (part, true)).chain(unloaded).collect();
            parts.sort_by(|a, b| a.0.name.cmp(&b.0.name));
            parts.dedup_by(|a, b| a.0.name == b.0.name);
            Ok(parts)
        })
    }
}
