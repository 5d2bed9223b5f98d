//! `dreadrule import`.

use std::fs::File;
use std::io::{self, ErrorKind, IsTerminal};
use std::path::Path;

use indexmap::IndexMap;
use walkdir::{DirEntry, WalkDir};

use super::disk::read_bytes;
use super::failure::Outcome;
use super::output::{GOOD, Out};
use crate::app::saving::{Kind, Output};
use crate::authoring::import::{self, Input, NoteKind};
use crate::base::diagnostic::Diagnostic;
use crate::base::limits;
use crate::base::words::{counted, grouped, joined, listed};

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// Files or folders: Markdown, HTML, spreadsheets, text, Foundry or Roll20; - is standard input
    #[arg(required = true)]
    files: Vec<String>,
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
  dreadrule import vault -o vault.rule         Read a folder; links between its tables become calls
  dreadrule import - -o omens.rule             Paste text that was copied from a PDF";

pub fn run(arguments: &Arguments, out: &mut Out) -> Outcome {
    let Arguments { files, output, force } = arguments;
    let output = output.as_deref().filter(|&path| path != "-");
    let mut sources: Vec<(String, Vec<u8>, bool)> = Vec::new();
    let mut size = 0;
    for (name, is_optional) in names(files, out)? {
        let bytes = read(&name, out)?;
        size += bytes.len();
        if size > limits::IMPORT_BYTES {
            let problem = format!("These files have more than {} MiB", limits::IMPORT_BYTES >> 20);
            return Err(Diagnostic::error(problem).help("Import a few at a time.").into());
        }
        sources.push((if name == "-" { String::new() } else { name }, bytes, is_optional));
    }
    let inputs = sources.iter().map(|(name, bytes, is_optional)| Input {
        name,
        bytes,
        is_optional: *is_optional,
    });
    let imported = import::from_files(&Vec::from_iter(inputs))?;
    if let Some(path) = output {
        let sources = Vec::from_iter(sources.iter().map(|(name, ..)| Path::new(name)));
        Output { path: Path::new(path), kind: Kind::Rules, force: *force, sources: &sources }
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
        format!("{}: {kind}: {}", note.place(), note.message)
    });
    if !imported.notes.is_empty() {
        out.aside(&joined(notes, "\n"));
    }
    Ok(())
}

/// Each file once, and whether it was only found in a folder.
fn names(given: &[String], out: &mut Out) -> Result<IndexMap<String, bool>, Diagnostic> {
    let (mut names, mut others) = (IndexMap::new(), Vec::new());
    for name in given {
        if !Path::new(name).is_dir() {
            names.insert(name.clone(), false);
            continue;
        }
        let is_shown = |it: &DirEntry| {
            it.depth() == 0 || !it.file_name().to_string_lossy().starts_with(['.', '~'])
        };
        for entry in WalkDir::new(name).sort_by_file_name().into_iter().filter_entry(is_shown) {
            let entry = entry
                .map_err(|error| Diagnostic::error(format!("`{name}` cannot be read: {error}")))?;
            let path = entry.path().to_string_lossy().into_owned();
            if entry.path().is_file() && import::may_hold_tables(&path) {
                names.entry(path).or_insert(true);
            } else if !entry.file_type().is_dir() {
                others.push(path);
            }
            if names.len() + others.len() > limits::IMPORT_FILES {
                let problem =
                    format!("`{name}` has more than {} files", grouped(limits::IMPORT_FILES));
                return Err(Diagnostic::error(problem).help("Import one of its folders."));
            }
        }
    }
    if !others.is_empty() {
        out.aside(&format!("left out: files of other kinds: {}", listed(others, "and")));
    }
    Ok(names)
}

fn read(name: &str, out: &mut Out) -> Result<Vec<u8>, Diagnostic> {
    if name == "-" && io::stdin().is_terminal() {
        out.aside(
            "Paste the tables, then press Ctrl-D on a new line (on Windows, Ctrl-Z and Enter).",
        );
    }
    let bytes =
        if name == "-" { read_bytes(io::stdin()) } else { File::open(name).and_then(read_bytes) };
    bytes.map_err(|error| match error.kind() {
        ErrorKind::NotFound => Diagnostic::error(format!("There is no file `{name}`")),
        _ => Diagnostic::error(format!("`{name}` cannot be read: {error}")),
    })
}
