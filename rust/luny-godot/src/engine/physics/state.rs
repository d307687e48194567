//! Everything that physics keeps for one game.

use std::cell::{Cell, OnceCell, RefCell};
use std::rc::Rc;

use godot::prelude::*;
use luny_core::ObjectId;

use super::carriers::Carriers;
use super::dimension::{Clock, Dimension};
use super::moves::Moves;
use super::queries::is_threaded;
use super::world::{Flat, Solid};
use crate::engine::binds::Class;
use crate::engine::records::{Records, Traits};

pub(crate) struct PhysicsState {
    /// Each is made when a game first needs it.
    pub(super) flat: OnceCell<Option<Dimension<Flat>>>,
    pub(super) solid: OnceCell<Option<Dimension<Solid>>>,
    pub(super) clock: Clock,
    pub(super) moves: Moves,
    pub(super) carriers: Carriers,
    /// Whether a deferred call is on its way to finish what scripts have begun.
    pub(super) is_finish_due: Cell<bool>,
    /// Whether 2D and 3D physics have threads of their own.
    pub(super) is_threaded: [bool; 2],
    /// With such a thread: every viewport, so that its space is known before a ray is cast in it.
    pub(super) viewports: RefCell<Vec<ObjectId>>,
    /// The bodies to which a load has given the velocity of their last step.
    pub(super) loaded_motions: RefCell<Vec<ObjectId>>,
    pub(super) on_node_added: OnceCell<Callable>,
    pub(super) colliders: [Class; 2],
    pub(super) viewport: Class,
    records: Rc<Records>,
}

impl PhysicsState {
    pub(in crate::engine) fn new(records: Rc<Records>) -> Self {
        Self {
            flat: OnceCell::new(),
            solid: OnceCell::new(),
            clock: Clock::default(),
            moves: Moves::default(),
            carriers: Carriers::default(),
            is_finish_due: Cell::new(false),
            is_threaded: [is_threaded::<Flat>(), is_threaded::<Solid>()],
            viewports: RefCell::default(),
            loaded_motions: RefCell::default(),
            on_node_added: OnceCell::new(),
            colliders: ["CollisionObject2D", "CollisionObject3D"].map(Class::of),
            viewport: Class::of("Viewport"),
            records,
        }
    }

    #[inline]
    pub(super) fn flat(&self) -> Option<&Dimension<Flat>> {
        self.flat.get_or_init(|| Dimension::new(&self.records)).as_ref()
    }

    #[inline]
    pub(super) fn solid(&self) -> Option<&Dimension<Solid>> {
        self.solid.get_or_init(|| Dimension::new(&self.records)).as_ref()
    }

    /// `None` for an object that has been freed.
    #[inline]
    pub(super) fn is_solid(&self, object: ObjectId) -> Option<bool> {
        self.records.find(object).map(|object| object.traits().has(Traits::NODE_3D))
    }
}

/// Evaluates `$body`, which gives an `Option`, with the dimension of a live object.
macro_rules! in_dimension {
    ($state:expr, $object:expr, |$dimension:ident| $body:expr) => {
        match $state.is_solid($object) {
            Some(true) => $state.solid().and_then(|$dimension| $body),
            Some(false) => $state.flat().and_then(|$dimension| $body),
            None => None,
        }
    };
}

/// Runs `$body` with each dimension that the game has used.
macro_rules! in_both {
    ($state:expr, |$dimension:ident| $body:expr) => {
        if let Some(Some($dimension)) = $state.flat.get() {
            $body;
        }
        if let Some(Some($dimension)) = $state.solid.get() {
            $body;
        }
    };
}

pub(super) use {in_both, in_dimension};
