//! What an editor needs to help with writing a script. Offsets are bytes from the start of the source.

mod complete;
mod help;
mod highlight;
mod layout;
mod lookup;
mod shared;

pub use complete::{Completion, CompletionKind, Completions, Project, complete};
pub use help::{Help, call_hint, call_hint_in_project};
pub use highlight::{Highlight, Style, highlight};
pub use layout::{functions, indent};
pub use lookup::{Definition, Meaning, lookup, lookup_in_project};

use crate::builder::{self, Probe};
use crate::syntax::characters::is_line_break;

/// A script as it stands in an editor.
#[derive(Clone, Copy)]
pub struct Draft<'a> {
    /// The path that its imports start from.
    pub path: &'a str,
    /// Its text.
    pub source: &'a str,
    /// What it is built in.
    pub project: &'a dyn crate::Project,
}

impl<'a, T: AsRef<str> + ?Sized> From<&'a T> for Draft<'a> {
    /// A text with no project around it.
    fn from(source: &'a T) -> Self {
        Self { path: "", source: source.as_ref(), project: &crate::project::Alone }
    }
}

impl Draft<'_> {
    /// Builds it, and looks at one offset.
    fn probe(self, offset: u32) -> (Probe, luny_script::Script) {
        let mut probe = Probe { offset, ..Probe::default() };
        let script = builder::build(self.path, self.source, self.project, Some(&mut probe));
        (probe, script)
    }
}

/// The offset of a character, by its line and column from 0. A place past the end gives the end.
pub fn offset(source: &str, line: usize, column: usize) -> usize {
    let start = line_starts(source).nth(line).unwrap_or(source.len());
    let before = source[start..].chars().take_while(|character| !is_line_break(*character)).take(column);
    start + before.map(char::len_utf8).sum::<usize>()
}

fn line_starts(source: &str) -> impl Iterator<Item = usize> {
    let ends = source.match_indices(is_line_break).filter(|(at, _)| !source[*at..].starts_with("\r\n"));
    [0].into_iter().chain(ends.map(|(at, end)| at + end.len()))
}

fn lines(source: &str) -> impl Iterator<Item = &str> {
    line_starts(source).map(|start| source[start..].split(is_line_break).next().unwrap_or_default())
}

/// From 1.
fn line_of(source: &str, offset: usize) -> usize {
    line_starts(source).take_while(|start| *start <= offset).count()
}
