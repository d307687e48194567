//! Operators, assignments and branches, with one closure type for each shape of their operands.
//!
//! `hp = hp - 1` and `If(hp < 0)` each become a single closure that reads its slot directly. Numbers take the
//! inlined path, and every other type falls to [`arithmetic::apply`].

use luny_core::Value;

use super::{Code, Linker};
use crate::ir::ExprNode;
use crate::run::{Closure, Step, Word, arithmetic};
use crate::{Actions, BinaryOp, Expr, Outcome, Run, Site, Slot, Steps};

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

trait Operator: 'static {
    /// `None` leaves it to the general path.
    fn apply(&self, left: f64, right: f64) -> Option<Word>;
    fn general(&self, left: &Value, right: &Value, run: &Run) -> Outcome<Value>;
}

struct Function<F, G>(F, G);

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

struct WithLeft<O, C>(Code, Site, C, O);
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
        fn $fuse<C: Consumer>(sides: Sides, consumer: C) -> Result<C::Linked, (Sides, C)> {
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

struct Sides {
    op: BinaryOp,
    left: Code,
    right: Code,
    site: Site,
}

struct Give;

impl Consumer for Give {
    type Linked = Closure;

    fn consume(self, source: impl Fetch) -> Closure {
        Box::new(move |run| source.word(run))
    }
}

struct Store(Slot);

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

struct Check;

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

struct Branch(Steps, Steps);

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

/// A value, with its last operation still open to be fused into what uses it.
enum Open {
    Operation(Sides),
    Code(Code),
}

impl Open {
    fn close(self) -> Code {
        match self {
            Self::Code(code) => code,
            Self::Operation(sides) => fuse_arithmetic(sides, Give)
                .or_else(|(sides, give)| fuse_comparison(sides, give))
                .map_or_else(|_| Code::broken(), Code::Computed),
        }
    }
}

impl Linker<'_> {
    pub(super) fn binary(&mut self, op: BinaryOp, left: &Expr, right: &Expr) -> Code {
        self.open_binary(op, left, right).close()
    }

    fn open(&mut self, value: &Expr) -> Open {
        match &*value.node {
            ExprNode::Binary(op, left, right) => self
                .block(value.span, |linker| linker.open_binary(*op, left, right))
                .unwrap_or(Open::Code(Code::broken())),
            _ => Open::Code(self.code(value)),
        }
    }

    fn open_binary(&mut self, op: BinaryOp, left: &Expr, right: &Expr) -> Open {
        let asks_for_null =
            matches!(op, BinaryOp::Equal | BinaryOp::NotEqual) && (left.is_null() || right.is_null());
        let sides = (self.code(left), self.code(right));
        Open::Code(match sides {
            // Written out, `== null` asks whether there is a value, and zero is one.
            (first, second) if asks_for_null => {
                self.null_test(if left.is_null() { second } else { first }, op)
            }
            (Code::Constant(left), Code::Constant(right)) if self.optimises => {
                self.folded(arithmetic::apply(op, &left, &right, None))
            }
            (left, right) if matches!(op, BinaryOp::And | BinaryOp::Or) => {
                let (left, right, goes_on) =
                    (left.into_closure(), right.into_closure(), Word::bool(op == BinaryOp::And));
                Code::Computed(Box::new(move |run| match left(run).truth(run) {
                    truth if truth.is(goes_on) => right(run).truth(run),
                    decided => decided,
                }))
            }
            (left, right) if self.optimises => {
                return Open::Operation(Sides { op, left, right, site: self.site() });
            }
            (left, right) => {
                let (left, right) = (self.typed::<Value>(left), self.typed::<Value>(right));
                self.computed(move |run| run.operate(op, &left.get(run)?, &right.get(run)?))
            }
        })
    }

    pub(crate) fn function(
        &mut self,
        arguments: &[Expr; 2],
        function: impl Fn(f64, f64) -> f64 + 'static,
        general: impl Fn(&Value, &Value) -> Outcome<Value> + 'static,
    ) -> Code {
        match arguments.each_ref().map(|argument| self.code(argument)) {
            [Code::Constant(left), Code::Constant(right)] if self.optimises => {
                self.folded(general(&left, &right))
            }
            [left, right] => Code::Computed(
                WithLeft(right, self.site(), Give, Function(function, general)).consume_code(left),
            ),
        }
    }

    /// A step that goes on if the condition holds.
    pub(super) fn check(&mut self, condition: &Expr) -> Step {
        match self.open(condition) {
            Open::Operation(sides) => fuse_comparison(sides, Check)
                .unwrap_or_else(|(sides, check)| check.consume_code(Open::Operation(sides).close())),
            Open::Code(code) => Check.consume_code(code),
        }
    }

    fn null_test(&mut self, value: Code, op: BinaryOp) -> Code {
        let wanted = op == BinaryOp::Equal;
        if let Code::Constant(constant) = &value {
            return Code::Constant((arithmetic::is_missing(constant, None) == wanted).into());
        }
        let value = self.typed::<Value>(value);
        self.computed(move |run| Ok(arithmetic::is_missing(&value.get(run)?, Some(run.engine())) == wanted))
    }

    pub(super) fn store(&mut self, slot: Slot, value: &Expr) -> Step {
        let code = match self.open(value) {
            Open::Operation(sides) => match fuse_arithmetic(sides, Store(slot)) {
                Ok(step) => return step,
                Err((sides, _)) => Open::Operation(sides).close(),
            },
            Open::Code(code) => code,
        };
        Store(slot).consume_code(code)
    }

    pub(crate) fn branch(&mut self, condition: &Expr, then: &Actions, otherwise: &Actions) -> Step {
        let condition = self.open(condition);
        let branch = Branch(self.steps(then), self.steps(otherwise));
        match condition {
            Open::Operation(sides) => fuse_comparison(sides, branch)
                .unwrap_or_else(|(sides, branch)| branch.consume_code(Open::Operation(sides).close())),
            Open::Code(code) => branch.consume_code(code),
        }
    }
}
