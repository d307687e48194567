//! Decides whether two bodies that overlap do collide, or pass through each other.
//!
//! A shape query knows neither collision exceptions nor one-way shapes, and Godot has no safe way to read the
//! exceptions of a body or the one-way shapes of a tile map. A test of one body's motion knows both.

use std::cell::RefCell;

use glam::Vec3;
use godot::prelude::*;
use luny_core::ObjectId;
use rustc_hash::FxHashMap;

use super::calls::{Calls, Collider, Held, Kind, SHAPE_WORLD_BOUNDARY, method};
use super::queries::{Probe, Queries};
use super::receivers::Call;
use super::world::World;
use crate::engine::binds::Passed;
use crate::engine::raw;

/// A test reports one body, and is repeated without that. In a denser crowd the two count as colliding.
const MOST_TESTS: usize = 64;

/// The methods of a test's result take the number of a collision in 3D, and nothing in 2D.
enum Getter<R> {
    Only(Call<(), R>),
    First(Call<(i64,), R>),
}

impl<R: Passed> Getter<R> {
    fn new<W: World>(name: &str) -> Self {
        match W::SUFFIX {
            "2D" => Self::Only(method::<W, _, _>("PhysicsTestMotionResult", name)),
            _ => Self::First(method::<W, _, _>("PhysicsTestMotionResult", name)),
        }
    }

    fn get(&self, result: &Held) -> Option<R> {
        match self {
            Self::Only(method) => method.call(result.live, ()),
            Self::First(method) => method.call(result.live, (&0,)),
        }
    }
}

/// The body that is tested, and what it is tested against.
struct Trial<W: World> {
    mover: Collider,
    from: W::Transform,
    obstacle: ObjectId,
    /// 1 if the mover is the listener, else -1.
    sign: f32,
}

type Pairs = FxHashMap<(ObjectId, ObjectId), bool>;

pub(super) struct Blocking<W: World> {
    motion: Held,
    set_from: Call<(W::Transform,)>,
    set_motion: Call<(W::Vector,)>,
    set_excluded: Call<(Array<i64>,)>,
    excluded: RefCell<Array<i64>>,
    result: Held,
    collider: Getter<i64>,
    normal: Getter<W::Vector>,
    is_one_way: Option<Call<(i64,), bool>>,
    /// For each listener and body that overlap: whether they pass through each other. This step's, and the last's.
    passing: RefCell<[Pairs; 2]>,
}

impl<W: World> Blocking<W> {
    pub fn new() -> Self {
        let stem = "PhysicsTestMotionParameters";
        let motion = Held::new::<W>(stem);
        motion.set("recovery_as_collision", true);
        motion.set("margin", W::REACH);
        let is_one_way = || method::<W, _, _>("CollisionObject", "is_shape_owner_one_way_collision_enabled");
        Self {
            motion,
            set_from: method::<W, _, _>(stem, "set_from"),
            set_motion: method::<W, _, _>(stem, "set_motion"),
            set_excluded: method::<W, _, _>(stem, "set_exclude_objects"),
            excluded: RefCell::default(),
            result: Held::new::<W>("PhysicsTestMotionResult"),
            collider: Getter::new::<W>("get_collider_id"),
            normal: Getter::new::<W>("get_collision_normal"),
            is_one_way: W::HAS_ONE_WAY_SHAPES.then(is_one_way),
            passing: RefCell::default(),
        }
    }

    pub fn begin_step(&self) {
        let mut passing = self.passing.borrow_mut();
        passing.swap(0, 1);
        passing[0].clear();
    }

