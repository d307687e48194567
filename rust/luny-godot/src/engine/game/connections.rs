//! The connections that a game has made and ended since its scenes made theirs.
//!
//! Godot's own and `On.Signal`'s are left alone, since their owners make them again. A lambda has no name to be saved by.

use godot::classes::Engine;
use godot::classes::object::ConnectFlags;
use godot::prelude::*;
use luny_core::{Function, ObjectId};
use luny_script::SavedNode;
use rustc_hash::FxHashMap;

use super::build::Builder;
use super::templates::{Connection, Source};
use super::{Values, rows, safety, table};
use crate::engine::handles::{self, id_of};
use crate::engine::signatures::field;
use crate::engine::{GodotEngine, callables, raw};

/// In the progress of the node that is called.
const MADE: &str = "connections";
/// In the progress of the node that has the signal.
const ENDED: &str = "disconnected";
/// It stands for the tree among the names of singletons.
const TREE: &str = "SceneTree";
/// Those that `connect` takes.
const FLAGS: i64 = 31;

/// A connection to a method of a node, or to a function of its behaviour.
struct Link {
    source: Gd<Object>,
    signal: StringName,
    method: StringName,
    is_function: bool,
    callable: Callable,
    flags: i64,
}

/// Without bound arguments, which Godot ignores when it looks for a connection.
fn callable(target: &Gd<Node>, method: &StringName, is_function: bool) -> Callable {
    match is_function {
        true => {
            callables::of(&Function { behaviour: id_of(target), name: method.to_string().as_str().into() })
        }
        false => target.callable(method),
    }
}

impl Link {
    fn all_to(engine: &GodotEngine, target: ObjectId) -> Vec<Self> {
        let of_node = |entries: VarArray| {
            let target = raw::node(target)?;
            Some(entries.iter_shared().filter_map(|entry| Self::of(&target, &entry.try_to().ok()?)).collect())
        };
        engine.nodes.incoming_connections(target).and_then(of_node).unwrap_or_default()
    }

    fn of(target: &Gd<Node>, entry: &VarDictionary) -> Option<Self> {
        let own: Callable = entry.get_or_nil("callable").try_to().ok()?;
        // Asking a custom callable for its method is an error, but its text ends in that name.
        let text = own.to_variant().stringify().to_string();
        let method = handles::string_name(text.rsplit("::").next().filter(|it| !it.is_empty())?);
        let signal: Signal = entry.get_or_nil("signal").try_to().ok()?;
        let is_function =
            [false, true].into_iter().find(|it| signal.is_connected(&callable(target, &method, *it)))?;
        let (source, flags) = (signal.object()?, field(entry, "flags"));
        Some(Self { source, signal: signal.name(), method, is_function, callable: own, flags })
    }

    fn is_persistent(&self) -> bool {
        self.flags.cast_unsigned() & ConnectFlags::PERSIST.ord() != 0
    }
}

/// A connection of a scene, between two nodes of a save.
struct Given<'a> {
    source: usize,
    target: usize,
    connection: &'a Connection,
}

/// `parts` has, for each node that a scene gave, the number of its instance and its part.
fn given<'a>(parts: &[Option<(usize, &'a Source)>]) -> Vec<Given<'a>> {
    let all = || parts.iter().enumerate().filter_map(|(number, part)| Some((number, (*part)?)));
    let mut connections = all()
        .flat_map(|(number, (root, own))| own.get().connections.iter().map(move |it| (number, root, own, it)))
        .peekable();
    if connections.peek().is_none() {
        return Vec::new();
    }
    let numbers: FxHashMap<_, _> = all().map(|(number, (root, own))| ((root, own.part), number)).collect();
    let between = |(source, root, own, connection): (usize, usize, &Source, &'a Connection)| {
        let target = *numbers.get(&(root, own.template.find(&connection.target)?))?;
        Some(Given { source, target, connection })
    };
    connections.filter_map(between).collect()
}

