use std::any::Any;
use std::rc::Rc;

use super::{ChangeLog, EngineResult, HostId};
use crate::{ObjectId, Text, Value};

/// Whether an object is still there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Presence {
    /// It exists.
    Alive,
    /// It will be freed at the end of the frame, alone or with an ancestor that Luny destroyed.
    Doomed,
    /// It has been freed.
    Gone,
}

/// Keeps a signal connected until it is dropped.
pub type Connection = Box<dyn Any>;

/// Properties, methods and signals of any object.
pub trait Objects {
    /// Whether `object` is still there.
    fn presence(&self, object: ObjectId) -> Presence;

    /// Where the engine notes what changes groups and positions.
    fn change_log(&self) -> &ChangeLog;

    /// Reads a property. `name` may be a path such as `position:x`. A missing property is an error.
    fn property(&self, object: ObjectId, name: &Text) -> EngineResult<Value>;

    /// Writes a property. A missing property, a value of the wrong type and a NaN or an infinity
    /// are errors. A whole number reaches an integer property as an integer.
    fn set_property(&self, object: ObjectId, name: &Text, value: &Value) -> EngineResult;

    /// Calls a method. A missing method and wrong arguments are errors.
    fn call(&self, object: ObjectId, method: &Text, arguments: &[Value]) -> EngineResult<Value>;

    /// A short cut for [`property`](Self::property), which an engine may offer where there can be no error. Returns
    /// whether it has put the value into `result`, which is null. If not, nothing has happened.
    fn try_property(&self, _object: ObjectId, _name: &Text, _result: &mut Value) -> bool {
        false
    }

    /// Such a short cut for [`set_property`](Self::set_property).
    fn try_set_property(&self, _object: ObjectId, _name: &Text, _value: &Value) -> bool {
        false
    }

    /// Such a short cut for [`call`](Self::call).
    fn try_call(&self, _object: ObjectId, _method: &Text, _arguments: &[Value], _result: &mut Value) -> bool {
        false
    }

    /// Whether the object or its engine-side script has a property, a method or a signal of that name.
    fn has_member(&self, object: ObjectId, name: &Text) -> bool;

    /// Emits a signal. A missing signal is an error.
    fn emit_signal(&self, object: ObjectId, signal: &Text, arguments: &[Value]) -> EngineResult;

    /// Adds a signal to an object, unless it has one of that name.
    fn define_signal(&self, object: ObjectId, signal: &Text);

    /// Has `listener` called on the main thread with the arguments of each emission.
    /// A missing signal is an error.
    #[expect(clippy::type_complexity, reason = "an alias would hide the one thing to know")]
    fn connect(
        &self,
        object: ObjectId,
        signal: &Text,
        listener: Rc<dyn Fn(&[Value])>,
    ) -> EngineResult<Connection>;

    /// An engine singleton or an autoload.
    fn singleton(&self, name: &Text) -> EngineResult<Value>;

    /// A constant such as `Input.MOUSE_MODE_CAPTURED`.
    fn constant(&self, name: &Text) -> EngineResult<Value>;
}

/// The events in the life of a behaviour, in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Lifecycle {
    /// Once, when its host is ready.
    Awake,
    /// Whenever it becomes active.
    Enabled,
    /// Once, just before its first Heartbeat or Update.
    Ready,
    /// Every physics step.
    Heartbeat,
    /// Every frame.
    Update,
    /// Every frame, after everything has updated.
    LateUpdate,
    /// Whenever it stops being active.
    Disabled,
    /// Once, however it ends.
    Destroyed,
}

impl Lifecycle {
    /// All of them, in order.
    pub const ALL: [Self; 8] = [
        Self::Awake,
        Self::Enabled,
        Self::Ready,
        Self::Heartbeat,
        Self::Update,
        Self::LateUpdate,
        Self::Disabled,
        Self::Destroyed,
    ];
}

/// What the runner tells the engine's behaviour nodes.
pub trait Behaviours {
    /// Calls the engine-side script of a behaviour that asked for `event`, after its Luny handlers.
    fn call_hook(&self, behaviour: HostId, event: Lifecycle, delta: f64);

    /// The script ran `Event.Emit`.
    fn emitted(&self, behaviour: HostId, event: &Text, value: &Value);

    /// A state machine changed state. `from` is empty when it enters its first state.
    fn state_changed(&self, behaviour: HostId, machine: &Text, from: &str, to: &str);

    /// A script failed at run time. The message has been logged already.
    fn script_error(&self, message: &str);

    /// Reads a variable of a behaviour under `host` that the runner has not been given yet.
    fn dormant_variable(&self, host: ObjectId, name: &Text) -> Option<Value>;

    /// The variables of the behaviours under `host` that the runner has not been given yet, unless one of them has
    /// `name`. `None` also if none of them has a script that builds.
    fn dormant_variables_besides(&self, host: ObjectId, name: &Text) -> Option<Vec<String>>;

    /// Overrides a variable in the behaviours under `host` that the runner has not been given yet.
    /// Returns whether there are any.
    fn set_dormant_variable(&self, host: ObjectId, name: &Text, value: &Value) -> bool;
}
