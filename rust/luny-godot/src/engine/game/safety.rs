//! What a save may name and set. Players can edit one, and pass it on.

use godot::classes::ClassDb;
use godot::classes::class_db::ApiType;
use godot::prelude::*;

use crate::engine::{handles, raw, resources};

/// More items or particles than any game has would only use up the memory.
const LARGEST_COUNT: f64 = 1e6;
/// The same for a size or a number of subdivisions in a resource, of which two may be multiplied.
const LARGEST_SIZE: u64 = 4096;

/// The resources that a load may make, with the classes that extend them. They hold no code and open no file.
const PLAIN_RESOURCES: &str = "Shape2D Shape3D PhysicsMaterial Material StyleBox LabelSettings PrimitiveMesh Environment \
    Gradient Curve Curve2D Curve3D GradientTexture1D GradientTexture2D CurveTexture AtlasTexture";
/// Godot's methods that a save may connect to. They do only what its properties could.
const PLAIN_METHODS: &str = "queue_free queue_redraw show hide play stop pause start restart popup popup_centered \
    grab_focus release_focus set_visible set_value set_disabled set_emitting set_process set_physics_process";

pub(super) enum Class {
    Node(StringName),
    /// It may have come from an extension that the game no longer has.
    Unknown,
    Refused,
}

pub(super) fn class(name: &str) -> Class {
    let (classes, name) = (ClassDb::singleton(), handles::string_name(name));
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

pub(super) fn may_make(resource_class: &GString) -> bool {
    let (classes, name) = (ClassDb::singleton(), StringName::from(resource_class));
    let is_plain = || PLAIN_RESOURCES.split(' ').any(|base| classes.is_parent_class(&name, base));
    classes.class_exists(&name) && classes.can_instantiate(&name) && (name == "Resource" || is_plain())
}

/// Whether giving a resource this value takes no more than a game's share of memory.
pub(super) fn is_modest(resource: &Gd<Resource>, property: &StringName, value: &Variant) -> bool {
    let class = StringName::from(&resource.get_class());
    let default = ClassDb::singleton().class_get_property_default_value(&class, property);
    let is_small = || value.try_to::<i64>().is_ok_and(|size| size.unsigned_abs() <= LARGEST_SIZE);
    default.get_type() != VariantType::INT || is_small()
}

/// Whether a save may connect a signal to this method.
pub(super) fn may_call(node: &Gd<Node>, method: &StringName) -> bool {
    raw::object_pointer(handles::id_of(node)).is_some_and(|node| raw::has_script_method(node, method))
        || PLAIN_METHODS.split(' ').any(|plain| *method == plain) && node.has_method(method)
}

/// Whether a save may bind this to a connection. A script may load or open what it is given, so a path must be the
/// project's.
pub(super) fn may_pass(value: &Variant) -> bool {
    match value.get_type() {
        VariantType::ARRAY => value.to::<AnyArray>().iter_shared().all(|item| may_pass(&item)),
        VariantType::DICTIONARY => ["keys", "values"].iter().all(|part| may_pass(&value.call(*part, &[]))),
        VariantType::PACKED_STRING_ARRAY => {
            value.to::<PackedStringArray>().as_slice().iter().all(|text| may_pass(&text.to_variant()))
        }
        VariantType::STRING | VariantType::STRING_NAME | VariantType::NODE_PATH => {
            let text = value.stringify().to_string();
            let is_path = text.starts_with('/') || ["\\", ":/", "../"].iter().any(|mark| text.contains(mark));
            !is_path || resources::is_project_data(&text)
        }
        _ => true,
    }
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
