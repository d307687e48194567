//! What Godot's nodes are in the middle of, and keep in no stored property.

use godot::classes::camera_2d::AnchorMode;
use godot::classes::{AnimationNodeStateMachinePlayback, AnimationPlayer, Camera2D, Timer};
use godot::prelude::*;

use super::layouts::Subject;
use super::{Fields, Named, number, rows, table};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Timer,
    AnimationPlayer,
    AnimationTree,
    Sound,
    Sprite2D,
    Sprite3D,
    Camera2D,
    Mesh,
    /// Any other `Node3D`.
    Spatial,
    Other,
}

const KINDS: [(&str, Kind); 11] = [
    ("Timer", Kind::Timer),
    ("AnimationPlayer", Kind::AnimationPlayer),
    ("AnimationTree", Kind::AnimationTree),
    ("AudioStreamPlayer", Kind::Sound),
    ("AudioStreamPlayer2D", Kind::Sound),
    ("AudioStreamPlayer3D", Kind::Sound),
    ("AnimatedSprite2D", Kind::Sprite2D),
    ("AnimatedSprite3D", Kind::Sprite3D),
    ("Camera2D", Kind::Camera2D),
    ("MeshInstance3D", Kind::Mesh),
    ("Node3D", Kind::Spatial),
];

/// A GDScript's callback, and the methods that say and set whether Godot calls it.
const CALLBACKS: [(&str, &str, &str); 5] = [
    ("_process", "is_processing", "set_process"),
    ("_physics_process", "is_physics_processing", "set_physics_process"),
    ("_input", "is_processing_input", "set_process_input"),
    ("_unhandled_input", "is_processing_unhandled_input", "set_process_unhandled_input"),
    ("_unhandled_key_input", "is_processing_unhandled_key_input", "set_process_unhandled_key_input"),
];

impl Kind {
    pub fn of(node: &Gd<Node>) -> Self {
        KINDS.iter().find(|(class, _)| node.is_class(*class)).map_or(Self::Other, |(_, kind)| *kind)
    }

    fn is_spatial(self) -> bool {
        matches!(self, Self::Sprite3D | Self::Mesh | Self::Spatial)
    }
}

fn callbacks(subject: &Subject) -> impl Iterator<Item = (&'static str, &'static str, &'static str)> {
    let has_script = subject.script.is_some()
        && subject.held.as_ref().is_none_or(|held| held.is_own || held.has_other_script);
    CALLBACKS.into_iter().filter(move |(callback, ..)| has_script && subject.node.has_method(*callback))
}

/// The state machines of an animation tree, each with its property.
fn playbacks(tree: &Gd<Node>) -> Vec<(GString, Gd<AnimationNodeStateMachinePlayback>)> {
    let names = tree
        .get_property_list()
        .iter_shared()
        .map(|entry| entry.get_or_nil("name").stringify())
        .collect::<Vec<_>>();
    let playback = |name: GString| Some((name.clone(), tree.get(&StringName::from(&name)).try_to().ok()?));
    names.into_iter().filter(|name| name.ends_with("/playback")).filter_map(playback).collect()
}

/// The share of its own speed at which it plays, if it does.
fn playing_speed(node: &mut Gd<Node>) -> Option<f64> {
    let (speed, scale) = (number(&node.call("get_playing_speed", &[]))?, number(&node.get("speed_scale"))?);
    node.call("is_playing", &[]).booleanize().then_some(if scale == 0.0 { 1.0 } else { speed / scale })
}

pub(super) fn describe(subject: &Subject, has_moved: bool) -> Named {
    let (mut node, mut named) = (subject.node.clone(), Named::new());
    for (callback, getter, _) in callbacks(subject) {
        if !node.call(getter, &[]).booleanize() {
            named.push((callback, false.to_variant()));
        }
    }
    // A transform does not tell a turn of 270° from one of -90°.
    if has_moved && subject.kind().is_spatial() {
        named.extend(["rotation", "scale"].map(|name| (name, node.get(name))));
    }
    match subject.kind() {
        Kind::Timer => named.extend(["time_left", "paused"].map(|name| (name, node.get(name)))),
        Kind::Sprite2D | Kind::Sprite3D => {
            named.push(("speed", playing_speed(&mut node).map(|it| it.to_variant()).unwrap_or_default()))
        }
        Kind::AnimationPlayer if !node.get("assigned_animation").stringify().is_empty() => {
            named.push(("animation", node.get("assigned_animation").stringify().to_variant()));
            named.push(("position", node.get("current_animation_position")));
            named.extend(playing_speed(&mut node).map(|speed| ("speed", speed.to_variant())));
            let queue = node.call("get_queue", &[]);
            let count = queue.call("size", &[]).to::<i64>();
            named.push((
                "queue",
                table((0..count).map(|at| varray![&queue.call("get", vslice![at]).stringify()])),
            ));
        }
        Kind::AnimationTree => {
            let states = playbacks(&node).into_iter().filter(|(_, playback)| playback.is_playing());
            named.push((
                "states",
                table(states.map(|(name, it)| varray![&name, &GString::from(&it.get_current_node())])),
            ));
        }
        Kind::Sound if node.call("has_stream_playback", &[]).booleanize() => {
            named.push(("position", node.call("get_playback_position", &[])));
        }
        Kind::Camera2D if node.call("is_current", &[]).booleanize() => {
            named.push(("view", node.call("get_screen_center_position", &[])));
        }
        _ => {}
    }
    named
}

