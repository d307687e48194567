//! What Godot itself asks of the node: its notifications, warnings and `vars/` properties.

use godot::classes::notify::NodeNotification;
use godot::prelude::*;
use godot::register::info::PropertyInfo;

use super::{LunyBehaviour, overrides};

#[godot_api]
impl INode for LunyBehaviour {
    // Unlike `_ready` and its kin, notifications cannot be replaced by an attached script.
    fn on_notification(&mut self, what: NodeNotification) {
        self.notice(what);
    }

    #[cfg(feature = "editor")]
    #[func(gd_self)]
    fn get_configuration_warnings(this: Gd<Self>) -> PackedStringArray {
        super::warnings::of(&this.upcast())
    }

    #[func(gd_self)]
    fn on_get(this: Gd<Self>, property: StringName) -> Option<Variant> {
        Self::first_value(&this, &overrides::variable_of(&property)?)
    }

    #[func(gd_self)]
    fn on_set(this: Gd<Self>, property: StringName, value: Variant) -> bool {
        overrides::variable_of(&property).map(|name| Self::set_exported(&this, &name, value)).is_some()
    }

    #[func(gd_self)]
    fn on_get_property_list(this: Gd<Self>) -> Vec<PropertyInfo> {
        Self::exported_properties(&this)
    }

    #[func(gd_self)]
    fn on_property_get_revert(this: Gd<Self>, property: StringName) -> Option<Variant> {
        overrides::variable_of(&property).map(|name| Self::default_value(&this, &name).unwrap_or_default())
    }
}
