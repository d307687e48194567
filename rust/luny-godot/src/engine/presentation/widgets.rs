//! Labels, bars and menus.

use std::cell::RefCell;

use godot::classes::control::FocusMode;
use godot::classes::{BaseButton, Control, Range, RichTextLabel};
use godot::prelude::*;
use luny_core::Value;
use luny_core::engine::{EngineError, EngineResult};

use super::names::descendants;
use crate::engine::handles;

pub(super) fn is_visible(node: &Gd<Object>) -> EngineResult<bool> {
    let visible = node.get("visible").try_to();
    visible.map_err(|_| EngineError::new(format!("{} cannot be shown or hidden", handles::describe(node))))
}

pub(super) fn display(widget: Gd<Object>, value: &Value, text: &str) -> EngineResult {
    let mut widget = match widget.try_cast::<Range>() {
        Ok(mut bar) => {
            let number = if matches!(value, Value::Null) { Some(0.0) } else { value.as_number() };
            let number = number.filter(|number| number.is_finite()).ok_or_else(|| {
                EngineError::new(format!("a {} shows a number, not {}", bar.get_class(), value.type_name()))
            })?;
            bar.set_value(number);
            return Ok(());
        }
        Err(widget) => widget,
    };
    if widget.get("text").get_type() != VariantType::STRING {
        let widget = handles::describe(&widget);
        return Err(EngineError::new(format!("{widget} has no text; this needs a label, a button or a bar")));
    }
    let parses_tags = widget.clone().try_cast::<RichTextLabel>().is_ok_and(|label| label.is_using_bbcode());
    let text = handles::string(&if parses_tags { text.replace('[', "[lb]") } else { text.to_owned() });
    widget.set("text", &text.to_variant());
    Ok(())
}

/// A gamepad or keyboard can use a menu only while one of its buttons has the focus.
#[derive(Default)]
pub(super) struct Menus {
    /// Each open menu that took the focus, with the control that had it.
    opened: RefCell<Vec<(InstanceId, Gd<Control>)>>,
}

fn takes_focus(control: &Gd<Control>) -> bool {
    control.is_instance_valid()
        && control.is_inside_tree()
        && control.is_visible_in_tree()
        && control.get_focus_mode_with_override() == FocusMode::ALL
}

impl Menus {
    pub fn shown(&self, menu: Gd<Node>, was_visible: bool) {
        let is_interface = ["Control", "CanvasLayer"].into_iter().any(|class| menu.is_class(class));
        let Some(viewport) = menu.get_viewport().filter(|_| is_interface) else { return };
        let focused = viewport.gui_get_focus_owner();
        if was_visible && focused.is_some() {
            return;
        }
        let first_button = ([menu.clone()].into_iter().chain(descendants(&menu, "*")))
            .filter_map(|node| node.try_cast::<BaseButton>().ok())
            .find(|button| !button.is_disabled() && takes_focus(&button.clone().upcast()));
        let Some(mut button) = first_button else { return };
        let mut opened = self.opened.borrow_mut();
        opened.retain(|(other, _)| *other != menu.instance_id() && other.lookup_validity());
        opened.extend(focused.map(|control| (menu.instance_id(), control)));
        drop(opened);
        button.grab_focus();
    }

    pub fn hidden(&self, menu: InstanceId) {
        let earlier = self.opened.borrow_mut().extract_if(.., |(other, _)| *other == menu).last();
        if let Some((_, mut control)) = earlier
            && takes_focus(&control)
            && control.get_viewport().is_some_and(|viewport| viewport.gui_get_focus_owner().is_none())
        {
            control.grab_focus();
        }
    }
}
