//! Operators, assignments and branches, with one closure type for each shape of their operands.
//!
//! `hp = hp - 1` and `If(hp < 0)` each become a single closure that reads its slot directly. Numbers take the
//! inlined path, and every other type falls to [`arithmetic::apply`].

use luny_core::Value;

use super::Code;
use crate::run::{Closure, Step, Word, arithmetic};
use crate::{BinaryOp, Outcome, Run, Site, Slot, Steps};

/// An operand whose shape is known to the compiler.
pub(super) trait Fetch: 'static {
    fn word(&self, run: &Run) -> Word;

    /// The value that `word` just stood for.
    fn value(&self, word: Word, run: &Run) -> Outcome<Value> {
        run.game.registers.take(word)
    }
}

impl Fetch for f64 {
    #[inline(always)]
    fn word(&self, _run: &Run) -> Word {
        Word(*self)
    }
}

impl Fetch for Slot {
    #[inline(always)]
    fn word(&self, run: &Run) -> Word {
        Slot::word(*self, run)
    }

    fn value(&self, _word: Word, run: &Run) -> Outcome<Value> {
        Ok(self.get(run))
    }
}

impl Fetch for Closure {
    #[inline(always)]
    fn word(&self, run: &Run) -> Word {
        self(run)
    }
}

pub(super) trait Operator: 'static {
    /// `None` leaves it to the general path.
    fn apply(&self, left: f64, right: f64) -> Option<Word>;
    fn general(&self, left: &Value, right: &Value, run: &Run) -> Outcome<Value>;
}

pub(super) struct Function<F, G>(pub F, pub G);

impl<F, G> Operator for Function<F, G>
where
    F: Fn(f64, f64) -> f64 + 'static,
    G: Fn(&Value, &Value) -> Outcome<Value> + 'static,
{
    #[inline(always)]
    fn apply(&self, left: f64, right: f64) -> Option<Word> {
        Some(Word::number(self.0(left, right)))
    }

    fn general(&self, left: &Value, right: &Value, _run: &Run) -> Outcome<Value> {
        self.1(left, right)
    }
}

struct Operation<O, L, R> {
    left: L,
    right: R,
    site: Site,
    operator: O,
}

impl<O: Operator, L: Fetch, R: Fetch> Fetch for Operation<O, L, R> {
    #[inline(always)]
    fn word(&self, run: &Run) -> Word {
        let left = self.left.word(run);
        if !left.is_number() {
            return general(&self.operator, self.site, (&self.left, left), (&self.right, None), run);
        }
        let right = self.right.word(run);
        let result = if right.is_number() { self.operator.apply(left.0, right.0) } else { None };
        result.unwrap_or_else(|| {
            general(&self.operator, self.site, (&0.0, left), (&self.right, Some(right)), run)
        })
    }
}

/// Each side comes with its word, if it has been fetched.
#[cold]
#[inline(never)]
fn general(
    operator: &dyn Operator,
    site: Site,
    left: (&dyn Fetch, Word),
    right: (&dyn Fetch, Option<Word>),
    run: &Run,
) -> Word {
    let result = run.guard(site, || {
        let left = left.0.value(left.1, run)?;
        operator.general(&left, &right.0.value(right.1.unwrap_or_else(|| right.0.word(run)), run)?, run)
    });
    result.map_or(Word::STOP, |result| run.game.registers.put(result))
}

/// What is done with a value, compiled together with the way it is fetched.
pub(super) trait Consumer: Sized {
    type Linked;

    fn consume(self, source: impl Fetch) -> Self::Linked;

    fn consume_code(self, code: Code) -> Self::Linked {
        match code {
            Code::Constant(Value::Number(number)) if !number.is_nan() => self.consume(number),
            Code::Slot(slot) => self.consume(slot),
            other => self.consume(other.into_closure()),
        }
    }
}

pub(super) struct WithLeft<O, C>(pub Code, pub Site, pub C, pub O);
struct WithRight<O, C, L>(L, Site, C, O);

impl<O: Operator, C: Consumer> Consumer for WithLeft<O, C> {
    type Linked = C::Linked;

    fn consume(self, left: impl Fetch) -> C::Linked {
        WithRight(left, self.1, self.2, self.3).consume_code(self.0)
    }
}

