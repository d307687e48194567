//! A navigation map whose paths a test gives.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use luny_core::engine::{MapState, Navigation, Walker};
use luny_core::{ObjectId, Point};

use super::World;
use crate::Kind;
use crate::kind::Collider;

type PathFinder = Rc<dyn Fn(Point, Point) -> Vec<Point>>;

#[derive(Default)]
pub(crate) struct NavigationMap {
    finder: RefCell<Option<PathFinder>>,
    revision: Cell<u32>,
}

impl NavigationMap {
    pub fn replace(&self, finder: PathFinder) {
        self.finder.replace(Some(finder));
        self.revision.set(self.revision.get() + 1);
    }
}

impl Navigation for World {
    fn walker(&self, host: ObjectId) -> Walker {
        let mut walker = Walker::default();
        walker.is_character = self.is(host, |data| data.kind.collider() == Some(Collider::Character));
        walker.is_grounded = self.is(host, |data| data.kind == Kind::CharacterBody3D);
        walker.map_revision = self.navigation.revision.get();
        walker
    }

    fn find_path(&self, _host: ObjectId, from: Point, to: Point) -> Vec<Point> {
        let finder = self.navigation.finder.borrow().clone();
        finder.map(|find| find(from, to)).unwrap_or_default()
    }

    fn map_state(&self, _host: ObjectId, _from: Point, _to: Point) -> MapState {
        if self.navigation.finder.borrow().is_some() { MapState::Ready } else { MapState::Missing }
    }
}
