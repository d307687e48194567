//! The classes that the project's scripts name with `class_name`.

use std::cell::RefCell;

use godot::classes::{ClassDb, ProjectSettings, Script};
use godot::prelude::*;
use luny_core::Text;
use luny_core::engine::{EngineError, EngineResult};
use rustc_hash::FxHashMap;

use super::{GodotEngine, handles};

/// A script's global class.
#[derive(Clone)]
pub(crate) struct ScriptClass {
    pub name: String,
    /// The engine's or script's class that it extends.
    pub base: String,
    pub path: String,
}

pub(crate) fn script_classes() -> Vec<ScriptClass> {
    let class = |entry: VarDictionary| {
        let text = |key: &str| entry.get_or_nil(key).to_string();
        ScriptClass { name: text("class"), base: text("base"), path: text("path") }
    };
    ProjectSettings::singleton().get_global_class_list().iter_shared().map(class).collect()
}

pub(super) fn script_class(name: &str) -> Option<ScriptClass> {
    script_classes().into_iter().find(|class| class.name == name)
}

/// `script`, the one it extends, and so on.
pub(super) fn lineage(script: Option<Gd<Script>>) -> impl Iterator<Item = Gd<Script>> {
    std::iter::successors(script, |script| script.get_base_script())
}

/// Whether `object` is of an engine's or a script's class.
pub(crate) fn is_of_class(object: &Gd<Object>, class: &Text) -> bool {
    object.is_class(handles::interned_string(class))
        || lineage(object.get_script()).any(|script| script.get_global_name() == *handles::name(class))
}

/// Whether every object of an engine's class has a property, a method or a signal of that name.
pub(crate) fn class_has_member(class: &StringName, name: &StringName) -> bool {
    let mut classes = ClassDb::singleton();
    classes.class_has_method(class, name)
        || classes.class_has_signal(class, name)
        || !classes.class_get_property_getter(class, name).is_empty()
        || *name == "script"
        || *name == "free"
}

/// Whether the running Godot has added parameters to a method of which the class table knows `known`.
pub(crate) fn has_more_parameters(class: &StringName, method: &StringName, known: usize) -> bool {
    ClassDb::singleton().class_get_method_argument_count(class, method) as usize > known
}

/// The scripts of the classes that have been used. They stay loaded, so that their static variables last.
#[derive(Default)]
pub(super) struct LoadedScripts(RefCell<FxHashMap<String, Gd<Script>>>);

impl LoadedScripts {
    pub fn clear(&self) {
        drop(self.0.take());
    }
}

impl GodotEngine {
    pub(super) fn script_of_class(&self, name: &str) -> EngineResult<Gd<Script>> {
        let loaded = &self.built_ins.scripts.0;
        if let Some(script) = loaded.borrow().get(name) {
            return Ok(script.clone());
        }
        let class =
            script_class(name).ok_or_else(|| EngineError::new(format!("there is no class \"{name}\"")))?;
        let script = self.closed(|| self.files.resource(&class.path))?.try_cast::<Script>();
        let script = script.map_err(|_| EngineError::new(format!("\"{}\" is not a script", class.path)))?;
        loaded.borrow_mut().insert(class.name, script.clone());
        Ok(script)
    }
}
