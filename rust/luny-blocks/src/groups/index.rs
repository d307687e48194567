//! What all behaviours know of a group, so that each need not scan it.
//!
//! A group is listed once in a revision of the engine's [`ChangeLog`](luny_core::engine::ChangeLog). Within one, each
//! query first applies the entries that are new to it. So every answer is that of a fresh scan.

use std::cell::RefCell;
use std::rc::Rc;

use glam::Vec3;
use luny_core::engine::{Engine, Presence, Space, Target};
use luny_core::{List, ObjectId, Point, Text, Value};
use rustc_hash::FxHashMap;

use super::nearest::{Points, closeness};
use super::ranks::Ranks;

/// Names can be computed, so there may be no end to them.
const MOST_INDEXES: usize = 1024;

/// The indexes of one game.
#[derive(Default)]
pub(super) struct Groups(RefCell<FxHashMap<Text, Rc<RefCell<Index>>>>);

impl Groups {
    pub fn index(&self, group: &Text) -> Rc<RefCell<Index>> {
        let mut indexes = self.0.borrow_mut();
        if let Some(index) = indexes.get(group) {
            return index.clone();
        }
        if indexes.len().is_multiple_of(MOST_INDEXES) {
            indexes.retain(|_, index| Rc::strong_count(index) > 1);
        }
        indexes.entry(group.clone()).or_insert_with(|| Rc::new(RefCell::new(Index::new(group)))).clone()
    }
}

/// A place in the change log: a revision, and how many of its regroupings are behind.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Moment {
    revision: u64,
    regroupings: usize,
}

impl Moment {
    #[inline(always)]
    fn now(engine: &dyn Engine) -> Self {
        let log = engine.change_log();
        Self { revision: log.revision(), regroupings: log.regrouping_count() }
    }
}

/// The members' positions in one kind of world.
#[derive(Default)]
struct Positions {
    points: Points,
    /// How many of the revision's moves they include. `None` until the first search since the listing.
    moves: Option<usize>,
    /// Where the latest search for the nearest began, whose it was, and what it found. A `var` asks at each use.
    nearest: Option<(Vec3, Option<ObjectId>, Option<ObjectId>)>,
}

pub(super) struct Index {
    pub group: Text,
    /// When `members` was last right.
    updated: Option<Moment>,
    /// Those that were alive at the listing, in order. A member's rank is its place here.
    members: Vec<ObjectId>,
    /// By rank: whether it has since been destroyed or has left.
    is_gone: Vec<bool>,
    count: usize,
    /// The members before this rank are gone.
    lowest_rank: usize,
    /// Room for the next listing.
    spare: Vec<ObjectId>,
    ranks: Ranks,
    flat: Positions,
    solid: Positions,
    first: Option<(Moment, Option<ObjectId>)>,
    /// The members as a list, which loops share.
    values: Option<List>,
    /// Room for the squared distances and ranks that a search finds.
    found: Vec<(f32, u32)>,
}

fn plane(point: Point, world: Point) -> Vec3 {
    match world {
        Point::Flat(_) => point.flat().extend(0.0),
        Point::Solid(_) => point.solid(),
    }
}

fn is_alive(engine: &dyn Engine, node: ObjectId) -> bool {
    engine.presence(node) == Presence::Alive
}

impl Index {
    fn new(group: &Text) -> Self {
        Self {
            group: group.clone(),
            updated: None,
            members: Vec::new(),
            is_gone: Vec::new(),
            count: 0,
            lowest_rank: 0,
            spare: Vec::new(),
            ranks: Ranks::default(),
            flat: Positions::default(),
            solid: Positions::default(),
            first: None,
            values: None,
            found: Vec::new(),
        }
    }

    fn list(&mut self, engine: &dyn Engine) {
        self.spare.clear();
        engine.group_members(&self.group, &mut self.spare);
        engine.change_log().follow(self.spare.len());
        self.spare.retain(|member| is_alive(engine, *member));
        if self.spare != self.members || self.count != self.members.len() {
            std::mem::swap(&mut self.members, &mut self.spare);
            self.ranks.forget();
            self.values = None;
        }
        self.is_gone.clear();
        self.is_gone.resize(self.members.len(), false);
        (self.count, self.lowest_rank) = (self.members.len(), 0);
        (self.flat.moves, self.solid.moves) = (None, None);
        self.ranks.doubt_ancestors();
    }

    /// Takes in that `node` may have joined or left. Returns whether that was possible without a new listing.
    fn regroup(&mut self, engine: &dyn Engine, node: ObjectId) -> bool {
        let belongs = is_alive(engine, node) && engine.is_in_group(node, &self.group);
        let Some(rank) = self.ranks.of(&self.members, node).filter(|rank| !self.is_gone[*rank]) else {
            return !belongs;
        };
        if !belongs {
            self.is_gone[rank] = true;
            self.count -= 1;
            (self.flat.nearest, self.solid.nearest) = (None, None);
            self.values = None;
        }
        true
    }

