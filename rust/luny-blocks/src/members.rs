//! The way to the rest of Godot: properties, methods, signals and singletons.

use std::ops::Deref;

use luny_core::{ObjectId, Text, Value};
use luny_script::registry::Typed;
use luny_script::{
    Action, Declaration, Expr, Fault, FromValue, Name, Operand, Outcome, Place, Run, Span, Statement, Task,
    Trigger, Values, blocks, converts, kinds, namespace,
};
use smallvec::SmallVec;

use crate::lists;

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

/// The variables of another object's behaviours.
#[derive(Clone)]
pub struct ObjectVariables(Expr);

kinds! {
    MethodCall: "a method call",
    ObjectVariables: "an object's variables without a name" => "Other.Var[\"hp\"]",
}

converts!(MethodCall => Action [Statement], |call| {
    Action::of([call.0.clone()], |_, _: Value| Ok(())).at(call.0.span())
});
converts!(MethodCall => Expr, |call| call.0);
// Most methods return nothing, and that is no failure.
converts!(MethodCall => Task, |call| {
    Expr::of([call.0.clone()], |_, result: Value| Ok(result != Value::Bool(false))).at(call.0.span()).into()
});

luny_script::rust_operators!(MethodCall, &MethodCall);

impl Deref for MethodCall {
    type Target = Expr;

    fn deref(&self) -> &Expr {
        &self.0
    }
}

/// `Signal.Define`: an action in a handler, and at the top level a declaration that a live edit or a new host gets too.
#[derive(Clone)]
pub struct SignalDefinition(Action);

kinds!(SignalDefinition: "an action");
converts!(SignalDefinition => Declaration [Statement], |SignalDefinition(define)| Declaration::new(move |linker| {
    for trigger in [Trigger::Start, Trigger::Connect] {
        linker.declare(&Declaration::handler(trigger, &define));
    }
}));
converts!(SignalDefinition => Action [Task], |definition| definition.0);

blocks! {
    "Objects":
    impl MemberBlocks for Expr {
        /// An object's property, read or written, also by a path such as `"position:x"`. Also reads an item of a
        /// list, counted from 0, or a member of any other Godot value.
        "[]" fn get(&self, key: Expr) -> Place {
            let written = key.clone();
            let read = move |owner| Expr::folding([owner, key.clone()], read_member);
            Place::new(self, read, move |owner, value| Action::of([owner, written.clone(), value], write_member))
        }
        /// Calls any method, GDScript's too, as an action or for its result. As a task it fails if it returns false.
        "Call" fn call(&self, method: Expr, arguments: Values) -> MethodCall {
            let owner = self.clone();
            let call = Expr::linked(move |linker| {
                let (owner, method) = (linker.operand::<Value>(&owner), linker.operand::<Text>(&method));
                let arguments = linker.operands(&arguments.0);
                move |run| call_method(run, &owner.get(run)?, &method.get(run)?, &all(run, &arguments)?)
            });
            MethodCall(call.at(Span::caller()))
        }
        /// Emits any of the object's signals.
        "Emit" fn emit(&self, signal: Expr, arguments: Values) -> Action {
            let object = self.clone();
            Action::linked(move |linker| {
                let (object, signal) = (linker.operand::<Option<ObjectId>>(&object), linker.operand(&signal));
                let arguments = linker.operands(&arguments.0);
                move |run| {
                    let Some(object) = object.get(run)? else { return Ok(()) };
                    Ok(run.engine().emit_signal(object, &signal.get(run)?, &all(run, &arguments)?)?)
                }
            })
        }
        /// The variables of the object's behaviours.
        "Var" fn var(&self) -> ObjectVariables { ObjectVariables(self.clone()) }
    }

    impl ObjectVariableBlocks for ObjectVariables {
        /// Reads the variable from the first behaviour that has it, and writes it in all that have it.
        "[]" fn get(&self, name: Name) -> Place {
            let (name, written) = (Expr::from(name.as_str()), Expr::from(name.as_str()));
            let read = move |owner| {
                Expr::of([owner, name.clone()], |run, (owner, name): (Option<ObjectId>, Text)| {
                    Ok(owner.map(|owner| run.variable_of(owner, &name)))
                })
            };
            Place::new(&self.0, read, move |owner, value| {
                Action::of([owner, written.clone(), value], |run, (owner, name, value): (Option<ObjectId>, Text, Value)| {
                    owner.map_or(Ok(()), |owner| run.set_variable_of(owner, &name, value))
                })
            })
        }
    }

    impl SignalBlocks for Signal {
        /// Adds a signal to the host, unless it has one of that name.
        "Define" fn define(&self, name: Expr) -> SignalDefinition {
            SignalDefinition(Action::of([name], |run, name: Text| {
                run.host().inspect(|host| run.engine().define_signal(*host, &name));
                Ok(())
            }))
        }
    }

    impl GodotBlocks for Godot {
        /// The singleton or autoload of that name.
        "[]" fn get(&self, name: Expr) -> Expr {
            Expr::of([name], |run, name: Text| Ok(run.engine().singleton(&name)?))
        }
        /// One of Godot's constants, such as `"Input.MOUSE_MODE_CAPTURED"`.
        "Constant" fn constant(&self, name: Expr) -> Expr {
            Expr::of([name], |run, name: Text| Ok(run.engine().constant(&name)?))
        }
    }

    impl ScreenBlocks for Screen {
        /// The width and height of the visible area.
        "Size" fn size(&self) -> Expr { Expr::of([], |run, ()| Ok(run.engine().screen_size())) }
    }
}

