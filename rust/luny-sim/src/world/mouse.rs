//! A pointer over a world without cameras.

use std::cell::Cell;

use luny_core::engine::{EngineResult, Mouse, MouseMotion, Objects, Picked, Space, Target, Transforms};
use luny_core::{ObjectId, Value, Vec2};

use super::{World, refuse};
use crate::Kind;
use crate::kind::Dimension;

#[derive(Default)]
pub(crate) struct MouseState {
    position: Cell<Vec2>,
    pub motion: MouseMotion,
}

impl MouseState {
    pub fn move_to(&self, to: Vec2) {
        self.motion.add(to - self.position.replace(to));
    }
}

impl Mouse for World {
    fn mouse_screen_position(&self, _host: ObjectId) -> Option<Vec2> {
        Some(self.mouse.position.get())
    }

    fn mouse_delta(&self, _host: ObjectId) -> Vec2 {
        self.mouse.motion.current()
    }

    fn pick(&self, host: ObjectId, layers: u32) -> EngineResult<Option<Picked>> {
        Ok(self.ball_at(self.dimension(host).unwrap_or(Dimension::Flat), self.mouse.position.get(), layers))
    }

    /// A click only presses a button that it is given, and does so at once.
    fn simulate_mouse(&self, _host: ObjectId, to: &Value, clicks: bool) -> EngineResult {
        let object = to.as_object();
        let position = || self.position(Target::Object(object?), Space::World);
        let Some(point) = to.as_point().or_else(position).map(|point| point.solid()) else {
            return refuse("this node has no place on the screen");
        };
        self.mouse.move_to(Vec2::new(point.x, point.z));
        match object.filter(|node| clicks && self.is(*node, |data| data.kind == Kind::Button)) {
            Some(button) => self.emit_signal(button, &"pressed".into(), &[]),
            None => Ok(()),
        }
    }
}
