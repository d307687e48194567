//! Luny as a static library, for platforms that load no shared ones. `docs/platforms.md` has the steps.

use godot::init::{ExtensionLibrary, InitStage, gdextension};

struct LunyStatic;

// SAFETY: this is the addon's own extension under another entry symbol.
#[gdextension(entry_symbol = luny_static_init)]
unsafe impl ExtensionLibrary for LunyStatic {
    fn on_stage_init(stage: InitStage) {
        luny_godot::on_stage_init(stage);
    }

    fn on_stage_deinit(stage: InitStage) {
        luny_godot::on_stage_deinit(stage);
    }
}
