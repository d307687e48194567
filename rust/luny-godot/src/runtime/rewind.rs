//! Keeps the latest moments of the game as saved games, and goes back to one of them.
//!
//! Only the debugger and the benchmark switch it on. It holds none of Godot's values, so it can be before the game starts.

use std::cell::RefCell;
use std::collections::VecDeque;

use luny_core::ObjectId;
use luny_core::engine::Tree;
use luny_script::SavedGame;
use rustc_hash::FxHashMap;

use super::Runtime;
use crate::engine::game::{Captured, Load};

const SECONDS_KEPT: f64 = 30.0;
const LONGEST_GAP: f64 = 0.5;
const ROUNDING: f64 = 1e-6;
const MOST_BYTES: usize = 256 << 20;
/// What a frame counts as while the time scale is zero.
const USUAL_DELTA: f64 = 1.0 / 60.0;

thread_local! {
    static REWIND: RefCell<Rewind> = RefCell::default();
}

pub(crate) struct Moment {
    /// It counts up.
    pub number: i64,
    /// The seconds of recorded play before it.
    pub time: f64,
    text: Box<str>,
    /// Each node of the save, by the id that it first had.
    nodes: Box<[ObjectId]>,
}

impl Moment {
    fn bytes(&self) -> usize {
        self.text.len() + size_of_val(&*self.nodes)
    }
}

#[derive(Clone, Copy)]
#[cfg_attr(not(feature = "editor"), allow(dead_code))]
pub(crate) enum Wish {
    Show(i64),
    Play,
}

#[derive(Default)]
pub(crate) struct Rewind {
    is_recording: bool,
    pub moments: VecDeque<Moment>,
    pub bytes: usize,
    /// The moment that the game is held at, or is about to be.
    pub shown: Option<i64>,
    /// The node that is selected in the debugger, as the latest load made it.
    pub selected: Option<ObjectId>,
    /// Called when any of these has changed.
    pub listener: Option<fn(&Rewind)>,
    wish: Option<Wish>,
    time: f64,
    count: i64,
    /// Whether the shown moment's own game was paused.
    was_paused: bool,
    /// The first id of each node that a load has made.
    first_ids: FxHashMap<ObjectId, ObjectId>,
    first_of_selected: Option<ObjectId>,
}

impl Rewind {
    pub fn with<T>(work: impl FnOnce(&mut Self) -> T) -> T {
        REWIND.with_borrow_mut(work)
    }

    /// Switching it off forgets everything, and lets a game that is held play on.
    pub fn set_recording(&mut self, is_recording: bool) {
        self.is_recording = is_recording;
        if !is_recording {
            (self.moments, self.bytes) = (VecDeque::new(), 0);
            self.wish = self.shown.map(|_| Wish::Play);
            self.tell();
        }
    }

    /// It is granted when the frame has ended.
    #[cfg_attr(not(feature = "editor"), allow(dead_code))]
    pub fn wish(&mut self, wish: Wish) {
        self.wish = Some(wish);
    }

    /// Has [`selected`](Self::selected) follow this living node through the loads.
    #[cfg_attr(not(feature = "editor"), allow(dead_code))]
    pub fn select(&mut self, node: ObjectId) {
        self.first_of_selected = Some(self.first_id(node));
    }

    fn first_id(&self, node: ObjectId) -> ObjectId {
        self.first_ids.get(&node).copied().unwrap_or(node)
    }

    fn tell(&mut self) {
        self.listener.inspect(|listener| listener(self));
        self.selected = None;
    }

    fn add(&mut self, Captured { saved, nodes, .. }: Captured) {
        self.count += 1;
        let nodes = nodes.into_iter().map(|node| self.first_id(node)).collect();
        let moment = Moment { number: self.count, time: self.time, text: saved.to_text().into(), nodes };
        self.bytes += moment.bytes();
        self.moments.push_back(moment);
        while self.bytes > MOST_BYTES
            || self.moments.get(1).is_some_and(|next| next.time <= self.time - SECONDS_KEPT + ROUNDING)
        {
            self.bytes -= self.moments.pop_front().map_or(0, |oldest| oldest.bytes());
        }
    }

