//! Finds how a node's properties and groups differ from its scene's, and makes them differ in just that way again.

use std::collections::BTreeSet;
use std::rc::Rc;

use godot::prelude::*;
use luny_script::SavedNode;
use rustc_hash::FxHashMap;
use serde_json::Value as Json;

use super::getters::Words;
use super::groups::{groups, has_groups_of, restore_groups};
use super::layouts::{Layout, Layouts, Property, Reader, Subject};
use super::local_exports::LocalExports;
use super::own_resources::OwnResources;
use super::sameness::{is_local, is_null, is_same};
use super::templates::Part;
use super::{Values, safety};
use crate::engine::{Held, handles, raw};

/// A node lists these only while they are set, and setting one to null removes it.
fn is_optional(key: &str) -> bool {
    ["metadata/", "theme_override_", "instance_shader_parameters/"].iter().any(|start| key.starts_with(start))
}

/// The value that a property has unless a save says otherwise.
struct Expected {
    /// Without one, the property is always saved.
    value: Option<Variant>,
    words: Option<Words>,
    is_default: bool,
    /// Whether each instance has its own copy, which it may change.
    is_local: bool,
}

impl Expected {
    fn of(property: &Property, part: Option<&Part>) -> Self {
        let given = part.and_then(|part| part.properties.get(&property.key)).cloned();
        let is_default = given.is_none();
        // A node may share such a value with its scene, and change it in place.
        let is_shared = |value: &Variant| {
            property.default.is_none() && is_collection(value) && !is_of_resources(property)
        };
        let value = match given {
            Some(given) => Some(given).filter(|given| !is_shared(given)),
            None => property
                .default
                .clone()
                .or_else(|| (is_optional(&property.key) || is_slot(property)).then(Variant::nil)),
        };
        let words = match (&property.reader, &value) {
            (Reader::Bind(getter), Some(value)) => getter.words(value),
            _ => None,
        };
        Self { is_local: value.as_ref().is_some_and(is_local), value, words, is_default }
    }
}

fn is_collection(value: &Variant) -> bool {
    matches!(value.get_type(), VariantType::ARRAY | VariantType::DICTIONARY)
}

/// Such as a surface's material, which is empty unless something fills it.
fn is_slot(property: &Property) -> bool {
    property.key.starts_with("surface_material_override/")
}

fn is_of_resources(property: &Property) -> bool {
    property.key == "libraries"
}

/// `None` if the node has been freed.
fn read(subject: &Subject, property: &Property) -> Option<Variant> {
    let object = raw::object_pointer(subject.id)?;
    Some(match (&property.reader, &subject.held) {
        (Reader::Bind(getter), _) => getter.get(object),
        (Reader::Setting(index), Some(held)) => match &held.settings {
            Some(settings) => settings[*index].clone(),
            None => property.default.clone().unwrap_or_default(),
        },
        _ => raw::get_named(&raw::object_variant(object), &property.name).unwrap_or_default(),
    })
}

/// The property's value, unless that is the expected one. `object` is looked up again after any of the game's code.
fn difference(
    subject: &Subject,
    object: &mut Option<raw::ObjectPointer>,
    property: &Property,
    expected: &Expected,
) -> Option<Variant> {
    if let (Reader::Bind(getter), Some(words)) = (&property.reader, expected.words)
        && getter.holds((*object)?, words)
    {
        return None;
    }
    if let (Reader::Setting(_), Some(Held { settings: None, .. })) = (&property.reader, &subject.held)
        && expected.is_default
    {
        return None;
    }
    let value = read(subject, property);
    if matches!(property.reader, Reader::Name) {
        *object = raw::object_pointer(subject.id);
    }
    value.filter(|value| expected.value.as_ref().is_none_or(|expected| !is_same(value, expected)))
}

/// The properties of the nodes of one save or load.
#[derive(Default)]
pub(super) struct Properties {
    layouts: Layouts,
    /// By the addresses of a layout and a part.
    expected: FxHashMap<(usize, usize), Rc<[Expected]>>,
    pub resources: OwnResources,
    local_exports: LocalExports,
    /// What has had to be left out.
    pub dropped: BTreeSet<String>,
}

impl Properties {
    fn of(&mut self, values: Values, subject: &Subject, part: Option<&Part>) -> (Rc<Layout>, Rc<[Expected]>) {
        let layout = self.layouts.of(values.engine, subject);
        let key = (Rc::as_ptr(&layout).addr(), part.map_or(0, |part| std::ptr::from_ref(part).addr()));
        let all = || layout.properties.iter().map(|property| Expected::of(property, part)).collect();
        let expected = self.expected.entry(key).or_insert_with(all).clone();
        (layout, expected)
    }

