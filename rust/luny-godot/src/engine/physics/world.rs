//! The calls that Godot has twice, for 2D and for 3D, behind one trait.

use std::cell::OnceCell;

use godot::classes::{
    Area2D, Area3D, CharacterBody2D, CharacterBody3D, CollisionObject2D, CollisionObject3D,
    PhysicsDirectSpaceState2D, PhysicsDirectSpaceState3D, PhysicsRayQueryParameters2D,
    PhysicsRayQueryParameters3D, PhysicsServer2D, PhysicsServer3D, PhysicsShapeQueryParameters2D,
    PhysicsShapeQueryParameters3D,
};
use godot::prelude::*;
use luny_core::{ObjectId, Point};
use smallvec::SmallVec;

use super::bumps::{Bump, Slide};

/// Bodies keep each other apart, so they touch from a small distance. In pixels, this exceeds the gap
/// that a slide leaves.
const FLAT_REACH: f32 = 0.5;
/// In metres. It also exceeds the 0.02 from which Jolt lets a body bounce.
const SOLID_REACH: f32 = 0.025;
/// A query has room for this many results at first, and is repeated with more if it fills that.
const USUAL_HITS: i32 = 32;

/// One shape that a query found.
pub(super) struct Hit {
    pub other: ObjectId,
    /// A tile map has many.
    pub body: Rid,
}

/// A shape query on behalf of one collision object.
pub(super) struct Probe<W: World> {
    pub own: Rid,
    pub mask: u32,
    pub is_body: bool,
    space: Gd<W::Space>,
    query: Gd<W::Query>,
}

pub(super) trait World: Sized {
    type Vector;
    type Node: GodotClass;
    type Collider: GodotClass;
    type Character: GodotClass;
    type Space: GodotClass;
    type Query: GodotClass;
    /// Query objects, kept because making one costs more than using it.
    type Queries;

    fn point(vector: Self::Vector) -> Point;
    fn vector(point: Point) -> Self::Vector;
    fn slide(body: Gd<Self::Character>, reports_bumps: bool) -> Slide;
    fn raycast(queries: &Self::Queries, from: Gd<Self::Node>, to: Point) -> Option<ObjectId>;

    /// `None` for an object that hears nothing: it is disabled, not monitoring or has an empty mask.
    fn probe(queries: &Self::Queries, object: &Gd<Self::Collider>) -> Option<Probe<Self>>;
    /// Gives the probe each enabled shape of `object` in turn.
    fn for_each_shape(
        object: &Gd<Self::Collider>,
        probe: &mut Probe<Self>,
        visit: &mut dyn FnMut(&mut Probe<Self>),
    );
    fn overlaps(probe: &mut Probe<Self>) -> SmallVec<[Hit; 8]>;
    /// The normal of the deepest contact with a body that is not in `ignored`.
    fn normal(probe: &mut Probe<Self>, ignored: &Array<Rid>) -> Option<Point>;
}

fn field<T: FromGodot>(result: &VarDictionary, key: &str) -> Option<T> {
    result.get(key)?.try_to().ok()
}

fn collider(result: &VarDictionary) -> Option<ObjectId> {
    field::<i64>(result, "collider_id").filter(|id| *id != 0).map(|id| ObjectId(id.cast_unsigned()))
}

