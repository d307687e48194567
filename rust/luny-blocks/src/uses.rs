//! What Godot's own members tell the project's check: the names in their arguments, and where their results come from.

use std::sync::Arc;

use luny_script::{Access, Action, Aspect, Expr, Linker, Origin, Role, Search};

/// The methods that call the method which their first argument names.
const FORWARDING: [&str; 4] = ["call", "call_deferred", "rpc", "call_thread_safe"];
/// No real property's path is longer.
const MOST_PARTS: usize = 8;

/// Tells of reading or writing `owner.name`, which may also be a path such as `position:x`.
pub(crate) fn tell_property(linker: &mut Linker, owner: &Origin, name: &Origin, written: Option<&Expr>) {
    let access = if written.is_some() { Access::Write } else { Access::Read };
    linker.uses(Role::Member(access, owner.clone()), name.clone());
    let Origin::Text(name, _) = name else { return };
    match (&**name, written) {
        ("name", Some(value)) => linker.uses(Role::NamesNode(owner.clone()), value),
        ("script" | "luny_script", Some(_)) => linker.uses(Role::Changes(Aspect::Scripts), Origin::Nothing),
        ("sprite_frames", Some(_)) => linker.uses(Role::Changes(Aspect::Clips), Origin::Nothing),
        // As a Callable it may be given any name.
        ("add_to_group", None) => linker.uses(Role::JoinsGroup, Origin::Unknown),
        ("send" | "broadcast", None) => linker.uses(Role::SendsEvent, Origin::Unknown),
        ("set_global", None) => linker.uses(Role::SetsGlobal, Origin::Unknown),
        _ => {}
    }
}

/// Tells of `owner.name(arguments)`.
pub(crate) fn tell_call(linker: &mut Linker, owner: &Origin, name: Origin, arguments: &[Expr]) {
    linker.uses(Role::Member(Access::Call(arguments.len()), owner.clone()), name.clone());
    tell_arguments(linker, owner, name, arguments);
}

fn tell_arguments(linker: &mut Linker, owner: &Origin, method: Origin, arguments: &[Expr]) {
    let Origin::Text(name, _) = method else { return };
    let member = |access| Role::Member(access, owner.clone());
    let is_of_luny = matches!(owner, Origin::Singleton(name) if matches!(&**name, Origin::Text(name, _) if **name == *"Luny"));
    let (role, name) = match (&*name, arguments) {
        (name, [method, rest @ ..]) if FORWARDING.contains(&name) => {
            // A Callable has such methods too, and its first argument is no name.
            if matches!(owner, Origin::Host | Origin::Node(..) | Origin::Group(_) | Origin::Singleton(_)) {
                tell_call(linker, owner, method.into(), rest);
                return;
            }
            tell_arguments(linker, owner, method.origin(), rest);
            (Role::Shares, method)
        }
        ("set" | "set_deferred" | "set_indexed", [name, value]) => {
            return tell_property(linker, owner, &name.into(), Some(value));
        }
        ("send", [_, event, ..]) if is_of_luny => (Role::SendsEvent, event),
        ("set_var", [_, name, _]) => (Role::AddsVariable, name),
        ("broadcast", [event, ..]) if is_of_luny => (Role::SendsEvent, event),
        // It may be a socket's, so the name is given as one that needs no handler.
        ("send" | "broadcast", [event, ..]) => {
            return linker.uses(Role::SendsEvent, Origin::Joined([event.origin()].into()));
        }
        ("set_var", [name, ..]) => (Role::AddsVariable, name),
        ("add_user_signal", [name, ..]) => (Role::AddsSignal, name),
        ("add_child" | "add_sibling", _) => return linker.uses(Role::AddsNode, Origin::Nothing),
        ("set_global", [name, _]) => (Role::DefinesGlobal, name),
        ("get_global", [name]) if is_of_luny => (Role::ReadsGlobal, name),
        ("add_to_group", [group, ..]) => (Role::JoinsGroup, group),
        ("call_group", [group, method, ..]) => {
            linker.uses(Role::Shares, method);
            (Role::ReadsGroup, group)
        }
        (
            "is_in_group"
            | "remove_from_group"
            | "get_nodes_in_group"
            | "get_first_node_in_group"
            | "get_node_count_in_group",
            [group],
        ) => (Role::ReadsGroup, group),
        ("get_node", [path]) => (Role::FindsNode(Search::Path, owner.clone()), path),
        ("has_node" | "get_node_or_null" | "find_child" | "has_method" | "has_signal", [name, ..]) => {
            (Role::Tests, name)
        }
        ("has_animation", [name]) => (Role::Tests, name),
        ("set_name", [name]) => (Role::NamesNode(owner.clone()), name),
        ("emit_signal", [signal, ..]) => (member(Access::Signal), signal),
        ("connect" | "disconnect" | "is_connected", [signal, _, ..]) => (member(Access::Signal), signal),
        ("play" | "play_backwards" | "queue", [clip, ..]) => (Role::PlaysClip(owner.clone()), clip),
        ("change_scene_to_file", [scene]) => (Role::OpensScene, scene),
        ("load" | "load_threaded_request", [path, ..]) => (Role::Loads, path),
        ("call_function" | "callv" | "propagate_call", [name, ..]) => (Role::Shares, name),
        ("reparent" | "remove_child" | "replace_by", [node, ..]) => (Role::Changes(Aspect::Parents), node),
        ("duplicate", _) if matches!(owner, Origin::Host | Origin::Node(..) | Origin::Group(_)) => {
            return linker.uses(Role::Changes(Aspect::Parents), Origin::Nothing);
        }
        (
            "add_animation" | "add_animation_library" | "rename_animation" | "set_sprite_frames",
            [name, ..],
        ) => (Role::Changes(Aspect::Clips), name),
        ("get_singleton" | "get_interface" | "create_object" | "wrap", [name, ..]) => {
            (Role::Changes(Aspect::Members), name)
        }
        ("set_script", [script]) => (Role::Changes(Aspect::Scripts), script),
        _ => return,
    };
    linker.uses(role, name);
}

