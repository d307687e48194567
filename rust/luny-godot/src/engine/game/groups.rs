//! The groups of a saved node.

use godot::prelude::*;

use super::layouts::Subject;
use super::templates::{Part, is_own_group};
use crate::engine::{GodotEngine, handles};

/// Whether it is in just the groups that its scene gives it. This makes no strings, and misses a node in one of Godot's own.
pub(super) fn has_groups_of(engine: &GodotEngine, subject: &Subject, part: Option<&Part>) -> bool {
    engine.nodes.has_only_groups(subject.id, part.map_or(&[], |part| &part.group_names))
}

pub(super) fn groups(node: &Gd<Node>) -> Vec<String> {
    let mut groups: Vec<_> = node.get_groups().iter_shared().map(|name| name.to_string()).collect();
    groups.retain(|name| is_own_group(name));
    groups.sort_unstable();
    groups
}

pub(super) fn restore_groups(subject: &Subject, wanted: &[String]) {
    let (mut node, now) = (subject.node.clone(), groups(&subject.node));
    let name = |group: &String| handles::string_name(group);
    now.iter().filter(|group| !wanted.contains(group)).for_each(|group| node.remove_from_group(&name(group)));
    for group in
        wanted.iter().filter(|group| !group.is_empty() && is_own_group(group) && !now.contains(group))
    {
        node.add_to_group(&name(group));
    }
}
