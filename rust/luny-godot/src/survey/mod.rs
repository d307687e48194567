//! Keeps an index of the project's files, for `check` and for the editor's warnings and completion.
//!
//! Text files are read by `luny-scenes`, which loads nothing. No scene is ever instantiated.

mod assets;
mod listing;
mod loaded;
mod settings;

use std::collections::{BTreeMap, BTreeSet};

use godot::classes::{AudioStream, ClassDb, FileAccess, ResourceLoader, ResourceUid};
use godot::init::is_editor_hint;
use godot::prelude::*;
use listing::Stamp;
use luny_lang::Project;
use luny_lang::project::{Finding, Index, WILDCARD};
use luny_scenes::text::Damage;
use luny_scenes::{Contents, Files};
use luny_script::Code;

pub(crate) use assets::Assets;

use crate::engine::files::{Asset, has_extension};
use crate::engine::handles::{string, string_name};

/// The index, and what it was made from.
#[derive(Default)]
pub(crate) struct IndexedProject {
    pub index: Index,
    stamps: BTreeMap<String, Stamp>,
    /// For each script that is built into a scene, the path of its node.
    nodes: BTreeMap<String, String>,
    /// The files that could not be read, by path.
    pub damaged: BTreeMap<String, Finding>,
}

/// Godot's view of the project's files.
struct GodotFiles;

impl Files for GodotFiles {
    fn locate(&self, id: Option<&str>, path: &str) -> Option<String> {
        let ids = ResourceUid::singleton();
        let number = id.map(|id| ids.text_to_id(&string(id))).filter(|number| ids.has_id(*number));
        let exists = |path: &String| {
            FileAccess::file_exists(&string(path))
                || !path.is_empty() && ResourceLoader::singleton().exists(&string(path))
        };
        number
            .map(|number| ids.get_id_path(number).to_string())
            .into_iter()
            .chain([path.to_owned()])
            .find(exists)
    }

    fn has_class(&self, name: &str) -> bool {
        ClassDb::singleton().class_exists(&string_name(name))
    }
}

impl IndexedProject {
    /// Reads the files that have changed since the last time, and at first all.
    pub fn refresh(&mut self, project: &dyn Project) {
        let stamps = listing::list();
        let differs = |from: &BTreeMap<String, Stamp>, to: &BTreeMap<String, Stamp>| -> Vec<String> {
            from.iter()
                .filter(|(path, stamp)| to.get(*path) != Some(stamp))
                .map(|(path, _)| path.clone())
                .collect()
        };
        let mut changed =
            BTreeSet::from_iter([differs(&stamps, &self.stamps), differs(&self.stamps, &stamps)].concat());
        // A file or class that was missing may be there now.
        let is_stale = |script: &&luny_script::Script| {
            script.has_errors() || script.files().any(|(path, _)| changed.contains(path))
        };
        let stale: Vec<String> =
            self.index.scripts().filter(is_stale).map(|it| file_of(it.name()).to_owned()).collect();
        changed.extend(stale.into_iter().chain(self.damaged.keys().cloned()));
        self.stamps = stamps;
        self.index.set_settings(settings::read());
        for path in &changed {
            self.read(path, project);
        }
    }

    fn read(&mut self, path: &str, project: &dyn Project) {
        self.index.remove(path);
        self.damaged.remove(path);
        if !self.stamps.contains_key(path) || has_extension(path, <AudioStream as Asset>::EXTENSIONS) {
            return;
        }
        let is_binary = has_extension(path, &["scn", "res"]);
        let text = if is_binary { Ok(String::new()) } else { listing::read(path) };
        let read =
            text.as_ref().map_err(|error| Damage { line: 1, reason: error.to_string().to_lowercase() });
        let outcome = match read {
            Ok(source) if has_extension(path, &["luny"]) => {
                return drop(self.index.add_script(luny_lang::build_in(path, source, project)));
            }
            Ok(source) if has_extension(path, &["gd", "cs"]) => return self.add_code(path, source),
            // It may be a large mesh, which the editor should not wait for.
            Ok(_) if has_extension(path, &["res"]) && is_editor_hint() => return,
            Ok(_) if is_binary => loaded::read(path).ok_or(Damage { line: 1, reason: String::new() }),
            // Godot has the last word on the text, since a later one may write what is not known here.
            Ok(text) => luny_scenes::read_scene(path, text, &GodotFiles).or_else(|damage| {
                let asks_godot = !is_editor_hint() && !damage.is_missing_file();
                asks_godot.then(|| loaded::read(path)).flatten().ok_or(damage)
            }),
            Err(damage) => Err(damage),
        };
        match outcome {
            Ok(contents) => self.add_contents(path, contents, project),
            Err(Damage { line, reason }) => {
                let message =
                    format!("Godot cannot load this file: {reason}").trim_end_matches(": ").to_owned();
                self.damaged.insert(
                    path.to_owned(),
                    Finding { path: path.to_owned(), line, code: Code::DamagedFile, message },
                );
                // Under a path of its own, so that it is not taken for a node's script.
                self.index
                    .add_other(&format!("{path}::"), luny_scenes::read_damaged(&text.unwrap_or_default()));
            }
        }
    }

    fn add_code(&mut self, path: &str, source: &str) {
        let mut code = luny_scenes::read_code(path, source, &GodotFiles);
        // An addon that does not know Luny computes no name for it, but would silence whole kinds of warning.
        if path.starts_with("res://addons/") && !source.contains("Luny") {
            code.uses.retain(|used| !used.name.trim_matches(WILDCARD).is_empty());
        }
        self.index.add_other(path, code);
    }

    fn add_contents(&mut self, path: &str, contents: Contents, project: &dyn Project) {
        self.index.add_scene(path, contents.scene);
        for script in contents.scripts {
            if script.is_luny {
                self.index.add_script(luny_lang::build_in(&script.path, &script.source, project));
                self.nodes.extend(script.node.map(|node| (script.path, node)));
            } else {
                self.add_code(&script.path, &script.source);
            }
        }
    }

    /// Takes a scene as it stands in the editor, until the next [`refresh`](Self::refresh).
    pub fn take_edited(&mut self, root: &Gd<Node>, project: &dyn Project) {
        let path = root.get_scene_file_path().to_string();
        let mut packed = PackedScene::new_gd();
        if path.is_empty() || packed.pack(root) != godot::global::Error::OK {
            return;
        }
        if let Some(contents) = loaded::describe(&path, packed.upcast()) {
            self.index.remove(&path);
            self.stamps.insert(path.clone(), Stamp::default());
            self.add_contents(&path, contents, project);
        }
    }

    /// The paths of the scripts, scenes, resources and sounds.
    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.stamps.keys().map(String::as_str)
    }

    /// The node that a built-in script is on.
    pub fn node_of(&self, script: &str) -> Option<&str> {
        self.nodes.get(script).map(String::as_str)
    }
}

/// The file that a resource is written in.
pub(crate) fn file_of(path: &str) -> &str {
    path.split_once("::").map_or(path, |(file, _)| file)
}
