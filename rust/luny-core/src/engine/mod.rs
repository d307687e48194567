//! What Luny needs from a game engine.
//!
//! Every method takes `&self`, and many can run the game's own code, which may call back into Luny
//! and into the engine. So an implementation holds no borrow or lock across such a call.
//!
//! A handle may be stale at any time. A read through it gives nothing, a write does nothing, and
//! neither is an error.

mod objects;
mod services;
mod space;
mod tree;

pub use objects::{Behaviours, Connection, Lifecycle, Objects, Presence};
pub use services::{InputMap, Presentation, Storage};
pub use space::{Contact, Physics, Rotation, Shift, Space, Target, Transforms};
pub use tree::{Spawn, Tree};

/// A whole engine. Implementing all the parts implements this.
pub trait Engine:
    Objects + Behaviours + Tree + Transforms + Physics + Presentation + InputMap + Storage
{
}

impl<T> Engine for T where
    T: Objects + Behaviours + Tree + Transforms + Physics + Presentation + InputMap + Storage
{
}

/// The engine's own small index for one behaviour node and the host it is attached to.
///
/// It lets the engine reach the host without looking it up. Luny stops using an index when the
/// behaviour is destroyed, even in the handler that is still running, so the engine may reuse it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct HostId(pub u32);

/// Why the engine refused something, in words for the author of the script.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct EngineError(String);

impl EngineError {
    /// An error with a message that starts in lower case and has no full stop.
    pub fn new(message: impl Into<String>) -> Self {
        Self(message.into())
    }
}

/// The outcome of a request to the engine.
pub type EngineResult<T = ()> = Result<T, EngineError>;
