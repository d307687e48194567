//! Walks `extension_api.json`: all that a built-in type has, and every global function and constant, does in a script
//! what it does in GDScript.

use serde_json::Value as Json;

use super::samples::{self, first, second};
use super::{Case, compare};

/// The operators that a script writes in another way: `pow(a, b)` and `a != b`.
const OPERATORS_LEFT_OUT: [&str; 2] = ["**", "xor"];
/// These go by Luny's own rule of what is true.
const LOGIC: [&str; 3] = ["and", "or", "not"];
/// Called, but not compared: they draw from Luny's generator, or give another result at each call.
const UNREPEATABLE: [&str; 10] = [
    "randi",
    "randf",
    "randi_range",
    "randf_range",
    "randfn",
    "seed",
    "randomize",
    "shuffle",
    "pick_random",
    "rid_allocate_id",
];
/// Built, but not run: they print an error, or need a connection.
const NOT_RUN: [&str; 6] = ["printerr", "push_error", "push_warning", "rpc", "rpc_id", "disconnect"];

fn text<'a>(entry: &'a Json, key: &str) -> &'a str {
    entry[key].as_str().unwrap_or_default()
}

fn list<'a>(entry: &'a Json, key: &str) -> impl Iterator<Item = &'a Json> + use<'a> {
    entry[key].as_array().into_iter().flatten()
}

fn arguments(owner: &str, name: &str, function: &Json) -> String {
    let count = list(function, "arguments").count();
    samples::arguments(owner, name, count).map(str::to_owned).unwrap_or_else(|| {
        let sample = |(index, parameter): (usize, &Json)| match (name, text(parameter, "type")) {
            ("Color", "String") => "\"red\"",
            // A later argument is often an upper bound.
            (_, type_name) if index > 0 && count > 1 && !type_name.contains("int") => first(type_name),
            (_, type_name) => second(type_name),
        };
        let required = list(function, "arguments").filter(|parameter| parameter["default_value"].is_null());
        required.enumerate().map(sample).collect::<Vec<_>>().join(", ")
    })
}

/// A case for `call`, after `before`. It also shows what has become of `receiver`.
fn call_case(function: &Json, before: &[String], call: String, receiver: &str) -> Case {
    let name = text(function, "name");
    let with = |statement: String| [before, &[statement]].concat();
    match () {
        () if NOT_RUN.contains(&name) => {
            Case::new(&[before, &["return null".to_owned(), call]].concat(), "null")
        }
        () if UNREPEATABLE.contains(&name) => Case::new(&with(call), "null"),
        () if function["return_type"].is_null() => Case::new(&with(call), receiver),
        () => Case::new(before, format!("[{call}, {receiver}]")),
    }
}

fn methods(kind: &Json, sample: &str) -> Vec<Case> {
    let owner = text(kind, "name");
    let case = |method: &Json| {
        let name = text(method, "name");
        let arguments = arguments(owner, name, method);
        if method["is_static"] == true {
            return call_case(method, &[], format!("{owner}.{name}({arguments})"), "null");
        }
        let receiver = format!("let it = {}", samples::receiver(sample, name).unwrap_or(first(sample)));
        // That of a list or map is Luny's own, which is the same in every run.
        if name == "hash" && sample != owner {
            return Case::new(&[receiver], "it.hash() == it.duplicate().hash()");
        }
        call_case(method, &[receiver], format!("it.{name}({arguments})"), "it")
    };
    list(kind, "methods").map(case).collect()
}

fn members(kind: &Json) -> Vec<Case> {
    let owner = text(kind, "name");
    let changed = |place: String, type_name: &str| {
        let statements =
            [format!("let it = {}", first(owner)), "let alias = it".to_owned(), format!("let old = {place}")];
        Case::new(
            &[&statements[..], &[format!("{place} = {}", second(type_name))]].concat(),
            "[old, it, alias]",
        )
    };
    let named = list(kind, "members")
        .map(|member| changed(format!("it.{}", text(member, "name")), text(member, "type")));
    let index = if kind["is_keyed"] == true { "it[0.5]" } else { "it[1]" };
    // GDScript refuses to index a Quaternion, although Godot can.
    let indexed = kind["indexing_return_type"]
        .as_str()
        .filter(|_| owner != "Quaternion")
        .map(|type_name| changed(index.to_owned(), type_name));
    let constants =
        list(kind, "constants").chain(list(kind, "enums").flat_map(|values| list(values, "values")));
    let constants = constants.map(|constant| Case::new(&[], format!("{owner}.{}", text(constant, "name"))));
    named.chain(indexed).chain(constants).collect()
}

fn operators(kind: &Json) -> Vec<Case> {
    let owner = text(kind, "name");
    let case = |operator: &Json| {
        let (symbol, right) = (text(operator, "name"), text(operator, "right_type"));
        let left = match (owner, symbol, right) {
            _ if OPERATORS_LEFT_OUT.contains(&symbol) || LOGIC.contains(&symbol) => return None,
            ("String" | "StringName", "%", _) => "\"<%s>\"",
            _ => first(owner),
        };
        let right = match (symbol, right) {
            (_, "") => None,
            ("==" | "!=", "Variant") => Some("null"),
            ("in", _) => Some(first(right)),
            _ => Some(second(right)),
        };
        // `host.echo` keeps both builds from computing it.
        let mut statements = vec![format!("let left = host.echo({left})")];
        statements.extend(right.map(|right| format!("let right = host.echo({right})")));
        let result = match right {
            None => format!("{}left", symbol.trim_start_matches("unary")),
            // `%s` prints as `$"…"` does, which differs from GDScript for some types.
            Some(_) if symbol == "%" && owner.starts_with("String") => {
                "(left % right).begins_with(\"<\")".to_owned()
            }
            Some(_) => format!("left {symbol} right"),
        };
        Some(Case::new(&statements, result))
    };
    list(kind, "operators").filter_map(case).collect()
}

fn api() -> Json {
    serde_json::from_str(&gdextension_api::version_4_5::load_extension_api_json()).unwrap()
}

#[test]
fn all_of_the_built_in_types_and_the_global_scope_can_be_reached() {
    let (api, mut cases) = (api(), Vec::new());
    for kind in list(&api, "builtin_classes") {
        let name = text(kind, "name");
        cases.extend(operators(kind));
        if name == "Nil" {
            continue;
        }
        let constructor = |form| Case::new(&[], format!("{name}({})", arguments("", name, form)));
        cases.extend(list(kind, "constructors").map(constructor));
        cases.extend(members(kind));
        cases.extend(methods(kind, name));
        match name {
            "Array" => cases.extend(methods(kind, "list")),
            "Dictionary" => cases.extend(methods(kind, "map")),
            _ => {}
        }
    }
    for function in list(&api, "utility_functions") {
        let name = text(function, "name");
        cases.push(call_case(function, &[], format!("{name}({})", arguments("", name, function)), "null"));
    }
    for values in list(&api, "global_enums") {
        cases.extend(list(values, "values").map(|constant| Case::new(&[], text(constant, "name"))));
    }
    let gdscripts =
        ["PI", "TAU", "INF", "NAN", "Color8(255, 51, 0)", "char(228)", "ord(\"ä\")", "len(\"äb\")"];
    let ranges = [
        "range(3)",
        "range(2, 5)",
        "range(9, 0, -4)",
        "range(0, 7, 3)",
        "range(3, 1)",
        "type_exists(\"Node\")",
    ];
    cases.extend(gdscripts.into_iter().chain(ranges).map(|result| Case::new(&[], result)));
    assert!(cases.len() > 2_500, "{}", cases.len());
    compare(&cases);
}
