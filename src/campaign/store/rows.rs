//! The SQL. Every row holds JSON and a checksum of it, so that damage is an error and never a wrong answer.

use std::path::Path;

use rusqlite::{Connection, Params, params};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::failures::{damaged, explain};
use crate::base::diagnostic::Diagnostic;
use crate::campaign::{DiceRecord, Ledger, LogEntry, Patch, Rulebook};

type Stored<T> = Result<T, Diagnostic>;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Head {
    pub seed: u64,
    /// How many turns are done. Any later ones have been undone.
    pub turn: i64,
    /// How long the log was when this was stored, so that a damaged index cannot shorten it unnoticed.
    pub entries: i64,
    pub ledger: Ledger,
}

/// An entry, with what is needed to take it back and to run it again.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Record {
    pub entry: LogEntry,
    pub words: Vec<String>,
    #[serde(default, skip_serializing_if = "DiceRecord::is_empty")]
    pub dice: DiceRecord,
    /// For a change of rules, the files that it took in.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rulebook: Option<i64>,
    pub back: Patch,
}

/// What takes the ledger to the other side of a turn.
#[derive(Serialize, Deserialize)]
pub struct Crossing {
    pub command: String,
    pub patch: Patch,
}

#[derive(Clone, Copy)]
pub struct Rows<'a> {
    pub connection: &'a Connection,
    pub path: &'a Path,
}

