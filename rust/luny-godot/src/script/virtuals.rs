//! What Godot asks of a script.
#![expect(unused_variables, reason = "Godot chooses the parameters")]

use std::cell::Cell;
use std::ffi::c_void;
use std::sync::atomic::Ordering;
use std::sync::{Arc, OnceLock};

use godot::classes::{ClassDb, IScriptExtension, Script, ScriptLanguage};
use godot::global::Error;
use godot::meta::conv::RawPtr;
use godot::prelude::*;
use luny_core::ObjectId;
use luny_script::{FileId, Prototype};

use super::members::Members;
use super::properties::{self, Setting};
use super::{LunyScript, State};
use crate::engine::handles::string_name;
use crate::engine::values::to_variant;
use crate::engine::{SIGNALS, WANTED_SIGNALS, handles, project, raw};
use crate::reentrant::reentrant_virtuals;

thread_local! {
    /// The script that a node last gave as its own, if that node is a `LunyBehaviour`.
    ///
    /// Godot lists a node's signals by asking for its script, and then that for its signals. Those are the host's, and
    /// a behaviour's class has Luny's already. A signal that is listed twice has its connections stored twice.
    pub(crate) static SHOWN_BY_BEHAVIOUR: Cell<Option<ObjectId>> = const { Cell::new(None) };
}

/// What scripts need of the layers above them.
pub(crate) struct Language {
    pub object: ObjectId,
    /// Gives Godot's script instance for a node, or null.
    pub instantiate: fn(Gd<LunyScript>, Gd<Object>) -> RawPtr<*mut c_void>,
}

pub(crate) static LANGUAGE: OnceLock<Language> = OnceLock::new();

/// The engine's class that a node with this script must be of.
pub(crate) fn base_class(program: &luny_script::Script) -> StringName {
    let class = program.outline().host_class.as_ref().and_then(|(class, _)| engine_class(class));
    class.unwrap_or_else(|| "Node".into())
}

/// The engine's class that has this name, or that the script class of this name extends.
pub(crate) fn engine_class(class: &String) -> Option<StringName> {
    if ClassDb::singleton().class_exists(&string_name(class)) {
        return Some(string_name(class));
    }
    let scripts = project::script_classes();
    let base = |class: &&String| Some(&scripts.iter().find(|script| script.name == **class)?.base);
    let last = std::iter::successors(Some(class), base)
        .take(scripts.len() + 1)
        .last()
        .map(|class| string_name(class));
    last.filter(|class| ClassDb::singleton().class_exists(class))
}

fn members(script: &Gd<LunyScript>) -> Arc<Members> {
    State::of(script).base_members()
}

fn describe(name: &str, parameters: &[impl AsRef<str>], required: usize) -> AnyDictionary {
    let untyped = |name: &str| properties::to_dictionary(&properties::untyped(name));
    let entry: VarDictionary = vdict! {
        "name" => &handles::string(name),
        "args" => &parameters.iter().map(|name| untyped(name.as_ref())).collect::<Array<VarDictionary>>(),
        "default_args" => &parameters[required..].iter().map(|_| Variant::nil()).collect::<VarArray>(),
        "return" => &untyped(""),
    };
    entry.upcast_any_dictionary()
}

fn describe_prototype(prototype: &Prototype) -> AnyDictionary {
    describe(&prototype.name, &prototype.parameters, prototype.required)
}

fn default_value(script: &Gd<LunyScript>, property: &StringName) -> Option<Variant> {
    let members = members(script);
    let of_export = || {
        let export = members.variables.get(property)?.export.as_ref()?;
        Some(super::exported::shown(to_variant(&export.default.to_value()), Some(export)))
    };
    members.setting(property).map(Setting::default).or_else(of_export)
}

fn instantiate(script: Gd<LunyScript>, object: Gd<Object>) -> RawPtr<*mut c_void> {
    LANGUAGE.get().map_or(raw::no_instance(), |language| (language.instantiate)(script, object))
}

