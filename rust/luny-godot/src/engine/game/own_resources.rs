//! The resources of nodes that no file holds: those made at run time, and changed copies that are local to a scene.
//!
//! One is described as `[number, class, script, properties, resources]`. The number tells which are one and the same.

use std::rc::Rc;

use godot::classes::ClassDb;
use godot::prelude::*;
use godot::register::info::PropertyUsageFlags as Usage;
use luny_core::ObjectId;
use rustc_hash::{FxHashMap, FxHashSet};

use super::sameness::{is_local, is_same};
use super::{Values, rows, safety, scripts, table};
use crate::engine::handles::{self, id_of};
use crate::engine::resources;
use crate::engine::signatures::field;

/// Also stops at resources that hold each other.
const DEEPEST: u32 = 6;

fn stored_names(resource: &Gd<Resource>) -> Vec<StringName> {
    let list = resource.get_property_list();
    let stored =
        list.iter_shared().filter(|it| field::<i64>(it, "usage").cast_unsigned() & Usage::STORAGE.ord() != 0);
    let names = stored.map(|it| field::<StringName>(&it, "name"));
    names.filter(|name| *name != "script" && *name != "resource_path").collect()
}

/// The resource, unless the project has a file for it.
fn own(value: &Variant) -> Option<Gd<Resource>> {
    value.try_to::<Gd<Resource>>().ok().filter(|resource| resources::path_of(resource).is_err())
}

/// Null for a script's variable and a shader's parameter.
fn default_of(resource: &Gd<Resource>, name: &StringName) -> Variant {
    ClassDb::singleton().class_get_property_default_value(&StringName::from(&resource.get_class()), name)
}

/// Those of one save, or of one pass of a load.
#[derive(Default)]
pub(super) struct OwnResources {
    /// Listing them is slow, so this has those of each scene's resource that a copy is compared with.
    names: FxHashMap<ObjectId, Rc<[StringName]>>,
    numbers: FxHashMap<ObjectId, i64>,
    /// Only a finished one is here, so that no save can make one hold itself.
    restored: FxHashMap<i64, Gd<Resource>>,
    taken: FxHashSet<ObjectId>,
}

impl OwnResources {
    /// Whether an instance's copy of a scene's value is as it began.
    pub fn is_unchanged(&mut self, value: &Variant, given: &Variant, depth: u32) -> bool {
        let items = |value: &Variant| match value.get_type() {
            VariantType::ARRAY => value.try_to::<AnyArray>().ok(),
            VariantType::DICTIONARY => value.call("values", &[]).try_to().ok(),
            _ => None,
        };
        if depth > DEEPEST || *value == *given {
            return true;
        }
        if let Some((items, given)) = items(value).zip(items(given)) {
            let mut pairs = items.iter_shared().zip(given.iter_shared());
            return items.len() == given.len() && pairs.all(|(a, b)| self.is_unchanged(&a, &b, depth + 1));
        }
        let Some((copy, first)) = own(value).zip(given.try_to::<Gd<Resource>>().ok()) else {
            return is_same(value, given);
        };
        let names = self.names.entry(id_of(&first)).or_insert_with(|| stored_names(&first).into()).clone();
        is_local(given)
            && copy.get_class() == first.get_class()
            && names.iter().all(|name| self.is_unchanged(&copy.get(name), &first.get(name), depth + 1))
    }

    /// `None` for any other value, and for a resource that a load may not make. `given` is the scene's value.
    pub fn describe(
        &mut self,
        values: Values,
        value: &Variant,
        given: &Variant,
        depth: u32,
    ) -> Option<Variant> {
        let resource = own(value).filter(|it| depth <= DEEPEST && safety::may_make(&it.get_class()))?;
        let script = match resource.get_script() {
            Some(own) => {
                resources::script_path(&own).filter(|_| scripts::fits(&own, &resource.clone().upcast()))?
            }
            None => String::new(),
        };
        let (mut plain, mut nested) = (Vec::new(), Vec::new());
        for name in stored_names(&resource) {
            let (value, key) = (resource.get(&name), GString::from(&name));
            if own(&value).is_some() {
                let given = given.try_to::<Gd<Resource>>().map(|it| it.get(&name)).unwrap_or_default();
                // One such as a viewport's texture cannot be made, but comes again with its scene.
                let described = self
                    .describe(values, &value, &given, depth + 1)
                    .or_else(|| self.is_unchanged(&value, &given, 0).then(Variant::nil))?;
                nested.push(varray![&key, &described]);
            } else if !is_same(&value, &default_of(&resource, &name)) {
                values.encode(&value).ok().filter(|_| safety::is_modest(&resource, &name, &value))?;
                plain.push(varray![&key, &value]);
            }
        }
        let count = self.numbers.len() as i64;
        let number = *self.numbers.entry(id_of(&resource)).or_insert(count);
        Some(
            varray![number, &resource.get_class(), &handles::string(&script), &table(plain), &table(nested)]
                .to_variant(),
        )
    }

    /// The game's code may hold the one that is there `now`, so that is used again if it is alike.
    pub fn restore(&mut self, saved: &Variant, now: &Variant) -> Option<Gd<Resource>> {
        let [[number, class, script, plain, nested]] = rows(&varray![saved].to_variant()).try_into().ok()?;
        let (number, class, script) =
            (number.try_to().ok()?, class.stringify(), script.stringify().to_string());
        if let Some(known) = self.restored.get(&number) {
            return Some(known.clone());
        }
        if !safety::may_make(&class) {
            return None;
        }
        let script = if script.is_empty() { None } else { Some(resources::load_script(&script).ok()??) };
        let is_alike = |it: &Gd<Resource>| it.get_class() == class && it.get_script() == script;
        let mut resource = match own(now).filter(|it| is_alike(it) && !self.taken.contains(&id_of(it))) {
            Some(resource) => resource,
            None => {
                let mut new: Gd<Resource> =
                    ClassDb::singleton().instantiate(&StringName::from(&class)).try_to().ok()?;
                if let Some(script) = script {
                    scripts::fits(&script, &new.clone().upcast()).then(|| new.set_script(&script))?;
                }
                new
            }
        };
        self.taken.insert(id_of(&resource));
        self.fill(&mut resource, &plain, &nested)?;
        self.restored.insert(number, resource.clone());
        Some(resource)
    }

    fn fill(&mut self, resource: &mut Gd<Resource>, plain: &Variant, nested: &Variant) -> Option<()> {
        let named = |[name, value]: [Variant; 2]| (StringName::from(&name.stringify()), value);
        let mut wanted: Vec<_> = rows(plain).into_iter().map(named).collect();
        for (name, saved) in rows(nested).into_iter().map(named) {
            let now = resource.get(&name);
            wanted.push((name, if saved.is_nil() { now } else { self.restore(&saved, &now)?.to_variant() }));
        }
        let mut names = stored_names(resource);
        for name in names.iter().filter(|name| wanted.iter().all(|(own, _)| own != *name)) {
            let (now, default) = (resource.get(name), default_of(resource, name));
            if !is_same(&now, &default) && (!default.is_nil() || now.get_type() == VariantType::OBJECT) {
                resource.set(name, &default);
            }
        }
        for (name, value) in wanted {
            // One property may bring others, as a shader does.
            if !names.contains(&name) {
                names = stored_names(resource);
            }
            let is_allowed = names.contains(&name) || name.begins_with("metadata/");
            if is_allowed && safety::is_modest(resource, &name, &value) && resource.get(&name) != value {
                resource.set(&name, &value);
            }
        }
        Some(())
    }
}
