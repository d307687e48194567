//! What a game written in Rust needs: every block, and the means to add blocks, modules and node classes.

pub use luny_blocks::*;
pub use luny_core::module::{
    AppEvent, Context, Dependencies, Dependency, Module, ModuleInfo, ModuleResult, Version,
};
pub use luny_core::{Color, ObjectId, Text, Value, Vec2, Vec3, register_module};
pub use luny_script::{
    Action, Actions, Expr, Fault, Name, Optional, Outcome, Place, Run, Script, Statement, Task, Tasks,
    Values, Variable, blocks, namespace, script,
};

pub use crate::node_class;
