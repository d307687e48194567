//! Calls one of Godot's own methods with a script's values, without variants.
//!
//! Only an argument that plainly fits its parameter goes this way. Any other takes the dynamic way, which converts
//! it or says what is wrong with it.
#![allow(unsafe_code)]

use std::cell::RefCell;
use std::ffi::c_void;
use std::mem::MaybeUninit;
use std::ptr;

use godot::global::str_to_var;
use godot::prelude::*;
use luny_core::{Color, Text, Value};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::api::{self, MethodInfo};
use super::binds::{Bind, Class, Passed};
use super::converted::{Converted, Small};
use super::plain::Plain;
use super::raw::{self, ObjectPointer};
use super::values::EngineValue;
use super::{handles, values};

/// Only a few methods of Godot have more.
const MOST_PARAMETERS: usize = 8;
/// A method remembers this many of the names that it has given.
const MOST_NAMES: usize = 256;

/// The types that a script has values for.
#[derive(Clone, Copy)]
#[repr(u8)]
enum Type {
    Void,
    Bool,
    Int,
    Float,
    Vector2,
    Vector2i,
    Vector3,
    Vector3i,
    Color,
    String,
    StringName,
    NodePath,
    Object(Class),
    Variant,
    Plain(VariantType),
    /// Only as a result.
    Array,
}

impl Type {
    fn named(name: &str) -> Option<Self> {
        Some(match name {
            "void" => Self::Void,
            "bool" => Self::Bool,
            "int" => Self::Int,
            "float" => Self::Float,
            "Vector2" => Self::Vector2,
            "Vector2i" => Self::Vector2i,
            "Vector3" => Self::Vector3,
            "Vector3i" => Self::Vector3i,
            "Color" => Self::Color,
            "String" => Self::String,
            "StringName" => Self::StringName,
            "NodePath" => Self::NodePath,
            "Variant" => Self::Variant,
            "Array" => Self::Array,
            _ => match name.split_once(':') {
                Some((_, class)) => Self::Object(Class::of(class)),
                None => Self::Plain(values::type_named(name).filter(|kind| Plain::is_kind(*kind))?),
            },
        })
    }
}

/// Room for the arguments and the result of a call. It stays where it is, and is read as it was written: the
/// processor stalls on a copy of what it has just written in smaller pieces.
pub(super) struct Rooms {
    converted: [MaybeUninit<Converted>; MOST_PARAMETERS],
    addresses: [MaybeUninit<*const c_void>; MOST_PARAMETERS],
    result: Converted,
    owned: Option<Owned>,
}

/// What few calls need, and has to be dropped.
#[derive(Default)]
struct Owned {
    /// It has room for all of them, so none moves.
    variants: SmallVec<[Variant; MOST_PARAMETERS]>,
    /// A result that [`Converted`] has no place for.
    result: Value,
}

impl Rooms {
    #[inline(always)]
    pub fn new() -> Self {
        Self {
            converted: [MaybeUninit::uninit(); MOST_PARAMETERS],
            addresses: [MaybeUninit::uninit(); MOST_PARAMETERS],
            result: Converted::ZEROS,
            owned: None,
        }
    }
}

/// Where Godot can read `value` as a `parameter`, if it plainly is one.
#[inline(always)]
fn address(parameter: &Type, value: &Value, room: &mut MaybeUninit<Converted>) -> Option<*const c_void> {
    if let Value::Number(number) = value {
        return match parameter {
            _ if !values::is_finite(value) => None,
            Type::Float => Some(number.address()),
            Type::Int if number.abs() < i64::MAX as f64 => {
                Some(ptr::from_mut(room.write(Converted { int: *number as i64 })).cast())
            }
            _ => None,
        };
    }
    match (parameter, value) {
        (Type::Bool, Value::Bool(value)) => Some(value.address()),
        (Type::Vector2, Value::Vector2(vector)) => vector.is_finite().then(|| vector.address()),
        (Type::Color, Value::Color(Color(parts))) => values::is_finite(value).then(|| parts.as_ptr().cast()),
        (Type::StringName, Value::Text(text)) => Some(handles::name(text).address()),
        _ => rarer_address(parameter, value, room),
    }
}

