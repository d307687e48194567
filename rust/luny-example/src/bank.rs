//! The player's gold, which outlives scenes.

use std::cell::Cell;

use luny_godot::prelude::*;

#[derive(Default)]
pub struct Bank {
    pub gold: Cell<f64>,
}

impl Module for Bank {
    fn info(&self) -> ModuleInfo {
        ModuleInfo::new("game.bank").description("Keeps the player's gold.")
    }

    fn start(&self) -> ModuleResult {
        self.gold.set(100.0);
        Ok(())
    }
}

register_module!(Bank);
