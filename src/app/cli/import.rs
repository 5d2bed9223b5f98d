//! `dreadrule import`.

use std::fs::File;
use std::io::{
    ErrorKind, IsTerminal, {self},
};
use std::path::Path;

use super::disk::read_bytes;
use super::failure::Outcome;
use super::output::{GOOD, Out};
use crate::app::saving::{Kind, Output};
use crate::authoring::import::{
    NoteKind, {self},
};
use crate::base::diagnostic::Diagnostic;
use crate::base::words::{counted, joined, listed};

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// Markdown, CSV, xlsx, text, Foundry JSON or Roll20 commands; - reads standard input
    file: String,
    /// Write the rules to this file, not to standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<String>,
    /// Replace that file, if it is a rule file
    #[arg(long, requires = "output")]
    force: bool,
}

const EXAMPLES: &str = "\
Examples:
  dreadrule import omens.md                    See the tables of a page as rules
  dreadrule import loot.xlsx -o loot.rule      Save the tables of every sheet
  dreadrule import - -o omens.rule             Paste text that was copied from a PDF";

pub fn run(arguments: &Arguments, out: &mut Out) -> Outcome {
    let Arguments { file, output, force } = arguments;
    let output = output.as_deref().filter(|&path| path != "-");
    let (name, bytes) = if file == "-" {
        if io::stdin().is_terminal() {
            out.aside(
                "Paste the tables, then press Ctrl-D on a new line (on Windows, Ctrl-Z and Enter).",
            );
        }
        ("", read_bytes(io::stdin()))
    } else {
        (file.as_str(), File::open(file).and_then(read_bytes))
    };
    let bytes = bytes.map_err(|error| match error.kind() {
        ErrorKind::NotFound => Diagnostic::error(format!("There is no file `{file}`")),
        _ => Diagnostic::error(format!("`{file}` cannot be read: {error}")),
    })?;
    let imported = import::from_bytes(name, &bytes)?;
    if let Some(path) = output {
        Output {
            path: Path::new(path),
            kind: Kind::Rules,
            force: *force,
            sources: &[Path::new(name)],
        }
        .save(&imported.text)?;
    }

    if out.json {
        let import::Imported { text, tables, notes } = &imported;
        out.data(
            &serde_json::json!({ "file": output, "text": text, "tables": tables, "notes": notes }),
        );
    } else if let Some(path) = output {
        let names = listed(imported.tables.iter().map(|table| &table.name), "and");
        out.line(
            GOOD,
            &format!("Made {path}, with {}: {names}.", counted(imported.tables.len(), "table")),
        );
    } else {
        out.unsaved_document(&imported.text);
    }
    let notes = imported.notes.iter().map(|note| {
        let kind = match note.kind {
            NoteKind::Repaired => "repaired",
            NoteKind::Check => "check",
            NoteKind::LeftOut => "left out",
        };
        format!("{}: {kind}: {}", note.place(name), note.message)
    });
    if !imported.notes.is_empty() {
        out.aside(&joined(notes, "\n"));
    }
    Ok(())
}
