//! Following and shaking.

mod tracker;

use godot::classes::camera_2d::Camera2DProcessCallback;
use godot::classes::node::PhysicsInterpolationMode;
use godot::classes::{Camera2D, Camera3D, Viewport};
use godot::prelude::*;
use luny_core::engine::{EngineError, EngineResult};

use self::tracker::Tracker;
use crate::engine::game::{number, rows};

/// Radians a second. The two are unrelated, so that a shake has no visible pattern.
const SHAKE_RATES: (f64, f64) = (71.0, 53.0);

/// What a camera was set to before it was taken out of physics interpolation.
struct Settings {
    camera: Gd<Node>,
    mode: PhysicsInterpolationMode,
    callback: Option<Camera2DProcessCallback>,
}

impl Settings {
    /// A camera that is placed in every frame must not be interpolated as well.
    fn take_over(mut camera: Gd<Node>) -> Self {
        let mode = camera.get_physics_interpolation_mode();
        camera.set_physics_interpolation_mode(PhysicsInterpolationMode::OFF);
        let callback = camera.clone().try_cast::<Camera2D>().ok().map(|mut camera| {
            let callback = camera.get_process_callback();
            camera.set_process_callback(Camera2DProcessCallback::IDLE);
            callback
        });
        Self { camera, mode, callback }
    }

    fn restore(mut self) {
        if !self.camera.is_instance_valid() {
            return;
        }
        if let Some(callback) = self.callback {
            self.camera.clone().cast::<Camera2D>().set_process_callback(callback);
        }
        self.camera.set_physics_interpolation_mode(self.mode);
    }
}

/// Split screens have a camera each, so there is one of these for each viewport.
struct Follow {
    viewport: Gd<Viewport>,
    target: Gd<Node>,
    /// The 3D camera, and where it stood relative to the first target.
    offset: Option<(InstanceId, Vector3)>,
    /// Both are there only with physics interpolation.
    tracker: Option<Tracker>,
    settings: Option<Settings>,
}

impl Follow {
    fn is_live(&self) -> bool {
        self.target.is_instance_valid() && self.target.is_inside_tree()
    }

    /// Starts and stops making up for physics interpolation, which a game can switch at any time.
    fn adapt(&mut self) {
        let is_interpolated = self.is_live() && self.target.get_tree().is_physics_interpolation_enabled();
        let camera = match is_interpolated {
            true if self.target.is_class("Node3D") => self.viewport.get_camera_3d().map(Gd::upcast),
            true => self.viewport.get_camera_2d().map(Gd::upcast),
            false => None,
        };
        let id = |camera: &Gd<Node>| camera.instance_id_unchecked();
        if self.settings.as_ref().map(|settings| id(&settings.camera)) != camera.as_ref().map(id) {
            self.let_go();
            self.settings = camera.map(Settings::take_over);
        }
        if is_interpolated && !self.tracker.as_ref().is_some_and(|tracker| tracker.serves(&self.target)) {
            self.tracker = Tracker::of(&self.target);
        }
    }

    fn let_go(&mut self) {
        self.tracker = None;
        if let Some(settings) = self.settings.take() {
            settings.restore();
        }
    }

    fn apply(&mut self) {
        if !self.is_live() {
            return;
        }
        let lag = self.tracker.as_ref().map_or(Vector3::ZERO, Tracker::lag);
        if let Ok(target) = self.target.clone().try_cast::<Node3D>() {
            let Some(mut camera) = self.viewport.get_camera_3d() else { return };
            let (id, position) = (camera.instance_id(), target.get_global_position());
            let kept = self.offset.filter(|(camera, _)| *camera == id);
            let (_, offset) =
                *self.offset.insert(kept.unwrap_or((id, camera.get_global_position() - position)));
            // In 3D even a node that is not interpolated is drawn relative to where its parent is drawn.
            let is_carried = !camera.is_set_as_top_level() && target.is_ancestor_of(&camera);
            let place = position + offset - if is_carried { Vector3::ZERO } else { lag };
            let parent = camera.get_parent_node_3d().filter(|_| self.settings.is_some() && !is_carried);
            let frame = parent.map(|mut parent| parent.get_global_transform_interpolated());
            match frame.filter(|frame| frame.basis.determinant().is_normal()) {
                Some(frame) => camera.set_position(frame.affine_inverse() * place),
                None => camera.set_global_position(place),
            }
        } else if let Some(mut camera) = self.viewport.get_camera_2d() {
            let position = self.target.clone().cast::<Node2D>().get_global_position();
            camera.set_global_position(position - Vector2::new(lag.x, lag.y));
        }
    }
}

