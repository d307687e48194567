//! Finds the members of a group that a change to some node concerns.

use std::collections::hash_map::Entry;
use std::ops::Range;

use luny_core::ObjectId;
use luny_core::engine::Engine;
use rustc_hash::FxHashMap;

/// A member, or an ancestor of one.
struct Carrier {
    parent: Option<ObjectId>,
    /// Members are in tree order, so those in or below one node are a run of them.
    ranks: Range<u32>,
}

/// Each table is made when it is first needed, and an empty one has yet to be.
#[derive(Default)]
pub(super) struct Ranks {
    of_members: FxHashMap<ObjectId, u32>,
    carriers: FxHashMap<ObjectId, Carrier>,
    /// The tree's revision when `carriers` was made.
    tree_revision: Option<u64>,
    is_in_doubt: bool,
}

impl Ranks {
    /// The members are others.
    pub fn forget(&mut self) {
        self.of_members.clear();
        self.carriers.clear();
    }

    /// The members may have other ancestors.
    pub fn doubt_ancestors(&mut self) {
        self.is_in_doubt = true;
    }

    /// The place of `node` in `members`.
    pub fn of(&mut self, members: &[ObjectId], node: ObjectId) -> Option<usize> {
        if self.of_members.is_empty() {
            self.of_members.extend(members.iter().copied().zip(0..));
        }
        self.of_members.get(&node).map(|rank| *rank as usize)
    }

    /// The places in `members` of all that move with `node`, and perhaps of others.
    #[inline]
    pub fn carried_by(&mut self, engine: &dyn Engine, members: &[ObjectId], node: ObjectId) -> Range<u32> {
        if std::mem::take(&mut self.is_in_doubt) {
            let now = engine.tree_revision();
            if now.is_none() || now != self.tree_revision || self.carriers.is_empty() {
                self.tree_revision = now;
                self.find_carriers(engine, members);
            }
        }
        self.carriers.get(&node).map_or(0..0, |carrier| carrier.ranks.clone())
    }

    /// Each pass stops at an ancestor that it has seen, so both take linear time.
    fn find_carriers(&mut self, engine: &dyn Engine, members: &[ObjectId]) {
        self.carriers.clear();
        for (rank, member) in (0..).zip(members) {
            let mut next = Some(*member);
            while let Some(Entry::Vacant(entry)) = next.map(|node| self.carriers.entry(node)) {
                next = engine.parent(*entry.key());
                entry.insert(Carrier { parent: next, ranks: rank..rank });
            }
        }
        for (rank, member) in members.iter().enumerate().rev() {
            let mut next = Some(*member);
            while let Some(carrier) = next.and_then(|node| self.carriers.get_mut(&node)) {
                next = carrier.parent.filter(|_| carrier.ranks.is_empty());
                carrier.ranks.end = carrier.ranks.end.max(rank as u32 + 1);
            }
        }
    }
}
