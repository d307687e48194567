//! Lowers `[…]` and `{…}`.
//!
//! Each run makes a new list or map, so one is folded only where nobody can tell: when it is only read, and when the
//! build asks for a constant. A folded one is read-only, and whoever takes it as a first value copies it.

use luny_core::{List, Map, Value};
use luny_ir::{Effects, Outcome, Register, Type, limits};

use super::natives::Call;
use super::{Collection, Expr, ExprNode, Linker, Lowered};
use crate::state::{Operand, Run};

/// Whether a new list or map may become a constant.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Folding {
    #[default]
    Forbidden,
    Allowed,
    /// It is allowed, and one has.
    Done,
}

impl Expr {
    /// The same value for a block that neither changes it nor passes it on. A list or map that is written out with
    /// constant items is then made once, not at each run.
    pub fn only_read(&self) -> Self {
        let ExprNode::Collection(collection) = &*self.node else { return self.clone() };
        let node = ExprNode::Collection(Collection { is_only_read: true, ..collection.clone() });
        Self { node: node.into(), ..self.clone() }
    }
}

#[inline]
fn make(is_map: bool, parts: &[Value]) -> Outcome<Value> {
    Ok(if is_map {
        Map::new(parts.chunks_exact(2).map(|entry| (entry[0].clone(), entry[1].clone())))?.into()
    } else {
        List::new(parts.to_vec())?.into()
    })
}

impl Linker<'_> {
    pub(super) fn collection(&mut self, collection: &Collection, to: Option<Register>) -> Lowered {
        let call = self.arguments::<0, ()>([], &collection.parts);
        self.gather(collection, call, to)
    }

    /// Apart from the above, which recurses and so must keep its frame small.
    fn gather(&mut self, collection: &Collection, call: Call<0, ()>, to: Option<Register>) -> Lowered {
        let Collection { ref parts, is_map, is_only_read } = *collection;
        for (key, lowered) in parts.iter().zip(call.lowered()).step_by(2).filter(|_| is_map) {
            if let Lowered::Constant(constant) = lowered
                && let Err(error) = Map::check_key(constant)
            {
                self.error_at(key.used_at(), error.to_string());
                return Lowered::BROKEN;
            }
        }
        let may_fold = self.optimises && (is_only_read || self.collections != Folding::Forbidden);
        if let Some(((), parts)) = call.constants().filter(|_| may_fold)
            && let Some(constant) = self.folded_collection(make(is_map, &parts))
        {
            return constant;
        }
        let made = self.call_variadic(Effects::Reads, call, to, move |run: &Run, (), parts| {
            run.spend_items(parts.len()).and_then(|()| make(is_map, parts))
        });
        Lowered::Register(self.register(made), if is_map { Type::Map } else { Type::List })
    }

    /// Makes a new list or map a constant, unless it is too large to be copied as a first value.
    pub(super) fn folded_collection(&mut self, made: Outcome<Value>) -> Option<Lowered> {
        let size = made.as_ref().map_or(0, |made| made.total_items().saturating_add(made.repeated_items()));
        if size > limits::BLOCKS as usize {
            return None;
        }
        if self.collections == Folding::Allowed {
            self.collections = Folding::Done;
        }
        Some(self.folded(made))
    }

    /// Folds with the optimiser off too, because a constant first value is there earlier than a computed one.
    pub(super) fn first_value(&mut self, first: &Expr) -> Operand<Value> {
        let blocks = self.blocks;
        let (operand, collections) = self.folding(|linker| (linker.operand(first), linker.collections));
        if operand.constant().is_some() || collections != Folding::Done {
            return operand;
        }
        // In `[[0], hp]` the inner list has been folded, and all instances would share it. The mistakes are known.
        let known = self.diagnostics.len();
        self.blocks = blocks;
        let operand = self.folding(|linker| {
            linker.collections = Folding::Forbidden;
            linker.operand(first)
        });
        self.diagnostics.truncate(known);
        operand
    }
}
