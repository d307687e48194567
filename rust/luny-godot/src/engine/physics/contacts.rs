//! Finds what touches a collision object.
//!
//! Godot's own signals and contact lists each miss some pairs, and come a step or two late: static bodies have none,
//! rigid bodies miss areas, characters see only what they slide into. A shape query sees every pair at once.

use luny_core::engine::Contact;
use luny_core::{ObjectId, Text};

use super::calls::{Collider, Kind};
use super::dimension::Dimension;
use super::queries::{Hits, Probe};
use super::world::World;
use crate::engine::nodes::Nodes;
use crate::engine::raw;

impl<W: World> Dimension<W> {
    /// `None` for an object that hears nothing: it is disabled, not monitoring or has an empty mask.
    #[inline]
    fn probe(&self, own: Collider) -> Option<(Probe<W>, ObjectId)> {
        let calls = &self.calls;
        let mask = calls.mask.call(own.node, ()).filter(|mask| *mask != 0)?;
        if own.kind == Kind::Area && !calls.is_monitoring.call(own.node, ())? {
            return None;
        }
        let state = self.queries.state(calls, calls.space(own)?)?;
        // What rides on a platform rests where physics has that.
        let place = match own.kind {
            Kind::Animatable => calls.body_transform(own.rid),
            _ => calls.world_transform.call(own.node, ()),
        };
        Some((Probe { own, place: place?, mask }, state))
    }

    /// Appends the contacts of `own`, oldest object first.
    pub fn contacts(&self, nodes: &Nodes, own: Collider, group: Option<&Text>, found: &mut Vec<Contact>) {
        let Some((probe, state)) = self.probe(own) else { return };
        let (latest, hits) = &mut *self.latest.borrow_mut();
        if latest.replace(own.id) != Some(own.id) {
            hits.clear();
            self.queries.overlaps(&self.calls, probe, state, hits);
            hits.sort_unstable_by_key(|hit| hit.0);
            hits.dedup();
            match own.kind {
                Kind::Area => self.add_overlooked(probe, hits),
                Kind::Character => self.listening_characters.borrow_mut().push(own.id),
                _ => {}
            }
        }
        let is_wanted = |other: ObjectId| {
            nodes.get(other).is_some_and(|node| {
                nodes.is_inside_tree(node) && group.is_none_or(|group| nodes.is_in_group(node, group))
            })
        };

        let start = found.len();
        if own.kind != Kind::Area {
            // The slide's normal is from the moment of the meeting, so it is the better one.
            let mut bumps = self.bumps.borrow_mut();
            let heard =
                bumps.of(own.id).iter().filter(|bump| bump.layers & probe.mask != 0 && is_wanted(bump.other));
            found
                .extend(heard.map(|bump| Contact { other: bump.other, normal: Some(W::point(bump.normal)) }));
            found[start..].sort_by_key(|contact| contact.other.0);
        }
        let bumped = found.len();
        for &other in hits.iter() {
            if found[start..bumped].binary_search_by_key(&other.0, |contact| contact.other.0).is_ok()
                || !is_wanted(other)
            {
                continue;
            }
            // Tile maps, grid maps and CSG shapes own bodies without being collision objects.
            match self.calls.is_monitorable.call(other, ()) {
                Some(false) => {}
                None if own.kind != Kind::Area => {
                    let normal = self.blocking.collision(&self.calls, &self.queries, probe, state, other);
                    found.extend(normal.map(|normal| Contact { other, normal: Some(W::point(normal)) }));
                }
                _ => found.push(Contact { other, normal: None }),
            }
        }
        if bumped > start {
            found[start..].sort_by_key(|contact| contact.other.0);
        }
    }

    /// Godot Physics looks at only 2,048 shapes in a query's bounds, whatever their layers. The area's own lists have
    /// the others, but also what has left since the last step, so each is tested alone.
    #[inline]
    fn add_overlooked(&self, probe: Probe<W>, hits: &mut Hits) {
        let (calls, area) = (&self.calls, probe.own.node);
        if self.queries.is_jolt {
            return;
        }
        let known = hits.len();
        for (has_any, list) in
            [(&calls.has_bodies, &calls.overlapping_bodies), (&calls.has_areas, &calls.overlapping_areas)]
        {
            if has_any.call(area, ()) != Some(true) {
                continue;
            }
            for other in raw::object_ids(&list.call(area, ()).unwrap_or_default()) {
                if hits[..known].binary_search_by_key(&other.0, |hit| hit.0).is_err()
                    && self.overlaps_alone(probe, other) == Some(true)
                {
                    hits.push(other);
                }
            }
        }
        if hits.len() > known {
            hits.sort_unstable_by_key(|hit| hit.0);
        }
    }

    #[cold]
    fn overlaps_alone(&self, probe: Probe<W>, other: ObjectId) -> Option<bool> {
        let calls = &self.calls;
        let other = calls.collider(other)?;
        if calls.space(other) != calls.space(probe.own) || calls.layer.call(other.id, ())? & probe.mask == 0 {
            return None;
        }
        let scratch = self.queries.scratch(calls)?;
        let state = self.queries.state(calls, scratch.space)?;
        let mut hits = Hits::new();
        let probe = Probe { mask: u32::MAX.into(), ..probe };
        scratch.with_copy(calls, other, || self.queries.overlaps(calls, probe, state, &mut hits))?;
        Some(!hits.is_empty())
    }
}
