//! Describes a scene or resource that Godot holds in the terms of its text form: a binary file, or a scene being edited.

use std::collections::BTreeSet;

use godot::classes::{ResourceLoader, SceneState};
use godot::prelude::*;
use luny_scenes::text::{Property, Section, Value};
use luny_scenes::{Contents, Files};

use crate::engine::handles::{string, string_name};
use crate::engine::signatures::field;

/// The classes of built-in resource that can hold names.
const TELLING: [&str; 5] = ["LunyScript", "GDScript", "AnimationLibrary", "Animation", "SpriteFrames"];
/// An array may contain itself.
const DEEPEST: u32 = 12;
const STORED: i64 = 2;

/// What has been loaded is there.
struct Present;

impl Files for Present {
    fn locate(&self, id: Option<&str>, path: &str) -> Option<String> {
        id.and_then(|id| super::GodotFiles.locate(Some(id), "")).or_else(|| Some(path.to_owned()))
    }

    fn has_class(&self, _name: &str) -> bool {
        true
    }
}

/// `None` if Godot cannot load the file, and then it has said why.
pub(super) fn read(path: &str) -> Option<Contents> {
    describe(path, ResourceLoader::singleton().load(&string(path))?)
}

pub(super) fn describe(path: &str, resource: Gd<Resource>) -> Option<Contents> {
    let mut writer = Writer { path, sections: Vec::new(), ids: BTreeSet::new() };
    match resource.try_cast::<PackedScene>() {
        Ok(scene) => {
            writer.sections.push(section("gd_scene", []));
            writer.scene(&scene.get_state()?);
        }
        Err(resource) => {
            writer.sections.push(section("gd_resource", [("type", text(resource.get_class()))]));
            let properties = writer.properties(&resource, 0);
            writer.sections.push(Section { properties, ..section("resource", []) });
        }
    }
    luny_scenes::read_sections(path, &writer.sections, &Present).ok()
}

fn text(text: impl ToString) -> Value {
    Value::Text(text.to_string())
}

fn section<const N: usize>(tag: &str, fields: [(&str, Value); N]) -> Section {
    let fields = fields.into_iter().map(|(name, value)| (name.to_owned(), value)).collect();
    Section { tag: tag.to_owned(), fields, ..Section::default() }
}

struct Writer<'a> {
    path: &'a str,
    sections: Vec<Section>,
    ids: BTreeSet<String>,
}

impl Writer<'_> {
    fn scene(&mut self, state: &Gd<SceneState>) {
        for node in 0..state.get_node_count() {
            let groups = Value::List(state.get_node_groups(node).as_slice().iter().map(text).collect());
            let mut written =
                section("node", [("name", text(state.get_node_name(node))), ("groups", groups)]);
            let parent = state.get_node_path_ex(node).for_parent(true).done().to_string();
            let fields = [
                ("parent", parent.strip_prefix("./").unwrap_or(&parent).to_owned()),
                ("type", state.get_node_type(node).to_string()),
                ("instance_placeholder", state.get_node_instance_placeholder(node).to_string()),
            ];
            let given = fields.into_iter().filter(|(_, value)| !value.is_empty());
            written.fields.extend(given.map(|(name, value)| (name.to_owned(), text(value))));
            if let Some(scene) = state.get_node_instance(node) {
                written.fields.push(("instance".to_owned(), self.resource(&scene.upcast(), 0)));
            }
            for property in 0..state.get_node_property_count(node) {
                let name = state.get_node_property_name(node, property).to_string();
                let value = self.value(&state.get_node_property_value(node, property), 0);
                written.properties.push(Property { name, value, line: 0 });
            }
            self.sections.push(written);
        }
        for connection in 0..state.get_connection_count() {
            let binds = self.value(&state.get_connection_binds(connection).to_variant(), 0);
            let method = text(state.get_connection_method(connection));
            self.sections.push(section("connection", [("method", method), ("binds", binds)]));
        }
    }

    fn properties(&mut self, resource: &Gd<Resource>, depth: u32) -> Vec<Property> {
        if !TELLING.iter().any(|class| resource.is_class(*class)) {
            return Vec::new();
        }
        let listed = resource.get_property_list();
        let stored = listed.iter_shared().filter(|property| field::<i64>(property, "usage") & STORED != 0);
        let describe = |property: VarDictionary| {
            let name: String = field(&property, "name");
            Property { value: self.value(&resource.get(&string_name(&name)), depth), name, line: 0 }
        };
        stored.map(describe).collect()
    }

    fn resource(&mut self, resource: &Gd<Resource>, depth: u32) -> Value {
        let path = resource.get_path().to_string();
        let own_id = path.strip_prefix(self.path).and_then(|rest| rest.strip_prefix("::"));
        if !path.is_empty() && own_id.is_none() {
            if self.ids.insert(path.clone()) {
                self.sections.push(section("ext_resource", [("path", text(&path)), ("id", text(&path))]));
            }
            return Value::External(path);
        }
        let id = own_id.map_or_else(|| resource.instance_id().to_string(), str::to_owned);
        if self.ids.insert(id.clone()) {
            let properties = self.properties(resource, depth + 1);
            let header = section("sub_resource", [("type", text(resource.get_class())), ("id", text(&id))]);
            self.sections.push(Section { properties, ..header });
        }
        Value::Internal(id)
    }

    fn value(&mut self, value: &Variant, depth: u32) -> Value {
        match value.get_type() {
            _ if depth > DEEPEST => Value::Other,
            VariantType::NIL => Value::Null,
            VariantType::BOOL => Value::Bool(value.booleanize()),
            VariantType::STRING | VariantType::STRING_NAME | VariantType::NODE_PATH => {
                text(value.stringify())
            }
            VariantType::OBJECT => {
                value.try_to().map_or(Value::Null, |resource| self.resource(&resource, depth))
            }
            VariantType::ARRAY => value.try_to::<AnyArray>().map_or(Value::Other, |items| {
                Value::List(items.iter_shared().map(|item| self.value(&item, depth + 1)).collect())
            }),
            VariantType::DICTIONARY => value.try_to::<AnyDictionary>().map_or(Value::Other, |entries| {
                let entry = |(key, value)| (self.value(&key, depth + 1), self.value(&value, depth + 1));
                Value::Map(entries.iter_shared().map(entry).collect())
            }),
            _ => Value::Other,
        }
    }
}