    /// The direction out of the surface of `other`, which the probe has met, if the two collide.
    pub fn collision(
        &self,
        calls: &Calls<W>,
        queries: &Queries<W>,
        probe: Probe<W>,
        state: ObjectId,
        other: ObjectId,
    ) -> Option<Vec3> {
        let deepest = || queries.normal(calls, probe, state, other);
        let Some(trial) = self.trial(calls, queries, probe, other) else {
            let excepts = |body, other| {
                calls
                    .exceptions
                    .call(body, ())
                    .is_some_and(|list| raw::object_ids(&list).any(|id| id == other))
            };
            let is_excepted = excepts(probe.own.id, other) || excepts(other, probe.own.id);
            return if is_excepted { None } else { deepest() };
        };
        let mut normal = self.test(calls, &trial, Vec3::ZERO);
        if !W::HAS_ONE_WAY_SHAPES {
            return normal.map(|normal| normal * trial.sign);
        }
        let pair = (probe.own.id, other);
        if self.passing.borrow()[1].get(&pair) == Some(&true) {
            // One that comes up through a platform grazes its top on the way out.
            let velocity = velocity_of(calls, trial.mover.id) - velocity_of(calls, trial.obstacle);
            normal = normal.filter(|normal| velocity.dot(*normal) < W::REACH);
        } else if normal.is_none() && trial.mover.kind == Kind::Rigid {
            // A rigid body that lands sinks in further than a one-way shape holds a character, so it is brought in
            // from outside. The test is exact only for a motion that is not much longer than that depth.
            normal = deepest().and_then(|out| {
                let mut motions = (2..8).map(|power| out * -trial.sign * W::REACH * 2_f32.powi(power));
                motions.find_map(|motion| self.test(calls, &trial, motion))
            });
        }
        self.passing.borrow_mut()[0].insert(pair, normal.is_none());
        normal.map(|normal| normal * trial.sign)
    }

    /// Only the obstacle's shapes count as one-way, so the mover is the body that would be stopped.
    fn trial(
        &self,
        calls: &Calls<W>,
        queries: &Queries<W>,
        probe: Probe<W>,
        other: ObjectId,
    ) -> Option<Trial<W>> {
        let own = probe.own;
        let inspect = |body: Collider| {
            let (mut can_move, mut is_one_way) = (true, false);
            calls.for_each_shape(body, |shape| {
                let is_squashed = queries.is_jolt && W::rounded(shape.transform, shape.kind).is_some();
                can_move &= shape.kind != SHAPE_WORLD_BOUNDARY && !is_squashed;
                let asked =
                    self.is_one_way.as_ref().and_then(|method| method.call(body.node, (&shape.owner,)));
                is_one_way |= asked == Some(true);
            });
            (can_move, is_one_way)
        };
        // Jolt has the scale in the body's shape already.
        let pose = |transform| if queries.is_jolt { W::unscaled(transform) } else { transform };
        let is_mobile = |body: &Collider| matches!(body.kind, Kind::Character | Kind::Rigid);
        let (can_move, is_one_way) = inspect(own);
        if !(can_move && is_mobile(&own) && !is_one_way)
            && let Some(mover) = calls.collider(other).filter(|other| is_mobile(other) || !can_move)
            && calls.mask.call(other, ())? & calls.layer.call(own.node, ())? != 0
            && inspect(mover).0
        {
            let from = pose(calls.body_transform(mover.rid)?);
            return Some(Trial { mover, from, obstacle: own.id, sign: -1.0 });
        }
        can_move.then(|| Trial { mover: own, from: pose(probe.place), obstacle: other, sign: 1.0 })
    }

    /// The normal with which the obstacle stops a mover that comes to its place by `motion`.
    fn test(&self, calls: &Calls<W>, trial: &Trial<W>, motion: Vec3) -> Option<Vec3> {
        let from = W::with_origin(trial.from, W::origin(trial.from) - motion);
        self.set_from.call(self.motion.live, (&from,));
        self.set_motion.call(self.motion.live, (&W::narrow(motion),));
        let (parameters, result) = (self.motion.pointer(), self.result.pointer());
        let mut excluded = self.excluded.borrow_mut();
        if !excluded.is_empty() {
            excluded.clear();
            self.set_excluded.call(self.motion.live, (&excluded,));
        }
        while calls.test_motion.call(calls.server, (&trial.mover.rid, &parameters, &result))? {
            let met = self.collider.get(&self.result)?;
            if met.cast_unsigned() == trial.obstacle.0 || excluded.len() == MOST_TESTS {
                return self.normal.get(&self.result).map(W::widen);
            }
            excluded.push(met);
            self.set_excluded.call(self.motion.live, (&excluded,));
        }
        None
    }
}

fn velocity_of<W: World>(calls: &Calls<W>, body: ObjectId) -> Vec3 {
    let velocity = calls.real_velocity.call(body, ()).or_else(|| calls.linear_velocity.call(body, ()));
    velocity.map_or(Vec3::ZERO, W::widen)
}