/// Null for one that cannot be saved, such as a tween.
fn describe_source(values: Values, source: &Gd<Object>) -> Variant {
    if id_of(source) == id_of(&values.engine.tree) {
        return TREE.to_variant();
    }
    if values.encode(&source.to_variant()).is_ok() {
        return source.to_variant();
    }
    let (engine, names) = (Engine::singleton(), Engine::singleton().get_singleton_list());
    let is_it = |name: &&GString| engine.get_singleton(&StringName::from(*name)).as_ref() == Some(source);
    names.as_slice().iter().find(is_it).map(ToGodot::to_variant).unwrap_or_default()
}

fn find_source(values: Values, saved: &Variant) -> Option<Gd<Object>> {
    let Ok(name) = saved.try_to::<GString>() else { return saved.try_to().ok() };
    let (engine, name) = (Engine::singleton(), StringName::from(&name));
    match name == TREE {
        true => Some(values.engine.tree.clone().upcast()),
        false => engine.has_singleton(&name).then(|| engine.get_singleton(&name)).flatten(),
    }
}

/// The order in which each signal calls its objects.
#[derive(Default)]
struct Ranks(FxHashMap<(ObjectId, StringName), FxHashMap<ObjectId, i64>>);

impl Ranks {
    fn of(&mut self, link: &Link, target: ObjectId) -> i64 {
        let list = || {
            let connections = link.source.get_signal_connection_list(&link.signal);
            let object =
                |entry: VarDictionary| entry.get_or_nil("callable").try_to::<Callable>().ok()?.object_id();
            connections.iter_shared().filter_map(object).map(handles::from_instance_id).zip(0..).collect()
        };
        let ranks = self.0.entry((id_of(&link.source), link.signal.clone())).or_insert_with(list);
        ranks.get(&target).copied().unwrap_or_default()
    }
}

/// One that cannot be made again is listed too, so that a load can tell whether a `_ready` has made it.
fn describe_link(values: Values, link: &Link, rank: i64) -> VarArray {
    let own = link.callable.to_variant();
    let binds = Some(own.call("get_bound_arguments", &[])).filter(|binds| values.encode(binds).is_ok());
    varray![
        &describe_source(values, &link.source),
        &GString::from(&link.signal),
        &GString::from(&link.method),
        link.is_function,
        &binds.unwrap_or_default(),
        &own.call("get_unbound_arguments_count", &[]),
        link.flags & FLAGS,
        rank
    ]
}

pub(super) fn describe(
    values: Values,
    nodes: &[ObjectId],
    parts: &[Option<(usize, &Source)>],
    saved: &mut [SavedNode],
) {
    let given = given(parts);
    let key = |it: &Given| {
        (nodes[it.source], it.connection.signal.clone(), nodes[it.target], it.connection.method.clone())
    };
    let mut missing: FxHashMap<_, _> = given.iter().map(|it| (key(it), it)).collect();
    let mut ranks = Ranks::default();
    for (node, saved) in nodes.iter().zip(&mut *saved) {
        let mut links = Link::all_to(values.engine, *node);
        links.retain(|link| {
            let key = (id_of(&link.source), link.signal.clone(), *node, link.method.clone());
            !link.is_persistent() || missing.remove(&key).is_none()
        });
        if !links.is_empty() {
            let made = table(links.iter().map(|link| describe_link(values, link, ranks.of(link, *node))));
            saved.progress.extend(values.encode_all(vec![(MADE, made)]));
        }
    }
    let mut ended = FxHashMap::<_, Vec<_>>::default();
    for it in given.iter().filter(|it| missing.contains_key(&key(it))) {
        ended.entry(it.source).or_default().push(names(it.connection));
    }
    for (source, rows) in ended {
        saved[source].progress.extend(values.encode_all(vec![(ENDED, table(rows))]));
    }
}

fn names(connection: &Connection) -> VarArray {
    let Connection { signal, target, method, .. } = connection;
    varray![&GString::from(signal), &handles::string(target), &GString::from(method)]
}

fn connect(
    source: &Gd<Object>,
    signal: &StringName,
    base: &Callable,
    binds: &AnyArray,
    unbinds: i64,
    flags: i64,
) {
    let mut callable = base.bindv(binds);
    if unbinds > 0 {
        callable = callable.unbind(unbinds.min(u8::MAX.into()) as usize);
    }
    source.clone().call("connect", vslice![*signal, callable, flags & FLAGS]);
}

