//! Reads, writes and calls a member by its name, through variants. This way takes anything, and words the messages.

use std::rc::Rc;

use godot::prelude::*;
use luny_core::engine::{EngineError, EngineResult, Objects};
use luny_core::{Function, ObjectId, Text, Value};
use luny_script::Behaviour;

use super::collections::integer_form;
use super::declared::{Declared, packed_item};
use super::effects::Effect;
use super::raw::{self, ObjectPointer};
use super::records::Known;
use super::reflection::{Described, Description, Member};
use super::sites::{Declarer, Site};
use super::values::{self, from_variant, single_variant, type_name};
use super::variants::Fetched;
use super::{GodotEngine, handles};

/// Whether `converted` has lost nothing of `value`. A string is only a name for it, and single precision does not count.
fn is_lossless(converted: &Variant, value: &Value) -> bool {
    let (kind, back) = (converted.get_type(), from_variant(converted));
    match back.count().filter(|_| packed_item(kind).is_some()) {
        Some(_) if kind == VariantType::PACKED_FLOAT32_ARRAY => true,
        Some(count) => (0..count).all(|index| back.item(index) == value.item(index)),
        None => matches!(value, Value::Text(_)) || back == *value,
    }
}

impl GodotEngine {
    pub(super) fn declarer(&self, object: Known) -> Declarer {
        (self.script_of(object), object.class())
    }

    /// Godot would lend a Luny script through gdext, whose count of references takes several locks.
    pub(super) fn script_of(&self, object: Known) -> Option<ObjectId> {
        let own = object.record.has_own_script.get().then(|| self.hosts.own_script_of(object.id()));
        own.flatten().or_else(|| self.nodes.script(object.pointer))
    }

    /// What declares the member `name` of an object.
    pub(super) fn description(&self, id: ObjectId, name: &Text) -> Option<Rc<Described>> {
        let (kept, declarer) = (&Site::of(name).description, self.declarer(self.records.find(id)?));
        if let Some((_, known)) =
            kept.borrow().as_ref().filter(|(other, it)| *other == declarer && it.all.is_current())
        {
            return Some(known.clone());
        }
        let description = Rc::new(Described::new(self.reflection.describe(&handles::get(id)?)));
        kept.replace(Some((declarer, description.clone())));
        Some(description)
    }

    /// The object's own Luny script, unless its class has a member of that name.
    fn own_script_for(&self, id: ObjectId, name: &Text) -> Option<Behaviour> {
        self.records.get(id).filter(|record| record.has_passive_script.get())?;
        self.own_script(id).filter(|_| !self.has_member(id, name))
    }

    #[inline(never)]
    pub(super) fn call_dynamically(
        &self,
        id: ObjectId,
        method: &Text,
        arguments: &[Value],
        effect: &Effect,
        is_native: bool,
    ) -> EngineResult<Value> {
        if !is_native
            && let Some(own) = self.own_script(id).filter(|own| own.has_function(method))
            && !self.has_member(id, method)
        {
            return own.call(method, arguments).map_err(EngineError::new);
        }
        let Some(description) = self.description(id, method) else { return Ok(Value::Null) };
        let arguments = self.reflection.arguments(&description.all, id, method, arguments)?;
        // Describing an object can run its script.
        let Some(object) = raw::object_pointer(id) else { return Ok(Value::Null) };
        let call = || raw::call_object(object, handles::name(method), &arguments);
        match self.with_effect(effect, id, call) {
            None => Ok(Value::Bool(false)),
            Some(Ok(result)) => Ok(from_variant(&result)),
            Some(Err(fault)) => Err(match handles::get::<Object>(id) {
                Some(object) if fault.is_missing_method() => {
                    self.reflection.missing(&object, Member::Method, method)
                }
                _ => fault.explain("the object", method, &arguments),
            }),
        }
    }

    #[inline(never)]
    pub(super) fn read_dynamically(
        &self,
        id: ObjectId,
        object: ObjectPointer,
        name: &Text,
        is_native: bool,
    ) -> EngineResult<Value> {
        match (!is_native).then(|| self.own_script_for(id, name)).flatten() {
            Some(own) if own.has_variable(name) => return Ok(own.variable(name)),
            Some(own) if own.has_function(name) => {
                return Ok(Function { behaviour: id, name: name.clone() }.into());
            }
            _ => {}
        }
        let [only] = handles::property_path(name) else { return self.read_path(object, name) };
        let lacks_getter = || self.description(id, name).is_some_and(|it| !it.all.may_have_getter(id, name));
        let is_quiet = is_native || self.has_much_at_stake() && lacks_getter();
        let (scope, mut fetched) = (self.forbid_changes(), Fetched::new());
        let is_found = fetched.property(object, only);
        drop(scope);
        if !is_quiet {
            self.touch();
        }
        if !is_found {
            return Err(self.missing_property(&single_variant(&id.into()), only));
        }
        Ok(fetched.take(|_| {}))
    }

    #[inline(never)]
    fn read_path(&self, object: ObjectPointer, path: &Text) -> EngineResult<Value> {
        let mut names = handles::property_path(path).iter();
        let read = || names.try_fold(raw::object_variant(object), |owner, name| self.read(&owner, name));
        Ok(from_variant(&self.closed(read)?))
    }

