//! Calls Godot's global functions, and the methods, constructors, members and operators of its built-in types, through
//! their addresses. Godot checks nothing in such a call.
#![allow(unsafe_code)]

use std::mem::MaybeUninit;
use std::ptr;

use godot::global::str_to_var;
use godot::prelude::*;
use godot::sys::{self, interface_fn};
use luny_core::Value;
use smallvec::SmallVec;

use super::passing::{Address, Passing, Spare};
use crate::engine::api::MethodInfo;
use crate::engine::plain::Plain;
use crate::engine::values::{EngineValue, from_variant};

/// The most parameters that a function without `...` has.
const MOST_PARAMETERS: usize = 8;

#[derive(Clone, Copy)]
enum Target {
    Function(unsafe extern "C" fn(sys::GDExtensionTypePtr, *const sys::GDExtensionConstTypePtr, i32)),
    Constructor(
        unsafe extern "C" fn(sys::GDExtensionUninitializedTypePtr, *const sys::GDExtensionConstTypePtr),
    ),
    Getter(Passing, unsafe extern "C" fn(sys::GDExtensionConstTypePtr, sys::GDExtensionTypePtr)),
    /// A static one has no receiver.
    Method(
        Option<Passing>,
        unsafe extern "C" fn(
            sys::GDExtensionTypePtr,
            *const sys::GDExtensionConstTypePtr,
            sys::GDExtensionTypePtr,
            i32,
        ),
    ),
}

/// A global function; or a constructor, a member, or a const or static method of a built-in type.
pub(super) struct Pointer {
    target: Target,
    parameters: Vec<Passing>,
    /// Those of the last parameters.
    defaults: Vec<Value>,
    is_vararg: bool,
    result: Passing,
}

impl Pointer {
    /// `None` if it takes or gives an object, changes its receiver, or is missing in this build of Godot.
    pub fn of(info: &MethodInfo) -> Option<Self> {
        let parameters = info.parameters.iter().map(|parameter| Passing::of(parameter.type_name));
        let (parameters, result) = (parameters.collect::<Option<Vec<_>>>()?, Passing::of(info.result)?);
        let name = StringName::from(info.name);
        // SAFETY: the name outlives the calls. The hash stands for the signature.
        let target = match info.class {
            _ if parameters.len() > MOST_PARAMETERS => return None,
            "" => Target::Function(unsafe {
                interface_fn!(variant_get_ptr_utility_function)(name.string_sys(), info.hash)
            }?),
            _ if !(info.is_const || info.is_static) || info.is_vararg => return None,
            owner => {
                let (receiver, find) = (Passing::of(owner)?, interface_fn!(variant_get_ptr_builtin_method));
                let method = unsafe { find(receiver.kind.sys(), name.string_sys(), info.hash) }?;
                Target::Method((!info.is_static).then_some(receiver), method)
            }
        };
        let defaults = info.parameters.iter().filter_map(|parameter| parameter.default);
        let defaults = defaults.map(|text| from_variant(&str_to_var(text))).collect();
        Some(Self { target, parameters, defaults, is_vararg: info.is_vararg, result })
    }

    /// The constructor that has this `index` among those of a type that owns no memory.
    pub fn constructor(info: &MethodInfo, index: i32) -> Option<Self> {
        let parameters = info.parameters.iter().map(|parameter| Passing::of(parameter.type_name));
        let (parameters, result) = (parameters.collect::<Option<Vec<_>>>()?, Passing::of(info.result)?);
        // SAFETY: a later Godot keeps the indices.
        let target = Target::Constructor(unsafe {
            interface_fn!(variant_get_ptr_constructor)(result.kind.sys(), index)
        }?);
        (parameters.len() <= MOST_PARAMETERS).then(|| Self {
            target,
            parameters,
            defaults: Vec::new(),
            is_vararg: false,
            result,
        })
    }

    /// Reads the member `name` of a `kind`, which has the type `result`.
    pub fn getter(kind: VariantType, name: &str, result: &str) -> Option<Self> {
        let (receiver, result, name) =
            (Passing::of_kind(kind)?, Passing::of(result)?, StringName::from(name));
        // SAFETY: the name outlives the call.
        let target = Target::Getter(receiver, unsafe {
            interface_fn!(variant_get_ptr_getter)(kind.sys(), name.string_sys())
        }?);
        Some(Self { target, parameters: Vec::new(), defaults: Vec::new(), is_vararg: false, result })
    }

    /// Makes the call if every argument is there and needs no conversion. A function ignores `receiver`.
    #[inline(always)]
    pub fn call(&self, receiver: &Value, arguments: &[Value]) -> Option<Value> {
        self.call_or(receiver, arguments, Some, || None)
    }

    /// Like [`call`](Self::call), without a copy of the result, which would stall the processor.
    #[inline(always)]
    pub fn call_or<T>(
        &self,
        receiver: &Value,
        arguments: &[Value],
        give: impl FnOnce(Value) -> T,
        otherwise: impl FnOnce() -> T,
    ) -> T {
        let mut spare = Spare::uninit();
        match self.receiver().map_or(Some(ptr::null()), |it| it.address_of(receiver, &mut spare)) {
            // SAFETY: that is a value of the receiver's type.
            Some(receiver) => unsafe { self.call_with(receiver, arguments, give, otherwise) },
            None => otherwise(),
        }
    }