impl<O: Operator, C: Consumer, L: Fetch> Consumer for WithRight<O, C, L> {
    type Linked = C::Linked;

    fn consume(self, right: impl Fetch) -> C::Linked {
        self.2.consume(Operation { left: self.0, right, site: self.1, operator: self.3 })
    }
}

macro_rules! operators {
    ($($fuse:ident { $($op:ident: |$left:ident, $right:ident| $result:expr,)* })*) => {$(
        $(
            struct $op;

            impl Operator for $op {
                fn general(&self, left: &Value, right: &Value, run: &Run) -> Outcome<Value> {
                    run.operate(BinaryOp::$op, left, right)
                }

                #[inline(always)]
                fn apply(&self, $left: f64, $right: f64) -> Option<Word> {
                    $result
                }
            }
        )*

        /// Gives everything back for an operator that is not one of these.
        pub(super) fn $fuse<C: Consumer>(sides: Sides, consumer: C) -> Result<C::Linked, (Sides, C)> {
            match sides.op {
                $(BinaryOp::$op => {
                    Ok(WithLeft(sides.right, sides.site, consumer, $op).consume_code(sides.left))
                })*
                _ => Err((sides, consumer)),
            }
        }
    )*};
}

// A NaN that these make from two numbers has no payload, which is how a word holds NaN.
operators! {
    fuse_arithmetic {
        Add: |left, right| Some(Word(left + right)),
        Subtract: |left, right| Some(Word(left - right)),
        Multiply: |left, right| Some(Word(left * right)),
        Divide: |left, right| (right != 0.0).then(|| Word(left / right)),
        Remainder: |left, right| (right != 0.0).then(|| Word::number(arithmetic::remainder(left, right))),
    }
    fuse_comparison {
        Equal: |left, right| Some(Word::bool(left == right)),
        NotEqual: |left, right| Some(Word::bool(left != right)),
        Less: |left, right| Some(Word::bool(left < right)),
        LessOrEqual: |left, right| Some(Word::bool(left <= right)),
        Greater: |left, right| Some(Word::bool(left > right)),
        GreaterOrEqual: |left, right| Some(Word::bool(left >= right)),
    }
}

pub(super) struct Sides {
    pub op: BinaryOp,
    pub left: Code,
    pub right: Code,
    pub site: Site,
}

pub(super) struct Give;

impl Consumer for Give {
    type Linked = Closure;

    fn consume(self, source: impl Fetch) -> Closure {
        Box::new(move |run| source.word(run))
    }
}

pub(super) struct Store(pub Slot);

impl Consumer for Store {
    type Linked = Step;

    fn consume(self, source: impl Fetch) -> Step {
        let slot = self.0;
        Box::new(move |run| {
            let word = source.word(run);
            let target = &run.words[slot.word as usize];
            if word.is_number() && !target.get().is_nan() {
                target.set(word.0);
                return true;
            }
            store_any(slot, &source, word, run)
        })
    }
}

#[inline(never)]
fn store_any(slot: Slot, source: &dyn Fetch, word: Word, run: &Run) -> bool {
    source.value(word, run).map(|value| slot.set(run, value)).is_ok()
}

pub(super) struct Check;

impl Consumer for Check {
    type Linked = Step;

    fn consume(self, condition: impl Fetch) -> Step {
        Box::new(move |run| match condition.word(run) {
            word if word.is(Word::TRUE) => true,
            word if word.is(Word::FALSE) => false,
            word => truth(&condition, word, run) == Some(true),
        })
    }
}

pub(super) struct Branch(pub Steps, pub Steps);

impl Consumer for Branch {
    type Linked = Step;

    fn consume(self, condition: impl Fetch) -> Step {
        let Self(then, otherwise) = self;
        Box::new(move |run| match condition.word(run) {
            word if word.is(Word::TRUE) => then.attempt(run),
            word if word.is(Word::FALSE) => otherwise.attempt(run),
            word => truth(&condition, word, run)
                .is_some_and(|holds| if holds { &then } else { &otherwise }.attempt(run)),
        })
    }
}

#[inline(never)]
fn truth(source: &dyn Fetch, word: Word, run: &Run) -> Option<bool> {
    source.value(word, run).ok().map(|value| arithmetic::is_true(&value, Some(run.engine())))
}
