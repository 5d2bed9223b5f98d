//! `dreadrule export`.

use std::path::{Path, PathBuf};

use super::arguments::Parts;
use super::disk::Disk;
use super::failure::{Failure, Outcome};
use super::output::Out;
use crate::app::saving::{Kind, Output};
use crate::authoring::export::{Format, csv, export};
use crate::base::diagnostic::Diagnostic;
use crate::language::check::load::find_root;

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// A bundled ruleset or a .rule file; or a campaign file, which is written as JSON
    #[arg(value_name = "RULES|CAMPAIGN")]
    source: PathBuf,
    /// What to write the rules as; if left out, what the ending of -o says
    #[arg(long)]
    format: Option<Format>,
    /// Write only this table; give it again for more
    #[arg(long, value_name = "NAME")]
    table: Vec<String>,
    #[command(flatten)]
    parts: Parts,
    /// Write to a new file, instead of printing
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Let -o replace a file of the same kind
    #[arg(long, requires = "output")]
    force: bool,
}

const EXAMPLES: &str = "\
Examples:
  dreadrule export ravenloft --with madness -o sheet.html
  dreadrule export mine.rule --format foundry --table fright -o fright.json
  dreadrule export barovia.campaign > barovia.json";

pub fn run(arguments: &Arguments, out: &mut Out) -> Outcome {
    let Arguments { source, parts, .. } = arguments;
    let (name, has_extension) =
        (source.to_string_lossy(), |it: &str| source.extension().is_some_and(|own| own == it));
    let names_rules = has_extension("rule") || !source.is_file() && find_root(&name, &Disk).is_ok();
    let picks = !(arguments.table.is_empty() && parts.with.is_empty() && parts.without.is_empty());
    let usage =
        |message: &str, help: &str| Err(Failure::Usage(Diagnostic::error(message).help(help)));
    match arguments.format {
        format if has_extension("campaign") && (picks || format.is_some()) => usage(
            "A campaign is written whole, as JSON",
            "Leave the options out, or name its rules instead.",
        ),
        Some(format) => rules(arguments, format, out),
        None if names_rules || picks => match arguments.output.as_deref().and_then(format_of) {
            Some(format) => rules(arguments, format, out),
            None => usage(
                "Rules need a `--format`",
                "The formats are: markdown, html, foundry, roll20 and csv.",
            ),
        },
        None => campaign(arguments, out),
    }
}

/// The format that a file's ending stands for. `.json` and `.txt` do not say for which program.
fn format_of(path: &Path) -> Option<Format> {
    match path.extension()?.to_str()?.to_lowercase().as_str() {
        "md" | "markdown" => Some(Format::Markdown),
        "html" | "htm" => Some(Format::Html),
        "csv" => Some(Format::Csv),
        _ => None,
    }
}

fn campaign(arguments: &Arguments, out: &mut Out) -> Outcome {
    let mut campaign = super::play::open(&arguments.source)?;
    let Some(path) = &arguments.output else {
        return Ok(campaign.export(|piece| out.json_text(piece))?);
    };
    let mut json = String::new();
    campaign.export(|piece| json.push_str(piece))?;
    Output {
        path,
        kind: Kind::CampaignJson,
        force: arguments.force,
        sources: &[&arguments.source],
    }
    .save(&json)?;
    if out.json {
        out.data(&serde_json::json!({ "file": path.to_string_lossy() }));
    }
    Ok(())
}

fn rules(arguments: &Arguments, format: Format, out: &mut Out) -> Outcome {
    let rules = arguments.parts.load(&arguments.source.to_string_lossy(), out)?;
    for table in &arguments.table {
        arguments.parts.check_loaded(&rules, table)?;
    }
    let title = arguments.source.file_stem().unwrap_or_default().to_string_lossy();
    let exported = export(&rules, &title, format, &arguments.table)?;
    if let Some(path) = &arguments.output {
        let own = rules.sources.addresses().filter(|address| !address.bundled);
        let sources: Vec<&Path> = own.map(|address| Path::new(&address.path)).collect();
        let mark = if format == Format::Csv { csv::byte_order_mark(&exported.text) } else { "" };
        let output =
            Output { path, kind: Kind::Export(format), force: arguments.force, sources: &sources };
        output.save(&format!("{mark}{}", exported.text))?;
    }
    match &arguments.output {
        Some(path) if out.json => {
            out.data(
                &serde_json::json!({ "file": path.to_string_lossy(), "notes": exported.notes }),
            );
        }
        Some(_) => {}
        None if out.json => out.data(&exported),
        None if format == Format::Foundry => out.json_text(&exported.text),
        None if format == Format::Csv => {
            out.start_csv(&exported.text);
            out.unsaved_document(&exported.text);
        }
        None => out.unsaved_document(&exported.text),
    }
    for note in &exported.notes {
        out.aside(&format!("note: {note}"));
    }
    Ok(())
}
