use std::fmt;
use std::rc::Rc;

use luny_core::engine::{Objects, Presence, Space, Target, Transforms, Tree};
use luny_core::{ObjectId, Point, Value, Vec2, Vec3};
use luny_script::Behaviour;

use crate::Blueprint;
use crate::world::{OrPanic, World};

/// A handle to a node, which may have been freed since.
#[derive(Clone)]
pub struct Node {
    world: Rc<World>,
    id: ObjectId,
}

impl Node {
    pub(crate) fn new(world: Rc<World>, id: ObjectId) -> Self {
        Self { world, id }
    }

    fn world(&self) -> &World {
        self.world.log.listen();
        &self.world
    }

    /// The handle that scripts know it by.
    pub fn id(&self) -> ObjectId {
        self.id
    }

    /// Whether it has not been freed.
    pub fn exists(&self) -> bool {
        self.world.presence(self.id) != Presence::Gone
    }

    /// The node at a path, which is absolute or starts here.
    pub fn node(&self, path: &str) -> Option<Self> {
        self.world.node_at(Some(self.id), &path.into()).map(|id| self.other(id))
    }

    /// The node that a value refers to, such as an argument of a method.
    pub fn node_in(&self, value: &Value) -> Option<Self> {
        value.as_object().map(|id| self.other(id))
    }

    /// The descendant of that name which is fewest levels down.
    pub fn find(&self, name: &str) -> Option<Self> {
        self.world.find_child(self.id, &name.into()).map(|id| self.other(id))
    }

    /// The children, without behaviours.
    pub fn children(&self) -> Vec<Self> {
        self.world.children(self.id).into_iter().map(|id| self.other(id)).collect()
    }

    fn other(&self, id: ObjectId) -> Self {
        Self::new(self.world.clone(), id)
    }

    /// Builds a blueprint and adds it as a child.
    #[track_caller]
    pub fn add(&self, blueprint: Blueprint) -> Self {
        let child = self.world().instantiate(&blueprint).or_panic();
        self.world.add_child(self.id, child).or_panic();
        self.other(child)
    }

    /// Moves it under another parent, also from outside the tree. It keeps its local transform.
    #[track_caller]
    pub fn reparent(&self, parent: &Self) {
        self.remove();
        self.world.add_child(parent.id, self.id).or_panic();
    }

    /// Takes it from its parent, without freeing it.
    #[track_caller]
    pub fn remove(&self) {
        self.world().remove_from_parent(self.id).or_panic();
    }

    /// Frees it now.
    pub fn free(&self) {
        self.world().free(self.id);
    }

    /// Frees it at the end of the next physics step or frame.
    pub fn queue_free(&self) {
        self.world().queue_free(self.id);
    }

    /// Reads a property, or a part of one such as `position:x`.
    #[track_caller]
    pub fn get(&self, property: &str) -> Value {
        self.world().property(self.id, &property.into()).or_panic()
    }

    /// Writes a property.
    #[track_caller]
    pub fn set(&self, property: &str, value: impl Into<Value>) {
        self.world().set_property(self.id, &property.into(), &value.into()).or_panic();
    }

    /// Calls a method.
    #[track_caller]
    pub fn call(&self, method: &str, arguments: &[Value]) -> Value {
        self.world().call_as_game(self.id, method, arguments).or_panic()
    }

    /// Emits a signal.
    #[track_caller]
    pub fn emit(&self, signal: &str, arguments: &[Value]) {
        self.world().emit_signal(self.id, &signal.into(), arguments).or_panic();
    }

    /// Calls `listener` at each emission of a signal, for the rest of the game.
    #[track_caller]
    pub fn connect(&self, signal: &str, listener: impl Fn(&[Value]) + 'static) {
        let connection = self.world.connect(self.id, &signal.into(), Rc::new(listener)).or_panic();
        self.world.connections.borrow_mut().push(connection);
    }

    #[track_caller]
    fn place(&self) -> Point {
        self.world.position(Target::Object(self.id), Space::World).expect("the node is gone or has no place")
    }

    /// Where it is in a 2D world.
    #[track_caller]
    pub fn position(&self) -> Vec2 {
        self.place().flat()
    }

    /// Where it is in a 3D world.
    #[track_caller]
    pub fn position_3d(&self) -> Vec3 {
        self.place().solid()
    }

    #[track_caller]
    fn behaviour_node(&self) -> ObjectId {
        self.world().first_behaviour(self.id).expect("the node is gone or has no behaviour")
    }

    /// The runner's handle to this behaviour, or to this host's first one.
    #[track_caller]
    pub fn behaviour(&self) -> Behaviour {
        self.world.handle(self.behaviour_node()).expect("the behaviour has not entered a running game")
    }

    /// A variable of this behaviour, or of this host's first one.
    #[track_caller]
    pub fn var(&self, name: &str) -> Value {
        self.world.variable(self.behaviour_node(), name)
    }

    /// Sets such a variable.
    #[track_caller]
    pub fn set_var(&self, name: &str, value: impl Into<Value>) {
        self.world.set_variable(self.behaviour_node(), name, value.into()).or_panic();
    }

    /// Raises `On.Event` in this behaviour, or in this host's first one.
    #[track_caller]
    pub fn send(&self, event: &str, value: impl Into<Value>) {
        self.behaviour().send(event, value.into());
    }
}

impl From<&Node> for Value {
    fn from(node: &Node) -> Self {
        Self::Object(node.id)
    }
}

impl PartialEq for Node {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id && Rc::ptr_eq(&self.world, &other.world)
    }
}

impl fmt::Debug for Node {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = self.world.path(self.id).or_else(|| self.world.name(self.id));
        f.write_str(name.as_deref().unwrap_or("<freed>"))
    }
}
