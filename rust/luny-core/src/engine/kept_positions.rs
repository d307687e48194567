use std::cell::Cell;

use glam::Vec3;

use super::{HostId, Space, Target};
use crate::{ObjectId, Point};

const SLOTS: usize = 256;

/// A point that is written and read in the same pieces. A wide read of what has just been written would stall.
#[derive(Default)]
struct PointCell {
    parts: Cell<Vec3>,
    is_solid: Cell<bool>,
}

impl PointCell {
    #[inline(always)]
    fn get(&self) -> Point {
        let Vec3 { x, y, z } = self.parts.get();
        if self.is_solid.get() { Point::Solid(Vec3::new(x, y, z)) } else { Point::Flat((x, y).into()) }
    }

    #[inline(always)]
    fn set(&self, point: Point) {
        self.is_solid.set(matches!(point, Point::Solid(_)));
        self.parts.set(match point {
            Point::Flat(point) => point.extend(0.0),
            Point::Solid(point) => point,
        });
    }
}

/// A node whose moves matter, for as long as the stamp stays the same.
#[derive(Default)]
struct Watched {
    id: Cell<u64>,
    stamp: Cell<u64>,
    position: PointCell,
    has_position: Cell<bool>,
    /// Whether something else that is kept depends on it.
    is_carrier: Cell<bool>,
}

/// Positions that the engine vouches for, so that a block need not ask it. An engine may also keep none.
///
/// A node's holds until it or a carrier moves, and a host's until anything moves. All end with the epoch of the
/// [`ChangeLog`](super::ChangeLog).
pub struct KeptPositions {
    stamp: Cell<u64>,
    /// By [`Space`], the host whose position is in `of_host`.
    host: [Cell<Option<HostId>>; 2],
    of_host: PointCell,
    watched: Box<[Watched; SLOTS]>,
}

impl Default for KeptPositions {
    fn default() -> Self {
        Self {
            // A slot starts with an older one.
            stamp: Cell::new(1),
            host: Default::default(),
            of_host: PointCell::default(),
            watched: Box::new(std::array::from_fn(|_| Watched::default())),
        }
    }
}

impl KeptPositions {
    /// What [`Transforms::position`](super::Transforms::position) would give, if that is kept.
    #[inline(always)]
    pub fn get(&self, target: Target, space: Space) -> Option<Point> {
        match target {
            Target::Host(host) => (self.host[space as usize].get() == Some(host)).then(|| self.of_host.get()),
            Target::Object(node) => {
                let watched = self.watched(node).filter(|it| space == Space::World && it.has_position.get());
                watched.map(|watched| watched.position.get())
            }
        }
    }

    /// For the engine: a number that changes whenever a carrier moves or the epoch ends.
    #[inline(always)]
    pub fn stamp(&self) -> u64 {
        self.stamp.get()
    }

    /// For the engine: keeps a host's local position in place of any other's.
    #[inline(always)]
    pub fn keep_host(&self, host: HostId, position: Point, is_also_in_world: bool) {
        self.host[Space::Local as usize].set(Some(host));
        self.host[Space::World as usize].set(is_also_in_world.then_some(host));
        self.of_host.set(position);
    }

    /// For the engine: keeps the world position of a node whose carriers are all watched, if there is room.
    pub fn keep(&self, node: ObjectId, position: Point) {
        if let Some(watched) = self.watch(node) {
            watched.position.set(position);
            watched.has_position.set(true);
        }
    }

    /// For the engine: has a move of `node` end all that is kept. Returns whether there was room.
    pub fn watch_carrier(&self, node: ObjectId) -> bool {
        self.watch(node).inspect(|watched| watched.is_carrier.set(true)).is_some()
    }

    #[inline(always)]
    pub(super) fn note_move(&self, node: ObjectId) {
        self.forget_host();
        if let Some(watched) = self.watched(node) {
            watched.has_position.set(false);
            self.stamp.update(|stamp| stamp + u64::from(watched.is_carrier.get()));
        }
    }

    #[inline(always)]
    pub(super) fn forget(&self) {
        self.forget_host();
        self.stamp.update(|stamp| stamp + 1);
    }

    #[inline(always)]
    fn forget_host(&self) {
        self.host.iter().for_each(|host| host.set(None));
    }

    #[inline(always)]
    fn watched(&self, node: ObjectId) -> Option<&Watched> {
        let slot = &self.watched[node.slot_among(SLOTS)];
        (slot.id.get() == node.0 && slot.stamp.get() == self.stamp.get()).then_some(slot)
    }

    fn watch(&self, node: ObjectId) -> Option<&Watched> {
        let slot = &self.watched[node.slot_among(SLOTS)];
        if slot.stamp.replace(self.stamp.get()) != self.stamp.get() {
            slot.id.set(node.0);
            slot.has_position.set(false);
            slot.is_carrier.set(false);
        }
        self.watched(node)
    }
}
