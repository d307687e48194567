//! What is remembered about bodies from one step to the next.

use glam::Vec3;
use luny_core::ObjectId;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::world::World;
use crate::engine::raw;

/// A meeting of two bodies in a slide, as one of them sees it.
#[derive(Clone, Copy)]
pub(super) struct Bump {
    pub other: ObjectId,
    /// The collision layers of `other`.
    pub layers: i64,
    pub normal: Vec3,
}

/// What characters ran into.
///
/// A character stops where the other body stood when the step began. If that one moves on, the two are apart by the
/// next step and no query finds them, so the slides themselves have to tell.
#[derive(Default)]
pub(super) struct Bumps {
    current: FxHashMap<ObjectId, SmallVec<[Bump; 2]>>,
    previous: FxHashMap<ObjectId, SmallVec<[Bump; 2]>>,
    /// Whether a body has asked for its contacts in this step, and in the last.
    is_wanted: [bool; 2],
}

impl Bumps {
    pub fn begin_step(&mut self) {
        std::mem::swap(&mut self.current, &mut self.previous);
        self.current.clear();
        self.is_wanted = [false, self.is_wanted[0]];
    }

    /// If not, reading a slide's collisions is wasted.
    pub fn is_wanted(&self) -> bool {
        self.is_wanted != [false; 2]
    }

    /// The bumps of `body` in the last step.
    pub fn of(&mut self, body: ObjectId) -> &[Bump] {
        self.is_wanted[0] = true;
        self.previous.get(&body).map_or(&[], |bumps| bumps)
    }

    /// Notes a bump of a character in `layers`, for both sides.
    pub fn record(&mut self, character: ObjectId, layers: i64, bump: Bump) {
        // The two may have met already, in this slide or in the other's.
        let own = self.current.entry(character).or_default();
        if own.iter().all(|earlier| earlier.other != bump.other) {
            own.push(bump);
            let mirrored = Bump { other: character, layers, normal: -bump.normal };
            self.current.entry(bump.other).or_default().push(mirrored);
        }
    }

    /// The bumps that the next step will tell of, by the age of their bodies. `None` if no body listens.
    pub fn latest(&self) -> Option<Vec<(ObjectId, Bump)>> {
        let mut all: Vec<_> =
            self.current.iter().flat_map(|(body, own)| own.iter().map(|bump| (*body, *bump))).collect();
        all.sort_by_key(|(body, _)| body.0);
        self.is_wanted[0].then_some(all)
    }

    pub fn set_latest(&mut self, latest: Option<Vec<(ObjectId, Bump)>>) {
        *self = Self { is_wanted: [latest.is_some(); 2], ..Self::default() };
        latest
            .into_iter()
            .flatten()
            .for_each(|(body, bump)| self.current.entry(body).or_default().push(bump));
    }

    /// For a body that has been put in another place.
    pub fn forget(&mut self, body: ObjectId) {
        for bumps in [&mut self.current, &mut self.previous] {
            for bump in bumps.remove(&body).unwrap_or_default() {
                if let Some(mirrored) = bumps.get_mut(&bump.other) {
                    mirrored.retain(|mirrored| mirrored.other != body);
                }
            }
        }
    }
}

/// What tells a character's latest known slide from any other.
#[derive(Clone, Copy, Default)]
pub(super) struct SlideMark {
    pub start: Vec3,
    pub real_velocity: Vec3,
    /// Where the character was last seen.
    pub end: Vec3,
}

/// A character that slides or listens.
#[derive(Clone, Copy, Default)]
pub(super) struct Slider {
    pub mark: SlideMark,
    /// Whether other code slides it too, so that the automatic slide has to wait and see.
    pub is_shared: bool,
    /// Whether its first slide waits, in case a node next to it slides it.
    pub waits_once: bool,
    /// Whether other code has slid it since that was last looked at.
    pub was_slid: bool,
    /// The latest step in which the automatic slide was made, postponed or replaced.
    pub claimed_in: Option<u64>,
    /// The latest step in which the automatic slide was made.
    pub slid_in: Option<u64>,
    /// The latest frame in which a script slid it between steps.
    pub slid_in_frame: Option<u64>,
}

/// Where scripts have put an animatable body that physics has yet to take there. Both transforms are local.
pub(super) struct Goal<W: World> {
    pub wanted: W::Transform,
    /// While the node has the wanted transform: the one that it had.
    pub actual: Option<W::Transform>,
    /// The step that takes it there.
    pub due: u64,
    /// Whether it has been changed outside the steps since the last frame ended.
    pub is_from_frame: bool,
    /// For how many seconds of the frames' motion no step has been taken yet.
    pub backlog: f32,
}

/// Call it before adding to a map. Where that would make the map grow, it first drops the objects that are gone.
pub(super) fn make_room<T>(map: &mut FxHashMap<ObjectId, T>) {
    if map.len() == map.capacity() {
        map.retain(|id, _| raw::object_pointer(*id).is_some());
        map.reserve(map.len());
    }
}
