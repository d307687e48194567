//! Reads, writes and calls a member of any object, in the fastest way that gives what Godot's own would.

use std::mem::ManuallyDrop;

use godot::prelude::*;
use luny_core::engine::EngineResult;
use luny_core::{ObjectId, Text, Value};

use super::direct::Rooms;
use super::effects::Effect;
use super::records::{Known, Traits};
use super::script_calls::ScriptCall;
use super::sites::{Bound, NativeMethod, NativeProperty, Natives, Rest, Site};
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
    call.result(Some)
}

#[inline(never)]
fn is_already(native: &Bound<NativeProperty>, new: &Value) -> bool {
    let mut rooms = Rooms::new();
    native.get(&mut rooms).is_some_and(|mut call| {
        call.make();
        call.result(|old| matches!((&*ManuallyDrop::new(old), new), (Value::Bool(old), Value::Bool(new)) if old == new))
    })
}

/// Hands `give` what a path names, if that can be read directly.
#[inline(always)]
fn read_path<T>(native: &Bound<NativeProperty>, rest: Rest, give: impl FnOnce(Value) -> T) -> Option<T> {
    match rest {
        Rest::Nothing => {
            let mut rooms = Rooms::new();
            let mut call = native.get(&mut rooms)?;
            call.make();
            Some(call.result(give))
        }
        Rest::Axis(_) | Rest::Channel(_) => Some(give(Value::from(*component(&mut read(native)?, rest)?))),
        Rest::Other => None,
    }
}

/// Writes over a null, which need not be dropped.
#[inline(always)]
fn filling(result: &mut Value) -> impl FnOnce(Value) {
    #[inline(always)]
    |value| std::mem::forget(std::mem::replace(result, value))
}

impl GodotEngine {
    /// Whether an object may have a script. Asking what that defines is slow, and most objects have none.
    /// One of Luny's that leaves the class's members alone does not count.
    #[inline(always)]
    fn may_have_script(&self, Known { pointer, record }: Known) -> bool {
        !record.has_no_script.is_known(self.quiet_stamp())
            && !record.has_passive_script.get()
            && (record.has_had_script.get() || self.finds_script(Known { pointer, record }))
    }

    #[inline(never)]
    fn finds_script(&self, Known { pointer, record }: Known) -> bool {
        let has_script = self.nodes.has_script(pointer);
        record.has_had_script.set(has_script);
        if !has_script {
            record.has_no_script.learn(self.quiet_stamp());
        }
        has_script
    }