    #[inline(never)]
    pub(super) fn write_dynamically(
        &self,
        id: ObjectId,
        object: ObjectPointer,
        name: &Text,
        value: &Value,
        effect: &Effect,
        is_native: bool,
    ) -> EngineResult {
        if let Some(outcome) = self.guard_property(id, name, value) {
            return outcome;
        }
        if !is_native && let Some(own) = self.own_script_for(id, name).filter(|own| own.has_variable(name)) {
            return own.set_variable(name, value.clone()).map_err(EngineError::new);
        }
        let (mut owner, path) = (raw::object_variant(object), handles::property_path(name));
        let described = if path.len() == 1 { self.description(id, name) } else { None };
        if let (Some(described), [name]) = (&described, path) {
            // Each type has a call of its own, since moving a variant that has just been made stalls the processor.
            let mut write = |written: &Variant| match self
                .with_effect(effect, id, || raw::set_named(&mut owner, name, written))
            {
                Some(false) => Err(self.closed(|| self.refusal(&owner, name, value))),
                _ => Ok(()),
            };
            match (described.kind(id, name), value) {
                (VariantType::INT, Value::Number(it)) if it.abs() < u32::MAX.into() => {
                    return write(&(*it as i64).to_variant());
                }
                (VariantType::FLOAT, Value::Number(it)) if values::is_finite(value) => {
                    return write(&it.to_variant());
                }
                (VariantType::BOOL, Value::Bool(it)) => return write(&it.to_variant()),
                (VariantType::VECTOR2, Value::Vector2(it)) if it.is_finite() => {
                    return write(&handles::vector2(*it).to_variant());
                }
                (VariantType::STRING, Value::Text(it)) => {
                    return write(&handles::interned_string(it).to_variant());
                }
                _ => {}
            }
        }
        let description = described.map(|described| described.all.clone());
        let write = || self.write_path(&mut owner, description, path, value);
        self.with_effect(effect, id, write).unwrap_or(Ok(()))
    }

    /// Reading a property can run its getter, and reading any name runs `_get` if the object `has_get`.
    pub(super) fn has_named_dynamically(&self, id: ObjectId, name: &Text, has_get: bool) -> bool {
        let (name, _scope) = (handles::name(name), self.forbid_changes());
        let is_readable = raw::object_pointer(id)
            .is_some_and(|it| raw::get_named(&raw::object_variant(it), name).is_some());
        if is_readable || has_get {
            self.touch();
        }
        is_readable || self.nodes.has_method(id, name)
    }

    fn missing_property(&self, owner: &Variant, name: &StringName) -> EngineError {
        match owner.try_to::<Gd<Object>>() {
            Ok(object) => self.reflection.missing(&object, Member::Property, &name.to_string()),
            Err(_) if owner.is_nil() => EngineError::new(format!("null has no property \"{name}\"")),
            Err(_) => {
                EngineError::new(format!("the {} has no property \"{name}\"", type_name(owner.get_type())))
            }
        }
    }

    fn read(&self, owner: &Variant, name: &StringName) -> EngineResult<Variant> {
        raw::get_named(owner, name).ok_or_else(|| self.missing_property(owner, name))
    }

    /// `description` is that of `owner`, if it is known.
    fn write_path(
        &self,
        owner: &mut Variant,
        description: Option<Rc<Description>>,
        path: &[StringName],
        value: &Value,
    ) -> EngineResult {
        let [name, rest @ ..] = path else { return Ok(()) };
        let written = if rest.is_empty() {
            let converted = self.property_value(owner, description, name, value);
            converted.map_err(|reason| EngineError::new(format!("the property \"{name}\" {reason}")))?
        } else {
            let mut inner = self.read(owner, name)?;
            self.write_path(&mut inner, None, rest, value)?;
            if inner.get_type() == VariantType::OBJECT {
                return Ok(());
            }
            inner
        };
        if raw::set_named(owner, name, &written) { Ok(()) } else { Err(self.refusal(owner, name, value)) }
    }

    /// Why Godot has not taken `value`.
    #[cold]
    fn refusal(&self, owner: &Variant, name: &StringName, value: &Value) -> EngineError {
        self.read(owner, name).err().unwrap_or_else(|| {
            EngineError::new(format!("the property \"{name}\" cannot be set to {}", value.type_name()))
        })
    }

    fn property_value(
        &self,
        owner: &Variant,
        description: Option<Rc<Description>>,
        name: &StringName,
        value: &Value,
    ) -> Result<Variant, String> {
        let declared = owner.object_id_unchecked().map(handles::from_instance_id).and_then(|id| {
            let description = description.or_else(|| Some(self.reflection.describe(&handles::get(id)?)))?;
            let converted = self.reflection.property_value(&description, id, name, value)?;
            Some((converted, description.is_untyped(id, name)))
        });
        // A dictionary's entry and an instance's own property may change their type, so they are spared any loss.
        let is_open = matches!(owner.get_type(), VariantType::OBJECT | VariantType::DICTIONARY);
        let current = || raw::get_named(owner, name).map_or(VariantType::NIL, |current| current.get_type());
        match declared {
            // A variable with no declared type that holds an integer or an integer vector is meant to go on holding one.
            Some((Ok(loose), true)) => {
                Ok(integer_form(&loose).filter(|whole| whole.get_type() == current()).unwrap_or(loose))
            }
            Some((converted, _)) => converted,
            None => match Declared::of_kind(current()).convert(value) {
                Ok(converted) if !is_open || is_lossless(&converted, value) => Ok(converted),
                Err(reason) if !is_open => Err(reason),
                _ => Declared::of_kind(VariantType::NIL).convert(value),
            },
        }
    }
}
