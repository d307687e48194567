//! Following and shaking.

use godot::classes::{Camera2D, Camera3D, Viewport};
use godot::prelude::*;
use luny_core::engine::{EngineError, EngineResult};

/// Radians a second. The two are unrelated, so that a shake has no visible pattern.
const SHAKE_RATES: (f64, f64) = (71.0, 53.0);

/// Split screens have a camera each, so there is one of these for each viewport.
struct Follow {
    viewport: Gd<Viewport>,
    target: Gd<Node>,
    /// The 3D camera, and where it stood relative to the first target.
    offset: Option<(InstanceId, Vector3)>,
}

impl Follow {
    fn apply(&mut self) {
        if !self.target.is_inside_tree() {
            return;
        }
        if let Ok(target) = self.target.clone().try_cast::<Node3D>() {
            let Some(mut camera) = self.viewport.get_camera_3d() else { return };
            let (id, position) = (camera.instance_id(), target.get_global_position());
            let kept = self.offset.filter(|(camera, _)| *camera == id);
            let (_, offset) =
                *self.offset.insert(kept.unwrap_or((id, camera.get_global_position() - position)));
            camera.set_global_position(position + offset);
        } else if let Some(mut camera) = self.viewport.get_camera_2d() {
            camera.set_global_position(self.target.clone().cast::<Node2D>().get_global_position());
        }
    }
}

struct Shake {
    camera: Gd<Node>,
    strength: f64,
    seconds: f64,
    elapsed: f64,
    /// What has been added to the camera's own offset.
    applied: Vector2,
}

impl Shake {
    fn strength_now(&self) -> f64 {
        self.strength * (1.0 - self.elapsed / self.seconds).max(0.0)
    }

    fn displace(&mut self, displacement: Vector2) {
        let change = displacement - std::mem::replace(&mut self.applied, displacement);
        if let Ok(mut camera) = self.camera.clone().try_cast::<Camera2D>() {
            let offset = camera.get_offset();
            camera.set_offset(offset + change);
        } else {
            let mut camera = self.camera.clone().cast::<Camera3D>();
            let offset = Vector2::new(camera.get_h_offset(), camera.get_v_offset()) + change;
            camera.set_h_offset(offset.x);
            camera.set_v_offset(offset.y);
        }
    }
}

#[derive(Default)]
pub(super) struct Cameras {
    follows: Vec<Follow>,
    shakes: Vec<Shake>,
}

fn camera_of(viewport: &Gd<Viewport>) -> Option<Gd<Node>> {
    viewport.get_camera_3d().map(Gd::upcast).or_else(|| viewport.get_camera_2d().map(Gd::upcast))
}

impl Cameras {
    pub fn follow(&mut self, target: Option<Gd<Node>>) -> EngineResult {
        self.forget_freed();
        let Some(target) = target else {
            self.follows.clear();
            return Ok(());
        };
        let Some(viewport) = target.get_viewport() else { return Ok(()) };
        let missing = if target.is_class("Node2D") {
            viewport.get_camera_2d().is_none().then_some("Camera2D")
        } else if target.is_class("Node3D") {
            viewport.get_camera_3d().is_none().then_some("Camera3D")
        } else {
            let class = target.get_class();
            return Err(EngineError::new(format!("a camera follows a Node2D or Node3D, not a {class}")));
        };
        if let Some(class) = missing {
            return Err(EngineError::new(format!("there is no camera; add a {class} to the scene")));
        }
        let earlier = self.follows.extract_if(.., |follow| follow.viewport == viewport).last();
        let mut follow = Follow { viewport, target, offset: earlier.and_then(|follow| follow.offset) };
        follow.apply();
        self.follows.push(follow);
        Ok(())
    }

    /// A shake replaces one that has become weaker, and is lost in one that is still stronger.
    pub fn shake(&mut self, root: &Gd<Viewport>, strength: f64, seconds: f64) -> EngineResult {
        self.forget_freed();
        let viewports = self.follows.iter().map(|follow| &follow.viewport).chain([root]);
        let cameras: Vec<_> = viewports.filter_map(camera_of).collect();
        if cameras.is_empty() {
            return Err(EngineError::new("there is no camera; add a Camera2D or Camera3D to the scene"));
        }
        for camera in cameras.into_iter().filter(|_| seconds > 0.0) {
            let shake = Shake { camera, strength, seconds, elapsed: 0.0, applied: Vector2::ZERO };
            match self.shakes.iter_mut().find(|running| running.camera == shake.camera) {
                Some(running) if running.strength_now() > strength => {}
                Some(running) => *running = Shake { applied: running.applied, ..shake },
                None => self.shakes.push(shake),
            }
        }
        Ok(())
    }

    pub fn advance(&mut self, delta: f64) {
        self.forget_freed();
        self.follows.iter_mut().filter(|follow| follow.target.is_instance_valid()).for_each(Follow::apply);
        self.shakes.retain_mut(|shake| {
            shake.elapsed += delta;
            let wave = |rate: f64| (shake.strength_now() * (shake.elapsed * rate).sin()) as f32;
            shake.displace(Vector2::new(wave(SHAKE_RATES.0), wave(SHAKE_RATES.1)));
            shake.elapsed < shake.seconds
        });
    }

    /// A follow outlives its target, so that a player who respawns gets the same framing.
    fn forget_freed(&mut self) {
        self.follows.retain(|follow| follow.viewport.is_instance_valid());
        self.shakes.retain(|shake| shake.camera.is_instance_valid());
    }
}
