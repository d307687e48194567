//! What a run of Godot left behind, and what in that is a fault.

use std::fmt;

const HEADINGS: [&str; 5] = ["ERROR:", "WARNING:", "SCRIPT ERROR:", "SHADER ERROR:", "Unicode parsing error"];
const CRASHES: [&str; 3] = ["panicked at", "[panic", "handle_crash:"];
/// Godot gives this warning whenever it draws in software, as it does under Xvfb.
const NO_VSYNC: &str = "Could not set V-Sync mode";

/// A finished run of Godot. It displays as its whole log.
pub struct Run {
    /// What `print` wrote, without Godot's version line.
    pub stdout: String,
    /// Errors, warnings and what `printerr` wrote.
    pub stderr: String,
    /// `None` if a signal ended the process.
    pub exit_code: Option<i32>,
}

impl Run {
    /// The lines of `stdout` that are not empty.
    pub fn lines(&self) -> Vec<&str> {
        self.stdout.lines().filter(|line| !line.is_empty()).collect()
    }

    /// Every error, warning, panic and report of a leak, each with the lines that follow it.
    pub fn messages(&self) -> Vec<String> {
        let mut messages: Vec<String> = Vec::new();
        for line in self.stderr.lines() {
            let is_first = HEADINGS.iter().any(|heading| line.starts_with(heading))
                || CRASHES.iter().any(|crash| line.contains(crash));
            match messages.last_mut() {
                _ if is_first => messages.push(line.to_owned()),
                Some(message) => message.extend(["\n", line]),
                None => {}
            }
        }
        messages.retain(|message| !message.contains(NO_VSYNC));
        let leaked_names = self.stdout.lines().filter(|line| line.starts_with("Orphan StringName"));
        messages.extend(leaked_names.map(str::to_owned));
        messages
    }

    /// The ways in which the run differs from one with just the `expected` messages and this exit code.
    pub fn faults(&self, expected: &[impl AsRef<str>], exit_code: i32) -> Vec<String> {
        let messages = self.messages();
        let expected = || expected.iter().map(AsRef::as_ref);
        let unexpected = messages.iter().filter(|message| !expected().any(|text| message.contains(text)));
        let missing = expected().filter(|text| !messages.iter().any(|message| message.contains(text)));

        let mut faults: Vec<_> = unexpected.map(|message| format!("unexpected: {message}")).collect();
        faults.extend(missing.map(|text| format!("expected but not reported: {text}")));
        match self.exit_code {
            Some(code) if code == exit_code => {}
            Some(code) => faults.push(format!("exit code {code}, expected {exit_code}")),
            None => faults.push("ended by a signal".to_owned()),
        }
        faults
    }
}

impl fmt::Display for Run {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "--- Godot's stdout\n{}--- Godot's stderr\n{}", self.stdout, self.stderr)
    }
}
