//! Animation, sound and the camera.

use luny_core::engine::{Engine, EngineResult};
use luny_core::{ObjectId, Text, Value};
use luny_script::{Action, AssetKind, Effects, Expr, Fault, Origin, Role, blocks, namespace};

namespace! {
    "Animation, audio and camera":
    /// The host's first AnimationPlayer or animated sprite.
    Animation => "Animation.Play(\"run\")";
    /// Sound players and sound files.
    Audio => "Audio.Play(\"jump\")";
    /// The current camera.
    Camera => "Camera.Follow(Self)";
}

blocks! {
    "Animation, audio and camera":
    impl AnimationBlocks for Animation {
        /// Plays a clip. One that is playing already is not restarted.
        "Play" fn play(&self, clip: Expr) -> Action {
            Action::of([clip.clone()], |run, clip: Text| {
                Ok(run.host().map_or(Ok(()), |host| run.engine().animate(host, Some(&clip)))?)
            })
            .using(Role::PlaysClip(Origin::Player), &clip)
        }
        /// Stops the clip that is playing.
        "Stop" fn stop(&self) -> Action {
            Action::of([], |run, ()| Ok(run.host().map_or(Ok(()), |host| run.engine().animate(host, None))?))
        }
    }

    impl AudioBlocks for Audio {
        /// Plays the player of that name under the host, else in the scene, else the sound file of that name,
        /// which outlives the host and the scene.
        "Play" fn play(&self, sound: Expr) -> Action {
            sounding(sound, |engine, host, sound| engine.play_sound(host, sound))
        }
        /// Stops that player, or every copy of that file.
        "Stop" fn stop(&self, sound: Expr) -> Action {
            sounding(sound, |engine, host, sound| engine.stop_sound(host, sound))
        }
    }

    impl CameraBlocks for Camera {
        /// Keeps the camera on a node from now on; null lets go. A 3D camera keeps its distance and angle.
        "Follow" fn follow(&self, node: Expr) -> Action {
            Action::of([node], |run, node: Option<ObjectId>| {
                run.engine().follow(node)?;
                if let Some(node) = node {
                    run.note_follow(node);
                }
                Ok(())
            })
        }
        /// Shakes the camera by up to `strength` pixels or metres, fading out over `seconds`.
        "Shake" fn shake(&self, strength: Expr, seconds: Expr) -> Action {
            Action::of([strength, seconds], |run, (strength, seconds): (f64, f64)| {
                if ![strength, seconds].iter().all(|amount| (0.0..1e9).contains(amount)) {
                    return Err(Fault::new(format!("a camera cannot shake by {strength} for {seconds} seconds")));
                }
                Ok(run.engine().shake(strength, seconds)?)
            })
        }
    }
}

/// An empty slot is silence.
fn sounding(sound: Expr, request: fn(&dyn Engine, Option<ObjectId>, &Value) -> EngineResult) -> Action {
    Action::native(Effects::Any, [sound.clone()], move |linker| {
        linker.asset(AssetKind::Sound, &sound);
        move |run, sound: Value| match sound {
            Value::Null => Ok(()),
            sound => Ok(request(run.engine(), run.host(), &sound)?),
        }
    })
}
