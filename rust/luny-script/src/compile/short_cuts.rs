//! Marks the natives for which the interpreter has a faster form.

use luny_core::Value;
use luny_ir::Register;
use smallvec::SmallVec;

use super::{Action, ActionNode, Expr, ExprNode, Linker, Lowered};
use crate::state::{Access, AccessKind, Argument, Execute, Inlined, Local};
use crate::vm::{Inline, inlined};

/// What a native does with a list or map among its arguments, which are named here in their order.
#[derive(Clone)]
#[doc(hidden)]
pub enum ShortCut {
    /// `owner[key]`
    Item,
    /// `owner[key] = value`
    SetItem,
    /// `owner.name`
    Entry(String),
    /// `owner.name = value`
    SetEntry(String),
    /// `key in owner`
    In,
    /// `owner.has(key)`
    Has,
    /// `owner.append(value)`
    Append,
    /// `owner.size()`
    Size,
    /// `owner.erase(key)`
    Erase,
    /// `owner.pop_back()`
    PopBack,
    /// `owner.pop_front()`
    PopFront,
    /// `owner.get(key)`, or with a default value
    Get,
    /// `owner.is_empty()`
    IsEmpty,
    /// Puts the item at `next` into `item` and counts on. Gives whether there was one.
    Next { items: Local, next: Local, item: Local },
}

impl Expr {
    /// For a value that is one native.
    #[doc(hidden)]
    pub fn with_short_cut(self, short_cut: ShortCut) -> Self {
        self.marked(move |linker, arguments| linker.mark_access(arguments, &short_cut))
    }

    /// For a value that is one native with at most three arguments, whose usual case is `I`.
    #[doc(hidden)]
    pub fn inlining<I: Inline>(self, _usual: I) -> Self {
        self.inlined_as(inlined::compute::<I>)
    }

    /// Apart from [`inlining`](Self::inlining), so that its closure is compiled once.
    fn inlined_as(self, form: Execute) -> Self {
        self.marked(move |linker, arguments| linker.mark_inlined(form, arguments))
    }

    /// For a value that is one native, and depends only on which nodes are in which groups.
    #[doc(hidden)]
    pub fn kept_until_regrouping(self) -> Self {
        self.marked(|linker, arguments| {
            let result = linker.builder.code.natives.last().and_then(|native| native.result);
            if let (Some(result), []) = (result, arguments) {
                let forms: [Execute; 2] = [inlined::recall::<0>, inlined::recall::<1>];
                let memory = [linker.builder.variable(), linker.builder.variable()];
                linker.mark_inlined(forms[result.space as usize], &memory);
            }
        })
    }

    fn marked(self, mark: impl Fn(&mut Linker, &[Register]) + Send + Sync + 'static) -> Self {
        let node = self.node.clone();
        let lower = move |linker: &mut Linker, to| {
            let natives = linker.builder.code.natives.len();
            let lowered = linker.value_of(&node, to);
            if let Lowered::Register(..) = lowered
                && let Some(arguments) = linker.latest_arguments(natives)
            {
                mark(linker, &arguments);
            }
            lowered
        };
        Self { node: ExprNode::Custom(Box::new(lower)).into(), ..self }
    }
}

impl Action {
    /// For an action that is one native.
    #[doc(hidden)]
    pub fn with_short_cut(self, short_cut: ShortCut) -> Self {
        let action = self.clone();
        let lower = move |linker: &mut Linker| {
            let natives = linker.builder.code.natives.len();
            linker.action(&Self { name: linker.name, ..action.clone() });
            if let Some(arguments) = linker.latest_arguments(natives) {
                linker.mark_access(&arguments, &short_cut);
            }
        };
        Self { node: ActionNode::Custom(Box::new(lower)).into(), ..self }
    }
}

impl Linker<'_> {
    /// The arguments of the latest native, if there are more than `earlier` and it is to be marked.
    fn latest_arguments(&mut self, earlier: usize) -> Option<SmallVec<[Register; 3]>> {
        let builder = &mut self.builder;
        let native =
            builder.code.natives[earlier..].last().filter(|_| self.optimises && builder.keeps_code)?;
        let range = native.arguments.start as usize..native.arguments.end as usize;
        let mut registers = SmallVec::new();
        for argument in range {
            registers.push(match &builder.code.arguments[argument] {
                Argument::Constant(value) => builder.constant(value.clone()),
                Argument::Register(register) => *register,
            });
        }
        Some(registers)
    }

    fn mark_inlined(&mut self, execute: Execute, read: &[Register]) {
        if let Some(native) = self.builder.code.natives.last_mut() {
            let registers = |result| std::array::from_fn(|index| read.get(index).copied().unwrap_or(result));
            native.inlined =
                native.result.map(|result| Inlined { execute, result, registers: registers(result) });
        }
    }

    fn mark_access(&mut self, arguments: &[Register], short_cut: &ShortCut) {
        let builder = &mut self.builder;
        let (kind, [owner, key, value]) = match (short_cut, arguments) {
            (ShortCut::Item, &[owner, key]) => (AccessKind::Item, [owner, key, owner]),
            (ShortCut::SetItem, &[owner, key, value]) => (AccessKind::Write, [owner, key, value]),
            (ShortCut::Entry(key), &[owner]) => {
                (AccessKind::Entry, [owner, builder.constant(key.as_str().into()), owner])
            }
            (ShortCut::SetEntry(key), &[owner, value]) => {
                (AccessKind::Write, [owner, builder.constant(key.as_str().into()), value])
            }
            (ShortCut::In, &[key, owner]) | (ShortCut::Has, &[owner, key]) => {
                (AccessKind::Has, [owner, key, owner])
            }
            (ShortCut::Append, &[owner, value]) => (AccessKind::Append, [owner, owner, value]),
            (ShortCut::Size, &[owner]) => (AccessKind::Size, [owner; 3]),
            (ShortCut::Erase, &[owner, key]) => (AccessKind::Erase, [owner, key, owner]),
            (ShortCut::PopBack, &[owner]) => (AccessKind::PopBack, [owner; 3]),
            (ShortCut::PopFront, &[owner]) => (AccessKind::PopFront, [owner; 3]),
            (ShortCut::IsEmpty, &[owner]) => (AccessKind::IsEmpty, [owner; 3]),
            (ShortCut::Get, &[owner, key]) => (AccessKind::Get, [owner, key, builder.constant(Value::Null)]),
            (ShortCut::Get, &[owner, key, default]) => (AccessKind::Get, [owner, key, default]),
            (ShortCut::Next { items, next, item }, []) => (AccessKind::Next, [items.0, next.0, item.0]),
            _ => return,
        };
        if let Some(native) = builder.code.natives.last_mut() {
            native.access = Some(Access { kind, owner, key, value, result: native.result });
        }
    }
}
