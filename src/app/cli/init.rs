//! `dreadrule init`.

use std::fs;
use std::io::ErrorKind;
use std::path::Path;

use super::arguments::Parts;
use super::disk::{Disk, cannot_make, folder_of, path_from};
use super::failure::{Failure, Outcome};
use super::output::{GOOD, Out, PLAIN};
use super::shell::CommandLine;
use crate::app::saving::create;
use crate::base::diagnostic::Diagnostic;
use crate::game::{Call, Rules, variant};
use crate::language::check::load::is_path;

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// The file to make; .rule is added if the name lacks it
    file: String,
    /// Start as a variant of this bundled ruleset or .rule file
    #[arg(long, value_name = "RULES")]
    from: Option<String>,
    #[command(flatten)]
    parts: Parts,
}

const EXAMPLES: &str = "\
Examples:
  dreadrule init mine                                     A small game that shows the language
  dreadrule init gentle --from ravenloft                  A variant, ready for your overrides
  dreadrule init grim --from ravenloft --with madness";

pub fn run(arguments: &Arguments, out: &mut Out) -> Outcome {
    let Arguments { file, from, parts } = arguments;
    if file.ends_with(std::path::is_separator) || Path::new(file).file_name().is_none() {
        let problem = Diagnostic::error(format!("`{file}` is not a name for a file"));
        return Err(Failure::Usage(problem.help("Give one such as `mine.rule`.")));
    }
    let path = if is_path(file) { file.clone() } else { format!("{file}.rule") };
    let (text, call) = match from {
        Some(base) => variant(&path, &parts.load(base, out)?, parts)?,
        None if parts.with.is_empty() && parts.without.is_empty() => {
            let text = include_str!("templates/game.rule");
            (text.into(), Rules::from_text(text)?.example())
        }
        None => {
            let problem =
                Diagnostic::error("`--with` and `--without` need some rules to start from");
            return Err(Failure::Usage(problem.help("Name them with `--from`.")));
        }
    };
    create(Path::new(&path), text.as_bytes()).map_err(|error| cannot_make(&path, &error))?;

    // The file uses the added parts itself, but has no way to leave one out.
    let parts = Parts { with: Vec::new(), without: parts.without.clone() };
    let typed = if path.starts_with('-') { format!("./{path}") } else { path.clone() };
    let commands: &[&str] =
        if from.is_some() { &["show", "lint"] } else { &["show", "lint", "test"] };
    let rules = parts.of(&typed);
    let roll = call.iter().map(|call| CommandLine::new("roll", Some(&rules), call));
    let others = commands.iter().map(|command| CommandLine::on_rules(command, &rules));
    let next: Vec<String> = roll.chain(others).map(|line| line.spelled()).collect();
    if out.json {
        out.data(&serde_json::json!({ "file": path, "next": next }));
    } else {
        out.line(GOOD, &format!("Made {path}. Open it in any text editor, and try:"));
        for line in &next {
            out.line(PLAIN, &format!("  {line}"));
        }
    }
    Ok(())
}

/// The text of a variant of `base`, and a call to try.
fn variant(path: &str, base: &Rules, parts: &Parts) -> Result<(String, Option<Call>), Failure> {
    if fs::symlink_metadata(path).is_ok() {
        return Err(cannot_make(path, &ErrorKind::AlreadyExists.into()).into());
    }
    let relative = |used: &str| {
        path_from(folder_of(Path::new(path)), used).map_err(|error| cannot_make(path, &error))
    };
    let (text, made) = variant::starter(&parts.of(path), base, &Disk, relative)?;
    Ok((text, made.example()))
}
