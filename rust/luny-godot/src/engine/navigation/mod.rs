//! Paths from Godot's navigation servers. An agent gives its settings and its avoidance, and does not follow the path.

mod server;

use std::cell::{Cell, OnceCell, RefCell};
use std::rc::Rc;

use godot::classes::{Engine, Viewport};
use godot::prelude::*;
use luny_core::engine::{MapState, Navigation, Walker, WallContact};
use luny_core::{ObjectId, Point};
use rustc_hash::FxHashMap;

use self::server::Server;
use super::live::Family;
use super::values::{from_variant, to_variant};
use super::{GodotEngine, handles, raw};

/// What is looked up anew for each path, and not in each frame.
#[derive(Clone, Copy)]
struct Seat {
    is_solid: bool,
    is_character: bool,
    map: Rid,
    agent: Option<ObjectId>,
}

#[derive(Default)]
pub(super) struct NavigationState {
    /// For 2D and 3D. Each is made when a game first needs it.
    servers: [OnceCell<Option<Server>>; 2],
    /// By host.
    seats: RefCell<FxHashMap<ObjectId, Seat>>,
    /// By agent: the velocity that its avoidance last gave.
    safe_velocities: RefCell<FxHashMap<ObjectId, Rc<Cell<Option<Point>>>>>,
    /// The revision of one map, which holds for a revision of the change log.
    revision: Cell<Option<((Rid, u64), u32)>>,
    /// The map that was last brought up to date, with the frame and the step.
    synced: Cell<Option<(Rid, u64, u64)>>,
}

/// Drops the entries of freed objects before the table would grow.
fn make_room<T>(table: &mut FxHashMap<ObjectId, T>) {
    if table.len() == table.capacity() {
        table.retain(|object, _| raw::object_pointer(*object).is_some());
        table.reserve(table.len());
    }
}

fn map_of(viewport: &Gd<Viewport>, is_solid: bool) -> Option<Rid> {
    let mut world: Gd<Object> =
        if is_solid { viewport.find_world_3d()?.upcast() } else { viewport.find_world_2d()?.upcast() };
    world.call("get_navigation_map", &[]).try_to().ok()
}

impl GodotEngine {
    fn navigation_server(&self, is_solid: bool) -> Option<&Server> {
        self.navigation.servers[usize::from(is_solid)].get_or_init(|| Server::new(is_solid)).as_ref()
    }

    fn known_seat(&self, host: ObjectId) -> Option<(Seat, &Server)> {
        let known = self.navigation.seats.borrow().get(&host).copied();
        match known {
            Some(seat) => Some((seat, self.navigation_server(seat.is_solid)?)),
            None => self.fresh_seat(host),
        }
    }

    fn fresh_seat(&self, host: ObjectId) -> Option<(Seat, &Server)> {
        let node = self.transforms.object(host)?;
        let is_solid = node.family() == Family::Node3D;
        let server = self.navigation_server(is_solid)?;
        let is_character = server.character_class.includes(node.pointer());
        let agent = self
            .nodes
            .children(node.node(), false)
            .find(|child| server.agent_class.includes(child.pointer()));
        let (agent, viewport) = (agent.map(|agent| agent.id()), handles::get::<Node>(host)?.get_viewport()?);
        let map = agent
            .and_then(|agent| server.agent_map.call(agent, ()))
            .or_else(|| map_of(&viewport, is_solid))?;
        let (seat, mut seats) =
            (Seat { is_solid, is_character, map, agent }, self.navigation.seats.borrow_mut());
        make_room(&mut seats);
        seats.insert(host, seat);
        drop(seats);
        self.sync_map(server, map);
        Some((seat, server))
    }

    /// Godot tells a map of a new scene's regions only after the next step. Until then, paths would be the old scene's.
    fn sync_map(&self, server: &Server, map: Rid) {
        let engine = Engine::singleton();
        let now = Some((map, engine.get_process_frames(), engine.get_physics_frames()));
        if self.is_at_rest() && self.navigation.synced.replace(now) != now {
            let (before, _scope) = (server.revision(map), self.forbid_changes());
            server.sync(map);
            if server.revision(map) != before {
                self.touch();
            }
        }
    }

    fn safe_velocity(&self, agent: &mut Gd<Object>) -> Rc<Cell<Option<Point>>> {
        let mut all = self.navigation.safe_velocities.borrow_mut();
        make_room(&mut all);
        let id = handles::id_of(agent);
        let listen = || {
            let latest = Rc::<Cell<_>>::default();
            let kept = latest.clone();
            let keep = move |arguments: &[&Variant]| kept.set(from_variant(arguments[0]).as_point());
            agent.connect("velocity_computed", &Callable::from_fn("Luny's safe velocity", keep));
            latest
        };
        all.entry(id).or_insert_with(listen).clone()
    }
}

impl Navigation for GodotEngine {
    fn walker(&self, host: ObjectId) -> Walker {
        let Some((seat, server)) = self.known_seat(host) else { return Walker::default() };
        let (mut walker, now) =
            (server.walker(host, seat.is_character, seat.agent), (seat.map, self.log.revision()));
        let known = self.navigation.revision.get().filter(|(then, _)| *then == now);
        walker.map_revision = known.map_or_else(|| server.revision(seat.map), |(_, revision)| revision);
        self.navigation.revision.set(Some((now, walker.map_revision)));
        walker
    }

    fn find_path(&self, host: ObjectId, from: Point, to: Point) -> Vec<Point> {
        let Some((seat, server)) = self.fresh_seat(host) else { return Vec::new() };
        server.find_path(seat.map, seat.agent.and_then(handles::get), from, to)
    }

    fn map_state(&self, host: ObjectId, from: Point, to: Point) -> MapState {
        let Some((seat, server)) = self.known_seat(host) else { return MapState::Missing };
        server.map_state(seat.map, [from, to])
    }

    fn walls(&self, host: ObjectId, visit: &mut dyn FnMut(WallContact)) {
        self.slide_walls(host, visit);
    }

    fn obstacle(&self, host: ObjectId, offset: Point, motion: Point) -> Option<ObjectId> {
        self.test_motion(host, offset, motion)
    }

    fn avoid(&self, host: ObjectId, wanted: Point) -> Point {
        let agent = self.known_seat(host).and_then(|(seat, _)| seat.agent).and_then(handles::get::<Object>);
        let Some(mut agent) = agent else { return wanted };
        agent.set("velocity", &to_variant(&wanted.into()));
        self.safe_velocity(&mut agent).get().unwrap_or(wanted)
    }
}