impl Rows<'_> {
    fn sql<T>(self, outcome: rusqlite::Result<T>) -> Stored<T> {
        outcome.map_err(|error| explain(self.path, &error))
    }

    pub fn batch(self, sql: &str) -> Stored<()> {
        self.sql(self.connection.execute_batch(sql))
    }

    pub fn execute(self, sql: &str, parameters: impl Params) -> Stored<usize> {
        self.sql(
            self.connection
                .prepare_cached(sql)
                .and_then(|mut statement| statement.execute(parameters)),
        )
    }

    fn encode(self, value: &impl Serialize) -> Stored<(String, u32)> {
        let json = serde_json::to_string(value).map_err(|error| damaged(self.path, error))?;
        let checksum = crc32fast::hash(json.as_bytes());
        Ok((json, checksum))
    }

    /// Visits the rows of a query that starts `SELECT json, checksum`, until `visit` gives false.
    pub fn visit<T: DeserializeOwned, E: From<Diagnostic>>(
        self,
        sql: &str,
        parameters: impl Params,
        mut visit: impl FnMut(T, &rusqlite::Row) -> Result<bool, E>,
    ) -> Result<(), E> {
        let mut statement = self.sql(self.connection.prepare_cached(sql))?;
        let mut rows = self.sql(statement.query(parameters))?;
        while let Some(row) = self.sql(rows.next())? {
            let json: String = self.sql(row.get(0))?;
            if self.sql(row.get::<_, i64>(1))? != i64::from(crc32fast::hash(json.as_bytes())) {
                return Err(damaged(self.path, "a part of it is not as it was written").into());
            }
            if !visit(serde_json::from_str(&json).map_err(|error| damaged(self.path, error))?, row)?
            {
                break;
            }
        }
        Ok(())
    }

    fn first<T: DeserializeOwned>(self, sql: &str, parameters: impl Params) -> Stored<Option<T>> {
        let mut found = None;
        self.visit(sql, parameters, |value, _| {
            Ok::<_, Diagnostic>(found.replace(value).is_some())
        })?;
        Ok(found)
    }

    fn required<T>(self, found: Option<T>) -> Stored<T> {
        found.ok_or_else(|| damaged(self.path, "a part of it is missing"))
    }

    pub fn head(self) -> Stored<Head> {
        let next = self.next_number()?;
        self.required(
            self.first::<Head>("SELECT json, checksum FROM head", [])?
                .filter(|head| head.entries + 1 == next),
        )
    }

    pub fn set_head(self, head: Head) -> Stored<()> {
        let head = &Head { entries: self.next_number()? - 1, ..head };
        self.execute("REPLACE INTO head VALUES (1, ?, ?)", self.encode(head)?).map(drop)
    }

    pub fn rulebook(self, id: i64) -> Stored<Rulebook> {
        self.required(self.first("SELECT json, checksum FROM rulebooks WHERE id = ?", [id])?)
    }

    /// Gives its number; an equal one is stored only once.
    pub fn add_rulebook(self, rulebook: &Rulebook) -> Stored<i64> {
        let (json, checksum) = self.encode(rulebook)?;
        self.execute("INSERT INTO rulebooks (json, checksum) SELECT ?1, ?2 WHERE NOT EXISTS (SELECT 1 FROM rulebooks WHERE json = ?1)", params![json, checksum])?;
        self.sql(self.connection.query_row(
            "SELECT id FROM rulebooks WHERE json = ?",
            [json],
            |row| row.get(0),
        ))
    }

    pub fn next_number(self) -> Stored<i64> {
        let query = "SELECT coalesce(max(number), 0) + 1 FROM entries WHERE live";
        self.sql(
            self.connection
                .prepare_cached(query)
                .and_then(|mut statement| statement.query_row([], |row| row.get(0))),
        )
    }

    pub fn record(self, number: i64) -> Stored<Record> {
        let found = self.first::<Record>(
            "SELECT json, checksum FROM entries WHERE live AND number = ?",
            [number],
        )?;
        self.required(found.filter(|record| record.entry.number == number))
    }

    /// Visits the log from its end, until `visit` gives false.
    pub fn backwards<T: DeserializeOwned>(self, mut visit: impl FnMut(T) -> bool) -> Stored<()> {
        let query = "SELECT json, checksum, json ->> '$.entry.number' FROM entries WHERE live ORDER BY number DESC";
        let (mut previous, mut goes_on) = (self.next_number()?, true);
        self.visit(query, [], |record, row| {
            previous =
                self.required(row.get(2).ok().filter(|&number: &i64| number + 1 == previous))?;
            goes_on = visit(record);
            Ok::<_, Diagnostic>(goes_on)
        })?;
        self.required((!goes_on || previous == 1).then_some(()))
    }

    pub fn recent_words(self, count: usize) -> Stored<Vec<Vec<String>>> {
        #[derive(Deserialize)]
        struct Words {
            words: Vec<String>,
        }
        let mut recent = Vec::new();
        self.backwards(|record: Words| {
            recent.push(record.words);
            recent.len() < count
        })?;
        recent.reverse();
        Ok(recent)
    }

    /// Puts a record in the log, in place of any with its number.
    pub fn write(self, record: &Record, turn: i64) -> Stored<()> {
        let (json, checksum) = self.encode(record)?;
        self.execute(
            "UPDATE entries SET live = 0, replaced = ? WHERE live AND number = ?",
            [turn, record.entry.number],
        )?;
        self.execute(
            "INSERT INTO entries (number, added, live, json, checksum) VALUES (?, ?, 1, ?, ?)",
            params![record.entry.number, turn, json, checksum],
        )
        .map(drop)
    }

    /// Forgets the turns that were undone, as a new one is about to take their place.
    pub fn forget_after(self, turn: i64) -> Stored<()> {
        if self.execute("DELETE FROM turns WHERE id > ?", [turn])? > 0 {
            self.execute("DELETE FROM entries WHERE added > ?", [turn])?;
            self.execute("UPDATE entries SET replaced = NULL WHERE replaced > ?", [turn])?;
        }
        Ok(())
    }

    pub fn crossing(self, turn: i64) -> Stored<Option<Crossing>> {
        if let Some(crossing) =
            self.first("SELECT json, checksum FROM turns WHERE id = ?", [turn])?
        {
            return Ok(Some(crossing));
        }
        let record: Option<Record> =
            self.first("SELECT json, checksum FROM entries WHERE added = ?", [turn])?;
        Ok(record.map(|record| Crossing { command: record.entry.command, patch: record.back }))
    }

    pub fn set_crossing(self, turn: i64, crossing: &Crossing) -> Stored<()> {
        let (json, checksum) = self.encode(crossing)?;
        self.execute("REPLACE INTO turns VALUES (?, ?, ?)", params![turn, json, checksum]).map(drop)
    }

    /// Shows in the log what a turn wrote, or else what it replaced.
    pub fn show_turn(self, turn: i64, done: bool) -> Stored<()> {
        let [hidden, shown] = if done { ["replaced", "added"] } else { ["added", "replaced"] };
        self.execute(&format!("UPDATE entries SET live = 0 WHERE {hidden} = ?"), [turn])?;
        self.execute(&format!("UPDATE entries SET live = 1 WHERE {shown} = ?"), [turn]).map(drop)
    }
}
