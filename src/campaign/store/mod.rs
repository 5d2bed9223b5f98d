//! A campaign in its file: one SQLite database.
//!
//! Commands run inside a transaction and are answered only once it has committed, so what was
//! reported is stored, and what failed left no trace. Nothing but `log`, `amend` and `export` reads
//! more than a few rows, however long the history is.

mod amend;
mod database;
mod export;
mod failures;
mod glance;
mod history;
mod rows;

use std::path::{Path, PathBuf};

use database::FORMAT;

use crate::analysis::chart::Progress;
use crate::base::diagnostic::{Diagnostic, Problems};
use crate::base::source::Files;
use crate::base::words::listed;
use crate::campaign::{
    Action, Command, Forecast, Ledger, Players, Reply, Request, Rulebook, Stage, complete, games,
};
use crate::engine::dice::Generator;
use crate::game::{Game, Rules};
use crate::language::check::load::Selection;
use database::Database;
use history::{History, Shelf};

/// An open campaign file. Several may be open on one file at once, in one process or in many.
pub struct Campaign {
    database: Database,
    /// The rule files as they are now. Paths are seen from the campaign's folder.
    files: Box<dyn Files + Send>,
    shelf: Shelf,
}

/// The replies to a run of commands, up to the first that failed.
pub type Replies = (Vec<Reply>, Option<Problems>);

/// Commands are stored together until their replies pass this [`Reply::size`].
const REPLIES_SIZE: usize = 50_000;

/// One command's outcome as that of a run.
pub(crate) fn alone(reply: Result<Reply, Problems>) -> Replies {
    reply.map_or_else(|problems| (Vec::new(), Some(problems)), |reply| (vec![reply], None))
}

impl Campaign {
    /// Makes a new file, never over an existing one.
    pub fn create(
        path: &Path,
        selection: Selection,
        seed: u64,
        files: Box<dyn Files + Send>,
    ) -> Result<Self, Problems> {
        let rules = Rules::load(&selection, &*files)?;
        let mut ledger = Ledger::default();
        ledger.rules.selection = selection;
        let database =
            Database::create(path, seed, ledger, &Rulebook::default().with_files_of(&rules))?;
        Ok(Self { database, files, shelf: Shelf::default() })
    }

    /// Opens a file that exists.
    pub fn open(path: &Path, files: Box<dyn Files + Send>) -> Result<Self, Problems> {
        Ok(Self { database: Database::open(path)?, files, shelf: Shelf::default() })
    }

    /// Where it is.
    pub fn path(&self) -> &PathBuf {
        &self.database.path
    }

    /// Carries out one command.
    pub fn execute(&mut self, request: &Request) -> Result<Reply, Problems> {
        let (mut replies, failure) = self.execute_all(std::slice::from_ref(request));
        failure.map_or_else(|| Ok(replies.remove(0)), Err)
    }

    /// The same, telling `progress` of a simulation's trials. The file is not locked while odds are worked out.
    pub fn execute_watched(
        &mut self,
        request: &Request,
        progress: Progress,
    ) -> Result<Reply, Problems> {
        let Command::Forecast(action) = &request.command else { return self.execute(request) };
        if request.players {
            return Err(Diagnostic::error("Odds are not shown with `--players`")
                .help("They would give away DCs and hidden conditions.")
                .into());
        }
        let (head, rules) =
            self.within(false, |history| Ok((history.head.clone(), history.rules()?)))?;
        // Short enough to type again, and no clue to the dice that are to come.
        let seed = Generator::derive(head.seed, [head.turn as u64, u64::MAX]) >> 32;
        Forecast::of(action, request.json, (&head.ledger, &rules, seed), progress)
            .map(Reply::Forecast)
    }

    /// A copy of a character as they are now, or of nobody. What is done with it does not reach the campaign.
    pub fn game(&mut self, name: Option<&str>) -> Result<Game, Problems> {
        let who: Vec<String> = name.into_iter().map(String::from).collect();
        let mut games = self.within(false, |history| {
            Ok(games(&history.head.ledger.clone(), &history.rules()?, &who)?)
        })?;
        let only = games.pop().filter(|_| games.is_empty());
        Ok(only.ok_or_else(|| Diagnostic::error("A game is for one character"))?.1)
    }

    /// Carries out commands in order until one fails. They are stored together, which is much faster.
    pub fn execute_all(&mut self, requests: &[Request]) -> Replies {
        let mut replies = Vec::new();
        while replies.len() < requests.len() {
            let (more, failure) = self.execute_some(&requests[replies.len()..]);
            replies.extend(more);
            if failure.is_some() {
                return (replies, failure);
            }
        }
        (replies, None)
    }

    /// The same for the first command, and for as many more as can be stored with it and answered in little memory.
    pub fn execute_some(&mut self, requests: &[Request]) -> Replies {
        match requests.iter().position(|request| matches!(request.command, Command::Forecast(_))) {
            Some(0) => alone(self.execute_watched(&requests[0], &|_, _| ())),
            end => self.execute_together(&requests[..end.unwrap_or(requests.len())]),
        }
    }

