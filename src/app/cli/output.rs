//! Standard output and standard error.

use std::io::{
    BufWriter, IsTerminal, Stdout, Write, {self},
};

use anstream::{AutoStream, ColorChoice};
use anstyle::{AnsiColor, Style};
use serde::Serialize;

use crate::authoring::export::csv::byte_order_mark;
use crate::base::diagnostic::Diagnostic;
use crate::base::escape::is_harmful;
pub use crate::base::escape::terminal_text;

pub const PLAIN: Style = Style::new();
pub const STRONG: Style = Style::new().bold();
pub const FAINT: Style = Style::new().dimmed();
pub const SAID: Style = Style::new().italic();
pub const GOOD: Style = AnsiColor::Green.on_default();
pub const BAD: Style = AnsiColor::Red.on_default().bold();

pub struct Out {
    /// Whether `--json` was given.
    pub json: bool,
    stream: BufWriter<Stdout>,
    colour: bool,
    has_written: bool,
    /// The first write that failed. Nothing is written after it.
    failed: Option<io::Error>,
}

impl Out {
    pub fn new(json: bool) -> Self {
        // Making the stream turns escape codes on in a Windows console.
        let colour = AutoStream::auto(io::stdout()).current_choice() == ColorChoice::AlwaysAnsi;
        Self {
            json,
            stream: BufWriter::new(io::stdout()),
            colour,
            has_written: false,
            failed: None,
        }
    }

    fn write(&mut self, text: std::fmt::Arguments) {
        self.has_written = true;
        if self.failed.is_none() {
            self.failed = self.stream.write_fmt(text).err();
        }
    }

    /// Takes note of how a library's own write to standard output went.
    pub fn note_failure(&mut self, written: io::Result<()>) {
        self.failed = self.failed.take().or(written.err());
    }

    /// Part of a line.
    pub fn put(&mut self, style: Style, text: &str) {
        let style = if self.colour { style } else { PLAIN };
        self.write(format_args!("{style}{}{style:#}", terminal_text(text)));
    }

    pub fn line(&mut self, style: Style, text: &str) {
        self.put(style, text);
        self.write(format_args!("\n"));
    }

    /// A whole text that ends its own last line.
    pub fn document(&mut self, text: &str) {
        self.put(PLAIN, text);
    }

    /// Comes before `text` is printed as CSV. A pipe gets the mark too, since PowerShell's `>` is
    /// one.
    pub fn start_csv(&mut self, text: &str) {
        if !self.has_written && !io::stdout().is_terminal() {
            self.write(format_args!("{}", byte_order_mark(text)));
        }
    }

    /// A whole text that `-o FILE` could have saved as it is.
    pub fn unsaved_document(&mut self, text: &str) {
        self.document(text);
        if text.contains(is_harmful) {
            self.aside("note: Control characters are printed as `?`; `-o FILE` keeps them.");
        }
    }

    /// A JSON document, on one line.
    pub fn data(&mut self, data: &impl Serialize) {
        self.json_text(
            &serde_json::to_string(data).unwrap_or_else(|error| {
                serde_json::json!({ "error": error.to_string() }).to_string()
            }),
        );
        self.write(format_args!("\n"));
    }

    /// Part of a JSON document.
    pub fn json_text(&mut self, json: &str) {
        // JSON itself escapes only the control characters below the space.
        let mut written = 0;
        for (at, control) in json.match_indices(|letter: char| letter > ' ' && is_harmful(letter)) {
            self.write(format_args!(
                "{}\\u{:04x}",
                &json[written..at],
                control.chars().next().map_or(0, u32::from)
            ));
            written = at + control.len();
        }
        self.write(format_args!("{}", &json[written..]));
    }

    /// Whether nobody is reading any more.
    pub fn is_closed(&self) -> bool {
        self.failed.is_some()
    }

    pub fn flush(&mut self) {
        if self.failed.is_none() {
            self.failed = self.stream.flush().err();
        }
    }

    /// Writes what is left. A reader that has gone away is no error.
    pub fn finish(&mut self) -> io::Result<()> {
        self.flush();
        self.failed
            .take()
            .filter(|error| error.kind() != io::ErrorKind::BrokenPipe)
            .map_or(Ok(()), Err)
    }

    /// A line on standard error.
    pub fn aside(&mut self, text: &str) {
        self.flush();
        _ = writeln!(io::stderr(), "{}", terminal_text(text));
    }

    /// A line for each warning, on standard error.
    pub fn warnings(&mut self, warnings: &[Diagnostic]) {
        for warning in warnings {
            self.aside(&format!(
                "warning: {}",
                warning.to_string().lines().next().unwrap_or_default()
            ));
        }
    }

    /// Problems, each with its place, on standard error.
    pub fn problems(&mut self, problems: &[Diagnostic]) {
        self.flush();
        for problem in problems {
            _ = writeln!(anstream::stderr(), "{}", super::render::render(problem));
        }
    }

    /// The problems that stopped a command; for a script, in JSON as well.
    pub fn failure(&mut self, problems: &[Diagnostic]) {
        if self.json
            && let Some(first) = problems.iter().find(|problem| problem.is_error())
        {
            self.data(&serde_json::json!({ "error": first.message, "problems": problems }));
        }
        self.problems(problems);
    }
}
