//! Finds the lists and maps that are changed under another name, as in `for stack in bag { stack.count += 1 }`.

use luny_script::FileId;

use super::{Resolver, SymbolId};
use crate::syntax::tree::{ExpressionId, Form};

/// The methods whose result is, or holds, what is in their owner.
const LENDERS: [&str; 6] = ["get", "front", "back", "pick_random", "values", "filter"];

impl Resolver<'_, '_> {
    pub(super) fn follow_aliases(&mut self) {
        let mut sources = vec![Vec::new(); self.symbols.all.len()];
        for (name, file, value) in &self.given {
            if let Some(local) = self.symbols.by_declaration.get(name) {
                sources[local.0 as usize].extend(self.source_of(*file, *value));
            }
        }
        let all = &mut self.symbols.all;
        let mut pending: Vec<usize> =
            (0..all.len()).filter(|symbol| all[*symbol].is_changed_inside).collect();
        while let Some(symbol) = pending.pop() {
            for SymbolId(source) in std::mem::take(&mut sources[symbol]) {
                all[source as usize].is_changed_inside = true;
                pending.push(source as usize);
            }
        }
    }

    /// The name that a value is, or is a part of.
    fn source_of(&self, file: FileId, value: ExpressionId) -> Option<SymbolId> {
        let (used, file) = (self.symbols.use_of(file, value), self.files.get(file));
        let Form::Chain { root: None, links } = &file.tree[value].form else { return None };
        let leads_inside = links[1 + usize::from(used.is_qualified)..].iter().all(|link| {
            link.name.is_none() || link.arguments.is_none() || LENDERS.contains(&link.name_in(&file.source))
        });
        used.symbol.filter(|_| leads_inside)
    }
}
