//! Save slots, as files in `user://saves`, and Godot's values in saves.

use std::fs;
use std::io::{self, Write as _};
use std::path::PathBuf;

use godot::classes::ProjectSettings;
use godot::prelude::*;
use luny_core::engine::{EngineError, EngineResult, Scenes, Storage, Stored, Tree};
use luny_core::{Foreign, ObjectId, Value};
use tempfile::NamedTempFile;

use super::game::{Load, Write};
use super::values::{EngineValue, from_variant};
use super::{GodotEngine, handles, resources};

const FOLDER: &str = "user://saves";

fn folder() -> PathBuf {
    ProjectSettings::singleton().globalize_path(FOLDER).to_string().into()
}

fn file(slot: &str) -> PathBuf {
    folder().join(format!("{slot}.json"))
}

/// The text is on the disk before the rename, so a power cut cannot leave an empty slot either.
fn replace(slot: &str, text: &str) -> io::Result<()> {
    fs::create_dir_all(folder())?;
    let mut draft = NamedTempFile::new_in(folder())?;
    draft.write_all(text.as_bytes())?;
    draft.as_file().sync_all()?;
    draft.persist(file(slot))?;
    Ok(())
}

impl Storage for GodotEngine {
    fn slot_exists(&self, slot: &str) -> bool {
        file(slot).is_file()
    }

    fn read_slot(&self, slot: &str) -> EngineResult<Option<String>> {
        match fs::read_to_string(file(slot)) {
            Ok(text) => Ok(Some(text)),
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
            Err(error) => Err(EngineError::new(format!("cannot read {FOLDER}/{slot}.json: {error}"))),
        }
    }

    fn write_slot(&self, slot: &str, text: &str) -> EngineResult {
        replace(slot, text)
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
        self.games.requests.load(Load::Slot(slot.to_owned()));
        Ok(())
    }

    fn delete_slot(&self, slot: &str) -> EngineResult {
        match fs::remove_file(file(slot)) {
            Err(error) if error.kind() != io::ErrorKind::NotFound => {
                Err(EngineError::new(format!("cannot delete {FOLDER}/{slot}.json: {error}")))
            }
            _ => Ok(()),
        }
    }

    fn set_slot_aside(&self, slot: &str) -> EngineResult<String> {
        let mut names = (1..=u32::MAX).map(|number| format!("{slot}.json.{number}.bak"));
        let name = names.find(|name| !folder().join(name).exists()).unwrap_or_default();
        match fs::rename(file(slot), folder().join(&name)) {
            Ok(()) => Ok(format!("{FOLDER}/{name}")),
            Err(error) => Err(EngineError::new(format!("it cannot be kept as {FOLDER}/{name}: {error}"))),
        }
    }

    fn slot_names(&self) -> Vec<String> {
        let files =
            fs::read_dir(folder()).into_iter().flatten().flatten().filter(|entry| entry.path().is_file());
        files
            .filter_map(|entry| Some(entry.file_name().to_str()?.strip_suffix(".json")?.to_owned()))
            .collect()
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
