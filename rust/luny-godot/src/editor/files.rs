//! Keeps scripts in step with the editor's view of the project's files.

use godot::classes::object::ConnectFlags;
use godot::classes::{EditorInterface, ProjectSettings};
use godot::prelude::*;

use super::indexed;
use crate::engine::files::has_extension;
use crate::script;

#[derive(GodotClass)]
#[class(init, tool, internal, base = Node)]
pub(super) struct LunyFileFollower {
    base: Base<Node>,
}

#[godot_api]
impl INode for LunyFileFollower {
    fn ready(&mut self) {
        let (editor, this) = (EditorInterface::singleton(), self.to_gd());
        let changed = this.callable("project_changed");
        ProjectSettings::singleton().connect("settings_changed", &changed);
        if let Some(mut files) = editor.get_resource_filesystem() {
            files.connect("filesystem_changed", &changed);
            files.connect("script_classes_updated", &changed);
        }
        if let Some(mut history) = editor.get_editor_undo_redo() {
            history.connect("history_changed", &this.callable("scene_changed"));
            history.connect("version_changed", &this.callable("scene_changed"));
        }
        // Deferred, so that the other files of the same move have moved too.
        if let Some(mut dock) = editor.get_file_system_dock() {
            dock.connect_flags("files_moved", &this.callable("file_moved"), ConnectFlags::DEFERRED);
        }
    }

    fn exit_tree(&mut self) {
        indexed::forget();
    }
}

#[godot_api]
impl LunyFileFollower {
    #[func]
    fn project_changed() {
        indexed::files_changed();
        script::project_changed();
    }

    #[func]
    fn scene_changed() {
        indexed::scene_changed();
    }

    #[func]
    fn file_moved(old: GString, new: GString) {
        if has_extension(&new.to_string(), &["luny"])
            && script::follow_move(&old, &new) != godot::global::Error::OK
        {
            godot_error!("the imports of \"{new}\" could not be rewritten for its new place");
        }
    }
}
