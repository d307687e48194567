//! The plugin that Godot enables by itself. It hands each of the editor's calls to `editor/main.gd`.
//!
//! Those calls come back into the plugin, so none of them holds a binding.

use godot::classes::{
    EditorInterface, EditorPlugin, GDScript, IEditorPlugin, Image, ImageTexture, Texture2D,
};
use godot::prelude::*;

use super::service::LunyEditorService;
use crate::LunyScript;

const MAIN: &str = "res://addons/luny/editor/main.gd";
/// Godot asks for the icon before it has imported a new project's files.
const ICON: &str = include_str!("../../../../addons/luny/icons/behaviour.svg");

#[derive(GodotClass)]
#[class(init, tool, internal, base = EditorPlugin)]
struct LunyEditorPlugin {
    main: Option<Gd<Node>>,
    base: Base<EditorPlugin>,
}

fn forward(this: &Gd<LunyEditorPlugin>, method: &str, arguments: &[Variant]) -> Variant {
    let main = this.bind().main.clone();
    main.map(|mut main| main.call(method, arguments)).unwrap_or_default()
}

#[godot_api]
impl IEditorPlugin for LunyEditorPlugin {
    #[func(gd_self)]
    fn enter_tree(mut this: Gd<Self>) {
        // Godot has said why if the script does not load.
        let Ok(mut script) = try_load::<GDScript>(MAIN) else { return };
        let Ok(main) = script.instantiate(vslice![this, LunyEditorService::new_gd()]).try_to::<Gd<Node>>()
        else {
            return;
        };
        this.bind_mut().main = Some(main.clone());
        this.upcast::<Node>().add_child(&main);
    }

    fn exit_tree(&mut self) {
        self.main.take().iter_mut().for_each(|main| main.queue_free());
    }

    fn has_main_screen(&self) -> bool {
        true
    }

    fn get_plugin_name(&self) -> GString {
        "Luny".into()
    }

    fn get_plugin_icon(&self) -> Option<Gd<Texture2D>> {
        let mut image = Image::new_gd();
        image.load_svg_from_string_ex(ICON).scale(EditorInterface::singleton().get_editor_scale()).done();
        ImageTexture::create_from_image(&image).map(Gd::upcast)
    }

    fn handles(&self, object: Gd<Object>) -> bool {
        object.try_cast::<LunyScript>().is_ok()
    }

    #[func(gd_self)]
    fn edit(this: Gd<Self>, object: Option<Gd<Object>>) {
        forward(&this, "edit", vslice![object]);
    }

    #[func(gd_self)]
    fn make_visible(this: Gd<Self>, visible: bool) {
        forward(&this, "make_visible", vslice![visible]);
    }

    #[func(gd_self)]
    fn apply_changes(this: Gd<Self>) {
        forward(&this, "apply_changes", &[]);
    }

    #[func(gd_self)]
    fn save_external_data(this: Gd<Self>) {
        forward(&this, "save_files", &[]);
    }

    #[func(gd_self)]
    fn get_unsaved_status(this: Gd<Self>, for_scene: GString) -> GString {
        forward(&this, "unsaved_status", vslice![for_scene]).try_to().unwrap_or_default()
    }
}
