//! A physics space of Luny's own with one body in it, for what Godot Physics has no call for.

use godot::prelude::*;

use super::calls::{Calls, Collider, Held, Kind, MODE_STATIC};
use super::world::World;
use crate::engine::handles;

pub(super) struct Scratch {
    pub space: Rid,
    /// The box that stands in for a world boundary.
    pub slab: Rid,
    body: Rid,
    motion: Held,
}

impl Scratch {
    pub fn new<W: World>(calls: &Calls<W>) -> Self {
        let create =
            |what: &str| calls.ask_server(&format!("{what}_create"), &[]).try_to().unwrap_or(Rid::Invalid);
        let (space, body, slab) = (create("space"), create("body"), create(&format!("{}_shape", W::SLAB.0)));
        let motion = Held::new::<W>("PhysicsTestMotionParameters");
        calls.ask_server("shape_set_data", vslice![slab, W::narrow(W::SLAB.1)]);
        calls.ask_server("body_set_mode", vslice![body, MODE_STATIC]);
        // A query leaves out a body that belongs to no object.
        calls.ask_server(
            "body_attach_object_instance_id",
            vslice![body, handles::id_of(&motion.object).0.cast_signed()],
        );
        calls.ask_server("body_set_space", vslice![body, space]);
        Self { space, slab, body, motion }
    }

    /// New and changed shapes, such as those of an edited tile map, are hidden from queries until the next step or
    /// test of any body's motion.
    pub fn reveal_shapes<W: World>(&self, calls: &Calls<W>) {
        calls.wait_for_thread(self.space);
        calls.test_motion.call(calls.server, (&self.body, &self.motion.pointer(), &None));
    }

    /// Runs `ask` while the space holds nothing but a copy of `other`.
    pub fn with_copy<W: World, T>(
        &self,
        calls: &Calls<W>,
        other: Collider,
        ask: impl FnOnce() -> T,
    ) -> Option<T> {
        let place = match other.kind {
            Kind::Area => calls.world_transform.call(other.id, ()),
            _ => calls.body_transform(other.rid),
        };
        let place = place.filter(|place| W::is_invertible(*place))?;
        calls.for_each_shape(other, |shape| {
            if W::is_invertible(shape.transform) {
                calls.add_shape.call(calls.server, (&self.body, &shape.rid, &shape.transform, &false));
            }
        });
        calls.set_body_transform(self.body, place);
        let answer = ask();
        calls.clear_shapes.call(calls.server, (&self.body,));
        Some(answer)
    }

    pub fn free<W: World>(&self, calls: &Calls<W>) {
        for rid in [self.body, self.slab, self.space] {
            calls.ask_server("free_rid", vslice![rid]);
        }
    }
}
