//! What all behaviours know of a group during one phase, so that each need not scan it.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use glam::Vec3;
use luny_core::engine::{Engine, Presence, Space, Target};
use luny_core::{ObjectId, Point, Text};
use luny_script::Run;
use rustc_hash::FxHashMap;

use super::nearest::Points;

/// A group this small, such as the players, is always read afresh: that costs no more than checking it.
const SMALL: usize = 4;
/// A larger one is listed again after anything that might have changed it, until this many members have been
/// listed in one phase.
const BUDGET_FOR_DOUBTS: usize = 256;
/// Then it is listed when its size has changed, until this many have. From there on the size must change by
/// an eighth, which keeps the phase's cost linear.
const BUDGET_FOR_CHANGES: usize = 16_384;
/// Names can be computed, so there may be no end to them.
const MOST_INDEXES: usize = 1024;

/// The indexes of one game.
#[derive(Default)]
pub(crate) struct Groups {
    indexes: RefCell<FxHashMap<Text, Rc<RefCell<Index>>>>,
    destructions: Cell<u64>,
}

impl Groups {
    pub(super) fn index(&self, group: &Text) -> Rc<RefCell<Index>> {
        let mut indexes = self.indexes.borrow_mut();
        if indexes.len().is_multiple_of(MOST_INDEXES) && !indexes.contains_key(group) {
            indexes.retain(|_, index| Rc::strong_count(index) > 1);
        }
        indexes.entry(group.clone()).or_insert_with(|| Rc::new(RefCell::new(Index::new(group)))).clone()
    }

    /// A destroyed node stays in its groups until the frame ends, so their sizes do not show it.
    pub fn note_destruction(&self) {
        self.destructions.set(self.destructions.get() + 1);
    }
}

/// The members' positions in one kind of world, as they were at the first search since the listing.
#[derive(Default)]
struct Positions {
    points: Points,
    is_filled: bool,
}

pub(super) struct Index {
    group: Text,
    members: Vec<ObjectId>,
    /// The members before this one are known to be gone.
    first: usize,
    /// The phase and the revision in which `first` was last right.
    first_found_at: Option<(u64, u64)>,
    phase: Option<u64>,
    listed_at: u64,
    checked_at: u64,
    spent: usize,
    flat: Positions,
    solid: Positions,
    /// The number of living members, and the number of destructions when they were counted.
    counted: Option<(usize, u64)>,
}

fn plane(point: Point, world: Point) -> Vec3 {
    match world {
        Point::Flat(_) => point.flat().extend(0.0),
        Point::Solid(_) => point.solid(),
    }
}

fn position(engine: &dyn Engine, member: ObjectId, world: Point) -> Option<Vec3> {
    engine.position(Target::Object(member), Space::World).map(|point| plane(point, world))
}

impl Index {
    fn new(group: &Text) -> Self {
        let (members, first, phase, listed_at, checked_at, spent, flat, solid, counted) = Default::default();
        Self {
            group: group.clone(),
            members,
            first,
            first_found_at: None,
            phase,
            listed_at,
            checked_at,
            spent,
            flat,
            solid,
            counted,
        }
    }

    fn list(&mut self, engine: &dyn Engine) {
        self.members.clear();
        self.first_found_at = None;
        engine.group_members(&self.group, &mut self.members);
        self.spent += self.members.len();
        (self.listed_at, self.first, self.counted) = (engine.revision(), 0, None);
        (self.flat.is_filled, self.solid.is_filled) = (false, false);
    }

    fn refresh(&mut self, run: &Run) {
        let engine = run.engine();
        let revision = engine.revision();
        let has_changed = std::mem::replace(&mut self.checked_at, revision) != revision;
        if self.phase.replace(run.phase()) != Some(run.phase()) {
            self.spent = 0;
            self.list(engine);
        } else if has_changed {
            let known = self.members.len();
            let tolerated = if self.spent + known <= BUDGET_FOR_CHANGES { 0 } else { known / 8 };
            let is_cheap = known <= SMALL || self.spent + known <= BUDGET_FOR_DOUBTS;
            if is_cheap || engine.group_size(&self.group).abs_diff(known) > tolerated {
                self.list(engine);
            }
        }
    }

    /// Whether a listed member still counts.
    fn holder<'a>(group: &'a Text, listed_at: u64, engine: &'a dyn Engine) -> impl Fn(ObjectId) -> bool + 'a {
        let is_fresh = listed_at == engine.revision();
        move |member| {
            engine.presence(member) == Presence::Alive && (is_fresh || engine.is_in_group(member, group))
        }
    }

    #[inline]
    pub fn first(&mut self, run: &Run) -> Option<ObjectId> {
        let moment = Some((run.phase(), run.engine().revision()));
        if self.first_found_at != moment {
            self.find_first(run);
            self.first_found_at = moment;
        }
        self.members.get(self.first).copied()
    }

    fn find_first(&mut self, run: &Run) {
        self.refresh(run);
        let holds = Self::holder(&self.group, self.listed_at, run.engine());
        self.first += self.members[self.first..].iter().take_while(|member| !holds(**member)).count();
    }

    pub fn nearest(&mut self, run: &Run, from: Point) -> Option<ObjectId> {
        self.refresh(run);
        let (engine, host, members, origin) = (run.engine(), run.host(), &self.members, plane(from, from));
        let holds = Self::holder(&self.group, self.listed_at, engine);
        if members.len() <= SMALL {
            let others = members.iter().copied().filter(|member| Some(*member) != host && holds(*member));
            let measure = |member| Some((position(engine, member, from)?.distance_squared(origin), member));
            return others.filter_map(measure).min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, member)| member);
        }
        let Positions { points, is_filled } =
            if matches!(from, Point::Flat(_)) { &mut self.flat } else { &mut self.solid };
        if !std::mem::replace(is_filled, true) {
            points.fill(
                (0..)
                    .zip(members)
                    .filter_map(|(rank, member)| Some((rank, position(engine, *member, from)?))),
            );
        }
        let member = |rank: u32| members[rank as usize];
        points.nearest(origin, |rank| Some(member(rank)) == host, |rank| holds(member(rank))).map(member)
    }

    pub fn count(&mut self, run: &Run, groups: &Groups) -> usize {
        self.refresh(run);
        let (engine, destructions) = (run.engine(), groups.destructions.get());
        if self.listed_at != engine.revision() && engine.group_size(&self.group) != self.members.len() {
            self.list(engine);
        }
        let known = self.counted.filter(|(_, then)| *then == destructions);
        let living =
            || self.members.iter().filter(|member| engine.presence(**member) == Presence::Alive).count();
        let counted = known.unwrap_or_else(|| (living(), destructions));
        self.counted.insert(counted).0
    }
}
