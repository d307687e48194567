//! The focus in menus. A gamepad or keyboard can use a menu only while one of its buttons has it.

use std::cell::RefCell;

use godot::classes::control::FocusMode;
use godot::classes::{BaseButton, Control};
use godot::prelude::*;
use luny_core::ObjectId;

use super::names::is_staying;
use crate::engine::handles::{self, id_of};

/// A menu that was shown in this frame, and whose buttons may yet be replaced in it.
struct Shown {
    menu: ObjectId,
    /// What had the focus after that.
    focused: Option<ObjectId>,
    /// Whether that was the menu's choice, and not the player's.
    is_chosen: bool,
}

#[derive(Default)]
pub(super) struct Menus {
    /// Each open menu that took the focus, with the control that had it.
    opened: RefCell<Vec<(ObjectId, ObjectId)>>,
    new: RefCell<Vec<Shown>>,
}

pub(super) fn takes_focus(control: &Gd<Control>) -> bool {
    control.is_inside_tree()
        && control.is_visible_in_tree()
        && control.get_focus_mode_with_override() == FocusMode::ALL
        && is_staying(&control.clone().upcast())
}

fn first_button(menu: &Gd<Node>) -> Option<Gd<Control>> {
    let below = menu.find_children_ex("*").type_("BaseButton").owned(false).done();
    let buttons = [menu.clone()].into_iter().chain(below.iter_shared());
    let enabled =
        buttons.filter_map(|node| node.try_cast::<BaseButton>().ok()).filter(|button| !button.is_disabled());
    enabled.map(Gd::upcast).find(takes_focus)
}

fn focus_around(node: &Gd<Node>) -> Option<ObjectId> {
    let focused = node.get_viewport()?.gui_get_focus_owner()?.upcast();
    is_staying(&focused).then(|| id_of(&focused))
}

impl Menus {
    /// Gives the control that should take the focus.
    pub fn shown(&self, menu: &Gd<Node>, was_visible: bool) -> Option<Gd<Control>> {
        if !["Control", "CanvasLayer"].into_iter().any(|class| menu.is_class(class)) {
            return None;
        }
        let focused = focus_around(menu);
        let is_chosen = !was_visible || focused.is_none();
        let button = is_chosen.then(|| self.choose(menu, focused)).flatten();
        let focused = button.as_ref().map(id_of).or(focused);
        self.new.borrow_mut().push(Shown { menu: id_of(menu), focused, is_chosen });
        button
    }

    fn choose(&self, menu: &Gd<Node>, focused: Option<ObjectId>) -> Option<Gd<Control>> {
        let button = first_button(menu)?;
        let is_outside = |control: Gd<Node>| control != *menu && !menu.is_ancestor_of(&control);
        if let Some(focused) = focused.filter(|focused| handles::get(*focused).is_some_and(is_outside)) {
            let mut opened = self.opened.borrow_mut();
            opened.retain(|(other, _)| *other != id_of(menu) && handles::get::<Node>(*other).is_some());
            opened.push((id_of(menu), focused));
        }
        Some(button)
    }

    /// Gives the control that should have the focus back.
    pub fn hidden(&self, menu: ObjectId) -> Option<Gd<Control>> {
        let (_, earlier) = self.opened.borrow_mut().extract_if(.., |(other, _)| *other == menu).last()?;
        handles::get(earlier)
            .filter(|control| takes_focus(control) && focus_around(&control.clone().upcast()).is_none())
    }

    pub fn opened(&self) -> Vec<(ObjectId, ObjectId)> {
        self.opened.borrow().clone()
    }

    pub fn set_opened(&self, opened: Vec<(ObjectId, ObjectId)>) {
        self.opened.replace(opened);
        self.new.take();
    }

    pub fn has_new(&self) -> bool {
        !self.new.borrow().is_empty()
    }

    /// Chooses again for the menus of this frame, unless something else has taken the focus since. The last that was
    /// shown has the first say.
    pub fn review(&self) {
        for shown in self.new.take().into_iter().rev() {
            let Some(menu) = handles::get::<Node>(shown.menu) else { continue };
            let focused = focus_around(&menu);
            if focused.is_some() && !(shown.is_chosen && focused == shown.focused) {
                continue;
            }
            if let Some(mut button) = self.choose(&menu, focused) {
                button.grab_focus();
            }
        }
    }
}
