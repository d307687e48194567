//! A tree of bounding boxes that finds the nearest of many points, which may move between searches.

use glam::Vec3;

const LEAF_SIZE: usize = 8;
/// Sorting the points costs about as much as this many plain scans, so the first searches just scan.
const SCANS_BEFORE_SORTING: u32 = 12;
/// Points that move stretch their boxes. They are sorted again once searches have compared so many for each.
const COMPARISONS_BEFORE_RESORTING: usize = 64;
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

/// A number that sorts by squared distance and then by rank, so that picking the least takes no branch.
#[inline(always)]
pub(super) fn closeness(squared: f32, rank: u32) -> u64 {
    u64::from(squared.to_bits()) << 32 | u64::from(rank)
}

struct Search<F> {
    from: Vec3,
    is_ignored: F,
    /// The least [`closeness`] so far.
    best: u64,
    comparisons: usize,
}

/// Refilling it reuses its memory.
#[derive(Default)]
pub(super) struct Points {
    entries: Vec<Entry>,
    /// Empty until the entries are sorted.
    branches: Vec<Branch>,
    /// By rank: where its entry is, or `NONE`.
    places: Vec<u32>,
    scans: u32,
    /// Since the first move after the sorting.
    comparisons: Option<usize>,
}

impl Points {
    /// Replaces the points with these, in the order of their ranks. `None` is for a rank without a position.
    pub fn fill(&mut self, points: impl Iterator<Item = Option<Vec3>>) {
        self.entries.clear();
        self.places.clear();
        for (rank, position) in (0..).zip(points) {
            let position = position.filter(|position| position.is_finite());
            self.places.push(if position.is_some() { self.entries.len() as u32 } else { NONE });
            self.entries.extend(position.map(|position| Entry { position, rank }));
        }
        self.branches.clear();
        self.scans = 0;
        self.comparisons = None;
    }

