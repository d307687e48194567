//! Writes the tables that `src/api.rs` reads, from Godot's `extension_api.json`.
//!
//! A table is text with a line for each member and tabs between its fields. As Rust statics their 27,000 lines would
//! slow down every build, and every start of a game.

use std::collections::HashMap;
use std::path::PathBuf;
use std::{env, fs, iter};

use serde_json::Value as Json;

/// The classes that a game has, by name.
struct Classes<'a>(HashMap<&'a str, &'a Json>);

/// One line of the table.
struct Member<'a> {
    name: &'a str,
    class: &'a str,
    fields: Vec<String>,
}

fn text<'a>(entry: &'a Json, key: &str) -> &'a str {
    entry[key].as_str().unwrap_or_default()
}

fn list<'a>(entry: &'a Json, key: &str) -> impl Iterator<Item = &'a Json> + use<'a> {
    entry[key].as_array().into_iter().flatten()
}

fn built_in_types(api: &Json) -> impl Iterator<Item = &Json> {
    list(api, "builtin_classes").filter(|kind| kind["name"] != "Nil")
}

impl<'a> Classes<'a> {
    /// `class`, the one it extends, and so on.
    fn ancestry(&self, class: &str) -> impl Iterator<Item = &'a Json> {
        iter::successors(self.0.get(class).copied(), |class| self.0.get(text(class, "inherits")).copied())
    }

    fn extends(&self, class: &str, base: &str) -> bool {
        self.ancestry(class).any(|class| text(class, "name") == base)
    }

    /// A type by the way it is passed: `int` for an enum, `node:Camera2D` and `object:Texture2D` for classes.
    fn type_of(&self, entry: &Json) -> String {
        self.type_named(text(entry, "type"))
    }

    fn type_named(&self, name: &str) -> String {
        match name.split_once("::") {
            Some(("enum" | "bitfield", _)) => "int".to_owned(),
            Some(("typedarray", _)) => "Array".to_owned(),
            Some(("typeddictionary", _)) => "Dictionary".to_owned(),
            _ if name.is_empty() => "void".to_owned(),
            _ if self.extends(name, "Node") => format!("node:{name}"),
            _ if self.0.contains_key(name) => format!("object:{name}"),
            _ => name.to_owned(),
        }
    }

    /// A method, a global function or a constructor.
    fn function(&self, class: &'a str, name: &'a str, function: &Json, result: &str) -> Member<'a> {
        let flag = |key: &str, letter| if function[key] == true { letter } else { "" };
        let is_pure = function["category"] == "math" || function["index"].is_number();
        let flags = [
            flag("is_vararg", "v"),
            flag("is_static", "s"),
            if is_pure { "c" } else { flag("is_const", "c") },
        ];
        let parameter = |parameter: &Json| {
            let default = parameter["default_value"].as_str().map(|default| format!("={default}"));
            format!("{} {}{}", text(parameter, "name"), self.type_of(parameter), default.unwrap_or_default())
        };
        let mut fields = vec![function["hash"].to_string(), flags.concat(), self.type_named(result)];
        fields.extend(list(function, "arguments").map(parameter));
        Member { name, class, fields }
    }

    fn methods(&self, class: &'a Json) -> impl Iterator<Item = Member<'a>> {
        list(class, "methods").filter(|method| method["is_virtual"] != true).map(move |method| {
            let result = method["return_type"].as_str().unwrap_or(text(&method["return_value"], "type"));
            self.function(text(class, "name"), text(method, "name"), method, result)
        })
    }

    /// The global functions, and the constructors and methods of the built-in types.
    fn built_ins(&self, api: &'a Json) -> Vec<Member<'a>> {
        let global =
            |function| self.function("", text(function, "name"), function, text(function, "return_type"));
        let mut lines: Vec<_> = list(api, "utility_functions").map(global).collect();
        for kind in built_in_types(api) {
            let name = text(kind, "name");
            lines.extend(
                list(kind, "constructors").map(|constructor| self.function("", name, constructor, name)),
            );
            lines.extend(self.methods(kind));
        }
        lines
    }

    /// All that has a name and is neither a function nor a class's property.
    fn names(&self, api: &'a Json) -> Vec<Member<'a>> {
        let mut lines = Vec::new();
        let mut add = |class: &'a str, entry: &'a Json, fields: &[&str]| {
            let fields = fields.iter().map(|field| (*field).to_owned()).collect();
            lines.push(Member { name: text(entry, "name"), class, fields });
        };
        for class in self.0.values() {
            let form = if class["is_instantiable"] == true { "class" } else { "abstract" };
            add("", class, &[form, text(class, "inherits")]);
        }
        for singleton in list(api, "singletons").filter(|entry| self.0.contains_key(text(entry, "type"))) {
            add("", singleton, &["singleton"]);
        }
        built_in_types(api).for_each(|kind| add("", kind, &["type"]));
        for values in list(api, "global_enums") {
            for constant in list(values, "values") {
                add(text(values, "name"), constant, &["constant", "int", &constant["value"].to_string()]);
            }
        }
        for owner in self.0.values().copied().chain(built_in_types(api)).chain([api]) {
            let class = text(owner, "name");
            let enums = || list(owner, "enums").chain(list(owner, "global_enums"));
            for constant in list(owner, "constants").chain(enums().flat_map(|values| list(values, "values")))
            {
                let type_name = constant["type"].as_str().unwrap_or("int");
                let number = constant["value"].as_i64().map(|number| number.to_string());
                add(class, constant, &["constant", type_name, &number.unwrap_or_default()]);
            }
            enums().for_each(|values| add(class, values, &["enum"]));
            list(owner, "signals").for_each(|signal| add(class, signal, &["signal"]));
            list(owner, "members").for_each(|part| add(class, part, &["part", text(part, "type")]));
        }
        lines
    }

    fn property(&self, class: &'a str, property: &'a Json) -> Member<'a> {
        let accessor = |key: &str| {
            let name = text(property, key);
            let declares = |class: &&Json| list(class, "methods").any(|method| text(method, "name") == name);
            let owner = self.ancestry(class).find(declares);
            owner.map(|owner| format!("{}.{name}", text(owner, "name"))).unwrap_or_default()
        };
        let index = property["index"].as_i64().map(|index| index.to_string()).unwrap_or_default();
        let fields = vec![self.type_of(property), accessor("getter"), accessor("setter"), index];
        Member { name: text(property, "name"), class, fields }
    }

    /// Sorted by name, and for each name with a class before those that it extends. The index has, for each name, where
    /// its first line starts and where the name ends, in four bytes each.
    fn table(&self, mut members: Vec<Member<'a>>) -> (String, Vec<u8>) {
        members.sort_by_cached_key(|member| {
            (member.name, usize::MAX - self.ancestry(member.class).count(), member.class)
        });
        let (mut table, mut index) = (String::new(), Vec::new());
        for namesakes in members.chunk_by(|first, second| first.name == second.name) {
            let bounds = [table.len(), table.len() + namesakes[0].name.len()];
            index.extend(bounds.into_iter().flat_map(|bound| (bound as u32).to_le_bytes()));
            for (rank, Member { name, class, fields }) in namesakes.iter().enumerate() {
                let is_hidden = namesakes[..rank].iter().any(|other| self.extends(other.class, class));
                assert!(!fields.iter().any(|field| field.contains(['\t', '\n'])), "{class}.{name}");
                let reach = if is_hidden { "hidden" } else { "final" };
                table += &format!("{name}\t{class}\t{reach}\t{}\n", fields.join("\t"));
            }
        }
        (table, index)
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=build.rs");
    // The oldest Godot that Luny supports. Later ones keep these hashes valid.
    let api: Json = serde_json::from_str(&gdextension_api::version_4_5::load_extension_api_json())?;
    let in_games = list(&api, "classes").filter(|class| class["api_type"] == "core");
    let classes = Classes(in_games.map(|class| (text(class, "name"), class)).collect());
    let (mut methods, mut properties) = (Vec::new(), Vec::new());
    for (name, class) in &classes.0 {
        methods.extend(classes.methods(class));
        properties.extend(list(class, "properties").map(|property| classes.property(name, property)));
    }
    let folder = PathBuf::from(env::var("OUT_DIR")?);
    let (built_ins, names) = (classes.built_ins(&api), classes.names(&api));
    for (name, members) in
        [("methods", methods), ("properties", properties), ("built_ins", built_ins), ("names", names)]
    {
        let (table, index) = classes.table(members);
        fs::write(folder.join(format!("{name}.tsv")), table)?;
        fs::write(folder.join(format!("{name}.index")), index)?;
    }
    Ok(())
}
