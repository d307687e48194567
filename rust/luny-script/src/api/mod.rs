//! The builders: how Rust makes blocks. Text reaches them through the `registry`.

/// Makes a block that has a `span` and a `name` a kind.
macro_rules! located_kind {
    ($block:ident: $description:literal) => {
        impl $crate::api::registry::Typed for $block {
            const KIND: &'static $crate::api::registry::BlockKind = &$crate::api::registry::BlockKind {
                id: std::any::TypeId::of::<$block>(),
                name: stringify!($block),
                description: $description,
                form: "",
            };

            fn at(self, span: luny_ir::Span) -> Self {
                Self { span, ..self }
            }

            fn named(self, name: &'static str) -> Self {
                if self.name.is_empty() { Self { name, ..self } } else { self }
            }
        }

        impl From<&$block> for $block {
            fn from(block: &$block) -> Self {
                block.clone()
            }
        }
    };
}

mod action;
mod bodies;
mod expr;
mod operators;
mod params;
mod place;
pub mod registry;
mod statement;
mod task;
mod variable;

pub use params::{Actions, Optional, Tasks, Values};
pub use place::Place;
pub use variable::Variable;
