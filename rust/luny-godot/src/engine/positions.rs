//! The world positions that many scripts ask for, such as a player's, and the frame of a crowd's parent.
//!
//! Each holds until its node or one above it moves, or the revision of the change log ends. The position of the host
//! that was asked about last holds until anything moves.

use std::cell::Cell;

use glam::Vec3;
use luny_core::engine::HostId;
use luny_core::{ObjectId, Point};

use super::GodotEngine;
use super::frames::Frame;
use super::live::{Family, LiveNode, Placed};
use super::raw::ObjectPointer;
use super::records::Record;

const SLOTS: usize = 256;
/// Watching the nodes above one costs about as much as asking Godot this often.
const WORTH_KEEPING: u8 = 3;

/// A node whose moves matter.
#[derive(Clone, Copy)]
struct Watched {
    id: ObjectId,
    stamp: u64,
    position: Option<Point>,
    /// Whether something else that is kept depends on it.
    is_carrier: bool,
}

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
    /// How often a carrier has moved.
    carrier_moves: Cell<u64>,
    /// How often anything has moved.
    moves: Cell<u64>,
    /// How often something has moved that may have run the game's code, while nobody followed the change log.
    unchecked_moves: Cell<u64>,
    /// The host whose local position is kept, and the count of epochs and moves.
    latest_host: Cell<(HostId, u64)>,
    latest_position: Cell<Vec3>,
    watched: Box<[Cell<Watched>; SLOTS]>,
    demands: Box<[Cell<Demand>; SLOTS]>,
    /// The parent whose frame is kept, and the stamp.
    framed: Cell<Option<(ObjectPointer, u64)>>,
    frame: Cell<Frame>,
    is_world_frame: Cell<bool>,
    frame_demand: Cell<Demand>,
}

impl Default for Positions {
    fn default() -> Self {
        let vacant = Watched { id: ObjectId(0), stamp: u64::MAX, position: None, is_carrier: false };
        Self {
            carrier_moves: Cell::new(0),
            moves: Cell::new(0),
            unchecked_moves: Cell::new(0),
            latest_host: Cell::new((HostId(0), u64::MAX)),
            latest_position: Cell::default(),
            watched: Box::new(std::array::from_fn(|_| Cell::new(vacant))),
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
        self.log.epoch() + self.positions.carrier_moves.get()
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
    pub(super) fn host_position(&self, host: HostId, node: Placed) -> Point {
        let Positions { moves, latest_host, latest_position, .. } = &self.positions;
        let key = (host, self.log.epoch() + moves.get());
        if latest_host.replace(key) == key {
            let kept = latest_position.get();
            return if node.family() == Family::Node3D {
                Point::Solid(kept)
            } else {
                Point::Flat(kept.truncate())
            };
        }
        let position = self.transforms.position(node);
        latest_position.set(match position {
            Point::Flat(position) => position.extend(0.0),
            Point::Solid(position) => position,
        });
        position
    }

    /// The transform of `id` has changed, and that was not [heard](Self::is_move_heard).
    #[inline(always)]
    pub(super) fn note_move(&self, id: ObjectId) {
        self.positions.moves.update(|moves| moves + 1);
        if self.log.stake() == 0 {
            return self.positions.unchecked_moves.update(|moves| moves + 1);
        }
        self.log.note_move(id);
        let slot = &self.positions.watched[id.slot_among(SLOTS)];
        let watched = slot.get();
        if watched.id == id && watched.stamp == self.stamp() {
            slot.set(Watched { position: None, ..watched });
            self.positions.carrier_moves.update(|moves| moves + u64::from(watched.is_carrier));
        }
    }

    #[inline(always)]
    pub(super) fn kept_position(&self, id: ObjectId) -> Option<Point> {
        let watched = self.positions.watched[id.slot_among(SLOTS)].get();
        if watched.id == id && watched.stamp == self.stamp() { watched.position } else { None }
    }

    /// Keeps the world position that Godot has given for a node in the tree, if it is in demand.
    #[inline(always)]
    pub(super) fn offer_position(&self, id: ObjectId, node: LiveNode, position: Point) {
        if Demand::note(&self.positions.demands[id.slot_among(SLOTS)], id.0, self.stamp())
            && self.nodes.parent(node).is_none_or(|parent| self.watch_carriers(parent))
        {
            self.watch(id, |watched| watched.position = Some(position));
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
        carriers.all(|node| self.watch(node.id(), |watched| watched.is_carrier = true))
    }

    fn watch(&self, id: ObjectId, change: impl FnOnce(&mut Watched)) -> bool {
        let (slot, stamp) = (&self.positions.watched[id.slot_among(SLOTS)], self.stamp());
        let mut watched = slot.get();
        if watched.stamp != stamp {
            watched = Watched { id, stamp, position: None, is_carrier: false };
            self.log.follow(0);
        }
        if watched.id == id {
            change(&mut watched);
            slot.set(watched);
        }
        watched.id == id
    }
}
