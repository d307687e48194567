//! What a saved game keeps of physics: what characters stand on, and what they have just run into.

use glam::Vec3;
use godot::prelude::*;
use luny_core::ObjectId;

use super::calls::{Collider, Kind, STATE_LINEAR_VELOCITY};
use super::dimension::Dimension;
use super::moves::Change;
use super::records::{Bump, Slider};
use super::state::{in_both, in_dimension};
use super::world::World;
use crate::engine::game::{Fields, Named, number, rows, table};
use crate::engine::handles::{self, id_of};
use crate::engine::{GodotEngine, raw};

/// How many of its safe margins a character is pushed to meet again what it touched.
const PUSH: f32 = 8.0;

fn vector<W: World>(saved: &Variant) -> Option<Vec3> {
    saved.try_to().ok().map(W::widen).filter(|vector| vector.is_finite())
}

impl<W: World> Dimension<W> {
    fn describe(&self, body: ObjectId) -> Option<Named> {
        let (calls, mut named) = (&self.calls, Named::new());
        let Collider { kind, rid, .. } = calls.collider(body)?;
        if matches!(kind, Kind::Character | Kind::Animatable) {
            let motion = calls.body_state.call(calls.server, (&rid, &STATE_LINEAR_VELOCITY))?;
            named.extend(motion.booleanize().then_some(("motion", motion)));
        }
        if kind == Kind::Character {
            let mut node = raw::node(body)?;
            for (name, test, normal) in
                [("floor", "is_on_floor", "get_floor_normal"), ("wall", "is_on_wall", "get_wall_normal")]
            {
                if node.call(test, &[]).booleanize() {
                    named.push((name, node.call(normal, &[])));
                }
            }
            if node.call("is_on_ceiling", &[]).booleanize() {
                named.push(("ceiling", W::narrow(-vector::<W>(&node.get("up_direction"))?).to_variant()));
            }
            named.extend(
                self.sliders
                    .borrow()
                    .get(&body)
                    .map(|slider| ("slid_by_others", slider.is_shared.to_variant())),
            );
        }
        Some(named)
    }

    /// Godot lets only a slide say that a character is on a floor or a wall, so it slides into them and is put back.
    fn press(&self, character: ObjectId, saved: Fields) -> Option<()> {
        let (calls, mut node) = (&self.calls, raw::node(character)?);
        calls.space(calls.collider(character)?)?;
        let normals = ["floor", "wall", "ceiling"].map(|name| vector::<W>(&saved(name)));
        let is_touching =
            ["is_on_floor", "is_on_wall", "is_on_ceiling"].iter().any(|it| node.call(*it, &[]).booleanize());
        if is_touching || normals.iter().any(Option::is_some) {
            let (transform, velocity) =
                (calls.transform.call(character, ())?, calls.velocity.call(character, ())?);
            let speed =
                PUSH * number(&node.get("safe_margin"))? as f32 / node.get_process_delta_time() as f32;
            let push =
                -normals.iter().flatten().map(|normal| normal.normalize_or_zero()).sum::<Vec3>() * speed;
            if push.is_finite() {
                calls.set_velocity.call(character, (&W::narrow(push),));
                calls.move_and_slide.call(character, ());
            }
            if normals[0].is_some() {
                raw::node(character)?.call("apply_floor_snap", &[]);
            }
            calls.set_transform.call(character, (&transform,));
            calls.set_velocity.call(character, (&velocity,));
            calls.force_update.call(character, ());
        }
        let slider = saved("slid_by_others").try_to().ok();
        let slider =
            slider.map(|is_shared| Slider { mark: self.mark(character), is_shared, ..Slider::default() });
        let mut sliders = self.sliders.borrow_mut();
        sliders.remove(&character);
        sliders.extend(slider.map(|slider| (character, slider)));
        Some(())
    }

    /// A rider takes its platform's velocity of the last step. Godot adds one that is set to every later step too.
    fn set_motion(&self, body: ObjectId, motion: &Variant) -> Option<()> {
        let rid = self.calls.rid.call(body, ())?;
        self.calls.set_body_state.call(self.calls.server, (&rid, &STATE_LINEAR_VELOCITY, motion))
    }

    fn is_vector(&self, saved: &Variant) -> bool {
        vector::<W>(saved).is_some()
    }

    fn end_motion(&self, body: ObjectId) -> Option<()> {
        let own = vector::<W>(&raw::node(body)?.get("constant_linear_velocity")).unwrap_or_default();
        self.set_motion(body, &W::narrow(own).to_variant())
    }

