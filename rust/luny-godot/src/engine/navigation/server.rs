//! One of the two navigation servers, and its agents. gdext has no classes for them, as Godot calls them experimental.

use std::cell::{Cell, RefCell};

use godot::classes::{ClassDb, Engine};
use godot::prelude::*;
use luny_core::engine::{MapState, Walker};
use luny_core::{ObjectId, Point};
use rustc_hash::FxHashSet;

use crate::engine::binds::{Class, Method};
use crate::engine::handles::{id_of, vec2, vec3};
use crate::engine::values::{from_variant, to_variant};

/// The properties that an agent and a query both have.
const SETTINGS: [&str; 7] = [
    "navigation_layers",
    "pathfinding_algorithm",
    "path_postprocessing",
    "simplify_path",
    "simplify_epsilon",
    "path_search_max_polygons",
    "path_search_max_distance",
];
const PATH_METADATA_INCLUDE_RIDS: i64 = 2;
const MOTION_MODE_GROUNDED: i64 = 0;

/// A map, its revision and the frame.
type Moment = (Rid, u32, u64);

pub(super) struct Server {
    object: Gd<Object>,
    is_solid: bool,
    pub agent_class: Class,
    pub character_class: Class,
    pub agent_map: Method<(), Rid>,
    /// In the order of [`Walker::distances`].
    distances: [Method<(), f64>; 3],
    avoids: Method<(), bool>,
    /// `None` in 2D, where the mode makes no difference to a walk.
    motion_mode: Option<Method<(), i64>>,
    iteration: Method<(Rid,), i64>,
    can_sync: bool,
    /// The parameters for hosts without an agent, and for those with one.
    queries: [Gd<Object>; 2],
    result: Gd<Object>,
    settings: [StringName; 7],
    /// The regions of the map that was last asked about since a sync.
    regions: RefCell<Option<(Rid, FxHashSet<Rid>)>>,
    verdict: Cell<Option<(Moment, MapState)>>,
}

fn variant(point: Point) -> Variant {
    to_variant(&point.into())
}

impl Server {
    /// `None` in a build of Godot without this kind of navigation.
    pub fn new(is_solid: bool) -> Option<Self> {
        let named = |stem: &str| format!("{stem}{}", if is_solid { "3D" } else { "2D" });
        let (engine, server, agent) =
            (Engine::singleton(), named("NavigationServer"), named("NavigationAgent"));
        if !engine.has_singleton(&server) {
            return None;
        }
        let object = engine.get_singleton(&server)?;
        let made = |stem: &str| ClassDb::singleton().instantiate(&named(stem)).to::<Gd<Object>>();
        let query = || {
            let mut query = made("NavigationPathQueryParameters");
            query.set("metadata_flags", &PATH_METADATA_INCLUDE_RIDS.to_variant());
            query
        };
        let has_characters = is_solid && ClassDb::singleton().class_exists("CharacterBody3D");
        Some(Self {
            is_solid,
            agent_class: Class::of(&agent),
            character_class: Class::of(&named("CharacterBody")),
            agent_map: Method::of(&agent, "get_navigation_map"),
            distances: ["get_path_desired_distance", "get_target_desired_distance", "get_path_max_distance"]
                .map(|name| Method::of(&agent, name)),
            avoids: Method::of(&agent, "get_avoidance_enabled"),
            motion_mode: has_characters.then(|| Method::of("CharacterBody3D", "get_motion_mode")),
            iteration: Method::of(&server, "map_get_iteration_id"),
            can_sync: object.has_method("map_force_update"),
            queries: [query(), query()],
            result: made("NavigationPathQueryResult"),
            settings: SETTINGS.map(StringName::from),
            regions: RefCell::default(),
            verdict: Cell::new(None),
            object,
        })
    }

    fn ask(&self, method: &str, arguments: &[Variant]) -> Variant {
        self.object.clone().call(method, arguments)
    }

    pub fn revision(&self, map: Rid) -> u32 {
        self.iteration.call(id_of(&self.object), (&map,)).unwrap_or(0) as u32
    }

    /// A map that is built on another thread only begins that now.
    pub fn sync(&self, map: Rid) {
        self.regions.take();
        if self.can_sync {
            self.ask("map_force_update", vslice![map]);
        }
    }

    fn regions(&self, map: Rid) -> Array<Rid> {
        self.ask("map_get_regions", vslice![map]).to()
    }

    /// Until a map is built again, it has paths through regions that are gone, such as those of the scene before.
    fn is_gone(&self, map: Rid, region: Rid) -> bool {
        let mut known = self.regions.borrow_mut();
        known.take_if(|(other, regions)| *other != map || !regions.contains(&region));
        !known.get_or_insert_with(|| (map, self.regions(map).iter_shared().collect())).1.contains(&region)
    }

