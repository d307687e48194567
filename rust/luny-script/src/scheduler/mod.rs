//! The module that steps every behaviour: phases, the lifecycle, events and live edits.

mod behaviour;
mod calls;
mod control;
mod delivery;
mod early_events;
mod edit;
mod first_values;
mod games;
mod input;
mod inspect;
mod lifecycle;
mod messages;
mod module;
mod phase;
mod pool;
mod prefetch;
mod programs;
mod saves;
mod variables;

pub use behaviour::{Behaviour, Setup};
pub use inspect::{Change, ScriptTime};
pub use module::ScriptRunner;
pub use variables::VariableOf;
