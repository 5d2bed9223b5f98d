//! A scratch folder in which the program runs.

use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Stdio};

pub struct Sandbox(tempfile::TempDir);

#[derive(Debug)]
pub struct Ran {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

/// Whether a line under a command is typed into it.
pub fn is_input(line: &str) -> bool {
    line.starts_with('>')
}

impl Sandbox {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), content).unwrap();
    }

    /// The program with the arguments of `line`, split as a shell would.
    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_dreadrule"));
        command.args(shlex::split(line).unwrap()).current_dir(self.0.path());
        command.env_remove("CLICOLOR_FORCE").env_remove("NO_COLOR").env("COLUMNS", "100");
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub fn run(&self, line: &str) -> Ran {
        self.run_with_input(line, "")
    }

    pub fn run_with_input(&self, line: &str, input: &str) -> Ran {
        let mut child = self.command(line).spawn().unwrap();
        let mut stdin = child.stdin.take().unwrap();
        let output = std::thread::scope(|scope| {
            // The program may stop reading early.
            scope.spawn(move || stdin.write_all(input.as_bytes()).ok());
            child.wait_with_output().unwrap()
        });
        let text = |bytes| String::from_utf8(bytes).unwrap();
        let ran = Ran {
            status: output.status.code().unwrap_or(-1),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        };
        assert!((0..=2).contains(&ran.status), "`{line}` crashed: {ran:?}");
        ran
    }

    /// What a terminal shows for `$ dreadrule …` with the `> ` lines `typed` under it, or for
    /// `$ cat NAME`.
    pub fn answer(&self, line: &str, typed: &str) -> Option<String> {
        if let Some(name) = line.strip_prefix("$ cat ") {
            return Some(std::fs::read_to_string(self.path(name)).unwrap());
        }
        let input: String =
            typed.lines().map(|line| format!("{}\n", line[1..].trim_start())).collect();
        Some(self.run_with_input(line.strip_prefix("$ dreadrule")?, &input).transcript())
    }

    /// What a command that must succeed prints with `--json`.
    pub fn json(&self, line: &str) -> serde_json::Value {
        let ran = self.run(&format!("--json {line}"));
        assert_eq!(ran.status, 0, "`{line}` failed: {}", ran.stderr);
        serde_json::from_str(&ran.stdout).unwrap()
    }
}

impl Ran {
    /// As a terminal would show it, with the status if that is not 0.
    pub fn transcript(&self) -> String {
        let status =
            if self.status == 0 { String::new() } else { format!("[exit {}]\n", self.status) };
        let all = format!("{}{}{status}", self.stdout, self.stderr);
        all.lines().map(|line| line.trim_end().to_owned() + "\n").collect()
    }
}
