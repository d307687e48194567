use crate::{ObjectId, Point};

/// How a node walks.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Walker {
    /// Whether it is a character body, which moves by its velocity.
    pub is_character: bool,
    /// Whether it is a 3D character that stands on the floor, so that its vertical speed is not the path's business.
    pub is_grounded: bool,
    /// Whether it has an agent that keeps out of the way of others.
    pub avoids: bool,
    /// From its agent: how near to a corner, and to the target, counts as there, and how far it may stray from its path.
    pub distances: Option<[f32; 3]>,
    /// Changes whenever its map does.
    pub map_revision: u32,
}

/// Where a character has run into something.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct WallContact {
    /// What it ran into.
    pub other: ObjectId,
    /// The point of contact, in the world.
    pub point: Point,
    /// The unit direction from the surface towards the character.
    pub normal: Point,
}

/// Whether a navigation map can be trusted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MapState {
    /// It has nothing to walk on, and nothing is on its way.
    Missing,
    /// It does not yet show all that belongs to it.
    Building,
    /// It is complete.
    Ready,
}

/// Paths. Following them is up to the blocks, so that all progress is in their saved state. An engine without
/// navigation leaves the methods as they are.
#[allow(unused_variables)]
pub trait Navigation {
    /// How `host` walks. Asked in every frame and step.
    fn walker(&self, host: ObjectId) -> Walker {
        Walker::default()
    }

    /// The corners of a way between the places on the map of `host` that are nearest to two points. If there is no way,
    /// it ends as near as it can. Empty without a map.
    fn find_path(&self, host: ObjectId, from: Point, to: Point) -> Vec<Point> {
        Vec::new()
    }

    /// Whether that map is complete around two points. Asked only when a path has not led to its target.
    fn map_state(&self, host: ObjectId, from: Point, to: Point) -> MapState {
        MapState::Missing
    }

    /// Visits what a character's latest slide ran into. Other characters are left out.
    fn walls(&self, host: ObjectId, visit: &mut dyn FnMut(WallContact)) {}

    /// What a character would run into if it were moved by `offset`, and made this motion from there.
    fn obstacle(&self, host: ObjectId, offset: Point, motion: Point) -> Option<ObjectId> {
        None
    }

    /// For a walker that avoids others: takes the velocity that it wants, and gives the latest that was safe.
    fn avoid(&self, host: ObjectId, wanted: Point) -> Point {
        wanted
    }
}