#[inline(never)]
fn rarer_address(
    parameter: &Type,
    value: &Value,
    room: &mut MaybeUninit<Converted>,
) -> Option<*const c_void> {
    let converted = match (parameter, value) {
        _ if !values::is_finite(value) => return None,
        (Type::Vector3, Value::Vector3(vector)) => return Some(vector.address()),
        (Type::String, Value::Text(text)) => return Some(handles::interned_string(text).address()),
        (Type::NodePath, Value::Text(text)) => return Some(handles::node_path(text).address()),
        (Type::Vector2i, Value::Vector2(vector)) => Converted { vector2i: vector.as_ivec2() },
        (Type::Vector3i, Value::Vector3(vector)) => Converted { vector3i: vector.as_ivec3() },
        (Type::Plain(kind), value) => {
            let plain = EngineValue::in_value(value)?.plain.as_ref();
            return plain.filter(|plain| plain.kind() == *kind).map(Plain::address);
        }
        (Type::Object(_), Value::Null) => Converted { object: None },
        (Type::Object(class), value) => {
            let object = raw::object_pointer(value.as_object()?).filter(|object| class.includes(*object))?;
            Converted { object: Some(object) }
        }
        _ => return None,
    };
    Some(ptr::from_mut(room.write(converted)).cast())
}

#[inline(never)]
fn variant_address(value: &Value, owned: &mut Option<Owned>) -> Option<*const c_void> {
    let variants = &mut owned.get_or_insert_default().variants;
    variants.push(values::plain_variant(value)?);
    Some(variants.last()?.address())
}

/// A bound method whose parameters and result are all of such types.
pub(super) struct Direct {
    bind: Bind,
    /// The first argument of an accessor that serves several properties. It is not among the `parameters`.
    index: Option<i64>,
    parameters: Box<[Type]>,
    /// Its parameter, if it has just one and no index.
    only: Option<Type>,
    /// Those of the last parameters.
    defaults: Box<[Value]>,
    result: Type,
    /// The result's type, if Godot can write it to a [`Converted`].
    small_result: Option<Small>,
    /// So that reading an animation's name in every frame allocates nothing.
    names: RefCell<FxHashMap<StringName, Text>>,
}

/// A call whose arguments have been checked.
pub(super) struct Call<'a> {
    method: &'a Direct,
    object: ObjectPointer,
    rooms: &'a mut Rooms,
}

impl Direct {
    pub fn of(method: &MethodInfo, index: Option<i64>) -> Option<Self> {
        let parameters: Box<[Type]> = method
            .parameters
            .iter()
            .map(|parameter| Type::named(parameter.type_name).filter(|it| !matches!(it, Type::Array)))
            .collect::<Option<_>>()?;
        // The table does not say whether a counted object comes with a reference to give up.
        let may_be_counted = |class| class == "Object" || api::ancestry(class).contains(&"RefCounted");
        let is_given =
            !method.result.strip_prefix("object:").is_some_and(may_be_counted) && method.result != "NodePath";
        let result =
            Type::named(method.result).filter(|_| is_given && parameters.len() <= MOST_PARAMETERS)?;
        let default = |text: &str| match text {
            "NodePath(\"\")" => Value::from(""),
            _ => values::from_variant(&str_to_var(text)),
        };
        let defaults =
            method.parameters.iter().filter_map(|parameter| parameter.default).map(default).collect();
        let parameters = match (index, &*parameters) {
            (None, _) => parameters,
            (Some(_), [Type::Int, rest @ ..]) => rest.into(),
            _ => return None,
        };
        let small_result = match result {
            Type::Void => Some(Small::Void),
            _ => values::type_named(method.result).and_then(Small::of),
        };
        let (bind, names) = (Bind::of(method)?, RefCell::default());
        let only = match (index, &*parameters) {
            (None, &[only]) if !matches!(only, Type::Variant) => Some(only),
            _ => None,
        };
        Some(Self { bind, index, parameters, only, defaults, result, small_result, names })
    }

