//! Luny as one of Godot's script languages.
#![expect(unused_variables, reason = "Godot chooses the parameters")]

pub(crate) mod debugging;

use std::ffi::c_void;

use godot::classes::native::ScriptLanguageExtensionProfilingInfo as ProfilingInfo;
use godot::classes::{Engine, IScriptLanguageExtension, Script, ScriptLanguageExtension};
use godot::global::Error;
use godot::meta::conv::RawPtr;
use godot::prelude::*;

use crate::behaviour;
#[cfg(feature = "editor")]
use crate::editor::{checking, completion, lookup, writing};
use crate::engine::handles::{self, id_of, string};
use crate::reentrant::reentrant_virtuals;
use crate::script::{self, LANGUAGE, Language, LunyScript};

#[derive(GodotClass)]
#[class(init, tool, internal, base = ScriptLanguageExtension)]
struct LunyLanguage {
    base: Base<ScriptLanguageExtension>,
}

pub(crate) fn register() {
    let language = LunyLanguage::new_alloc();
    LANGUAGE.get_or_init(|| Language { object: id_of(&language), instantiate: behaviour::own::instantiate });
    Engine::singleton().register_script_language(&language);
}

pub(crate) fn unregister() {
    if let Some(language) = LANGUAGE.get().and_then(|language| handles::get::<LunyLanguage>(language.object))
    {
        Engine::singleton().unregister_script_language(&language);
        language.free();
    }
}

/// Gives `$answer` in a library with the editor's tools, and else `$otherwise`.
macro_rules! in_editor {
    ($answer:expr, $otherwise:expr) => {{
        #[cfg(feature = "editor")]
        return $answer;
        #[cfg(not(feature = "editor"))]
        return $otherwise;
    }};
}

fn nothing() -> AnyDictionary {
    VarDictionary::new().upcast_any_dictionary()
}

fn strings(texts: &[&str]) -> PackedStringArray {
    texts.iter().copied().map(GString::from).collect()
}

fn global_class(path: &GString) -> Option<AnyDictionary> {
    let program = script::of_file(path, "class_name")?;
    let class: VarDictionary = vdict! {
        "name" => &string(program.outline().class_name.as_ref()?),
        "base_type" => &GString::from(&script::base_class(&program)),
        "is_abstract" => false,
        "is_tool" => false,
    };
    Some(class.upcast_any_dictionary())
}

