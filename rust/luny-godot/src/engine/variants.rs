//! Reads variants where they lie. gdext asks for a variant's type at each step, and copies a collection's handle to
//! answer any question about it.
#![allow(unsafe_code)]

use std::mem::{ManuallyDrop, MaybeUninit};
use std::ptr;
use std::sync::LazyLock;

use glam::{IVec2, IVec3, Vec2, Vec3};
use godot::prelude::*;
use godot::sys::{self, builtin_fn, interface_fn};
use luny_core::{Color, Value};

use super::raw::{self, ObjectPointer};
use super::values::{EngineValue, exact, from_variant, whole};
use super::{api, handles};

/// The value of a variant. `of_owner` gives that of one which owns something, or is too large for a number.
#[inline(always)]
pub(super) fn value_of(variant: &Variant, of_owner: impl FnOnce(VariantType) -> Value) -> Value {
    macro_rules! read {
        ($convert:ident: $type:ty) => {{
            let mut value = MaybeUninit::<$type>::uninit();
            // SAFETY: Godot writes a value of that type, and only reads the variant.
            unsafe {
                builtin_fn!($convert)(value.as_mut_ptr().cast(), variant.var_sys().cast_mut());
                value.assume_init()
            }
        }};
    }
    let kind = raw::variant_type(variant);
    match kind {
        VariantType::NIL => return Value::Null,
        VariantType::BOOL => return Value::Bool(read!(bool_from_variant: u8) != 0),
        VariantType::INT => {
            if let Some(number) = exact(read!(int_from_variant: i64)) {
                return Value::Number(number);
            }
        }
        VariantType::FLOAT => return Value::Number(read!(float_from_variant: f64)),
        VariantType::VECTOR2 => return read!(vector2_from_variant: Vec2).into(),
        VariantType::VECTOR2I => return read!(vector2i_from_variant: IVec2).as_vec2().into(),
        VariantType::VECTOR3 => return read!(vector3_from_variant: Vec3).into(),
        VariantType::VECTOR3I => return read!(vector3i_from_variant: IVec3).as_vec3().into(),
        VariantType::COLOR => return Color(read!(color_from_variant: [f32; 4])).into(),
        VariantType::OBJECT => match variant.object_id_unchecked() {
            None => return Value::Null,
            Some(id) if !id.is_ref_counted() => return handles::from_instance_id(id).into(),
            Some(_) => {}
        },
        _ => {}
    }
    of_owner(kind)
}

/// A variant that Godot has fetched. It stays where it is, and its value is made in the caller's result: a copy of
/// either stalls the processor.
pub(super) struct Fetched {
    room: MaybeUninit<Variant>,
    is_filled: bool,
}

impl Fetched {
    #[inline(always)]
    pub fn new() -> Self {
        Self { room: MaybeUninit::uninit(), is_filled: false }
    }

    /// Reads the property of a live object, and returns whether it has that. This can run the game's code.
    #[inline(always)]
    pub fn property(&mut self, object: ObjectPointer, name: &StringName) -> bool {
        let owner = raw::object_variant(object);
        let mut is_found = 0;
        // SAFETY: every pointer outlives the call, which initializes the result.
        unsafe {
            interface_fn!(variant_get_named)(
                owner.var_sys(),
                name.string_sys(),
                self.room.as_mut_ptr().cast(),
                &mut is_found,
            );
        }
        // What was not found is null.
        self.is_filled = is_found != 0;
        self.is_filled
    }

    /// Reads the item of an array, packed or not, and returns whether it has that. A negative index counts from the end.
    #[inline(always)]
    pub fn item(&mut self, array: &Variant, index: i64) -> bool {
        let (mut is_found, mut is_outside) = (0, 0);
        // SAFETY: as in `property`.
        unsafe {
            interface_fn!(variant_get_indexed)(
                array.var_sys(),
                index,
                self.room.as_mut_ptr().cast(),
                &mut is_found,
                &mut is_outside,
            );
        }
        self.is_filled = is_found != 0 && is_outside == 0;
        self.is_filled
    }

    /// Reads the entry of a dictionary that can have such a `key`, and returns whether it has that.
    #[inline(always)]
    pub fn entry(&mut self, dictionary: &Variant, key: &Variant) -> bool {
        let mut is_found = 0;
        // SAFETY: as in `property`.
        unsafe {
            interface_fn!(variant_get_keyed)(
                dictionary.var_sys(),
                key.var_sys(),
                self.room.as_mut_ptr().cast(),
                &mut is_found,
            );
        }
        self.is_filled = is_found != 0;
        self.is_filled
    }

