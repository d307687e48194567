//! What text writes with Godot's own names: members after a dot, global functions and types.
//!
//! The build has checked what it can. These blocks find out at run time whether they have an object, a behaviour, a
//! list, a map or one of the engine's values before them.

mod by_name;
mod functions;
mod members;
mod methods;
mod own_methods;
mod placement;
mod types;

pub use crate::members::item_of_place;
pub use functions::{engine_function, own_function, own_functions, singleton};
pub use members::{dot, dot_of_place};
pub use methods::method;
pub use placement::of_host;
pub use types::{checked, is_of_type, is_within};
