//! Running one block over many instances at once.

use std::rc::Rc;

use luny_core::engine::Engine;

use crate::runner::{Game, Instance};
use crate::{Run, Scope};

/// Does an action for many instances in one go. The runner uses it where the action is all
/// that they have to do in a phase, so nobody can tell the difference.
pub trait Sweep: 'static {
    /// Notes what each of `crowd` needs done, up to the first for which that is not plain. It must call nothing
    /// but [`Operand::peek`](crate::Operand::peek) and what reads the run.
    fn gather(&self, crowd: Crowd<'_>);

    /// Does what was noted, in order, and returns for how many. The next is then visited in the usual way.
    fn apply(&self, engine: &dyn Engine) -> usize;
}

/// Up to 64 instances that are next in a phase.
pub struct Crowd<'a> {
    pub(crate) game: &'a Game,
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
