//! What happens as Godot loads and unloads the library.

use godot::init::is_editor_hint;
use godot::prelude::*;

use crate::adapter::LifecycleAdapter;
use crate::behaviour::{self, classes};
use crate::runtime::{self, Runtime};
use crate::singleton::Luny;
use crate::{language, logging, script};

/// Sets Luny up. Call it from `ExtensionLibrary::on_stage_init`, for every stage.
pub fn on_stage_init(stage: InitStage) {
    // The game can stop while its first scene is loaded, and the editor then sends messages.
    #[cfg(feature = "editor")]
    if stage == InitStage::Scene && !is_editor_hint() {
        crate::debug::register();
    }
    match stage {
        InitStage::Scene => {
            logging::install();
            language::register();
            runtime::ATTACH_DEBUGGER.get_or_init(|| language::debugging::attach);
            script::register_formats();
            Luny::register();
            classes::register();
        }
        InitStage::MainLoop if !is_editor_hint() => {
            Runtime::start(&behaviour::Nodes, LifecycleAdapter::install);
        }
        _ => {}
    }
}

/// Takes Luny down. Call it from `ExtensionLibrary::on_stage_deinit`, for every stage.
pub fn on_stage_deinit(stage: InitStage) {
    #[cfg(feature = "editor")]
    if stage == InitStage::MainLoop {
        crate::debug::unregister();
    }
    match stage {
        InitStage::MainLoop => {
            runtime::release();
            Luny::release();
        }
        InitStage::Scene => {
            runtime::release();
            classes::unregister();
            Luny::unregister();
            behaviour::own::release();
            script::unregister_formats();
            language::unregister();
        }
        _ => {}
    }
}
