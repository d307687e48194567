//! Makes physics, and physics interpolation, agree with a transform that a script has written.
//!
//! Godot tells physics of a node's new transform only later in the frame. It then takes a character or an animatable
//! body there during the next step, as if it had travelled, and overwrites the node of a rigid body.

use std::cell::{Cell, RefCell};

use glam::{BVec3, Vec3};
use godot::builtin::Rid;
use luny_core::ObjectId;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::calls::{Collider, Kind, MODE_KINEMATIC, MODE_STATIC};
use super::carriers::Load;
use super::dimension::{Clock, Dimension};
use super::world::World;
use crate::engine::nodes::Nodes;

/// A change of position counts as made in no less time than this, so that a high frame rate makes no jump of it.
const SHORTEST_DELTA: f32 = 1.0 / 60.0;
/// Motion begins at no more than this share of the top speed.
const STARTING_SHARE: f32 = 0.25;

/// What a write amounts to.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Change {
    /// One of a series of small changes. The body pushes and carries what it touches.
    Motion,
    /// A change of rotation that follows no other.
    Turn,
    /// A small change of position that follows no other.
    Nudge,
    /// A change of position that is too fast for motion, or for the start of it.
    Jump,
}

/// The kinds of write that a node has had lately.
#[derive(Clone, Copy, Default)]
struct Writes {
    shifted: bool,
    turned: bool,
    jumped: bool,
    in_step: bool,
}

impl Writes {
    fn or(self, other: Self) -> Self {
        Self {
            shifted: self.shifted || other.shifted,
            turned: self.turned || other.turned,
            jumped: self.jumped || other.jumped,
            in_step: self.in_step || other.in_step,
        }
    }
}

/// The nodes that scripts have moved.
#[derive(Default)]
pub(super) struct Moves {
    /// Godot will tell physics of these in time for the next step, but not for a query before that.
    pub unsent: RefCell<Vec<ObjectId>>,
    /// Luny has to tell physics of these.
    pub unsettled: RefCell<Vec<(ObjectId, Change)>>,
    /// For this period and the last. A period has at least one step and one frame.
    recent: RefCell<[FxHashMap<ObjectId, Writes>; 2]>,
    has_had_frame: Cell<bool>,
}

impl Moves {
    pub fn begin_phase(&self, is_step: bool) {
        if self.has_had_frame.replace(!is_step) && is_step {
            let mut recent = self.recent.borrow_mut();
            recent.swap(0, 1);
            recent[0].clear();
        }
    }

    #[inline]
    pub fn note_unsent(&self, node: ObjectId) {
        let mut unsent = self.unsent.borrow_mut();
        if unsent.last() != Some(&node) {
            unsent.push(node);
        }
    }

    /// Adds a write, and returns the earlier ones.
    fn note(&self, node: ObjectId, write: Writes) -> Writes {
        let [current, previous] = &mut *self.recent.borrow_mut();
        let current = current.entry(node).or_default();
        let earlier = current.or(previous.get(&node).copied().unwrap_or_default());
        *current = current.or(write);
        earlier
    }
}

/// A write that is under way.
pub(super) struct Move<W: World> {
    node: ObjectId,
    kind: Option<Kind>,
    load: Option<Load>,
    /// Whether it is an animatable body with `sync_to_physics`.
    is_synced: bool,
    before: W::Transform,
    /// The rigid bodies below it, and where they were.
    carried: SmallVec<[(ObjectId, W::Transform); 1]>,
}

