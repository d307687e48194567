//! What the player sees and hears.

mod animation;
mod audio;
mod camera;
mod names;
mod voices;
mod widgets;

use std::cell::RefCell;

use godot::prelude::*;
use luny_core::engine::{EngineError, EngineResult, Presentation};
use luny_core::{ObjectId, Text, Value, suggest};

use super::{GodotEngine, handles};

#[derive(Default)]
pub(super) struct PresentationState {
    widgets: names::SceneNames,
    menus: widgets::Menus,
    audio: audio::Audio,
    cameras: RefCell<camera::Cameras>,
}

impl GodotEngine {
    /// Moves cameras, after everything that they follow has moved.
    pub(crate) fn update_camera(&self, delta: f64) {
        self.presentation.cameras.borrow_mut().advance(delta);
    }

    /// Runs a request that can emit signals, and so run the game's own code.
    fn touching<T>(&self, request: impl FnOnce() -> T) -> T {
        let outcome = request();
        self.touch();
        outcome
    }
}

impl Presentation for GodotEngine {
    fn find_widget(&self, name: &Text) -> EngineResult<ObjectId> {
        let scene = self.scene();
        let search = || {
            let Some(widget) = names::only(&scene, name, names::named(&scene, name))? else {
                let nodes = names::descendants(&scene, "*");
                let hint = suggest::hint(name, nodes.iter().map(|node| node.get_name().to_string()));
                return Err(EngineError::new(format!("the scene has no node \"{name}\"{hint}")));
            };
            Ok(Some(widget))
        };
        let widget = self.presentation.widgets.find(&self.tree, &scene, name, search)?;
        Ok(handles::id_of(&widget.expect("the search gives a node or fails")))
    }

    fn is_visible(&self, node: ObjectId) -> EngineResult<bool> {
        handles::get(node).map_or(Ok(false), |node| widgets::is_visible(&node))
    }

    fn set_visible(&self, id: ObjectId, visible: bool) -> EngineResult {
        let Some(mut object) = handles::get::<Object>(id) else { return Ok(()) };
        let was_visible = widgets::is_visible(&object)?;
        self.touching(|| {
            object.set("visible", &visible.to_variant());
            match handles::get::<Node>(id) {
                Some(node) if visible => self.presentation.menus.shown(node, was_visible),
                Some(node) => self.presentation.menus.hidden(node.instance_id()),
                None => {}
            }
        });
        Ok(())
    }

    fn display(&self, widget: ObjectId, value: &Value, text: &str) -> EngineResult {
        self.touching(|| handles::get(widget).map_or(Ok(()), |widget| widgets::display(widget, value, text)))
    }

    fn animate(&self, host: ObjectId, clip: Option<&Text>) -> EngineResult {
        self.touching(|| handles::get(host).map_or(Ok(()), |host| animation::animate(host, clip)))
    }

    fn play_sound(&self, host: Option<ObjectId>, sound: &Value) -> EngineResult {
        self.touching(|| self.play(host, sound))
    }

    fn stop_sound(&self, host: Option<ObjectId>, sound: &Value) -> EngineResult {
        self.touching(|| self.stop(host, sound))
    }

    fn follow(&self, node: Option<ObjectId>) -> EngineResult {
        match node.map(handles::get) {
            Some(None) => Ok(()),
            target => self.presentation.cameras.borrow_mut().follow(target.flatten()),
        }
    }

    fn shake(&self, strength: f64, seconds: f64) -> EngineResult {
        self.presentation.cameras.borrow_mut().shake(&self.root.clone().cast(), strength, seconds)
    }
}
