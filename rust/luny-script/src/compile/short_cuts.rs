//! Marks the natives for which the interpreter has a faster form.

use std::rc::Rc;

use luny_core::Value;
use luny_ir::Register;
use smallvec::SmallVec;

use super::{Action, ActionNode, Expr, ExprNode, Linker, Lowered};
use crate::state::{Access, AccessKind, Argument, Execute, Inlined, Local};
use crate::vm::Inline;
use crate::vm::inlined::{compute, recall};
use crate::vm::members::{Call, Read, Write, use_member};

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
    /// Puts the item or living member at `next` into `item` and counts on. Gives whether there was one.
    Next { items: Local, members: Local, next: Local, item: Local },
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
        self.inlined_as(&[compute::<I, 0>, compute::<I, 1>, compute::<I, 2>, compute::<I, 3>])
    }

    /// Apart from [`inlining`](Self::inlining), so that its closure is compiled once.
    fn inlined_as(self, forms: &'static [Execute]) -> Self {
        self.marked(move |linker, arguments| linker.mark_inlined(forms, arguments, None))
    }

    /// For a value that is one native, and reads the property `name` if its first argument is an object that has it.
    #[doc(hidden)]
    pub fn reading_property(self, name: &str) -> Self {
        let name = name.to_owned();
        self.marked(move |linker, arguments| {
            linker.mark_inlined(&[use_member::<Read>], &arguments[..1], Some(&name));
        })
    }

    /// Likewise for one that writes its last argument to that property, and then gives null.
    #[doc(hidden)]
    pub fn writing_property(self, name: &str) -> Self {
        let name = name.to_owned();
        self.marked(move |linker, arguments| {
            linker.mark_inlined(&[use_member::<Write<true>>], &owner_and_last(1, arguments), Some(&name));
        })
    }

    /// Likewise for a call of the method `name`, which is given the last `count` arguments.
    #[doc(hidden)]
    pub fn calling_method(self, name: &str, count: usize) -> Self {
        let forms: &[Execute] = &[use_member::<Call<0>>, use_member::<Call<1>>, use_member::<Call<2>>];
        let (name, Some(form)) = (name.to_owned(), forms.get(count..=count)) else { return self };
        self.marked(move |linker, arguments| {
            linker.mark_inlined(form, &owner_and_last(count, arguments), Some(&name));
        })
    }

    /// For a value that is one native, and depends only on which nodes are in which groups.
    #[doc(hidden)]
    pub fn kept_until_regrouping(self) -> Self {
        self.marked(|linker, arguments| {
            if arguments.is_empty() {
                let memory = [linker.builder.variable(), linker.builder.variable()];
                linker.mark_inlined(&[recall], &memory, None);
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

fn owner_and_last(count: usize, arguments: &[Register]) -> SmallVec<[Register; 3]> {
    arguments[..1].iter().chain(&arguments[arguments.len() - count..]).copied().collect()
}

impl Action {
    /// For an action that is one native.
    #[doc(hidden)]
    pub fn with_short_cut(self, short_cut: ShortCut) -> Self {
        self.marked(move |linker, arguments| linker.mark_access(arguments, &short_cut))
    }

    /// For an action that is one native, and writes its last argument to the property `name` if its first is an object
    /// that has it.
    #[doc(hidden)]
    pub fn writing_property(self, name: &str) -> Self {
        let name = name.to_owned();
        self.marked(move |linker, arguments| {
            linker.mark_inlined(&[use_member::<Write<false>>], &owner_and_last(1, arguments), Some(&name));
        })
    }

    fn marked(self, mark: impl Fn(&mut Linker, &[Register]) + Send + Sync + 'static) -> Self {
        let action = self.clone();
        let lower = move |linker: &mut Linker| {
            let natives = linker.builder.code.natives.len();
            linker.action(&Self { name: linker.name, ..action.clone() });
            if let Some(arguments) = linker.latest_arguments(natives) {
                mark(linker, &arguments);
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

    fn mark_inlined(&mut self, forms: &'static [Execute], read: &[Register], name: Option<&str>) {
        if let Some(native) = self.builder.code.natives.last_mut().and_then(Rc::get_mut) {
            native.inlined = Some(Inlined { forms, registers: read.into() });
            native.member = name.map(Into::into);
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
            (ShortCut::Next { items, next, item, .. }, []) => (AccessKind::Next, [items.0, next.0, item.0]),
            _ => return,
        };
        if let Some(native) = builder.code.natives.last_mut().and_then(Rc::get_mut) {
            let members = if let ShortCut::Next { members, .. } = short_cut { members.0 } else { owner };
            native.access = Some(Access { kind, owner, key, value, members, result: native.result });
        }
    }
}