impl Connection {
    /// Unless it is there already.
    pub(super) fn make(&self, source: &Gd<Node>, target: &Gd<Node>) {
        let (source, base) = (source.clone().upcast::<Object>(), target.callable(&self.method));
        if source.has_signal(&self.signal) && !source.is_connected(&self.signal, &base) {
            connect(&source, &self.signal, &base, &self.binds, self.unbinds.into(), self.flags.into());
        }
    }

    fn end(&self, engine: &GodotEngine, source: &Gd<Node>, target: &Gd<Node>) {
        let is_it = |link: &Link| {
            (id_of(&link.source), &link.signal, &link.method) == (id_of(source), &self.signal, &self.method)
        };
        // A `_ready` may have put one of its own in its place.
        if let Some(link) =
            Link::all_to(engine, id_of(target)).into_iter().find(is_it).filter(Link::is_persistent)
        {
            source.clone().disconnect(&self.signal, &link.callable);
        }
    }
}

impl Builder {
    /// It comes last, when every signal is defined and no restored property can set one off.
    pub(super) fn restore_connections(&mut self, values: Values) {
        let plan = self.plan.clone();
        let (saved, node) = (&plan.saved.nodes, |number: usize| self.nodes[number].and_then(raw::node));
        let root = |number: usize| saved[number].of.map_or(number, |root| root.index());
        let parts = plan.sources.iter().enumerate().map(|(number, own)| Some((root(number), own.as_ref()?)));
        for Given { source, target, connection } in given(&parts.collect::<Vec<_>>()) {
            let ended = rows::<3>(&values.fields(&saved[source].progress)(ENDED));
            let is_ended = ended.iter().any(|row| names(connection).iter_shared().eq(row.iter().cloned()));
            match node(source).zip(node(target)) {
                Some((source, target)) if is_ended => connection.end(values.engine, &source, &target),
                Some((source, target)) => connection.make(&source, &target),
                None => {}
            }
        }
        let mut made = Vec::new();
        for (number, own) in saved.iter().enumerate().filter(|(_, own)| own.progress.contains_key(MADE)) {
            made.extend(rows::<8>(&values.fields(&own.progress)(MADE)).into_iter().map(|row| (number, row)));
        }
        made.sort_by_cached_key(|(_, [.., rank])| rank.try_to::<i64>().ok());
        for (number, row) in made {
            if node(number).is_some_and(|target| restore_link(values, &target, &row).is_none()) {
                let [signal, method] = [&row[1], &row[2]]
                    .map(|name| name.stringify().to_string().chars().take(80).collect::<String>());
                let class = plan.class(number);
                self.properties
                    .dropped
                    .insert(format!("a connection of \"{signal}\" to \"{method}\" of a {class}"));
            }
        }
    }
}

/// `None` if the connection is lost.
fn restore_link(values: Values, target: &Gd<Node>, row: &[Variant; 8]) -> Option<()> {
    let [source, signal, method, is_function, binds, unbinds, flags, _] = row;
    let [signal, method] = [signal, method].map(|name| StringName::from(&name.stringify()));
    let Some(source) = find_source(values, source) else {
        return Link::all_to(values.engine, id_of(target))
            .iter()
            .any(|it| it.signal == signal && it.method == method)
            .then_some(());
    };
    let base = callable(target, &method, is_function.booleanize());
    if !source.has_signal(&signal) || method.is_empty() {
        return None;
    }
    if !source.is_connected(&signal, &base) {
        let hosts = &values.engine.hosts;
        let can_call = match is_function.booleanize() {
            true => hosts.behaviour(hosts.id_of(id_of(target))?)?.has_function(&method.to_string()),
            false => safety::may_call(target, &method),
        };
        let arguments: AnyArray = binds.try_to().ok().filter(|_| can_call && safety::may_pass(binds))?;
        connect(&source, &signal, &base, &arguments, unbinds.try_to().ok()?, flags.try_to().ok()?);
    }
    Some(())
}