    /// Like [`call`](Self::call), for a receiver that has been found to be plain.
    #[inline(always)]
    pub fn call_on_plain(&self, receiver: &Plain, arguments: &[Value]) -> Option<Value> {
        let fits = self.receiver().is_none_or(|passing| passing.kind == receiver.kind());
        // SAFETY: as in `call`.
        if fits { unsafe { self.call_with(receiver.address(), arguments, Some, || None) } } else { None }
    }

    #[inline(always)]
    fn receiver(&self) -> Option<Passing> {
        match self.target {
            Target::Method(receiver, _) => receiver,
            Target::Getter(receiver, _) => Some(receiver),
            Target::Function(_) | Target::Constructor(_) => None,
        }
    }

    /// Whether it can be called with so many arguments.
    #[inline(always)]
    pub fn takes(&self, count: usize) -> bool {
        let missing = self.parameters.len().checked_sub(count);
        missing.is_some_and(|missing| missing <= self.defaults.len()) && !self.is_vararg
    }

    #[inline(never)]
    unsafe fn call_with<T>(
        &self,
        receiver: Address,
        arguments: &[Value],
        give: impl FnOnce(Value) -> T,
        otherwise: impl FnOnce() -> T,
    ) -> T {
        if !self.takes(arguments.len()) {
            return otherwise();
        }
        let mut addresses = [MaybeUninit::uninit(); MOST_PARAMETERS];
        let mut spares = [const { Spare::uninit() }; MOST_PARAMETERS];
        let count = self.parameters.len();
        let mut values =
            arguments.iter().chain(&self.defaults[self.defaults.len() + arguments.len() - count..]);
        for ((passing, spare), address) in self.parameters.iter().zip(&mut spares).zip(&mut addresses) {
            match values.next().and_then(
                #[inline(always)]
                |value| passing.address_of(value, spare),
            ) {
                Some(found) => address.write(found),
                None => return otherwise(),
            };
        }
        // SAFETY: each parameter has the address of a value of its type, which outlives the call.
        unsafe { self.call_at(receiver, addresses.as_ptr().cast(), count as i32, give, otherwise) }
    }

    /// Calls a function, if the arguments have the number and the types of its parameters.
    pub fn call_with_variants(&self, arguments: &[Variant]) -> Option<Value> {
        let address = |(index, argument): (usize, &Variant)| match self.is_vararg {
            true => Some(argument.var_sys().cast()),
            false => self.parameters.get(index)?.address_in(argument),
        };
        let addresses: SmallVec<[Address; 4]> =
            arguments.iter().enumerate().map(address).collect::<Option<_>>()?;
        let is_complete = self.is_vararg || arguments.len() == self.parameters.len();
        if !is_complete || !matches!(self.target, Target::Function(_)) {
            return None;
        }
        // SAFETY: as in `call`. A function with `...` takes any number of variants.
        unsafe {
            self.call_at(ptr::null(), addresses.as_ptr(), addresses.len().try_into().ok()?, Some, || None)
        }
    }

    #[inline(always)]
    unsafe fn call_at<T>(
        &self,
        receiver: Address,
        arguments: *const Address,
        count: i32,
        give: impl FnOnce(Value) -> T,
        otherwise: impl FnOnce() -> T,
    ) -> T {
        let arguments = arguments.cast();
        // SAFETY: the caller vouches for the arguments, and a const method does not write to its receiver.
        self.result.result(
            #[inline(always)]
            move |result| unsafe {
                match self.target {
                    Target::Function(function) => function(result.cast(), arguments, count),
                    Target::Constructor(construct) => construct(result.cast(), arguments),
                    Target::Getter(_, get) => get(receiver.cast(), result.cast()),
                    Target::Method(_, method) => {
                        method(receiver.cast_mut().cast(), arguments, result.cast(), count)
                    }
                }
            },
            give,
            otherwise,
        )
    }
}

/// `left * right`, where that transforms `right` and so has its type.
#[inline]
pub(super) fn transform(left: &Plain, right: &Value) -> Option<Value> {
    use VariantType as T;
    let kind = match right {
        Value::Vector2(_) => T::VECTOR2,
        Value::Vector3(_) => T::VECTOR3,
        other => EngineValue::in_value(other)?.plain.as_ref()?.kind(),
    };
    if !matches!(left.kind(), T::BASIS | T::QUATERNION | T::TRANSFORM2D | T::TRANSFORM3D | T::PROJECTION) {
        return None;
    }
    let (passing, multiply) = (Passing::of_kind(kind)?, sys::GDEXTENSION_VARIANT_OP_MULTIPLY);
    // SAFETY: Godot gives null for a pair that it has no operator for.
    let evaluate = unsafe {
        interface_fn!(variant_get_ptr_operator_evaluator)(multiply, left.kind().sys(), kind.sys())
    }?;
    let mut spare = Spare::uninit();
    let right = passing.address_of(right, &mut spare)?;
    // SAFETY: the operands have the evaluator's types.
    passing.result(
        |result| unsafe { evaluate(left.address().cast(), right.cast(), result.cast()) },
        Some,
        || None,
    )
}
