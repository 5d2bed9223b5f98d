//! `dreadrule play`: one command, piped commands, or a prompt.

use std::cell::RefCell;
use std::io::{self, BufRead, BufReader, IsTerminal};
use std::path::{Path, PathBuf};

use encoding_rs_io::DecodeReaderBytes;

use super::ask::{Answers, ask};
use super::charts::with_progress;
use super::disk::{CampaignFolder, decode};
use super::failure::{Failure, Outcome};
use super::output::Out;
use super::prompt::put_question;
use super::replies;
use crate::base::diagnostic::{Diagnostic, ErrorKind, Problems};
use crate::base::limits;
use crate::base::source::decoding_warning;
use crate::campaign::store::Campaign;
use crate::campaign::store::alone;
use crate::campaign::{Command, Reply, Request};
use crate::language::check::load::is_path;

/// Piped commands that are waiting together are stored together, up to this many.
const BATCH: usize = 500;

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// A file made by `new`
    campaign: PathBuf,
    /// Show only results and labels: no DC, margin or hidden condition
    #[arg(long)]
    players: bool,
    /// One command. With none, they are read from a prompt or from standard input
    #[arg(trailing_var_arg = true)]
    command: Vec<String>,
}

const EXAMPLES: &str = "\
Examples:
  dreadrule play barovia.campaign                             A prompt, with history and completion
  dreadrule play barovia.campaign help                        The commands
  dreadrule play barovia.campaign add Anya will=4
  dreadrule play barovia.campaign roll horror party dc=20
  dreadrule play barovia.campaign --json < commands.txt       One JSON line for each command";

#[derive(clap::Args)]
#[command(after_help = "Example:\n  dreadrule backup barovia.campaign friday.campaign")]
pub struct BackupArguments {
    /// A file made by `new`
    campaign: PathBuf,
    /// The copy to make; with none, it is named after the campaign
    copy: Option<String>,
}

pub fn backup(BackupArguments { campaign, copy }: BackupArguments, out: &mut Out) -> Outcome {
    let request = Request::from(Command::Backup(copy));
    replies::print(&open(&campaign)?.execute(&request)?, &request, out);
    Ok(())
}

pub fn open(path: &Path) -> Result<Campaign, Problems> {
    // Telling what else a file is takes reading much of it, so that waits for a failure.
    Campaign::open(path, Box::new(CampaignFolder::campaign(path)))
        .map_err(|problems| super::disk::not_a_campaign(path).map_or(problems, Problems::from))
}

/// Why a file cannot be opened is told with its path, which the players are not to see.
fn without_path(problems: Problems) -> Problems {
    if problems.0.iter().all(|problem| problem.kind != ErrorKind::Storage) {
        return problems;
    }
    Diagnostic::error("The campaign cannot be opened")
        .of_kind(ErrorKind::Storage)
        .help("It has been left as it is. Without `--players` the reason is shown.")
        .into()
}

/// A campaign, and how its replies are shown.
pub struct Session {
    pub campaign: Campaign,
    pub players: bool,
    /// What was last said of rule files that differ on disk.
    outdated: Option<String>,
}

pub fn run(arguments: &Arguments, out: &mut Out) -> Outcome {
    out.json |= arguments.command.iter().any(|word| word == "--json");
    let mut words = arguments.command.iter().flat_map(|word| word.split_whitespace());
    let is_seen = arguments.players || words.any(|word| word == "--players");
    let campaign = open(&arguments.campaign)
        .map_err(|problems| if is_seen { without_path(problems) } else { problems })?;
    let mut session = Session { campaign, players: arguments.players, outdated: None };
    let request = match &arguments.command[..] {
        [] if io::stdin().is_terminal() => return super::prompt::run(session, out),
        [] => return session.pipe(out),
        [line] => Request::parse(line).inspect_err(|_| out.json |= has_json_flag(line)),
        words => Request::from_words(words).map(Some),
    };
    let Some(request) = request? else { return Ok(()) };
    Ok(session.execute(vec![request], &mut io::stdin().lock(), out).map(drop)?)
}

impl Session {
    /// Carries commands out and shows their replies, up to the first that fails. Gives whether to
    /// go on.
    /// A command that asks for dice comes alone.
    pub fn execute(
        &mut self,
        mut requests: Vec<Request>,
        answers: &mut impl Answers,
        out: &mut Out,
    ) -> Result<bool, Problems> {
        let folder = CampaignFolder::campaign(self.campaign.path());
        for request in &mut requests {
            request.players |= self.players;
            request.json |= out.json;
            request.brief = !request.json;
            request
                .relocate(|part| if is_path(part) { folder.name_for(part) } else { part.into() });
        }
        let mut waiting = &requests[..];
        while !waiting.is_empty() {
            waiting = &waiting[self.execute_some(waiting, answers, out)?..];
        }
        Ok(!requests.last().is_some_and(Request::is_quit))
    }

