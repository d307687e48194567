//! Gives variables their slots and first values.

use std::rc::Rc;

use luny_core::{Text, Value, suggest};
use luny_ir::{Arithmetic, BinaryOp, Effects, Fault, Index, Instruction, Register, Type};

use super::{Expr, ExprNode, Linker, Lowered, Name, VariableName};
use crate::source::{Code, Diagnostic, Holder, Literal, Role, SlotType};
use crate::state::{Global, GlobalDefinition, PointKind, Run, Saving, Trigger, VariableInfo};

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
    /// Its slot takes only this class.
    Class(String),
    /// It is an integer in the inspector.
    Whole,
    /// It is declared as an integer, which is what the engine's own scripts get.
    Integer,
    /// The values that the inspector offers.
    OneOf(Vec<Expr>),
    /// The global is reset before each new scene awakes.
    PerScene,
    /// The global is kept in save slots.
    Saved,
    /// The global is kept in the slot of this constant name alone.
    SavedIn(Expr),
}

/// Whether `global = value` adds to the global or subtracts from it.
fn is_step_of(global: &VariableName, value: &Expr) -> bool {
    let ExprNode::Binary(BinaryOp::Arithmetic(Arithmetic::Add | Arithmetic::Subtract), left, _) =
        &*value.node
    else {
        return false;
    };
    let is_same = |read: &VariableName| read.is_global && read.name.as_str() == global.name.as_str();
    matches!(&*left.node, ExprNode::Variable(read) if is_same(read))
}

