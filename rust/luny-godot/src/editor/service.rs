//! What the GDScript in `addons/luny/editor/` asks of the library.

use godot::prelude::*;
use heck::ToSnakeCase;
use luny_lang::editor;

use crate::behaviour::warnings;
use crate::engine::handles::string;

#[derive(GodotClass)]
#[class(init, tool, internal, base = RefCounted)]
pub(super) struct LunyEditorService;

#[godot_api]
impl LunyEditorService {
    // For each line: start, end and style of every run, in characters from 0.
    #[func]
    fn highlight(&self, source: String) -> Array<PackedInt32Array> {
        let numbers = |run: &editor::Highlight| [run.start as i32, run.end as i32, run.style as i32];
        editor::highlight(&source)
            .iter()
            .map(|line| line.iter().flat_map(numbers).collect::<PackedInt32Array>())
            .collect()
    }

    #[func]
    fn warnings(&self, node: Gd<Node>) -> PackedStringArray {
        warnings::of(&node)
    }

    // `actions` holds the names that `Input.Define` gave, and otherwise `stem` says what to call them.
    #[func]
    fn unknown_inputs(&self, node: Gd<Node>) -> Array<VarDictionary> {
        let describe = |unknown: &warnings::UnknownInput| {
            vdict! {
                "name" => &string(&unknown.input.name),
                "stem" => &string(&unknown.input.name.to_snake_case()),
                "actions" => &unknown.input.actions.iter().map(|name| string(name)).collect::<PackedStringArray>(),
                "pattern" => &string(&unknown.pattern),
            }
        };
        warnings::unknown_inputs(&node).iter().map(describe).collect()
    }
}
