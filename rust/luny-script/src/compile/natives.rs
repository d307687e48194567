//! Lowers calls of natives. Their arguments are computed by the caller's own instructions.

use std::mem::ManuallyDrop;
use std::rc::Rc;

use luny_core::Value;
use luny_ir::{Effects, Fault, Index, Instruction, Outcome, Register, Signature, Type};
use smallvec::SmallVec;

use super::{Expr, Linker, Lowered};
use crate::state::{Argument, Native, NativeCode, Operand, Run};
use crate::vm::{FromValue, IntoValue, Variadic};

/// The `N` arguments of a block: `()`, one [`FromValue`] type, or a tuple of them.
pub trait Arguments<const N: usize>: Sized + 'static {
    #[doc(hidden)]
    const TYPES: &'static [Type];
    #[doc(hidden)]
    type Operands: 'static;
    #[doc(hidden)]
    fn link(arguments: [&Expr; N], lowered: &[Lowered], linker: &mut Linker) -> Self::Operands;
    #[doc(hidden)]
    fn get(operands: &Self::Operands, run: &Run) -> Outcome<Self>;
    #[doc(hidden)]
    fn constant(operands: &Self::Operands) -> Option<Self>;
}

macro_rules! arguments {
    ($($count:literal: $list:ty [$($argument:ident $index:tt $($earlier:ident)*),*];)*) => {$(
        #[allow(unused_variables, unused_parens, clippy::unused_unit, non_snake_case)]
        impl<$($argument: FromValue),*> Arguments<$count> for $list {
            const TYPES: &'static [Type] = &[$($argument::TYPE),*];
            type Operands = ($(Operand<$argument>,)*);

            fn link(arguments: [&Expr; $count], lowered: &[Lowered], linker: &mut Linker) -> Self::Operands {
                ($(linker.typed(arguments[$index], &lowered[$index]),)*)
            }

            #[inline(always)]
            fn get(operands: &Self::Operands, run: &Run) -> Outcome<Self> {
                // What has to be dropped in a panic stays in memory, and is copied there in a way that stalls.
                $(let $argument = match operands.$index.get(run) {
                    Ok(argument) => ManuallyDrop::new(argument),
                    Err(fault) => return Err(discarding(($(ManuallyDrop::into_inner($earlier),)*), fault)),
                };)*
                Ok(($(ManuallyDrop::into_inner($argument)),*))
            }

            fn constant(operands: &Self::Operands) -> Option<Self> {
                Some(($(operands.$index.constant()?.clone()),*))
            }
        }
    )*};
}

#[cold]
#[inline(never)]
fn discarding<T>(_earlier: T, fault: Fault) -> Fault {
    fault
}

arguments! {
    0: () [];
    1: A [A 0];
    2: (A, B) [A 0, B 1 A];
    3: (A, B, C) [A 0, B 1 A, C 2 A B];
    4: (A, B, C, D) [A 0, B 1 A, C 2 A B, D 3 A B C];
}

/// The arguments of one call, after their instructions.
pub(crate) struct Call<const N: usize, A: Arguments<N>> {
    lowered: SmallVec<[Lowered; 2]>,
    pub fixed: A::Operands,
    rest: Variadic,
}

impl<const N: usize, A: Arguments<N>> Call<N, A> {
    /// The arguments, if the build knows them all.
    pub fn constants(&self) -> Option<(A, Vec<Value>)> {
        Some((A::constant(&self.fixed)?, self.rest.constants()?))
    }

    pub fn lowered(&self) -> &[Lowered] {
        &self.lowered
    }
}

