//! Save slots, and Godot's values in saves.

use std::io;

use godot::prelude::*;
use luny_core::engine::{EngineError, EngineResult, Scenes, Storage, Stored, Tree};
use luny_core::{Foreign, ObjectId, Value};

use super::game::{Load, Write};
use super::slots::{self, FOLDER};
use super::values::{EngineValue, from_variant};
use super::{GodotEngine, handles, resources};

impl Storage for GodotEngine {
    fn slot_exists(&self, slot: &str) -> bool {
        slots::exists(slot) || self.games.requests.is_writing(slot)
    }

    fn read_slot(&self, slot: &str) -> EngineResult<Option<String>> {
        match slots::read(slot) {
            Ok(text) => Ok(Some(text)),
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
            Err(error) => Err(EngineError::new(format!("cannot read {FOLDER}/{slot}.json: {error}"))),
        }
    }

    fn write_slot(&self, slot: &str, text: &str) -> EngineResult {
        self.games.requests.cancel_write(slot);
        slots::write(slot, text)
            .map_err(|error| EngineError::new(format!("cannot write {FOLDER}/{slot}.json: {error}")))
    }

    fn write_game(&self, slot: &str) -> EngineResult {
        if self.spawning.is_quitting() {
            return Err(EngineError::new("a game that is quitting has left the tree, and cannot be saved"));
        }
        let is_for_next = self.is_between_scenes() || self.games.requests.is_scene_change_due.get();
        let scene = (!is_for_next).then(|| [self.current_scene(), self.begun_scene()]);
        self.games.requests.write(Write { slot: slot.to_owned(), scene });
        Ok(())
    }

    fn read_game(&self, slot: &str) -> EngineResult {
        // The script may go on to delete or overwrite the slot. What cannot be read is reported by the load.
        let requests = &self.games.requests;
        let text = if requests.is_writing(slot) { None } else { slots::read(slot).ok() };
        if text.is_some() || self.slot_exists(slot) {
            requests.load(Load::Slot(slot.to_owned(), text));
        }
        Ok(())
    }

    fn delete_slot(&self, slot: &str) -> EngineResult {
        self.games.requests.cancel_write(slot);
        match slots::delete(slot) {
            Err(error) if error.kind() != io::ErrorKind::NotFound => {
                Err(EngineError::new(format!("cannot delete {FOLDER}/{slot}.json: {error}")))
            }
            _ => Ok(()),
        }
    }

    fn set_slot_aside(&self, slot: &str) -> EngineResult<String> {
        let name = slots::backup_name(slot);
        match slots::rename(slot, &name) {
            Ok(()) => Ok(format!("{FOLDER}/{name}")),
            Err(error) => Err(EngineError::new(format!("it cannot be kept as {FOLDER}/{name}: {error}"))),
        }
    }

    fn slot_names(&self) -> Vec<String> {
        let (mut names, writes) = (slots::names(), self.games.requests.writes.borrow());
        names.extend(writes.iter().map(|write| write.slot.clone()).filter(|slot| !slots::exists(slot)));
        names
    }

    fn saved_path(&self, node: ObjectId) -> EngineResult<Option<String>> {
        let Some(object) = handles::get::<Object>(node) else { return Ok(None) };
        match object.clone().try_cast().map(|node| self.lasting_path(node)) {
            Ok(Some(path)) => Ok(Some(path)),
            Ok(None) => {
                Err(EngineError::new(format!("{} from outside the tree", handles::describe(&object))))
            }
            Err(_) => Err(EngineError::new(format!("a value of type {}", object.get_class()))),
        }
    }

    fn stand_in(&self) -> Value {
        // Godot can make a variant of a freed object only while it lives.
        let object = Object::new_alloc();
        let variant = object.to_variant();
        object.free();
        EngineValue::wrap(variant)
    }

    fn saved_resource(&self, path: &str) -> EngineResult<Option<Value>> {
        Ok(self.closed(|| resources::load(path))?.map(|resource| from_variant(&resource.to_variant())))
    }

    fn encode(&self, value: &dyn Foreign) -> EngineResult<Stored> {
        let unknown = || EngineError::new(format!("a value of type {}", value.type_name()));
        self.stored.encode(EngineValue::variant_of(value).ok_or_else(unknown)?)
    }

    fn decode(&self, stored: &Stored) -> EngineResult<Value> {
        Ok(from_variant(&self.stored.decode(stored)?))
    }
}
