//! What `luny-lang` knows about a text, in the editor's terms: lines and columns of characters, from 0.

use godot::classes::{AudioStream, PackedScene};
use godot::prelude::*;
use heck::ToSnakeCase;
use luny_lang::editor::{self, Project};
use luny_script::Severity;

use super::warnings;
use crate::LunyBehaviour;
use crate::engine::files::{self, Asset};
use crate::engine::handles::string;

#[derive(GodotClass)]
#[class(init, tool, internal, base = RefCounted)]
pub(super) struct LunyEditorService {
    project: Project,
}

#[godot_api]
impl LunyEditorService {
    // For each line: start, end and style of every run.
    #[func]
    fn highlight(&self, source: String) -> Array<PackedInt32Array> {
        let numbers = |run: &editor::Highlight| [run.start as i32, run.end as i32, run.style as i32];
        editor::highlight(&source)
            .iter()
            .map(|line| line.iter().flat_map(numbers).collect::<PackedInt32Array>())
            .collect()
    }

    #[func]
    fn diagnose(&self, source: String) -> Array<VarDictionary> {
        let describe = |found: &luny_script::Diagnostic| {
            let text = source.get(found.span.start as usize..found.span.end as usize).unwrap_or_default();
            vdict! {
                "is_error" => found.severity == Severity::Error,
                "line" => found.line.saturating_sub(1),
                "column" => found.column.saturating_sub(1),
                "length" => characters(text.lines().next().unwrap_or_default()),
                "message" => &string(&found.message),
            }
        };
        luny_lang::build("", &source).diagnostics().iter().map(describe).collect()
    }

    #[func]
    fn read_project(&mut self, groups: PackedStringArray) {
        self.project.input_actions = warnings::project_actions();
        // Godot's many built-in actions would bury the game's.
        self.project.input_actions.retain(|action| !action.starts_with("ui_"));
        self.project.groups = groups.as_slice().iter().map(GString::to_string).collect();
        self.project.scenes = file_names::<PackedScene>();
        self.project.sounds = file_names::<AudioStream>();
    }

    // `typed` is the part of a name or string that an item replaces.
    #[func]
    fn complete(&self, source: String, line: u32, column: u32) -> VarDictionary {
        let offset = editor::offset(&source, line as usize, column as usize);
        let found = editor::complete(&source, offset, &self.project);
        let describe = |item: &editor::Completion| {
            vdict! {
                "label" => &string(&item.label),
                "insert" => &string(&item.insert),
                "kind" => &string(&format!("{:?}", item.kind)),
                "signature" => &string(&item.signature),
                "doc" => &string(&item.doc),
            }
        };
        vdict! {
            "typed" => &string(source.get(found.start..offset).unwrap_or_default()),
            "items" => &found.items.iter().map(describe).collect::<Array<VarDictionary>>(),
        }
    }

    // Empty where there is nothing to say. `from` and `to` enclose the current parameter in `signature`.
    #[func]
    fn help(&self, source: String, line: u32, column: u32) -> VarDictionary {
        let offset = editor::offset(&source, line as usize, column as usize);
        let Some(help) = editor::help(&source, offset) else { return VarDictionary::new() };
        let parameter = help.parameter.unwrap_or_default();
        vdict! {
            "signature" => &string(&help.signature),
            "from" => characters(&help.signature[..parameter.start]),
            "to" => characters(&help.signature[..parameter.end]),
            "doc" => &string(&help.doc),
        }
    }

    #[func]
    fn warnings(&self, behaviour: Gd<LunyBehaviour>) -> PackedStringArray {
        warnings::of(&behaviour)
    }

    // `actions` holds the names that `Input.Define` gave, and otherwise `stem` says what to call them.
    #[func]
    fn unknown_inputs(&self, behaviour: Gd<LunyBehaviour>) -> Array<VarDictionary> {
        let describe = |unknown: &warnings::UnknownInput| {
            vdict! {
                "name" => &string(&unknown.input.name),
                "stem" => &string(&unknown.input.name.to_snake_case()),
                "actions" => &unknown.input.actions.iter().map(|name| string(name)).collect::<PackedStringArray>(),
                "pattern" => &string(&unknown.pattern),
            }
        };
        warnings::unknown_inputs(&behaviour).iter().map(describe).collect()
    }
}

fn characters(text: &str) -> u32 {
    text.chars().count() as u32
}

/// The shortest way to name each file: its bare name, or its path where two share that.
fn file_names<T: Asset>() -> Vec<String> {
    let bare = |path: &str| GString::from(path).get_file().get_basename().to_string();
    let paths = files::list(T::EXTENSIONS);
    let mut counts = std::collections::BTreeMap::<String, usize>::new();
    paths.iter().for_each(|path| *counts.entry(bare(path)).or_default() += 1);
    paths.into_iter().map(|path| if counts[&bare(&path)] == 1 { bare(&path) } else { path }).collect()
}