impl Drop for Follow {
    fn drop(&mut self) {
        self.let_go();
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
        let Some(target) = target else {
            self.follows.clear();
            return Ok(());
        };
        self.follow_at(target, None)
    }

    /// Like [`follow`](Self::follow), but a 3D camera takes `offset`, if there is one, in place of the one it has.
    pub fn follow_at(&mut self, target: Gd<Node>, offset: Option<Vector3>) -> EngineResult {
        self.begin(target, offset, Follow::apply)
    }

    /// Like [`follow_at`](Self::follow_at), but the camera stays where it is until the frame ends.
    pub fn resume_following(&mut self, target: Gd<Node>, offset: Option<Vector3>) -> EngineResult {
        self.begin(target, offset, |_| {})
    }

    fn begin(&mut self, target: Gd<Node>, offset: Option<Vector3>, start: fn(&mut Follow)) -> EngineResult {
        self.forget_freed();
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
        let offset = viewport.get_camera_3d().map(|camera| camera.instance_id()).zip(offset);
        let earlier = self.follows.extract_if(.., |follow| follow.viewport == viewport).last();
        let mut follow = earlier.unwrap_or_else(|| Follow {
            viewport,
            target: target.clone(),
            offset: None,
            tracker: None,
            settings: None,
        });
        follow.tracker.take_if(|tracker| !tracker.serves(&target));
        (follow.target, follow.offset) = (target, offset.or(follow.offset));
        start(&mut follow);
        self.follows.push(follow);
        Ok(())
    }

    /// Each node that is followed, with where a 3D camera stands relative to it.
    pub fn followed(&self) -> Vec<(Gd<Node>, Option<Vector3>)> {
        let live = self.follows.iter().filter(|follow| follow.is_live());
        live.map(|follow| (follow.target.clone(), follow.offset.map(|(_, offset)| offset))).collect()
    }

    /// Lets go of `target` alone.
    pub fn unfollow(&mut self, target: &Gd<Node>) {
        self.follows.retain(|follow| follow.target.instance_id_unchecked() != target.instance_id());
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

    pub fn describe_shakes(&self) -> impl Iterator<Item = VarArray> {
        let live =
            self.shakes.iter().filter(|it| it.camera.is_instance_valid() && it.camera.is_inside_tree());
        live.map(|it| varray![&it.camera, it.strength, it.seconds, it.elapsed, it.applied])
    }

    /// The cameras have the offsets that they had then.
    pub fn restore_shakes(&mut self, saved: &Variant) {
        let shake = |[camera, strength, seconds, elapsed, applied]: [Variant; 5]| {
            let camera = camera
                .try_to::<Gd<Node>>()
                .ok()
                .filter(|it| it.is_class("Camera2D") || it.is_class("Camera3D"))?;
            let (strength, elapsed) = (number(&strength)?, number(&elapsed)?);
            let seconds = number(&seconds).filter(|seconds| *seconds > 0.0)?;
            Some(Shake { camera, strength, seconds, elapsed, applied: applied.try_to().ok()? })
        };
        self.shakes = rows(saved).into_iter().filter_map(shake).collect();
    }

    pub fn advance(&mut self, delta: f64) {
        self.forget_freed();
        for follow in &mut self.follows {
            follow.adapt();
            follow.apply();
        }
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
