//! Singletons, autoloads, constants and the input map: what a script reaches by name alone.

use std::cell::RefCell;

use godot::builtin::{Corner, Side};
use godot::classes::{self, ClassDb, Engine, ProjectSettings, Script};
use godot::global;
use godot::prelude::*;
use luny_core::engine::{EngineError, EngineResult, InputMap};
use luny_core::{Text, Value, suggest};
use rustc_hash::FxHashMap;

use super::values::{from_variant, type_named};
use super::{GodotEngine, handles, raw};

/// The metadata that marks an input event as one that Luny sent.
pub(crate) const SIMULATED: &str = "luny_simulated";

pub(super) fn singleton(root: &Gd<Node>, name: &Text) -> EngineResult<Value> {
    let engine = Engine::singleton();
    if engine.has_singleton(handles::name(name)) {
        return Ok(from_variant(&engine.get_singleton(handles::name(name)).to_variant()));
    }
    if let Some(autoload) = root.get_node_or_null(handles::node_path(name)) {
        return Ok(handles::id_of(&autoload).into());
    }
    let mut names: Vec<String> =
        engine.get_singleton_list().as_slice().iter().map(GString::to_string).collect();
    names.extend(root.get_children().iter_shared().map(|child| child.get_name().to_string()));
    Err(unknown("singleton or autoload", name, names))
}

fn unknown(noun: &str, name: &str, names: impl IntoIterator<Item = String>) -> EngineError {
    let hint = suggest::nearest(name, names).map(|nearest| format!("; did you mean \"{nearest}\"?"));
    EngineError::new(format!("there is no {noun} \"{name}\"{}", hint.unwrap_or_default()))
}

/// Each constant is looked up once.
#[derive(Default)]
pub(super) struct Constants(RefCell<FxHashMap<Text, EngineResult<Value>>>);

impl Constants {
    pub fn get(&self, name: &Text) -> EngineResult<Value> {
        let known = self.0.borrow().get(name).cloned();
        known.unwrap_or_else(|| {
            let outcome = look_up(name);
            self.0.borrow_mut().insert(name.clone(), outcome.clone());
            outcome
        })
    }
}

fn look_up(name: &str) -> EngineResult<Value> {
    let (constants, prefix) = match name.split_once('.') {
        Some((owner, constant)) => match built_in_constant(owner, constant) {
            Some(value) => return Ok(from_variant(&value)),
            None => (constants_of(owner), format!("{owner}.")),
        },
        None => (global_constants(), String::new()),
    };
    match constants.iter().find(|(other, _)| *other == name[prefix.len()..]) {
        Some((_, value)) => Ok(from_variant(value)),
        None => Err(unknown("constant", name, constants.iter().map(|(other, _)| format!("{prefix}{other}")))),
    }
}

fn built_in_constant(owner: &str, constant: &str) -> Option<Variant> {
    raw::constant(type_named(owner)?, &StringName::from(&handles::string(constant)))
}

/// The constants of an engine class, or of a script's `class_name`.
fn constants_of(owner: &str) -> Vec<(String, Variant)> {
    let (classes, owner) = (ClassDb::singleton(), StringName::from(&handles::string(owner)));
    if classes.class_exists(&owner) {
        let value =
            |name: &GString| classes.class_get_integer_constant(&owner, &StringName::from(name)).to_variant();
        let names = classes.class_get_integer_constant_list(&owner);
        return names.as_slice().iter().map(|name| (name.to_string(), value(name))).collect();
    }
    let scripts = ProjectSettings::singleton().get_global_class_list();
    let entry =
        scripts.iter_shared().find(|entry| entry.get_or_nil("class").to_string() == owner.to_string());
    let script = entry.and_then(|entry| try_load::<Script>(&entry.get_or_nil("path").stringify()).ok());
    let constants = script.map(|script| script.get_script_constant_map()).unwrap_or_default();
    constants.iter_shared().map(|(name, value)| (name.to_string(), value)).collect()
}

/// Godot has no run-time table of these.
fn global_constants() -> Vec<(String, Variant)> {
    let mut constants = Vec::new();
    macro_rules! add {
        ($($kind:ty),*) => {$(
            let all = <$kind>::all_constants().iter();
            constants.extend(all.map(|one| (one.godot_name().to_owned(), (one.value().ord() as i64).to_variant())));
        )*};
    }
    add!(
        global::Key,
        global::KeyModifierMask,
        global::KeyLocation,
        global::MouseButton,
        global::MouseButtonMask
    );
    add!(
        global::JoyButton,
        global::JoyAxis,
        global::Error,
        global::HorizontalAlignment,
        global::VerticalAlignment
    );
    add!(
        global::InlineAlignment,
        global::MidiMessage,
        Side,
        Corner,
        global::Orientation,
        EulerOrder,
        VariantType
    );
    constants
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
