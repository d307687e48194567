//! Luny inside Godot's editor: what the Script editor asks of the language, and the plugin. The Inspector's parts, the
//! colours and the templates are the GDScript in `addons/luny/editor/`.

pub(crate) mod checking;
pub(crate) mod completion;
mod export;
mod files;
mod indexed;
pub(crate) mod lookup;
mod plugin;
mod service;
pub(crate) mod writing;

/// Godot puts it at the caret of a text, and looks for it around the current argument of a hint.
const CARET: char = '\u{ffff}';

/// The text, and the offset of its caret.
fn without_caret(marked: &str) -> (String, usize) {
    (marked.replacen(CARET, "", 1), marked.find(CARET).unwrap_or(marked.len()))
}
