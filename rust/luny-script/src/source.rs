//! Places in a script, and what the build has to say about them.

use std::fmt;
use std::panic::Location;

/// Where a block was written: a range of bytes in a text, or a call in Rust.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Span {
    /// The first byte.
    pub start: u32,
    /// The byte after the last.
    pub end: u32,
    pub(crate) caller: Option<&'static Location<'static>>,
}

impl Span {
    /// A range of bytes in the source text.
    pub const fn new(start: u32, end: u32) -> Self {
        Self { start, end, caller: None }
    }

    /// The Rust code that calls the current function.
    #[track_caller]
    pub fn caller() -> Self {
        Self { start: 0, end: 0, caller: Some(Location::caller()) }
    }
}

/// How bad a [`Diagnostic`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Severity {
    /// The script runs nothing.
    Error,
    /// The script runs, but probably not as meant.
    Warning,
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if *self == Self::Error { "error" } else { "warning" })
    }
}

/// A mistake that the build found.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Diagnostic {
    /// How bad it is.
    pub severity: Severity,
    /// Where it is.
    pub span: Span,
    /// The line, from 1. The [`Script`](crate::Script) fills it in.
    pub line: u32,
    /// The column in characters, from 1. The [`Script`](crate::Script) fills it in.
    pub column: u32,
    /// What is wrong, starting in lower case.
    pub message: String,
}

impl Diagnostic {
    /// An error.
    pub fn error(span: Span, message: impl Into<String>) -> Self {
        Self { severity: Severity::Error, span, line: 0, column: 0, message: message.into() }
    }

    /// A warning.
    pub fn warning(span: Span, message: impl Into<String>) -> Self {
        Self { severity: Severity::Warning, ..Self::error(span, message) }
    }
}

/// A script's text, and where its lines start.
pub(crate) struct Source {
    pub text: String,
    line_starts: Vec<usize>,
}

impl Source {
    pub fn new(text: &str) -> Self {
        let bytes = text.as_bytes();
        let ends_line =
            |at: &usize| bytes[*at] == b'\n' || bytes[*at] == b'\r' && bytes.get(at + 1) != Some(&b'\n');
        let first = if text.starts_with('\u{feff}') { '\u{feff}'.len_utf8() } else { 0 };
        let later = (0..bytes.len()).filter(ends_line).map(|at| at + 1);
        Self { text: text.to_owned(), line_starts: [first].into_iter().chain(later).collect() }
    }

    pub fn line_and_column(&self, offset: usize) -> (u32, u32) {
        let line = self.line_starts.partition_point(|start| *start <= offset).max(1);
        let before =
            self.text.get(self.line_starts[line - 1]..offset.min(self.text.len())).unwrap_or_default();
        (line as u32, before.chars().count() as u32 + 1)
    }

    pub fn line(&self, number: u32) -> &str {
        let rest = self.line_starts.get(number as usize - 1).map_or("", |start| &self.text[*start..]);
        rest.split(['\n', '\r']).next().unwrap_or_default()
    }
}
