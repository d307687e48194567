//! The way to the rest of Godot: properties, methods, signals and singletons.

mod access;

use std::ops::Deref;

pub use access::item_of_place;
use access::{call_of, read_of, write_of};
use luny_core::{ObjectId, Text, Value};
use luny_script::registry::{BlockKind, Typed};
use luny_script::{
    Access, Action, Declaration, Effects, Expr, Name, Origin, Place, Role, Span, Statement, Task, Trigger,
    Values, blocks, converts, kinds, namespace,
};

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
            let read = move |owner: Expr| of_read(read_of(&owner, &key));
            Place::new(self, read, move |owner, value| of_write(value.clone(), write_of(owner, &written, value)))
        }
        /// Calls any method of an object, GDScript's too, as an action or for its result. As a task it fails if it returns false.
        "Call" fn call(&self, method: Expr, arguments: Values) -> MethodCall {
            let call = call_of(self, &method, arguments.0.clone());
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
