//! Where physics hears of the phases, of new nodes and of what scripts do to nodes.

use godot::classes::{Engine, Viewport};
use godot::prelude::*;
use luny_core::ObjectId;
use luny_core::engine::Lifecycle;

use super::carriers::Load;
use super::dimension::Dimension;
use super::moves::Move;
use super::state::{in_both, in_dimension};
use super::world::{Flat, Solid, World};
use crate::engine::live::{Family, Placed};
use crate::engine::{GodotEngine, handles, raw};

enum BegunMove<'a> {
    Flat(&'a Dimension<Flat>, Move<Flat>),
    Solid(&'a Dimension<Solid>, Move<Solid>),
}

impl GodotEngine {
    pub(in crate::engine) fn open_physics(&self) {
        let callable = Callable::from_fn("Luny's look at a new node", |arguments| {
            if let Some(engine) = Self::current()
                && let Some(node) = arguments[0].object_id_unchecked()
            {
                engine.note_added(handles::from_instance_id(node));
                engine.games.origins.note(handles::from_instance_id(node));
            }
        });
        self.tree().connect("node_added", self.physics.on_node_added.get_or_init(|| callable));
        self.note_added(handles::id_of(&self.root));
    }

    pub(in crate::engine) fn close_physics(&self) {
        if let Some(callable) = self.physics.on_node_added.get() {
            self.tree().disconnect("node_added", callable);
        }
        in_both!(self.physics, |dimension| dimension.queries.close(&dimension.calls));
    }

    fn note_added(&self, node: ObjectId) {
        let (physics, Some(object)) = (&self.physics, raw::object_pointer(node)) else { return };
        if physics.colliders.iter().any(|class| class.includes(object)) {
            if let Some(kind) = in_dimension!(physics, node, |dimension| dimension.calls.kind(node)) {
                physics.carriers.note(&self.nodes, node, kind);
            }
        } else if physics.is_threaded.contains(&true) && physics.viewport.includes(object) {
            let mut viewports = physics.viewports.borrow_mut();
            viewports.retain(|other| *other != node && raw::object_pointer(*other).is_some());
            viewports.push(node);
        }
    }

    /// Runs the scripts of a phase.
    pub(crate) fn with_physics(&self, phase: Lifecycle, delta: f64, work: impl FnOnce()) {
        let (physics, is_step) = (&self.physics, phase == Lifecycle::Heartbeat);
        let outer = physics.clock.phase.replace(Some(is_step));
        physics.clock.delta.set(delta as f32);
        physics.clock.is_interpolated.set(self.tree.is_physics_interpolation_enabled());
        physics.moves.begin_phase(is_step);
        if phase != Lifecycle::LateUpdate {
            // Godot has just sent them.
            physics.moves.unsent.borrow_mut().clear();
        }
        self.settle();
        if is_step {
            physics.clock.step_delta.set(delta as f32);
            self.begin_step();
        }
        in_both!(physics, |dimension| {
            dimension.queries.forget_ray_space();
            dimension.show_goals()
        });
        work();
        self.settle();
        in_both!(physics, |dimension| {
            let (step, step_delta) = (physics.clock.step.get(), physics.clock.step_delta.get());
            match phase {
                Lifecycle::Heartbeat => dimension.pace_goals(step, step_delta),
                Lifecycle::LateUpdate => dimension.add_backlogs(delta as f32, step_delta),
                _ => {}
            }
            dimension.hide_goals();
            if !dimension.postponed.borrow().is_empty() {
                self.finish_later();
            }
        });
        physics.clock.phase.set(outer);
    }

    fn begin_step(&self) {
        let physics = &self.physics;
        physics.clock.step.set(Engine::singleton().get_physics_frames());
        if !physics.loaded_motions.borrow().is_empty() {
            self.end_loaded_motions();
        }
        if physics.is_threaded[0] {
            self.learn_spaces(physics.flat());
        }
        if physics.is_threaded[1] {
            self.learn_spaces(physics.solid());
        }
        in_both!(physics, |dimension| {
            dimension.collect_other_slides(&self.nodes);
            dimension.bumps.borrow_mut().begin_step();
            dimension.blocking.begin_step();
            dimension.latest.borrow_mut().0 = None
        });
    }

    fn learn_spaces<W: World>(&self, dimension: Option<&Dimension<W>>) {
        let (Some(dimension), viewports) = (dimension, self.physics.viewports.borrow()) else { return };
        let viewports = viewports.iter().filter_map(|viewport| handles::get::<Viewport>(*viewport));
        for space in viewports
            .filter(|viewport| viewport.is_inside_tree())
            .filter_map(|viewport| W::space_of(&viewport))
        {
            dimension.queries.state(&dimension.calls, space);
        }
    }

    /// A deferred call comes after every node's turn and outside physics callbacks, but before the step is computed.
    fn finish_later(&self) {
        if !self.physics.is_finish_due.replace(true) {
            let finish = |_: &[&Variant]| {
                if let Some(engine) = Self::current() {
                    engine.closed(|| engine.finish());
                }
            };
            Callable::from_fn("Luny's last word to physics", finish).call_deferred(&[]);
        }
    }

    fn finish(&self) {
        let physics = &self.physics;
        physics.is_finish_due.set(false);
        self.settle();
        in_both!(physics, |dimension| {
            dimension.hide_goals();
            let mut postponed = dimension.postponed.take();
            for character in postponed.drain(..) {
                dimension.slide_late(&self.nodes, character, physics.clock.step.get());
            }
            dimension.postponed.replace(postponed)
        });
    }

    /// Tells physics of the moves that Godot would get wrong. Not in a physics callback.
    #[inline]
    fn settle(&self) {
        if !self.physics.moves.unsettled.borrow().is_empty() {
            self.settle_each();
        }
    }

    fn settle_each(&self) {
        let (physics, is_paused) = (&self.physics, self.tree.is_paused());
        let mut unsettled = physics.moves.unsettled.take();
        for (top, change) in unsettled.drain(..) {
            for node in physics.carriers.reach(&self.nodes, top) {
                in_dimension!(physics, node, |dimension| {
                    dimension.settle(
                        &self.nodes,
                        dimension.calls.collider(node)?,
                        change,
                        node != top,
                        is_paused,
                    )
                });
                // An animatable body may have been put where it is going.
                self.note_move(node);
            }
        }
        // Keeps the allocation, and what the game's code has added meanwhile.
        unsettled.append(&mut physics.moves.unsettled.borrow_mut());
        physics.moves.unsettled.replace(unsettled);
    }

    /// Before a query or a slide: lets physics see every move that scripts have made.
    #[inline]
    pub(super) fn send_moves(&self) {
        if self.physics.clock.phase.get().is_some() {
            self.settle();
        }
        if !self.physics.moves.unsent.borrow().is_empty() {
            self.send_each();
        }
    }

    fn send_each(&self) {
        let physics = &self.physics;
        let next = || physics.moves.unsent.borrow_mut().pop();
        for node in std::iter::from_fn(next).flat_map(|top| physics.carriers.reach(&self.nodes, top)) {
            in_dimension!(physics, node, |dimension| {
                let calls = &dimension.calls;
                let node = calls.kind(node).and(calls.live(node))?;
                if calls.is_inside_tree.call(node, ())? { calls.force_update.call(node, ()) } else { None }
            });
        }
    }

    /// Runs every scripted change of a node's transform. `write` can run the game's code, which may free the node.
    #[inline(always)]
    pub(in crate::engine) fn moving<T>(&self, node: Placed, write: impl FnOnce() -> T) -> T {
        let load = self.physics.carriers.load(node.id());
        let concerns_physics =
            node.is_collider() || load.is_some() || self.physics.clock.is_interpolated.get();
        let mut begun = None;
        if concerns_physics {
            begun = self.begin_move(node.id(), node.family(), load);
        }
        let outcome = write();
        if concerns_physics {
            self.end_move(begun.as_ref());
        }
        outcome
    }

    #[inline(never)]
    fn begin_move(&self, node: ObjectId, family: Family, load: Option<Load>) -> Option<BegunMove<'_>> {
        let physics = &self.physics;
        let (clock, moves) = (&physics.clock, &physics.moves);
        let reached = (load >= Some(Load::RigidBodies)).then(|| physics.carriers.reach(&self.nodes, node));
        let below = reached.as_ref().map_or(&[][..], |all| &all[1..]);
        Some(if family == Family::Node3D {
            BegunMove::Solid(physics.solid()?, physics.solid()?.begin_move(clock, moves, node, load, below)?)
        } else {
            BegunMove::Flat(physics.flat()?, physics.flat()?.begin_move(clock, moves, node, load, below)?)
        })
    }

    #[inline(never)]
    fn end_move(&self, begun: Option<&BegunMove>) {
        let (clock, moves) = (&self.physics.clock, &self.physics.moves);
        match begun {
            Some(BegunMove::Flat(dimension, begun)) => dimension.end_move(clock, moves, begun),
            Some(BegunMove::Solid(dimension, begun)) => dimension.end_move(clock, moves, begun),
            None => None,
        };
        if clock.phase.get().is_none() && !moves.unsettled.borrow().is_empty() {
            self.finish_later();
        }
    }

    /// Runs a script's own `move_and_slide`, or gives `None` to leave it out.
    pub(in crate::engine) fn sliding<T>(&self, body: ObjectId, call: impl FnOnce() -> T) -> Option<T> {
        let physics = &self.physics;
        self.send_moves();
        if !in_dimension!(physics, body, |dimension| Some(
            dimension.allows_explicit_slide(&self.nodes, body)
        ))? {
            return None;
        }
        let outcome = call();
        in_dimension!(physics, body, |dimension| {
            dimension.note_explicit_slide(body);
            Some(())
        });
        Some(outcome)
    }
}