    /// Counts a frame of play, and gives whether one more like it would make the gap too long.
    fn advance(&mut self, delta: f64) -> bool {
        self.time += delta;
        self.moments.back().is_none_or(|last| self.time + delta - last.time > LONGEST_GAP + ROUNDING)
    }

    /// The moments after the shown one are no longer this game's.
    fn drop_future(&mut self) {
        let shown = self.shown.take();
        while let Some(later) =
            self.moments.pop_back_if(|moment| shown.is_some_and(|shown| moment.number > shown))
        {
            self.bytes -= later.bytes();
        }
        self.time = self.moments.back().map_or(self.time, |last| last.time);
    }
}

impl Runtime {
    /// At the end of each frame.
    pub(super) fn record_or_rewind(&self) {
        if !REWIND.with_borrow(|rewind| rewind.is_recording || rewind.wish.is_some()) {
            return;
        }
        if self.runner.is_busy()
            || self.engine.is_between_scenes()
            || self.engine.games.requests.load.borrow().is_some()
        {
            return;
        }
        let scale = self.engine.time_scale();
        let delta = if scale > 0.0 { self.delta.get() / scale } else { USUAL_DELTA };
        match (Rewind::with(|rewind| rewind.wish.take()), self.games.is_held.get()) {
            (Some(Wish::Show(number)), _) => self.show(number),
            (Some(Wish::Play), true) => {
                self.games.is_held.set(false);
                self.engine.set_paused(Rewind::with(|rewind| rewind.was_paused));
                Rewind::with(Rewind::drop_future);
            }
            // A game that waits on its last screen must not forget how it got there.
            (_, false) if !self.engine.is_paused() && Rewind::with(|rewind| rewind.advance(delta)) => {
                self.record()
            }
            _ => return,
        }
        Rewind::with(Rewind::tell);
    }

    fn record(&self) {
        self.prepare_for_save();
        if let Ok(captured) = self.save_game() {
            Rewind::with(|rewind| rewind.add(captured));
        }
    }

    fn show(&self, number: i64) {
        // The present becomes the last moment, so that one can drag back to it.
        if !self.games.is_held.get() {
            self.record();
        }
        let saved = Rewind::with(|rewind| {
            let moment =
                rewind.moments.iter().find(|moment| moment.number >= number).or(rewind.moments.back())?;
            Some((moment.number, SavedGame::parse(&moment.text)))
        });
        let Some((number, saved)) = saved else { return };
        match saved.and_then(|saved| self.engine.plan_game(saved)) {
            Ok(plan) => {
                Rewind::with(|rewind| rewind.shown = Some(number));
                self.games.is_held.set(true);
                self.engine.set_paused(true);
                self.engine.games.requests.load(Load::Plan(plan.into()));
            }
            Err(error) => tracing::error!("that moment cannot be shown: {error}"),
        }
    }

    /// A moment has been loaded as these nodes.
    pub(super) fn hold(&self, nodes: &[Option<ObjectId>]) {
        let was_paused = self.engine.is_paused();
        self.engine.set_paused(true);
        Rewind::with(|rewind| {
            rewind.was_paused = was_paused;
            let shown = rewind.moments.iter().find(|moment| Some(moment.number) == rewind.shown);
            let pairs = nodes.iter().zip(shown.into_iter().flat_map(|moment| &moment.nodes));
            rewind.first_ids = pairs.filter_map(|(node, first)| Some(((*node)?, *first))).collect();
            let selected =
                rewind.first_ids.iter().find(|(_, first)| Some(**first) == rewind.first_of_selected);
            rewind.selected = selected.map(|(node, _)| *node);
            rewind.tell();
        });
    }
}
