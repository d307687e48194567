//! A tree of bounding boxes that finds the nearest of many points.

use glam::Vec3;

const LEAF_SIZE: usize = 8;
/// Sorting the points costs about as much as this many plain scans, so the first searches just scan.
const SCANS_BEFORE_SORTING: u32 = 12;
/// The rank of a removed point and of an empty branch.
const NONE: u32 = u32::MAX;

/// A point and its rank. Of two that are equally near, the lower rank wins.
#[derive(Clone, Copy)]
struct Entry {
    position: Vec3,
    rank: u32,
}

#[derive(Clone, Copy, Default)]
struct Branch {
    min: Vec3,
    max: Vec3,
    lowest_rank: u32,
}

/// A branch and the entries it covers. The children of branch `i` are `2i + 1` and `2i + 2`.
#[derive(Clone, Copy)]
struct Part {
    branch: usize,
    start: usize,
    end: usize,
}

impl Part {
    fn halves(self) -> Option<[Self; 2]> {
        let Self { branch, start, end } = self;
        let middle = start.midpoint(end);
        (end - start > LEAF_SIZE).then_some([
            Self { branch: 2 * branch + 1, start, end: middle },
            Self { branch: 2 * branch + 2, start: middle, end },
        ])
    }
}

struct Search<F> {
    from: Vec3,
    is_ignored: F,
    /// The squared distance and the rank.
    best: (f32, u32),
    best_index: usize,
}

/// Refilling it reuses its memory.
#[derive(Default)]
pub(super) struct Points {
    entries: Vec<Entry>,
    /// Empty until the entries are sorted.
    branches: Vec<Branch>,
    scans: u32,
}

impl Points {
    /// Replaces the points with these, each with its rank.
    pub fn fill(&mut self, points: impl Iterator<Item = (u32, Vec3)>) {
        self.entries.clear();
        let finite = points.filter(|(_, position)| position.is_finite());
        self.entries.extend(finite.map(|(rank, position)| Entry { position, rank }));
        self.branches.clear();
        self.scans = 0;
    }

    /// The rank of the point nearest to `from`, apart from ignored ones. Points that are not `usable` are
    /// removed for good.
    pub fn nearest(
        &mut self,
        from: Vec3,
        is_ignored: impl Fn(u32) -> bool + Copy,
        usable: impl Fn(u32) -> bool,
    ) -> Option<u32> {
        loop {
            self.scans = self.scans.saturating_add(1);
            if self.scans > SCANS_BEFORE_SORTING && self.branches.is_empty() {
                let leaves = self.entries.len().div_ceil(LEAF_SIZE).next_power_of_two();
                self.branches.resize(2 * leaves, Branch::default());
                self.sort(self.whole());
            }
            let mut search = Search { from, is_ignored, best: (f32::INFINITY, NONE), best_index: 0 };
            self.search(self.whole(), &mut search);
            match search.best.1 {
                NONE => return None,
                rank if usable(rank) => return Some(rank),
                _ => self.remove(self.whole(), search.best_index),
            }
        }
    }

    fn whole(&self) -> Part {
        Part { branch: 0, start: 0, end: self.entries.len() }
    }

    fn sorted_halves(&self, part: Part) -> Option<[Part; 2]> {
        part.halves().filter(|_| !self.branches.is_empty())
    }

    fn bound(&self, part: Part) -> Branch {
        let empty = Branch { min: Vec3::INFINITY, max: Vec3::NEG_INFINITY, lowest_rank: NONE };
        let entries = self.entries[part.start..part.end].iter().filter(|entry| entry.rank != NONE);
        entries.fold(empty, |bound, entry| Branch {
            min: bound.min.min(entry.position),
            max: bound.max.max(entry.position),
            lowest_rank: bound.lowest_rank.min(entry.rank),
        })
    }

    fn sort(&mut self, part: Part) {
        let bound = self.bound(part);
        self.branches[part.branch] = bound;
        let Some([left, right]) = part.halves() else { return };
        let axis = (bound.max - bound.min).max_position();
        self.entries[part.start..part.end].select_nth_unstable_by(left.end - left.start, |a, b| {
            a.position[axis].total_cmp(&b.position[axis]).then(a.rank.cmp(&b.rank))
        });
        self.sort(left);
        self.sort(right);
    }

    fn search(&self, part: Part, search: &mut Search<impl Fn(u32) -> bool>) {
        let Some(halves) = self.sorted_halves(part) else {
            for (index, entry) in (part.start..).zip(&self.entries[part.start..part.end]) {
                let candidate = (entry.position.distance_squared(search.from), entry.rank);
                if candidate < search.best && entry.rank != NONE && !(search.is_ignored)(entry.rank) {
                    (search.best, search.best_index) = (candidate, index);
                }
            }
            return;
        };
        let [left, right] = halves.map(|half| {
            let Branch { min, max, lowest_rank } = self.branches[half.branch];
            ((search.from.max(min).min(max).distance_squared(search.from), lowest_rank), half)
        });
        for (at_best, half) in if right.0 < left.0 { [right, left] } else { [left, right] } {
            if at_best < search.best {
                self.search(half, search);
            }
        }
    }

    fn remove(&mut self, part: Part, index: usize) {
        let Some([left, right]) = self.sorted_halves(part) else {
            self.entries[index].rank = NONE;
            if !self.branches.is_empty() {
                self.branches[part.branch] = self.bound(part);
            }
            return;
        };
        self.remove(if index < left.end { left } else { right }, index);
        let (a, b) = (self.branches[left.branch], self.branches[right.branch]);
        self.branches[part.branch] = Branch {
            min: a.min.min(b.min),
            max: a.max.max(b.max),
            lowest_rank: a.lowest_rank.min(b.lowest_rank),
        };
    }
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;

    use super::*;

    /// A coarse grid makes ties and stacks of points common.
    fn point() -> impl Strategy<Value = Vec3> {
        (-4_i8..4, -4_i8..4, 0_i8..2).prop_map(|(x, y, z)| Vec3::new(x.into(), y.into(), z.into()))
    }

    proptest! {
        #[test]
        fn agrees_with_a_plain_scan(
            positions in vec(point(), 0..150),
            queries in vec((point(), 0_u32..150, any::<bool>()), 60),
        ) {
            let mut points = Points::default();
            points.fill((0..).zip(positions.iter().copied()));
            let mut removed = Vec::new();
            for (from, ignored, removes) in queries {
                let expected = (0..positions.len() as u32)
                    .filter(|rank| *rank != ignored && !removed.contains(rank))
                    .min_by_key(|rank| positions[*rank as usize].distance_squared(from) as u32);
                prop_assert_eq!(points.nearest(from, |rank| rank == ignored, |rank| !removed.contains(&rank)), expected);
                removed.extend(expected.filter(|_| removes));
            }
        }
    }
}
