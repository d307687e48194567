//! What a save may name and set. Players can edit one, and pass it on.

use godot::classes::ClassDb;
use godot::classes::class_db::ApiType;
use godot::prelude::*;

use crate::engine::{handles, resources};

/// More items or particles than any game has would only use up the memory.
const LARGEST_COUNT: f64 = 1e6;

pub(super) enum Class {
    Node(StringName),
    /// It may have come from an extension that the game no longer has.
    Unknown,
    Refused,
}

pub(super) fn class(name: &str) -> Class {
    let (classes, name) = (ClassDb::singleton(), StringName::from(&handles::string(name)));
    if !classes.class_exists(&name) {
        return Class::Unknown;
    }
    if !classes.is_parent_class(&name, "Node") {
        return Class::Refused;
    }
    let is_in_games = [ApiType::CORE, ApiType::EXTENSION].contains(&classes.class_get_api_type(&name));
    if is_in_games && classes.can_instantiate(&name) && name != "LifecycleAdapter" {
        Class::Node(name)
    } else {
        Class::Unknown
    }
}

pub(super) fn is_script(property: &str) -> bool {
    ["script", "luny_script"].contains(&property)
}

/// Whether it is a property of a list's or a menu's item, such as `item_2/icon`. Godot stores one only while it is set.
pub(super) fn is_item(property: &str) -> bool {
    let own =
        property.trim_start_matches("popup/").split_once('/').and_then(|(item, _)| item.split_once('_'));
    own.is_some_and(|(kind, number)| ["item", "tab"].contains(&kind) && number.parse::<u32>().is_ok())
}

/// A few of Godot's properties are paths that it loads, opens or writes to.
pub(super) fn is_harmless(node: &Gd<Node>, property: &str, value: &Variant) -> bool {
    let text = || value.stringify().to_string();
    match property {
        "text" if node.is_class("RichTextLabel") => loads_only_project_files(&text()),
        "uri" if node.is_class("LinkButton") => {
            ["https://", "http://"].iter().any(|scheme| text().starts_with(scheme)) || text().is_empty()
        }
        "download_file" if node.is_class("HTTPRequest") => text().is_empty(),
        _ if property == "amount" || property.ends_with("_count") => {
            let class = StringName::from(&node.get_class());
            let is_of_engine = !ClassDb::singleton().class_get_property_setter(&class, property).is_empty();
            !is_of_engine || super::number(value).is_some_and(|count| count <= LARGEST_COUNT)
        }
        _ => true,
    }
}

/// BBCode loads the pictures and fonts that it names, and a resource file can hold a script.
fn loads_only_project_files(bbcode: &str) -> bool {
    let is_allowed = |path: &str| path.starts_with("uid://") || resources::is_project_data(path);
    bbcode.split('[').skip(1).all(|piece| {
        let (tag, body) = piece.split_once(']').unwrap_or((piece, ""));
        if tag.starts_with("img") {
            // An option in quotes may hold a bracket, which would hide where the path starts.
            return piece.contains(']') && !tag.contains(['"', '\'']) && is_allowed(body);
        }
        let words = tag.split([' ', '=', '"', '\'']);
        let names_fonts = tag.starts_with("font") || tag.starts_with("dropcap");
        !names_fonts
            || piece.contains(']')
                && words.filter(|word| word.contains(['/', '\\', ':'])).all(is_allowed)
                && tag.matches(['"', '\'']).count() % 2 == 0
    })
}
