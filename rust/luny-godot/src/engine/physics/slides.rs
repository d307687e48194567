//! Slides each character once a step, whoever else slides it.
//!
//! Godot does not say when GDScript calls `move_and_slide`, but a character remembers where its latest slide began.

use glam::Vec3;
use godot::classes::Engine;
use godot::obj::Singleton;
use luny_core::ObjectId;

use super::calls::Kind;
use super::dimension::Dimension;
use super::records::{Bump, SlideMark, Slider, make_room};
use super::world::World;
use crate::engine::nodes::Nodes;

impl<W: World> Dimension<W> {
    #[inline]
    fn position(&self, node: ObjectId) -> Vec3 {
        self.calls
            .live(node)
            .and_then(|node| self.calls.world_transform.call(node, ()))
            .map_or(Vec3::ZERO, W::origin)
    }

    pub fn mark(&self, character: ObjectId) -> SlideMark {
        let end = self.position(character);
        let start = end - self.calls.position_delta.call(character, ()).map_or(Vec3::ZERO, W::widen);
        let real_velocity = self.calls.real_velocity.call(character, ()).map_or(Vec3::ZERO, W::widen);
        SlideMark { start, real_velocity, end }
    }

    /// Lets `work` have the record of a character in the tree, and tells it whether other code has just slid that.
    #[inline]
    fn with_slider<T>(
        &self,
        nodes: &Nodes,
        character: ObjectId,
        work: impl FnOnce(&mut Slider, bool) -> T,
    ) -> T {
        let mut sliders = self.sliders.borrow_mut();
        let Some(slider) = sliders.get_mut(&character) else {
            make_room(&mut sliders);
            return work(sliders.entry(character).or_insert(self.new_slider(nodes, character)), false);
        };
        let mut has_slid = false;
        if self.position(character) != slider.mark.end {
            let (old, new) = (slider.mark, self.mark(character));
            let rounding = 1e-6 * (1.0 + new.end.abs().max(old.end.abs()).max(old.start.abs()).max_element());
            has_slid = new.real_velocity != old.real_velocity || !new.start.abs_diff_eq(old.start, rounding);
            slider.mark = new;
            slider.was_slid |= has_slid;
            slider.is_shared |= has_slid;
        }
        work(slider, has_slid)
    }

    #[cold]
    fn new_slider(&self, nodes: &Nodes, character: ObjectId) -> Slider {
        let mark = self.mark(character);
        let was_slid = mark.start != Vec3::ZERO || mark.real_velocity != Vec3::ZERO;
        let near = nodes
            .get(character)
            .into_iter()
            .flat_map(|node| nodes.children(node, false).chain(nodes.parent(node)));
        let mut near = near.map(|node| node.id());
        let may_be_slid = near.any(|node| self.calls.is_physics_processing.call(node, ()) == Some(true));
        Slider { mark, was_slid, is_shared: was_slid, waits_once: may_be_slid, ..Slider::default() }
    }

    fn can_slide(&self, character: ObjectId) -> bool {
        let collider = self.calls.collider(character).filter(|collider| collider.kind == Kind::Character);
        collider.and_then(|collider| self.calls.space(collider)).is_some()
    }

    /// Makes the automatic slide of `step`, unless it has been made, replaced or postponed. Returns whether it did.
    pub fn slide(&self, nodes: &Nodes, character: ObjectId, step: u64) -> bool {
        if !self.can_slide(character) {
            return false;
        }
        let is_due = self.with_slider(nodes, character, |slider, _| {
            let is_recent = |frame| Engine::singleton().get_process_frames() <= frame + 1;
            if slider.claimed_in.replace(step) == Some(step) || slider.slid_in_frame.is_some_and(is_recent) {
                return false;
            }
            // GDScript's turn comes after Luny's.
            let waits = std::mem::take(&mut slider.waits_once)
                || slider.is_shared
                || self.calls.is_physics_processing.call(character, ()) == Some(true);
            if waits {
                self.postponed.borrow_mut().push(character);
            }
            !waits
        });
        if is_due {
            self.slide_now(character, step);
        }
        is_due
    }

