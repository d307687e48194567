//! The calls with which a script could crash or hang Godot. Each waits until it is safe, or is refused.
//!
//! Godot goes on using an object after a GDScript of it, a signal or a notification returns. So an object is freed
//! or rebuilt at once only where nothing but Luny is on the stack.

use godot::classes::{ClassDb, Engine};
use godot::prelude::*;
use luny_core::engine::{EngineError, EngineResult, Objects, Tree};
use luny_core::{ObjectId, Text, Value};

use super::binds::Class;
use super::handles::{self, id_of};
use super::nodes::LiveNode;
use super::{GodotEngine, raw};

/// A call that passes a call on is followed this far. An array that holds itself could go on for ever.
const LONGEST_FORWARDING: u32 = 8;
/// The notifications that tell an object that it is made, freed, or enters or leaves the tree.
const GODOTS_OWN_NOTIFICATIONS: [i32; 5] = [0, 1, 3, 10, 11];

#[derive(Clone, Copy)]
pub(super) enum Hazard {
    Frees,
    QueuesItself,
    QueuesArgument,
    /// It takes away a script, or nodes, that may be in use.
    Rebuilds,
    /// It puts its argument below its receiver, or beside it.
    Adopts,
    Reparents,
    DropsReference,
    /// It sends the notification that is this argument.
    Notifies(usize),
    Forwards(Receivers, Message),
}

/// Whom a call is passed on to.
#[derive(Clone, Copy)]
pub(super) enum Receivers {
    Itself,
    ItselfLater,
    Subtree,
    /// The group that this argument names. The message follows it.
    Group(usize),
}

/// What follows the name of the member that is passed on.
#[derive(Clone, Copy)]
pub(super) enum Message {
    Arguments,
    ArgumentList,
    PropertyValue,
}

/// The class that has such a method, and what it does.
pub(super) fn hazard(method: &str) -> Option<(&'static str, Hazard)> {
    use {Hazard::*, Message::*, Receivers::*};
    Some(match method {
        "free" => ("Object", Frees),
        "queue_free" => ("Node", QueuesItself),
        "queue_delete" => ("SceneTree", QueuesArgument),
        "set_script" => ("Object", Rebuilds),
        "replace_by" => ("Node", Rebuilds),
        "unload_current_scene" => ("SceneTree", Rebuilds),
        "reload" => ("Script", Rebuilds),
        "add_child" | "add_sibling" => ("Node", Adopts),
        "reparent" => ("Node", Reparents),
        "unreference" => ("RefCounted", DropsReference),
        "notification" => ("Object", Notifies(0)),
        "propagate_notification" | "notify_thread_safe" | "notify_deferred_thread_group" => {
            ("Node", Notifies(0))
        }
        "notify_group" => ("SceneTree", Notifies(1)),
        "notify_group_flags" => ("SceneTree", Notifies(2)),
        "call" => ("Object", Forwards(Itself, Arguments)),
        "callv" => ("Object", Forwards(Itself, ArgumentList)),
        "set" | "set_indexed" => ("Object", Forwards(Itself, PropertyValue)),
        "call_deferred" => ("Object", Forwards(ItselfLater, Arguments)),
        "call_thread_safe" => ("Node", Forwards(Itself, Arguments)),
        "set_thread_safe" => ("Node", Forwards(Itself, PropertyValue)),
        "call_deferred_thread_group" => ("Node", Forwards(ItselfLater, Arguments)),
        "propagate_call" => ("Node", Forwards(Subtree, ArgumentList)),
        "call_group" => ("SceneTree", Forwards(Group(0), Arguments)),
        "call_group_flags" => ("SceneTree", Forwards(Group(1), Arguments)),
        "set_group" => ("SceneTree", Forwards(Group(0), PropertyValue)),
        "set_group_flags" => ("SceneTree", Forwards(Group(1), PropertyValue)),
        _ => return None,
    })
}

/// Whether some class's method of this name needs [`GodotEngine::guard_call`].
pub(super) fn is_hazardous(method: &str) -> bool {
    hazard(method).is_some()
}

fn is_script_property(path: &str) -> bool {
    path == "script" || path.ends_with(":script")
}

fn refuse<T>(message: String) -> Option<EngineResult<T>> {
    Some(Err(EngineError::new(message)))
}