    fn describe_bumps(&self) -> Named {
        let (bumps, node) = (self.bumps.borrow(), |id| raw::node(id).filter(|node| node.is_inside_tree()));
        let row = |(body, bump): (ObjectId, Bump)| {
            Some(varray![&node(body)?, &node(bump.other)?, bump.layers, handles::vector3(bump.normal)])
        };
        let name = if W::SUFFIX == "2D" { "bumps_2d" } else { "bumps_3d" };
        bumps.latest().map(|latest| (name, table(latest.into_iter().filter_map(row)))).into_iter().collect()
    }

    fn restore_bumps(&self, saved: &Variant) {
        let bump = |[body, other, layers, normal]: [Variant; 4]| {
            let [body, other] = [body, other].map(|node| node.try_to::<Gd<Node>>().ok().as_ref().map(id_of));
            let normal = normal.try_to().ok().map(handles::vec3).filter(|normal| normal.is_finite())?;
            Some((body?, Bump { other: other?, layers: layers.try_to().ok()?, normal }))
        };
        self.bumps
            .borrow_mut()
            .set_latest((!saved.is_nil()).then(|| rows(saved).into_iter().filter_map(bump).collect()));
    }
}

impl GodotEngine {
    /// Runs `work` while animatable bodies are where scripts have put them.
    pub(in crate::engine) fn showing_goals(&self, work: impl FnOnce()) {
        in_both!(self.physics, |dimension| dimension.show_goals());
        work();
        in_both!(self.physics, |dimension| dimension.hide_goals());
    }

    fn is_collider(&self, node: ObjectId) -> bool {
        raw::object_pointer(node)
            .is_some_and(|node| self.physics.colliders.iter().any(|class| class.includes(node)))
    }

    pub(in crate::engine) fn describe_body(&self, node: ObjectId) -> Named {
        if !self.is_collider(node) {
            return Named::new();
        }
        in_dimension!(self.physics, node, |dimension| dimension.describe(node)).unwrap_or_default()
    }

    /// Takes any nodes. They have their transforms.
    pub(in crate::engine) fn restore_bodies<F: Fn(&str) -> Variant>(
        &self,
        nodes: impl Iterator<Item = (ObjectId, F)>,
    ) {
        let (physics, bodies) =
            (&self.physics, Vec::from_iter(nodes.filter(|(node, _)| self.is_collider(*node))));
        for (body, _) in &bodies {
            in_dimension!(physics, *body, |dimension| {
                dimension.settle(&self.nodes, dimension.calls.collider(*body)?, Change::Jump, false, false)
            });
        }
        self.touch();
        for (body, saved) in &bodies {
            in_dimension!(physics, *body, |dimension| {
                dimension.calls.kind(*body).filter(|kind| *kind == Kind::Character)?;
                dimension.reveal_shapes(self.log.revision());
                dimension.press(*body, saved)
            });
        }
        for (body, saved) in &bodies {
            let motion = saved("motion");
            let is_set = in_dimension!(physics, *body, |dimension| {
                let is_driven = matches!(dimension.calls.kind(*body)?, Kind::Character | Kind::Animatable);
                dimension.set_motion(*body, Some(&motion).filter(|it| is_driven && dimension.is_vector(it))?)
            });
            physics.loaded_motions.borrow_mut().extend(is_set.map(|()| *body));
        }
    }

    /// At the start of the first step after a load. A deferred call comes after every slide, and before the step.
    #[cold]
    pub(super) fn end_loaded_motions(&self) {
        let bodies = self.physics.loaded_motions.take();
        let end = move |_: &[&Variant]| {
            let Some(engine) = Self::current() else { return };
            bodies
                .iter()
                .for_each(|body| _ = in_dimension!(engine.physics, *body, |it| it.end_motion(*body)));
        };
        Callable::from_fn("Luny's load", end).call_deferred(&[]);
    }

    pub(in crate::engine) fn describe_physics(&self) -> Named {
        let mut named = Named::new();
        in_both!(self.physics, |dimension| {
            dimension.collect_other_slides(&self.nodes);
            named.extend(dimension.describe_bumps())
        });
        named
    }

    pub(in crate::engine) fn restore_physics(&self, saved: Fields) {
        let (physics, flat, solid) = (&self.physics, saved("bumps_2d"), saved("bumps_3d"));
        if !flat.is_nil() || physics.flat.get().is_some() {
            physics.flat().inspect(|dimension| dimension.restore_bumps(&flat));
        }
        if !solid.is_nil() || physics.solid.get().is_some() {
            physics.solid().inspect(|dimension| dimension.restore_bumps(&solid));
        }
    }
}
