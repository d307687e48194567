//! Properties, methods and signals of any object.

use std::rc::Rc;

use godot::prelude::*;
use luny_core::engine::{Connection, EngineError, EngineResult, Objects, Presence, Tree};
use luny_core::{ObjectId, Text, Value};

use super::foreign::EngineValue;
use super::reflection::Member;
use super::values::{Declared, from_variant, type_name};
use super::{GodotEngine, globals, handles, raw};

impl GodotEngine {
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

    fn write_path(&self, owner: &mut Variant, path: &[StringName], value: &Value) -> EngineResult {
        let [name, rest @ ..] = path else { return Ok(()) };
        let written = if rest.is_empty() {
            let converted = self.property_value(owner, name, value);
            converted.map_err(|reason| EngineError::new(format!("the property \"{name}\" {reason}")))?
        } else {
            let mut inner = self.read(owner, name)?;
            self.write_path(&mut inner, rest, value)?;
            if inner.get_type() == VariantType::OBJECT {
                return Ok(());
            }
            inner
        };
        if raw::set_named(owner, name, &written) {
            return Ok(());
        }
        self.read(owner, name)?;
        Err(EngineError::new(format!("the property \"{name}\" cannot be set to {}", value.type_name())))
    }

    fn property_value(&self, owner: &Variant, name: &StringName, value: &Value) -> Result<Variant, String> {
        let object =
            (owner.get_type() == VariantType::OBJECT).then(|| owner.try_to::<Gd<Object>>().ok()).flatten();
        let declared = object.and_then(|object| self.reflection.property_value(&object, name, value));
        let current = || raw::get_named(owner, name).map_or(VariantType::NIL, |current| current.get_type());
        let whole =
            value.as_number().filter(|number| number.fract() == 0.0 && number.abs() < i64::MAX as f64);
        match (declared, whole) {
            // A variable with no declared type that holds an integer is meant to go on holding one.
            (Some(Ok(variant)), Some(whole))
                if variant.get_type() == VariantType::FLOAT && current() == VariantType::INT =>
            {
                Ok((whole as i64).to_variant())
            }
            (Some(converted), _) => converted,
            (None, _) => match Declared::of_kind(current()).convert(value) {
                // A dictionary's entry and an instance's own property may change their type.
                Err(_) if matches!(owner.get_type(), VariantType::OBJECT | VariantType::DICTIONARY) => {
                    Declared::of_kind(VariantType::NIL).convert(value)
                }
                converted => converted,
            },
        }
    }

    fn signal_owner(&self, object: ObjectId, signal: &Text) -> EngineResult<Option<Gd<Object>>> {
        match handles::get::<Object>(object) {
            Some(owner) if !owner.has_signal(handles::name(signal)) => {
                Err(self.reflection.missing(&owner, Member::Signal, signal))
            }
            owner => Ok(owner),
        }
    }
}

impl Objects for GodotEngine {
    #[inline]
    fn presence(&self, object: ObjectId) -> Presence {
        match self.binds.is_queued_for_deletion(object) {
            None => Presence::Gone,
            Some(is_queued) if is_queued || self.is_doomed(object) => Presence::Doomed,
            Some(_) => Presence::Alive,
        }
    }

    #[inline]
    fn revision(&self) -> u64 {
        self.revision.get()
    }

    fn property(&self, object: ObjectId, name: &Text) -> EngineResult<Value> {
        let Some(object) = handles::get::<Object>(object) else { return Ok(Value::Null) };
        let path = handles::property_path(name);
        let read = || path.iter().try_fold(object.to_variant(), |owner, name| self.read(&owner, name));
        let may_run_getter = path.len() > 1 || object.get_script().is_some();
        Ok(from_variant(&if may_run_getter { self.closed(read) } else { read() }?))
    }

    fn set_property(&self, object: ObjectId, name: &Text, value: &Value) -> EngineResult {
        let Some(object) = handles::get::<Object>(object) else { return Ok(()) };
        self.closed(|| self.write_path(&mut object.to_variant(), handles::property_path(name), value))
    }

    fn call(&self, id: ObjectId, method: &Text, arguments: &[Value]) -> EngineResult<Value> {
        let Some(object) = handles::get::<Object>(id) else { return Ok(Value::Null) };
        let arguments = self.reflection.arguments(&object, method, arguments)?;
        match method.as_str() {
            "free" if object.is_ref_counted() => {
                return Err(EngineError::new(format!("{} frees itself", handles::describe(&object))));
            }
            // Godot goes on using the sender of a notification or a signal after the handler returns.
            "free" if self.is_notifying() && object.is_class("Node") => {
                return self.destroy(id).map(Value::from);
            }
            _ => {}
        }
        let outcome = self.closed(|| raw::call(&object.to_variant(), handles::name(method), &arguments));
        outcome.map(|result| from_variant(&result)).map_err(|fault| match handles::get::<Object>(id) {
            Some(object) if fault.is_missing_method() => {
                self.reflection.missing(&object, Member::Method, method)
            }
            _ => fault.explain("the object", method, &arguments),
        })
    }

    fn emit_signal(&self, object: ObjectId, signal: &Text, arguments: &[Value]) -> EngineResult {
        if let Some(mut owner) = self.signal_owner(object, signal)? {
            let arguments: Vec<Variant> = arguments.iter().map(super::values::to_variant).collect();
            self.closed(|| owner.emit_signal(handles::name(signal), &arguments));
        }
        Ok(())
    }

    fn define_signal(&self, object: ObjectId, signal: &Text) {
        let lacks_it = |owner: &Gd<Object>| !signal.is_empty() && !owner.has_signal(handles::name(signal));
        if let Some(mut owner) = handles::get(object).filter(lacks_it) {
            owner.add_user_signal(&handles::string(signal));
            self.touch();
        }
    }

    fn connect(
        &self,
        object: ObjectId,
        signal: &Text,
        listener: Rc<dyn Fn(&[Value])>,
    ) -> EngineResult<Connection> {
        Ok(match self.signal_owner(object, signal)? {
            Some(owner) => Box::new(self.listeners.connect(owner, signal, listener)),
            None => Box::new(()),
        })
    }

    fn singleton(&self, name: &Text) -> EngineResult<Value> {
        globals::singleton(&self.root, name)
    }

    fn constant(&self, name: &Text) -> EngineResult<Value> {
        self.constants.get(name)
    }

    fn decode(&self, encoded: &str) -> EngineResult<Value> {
        EngineValue::decode(encoded)
    }
}
