//! Asks a physics space what a shape or a ray meets.

use std::cell::{Cell, OnceCell, RefCell};

use glam::Vec3;
use godot::classes::{Engine, ProjectSettings, Viewport};
use godot::prelude::*;
use luny_core::ObjectId;
use luny_core::engine::{EngineError, EngineResult};
use smallvec::SmallVec;

use super::calls::{Calls, Collider, Held, Kind, Pointer, SHAPE_WORLD_BOUNDARY, Shape, method};
use super::receivers::Call;
use super::scratch::Scratch;
use super::world::World;
use crate::engine::{handles, raw};

/// A query has room for this many results at first, and is repeated with more if it fills that.
const USUAL_HITS: i64 = 8;

pub(super) type Hits = SmallVec<[ObjectId; 8]>;

/// What the parameters of shapes and of rays have in common.
struct Filter {
    held: Held,
    set_mask: Call<(i64,)>,
    set_exclude: Call<(Array<Rid>,)>,
    current: Cell<(i64, Rid)>,
    excluded: RefCell<Array<Rid>>,
}

impl Filter {
    fn new<W: World>(stem: &str) -> Self {
        Self {
            held: Held::new::<W>(stem),
            set_mask: method::<W, _, _>(stem, "set_collision_mask"),
            set_exclude: method::<W, _, _>(stem, "set_exclude"),
            current: Cell::new((-1, Rid::Invalid)),
            excluded: RefCell::default(),
        }
    }

    #[inline]
    fn set(&self, mask: i64, excluded: Rid) {
        let (old_mask, old_excluded) = self.current.replace((mask, excluded));
        if mask != old_mask {
            self.set_mask.call(self.held.live, (&mask,));
        }
        if excluded != old_excluded {
            let mut list = self.excluded.borrow_mut();
            list.resize(usize::from(excluded.is_valid()), excluded);
            if excluded.is_valid() {
                list.set(0, excluded);
            }
            self.set_exclude.call(self.held.live, (&list,));
        }
    }
}

pub(super) struct Queries<W: World> {
    pub is_jolt: bool,
    is_threaded: bool,
    shape: Filter,
    set_shape: Call<(Rid,)>,
    set_transform: Call<(W::Transform,)>,
    set_margin: Call<(f64,)>,
    intersect_shape: Call<(Pointer, i64), VarArray>,
    rest_info: Call<(Pointer,), VarDictionary>,
    ray: Filter,
    set_from: Call<(W::Vector,)>,
    set_to: Call<(W::Vector,)>,
    intersect_ray: Call<(Pointer,), VarDictionary>,
    collider_key: Variant,
    /// The direct state of each space that has been asked.
    states: RefCell<Vec<(Rid, ObjectId)>>,
    /// The latest viewport that a ray was cast in, and its space.
    ray_space: Cell<Option<(ObjectId, Rid)>>,
    scratch: OnceCell<Scratch>,
}

pub(super) fn is_threaded<W: World>() -> bool {
    let setting = format!("physics/{}/run_on_separate_thread", W::SUFFIX.to_lowercase());
    let settings = ProjectSettings::singleton();
    settings.has_setting(&setting) && settings.get_setting_with_override(&setting).booleanize()
}

impl<W: World> Queries<W> {
    pub fn new() -> Self {
        let (shapes, rays) = ("PhysicsShapeQueryParameters", "PhysicsRayQueryParameters");
        let setting = format!("physics/{}/physics_engine", W::SUFFIX.to_lowercase());
        let shape = Filter::new::<W>(shapes);
        shape.held.set("collide_with_areas", true);
        Self {
            is_jolt: ProjectSettings::singleton()
                .get_setting_with_override(&setting)
                .to_string()
                .contains("Jolt"),
            is_threaded: is_threaded::<W>(),
            shape,
            set_shape: method::<W, _, _>(shapes, "set_shape_rid"),
            set_transform: method::<W, _, _>(shapes, "set_transform"),
            set_margin: method::<W, _, _>(shapes, "set_margin"),
            intersect_shape: method::<W, _, _>("PhysicsDirectSpaceState", "intersect_shape"),
            rest_info: method::<W, _, _>("PhysicsDirectSpaceState", "get_rest_info"),
            ray: Filter::new::<W>(rays),
            set_from: method::<W, _, _>(rays, "set_from"),
            set_to: method::<W, _, _>(rays, "set_to"),
            intersect_ray: method::<W, _, _>("PhysicsDirectSpaceState", "intersect_ray"),
            collider_key: "collider_id".to_variant(),
            states: RefCell::default(),
            ray_space: Cell::new(None),
            scratch: OnceCell::new(),
        }
    }