fn all(run: &Run, arguments: &[Operand<Value>]) -> Outcome<SmallVec<[Value; 4]>> {
    arguments.iter().map(|argument| argument.get(run)).collect()
}

fn read_member(run: Option<&Run>, (owner, key): (Value, Value)) -> Outcome<Value> {
    if let Some((object, run)) = owner.as_object().zip(run) {
        return Ok(run.engine().property(object, &Text::from_value(&key)?)?);
    }
    let component = |names: &str, parts: &[f32]| {
        let name = Text::from_value(&key)?;
        let part = names.split(' ').zip(parts).find(|(other, _)| *other == name.as_str());
        let missing =
            || Fault::new(format!("{} has no member \"{name}\"; it has {names}", owner.type_name()));
        part.map(|(_, part)| Value::from(*part)).ok_or_else(missing)
    };
    match &owner {
        Value::Null => Ok(Value::Null),
        Value::List(items) => lists::item(items, f64::from_value(&key)?),
        Value::Foreign(value) => Ok(value.member(&key)?),
        Value::Vector2(vector) => component("x y", &vector.to_array()),
        Value::Vector3(vector) => component("x y z", &vector.to_array()),
        Value::Color(colour) => component("r g b a", &colour.0),
        other => Err(Fault::expected("an object or a list", other)),
    }
}

fn write_member(run: &Run, (owner, key, value): (Value, Value, Value)) -> Outcome {
    match (owner.as_object(), &owner) {
        (Some(object), _) => Ok(run.engine().set_property(object, &Text::from_value(&key)?, &value)?),
        (None, Value::Null) => Ok(()),
        (None, Value::List(_)) => Err(Fault::new("a list cannot be changed; assign a new one")),
        (None, other) => Err(Fault::new(format!(
            "only an object's properties can be written, and this is {}; for a part of one use a path like \"position:x\"",
            other.type_name()
        ))),
    }
}

fn call_method(run: &Run, owner: &Value, method: &Text, arguments: &[Value]) -> Outcome<Value> {
    match (owner.as_object(), owner) {
        (Some(object), _) => Ok(run.engine().call(object, method, arguments)?),
        (None, Value::Null) => Ok(Value::Null),
        (None, Value::Foreign(value)) => Ok(value.call(method, arguments)?),
        (None, other) => Err(Fault::expected("an object", other)),
    }
}