    fn execute_together(&mut self, requests: &[Request]) -> Replies {
        let writes = requests.iter().any(|request| {
            matches!(
                request.command,
                Command::Act(_) | Command::Undo | Command::Redo | Command::Amend(..)
            )
        });
        let run = self.within(writes, |history| {
            let (mut replies, mut size) = (Vec::new(), 0);
            for request in requests {
                match history.execute(request, None) {
                    Ok(reply) => {
                        size += reply.size();
                        replies.push(reply);
                        if size > REPLIES_SIZE {
                            break;
                        }
                    }
                    Err(problems) if replies.is_empty() => return Err(problems),
                    Err(problems) => {
                        return history
                            .check_intact(problems)
                            .map(|problems| (replies, Some(problems)));
                    }
                }
            }
            Ok((replies, None))
        });
        let (replies, failure) = run.unwrap_or_else(|problems| (Vec::new(), Some(problems)));
        let failure = failure.map(|problems| self.as_shown(requests.get(replies.len()), problems));
        (replies, failure)
    }

    /// Why rules could not run may quote a DC, a hidden condition or an earlier entry, so players are not told.
    fn as_shown(&self, request: Option<&Request>, problems: Problems) -> Problems {
        let runs_rules =
            |request: &Request| matches!(request.command, Command::Act(_) | Command::Amend(..));
        if !request.is_some_and(|request| request.players && runs_rules(request))
            || problems.0.iter().all(|problem| failures::is_about_file(self.path(), problem))
        {
            return problems;
        }
        Diagnostic::error("That command could not be carried out")
            .help("Nothing has changed. The reason might give something away; without `--players` it is shown.")
            .into()
    }

    /// Carries out a command, asking the players for dice. The file is not locked while they think:
    /// the command is rehearsed to learn their dice, and then carried out with those.
    pub fn execute_asking(
        &mut self,
        request: &Request,
        players: Players,
    ) -> Result<Reply, Problems> {
        let Command::Act(action) = &request.command else { return self.execute(request) };
        let (head, entry, rules) = self.within(false, |history| {
            Ok((history.head.clone(), history.rows.next_number()?, history.rules()?))
        })?;
        let stage = Stage {
            ledger: &head.ledger,
            rules: &rules,
            seed: head.seed,
            entry,
            turn: head.turn + 1,
            earlier_dice: None,
            is_replay: false,
        };
        stage
            .perform(action, players)
            .and_then(|rehearsal| {
                self.within(true, |history| history.execute(request, Some(&rehearsal)))
            })
            .map_err(|problems| self.as_shown(Some(request), problems))
    }

    fn within<T>(
        &mut self,
        writes: bool,
        work: impl FnOnce(&mut History) -> Result<T, Problems>,
    ) -> Result<T, Problems> {
        self.database.transaction(writes, |rows| {
            let head = rows.head()?;
            let mut history =
                History { rows, head: head.clone(), files: &*self.files, shelf: &mut self.shelf };
            let done = work(&mut history)?;
            if history.head != head {
                rows.set_head(history.head)?;
            }
            Ok(done)
        })
    }

    /// The rules in force.
    pub fn rules(&mut self) -> Result<Rules, Problems> {
        self.within(false, |history| history.rules())
    }

    /// A sentence, if rule files differ from the campaign's copies.
    pub fn outdated(&mut self) -> Result<Option<String>, Problems> {
        let rules = self.rules()?;
        let (changed, gone): (Vec<_>, Vec<_>) =
            rules.outdated(&*self.files).into_iter().partition(|(_, exists)| *exists);
        let names = |files: &[(&str, bool)]| listed(files.iter().map(|(name, _)| name), "and");
        Ok(match (&changed[..], &gone[..]) {
            ([], []) => None,
            (_, []) => Some(format!(
                "{} changed on disk. The campaign plays by its own copy until you `reload`.",
                names(&changed)
            )),
            _ => Some(format!(
                "{} cannot be found on disk. The campaign plays by its own copy.",
                names(&gone)
            )),
        })
    }

    /// The commands of the last entries, oldest first.
    pub fn recent(&mut self, count: usize) -> Result<Vec<Action>, Problems> {
        self.within(false, |history| {
            Ok(history
                .rows
                .recent_words(count)?
                .iter()
                .filter_map(|words| Action::from_log(words).ok())
                .collect())
        })
    }

    /// Where the last word of a half-typed command starts, and what it may become.
    pub fn complete(&mut self, line: &str) -> Result<(usize, Vec<String>), Problems> {
        let earlier = self.recent(5000)?;
        self.within(false, |history| {
            let rules = history.rules()?;
            Ok(complete(
                line,
                &history.head.ledger,
                &rules,
                &earlier,
                &rules.part_names(history.files),
            ))
        })
    }
}
