//! Reads and writes a property of any object, in the fastest way that gives what Godot's own would.
//!
//! A way that may not apply takes a `give` for its value and an `otherwise`. Wrapping the value in an `Option` would
//! copy it, which stalls the processor.

use std::mem::ManuallyDrop;

use godot::prelude::*;
use luny_core::engine::EngineResult;
use luny_core::{ObjectId, Text, Value};

use super::direct::Rooms;
use super::effects::Effect;
use super::records::{Known, Traits};
use super::sites::{Bound, NativeProperty, Natives, Rest, Site};
use super::{GodotEngine, handles, project, raw};

pub(super) struct Members {
    pub natives: Natives,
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
fn read_path<T>(
    native: &Bound<NativeProperty>,
    rest: Rest,
    give: impl FnOnce(Value) -> T,
    otherwise: impl FnOnce() -> T,
) -> T {
    let mut rooms = Rooms::new();
    if rest == Rest::Nothing
        && let Some(mut call) = native.get(&mut rooms)
    {
        call.make();
        call.result(give)
    } else if matches!(rest, Rest::Axis(_) | Rest::Channel(_))
        && let Some(part) = read(native).as_mut().and_then(|whole| component(whole, rest))
    {
        give(Value::from(*part))
    } else {
        otherwise()
    }
}

/// Writes over a null, which need not be dropped.
#[inline(always)]
pub(super) fn filling(result: &mut Value) -> impl FnOnce(Value) -> bool {
    #[inline(always)]
    |value| {
        result.overwrite(value);
        true
    }
}

impl GodotEngine {
    /// Whether an object may have a script. Asking what that defines is slow, and most objects have none.
    /// One of Luny's that leaves the class's members alone does not count.
    #[inline(always)]
    pub(super) fn may_have_script(&self, Known { pointer, record }: Known) -> bool {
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
        let dynamically = || self.read_dynamically(object.id(), object.pointer, name, native.is_some());
        match &native {
            Some(native) => read_path(native, site.rest, Ok, dynamically),
            None => dynamically(),
        }
    }

    #[inline(always)]
    pub(super) fn try_read_property(&self, object: Known, name: &Text, result: &mut Value) -> bool {
        let site = Site::of(name);
        let Some(native) = self.native_property(object, site, name, &self.members.get) else { return false };
        read_path(&native, site.rest, filling(result), || false)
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
}
