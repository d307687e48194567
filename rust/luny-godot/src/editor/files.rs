//! Keeps scripts in step with the editor's view of the project's files.

use godot::classes::{EditorInterface, ProjectSettings, Script, ScriptEditorBase, TextEdit};
use godot::prelude::*;

use super::indexed;
use crate::engine::files;
use crate::engine::handles::string;
use crate::script::{self, LunyScript};

#[derive(GodotClass)]
#[class(init, tool, internal, base = Node)]
pub(super) struct LunyFileFollower {
    /// From old paths to new ones.
    moves: VarDictionary,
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
        if let Some(mut dock) = editor.get_file_system_dock() {
            dock.connect("files_moved", &this.callable("file_moved"));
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
    fn file_moved(&mut self, old: GString, new: GString) {
        if self.moves.is_empty() {
            // By then the other files of the same move have moved too.
            self.base_mut().call_deferred("follow_moves", &[]);
        }
        self.moves.set(&old, &new);
    }

    // Godot asks only the files that it knows to depend on a moved one, which leaves out those that another program made.
    #[func(gd_self)]
    fn follow_moves(mut this: Gd<Self>) {
        let moves = std::mem::take(&mut this.bind_mut().moves);
        for path in files::list(&["luny"]) {
            if script::follow_moves(&string(&path), &moves) != godot::global::Error::OK {
                godot_error!("the paths in \"{path}\" could not be rewritten after the move");
            }
        }
        open_texts().for_each(|(script, field)| mend_text(field, &script.get_path(), &moves));
    }
}

/// The scripts in the Script editor's tabs, each with its text field.
fn open_texts() -> impl Iterator<Item = (Gd<LunyScript>, Gd<TextEdit>)> {
    let screen = EditorInterface::singleton().get_script_editor();
    let tabs = screen.map(|screen| {
        let (scripts, tabs) = (screen.get_open_scripts(), screen.get_open_script_editors());
        scripts
            .iter_shared()
            .zip(tabs.iter_shared().filter(|tab| tab.is_class("ScriptTextEditor")))
            .collect::<Vec<_>>()
    });
    let as_luny = |(script, tab): (Gd<Script>, Gd<ScriptEditorBase>)| {
        Some((script.try_cast().ok()?, tab.get_base_editor()?.try_cast().ok()?))
    };
    tabs.into_iter().flatten().filter_map(as_luny)
}

/// A tab keeps its own text, and would write the old paths back with its next save.
fn mend_text(mut field: Gd<TextEdit>, path: &GString, moves: &VarDictionary) {
    let (text, was_saved) = (field.get_text().to_string(), field.get_version() == field.get_saved_version());
    let mended = script::after_moves(&text, path, moves);
    for (line, (old, new)) in (0..).zip(text.lines().zip(mended.lines())) {
        if old != new {
            field.set_line(line, &string(new));
        }
    }
    if was_saved {
        field.tag_saved_version();
    }
}
