//! Which resources import each file, so that an edit of it reaches them.

use std::collections::{BTreeMap, BTreeSet};

use godot::init::is_editor_hint;
use luny_core::ObjectId;
use parking_lot::Mutex;

use super::programs::Program;
use super::{LunyScript, live_edit};
use crate::engine::{handles, raw};

/// Under the empty path are, in the editor, the scripts with errors.
static IMPORTERS: Mutex<BTreeMap<String, BTreeSet<u64>>> = Mutex::new(BTreeMap::new());

/// The resource `script` now has `program`.
pub(super) fn note(script: ObjectId, program: &Program) {
    let broken = (is_editor_hint() && program.has_errors()).then(String::new);
    for path in program.imports().chain(broken) {
        let mut importers = IMPORTERS.lock();
        if !importers.contains_key(&path) {
            live_edit::watch_import(&path);
        }
        let scripts = importers.entry(path).or_default();
        // A game may load and drop a script again and again.
        if scripts.insert(script.0) && scripts.len().is_power_of_two() {
            scripts.retain(|script| raw::object_pointer(ObjectId(*script)).is_some());
        }
    }
}

fn refresh(scripts: BTreeSet<u64>) {
    scripts.into_iter().filter_map(|script| handles::get(ObjectId(script))).for_each(LunyScript::refresh);
}

pub(super) fn file_changed(path: &str) {
    let scripts = IMPORTERS.lock().get(path).cloned();
    refresh(scripts.unwrap_or_default());
}

/// Any file, class or autoload may have changed.
#[cfg(feature = "editor")]
pub(crate) fn project_changed() {
    let scripts = IMPORTERS.lock().values().flatten().copied().collect();
    refresh(scripts);
}

/// The program of a resource that has imports and this text. Godot asks some questions with the text alone.
#[cfg(feature = "editor")]
pub(crate) fn importer_with_text(text: &str) -> Option<luny_script::Script> {
    let scripts: BTreeSet<u64> = IMPORTERS.lock().values().flatten().copied().collect();
    let mut programs =
        scripts.into_iter().filter_map(|id| Some(LunyScript::program(&handles::get(ObjectId(id))?)));
    programs.find(|program| program.source().lines().eq(text.lines()))
}
