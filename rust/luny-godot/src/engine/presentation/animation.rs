//! Clips of animation players and animated sprites.

use std::collections::VecDeque;

use godot::classes::{AnimationPlayer, SpriteFrames};
use godot::prelude::*;
use luny_core::engine::{EngineError, EngineResult};
use luny_core::{Text, suggest};

use crate::engine::handles;

/// The two kinds of sprite have the same methods and no common base, so they are called by name.
enum Animator {
    Player(Gd<AnimationPlayer>),
    Sprite(Gd<Node>),
}

impl Animator {
    /// The one that is fewest levels down.
    fn find(host: Gd<Node>) -> Option<Self> {
        let mut waiting = VecDeque::from([host]);
        while let Some(node) = waiting.pop_front() {
            match node.try_cast() {
                Ok(player) => return Some(Self::Player(player)),
                Err(node) if node.is_class("AnimatedSprite2D") || node.is_class("AnimatedSprite3D") => {
                    return Some(Self::Sprite(node));
                }
                Err(node) => waiting.extend(node.get_children().iter_shared()),
            }
        }
        None
    }

    fn node(&self) -> Gd<Node> {
        match self {
            Self::Player(player) => player.clone().upcast(),
            Self::Sprite(sprite) => sprite.clone(),
        }
    }

    fn frames(&self) -> Option<Gd<SpriteFrames>> {
        self.node().get("sprite_frames").try_to().ok()
    }

    fn has(&self, clip: &StringName) -> bool {
        match self {
            Self::Player(player) => player.has_animation(clip),
            Self::Sprite(_) => self.frames().is_some_and(|frames| frames.has_animation(clip)),
        }
    }

    fn clips(&self) -> Vec<String> {
        let names = match self {
            Self::Player(player) => player.get_animation_list(),
            Self::Sprite(_) => self.frames().map(|frames| frames.get_animation_names()).unwrap_or_default(),
        };
        names.as_slice().iter().map(GString::to_string).collect()
    }

    fn is_playing(&self, clip: &StringName) -> bool {
        let mut node = self.node();
        let current =
            node.get(if matches!(self, Self::Player(_)) { "current_animation" } else { "animation" });
        node.call("is_playing", &[]).booleanize() && StringName::from(&current.stringify()) == *clip
    }
}

/// What plays `clip`, or without one stops the animation. `None` if the clip is playing already.
pub(super) fn change_for(host: Gd<Node>, clip: Option<&Text>) -> EngineResult<Option<impl FnOnce()>> {
    let animator = Animator::find(host).ok_or_else(|| {
        EngineError::new("there is no AnimationPlayer, AnimatedSprite2D or AnimatedSprite3D under the host")
    })?;
    if let Some(clip) = clip {
        if !animator.has(handles::name(clip)) {
            let (node, hint) = (animator.node().get_name(), suggest::hint(clip, animator.clips()));
            return Err(EngineError::new(format!("{node} has no clip \"{clip}\"{hint}")));
        }
        if animator.is_playing(handles::name(clip)) {
            return Ok(None);
        }
    }
    Ok(Some(move || {
        match clip {
            Some(clip) => animator.node().call("play", &[handles::name(clip).to_variant()]),
            None => animator.node().call("stop", &[]),
        };
    }))
}
