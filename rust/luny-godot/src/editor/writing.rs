//! The text that Godot has the language write: new scripts, functions for signals, and indentation.

use godot::classes::{EditorInterface, GDScript, Script};
use godot::init::is_editor_hint;
use godot::prelude::*;
use luny_lang::editor;

use super::checking;
use crate::engine::handles::string;
use crate::script::{self, LunyScript};

const TEMPLATES: &str = "res://addons/luny/editor/templates.gd";

fn ask_templates(method: &str, arguments: &[Variant]) -> Option<Variant> {
    Some(try_load::<GDScript>(TEMPLATES).ok()?.call(method, arguments))
}

/// The templates that Attach Script lists under this very class.
pub(crate) fn templates(class: &StringName) -> Array<AnyDictionary> {
    let found =
        ask_templates("listed_under", vslice![*class]).and_then(|list| list.try_to::<AnyArray>().ok());
    found.iter().flat_map(AnyArray::iter_shared).filter_map(|template| template.try_to().ok()).collect()
}

pub(crate) fn new_script(template: &GString, class: &GString, base: &GString) -> Gd<Script> {
    let source = ask_templates("filled", vslice![*template, *class, *base, indentation()]);
    let script = LunyScript::new_gd();
    LunyScript::set_source(
        script.clone(),
        source.map_or_else(|| template.clone(), |source| source.stringify()),
    );
    script.upcast()
}

/// Its line from 1 or that of its import, or else -1.
pub(crate) fn find_function(name: &str, source: &str) -> i32 {
    let importer = script::importer_with_text(source);
    let imported = importer.iter().flat_map(checking::imported_functions);
    let found = editor::functions(source).into_iter().chain(imported).find(|(other, _)| *other == name);
    found.map_or(-1, |(_, line)| line as i32)
}

/// An empty function. Godot gives each parameter as `name: Type`, with GDScript's types.
pub(crate) fn new_function(name: &str, parameters: &PackedStringArray) -> GString {
    let builds = |parameter: &String| {
        let build = |it: editor::Draft| luny_lang::build_in(it.path, it.source, it.project);
        !script::with_draft("", &format!("func f({parameter}) {{}}"), build).has_errors()
    };
    let written = parameters.as_slice().iter().enumerate().map(|(index, parameter)| {
        let parameter = parameter.to_string();
        let (name, kind) = parameter.split_once(':').unwrap_or((&parameter, "Variant"));
        let kind = kind.split('[').next().map(str::trim).filter(|kind| *kind != "Variant");
        let spellings = kind.map(|kind| format!("{name}: {kind}")).into_iter().chain([name.to_owned()]);
        spellings.into_iter().find(builds).unwrap_or_else(|| format!("argument_{index}"))
    });
    string(&format!("func {name}({}) {{\n{}\n}}\n", written.collect::<Vec<_>>().join(", "), indentation()))
}

pub(crate) fn indent(source: &str, from: i32, to: i32) -> GString {
    string(&editor::indent(source, from.max(0) as usize..=to.max(0) as usize, &indentation()))
}

fn indentation() -> String {
    let settings = is_editor_hint().then(|| EditorInterface::singleton().get_editor_settings()).flatten();
    let number = |name: &str| {
        settings.as_ref()?.get_setting(&format!("text_editor/behavior/indent/{name}")).try_to::<u32>().ok()
    };
    match (number("type"), number("size")) {
        (Some(1), Some(size)) => " ".repeat(size as usize),
        _ => "\t".to_owned(),
    }
}
