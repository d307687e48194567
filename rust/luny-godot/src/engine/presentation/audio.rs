//! Decides what a sound's name means, and plays or stops it.

use std::cell::{Cell, RefCell};

use godot::classes::AudioStream;
use godot::prelude::*;
use luny_core::engine::{EngineError, EngineResult};
use luny_core::{ObjectId, Text, Value, suggest};

use super::names::{self, SceneNames};
use super::voices::{self, Voices};
use crate::engine::{GodotEngine, handles};

#[derive(Default)]
pub(super) struct Audio {
    players: SceneNames,
    voices: RefCell<Voices>,
    has_played: Cell<bool>,
}

impl Drop for Audio {
    fn drop(&mut self) {
        self.voices.get_mut().stop_all();
        if self.has_played.get() {
            voices::wait_for_mixer();
        }
    }
}

enum Sound {
    /// One of the three kinds of player, which share their methods but no base class.
    Player(Gd<Node>),
    Stream(Gd<AudioStream>),
}

fn is_player(node: &Gd<Node>) -> bool {
    ["AudioStreamPlayer", "AudioStreamPlayer2D", "AudioStreamPlayer3D"]
        .into_iter()
        .any(|class| node.is_class(class))
}

impl GodotEngine {
    pub(super) fn play(&self, host: Option<ObjectId>, sound: &Value) -> EngineResult {
        let audio = &self.presentation.audio;
        match self.find_sound(host, sound)? {
            // One that has left the tree with its host cannot play, but its sound can.
            Sound::Player(player) if !player.is_inside_tree() => {
                player.get("stream").try_to().into_iter().for_each(|stream| self.play_stream(stream));
            }
            Sound::Player(mut player) => drop(player.call("play", &[])),
            Sound::Stream(stream) => self.play_stream(stream),
        }
        audio.has_played.set(true);
        Ok(())
    }

    pub(super) fn stop(&self, host: Option<ObjectId>, sound: &Value) -> EngineResult {
        match self.find_sound(host, sound)? {
            Sound::Player(mut player) => drop(player.call("stop", &[])),
            Sound::Stream(stream) => self.presentation.audio.voices.borrow_mut().stop(&stream),
        }
        Ok(())
    }

    fn play_stream(&self, stream: Gd<AudioStream>) {
        // Unlike the root, the adapter accepts children while a scene enters or leaves.
        let Some(adapter) = self.adapter() else { return };
        let player = self.presentation.audio.voices.borrow_mut().assign(&stream);
        if let Some(player) = player {
            voices::start(player, &stream, adapter);
        }
    }

    fn find_sound(&self, host: Option<ObjectId>, sound: &Value) -> EngineResult<Sound> {
        let player = match sound {
            Value::Text(name) => self.find_player(host, name)?,
            other => other.as_object().and_then(handles::get::<Node>).filter(is_player),
        };
        player.map_or_else(|| self.files.load(sound).map(Sound::Stream), |player| Ok(Sound::Player(player)))
    }

    /// `None` if the name means a file.
    fn find_player(&self, host: Option<ObjectId>, name: &Text) -> EngineResult<Option<Gd<Node>>> {
        let players = |root: &Gd<Node>| names::named(root, name).into_iter().filter(is_player);
        let scene = self.scene();
        let host = host.and_then(handles::get::<Node>).filter(|host| *host != scene);
        if let Some(own) = host.as_ref().and_then(|host| players(host).next()) {
            return Ok(Some(own));
        }
        self.presentation.audio.players.find(&self.tree, &scene, name, || {
            if let Some(player) = names::only(&scene, name, players(&scene).collect())? {
                return Ok(Some(player));
            }
            self.files.load::<AudioStream>(&name.clone().into()).map(|_| None).map_err(|no_file| {
                let players = names::descendants(&scene, "*").into_iter().filter(is_player);
                match suggest::hint(name, players.map(|player| player.get_name().to_string())) {
                    hint if hint.is_empty() => no_file,
                    hint => EngineError::new(format!("{no_file} (and no player has that name{hint})")),
                }
            })
        })
    }
}