impl Linker<'_> {
    pub(crate) fn arguments<const N: usize, A: Arguments<N>>(
        &mut self,
        fixed: [&Expr; N],
        rest: &[Expr],
    ) -> Call<N, A> {
        let lowered = self.lower_arguments(&fixed, rest);
        let rest =
            rest.iter().zip(&lowered[N..]).map(|(value, lowered)| self.typed(value, lowered)).collect();
        Call { fixed: A::link(fixed, &lowered, self), rest: Variadic::new(rest), lowered }
    }

    fn lower_arguments(&mut self, fixed: &[&Expr], rest: &[Expr]) -> SmallVec<[Lowered; 2]> {
        let (mark, all) = (self.mark(), fixed.iter().copied().chain(rest).collect::<SmallVec<[_; 4]>>());
        let lowered = self.in_order(&all);
        self.free_since(mark);
        lowered
    }

    /// Emits a call of a native that gives no value.
    pub(crate) fn call_action<const N: usize, A: Arguments<N>, F: Fn(&Run, A) -> Outcome + 'static>(
        &mut self,
        effects: Effects,
        arguments: [&Expr; N],
        link: impl FnOnce(&mut Self) -> F,
    ) {
        let Call { lowered, fixed, .. } = self.arguments::<N, A>(arguments, &[]);
        let (act, site) = (link(self), self.site());
        self.emit_call(
            effects,
            A::TYPES,
            &lowered,
            None,
            NativeCode::new(move |run| {
                run.contain(
                    site,
                    false,
                    #[inline(always)]
                    || match A::get(&fixed, run).and_then(
                        #[inline(always)]
                        |arguments| act(run, arguments),
                    ) {
                        Ok(()) => true,
                        Err(fault) => run.report(site, fault),
                    },
                )
            }),
        );
    }

    /// Emits a call of a native that gives a value.
    pub(crate) fn call_value<const N: usize, A: Arguments<N>, R: IntoValue>(
        &mut self,
        effects: Effects,
        call: Call<N, A>,
        to: Option<Register>,
        compute: impl Fn(&Run, A) -> Outcome<R> + 'static,
    ) -> Lowered {
        let Call { lowered, fixed, .. } = call;
        self.call_with(
            effects,
            A::TYPES,
            R::TYPE,
            &lowered,
            to,
            #[inline(always)]
            move |run, to| {
                run.give(to, compute(run, A::get(&fixed, run)?)?);
                Ok(())
            },
        )
    }

    /// Like [`call_value`](Self::call_value), for a native that also takes any number of further values.
    pub(crate) fn call_variadic<const N: usize, A: Arguments<N>, R: IntoValue>(
        &mut self,
        effects: Effects,
        call: Call<N, A>,
        to: Option<Register>,
        compute: impl Fn(&Run, A, &[Value]) -> Outcome<R> + 'static,
    ) -> Lowered {
        self.call_gathering(
            effects,
            R::TYPE,
            call,
            to,
            #[inline(always)]
            move |run, to, fixed, rest| {
                run.give(to, compute(run, A::get(fixed, run)?, rest)?);
                Ok(())
            },
        )
    }

    /// Like [`call_variadic`](Self::call_variadic), for a native that writes its `result` to the register it is given.
    pub(crate) fn call_gathering<const N: usize, A: Arguments<N>>(
        &mut self,
        effects: Effects,
        result: Type,
        Call { lowered, fixed, rest }: Call<N, A>,
        to: Option<Register>,
        compute: impl Fn(&Run, Register, &A::Operands, &[Value]) -> Outcome + 'static,
    ) -> Lowered {
        self.call_with(
            effects,
            A::TYPES,
            result,
            &lowered,
            to,
            #[inline(always)]
            move |run, to| {
                rest.lend(
                    run,
                    #[inline(always)]
                    |rest| compute(run, to, &fixed, rest),
                )
            },
        )
    }

    /// Emits a call of a native that reads `arguments` itself, and writes its `result` to the register it is given.
    pub(crate) fn call_with(
        &mut self,
        effects: Effects,
        parameters: &'static [Type],
        result: Type,
        arguments: &[Lowered],
        to: Option<Register>,
        compute: impl Fn(&Run, Register) -> Outcome + 'static,
    ) -> Lowered {
        let (to, site) = (to.unwrap_or_else(|| self.temporary()), self.site());
        let native = NativeCode::new(move |run| {
            run.contain(
                site,
                false,
                #[inline(always)]
                || match compute(run, to) {
                    Ok(()) => true,
                    Err(fault) => run.report_for(to, site, fault),
                },
            )
        });
        self.emit_call(effects, parameters, arguments, Some((to, result)), native);
        Lowered::Register(to, result)
    }

    fn emit_call(
        &mut self,
        effects: Effects,
        parameters: &'static [Type],
        arguments: &[Lowered],
        result: Option<(Register, Type)>,
        body: NativeCode,
    ) {
        let signature =
            Signature { name: self.name, parameters, result: result.map(|(_, result)| result), effects };
        let code = &mut self.builder.code;
        let first = code.arguments.len() as u32;
        code.arguments.extend(arguments.iter().map(|argument| match argument {
            Lowered::Constant(value) => Argument::Constant(value.clone()),
            Lowered::Register(register, _) => Argument::Register(*register),
        }));
        let (arguments, native) = (first..code.arguments.len() as u32, Index(code.natives.len() as u32));
        code.natives.push(Rc::new(Native {
            body,
            signature,
            arguments,
            result: result.map(|(to, _)| to),
            access: None,
            inlined: None,
            member: None,
        }));
        self.emit(Instruction::Call { native });
    }
}
