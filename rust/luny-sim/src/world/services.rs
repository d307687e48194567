//! The screen, the speakers, the input map and the save slots.

use luny_core::engine::{EngineResult, InputMap, Presentation, Scenes, Storage, Stored, Tree};
use luny_core::{Foreign, ObjectId, Text, Value, Vec3, suggest};

use super::node_data::NodeData;
use super::{World, refuse};
use crate::{Blueprint, Kind};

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
            if self.is_dropping_spawns() {
                return Ok(());
            }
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
    fn find_widget(&self, _host: Option<ObjectId>, name: &Text) -> EngineResult<Option<ObjectId>> {
        let nodes = self.nodes.borrow();
        if self.is_dropping_spawns() {
            let ending = self.scenes.borrow().previous.unwrap_or(self.root);
            return Ok(nodes.select(ending, |data| data.name == *name).first().copied());
        }
        match nodes.select(self.scene_or_root(), |data| data.name == *name)[..] {
            [widget] => Ok(Some(widget)),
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

    fn followed(&self) -> Vec<(ObjectId, Option<Vec3>)> {
        let followed = self.stage.borrow().followed.filter(|node| self.is(*node, |_| true));
        followed.map(|node| (node, None)).into_iter().collect()
    }

    fn follow_at(&self, node: ObjectId, _offset: Option<Vec3>) -> EngineResult {
        self.follow(Some(node))
    }

    fn unfollow(&self, node: ObjectId) {
        self.stage.borrow_mut().followed.take_if(|followed| *followed == node);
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

/// A simulated game never swaps scenes by itself.
impl Scenes for World {}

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

    fn delete_slot(&self, slot: &str) -> EngineResult {
        self.slots.borrow_mut().remove(slot);
        Ok(())
    }

    /// No slot's name has a slash.
    fn set_slot_aside(&self, slot: &str) -> EngineResult<String> {
        let mut slots = self.slots.borrow_mut();
        let mut names = (1..=u32::MAX).map(|number| format!("{slot}/{number}"));
        let name = names.find(|name| !slots.contains_key(name)).unwrap_or_default();
        let text = slots.remove(slot).unwrap_or_default();
        slots.insert(name.clone(), text);
        Ok(name)
    }

    fn slot_names(&self) -> Vec<String> {
        self.slots.borrow().keys().cloned().collect()
    }

    fn saved_path(&self, node: ObjectId) -> EngineResult<Option<String>> {
        let nodes = self.nodes.borrow();
        let Some((top, _)) = nodes.lineage(node).last() else { return Ok(None) };
        let path = nodes.lineage(node).fold(String::new(), |path, (_, data)| format!("/{}{path}", data.name));
        if top == self.root {
            Ok(Some(path))
        } else if self.scenes.borrow().previous == Some(top) {
            Ok(Some(format!("/root{path}")))
        } else {
            refuse(format!("{} from outside the tree", self.describe(node)))
        }
    }

    fn stand_in(&self) -> Value {
        let node = self.nodes.borrow_mut().insert(NodeData::new(&Blueprint::new("StandIn", Kind::Node)));
        self.free(node);
        node.into()
    }

    fn saved_resource(&self, _path: &str) -> EngineResult<Option<Value>> {
        Ok(None)
    }

    fn encode(&self, value: &dyn Foreign) -> EngineResult<Stored> {
        refuse(format!("a value of type {}", value.type_name()))
    }

    fn decode(&self, stored: &Stored) -> EngineResult<Value> {
        refuse(format!("the simulated engine has no value like {stored:?}"))
    }
}
