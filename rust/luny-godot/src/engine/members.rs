//! Reads, writes and calls a member of any object, in the fastest way that gives what Godot's own would.

use godot::prelude::*;
use luny_core::engine::EngineResult;
use luny_core::{ObjectId, Text, Value};

use super::direct::Rooms;
use super::effects::Effect;
use super::records::{Known, Traits};
use super::script_calls::ScriptCall;
use super::sites::{Bound, NativeProperty, Natives, Rest, Site};
use super::{GodotEngine, handles, project, raw};

pub(super) struct Members {
    natives: Natives,
    /// The virtual methods with which a script takes over any property.
    get: StringName,
    set: StringName,
}

impl Default for Members {
    fn default() -> Self {
        Self { natives: Natives::default(), get: "_get".into(), set: "_set".into() }
    }
}

/// The number in a vector or a colour that the rest of a path names.
#[inline(always)]
fn component(whole: &mut Value, rest: Rest) -> Option<&mut f32> {
    match (whole, rest) {
        (Value::Vector2(vector), Rest::Axis(axis)) => vector.as_mut().get_mut(axis),
        (Value::Vector3(vector), Rest::Axis(axis)) => vector.as_mut().get_mut(axis),
        (Value::Color(color), Rest::Channel(channel)) => color.0.get_mut(channel),
        _ => None,
    }
}

/// The value of a property, if it can be read directly.
#[inline(never)]
fn read(native: &Bound<NativeProperty>) -> Option<Value> {
    let mut rooms = Rooms::new();
    let mut call = native.get(&mut rooms)?;
    call.make();
    call.result().ok()
}

impl GodotEngine {
    /// Whether an object may have a script. Asking what that defines is slow, and most objects have none.
    /// One of Luny's that leaves the class's members alone does not count.
    #[inline(always)]
    fn may_have_script(&self, Known { pointer, record }: Known) -> bool {
        let check = || {
            record.has_had_script.set(record.has_had_script.get() || self.nodes.has_script(pointer));
            !record.has_had_script.get()
        };
        !record.has_passive_script.get() && !record.has_no_script.holds(self.quiet_stamp(), check)
    }

