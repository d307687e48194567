//! A node's configuration warnings: what keeps its Luny script from working on its host, in this project.

use godot::classes::{EditorInterface, ProjectSettings};
use godot::init::is_editor_hint;
use godot::prelude::*;
use luny_core::Text;
use luny_core::input::{Control, unknown_action_message};
use luny_lang::project::Requirement;
use luny_scenes::REQUIREMENTS;
use luny_script::{FileId, InputUse, Need, Script, Severity, Span};

use super::{Holder, LunyBehaviour};
use crate::engine::handles::{describe, string};
use crate::script::State;

/// The script editor lists the rest.
const MOST_ERRORS: usize = 3;

/// An input name that the project's input map lacks.
pub(crate) struct UnknownInput {
    pub input: InputUse,
    /// The behaviour's pattern, if it applies to this name.
    pub pattern: String,
    message: String,
}

pub(crate) fn of(node: &Gd<Node>) -> PackedStringArray {
    let Some(script) = Holder::of(node).filter(|_| is_editor_hint()).and_then(|holder| holder.program())
    else {
        return PackedStringArray::new();
    };
    let mut warnings = errors(&script);
    let at = |span, message: String| placed(&script, span, &message);
    warnings.extend(unknown_inputs(node).into_iter().map(|unknown| at(unknown.input.span, unknown.message)));
    let behaviour = node.clone().try_cast::<LunyBehaviour>().ok();
    let host = match behaviour {
        // The root of a scene gets its host where the scene is used.
        Some(_) if EditorInterface::singleton().get_edited_scene_root().as_ref() == Some(node) => None,
        Some(_) => node.get_parent(),
        None => Some(node.clone()),
    };
    if let Some(host) = host {
        warnings.extend(super::hosts::mismatch(&script, &host).map(|(span, message)| at(span, message)));
        let state = behaviour
            .as_ref()
            .and_then(|it| LunyBehaviour::with(it, |it| it.luny_script.as_ref().map(State::of)));
        let members = state.map(|state| state.members(&StringName::from(&host.get_class())));
        let virtuals = members.iter().flat_map(|members| members.virtuals());
        warnings
            .extend(virtuals.map(|function| at(function.prototype.span, super::hosts::uncalled(function))));
        let role = if behaviour.is_some() { "the behaviour's parent" } else { "its node" };
        let needs = script.outline().needs.iter();
        warnings.extend(needs.filter_map(|(need, span)| Some(at(*span, why_unmet(*need, &host, role)?))));
    }
    warnings.iter().map(|warning| string(warning)).collect()
}

fn placed(script: &Script, span: Span, message: &str) -> String {
    match script.locate(span) {
        (_, line, _) if span.file == FileId(0) => format!("Line {line}: {message}"),
        (file, line, _) => format!("{file}, line {line}: {message}"),
    }
}

fn errors(script: &Script) -> Vec<String> {
    let errors = script.diagnostics().iter().filter(|found| found.severity == Severity::Error);
    let mut lines: Vec<_> = errors.map(|error| placed(script, error.span, &error.message)).collect();
    if lines.len() > MOST_ERRORS {
        let others = lines.drain(MOST_ERRORS..).count();
        lines.push(format!("The script has {others} more {}", if others == 1 { "error" } else { "errors" }));
    }
    lines
}

/// In the editor, `InputMap` holds the editor's own actions.
pub(crate) fn project_actions() -> Vec<String> {
    let settings = ProjectSettings::singleton().get_property_list();
    let action =
        |setting: VarDictionary| Some(setting.get("name")?.to_string().strip_prefix("input/")?.to_owned());
    // Such as `ui_text_caret_left.macos`, which overrides an action on one platform.
    let is_override = |name: &str| name.starts_with("ui_") && name.contains('.');
    settings.iter_shared().filter_map(action).filter(|name| !is_override(name)).collect()
}

pub(crate) fn unknown_inputs(node: &Gd<Node>) -> Vec<UnknownInput> {
    let Some(script) = Holder::of(node).and_then(|holder| holder.program()) else { return Vec::new() };
    let has = |action: &Text| ProjectSettings::singleton().has_setting(&string(&format!("input/{action}")));
    let own_pattern = node
        .get(if node.is_class("LunyBehaviour") { "input_pattern" } else { "luny/input_pattern" })
        .to_string();
    let mut unknown: Vec<UnknownInput> = Vec::new();
    for input in &script.outline().inputs {
        let pattern = if input.is_renamed { own_pattern.as_str() } else { "" };
        let missing = match input.actions.as_slice() {
            [] => Control::resolve(&input.name, pattern, has).is_none().then_some(&input.name),
            actions => actions.iter().find(|action| {
                Control::of(std::slice::from_ref(action), pattern)
                    .is_some_and(|one| !one.actions().iter().all(has))
            }),
        };
        let Some(missing) = missing else { continue };
        if !unknown.iter().any(|other| other.input.name == input.name && other.pattern == pattern) {
            let message = unknown_action_message(missing, pattern, &project_actions());
            unknown.push(UnknownInput { input: input.clone(), pattern: pattern.to_owned(), message });
        }
    }
    unknown
}

fn why_unmet(need: Need, host: &Gd<Node>, role: &str) -> Option<String> {
    let Requirement { classes, description: wanted, .. } = REQUIREMENTS.iter().find(|it| it.need == need)?;
    let name = describe(&host.clone().upcast());
    if !classes.iter().any(|class| host.is_class(*class)) {
        return Some(format!("this needs {wanted} as {role}, not {name}"));
    }
    let is_shapeless =
        need == Need::CollisionShape && !host.get_children().iter_shared().any(|child| is_shape(&child));
    is_shapeless.then(|| format!("{name} has no collision shape, so it never collides"))
}

fn is_shape(node: &Gd<Node>) -> bool {
    let is = |class: &str| node.is_class(&format!("{class}2D")) || node.is_class(&format!("{class}3D"));
    is("CollisionShape") && node.get("shape").booleanize()
        || is("CollisionPolygon") && node.get("polygon").booleanize()
}
