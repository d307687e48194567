//! Reads and writes `.luny` files. Godot gives each a `.uid` file, so references survive a move.

use std::cell::RefCell;

use godot::classes::{
    FileAccess, IResourceFormatLoader, IResourceFormatSaver, ResourceLoader, ResourceSaver,
};
use godot::global::Error;
use godot::init::is_editor_hint;
use godot::prelude::*;

use super::{LunyScript, dependencies, live_edit, programs};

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
        kind == CLASS || kind == "Script" || kind == "Resource"
    }

    fn get_resource_type(&self, path: GString) -> GString {
        if path.get_extension().to_lower() == EXTENSION { CLASS.into() } else { GString::new() }
    }

    fn get_dependencies(&self, path: GString, _add_types: bool) -> PackedStringArray {
        dependencies::of(&path)
    }

    fn rename_dependencies(&self, path: GString, renames: VarDictionary) -> Error {
        dependencies::follow_moves(&path, &renames)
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
        let source = match programs::read(&path) {
            Ok(source) => source,
            Err(error) => return error.to_variant(),
        };
        let name = if original_path.is_empty() { &path } else { &original_path }.to_string();
        let script = LunyScript::from_program(programs::build(&name, &source, None));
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
        let Some(source) = script_in(resource).map(|script| script.bind().get_source()) else {
            return Error::ERR_INVALID_PARAMETER;
        };
        // Godot's Script editor knows only one kind of line break.
        let had_crlf =
            || FileAccess::file_exists(&path) && programs::read(&path).is_ok_and(|old| old.contains("\r\n"));
        if is_editor_hint() && !source.contains("\r") && had_crlf() {
            return dependencies::write(&path, &source.replace("\n", "\r\n"));
        }
        dependencies::write(&path, &source)
    }
}