    /// Whether the script of an object defines `method`.
    #[inline(always)]
    fn overrides<'a>(&self, object: Known, method: impl FnOnce() -> &'a StringName) -> bool {
        self.may_have_script(object) && raw::has_script_method(object.pointer, method())
    }

    #[inline(always)]
    pub(super) fn read_property(&self, object: Known, name: &Text) -> EngineResult<Value> {
        let site = Site::of(name);
        let native = site.property(&self.members.natives, name, object);
        let native = native.filter(|_| !self.overrides(object, || &self.members.get));
        if let Some(native) = &native {
            let mut rooms = Rooms::new();
            if site.rest == Rest::Nothing
                && let Some(mut call) = native.get(&mut rooms)
            {
                call.make();
                return call.result();
            } else if matches!(site.rest, Rest::Axis(_) | Rest::Channel(_))
                && let Some(part) = read(native).as_mut().and_then(|whole| component(whole, site.rest))
            {
                return Ok(Value::from(*part));
            }
        }
        self.read_dynamically(object.id(), object.pointer, name, native.is_some())
    }

    #[inline(always)]
    pub(super) fn write_property(&self, object: Known, name: &Text, value: &Value) -> EngineResult {
        let (site, id) = (Site::of(name), object.id());
        let native = site.property(&self.members.natives, name, object);
        let Some(native) = native.filter(|_| !self.overrides(object, || &self.members.set)) else {
            return self.write_dynamically(id, object.pointer, name, value, &Effect::Any, false);
        };
        let effect = &native.member.effect;
        // Godot would do nothing either, but a call would count as running the game's code.
        if let (Effect::Shows, Value::Bool(new)) = (effect, value)
            && matches!(read(&native), Some(Value::Bool(old)) if old == *new)
        {
            return Ok(());
        }
        let is_written = match (site.rest, value) {
            (Rest::Nothing, _) => self.write_directly(object, &native, value),
            (Rest::Axis(_) | Rest::Channel(_), Value::Number(number)) => {
                self.write_part(object, &native, site.rest, *number)
            }
            _ => false,
        };
        if is_written {
            return Ok(());
        }
        // A longer path may lead to another object.
        let effect =
            if site.rest == Rest::Other && !matches!(effect, Effect::Moves) { &Effect::Any } else { effect };
        self.write_dynamically(id, object.pointer, name, value, effect, true)
    }

    /// Returns whether the value plainly fits, and so has been written.
    #[inline(always)]
    fn write_directly(&self, object: Known, native: &Bound<NativeProperty>, value: &Value) -> bool {
        let mut rooms = Rooms::new();
        let Some(mut call) = native.set(value, &mut rooms) else { return false };
        self.with_effect_on(
            &native.member.effect,
            object,
            #[inline(always)]
            || call.make(),
        );
        true
    }

    /// Like [`write_directly`](Self::write_directly), for one number in a vector or a colour.
    #[inline(never)]
    fn write_part(&self, object: Known, native: &Bound<NativeProperty>, rest: Rest, number: f64) -> bool {
        if self.overrides(object, || &self.members.get) {
            return false;
        }
        let mut whole = read(native);
        let part = whole.as_mut().and_then(|whole| component(whole, rest));
        let changed = part.map(|part| *part = number as f32).and(whole.as_ref());
        changed.is_some_and(|changed| self.write_directly(object, native, changed))
    }

    /// Writes what a path such as `modulate:a` names, if that can be done directly. Returns whether it could.
    #[inline(always)]
    pub(super) fn write_component(&self, object: Known, path: &Text, number: f64) -> bool {
        let site = Site::of(path);
        let native = site.property(&self.members.natives, path, object);
        let native = native.filter(|_| !self.overrides(object, || &self.members.set));
        native.is_some_and(|native| self.write_part(object, &native, site.rest, number))
    }

    /// Whether the path `name` starts with a part of the object's transform.
    pub(super) fn is_transform_property(&self, id: ObjectId, name: &Text) -> bool {
        let native =
            self.records.find(id).and_then(|it| Site::of(name).property(&self.members.natives, name, it));
        native.is_some_and(|native| matches!(native.member.effect, Effect::Moves))
    }

    /// Whether an object has a property, a method or a signal of that name.
    pub(super) fn has_named(&self, object: Known, name: &Text) -> bool {
        let (site, id) = (Site::of(name), object.id());
        if site.rest == Rest::Nothing && site.property(&self.members.natives, name, object).is_some() {
            return true;
        }
        // The variables and functions of a Luny script are its behaviour's, as beside a `LunyBehaviour`.
        if object.record.has_passive_script.get()
            || self.may_have_script(object) && self.own_script(id).is_some()
        {
            let class = || handles::get::<Object>(id).map(|object| StringName::from(&object.get_class()));
            let has_it =
                || class().is_some_and(|class| project::class_has_member(&class, handles::name(name)));
            return self.records.find(id).is_some_and(|object| site.is_node_member(object, has_it));
        }
        // Only a path can name what belongs to one node, such as its metadata.
        if object.traits().has(Traits::NODE) && !self.may_have_script(object) && !name.contains('/') {
            return site.is_node_member(object, || self.has_named_dynamically(id, name, false));
        }
        site.is_class_method(name, object)
            || self.overrides(object, || handles::name(name))
            || self.has_named_dynamically(id, name, self.overrides(object, || &self.members.get))
    }

    /// Calls a method, without the checks of [`hazards`](super::hazards).
    #[inline(always)]
    pub(super) fn call_method(
        &self,
        object: Known,
        site: &Site,
        method: &Text,
        arguments: &[Value],
    ) -> EngineResult<Value> {
        let (id, native) = (object.id(), site.method(&self.members.natives, method, object));
        // If only a script can have the method, the call itself finds out whether it does.
        if self.may_have_script(object)
            && (native.is_none() && !site.is_class_method(method, object)
                || raw::has_script_method(object.pointer, handles::name(method)))
        {
            return self.call_script(object, method, arguments);
        }
        let effect = native.as_ref().map_or(&Effect::Any, |native| &native.member.effect);
        let mut rooms = Rooms::new();
        if let Some(native) = &native
            && let Some(mut call) = native.call(arguments, &mut rooms)
        {
            return match self.with_effect_on(
                effect,
                object,
                #[inline(always)]
                || call.make(),
            ) {
                Some(()) => call.result(),
                // A slide that physics leaves out has hit nothing.
                None => Ok(Value::Bool(false)),
            };
        }
        self.call_dynamically(id, method, arguments, effect, native.is_some())
    }

    /// A script checks the count and the types of its arguments itself, before it runs.
    #[inline(never)]
    fn call_script(&self, object: Known, method: &Text, arguments: &[Value]) -> EngineResult<Value> {
        let (id, mut call) = (object.id(), ScriptCall::new());
        if self.closed(|| call.make(object.pointer, handles::name(method), arguments)).is_some() {
            return call.result();
        }
        self.call_dynamically(id, method, arguments, &Effect::Any, false)
    }
}
