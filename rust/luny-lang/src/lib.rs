//! Turns `.luny` text into a [`Script`].
//!
//! - [`build`] parses the text (`syntax`), reads its imports and finds what its names mean (`resolve`), and evaluates
//!   it to blocks (`builder`). Chains go through the table of `luny-script`, so a crate's own blocks work like Luny's.
//! - [`report`] shows a script's mistakes with their source lines.
//! - [`project`] checks scripts against each other and against their scenes.
//! - [`editor`] has highlighting, completion and help.
#![forbid(unsafe_code)]

mod builder;
pub mod editor;
mod problems;
pub mod project;
#[cfg(test)]
mod reference;
mod references;
mod report;
mod resolve;
mod silence;
mod syntax;
mod vocabulary;

use luny_script::{Script, Span};
pub use project::{Project, import_path};
pub use references::{Reference, references};
pub use report::report;
pub use silence::Silence;

/// Builds a script, on any thread. `name` stands for it in messages.
///
/// This never fails: mistakes are in [`Script::diagnostics`], and a script with errors runs nothing.
pub fn build(name: &str, source: &str) -> Script {
    build_in(name, source, &project::Alone)
}

/// Like [`build`], for a script at `path` that may import files and use the engine's own names.
pub fn build_in(path: &str, source: &str, project: &dyn Project) -> Script {
    builder::build(path, source, project, None)
}

/// Whether a member's name is spelt like Luny's own: in PascalCase, and not like Godot's `flip_h` or `KEY_A`.
fn is_lunys(name: &str) -> bool {
    name.starts_with(|first: char| first.is_ascii_uppercase())
        && (name.len() == 1 || name.contains(|letter: char| letter.is_ascii_lowercase()))
}

fn span(start: usize, end: usize) -> Span {
    Span::new(start as u32, end as u32)
}

fn slice(source: &str, span: Span) -> &str {
    &source[span.start as usize..span.end as usize]
}
