//! Says at export which scripts are broken, and which files they name that the export leaves out.

use std::collections::BTreeSet;

use godot::classes::editor_export_platform::ExportMessageType;
use godot::classes::{
    AudioStream, EditorExportPlugin, EditorPlugin, IEditorExportPlugin, IEditorPlugin, ResourceUid,
};
use godot::prelude::*;
use luny_script::{Asset, AssetKind, Severity, Span};

use crate::cli::uses::{Contents, HOLDERS, Located};
use crate::engine::files::{ProjectFiles, has_extension};

#[derive(GodotClass)]
#[class(init, tool, internal, base = EditorPlugin)]
struct LunyExportPlugin {
    checker: Option<Gd<LunyExportChecker>>,
    base: Base<EditorPlugin>,
}

#[godot_api]
impl IEditorPlugin for LunyExportPlugin {
    fn enter_tree(&mut self) {
        let checker = self.checker.insert(LunyExportChecker::new_gd()).clone();
        self.base_mut().add_export_plugin(&checker);
    }

    fn exit_tree(&mut self) {
        if let Some(checker) = self.checker.take() {
            self.base_mut().remove_export_plugin(&checker);
        }
    }
}

#[derive(GodotClass)]
#[class(init, tool, internal, base = EditorExportPlugin)]
struct LunyExportChecker {
    exported: BTreeSet<String>,
    base: Base<EditorExportPlugin>,
}

#[godot_api]
impl IEditorExportPlugin for LunyExportChecker {
    fn get_name(&self) -> GString {
        "Luny".into()
    }

    fn export_file(&mut self, path: GString, _type: GString, _features: PackedStringArray) {
        self.exported.insert(path.to_string());
    }

    fn export_end(&mut self) {
        let exported = std::mem::take(&mut self.exported);
        let Some(mut platform) = self.base().get_export_platform() else { return };
        // Godot writes such a game without a word, and none of its scripts would run.
        if self.base().get_option("variant/extensions_support") == false.to_variant() {
            let advice = "turn on Variant > Extensions Support in this preset, or the game cannot load Luny";
            platform.add_message(ExportMessageType::ERROR, "Luny", advice);
        }
        let files = ProjectFiles::default();
        let holders = exported.iter().filter(|path| has_extension(path, HOLDERS));
        // A mistake in an import is found in each of its importers.
        let mut reported = BTreeSet::new();
        for located in holders.filter_map(|path| Contents::of(path)).flat_map(|contents| contents.scripts) {
            for problem in problems(&located, &files, &exported) {
                if reported.insert(problem.clone()) {
                    platform.add_message(ExportMessageType::ERROR, "Luny", &problem);
                }
            }
        }
    }

    // Godot requires these three of every plugin, and calls them only for one that customises.
    fn customize_resource(&mut self, _resource: Gd<Resource>, _path: GString) -> Option<Gd<Resource>> {
        None
    }

    fn customize_scene(&mut self, _scene: Gd<Node>, _path: GString) -> Option<Gd<Node>> {
        None
    }

    fn get_customization_configuration_hash(&self) -> u64 {
        0
    }
}

fn problems(located: &Located, files: &ProjectFiles, exported: &BTreeSet<String>) -> Vec<String> {
    let errors = located.script.diagnostics().iter().filter(|found| found.severity == Severity::Error);
    let errors = errors.map(|error| (error.span, error.message.clone()));
    let assets = located.script.outline().assets.iter();
    let missing = assets.filter_map(|asset| Some((asset.span, why_missing(asset, files, exported)?)));
    // Godot does not ask a script that is built into a scene for its dependencies.
    let imports = located.script.files().skip(1).filter(|(path, _)| !exported.contains(*path));
    let imports = imports.map(|(path, _)| {
        (Span::default(), format!("{path} is imported, but the export preset leaves it out"))
    });
    errors
        .chain(missing)
        .chain(imports)
        .map(|(span, message)| located.remark(span, Severity::Error, &message))
        .collect()
}

fn why_missing(asset: &Asset, files: &ProjectFiles, exported: &BTreeSet<String>) -> Option<String> {
    let path = match asset.kind {
        AssetKind::Scene => match files.find::<PackedScene>(&asset.name) {
            Ok(path) => path,
            Err(error) => return Some(error.to_string()),
        },
        AssetKind::Resource if asset.name.starts_with("user://") => return None,
        AssetKind::Resource => match files.check_resource(&asset.name) {
            Ok(()) => luny_lang::import_path(crate::script::ROOT, &asset.name),
            Err(error) => return Some(error.to_string()),
        },
        // A name that no file has may be that of a player node.
        AssetKind::Sound => files.find::<AudioStream>(&asset.name).ok()?,
    };
    let path = ResourceUid::ensure_path(&path).to_string();
    (!exported.contains(&path)).then(|| format!("{path} is named here, but the export preset leaves it out"))
}
