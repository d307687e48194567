//! The way to the rest of Godot: properties, methods, signals and singletons.

use std::ops::Deref;

use luny_core::{ObjectId, Text, Value};
use luny_script::registry::{BlockKind, Typed};
use luny_script::{
    Access, Action, Declaration, Effects, Expr, Fault, FromValue, Name, Origin, Outcome, Place, Role, Run,
    ShortCut, Span, Statement, Task, Trigger, Values, blocks, converts, kinds, namespace,
};

use crate::lists;
use crate::uses;

namespace! {
    "Objects":
    /// The host's own signals.
    Signal => "Signal.Define(\"hit\")";
    /// Godot's singletons, autoloads and constants.
    Godot => "Godot[\"ProjectSettings\"]";
    /// The visible area.
    Screen => "Screen.Size";
}

/// A method call, which serves as an action or as a value.
#[derive(Clone)]
pub struct MethodCall(Expr);

impl Typed for MethodCall {
    const KIND: &'static BlockKind = &BlockKind {
        id: std::any::TypeId::of::<Self>(),
        name: "MethodCall",
        description: "a call",
        form: "",
    };

    fn at(self, span: Span) -> Self {
        Self(self.0.at(span))
    }

    fn named(self, name: &'static str) -> Self {
        Self(self.0.named(name))
    }
}

converts!(MethodCall => Action [Statement], |call| {
    Action::evaluate(call.0.clone()).at(call.0.span())
});
converts!(MethodCall => Expr, |call| call.0);
// Most methods return nothing, and that is no failure.
converts!(MethodCall => Task, |call| {
    Expr::of([call.0.clone()], |_, result: Value| Ok(result != Value::Bool(false))).at(call.0.span()).into()
});

luny_script::rust_operators!(MethodCall, &MethodCall);

impl MethodCall {
    /// Lets any value serve as an action too.
    pub fn of(call: Expr) -> Self {
        Self(call)
    }
}

impl Deref for MethodCall {
    type Target = Expr;

    fn deref(&self) -> &Expr {
        &self.0
    }
}

/// `Signal.Define`: an action in a handler, and at the top level a declaration that a live edit or a new host gets too.
#[derive(Clone)]
pub struct SignalDefinition {
    name: Expr,
    parameters: Vec<Name>,
    action: Action,
}

kinds!(SignalDefinition: "an action");
converts!(SignalDefinition => Declaration [Statement], |definition| Declaration::new(move |linker| {
    linker.signal(&definition.name, &definition.parameters);
    for trigger in [Trigger::Start, Trigger::Connect] {
        linker.declare(&Declaration::handler(trigger, &definition.action));
    }
}));
converts!(SignalDefinition => Action [Task], |definition| definition.action);

