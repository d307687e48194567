//! The `vars/<name>` properties, and the first values that a node gives its script's variables.

use godot::init::is_editor_hint;
use godot::prelude::*;
use godot::register::info::{PropertyInfo, PropertyUsageFlags};
use luny_script::Script;

use super::{LunyBehaviour, life};
use crate::engine::handles::string_name;
use crate::engine::values::{from_variant, to_variant};
use crate::script::exported::{export_named, shown};
use crate::script::{LunyScript, properties};

const PREFIX: &str = "vars/";

/// The variable behind a property, if it is one of these.
pub(super) fn variable_of(property: &StringName) -> Option<StringName> {
    // Every property of the node passes here first.
    let has_prefix = property.chars().iter().copied().take(PREFIX.len()).eq(PREFIX.chars());
    has_prefix.then(|| StringName::from(&property.substr(PREFIX.len()..)))
}

impl LunyBehaviour {
    pub(crate) fn program(this: &Gd<Self>) -> Option<Script> {
        let script = Self::with(this, |node| node.luny_script.clone());
        script.as_ref().map(LunyScript::program).or_else(|| super::classes::script_of(this))
    }

    pub(super) fn default_value(this: &Gd<Self>, name: &StringName) -> Option<Variant> {
        let program = Self::program(this)?;
        let export = export_named(&program, name)?;
        Some(shown(to_variant(&export.default.to_value()), Some(export)))
    }

    fn as_shown(this: &Gd<Self>, name: &StringName, value: Variant) -> Variant {
        shown(value, Self::program(this).as_ref().and_then(|program| export_named(program, name)))
    }

    /// The value that a variable starts with, if the node overrides it or the script exports it.
    pub(crate) fn first_value(this: &Gd<Self>, name: &StringName) -> Option<Variant> {
        let own = Self::with(this, |node| node.overrides.iter().find(|(other, _)| other == name).cloned());
        own.map(
            |(_, value)| if is_freed(&value) { Variant::nil() } else { Self::as_shown(this, name, value) },
        )
        .or_else(|| Self::default_value(this, name))
    }

    pub(crate) fn set_override(this: &Gd<Self>, name: &StringName, value: Variant) {
        // Dropping the former value can run the game's code, so that waits until the node is unbound.
        let _former =
            Self::with(this, |node| match node.overrides.iter_mut().find(|(other, _)| other == name) {
                Some((_, former)) => std::mem::replace(former, value),
                None => {
                    node.overrides.reserve_exact(1);
                    node.overrides.push((name.clone(), value));
                    Variant::nil()
                }
            });
    }

    /// Sets `vars/<name>`, and the variable too if the behaviour is running.
    pub(super) fn set_exported(this: &Gd<Self>, name: &StringName, value: Variant) {
        let value = Self::as_shown(this, name, value);
        let default = Self::default_value(this, name).unwrap_or_default();
        let is_default = from_variant(&default) == from_variant(&value) || default == value;
        let is_reverted = is_editor_hint() && (is_default || value.is_nil()) && !has_base_scene(this);
        Self::set_override(this, name, value.clone());
        if is_reverted {
            Self::with(this, |node| node.overrides.retain(|(other, _)| other != name));
        }
        let name = name.to_string();
        life::change(
            this,
            |_| {},
            move |this, attached| {
                let value = Self::first_value(this, &StringName::from(&name)).unwrap_or_default();
                if let Err(reason) = attached.behaviour.set_variable(&name, from_variant(&value)) {
                    godot_error!("{PREFIX}{name}: {reason}");
                }
            },
        );
    }

    /// The script's exports, then the overrides that it does not export now: it may only be broken.
    pub(super) fn exported_properties(this: &Gd<Self>) -> Vec<PropertyInfo> {
        let (program, mut overrides) = (Self::program(this), Self::with(this, |node| node.overrides.clone()));
        let (mut properties, named) = (Vec::new(), |name: &str| string_name(&format!("{PREFIX}{name}")));
        for export in program.iter().flat_map(|program| &program.outline().exports) {
            let own = overrides.iter().position(|(name, _)| *name == export.name.as_str());
            let is_stored = own.map(|index| overrides.remove(index)).is_some();
            let usage = if is_stored { PropertyUsageFlags::DEFAULT } else { PropertyUsageFlags::EDITOR };
            properties.push(properties::exported(named(&export.name), export, usage));
        }
        properties.extend(
            overrides.iter().map(|(name, value)| properties::left_over(named(&name.to_string()), value)),
        );
        properties
    }

    /// Has the inspector and the scene dock follow the edits of the node's script, in place of `former`'s.
    pub(super) fn follow_script_in_editor(this: &Gd<Self>, former: Option<Gd<LunyScript>>) {
        if !is_editor_hint() {
            return;
        }
        let current = Self::with(this, |node| node.luny_script.clone());
        for method in ["notify_property_list_changed", "update_configuration_warnings"] {
            let refresh = this.callable(method);
            former.clone().into_iter().for_each(|mut script| script.disconnect("changed", &refresh));
            current.clone().into_iter().for_each(|mut script| _ = script.connect("changed", &refresh));
            if this.is_inside_tree() {
                refresh.call(&[]);
            }
        }
    }
}

pub(super) fn is_freed(value: &Variant) -> bool {
    value.get_type() == VariantType::OBJECT
        && value.object_id_unchecked().is_none_or(|id| !id.lookup_validity())
}

/// Whether another scene may give the node an override, which only a stored value can undo.
fn has_base_scene(this: &Gd<LunyBehaviour>) -> bool {
    // While a scene loads, its nodes have no owner yet, and all that it has stored is meant.
    if !this.is_inside_tree() {
        return true;
    }
    let owner = this.get_owner().unwrap_or_else(|| this.clone().upcast());
    let is_instance = |node: &Gd<Node>| node.get_owner().is_some() && !node.get_scene_file_path().is_empty();
    let inherits = || {
        let path = Some(owner.get_scene_file_path()).filter(|path| !path.is_empty())?;
        try_load::<PackedScene>(&path).ok()?.get_state()?.get_base_scene_state()
    };
    is_instance(&owner) || is_instance(&this.clone().upcast()) || inherits().is_some()
}
