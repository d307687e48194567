//! Turns `.luny` text into a [`Script`].
//!
//! - [`build`] parses the text into generic call chains (`syntax`), and evaluates those to blocks through the
//!   table of `luny-script` (`builder`). It knows no block by name, so a crate's own blocks work like Luny's.
//! - [`report`] shows a script's mistakes with their source lines.
//! - [`editor`] has highlighting, completion and help.
#![forbid(unsafe_code)]

// Its blocks register themselves, but only if it is linked.
extern crate luny_blocks;

mod builder;
pub mod editor;
mod problems;
#[cfg(test)]
mod reference;
mod report;
mod syntax;
mod vocabulary;

use luny_script::{Script, Span};
pub use report::report;

/// Builds a script, on any thread. `name` stands for it in messages.
///
/// This never fails: mistakes are in [`Script::diagnostics`], and a script with errors runs nothing.
pub fn build(name: &str, source: &str) -> Script {
    builder::build(name, source, None)
}

fn span(start: usize, end: usize) -> Span {
    Span::new(start as u32, end as u32)
}

fn slice(source: &str, span: Span) -> &str {
    &source[span.start as usize..span.end as usize]
}