    /// Whether the script of an object defines `method`.
    #[inline(always)]
    fn overrides<'a>(&self, object: Known, method: impl FnOnce() -> &'a StringName) -> bool {
        self.may_have_script(object) && raw::has_script_method(object.pointer, method())
    }

    /// The class's property with which a path starts, unless the object's script defines the virtual `accessor`.
    #[inline(always)]
    fn native_property<'a>(
        &self,
        object: Known,
        site: &'a Site,
        path: &Text,
        accessor: &StringName,
    ) -> Option<Bound<'a, NativeProperty>> {
        let native = site.property(&self.members.natives, path, object)?;
        if self.overrides(object, || accessor) { None } else { Some(native) }
    }

    #[inline(always)]
    pub(super) fn read_property(&self, object: Known, name: &Text) -> EngineResult<Value> {
        let site = Site::of(name);
        let native = self.native_property(object, site, name, &self.members.get);
        match native.as_ref().and_then(
            #[inline(always)]
            |native| read_path(native, site.rest, Ok),
        ) {
            Some(value) => value,
            None => self.read_dynamically(object.id(), object.pointer, name, native.is_some()),
        }
    }

    #[inline(always)]
    pub(super) fn try_read_property(&self, object: Known, name: &Text, result: &mut Value) -> Option<()> {
        let site = Site::of(name);
        read_path(&self.native_property(object, site, name, &self.members.get)?, site.rest, filling(result))
    }

    pub(super) fn write_property(&self, object: Known, name: &Text, value: &Value) -> EngineResult {
        if self.try_write_property(object, name, value) {
            return Ok(());
        }
        let site = Site::of(name);
        let native = self.native_property(object, site, name, &self.members.set);
        let effect = match native.as_ref().map(|native| &native.member.effect) {
            // A longer path may lead to another object.
            Some(effect) if site.rest != Rest::Other || matches!(effect, Effect::Moves) => effect,
            _ => &Effect::Any,
        };
        self.write_dynamically(object.id(), object.pointer, name, value, effect, native.is_some())
    }

    /// Returns whether the value plainly fits a property of the class, and so has been written.
    #[inline(always)]
    pub(super) fn try_write_property(&self, object: Known, name: &Text, value: &Value) -> bool {
        let site = Site::of(name);
        let Some(native) = self.native_property(object, site, name, &self.members.set) else { return false };
        match (site.rest, value) {
            (Rest::Nothing, _) => self.write_directly(object, &native, value),
            (Rest::Axis(_) | Rest::Channel(_), Value::Number(number)) => {
                self.write_part(object, &native, site.rest, *number)
            }
            _ => false,
        }
    }

    /// Returns whether the value plainly fits, and so has been written.
    #[inline(always)]
    fn write_directly(&self, object: Known, native: &Bound<NativeProperty>, value: &Value) -> bool {
        // Godot would do nothing either, but a call would count as running the game's code.
        if matches!(native.member.effect, Effect::Shows) && is_already(native, value) {
            return true;
        }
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

    /// Whether a call is for the object's script. If only a script can have the method, the call finds out whether it does.
    #[inline(always)]
    fn is_for_script(&self, object: Known, site: &Site, method: &Text, is_native: bool) -> bool {
        self.may_have_script(object)
            && (!is_native && !site.is_class_method(method, object)
                || raw::has_script_method(object.pointer, handles::name(method)))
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
        let (called, native) = match self.is_for_script(object, site, method, native.is_some()) {
            true => (self.call_script(object, method, arguments, Ok), None),
            false => (
                native.as_ref().and_then(
                    #[inline(always)]
                    |it| self.call_directly(object, it, arguments, Ok),
                ),
                native,
            ),
        };
        called.unwrap_or_else(|| {
            let effect = native.as_ref().map_or(&Effect::Any, |native| &native.member.effect);
            self.call_dynamically(id, method, arguments, effect, native.is_some())
        })
    }

    /// Likewise, where the arguments plainly fit.
    #[inline(always)]
    pub(super) fn try_call_method(
        &self,
        object: Known,
        site: &Site,
        method: &Text,
        arguments: &[Value],
        result: &mut Value,
    ) -> Option<()> {
        let native = site.method(&self.members.natives, method, object);
        match self.is_for_script(object, site, method, native.is_some()) {
            // The runner calls a Luny function itself, so that lists stay references.
            true if object.record.has_own_script.get() => None,
            true => self.call_script(object, method, arguments, filling(result)),
            false => self.call_directly(object, &native?, arguments, filling(result)),
        }
    }

    /// `None` if the arguments do not plainly fit.
    #[inline(always)]
    fn call_directly<T>(
        &self,
        object: Known,
        native: &Bound<NativeMethod>,
        arguments: &[Value],
        give: impl FnOnce(Value) -> T,
    ) -> Option<T> {
        let mut rooms = Rooms::new();
        let mut call = native.call(arguments, &mut rooms)?;
        Some(
            match self.with_effect_on(
                &native.member.effect,
                object,
                #[inline(always)]
                || call.make(),
            ) {
                Some(()) => call.result(give),
                // A slide that physics leaves out has hit nothing.
                None => give(Value::Bool(false)),
            },
        )
    }

    /// A script checks the count and the types of its arguments itself, before it runs. `None` if it has not run.
    #[inline(never)]
    fn call_script<T>(
        &self,
        object: Known,
        method: &Text,
        arguments: &[Value],
        give: impl FnOnce(Value) -> T,
    ) -> Option<T> {
        let mut call = ScriptCall::new();
        self.closed(|| call.make(object.pointer, handles::name(method), arguments))?;
        Some(give(call.result()))
    }
}
