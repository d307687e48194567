//! Completion and argument hints, as Godot's Script editor takes them.

use godot::classes::script_language_extension::{CodeCompletionKind as Kind, CodeCompletionLocation};
use godot::classes::{AudioStream, Input, PackedScene};
use godot::global::{Error, Key};
use godot::prelude::*;
use luny_lang::editor::{self, Completion, CompletionKind, Help, Project};

use super::{CARET, indexed, without_caret};
use crate::engine::files::{Asset, has_extension};
use crate::engine::handles::string;
use crate::script;
use crate::survey::IndexedProject;

const HINT_COLUMNS: usize = 46;

/// The answer to `_complete_code`. Godot filters the options by what has been typed.
pub(crate) fn complete(marked: &str, path: &str) -> VarDictionary {
    let (source, offset) = without_caret(marked);
    let line = source[..offset].rsplit('\n').next().unwrap_or_default();
    let (mut found, hint) = script::with_draft(path, &source, |draft| {
        indexed::with(draft.project, |indexed| {
            // Only a string, a path and a member take the project's names.
            let classes = draft.project.classes().filter(|_| line.contains(['"', '\'', '$', '%', '.']));
            let survey = classes.map(|classes| indexed.project.index.survey(classes));
            let names =
                if line.contains(['"', '\'']) { names_in(&indexed.project) } else { Project::default() };
            let in_project = || editor::call_hint_in_project(draft, offset, survey.as_ref()?);
            let hint = editor::call_hint(draft, offset).or_else(in_project);
            (editor::complete(draft, offset, &Project { survey: survey.as_ref(), ..names }), hint)
        })
    });
    // Godot also asks after a comma, where Enter must start a line and not take the first option.
    let is_forced = Input::singleton().is_key_pressed(Key::CTRL);
    if found.start == offset && !line.ends_with(['.', '"', '\'', '$', '%', '/']) && !is_forced {
        found.items.clear();
    }
    vdict! {
        "result" => Error::OK.ord(),
        "force" => is_forced,
        "call_hint" => &string(&hint.as_ref().map(call_hint).unwrap_or_default()),
        "options" => &found.items.iter().map(|item| option(item).to_variant()).collect::<VarArray>(),
    }
}

fn option(item: &Completion) -> VarDictionary {
    let is_lunys = !item.doc.is_empty();
    let (kind, location) = match item.kind {
        CompletionKind::Variable => (Kind::VARIABLE, CodeCompletionLocation::LOCAL),
        CompletionKind::Text => (Kind::CONSTANT, CodeCompletionLocation::LOCAL),
        CompletionKind::Node => (Kind::NODE_PATH, CodeCompletionLocation::LOCAL),
        CompletionKind::Keyword => (Kind::PLAIN_TEXT, CodeCompletionLocation::PARENT_MASK),
        CompletionKind::Namespace if is_lunys => (Kind::CLASS, CodeCompletionLocation::PARENT_MASK),
        CompletionKind::Namespace => (Kind::CLASS, CodeCompletionLocation::OTHER),
        CompletionKind::Call if is_lunys => (Kind::FUNCTION, CodeCompletionLocation::PARENT_MASK),
        CompletionKind::Call => (Kind::FUNCTION, CodeCompletionLocation::OTHER_USER_CODE),
        CompletionKind::Member if is_lunys => (Kind::MEMBER, CodeCompletionLocation::PARENT_MASK),
        CompletionKind::Member => (Kind::MEMBER, CodeCompletionLocation::OTHER_USER_CODE),
    };
    let is_constant = item.kind == CompletionKind::Namespace && !item.label.contains(char::is_lowercase);
    let (display, insert) = match item.kind {
        // Godot replaces the whole string, quotes and all.
        CompletionKind::Text => (format!("\"{}\"", item.insert), format!("\"{}\"", item.insert)),
        // It keeps a `%` that starts the path, as it does a `$`.
        CompletionKind::Node => {
            (item.insert.trim_start_matches('%').to_owned(), item.insert.trim_start_matches('%').to_owned())
        }
        _ if item.insert.ends_with('(') => (format!("{}(…)", item.label), item.insert.clone()),
        _ => (item.insert.clone(), item.insert.clone()),
    };
    vdict! {
        "kind" => if is_constant { Kind::CONSTANT } else { kind }.ord(),
        "display" => &string(&display),
        "insert_text" => &string(&insert),
        "font_color" => Color::WHITE,
        "icon" => &Variant::nil(),
        "default_value" => &Variant::nil(),
        "location" => location.ord(),
    }
}

/// The signature with the current parameter marked, above what the block does.
fn call_hint(help: &Help) -> String {
    let mut hint = help.signature.clone();
    if let Some(parameter) = &help.parameter {
        hint.insert(parameter.end, CARET);
        hint.insert(parameter.start, CARET);
    }
    // Godot does not wrap a hint.
    let mut column = HINT_COLUMNS;
    for word in help.doc.replace('`', "").split_whitespace() {
        let fits = column + word.len() < HINT_COLUMNS;
        column = if fits { column + 1 + word.len() } else { word.len() };
        hint.push(if fits { ' ' } else { '\n' });
        hint.push_str(word);
    }
    hint
}

/// What a string may name besides what the survey knows.
fn names_in(project: &IndexedProject) -> Project<'static> {
    let mut input_actions = project.index.settings().input_actions.clone();
    // Godot's many built-in actions would bury the game's.
    input_actions.retain(|action| !action.starts_with("ui_"));
    Project {
        survey: None,
        input_actions,
        scenes: file_names::<PackedScene>(project),
        sounds: file_names::<AudioStream>(project),
    }
}

/// The shortest way to name each file: its bare name, or its path where two share that.
fn file_names<T: Asset>(project: &IndexedProject) -> Vec<String> {
    fn bare(path: &str) -> &str {
        let name = path.rsplit('/').next().unwrap_or(path);
        name.rsplit_once('.').map_or(name, |(stem, _)| stem)
    }
    let paths: Vec<&str> = project.paths().filter(|path| has_extension(path, T::EXTENSIONS)).collect();
    let mut counts = std::collections::BTreeMap::<&str, usize>::new();
    paths.iter().for_each(|path| *counts.entry(bare(path)).or_default() += 1);
    paths.into_iter().map(|path| if counts[bare(path)] == 1 { bare(path) } else { path }.to_owned()).collect()
}
