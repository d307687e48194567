//! What an editor needs to help with writing a script. Offsets are bytes from the start of the source.

mod complete;
mod help;
mod highlight;

pub use complete::{Completion, CompletionKind, Completions, Project, complete};
pub use help::{Help, help};
pub use highlight::{Highlight, Style, highlight};

use crate::syntax::characters::is_line_break;

/// The offset of a character, by its line and column from 0. A place past the end gives the end.
pub fn offset(source: &str, line: usize, column: usize) -> usize {
    let ends = source.match_indices(is_line_break).filter(|(at, _)| !source[*at..].starts_with("\r\n"));
    let start = [0].into_iter().chain(ends.map(|(at, _)| at + 1)).nth(line).unwrap_or(source.len());
    let before = source[start..].chars().take_while(|character| !is_line_break(*character)).take(column);
    start + before.map(char::len_utf8).sum::<usize>()
}
