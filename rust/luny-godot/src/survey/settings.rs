//! What the project's settings, and the libraries that it loads, mean for the index.

use std::sync::OnceLock;

use godot::classes::{ConfigFile, GDExtensionManager, InputMap, ProjectSettings, ResourceUid};
use godot::init::is_editor_hint;
use godot::prelude::*;
use luny_core::module::Registration;
use luny_lang::import_path;
use luny_lang::project::Settings;
use luny_script::registry::Section;

use super::listing::on_disk;
use crate::NodeClass;
use crate::behaviour::warnings::project_actions;
use crate::engine::handles::string;
use crate::engine::signatures::field;

pub(super) fn read() -> Settings {
    let settings = ProjectSettings::singleton();
    let names: Vec<String> =
        settings.get_property_list().iter_shared().map(|it| field(&it, "name")).collect();
    let under = |prefix: &'static str| names.iter().filter_map(move |name| name.strip_prefix(prefix));
    let path = |setting: &str| {
        let written = settings.get_setting(&string(setting)).to_string();
        ResourceUid::ensure_path(&string(written.trim_start_matches('*'))).to_string()
    };
    // A running game also has the actions that its autoloads add.
    let of_game = || InputMap::singleton().get_actions().iter_shared().map(|name| name.to_string()).collect();
    Settings {
        main_scene: Some(path("application/run/main_scene")).filter(|path| !path.is_empty()),
        autoloads: under("autoload/")
            .map(|name| (name.to_owned(), path(&format!("autoload/{name}"))))
            .collect(),
        groups: under("global_group/").map(str::to_owned).collect(),
        input_actions: if is_editor_hint() { project_actions() } else { of_game() },
        requirements: luny_scenes::REQUIREMENTS.to_vec(),
        has_native_code: has_native_code(),
    }
}

/// Whether the game's Rust is in this library, or another extension names Luny's classes.
fn has_native_code() -> bool {
    static ANSWER: OnceLock<bool> = OnceLock::new();
    *ANSWER.get_or_init(|| {
        let is_games =
            |Section(file, ..): &Section| !file.contains("luny-blocks") && !file.contains("luny-script");
        let extensions = GDExtensionManager::singleton().get_loaded_extensions();
        inventory::iter::<NodeClass>().next().is_some()
            || inventory::iter::<Registration>().next().is_some()
            || inventory::iter::<Section>().any(is_games)
            || extensions.as_slice().iter().any(knows_luny)
    })
}

fn knows_luny(manifest: &GString) -> bool {
    let mut file = ConfigFile::new_gd();
    if manifest.get_file() == "luny.gdextension" || file.load(manifest) != godot::global::Error::OK {
        return false;
    }
    let platforms =
        if file.has_section("libraries") { file.get_section_keys("libraries") } else { Default::default() };
    let library =
        |platform| import_path(&manifest.to_string(), &file.get_value("libraries", platform).to_string());
    // All of them are made from one source, so the first that is here tells.
    let bytes =
        platforms.as_slice().iter().find_map(|platform| std::fs::read(on_disk(&library(platform))).ok());
    bytes.is_some_and(|bytes| bytes.windows(4).any(|word| word == b"Luny"))
}
