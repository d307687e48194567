//! Decides what a sound's name means, and plays or stops it.

use std::cell::{Cell, RefCell};

use godot::classes::AudioStream;
use godot::prelude::*;
use luny_core::engine::{EngineError, EngineResult};
use luny_core::{ObjectId, Text, Value};
use rustc_hash::FxHashSet;

use super::lookup::Purpose;
use super::names;
use super::voices::{self, Voices};
use crate::engine::{GodotEngine, handles};

#[derive(Default)]
pub(super) struct Audio {
    /// The names that meant a file in the current scene, and so are not looked for in it again.
    files: RefCell<FxHashSet<Text>>,
    scene: Cell<Option<ObjectId>>,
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

    /// Each sound file that loops, such as music, with its position.
    pub(super) fn looping_sounds(&self) -> Vec<(Gd<AudioStream>, f64)> {
        let looping = self.presentation.audio.voices.borrow().looping().into_iter();
        looping.map(|(sound, player)| (sound, player.get_playback_position().into())).collect()
    }

    /// One that is playing already plays on, so that a load does not make the music jump.
    pub(super) fn set_looping_sounds(&self, wanted: Vec<(Gd<AudioStream>, f64)>) {
        let (audio, playing) = (&self.presentation.audio, self.looping_sounds());
        for (sound, _) in playing.iter().filter(|(sound, _)| wanted.iter().all(|(other, _)| other != sound)) {
            audio.voices.borrow_mut().stop(sound);
        }
        for (sound, position) in
            wanted.iter().filter(|(sound, _)| playing.iter().all(|(other, _)| other != sound))
        {
            self.play_stream(sound.clone());
            let started = audio.voices.borrow().looping().into_iter().filter(|(other, _)| other == sound);
            started.for_each(|(_, mut player)| player.seek(position.max(0.0) as f32));
        }
        // The scene's own players may have been started too.
        audio.has_played.set(true);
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
        let players =
            |root: &Gd<Node>| names::staying(names::named(root, name)).into_iter().filter(is_player);
        let (scene, audio) = (self.scene(), &self.presentation.audio);
        let own = host.and_then(handles::get::<Node>).filter(|host| *host != scene);
        if let Some(own) = own.as_ref().and_then(|host| players(host).next()) {
            return Ok(Some(own));
        }
        if let Some(ending) = self.ending_scene(host) {
            return Ok(self.look_up_in(&ending, name, is_player).and_then(handles::get));
        }
        if audio.scene.replace(Some(handles::id_of(&scene))) != Some(handles::id_of(&scene)) {
            audio.files.take();
        }
        if audio.files.borrow().contains(name) {
            return Ok(None);
        }
        let no_player =
            match self.look_up(Purpose::Sound, name, is_player, |scene| self.no_player(scene, name)) {
                Ok(player) => return Ok(handles::get(player)),
                Err(failure) if failure.matches > 0 => return Err(failure.error),
                Err(failure) => failure.error,
            };
        let file = self.files.load::<AudioStream>(&name.clone().into());
        file.map_err(|no_file| EngineError::new(format!("{no_file}{no_player}")))?;
        audio.files.borrow_mut().insert(name.clone());
        Ok(None)
    }

    /// What to add to the message that there is no file of that name.
    fn no_player(&self, scene: &Gd<Node>, name: &str) -> EngineError {
        let players = || names::descendants(scene, "*").into_iter().filter(is_player).collect();
        EngineError::new(match self.presentation.lookup.hint(name, players) {
            hint if hint.is_empty() => hint,
            hint => format!(" (and no player has that name{hint})"),
        })
    }
}
