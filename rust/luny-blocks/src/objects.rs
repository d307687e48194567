//! Reaching objects, and what can be done with any of them.

use std::cell::Cell;
use std::collections::VecDeque;

use luny_core::engine::{Engine, EngineResult, Presence};
use luny_core::{ObjectId, Point, Text, Value, suggest};
use luny_script::{Action, Expr, Fault, IntoValue, Run, blocks, namespace};

use crate::groups::Groups;
use crate::spot::{self, Spot};

/// A search for the name that was meant looks at this many nodes.
const MOST_CANDIDATES: usize = 1000;

namespace! {
    "Objects":
    /// Finds other objects: by name, by path or by group.
    Get => "Get.Child(\"Weapon\")";
}

blocks! {
    "Objects":
    /// The node that this behaviour is attached to.
    "Self" fn host() -> Expr { Expr::host() }
    /// The object that the host collided with, or the sender of the event being handled.
    "Other" fn other() -> Expr { Expr::of([], |run, ()| Ok(run.scope().other)) }
}

blocks! {
    "Objects":
    impl GetBlocks for Get {
        /// The node of that name under the host, at any depth, nearest first. One that was never there warns once.
        "Child" fn child(&self, name: Expr) -> Expr {
            found(name, |engine, host, name| engine.find_child(host, name), |engine, host, name| {
                let advice = match name.contains('/') {
                    true => "; a path needs `Get.Node`".to_owned(),
                    false => suggest::hint(name, descendant_names(engine, host)),
                };
                format!("there is no child \"{name}\"{advice}")
            })
        }
        /// The node at a path from the host. One that was never there warns once.
        "Node" fn node(&self, path: Expr) -> Expr {
            found(path, |engine, host, path| engine.node_at(Some(host), path), |engine, host, path| {
                let (folder, name) = path.rsplit_once('/').unwrap_or((".", path));
                let siblings = engine.node_at(Some(host), &folder.into()).map(|parent| engine.children(parent));
                let names = siblings.into_iter().flatten().take(MOST_CANDIDATES).filter_map(|node| engine.name(node));
                format!("there is no node at \"{path}\"{}", suggest::hint(name, names))
            })
        }
        /// The host's parent.
        "Parent" fn parent(&self) -> Expr { read(&Expr::host(), |engine, host| engine.parent(host)) }
    }

    impl ObjectBlocks for Expr {
        /// Frees the node at the end of the frame. Its behaviours stop at once. It is safe in any handler.
        "Destroy" fn destroy(&self) -> Action {
            let node = self.clone();
            Action::linked(move |linker| {
                let (node, groups) = (linker.operand::<Option<ObjectId>>(&node), linker.shared::<Groups>());
                move |run| {
                    let Some(node) = node.get(run)? else { return Ok(()) };
                    groups.note_destruction();
                    Ok(run.engine().destroy(node)?)
                }
            })
        }
        /// Shows the node and lets it process again.
        "Enable" fn enable(&self) -> Action { act(self, |engine, node| engine.set_enabled(node, true)) }
        /// Hides the node and stops its processing, its collisions and its behaviours.
        "Disable" fn disable(&self) -> Action { act(self, |engine, node| engine.set_enabled(node, false)) }
        /// Makes the node visible.
        "Show" fn show(&self) -> Action { act(self, |engine, node| engine.set_visible(node, true)) }
        /// Makes the node invisible. It goes on running.
        "Hide" fn hide(&self) -> Action { act(self, |engine, node| engine.set_visible(node, false)) }
        /// Whether the object is there: not null, not freed and not destroyed.
        "Exists" fn exists(&self) -> Expr {
            Expr::of([self.clone()], |run, object: Option<ObjectId>| {
                Ok(object.is_some_and(|object| run.engine().presence(object) == Presence::Alive))
            })
        }
        /// The node's name.
        "Name" fn name(&self) -> Expr { read(self, |engine, node| engine.name(node)) }
        /// A list of the node's children, without behaviours and without those that have been destroyed.
        "Children" fn children(&self) -> Expr {
            read(self, |engine, node| {
                let children = engine.children(node).into_iter().filter(|child| engine.presence(*child) == Presence::Alive);
                (engine.presence(node) != Presence::Gone).then(|| children.map(Value::from).collect::<Vec<_>>())
            })
        }
        /// Whether the node belongs to the group.
        "IsIn" fn is_in(&self, group: Expr) -> Expr {
            Expr::of([self.clone(), group], |run, (node, group): (Option<ObjectId>, Text)| {
                Ok(node.is_some_and(|node| run.engine().is_in_group(node, &group)))
            })
        }
        /// The distance in the world to an object or a point. To a missing object it is the largest number.
        "DistanceTo" fn distance_to(&self, target: Expr) -> Expr {
            let distance = measured(self, target.clone(), |way| way.map_or(f64::MAX, |way| spot::length(way).into()));
            let between = |from, to| spot::length(spot::offset(from, to)).into();
            if self.is_host() { distance.known_as_measure(target, between) } else { distance }
        }
        /// The direction in the world to an object or a point, of length 1. To a missing object it is null.
        "DirectionTo" fn direction_to(&self, target: Expr) -> Expr {
            measured(self, target, |way| way.map(spot::normalized))
        }
    }
}

