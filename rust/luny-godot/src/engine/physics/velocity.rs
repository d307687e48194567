//! The velocity of characters and rigid bodies.
//!
//! A rigid body's node learns of impulses only after the next step, so its velocity is read from the server.

use glam::Vec3;
use luny_core::ObjectId;
use luny_core::engine::{EngineError, EngineResult};

use super::calls::STATE_LINEAR_VELOCITY;
use super::dimension::Dimension;
use super::world::World;

impl<W: World> Dimension<W> {
    /// `None` for what is neither a character nor a rigid body.
    #[inline]
    pub fn velocity(&self, body: ObjectId) -> Option<Vec3> {
        let (calls, body) = (&self.calls, self.calls.live(body)?);
        if let Some(velocity) = calls.velocity.call(body, ()) {
            return Some(W::widen(velocity));
        }
        if calls.is_frozen.call(body, ())? {
            return calls.linear_velocity.call(body, ()).map(W::widen);
        }
        let velocity =
            calls.body_state.call(calls.server, (&calls.rid.call(body, ())?, &STATE_LINEAR_VELOCITY))?;
        velocity.try_to().ok().map(W::widen)
    }

    #[inline]
    pub fn set_velocity(&self, body: ObjectId, velocity: Vec3) -> Option<()> {
        let (velocity, body) = (W::narrow(velocity), self.calls.live(body)?);
        let set_rigid = || self.calls.set_linear_velocity.call(body, (&velocity,));
        self.calls.set_velocity.call(body, (&velocity,)).or_else(set_rigid)
    }

    /// Changes the velocity itself, because the server has no mass for a body before that one's first step.
    pub fn impulse(&self, body: ObjectId, impulse: Vec3) -> Option<EngineResult> {
        let mass = self.calls.mass.call(body, ()).unwrap_or(1.0);
        let velocity = self.velocity(body)? + impulse / mass as f32;
        if !velocity.is_finite() {
            return Some(Err(EngineError::new("the impulse would make the velocity infinite")));
        }
        self.set_velocity(body, velocity).map(Ok)
    }
}
