use std::cell::Cell;

use glam::Vec2;

use super::{EngineError, EngineResult};
use crate::beat::Beat;
use crate::{ObjectId, Point, Value};

/// What the pointer is on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Picked {
    /// The collision object.
    pub object: ObjectId,
    /// Where in the world.
    pub point: Point,
}

/// The pointer, as the viewport of `host` sees it. An engine without one leaves the methods as they are.
#[allow(unused_variables)]
pub trait Mouse {
    /// Its place in the host's 2D world.
    fn mouse_position(&self, host: ObjectId) -> Option<Vec2> {
        self.mouse_screen_position(host)
    }

    /// Its place in the viewport.
    fn mouse_screen_position(&self, host: ObjectId) -> Option<Vec2> {
        None
    }

    /// How far it has moved in the viewport for this frame or step.
    fn mouse_delta(&self, host: ObjectId) -> Vec2 {
        Vec2::ZERO
    }

    /// The foremost body or area under it that is on one of `layers`.
    fn pick(&self, host: ObjectId, layers: u32) -> EngineResult<Option<Picked>> {
        Ok(None)
    }

    /// Acts as if it had moved to a point of the viewport, or to where an object or a 3D point shows, and perhaps
    /// clicked there.
    fn simulate_mouse(&self, host: ObjectId, to: &Value, clicks: bool) -> EngineResult {
        Err(EngineError::new("this engine has no mouse"))
    }
}

/// Adds up the pointer's motion, so that frames and physics steps each see all of it exactly once.
#[derive(Default)]
pub struct MouseMotion {
    /// By beat.
    unseen: [Cell<Vec2>; 2],
    current: Cell<Vec2>,
}

impl MouseMotion {
    /// The pointer has moved.
    pub fn add(&self, motion: Vec2) {
        self.unseen.iter().for_each(|unseen| unseen.set(unseen.get() + motion));
    }

    /// The motion that each beat has yet to see, for a saved game.
    pub fn unseen(&self) -> [Vec2; 2] {
        self.unseen.each_ref().map(Cell::get)
    }

    /// Makes what [`unseen`](Self::unseen) gave true again.
    pub fn set_unseen(&self, motions: [Vec2; 2]) {
        self.unseen.iter().zip(motions).for_each(|(unseen, motion)| unseen.set(motion));
    }

    /// A frame or a step begins.
    pub fn begin(&self, beat: Beat) {
        self.current.set(self.unseen[beat as usize].take());
    }

    /// The motion of the frame or step that began last.
    pub fn current(&self) -> Vec2 {
        self.current.get()
    }
}