/// Where the result of `owner.name(arguments)` comes from.
pub(crate) fn result_of(owner: Origin, name: &str, arguments: &[Expr]) -> Origin {
    match (name, arguments) {
        ("get_node" | "get_node_or_null", [path]) => owner.find(Search::Path, path.origin()),
        ("get_parent", []) => owner.find(Search::Path, Origin::text("..")),
        ("get_first_node_in_group", [group]) => Origin::Group(group.origin().into()),
        ("get_nodes_in_group", [group]) => Origin::List(Origin::Group(group.origin().into()).into()),
        ("get_children", _) => Origin::List(Origin::any_node().into()),
        ("instantiate", []) => Origin::Instance(owner.into()),
        _ => Origin::Member(Arc::new(owner), name.into()),
    }
}

/// `call`, which is `owner.Call(method, arguments)`.
pub(crate) fn of_call(call: Expr, owner: &Expr, method: Expr, arguments: Vec<Expr>) -> Expr {
    let owner = owner.origin();
    let result = match method.origin() {
        Origin::Text(name, _) => result_of(owner.clone(), &name, &arguments),
        _ => Origin::Unknown,
    };
    call.telling(move |linker| tell_call(linker, &owner, (&method).into(), &arguments)).with_origin(result)
}

/// What to make of a read of `owner[key]`, and of a write of a value to it.
pub(crate) fn of_index(
    owner: &Expr,
    key: &Expr,
) -> (impl Fn(Expr) -> Expr + use<>, impl Fn(Expr, Action) -> Action + use<>) {
    let (owner, key) = (owner.origin(), key.origin());
    let (written_owner, written_key) = (owner.clone(), key.clone());
    let of_read = move |read: Expr| {
        let (owner, key) = (owner.clone(), key.clone());
        let Origin::Text(path, _) = &key else {
            // Only a list is sure to give an item, since a string's are its characters.
            return if let Origin::List(item) = owner {
                read.with_origin(Origin::clone(&item))
            } else {
                read
            };
        };
        let part = |whole, name: &str| Origin::Member(Arc::new(whole), name.into());
        let origin = path.split(':').take(MOST_PARTS).fold(owner.clone(), part);
        read.telling(move |linker| tell_property(linker, &owner, &key, None)).with_origin(origin)
    };
    let of_write = move |value: Expr, write: Action| {
        let (owner, key) = (written_owner.clone(), written_key.clone());
        if !matches!(key, Origin::Text(..)) {
            return write;
        }
        write.telling(move |linker| tell_property(linker, &owner, &key, Some(&value)))
    };
    (of_read, of_write)
}
