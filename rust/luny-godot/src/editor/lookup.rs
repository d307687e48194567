//! Tooltips and Ctrl+click, as Godot's Script editor takes them.

use godot::classes::script_language_extension::LookupResultType as Kind;
use godot::global::Error;
use godot::prelude::*;
use luny_core::classes::{Global, Member};
use luny_lang::editor::{self, Meaning};

use super::{indexed, without_caret};
use crate::engine::handles::string;
use crate::script::{self, LunyScript};

/// What Godot's help has under `@GDScript`. The other global names are under `@GlobalScope`.
const OF_GDSCRIPT: [&str; 19] = [
    "PI",
    "TAU",
    "INF",
    "NAN",
    "Color8",
    "assert",
    "char",
    "convert",
    "dict_to_inst",
    "get_stack",
    "inst_to_dict",
    "is_instance_of",
    "len",
    "load",
    "ord",
    "print_debug",
    "print_stack",
    "range",
    "type_exists",
];

/// The answer to `_lookup_code`.
pub(crate) fn lookup(marked: &str, symbol: &str, path: &str) -> VarDictionary {
    let (source, offset) = without_caret(marked);
    let meaning = script::with_draft(path, &source, |draft| {
        let in_project = || {
            let classes = draft.project.classes()?;
            indexed::with(draft.project, |it| {
                editor::lookup_in_project(draft, offset, &it.project.index.survey(classes))
            })
        };
        editor::lookup(draft, offset).or_else(in_project)
    });
    // After this failure Godot looks for an autoload or a file of that name.
    let failure =
        || vdict! { "result" => Error::ERR_CANT_RESOLVE.ord(), "type" => Kind::SCRIPT_LOCATION.ord() };
    meaning.and_then(|meaning| describe(meaning, symbol)).unwrap_or_else(failure)
}

fn describe(meaning: Meaning, symbol: &str) -> Option<VarDictionary> {
    let scope = if OF_GDSCRIPT.contains(&symbol) { "@GDScript" } else { "@GlobalScope" };
    Some(match meaning {
        Meaning::Own(definition) => {
            let kind = if definition.is_constant { Kind::LOCAL_CONSTANT } else { Kind::LOCAL_VARIABLE };
            let mut found = own_text(kind, &definition.declaration, &definition.doc);
            found.set("location", definition.line as i64);
            if let Some(file) = definition.file {
                found.set("script", &try_load::<LunyScript>(&string(&file)).ok()?);
            }
            found
        }
        Meaning::Block(help) => own_text(Kind::LOCAL_CONSTANT, &help.signature, &help.doc),
        Meaning::Member { owner, member } => {
            let kind = match member {
                Member::Property(_) => Kind::CLASS_PROPERTY,
                Member::Method(_) if symbol == "new" => return Some(in_help(Kind::CLASS, &owner, "")),
                Member::Method(_) => Kind::CLASS_METHOD,
                Member::Signal => Kind::CLASS_SIGNAL,
                Member::Constant(..) => Kind::CLASS_CONSTANT,
                Member::Enum => Kind::CLASS_ENUM,
            };
            in_help(kind, &script::engine_class(&owner).map_or(owner, |class| class.to_string()), symbol)
        }
        Meaning::Global(Global::Function(_)) => in_help(Kind::CLASS_METHOD, scope, symbol),
        Meaning::Global(Global::Constant(_)) => in_help(Kind::CLASS_CONSTANT, scope, symbol),
        Meaning::Global(Global::Enum) => in_help(Kind::CLASS_ENUM, scope, symbol),
        Meaning::Global(Global::Type(_) | Global::Class) => in_help(Kind::CLASS, symbol, ""),
        Meaning::Global(Global::Singleton { class }) if class == "Node" => return None,
        Meaning::Global(Global::Singleton { class }) => in_help(Kind::CLASS, &class, ""),
    })
}

fn in_help(kind: Kind, class: &str, member: &str) -> VarDictionary {
    vdict! {
        "result" => Error::OK.ord(),
        "type" => kind.ord(),
        "class_name" => &string(class),
        "class_member" => &string(member),
    }
}

/// Godot shows a language's own text only for the two kinds of local name.
fn own_text(kind: Kind, code: &str, doc: &str) -> VarDictionary {
    // Godot reads no tags inside `code`, but for the one that ends it.
    let as_code = |text: &str| format!("[code]{}[/code]", text.replace("[/code]", "[ /code]"));
    let mut text = as_code(code) + "\n";
    for (index, part) in doc.split('`').enumerate() {
        text += &if index % 2 == 1 { as_code(part) } else { part.replace('[', "[lb]") };
    }
    vdict! { "result" => Error::OK.ord(), "type" => kind.ord(), "description" => &string(text.trim_end()) }
}
