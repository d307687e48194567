//! The resources that are local to a scene and that it gives to a Luny script's exports.
//!
//! A behaviour's state has a resource only as its path, so a changed copy is saved with the node, as a GDScript's is.

use std::rc::Rc;

use godot::prelude::*;
use luny_script::SavedNode;
use rustc_hash::FxHashMap;

use super::Values;
use super::layouts::Subject;
use super::own_resources::OwnResources;
use super::sameness::is_local;
use super::templates::Part;
use crate::engine::{handles, raw};

/// By the address of a part: its properties that are local to the scene, with the values that it gives them.
#[derive(Default)]
pub(super) struct LocalExports(FxHashMap<usize, Rc<[(String, Variant)]>>);

impl LocalExports {
    pub fn describe(
        &mut self,
        resources: &mut OwnResources,
        values: Values,
        (subject, part): (&Subject, Option<&Part>),
        saved: &mut SavedNode,
    ) {
        let Some(part) = part.filter(|_| subject.held.is_some()) else { return };
        let list = || {
            let local = part.order.iter().filter(|key| is_local(&part.properties[*key]));
            local.map(|key| (key.clone(), part.properties[key].clone())).collect()
        };
        for (key, given) in self.0.entry(std::ptr::from_ref(part).addr()).or_insert_with(list).clone().iter()
        {
            let Some(node) = raw::node(subject.id).filter(|_| !saved.resources.contains_key(key)) else {
                continue;
            };
            let copy = node.get(&handles::string_name(key));
            if !resources.is_unchanged(&copy, given, 0) {
                let described = resources.describe(values, &copy, given, 0);
                let Some(json) = described.and_then(|own| values.encode(&own).ok()) else { continue };
                saved.resources.insert(key.clone(), json);
            }
            if let Some(id) = copy.object_id_unchecked() {
                values.codec.note_saved_with_node(handles::from_instance_id(id));
            }
        }
    }
}
