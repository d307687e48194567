//! `.luny` text as one of Godot's scripts.

mod classes;
mod dependencies;
pub(crate) mod exported;
mod formats;
mod importers;
mod live_edit;
mod members;
mod programs;
pub(crate) mod properties;
mod state;
mod virtuals;

use std::sync::Arc;

#[cfg(feature = "editor")]
pub(crate) use dependencies::{after_moves, follow_moves};
pub(crate) use formats::{register_formats, unregister_formats};
use godot::classes::{ClassDb, ScriptExtension};
use godot::prelude::*;
#[cfg(feature = "editor")]
pub(crate) use importers::{importer_with_text, project_changed};
pub(crate) use live_edit::{apply_edits, watch_files};
use luny_script::{Script, Severity};
pub(crate) use members::{Function, Members};
use programs::Program;
pub(crate) use programs::of_file;
#[cfg(feature = "editor")]
pub(crate) use programs::{ROOT, with_draft};
pub(crate) use state::State;
#[cfg(feature = "editor")]
pub(crate) use virtuals::engine_class;
pub(crate) use virtuals::{LANGUAGE, Language, SHOWN_BY_BEHAVIOUR, base_class};

use crate::engine::handles::{id_of, string};

/// A Luny script: what one object does, as the text of a `.luny` file.
///
/// Load one with `load("res://player.luny")`, or build one into a scene. It can be a node's own script, or be given
/// to a `LunyBehaviour`. It is built once, and all its nodes share the result.
#[derive(GodotClass)]
#[class(init, tool, base = ScriptExtension)]
pub struct LunyScript {
    /// The text. When it changes in a running game, every behaviour switches to the new text by the next frame
    /// and keeps its variables, timers and states. A text with errors is reported, and the old one runs on.
    #[var(get, set = store_source, usage_flags = [STORAGE])]
    source: PhantomVar<GString>,
    state: Arc<State>,
    base: Base<ScriptExtension>,
}

impl Drop for LunyScript {
    fn drop(&mut self) {
        self.state.forget();
    }
}

// Godot's setter is `set_source`, which holds no binding while the signal `changed` runs the game's code.
#[expect(non_upper_case_globals, reason = "gdext looks a setter's registered name up by its Rust name")]
impl __godot_LunyScript_Funcs {
    const store_source: &str = "set_source";
}

#[godot_api]
impl LunyScript {
    /// Returns `source`.
    #[func]
    pub fn get_source(&self) -> GString {
        string(&self.state.source())
    }

    /// Sets `source`.
    #[func(gd_self)]
    pub fn set_source(this: Gd<Self>, source: GString) {
        if State::of(&this).set_source(source.to_string()) {
            let path = this.get_path().to_string();
            if !this.is_built_in() {
                programs::set_text(&path, Some((id_of(&this), source.to_string())));
                importers::file_changed(&path);
            }
            this.upcast::<Resource>().emit_changed();
        }
    }

    /// Returns a new node of the class that the script extends, with this as its script.
    #[func(gd_self, rename = new)]
    fn new_node(this: Gd<Self>) -> Variant {
        let class = State::of(&this).base_members().class.clone();
        if !ClassDb::singleton().can_instantiate(&class) {
            godot_error!(
                "{} extends {class}, which is abstract, so it has no \"new\"",
                Self::program(&this).name()
            );
            return Variant::nil();
        }
        let node = ClassDb::singleton().instantiate(&class);
        node.to::<Gd<Object>>().set_script(&this);
        node
    }

    /// Returns the mistakes in the text. Each has the keys `severity` (`"error"` or `"warning"`), `code`, `path` (its
    /// own or an import's), `line` and `column` (both from 1), and `message`. A script with an error runs nothing.
    #[func(gd_self)]
    fn get_diagnostics(this: Gd<Self>) -> Array<VarDictionary> {
        let program = Self::program(&this);
        let describe = |diagnostic: &luny_script::Diagnostic| {
            vdict! {
                "severity" => if diagnostic.severity == Severity::Error { "error" } else { "warning" },
                "code" => diagnostic.code.name(),
                "path" => &string(program.locate(diagnostic.span).0),
                "line" => diagnostic.line,
                "column" => diagnostic.column,
                "message" => &string(&diagnostic.message),
            }
        };
        program.diagnostics().iter().map(describe).collect()
    }
}

impl LunyScript {
    fn from_program(program: Program) -> Gd<Self> {
        let this = Self::new_gd();
        State::of(&this).start_with(program);
        this
    }

    /// The program of the present text, with its diagnostics.
    pub fn program(this: &Gd<Self>) -> Script {
        State::of(this).program()
    }

    /// Takes the text of its file again. One in a pack is older than what the editor has sent.
    pub(crate) fn read_again(this: Gd<Self>) {
        let path = this.get_path();
        if let Some(Ok(source)) = live_edit::Stamp::of(&path).map(|_| programs::read(&path)) {
            Self::set_source(this, string(&source));
        }
    }

    /// Builds it again if an import, or in the editor the project's classes, have changed.
    fn refresh(this: Gd<Self>) {
        if State::of(&this).refresh() {
            this.upcast::<Resource>().emit_changed();
        }
    }

    /// Only gdext's check of the setter's type names it.
    fn store_source(&mut self, source: GString) {
        self.state.set_source(source.to_string());
    }
}
