//! Checks what a saved game names, and loads its scenes, before anything in the running game changes.

use godot::classes::Script;
use godot::prelude::*;
use luny_script::{SavedGame, StateError};
use rustc_hash::FxHashMap;

use super::safety::{self, Class};
use super::templates::Source;
use crate::engine::{GodotEngine, resources};

/// A saved game that will load.
pub(crate) struct Plan {
    pub saved: SavedGame,
    /// For each node, the part of a scene that it is, if the project still has that.
    pub(super) sources: Vec<Option<Source>>,
    /// The scripts that nodes have in place of their scenes', by path, if the project still has them.
    pub(super) scripts: FxHashMap<String, Option<Gd<Script>>>,
}

impl Plan {
    pub(super) fn class(&self, number: usize) -> &str {
        self.sources[number].as_ref().map_or(&self.saved.nodes[number].class, |source| &source.get().class)
    }
}

impl GodotEngine {
    /// The values of `saved` must have been checked.
    pub(crate) fn plan_game(&self, saved: SavedGame) -> Result<Plan, StateError> {
        let (mut templates, mut scripts) = (FxHashMap::default(), FxHashMap::default());
        for node in &saved.nodes {
            if node.properties.keys().chain(node.resources.keys()).any(|name| safety::is_script(name)) {
                return Err(StateError::Damaged("it has a script as a property".to_owned()));
            }
            for path in node.scripts.iter().flatten() {
                if !scripts.contains_key(path) {
                    let script = self.closed(|| resources::load_script(path));
                    scripts.insert(path.clone(), script.map_err(|it| StateError::Damaged(it.to_string()))?);
                }
            }
            if node.scene.is_empty() {
                if node.of.is_none() && matches!(safety::class(&node.class), Class::Refused) {
                    return Err(StateError::Damaged(format!("the class {} is no node", node.class)));
                }
            } else if !templates.contains_key(node.scene.as_str()) {
                let template = self.closed(|| self.games.templates.get(&node.scene));
                templates
                    .insert(node.scene.as_str(), template.map_err(|it| StateError::Damaged(it.to_string()))?);
            }
        }
        let sources = saved.nodes.iter().map(|node| {
            let root = node.of.map_or(node, |root| &saved.nodes[root.index()]);
            let template = templates.get(root.scene.as_str())?.clone()?;
            Some(Source { part: template.find(&node.part)?, template })
        });
        let sources: Vec<_> = sources.collect();
        if let Some(scene) = saved.scene.map(|scene| scene.index()) {
            let root = &saved.nodes[scene];
            let is_plain = root.scene.is_empty() && root.of.is_none();
            if sources[scene].is_none() && !(is_plain && matches!(safety::class(&root.class), Class::Node(_)))
            {
                let name: String = root.scene.chars().take(80).collect();
                return Err(StateError::Damaged(format!("its scene {name:?} is not in the project")));
            }
        }
        Ok(Plan { saved, sources, scripts })
    }
}
