//! The paths of objects that globals name and that are not there, so that writing a save again loses none.

use std::cell::RefCell;

use luny_core::engine::{Engine, EngineResult, Presence};
use luny_core::{Map, ObjectId, Value};
use rustc_hash::{FxHashMap, FxHashSet};

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) enum Reference {
    Node(String),
    Resource(String),
}

#[derive(Default)]
pub(crate) struct References {
    /// What a read gave for each reference that led nowhere.
    stand_ins: RefCell<FxHashMap<Reference, Value>>,
    stood_for: RefCell<FxHashMap<ObjectId, Reference>>,
    /// The nodes in saved globals, as they were when a scene last left.
    departed: RefCell<FxHashMap<ObjectId, String>>,
    /// The next `departed`, while it is collected.
    collected: RefCell<Option<FxHashMap<ObjectId, String>>>,
}

impl References {
    /// How to write `object`, whose path the engine gives as `path`.
    pub fn to(
        &self,
        object: ObjectId,
        path: EngineResult<Option<String>>,
    ) -> EngineResult<Option<Reference>> {
        if let Some(reference) = self.stood_for.borrow().get(&object) {
            return Ok(Some(reference.clone()));
        }
        let path = match (path, self.departed.borrow().get(&object)) {
            (Ok(None) | Err(_), Some(former)) => Some(former.clone()),
            (path, _) => path?,
        };
        if let (Some(collected), Some(path)) = (self.collected.borrow_mut().as_mut(), &path) {
            collected.insert(object, path.clone());
        }
        Ok(path.map(Reference::Node))
    }

    pub fn stand_in_for(&self, reference: &Reference) -> Option<Value> {
        self.stand_ins.borrow().get(reference).cloned()
    }

    pub fn add(&self, reference: Reference, stand_in: Value) -> Value {
        self.stood_for.borrow_mut().extend(stand_in.as_object().map(|id| (id, reference.clone())));
        self.stand_ins.borrow_mut().insert(reference, stand_in.clone());
        stand_in
    }

    /// `value` as a plain object, if it is a stand-in.
    pub fn id_of(&self, value: &Value) -> Option<Value> {
        value.as_object().filter(|id| self.stood_for.borrow().contains_key(id)).map(Value::Object)
    }

    /// The node that has come to the path of `value`, which was missing when it was read or, if `value` is saved,
    /// has been freed with its scene. A list or map gets its nodes in place.
    pub fn resolve(&self, value: &Value, is_saved: bool, engine: &dyn Engine) -> Option<Value> {
        let (stood_for, departed) = (self.stood_for.borrow(), self.departed.borrow());
        if stood_for.is_empty() && departed.is_empty() {
            return None;
        }
        let find = |node: ObjectId| {
            let path = match stood_for.get(&node) {
                Some(Reference::Node(path)) => path,
                Some(Reference::Resource(_)) => return None,
                None => {
                    departed.get(&node).filter(|_| is_saved && engine.presence(node) == Presence::Gone)?
                }
            };
            engine.node_at(None, &path.as_str().into())
        };
        Self::resolve_in(value, &find, &mut FxHashSet::default())
    }

    fn resolve_in(
        value: &Value,
        find: &dyn Fn(ObjectId) -> Option<ObjectId>,
        seen: &mut FxHashSet<usize>,
    ) -> Option<Value> {
        if value.identity().is_some_and(|identity| !seen.insert(identity)) {
            return None;
        }
        let mut resolve = |part: &Value| Self::resolve_in(part, find, seen);
        // Only a read-only list or map refuses a node, and keeps its stand-in.
        match value {
            Value::Object(object) => return find(*object).map(Value::Object),
            Value::List(list) => {
                for (index, item) in list.iter().enumerate() {
                    if let Some(node) = resolve(&item) {
                        list.set(index, node).ok();
                    }
                }
            }
            Value::Map(map) => {
                let mut has_changed = false;
                let mut part = |old| resolve(&old).inspect(|_| has_changed = true).unwrap_or(old);
                let entries: Vec<_> =
                    map.entries().into_iter().map(|(key, value)| (part(key), part(value))).collect();
                if has_changed {
                    Map::new(entries).and_then(|resolved| map.assign(&resolved)).ok();
                }
            }
            _ => {}
        }
        None
    }

    /// Keeps the paths of the nodes that `encode` asks for, in place of those that it kept before.
    pub fn remember(&self, encode: impl FnOnce()) {
        self.collected.replace(Some(FxHashMap::default()));
        encode();
        self.departed.replace(self.collected.take().unwrap_or_default());
    }

    pub fn clear(&self) {
        self.stand_ins.take();
        self.stood_for.take();
        self.departed.take();
    }
}