impl GodotEngine {
    /// The outcome of a call that has been refused, put off or made in another way. `None` lets it go ahead.
    pub(super) fn guard_call(
        &self,
        id: ObjectId,
        (class, hazard): (Class, Hazard),
        method: &Text,
        arguments: &[Value],
    ) -> Option<EngineResult<Value>> {
        raw::object_pointer(id).filter(|object| class.includes(*object))?;
        let argument = arguments.first().and_then(Value::as_object);
        match hazard {
            Hazard::Frees => self.refuse_to_free(id).or_else(|| match self.nodes.get(id).is_some() {
                _ if self.is_at_rest() => None,
                true => Some(self.destroy(id).map(Value::from)),
                false => self.put_off(id, method, arguments),
            }),
            Hazard::QueuesItself => self.refuse_to_free(id),
            Hazard::QueuesArgument => self.refuse_to_free(argument?),
            Hazard::Rebuilds if **method == *"replace_by" && self.is_in_or_below(id, argument) => {
                refuse("a node cannot be replaced by itself or by a node above it".to_owned())
            }
            Hazard::Rebuilds if **method == *"replace_by" && id == id_of(&self.root) => {
                refuse("the root cannot be replaced".to_owned())
            }
            Hazard::Rebuilds if self.is_at_rest() => None,
            Hazard::Rebuilds => self.put_off(id, method, arguments),
            Hazard::Adopts if self.is_in_or_below(id, argument) => {
                refuse("a node cannot be put below itself".to_owned())
            }
            Hazard::Reparents if self.is_in_or_below(argument?, Some(id)) => {
                refuse("a node cannot be put below itself".to_owned())
            }
            Hazard::Adopts if self.may_be_dying(argument?) => {
                let (node, method, arguments) = (argument?, method.clone(), arguments.to_vec());
                self.change_later(move |engine| {
                    if raw::object_pointer(node).is_some() {
                        report(&method, engine.call(id, &method, &arguments));
                    }
                });
                Some(Ok(Value::Null))
            }
            Hazard::Adopts | Hazard::Reparents => None,
            Hazard::DropsReference => {
                refuse(format!("{} counts its own references", handles::describe(&handles::get(id)?)))
            }
            Hazard::Notifies(index) => {
                let what = arguments.get(index)?.as_number()? as i32;
                GODOTS_OWN_NOTIFICATIONS
                    .contains(&what)
                    .then(|| refuse(format!("only Godot can send the notification {what}")))?
            }
            Hazard::Forwards(..) if self.forwardings.get() >= LONGEST_FORWARDING => {
                refuse(format!("\"{method}\" passes a call on more than {LONGEST_FORWARDING} times"))
            }
            Hazard::Forwards(receivers, message) => self.forward_call(id, receivers, message, arguments),
        }
    }

    /// Like [`guard_call`](Self::guard_call), for writing a property.
    pub(super) fn guard_property(&self, id: ObjectId, path: &Text, value: &Value) -> Option<EngineResult> {
        if self.is_at_rest() || !is_script_property(path) {
            return None;
        }
        let (path, value) = (path.clone(), value.clone());
        self.change_later(move |engine| report(&path, engine.set_property(id, &path, &value)));
        Some(Ok(()))
    }

    /// Runs the last handlers of a behaviour below these nodes. Godot takes a node from its parent before it frees the
    /// children, and goes on to free it even if it has been given a new parent meanwhile.
    pub(super) fn while_ending(&self, above: [Option<ObjectId>; 2], handlers: impl FnOnce()) {
        let is_orphan =
            |id: &ObjectId| self.nodes.get(*id).is_some_and(|node| self.nodes.parent(node).is_none());
        let earlier = self.maybe_dying.borrow().len();
        self.maybe_dying.borrow_mut().extend(above.into_iter().flatten().filter(is_orphan));
        handlers();
        self.maybe_dying.borrow_mut().truncate(earlier);
    }

    /// A dying node further up has let go of its child by now, so any that has left the tree may be one.
    fn may_be_dying(&self, id: ObjectId) -> bool {
        let has_left =
            || raw::node(id).is_some_and(|node| node.get_parent().is_none() && node.is_node_ready());
        let known = self.maybe_dying.borrow();
        !known.is_empty() && (known.contains(&id) || has_left())
    }

