//! What the player sees and hears.

mod animation;
mod audio;
mod camera;
mod index;
mod lookup;
mod menus;
mod names;
mod saved;
mod voices;
mod widgets;

use std::cell::RefCell;

use glam::Vec3;
use godot::prelude::*;
use luny_core::engine::{EngineError, EngineResult, Presentation, SceneRole, Scenes};
use luny_core::{ObjectId, Text, Value};

use super::{GodotEngine, handles};

#[derive(Default)]
pub(super) struct PresentationState {
    lookup: lookup::Lookup,
    menus: menus::Menus,
    audio: audio::Audio,
    cameras: RefCell<camera::Cameras>,
}

impl GodotEngine {
    /// Ends a frame. Cameras move here, after everything that they follow has moved.
    pub(crate) fn update_camera(&self, delta: f64) {
        self.presentation.lookup.end_frame();
        if self.presentation.menus.has_new() && self.spawning.waiting.is_empty() {
            self.closed(|| self.presentation.menus.review());
        }
        self.presentation.cameras.borrow_mut().advance(delta);
    }

    /// A game that swaps scenes by itself lets a scene awake before it is the current one.
    fn find_in_own_scene(&self, host: Option<ObjectId>, name: &Text) -> Option<ObjectId> {
        let SceneRole::Other(root) = self.scene_role(host) else { return None };
        self.look_up_in(&handles::get(root)?, name, |_| true)
    }

    /// What a script undoes as its scene ends may be gone already, which is no mistake.
    fn unless_ending(&self, host: Option<ObjectId>, outcome: EngineResult) -> EngineResult {
        outcome.or_else(|error| if self.ending_scene(host).is_some() { Ok(()) } else { Err(error) })
    }

    /// Runs a request that can emit signals, and so run the game's own code.
    fn touching<T>(&self, request: impl FnOnce() -> T) -> T {
        let outcome = request();
        self.touch();
        outcome
    }
}

impl Presentation for GodotEngine {
    fn find_widget(&self, host: Option<ObjectId>, name: &Text) -> EngineResult<Option<ObjectId>> {
        if let Some(scene) = self.ending_scene(host) {
            return Ok(self.look_up_in(&scene, name, |_| true));
        }
        let missing = |scene: &Gd<Node>| {
            let hint = self.presentation.lookup.hint(name, || names::descendants(scene, "*"));
            EngineError::new(format!("the scene has no node \"{name}\"{hint}"))
        };
        let found = self.look_up(lookup::Purpose::Widget, name, |_| true, missing);
        found.or_else(|failure| self.find_in_own_scene(host, name).ok_or(failure.error)).map(Some)
    }

    fn is_visible(&self, node: ObjectId) -> EngineResult<bool> {
        handles::get(node).map_or(Ok(false), |node| widgets::is_visible(&node))
    }

    fn set_visible(&self, id: ObjectId, visible: bool) -> EngineResult {
        if self.set_visible_directly(id, visible) {
            return Ok(());
        }
        let Some(mut object) = handles::get::<Object>(id) else { return Ok(()) };
        let was_visible = widgets::is_visible(&object)?;
        if was_visible != visible {
            self.touching(|| object.set("visible", &visible.to_variant()));
        }
        let menus = &self.presentation.menus;
        let focus = match handles::get::<Node>(id) {
            Some(node) if visible => menus.shown(&node, was_visible),
            Some(_) => menus.hidden(id),
            None => None,
        };
        if let Some(mut control) = focus {
            self.closed(|| control.grab_focus());
        }
        Ok(())
    }

    fn display(&self, widget: ObjectId, value: &Value, text: &str) -> EngineResult {
        let Some(widget) = handles::get(widget) else { return Ok(()) };
        if widgets::display_quietly(&widget, value, text) {
            return Ok(());
        }
        self.touching(|| widgets::display(widget, value, text))
    }

    fn animate(&self, host: ObjectId, clip: Option<&Text>) -> EngineResult {
        match handles::get(host).map(|host| animation::change_for(host, clip)) {
            Some(Ok(Some(change))) => self.touching(change),
            Some(Err(error)) if self.ending_scene(Some(host)).is_none() => return Err(error),
            _ => {}
        }
        Ok(())
    }

    fn play_sound(&self, host: Option<ObjectId>, sound: &Value) -> EngineResult {
        self.unless_ending(host, self.touching(|| self.play(host, sound)))
    }

    fn stop_sound(&self, host: Option<ObjectId>, sound: &Value) -> EngineResult {
        self.unless_ending(host, self.touching(|| self.stop(host, sound)))
    }

    fn follow(&self, node: Option<ObjectId>) -> EngineResult {
        match node.map(handles::get) {
            Some(None) => Ok(()),
            target => self.presentation.cameras.borrow_mut().follow(target.flatten()),
        }
    }

    fn followed(&self) -> Vec<(ObjectId, Option<Vec3>)> {
        let followed = self.presentation.cameras.borrow().followed();
        followed.iter().map(|(node, offset)| (handles::id_of(node), offset.map(handles::vec3))).collect()
    }

    fn follow_at(&self, node: ObjectId, offset: Option<Vec3>) -> EngineResult {
        let Some(node) = handles::get(node) else { return Ok(()) };
        self.presentation.cameras.borrow_mut().follow_at(node, offset.map(handles::vector3))
    }

    fn unfollow(&self, node: ObjectId) {
        if let Some(node) = handles::get(node) {
            self.presentation.cameras.borrow_mut().unfollow(&node);
        }
    }

    fn shake(&self, strength: f64, seconds: f64) -> EngineResult {
        let outcome =
            self.presentation.cameras.borrow_mut().shake(&self.root.clone().cast(), strength, seconds);
        self.unless_ending(None, outcome)
    }
}
