//! `dreadrule serve`.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::arguments::seed_or_fresh;
use super::disk::Disk;
use super::failure::Outcome;
use super::output::{FAINT, Out, PLAIN};
use crate::app::server::{Server, Site};

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  dreadrule serve\n  dreadrule serve barovia.campaign --port 8080 --no-open"
)]
pub struct Arguments {
    /// The campaign to open. With none, the page offers to start one in this folder
    campaign: Option<PathBuf>,
    /// Listen on this port; 0 takes any that is free [default: 6613, or any that is free]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// Do not open the browser
    #[arg(long)]
    no_open: bool,
}

pub fn run(arguments: &Arguments, out: &mut Out) -> Outcome {
    let campaign = arguments.campaign.as_deref();
    let folder = campaign.and_then(Path::parent).unwrap_or(Path::new(""));
    let site = Site::new(folder, campaign.and_then(Path::file_name), Arc::new(Disk), || {
        seed_or_fresh(None)
    })?;
    let server = Server::bind(arguments.port)?;
    let address = server.address();
    if out.json {
        out.data(
            &serde_json::json!({ "address": address, "players": format!("{address}players") }),
        );
    } else {
        out.line(PLAIN, &format!("The GM's screen is at {address}"));
        out.line(FAINT, "Ctrl-C stops it. Everything is saved as you go.");
    }
    out.flush();
    if !arguments.no_open && open::that_detached(&address).is_err() {
        out.aside("No browser could be opened. Open the address yourself.");
    }
    server.serve(site);
    Ok(())
}