impl Linker<'_> {
    pub(super) fn variable(&mut self, name: &Name) -> &mut VariableInfo {
        let index = self.variables.by_name.get(name.as_str()).copied().unwrap_or_else(|| {
            let info = VariableInfo::new(Text::from(name.as_str()), self.scratch_slot());
            self.outline.variables.push(name.to_string());
            self.variables.by_name.insert(info.name.clone(), self.variables.all.len());
            self.variables.all.push(info);
            self.variables.all.len() - 1
        });
        &mut self.variables.all[index]
    }

    /// Notes that the script gives this name to a value, so that setting a variable of that name from outside warns.
    pub fn name_value(&mut self, name: &Name) {
        self.variables.named_values.get_mut().insert(name.to_string(), Some(name.span()));
    }

    /// Notes that a variable or a result is declared as an integer, so that the engine's own scripts get one.
    pub fn declare_integer(&mut self, holder: Holder) {
        self.outline.integers.push(holder);
    }

    fn global_index(&mut self, name: &Name) -> Index {
        self.global_indexes.get(name.as_str()).copied().unwrap_or_else(|| {
            let globals = &mut self.builder.code.globals;
            globals.push((name.to_string(), self.globals.cell(name.as_str())));
            self.outline.globals.push(name.to_string());
            *self.global_indexes.entry(name.to_string()).or_insert(Index(globals.len() as u32 - 1))
        })
    }

    fn global(&mut self, name: &Name) -> Rc<Global> {
        let index = self.global_index(name);
        self.builder.code.globals[index.0 as usize].1.clone()
    }

    pub(super) fn read_variable(&mut self, variable: &VariableName, to: Option<Register>) -> Lowered {
        variable.declaration.iter().for_each(|declaration| self.declare(declaration));
        if variable.is_global {
            let global = self.global_index(&variable.name);
            self.uses(Role::ReadsGlobal, &variable.name);
            return self.produce(to, Type::Any, |to| Instruction::LoadGlobal { to, global });
        }
        let (span, optimises) = (self.span, self.optimises);
        let info = self.variable(&variable.name);
        info.first_read.get_or_insert(span);
        let lowered = match &info.first {
            Some(value) if info.is_constant && optimises => Lowered::Constant(value.clone()),
            _ => Lowered::Register(info.slot.register(), Type::Any),
        };
        self.variables.reads.push(self.variables.by_name[variable.name.as_str()]);
        lowered
    }

    pub(super) fn assignment(&mut self, variable: &VariableName, value: &Expr) {
        variable.declaration.iter().for_each(|declaration| self.declare(declaration));
        if variable.is_global {
            let (is_step, earlier_uses) = (is_step_of(variable, value), self.outline.uses.len());
            let (global, value) = (self.global_index(&variable.name), self.value(value, None));
            let from = self.register(value);
            // Counting a global up makes no use of it.
            let own_read =
                self.outline.uses.get_mut(earlier_uses).filter(|it| is_step && it.role == Role::ReadsGlobal);
            own_read.into_iter().for_each(|it| it.role = Role::SetsGlobal);
            self.uses(Role::SetsGlobal, &variable.name);
            self.emit(Instruction::StoreGlobal { global, from, is_step });
            return;
        }
        let (span, is_writing_back) = (self.span, self.is_writing_back);
        let info = self.variable(&variable.name);
        if !is_writing_back {
            info.writes.push(span);
        } else if info.is_constant {
            // Whether it holds an object, whose parts may be written, shows only at run time.
            let message = format!("\"{}\" is a constant, so it cannot be written to", info.name);
            return self.call_action(Effects::Reads, [], |_| move |_: &Run, ()| Err(Fault::new(&message)));
        }
        let (slot, defined_at) = (info.slot, info.defined_at);
        self.share_across_files(&variable.name, defined_at.unwrap_or_default());
        self.value_flows(|| Holder::Variable(variable.name.shared()), value);
        self.store(slot.register(), value);
    }

    pub(crate) fn define(&mut self, name: &Name, is_global: bool, definition: &Definition) {
        self.at(name.span(), |linker| match (definition, is_global) {
            (Definition::First(first), true) => linker.define_global(name, first),
            (Definition::PerScene, true) => linker.define_per_scene(name),
            (Definition::Saved, true) => Saving::declare(&linker.global(name), None),
            (Definition::SavedIn(slot), true) => {
                if let Some(Value::Text(slot)) = linker.first_value(slot).constant() {
                    Saving::declare(&linker.global(name), Some(slot));
                }
            }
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
            (Definition::Class(class), false) => linker.narrow_slot(name, class),
            (Definition::Whole, false) => linker.whole(name),
            (Definition::Integer, false) => linker.declare_integer(Holder::Variable(name.shared())),
            (Definition::OneOf(choices), false) => linker.one_of(name, choices),
            (_, true) => linker.error("this is for a variable of the instance, not for a global"),
            (_, false) => linker.error("this is for a global: GVar.Define(…)"),
        });
    }

    fn define_global(&mut self, name: &Name, first: &Expr) {
        self.uses(Role::DefinesGlobal, name);
        let (global, first) = (self.global(name), self.first_value(first));
        if let Some(constant) = first.constant() {
            global.first.borrow_mut().get_or_insert_with(|| constant.clone());
            global.set_if_unset(constant.unfolded_copy());
        }
        let (defined, constant) = (global.clone(), first.constant().cloned());
        let initialiser = Rc::new(self.steps_of(move |run| {
            if !global.is_set.get() {
                global.set_if_unset(run.own(first.get(run)?)?);
            }
            Ok(())
        }));
        self.variables.global_definitions.push(GlobalDefinition {
            global: defined,
            first: constant,
            initialiser: initialiser.clone(),
            is_per_scene: false,
        });
        let steps = self.steps_of(move |run| initialiser.run(run));
        self.on(Trigger::Start, steps);
    }

    fn define_per_scene(&mut self, name: &Name) {
        let global = self.global(name);
        global.is_per_scene.set(true);
        let definitions = &mut self.variables.global_definitions;
        if let Some(definition) = definitions.iter_mut().rfind(|other| Rc::ptr_eq(&other.global, &global)) {
            definition.is_per_scene = true;
        }
    }

    pub(super) fn define_first(&mut self, name: &Name, first: &Expr, is_constant: bool) {
        self.value_flows(|| Holder::Variable(name.shared()), first);
        let earlier_reads = self.variables.reads.len();
        let first = self.first_value(first);
        let inputs = self.variables.reads.split_off(earlier_reads);
        let info = self.variable(name);
        let is_repeat = info.is_constant == is_constant
            && info.first.is_some()
            && info.first.as_ref() == first.constant();
        let defined_at = *info.defined_at.get_or_insert(name.span());
        if std::mem::replace(&mut info.is_defined, true) && !is_repeat {
            let message =
                format!("the variable \"{name}\" is defined twice; use Var[\"{name}\"] to refer to it");
            return self.defined_twice(self.span, defined_at, message);
        }
        info.is_constant = is_constant;
        info.first = first.constant().cloned();
        if info.first.is_some() {
            return;
        }
        info.inputs = inputs;
        let (slot, text) = (info.slot, info.name.clone());
        let initialise = move |run: &Run, ()| {
            let value = first.get(run)?;
            slot.set(run, if is_constant { value.deep_copy().into_constant() } else { run.own(value)? });
            Ok(())
        };
        let link = |linker: &mut Self| {
            linker.point(linker.span, PointKind::Statement);
            linker.call_action(Effects::Any, [], |_| initialise);
        };
        let initialiser = Rc::new(self.titled(|| format!("let {name}"), |linker| linker.function(link)));
        self.variable(name).initialiser = Some(initialiser.clone());
        let unless_overridden =
            self.steps_of(
                move |run| if run.instance.is_overridden(&text) { Ok(()) } else { initialiser.run(run) },
            );
        self.on(Trigger::Start, unless_overridden);
    }

    pub(super) fn check_variables(&mut self) {
        /// Comparing every unset name with every other would take quadratic time.
        const MOST_SUGGESTIONS: usize = 20;
        let all = &self.variables.all;
        if !self.builder.keeps_code {
            let first =
                |info: &VariableInfo| Some((info.name.to_string(), Literal::of(info.first.as_ref()?)?));
            self.outline.first_values = all.iter().filter_map(first).collect();
        }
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
            let warning = Diagnostic::warning(info.first_read.unwrap_or_default(), message);
            self.diagnostics.push(warning.coded(Code::UnsetVariable));
        }
    }
}
