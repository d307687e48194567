//! Gives variables their slots and first values.

use std::cell::RefCell;
use std::rc::Rc;

use luny_core::{Text, Value, suggest};
use rustc_hash::FxHashMap;

use super::{Code, Linker};
use crate::ir::VariableName;
use crate::run::Step;
use crate::runner::Global;
use crate::{Diagnostic, Export, Expr, Literal, Name, Operand, Run, Slot, SlotType, Span, Steps, Trigger};

/// What a declaration says about a variable.
#[derive(Clone)]
#[non_exhaustive]
pub enum Definition {
    /// Its first value. A global keeps one it already has.
    First(Expr),
    /// Its value for good.
    Constant(Expr),
    /// Its first value, which the inspector can override.
    Export(Expr),
    /// It is a typed slot in the inspector.
    ExportSlot(SlotType),
    /// The ends of its slider.
    Range(Expr, Expr),
    /// The global is reset before each new scene awakes.
    PerScene,
    /// The global is kept in save slots.
    Saved,
}

pub(crate) struct VariableInfo {
    pub name: Text,
    pub slot: Slot,
    /// Its first value, if the build knows it.
    pub first: Option<Value>,
    pub is_constant: bool,
    pub is_exported: bool,
    /// Computes its first value, if the build does not know it.
    pub initialiser: Option<Rc<Steps>>,
    pub is_defined: bool,
    pub writes: Vec<Span>,
    first_read: Option<Span>,
}

#[derive(Default)]
pub(crate) struct Variables {
    pub all: Vec<VariableInfo>,
    by_name: FxHashMap<Text, usize>,
    globals: FxHashMap<String, Rc<Global>>,
    /// Names that look like variables and are not, until a write to each has been warned about.
    pub named_values: RefCell<FxHashMap<String, Span>>,
}

impl Variables {
    pub fn get(&self, name: &str) -> Option<&VariableInfo> {
        self.by_name.get(name).map(|index| &self.all[*index])
    }
}

