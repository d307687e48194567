//! The simulated engine.
//!
//! Nothing here holds a borrow while it calls the runner or a test's closure, since either may
//! change anything. That is why nodes are reached only through the short `read` and `write`.

mod behaviours;
mod blueprint;
mod changes;
mod game;
mod hierarchy;
mod methods;
mod mouse;
mod navigation;
mod node;
mod node_data;
mod objects;
mod physics;
mod properties;
mod services;
mod space;
mod tree;

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::rc::{Rc, Weak};

pub use blueprint::{Blueprint, IntoScript};
use luny_core::engine::{ChangeLog, Connection, EngineError, EngineResult};
use luny_core::input::InputService;
use luny_core::module::{Dispatcher, Module};
use luny_core::{ObjectId, Text, Value};
use luny_script::ScriptRunner;
pub use node::Node;
use node_data::{NodeData, Nodes};
use rustc_hash::FxHashMap;
pub use services::Effect;

use crate::Kind;
use crate::log::Log;

pub(crate) struct World {
    this: Weak<World>,
    pub log: Rc<Log>,
    pub runner: Rc<ScriptRunner>,
    pub input: Rc<InputService>,
    pub dispatcher: Rc<Dispatcher>,
    pub root: ObjectId,
    nodes: RefCell<Nodes>,
    /// The behaviour node that each `HostId` stands for.
    seats: RefCell<behaviours::Seats>,
    scenes: RefCell<game::Scenes>,
    changes: changes::Changes,
    queued_for_deletion: RefCell<VecDeque<ObjectId>>,
    scratch: Cell<Vec<ObjectId>>,
    change_log: ChangeLog,
    is_paused: Cell<bool>,
    time_scale: Cell<f64>,
    /// The number and the delta of the latest physics step.
    last_step: Cell<(u64, f64)>,
    /// That of the frame or step under way, before the time scale.
    pub real_delta: Cell<f64>,
    pub mouse: mouse::MouseState,
    pub navigation: navigation::NavigationMap,
    wants_to_quit: Cell<bool>,
    pub has_ended: Cell<bool>,
    pub connections: RefCell<Vec<Connection>>,
    pub constants: RefCell<FxHashMap<Text, Value>>,
    /// Each action with its dead zone.
    pub actions: RefCell<FxHashMap<Text, f32>>,
    pub slots: RefCell<FxHashMap<String, String>>,
    pub stage: RefCell<services::Stage>,
}

impl World {
    pub fn start(runner: Rc<ScriptRunner>, mut modules: Vec<Rc<dyn Module>>) -> Rc<Self> {
        let log = Rc::<Log>::default();
        log.listen();
        let input = Rc::<InputService>::default();
        modules.extend([runner.clone() as Rc<dyn Module>, input.clone()]);
        let mut nodes = Nodes::default();
        let mut root = NodeData::new(&Blueprint::new("root", Kind::Node));
        (root.is_in_tree, root.is_ready_to_adopt, root.has_been_ready) = (true, true, true);
        let world = Rc::new_cyclic(|this| Self {
            this: this.clone(),
            log,
            runner,
            input,
            dispatcher: Dispatcher::new(modules),
            root: nodes.insert(root),
            nodes: RefCell::new(nodes),
            seats: RefCell::default(),
            scenes: RefCell::default(),
            changes: changes::Changes::default(),
            queued_for_deletion: RefCell::default(),
            scratch: Cell::default(),
            change_log: ChangeLog::default(),
            is_paused: Cell::new(false),
            time_scale: Cell::new(1.0),
            last_step: Cell::new((0, 0.0)),
            real_delta: Cell::new(0.0),
            mouse: Default::default(),
            navigation: Default::default(),
            wants_to_quit: Cell::new(false),
            has_ended: Cell::new(false),
            connections: RefCell::default(),
            constants: RefCell::default(),
            actions: RefCell::default(),
            slots: RefCell::default(),
            stage: RefCell::default(),
        });
        if let Err(error) = world.dispatcher.start(world.clone()) {
            tracing::error!("{error}");
        }
        world.enter_scene(game::Scene::unnamed(Blueprint::new("Main", Kind::Node)));
        world.scenes.borrow_mut().is_new = false;
        world
    }

    fn read<T>(&self, node: ObjectId, read: impl FnOnce(&NodeData) -> T) -> Option<T> {
        self.nodes.borrow().get(node).map(read)
    }

    fn write<T>(&self, node: ObjectId, write: impl FnOnce(&mut NodeData) -> T) -> Option<T> {
        self.nodes.borrow_mut().get_mut(node).map(|data| {
            let (pose, outcome) = (data.pose, write(data));
            if data.pose != pose {
                self.change_log.note_move(node);
            }
            outcome
        })
    }

    /// Whether the node exists and `test` holds for it.
    fn is(&self, node: ObjectId, test: impl FnOnce(&NodeData) -> bool) -> bool {
        self.read(node, test).unwrap_or(false)
    }

    fn bump_revision(&self) {
        self.change_log.end_revision();
    }

    /// A node as messages name it: `the Node2D "Player"`.
    fn describe(&self, node: ObjectId) -> String {
        self.read(node, |data| format!("the {:?} \"{}\"", data.kind, data.name)).unwrap_or_default()
    }
}

fn refuse<T>(message: impl Into<String>) -> EngineResult<T> {
    Err(EngineError::new(message))
}

/// Turns a refusal into a failure of the test that asked.
pub(crate) trait OrPanic<T> {
    fn or_panic(self) -> T;
}

impl<T> OrPanic<T> for EngineResult<T> {
    #[track_caller]
    fn or_panic(self) -> T {
        match self {
            Ok(value) => value,
            Err(error) => panic!("{error}"),
        }
    }
}