    #[inline]
    fn update(&mut self, engine: &dyn Engine) {
        let now = Moment::now(engine);
        if self.updated != Some(now) {
            self.catch_up(engine, now);
        }
    }

    fn catch_up(&mut self, engine: &dyn Engine, now: Moment) {
        let log = engine.change_log();
        let then = self.updated.replace(now).filter(|then| then.revision == now.revision);
        let entries = then.map(|then| then.regroupings..now.regroupings);
        if !entries.is_some_and(|mut entries| entries.all(|entry| self.regroup(engine, log.regrouped(entry))))
        {
            self.list(engine);
        }
    }

    #[inline(always)]
    pub fn first(&mut self, engine: &dyn Engine) -> Option<ObjectId> {
        let now = Moment::now(engine);
        match self.first {
            Some((then, first)) if then == now => first,
            _ => {
                let first = self.find_first(engine);
                self.first = Some((now, first));
                first
            }
        }
    }

    #[inline(never)]
    fn find_first(&mut self, engine: &dyn Engine) -> Option<ObjectId> {
        engine.change_log().follow(0);
        engine.first_in_group(&self.group).filter(|first| is_alive(engine, *first)).or_else(|| {
            self.update(engine);
            self.lowest_rank +=
                self.is_gone[self.lowest_rank..].iter().take_while(|is_gone| **is_gone).count();
            self.members.get(self.lowest_rank).copied()
        })
    }

    #[inline]
    pub fn count(&mut self, engine: &dyn Engine) -> usize {
        self.update(engine);
        self.count
    }

    pub fn values(&mut self, engine: &dyn Engine) -> List {
        self.update(engine);
        let living = self.members.iter().zip(&self.is_gone).filter(|(_, is_gone)| !**is_gone);
        self.values.get_or_insert_with(|| living.map(|(member, _)| Value::Object(*member)).collect()).clone()
    }

    /// Brings the members' positions in the world of `from` up to date.
    #[inline]
    fn locate(&mut self, engine: &dyn Engine, from: Point) {
        self.update(engine);
        let (log, members, is_gone) = (engine.change_log(), &self.members, &self.is_gone);
        let Positions { points, moves, nearest } =
            if let Point::Flat(_) = from { &mut self.flat } else { &mut self.solid };
        let position = |rank: u32| {
            let member = Target::Object(members[rank as usize]);
            let kept = log.positions().get(member, Space::World);
            kept.or_else(|| engine.position(member, Space::World)).map(|point| plane(point, from))
        };
        let move_count = log.move_count();
        let is_current = moves.replace(move_count).is_some_and(|known| {
            // Past this many positions, reading them all is no dearer.
            let mut allowance = members.len();
            (known..move_count).all(|entry| {
                let carried = self.ranks.carried_by(engine, members, log.moved(entry));
                let Some(left) = allowance.checked_sub(carried.len()) else { return false };
                if left < allowance {
                    *nearest = None;
                }
                allowance = left;
                carried
                    .filter(|rank| !is_gone[*rank as usize])
                    .all(|rank| points.relocate(rank, position(rank)))
            })
        });
        if !is_current {
            log.follow_moves();
            *nearest = None;
            points.fill((0..members.len() as u32).map(position));
        }
    }

    /// The members that are at most `distance` from `from`, apart from `host`: the nearest first, then in tree order.
    pub fn within(
        &mut self,
        engine: &dyn Engine,
        host: Option<ObjectId>,
        from: Point,
        distance: f32,
    ) -> List {
        self.locate(engine, from);
        let Positions { points, .. } =
            if let Point::Flat(_) = from { &mut self.flat } else { &mut self.solid };
        self.found.clear();
        points.within(plane(from, from), distance, &mut self.found);
        self.found
            .retain(|(_, rank)| !self.is_gone[*rank as usize] && Some(self.members[*rank as usize]) != host);
        self.found.sort_unstable_by_key(|(squared, rank)| closeness(*squared, *rank));
        self.found.iter().map(|(_, rank)| Value::Object(self.members[*rank as usize])).collect()
    }

    /// The member that is nearest to `from`, apart from `host`.
    pub fn nearest(&mut self, engine: &dyn Engine, host: Option<ObjectId>, from: Point) -> Option<ObjectId> {
        self.locate(engine, from);
        let (members, is_gone) = (&self.members, &self.is_gone);
        let Positions { points, nearest, .. } =
            if let Point::Flat(_) = from { &mut self.flat } else { &mut self.solid };
        let from = plane(from, from);
        match *nearest {
            Some((start, asker, found)) if (start, asker) == (from, host) => found,
            _ => {
                let is_host = |rank: u32| Some(members[rank as usize]) == host;
                let found = points.nearest(from, is_host, |rank| !is_gone[rank as usize]);
                nearest.insert((from, host, found.map(|rank| members[rank as usize]))).2
            }
        }
    }
}
