//! Linked values and actions.

use std::rc::Rc;

use super::{Sweep, Word};
use crate::{Expr, Fault, FromValue, Linker, Outcome, Run, Slot};

pub(crate) type Closure = Box<dyn Fn(&Run) -> Word>;
/// Returns whether the handler run goes on. It has reported its own fault.
pub(crate) type Step = Box<dyn Fn(&Run) -> bool>;

pub(crate) enum Source<T> {
    Constant(T),
    Slot(Slot),
    Computed(Closure),
}

/// A linked value, read as a `T`.
pub struct Operand<T>(pub(crate) Source<T>);

impl<T: FromValue> Operand<T> {
    /// Computes it.
    #[inline(always)]
    pub fn get(&self, run: &Run) -> Outcome<T> {
        match &self.0 {
            Source::Constant(constant) => Ok(constant.clone()),
            Source::Slot(slot) => match T::from_word(slot.word(run), run).or_else(|| slot.peek(run)) {
                Some(value) => Ok(value),
                None => slot.read(run),
            },
            Source::Computed(compute) => {
                let word = compute(run);
                match T::from_word(word, run) {
                    Some(value) => Ok(value),
                    None => take(word, run),
                }
            }
        }
    }

    /// The value, if it is a constant or a variable of the right type. Nothing else runs for this.
    #[doc(hidden)]
    #[inline(always)]
    pub fn peek(&self, run: &Run) -> Option<T> {
        match &self.0 {
            Source::Constant(constant) => Some(constant.clone()),
            Source::Slot(slot) => T::from_word(slot.word(run), run).or_else(|| slot.peek(run)),
            Source::Computed(_) => None,
        }
    }

    /// Whether it is a constant or a variable.
    pub fn is_plain(&self) -> bool {
        !matches!(self.0, Source::Computed(_))
    }

    /// The value, if the build knows it.
    pub fn constant(&self) -> Option<&T> {
        match &self.0 {
            Source::Constant(constant) => Some(constant),
            _ => None,
        }
    }
}

#[cold]
#[inline(never)]
fn take<T: FromValue>(word: Word, run: &Run) -> Outcome<T> {
    T::from_live(&run.game.registers.take(word)?, run)
}

/// Linked actions.
#[derive(Default)]
pub struct Steps {
    pub(crate) all: Vec<Step>,
    /// The first step that can also be swept.
    pub(crate) sweep: Option<Rc<dyn Sweep>>,
    /// What they were linked from, if they are a whole handler.
    pub(crate) written: Option<crate::Actions>,
}

impl Steps {
    pub(crate) fn of(step: Step) -> Self {
        Self { all: vec![step], ..Self::default() }
    }

    pub(crate) fn into_step(mut self) -> Step {
        if self.all.len() == 1 { self.all.remove(0) } else { Box::new(move |run| self.attempt(run)) }
    }

    pub(crate) fn sweep(&self) -> Option<Rc<dyn Sweep>> {
        self.sweep.clone().filter(|_| self.all.len() == 1)
    }

    /// Runs them in order, up to the first fault, which has been reported by then.
    #[inline(always)]
    pub fn run(&self, run: &Run) -> Outcome {
        if self.attempt(run) { Ok(()) } else { Err(Fault::REPORTED) }
    }

    /// Like [`run`](Self::run), and returns whether they all ran.
    #[inline(always)]
    pub fn attempt(&self, run: &Run) -> bool {
        self.all.iter().all(|step| step(run))
    }

    /// Whether there are none.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.all.is_empty()
    }
}

/// The `N` arguments of a block: `()`, one [`FromValue`] type, or a tuple of them.
pub trait Arguments<const N: usize>: Sized {
    #[doc(hidden)]
    type Operands: 'static;
    #[doc(hidden)]
    fn link(arguments: &[Expr; N], linker: &mut Linker) -> Self::Operands;
    #[doc(hidden)]
    fn get(operands: &Self::Operands, run: &Run) -> Outcome<Self>;
    #[doc(hidden)]
    fn constant(operands: &Self::Operands) -> Option<Self>;
}

macro_rules! arguments {
    ($($count:literal: $list:ty [$($argument:ident $index:tt),*];)*) => {$(
        #[allow(unused_variables, unused_parens, clippy::unused_unit, clippy::needless_question_mark)]
        impl<$($argument: FromValue),*> Arguments<$count> for $list {
            type Operands = ($(Operand<$argument>,)*);

            fn link(arguments: &[Expr; $count], linker: &mut Linker) -> Self::Operands {
                ($(linker.operand(&arguments[$index]),)*)
            }

            #[inline(always)]
            fn get(operands: &Self::Operands, run: &Run) -> Outcome<Self> {
                Ok(($(operands.$index.get(run)?),*))
            }

            fn constant(operands: &Self::Operands) -> Option<Self> {
                Some(($(operands.$index.constant()?.clone()),*))
            }
        }
    )*};
}

arguments! {
    0: () [];
    1: A [A 0];
    2: (A, B) [A 0, B 1];
    3: (A, B, C) [A 0, B 1, C 2];
    4: (A, B, C, D) [A 0, B 1, C 2, D 3];
}