    /// All but the map's revision.
    pub fn walker(&self, host: ObjectId, is_character: bool, agent: Option<ObjectId>) -> Walker {
        let mut walker = Walker::default();
        walker.is_character = is_character;
        walker.is_grounded = is_character
            && self.motion_mode.as_ref().and_then(|mode| mode.call(host, ())) == Some(MOTION_MODE_GROUNDED);
        if let Some((agent, avoids)) = agent.and_then(|agent| Some((agent, self.avoids.call(agent, ())?))) {
            walker.avoids = avoids;
            walker.distances =
                Some(self.distances.each_ref().map(|get| get.call(agent, ()).unwrap_or(0.0) as f32));
        }
        walker
    }

    pub fn find_path(&self, map: Rid, agent: Option<Gd<Object>>, from: Point, to: Point) -> Vec<Point> {
        let mut query = self.queries[usize::from(agent.is_some())].clone();
        if let Some(mut agent) = agent {
            self.settings.iter().for_each(|setting| query.set(setting, &agent.get(setting)));
            // An agent without a target takes no part in avoidance.
            agent.set("target_position", &variant(to));
        }
        query.set("map", &map.to_variant());
        query.set("start_position", &variant(from));
        query.set("target_position", &variant(to));
        // Godot leaves the result as it is where there is no map.
        self.result.clone().call("reset", &[]);
        self.ask("query_path", vslice![query, self.result]);
        if self
            .result
            .get("path_rids")
            .to::<Array<Rid>>()
            .front()
            .is_none_or(|start| self.is_gone(map, start))
        {
            return Vec::new();
        }
        let path = self.result.get("path");
        if self.is_solid {
            path.to::<PackedVector3Array>()
                .as_slice()
                .iter()
                .map(|point| Point::Solid(vec3(*point)))
                .collect()
        } else {
            path.to::<PackedVector2Array>().as_slice().iter().map(|point| Point::Flat(vec2(*point))).collect()
        }
    }

    /// Each region is looked at, so the first walker to ask in a frame gives the answer for all.
    pub fn map_state(&self, map: Rid, points: [Point; 2]) -> MapState {
        let now = (map, self.revision(map), Engine::singleton().get_process_frames());
        let known = self.verdict.get().filter(|(then, _)| *then == now);
        let state = known.map_or_else(|| self.examine(map, points), |(_, state)| state);
        self.verdict.set(Some((now, state)));
        state
    }

    fn examine(&self, map: Rid, points: [Point; 2]) -> MapState {
        let mut walkable = Vec::new();
        for region in self.regions(map).iter_shared() {
            let ask = |method: &str| self.ask(method, vslice![region]);
            let owner = InstanceId::try_from_i64(ask("region_get_owner_id").try_to().unwrap_or(0));
            let owner = owner.and_then(|owner| Gd::<Object>::try_from_instance_id(owner).ok());
            let is_baking = |mut owner: Gd<Object>| {
                owner.has_method("is_baking") && owner.call("is_baking", &[]).booleanize()
            };
            if !ask("region_get_iteration_id").booleanize() || owner.is_some_and(is_baking) {
                return MapState::Building;
            }
            if ask("region_get_bounds").booleanize() {
                walkable.push(region);
            }
        }
        if walkable.is_empty() {
            return MapState::Missing;
        }
        let is_enabled = |region: &&Rid| self.ask("region_get_enabled", vslice![**region]).booleanize();
        if !walkable.iter().any(|region| is_enabled(&region)) {
            return MapState::Ready;
        }
        // The map is built after its regions. Until then it differs from them in what is nearest to a point.
        let agrees = |point: Point| {
            let distance = |method: &str, owner: Rid| {
                let nearest =
                    from_variant(&self.ask(method, &[owner.to_variant(), variant(point)])).as_point();
                nearest.map_or(f32::INFINITY, |nearest| nearest.solid().distance(point.solid()))
            };
            let of_regions = walkable
                .iter()
                .filter(is_enabled)
                .map(|region| distance("region_get_closest_point", *region));
            let owner = self.ask("map_get_closest_point_owner", &[map.to_variant(), variant(point)]);
            owner.try_to::<Rid>().is_ok_and(|owner| walkable.contains(&owner))
                && distance("map_get_closest_point", map)
                    <= of_regions.fold(f32::INFINITY, f32::min) * 1.001 + 0.01
        };
        if self.revision(map) > 0 && points.into_iter().all(agrees) {
            MapState::Ready
        } else {
            MapState::Building
        }
    }
}