    /// The call, if the arguments fit.
    ///
    /// # Safety
    /// `object` is of the method's class, and is alive until the call is made.
    #[inline(always)]
    pub unsafe fn prepare<'a>(
        &'a self,
        object: ObjectPointer,
        given: &'a [Value],
        rooms: &'a mut Rooms,
    ) -> Option<Call<'a>> {
        match (&self.only, given) {
            (Some(only), [value]) => {
                _ = rooms.addresses[0].write(address(only, value, &mut rooms.converted[0])?)
            }
            (_, []) if self.parameters.is_empty() && self.index.is_none() => {}
            _ => self.fill(given, rooms)?,
        }
        Some(Call { method: self, object, rooms })
    }

    #[inline(never)]
    fn fill(&self, given: &[Value], rooms: &mut Rooms) -> Option<()> {
        let missing = self.parameters.len().checked_sub(given.len())?;
        let defaults = &self.defaults[self.defaults.len().checked_sub(missing)?..];
        let Rooms { converted, addresses, owned, .. } = rooms;
        let addresses = match (&self.index, addresses) {
            (None, all) => all.as_mut_slice(),
            (Some(index), [first, rest @ ..]) => {
                first.write(index.address());
                rest
            }
        };
        let mut values = given.iter().chain(defaults);
        for ((parameter, room), place) in self.parameters.iter().zip(converted).zip(addresses) {
            let value = values.next()?;
            place.write(match parameter {
                Type::Variant => variant_address(value, owned)?,
                _ => address(parameter, value, room)?,
            });
        }
        Some(())
    }

    fn text_of(&self, name: StringName) -> Text {
        let mut names = self.names.borrow_mut();
        if names.len() > MOST_NAMES {
            names.clear();
        }
        names.entry(name).or_insert_with_key(|name| name.to_string().into()).clone()
    }
}

impl Call<'_> {
    /// # Safety
    /// `result` points to a value of the result's type.
    #[inline(always)]
    unsafe fn call(&self, result: *mut c_void) {
        // `prepare` checked the arguments, and wrote an address for each.
        unsafe { self.method.bind.call(self.object, self.rooms.addresses.as_ptr().cast(), result) };
    }

    /// Makes the call, and keeps its [`result`](Self::result).
    #[inline(always)]
    pub fn make(&mut self) {
        if self.method.small_result.is_some() {
            let result = (&raw mut self.rooms.result).cast();
            // SAFETY: there is room for each of those types.
            unsafe { self.call(result) };
        } else {
            Self::make_rarer(self.method, self.object, self.rooms);
        }
    }

    /// # Safety
    /// The method gives a `T`.
    unsafe fn giving<T: Passed>(&self) -> T {
        let mut result = T::empty();
        unsafe { self.call(result.result_address()) };
        result
    }

    #[inline(never)]
    fn make_rarer(method: &Direct, object: ObjectPointer, rooms: &mut Rooms) {
        let call = Call { method, object, rooms };
        // SAFETY: each arm names the result's type.
        call.rooms.owned.get_or_insert_default().result = unsafe {
            match method.result {
                Type::Object(_) => call.giving::<Option<ObjectPointer>>().map(raw::object_id).into(),
                Type::String => values::from_string(&call.giving()),
                Type::Plain(kind) => EngineValue::written(kind, |room| call.call(room)).unwrap_or_default(),
                Type::StringName => method.text_of(call.giving()).into(),
                Type::Variant => values::from_variant(&call.giving()),
                Type::Array => EngineValue::wrap(call.giving::<VarArray>().to_variant()),
                _ => Value::Null,
            }
        };
    }

    /// Hands what the call gave to `give`.
    #[inline(always)]
    pub fn result<T>(self, give: impl FnOnce(Value) -> T) -> T {
        match self.method.small_result {
            // SAFETY: Godot has written no other type than the result's.
            Some(kind) => unsafe { self.rooms.result.give(kind, give) },
            None => give(self.rooms.owned.as_mut().map_or(Value::Null, |it| std::mem::take(&mut it.result))),
        }
    }
}
