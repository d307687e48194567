//! `new` and the static methods of the engine's classes and of the project's.

use std::cell::OnceCell;

use godot::classes::{ClassDb, Engine, Script};
use godot::prelude::*;
use luny_core::engine::{EngineFunction, EngineResult};

use super::{printing, refuse, with_engine};
use crate::engine::signatures::{Signature, field, is_static};
use crate::engine::values::from_variant;
use crate::engine::{GodotEngine, api, handles, project, raw};

pub(super) fn function(class: &str, member: &str) -> EngineResult<EngineFunction> {
    let name = handles::string_name(class);
    match member {
        _ if !ClassDb::singleton().class_exists(&name) => {
            Ok(script_function(class.to_owned(), member.to_owned()))
        }
        "new" => engine_new(name),
        _ => static_method(name, member),
    }
}

fn engine_new(class: StringName) -> EngineResult<EngineFunction> {
    let classes = ClassDb::singleton();
    // A second server would take the place of the first, and leave none when it is freed.
    let singletons = Engine::singleton().get_singleton_list();
    let mut unique = singletons.as_slice().iter().map(StringName::from).chain(["SceneTree".into()]);
    if let Some(base) = unique.find(|base| classes.is_parent_class(&class, base)) {
        return refuse(format!("a game has only one {base}, which Godot makes"));
    }
    if !classes.can_instantiate(&class) {
        return refuse(format!("a game cannot make an object of the class {class} with \"new\""));
    }
    Ok(with_engine(move |engine, arguments| match arguments.len() {
        0 => Ok(from_variant(&engine.closed(|| classes.instantiate(&class)))),
        count => refuse(format!("\"{class}.new\" takes 0 arguments, not {count}")),
    }))
}

fn find(methods: Array<VarDictionary>, name: &str) -> Option<VarDictionary> {
    methods.iter_shared().find(|method| field::<String>(method, "name") == name)
}

fn static_method(class: StringName, member: &str) -> EngineResult<EngineFunction> {
    let (classes, title) = (ClassDb::singleton(), format!("{class}.{member}"));
    let method = handles::string_name(member);
    let in_table = api::inherited_method(&api::ancestry(&class.to_string()), member)
        .filter(|info| !project::has_more_parameters(&class, &method, info.parameters.len()));
    let signature = match in_table {
        Some(info) => info.is_static.then(|| Signature::of_method(&info)),
        None => find(classes.class_get_method_list(&class), member)
            .filter(is_static)
            .as_ref()
            .map(Signature::declared_by),
    };
    let Some(signature) = signature.filter(|_| classes.class_has_method(&class, &method)) else {
        return refuse(format!("{class} has no static method \"{member}\""));
    };
    let (classes, call_static) = (classes.to_variant(), StringName::from("class_call_static"));
    Ok(with_engine(move |engine, given| {
        let mut arguments = signature.convert(&title, given)?;
        if title == "JSON.stringify" {
            arguments[0] = printing::with_integers(&given[0])?;
        }
        arguments.insert_many(0, [class.to_variant(), method.to_variant()]);
        let result = engine.closed(|| raw::call(&classes, &call_static, &arguments));
        result
            .map(|result| from_variant(&result))
            .map_err(|fault| fault.explain("Godot", &title, &arguments[2..]))
    }))
}

/// The script is loaded at the first call, because loading it runs its static initializers.
fn script_function(class: String, member: String) -> EngineFunction {
    let (known, method) = (OnceCell::new(), handles::string_name(&member));
    let title = format!("{class}.{member}");
    with_engine(move |engine: &GodotEngine, given| {
        let script = engine.script_of_class(&class)?;
        // A script that has been edited may take other arguments.
        let describe = || script_signature(&script, &class, &member);
        let converted = known.get_or_init(describe).as_ref().ok().and_then(|it| it.try_convert(given));
        let arguments = converted.map_or_else(|| describe()?.convert(&title, given), Ok)?;
        let result = engine.closed(|| raw::call(&script.to_variant(), &method, &arguments));
        result
            .map(|result| from_variant(&result))
            .inspect(|made| drop(made.as_object().map(|object| engine.own_script(object))))
            .map_err(|fault| fault.explain("the class", &title, &arguments))
    })
}

fn script_signature(script: &Gd<Script>, class: &str, member: &str) -> EngineResult<Signature> {
    let method = |name| find(script.get_script_method_list(), name);
    match member {
        "new" if script.is_abstract() => refuse(format!("{class} is abstract, so it has no \"new\"")),
        "new" if !script.can_instantiate() => refuse(format!("the script of {class} has errors")),
        "new" => Ok(Signature::declared_by(&method("_init").unwrap_or_default())),
        _ => match method(member).filter(is_static) {
            Some(method) => Ok(Signature::declared_by(&method)),
            None => refuse(format!("{class} has no static function \"{member}\"")),
        },
    }
}
