//! Reads and writes `.luny` files. Godot gives each a `.uid` file, so references survive a move.

use std::cell::RefCell;

use godot::classes::file_access::ModeFlags;
use godot::classes::{
    FileAccess, IResourceFormatLoader, IResourceFormatSaver, ResourceLoader, ResourceSaver,
};
use godot::global::Error;
use godot::prelude::*;

use super::{LunyScript, build, live_edit};

const EXTENSION: &str = "luny";
const CLASS: &str = "LunyScript";

thread_local! {
    static FORMATS: RefCell<Option<(Gd<LunyScriptLoader>, Gd<LunyScriptSaver>)>> = const { RefCell::new(None) };
}

pub(crate) fn register_formats() {
    let (loader, saver) = (LunyScriptLoader::new_gd(), LunyScriptSaver::new_gd());
    ResourceLoader::singleton().add_resource_format_loader(&loader);
    ResourceSaver::singleton().add_resource_format_saver(&saver);
    FORMATS.set(Some((loader, saver)));
}

pub(crate) fn unregister_formats() {
    if let Some((loader, saver)) = FORMATS.take() {
        ResourceLoader::singleton().remove_resource_format_loader(&loader);
        ResourceSaver::singleton().remove_resource_format_saver(&saver);
    }
}

/// The text of a file. What is not UTF-8 leaves marks in it, for which the build names the cause.
pub(super) fn read(path: &GString) -> Result<String, Error> {
    let mut file = FileAccess::open(path, ModeFlags::READ).ok_or_else(FileAccess::get_open_error)?;
    let length = file.get_length().cast_signed();
    Ok(String::from_utf8_lossy(file.get_buffer(length).as_slice()).trim_start_matches('\u{feff}').to_owned())
}

/// Loads `.luny` files.
#[derive(GodotClass)]
#[class(init, tool, internal, base = ResourceFormatLoader)]
struct LunyScriptLoader;

#[godot_api]
impl IResourceFormatLoader for LunyScriptLoader {
    fn get_recognized_extensions(&self) -> PackedStringArray {
        [GString::from(EXTENSION)].into()
    }

    fn handles_type(&self, kind: StringName) -> bool {
        kind == CLASS || kind == "Resource"
    }

    fn get_resource_type(&self, path: GString) -> GString {
        if path.get_extension().to_lower() == EXTENSION { CLASS.into() } else { GString::new() }
    }

    fn load(
        &self,
        path: GString,
        original_path: GString,
        _use_sub_threads: bool,
        _cache_mode: i32,
    ) -> Variant {
        // Before the read, so that a write in between is noticed later.
        let stamp = live_edit::Stamp::of(&path);
        let source = match read(&path) {
            Ok(source) => source,
            Err(error) => return error.to_variant(),
        };
        let name = if original_path.is_empty() { &path } else { &original_path };
        let script = LunyScript::from_program(build(&name.to_string(), &source));
        live_edit::watch(&script, &path, stamp);
        script.to_variant()
    }
}

/// Saves `.luny` files.
#[derive(GodotClass)]
#[class(init, tool, internal, base = ResourceFormatSaver)]
struct LunyScriptSaver;

fn script_in(resource: Option<Gd<Resource>>) -> Option<Gd<LunyScript>> {
    resource?.try_cast().ok()
}

#[godot_api]
impl IResourceFormatSaver for LunyScriptSaver {
    fn recognize(&self, resource: Option<Gd<Resource>>) -> bool {
        script_in(resource).is_some()
    }

    fn get_recognized_extensions(&self, resource: Option<Gd<Resource>>) -> PackedStringArray {
        script_in(resource).map(|_| GString::from(EXTENSION)).into_iter().collect()
    }

    fn save(&mut self, resource: Option<Gd<Resource>>, path: GString, _flags: u32) -> Error {
        let Some(source) = script_in(resource).map(|script| script.bind().source.clone()) else {
            return Error::ERR_INVALID_PARAMETER;
        };
        if source.contains("\u{fffd}") && FileAccess::file_exists(&path) {
            godot_error!(
                "\"{path}\" is not saved: it is not UTF-8, and the characters shown as \u{fffd} would be lost"
            );
            return Error::ERR_INVALID_DATA;
        }
        match FileAccess::open(&path, ModeFlags::WRITE).map(|mut file| file.store_string(&source)) {
            Some(true) => Error::OK,
            Some(false) => Error::ERR_FILE_CANT_WRITE,
            None => FileAccess::get_open_error(),
        }
    }
}
