//! The addon's entry point.
#![allow(unsafe_code)]

use godot::prelude::*;

use crate::stages;

struct Addon;

// SAFETY: Luny keeps to gdext's rules for objects, and runs scripts on the main thread alone.
#[gdextension(entry_symbol = luny_init)]
unsafe impl ExtensionLibrary for Addon {
    fn on_stage_init(stage: InitStage) {
        stages::on_stage_init(stage);
    }

    fn on_stage_deinit(stage: InitStage) {
        stages::on_stage_deinit(stage);
    }
}
