//! The players for sounds that come from files. They belong to no scene.

use std::thread::sleep;
use std::time::{Duration, Instant};

use godot::classes::node::{InternalMode, ProcessMode};
use godot::classes::{AudioServer, AudioStream, AudioStreamPlayer, Engine};
use godot::prelude::*;

const MOST_VOICES: usize = 32;
/// More copies of one sound add only loudness.
const MOST_OF_ONE_SOUND: usize = 4;
/// Godot mixes in blocks of 512 frames, which at 44.1 kHz last less than this.
const MIX_BLOCK: Duration = Duration::from_millis(15);
const LONGEST_WAIT: Duration = Duration::from_millis(500);

struct Voice {
    player: Gd<AudioStreamPlayer>,
    sound: Gd<AudioStream>,
    started_in_frame: u64,
}

impl Voice {
    fn plays(&self, sound: &Gd<AudioStream>) -> bool {
        self.sound == *sound && self.player.is_playing()
    }
}

#[derive(Default)]
pub(super) struct Voices(Vec<Voice>);

fn loops(sound: &Gd<AudioStream>) -> bool {
    sound.get("loop").booleanize() || sound.get("loop_mode").booleanize()
}

impl Voices {
    /// Takes the player that should play `sound`, or gives `None` if the sound is as good as playing.
    /// A new player is not in the tree yet.
    pub fn assign(&mut self, sound: &Gd<AudioStream>) -> Option<Gd<AudioStreamPlayer>> {
        self.0.retain(|voice| voice.player.is_instance_valid());
        let frame = Engine::singleton().get_process_frames();
        let copies = || self.0.iter().enumerate().filter(|(_, voice)| voice.plays(sound));
        if copies().any(|(_, voice)| voice.started_in_frame == frame || loops(sound)) {
            return None;
        }
        // The list is in the order of starting, so each search gives the oldest.
        let reused = if copies().count() >= MOST_OF_ONE_SOUND {
            copies().next().map(|(index, _)| index)
        } else {
            self.0.iter().position(|voice| !voice.player.is_playing()).or_else(|| self.least_missed())
        };
        let player = reused.map_or_else(AudioStreamPlayer::new_alloc, |index| self.0.remove(index).player);
        self.0.push(Voice { player: player.clone(), sound: sound.clone(), started_in_frame: frame });
        Some(player)
    }

    /// When all are busy, the shortest sound gives way, so that effects never cut off the music.
    fn least_missed(&self) -> Option<usize> {
        let worth =
            |index: &usize| (loops(&self.0[*index].sound), (self.0[*index].sound.get_length() * 1e3) as u64);
        (0..self.0.len()).min_by_key(worth).filter(|_| self.0.len() >= MOST_VOICES)
    }

    pub fn stop(&mut self, sound: &Gd<AudioStream>) {
        let voices = self.0.iter_mut().filter(|voice| voice.player.is_instance_valid());
        voices.filter(|voice| voice.sound == *sound).for_each(|voice| voice.player.stop());
    }

    /// The sounds that play until they are stopped, with their players.
    pub fn looping(&self) -> Vec<(Gd<AudioStream>, Gd<AudioStreamPlayer>)> {
        let playing =
            self.0.iter().filter(|voice| voice.player.is_instance_valid() && voice.player.is_playing());
        playing
            .filter(|voice| loops(&voice.sound))
            .map(|voice| (voice.sound.clone(), voice.player.clone()))
            .collect()
    }

    pub fn stop_all(&mut self) {
        self.0
            .drain(..)
            .filter(|voice| voice.player.is_instance_valid())
            .for_each(|mut voice| voice.player.stop());
    }
}

/// Starts a player that [`Voices::assign`] gave. It plays in a paused game too, as a menu's sounds must.
pub(super) fn start(mut player: Gd<AudioStreamPlayer>, sound: &Gd<AudioStream>, mut parent: Gd<Node>) {
    if player.get_parent().is_none() {
        player.set_process_mode(ProcessMode::ALWAYS);
        parent.add_child_ex(&player).internal(InternalMode::BACK).done();
    }
    player.set_stream(sound);
    player.play();
}

/// The audio thread lets go of a stopped sound only when it next mixes. A game that ends before that
/// reports the sound as leaked.
pub(super) fn wait_for_mixer() {
    let (mut server, stopped) = (AudioServer::singleton(), Instant::now());
    let has_mixed = |server: &Gd<AudioServer>| {
        stopped.elapsed().as_secs_f64() > server.get_time_since_last_mix() + MIX_BLOCK.as_secs_f64()
    };
    while !has_mixed(&server) && stopped.elapsed() < LONGEST_WAIT {
        sleep(Duration::from_millis(2));
    }
    // A mix holds the lock until it is done.
    server.lock();
    server.unlock();
}
