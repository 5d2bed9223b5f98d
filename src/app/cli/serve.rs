//! `dreadrule serve`.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::arguments::seed_or_fresh;
use super::disk::Disk;
use super::failure::Outcome;
use super::output::{FAINT, Out, PLAIN};
use crate::app::server::{Folder, Server};
use crate::base::diagnostic::Problems;
use crate::service::Service;

const EXAMPLES: &str = "\
Examples:
  dreadrule serve
  dreadrule serve barovia.campaign --port 8080 --no-open";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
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

/// The service over a folder, with the `campaign` in it open.
pub fn folder_service(folder: &Path, campaign: Option<&Path>) -> Result<Service, Problems> {
    let storage = Folder::new(folder, campaign, Arc::new(Disk), || seed_or_fresh(None))?;
    let name = storage.first_campaign();
    Service::new(Box::new(storage), name.as_deref())
}

pub fn run(arguments: &Arguments, out: &mut Out) -> Outcome {
    let campaign = arguments.campaign.as_deref();
    let folder = campaign.and_then(Path::parent).unwrap_or(Path::new(""));
    let service = folder_service(folder, campaign)?;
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
    server.serve(service);
    Ok(())
}
