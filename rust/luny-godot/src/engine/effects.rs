//! What a call of one of Godot's own methods can change, so that only that is looked up again.
//!
//! Godot's table says no more than whether a method is const. The others here are those that games call in every
//! frame, each checked against Godot's source. Any method that is not named counts as running the game's code.

use godot::prelude::*;
use luny_core::ObjectId;

use super::GodotEngine;
use super::api::MethodInfo;
use super::live::{Family, LiveNode, Placed};
use super::records::Known;

/// With fewer nodes at stake, listing their groups again is cheaper than finding out whether that is needed.
const WORTH_CHECKING: usize = 32;

/// The most that a method does to groups, positions and the tree.
#[derive(Clone)]
#[repr(u8)]
pub(super) enum Effect {
    None,
    /// It runs what listens to these signals of its object.
    Emits(Box<[StringName]>),
    /// It changes the visibility of its node, of which those below it are told.
    Shows,
    /// It changes its node's transform.
    Moves,
    /// It moves its body through the world.
    Collides,
    /// It is `move_and_slide`.
    Slides,
    /// It puts its node into a group or out of one, or queues it for deletion.
    Regroups,
    Any,
}

fn is_quiet(class: &str, method: &str) -> bool {
    let is_among = |names: &str| names.split(' ').any(|name| name == method);
    match class {
        "Object" => is_among("call_deferred set_deferred"),
        "Node" => is_among("set_process set_physics_process create_tween"),
        "SceneTree" => is_among("get_first_node_in_group get_nodes_in_group create_timer create_tween"),
        "RandomNumberGenerator" | "Geometry2D" | "Geometry3D" => true,
        "World2D" | "World3D" => method == "get_direct_space_state",
        "PhysicsDirectSpaceState2D" | "PhysicsDirectSpaceState3D" => true,
        _ if class.starts_with("Physics") && class.contains("QueryParameters") => true,
        "CanvasItem" => is_among(
            "set_modulate set_self_modulate set_z_index set_z_as_relative set_y_sort_enabled set_light_mask \
             set_visibility_layer set_draw_behind_parent set_instance_shader_parameter queue_redraw",
        ),
        "Sprite2D" | "AnimatedSprite2D" | "AnimatedSprite3D" => {
            is_among("set_flip_h set_flip_v set_speed_scale set_frame_progress")
        }
        "SpriteBase3D" | "Line2D" | "Label3D" | "RayCast2D" | "RayCast3D" | "Timer" => true,
        "Tween" => {
            is_among("set_trans set_ease set_parallel set_loops parallel chain tween_interval tween_callback")
        }
        "PropertyTweener" => is_among("set_trans set_ease set_delay as_relative"),
        "Label" | "ColorRect" | "Polygon2D" => is_among("set_text set_color"),
        "Light2D" | "Light3D" => is_among("set_enabled set_color set_energy set_param"),
        "GeometryInstance3D" => is_among("set_transparency set_instance_shader_parameter"),
        "ShaderMaterial" => is_among("set_shader_parameter"),
        "BaseMaterial3D" => is_among("set_albedo set_emission set_emission_energy_multiplier set_uv1_offset"),
        "CharacterBody2D" | "CharacterBody3D" => method.starts_with("set_") || method.starts_with("get_"),
        "RigidBody2D" | "RigidBody3D" => {
            method.starts_with("apply_") || method.ends_with("_velocity") || method == "set_gravity_scale"
        }
        "NavigationAgent2D" | "NavigationAgent3D" => is_among("set_target_position set_velocity"),
        _ => false,
    }
}

fn signals(class: &str, method: &str) -> Option<&'static [&'static str]> {
    Some(match (class, method) {
        ("Object", "set_meta") => &["property_list_changed"],
        ("Sprite2D" | "AnimatedSprite2D", "set_offset") => &["item_rect_changed"],
        ("Sprite2D", "set_frame" | "set_frame_coords") => &["frame_changed", "item_rect_changed"],
        ("Sprite2D", "set_texture") => &["texture_changed", "item_rect_changed"],
        ("Sprite3D" | "AnimatedSprite2D" | "AnimatedSprite3D", "set_frame") => &["frame_changed"],
        (
            "AnimatedSprite2D" | "AnimatedSprite3D",
            "play" | "play_backwards" | "pause" | "stop" | "set_animation",
        ) => &["animation_changed", "frame_changed", "property_list_changed"],
        _ => return None,
    })
}

fn moves(class: &str, method: &str) -> bool {
    let has = |words: &[&str]| words.iter().any(|word| method.contains(word));
    match class {
        "Node2D" => true,
        "Node3D" => {
            has(&[
                "position",
                "rotat",
                "scale",
                "translate",
                "basis",
                "quaternion",
                "look_at",
                "orthonormalize",
            ]) || matches!(method, "set_transform" | "set_global_transform" | "set_identity")
        }
        "Control" => matches!(method, "set_position" | "set_global_position" | "set_rotation" | "set_scale"),
        "PathFollow2D" | "PathFollow3D" => method.starts_with("set_progress"),
        _ => false,
    }
}

