//! Links values and actions.

use luny_core::Value;

use super::Linker;
use crate::ir::{ActionNode, ExprNode};
use crate::run::{Closure, Source, Step, Word};
use crate::{Action, Actions, Expr, Fault, FromValue, IntoValue, Operand, Outcome, Run, Slot, Steps};

/// A linked value, before it is known as which type it will be read.
pub(crate) enum Code {
    Constant(Value),
    Slot(Slot),
    Computed(Closure),
}

impl Code {
    /// Stands in for what had a build error, and so never runs.
    pub fn broken() -> Self {
        Self::Computed(Box::new(|_| Word::STOP))
    }

    pub fn into_closure(self) -> Closure {
        match self {
            Self::Constant(value) => Box::new(move |run| run.game.registers.copy(&value)),
            Self::Slot(slot) => Box::new(move |run| match slot.word(run) {
                word if word.is(Word::BOXED) => run.game.registers.put(slot.get(run)),
                word => word,
            }),
            Self::Computed(compute) => compute,
        }
    }
}

impl Linker<'_> {
    pub(crate) fn code(&mut self, value: &Expr) -> Code {
        let code = self.block(value.span, |linker| match &*value.node {
            ExprNode::Literal(literal) => Code::Constant(literal.to_value()),
            ExprNode::Host => Code::Computed(Box::new(|run| run.host().into_word(run))),
            ExprNode::Variable(variable) => linker.read_variable(variable),
            ExprNode::Binary(op, left, right) => linker.binary(*op, left, right),
            ExprNode::Custom(link, _) => link(linker),
        });
        code.unwrap_or_else(Code::broken)
    }

    pub(crate) fn computed<R: IntoValue>(&mut self, compute: impl Fn(&Run) -> Outcome<R> + 'static) -> Code {
        let site = self.site();
        Code::Computed(Box::new(move |run| {
            let word = || match compute(run) {
                Ok(result) => result.into_word(run),
                Err(fault) => {
                    if run.report(site, fault) {
                        Word::NULL
                    } else {
                        Word::STOP
                    }
                }
            };
            run.contain(site, Word::STOP, word)
        }))
    }

    pub(crate) fn step(&mut self, act: impl Fn(&Run) -> Outcome + 'static) -> Step {
        let site = self.site();
        Box::new(move |run| {
            run.contain(site, false, || act(run).map_or_else(|fault| run.report(site, fault), |()| true))
        })
    }

    /// The result of computing a block at build time.
    pub(crate) fn folded(&mut self, outcome: Outcome<Value>) -> Code {
        outcome.map(Code::Constant).unwrap_or_else(|fault| self.refuse(fault))
    }

    /// Makes a fault that is certain at build time a build error, or a warning and null.
    fn refuse(&mut self, fault: Fault) -> Code {
        match fault.0.map(|fault| *fault) {
            Some((crate::Severity::Warning, message)) => {
                self.warning(message);
                return Code::Constant(Value::Null);
            }
            Some((_, message)) => self.error(message),
            None => {}
        }
        Code::broken()
    }

    /// Links a value to be read as a `T`. A constant of another type is a build error.
    pub fn operand<T: FromValue>(&mut self, value: &Expr) -> Operand<T> {
        let code = self.code(value);
        self.at(value.named_at.unwrap_or(value.span), |linker| linker.typed(code))
    }

    pub(crate) fn typed<T: FromValue>(&mut self, code: Code) -> Operand<T> {
        Operand(match code {
            Code::Constant(constant) => match T::from_value(&constant) {
                Ok(constant) => Source::Constant(constant),
                Err(fault) => Source::Computed(self.refuse(fault).into_closure()),
            },
            Code::Slot(slot) => Source::Slot(slot),
            Code::Computed(compute) => Source::Computed(compute),
        })
    }

    /// Links several values.
    pub fn operands<T: FromValue>(&mut self, values: &[Expr]) -> Vec<Operand<T>> {
        values.iter().map(|value| self.operand(value)).collect()
    }

    /// Links a value, and gives it if the build can know it.
    pub fn constant(&mut self, value: &Expr) -> Option<Value> {
        let code = self.folding(|linker| linker.code(value));
        if let Code::Constant(constant) = code { Some(constant) } else { None }
    }

    /// Links with constants folded even if the optimiser is off, for where being constant changes the meaning.
    pub(super) fn folding<T>(&mut self, link: impl FnOnce(&mut Self) -> T) -> T {
        let optimises = std::mem::replace(&mut self.optimises, true);
        let linked = link(self);
        self.optimises = optimises;
        linked
    }

    /// Links actions.
    pub fn steps(&mut self, actions: &Actions) -> Steps {
        let mut steps = Steps::default();
        actions.0.iter().for_each(|action| self.append(action, &mut steps));
        steps
    }

    /// Links actions that are a whole handler, and keeps them for the columns.
    #[doc(hidden)]
    pub fn handler(&mut self, actions: &Actions) -> Steps {
        Steps { written: Some(actions.clone()), ..self.steps(actions) }
    }

    /// Makes steps of one closure, whose faults are reported at the block being linked.
    pub fn steps_of(&mut self, act: impl Fn(&Run) -> Outcome + 'static) -> Steps {
        Steps::of(self.step(act))
    }

    pub(crate) fn append(&mut self, action: &Action, steps: &mut Steps) {
        self.block(action.span, |linker| match &*action.node {
            ActionNode::Group(actions) => actions.iter().for_each(|action| linker.append(action, steps)),
            ActionNode::Deferred(choose) => {
                let chosen = choose(linker);
                linker.append(&chosen, steps);
            }
            ActionNode::Custom(link, _) => steps.all.push(link(linker)),
            ActionNode::Swept(link) => {
                let (step, sweep) = link(linker);
                steps.all.push(step);
                steps.sweep = steps.sweep.take().or(sweep.filter(|_| linker.optimises));
            }
        });
    }
}