/// Before a new node enters the tree. An animation that began by itself would call its first methods again.
pub(super) fn prepare(subject: &Subject) {
    match subject.kind() {
        Kind::AnimationPlayer | Kind::Sprite2D | Kind::Sprite3D => {
            subject.node.clone().set("autoplay", &"".to_variant())
        }
        Kind::Sound => subject.node.clone().set("autoplay", &false.to_variant()),
        _ => {}
    }
}

/// What this does to stored properties is put right by restoring those afterwards.
pub(super) fn restore(subject: &Subject, saved: Fields) {
    let mut node = subject.node.clone();
    for (callback, _, setter) in callbacks(subject) {
        node.call(setter, vslice![saved(callback).is_nil()]);
    }
    match subject.kind() {
        Kind::Timer => {
            let mut timer = node.cast::<Timer>();
            timer.set_paused(saved("paused").booleanize());
            match number(&saved("time_left")).filter(|left| *left > 0.0) {
                Some(left) => timer.start_ex().time_sec(left).done(),
                None => timer.stop(),
            }
        }
        Kind::Sprite2D | Kind::Sprite3D => match number(&saved("speed")) {
            Some(speed) if node.get("sprite_frames").booleanize() => {
                drop(node.call("play", vslice!["", speed]))
            }
            _ => drop(node.call("pause", &[])),
        },
        Kind::Sound => match number(&saved("position")) {
            Some(position) => drop(node.call("play", vslice![position.max(0.0)])),
            None => drop(node.call("stop", &[])),
        },
        _ => {}
    }
}

/// Like [`restore`], for what animates other nodes.
pub(super) fn restore_mixer(subject: &Subject, saved: Fields) {
    if subject.kind() == Kind::AnimationPlayer {
        restore_animation(subject.node.clone().cast(), saved);
    } else if subject.kind() == Kind::AnimationTree {
        let states = rows::<2>(&saved("states"));
        for (name, mut playback) in playbacks(&subject.node) {
            if let Some([_, state]) = states.iter().find(|[own, _]| own.stringify() == name) {
                playback.start(&StringName::from(&state.stringify()));
            }
        }
    }
}

/// The animation that a player was at and no longer has.
pub(super) fn lost_animation(subject: &Subject, saved: Fields) -> Option<String> {
    let player = subject.node.clone().try_cast::<AnimationPlayer>().ok()?;
    let clip = saved("animation").try_to::<GString>().ok()?;
    let is_lost = !player.has_animation(&StringName::from(&clip));
    is_lost.then(|| clip.to_string().chars().take(80).collect())
}

fn restore_animation(mut player: Gd<AnimationPlayer>, saved: Fields) {
    let clip = StringName::from(&saved("animation").stringify());
    player.stop_ex().keep_state(true).done();
    if !player.has_animation(&clip) {
        return;
    }
    // Seeking before it plays skips the keys on the way.
    player.set("assigned_animation", &clip.to_variant());
    let position = number(&saved("position")).unwrap_or_default();
    player.seek_ex(position).update(true).update_only(true).done();
    if let Some(speed) = number(&saved("speed")) {
        player
            .play_ex()
            .name(&clip)
            .custom_blend(0.0)
            .custom_speed(speed as f32)
            .from_end(speed < 0.0)
            .done();
        // The first frame after `play` would stand still.
        player.advance(0.0);
        for [next] in rows(&saved("queue")) {
            let next = StringName::from(&next.stringify());
            if player.is_instance_valid() && player.has_animation(&next) {
                player.queue(&next);
            }
        }
    }
}

/// After the stored properties.
pub(super) fn finish(subject: &Subject, saved: Fields) {
    if subject.kind() == Kind::Camera2D {
        saved("view").try_to().into_iter().for_each(|view| restore_view(subject.node.clone().cast(), view));
    } else if subject.kind().is_spatial()
        && let (Ok(rotation), Ok(scale)) = (saved("rotation").try_to(), saved("scale").try_to())
    {
        let mut node = subject.node.clone().cast::<Node3D>();
        let transform = node.get_transform();
        if (node.get_rotation(), node.get_scale()) != (rotation, scale) {
            node.set_scale(scale);
            node.set_rotation(rotation);
            if node.get_transform() != transform {
                node.set_transform(transform);
            }
        }
    }
}

/// Godot does not tell where a smoothed or dragged view is on its way, so it starts from the middle of the screen.
fn restore_view(mut camera: Gd<Camera2D>, view: Vector2) {
    if !camera.is_enabled() || !view.is_finite() {
        return;
    }
    camera.make_current();
    let (position, offset) = (camera.get_position(), camera.get_offset());
    if camera.get_anchor_mode() == AnchorMode::DRAG_CENTER {
        camera.set_global_position(view - offset);
    }
    camera.align();
    camera.reset_smoothing();
    camera.force_update_scroll();
    camera.set_position(position);
}
