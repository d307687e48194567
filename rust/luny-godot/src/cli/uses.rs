//! The scripts that a file holds, found without making any node.

use godot::classes::{ResourceLoader, SceneState};
use godot::prelude::*;
use luny_script::{FileId, Script, Severity, Span};

use super::local;
use crate::LunyScript;

/// The extensions of the files that can hold scripts.
pub(crate) const HOLDERS: &[&str] = &["luny", "tscn", "scn", "tres", "res"];

/// A script, and where it is written.
pub(crate) struct Located {
    /// The file, followed by the node if the script is built into a scene.
    pub place: String,
    /// Its path as a resource.
    pub path: String,
    pub script: Script,
}

impl Located {
    /// A line of a report, in the form that editors and CI services turn into a link.
    pub(crate) fn remark(&self, span: Span, severity: Severity, message: &str) -> String {
        let (file, line, column) = self.script.locate(span);
        let place = if span.file == FileId(0) { &self.place } else { local(file) };
        format!("{place}:{line}:{column}: {severity}: {message}")
    }
}

/// What one file holds.
#[derive(Default)]
pub(crate) struct Contents {
    /// The scripts that are written in it, and not those it only refers to.
    pub scripts: Vec<Located>,
}

impl Contents {
    /// Loads the file. `None` if Godot cannot, and then it has said why.
    pub(crate) fn of(path: &str) -> Option<Self> {
        let resource = ResourceLoader::singleton().load(path)?;
        let mut contents = Self::default();
        match resource.try_cast::<PackedScene>() {
            Ok(scene) => contents.add_scene(path, &scene.get_state()?),
            Err(resource) => contents.add(local(path).to_owned(), &resource.to_variant()),
        }
        Some(contents)
    }

    fn add_scene(&mut self, path: &str, scene: &Gd<SceneState>) {
        let mut seen = Vec::new();
        for node in 0..scene.get_node_count() {
            for property in 0..scene.get_node_property_count(node) {
                let value = scene.get_node_property_value(node, property);
                let Ok(script) = value.try_to::<Gd<LunyScript>>() else { continue };
                if script.is_built_in() && !seen.contains(&script) {
                    let node = scene.get_node_path(node).to_string();
                    self.add(format!("{}[{}]", local(path), node.trim_start_matches("./")), &value);
                    seen.push(script);
                }
            }
        }
    }

    fn add(&mut self, place: String, value: &Variant) {
        if let Ok(script) = value.try_to::<Gd<LunyScript>>() {
            self.scripts.push(Located {
                place,
                path: script.get_path().to_string(),
                script: LunyScript::program(&script),
            });
        }
    }
}
