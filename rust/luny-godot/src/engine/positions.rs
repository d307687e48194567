//! Decides which positions are worth keeping, such as a player's, and keeps the frame of a crowd's parent.

use std::cell::Cell;

use luny_core::engine::{HostId, Space, Target};
use luny_core::{ObjectId, Point};

use super::GodotEngine;
use super::frames::Frame;
use super::live::{LiveNode, Placed};
use super::raw::ObjectPointer;
use super::records::Record;

const SLOTS: usize = 256;
/// Watching the nodes above one costs about as much as asking Godot this often.
const WORTH_KEEPING: u8 = 3;

/// How often something has been asked for under one stamp.
#[derive(Clone, Copy, Default)]
struct Demand {
    key: u64,
    stamp: u64,
    count: u8,
}

impl Demand {
    /// Counts a request for `key`, and returns whether it is the one that makes the answer worth keeping.
    #[inline(always)]
    fn note(cell: &Cell<Self>, key: u64, stamp: u64) -> bool {
        let old = cell.get();
        let count = if (old.key, old.stamp) == (key, stamp) { old.count.saturating_add(1) } else { 1 };
        cell.set(Self { key, stamp, count });
        count == WORTH_KEEPING
    }
}

pub(super) struct Positions {
    /// How often something has moved that may have run the game's code, while nobody followed the change log.
    unchecked_moves: Cell<u64>,
    demands: Box<[Cell<Demand>; SLOTS]>,
    /// The parent whose frame is kept, and the stamp.
    framed: Cell<Option<(ObjectPointer, u64)>>,
    frame: Cell<Frame>,
    is_world_frame: Cell<bool>,
    frame_demand: Cell<Demand>,
}

impl Default for Positions {
    fn default() -> Self {
        Self {
            unchecked_moves: Cell::new(0),
            demands: Box::new(std::array::from_fn(|_| Cell::default())),
            framed: Cell::new(None),
            frame: Cell::new(Frame::World),
            is_world_frame: Cell::new(true),
            frame_demand: Cell::default(),
        }
    }
}

impl GodotEngine {
    /// It changes whenever all that is kept must be forgotten.
    #[inline(always)]
    fn stamp(&self) -> u64 {
        self.log.positions().stamp()
    }

    /// It changes whenever the game's code may have run.
    #[inline(always)]
    pub(super) fn quiet_stamp(&self) -> u64 {
        self.log.epoch() + self.positions.unchecked_moves.get()
    }

    /// It changes whenever a node may have been freed or destroyed. That is known only while the log is followed.
    #[inline(always)]
    pub(super) fn presence_stamp(&self) -> Option<u64> {
        (self.log.stake() > 0).then(|| (self.log.epoch() << 20) + self.log.regrouping_count() as u64)
    }

    /// Whether moving `node` must end the revision. Godot is asked only if something is at stake.
    #[inline(always)]
    pub(super) fn is_move_heard(&self, node: Placed) -> bool {
        let is_unheard = |record: &Record| {
            record.moves_unheard.holds(self.log.epoch(), || !self.transforms.reacts_to_moves(node))
        };
        self.log.stake() > 0 && !self.records.get(node.id()).is_some_and(is_unheard)
    }

    /// The local position of a host in the tree that is no `Control`.
    #[inline(always)]
    pub(super) fn host_position(&self, host: HostId, node: Placed, is_also_in_world: bool) -> Point {
        let kept = self.log.positions();
        let position = kept.get(Target::Host(host), Space::Local);
        let position = position.unwrap_or_else(
            #[inline(always)]
            || self.transforms.position(node),
        );
        kept.keep_host(host, position, is_also_in_world);
        position
    }

    /// Writes the local position of such a host, and keeps it if nothing can have reacted.
    #[inline(always)]
    pub(super) fn place_host(&self, host: HostId, node: Placed, position: Point, is_also_in_world: bool) {
        let (epoch, is_followed) = (self.log.epoch(), self.log.stake() > 0);
        self.write(
            node,
            #[inline(always)]
            move || self.transforms.set_position(node, position),
        );
        if is_followed && self.log.epoch() == epoch && !node.is_collider() {
            self.log.positions().keep_host(host, position, is_also_in_world);
        }
    }

    /// The transform of `id` has changed, and that was not [heard](Self::is_move_heard).
    #[inline(always)]
    pub(super) fn note_move(&self, id: ObjectId) {
        if self.log.stake() == 0 {
            self.positions.unchecked_moves.update(|moves| moves + 1);
        }
        self.log.note_move(id);
    }

    /// Keeps the world position that Godot has given for a node in the tree, if it is in demand.
    #[inline(always)]
    pub(super) fn offer_position(&self, id: ObjectId, node: LiveNode, position: Point) {
        if Demand::note(&self.positions.demands[id.slot_among(SLOTS)], id.0, self.stamp())
            && self.nodes.parent(node).is_none_or(|parent| self.watch_carriers(parent))
        {
            self.log.follow(0);
            self.log.positions().keep(id, position);
        }
    }

    /// Whether the frame of `parent` is kept, and is the world's own.
    #[inline(always)]
    pub(super) fn has_world_frame(&self, parent: LiveNode) -> bool {
        self.positions.framed.get() == Some((parent.pointer(), self.stamp()))
            && self.positions.is_world_frame.get()
    }

    /// The frame that a `parent` in the tree gives its children, if it is kept or in demand. `read` asks Godot.
    #[inline(always)]
    pub(super) fn kept_frame(&self, parent: LiveNode, read: impl FnOnce() -> Frame) -> Option<&Cell<Frame>> {
        let (positions, key) = (&self.positions, Some((parent.pointer(), self.stamp())));
        if positions.framed.get() != key {
            let address = parent.pointer().addr().get() as u64;
            if !(Demand::note(&positions.frame_demand, address, self.stamp()) && self.watch_carriers(parent))
            {
                return None;
            }
            let frame = read().simplified();
            positions.is_world_frame.set(matches!(frame, Frame::World));
            positions.frame.set(frame);
            positions.framed.set(key);
        }
        Some(&positions.frame)
    }

    /// Watches `lowest` and the nodes above it, and returns whether there was room.
    #[inline(never)]
    fn watch_carriers(&self, lowest: LiveNode) -> bool {
        let mut carriers = std::iter::successors(Some(lowest), |node| self.nodes.parent(*node));
        carriers.all(|node| {
            self.log.follow(0);
            self.log.positions().watch_carrier(node.id())
        })
    }
}