reentrant_virtuals! {
    impl IScriptLanguageExtension for LunyLanguage;
    shared {
        fn get_name(this) -> GString { "Luny".into() }
        fn get_type(this) -> GString { "LunyScript".into() }
        fn get_extension(this) -> GString { "luny".into() }
        fn get_recognized_extensions(this) -> PackedStringArray { strings(&["luny"]) }
        fn create_script(this) -> Option<Gd<Object>> { Some(LunyScript::new_gd().upcast()) }
        fn handles_global_class_type(this, kind: GString) -> bool { kind == "LunyScript" }
        fn get_global_class_name(this, path: GString) -> AnyDictionary { global_class(&path).unwrap_or_else(nothing) }
        fn has_named_classes(this) -> bool { false }
        fn supports_builtin_mode(this) -> bool { true }
        fn supports_documentation(this) -> bool { false }
        fn can_inherit_from_file(this) -> bool { false }
        fn get_public_functions(this) -> Array<AnyDictionary> { Array::new() }
        fn get_public_constants(this) -> AnyDictionary { nothing() }
        fn get_public_annotations(this) -> Array<AnyDictionary> { Array::new() }

        fn get_comment_delimiters(this) -> PackedStringArray { strings(&["//", "#", "/* */"]) }
        fn get_string_delimiters(this) -> PackedStringArray { strings(&["\" \"", "' '"]) }
        fn get_reserved_words(this) -> PackedStringArray { PackedStringArray::new() }
        fn is_control_flow_keyword(this, keyword: GString) -> bool { false }
        fn validate(this, source: GString, path: GString, functions: bool, errors: bool, warnings: bool, safe_lines: bool)
            -> AnyDictionary {
            in_editor!(checking::validate(&source.to_string(), &path.to_string()).upcast_any_dictionary(), nothing())
        }
        fn validate_path(this, path: GString) -> GString { GString::new() }
        fn complete_code(this, source: GString, path: GString, owner: Option<Gd<Object>>) -> AnyDictionary {
            in_editor!(completion::complete(&source.to_string(), &path.to_string()).upcast_any_dictionary(), nothing())
        }
        fn lookup_code(this, source: GString, symbol: GString, path: GString, owner: Option<Gd<Object>>) -> AnyDictionary {
            in_editor!(
                lookup::lookup(&source.to_string(), &symbol.to_string(), &path.to_string()).upcast_any_dictionary(),
                nothing()
            )
        }
        fn get_built_in_templates(this, class: StringName) -> Array<AnyDictionary> {
            in_editor!(writing::templates(&class), Array::new())
        }
        fn make_template(this, template: GString, class: GString, base: GString) -> Option<Gd<Script>> {
            in_editor!(Some(writing::new_script(&template, &class, &base)), None)
        }
        fn find_function(this, function: GString, source: GString) -> i32 {
            in_editor!(writing::find_function(&function.to_string(), &source.to_string()), -1)
        }
        fn can_make_function(this) -> bool { cfg!(feature = "editor") }
        fn make_function(this, class: GString, name: GString, parameters: PackedStringArray) -> GString {
            in_editor!(writing::new_function(&name.to_string(), &parameters), GString::new())
        }
        fn auto_indent_code(this, source: GString, from: i32, to: i32) -> GString {
            in_editor!(writing::indent(&source.to_string(), from, to), source)
        }

        fn debug_get_error(this) -> GString { debugging::error() }
        fn debug_get_stack_level_count(this) -> i32 { debugging::stack().len() as i32 }
        fn debug_get_stack_level_line(this, level: i32) -> i32 { debugging::frame(level).line }
        fn debug_get_stack_level_function(this, level: i32) -> GString { debugging::frame(level).function }
        fn debug_get_stack_level_source(this, level: i32) -> GString { debugging::frame(level).file }
    }
    exclusive {
        fn debug_get_stack_level_locals(this, level: i32, items: i32, depth: i32) -> AnyDictionary { debugging::locals(level) }
        fn debug_get_stack_level_members(this, level: i32, items: i32, depth: i32) -> AnyDictionary { debugging::members(level) }
        #[unsafe] fn debug_get_stack_level_instance_rawptr(this, level: i32) -> RawPtr<*mut c_void> { debugging::instance(level) }
        fn debug_get_globals(this, items: i32, depth: i32) -> AnyDictionary { debugging::globals() }
        fn debug_parse_stack_level_expression(this, level: i32, expression: GString, items: i32, depth: i32) -> GString {
            GString::new()
        }
        fn debug_get_current_stack_info(this) -> Array<AnyDictionary> { debugging::stack_info() }

        fn is_using_templates(this) -> bool { true }
        fn overrides_external_editor(this) -> bool { false }
        fn open_in_external_editor(this, script: Option<Gd<Script>>, line: i32, column: i32) -> Error { Error::ERR_UNAVAILABLE }

        fn reload_scripts(this, scripts: VarArray, keeps_state: bool) {
            scripts.iter_shared().filter_map(|script| script.try_to().ok()).for_each(LunyScript::read_again);
        }
        // The files are watched, and no script is a tool.
        fn reload_all_scripts(this) {}
        fn reload_tool_script(this, script: Option<Gd<Script>>, keeps_state: bool) {}

        // Luny looks autoloads up by name, and keeps nothing for a thread or a frame here.
        fn init_ext(this) {}
        fn finish(this) {}
        fn frame(this) { crate::runtime::Runtime::with(crate::runtime::Runtime::end_frame) }
        fn thread_enter(this) {}
        fn thread_exit(this) {}
        fn add_global_constant(this, name: StringName, value: Variant) {}
        fn add_named_global_constant(this, name: StringName, value: Variant) {}
        fn remove_named_global_constant(this, name: StringName) {}

        // The Luny tab has each script's time.
        fn profiling_start(this) {}
        fn profiling_stop(this) {}
        fn profiling_set_save_native_calls(this, is_on: bool) {}
        #[unsafe] fn profiling_get_accumulated_data_rawptr(this, entries: RawPtr<*mut ProfilingInfo>, most: i32) -> i32 { 0 }
        #[unsafe] fn profiling_get_frame_data_rawptr(this, entries: RawPtr<*mut ProfilingInfo>, most: i32) -> i32 { 0 }
    }
}
