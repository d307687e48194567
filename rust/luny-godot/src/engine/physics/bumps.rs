//! What character bodies ran into during the last step.
//!
//! A character stops where the other body stood when the step began. If that one moves on, the two are
//! apart by the next step and no query finds them, so the slides themselves have to tell.

use std::mem;

use luny_core::{ObjectId, Point};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

/// A meeting of two bodies, as one of them sees it.
#[derive(Clone, Copy)]
pub(super) struct Bump {
    pub other: ObjectId,
    /// The collision layers of `other`.
    pub layers: u32,
    pub normal: Point,
}

/// The outcome of one slide.
#[derive(Default)]
pub(super) struct Slide {
    /// The collision layers of the character.
    pub layers: u32,
    pub bumps: SmallVec<[Bump; 2]>,
}

type Bumps = FxHashMap<ObjectId, SmallVec<[Bump; 2]>>;

#[derive(Default)]
pub(super) struct Steps {
    step: u64,
    is_watched: bool,
    slid: FxHashSet<ObjectId>,
    current: Bumps,
    previous: Bumps,
    /// The last step in which something asked for its contacts.
    watched_in: u64,
}

impl Steps {
    pub fn advance_to(&mut self, step: u64) {
        if step == self.step {
            return;
        }
        mem::swap(&mut self.current, &mut self.previous);
        self.current.clear();
        if step != self.step + 1 {
            self.previous.clear();
        }
        self.slid.clear();
        self.is_watched &= self.watched_in + 1 == step;
        self.step = step;
    }

    /// Whether `body` has yet to slide in this step.
    pub fn claim_slide(&mut self, body: ObjectId) -> bool {
        self.slid.insert(body)
    }

    /// Whether anything listens for collisions. If not, reading a slide's collisions is wasted.
    pub fn is_watched(&self) -> bool {
        self.is_watched
    }

    /// The bumps of `object` in the previous step.
    pub fn watch(&mut self, object: ObjectId) -> &[Bump] {
        (self.is_watched, self.watched_in) = (true, self.step);
        self.previous.get(&object).map_or(&[], |bumps| bumps)
    }

    pub fn record(&mut self, body: ObjectId, slide: Slide) {
        for bump in slide.bumps {
            let normal = match bump.normal {
                Point::Flat(normal) => Point::Flat(-normal),
                Point::Solid(normal) => Point::Solid(-normal),
            };
            self.current.entry(body).or_default().push(bump);
            let mirrored = Bump { other: body, layers: slide.layers, normal };
            self.current.entry(bump.other).or_default().push(mirrored);
        }
    }
}
