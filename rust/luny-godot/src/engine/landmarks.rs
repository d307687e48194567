//! World positions that need not be asked of Godot again: that of the host that just moved, and those of the few
//! nodes that many behaviours look at, such as the player.
//!
//! Only values and addresses to compare are kept, never a pointer to follow. All of it holds for one revision.

use std::cell::{Cell, RefCell};

use godot::prelude::*;
use luny_core::engine::HostId;
use luny_core::{ObjectId, Point};

use super::binds::Placed;
use super::{ancestry, handles};

const ENTRIES: usize = 8;
/// Finding a node's ancestors costs about as much as this many reads of its position.
const ASKS_BEFORE_KEEPING: u32 = 8;

#[derive(Clone, Copy)]
struct Entry {
    object: ObjectId,
    revision: u64,
    asks: u32,
    position: Option<Point>,
}

#[derive(Default)]
pub(super) struct Landmarks {
    entries: [Cell<Option<Entry>>; ENTRIES],
    /// The addresses of the kept nodes and their ancestors, whose moving moves them, and the revision of that list.
    carriers: RefCell<(u64, Vec<usize>)>,
    just_moved: Cell<Option<(HostId, u64, Point)>>,
}

impl Landmarks {
    /// The world position of `object`, which `read` asks Godot for.
    #[inline]
    pub fn position(
        &self,
        object: ObjectId,
        revision: u64,
        read: impl FnOnce() -> Option<Point>,
    ) -> Option<Point> {
        // The low bits of an id count up with the objects made, which come in scenes of a regular size.
        let cell = &self.entries[(object.0.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32) as usize % ENTRIES];
        let asks = match cell.get().filter(|entry| entry.revision == revision) {
            Some(Entry { object: known, position: Some(position), .. }) if known == object => {
                return Some(position);
            }
            Some(Entry { position: Some(_), .. }) => return read(),
            Some(entry) if entry.object == object => entry.asks + 1,
            _ => 1,
        };
        let position = read();
        let kept = position.filter(|_| asks >= ASKS_BEFORE_KEEPING).inspect(|_| self.watch(object, revision));
        cell.set(Some(Entry { object, revision, asks, position: kept }));
        position
    }

    #[cold]
    fn watch(&self, object: ObjectId, revision: u64) {
        let (listed_in, carriers) = &mut *self.carriers.borrow_mut();
        if std::mem::replace(listed_in, revision) != revision {
            carriers.clear();
        }
        carriers.extend(
            handles::get::<Node>(object).into_iter().flat_map(ancestry).map(|node| node.obj_sys().addr()),
        );
    }

    /// The transform of `node` is about to change.
    #[inline]
    pub fn forget(&self, node: Placed) {
        self.just_moved.set(None);
        let (_, carriers) = &mut *self.carriers.borrow_mut();
        if carriers.iter().any(|carrier| *carrier == node.address()) {
            carriers.clear();
            self.entries.iter().for_each(|entry| entry.set(None));
        }
    }

    #[inline]
    pub fn note_move(&self, host: HostId, revision: u64, position: Point) {
        self.just_moved.set(Some((host, revision, position)));
    }

    #[inline]
    pub fn after_move(&self, host: HostId, revision: u64) -> Option<Point> {
        self.just_moved
            .get()
            .filter(|(moved, then, _)| (*moved, *then) == (host, revision))
            .map(|(.., position)| position)
    }
}
