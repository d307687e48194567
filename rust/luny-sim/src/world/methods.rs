//! The methods that a test defines, and the few of Godot's that every node has.

use luny_core::engine::{EngineResult, Objects, Physics, Tree};
use luny_core::{ObjectId, Value};
use luny_script::Control;

use super::node_data::named;
use super::{World, refuse};
use crate::Node;

/// The result of a method that returns nothing.
fn done(work: impl FnOnce()) -> Value {
    work();
    Value::Null
}

impl World {
    pub(super) fn call_if_defined(&self, node: ObjectId, method: &str, arguments: &[Value]) -> Option<Value> {
        let body = self.read(node, |data| named(&data.methods, method).cloned())??;
        let node = Node::new(self.this.upgrade()?, node);
        Some(self.closed(|| body(&node, arguments)))
    }

    pub(super) fn call_built_in(
        &self,
        node: ObjectId,
        method: &str,
        arguments: &[Value],
    ) -> EngineResult<Value> {
        use Value::{Object, Text};
        Ok(match (method, arguments) {
            ("duplicate", []) => {
                self.blueprint_of(node).map(|copy| self.instantiate(&copy)).transpose()?.into()
            }
            ("get_node", [Text(path)]) => self.node_at(Some(node), path).into(),
            ("get_parent", []) => self.read(node, |data| data.parent).flatten().into(),
            ("get_child_count", []) => self.read(node, |data| data.children.len() as f64).into(),
            ("is_inside_tree", []) => self.is(node, |data| data.is_in_tree).into(),
            ("is_in_group", [Text(group)]) => self.is_in_group(node, group).into(),
            ("get", [Text(property)]) => self.read_property(node, property).ok().into(),
            ("free", []) => done(|| self.free(node)),
            ("queue_free", []) => done(|| self.queue_free(node)),
            ("add_child", [Object(child)]) => self.add_child(node, *child)?.into(),
            ("remove_child", [Object(child)]) if self.is(*child, |data| data.parent == Some(node)) => {
                self.remove_from_parent(*child)?.into()
            }
            ("reparent", [Object(parent)]) => self.reparent_in_place(node, *parent)?.into(),
            ("add_to_group" | "remove_from_group", [Text(group)]) => {
                done(|| self.nodes.borrow_mut().set_in_group(node, group, method == "add_to_group"))
            }
            ("emit_signal", [Text(signal), arguments @ ..]) => {
                self.emit_signal(node, signal, arguments)?.into()
            }
            ("set", [Text(property), value]) => self.write_property(node, property, value)?.into(),
            ("move_and_slide", []) => {
                self.slide(node);
                (self.is_on_floor(node)? || self.is_on_wall(node)?).into()
            }
            ("show" | "hide", []) => self.write_property(node, "visible", &(method == "show").into())?.into(),
            _ if self.is(node, |data| data.behaviour.is_some()) => {
                self.call_behaviour(node, method, arguments)?
            }
            _ => return self.no_such_method(node, method),
        })
    }

    fn reparent_in_place(&self, node: ObjectId, parent: ObjectId) -> EngineResult {
        let pose = self.pose_under(node, parent);
        self.remove_from_parent(node)?;
        self.add_child(parent, node)?;
        self.write(node, |data| data.pose = pose.unwrap_or(data.pose));
        Ok(())
    }

    fn call_behaviour(&self, node: ObjectId, method: &str, arguments: &[Value]) -> EngineResult<Value> {
        use Value::Text;
        let control = match method {
            "start_coroutine" => Some(Control::Start),
            "stop_coroutine" => Some(Control::Stop),
            "pause_coroutine" => Some(Control::Pause),
            "resume_coroutine" => Some(Control::Resume),
            _ => None,
        };
        let handle = || self.handle(node).ok_or_else(|| "the behaviour has not entered the game".to_owned());
        let outcome = match (method, arguments, control) {
            ("get_var", [Text(name)], _) => Ok(self.variable(node, name)),
            ("set_var", [Text(name), value], _) => self
                .set_variable(node, name, value.clone())
                .map(Value::from)
                .map_err(|error| error.to_string()),
            ("send", [Text(event), value @ ..], _) if value.len() <= 1 => {
                handle().map(|handle| done(|| handle.send(event, value.first().cloned().into())))
            }
            ("get_state", [Text(machine)], _) => {
                handle().and_then(|handle| handle.state(machine)).map(Value::from)
            }
            (_, [Text(name)], Some(control)) => {
                handle().and_then(|handle| handle.control(name, control)).map(Value::from)
            }
            _ => return self.no_such_method(node, method),
        };
        // In Godot these methods report a mistake themselves, and their caller goes on.
        Ok(outcome.inspect_err(|error| tracing::error!("{error}")).unwrap_or_default())
    }

    fn no_such_method(&self, node: ObjectId, method: &str) -> EngineResult<Value> {
        refuse(format!("{} has no method \"{method}\" that takes these arguments", self.describe(node)))
    }
}
