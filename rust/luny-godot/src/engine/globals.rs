//! Singletons, autoloads, constants and the input map: what a script reaches by name alone.

use std::cell::RefCell;

use godot::classes::{self, ClassDb, Engine};
use godot::prelude::*;
use luny_classes::GodotClasses;
use luny_core::classes::{ClassDatabase, Global};
use luny_core::engine::{EngineError, EngineResult, InputMap};
use luny_core::{Text, Value, suggest};
use rustc_hash::FxHashMap;

use super::values::{from_variant, type_named};
use super::{GodotEngine, handles, project, raw};

/// The metadata that marks an input event as one that Luny sent.
pub(crate) const SIMULATED: &str = "luny_simulated";

fn unknown(noun: &str, name: &str, names: impl IntoIterator<Item = String>) -> EngineError {
    let hint = suggest::nearest(name, names).map(|nearest| format!("; did you mean \"{nearest}\"?"));
    EngineError::new(format!("there is no {noun} \"{name}\"{}", hint.unwrap_or_default()))
}

/// Each constant is looked up once.
#[derive(Default)]
pub(super) struct Constants(RefCell<FxHashMap<Text, EngineResult<Value>>>);

impl GodotEngine {
    pub(super) fn singleton_named(&self, name: &Text) -> EngineResult<Value> {
        let engine = Engine::singleton();
        if engine.has_singleton(handles::name(name)) {
            return Ok(from_variant(&engine.get_singleton(handles::name(name)).to_variant()));
        }
        if let Some(autoload) = self.root.get_node_or_null(handles::node_path(name)) {
            return Ok(handles::id_of(&autoload).into());
        }
        let mut names: Vec<String> =
            engine.get_singleton_list().as_slice().iter().map(GString::to_string).collect();
        names.extend(self.root.get_children().iter_shared().map(|child| child.get_name().to_string()));
        Err(unknown("singleton or autoload", name, names))
    }

    pub(super) fn constant_named(&self, name: &Text) -> EngineResult<Value> {
        let known = self.constants.0.borrow().get(name).cloned();
        known.unwrap_or_else(|| {
            let outcome = self.find_constant(name);
            self.constants.0.borrow_mut().insert(name.clone(), outcome.clone());
            outcome
        })
    }

    fn find_constant(&self, name: &str) -> EngineResult<Value> {
        let Some((owner, constant)) = name.split_once('.') else {
            // As in GDScript, a `class_name` is a constant that holds the script.
            if project::script_class(name).is_some() {
                return Ok(from_variant(&self.script_of_class(name)?.to_variant()));
            }
            let value = |name: &str| {
                if let Some(Global::Constant(value)) = GodotClasses.global(name) { Some(value) } else { None }
            };
            let names = || GodotClasses.names(None).into_iter().filter(|other| value(other).is_some());
            return value(name).map(Value::Number).ok_or_else(|| unknown("constant", name, names()));
        };
        if let Some(value) = built_in_constant(owner, constant) {
            return Ok(from_variant(&value));
        }
        let constants = self.constants_of(owner);
        match constants.iter().find(|(other, _)| other == constant) {
            Some((_, value)) => Ok(from_variant(value)),
            None => {
                Err(unknown("constant", name, constants.iter().map(|(other, _)| format!("{owner}.{other}"))))
            }
        }
    }

    /// The constants of an engine class, or of a script's `class_name` and all that it extends.
    fn constants_of(&self, owner: &str) -> Vec<(String, Variant)> {
        let (classes, class) = (ClassDb::singleton(), handles::string_name(owner));
        if classes.class_exists(&class) {
            let value = |name: &GString| {
                classes.class_get_integer_constant(&class, &StringName::from(name)).to_variant()
            };
            let names = classes.class_get_integer_constant_list(&class);
            return names.as_slice().iter().map(|name| (name.to_string(), value(name))).collect();
        }
        let Ok(script) = self.script_of_class(owner) else { return Vec::new() };
        let mut constants = Vec::new();
        for script in project::lineage(Some(script.clone())) {
            constants.extend(
                script.get_script_constant_map().iter_shared().map(|(name, value)| (name.to_string(), value)),
            );
        }
        constants.extend(self.constants_of(&script.get_instance_base_type().to_string()));
        constants
    }
}

fn built_in_constant(owner: &str, constant: &str) -> Option<Variant> {
    raw::constant(type_named(owner)?, &handles::string_name(constant))
}

impl InputMap for GodotEngine {
    fn has_action(&self, action: &Text) -> bool {
        classes::InputMap::singleton().has_action(handles::name(action))
    }

    fn action_names(&self) -> Vec<String> {
        classes::InputMap::singleton().get_actions().iter_shared().map(|name| name.to_string()).collect()
    }

    fn dead_zone(&self, action: &Text) -> f32 {
        classes::InputMap::singleton().action_get_deadzone(handles::name(action))
    }

    fn announce_action(&self, action: &Text, strength: f32) {
        let mut event = classes::InputEventAction::new_gd();
        event.set_action(handles::name(action));
        event.set_pressed(strength > 0.0 && strength >= self.dead_zone(action));
        event.set_strength(strength);
        event.set_meta(SIMULATED, &true.to_variant());
        // Where input is not accumulated, this runs the game's handlers at once.
        classes::Input::singleton().parse_input_event(&event);
        self.touch();
    }
}
