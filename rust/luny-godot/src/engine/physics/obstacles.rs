//! What is in the way of a character that follows a path.

use godot::classes::{
    KinematicCollision2D, KinematicCollision3D, PhysicsBody2D, PhysicsBody3D, PhysicsDirectSpaceState2D,
    PhysicsDirectSpaceState3D,
};
use godot::prelude::*;
use luny_core::engine::WallContact;
use luny_core::{ObjectId, Point};

use super::calls::Kind;
use super::dimension::Dimension;
use super::state::in_dimension;
use super::world::World;
use crate::engine::GodotEngine;
use crate::engine::handles::{self, vector2, vector3};

impl<W: World> Dimension<W> {
    fn walls(&self, character: ObjectId, visit: &mut dyn FnMut(WallContact)) {
        W::slide_collisions(character, |collision| {
            if self.calls.kind(collision.other) != Some(Kind::Character) {
                visit(WallContact {
                    other: collision.other,
                    point: W::point(collision.point),
                    normal: W::point(collision.normal),
                });
            }
        });
    }
}

impl GodotEngine {
    pub(in crate::engine) fn slide_walls(&self, character: ObjectId, visit: &mut dyn FnMut(WallContact)) {
        in_dimension!(self.physics, character, |dimension| {
            dimension.walls(character, visit);
            Some(())
        });
    }

    /// Asking for the space first sends the moves that wait, and waits for a physics thread.
    pub(in crate::engine) fn test_motion(
        &self,
        body: ObjectId,
        offset: Point,
        motion: Point,
    ) -> Option<ObjectId> {
        if let (Point::Flat(offset), Point::Flat(motion)) = (offset, motion) {
            self.space_state::<_, PhysicsDirectSpaceState2D>(self.physics.flat(), body).ok()??;
            let (mut body, hit) = (handles::get::<PhysicsBody2D>(body)?, KinematicCollision2D::new_gd());
            let from = body.get_global_transform().translated(vector2(offset));
            let is_hit = body.test_move_ex(from, vector2(motion)).collision(&hit).done();
            return is_hit.then(|| ObjectId(hit.get_collider_id()));
        }
        self.space_state::<_, PhysicsDirectSpaceState3D>(self.physics.solid(), body).ok()??;
        let (mut body, hit) = (handles::get::<PhysicsBody3D>(body)?, KinematicCollision3D::new_gd());
        let from = body.get_global_transform().translated(vector3(offset.solid()));
        let is_hit = body.test_move_ex(from, vector3(motion.solid())).collision(&hit).done();
        is_hit.then(|| ObjectId(hit.get_collider_id()))
    }
}
