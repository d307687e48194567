//! The input actions, scenes, sounds and resources that a script names and the project lacks.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};

use godot::classes::AudioStream;
use godot::init::is_editor_hint;
use godot::prelude::*;
use heck::ToSnakeCase;
use luny_core::input::{Control, unknown_action_message};
use luny_lang::Silence;
use luny_lang::project::{Index, Survey};
use luny_script::{Asset, AssetKind, Code, Diagnostic, InputUse, Script, Severity};

use crate::engine::files::ProjectFiles;

/// What scripts may name, besides what the index's own check covers.
pub(crate) struct Assets {
    files: ProjectFiles,
    actions: Vec<String>,
    input_patterns: BTreeSet<String>,
    unknown_action: Severity,
    /// For each name of a scene, why it means none. Finding one compares it with every file.
    scenes: RefCell<BTreeMap<String, Option<String>>>,
}

impl Assets {
    pub fn new(index: &Index, unknown_action: Severity) -> Self {
        let nodes = index.scenes().flat_map(|(_, scene)| &scene.nodes);
        Self {
            files: ProjectFiles::default(),
            actions: index.settings().input_actions.clone(),
            input_patterns: nodes.filter_map(|node| node.input_pattern.clone()).collect(),
            unknown_action,
            scenes: RefCell::default(),
        }
    }

    /// The mistakes, in no order and without their lines.
    pub fn check(&self, script: &Script, survey: &Survey) -> Vec<Diagnostic> {
        let unknown_input = |input: &InputUse| {
            let mut found = Diagnostic::error(input.span, self.unknown_action_in(input, survey)?);
            found.severity = self.unknown_action;
            Some(found.coded(Code::UnknownAction))
        };
        let outline = script.outline();
        let assets = outline.assets.iter().filter_map(|asset| self.unknown_asset(asset, survey));
        let mut found: Vec<_> = outline.inputs.iter().filter_map(unknown_input).chain(assets).collect();
        if !found.is_empty() {
            let silence = Silence::of(script);
            found.retain(|it| it.severity == Severity::Error || !silence.covers(it.code, it.span));
        }
        found
    }

    fn unknown_asset(&self, Asset { kind, name, span, .. }: &Asset, survey: &Survey) -> Option<Diagnostic> {
        Some(match kind {
            AssetKind::Scene => {
                let find = || self.files.find::<PackedScene>(name).err().map(|error| error.to_string());
                let reason = self.scenes.borrow_mut().entry(name.clone()).or_insert_with(find).clone()?;
                Diagnostic::error(*span, reason).coded(Code::UnknownScene)
            }
            // Only a warning, because the game may make a player of that name as it runs.
            AssetKind::Sound => {
                let node = name.rsplit('/').next()?.trim_start_matches('%');
                if survey.has_node_named(node) {
                    return None;
                }
                let no_file =
                    self.files.find::<AudioStream>(name).err().filter(|_| !survey.is_foreign_string(node))?;
                let message = format!("{no_file} (and no scene has a node of that name)");
                Diagnostic::warning(*span, message).coded(Code::UnknownSound)
            }
            // A game may have written a file outside the project by the time that it loads it.
            AssetKind::Resource if name.starts_with("user://") => return None,
            AssetKind::Resource => {
                Diagnostic::error(*span, self.files.check_resource(name).err()?.to_string())
                    .coded(Code::UnknownResource)
            }
        })
    }

    fn unknown_action_in(&self, input: &InputUse, survey: &Survey) -> Option<String> {
        // The editor does not run the autoloads, which may add actions.
        let is_added = |action: &str| {
            is_editor_hint()
                && [action, &action.to_snake_case()].iter().any(|name| survey.is_foreign_string(name))
        };
        let has = |action: &luny_core::Text| {
            self.actions.iter().any(|known| known == action.as_str()) || is_added(action)
        };
        let is_known = |pattern: &str| match Control::of(&input.actions, pattern) {
            Some(control) => control.actions().iter().all(has),
            None => Control::resolve(&input.name, pattern, has).is_some(),
        };
        // A spawned behaviour may be given any pattern that a scene uses.
        if is_known("") || input.is_renamed && self.input_patterns.iter().any(|pattern| is_known(pattern)) {
            return None;
        }
        let missing = input.actions.iter().find(|action| !self.actions.contains(action));
        Some(unknown_action_message(missing.unwrap_or(&input.name), "", &self.actions))
    }
}
