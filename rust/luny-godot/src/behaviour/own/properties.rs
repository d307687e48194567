//! A script's variables, signals and settings as properties of its node.

use godot::init::{is_editor_hint, is_main_thread};
use godot::prelude::*;
use godot::register::info::{PropertyHint, PropertyHintInfo, PropertyInfo, PropertyUsageFlags};

use super::Instance;
use crate::behaviour::overrides::{is_freed, variable_of};
use crate::behaviour::settings::when_attached;
use crate::engine::handles::string_name;
use crate::engine::project::class_has_member;
use crate::engine::signatures::field;
use crate::engine::values::{from_variant, to_read_only_variant, to_variant};
use crate::engine::{handles, raw};
use crate::runtime::Runtime;
use crate::script::properties::{self, Setting};

impl Instance {
    fn overridden(&self, variable: &StringName) -> Option<Variant> {
        let own = self.contents.lock().overrides().iter().find(|(other, _)| other == variable)?.1.clone();
        Some(if is_freed(&own) { Variant::nil() } else { own })
    }

    /// The value that a variable starts with, as far as that is known before the script runs.
    pub fn first_value(&self, variable: &StringName) -> Option<Variant> {
        self.overridden(variable).or_else(|| {
            let members = self.members();
            let own = members
                .variables
                .get(variable)
                .or_else(|| members.variables.get(&string_name(&format!("vars/{variable}"))));
            let first = own?.first.to_value();
            Some(if is_editor_hint() { to_variant(&first) } else { to_read_only_variant(&first) })
        })
    }

    pub fn set_first_value(&self, variable: &StringName, value: Variant) {
        self.replace_override(variable, Some(value).filter(|_| self.id().is_none()));
    }

    fn replace_override(&self, variable: &StringName, value: Option<Variant>) {
        let mut contents = self.contents.lock();
        let overrides = &mut contents.given.get_or_insert_default().overrides.0;
        let former =
            overrides.iter().position(|(other, _)| other == variable).map(|index| overrides.remove(index));
        overrides.extend(value.map(|value| (variable.clone(), value)));
        // Dropping the former value can run the game's code.
        drop(contents);
        drop(former);
    }

    /// Runs `work` on the running side, or says why that cannot be.
    fn reach<T>(
        &self,
        property: &StringName,
        work: impl FnOnce(&luny_script::Behaviour) -> Result<T, String>,
    ) -> Option<T> {
        if !is_main_thread() {
            godot_error!(
                "\"{property}\" is a variable of a running Luny script, which only the main thread can reach"
            );
            return None;
        }
        let behaviour = self.behaviour(&*Runtime::current()?)?;
        work(&behaviour).inspect_err(|reason| godot_error!("{reason}")).ok()
    }

    pub(super) fn get(&self, property: &StringName) -> Option<Variant> {
        let members = self.members();
        if members.functions.contains_key(property) {
            return Some(Callable::from_object_method(&raw::node(self.owner)?, property).to_variant());
        }
        if members.is_of_behaviour {
            // So that no scene saves it, and no copy gets it.
            return (*property == "script").then(Variant::nil);
        }
        if let Some(variable) = members.variables.get(property) {
            let read = |behaviour: &luny_script::Behaviour| {
                Ok(to_read_only_variant(&behaviour.variable(&variable.name)))
            };
            let value = self.id().and_then(|_| self.reach(property, read));
            let value = value.or_else(|| self.first_value(&string_name(&variable.name)));
            return value.map(|value| variable.shown(value));
        }
        if members.signals.contains(property) {
            return Some(Signal::from_object_signal(&raw::node(self.owner)?, property).to_variant());
        }
        let setting = members.setting(property).map(|setting| self.contents.lock().settings().get(setting));
        let from_script = || self.call_virtual(members.on_get.as_ref(), &[&property.to_variant()]);
        setting
            .or_else(|| members.on_get.as_ref().and_then(|_| from_script()).filter(|value| !value.is_nil()))
    }

