//! Reaching objects, and what can be done with any of them.

use std::cell::Cell;
use std::collections::VecDeque;

use luny_core::engine::{Engine, EngineResult, Presence};
use luny_core::{ObjectId, Point, Text, Value, suggest};
use luny_script::{
    Action, Effects, Expr, Fault, Field, IntoValue, Linker, Literal, Origin, Outcome, Role, Run, Slot,
    blocks, namespace,
};

use luny_script::Search::{Descendant, Path};

use crate::heard::Heard;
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
    "Other" fn other() -> Expr {
        let other = Expr::native(Effects::Reads, [], |linker| {
            let heard = Heard::link(linker);
            move |run, ()| Ok(heard.other(run))
        });
        other.with_origin(Origin::any_node())
    }
}

blocks! {
    "Objects":
    impl GetBlocks for Get {
        /// The node of that name under the host, at any depth, nearest first. One that was never there warns once.
        "Child" fn child(&self, name: Expr) -> Expr {
            found(Descendant, name, |engine, host, name| engine.find_child(host, name), |engine, host, name| {
                let advice = match name.contains('/') {
                    true => "; a path needs `Get.Node`".to_owned(),
                    false => suggest::hint(name, descendant_names(engine, host)),
                };
                format!("there is no child \"{name}\"{advice}")
            })
        }
        /// The node at a path from the host. One that was never there warns once.
        "Node" fn node(&self, path: Expr) -> Expr {
            found(Path, path, |engine, host, path| engine.node_at(Some(host), path), |engine, host, path| {
                let (folder, name) = path.rsplit_once('/').unwrap_or((".", path));
                let siblings = engine.node_at(Some(host), &folder.into()).map(|parent| engine.children(parent));
                let names = siblings.into_iter().flatten().take(MOST_CANDIDATES).filter_map(|node| engine.name(node));
                format!("there is no node at \"{path}\"{}", suggest::hint(name, names))
            })
        }
        /// The host's parent.
        "Parent" fn parent(&self) -> Expr {
            read(&Expr::host(), |engine, host| engine.parent(host)).with_origin(Origin::Host.find(Path, Origin::text("..")))
        }
    }

    impl ObjectBlocks for Expr {
        /// Frees the node at the end of the frame. Its behaviours stop at once. It is safe in any handler.
        "Destroy" fn destroy(&self) -> Action { act(self, |engine, node| engine.destroy(node)) }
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
            Expr::native(Effects::Reads, [self.clone()], |_| |run, object: Option<ObjectId>| {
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
            .with_origin(Origin::List(Origin::any_node().into()))
        }
        /// Whether the node belongs to the group.
        "IsIn" fn is_in(&self, group: Expr) -> Expr {
            Expr::native(Effects::Reads, [self.clone(), group.clone()], |_| |run, (node, group): (Option<ObjectId>, Text)| {
                Ok(node.is_some_and(|node| run.engine().is_in_group(node, &group)))
            })
            .using(Role::ReadsGroup, &group)
        }
        /// The distance in the world to an object or a point. To a missing object it is the largest number.
        "DistanceTo" fn distance_to(&self, target: Expr) -> Expr {
            measured(self, target, |way| way.map_or(f64::MAX, |way| spot::length(way).into()))
        }
        /// The direction in the world to an object or a point, of length 1. To a missing object it is null.
        "DirectionTo" fn direction_to(&self, target: Expr) -> Expr {
            measured(self, target, |way| way.map(spot::normalized))
        }
    }
}

fn act(
    object: &Expr,
    request: impl Fn(&dyn Engine, ObjectId) -> EngineResult + Copy + Send + Sync + 'static,
) -> Action {
    Action::of([object.clone()], move |run, object: Option<ObjectId>| {
        Ok(object.map_or(Ok(()), |object| request(run.engine(), object))?)
    })
}

fn read<R: IntoValue>(object: &Expr, request: fn(&dyn Engine, ObjectId) -> Option<R>) -> Expr {
    Expr::native(Effects::Reads, [object.clone()], move |_| {
        move |run, object: Option<ObjectId>| Ok(object.and_then(|object| request(run.engine(), object)))
    })
}

fn measured<R: IntoValue>(
    from: &Expr,
    to: Expr,
    measure: impl Fn(Option<Point>) -> R + Copy + Send + Sync + 'static,
) -> Expr {
    #[inline(always)]
    fn way(run: &Run, from: Option<Point>, to: Spot) -> Option<Point> {
        Some(from?.offset_to(to.position(run)?))
    }
    match from.is_host() {
        true => Expr::native(Effects::Reads, [to], move |_| {
            move |run, to: Spot| Ok(measure(way(run, spot::host_position(run), to)))
        }),
        false => Expr::native(Effects::Reads, [from.clone(), to], move |_| {
            move |run, (from, to): (Spot, Spot)| Ok(measure(way(run, from.position(run), to)))
        }),
    }
}

type Find = fn(&dyn Engine, ObjectId, &Text) -> Option<ObjectId>;
type Explain = fn(&dyn Engine, ObjectId, &Text) -> String;

/// One place in a script that looks for a node from the host.
struct Search {
    find: Find,
    explain: Explain,
    /// In each instance: the node that it last found.
    latest: Slot,
    /// In each instance: one more than the tree's revision at its last search, and negative if that found nothing.
    searched_in: Field,
    has_warned: Cell<bool>,
}

impl Search {
    fn new(linker: &mut Linker, find: Find, explain: Explain) -> Self {
        let (latest, searched_in) = (linker.scratch_slot(), linker.scratch_field());
        Self { find, explain, latest, searched_in, has_warned: Cell::new(false) }
    }

    /// A node that was there once and has been freed is no mistake, so only one that never was warns.
    #[inline(never)]
    fn afresh(&self, run: &Run, name: &Text) -> Outcome<Option<ObjectId>> {
        let Some(host) = run.host() else { return Ok(None) };
        let node = (self.find)(run.engine(), host, name);
        if let Some(node) = node {
            self.latest.set(run, node.into());
        } else if !self.has_warned.get() && self.latest.get(run) == Value::Null && !is_ending(run, host) {
            self.has_warned.set(true);
            return Err(Fault::warning((self.explain)(run.engine(), host, name)));
        }
        Ok(node)
    }

    /// Searches only if the tree has changed. The host of an active behaviour is in the tree.
    #[inline(always)]
    fn remembered(&self, run: &Run, name: &Text) -> Outcome<Option<ObjectId>> {
        let now = match run.engine().tree_revision() {
            Some(revision) if run.is_active() => (revision as i64 + 1) as f64,
            _ => return self.remember(run, name, None),
        };
        if self.searched_in.get(run) == now {
            Ok(self.latest.object(run))
        } else {
            self.remember(run, name, Some(now))
        }
    }

    #[inline(never)]
    fn remember(&self, run: &Run, name: &Text, now: Option<f64>) -> Outcome<Option<ObjectId>> {
        if Some(-self.searched_in.get(run)) == now {
            return Ok(None);
        }
        self.searched_in.set(run, 0.0);
        let node = self.afresh(run, name)?;
        self.searched_in.set(run, now.map_or(0.0, |now| if node.is_some() { now } else { -now }));
        Ok(node)
    }
}

fn found(search: luny_script::Search, name: Expr, find: Find, explain: Explain) -> Expr {
    searched(name.clone(), find, explain)
        .using(Role::FindsNode(search, Origin::Host), &name)
        .with_origin(Origin::Host.find(search, name.origin()))
}

fn searched(name: Expr, find: Find, explain: Explain) -> Expr {
    match name.constant() {
        // What a unique name stands for also depends on owners, and the tree's revision does not count those.
        Some(Literal::Text(name)) if !name.contains('%') => {
            let name = name.to_string();
            Expr::native(Effects::Reads, [], move |linker| {
                let (search, name) = (Search::new(linker, find, explain), Text::from(name.as_str()));
                move |run, ()| search.remembered(run, &name)
            })
        }
        _ => Expr::native(Effects::Reads, [name], move |linker| {
            let search = Search::new(linker, find, explain);
            move |run, name: Text| search.afresh(run, &name)
        }),
    }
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
