//! Calls a method of any object, in the way that [`members`](super::members) reaches a property.

use luny_core::engine::EngineResult;
use luny_core::{Text, Value};

use super::direct::Rooms;
use super::effects::Effect;
use super::members::filling;
use super::records::Known;
use super::script_calls::{ScriptCall, is_plain};
use super::sites::{Bound, NativeMethod, Site};
use super::{GodotEngine, handles, raw};

impl GodotEngine {
    /// If only a script can have the method, the call itself finds out whether it does.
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
        let dynamically = |effect, is_native| self.call_dynamically(id, method, arguments, effect, is_native);
        if self.is_for_script(object, site, method, native.is_some()) {
            let dynamically = || dynamically(&Effect::Any, false);
            let object = if arguments.iter().all(is_plain) {
                Some(object)
            } else {
                self.taking_strings(object, method, arguments)
            };
            return match object {
                Some(object) => self.call_script(object, method, arguments, Ok, dynamically),
                None => dynamically(),
            };
        }
        match &native {
            Some(native) => {
                self.call_directly(object, native, arguments, Ok, || dynamically(&native.member.effect, true))
            }
            None => dynamically(&Effect::Any, false),
        }
    }

    /// Likewise, if the arguments plainly fit. Returns whether they do.
    #[inline(always)]
    pub(super) fn try_call_method(
        &self,
        object: Known,
        site: &Site,
        method: &Text,
        arguments: &[Value],
        result: &mut Value,
    ) -> bool {
        let native = site.method(&self.members.natives, method, object);
        if self.is_for_script(object, site, method, native.is_some()) {
            // The runner calls a Luny function itself, so that lists stay references.
            return !object.record.has_own_script.get()
                && arguments.iter().all(is_plain)
                && self.call_script(object, method, arguments, filling(result), || false);
        }
        let Some(native) = native else { return false };
        self.call_directly(object, &native, arguments, filling(result), || false)
    }

    /// The object, if the arguments are plain but for strings, and its script can check those too.
    #[inline(never)]
    fn taking_strings(&self, object: Known, method: &Text, arguments: &[Value]) -> Option<Known<'_>> {
        let (id, fits) = (object.id(), |value| is_plain(value) || matches!(value, Value::Text(_)));
        let can_check = !object.record.has_own_script.get()
            && arguments.iter().all(fits)
            && !self.description(id, method)?.takes_colour(id, handles::name(method));
        // Describing an object can run its script.
        can_check.then(|| self.records.find(id))?
    }

    #[inline(always)]
    fn call_directly<T>(
        &self,
        object: Known,
        native: &Bound<NativeMethod>,
        arguments: &[Value],
        give: impl FnOnce(Value) -> T,
        otherwise: impl FnOnce() -> T,
    ) -> T {
        let mut rooms = Rooms::new();
        let Some(mut call) = native.call(arguments, &mut rooms) else { return otherwise() };
        match self.with_effect_on(
            &native.member.effect,
            object,
            #[inline(always)]
            || call.make(),
        ) {
            Some(()) => call.result(give),
            // A slide that physics leaves out has hit nothing.
            None => give(Value::Bool(false)),
        }
    }

    /// A script checks the count and the types of its arguments itself, before it runs.
    #[inline(never)]
    fn call_script<T>(
        &self,
        object: Known,
        method: &Text,
        arguments: &[Value],
        give: impl FnOnce(Value) -> T,
        otherwise: impl FnOnce() -> T,
    ) -> T {
        let mut call = ScriptCall::new();
        match self.closed(|| call.make(object.pointer, handles::name(method), arguments)) {
            Some(()) => give(call.result()),
            None => otherwise(),
        }
    }
}