reentrant_virtuals! {
    impl IScriptExtension for LunyScript;
    shared {
        // Also with errors, which the instance reports, and in the editor, where it only keeps values.
        fn can_instantiate(this) -> bool { true }
        #[unsafe] fn instance_create_rawptr(this, object: Gd<Object>) -> RawPtr<*mut c_void> { instantiate(this, object) }
        #[unsafe] fn placeholder_instance_create_rawptr(this, object: Gd<Object>) -> RawPtr<*mut c_void> {
            instantiate(this, object)
        }
        fn is_placeholder_fallback_enabled(this) -> bool { false }
        fn instance_has(this, object: Gd<Object>) -> bool { object.get_script() == Some(this.upcast()) }

        fn get_language(this) -> Option<Gd<ScriptLanguage>> { handles::get(LANGUAGE.get()?.object) }
        fn is_valid(this) -> bool { !Self::program(&this).has_errors() }
        fn is_tool(this) -> bool { false }
        fn is_abstract(this) -> bool { false }
        fn has_source_code(this) -> bool { true }
        // Godot's text field drops every `\r`, which would join the lines of a file that has no other breaks.
        fn get_source_code(this) -> GString {
            handles::string(&State::of(&this).source().replace("\r\n", "\n").replace('\r', "\n"))
        }

        fn get_global_name(this) -> StringName { members(&this).class_name.clone() }
        fn get_instance_base_type(this) -> StringName { members(&this).class.clone() }
        fn get_base_script(this) -> Option<Gd<Script>> { None }
        fn inherits_script(this, script: Gd<Script>) -> bool { script == this.upcast() }
        fn get_doc_class_name(this) -> StringName { StringName::default() }
        fn get_documentation(this) -> Array<AnyDictionary> { Array::new() }

        fn has_method(this, method: StringName) -> bool { members(&this).functions.contains_key(&method) }
        fn has_static_method(this, method: StringName) -> bool { false }
        fn get_method_info(this, method: StringName) -> AnyDictionary {
            let described = members(&this).functions.get(&method).map(|function| describe_prototype(&function.prototype));
            described.unwrap_or_else(|| VarDictionary::new().upcast_any_dictionary())
        }
        fn get_script_method_list(this) -> Array<AnyDictionary> {
            members(&this).listed_functions().map(describe_prototype).collect()
        }
        fn get_member_line(this, member: StringName) -> i32 {
            let members = members(&this);
            let span = members.functions.get(&member).map(|function| function.prototype.span);
            span.filter(|span| span.file == FileId(0)).map_or(-1, |span| members.program.locate(span).1 as i32)
        }

        fn has_script_signal(this, signal: StringName) -> bool {
            let members = members(&this);
            if let Some(index) = members.luny_signals.iter().position(|name| *name == signal) {
                WANTED_SIGNALS[index].store(true, Ordering::Relaxed);
            }
            members.signals.contains(&signal)
        }
        fn get_script_signal_list(this) -> Array<AnyDictionary> {
            if SHOWN_BY_BEHAVIOUR.take() == Some(handles::id_of(&this)) {
                return Array::new();
            }
            let members = members(&this);
            let own = members.program.outline().signals.iter();
            let own = own.filter(|signal| members.signals.contains(&string_name(&signal.name))).map(describe_prototype);
            let lunys = SIGNALS.iter().zip(members.has_signal).filter(|(_, is_there)| *is_there);
            own.chain(lunys.map(|((name, parameters), _)| describe(name, parameters, parameters.len()))).collect()
        }

        fn has_property_default_value(this, property: StringName) -> bool { default_value(&this, &property).is_some() }
        fn get_property_default_value(this, property: StringName) -> Variant {
            default_value(&this, &property).unwrap_or_default()
        }
        fn get_script_property_list(this) -> Array<AnyDictionary> {
            let members = members(&this);
            let variables = members.listed_variables().into_iter();
            let listed = variables.map(|(name, variable)| properties::of_variable(name, variable.export.as_ref()));
            listed.map(|property| properties::to_dictionary(&property).upcast_any_dictionary()).collect()
        }
        fn get_members(this) -> Array<StringName> {
            members(&this).listed_variables().into_iter().map(|(name, _)| name.clone()).collect()
        }
        fn get_constants(this) -> AnyDictionary { VarDictionary::new().upcast_any_dictionary() }
        fn get_rpc_config(this) -> Variant { VarDictionary::new().to_variant() }
    }
    exclusive {
        fn editor_can_reload_from_file(this) -> bool { false }
        fn set_source_code(this, code: GString) { Self::set_source(this, code); }
        // Setting the text has done all there is to do.
        fn update_exports(this) {}
        fn reload(this, keeps_state: bool) -> Error {
            if Self::program(&this).has_errors() { Error::ERR_PARSE_ERROR } else { Error::OK }
        }
    }
}
