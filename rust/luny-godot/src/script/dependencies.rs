//! The files that a script imports or loads, for exports and for moves in the editor.

use godot::classes::file_access::ModeFlags;
use godot::classes::{FileAccess, ResourceLoader};
use godot::global::Error;
use godot::prelude::*;

use super::LunyScript;
use super::programs::{ROOT, read};
use crate::engine::handles::string;

const EXTENSION: &str = "res://addons/luny/luny.gdextension";

/// Luny itself is one too: an export of selected scenes has no extension that they do not depend on.
pub(super) fn of(path: &GString) -> PackedStringArray {
    let references = luny_lang::references(&read(path).unwrap_or_default());
    let targets = references.iter().map(|reference| reference.target(ROOT, &path.to_string()));
    let targets = targets.filter(|target| target.starts_with(ROOT) || target.starts_with("uid://"));
    let extension = FileAccess::file_exists(EXTENSION).then(|| EXTENSION.to_owned());
    targets.chain(extension).map(|target| string(&target)).collect()
}

/// Follows the files that have moved from the keys of `moves` to its values. The script at `path` may be among them.
pub(crate) fn follow_moves(path: &GString, moves: &VarDictionary) -> Error {
    let old = match read(path) {
        Ok(source) => source,
        Err(error) => return error,
    };
    let source = after_moves(&old, path, moves);
    if source == old {
        return Error::OK;
    }
    let outcome = write(path, &string(&source));
    let loaded =
        ResourceLoader::singleton().get_cached_ref(path).and_then(|it| it.try_cast::<LunyScript>().ok());
    if let Some(script) = loaded.filter(|_| outcome == Error::OK) {
        LunyScript::set_source(script, string(&source));
    }
    outcome
}

/// `source` with the full path written out wherever a reference no longer leads to its file.
pub(crate) fn after_moves(source: &str, path: &GString, moves: &VarDictionary) -> String {
    let old_path = moves.find_key_by_value(path).map_or_else(|| path.to_string(), |old| old.to_string());
    let mut mended = source.to_owned();
    for reference in luny_lang::references(source).iter().rev() {
        let old = reference.target(ROOT, &old_path);
        let meant = moves.get(&string(&old)).map_or(old, |new| new.to_string());
        if meant != reference.target(ROOT, &path.to_string()) && FileAccess::file_exists(&string(&meant)) {
            mended.replace_range(reference.place.clone(), &format!("\"{}\"", meant.replace('"', "\\\"")));
        }
    }
    mended
}

pub(super) fn write(path: &GString, source: &GString) -> Error {
    if source.contains("\u{fffd}") && FileAccess::file_exists(path) {
        godot_error!(
            "\"{path}\" is not saved: it is not UTF-8, and the characters shown as \u{fffd} would be lost"
        );
        return Error::ERR_INVALID_DATA;
    }
    match FileAccess::open(path, ModeFlags::WRITE).map(|mut file| file.store_string(source)) {
        Some(true) => Error::OK,
        Some(false) => Error::ERR_FILE_CANT_WRITE,
        None => FileAccess::get_open_error(),
    }
}
