//! The module that steps every behaviour.
//!
//! Re-entry is ordinary here: any call into a block or the engine may come back in through any public method.
//! So all state is in cells, no borrow is held across such a call, and lists are walked by index.

mod behaviour;
mod clocks;
mod delivery;
mod edit;
mod game;
mod globals;
mod group;
mod input;
mod inspect;
mod instance;
mod lifecycle;
mod module;
mod phase;
mod sleepers;
mod stock;

pub use behaviour::{Behaviour, Setup};
pub use delivery::GameEvent;
pub(crate) use delivery::{Message, Notice};
pub(crate) use game::Game;
pub(crate) use globals::{Global, Globals};
pub(crate) use input::Binding;
pub use inspect::ScriptTime;
pub(crate) use instance::{Flags, Instance};
pub use lifecycle::Activity;
pub use module::ScriptRunner;
pub(crate) use stock::Stock;