    /// What was found, or null. `on_owner` is shown a value that may be a collection.
    #[inline(always)]
    pub fn take(&mut self, on_owner: impl FnOnce(&Value)) -> Value {
        #[inline(never)]
        fn owning(variant: Variant, kind: VariantType, on_owner: impl FnOnce(&Value)) -> Value {
            let is_collection = matches!(kind, VariantType::ARRAY | VariantType::DICTIONARY);
            let value = if is_collection { EngineValue::wrap(variant) } else { from_variant(&variant) };
            on_owner(&value);
            value
        }
        if !std::mem::take(&mut self.is_filled) {
            return Value::Null;
        }
        // SAFETY: it is initialized, and is not used again. One that owns nothing need not be dropped.
        let (variant, moved) =
            (unsafe { self.room.assume_init_ref() }, || unsafe { self.room.assume_init_read() });
        value_of(variant, |kind| owning(moved(), kind, on_owner))
    }
}

/// Writes a number over one that a dictionary has, if that stays an integer or a float. Returns whether it has.
#[inline]
pub(super) fn replace_number(dictionary: &Variant, key: &Variant, number: f64) -> bool {
    let mut old = Fetched::new();
    if IS_READ_ONLY.ask(dictionary) != Some(0) || !old.entry(dictionary, key) {
        return false;
    }
    // SAFETY: the entry has been found, and a number need not be dropped.
    let new = match (raw::variant_type(unsafe { old.room.assume_init_ref() }), whole(number)) {
        (VariantType::FLOAT, _) => ManuallyDrop::new(number.to_variant()),
        (VariantType::INT, Some(integer)) => ManuallyDrop::new(integer.to_variant()),
        _ => {
            drop(old.take(|_| {}));
            return false;
        }
    };
    let mut is_valid = 0;
    // SAFETY: every pointer outlives the call, which changes the dictionary and not the variant that refers to it.
    unsafe {
        interface_fn!(variant_set_keyed)(
            dictionary.var_sys().cast_mut(),
            key.var_sys(),
            new.var_sys(),
            &mut is_valid,
        );
    }
    is_valid != 0
}

/// Whether a dictionary has `key`, which must be of the type of its keys.
pub(super) fn has_key(dictionary: &Variant, key: &Variant) -> bool {
    // SAFETY: every pointer outlives the call.
    unsafe { interface_fn!(variant_has_key)(dictionary.var_sys(), key.var_sys(), &mut 0) != 0 }
}

/// A const method of arrays and one of dictionaries, which take nothing and give a number or a bool.
pub(super) struct Question(
    [(sys::GDExtensionVariantGetInternalPtrFunc, sys::GDExtensionPtrBuiltInMethod); 2],
);

pub(super) static SIZE: LazyLock<Question> = LazyLock::new(|| Question::new(["size"; 2]));
pub(super) static IS_READ_ONLY: LazyLock<Question> = LazyLock::new(|| Question::new(["is_read_only"; 2]));
/// Of an array's items, or of a dictionary's keys.
pub(super) static KEY_TYPE: LazyLock<Question> =
    LazyLock::new(|| Question::new(["get_typed_builtin", "get_typed_key_builtin"]));
pub(super) static VALUE_TYPE: LazyLock<Question> =
    LazyLock::new(|| Question::new(["get_typed_builtin", "get_typed_value_builtin"]));

impl Question {
    fn new([of_arrays, of_dictionaries]: [&str; 2]) -> Self {
        let bind = |kind: VariantType, method| {
            let info =
                api::built_ins(&raw::type_name(kind), method).next().expect("the table has the method");
            let name = StringName::from(method);
            // SAFETY: the name outlives the call.
            unsafe {
                let method =
                    interface_fn!(variant_get_ptr_builtin_method)(kind.sys(), name.string_sys(), info.hash);
                (interface_fn!(variant_get_ptr_internal_getter)(kind.sys()), method)
            }
        };
        Self([bind(VariantType::ARRAY, of_arrays), bind(VariantType::DICTIONARY, of_dictionaries)])
    }

    /// `None` for what is neither an array nor a dictionary. False is zero.
    #[inline]
    pub fn ask(&self, collection: &Variant) -> Option<i64> {
        let (contents, method) = match raw::variant_type(collection) {
            VariantType::ARRAY => self.0[0],
            VariantType::DICTIONARY => self.0[1],
            _ => return None,
        };
        let mut answer = 0_i64;
        // SAFETY: the variant has the getter's type, and the method writes at most eight bytes.
        unsafe {
            method?(
                contents?(collection.var_sys().cast_mut()).cast(),
                ptr::null(),
                (&raw mut answer).cast(),
                0,
            )
        };
        Some(answer)
    }

    /// The answer as a type, which is `NIL` for any.
    pub fn kind(&self, collection: &Variant) -> VariantType {
        VariantType::from_ord(self.ask(collection).unwrap_or_default() as i32)
    }
}
