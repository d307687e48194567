//! Running one block over many instances at once.

use std::rc::Rc;

use luny_core::engine::Engine;
use luny_core::input::Beat;

use crate::runner::{Game, Instance};
use crate::{Run, Scope};

/// Does an action for many instances in one go. The runner uses it where the action is all
/// that they have to do in a phase, so nobody can tell the difference.
pub trait Sweep: 'static {
    /// Notes what each of `crowd` needs done, up to the first for which that is not plain. It must call nothing
    /// that can run a handler or the game's own code.
    fn gather(&self, crowd: Crowd<'_>);

    /// Does what was noted, in order.
    fn apply(&self, engine: &dyn Engine) -> Swept;

    /// Whether it also does the turns of their routines.
    fn advances_routines(&self) -> bool {
        false
    }
}

/// How far a [`Sweep`] has come in a crowd.
#[derive(Clone, Copy, Default)]
pub struct Swept {
    /// For how many it is done. The next is visited in the usual way.
    pub done: usize,
    /// Whether to try again with those after that one.
    pub goes_on: bool,
}

/// Up to 64 instances that are next in a phase.
#[derive(Clone)]
pub struct Crowd<'a> {
    pub(crate) game: &'a Game,
    pub(crate) beat: Beat,
    pub(crate) scope: &'a Scope<'a>,
    pub(crate) members: &'a [Option<Rc<Instance>>],
    /// A bit for each of `members` that is in the crowd.
    pub(crate) left: u64,
}

impl<'a> Iterator for Crowd<'a> {
    type Item = Run<'a>;

    #[inline(always)]
    fn next(&mut self) -> Option<Run<'a>> {
        let instance =
            self.members.get(self.left.trailing_zeros() as usize).filter(|_| self.left != 0)?.as_ref()?;
        self.left &= self.left - 1;
        Some(Run::new(self.game, instance, self.scope))
    }
}
