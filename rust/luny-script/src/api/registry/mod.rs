//! The table of (receiver kind, name) through which text reaches the typed builders.
//!
//! [`blocks!`](crate::blocks) defines a Rust method and its [`Entry`] at once, so the parser, completion,
//! the reference page and the Rust API cannot disagree. Each builder type is a [`BlockKind`], so a chain whose
//! calls are out of order fails in text for the same reason that it does not compile in Rust.

mod block;
mod entry;
mod macros;
mod operators;
mod table;

use std::any::TypeId;

pub use block::Block;
pub use entry::{Arity, Entry, INDEX, Param, Parameter, Supply};
use luny_ir::Span;
#[doc(hidden)]
pub use table::{Conversion, Section};
pub use table::{ancestry, entries, find, members};

/// The type of a block, as text sees it.
#[derive(Debug)]
pub struct BlockKind {
    /// The Rust type.
    pub id: TypeId,
    /// The Rust type's name.
    pub name: &'static str,
    /// What it is, with its article: "a timer without its unit".
    pub description: &'static str,
    /// For an unfinished chain, an example of the whole form. Otherwise empty.
    pub form: &'static str,
}

impl PartialEq for BlockKind {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

impl BlockKind {
    /// Whether a block of this kind can stand where a `T` is expected.
    pub fn is<T: Typed>(&'static self) -> bool {
        ancestry(self).any(|kind| kind == T::KIND)
    }
}

/// A builder type that text can hold. [`kinds!`](crate::kinds) implements it.
pub trait Typed: Clone + Send + Sync + 'static {
    /// Its kind.
    const KIND: &'static BlockKind;

    /// The same block, written at `span`.
    #[must_use]
    fn at(self, _span: Span) -> Self {
        self
    }

    /// The same block, which a dump calls `name` unless it has a name already.
    #[must_use]
    fn named(self, _name: &'static str) -> Self {
        self
    }
}
