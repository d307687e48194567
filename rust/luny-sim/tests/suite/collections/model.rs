//! The map's table and the check on nesting, against plain models.

use luny_core::{CollectionError, DEEPEST, List, Map, Value, Vec2};
use proptest::collection::vec;
use proptest::prelude::*;

/// Keys of every kind, among them 0 and -0.
fn key(number: u8) -> Value {
    match number % 4 {
        _ if number == 1 => (-0.0).into(),
        0 => f64::from(number).into(),
        1 => format!("key {number}").into(),
        2 => Vec2::new(number.into(), 1.0).into(),
        _ => luny_core::ObjectId(number.into()).into(),
    }
}

/// For each list, the numbers of the lists in it.
struct Graph(Vec<Vec<usize>>);

impl Graph {
    /// The lists on the longest way down from `top`, or `None` if a way leads to `goal`.
    fn height(&self, top: usize, goal: Option<usize>, known: &mut [usize]) -> Option<usize> {
        if Some(top) == goal {
            return None;
        }
        if known[top] == 0 {
            let heights = self.0[top].iter().map(|child| self.height(*child, goal, known));
            known[top] = 1 + heights.collect::<Option<Vec<_>>>()?.into_iter().max().unwrap_or(0);
        }
        Some(known[top])
    }

    fn insert(&mut self, parent: usize, child: usize) -> bool {
        if self.height(child, Some(parent), &mut vec![0; self.0.len()]).is_none() {
            return false;
        }
        self.0[parent].push(child);
        let mut known = vec![0; self.0.len()];
        let fits = (0..self.0.len()).all(|top| self.height(top, None, &mut known) <= Some(DEEPEST.into()));
        if !fits {
            self.0[parent].pop();
        }
        fits
    }
}

proptest! {
    #![proptest_config(crate::seeded(40))]

    #[test]
    fn a_map_is_a_list_of_pairs(steps in vec((0..10_u8, 0..40_u8), 0..400)) {
        let (map, mut model) = (Map::default(), Vec::<(Value, Value)>::new());
        for (turn, (choice, number)) in steps.into_iter().enumerate() {
            let (key, value) = (key(number), Value::from(turn as f64));
            let place = model.iter().position(|(other, _)| *other == key);
            prop_assert_eq!(map.get(&key), place.map(|place| model[place].1.clone()));
            // It grows and shrinks in turns, past the size at which it has an index.
            if choice < [8, 1][turn / 100 % 2] {
                map.insert(&key, value.clone()).unwrap();
                match place {
                    Some(place) => model[place].1 = value,
                    None => model.push((key, value)),
                }
            } else {
                prop_assert_eq!(map.remove(&key).unwrap(), place.map(|place| model.remove(place).1));
            }
            prop_assert_eq!(&map.entries(), &model);
            prop_assert!(map.keys().iter().eq(model.iter().map(|(key, _)| key.clone())));
        }
    }

    #[test]
    fn exactly_the_cycles_and_what_is_too_deep_are_refused(steps in vec((0..8_u8, 0..140_usize, 0..140_usize), 0..60)) {
        let lists: Vec<List> = (0..140).map(|_| List::default()).collect();
        let mut graph = Graph(vec![Vec::new(); lists.len()]);
        for parent in 0..127 {
            graph.0[parent].push(parent + 1);
            lists[parent].push(lists[parent + 1].clone().into()).unwrap();
        }
        for (choice, parent, child) in steps {
            let (parent, child) = match choice {
                0 => {
                    prop_assert_eq!(lists[parent].remove(0).unwrap().is_some(), !graph.0[parent].is_empty());
                    graph.0[parent] = graph.0[parent].iter().skip(1).copied().collect();
                    continue;
                }
                // At the ends of the chain, where the limit is.
                1..=3 => (125 + parent % 15, 125 + child % 15),
                4 => (125 + parent % 15, child % 3),
                _ => (parent, child),
            };
            let outcome = lists[parent].push(lists[child].clone().into());
            prop_assert_eq!(outcome.is_ok(), graph.insert(parent, child), "{:?}", outcome);
        }
    }
}

#[test]
fn two_lists_can_take_turns_inside_each_other_for_ever() {
    let lists = [List::default(), List::default()];
    for turn in 0..1000 {
        let (outer, inner) = (&lists[turn % 2], &lists[1 - turn % 2]);
        outer.push(inner.clone().into()).unwrap();
        assert!(matches!(
            inner.push(outer.clone().into()),
            Err(CollectionError::InsideItself | CollectionError::TooDeep)
        ));
        outer.resize(0).unwrap();
    }
}

#[test]
fn a_hundred_doublings_can_be_compared_copied_hashed_and_printed() {
    let doubled = (0..100).fold(Value::from(1), |half, _| vec![half.clone(), half].into());
    let copy = doubled.deep_copy();
    assert!(copy == doubled && copy.identity() != doubled.identity());
    assert_eq!((copy.content_hash(), copy.total_items()), (doubled.content_hash(), 200));
    assert!(doubled.check_repeats().is_err() && doubled.to_string().ends_with('…'));
}
