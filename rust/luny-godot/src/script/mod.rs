//! `.luny` text as a resource.

mod formats;
mod live_edit;

use std::collections::BTreeMap;

pub(crate) use formats::{register_formats, unregister_formats};
use godot::prelude::*;
pub(crate) use live_edit::{apply_edits, watch_files};
use luny_script::{Script, Severity};
use parking_lot::Mutex;

/// What messages call a script that has no path.
const UNSAVED: &str = "<script>";

/// The latest program of each path. Godot drops a resource with its last scene, and a script that is loaded
/// again must still be the same script: built once, reported once, and in the same place in the order.
static PROGRAMS: Mutex<BTreeMap<String, Script>> = Mutex::new(BTreeMap::new());

/// The resource that a behaviour was last given, and its program. Spawns come in runs, and binding is slow.
static LAST_RUN: Mutex<Option<(InstanceId, Script)>> = Mutex::new(None);

fn build(path: &str, source: &str) -> Script {
    if path.is_empty() {
        return luny_lang::build(UNSAVED, source);
    }
    let known = PROGRAMS.lock().get(path).filter(|known| known.source() == source).cloned();
    known.unwrap_or_else(|| {
        let built = luny_lang::build(path, source);
        // Another thread may have built the same text meanwhile.
        let mut programs = PROGRAMS.lock();
        let latest = programs.entry(path.to_owned()).or_insert_with(|| built.clone());
        if latest.source() != source {
            *latest = built;
        }
        latest.clone()
    })
}

/// A Luny script: what one object does, as the text of a `.luny` file.
///
/// Load one with `load("res://player.luny")`, or build one into a scene, and give it to a `LunyBehaviour`. It is
/// built once, and all its behaviours share the result.
#[derive(GodotClass)]
#[class(init, tool, base = Resource)]
pub struct LunyScript {
    /// The text. When it changes in a running game, every behaviour switches to the new text by the next frame
    /// and keeps its variables, timers and states. A text with errors is reported, and the old one runs on.
    #[export(multiline)]
    #[var(get, set = store_source)]
    source: GString,
    /// Built from `source` on first use.
    latest: Option<Script>,
    /// Whether a behaviour has been given it, so that the runner must hear of edits.
    is_in_use: bool,
    base: Base<Resource>,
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
        self.source.clone()
    }

    /// Sets `source`.
    #[func(gd_self)]
    pub fn set_source(mut this: Gd<Self>, source: GString) {
        if this.bind_mut().source != source {
            this.bind_mut().store_source(source);
            this.upcast::<Resource>().emit_changed();
        }
    }

    /// Returns the mistakes in the text. Each has the keys `severity` (`"error"` or `"warning"`), `line` and
    /// `column` (both from 1), and `message`. A script with an error runs nothing.
    #[func(gd_self)]
    fn get_diagnostics(this: Gd<Self>) -> Array<VarDictionary> {
        let describe = |diagnostic: &luny_script::Diagnostic| {
            vdict! {
                "severity" => if diagnostic.severity == Severity::Error { "error" } else { "warning" },
                "line" => diagnostic.line,
                "column" => diagnostic.column,
                "message" => &crate::engine::handles::string(&diagnostic.message),
            }
        };
        Self::program(&this).diagnostics().iter().map(describe).collect()
    }
}

impl LunyScript {
    fn from_program(program: Script) -> Gd<Self> {
        let source = crate::engine::handles::string(program.source());
        Gd::from_init_fn(|base| Self { source, latest: Some(program), is_in_use: false, base })
    }

    /// The program of the present text, with its diagnostics.
    pub fn program(this: &Gd<Self>) -> Script {
        this.clone().bind_mut().built()
    }

    /// The program that a new behaviour gets.
    pub(crate) fn program_to_run(this: &Gd<Self>) -> Script {
        let id = this.instance_id_unchecked();
        if let Some((_, program)) = LAST_RUN.lock().as_ref().filter(|(last, _)| *last == id) {
            return program.clone();
        }
        let mut this = this.clone();
        let mut this = this.bind_mut();
        this.is_in_use = true;
        let program = this.built();
        // While the resource is bound, so that an edit on another thread cannot come in between.
        *LAST_RUN.lock() = Some((id, program.clone()));
        program
    }

    fn built(&mut self) -> Script {
        let latest = self
            .latest
            .take()
            .unwrap_or_else(|| build(&self.base().get_path().to_string(), &self.source.to_string()));
        self.latest.insert(latest).clone()
    }

    fn store_source(&mut self, source: GString) {
        self.source = source;
        LAST_RUN.lock().take();
        if let Some(old) = self.latest.take().filter(|_| self.is_in_use) {
            live_edit::announce(old, self.built());
        }
    }
}
