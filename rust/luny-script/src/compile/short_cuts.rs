//! Marks the natives for which the interpreter has a faster form when their owner is a list or map.

use luny_core::Value;

use super::{Action, ActionNode, Expr, ExprNode, Linker, Lowered};
use crate::state::{Access, AccessKind, Argument, Local};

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
        let node = self.node.clone();
        let lower = move |linker: &mut Linker, to| {
            let natives = linker.builder.code.natives.len();
            let lowered = linker.value_of(&node, to);
            if let Lowered::Register(..) = lowered {
                linker.mark_native(natives, &short_cut);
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
            linker.mark_native(natives, &short_cut);
        };
        Self { node: ActionNode::Custom(Box::new(lower)).into(), ..self }
    }
}

impl Linker<'_> {
    /// Marks the latest native, if there are more than `earlier`.
    fn mark_native(&mut self, earlier: usize, short_cut: &ShortCut) {
        let builder = &mut self.builder;
        let Some(native) = builder.code.natives[earlier..].last().filter(|_| self.optimises) else { return };
        let range = native.arguments.start as usize..native.arguments.end as usize;
        let mut registers = Vec::with_capacity(3);
        for argument in range {
            registers.push(match &builder.code.arguments[argument] {
                Argument::Constant(value) => builder.constant(value.clone()),
                Argument::Register(register) => *register,
            });
        }
        let (kind, [owner, key, value]) = match (short_cut, &registers[..]) {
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