    /// A viewport can be given another world at any time.
    pub fn forget_ray_space(&self) {
        self.ray_space.take();
    }

    /// `None` under Jolt, which needs none.
    #[inline]
    pub fn scratch(&self, calls: &Calls<W>) -> Option<&Scratch> {
        if self.is_jolt { None } else { Some(self.scratch.get_or_init(|| Scratch::new(calls))) }
    }

    /// With physics on its own thread, a space that is not known yet can be asked for only in a step.
    #[inline]
    pub fn state(&self, calls: &Calls<W>, space: Rid) -> Option<ObjectId> {
        let known = self.states.borrow().iter().find(|(other, _)| *other == space).map(|(_, state)| *state);
        known.or_else(|| self.fetch_state(calls, space))
    }

    #[cold]
    fn fetch_state(&self, calls: &Calls<W>, space: Rid) -> Option<ObjectId> {
        if self.is_threaded && !Engine::singleton().is_in_physics_frame() {
            return None;
        }
        let state = handles::from_instance_id(
            calls.ask_server("space_get_direct_state", vslice![space]).object_id()?,
        );
        let mut states = self.states.borrow_mut();
        states.retain(|(_, state)| raw::object_pointer(*state).is_some());
        states.push((space, state));
        Some(state)
    }

    fn collider_in(&self, result: &VarDictionary) -> Option<ObjectId> {
        let id = result.get(&self.collider_key)?.try_to::<i64>().ok()?;
        (id != 0).then_some(ObjectId(id.cast_unsigned()))
    }

    /// Puts one shape of an object at `place` into the parameters. Returns false if it cannot be queried.
    #[inline]
    fn load(&self, calls: &Calls<W>, place: W::Transform, shape: &Shape<W>) -> bool {
        let (mut rid, mut transform) = (shape.rid, place * shape.transform);
        // A shape that grows in is at first scaled to nothing.
        if !W::is_invertible(transform) {
            return false;
        }
        if self.is_jolt {
            // Jolt would do this itself, with an error each time.
            transform = W::rounded(transform, shape.kind).unwrap_or(transform);
        } else if shape.kind == SHAPE_WORLD_BOUNDARY
            && let Some(scratch) = self.scratch(calls)
            && let Some(slab) = calls.shape_data.call(calls.server, (&rid,)).as_ref().and_then(W::slab_for)
        {
            // Godot Physics looks at the first 2,048 shapes in a query's bounds, and a boundary's hold the whole level.
            (rid, transform) = (scratch.slab, transform * slab);
        }
        self.set_shape.call(self.shape.held.live, (&rid,));
        self.set_transform.call(self.shape.held.live, (&transform,));
        true
    }

    /// Appends the objects in `mask` that the shapes of `own` meet at `place`, once for each pair of shapes.
    #[inline]
    pub fn overlaps(&self, calls: &Calls<W>, probe: Probe<W>, state: ObjectId, hits: &mut Hits) {
        let Probe { own, place, mask } = probe;
        let hears_itself = calls.layer.call(own.node, ()).is_some_and(|layer| layer & mask != 0);
        self.shape.set(mask, if hears_itself { own.rid } else { Rid::Invalid });
        let margin = if own.kind == Kind::Area { 0.0 } else { f64::from(W::REACH) };
        self.set_margin.call(self.shape.held.live, (&margin,));
        let (query, Some(state)) = (self.shape.held.pointer(), calls.live(state)) else { return };
        calls.for_each_shape(own, |shape| {
            let mut room = USUAL_HITS;
            if !self.load(calls, place, &shape) {
                return;
            }
            while let Some(results) = self.intersect_shape.call(state, (&query, &room)) {
                let count = results.len();
                if count < room as usize {
                    let result = |index| results.at(index).try_to::<VarDictionary>().ok();
                    hits.extend((0..count).filter_map(result).filter_map(|result| self.collider_in(&result)));
                    break;
                }
                room *= 8;
            }
        });
    }