    /// Gives how many it has carried out.
    fn execute_some(
        &mut self,
        requests: &[Request],
        answers: &mut impl Answers,
        out: &mut Out,
    ) -> Result<usize, Problems> {
        let (replies, failure) = match requests {
            [request]
                if request.writes() && io::stdin().is_terminal() && io::stdout().is_terminal() =>
            {
                let answers = RefCell::new(answers);
                alone(self.campaign.execute_answering(
                    request,
                    &mut |who, throw, faces| ask(who, throw, faces, *answers.borrow_mut()),
                    &mut |question| put_question(question, *answers.borrow_mut()),
                ))
            }
            [request] if request.asks() => {
                alone(self.campaign.execute_asking(request, &mut |who, throw, faces| {
                    ask(who, throw, faces, answers)
                }))
            }
            [request] if request.is_forecast() => {
                let pending = self.campaign.prepare_forecast(request);
                alone(
                    pending
                        .and_then(|it| with_progress(|progress| it.run(progress)))
                        .map(Reply::Forecast),
                )
            }
            requests => self.campaign.execute_some(requests),
        };
        for (request, reply) in requests.iter().zip(&replies) {
            replies::print(reply, request, out);
        }
        out.flush();
        // The failure is told as its own command asked.
        out.json |=
            failure.is_some() && requests.get(replies.len()).is_some_and(|request| request.json);
        if !requests.iter().any(|request| request.players) {
            self.mention_outdated(out);
        }
        failure.map_or(Ok(replies.len()), Err)
    }

    fn mention_outdated(&mut self, out: &mut Out) {
        // A file's name may give a hidden condition away.
        if self.players {
            return;
        }
        let outdated = self.campaign.outdated().unwrap_or_default();
        if let Some(words) = outdated.as_ref().filter(|_| outdated != self.outdated) {
            out.aside(&format!("note: {words}"));
        }
        self.outdated = outdated;
    }

    fn pipe(&mut self, out: &mut Out) -> Outcome {
        // UTF-16, as PowerShell writes it, must be decoded before it can be split into lines.
        let mut input = BufReader::with_capacity(1 << 16, DecodeReaderBytes::new(io::stdin()));
        let (mut batch, mut warned) = (Vec::new(), None);
        loop {
            let mut wants_json = false;
            let request = match read_line(&mut input) {
                Ok(line) if line.is_empty() => {
                    return Ok(self.execute(batch, &mut input, out).map(drop)?);
                }
                Ok(line) => {
                    let warning = if line.is_ascii() { None } else { decoding_warning(&line) };
                    if let Some(words) = &warning
                        && warning != warned
                    {
                        out.warnings(&[Diagnostic::warning(format!("Standard input {words}"))]);
                        warned = warning;
                    }
                    let line = decode(&line);
                    wants_json = has_json_flag(&line);
                    Request::parse(&line)
                }
                Err(error) => {
                    Err(Diagnostic::error(format!("The commands cannot be read: {error}")))
                }
            };
            let stands_alone =
                !matches!(&request, Ok(Some(request)) if request.writes() && !request.asks());
            if stands_alone && !matches!(request, Ok(None)) {
                self.execute(std::mem::take(&mut batch), &mut input, out)?;
            }
            out.json |= wants_json && request.is_err();
            batch.extend(request.map_err(Failure::from)?);
            // Never wait for more input with replies owed.
            if stands_alone || batch.len() >= BATCH || !input.buffer().contains(&b'\n') {
                let goes_on = self.execute(std::mem::take(&mut batch), &mut input, out)?;
                if !goes_on || out.is_closed() {
                    return Ok(());
                }
            }
        }
    }
}

/// A line with its LF, CR LF or CR, cut short once it is too long. It is empty at the end of the
/// input.
fn read_line(input: &mut impl BufRead) -> io::Result<Vec<u8>> {
    let mut line = Vec::new();
    while line.len() <= limits::TEXT_BYTES + 8 && !line.ends_with(b"\n") {
        match input.fill_buf()?.first() {
            Some(&byte) if byte == b'\n' || !line.ends_with(b"\r") => line.push(byte),
            _ => break,
        }
        input.consume(1);
    }
    Ok(line)
}

/// For a line that cannot be read as a command.
fn has_json_flag(line: &str) -> bool {
    line.split_whitespace().any(|word| word == "--json")
}
