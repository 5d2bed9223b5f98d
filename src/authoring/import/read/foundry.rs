//! Foundry VTT's RollTable documents, of versions 9 to 13.

use serde_json::Value;

use crate::authoring::import::findings::Findings;
use crate::authoring::import::model::{
    Cell, Heading, Key, Link, Linked, Mark, SourceRow, SourceTable,
};
use crate::authoring::import::tool_dice::Tool;
use crate::authoring::import::{dice, html, markup};
use crate::base::band::{Band, GREATEST, LEAST};
use crate::base::words::clipped;

pub const NOT_A_TABLE: &str = "this has no list of `results`, so it is not a Foundry RollTable";

/// Adds the table at `line`. Each of its results comes with a line too.
pub fn table(line: usize, fields: &Value, results: Vec<(usize, Value)>, findings: &mut Findings) {
    if results.first().is_some_and(|(_, result)| result.is_string()) {
        let message = "This table has only the ids of its results, which are kept elsewhere".into();
        return findings.error(line, message, "In Foundry, choose Export Data on the table.");
    }
    let title = Cell::plain(&words(&fields["name"])).text;
    let description = html::cell(&words(&fields["description"]), Tool::Foundry).text;
    let ids = [
        &fields["flags"]["core"]["sourceId"],
        &fields["_stats"]["exportSource"]["uuid"],
        &fields["_id"],
    ];
    let remarks = if description == title { Vec::new() } else { vec![description] };
    let formula = dice::tidy(&Tool::Foundry.formula(&words(&fields["formula"])));
    // `1` is how a table that always gives all its rows is written.
    let formula = if formula == "1" { "d1".into() } else { formula };
    // With no formula, Foundry sets the ranges afresh from the weights.
    let by_weight = formula.is_empty() || results.iter().all(|(_, result)| range(result).is_none());
    let mut table = SourceTable {
        heading: Heading {
            line,
            title,
            ids: ids.map(last_part).into(),
            remarks,
            ..Heading::default()
        },
        key: if by_weight { Key::Rolled } else { Key::Formula(formula.clone()) },
        columns: vec![String::new()],
        is_deck: words(&fields["replacement"]) == "false",

        ..SourceTable::default()
    };
    for (line, result) in results {
        let cells = vec![entry(&result)];
        let weight = number(&result["weight"]).map_or(Some(1), |weight| u32::try_from(weight).ok());
        match (range(&result), weight) {
            _ if !result.is_object() => findings.left_out(line, "this result has no text or range"),
            (_, Some(weight @ 1..)) if by_weight => table.push_weighted(line, weight, cells),
            (Some(band), _) if !by_weight => table.rows.push(SourceRow::new(line, band, cells)),
            _ => {
                let (entry, lacks) =
                    (clipped(&cells[0].text), if by_weight { "weight" } else { "range of rolls" });
                findings.left_out(line, format!("the row `{entry}`: it has no {lacks}"));
            }
        }
    }
    if by_weight && !formula.is_empty() && !table.rows.is_empty() {
        findings.repaired(line, "no result has a range, so they are rolled by their weights");
    }
    findings.add(table);
}

fn words(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Number(_) | Value::Bool(_) => value.to_string(),
        _ => String::new(),
    }
}

fn number(value: &Value) -> Option<i64> {
    let number = words(value).trim().parse::<f64>().ok()?;
    // JSON has no infinity, so an open end is some very large number.
    match number {
        ..=-1e15 => Some(LEAST),
        1e15.. => Some(GREATEST),
        _ => (number.fract() == 0.0).then_some(number as i64),
    }
}

/// The id at the end of a UUID.
fn last_part(uuid: &Value) -> String {
    words(uuid).rsplit('.').next().unwrap_or_default().into()
}

fn range(result: &Value) -> Option<Band> {
    Some(Band::between(number(&result["range"][0])?, number(&result["range"][1])?))
        .filter(|band| !band.is_empty())
}

/// Up to version 12 a result has `text`; from 13 it has a plain `name` and a `description`.
fn entry(result: &Value) -> Cell {
    let first = |names: &[&str]| {
        names.iter().map(|&name| words(&result[name])).find(|it| !it.is_empty()).unwrap_or_default()
    };
    let mut description = html::cell(&first(&["description", "text"]), Tool::Foundry);
    let mut name = markup::cell(&first(&["name"]), Tool::Foundry);
    if name.is_empty() || name.text == description.text {
        name = std::mem::take(&mut description);
    }
    let target = first(&["documentUuid", "documentId", "resultId"]);
    let collection = first(&["documentCollection", "collection"]);
    let is_text = matches!(first(&["type"]).as_str(), "0" | "text");
    let to_table = collection == "RollTable" || target.contains("RollTable.");
    if !is_text && (to_table || !target.is_empty()) {
        let is_in_pack = collection.contains('.') || target.split('.').count() == 4;
        let to = if to_table {
            Linked::Table
        } else if is_in_pack {
            Linked::Entry
        } else {
            Linked::Page
        };
        let id = last_part(&target.into());
        let label = if name.is_empty() { id.clone() } else { name.text };
        let ids = [id].into_iter().chain(to_table.then(|| label.clone()));
        name = Cell::default();
        name.push_marked(&label, Mark::Link(Link::by_id(ids, to)));
    }
    name.append(if name.text.ends_with(['.', ':', '!', '?']) { " " } else { ": " }, &description);
    name
}
