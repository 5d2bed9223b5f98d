//! All that the page talks to: one function from a role and a request to a response.
//!
//! It knows no socket, thread, clock or disk. Files and fresh seeds come through a [`Storage`].
//! The page's TypeScript types are generated from the types here.

mod opening;
#[cfg(feature = "cli")]
pub(crate) mod phones;
mod request;
#[cfg(feature = "cli")]
pub(crate) mod revision;
mod storage;
mod table;
#[cfg(test)]
mod typescript;
mod workshop;

use std::sync::Mutex;

pub use request::{Failure, Request, Response};
pub use storage::Storage;

use crate::base::diagnostic::{Diagnostic, ErrorKind, Problems};
use opening::{keeping, rolling, sharing};
use table::{OpenCampaign, choosing, commands, screen};
use workshop::{comparing, editing, files, grid, naming, taking, trying};

/// Who asks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// May ask for anything.
    Gm,
    /// May ask only for the players' view.
    Players,
}

/// How a request depends on the open campaign, for a host that loads it only when it must.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CampaignUse {
    /// It is not read.
    Unused,
    /// It is read if it can be.
    Optional,
    /// There is no answer without it.
    Needed,
}

impl Request {
    /// How [`Service::answer`] uses the open campaign for this.
    pub fn campaign_use(&self) -> CampaignUse {
        match self {
            Self::Players(_)
            | Self::Screen(_)
            | Self::Command(_)
            | Self::Forecast(_)
            | Self::Copy(_)
            | Self::TakeIn(_) => CampaignUse::Needed,
            Self::Odds(asked) | Self::Sweep(asked) if asked.in_campaign => CampaignUse::Needed,
            Self::Inputs(_) => CampaignUse::Optional,
            _ => CampaignUse::Unused,
        }
    }
}

/// The table, the players' view and the workshop. It may be asked several things at once.
pub struct Service {
    storage: Box<dyn Storage>,
    open: OpenCampaign,
    /// Held while a rule file is saved, so that of two saves the second sees the first.
    saving: Mutex<()>,
}

impl Service {
    /// Starts with the `campaign` of this name open, or with none.
    pub fn new(storage: Box<dyn Storage>, campaign: Option<&str>) -> Result<Self, Problems> {
        let open = OpenCampaign::default();
        if let Some(name) = campaign {
            open.replace(name, storage.open_campaign(name)?);
        }
        Ok(Self { storage, open, saving: Mutex::new(()) })
    }

    /// Answers one request. If that panics, the next is answered as usual.
    pub fn answer(&self, role: Role, request: Request) -> Result<Response, Problems> {
        if role != Role::Gm && !matches!(request, Request::Players(_)) {
            let problem = Diagnostic::error("Only the GM may ask for that");
            return Err(problem.of_kind(ErrorKind::Forbidden).into());
        }
        let (storage, open) = (&*self.storage, &self.open);
        Ok(match request {
            Request::Players(_) => Response::Players(screen::players(storage, open)?),
            Request::Screen(known) => Response::Screen(screen::table(storage, open, known)?),
            Request::Command(asked) => Response::Command(commands::run(storage, open, asked)?),
            Request::Forecast(asked) => {
                Response::Forecast(commands::forecast(storage, open, asked)?)
            }
            Request::Copy(asked) => Response::Copy(table::copies::copy(storage, open, asked)?),
            Request::Choices(_) => Response::Choices(choosing::choices(storage)),
            Request::Choose(choice) => Response::Choose(choosing::choose(storage, open, choice)?),
            Request::Keep(rules) => Response::Keep(keeping::keep(storage, &self.saving, rules)?),
            Request::Form(call) => Response::Form(rolling::form(storage, call)?),
            Request::Roll(asked) => Response::Roll(rolling::roll(storage, asked)?),
            Request::Chances(call) => Response::Chances(rolling::odds(storage, call)?),
            Request::Sheet(rules) => Response::Sheet(opening::read(storage, rules)?),
            Request::Names(asked) => Response::Names(opening::names(storage, asked)),
            Request::Share(file) => Response::Share(sharing::share(storage, file)?),
            Request::Parts(rules) => Response::Parts(files::parts(storage, rules)?),
            Request::Start(variant) => Response::Start(files::start(storage, variant)?),
            Request::Open(file) => Response::Open(files::open(storage, file)?),
            Request::Save(file) => Response::Save(files::save(storage, &self.saving, file)?),
            Request::TakeIn(file) => Response::TakeIn(taking::take_in(storage, open, file)?),
            Request::Folder(_) => Response::Folder(storage.folder()),
            Request::RenameFile(file) => {
                Response::RenameFile(naming::rename(storage, &self.saving, file)?)
            }
            Request::DeleteFile(file) => {
                Response::DeleteFile(naming::delete(storage, &self.saving, file)?)
            }
            Request::Grid(asked) => Response::Grid(grid::read(storage, asked)?),
            Request::GridEdit(asked) => Response::GridEdit(grid::edit(asked)?),
            Request::Lint(file) => Response::Lint(editing::lint(storage, file)),
            Request::Complete(cursor) => Response::Complete(editing::complete(storage, cursor)),
            Request::Format(file) => Response::Format(editing::format(file)?),
            Request::Import(pasted) => Response::Import(editing::import(storage, pasted)?),
            Request::Overrides(file) => Response::Overrides(editing::overrides(storage, file)?),
            Request::Odds(asked) => Response::Odds(comparing::odds(storage, open, asked)?),
            Request::Sweep(asked) => Response::Sweep(comparing::sweep(storage, open, asked)?),
            Request::Inputs(call) => Response::Inputs(trying::inputs(storage, open, call)?),
            Request::Tests(file) => Response::Tests(trying::tests(storage, file)?),
            Request::Graph(asked) => Response::Graph(trying::graph(storage, asked)?),
        })
    }
}
