//! The plugin that Godot enables by itself. `editor/main.gd` does its work.

use godot::classes::{EditorPlugin, GDScript, IEditorPlugin};
use godot::prelude::*;

use super::files::LunyFileFollower;
use super::service::LunyEditorService;

const MAIN: &str = "res://addons/luny/editor/main.gd";

#[derive(GodotClass)]
#[class(init, tool, internal, base = EditorPlugin)]
struct LunyEditorPlugin {
    main: Option<Gd<Node>>,
    base: Base<EditorPlugin>,
}

#[godot_api]
impl IEditorPlugin for LunyEditorPlugin {
    // The script calls back into the plugin, so this holds no binding.
    #[func(gd_self)]
    fn enter_tree(mut this: Gd<Self>) {
        // Godot has said why if the script does not load.
        let Ok(mut script) = try_load::<GDScript>(MAIN) else { return };
        let Ok(main) = script.instantiate(vslice![this, LunyEditorService::new_gd()]).try_to::<Gd<Node>>()
        else {
            return;
        };
        this.bind_mut().main = Some(main.clone());
        let mut this = this.upcast::<Node>();
        this.add_child(&main);
        this.add_child(&LunyFileFollower::new_alloc());
    }

    fn exit_tree(&mut self) {
        self.main.take().iter_mut().for_each(|main| main.queue_free());
    }

    fn get_plugin_name(&self) -> GString {
        "Luny".into()
    }
}