impl<W: World> Dimension<W> {
    /// `None` if there is nothing to do after the write.
    #[inline]
    pub fn begin_move(
        &self,
        clock: &Clock,
        moves: &Moves,
        node: ObjectId,
        load: Option<Load>,
        below: &[ObjectId],
    ) -> Option<Move<W>> {
        let (calls, kind) = (&self.calls, self.calls.kind(node));
        let moves_bodies = kind.is_some_and(|kind| kind != Kind::Area) || load >= Some(Load::Bodies);
        if !(moves_bodies || clock.is_interpolated.get()) {
            moves.note_unsent(node);
            return None;
        }
        if !calls.is_inside_tree.call(node, ())? {
            // One that has been in the tree before would come back at its old place.
            if moves_bodies && calls.is_node_ready.call(node, ())? {
                moves.unsettled.borrow_mut().push((node, Change::Jump));
            }
            return None;
        }
        let is_synced = kind == Some(Kind::Animatable) && calls.syncs_to_physics.call(node, ())?;
        if is_synced {
            self.show_goal(node);
            calls.notify_local.call(node, (&false,));
        }
        let rigid = below.iter().filter(|body| calls.kind(**body) == Some(Kind::Rigid));
        let carried =
            rigid.filter_map(|body| Some((*body, calls.world_transform.call(*body, ())?))).collect();
        Some(Move { node, kind, load, is_synced, before: calls.world_transform.call(node, ())?, carried })
    }

    pub fn end_move(&self, clock: &Clock, moves: &Moves, begun: &Move<W>) -> Option<()> {
        let (calls, &Move { node, kind, load, is_synced, before, .. }) = (&self.calls, begun);
        if !calls.is_inside_tree.call(node, ())? {
            return None;
        }
        if is_synced {
            calls.notify_local.call(node, (&true,));
        }
        let after = calls.world_transform.call(node, ())?;
        let distance = W::origin(after).distance(W::origin(before));
        let farthest = W::TOP_SPEED * clock.delta.get().max(SHORTEST_DELTA);
        let write = Writes {
            shifted: distance > 0.0,
            turned: !W::is_turned_alike(before, after),
            jumped: distance > farthest,
            in_step: clock.is_in_step(),
        };
        let earlier = moves.note(node, write);
        let change = match write {
            Writes { jumped: true, .. } => Change::Jump,
            _ if !earlier.shifted && distance > farthest * STARTING_SHARE => Change::Jump,
            Writes { shifted: true, .. } if !earlier.shifted => Change::Nudge,
            Writes { turned: true, shifted: false, .. } if !(earlier.turned || earlier.shifted) => {
                Change::Turn
            }
            _ => Change::Motion,
        };
        if kind == Some(Kind::Rigid) {
            self.move_rigid_body(node, write, before, after);
        }
        for &(body, before) in &begun.carried {
            self.carry_rigid_body(body, write.in_step, before);
        }
        let moves_bodies = kind.is_some_and(|kind| kind != Kind::Area) || load >= Some(Load::Bodies);
        if is_synced || load == Some(Load::AnimatableBodies) || moves_bodies && change > Change::Motion {
            moves.unsettled.borrow_mut().push((node, change));
        } else if load.is_some() || matches!(kind, Some(Kind::Area | Kind::OtherBody)) {
            moves.note_unsent(node);
        }
        if clock.is_interpolated.get() && calls.is_interpolated.call(node, ())? {
            // Interpolation would draw a jump as a streak, and motion that is made in every frame as a stutter.
            let is_in_frames = || !(write.in_step || earlier.in_step || self.is_moved_in_steps(clock, begun));
            if write.jumped && !earlier.jumped || (write.shifted || write.turned) && is_in_frames() {
                calls.reset_interpolation.call(node, ());
            }
        }
        Some(())
    }

    fn is_moved_in_steps(&self, clock: &Clock, &Move { node, kind, load, is_synced, .. }: &Move<W>) -> bool {
        let slides = || {
            let sliders = self.sliders.borrow();
            sliders
                .get(&node)
                .is_some_and(|slider| slider.is_shared || slider.claimed_in == Some(clock.step.get()))
        };
        is_synced
            || load >= Some(Load::Bodies)
            || kind == Some(Kind::Rigid) && self.calls.is_frozen.call(node, ()) == Some(false)
            || kind == Some(Kind::Character) && slides()
            || self.calls.is_physics_processing.call(node, ()) == Some(true)
    }

