//! Calls a method of an object's script, or emits a signal, with the variants made in place.
//!
//! gdext checks and moves each variant, which takes longer than a short GDScript function does.
#![allow(unsafe_code)]

use std::mem::MaybeUninit;
use std::ptr;

use godot::prelude::*;
use godot::sys::{self, builtin_fn};
use luny_core::Value;

use super::nodes::Nodes;
use super::raw::{self, ObjectPointer};
use super::{values, variants};

const MOST_ARGUMENTS: usize = 8;

/// The arguments and the result of one call.
pub(super) struct ScriptCall {
    variants: [MaybeUninit<Variant>; MOST_ARGUMENTS + 1],
    /// A bit for each argument that has to be dropped. Numbers and vectors hold nothing.
    owners: u32,
    /// Whether the result has to be dropped.
    has_result: bool,
}

/// Whether a script's own check of the argument is enough. It would take any string for a colour.
#[inline(always)]
pub(super) fn is_plain(value: &Value) -> bool {
    match value {
        Value::Number(_) | Value::Vector2(_) | Value::Vector3(_) | Value::Color(_) => {
            values::is_finite(value)
        }
        Value::Null | Value::Bool(_) | Value::Object(_) | Value::Foreign(_) => true,
        _ => false,
    }
}

impl ScriptCall {
    #[inline(always)]
    pub fn new() -> Self {
        Self { variants: [const { MaybeUninit::uninit() }; MOST_ARGUMENTS + 1], owners: 0, has_result: false }
    }

    /// Gives `None` if the arguments cannot go this way or the call was refused. Then nothing has run.
    #[inline(always)]
    pub fn make(&mut self, object: ObjectPointer, method: &StringName, arguments: &[Value]) -> Option<()> {
        let mut pointers = [ptr::null(); MOST_ARGUMENTS];
        self.pass(arguments, &mut pointers)?;
        let [.., result] = &mut self.variants;
        // SAFETY: the arguments have just been initialized, and the call initializes the result.
        let outcome = unsafe { raw::call_object_into(object, method, &pointers[..arguments.len()], result) };
        self.has_result = true;
        outcome.ok()
    }

    /// Emits a signal of a live object, and gives whether anything heard it. `None` if the arguments need a check.
    #[inline(always)]
    pub fn emit(
        &mut self,
        nodes: &Nodes,
        object: ObjectPointer,
        signal: &Variant,
        arguments: &[Value],
    ) -> Option<bool> {
        let mut pointers = [signal.var_sys(); MOST_ARGUMENTS + 1];
        self.pass(arguments, &mut pointers[1..])?;
        // SAFETY: the arguments have just been initialized.
        Some(unsafe { nodes.emit_signal_at(object, &pointers[..=arguments.len()]) })
    }

    /// Makes a variant of each argument, and writes its address to `pointers`.
    #[inline(always)]
    fn pass(&mut self, arguments: &[Value], pointers: &mut [sys::GDExtensionConstVariantPtr]) -> Option<()> {
        if arguments.len() > MOST_ARGUMENTS {
            return None;
        }
        for (index, (room, value)) in self.variants.iter_mut().zip(arguments).enumerate() {
            let variant = room.as_mut_ptr().cast::<sys::__GdextUninitializedVariant>();
            // SAFETY: Godot reads a value of that type, which is laid out as its own, and initializes the variant.
            match value {
                Value::Number(it) => unsafe { builtin_fn!(float_to_variant)(variant, address(it)) },
                Value::Vector2(it) => unsafe { builtin_fn!(vector2_to_variant)(variant, address(it)) },
                _ => {
                    room.write(values::plain_variant(value)?);
                    self.owners |= 1 << index;
                }
            }
            pointers[index] = room.as_ptr().cast();
        }
        Some(())
    }

    /// The result of a call that was [made](Self::make).
    #[inline(always)]
    pub fn result(&mut self) -> Value {
        assert!(self.has_result, "a call was made");
        // SAFETY: so the result is initialized.
        let result = unsafe { self.variants[MOST_ARGUMENTS].assume_init_ref() };
        self.has_result = false;
        variants::value_of(result, |_| {
            self.has_result = true;
            values::from_variant(result)
        })
    }
}

impl Drop for ScriptCall {
    #[inline(always)]
    fn drop(&mut self) {
        if self.has_result {
            // SAFETY: so it is initialized.
            unsafe { self.variants[MOST_ARGUMENTS].assume_init_drop() };
        }
        while self.owners != 0 {
            // SAFETY: the bit says that it is initialized.
            unsafe { self.variants[self.owners.trailing_zeros() as usize].assume_init_drop() };
            self.owners &= self.owners - 1;
        }
    }
}

#[inline(always)]
fn address<T>(value: &T) -> sys::GDExtensionTypePtr {
    ptr::from_ref(value).cast_mut().cast()
}
