//! A script's variables and settings, as Godot describes properties.

use godot::prelude::*;
use godot::register::info::{PropertyHint, PropertyHintInfo, PropertyInfo, PropertyUsageFlags};
use luny_script::{Export, SlotType};

use super::exported::shown;
use crate::engine::handles::string_name;
use crate::engine::values::to_variant;

/// A property of `LunyBehaviour` that a node's own script has under `luny/`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Setting {
    Enabled,
    Order,
    InputDevice,
    InputPattern,
    InputIncludesHandled,
}

impl Setting {
    pub const ALL: [Self; 5] =
        [Self::Enabled, Self::Order, Self::InputDevice, Self::InputPattern, Self::InputIncludesHandled];

    pub fn path(self) -> &'static str {
        match self {
            Self::Enabled => "luny/enabled",
            Self::Order => "luny/order",
            Self::InputDevice => "luny/input_device",
            Self::InputPattern => "luny/input_pattern",
            Self::InputIncludesHandled => "luny/input_includes_handled",
        }
    }

    pub fn default(self) -> Variant {
        match self {
            Self::Enabled => true.to_variant(),
            Self::Order => 0.to_variant(),
            Self::InputDevice => (-1).to_variant(),
            Self::InputPattern => "".to_variant(),
            Self::InputIncludesHandled => false.to_variant(),
        }
    }

    pub fn property(self) -> PropertyInfo {
        let hint = match self {
            Self::InputDevice => {
                PropertyHintInfo { hint: PropertyHint::RANGE, hint_string: "-2,7,1,or_greater".into() }
            }
            _ => PropertyHintInfo::none(),
        };
        property(string_name(self.path()), self.default().get_type(), hint, PropertyUsageFlags::DEFAULT)
    }
}

/// The property of an exported variable.
pub(crate) fn exported(name: StringName, export: &Export, usage: PropertyUsageFlags) -> PropertyInfo {
    let (kind, hint) = type_of(export);
    property(name, kind, hint, usage)
}

/// The property of an override that the script does not export now. It may only be broken.
pub(crate) fn left_over(name: StringName, value: &Variant) -> PropertyInfo {
    let hint = match value.try_to::<Gd<Object>>() {
        Ok(object) if object.is_class("Node") => class_hint(SlotType::Node),
        Ok(_) => class_hint(SlotType::Resource),
        Err(_) => PropertyHintInfo::none(),
    };
    property(name, value.get_type(), hint, PropertyUsageFlags::DEFAULT)
}

/// The property through which GDScript reaches a variable of a node's own script.
pub(crate) fn of_variable(name: &StringName, export: Option<&Export>) -> PropertyInfo {
    let usage = PropertyUsageFlags::SCRIPT_VARIABLE;
    match export {
        Some(export) => exported(name.clone(), export, usage | PropertyUsageFlags::DEFAULT),
        None => property(name.clone(), VariantType::NIL, PropertyHintInfo::none(), usage),
    }
}

/// A parameter or a result of any type.
pub(crate) fn untyped(name: &str) -> PropertyInfo {
    property(string_name(name), VariantType::NIL, PropertyHintInfo::none(), PropertyUsageFlags::NONE)
}

pub(super) fn to_dictionary(property: &PropertyInfo) -> VarDictionary {
    vdict! {
        "name" => &GString::from(&property.property_name),
        "type" => property.variant_type.ord(),
        "class_name" => &property.class_name,
        "hint" => property.hint_info.hint.ord(),
        "hint_string" => &property.hint_info.hint_string,
        "usage" => property.usage.ord().cast_signed(),
    }
}

fn class_hint(slot: SlotType) -> PropertyHintInfo {
    let (hint, class) = match slot {
        SlotType::Scene => (PropertyHint::RESOURCE_TYPE, "PackedScene"),
        SlotType::Resource => (PropertyHint::RESOURCE_TYPE, "Resource"),
        SlotType::Node => (PropertyHint::NODE_TYPE, "Node"),
    };
    PropertyHintInfo { hint, hint_string: class.into() }
}

fn type_of(export: &Export) -> (VariantType, PropertyHintInfo) {
    let kind = shown(to_variant(&export.default.to_value()), Some(export)).get_type();
    let hinted = |hint, text: String| (kind, PropertyHintInfo { hint, hint_string: (&text).into() });
    match (export.slot, export.range) {
        (Some(slot), _) => {
            let mut hint = class_hint(slot);
            export.class.iter().for_each(|class| hint.hint_string = class.into());
            (VariantType::OBJECT, hint)
        }
        _ if !export.choices.is_empty() => {
            let item =
                |choice| if export.is_whole { format!("{choice}:{choice}") } else { format!("{choice}") };
            hinted(PropertyHint::ENUM, export.choices.iter().map(item).collect::<Vec<_>>().join(","))
        }
        (None, Some((least, most))) if export.is_whole => {
            hinted(PropertyHint::RANGE, format!("{},{},1", least.ceil(), most.floor()))
        }
        (None, Some((least, most))) => {
            // Godot moves a value to the nearest step from the least, so the step must be a fine one.
            let step =
                10f64.powf((most - least).max(f64::MIN_POSITIVE).log10().floor() - 3.0).clamp(1e-9, 0.01);
            hinted(PropertyHint::RANGE, format!("{least},{most},{step}"))
        }
        (None, None) => (kind, PropertyHintInfo::none()),
    }
}

fn property(
    name: StringName,
    kind: VariantType,
    hint_info: PropertyHintInfo,
    usage: PropertyUsageFlags,
) -> PropertyInfo {
    let is_object = kind == VariantType::OBJECT;
    PropertyInfo {
        variant_type: kind,
        class_name: if is_object { StringName::from(&hint_info.hint_string) } else { StringName::default() },
        property_name: name,
        hint_info,
        usage: if kind == VariantType::NIL { usage | PropertyUsageFlags::NIL_IS_VARIANT } else { usage },
    }
}
