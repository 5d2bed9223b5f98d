//! `dreadrule man`.

use std::path::PathBuf;

use super::failure::Outcome;
use super::output::{Out, PLAIN};
use crate::base::diagnostic::Diagnostic;

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  dreadrule man | man -l -\n  dreadrule man ~/.local/share/man/man1"
)]
pub struct Arguments {
    /// Write a page for each command here. With none, the main page is printed
    folder: Option<PathBuf>,
}

pub fn run(arguments: &Arguments, mut command: clap::Command, out: &mut Out) -> Outcome {
    let unwritten = |error: std::io::Error| {
        Diagnostic::error(format!("The manual pages cannot be written: {error}"))
    };
    command = command.disable_help_subcommand(true);
    command.build();
    let Some(folder) = &arguments.folder else {
        let mut page = Vec::new();
        clap_mangen::Man::new(command).render(&mut page).map_err(unwritten)?;
        out.document(&String::from_utf8_lossy(&page));
        return Ok(());
    };
    std::fs::create_dir_all(folder)
        .and_then(|()| clap_mangen::generate_to(command, folder))
        .map_err(unwritten)?;
    if out.json {
        out.data(&serde_json::json!({ "folder": folder.to_string_lossy() }));
    } else {
        out.line(PLAIN, &format!("Wrote the manual pages to {}.", folder.display()));
    }
    Ok(())
}