    /// The node's properties beyond its layout, and those of them that its scene gave it and it has lost.
    fn extras(values: Values, layout: &Layout, subject: &Subject, part: Option<&Part>) -> Vec<Property> {
        let mut extras = if subject.node.is_instance_valid() {
            layout.extras(values.engine, &subject.node)
        } else {
            Vec::new()
        };
        for key in part.iter().flat_map(|part| part.properties.keys()).filter(|key| is_optional(key)) {
            if !layout.has(key) && extras.iter().all(|extra| extra.key != *key) {
                extras.push(Property::named(key.clone(), VariantType::NIL));
            }
        }
        extras
    }

    fn drop_property(&mut self, subject: &Subject, key: &str, reason: &str) {
        let key: String = key.chars().take(80).collect();
        self.dropped.insert(format!("the property \"{key}\" of a {}, which {reason}", subject.class()));
    }

    pub fn describe(
        &mut self,
        values: Values,
        subject: &Subject,
        part: Option<&Part>,
        saved: &mut SavedNode,
    ) {
        if !has_groups_of(values.engine, subject, part) {
            let own = groups(&subject.node);
            saved.groups = (own != part.map_or(&[][..], |part| &part.groups)).then_some(own);
        }
        let (layout, expected) = self.of(values, subject, part);
        let extras = Self::extras(values, &layout, subject, part);
        let of_extras: Vec<_> = extras.iter().map(|extra| Expected::of(extra, part)).collect();
        let mut object = raw::object_pointer(subject.id);
        let all = layout
            .properties
            .iter()
            .map(Rc::as_ref)
            .zip(expected.iter())
            .chain(extras.iter().zip(&of_extras));
        for (property, expected) in all {
            let Some(value) = difference(subject, &mut object, property, expected)
                .or_else(|| self.changed_copy(subject, &mut object, property, expected))
            else {
                continue;
            };
            if value.get_type() == VariantType::OBJECT {
                let own =
                    self.resources.describe(values, &value, &expected.value.clone().unwrap_or_default(), 0);
                object = raw::object_pointer(subject.id);
                if let Some(json) = own.and_then(|own| values.encode(&own).ok()) {
                    saved.resources.insert(property.key.clone(), json);
                    continue;
                }
            }
            match values.encode(&value) {
                Ok(json) => drop(saved.properties.insert(property.key.clone(), json)),
                Err(part) => {
                    saved.unsaved.push(property.key.clone());
                    // Such a one is the node's own work, as an animation tree's playback is.
                    if expected.value.is_some() || !is_local(&value) {
                        self.drop_property(subject, &property.key, &format!("holds {part}"));
                    }
                }
            }
        }
        self.local_exports.describe(&mut self.resources, values, (subject, part), saved);
    }

    #[inline]
    fn changed_copy(
        &mut self,
        subject: &Subject,
        object: &mut Option<raw::ObjectPointer>,
        property: &Property,
        expected: &Expected,
    ) -> Option<Variant> {
        let given = expected.value.as_ref().filter(|_| expected.is_local)?;
        let changed = read(subject, property).filter(|copy| !self.resources.is_unchanged(copy, given, 0));
        *object = raw::object_pointer(subject.id);
        changed
    }

    /// They come before the other properties, some of which they bring.
    fn set_resources(&mut self, values: Values, subject: &Subject, saved: &SavedNode) {
        for (key, json) in &saved.resources {
            let property = Property::named(key.clone(), VariantType::OBJECT);
            let Some(now) = read(subject, &property) else { return };
            match values.decode(json).and_then(|saved| self.resources.restore(&saved, &now)) {
                Some(own) if subject.node.is_instance_valid() => {
                    assign(subject, &property, &own.to_variant())
                }
                _ => self.drop_property(subject, key, "holds a resource that cannot be made"),
            }
        }
    }

    fn set(&mut self, values: Values, subject: &Subject, property: &Property, json: &Json) {
        let Some(value) = values.decode(json) else {
            return self.drop_property(subject, &property.key, "holds what does not fit any more");
        };
        let (given, wanted) = (value.get_type(), property.kind);
        if given != wanted && wanted != VariantType::NIL && !value.is_nil() && !raw::converts(given, wanted) {
            return self.drop_property(subject, &property.key, "now has another type");
        }
        // An empty collection may equal one of another type, which is no harm.
        let Some(before) = read(subject, property).filter(|now| now.get_type() != given || *now != value)
        else {
            return;
        };
        if !safety::is_harmless(&subject.node, &property.key, &value) {
            return self.drop_property(subject, &property.key, "has a value that a save may not give it");
        }
        assign(subject, property, &value);
        if is_refused(subject, property, &value, &before) {
            self.drop_property(subject, &property.key, "now has another type");
        }
    }

