//! Finds what the pointer is on.

use godot::classes::{
    Area2D, CanvasItem, CollisionObject3D, PhysicsDirectSpaceState2D, PhysicsDirectSpaceState3D,
    PhysicsPointQueryParameters2D, PhysicsRayQueryParameters3D,
};
use godot::prelude::*;
use luny_core::engine::{EngineResult, Picked};
use luny_core::{ObjectId, Point};

use super::dimension::Dimension;
use super::world::World;
use crate::engine::GodotEngine;
use crate::engine::handles::{self, id_of, vec2, vec3};

/// As many as Godot's own picking looks at.
const MOST_UNDER_A_POINT: i32 = 64;

fn collider(hit: &VarDictionary) -> Option<Gd<Node>> {
    hit.get("collider")?.try_to().ok()
}

/// The Z index with those of the parents that it is relative to.
fn depth(node: &Gd<Node>) -> i32 {
    let Ok(item) = node.clone().try_cast::<CanvasItem>() else { return 0 };
    item.get_z_index() + item.get_parent().filter(|_| item.is_z_relative()).as_ref().map_or(0, depth)
}

/// As in Godot's own picking, except that a 2D body need not be `input_pickable`, which it is not by default.
fn is_pickable(node: &Gd<Node>) -> bool {
    if let Ok(solid) = node.clone().try_cast::<Node3D>() {
        return solid.is_visible_in_tree()
            && solid.try_cast::<CollisionObject3D>().ok().is_none_or(|object| object.is_ray_pickable());
    }
    let Ok(item) = node.clone().try_cast::<CanvasItem>() else { return true };
    item.is_visible_in_tree() && item.try_cast::<Area2D>().ok().is_none_or(|area| area.is_pickable())
}

impl GodotEngine {
    pub(super) fn space_state<W: World, T: GodotClass>(
        &self,
        dimension: Option<&Dimension<W>>,
        host: ObjectId,
    ) -> EngineResult<Option<Gd<T>>> {
        let Some(dimension) = dimension else { return Ok(None) };
        self.send_moves();
        let state = dimension.queries.ray_state(&dimension.calls, host)?;
        dimension.reveal_shapes(self.log.revision());
        Ok(state.and_then(handles::get))
    }

    /// Of the objects at a point of the host's 2D world, the one that is drawn last.
    pub(in crate::engine) fn pick_at(
        &self,
        host: ObjectId,
        point: Vector2,
        layers: u32,
    ) -> EngineResult<Option<Picked>> {
        let state: Option<Gd<PhysicsDirectSpaceState2D>> = self.space_state(self.physics.flat(), host)?;
        let Some(mut state) = state else { return Ok(None) };
        let mut query = PhysicsPointQueryParameters2D::new_gd();
        query.set_position(point);
        query.set_collision_mask(layers);
        query.set_collide_with_areas(true);
        let hits = state.intersect_point_ex(&query).max_results(MOST_UNDER_A_POINT).done();
        let foremost =
            hits.iter_shared().filter_map(|hit| collider(&hit)).filter(is_pickable).reduce(|best, other| {
                let is_later = || other != best && other.is_greater_than(&best);
                if depth(&other) > depth(&best) || depth(&other) == depth(&best) && is_later() {
                    other
                } else {
                    best
                }
            });
        Ok(foremost.map(|node| Picked { object: id_of(&node), point: Point::Flat(vec2(point)) }))
    }

    /// The first object on a line through the host's 3D world.
    pub(in crate::engine) fn pick_along(
        &self,
        host: ObjectId,
        from: Vector3,
        to: Vector3,
        layers: u32,
    ) -> EngineResult<Option<Picked>> {
        let state: Option<Gd<PhysicsDirectSpaceState3D>> = self.space_state(self.physics.solid(), host)?;
        let Some(mut state) = state else { return Ok(None) };
        let mut query = PhysicsRayQueryParameters3D::new_gd();
        query.set_from(from);
        query.set_to(to);
        query.set_collision_mask(layers);
        query.set_collide_with_areas(true);
        let (mut hit, mut passed) = (state.intersect_ray(&query), Array::<Rid>::new());
        // Only Godot's own picking can have a ray ignore them, so it is cast again past each.
        while collider(&hit).is_some_and(|node| !is_pickable(&node)) {
            let body = hit.get("rid").and_then(|body| body.try_to::<Rid>().ok());
            let Some(body) = body.filter(|body| !passed.contains(*body)) else { return Ok(None) };
            passed.push(body);
            query.set_exclude(&passed);
            hit = state.intersect_ray(&query);
        }
        let point = hit.get("position").and_then(|point| point.try_to().ok());
        Ok(collider(&hit)
            .zip(point)
            .map(|(node, point)| Picked { object: id_of(&node), point: Point::Solid(vec3(point)) }))
    }
}