macro_rules! world {
    ($World:ident, $Queries:ident {
        vector: $Vector:ident, $to_point:expr, $from_point:expr;
        nodes: $Node:ident, $Collider:ident, $Area:ident, $Character:ident;
        server: $Server:ident, $Space:ident, $Query:ident, $Ray:ident, $get_world:ident;
        reach: $reach:expr;
    }) => {
        pub(super) struct $World;

        #[derive(Default)]
        pub(super) struct $Queries {
            shape: OnceCell<Gd<$Query>>,
            ray: OnceCell<Gd<$Ray>>,
        }

        impl World for $World {
            type Vector = $Vector;
            type Node = $Node;
            type Collider = $Collider;
            type Character = $Character;
            type Space = $Space;
            type Query = $Query;
            type Queries = $Queries;

            fn point(vector: $Vector) -> Point {
                $to_point(vector.to_array().into())
            }

            fn vector(point: Point) -> $Vector {
                $Vector::from_array($from_point(point).to_array())
            }

            fn slide(mut body: Gd<$Character>, reports_bumps: bool) -> Slide {
                // A body that is out of the tree or disabled has no space to move in.
                let can_move = $Server::singleton().body_get_space(body.get_rid()).is_valid();
                if !(can_move && body.move_and_slide() && reports_bumps && body.is_instance_valid()) {
                    return Slide::default();
                }
                let bumps = (0..body.get_slide_collision_count()).filter_map(|index| {
                    let collision = body.get_slide_collision(index)?;
                    Some(Bump {
                        other: ObjectId(collision.get_collider_id()),
                        layers: $Server::singleton().body_get_collision_layer(collision.get_collider_rid()),
                        normal: Self::point(collision.get_normal()),
                    })
                });
                Slide { bumps: bumps.collect(), layers: body.get_collision_layer() }
            }

            fn raycast(queries: &$Queries, from: Gd<$Node>, to: Point) -> Option<ObjectId> {
                let mut space =
                    from.is_inside_tree().then(|| from.$get_world())??.get_direct_space_state()?;
                let (start, end) = (from.get_global_position(), Self::vector(to));
                if start == end {
                    return None;
                }
                let own = from.try_cast::<$Collider>().ok();
                let mask = own.as_ref().map(|own| own.get_collision_mask()).filter(|mask| *mask != 0);
                let mut ray = queries.ray.get_or_init($Ray::new_gd).clone();
                ray.set_from(start);
                ray.set_to(end);
                ray.set_collision_mask(mask.unwrap_or(u32::MAX));
                ray.set_exclude(&own.iter().map(|own| own.get_rid()).collect());
                collider(&space.intersect_ray(&ray))
            }

            fn probe(queries: &$Queries, object: &Gd<$Collider>) -> Option<Probe<Self>> {
                let (own, mask) = (object.get_rid(), object.get_collision_mask());
                let mut server = $Server::singleton();
                let (is_body, space) = match object.clone().try_cast::<$Area>() {
                    Ok(area) => (false, area.is_monitoring().then(|| server.area_get_space(own))?),
                    Err(_) => (true, server.body_get_space(own)),
                };
                if mask == 0 || space.is_invalid() {
                    return None;
                }
                let mut query = queries.shape.get_or_init($Query::new_gd).clone();
                query.set_collision_mask(mask);
                query.set_collide_with_areas(true);
                query.set_exclude(&array![own]);
                query.set_margin(if is_body { $reach } else { 0.0 });
                Some(Probe { own, mask, is_body, space: server.space_get_direct_state(space)?, query })
            }

            fn for_each_shape(
                object: &Gd<$Collider>,
                probe: &mut Probe<Self>,
                visit: &mut dyn FnMut(&mut Probe<Self>),
            ) {
                let place = object.get_global_transform();
                // A shape scaled to nothing, as one that grows in is at first, cannot be queried.
                if !place.is_invertible() {
                    return;
                }
                for owner in object.get_shape_owners().as_slice().iter().map(|owner| owner.cast_unsigned()) {
                    if object.is_shape_owner_disabled(owner) {
                        continue;
                    }
                    probe.query.set_transform(place * object.shape_owner_get_transform(owner));
                    let indices = 0..object.shape_owner_get_shape_count(owner);
                    for shape in indices.filter_map(|index| object.shape_owner_get_shape(owner, index)) {
                        probe.query.set_shape_rid(shape.get_rid());
                        visit(probe);
                    }
                }
            }

            fn overlaps(probe: &mut Probe<Self>) -> SmallVec<[Hit; 8]> {
                let mut room = USUAL_HITS;
                loop {
                    let results = probe.space.intersect_shape_ex(&probe.query).max_results(room).done();
                    if results.len() < room as usize {
                        let hit =
                            |result| Some(Hit { other: collider(&result)?, body: field(&result, "rid")? });
                        return results.iter_shared().filter_map(hit).collect();
                    }
                    room *= 8;
                }
            }

            fn normal(probe: &mut Probe<Self>, ignored: &Array<Rid>) -> Option<Point> {
                probe.query.set_exclude(ignored);
                let result = probe.space.get_rest_info(&probe.query);
                probe.query.set_exclude(&array![probe.own]);
                field(&result, "normal").map(Self::point)
            }
        }
    };
}

trait Invertible {
    fn is_invertible(&self) -> bool;
}

impl Invertible for Transform2D {
    fn is_invertible(&self) -> bool {
        self.determinant() != 0.0
    }
}

impl Invertible for Transform3D {
    fn is_invertible(&self) -> bool {
        self.basis.determinant() != 0.0
    }
}

world!(Flat, FlatQueries {
    vector: Vector2, Point::Flat, Point::flat;
    nodes: Node2D, CollisionObject2D, Area2D, CharacterBody2D;
    server: PhysicsServer2D, PhysicsDirectSpaceState2D, PhysicsShapeQueryParameters2D,
        PhysicsRayQueryParameters2D, get_world_2d;
    reach: FLAT_REACH;
});

world!(Solid, SolidQueries {
    vector: Vector3, Point::Solid, Point::solid;
    nodes: Node3D, CollisionObject3D, Area3D, CharacterBody3D;
    server: PhysicsServer3D, PhysicsDirectSpaceState3D, PhysicsShapeQueryParameters3D,
        PhysicsRayQueryParameters3D, get_world_3d;
    reach: SOLID_REACH;
});
