//! What lists and maps have in common.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::rc::{Rc, Weak};

use super::entries::Entries;
use super::{List, Map, Value};

/// The most items that one list or map holds.
pub const MOST_ITEMS: usize = 1_000_000;
/// The most lists and maps that are inside one another.
pub const DEEPEST: u8 = 128;

/// Why a list or map refused a change. It is then as it was.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum CollectionError {
    /// It would pass [`MOST_ITEMS`].
    #[error("a list or map cannot hold more than the limit of 1,000,000 items")]
    Full,
    /// It would pass [`DEEPEST`].
    #[error("lists and maps cannot be inside one another deeper than the limit of 128")]
    TooDeep,
    /// It would contain itself.
    #[error("a list or map cannot be put inside itself")]
    InsideItself,
    /// It is a constant, or has been made read-only.
    #[error(
        "this list or map is read-only; to change it, keep it in a `let`, or take a copy with `.duplicate(true)`"
    )]
    ReadOnly,
    /// This cannot be a key.
    #[error("a map's key is a number, string, bool, vector or object, and cannot be {0}")]
    Key(String),
}

pub(super) type Changed<T = ()> = Result<T, CollectionError>;

pub(super) struct Header {
    /// Greater than that of every collection that holds this one. See `nesting`.
    pub level: Cell<u8>,
    pub is_read_only: Cell<bool>,
    /// Whether it has ever held a list or map. If not, no walk needs to look inside.
    pub is_parent: Cell<bool>,
    /// What loops go over, until the next change.
    pub frozen: Cell<Option<List>>,
}

pub(super) struct Shared<T> {
    pub header: Header,
    /// Never borrowed while a value is dropped or described, since that can run the game's code.
    pub contents: RefCell<T>,
}

impl<T> Shared<T> {
    #[inline]
    pub fn new(contents: T) -> Self {
        let (is_read_only, is_parent, frozen) = (Cell::new(false), Cell::new(false), Cell::new(None));
        Self {
            header: Header { level: Cell::new(1), is_read_only, is_parent, frozen },
            contents: contents.into(),
        }
    }
}

impl Header {
    #[inline]
    pub fn check_writable(&self) -> Changed {
        if self.is_read_only.get() { Err(CollectionError::ReadOnly) } else { Ok(()) }
    }

    /// Whether a number may take the place of another with nothing more to do.
    #[inline]
    pub fn takes_plain_changes(&self) -> bool {
        let frozen = self.frozen.take();
        let is_frozen = frozen.is_some();
        // It has just been taken, so there is nothing to drop.
        std::mem::forget(self.frozen.replace(frozen));
        !is_frozen && !self.is_read_only.get()
    }

    #[inline]
    pub fn frozen_or(&self, make: impl FnOnce() -> List) -> List {
        let frozen = self.frozen.take().unwrap_or_else(make);
        self.frozen.set(Some(frozen.clone()));
        frozen
    }
}

/// A reference to a list or map that does not keep it alive.
pub struct WeakCollection(WeakKind);

enum WeakKind {
    List(Weak<Shared<VecDeque<Value>>>),
    Map(Weak<Shared<Entries>>),
}

impl WeakCollection {
    /// The list or map, if something still holds it.
    pub fn upgrade(&self) -> Option<Value> {
        match &self.0 {
            WeakKind::List(list) => list.upgrade().map(|list| Value::List(List(list))),
            WeakKind::Map(map) => map.upgrade().map(|map| Value::Map(Map(map))),
        }
    }

    /// How many values refer to it.
    pub fn holders(&self) -> usize {
        match &self.0 {
            WeakKind::List(list) => list.strong_count(),
            WeakKind::Map(map) => map.strong_count(),
        }
    }
}

impl Value {
    /// For a list or a map, a reference that does not keep it alive.
    pub fn downgrade(&self) -> Option<WeakCollection> {
        match self {
            Self::List(list) => Some(WeakCollection(WeakKind::List(Rc::downgrade(&list.0)))),
            Self::Map(map) => Some(WeakCollection(WeakKind::Map(Rc::downgrade(&map.0)))),
            _ => None,
        }
    }

    /// Lets go of what [`List::frozen`] has kept, which counts as a holder of the items.
    pub fn drop_frozen_items(&self) {
        self.header().inspect(|header| drop(header.frozen.take()));
    }

    /// Whether it is a list or a map. The engine's collections are neither.
    #[inline]
    pub fn is_collection(&self) -> bool {
        matches!(self, Self::List(_) | Self::Map(_))
    }

    /// Whether dropping it surely runs none of the game's code.
    #[inline]
    pub(super) fn is_plain(&self) -> bool {
        !matches!(self, Self::List(_) | Self::Map(_) | Self::Foreign(_))
    }

    /// Whether it is a list or a map that refuses changes.
    pub fn is_read_only(&self) -> bool {
        self.header().is_some_and(|header| header.is_read_only.get())
    }

    /// Whether [`List::frozen`] or [`Map::keys`](super::Map::keys) would copy nothing.
    pub fn has_frozen_items(&self) -> bool {
        self.header().is_some_and(|header| {
            let frozen = header.frozen.take();
            let is_there = frozen.is_some() || matches!(self, Self::List(list) if list.is_read_only());
            header.frozen.set(frozen);
            is_there
        })
    }

    /// For a list or a map, a number that no other has while this one lives.
    pub fn identity(&self) -> Option<usize> {
        self.header().map(|header| std::ptr::from_ref(header).addr())
    }

    #[inline]
    pub(super) fn header(&self) -> Option<&Header> {
        match self {
            Self::List(list) => Some(&list.0.header),
            Self::Map(map) => Some(&map.0.header),
            _ => None,
        }
    }

    pub(super) fn try_children<E>(&self, visit: impl FnMut(&Self) -> Result<(), E>) -> Result<(), E> {
        match self {
            _ if self.header().is_none_or(|header| !header.is_parent.get()) => Ok(()),
            Self::List(list) => list.items().iter().filter(|item| item.is_collection()).try_for_each(visit),
            Self::Map(map) => {
                let entries = map.0.contents.borrow();
                entries
                    .iter()
                    .map(|(_, value)| value)
                    .filter(|value| value.is_collection())
                    .try_for_each(visit)
            }
            _ => Ok(()),
        }
    }

    /// Visits the lists and maps that are directly in this one. `visit` must not change it.
    pub fn for_children(&self, mut visit: impl FnMut(&Self)) {
        let Ok(()) = self.try_children(|child| {
            visit(child);
            Ok::<_, std::convert::Infallible>(())
        });
    }
}
