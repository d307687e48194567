//! What Luny adds to the editor.

mod export;