    /// The direction out of `other` where the shapes of a body lie deepest in it.
    pub fn normal(
        &self,
        calls: &Calls<W>,
        probe: Probe<W>,
        state: ObjectId,
        other: ObjectId,
    ) -> Option<Vec3> {
        self.shape.set(probe.mask, Rid::Invalid);
        self.set_margin.call(self.shape.held.live, (&f64::from(W::REACH),));
        let (mut normal, mut excluded) = (None, array![probe.own.rid]);
        calls.for_each_shape(probe.own, |shape| {
            while normal.is_none() && self.load(calls, probe.place, &shape) {
                self.shape.set_exclude.call(self.shape.held.live, (&excluded,));
                let result = self.rest_info.call(state, (&self.shape.held.pointer(),)).unwrap_or_default();
                let Ok(body) = result.get_or_nil("rid").try_to::<Rid>() else { break };
                if self.collider_in(&result) == Some(other) {
                    normal = Some(result.get_or_nil("normal").try_to().map_or(Vec3::ZERO, W::widen));
                } else {
                    excluded.push(body);
                }
            }
        });
        self.shape.set_exclude.call(self.shape.held.live, (&Array::new(),));
        normal
    }

    /// The state of the space that a node in the tree is in, once it is safe to ask.
    pub fn ray_state(&self, calls: &Calls<W>, node: ObjectId) -> EngineResult<Option<ObjectId>> {
        let viewport = calls.live(node).and_then(|node| calls.viewport.call(node, ())?);
        let Some(viewport) = viewport.map(raw::object_id) else {
            return Ok(None);
        };
        let known = self.ray_space.get().filter(|(other, _)| *other == viewport).map(|(_, space)| space);
        let Some(space) = known.or_else(|| W::space_of(&handles::get::<Viewport>(viewport)?)) else {
            return Ok(None);
        };
        self.ray_space.set(Some((viewport, space)));
        if !self.is_threaded {
            return Ok(self.state(calls, space));
        }
        calls.wait_for_thread(space);
        let advice = "with physics on its own thread, a ray can be cast only after the first physics step of its \
                      world; cast it in On.Heartbeat";
        self.state(calls, space).map(Some).ok_or_else(|| EngineError::new(advice))
    }

    pub fn raycast(&self, calls: &Calls<W>, state: ObjectId, from: ObjectId, end: Vec3) -> Option<ObjectId> {
        let from = calls.live(from)?;
        let start = W::origin(calls.world_transform.call(from, ())?);
        if start == end {
            return None;
        }
        let mask = calls.mask.call(from, ()).filter(|mask| *mask != 0).unwrap_or(u32::MAX.into());
        let sees_itself = calls.layer.call(from, ()).is_some_and(|layer| layer & mask != 0);
        let own = if sees_itself { calls.rid.call(from, ())? } else { Rid::Invalid };
        self.ray.set(mask, own);
        self.set_from.call(self.ray.held.live, (&W::narrow(start),));
        self.set_to.call(self.ray.held.live, (&W::narrow(end),));
        self.collider_in(&self.intersect_ray.call(state, (&self.ray.held.pointer(),))?)
    }

    pub fn close(&self, calls: &Calls<W>) {
        if let Some(scratch) = self.scratch.get() {
            scratch.free(calls);
        }
    }
}

/// An object that listens, where it is and what it hears.
pub(super) struct Probe<W: World> {
    pub own: Collider,
    pub place: W::Transform,
    pub mask: i64,
}

impl<W: World> Clone for Probe<W> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<W: World> Copy for Probe<W> {}
