//! Reads and moves many hosts in one call.

use luny_core::engine::{HostId, Shift};
use luny_core::{ObjectId, Point};
use smallvec::SmallVec;

use super::GodotEngine;
use super::binds::{Part, Placed};
use super::prefetch::prefetch;

/// How many hosts ahead of their turn they are fetched.
const LEAD: usize = 3;

impl GodotEngine {
    /// Does `work` for each item until it says no, and returns how often it said yes.
    #[inline(always)]
    fn count_while<T>(
        &self,
        items: &[T],
        host: impl Fn(&T) -> HostId,
        mut work: impl FnMut(usize, &T) -> bool,
    ) -> usize {
        let fetch = |item: &T| self.binds.host(host(item)).into_iter().for_each(prefetch);
        items.iter().take(LEAD).for_each(fetch);
        for (index, item) in items.iter().enumerate() {
            items.get(index + LEAD).into_iter().for_each(fetch);
            if !work(index, item) {
                return index;
            }
        }
        items.len()
    }

    pub(super) fn shift_hosts(&self, shifts: &[Shift]) -> usize {
        self.touch();
        // A host that asked for local transform notifications runs its own script in the setter.
        let revision = self.revision.get();
        let work = |_, shift: &Shift| self.revision.get() == revision && self.binds.translate(shift);
        self.count_while(shifts, |shift| shift.host, work)
    }

    /// Takes siblings of one class: they share a space, and none carries another.
    pub(super) fn survey_hosts(
        &self,
        hosts: &[HostId],
        watched: &[ObjectId],
        positions: &mut [Point],
    ) -> usize {
        let binds = &self.binds;
        let Some((first, family)) = hosts.first().and_then(|host| binds.host(*host).zip(binds.family(*host)))
        else {
            return 0;
        };
        let watched = watched.iter().filter_map(|object| binds.object(*object));
        let carriers: SmallVec<[usize; 16]> = watched.flat_map(|node| binds.lineage(node)).collect();
        let frame = first.is_node_2d().then(|| self.landmarks.frame(binds, first, self.revision.get()));
        let is_free =
            |node: &Placed| !carriers.iter().any(|it| *it == node.address()) && !binds.is_top_level(*node);
        self.count_while(
            hosts,
            |host| *host,
            |index, host| {
                let sibling = binds.host(*host).filter(|_| binds.family(*host) == Some(family));
                let Some(node) = sibling.filter(is_free) else { return false };
                positions[index] = match &frame {
                    Some(frame) => {
                        Point::Flat(frame.to_world.transform_point2(binds.part(node, Part::Position).flat()))
                    }
                    None => binds.part(node, Part::WorldPosition),
                };
                true
            },
        )
    }

    pub(super) fn place_hosts(&self, moves: &[(HostId, Point)]) -> usize {
        let Some(first) = moves.first().and_then(|(host, _)| self.binds.host(*host)) else { return 0 };
        if first.is_node_2d() {
            let to_local = self.landmarks.frame(&self.binds, first, self.revision.get()).to_local;
            self.place_each(moves, |to| Some(Point::Flat(to_local.transform_point2(to.flat()))))
        } else {
            let to_local = self.binds.parent_space(first);
            self.place_each(moves, |to| to_local(to.solid()).map(Point::Solid))
        }
    }

    #[inline(always)]
    fn place_each(&self, moves: &[(HostId, Point)], to_local: impl Fn(Point) -> Option<Point>) -> usize {
        let place = |(host, to): &&(HostId, Point)| {
            let node = self.binds.host(*host).filter(|node| !self.binds.reacts_to_moves(*node));
            let Some((node, local)) = node.zip(to_local(*to).filter(|local| local.is_finite())) else {
                return false;
            };
            self.landmarks.forget(node);
            self.binds.set_part(node, Part::Position, local);
            true
        };
        moves.iter().take_while(place).count()
    }
}