    /// Returns whether the property is the script's.
    pub(super) fn set(&self, property: &StringName, value: &Variant) -> bool {
        let members = self.members();
        if members.is_of_behaviour {
            // It is what `get` gives, so writing it back, as the editor's undo does, changes nothing.
            return value.is_nil() && *property == "script";
        }
        if let Some(variable) = members.variables.get(property) {
            let value = &variable.shown(value.clone());
            if self.id().is_some() {
                self.reach(property, |behaviour| behaviour.set_variable(&variable.name, from_variant(value)));
            } else {
                // An untouched export follows the script.
                let is_first = || value.is_nil() || from_variant(value) == variable.first.to_value();
                let is_reverted = is_editor_hint() && is_first();
                self.replace_override(&string_name(&variable.name), (!is_reverted).then(|| value.clone()));
            }
            return true;
        }
        if let Some(setting) = members.setting(property) {
            return self.change_setting(setting, value);
        }
        if is_editor_hint() && self.left_over(property).is_some() {
            self.replace_override(&unprefixed(property), (!value.is_nil()).then(|| value.clone()));
            return true;
        }
        let to_script = || self.call_virtual(members.on_set.as_ref(), &[&property.to_variant(), value]);
        members.on_set.is_some() && to_script().is_some_and(|is_taken| is_taken.booleanize())
    }

    fn change_setting(&self, setting: Setting, value: &Variant) -> bool {
        let mut settings = self.contents.lock().settings();
        if settings.set(setting, value).is_err() {
            return false;
        }
        self.contents.lock().given.get_or_insert_default().settings = settings.clone();
        if self.id().is_some() {
            when_attached(self.owner, move |attached| settings.tell(setting, attached));
        }
        true
    }

    /// Keeps a value of a scene that nothing has taken, if the script has errors and so may be meant to.
    pub(super) fn keep(&self, property: &StringName, value: &Variant) -> bool {
        let is_unknown = || {
            raw::object_pointer(self.owner)
                .is_some_and(|owner| raw::get_named(&raw::object_variant(owner), property).is_none())
        };
        let is_kept = self.is_host()
            && self.id().is_none()
            && !unprefixed(property).contains("/")
            && self.program().has_errors()
            && is_unknown();
        if is_kept {
            self.replace_override(&unprefixed(property), Some(value.clone()));
        }
        is_kept
    }

    /// An override that the script does not export now.
    pub(super) fn left_over(&self, property: &StringName) -> Option<Variant> {
        let (members, variable) = (self.members(), unprefixed(property));
        let is_exported =
            || members.program.outline().exports.iter().any(|export| variable == export.name.as_str());
        self.overridden(&variable).filter(|_| !is_exported() && self.property_of(&variable) == *property)
    }

    /// A name that the class has stays the class's.
    fn property_of(&self, variable: &StringName) -> StringName {
        if class_has_member(&self.members().class, variable) {
            return string_name(&format!("vars/{variable}"));
        }
        variable.clone()
    }

    pub(super) fn properties(&self) -> Vec<PropertyInfo> {
        if !self.is_host() {
            return Vec::new();
        }
        let (members, overrides) = (self.members(), self.contents.lock().overrides().to_vec());
        let is_left_over = |name: &StringName| is_editor_hint() && self.left_over(name).is_some();
        let variables = members.listed_variables().into_iter().filter(|(name, _)| !is_left_over(name));
        let mut all: Vec<_> =
            variables.map(|(name, it)| properties::of_variable(name, it.export.as_ref())).collect();
        let left_over = overrides.into_iter().map(|(name, value)| (self.property_of(&name), value));
        let left_over = left_over.filter(|(name, _)| is_left_over(name));
        all.extend(left_over.map(|(name, value)| properties::left_over(name, &value)));
        all.extend(Setting::ALL.map(Setting::property));
        let added = self
            .call_virtual(Some(&"_get_property_list".into()), &[])
            .and_then(|list| list.try_to::<AnyArray>().ok());
        all.extend(
            added
                .iter()
                .flat_map(AnyArray::iter_shared)
                .filter_map(|entry| entry.try_to().ok())
                .map(described),
        );
        all
    }
}

fn unprefixed(property: &StringName) -> StringName {
    variable_of(property).unwrap_or_else(|| property.clone())
}

/// An entry of `_get_property_list`, in which Luny's numbers are floats.
fn described(entry: VarDictionary) -> PropertyInfo {
    let number = |key: &str| entry.get(key).and_then(|number| number.try_to_relaxed::<i32>().ok());
    let text = |key: &str| handles::string(&field::<String>(&entry, key));
    PropertyInfo {
        variant_type: number("type").and_then(VariantType::try_from_ord).unwrap_or(VariantType::NIL),
        class_name: StringName::from(&text("class_name")),
        property_name: StringName::from(&text("name")),
        hint_info: PropertyHintInfo {
            hint: number("hint").and_then(PropertyHint::try_from_ord).unwrap_or(PropertyHint::NONE),
            hint_string: text("hint_string"),
        },
        usage: number("usage")
            .map_or(PropertyUsageFlags::DEFAULT, |usage| PropertyUsageFlags::from_ord(usage as u64)),
    }
}