    /// Moves a point. Returns `false` if it has gained or lost its position, which takes a new filling.
    pub fn relocate(&mut self, rank: u32, position: Option<Vec3>) -> bool {
        match (self.places[rank as usize], position.filter(|position| position.is_finite())) {
            (NONE, position) => position.is_none(),
            (_, None) => false,
            (place, Some(position)) => {
                self.entries[place as usize].position = position;
                self.comparisons.get_or_insert(0);
                self.refit(self.whole(), place as usize);
                true
            }
        }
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
            self.begin_search();
            let mut search =
                Search { from, is_ignored, best: closeness(f32::INFINITY, NONE), comparisons: 0 };
            self.search(self.whole(), from, &mut search);
            self.comparisons = self.comparisons.map(|earlier| earlier + search.comparisons);
            match search.best as u32 {
                NONE => return None,
                rank if usable(rank) => return Some(rank),
                rank => {
                    let place = std::mem::replace(&mut self.places[rank as usize], NONE) as usize;
                    self.entries[place].rank = NONE;
                    self.refit(self.whole(), place);
                }
            }
        }
    }

    /// Appends the squared distance and the rank of each point that is at most `distance` from `from`.
    pub fn within(&mut self, from: Vec3, distance: f32, found: &mut Vec<(f32, u32)>) {
        self.begin_search();
        let comparisons = self.gather(self.whole(), from, distance * distance, found);
        self.comparisons = self.comparisons.map(|earlier| earlier + comparisons);
    }

    /// Returns how many points it has compared in vain.
    fn gather(&self, part: Part, from: Vec3, squared: f32, found: &mut Vec<(f32, u32)>) -> usize {
        let Some(halves) = self.sorted_halves(part) else {
            let (entries, earlier) = (&self.entries[part.start..part.end], found.len());
            let measured = entries.iter().map(|entry| (entry.position.distance_squared(from), entry.rank));
            found.extend(measured.filter(|(own, rank)| *own <= squared && *rank != NONE));
            return entries.len() - (found.len() - earlier);
        };
        let is_in_reach = |half: &Part| {
            let Branch { min, max, .. } = self.branches[half.branch];
            from.max(min).min(max).distance_squared(from) <= squared
        };
        halves.into_iter().filter(is_in_reach).map(|half| self.gather(half, from, squared, found)).sum()
    }

    fn begin_search(&mut self) {
        self.scans = self.scans.saturating_add(1);
        let is_stretched = self.comparisons > Some(COMPARISONS_BEFORE_RESORTING * self.entries.len());
        if self.scans > SCANS_BEFORE_SORTING && (self.branches.is_empty() || is_stretched) {
            self.sort_all();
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

    fn sort_all(&mut self) {
        let leaves = self.entries.len().div_ceil(LEAF_SIZE).next_power_of_two();
        self.branches.resize(2 * leaves, Branch::default());
        self.sort(self.whole());
        self.comparisons = None;
        for (place, entry) in (0..).zip(&self.entries).filter(|(_, entry)| entry.rank != NONE) {
            self.places[entry.rank as usize] = place;
        }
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

    /// Most groups are one leaf. Inlined, that takes `from` from the processor's registers, where a read would stall.
    #[inline(always)]
    fn search(&self, part: Part, from: Vec3, search: &mut Search<impl Fn(u32) -> bool>) {
        if let Some(halves) = self.sorted_halves(part) {
            return self.search_halves(halves, search);
        }
        search.comparisons += part.end - part.start;
        let entries = self.entries[part.start..part.end].iter();
        let counted = entries.filter(|entry| entry.rank != NONE && !(search.is_ignored)(entry.rank));
        let measured = counted.map(|entry| closeness(entry.position.distance_squared(from), entry.rank));
        search.best = measured.fold(search.best, u64::min);
    }

    fn search_halves(&self, halves: [Part; 2], search: &mut Search<impl Fn(u32) -> bool>) {
        let [left, right] = halves.map(|half| {
            let Branch { min, max, lowest_rank } = self.branches[half.branch];
            (closeness(search.from.max(min).min(max).distance_squared(search.from), lowest_rank), half)
        });
        for (at_best, half) in if right.0 < left.0 { [right, left] } else { [left, right] } {
            if at_best < search.best {
                self.search(half, search.from, search);
            }
        }
    }

    /// Makes the boxes around an entry fit again.
    fn refit(&mut self, part: Part, index: usize) {
        let Some([left, right]) = self.sorted_halves(part) else {
            if !self.branches.is_empty() {
                self.branches[part.branch] = self.bound(part);
            }
            return;
        };
        self.refit(if index < left.end { left } else { right }, index);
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

    #[test]
    fn a_search_within_a_distance_compares_no_more_points_in_a_larger_crowd() {
        let wasted = |side: u16| {
            let grid = (0..side).flat_map(|x| (0..side).map(move |y| Vec3::new(x.into(), y.into(), 0.0)));
            let mut points = Points::default();
            points.fill(grid.clone().map(Some));
            points.sort_all();
            let total: usize =
                grid.map(|from| points.gather(points.whole(), from, 4.0, &mut Vec::new())).sum();
            total / points.entries.len()
        };
        assert!(wasted(128) < 2 * wasted(16));
    }

    proptest! {
        #[test]
        fn agrees_with_a_plain_scan(
            mut positions in vec(point(), 0..150),
            queries in vec((point(), 0_u32..150, any::<bool>(), 0_u32..150, point()), 120),
        ) {
            let mut points = Points::default();
            points.fill(positions.iter().copied().map(Some));
            let mut removed = Vec::new();
            for (from, ignored, removes, moved, to) in queries {
                if let Some(position) = positions.get_mut(moved as usize).filter(|_| !removed.contains(&moved)) {
                    *position = to;
                    prop_assert!(points.relocate(moved, Some(to)));
                }
                let mut near = Vec::new();
                points.within(from, 2.0, &mut near);
                let mut near: Vec<u32> = near.iter().map(|(_, rank)| *rank).filter(|rank| !removed.contains(rank)).collect();
                near.sort_unstable();
                let scanned = (0..positions.len() as u32)
                    .filter(|rank| !removed.contains(rank) && positions[*rank as usize].distance(from) <= 2.0);
                prop_assert_eq!(near, scanned.collect::<Vec<_>>());
                let expected = (0..positions.len() as u32)
                    .filter(|rank| *rank != ignored && !removed.contains(rank))
                    .min_by_key(|rank| positions[*rank as usize].distance_squared(from) as u32);
                prop_assert_eq!(points.nearest(from, |rank| rank == ignored, |rank| !removed.contains(&rank)), expected);
                removed.extend(expected.filter(|_| removes));
            }
        }
    }
}
