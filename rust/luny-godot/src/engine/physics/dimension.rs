//! The state of the physics of one dimension, and what both share.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use glam::Vec3;
use godot::classes::Engine;
use godot::obj::Singleton;
use luny_core::{ObjectId, Point};
use rustc_hash::FxHashMap;

use super::blocking::Blocking;
use super::calls::Calls;
use super::queries::{Hits, Queries};
use super::records::{Bumps, Goal, Slider};
use super::world::World;
use crate::engine::records::Records;

/// Where in a frame Luny is.
#[derive(Default)]
pub(super) struct Clock {
    /// Godot's number of the latest physics step that had a Heartbeat.
    pub step: Cell<u64>,
    /// That of the latest phase.
    pub delta: Cell<f32>,
    /// That of the latest step.
    pub step_delta: Cell<f32>,
    /// While a phase runs: whether it is Heartbeat.
    pub phase: Cell<Option<bool>>,
    pub is_interpolated: Cell<bool>,
}

impl Clock {
    /// Physics callbacks and the game's own `_physics_process` are in a step too.
    #[inline]
    pub fn is_in_step(&self) -> bool {
        self.phase.get().unwrap_or_else(|| Engine::singleton().is_in_physics_frame())
    }
}

/// Its methods are in the modules of their topics. None holds a borrow while the game's code can run.
pub(super) struct Dimension<W: World> {
    pub calls: Calls<W>,
    pub queries: Queries<W>,
    pub blocking: Blocking<W>,
    pub bumps: RefCell<Bumps>,
    /// The latest object that was asked about in this step, and what it meets. A script often listens for several groups.
    pub latest: RefCell<(Option<ObjectId>, Hits)>,
    pub sliders: RefCell<FxHashMap<ObjectId, Slider>>,
    /// The characters that listened for collisions in this step.
    pub listening_characters: RefCell<Vec<ObjectId>>,
    /// The characters that slide at the end of this step.
    pub postponed: RefCell<Vec<ObjectId>>,
    pub goals: RefCell<FxHashMap<ObjectId, Goal<W>>>,
    /// The revision of the change log in which queries were last shown all shapes.
    pub revealed_in: Cell<Option<u64>>,
}

impl<W: World> Dimension<W> {
    /// `None` in a build of Godot without this kind of physics.
    pub fn new(records: &Rc<Records>) -> Option<Self> {
        Some(Self {
            calls: Calls::new(records)?,
            queries: Queries::new(),
            blocking: Blocking::new(),
            bumps: RefCell::default(),
            latest: RefCell::default(),
            sliders: RefCell::default(),
            listening_characters: RefCell::default(),
            postponed: RefCell::default(),
            goals: RefCell::default(),
            revealed_in: Cell::new(None),
        })
    }

    #[inline]
    pub fn point(&self, vector: Vec3) -> Point {
        W::point(vector)
    }

    #[inline]
    pub fn vector(&self, point: Point) -> Vec3 {
        W::from_point(point)
    }

    /// Lets queries see the shapes that have changed since `revision` began.
    #[inline]
    pub fn reveal_shapes(&self, revision: u64) {
        if self.revealed_in.replace(Some(revision)) != Some(revision)
            && let Some(scratch) = self.queries.scratch(&self.calls)
        {
            scratch.reveal_shapes(&self.calls);
        }
    }
}