blocks! {
    "Objects":
    impl MemberBlocks for Expr {
        /// An object's property, read or written, also by a path such as `"position:x"`. Also reads an item of a
        /// list, counted from 0, or a member of any other Godot value.
        "[]" fn get(&self, key: Expr) -> Place {
            let (written, (of_read, of_write)) = (key.clone(), uses::of_index(self, &key));
            let read = move |owner: Expr| of_read(Expr::folding([owner.only_read(), key.clone()], #[inline(always)] |run, (owner, key)| read_member(run, &owner, &key)).with_short_cut(ShortCut::Item));
            Place::new(self, read, move |owner, value| of_write(value.clone(), Action::of([owner, written.clone(), value], #[inline(always)] |run, (owner, key, value)| write_member(run, &owner, &key, value)).with_short_cut(ShortCut::SetItem)))
        }
        /// Calls any method, GDScript's too, as an action or for its result. As a task it fails if it returns false.
        "Call" fn call(&self, method: Expr, arguments: Values) -> MethodCall {
            let call = Expr::variadic(Effects::Any, [self.clone(), method.clone()], arguments.0.clone(), |_| {
                |run, (owner, method): (Owner, Text), arguments| call_method(run, &owner, &method, arguments)
            });
            MethodCall(uses::of_call(call, self, method, arguments.0).at(Span::caller()))
        }
        /// Emits any of the object's signals.
        "Emit" fn emit(&self, signal: Expr, arguments: Values) -> Action {
            Action::evaluate(Expr::variadic(Effects::Any, [self.clone(), signal.clone()], arguments.0, |_| {
                |run, (object, signal): (Option<ObjectId>, Text), arguments| {
                    object.map_or(Ok(()), |object| run.engine().emit_signal(object, &signal, arguments))?;
                    Ok(Value::Null)
                }
            }))
            .using(Role::Member(Access::Signal, self.origin()), &signal)
        }
    }

    impl SignalBlocks for Signal {
        /// Adds a signal to the host, unless it has one of that name.
        "Define" fn define(&self, name: Expr) -> SignalDefinition {
            let action = Action::of([name.clone()], |run, name: Text| {
                run.host().inspect(|host| run.engine().define_signal(*host, &name));
                Ok(())
            });
            SignalDefinition { action: action.using(Role::DefinesSignal, &name), name, parameters: Vec::new() }
        }
    }

    impl SignalDefinitionBlocks for SignalDefinition {
        /// Names the next argument of the signal, for the Signals dock and the functions that it writes.
        "Arg" fn arg(&self, name: Name) -> SignalDefinition {
            SignalDefinition { parameters: [&self.parameters[..], &[name]].concat(), ..self.clone() }
        }
    }

    impl GodotBlocks for Godot {
        /// The singleton or autoload of that name.
        "[]" fn get(&self, name: Expr) -> Expr {
            let origin = Origin::Singleton(name.origin().into());
            Expr::query([name], |run, name: Text| Ok(run.engine().singleton(&name)?)).with_origin(origin)
        }
        /// One of Godot's constants, such as `"Input.MOUSE_MODE_CAPTURED"`.
        "Constant" fn constant(&self, name: Expr) -> Expr {
            Expr::of([name], |run, name: Text| Ok(run.engine().constant(&name)?))
        }
    }

    impl ScreenBlocks for Screen {
        /// The width and height of the visible area.
        "Size" fn size(&self) -> Expr { Expr::query([], |run, ()| Ok(run.engine().screen_size())) }
    }
}

/// What has members or items.
#[derive(Clone)]
#[repr(u64)]
enum Owner {
    Object(ObjectId),
    Other(Value),
}

/// The name of a member, or the number of an item.
#[derive(Clone)]
#[repr(u64)]
enum Key {
    Name(Text),
    Index(f64),
    Other(Value),
}

impl FromValue for Owner {
    #[inline(always)]
    fn from_usual(value: &Value) -> Option<Self> {
        if let Value::Object(object) = value { Some(Self::Object(*object)) } else { None }
    }

    fn from_value(value: &Value) -> Outcome<Self> {
        Ok(Self::from_usual(value).unwrap_or_else(|| Self::Other(value.clone())))
    }
}

impl Owner {
    /// A reference-counted object is among the other values, which keeps it alive.
    #[inline(always)]
    fn object(&self) -> Option<ObjectId> {
        match self {
            Self::Object(object) => Some(*object),
            Self::Other(value) => value.as_object(),
        }
    }

    fn to_value(&self) -> Value {
        match self {
            Self::Object(object) => (*object).into(),
            Self::Other(value) => value.clone(),
        }
    }
}

impl FromValue for Key {
    #[inline(always)]
    fn from_usual(value: &Value) -> Option<Self> {
        value.as_number().map(Self::Index)
    }

    fn from_value(value: &Value) -> Outcome<Self> {
        Ok(match value {
            Value::Text(name) => Self::Name(name.clone()),
            _ => Self::from_usual(value).unwrap_or_else(|| Self::Other(value.clone())),
        })
    }
}

impl Key {
    #[inline(always)]
    fn name(&self) -> Outcome<&Text> {
        if let Self::Name(name) = self {
            Ok(name)
        } else {
            Err(Fault::expected("a string", &self.to_value()))
        }
    }

    fn to_value(&self) -> Value {
        match self {
            Self::Name(name) => name.clone().into(),
            Self::Index(index) => (*index).into(),
            Self::Other(value) => value.clone(),
        }
    }
}

#[inline(always)]
fn read_member(run: Option<&Run>, owner: &Owner, key: &Key) -> Outcome<Value> {
    match (owner.object().zip(run), owner, key) {
        (Some((object, run)), ..) => Ok(run.engine().property(object, key.name()?)?),
        (None, Owner::Other(Value::List(items)), Key::Index(index)) => lists::item(items, *index),
        (None, Owner::Other(whole @ Value::Map(_)), _) => lists::get(whole, &key.to_value(), false),
        _ => read_part(run, owner.to_value(), key.to_value()),
    }
}

#[inline(never)]
fn read_part(run: Option<&Run>, owner: Value, key: Value) -> Outcome<Value> {
    // What needs no engine can be folded.
    let position = |count: usize| {
        let index = key.as_number()?.trunc();
        let index = if index < 0.0 { index + count as f64 } else { index };
        (0.0..count as f64).contains(&index).then_some(index as usize)
    };
    let no_index =
        |count| Fault::new(format!("{} has no index {key:?} among its {count} parts", owner.type_name()));
    let component = |names: &str, parts: &[f32]| {
        let Value::Text(name) = &key else {
            return position(parts.len())
                .map(|index| parts[index].into())
                .ok_or_else(|| no_index(parts.len()));
        };
        let part = names.split(' ').zip(parts).find(|(other, _)| *other == name.as_str());
        let missing =
            || Fault::new(format!("{} has no member \"{name}\"; it has {names}", owner.type_name()));
        part.map(|(_, part)| Value::from(*part)).ok_or_else(missing)
    };
    match &owner {
        Value::Null => Ok(Value::Null),
        Value::List(_) | Value::Map(_) => lists::get(&owner, &key, false),
        Value::Foreign(value) => {
            Ok(run
                .map_or_else(|| value.member(&key), |run| run.engine().part_of_value(&owner, &key, false))?)
        }
        Value::Vector2(vector) => component("x y", &vector.to_array()),
        Value::Vector3(vector) => component("x y z", &vector.to_array()),
        Value::Color(colour) => component("r g b a", &colour.0),
        Value::Text(text) if key.as_number().is_some() => {
            run.map_or(Ok(()), |run| run.spend_bytes(text.len()))?;
            let count = text.chars().count();
            let character = position(count).and_then(|index| text.chars().nth(index));
            character.map(|character| character.to_string().into()).ok_or_else(|| no_index(count))
        }
        other => Err(Fault::expected("an object or a list", other)),
    }
}

#[inline(always)]
fn write_member(run: &Run, owner: &Owner, key: &Key, value: Value) -> Outcome {
    if let Some(object) = owner.object() {
        return Ok(run.engine().set_property(object, key.name()?, &value)?);
    }
    write_part(run, owner, key, [value])
}

/// The array is a copy, which leaves the usual way's value where it is.
#[inline(never)]
fn write_part(run: &Run, owner: &Owner, key: &Key, [value]: [Value; 1]) -> Outcome {
    let whole = owner.to_value();
    if matches!(whole, Value::Null) || whole.count().is_some() {
        return changed_copy(run, &whole, &key.to_value(), value).map(drop);
    }
    Err(Fault::new(format!(
        "this changes only a copy of {}; keep that in a `let` first, or use a path like \"position:x\"",
        whole.type_name()
    )))
}

/// Writes a part of what is no object. Gives the changed copy, unless `whole` is a reference.
#[inline(always)]
fn changed_copy(run: &Run, whole: &Value, key: &Value, part: Value) -> Outcome<Option<Value>> {
    match whole {
        Value::Null => Ok(None),
        Value::List(_) | Value::Map(_) => lists::set(whole, key, part).map(|()| None),
        _ => Ok(run.engine().set_part_of_value(whole, key, &part)?),
    }
}

/// `place[key]`. Writing to a part of a plain value, such as a vector, writes the whole back.
pub fn item_of_place(place: &Place, key: impl Into<Expr>) -> Place {
    let key = key.into();
    let written = key.clone();
    let put = move |whole, part| {
        Expr::native(Effects::Any, [whole, written.clone(), part], |_| {
            |run, (whole, key, part): (Value, Value, Value)| match whole.as_object() {
                Some(object) => {
                    Ok(run.engine().set_property(object, &Text::from_value(&key)?, &part).map(|()| None)?)
                }
                None => changed_copy(run, &whole, &key, part),
            }
        })
        .with_short_cut(ShortCut::SetItem)
    };
    place.inner(move |whole| (*whole.get(&key)).clone(), put)
}

#[inline(always)]
fn call_method(run: &Run, owner: &Owner, method: &Text, arguments: &[Value]) -> Outcome<Value> {
    if let Some(object) = owner.object() {
        return Ok(run.engine().call(object, method, arguments)?);
    }
    call_value(run, owner, method, arguments)
}

#[inline(never)]
fn call_value(run: &Run, owner: &Owner, method: &Text, arguments: &[Value]) -> Outcome<Value> {
    match owner.to_value() {
        Value::Null => Ok(Value::Null),
        Value::Foreign(value) => Ok(value.call(method, arguments)?),
        whole @ (Value::List(_) | Value::Map(_)) => {
            let method =
                lists::Method::named(method).ok_or_else(|| lists::Method::unknown(&whole, method))?;
            lists::call(run, method, &whole, arguments)
        }
        other => Err(Fault::expected("an object", &other)),
    }
}
