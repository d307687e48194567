//! Finds what touches a collision object.
//!
//! Godot's own signals and contact lists each miss some pairs: static bodies have none, rigid bodies
//! miss areas, characters see only what they slide into. A shape query sees every pair.

use godot::classes::{Area2D, Area3D};
use godot::prelude::*;
use luny_core::engine::Contact;
use luny_core::{ObjectId, Text};
use smallvec::SmallVec;

use super::bumps::Bump;
use super::world::{Hit, World};
use crate::engine::handles;

enum Kind {
    Body,
    Area,
    /// An area that is not monitorable.
    Hidden,
}

/// Tile maps, grid maps and CSG shapes own bodies without being collision objects, and count as bodies.
fn kind_of(node: Gd<Node>) -> Kind {
    let is_monitorable = (node.try_cast::<Area2D>().map(|area| area.is_monitorable()))
        .or_else(|node| node.try_cast::<Area3D>().map(|area| area.is_monitorable()));
    match is_monitorable {
        Ok(true) => Kind::Area,
        Ok(false) => Kind::Hidden,
        Err(_) => Kind::Body,
    }
}

/// Appends the contacts of `object`, oldest object first.
pub(super) fn find<W: World>(
    queries: &W::Queries,
    object: &Gd<W::Collider>,
    group: Option<&Text>,
    bumps: &[Bump],
    contacts: &mut Vec<Contact>,
) {
    let Some(mut probe) = W::probe(queries, object) else { return };
    let wanted = |other: ObjectId| {
        handles::get::<Node>(other)
            .filter(|node| group.is_none_or(|group| node.is_in_group(handles::name(group))))
    };

    // The slide's normal comes first: it is from the moment of the meeting.
    let mut found: SmallVec<[Contact; 8]> = (bumps.iter())
        .filter(|bump| bump.layers & probe.mask != 0)
        .filter(|bump| wanted(bump.other).is_some_and(|node| node.is_inside_tree()))
        .map(|bump| Contact { other: bump.other, normal: Some(bump.normal) })
        .collect();
    let bumped = found.len();

    W::for_each_shape(object, &mut probe, &mut |probe| {
        let mut hits = W::overlaps(probe);
        hits.sort_unstable_by_key(|hit| (hit.other.0, hit.body.to_u64()));
        for same_object in hits.chunk_by(|a, b| a.other == b.other) {
            let other = same_object[0].other;
            if found[..bumped].iter().any(|contact| contact.other == other) {
                continue;
            }
            match wanted(other).map(kind_of) {
                Some(Kind::Body) if probe.is_body => {
                    let rest = hits.iter().filter(|hit| hit.other != other).map(|hit: &Hit| hit.body);
                    let ignored = rest.chain([probe.own]).collect();
                    found.push(Contact { other, normal: W::normal(probe, &ignored) });
                }
                Some(Kind::Body | Kind::Area) => found.push(Contact { other, normal: None }),
                Some(Kind::Hidden) | None => {}
            }
        }
    });

    found.sort_by_key(|contact| (contact.other.0, contact.normal.is_none()));
    found.dedup_by_key(|contact| contact.other);
    contacts.extend(found);
}
