//! World positions that need not be asked of Godot again: that of the host that just moved, its parent's, and those of the few
//! nodes that many behaviours look at, such as the player.
//!
//! Only values and addresses to compare are kept, never a pointer to follow. All of it holds for one revision.

use std::cell::{Cell, RefCell};

use glam::Affine2;
use godot::prelude::*;
use luny_core::engine::HostId;
use luny_core::{ObjectId, Point};

use super::binds::{Binds, Placed};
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
    frame: Cell<Frame>,
    /// The address of the node that `frame` was last asked for.
    framed: Cell<usize>,
    /// The revision in which `frame` holds. Any move ends that, except that of a node in the frame.
    frame_holds_in: Cell<Option<u64>>,
}

/// The space of the latest 2D host, which its siblings share.
#[derive(Clone, Copy, Default)]
pub(super) struct Frame {
    parent: usize,
    pub to_world: Affine2,
    /// Not finite for a parent of zero scale.
    pub to_local: Affine2,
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
        self.frame_holds_in.set(None);
        let (_, carriers) = &mut *self.carriers.borrow_mut();
        if carriers.iter().any(|carrier| *carrier == node.address()) {
            carriers.clear();
            self.entries.iter().for_each(|entry| entry.set(None));
        }
    }

    /// The space that the position of a `Node2D` in the tree is in. Godot would work it out for every read and write.
    #[inline(always)]
    pub fn frame(&self, binds: &Binds, node: Placed, revision: u64) -> Frame {
        let known =
            (self.frame_holds_in.replace(Some(revision)) == Some(revision)).then(|| self.frame.get().parent);
        if self.framed.replace(node.address()) != node.address() || known.is_none() {
            self.find_frame(binds, node, known);
        }
        self.frame.get()
    }

    #[inline(always)]
    fn find_frame(&self, binds: &Binds, node: Placed, known: Option<usize>) {
        if let (parent, Some(to_world)) = binds.frame_in_2d(node, known) {
            let to_local =
                if to_world.matrix2.determinant().is_normal() { to_world.inverse() } else { Affine2::NAN };
            self.frame.set(Frame { parent, to_world, to_local });
        }
    }

    /// The node that just moved is in the latest frame, which therefore has not moved.
    #[inline]
    pub fn keep_frame(&self, revision: u64) {
        self.frame_holds_in.set(Some(revision));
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
