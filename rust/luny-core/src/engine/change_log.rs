use std::cell::{Cell, RefCell};

use super::KeptPositions;
use crate::ObjectId;

/// A revision ends after this many entries of one kind, which bounds the memory that a long loop takes.
const LONGEST: usize = 1 << 17;

/// What has happened to groups and positions since they were looked up, so that a look-up can be brought up to date.
///
/// A revision is a stretch of time in which the engine knows of every such change. It notes each one that a
/// script makes. Whenever the game's own code may have run, or anything else that it cannot describe, it ends the
/// revision, and everything must be looked up again. Nothing is noted until someone follows the revision.
#[derive(Default)]
pub struct ChangeLog {
    revision: Cell<u64>,
    epoch: Cell<u64>,
    /// In all revisions, noted or not.
    all_regroupings: Cell<u64>,
    stake: Cell<usize>,
    follows_moves: Cell<bool>,
    moves: RefCell<Vec<ObjectId>>,
    regroupings: RefCell<Vec<ObjectId>>,
    positions: KeptPositions,
}

impl ChangeLog {
    /// The number of the present revision.
    #[inline]
    pub fn revision(&self) -> u64 {
        self.revision.get()
    }

    /// A number that grows with each revision, and whenever a closure of the game's Rust has run.
    #[inline]
    pub fn epoch(&self) -> u64 {
        self.epoch.get()
    }

    /// The positions that hold until this log hears otherwise.
    #[inline(always)]
    pub fn positions(&self) -> &KeptPositions {
        &self.positions
    }

    /// A number that grows whenever the members of any group may have changed.
    #[inline]
    pub fn group_stamp(&self) -> u64 {
        self.revision.get() + self.all_regroupings.get()
    }

    /// A closure of the game's Rust has run, which may have reached a node behind the engine's back.
    #[inline]
    pub fn end_epoch(&self) {
        self.epoch.set(self.epoch.get() + 1);
        self.positions.forget();
    }

    /// For the engine: anything may have changed.
    #[inline]
    pub fn end_revision(&self) {
        self.revision.set(self.revision.get() + 1);
        self.end_epoch();
        if self.stake.take() > 0 {
            self.forget();
        }
    }

    fn forget(&self) {
        self.follows_moves.set(false);
        self.moves.borrow_mut().clear();
        self.regroupings.borrow_mut().clear();
    }

    /// For the engine: about how many nodes must be looked at again if the revision ends. Zero if nobody follows it.
    #[inline]
    pub fn stake(&self) -> usize {
        self.stake.get()
    }

    /// For the engine: the transform of `node` has changed, and so have the positions of the nodes below it.
    #[inline(always)]
    pub fn note_move(&self, node: ObjectId) {
        self.positions.note_move(node);
        if self.follows_moves.get() {
            self.note(&self.moves, node);
        }
    }

    /// For the engine: `node` has been destroyed, or has joined or left a group.
    pub fn note_regrouping(&self, node: ObjectId) {
        self.all_regroupings.update(|count| count + 1);
        if self.stake() > 0 {
            self.note(&self.regroupings, node);
        }
    }

    #[inline]
    fn note(&self, entries: &RefCell<Vec<ObjectId>>, node: ObjectId) {
        if entries.borrow().len() < LONGEST {
            entries.borrow_mut().push(node);
        } else {
            self.end_revision();
        }
    }

    /// Has regroupings noted for the rest of this revision, for a look-up that has visited so many `nodes`.
    #[inline]
    pub fn follow(&self, nodes: usize) {
        self.stake.set(self.stake.get() + nodes + 1);
    }

    /// Has moves noted too.
    pub fn follow_moves(&self) {
        self.follow(0);
        self.follows_moves.set(true);
    }

    /// How many moves this revision has noted.
    #[inline]
    pub fn move_count(&self) -> usize {
        self.moves.borrow().len()
    }

    /// The node of one of those moves.
    #[inline]
    pub fn moved(&self, entry: usize) -> ObjectId {
        self.moves.borrow()[entry]
    }

    /// How many regroupings this revision has noted.
    #[inline]
    pub fn regrouping_count(&self) -> usize {
        self.regroupings.borrow().len()
    }

    /// The node of one of those regroupings.
    pub fn regrouped(&self, entry: usize) -> ObjectId {
        self.regroupings.borrow()[entry]
    }
}
