//! `dreadrule fmt`.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE};

use super::disk::{decode, guess_encoding, read_rules};
use super::failure::{Failure, Outcome};
use super::output::{Out, PLAIN};
use crate::app::saving::replace;
use crate::base::diagnostic::{Diagnostic, Problems};
use crate::base::escape::terminal_text;
use crate::base::source::{Source, decoding_warning};
use crate::language::format::format_file;

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  dreadrule fmt mine.rule\n  dreadrule fmt --check *.rule")]
pub struct Arguments {
    /// .rule files to rewrite; `-` reads standard input, and prints the result
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Change nothing; name the files that are not formatted, and fail if there are any
    #[arg(long)]
    check: bool,
}

#[derive(serde::Serialize)]
struct Formatted {
    file: String,
    changed: bool,
    /// Only for standard input.
    #[serde(skip_serializing_if = "Option::is_none")]
    text: Option<String>,
}

pub fn run(arguments: &Arguments, out: &mut Out) -> Outcome {
    let (mut files, mut problems) = (Vec::new(), Vec::new());
    for path in &arguments.files {
        let done = format_one(path, arguments.check, out).and_then(|formatted| {
            if out.json { Ok(formatted) } else { report(formatted, arguments.check, out) }
        });
        match done {
            Ok(formatted) => files.push(formatted),
            Err(Problems(found)) => problems.extend(found),
        }
    }
    if out.json {
        out.data(&serde_json::json!({ "files": files, "problems": problems }));
    } else {
        out.problems(&problems);
    }
    let failed = !problems.is_empty() || arguments.check && files.iter().any(|file| file.changed);
    if failed { Err(Failure::Reported) } else { Ok(()) }
}

fn report(formatted: Formatted, check: bool, out: &mut Out) -> Result<Formatted, Problems> {
    if let Some(text) = formatted.text.clone().map(Source::with_plain_line_ends) {
        if terminal_text(&text) != text {
            let problem =
                Diagnostic::error("The text has control characters, which cannot be printed");
            return Err(problem.help("Format it as a file, or add `--json`.").into());
        }
        out.document(&text);
    } else if formatted.changed {
        out.line(
            PLAIN,
            &format!("{}: {}", formatted.file, if check { "not formatted" } else { "formatted" }),
        );
    }
    Ok(formatted)
}

fn format_one(path: &Path, check: bool, out: &mut Out) -> Result<Formatted, Problems> {
    let is_input = path == Path::new("-");
    let file = if is_input { "standard input".into() } else { path.display().to_string() };
    let failed = |doing: &str, error: io::Error| {
        Diagnostic::error(format!("`{file}` cannot be {doing}: {error}"))
    };
    let bytes =
        if is_input { read_rules(io::stdin()) } else { File::open(path).and_then(read_rules) };
    let bytes = bytes.map_err(|error| match error.kind() {
        io::ErrorKind::NotFound => Diagnostic::error(format!("There is no file `{file}`")),
        _ => failed("read", error),
    })?;
    let (encoding, mark) = Encoding::for_bom(&bytes).unwrap_or_else(|| (guess_encoding(&bytes), 0));
    let text = encoding
        .decode_without_bom_handling_and_without_replacement(&bytes[mark..])
        .ok_or_else(|| {
            Diagnostic::error(format!(
                "`{file}` has bytes that are not {} text, and they would be lost",
                encoding.name()
            ))
            .help("Open it in an editor, and save it as UTF-8.")
        })?;
    if let Some(warning) = decoding_warning(&bytes) {
        out.warnings(&[Diagnostic::warning(format!("`{file}` {warning}"))]);
    }
    let tidy = format_file(&file, &text)?;
    let changed = tidy != text;
    if changed && !check && !is_input {
        let same_way = [&bytes[..mark], &encoded(&tidy, encoding)].concat();
        // With no byte order mark the encoding is guessed, and new spacing could change the guess.
        let saved = if decode(&same_way) == tidy { &same_way } else { tidy.as_bytes() };
        replace(path, saved).map_err(|error| failed("written", error))?;
    }
    Ok(Formatted { file, changed, text: (is_input && !check).then_some(tidy) })
}

fn encoded(text: &str, encoding: &'static Encoding) -> Vec<u8> {
    // `encoding_rs` reads UTF-16, but does not write it.
    if encoding == UTF_16LE {
        text.encode_utf16().flat_map(u16::to_le_bytes).collect()
    } else if encoding == UTF_16BE {
        text.encode_utf16().flat_map(u16::to_be_bytes).collect()
    } else {
        encoding.encode(text).0.into_owned()
    }
}