    /// What the script left alone must not be set back.
    fn move_rigid_body(
        &self,
        body: ObjectId,
        write: Writes,
        before: W::Transform,
        after: W::Transform,
    ) -> Option<()> {
        self.place_rigid_body(body, write.in_step, after, |ahead| {
            let is_kept = W::origin(after).cmpeq(W::origin(before)) & BVec3::splat(!write.jumped);
            let origin = Vec3::select(is_kept, W::origin(ahead), W::origin(after));
            W::with_origin(if write.turned { after } else { ahead }, origin)
        })
    }

    /// Moves a body as far as its node has been moved from above. Even for no way at all, Godot would set it back.
    fn carry_rigid_body(&self, body: ObjectId, is_in_step: bool, before: W::Transform) -> Option<()> {
        self.calls.is_inside_tree.call(body, ()).filter(|is_inside| *is_inside)?;
        let after = self.calls.world_transform.call(body, ())?;
        self.place_rigid_body(body, is_in_step, after, |ahead| {
            let origin = W::origin(ahead) + (W::origin(after) - W::origin(before));
            W::with_origin(if W::is_turned_alike(before, after) { ahead } else { after }, origin)
        })
    }

    /// Puts a body where its node is. Between steps that is a step behind physics, so then `merge` says where.
    fn place_rigid_body(
        &self,
        body: ObjectId,
        is_in_step: bool,
        of_node: W::Transform,
        merge: impl FnOnce(W::Transform) -> W::Transform,
    ) -> Option<()> {
        let (calls, rid) = (&self.calls, self.calls.rid.call(body, ())?);
        let is_behind = !(is_in_step || calls.is_frozen.call(body, ())?);
        let place = if is_behind { merge(calls.body_transform(rid)?) } else { of_node };
        calls.force_update.call(body, ());
        if W::is_invertible(place) {
            calls.set_body_transform(rid, place);
        }
        Some(())
    }

    /// Tells physics where `collider` is, after `change` of it or of a node above it. Not in a physics callback.
    pub fn settle(
        &self,
        nodes: &Nodes,
        collider: Collider,
        change: Change,
        is_carried: bool,
        is_paused: bool,
    ) -> Option<()> {
        let (calls, Collider { id, rid, kind, .. }) = (&self.calls, collider);
        let is_inside = calls.is_inside_tree.call(id, ())?;
        if is_inside {
            calls.force_update.call(id, ())?;
        }
        if kind == Kind::Area {
            return None;
        }
        if change >= Change::Nudge {
            self.forget_bumps(nodes, id);
        }
        let is_kinematic = calls.body_mode.call(calls.server, (&rid,))? == MODE_KINEMATIC;
        if !is_inside {
            if is_kinematic {
                self.teleport(rid, None);
            }
            return None;
        }
        let is_synced = calls.syncs_to_physics.call(id, ()) == Some(true);
        if is_synced && is_carried {
            self.show_goal(id);
        }
        let place = calls.world_transform.call(id, ()).filter(|place| W::is_invertible(*place))?;
        let is_at_once = match kind {
            // Any motion of a platform must carry its riders.
            Kind::Animatable => {
                change == Change::Jump || is_paused || !is_kinematic || calls.space(collider).is_none()
            }
            _ => change > Change::Motion,
        };
        if is_at_once && is_kinematic {
            self.teleport(rid, Some(place));
        } else if is_synced || is_at_once && is_carried && kind != Kind::Rigid {
            calls.set_body_transform(rid, place);
        }
        if is_at_once {
            self.goals.borrow_mut().remove(&id);
        }
        Some(())
    }

    /// A static body moves at once. Godot Physics also takes the first transform after a change of mode at once.
    fn teleport(&self, body: Rid, place: Option<W::Transform>) {
        for mode in [MODE_STATIC, MODE_KINEMATIC] {
            self.calls.set_body_mode.call(self.calls.server, (&body, &mode));
            if let Some(place) = place {
                self.calls.set_body_transform(body, place);
            }
        }
    }
}