    /// Before a new node enters the tree: sets what it can, so that a body starts in its place and `_ready` sees it.
    pub fn prepare(&mut self, values: Values, subject: &Subject, saved: &SavedNode) {
        self.set_resources(values, subject, saved);
        if !subject.node.is_instance_valid() {
            return;
        }
        let layout = self.layouts.of(values.engine, subject);
        let optional = saved.properties.keys().filter(|key| is_optional(key) && !layout.has(key));
        let optional = Vec::from_iter(optional.map(|key| Property::named(key.clone(), VariantType::NIL)));
        // Particles in 3D can start only in the tree.
        let settable = layout.properties.iter().map(Rc::as_ref).filter(|property| property.key != "emitting");
        for property in settable.chain(&optional) {
            if let Some(json) = saved.properties.get(&property.key).filter(|json| !names_node(json)) {
                self.set(values, subject, property, json);
            }
        }
    }

    pub fn restore(&mut self, values: Values, subject: &Subject, part: Option<&Part>, saved: &SavedNode) {
        if saved.groups.is_some() || !has_groups_of(values.engine, subject, part) {
            restore_groups(
                subject,
                saved.groups.as_deref().or(part.map(|part| &part.groups[..])).unwrap_or_default(),
            );
        }
        self.set_resources(values, subject, saved);
        if !subject.node.is_instance_valid() {
            return;
        }
        let (layout, expected) = self.of(values, subject, part);
        let mut object = raw::object_pointer(subject.id);
        for (property, expected) in layout.properties.iter().zip(expected.iter()) {
            self.restore_one(values, subject, &mut object, (property, expected), saved);
        }
        // Only now has it as many items as it had.
        let extras = Self::extras(values, &layout, subject, part);
        for extra in &extras {
            self.restore_one(values, subject, &mut object, (extra, &Expected::of(extra, part)), saved);
        }
        for (key, json) in saved.properties.iter().filter(|(key, _)| !layout.has(key)) {
            match extras.iter().any(|extra| extra.key == *key) {
                true => {}
                false if is_optional(key) || safety::is_item(key) => {
                    self.set(values, subject, &Property::named(key.clone(), VariantType::NIL), json);
                }
                false if saved.unsaved.iter().any(|name| name == "script") => {}
                false => self.drop_property(subject, key, "it no longer has"),
            }
        }
    }

    #[inline]
    fn restore_one(
        &mut self,
        values: Values,
        subject: &Subject,
        object: &mut Option<raw::ObjectPointer>,
        (property, expected): (&Property, &Expected),
        saved: &SavedNode,
    ) {
        if let Some(json) = saved.properties.get(&property.key) {
            self.set(values, subject, property, json);
        } else if let Some(first) = &expected.value
            && let Some(now) = difference(subject, object, property, expected)
            && !saved.unsaved.contains(&property.key)
            && !saved.resources.contains_key(&property.key)
            // A scene gives a node as a path, and a local resource as the one that it copies.
            && (first.get_type() != VariantType::NODE_PATH || now.get_type() == VariantType::NODE_PATH)
            && subject.node.is_instance_valid()
        {
            assign(subject, property, &own_copy(first));
        } else {
            return;
        }
        *object = raw::object_pointer(subject.id);
    }
}

fn assign(subject: &Subject, property: &Property, value: &Variant) {
    match property.key.strip_prefix("metadata/") {
        // Only this way does null remove it.
        Some(name) => subject.node.clone().set_meta(&handles::string_name(name), value),
        None => subject.node.clone().set(&property.name, value),
    }
}

/// A GDScript's variable ignores an object of another class, or a collection with another type of items, without a word.
fn is_refused(subject: &Subject, property: &Property, value: &Variant, before: &Variant) -> bool {
    if subject.script.is_none() || !subject.node.is_instance_valid() {
        return false;
    }
    if value.get_type() == VariantType::OBJECT && !is_null(value) {
        // A setter may wait for the tree.
        return subject.node.is_inside_tree() && read(subject, property).is_some_and(|now| now == *before);
    }
    is_collection(value)
        && before.get_type() == value.get_type()
        && !before.call("is_same_typed", std::slice::from_ref(value)).booleanize()
        && read(subject, property).is_some_and(|now| now != *value)
}

/// What an instance gets of a value in its scene.
pub(super) fn own_copy(first: &Variant) -> Variant {
    let is_copied = is_collection(first) || is_local(first);
    if is_copied { first.call("duplicate", &[]) } else { first.clone() }
}

fn names_node(json: &Json) -> bool {
    match json {
        Json::Array(items) => items.iter().any(names_node),
        Json::Object(fields) => fields.contains_key("node") || fields.values().any(names_node),
        _ => false,
    }
}
