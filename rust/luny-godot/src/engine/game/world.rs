//! What a saved game keeps of the engine apart from its nodes.

use godot::prelude::*;
use luny_core::engine::Tree;

use super::{Fields, Named, number};
use crate::engine::GodotEngine;

/// A greater scale would ask for more of a frame than any game can do.
const FASTEST: f64 = 1e6;

impl GodotEngine {
    pub(super) fn describe_world(&self) -> Named {
        let mut named =
            vec![("paused", self.is_paused().to_variant()), ("time_scale", self.time_scale().to_variant())];
        named.extend(self.describe_presentation());
        named.extend(self.describe_physics());
        named.extend(self.describe_pointer());
        named
    }

    pub(super) fn restore_time(&self, saved: Fields) {
        self.set_paused(saved("paused").booleanize());
        self.set_time_scale(
            number(&saved("time_scale")).filter(|scale| (0.0..FASTEST).contains(scale)).unwrap_or(1.0),
        );
    }

    pub(super) fn restore_world(&self, saved: Fields) {
        // A `_ready` may have changed it.
        self.restore_time(saved);
        self.restore_presentation(saved);
        self.restore_physics(saved);
        self.restore_pointer(saved);
        if self.tree.is_physics_interpolation_enabled() {
            self.root().reset_physics_interpolation();
        }
    }
}
