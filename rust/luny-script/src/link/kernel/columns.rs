//! Compiles actions to operations on columns.

use std::cell::{Cell, RefCell};
use std::sync::Arc;

use luny_core::input::Beat;

use super::functions::{for_columns, test};
use super::inputs::{Inputs, Stored};
use super::sheet::{DELTA, EVERYONE, Lane, Mask, Operation, REFUSED, Sheet};
use super::{Kernel, MOST_CREDIT};
use crate::ir::{ActionNode, ColumnFunction, Effect, VariableName};
use crate::link::{Handler, Variables};
use crate::routine::RoutineCode;
use crate::runner::Globals;
use crate::{Action, Actions, Steps};

/// More columns than this would not stay in the processor's nearest caches.
const MOST_COLUMNS: usize = 256;
const MOST_MASKS: usize = 1024;

/// Builds a kernel. What it is told holds for the rows of the current mask.
///
/// A method gives `None` for what columns cannot do. Those rows are then left to the closures.
pub struct Columns<'a> {
    pub(super) variables: &'a Variables,
    pub(super) globals: &'a Globals,
    pub(super) inputs: Inputs,
    pub(super) operations: Vec<Operation>,
    pub(super) sheet: Sheet,
    /// Who takes the branch being compiled.
    pub(super) mask: Mask,
    /// Whether a routine can ask for a turn in every phase.
    pub(super) stays_awake: bool,
    /// How many places have been asked for.
    pub(super) looks: usize,
}

impl Kernel {
    /// `None` if no instance could get through `handlers`, or if there would be nothing to do. `routines` are in
    /// the order of their turns.
    pub fn compile(
        handlers: &[Handler],
        routines: &[&RoutineCode],
        beat: Beat,
        variables: &Variables,
        globals: &Globals,
    ) -> Option<Self> {
        let (inputs, operations, stays_awake, looks) = Default::default();
        let (sheet, mask) = (Sheet::new(), EVERYONE);
        let mut columns = Columns { variables, globals, inputs, operations, sheet, mask, stays_awake, looks };
        handlers.iter().try_for_each(|handler| columns.steps(&handler.steps))?;
        let has_routines = columns.attempt(|columns| columns.routines(routines, beat)).is_some();
        let Columns { inputs, operations, sheet, .. } = columns;
        let written = inputs.stored.iter().copied().filter(|stored| stored.is_written).collect();
        let (sheet, credit, (pending, outcome)) =
            (RefCell::new(sheet), Cell::new(MOST_CREDIT), Default::default());
        (has_routines || !handlers.is_empty()).then_some(Self {
            inputs,
            written,
            operations,
            has_routines,
            sheet,
            pending,
            credit,
            outcome,
        })
    }
}

