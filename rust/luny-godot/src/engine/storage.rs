//! Save slots, as files in `user://saves`.

use std::fs;
use std::io::{self, Write};
use std::path::PathBuf;

use godot::classes::ProjectSettings;
use godot::prelude::*;
use luny_core::engine::{EngineError, EngineResult, Storage};
use tempfile::NamedTempFile;

use super::GodotEngine;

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
}