    /// Makes a postponed slide, unless other code has made one. Returns whether it did.
    pub fn slide_late(&self, nodes: &Nodes, character: ObjectId, step: u64) -> bool {
        let is_due = self.can_slide(character)
            && !self.with_slider(nodes, character, |slider, has_slid| {
                if has_slid {
                    self.record_bumps(character);
                }
                std::mem::take(&mut slider.was_slid)
            });
        if is_due {
            self.slide_now(character, step);
        }
        is_due
    }

    #[inline]
    fn slide_now(&self, character: ObjectId, step: u64) {
        if self.calls.move_and_slide.call(character, ()) == Some(true) {
            self.record_bumps(character);
        }
        self.note_slide(character, |slider| slider.slid_in = Some(step));
    }

    /// The slide may have run the game's code, and that may have taken the character out of the tree.
    #[inline]
    fn note_slide(&self, character: ObjectId, note: impl FnOnce(&mut Slider)) {
        if self.calls.is_inside_tree.call(character, ()) == Some(true)
            && let Some(slider) = self.sliders.borrow_mut().get_mut(&character)
        {
            let real_velocity = self.calls.real_velocity.call(character, ()).map_or(Vec3::ZERO, W::widen);
            slider.mark = SlideMark { start: slider.mark.end, real_velocity, end: self.position(character) };
            note(slider);
        }
    }

    /// Whether a script's own slide is to be made. One that comes after the automatic slide of its step is not, and
    /// the automatic slide waits for it from then on.
    pub fn allows_explicit_slide(&self, nodes: &Nodes, character: ObjectId) -> bool {
        let engine = Engine::singleton();
        !self.can_slide(character)
            || self.with_slider(nodes, character, |slider, _| {
                let is_late =
                    engine.is_in_physics_frame() && slider.slid_in == Some(engine.get_physics_frames());
                slider.is_shared |= is_late;
                !is_late
            })
    }

    pub fn note_explicit_slide(&self, character: ObjectId) {
        let engine = Engine::singleton();
        self.record_bumps(character);
        self.note_slide(character, |slider| {
            let step = engine.get_physics_frames();
            if !engine.is_in_physics_frame() {
                slider.slid_in_frame = Some(engine.get_process_frames());
            } else if slider.claimed_in.replace(step) == Some(step) {
                // The automatic slide may be waiting.
                slider.was_slid = slider.is_shared || self.postponed.borrow().contains(&character);
            } else {
                slider.was_slid = false;
            }
        });
    }

    /// Lets listening characters hear what GDScript slid them into in the step that has ended.
    pub fn collect_other_slides(&self, nodes: &Nodes) {
        let mut characters = self.listening_characters.borrow_mut();
        for character in characters.drain(..).filter(|character| self.can_slide(*character)) {
            if self.with_slider(nodes, character, |_, has_slid| has_slid) {
                self.record_bumps(character);
            }
        }
    }

    /// For a body that has been put in another place.
    pub fn forget_bumps(&self, nodes: &Nodes, body: ObjectId) {
        if self.sliders.borrow().contains_key(&body) && self.can_slide(body) {
            self.with_slider(nodes, body, |_, _| ());
        }
        self.bumps.borrow_mut().forget(body);
    }

    #[inline]
    fn record_bumps(&self, character: ObjectId) {
        let (calls, mut bumps) = (&self.calls, self.bumps.borrow_mut());
        if !bumps.is_wanted() {
            return;
        }
        let own_layers = calls.layer.call(character, ()).unwrap_or(0);
        W::slide_collisions(character, |collision| {
            // A tile map has no layers of its own, but what stopped the character is in its mask.
            let layers = match calls.layer.call(collision.other, ()) {
                Some(layers) => layers,
                None => calls.mask.call(character, ()).unwrap_or(0),
            };
            bumps.record(
                character,
                own_layers,
                Bump { other: collision.other, layers, normal: collision.normal },
            );
        });
    }
}
