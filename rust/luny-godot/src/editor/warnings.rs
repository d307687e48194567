//! A behaviour's configuration warnings: what keeps its script from working on its host, in this project.

use godot::classes::{EditorInterface, ProjectSettings};
use godot::init::is_editor_hint;
use godot::prelude::*;
use luny_core::Text;
use luny_core::input::{Control, unknown_action_message};
use luny_script::{InputUse, Need, Script, Severity};

use crate::LunyBehaviour;
use crate::engine::handles::{describe, string};

/// The script editor lists the rest.
const MOST_ERRORS: usize = 3;

/// An input name that the project's input map lacks.
pub(super) struct UnknownInput {
    pub input: InputUse,
    /// The behaviour's pattern, if it applies to this name.
    pub pattern: String,
    message: String,
}

pub(crate) fn of(behaviour: &Gd<LunyBehaviour>) -> PackedStringArray {
    let Some(script) = LunyBehaviour::program(behaviour).filter(|_| is_editor_hint()) else {
        return PackedStringArray::new();
    };
    let mut warnings = errors(&script);
    let at = |span, message: String| format!("Line {}: {message}", script.locate(span).1);
    warnings
        .extend(unknown_inputs(behaviour).into_iter().map(|unknown| at(unknown.input.span, unknown.message)));
    // The root of a scene gets its host where the scene is used.
    let is_root = EditorInterface::singleton().get_edited_scene_root() == Some(behaviour.clone().upcast());
    if let Some(host) = behaviour.get_parent().filter(|_| !is_root) {
        let needs = script.outline().needs.iter();
        warnings.extend(needs.filter_map(|(need, span)| Some(at(*span, why_unmet(*need, &host)?))));
    }
    warnings.iter().map(|warning| string(warning)).collect()
}

fn errors(script: &Script) -> Vec<String> {
    let errors = script.diagnostics().iter().filter(|found| found.severity == Severity::Error);
    let mut lines: Vec<_> = errors.map(|error| format!("Line {}: {}", error.line, error.message)).collect();
    if lines.len() > MOST_ERRORS {
        let others = lines.drain(MOST_ERRORS..).count();
        lines.push(format!("The script has {others} more {}", if others == 1 { "error" } else { "errors" }));
    }
    lines
}

/// In the editor, `InputMap` holds the editor's own actions.
pub(super) fn project_actions() -> Vec<String> {
    let settings = ProjectSettings::singleton().get_property_list();
    let action =
        |setting: VarDictionary| Some(setting.get("name")?.to_string().strip_prefix("input/")?.to_owned());
    // Such as `ui_text_caret_left.macos`, which overrides an action on one platform.
    let is_override = |name: &str| name.starts_with("ui_") && name.contains('.');
    settings.iter_shared().filter_map(action).filter(|name| !is_override(name)).collect()
}

pub(super) fn unknown_inputs(behaviour: &Gd<LunyBehaviour>) -> Vec<UnknownInput> {
    let Some(script) = LunyBehaviour::program(behaviour) else { return Vec::new() };
    let has = |action: &Text| ProjectSettings::singleton().has_setting(&string(&format!("input/{action}")));
    let own_pattern = behaviour.get("input_pattern").to_string();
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

fn why_unmet(need: Need, host: &Gd<Node>) -> Option<String> {
    let (classes, wanted): (&[&str], _) = match need {
        Need::Transform => (&["Node2D", "Node3D", "Control"], "a Node2D, Node3D or Control"),
        Need::Body => (
            &["CharacterBody2D", "CharacterBody3D", "RigidBody2D", "RigidBody3D"],
            "a character body or rigid body",
        ),
        Need::CharacterBody => {
            (&["CharacterBody2D", "CharacterBody3D"], "a CharacterBody2D or CharacterBody3D")
        }
        Need::CollisionShape => (&["CollisionObject2D", "CollisionObject3D"], "an area or a body"),
    };
    let name = describe(&host.clone().upcast());
    if !classes.iter().any(|class| host.is_class(*class)) {
        return Some(format!("this needs {wanted} as the behaviour's parent, not {name}"));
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