impl Columns<'_> {
    /// Takes back what `compile` has added, if it fails.
    fn attempt(&mut self, compile: impl FnOnce(&mut Self) -> Option<()>) -> Option<()> {
        let (mask, columns, operations) = (self.mask, self.sheet.columns.len(), self.operations.len());
        let (masks, stayed_awake) = (self.sheet.masks.len(), self.stays_awake);
        compile(self).or_else(|| {
            (self.mask, self.stays_awake) = (mask, stayed_awake);
            self.sheet.columns.truncate(columns);
            self.sheet.masks.truncate(masks);
            self.operations.truncate(operations);
            self.inputs.stored.retain(|stored| stored.lane.0 < columns);
            self.inputs.common.retain(|(_, lane)| lane.0 < columns);
            self.inputs.sights.retain(|(_, missing)| missing.0 < masks);
            self.sheet.places.truncate(self.inputs.sights.len());
            None
        })
    }

    pub(super) fn column(&mut self, first: f64) -> Option<Lane> {
        let index = Some(self.sheet.columns.len()).filter(|index| *index < MOST_COLUMNS)?;
        self.sheet.columns.push([first; 64]);
        Some(Lane(index))
    }

    pub(super) fn compute(&mut self, function: Arc<ColumnFunction>, operands: [Lane; 2]) -> Option<Lane> {
        let out = self.column(0.0)?;
        self.operations.push(Operation::Compute(out, function, operands));
        Some(out)
    }

    pub(super) fn new_mask(&mut self) -> Option<Mask> {
        let index = Some(self.sheet.masks.len()).filter(|index| *index < MOST_MASKS)?;
        self.sheet.masks.push(0);
        Some(Mask(index))
    }

    pub(super) fn test(
        &mut self,
        operands: [Lane; 2],
        holds: impl Fn(f64, f64) -> bool + 'static,
    ) -> Option<Mask> {
        self.new_mask().inspect(|out| self.operations.push(Operation::Test(*out, test(holds), operands)))
    }

    pub(super) fn join(
        &mut self,
        how: fn(Mask, [Mask; 2]) -> Operation,
        operands: [Mask; 2],
    ) -> Option<Mask> {
        self.new_mask().inspect(|out| self.operations.push(how(*out, operands)))
    }

    /// Where the first condition holds and the second does not.
    pub fn and_not(&mut self, holds: Mask, fails: Mask) -> Option<Mask> {
        self.join(Operation::AndNot, [holds, fails])
    }

    pub(super) fn stored(&mut self, word: u32) -> Option<&mut Stored> {
        let word = word as usize;
        if self.inputs.stored.iter().all(|stored| stored.word != word) {
            let lane = self.column(0.0)?;
            self.inputs.stored.push(Stored { word, lane, is_variable: false, is_written: false });
        }
        self.inputs.stored.iter_mut().find(|stored| stored.word == word)
    }

    pub(super) fn own_variable(&mut self, variable: &VariableName, is_written: bool) -> Option<Lane> {
        let known = self.variables.get(variable.name.as_str()).filter(|_| !variable.is_global)?;
        let stored = self.stored(known.slot.word)?;
        (stored.is_variable, stored.is_written) = (true, stored.is_written || is_written);
        Some(stored.lane)
    }

    /// Sets one of the conditions that the kernel itself reads, for the rows in which `condition` holds.
    pub(super) fn mark(&mut self, marks: Mask, condition: Mask) -> Option<()> {
        let rows = self.join(Operation::And, [self.mask, condition])?;
        self.operations.push(Operation::Or(marks, [marks, rows]));
        Some(())
    }

    /// Leaves the rows in which `condition` holds to the closures.
    pub fn refuse_if(&mut self, condition: Mask) -> Option<()> {
        self.mark(REFUSED, condition)
    }

    /// Compiles something for the rows in which `condition` holds. If that fails, only they are refused.
    pub fn when(&mut self, condition: Mask, compile: impl FnOnce(&mut Self) -> Option<()>) -> Option<()> {
        let mask = self.join(Operation::And, [self.mask, condition])?;
        let (outer, start) = (std::mem::replace(&mut self.mask, mask), self.operations.len());
        self.attempt(compile)
            .unwrap_or_else(|| self.operations.push(Operation::Or(REFUSED, [REFUSED, mask])));
        self.operations.insert(start, Operation::SkipUnless(mask, self.operations.len() - start));
        self.mask = outer;
        Some(())
    }

    /// Runs a handler that knows [what it was linked from](crate::Linker::handler).
    pub fn steps(&mut self, steps: &Steps) -> Option<()> {
        self.actions(steps.written.as_ref()?)
    }

    fn actions(&mut self, actions: &Actions) -> Option<()> {
        actions.0.iter().try_for_each(|action| self.action(action))
    }

    pub(super) fn action(&mut self, action: &Action) -> Option<()> {
        match &*action.node {
            ActionNode::Group(actions) => actions.iter().try_for_each(|action| self.action(action))?,
            ActionNode::Custom(_, Some(Effect::Assign(variable, value))) => {
                let (value, variable) = (self.number(value)?, self.own_variable(variable, true)?);
                self.operations.push(Operation::Merge(variable, value, self.mask));
            }
            ActionNode::Custom(_, Some(Effect::Branch(condition, then, otherwise))) => {
                let holds = self.condition(condition)?;
                self.when(holds, |columns| columns.actions(then))?;
                if !otherwise.0.is_empty() {
                    let fails = self.and_not(EVERYONE, holds)?;
                    self.when(fails, |columns| columns.actions(otherwise))?;
                }
            }
            ActionNode::Custom(_, Some(Effect::Travel([goal, speed], stride))) => {
                let (to, speed) = (self.place(goal)?, self.number(speed)?);
                let reach = self.compute(for_columns(|speed, delta| speed * delta), [speed, DELTA])?;
                self.operations.push(Operation::Travel {
                    stride: stride.clone(),
                    to,
                    reach,
                    mask: self.mask,
                });
            }
            _ => return None,
        }
        Some(())
    }
}
