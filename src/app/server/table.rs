//! The requests of the table and of the players' view.

use serde::Deserialize;
use serde_json::json;

use super::{Answer, Route, Site, json, screen};
use crate::campaign::{Reply, Request};
use crate::{Campaign, Diagnostic, Problems, Rules, Selection, bundled_rulesets};

pub const ROUTES: &[Route] = &[
    ("command", command),
    ("forecast", forecast),
    ("screen", screen::table),
    ("players", screen::players),
    ("choices", choices),
    ("choose", choose),
];

/// A command of `play`: its words, or else a line as it would be typed.
#[derive(Deserialize)]
struct Order {
    #[serde(default)]
    words: Vec<String>,
    line: Option<String>,
    /// The campaign that the page shows. Another tab may have opened a different one since.
    campaign: Option<String>,
}

pub fn name(campaign: &Campaign) -> String {
    campaign.path().file_name().unwrap_or_default().to_string_lossy().into()
}

impl Order {
    fn execute(self, site: &Site) -> Result<Reply, Problems> {
        let mut campaign = site.campaign()?.ok_or_else(|| {
            Diagnostic::error("No campaign is open").help("Start or open one at the table.")
        })?;
        if let Some(meant) = self.campaign.filter(|meant| *meant != name(&campaign)) {
            return Err(Diagnostic::error(format!(
                "`{meant}` is no longer the campaign that is open"
            ))
            .into());
        }
        let request = match self.line {
            Some(line) => Request::parse(&line)?,
            None => Some(Request::from_words(&self.words)?),
        };
        let request = request.filter(|request| !request.is_quit() && !request.is_backup());
        let idle = || {
            Diagnostic::error("That is not a command for the campaign")
                .help("No name starts with `--`.")
        };
        campaign.execute(&request.ok_or_else(idle)?)
    }
}

fn command(site: &Site, body: &str) -> Answer {
    json(body, |order: Order| order.execute(site))
}

/// `odds`, cut down to what can be drawn.
fn forecast(site: &Site, body: &str) -> Answer {
    json(body, |mut order: Order| {
        order.words.insert(0, "odds".into());
        let Reply::Forecast(forecast) = Order { line: None, ..order }.execute(site)? else {
            return Ok(Vec::new());
        };
        let charts = forecast.charts.iter().filter(|chart| chart.hint.is_none());
        Ok(charts
            .map(|chart| json!({ "character": chart.character, "figures": chart.figures() }))
            .collect())
    })
}

/// The campaigns that can be opened, and the rules that one can start from.
fn choices(site: &Site, body: &str) -> Answer {
    json(body, |_: serde::de::IgnoredAny| {
        let rulesets = bundled_rulesets().map(String::from).chain(site.folder.names("", "rule")).map(|name| {
            let rules = Rules::load(&Selection::new(&name), &site.folder);
            json!({ "name": name, "description": rules.ok().map(|rules| rules.outline().description) })
        });
        Ok(json!({ "campaigns": site.campaigns(), "rulesets": Vec::from_iter(rulesets) }))
    })
}

fn choose(site: &Site, body: &str) -> Answer {
    #[derive(Deserialize)]
    struct Choice {
        name: String,
        rules: Option<Selection>,
    }
    json(body, |Choice { name, rules }| site.choose(&name, rules))
}
