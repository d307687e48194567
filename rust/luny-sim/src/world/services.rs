//! The screen, the speakers, the input map and the save slots.

use luny_core::engine::{EngineResult, InputMap, Presentation, Storage, Tree};
use luny_core::{ObjectId, Text, Value, suggest};

use super::{World, refuse};
use crate::Kind;

/// Something that a player would have seen or heard.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Effect {
    /// The animation clip of this name started.
    AnimationPlayed(String),
    /// An animation that was playing stopped.
    AnimationStopped,
    /// The sound of this name started.
    SoundPlayed(String),
    /// The sound of this name was stopped.
    SoundStopped(String),
    /// The camera began to follow the node of this name, or nothing.
    CameraFollowed(Option<String>),
    /// The camera shook.
    CameraShook {
        /// By how many units at most.
        strength: f64,
        /// For how long.
        seconds: f64,
    },
}

#[derive(Default)]
pub(crate) struct Stage {
    pub sounds: Vec<Text>,
    pub effects: Vec<Effect>,
    followed: Option<ObjectId>,
}

impl World {
    fn record(&self, effect: Effect) {
        self.stage.borrow_mut().effects.push(effect);
    }

    fn scene_or_root(&self) -> ObjectId {
        self.current_scene().unwrap_or(self.root)
    }

    fn names(&self, nodes: Vec<ObjectId>) -> impl Iterator<Item = String> {
        nodes.into_iter().filter_map(|node| self.name(node))
    }

    fn switch_sound(&self, host: Option<ObjectId>, sound: &Value, is_playing: bool) -> EngineResult {
        let Value::Text(name) = sound else {
            return refuse(format!("expected a sound or its name, not {}", sound.type_name()));
        };
        let players_in = |top| self.nodes.borrow().select(top, |data| data.kind == Kind::AudioStreamPlayer);
        let players: Vec<ObjectId> =
            host.into_iter().chain([self.scene_or_root()]).flat_map(players_in).collect();
        if let Some(&player) = players.iter().find(|&&player| self.is(player, |data| data.name == *name)) {
            self.write_property(player, "playing", &is_playing.into())?;
        } else if !self.stage.borrow().sounds.contains(name) {
            let files = &self.stage.borrow().sounds;
            let hint = suggest::hint(name, self.names(players).chain(files.iter().map(Text::to_string)));
            return refuse(format!("there is no sound \"{name}\"{hint}"));
        }
        let effect = if is_playing { Effect::SoundPlayed } else { Effect::SoundStopped };
        self.record(effect(name.to_string()));
        Ok(())
    }
}

impl Presentation for World {
    fn find_widget(&self, name: &Text) -> EngineResult<ObjectId> {
        let nodes = self.nodes.borrow();
        match nodes.select(self.scene_or_root(), |data| data.name == *name)[..] {
            [widget] => Ok(widget),
            [] => {
                let visible = nodes.select(self.scene_or_root(), |data| data.kind.dimension().is_some());
                let hint = suggest::hint(name, self.names(visible));
                refuse(format!("the scene has no node \"{name}\"{hint}"))
            }
            ref several => {
                let paths: Vec<String> = several.iter().filter_map(|&node| self.path(node)).collect();
                refuse(format!("several nodes are named \"{name}\": {}", paths.join(", ")))
            }
        }
    }

    fn is_visible(&self, node: ObjectId) -> EngineResult<bool> {
        Ok(self.is(node, |_| true) && self.read_property(node, "visible")? == true.into())
    }

    fn set_visible(&self, node: ObjectId, visible: bool) -> EngineResult {
        if self.is(node, |_| true) { self.write_property(node, "visible", &visible.into()) } else { Ok(()) }
    }

    fn display(&self, widget: ObjectId, value: &Value, text: &str) -> EngineResult {
        match self.read(widget, |data| data.kind) {
            None => Ok(()),
            Some(Kind::Label | Kind::Button) => self.write_property(widget, "text", &text.into()),
            Some(Kind::ProgressBar) if *value == Value::Null => {
                self.write_property(widget, "value", &0.into())
            }
            Some(Kind::ProgressBar) => self.write_property(widget, "value", value),
            Some(_) => refuse(format!("{} is no label, button or bar", self.describe(widget))),
        }
    }

    fn animate(&self, host: ObjectId, clip: Option<&Text>) -> EngineResult {
        let mut player = None;
        self.nodes.borrow().walk(host, &mut |node, data| {
            player = player.or((data.kind == Kind::AnimationPlayer).then_some(node));
        });
        let Some(player) = player else {
            let missing = || refuse(format!("{} has no AnimationPlayer", self.describe(host)));
            return if self.is(host, |_| true) { missing() } else { Ok(()) };
        };
        if let Some(clip) = clip.filter(|clip| !self.is(player, |data| data.clips.contains(clip))) {
            let hint = self.read(player, |data| suggest::hint(clip, &data.clips)).unwrap_or_default();
            return refuse(format!("there is no clip \"{clip}\"{hint}"));
        }
        let wanted = clip.map_or("".into(), |clip| clip.clone().into());
        if self.read_property(player, "current_animation")? != wanted {
            self.write_property(player, "current_animation", &wanted)?;
            self.record(
                clip.map_or(Effect::AnimationStopped, |clip| Effect::AnimationPlayed(clip.to_string())),
            );
        }
        Ok(())
    }

    fn play_sound(&self, host: Option<ObjectId>, sound: &Value) -> EngineResult {
        self.switch_sound(host, sound, true)
    }

    fn stop_sound(&self, host: Option<ObjectId>, sound: &Value) -> EngineResult {
        self.switch_sound(host, sound, false)
    }

    fn follow(&self, node: Option<ObjectId>) -> EngineResult {
        if std::mem::replace(&mut self.stage.borrow_mut().followed, node) != node {
            self.record(Effect::CameraFollowed(node.and_then(|node| self.name(node))));
        }
        Ok(())
    }

    fn shake(&self, strength: f64, seconds: f64) -> EngineResult {
        self.record(Effect::CameraShook { strength, seconds });
        Ok(())
    }
}

impl InputMap for World {
    fn has_action(&self, action: &Text) -> bool {
        self.actions.borrow().contains_key(action)
    }

    fn action_names(&self) -> Vec<String> {
        let mut names: Vec<String> = self.actions.borrow().keys().map(Text::to_string).collect();
        names.sort();
        names
    }

    fn dead_zone(&self, action: &Text) -> f32 {
        self.actions.borrow().get(action).copied().unwrap_or(0.0)
    }
}

impl Storage for World {
    fn slot_exists(&self, slot: &str) -> bool {
        self.slots.borrow().contains_key(slot)
    }

    fn read_slot(&self, slot: &str) -> EngineResult<Option<String>> {
        Ok(self.slots.borrow().get(slot).cloned())
    }

    fn write_slot(&self, slot: &str, text: &str) -> EngineResult {
        self.slots.borrow_mut().insert(slot.to_owned(), text.to_owned());
        Ok(())
    }
}