impl Linker<'_> {
    fn variable(&mut self, name: &Name) -> &mut VariableInfo {
        let index = self.variables.by_name.get(name.as_str()).copied().unwrap_or_else(|| {
            let (name, slot) = (Text::from(name.as_str()), self.scratch_slot());
            let (first, is_constant, is_exported, initialiser, is_defined, writes, first_read) =
                Default::default();
            self.outline.variables.push(name.to_string());
            self.variables.by_name.insert(name.clone(), self.variables.all.len());
            let info = VariableInfo {
                name,
                slot,
                first,
                is_constant,
                is_exported,
                initialiser,
                is_defined,
                writes,
                first_read,
            };
            self.variables.all.push(info);
            self.variables.all.len() - 1
        });
        &mut self.variables.all[index]
    }

    /// Notes that the script gives this name to a value, so that setting a variable of that name from outside warns.
    pub fn name_value(&mut self, name: &Name) {
        self.variables.named_values.get_mut().insert(name.to_string(), name.span());
    }

    fn global(&mut self, name: &Name) -> Rc<Global> {
        let global = self.variables.globals.entry(name.to_string()).or_insert_with(|| {
            self.outline.globals.push(name.to_string());
            self.globals.cell(name.as_str())
        });
        global.clone()
    }

    pub(super) fn read_variable(&mut self, variable: &VariableName) -> Code {
        variable.declaration.iter().for_each(|declaration| self.declare(declaration));
        if variable.is_global {
            let global = self.global(&variable.name);
            return Code::Computed(Box::new(move |run| run.game.registers.copy(&global.value.borrow())));
        }
        let (span, optimises) = (self.span, self.optimises);
        let info = self.variable(&variable.name);
        info.first_read.get_or_insert(span);
        match &info.first {
            Some(value) if info.is_constant && optimises => Code::Constant(value.clone()),
            _ => Code::Slot(info.slot),
        }
    }

    pub(crate) fn assignment(&mut self, variable: &VariableName, value: &Expr) -> Step {
        variable.declaration.iter().for_each(|declaration| self.declare(declaration));
        if variable.is_global {
            let (global, value) = (self.global(&variable.name), self.operand::<Value>(value));
            return self.step(move |run| value.get(run).map(|value| global.set(value)));
        }
        let span = self.span;
        let info = self.variable(&variable.name);
        info.writes.push(span);
        let slot = info.slot;
        self.store(slot, value)
    }

    pub(crate) fn define(&mut self, name: &Name, is_global: bool, definition: &Definition) {
        self.at(name.span(), |linker| match (definition, is_global) {
            (Definition::First(first), true) => linker.define_global(name, first),
            (Definition::PerScene, true) => linker.global(name).is_per_scene.set(true),
            (Definition::Saved, true) => linker.global(name).is_saved.set(true),
            (Definition::First(first), false) => linker.define_first(name, first, false),
            (Definition::Constant(value), false) => linker.define_first(name, value, true),
            (Definition::Export(first), false) => match linker.constant(first).as_ref().and_then(Literal::of) {
                Some(default) => linker.export(name, default, None),
                None => linker.error_at(
                    first.span,
                    "the inspector needs a fixed first value here, such as 5, \"text\", Vector2(1, 0), Scene, Node or Resource",
                ),
            },
            (Definition::ExportSlot(slot), false) => linker.export(name, Literal::Null, Some(*slot)),
            (Definition::Range(low, high), false) => linker.range(name, low, high),
            (_, true) => linker.error("this is for a variable of the instance, not for a global"),
            (_, false) => linker.error("this is for a global: GVar.Define(…)"),
        });
    }

    /// Folds with the optimiser off too, because a constant first value is there earlier than a computed one.
    fn first_value(&mut self, first: &Expr) -> Operand<Value> {
        self.folding(|linker| linker.operand(first))
    }

    fn define_global(&mut self, name: &Name, first: &Expr) {
        let (global, first) = (self.global(name), self.first_value(first));
        if let Some(constant) = first.constant() {
            global.first.borrow_mut().get_or_insert_with(|| constant.clone());
            global.set_if_unset(constant.clone());
        }
        let steps = self.steps_of(move |run| {
            if !global.is_set.get() {
                global.set_if_unset(first.get(run)?);
            }
            Ok(())
        });
        self.on(Trigger::Start, steps);
    }

    fn define_first(&mut self, name: &Name, first: &Expr, is_constant: bool) {
        let first = self.first_value(first);
        let info = self.variable(name);
        let is_repeat = info.is_constant == is_constant
            && info.first.is_some()
            && info.first.as_ref() == first.constant();
        if std::mem::replace(&mut info.is_defined, true) && !is_repeat {
            return self.error(format!(
                "the variable \"{name}\" is defined twice; use Var[\"{name}\"] to refer to it"
            ));
        }
        info.is_constant = is_constant;
        info.first = first.constant().cloned();
        if info.first.is_some() {
            return;
        }
        let (slot, text) = (info.slot, info.name.clone());
        let initialiser = Rc::new(self.steps_of(move |run| first.get(run).map(|value| slot.set(run, value))));
        self.variable(name).initialiser = Some(initialiser.clone());
        let unless_overridden =
            move |run: &Run| run.instance.is_overridden(&text) || initialiser.attempt(run);
        self.on(Trigger::Start, Steps::of(Box::new(unless_overridden)));
    }

    fn export(&mut self, name: &Name, default: Literal, slot: Option<SlotType>) {
        self.define_first(name, &default.clone().into(), false);
        if !std::mem::replace(&mut self.variable(name).is_exported, true) {
            self.outline.exports.push(Export { name: name.to_string(), default, slot, range: None });
        }
    }

    fn range(&mut self, name: &Name, low: &Expr, high: &Expr) {
        let [from, to] = [low, high].map(|end| self.constant(end).and_then(|end| end.as_number()));
        let export = self.outline.exports.iter_mut().rfind(|export| export.name == name.as_str());
        match (export, from.zip(to).filter(|(from, to)| from < to)) {
            (Some(export), range @ Some(_)) if matches!(export.default, Literal::Number(_)) => {
                export.range = range
            }
            (_, Some(_)) => self.error_at(low.span, "only an exported number can have a range"),
            (_, None) => {
                self.error_at(low.span, "a range is two fixed numbers, the lower first: .Range(0, 500)")
            }
        }
    }

    pub(super) fn check_variables(&mut self) {
        /// Comparing every unset name with every other would take quadratic time.
        const MOST_SUGGESTIONS: usize = 20;
        let all = &self.variables.all;
        let is_given = |info: &&VariableInfo| info.is_defined || !info.writes.is_empty();
        for info in all.iter().filter(|info| info.is_constant) {
            let message = format!("\"{}\" is a constant, so it cannot be written to", info.name);
            self.diagnostics.extend(info.writes.iter().map(|span| Diagnostic::error(*span, &message)));
        }
        for (index, info) in all.iter().filter(|info| !is_given(info)).enumerate() {
            let given = all.iter().filter(is_given).map(|other| &other.name);
            let nearest = (index < MOST_SUGGESTIONS).then(|| suggest::nearest(&info.name, given)).flatten();
            let hint = nearest.map(|other| format!("; did you mean \"{other}\"?")).unwrap_or_default();
            let message =
                format!("the variable \"{}\" is read but never set, declared or exported{hint}", info.name);
            self.diagnostics.push(Diagnostic::warning(info.first_read.unwrap_or_default(), message));
        }
    }
}
