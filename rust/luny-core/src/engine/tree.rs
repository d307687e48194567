use glam::Vec2;

use super::{EngineResult, HostId};
use crate::beat::Beat;
use crate::{ObjectId, Point, Text, Value};

/// A request for a new instance of a scene.
pub struct Spawn<'a> {
    /// A path, a file name with or without its extension, or a loaded scene.
    pub scene: &'a Value,
    /// The behaviour that asks. Its host gives the default parent: the current scene, or the host's
    /// own viewport. A host that has left the tree gives what it would have given when it left.
    pub spawner: Option<HostId>,
    /// The parent, in place of the default.
    pub parent: Option<ObjectId>,
    /// The world position. Without one the scene keeps its own.
    pub position: Option<Point>,
    /// The world direction that its forward axis takes. Never zero.
    pub facing: Option<Point>,
    /// Overrides for the variables of the behaviours of the instance's root.
    pub variables: &'a [(Text, Value)],
    /// Properties of the instance's root.
    pub properties: &'a [(Text, Value)],
}

/// The tree of nodes and the game as a whole.
///
/// Where the engine forbids changes to the tree, [`spawn`](Self::spawn), [`set_enabled`](Self::set_enabled)
/// and the scene changes keep their arguments and happen, in order, before the next phase.
pub trait Tree {
    /// A node's name, or another object's class.
    fn name(&self, object: ObjectId) -> Option<String>;

    /// The absolute path of a node that is in the tree.
    fn path(&self, node: ObjectId) -> Option<String>;

    /// The path that leads from one node to another, if they share a root.
    fn path_between(&self, from: ObjectId, to: ObjectId) -> Option<String>;

    /// The node at `path`, which is relative to `from`, or absolute.
    fn node_at(&self, from: Option<ObjectId>, path: &Text) -> Option<ObjectId>;

    /// The parent. For a host that has left the tree and has none, the one it had when it left.
    fn parent(&self, node: ObjectId) -> Option<ObjectId>;

    /// The children in order, without behaviour nodes.
    fn children(&self, node: ObjectId) -> Vec<ObjectId>;

    /// The descendant of that name which is fewest levels down.
    fn find_child(&self, node: ObjectId, name: &Text) -> Option<ObjectId>;

    /// A number that stays the same for as long as no node enters or leaves the tree, changes its place in it or is
    /// renamed. `None` in the middle of such a change, and from an engine that does not keep count.
    fn tree_revision(&self) -> Option<u64> {
        None
    }

    /// The root of the current scene, or of the whole tree where there is no current scene.
    fn current_scene(&self) -> Option<ObjectId>;

    /// Whether `node` belongs to `group`.
    fn is_in_group(&self, node: ObjectId, group: &Text) -> bool;

    /// Appends the nodes in the tree that belong to `group`, in tree order, and then those of spawns that wait.
    fn group_members(&self, group: &Text, members: &mut Vec<ObjectId>);

    /// The first of those, in constant time. An engine that cannot tell gives `None`, and the group is listed.
    fn first_in_group(&self, _group: &Text) -> Option<ObjectId> {
        None
    }

    /// Instantiates a scene, applies place, variables and properties, and adds it to the tree.
    /// The instance exists at once, even if adding it has to wait. Gives `None` when the spawn is
    /// dropped because the scene unloads, the game quits or the parent is gone.
    fn spawn(&self, request: &Spawn<'_>) -> EngineResult<Option<ObjectId>>;

    /// Frees a node at the end of the frame. The behaviours in and below it become inactive at once.
    fn destroy(&self, node: ObjectId) -> EngineResult;

    /// Shows a node and lets it process, or hides it and stops its processing.
    fn set_enabled(&self, node: ObjectId, enabled: bool) -> EngineResult;

    /// Whether the game is paused.
    fn is_paused(&self) -> bool;

    /// Pauses or resumes the game.
    fn set_paused(&self, paused: bool);

    /// The factor by which the engine scales every delta.
    fn time_scale(&self) -> f64;

    /// Sets that factor.
    fn set_time_scale(&self, scale: f64);

    /// The seconds that the frame or step under way covers, before the time scale. It is asked once for each, and
    /// only in a game that needs it.
    fn real_delta(&self, beat: Beat) -> f64;

    /// Changes to a scene, named as in [`Spawn::scene`], or reloads the current one. Unpauses.
    fn load_scene(&self, scene: Option<&Value>) -> EngineResult;

    /// Ends the game after this frame.
    fn quit(&self);

    /// The size of the visible area.
    fn screen_size(&self) -> Vec2;
}
