//! What the table and the players' view are drawn from.

use std::hash::{BuildHasher, Hash};

use rustc_hash::FxBuildHasher;
use serde::Deserialize;
use serde_json::json;

use super::{Answer, Site, json};
use crate::campaign::{Command, Reply, Request};
use crate::{Campaign, Problems, Value};

/// How many entries the players' view shows.
const PLAYERS_ENTRIES: usize = 6;

fn fingerprint(of: impl Hash) -> String {
    format!("{:x}", FxBuildHasher.hash_one(of))
}

/// The status and the last entries. Times are in the rules' own words.
fn present(
    campaign: &mut Campaign,
    last: usize,
    players: bool,
) -> Result<(Reply, Reply), Problems> {
    let mut ask = |command| campaign.execute(&Request { players, ..Request::from(command) });
    let mut reply = ask(Command::Status(Default::default()))?;
    if let Reply::Status(status) = &mut reply {
        let own = status.characters.iter_mut().flat_map(|character| {
            let sheet = &mut character.sheet;
            sheet
                .stats
                .values_mut()
                .chain(sheet.conditions.iter_mut().flat_map(|held| held.fields.values_mut()))
        });
        let due = status.due.iter_mut().map(|due| &mut due.in_seconds);
        for value in
            own.chain(due).chain(status.options.values_mut()).chain(status.party.values_mut())
        {
            if let Value::Time { words, .. } = value {
                *value = Value::Text(std::mem::take(words));
            }
        }
    }
    Ok((reply, ask(Command::Log { names: Vec::new(), last: Some(last), markdown: false })?))
}

/// What the rules in force let a GM roll, set, wait and swap.
fn offer(campaign: &mut Campaign) -> Result<serde_json::Value, Problems> {
    let rules = campaign.rules()?;
    let parts = campaign.switches()?.into_iter();
    let parts = parts
        .map(|(part, on)| json!({ "name": part.name, "description": part.description, "on": on }));
    Ok(
        json!({ "outline": rules.outline(), "steps": rules.program.vocabulary.steps(), "parts": Vec::from_iter(parts) }),
    )
}

/// The GM's screen, less what the page says it has; `null` if no campaign is open.
pub fn table(site: &Site, body: &str) -> Answer {
    #[derive(Deserialize)]
    struct Known {
        version: Option<String>,
        edition: Option<String>,
        last: usize,
    }
    json(body, |known: Known| {
        let Some(mut campaign) = site.campaign()? else { return Ok(None) };
        // First, so that a change made meanwhile shows as a new version next time.
        let (glance, outdated) = (campaign.position()?, campaign.outdated()?);
        let edition = fingerprint((
            campaign.path().clone(),
            campaign.rules()?.sources.iter().map(|it| it.text.clone()).collect::<Vec<_>>(),
            site.folder.names("", "rule"),
        ));
        let version = fingerprint((campaign.version()?, &edition, &outdated, known.last));
        if known.version.as_ref() == Some(&version) {
            return Ok(Some(json!({ "version": version })));
        }
        let (status, log) = present(&mut campaign, known.last, false)?;
        let mut screen = json!({
            "version": version, "edition": edition, "campaign": super::table::name(&campaign),
            "history": glance, "outdated": outdated, "status": status, "log": log,
        });
        if known.edition != Some(edition) {
            screen["offer"] = offer(&mut campaign)?;
        }
        Ok(Some(screen))
    })
}

/// Only what `--players` shows; `null` if no campaign is open.
pub fn players(site: &Site, body: &str) -> Answer {
    json(body, |_: serde::de::IgnoredAny| {
        let shown = site
            .campaign()?
            .map(|mut campaign| present(&mut campaign, PLAYERS_ENTRIES, true))
            .transpose()?;
        Ok(shown.map(|(status, log)| json!({ "status": status, "log": log })))
    })
}
