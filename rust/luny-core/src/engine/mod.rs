//! What Luny needs from a game engine.
//!
//! Every method takes `&self`, and many can run the game's own code, which may call back into Luny
//! and into the engine. So an implementation holds no borrow or lock across such a call.
//!
//! A handle may be stale at any time. A read through it gives nothing, a write does nothing, and
//! neither is an error.

mod built_ins;
mod change_log;
mod kept_positions;
mod mouse;
mod navigation;
mod objects;
mod services;
mod space;
mod stored;
mod tree;

pub use crate::error::{EngineError, EngineResult};
pub use built_ins::{BuiltIns, EngineFunction};
pub use change_log::ChangeLog;
pub use kept_positions::KeptPositions;
pub use mouse::{Mouse, MouseMotion, Picked};
pub use navigation::{MapState, Navigation, Walker, WallContact};
pub use objects::{Behaviours, Connection, Lifecycle, Objects, Presence};
pub use services::{InputMap, Presentation, SceneRole, Scenes, Storage};
pub use space::{Contact, MoveError, Physics, Rotation, Space, Target, Transforms, approach};
pub use stored::Stored;
pub use tree::{Spawn, Tree};

/// A whole engine. Implementing all the parts implements this.
pub trait Engine:
    Objects
    + BuiltIns
    + Behaviours
    + Tree
    + Scenes
    + Transforms
    + Physics
    + Presentation
    + InputMap
    + Mouse
    + Navigation
    + Storage
{
}

impl<T> Engine for T where
    T: Objects
        + BuiltIns
        + Behaviours
        + Tree
        + Scenes
        + Transforms
        + Physics
        + Presentation
        + InputMap
        + Mouse
        + Navigation
        + Storage
{
}

/// The engine's own small index for one behaviour node and the host it is attached to.
///
/// It lets the engine reach the host without looking it up. Luny stops using an index when the
/// behaviour is destroyed, even in the handler that is still running, so the engine may reuse it.
// As wide as an `ObjectId`, so that a `Target` is passed in registers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct HostId(pub usize);
