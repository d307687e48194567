//! Lets scripts read back what they wrote to an animatable body with `sync_to_physics`.
//!
//! Godot sends such a body's new transform to physics and puts the node back, until the step has moved it and what
//! rides on it. A second change would start from the old place and undo the first. So the node has the transform that
//! scripts want while they run, and the one that physics gave it the rest of the time.
//!
//! Frames and steps need not be equally long. A rider inherits the speed that its platform had in one step, so the
//! motion of the frames is spread evenly over the steps.

use godot::classes::Engine;
use godot::obj::Singleton;
use luny_core::ObjectId;

use super::dimension::Dimension;
use super::records::Goal;
use super::world::World;

/// Even motion needs a backlog of up to a frame and a step. It may be this many times that, as real frames vary.
const SLACK: f32 = 1.25;

impl<W: World> Dimension<W> {
    /// Sets the local transform without Godot undoing it. Returns the one that the node had.
    fn swap_transform(&self, body: ObjectId, transform: W::Transform) -> Option<W::Transform> {
        let calls = &self.calls;
        if !(calls.syncs_to_physics.call(body, ())? && calls.is_inside_tree.call(body, ())?) {
            return None;
        }
        let old = calls.transform.call(body, ())?;
        calls.notify_local.call(body, (&false,));
        calls.set_transform.call(body, (&transform,));
        calls.notify_local.call(body, (&true,));
        Some(old)
    }

    /// Gives a body that is about to be changed the transform that scripts last wanted.
    pub fn show_goal(&self, body: ObjectId) {
        let engine = Engine::singleton();
        let step = engine.get_physics_frames();
        let mut goals = self.goals.borrow_mut();
        let known = goals.remove(&body).filter(|goal| goal.actual.is_some() || goal.due >= step);
        let Some(current) = self.calls.transform.call(body, ()) else { return };
        let is_from_frame = !engine.is_in_physics_frame();
        let backlog = known.as_ref().filter(|_| is_from_frame).map_or(0.0, |goal| goal.backlog);
        let actual = match known {
            Some(goal) => goal.actual.or_else(|| self.swap_transform(body, goal.wanted)),
            None => Some(current),
        };
        goals.insert(
            body,
            Goal { wanted: current, actual, due: step + u64::from(is_from_frame), is_from_frame, backlog },
        );
    }

    /// Before scripts run. A goal is dropped once physics has reached it and told the node.
    pub fn show_goals(&self) {
        let mut goals = self.goals.borrow_mut();
        if goals.is_empty() {
            return;
        }
        let step = Engine::singleton().get_physics_frames();
        goals.retain(|body, goal| {
            if goal.actual.is_none() && goal.due >= step {
                goal.actual = self.swap_transform(*body, goal.wanted);
            }
            goal.actual.is_some()
        });
    }

    /// At the end of a frame of `delta` seconds.
    pub fn add_backlogs(&self, delta: f32, step_delta: f32) {
        for goal in self.goals.borrow_mut().values_mut().filter(|goal| goal.is_from_frame) {
            goal.is_from_frame = false;
            goal.backlog = (goal.backlog + delta).min(SLACK * (delta + step_delta));
        }
    }

    /// After a step's scripts, while the goals are shown: has each body travel this step's share of its backlog.
    pub fn pace_goals(&self, step: u64, delta: f32) {
        for (body, goal) in self.goals.borrow_mut().iter_mut().filter(|(_, goal)| goal.backlog > 0.0) {
            let share = delta / goal.backlog;
            // Equal frames and steps may differ by rounding.
            if share > 0.999 {
                goal.backlog = 0.0;
                self.send_part_way(*body, None);
            } else {
                (goal.backlog, goal.due) = (goal.backlog - delta, step + 1);
                self.send_part_way(*body, Some(share));
            }
        }
    }

    fn send_part_way(&self, body: ObjectId, share: Option<f32>) -> Option<()> {
        let (calls, rid) = (&self.calls, self.calls.rid.call(body, ())?);
        calls.is_inside_tree.call(body, ()).filter(|is_inside| *is_inside)?;
        let mut place = calls.world_transform.call(body, ()).filter(|place| W::is_invertible(*place))?;
        if let Some((share, start)) = share.and_then(|share| Some((share, calls.body_transform(rid)?))) {
            let origin = W::origin(start).lerp(W::origin(place), share);
            if W::is_invertible(start) && !W::is_turned_alike(start, place) {
                place = W::partly_turned(start, place, share);
            }
            place = W::with_origin(place, origin);
        }
        if W::is_invertible(place) {
            calls.set_body_transform(rid, place);
        }
        Some(())
    }

    /// After scripts have run.
    pub fn hide_goals(&self) {
        self.goals.borrow_mut().retain(|body, goal| {
            let Some(actual) = goal.actual.take() else { return true };
            self.swap_transform(*body, actual).map(|wanted| goal.wanted = wanted).is_some()
        });
    }
}