fn act(object: &Expr, request: fn(&dyn Engine, ObjectId) -> EngineResult) -> Action {
    Action::of([object.clone()], move |run, object: Option<ObjectId>| {
        Ok(object.map_or(Ok(()), |object| request(run.engine(), object))?)
    })
}

fn read<R: IntoValue>(object: &Expr, request: fn(&dyn Engine, ObjectId) -> Option<R>) -> Expr {
    Expr::of([object.clone()], move |run, object: Option<ObjectId>| {
        Ok(object.and_then(|object| request(run.engine(), object)))
    })
}

fn measured<R: IntoValue>(
    from: &Expr,
    to: Expr,
    measure: impl Fn(Option<Point>) -> R + Copy + Send + Sync + 'static,
) -> Expr {
    let between = move |run: &Run, from: Option<Point>, to: Spot| {
        Ok(measure(from.zip(to.position(run)).map(|(from, to)| spot::offset(from, to))))
    };
    match from.is_host() {
        true => Expr::of([to], move |run, to: Spot| between(run, spot::host_position(run), to)),
        false => Expr::of([from.clone(), to], move |run, (from, to): (Spot, Spot)| {
            between(run, from.position(run), to)
        }),
    }
}

/// A node that was there once and has been freed is no mistake, so only one that never was warns.
fn found(
    name: Expr,
    find: fn(&dyn Engine, ObjectId, &Text) -> Option<ObjectId>,
    explain: fn(&dyn Engine, ObjectId, &Text) -> String,
) -> Expr {
    Expr::linked(move |linker| {
        let (name, was_there, has_warned) =
            (linker.operand::<Text>(&name), linker.scratch_field(), Cell::new(false));
        move |run| {
            let (name, Some(host)) = (name.get(run)?, run.host()) else { return Ok(None) };
            let node = find(run.engine(), host, &name);
            if node.is_some() {
                was_there.replace(run, true);
            } else if !was_there.is_set(run) && !is_ending(run, host) && !has_warned.replace(true) {
                return Err(Fault::warning(explain(run.engine(), host, &name)));
            }
            Ok(node)
        }
    })
}

/// By Destroyed, a host may have lost its children and its place in the tree.
fn is_ending(run: &Run, host: ObjectId) -> bool {
    !run.is_active() && run.engine().path(host).is_none()
}

fn descendant_names(engine: &dyn Engine, root: ObjectId) -> Vec<String> {
    let (mut waiting, mut names) = (VecDeque::from(engine.children(root)), Vec::new());
    while let Some(node) = waiting.pop_front().filter(|_| names.len() < MOST_CANDIDATES) {
        names.extend(engine.name(node));
        waiting.extend(engine.children(node));
    }
    names
}