    fn refuse_to_free(&self, id: ObjectId) -> Option<EngineResult<Value>> {
        if id == id_of(&self.root) {
            return refuse("the root cannot be freed; App.Quit() ends the game".to_owned());
        }
        let object = &self.nodes.get(id).is_none().then(|| handles::get::<Object>(id))??;
        let is_godots = || {
            let (engine, class) = (Engine::singleton(), StringName::from(&object.get_class()));
            let is_singleton =
                |name: &GString| engine.get_singleton(&StringName::from(name)).as_ref() == Some(object);
            // A tree's items are the only objects that Godot makes for a game to free.
            !ClassDb::singleton().can_instantiate(&class) && class != "TreeItem"
                || id_of(object) == id_of(&self.tree)
                || engine.get_singleton_list().as_slice().iter().any(is_singleton)
        };
        if object.is_ref_counted() {
            return refuse(format!("{} frees itself", handles::describe(object)));
        }
        is_godots()
            .then(|| refuse(format!("{} belongs to Godot and cannot be freed", handles::describe(object))))?
    }

    fn is_in_or_below(&self, node: ObjectId, top: Option<ObjectId>) -> bool {
        let mut ancestry = std::iter::successors(self.nodes.get(node), |node| self.nodes.parent(*node));
        ancestry.any(|node| Some(node.id()) == top)
    }

    fn put_off(&self, id: ObjectId, method: &Text, arguments: &[Value]) -> Option<EngineResult<Value>> {
        // A wrong argument is reported now, while the script's line is known.
        let description = self.reflection.describe(&handles::get(id)?);
        if let Err(error) = self.reflection.arguments(&description, id, method, arguments) {
            return Some(Err(error));
        }
        let (method, arguments) = (method.clone(), arguments.to_vec());
        self.change_later(move |engine| report(&method, engine.call(id, &method, &arguments)));
        Some(Ok(Value::Null))
    }

    /// Makes the calls that Godot would pass on, where they need Luny's checks.
    fn forward_call(
        &self,
        id: ObjectId,
        receivers: Receivers,
        message: Message,
        arguments: &[Value],
    ) -> Option<EngineResult<Value>> {
        let start = if let Receivers::Group(index) = receivers { index + 1 } else { 0 };
        let [Value::Text(member), rest @ ..] = arguments.get(start..)? else { return None };
        let passed = match (message, rest) {
            (Message::ArgumentList, [Value::List(items), ..]) => items.to_vec(),
            (Message::ArgumentList, [Value::Foreign(array), ..]) => array.items(),
            (Message::ArgumentList, [_, ..]) | (Message::PropertyValue, [] | [_, _, ..]) => return None,
            _ => rest.to_vec(),
        };
        let needs_checks = match (message, receivers) {
            (Message::PropertyValue, _) => {
                is_script_property(member) || self.is_transform_property(id, member)
            }
            (_, Receivers::Itself) => true,
            _ => is_hazardous(member),
        };
        let targets = match (receivers, member.as_str()) {
            _ if !needs_checks => return None,
            (Receivers::ItselfLater, "free" | "queue_free") => return self.refuse_to_free(id),
            (Receivers::ItselfLater, _) => return self.put_off(id, member, &passed),
            (Receivers::Itself, _) | (Receivers::Subtree, "free") => vec![id],
            (Receivers::Subtree, _) => self.nodes.subtree(self.nodes.get(id)?).map(LiveNode::id).collect(),
            (Receivers::Group(index), _) => {
                let (Value::Text(group), mut members) = (&arguments[index], Vec::new()) else { return None };
                self.nodes.group_members(group, &mut members);
                members
            }
        };
        let pass_on = |target: ObjectId| match (message, receivers) {
            (Message::PropertyValue, _) => self.set_property(target, member, &passed[0]).map(Value::from),
            (_, Receivers::Itself) => self.call(target, member, &passed),
            // A flag may ask for the call to wait, which a destruction does.
            (_, Receivers::Group(1)) if **member == *"free" => self.destroy(target).map(Value::from),
            // Godot leaves out those that lack the method.
            _ if !handles::get::<Node>(target).is_some_and(|node| node.has_method(handles::name(member))) => {
                Ok(Value::Null)
            }
            _ => self.call(target, member, &passed).map(|_| Value::Null),
        };
        self.forwardings.set(self.forwardings.get() + 1);
        let outcome = targets.into_iter().try_fold(Value::Null, |_, target| pass_on(target));
        self.forwardings.set(self.forwardings.get() - 1);
        Some(outcome)
    }
}

fn report<T>(member: &str, outcome: EngineResult<T>) {
    if let Err(error) = outcome {
        tracing::error!("\"{member}\" had to wait, and then failed: {error}");
    }
}
