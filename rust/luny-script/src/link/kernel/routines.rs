//! Compiles the turns of timers, coroutines, machines and trees in which they go on as they are.
//!
//! A row that the kernel finishes is due again in the next phase, so it need not say when it wants to be woken.

use luny_core::input::Beat;

use super::Columns;
use super::functions::for_columns;
use super::inputs::Common;
use super::sheet::{ASIDE, AWAKE, DUE, EVERYONE, Mask, NOBODY, Operation, REFUSED};
use crate::ir::TaskNode;
use crate::routine::{RoutineCode, TaskKind};
use crate::{Clock, Field, Status, TaskCode};

impl Columns<'_> {
    /// Fails where no routine works in every phase: such instances sleep, which is cheaper still.
    pub(super) fn routines(&mut self, routines: &[&RoutineCode], beat: Beat) -> Option<()> {
        self.when(DUE, |columns| {
            for code in routines {
                let is_ticking = columns.field_is(code.is_ticking, |flag| flag != 0.0)?;
                columns.when(is_ticking, |columns| {
                    let is_scaled = columns.field_is(code.scale, |scale| scale != 1.0)?;
                    columns.refuse_if(is_scaled)?;
                    code.body.compile(columns, beat)
                })?;
            }
            let falls_asleep = columns.and_not(EVERYONE, AWAKE)?;
            columns.leave_if(falls_asleep, true)
        })?;
        self.stays_awake.then_some(())
    }

    /// Like [`Routine::stay_awake`](crate::Routine::stay_awake), for the phase being compiled.
    pub fn stay_awake(&mut self) {
        self.stays_awake = true;
        self.operations.push(Operation::Or(AWAKE, [AWAKE, self.mask]));
    }

    /// Leaves the rows in which `condition` holds to the closures. What they do there `is_private` if it changes
    /// nothing but their own state, or ends the engine's revision. The other rows then need not be computed again.
    pub fn leave_if(&mut self, condition: Mask, is_private: bool) -> Option<()> {
        self.mark(if is_private { ASIDE } else { REFUSED }, condition)
    }

    /// Refuses the rows in which not exactly one of `conditions` holds.
    pub fn expect_one_of(&mut self, conditions: &[Mask]) -> Option<()> {
        let any = conditions.iter().try_fold(NOBODY, |earlier, holds| {
            self.join(Operation::And, [earlier, *holds]).and_then(|twice| self.refuse_if(twice))?;
            self.join(Operation::Or, [earlier, *holds])
        })?;
        self.and_not(EVERYONE, any).and_then(|none| self.refuse_if(none))
    }

    /// Ticks a task that starts and ends in this tick, and gives where it succeeds.
    pub fn task(&mut self, task: &TaskCode) -> Option<Mask> {
        match (&task.kind, &*task.written) {
            (TaskKind::Job(job), _) => job.compile(self),
            (_, TaskNode::Action(action)) => self.action(action).map(|()| EVERYONE),
            (_, TaskNode::Condition(condition)) => self.condition(condition),
            (_, TaskNode::Job(..)) => None,
        }
    }

    /// Ticks such tasks in order until one `ends_on`, and gives where the last one that was ticked succeeds.
    pub fn series(&mut self, tasks: &[TaskCode], ends_on: Status) -> Option<Mask> {
        let goes_on = if ends_on == Status::Failure { Operation::And } else { Operation::AndNot };
        let unended = tasks.iter().try_fold(EVERYONE, |unended, task| {
            let mut succeeds = NOBODY;
            self.when(unended, |columns| columns.task(task).map(|mask| succeeds = mask))?;
            self.join(goes_on, [unended, succeeds])
        })?;
        if ends_on == Status::Failure { Some(unended) } else { self.and_not(EVERYONE, unended) }
    }

    /// Like [`Clock::has_reached`]. A deadline that has not been set is refused.
    pub fn has_reached(&mut self, clock: Clock, deadline: Field) -> Option<Mask> {
        let is_unset = self.field_is(deadline, |deadline| deadline == 0.0)?;
        self.refuse_if(is_unset)?;
        let (base, mark) = (self.field(clock.fields.base)?, self.field(clock.fields.mark)?);
        let (time, deadline) = (self.common(Common::Time(clock.unit))?, self.field(deadline)?);
        let age = self.compute(for_columns(|time, mark| time - mark), [time, mark])?;
        let now = self.compute(for_columns(|base, age| base + age), [base, age])?;
        self.test([deadline, now], |deadline, now| deadline - Clock::TOLERANCE - now <= 0.0)
    }
}