impl Effect {
    pub fn of(&MethodInfo { class, name, is_const, .. }: &MethodInfo) -> Self {
        // These are const although they make objects or reach properties, and so run scripts.
        let reaches_scripts =
            ["duplicate", "instantiate", "class_", "property_"].iter().any(|it| name.starts_with(it))
                || class == "Object" && matches!(name, "get" | "get_indexed" | "get_property_list");
        match (class, name) {
            _ if is_const && !reaches_scripts || is_quiet(class, name) => Self::None,
            ("Node", "queue_free" | "add_to_group" | "remove_from_group") => Self::Regroups,
            ("CanvasItem" | "Node3D", "set_visible" | "show" | "hide") => Self::Shows,
            ("CharacterBody2D" | "CharacterBody3D", "move_and_slide") => Self::Slides,
            ("CharacterBody2D" | "CharacterBody3D", "apply_floor_snap") => Self::Collides,
            ("PhysicsBody2D" | "PhysicsBody3D", "move_and_collide") => Self::Collides,
            _ if moves(class, name) => Self::Moves,
            _ => signals(class, name)
                .map_or(Self::Any, |names| Self::Emits(names.iter().copied().map(Into::into).collect())),
        }
    }
}

impl GodotEngine {
    /// Whether so much has been looked up that a few more questions to Godot are worth keeping it.
    #[inline]
    pub(super) fn has_much_at_stake(&self) -> bool {
        self.log.stake() > WORTH_CHECKING
    }

    /// Makes a `call` on a live object, and tells the change log and physics what it did. Gives `None` for a slide
    /// that physics leaves out.
    #[inline(always)]
    pub(super) fn with_effect<T>(
        &self,
        effect: &Effect,
        id: ObjectId,
        call: impl FnOnce() -> T,
    ) -> Option<T> {
        match effect {
            Effect::None => Some(call()),
            _ => self.with_some_effect(effect, id, call),
        }
    }

    /// Like [`with_effect`](Self::with_effect), without another look-up for a move.
    #[inline(always)]
    pub(super) fn with_effect_on<T>(
        &self,
        effect: &Effect,
        object: Known,
        call: impl FnOnce() -> T,
    ) -> Option<T> {
        if let Effect::None = effect {
            return Some(call());
        }
        match (effect, Placed::of(object)) {
            (Effect::Moves, Some(node)) => Some(self.write(node, call)),
            _ => self.with_some_effect(effect, object.id(), call),
        }
    }

    #[inline(never)]
    fn with_some_effect<T>(&self, effect: &Effect, id: ObjectId, call: impl FnOnce() -> T) -> Option<T> {
        let placed = || self.transforms.object(id);
        let is_unheard = match effect {
            Effect::None => true,
            Effect::Emits(signals) => {
                self.has_much_at_stake()
                    && !signals.iter().any(|signal| self.nodes.has_connections(id, signal))
            }
            Effect::Shows => {
                self.has_much_at_stake() && placed().is_some_and(|node| self.is_unwatched(node.node()))
            }
            Effect::Moves => match placed() {
                Some(node) => return Some(self.write(node, call)),
                None => false,
            },
            Effect::Collides | Effect::Slides => {
                let is_unheard = placed().is_some_and(|body| !self.transforms.reacts_to_moves(body));
                let call = || if is_unheard { call() } else { self.closed(call) };
                let outcome = if let Effect::Slides = effect { self.sliding(id, call) } else { Some(call()) };
                self.note_move(id);
                return outcome;
            }
            Effect::Regroups => {
                let outcome = call();
                self.log.note_regrouping(id);
                self.spawning.waiting.regroup(id);
                return Some(outcome);
            }
            Effect::Any => false,
        };
        Some(if is_unheard { call() } else { self.closed(call) })
    }

    /// Whether none of the game's code hears when `top` is shown or hidden.
    fn is_unwatched(&self, top: LiveNode) -> bool {
        let [visibility_changed, hidden] = &self.visibility_signals;
        let mut told = self.nodes.subtree(top).filter_map(|node| self.transforms.object(node.id()));
        told.all(|node| {
            node.family() != Family::Control
                && (self.records.get(node.id()).is_some_and(|record| record.has_passive_script.get())
                    || self.nodes.script(node.pointer()).is_none())
                && !self.nodes.has_connections(node.id(), visibility_changed)
                && (node.family() == Family::Node3D || !self.nodes.has_connections(node.id(), hidden))
        })
    }

    /// Shows or hides a `Node2D` or a `Node3D`, and returns whether `id` is one.
    #[inline]
    pub(super) fn set_visible_directly(&self, id: ObjectId, visible: bool) -> bool {
        let Some(node) = self.transforms.object(id).filter(|node| node.family() != Family::Control) else {
            return false;
        };
        if self.transforms.is_visible(node) != visible {
            self.with_effect(&Effect::Shows, id, || self.transforms.set_visible(node, visible));
        }
        true
    }
}
