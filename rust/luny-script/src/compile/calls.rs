//! Lowers a script's functions and tasks, and the calls of them.
//!
//! A function is linked once, after all statements. A task is linked at each use, which so has its own state.

use std::rc::Rc;

use luny_core::suggest;
use luny_ir::{Index, Instruction, Register, Type};
use rustc_hash::FxHashMap;

use super::bodies::Returns;
use super::{Action, Expr, FunctionDefinition, Linker, Lowered, Name};
use crate::source::{Code, Origin, Prototype};
use crate::state::{CallSite, ScriptFunction};

#[derive(Default)]
pub(super) struct Definitions {
    /// Each with its number among the functions, which a task has no use for.
    by_name: FxHashMap<String, (Rc<FunctionDefinition>, usize)>,
    function_count: usize,
    /// The tasks that are being linked, each inside the one before.
    open_tasks: Vec<Name>,
    /// The parameters of the function that is being linked.
    parameters: Vec<Register>,
    /// The name of that function.
    pub current: Option<Name>,
}

impl Linker<'_> {
    pub(crate) fn define_function(&mut self, definition: &FunctionDefinition) {
        let (definition, number) = (Rc::new(definition.clone()), self.definitions.function_count);
        let name = definition.name.clone();
        if let Some((first, _)) = self.definitions.by_name.get(name.as_str()) {
            return self.defined_twice(name.span(), first.name.span(), format!("`{name}` is defined twice"));
        }
        self.definitions.by_name.insert(name.to_string(), (definition.clone(), number));
        for parameter in &definition.parameters {
            self.flows(parameter.holder(), Origin::Passed(name.shared()));
        }
        if !definition.is_task {
            self.definitions.function_count += 1;
            self.outline.functions.push(Prototype {
                name: name.to_string(),
                parameters: definition.parameters.iter().map(|parameter| parameter.0.to_string()).collect(),
                required: definition.parameters.len().saturating_sub(definition.defaults.len()),
                span: name.span(),
            });
            self.postpone(move |linker| linker.link_function(&definition));
        }
    }

    fn link_function(&mut self, definition: &FunctionDefinition) {
        let defaults = self.operands(&definition.defaults);
        let (outer, result) = (self.begin_function(), self.builder.variable());
        let parameters: Vec<Register> = definition.parameters.iter().map(|_| self.temporary()).collect();
        self.locals = definition.parameters.iter().cloned().zip(parameters.iter().copied()).collect();
        self.definitions.parameters = parameters;
        self.definitions.current = Some(definition.name.clone());
        for (parameter, default) in definition.parameters.iter().rev().zip(definition.defaults.iter().rev()) {
            self.value_flows(|| parameter.holder(), default);
        }
        self.builder.draft.context.returns = Returns::Function(result);
        self.action(&definition.body);
        self.lower_return(None);
        self.locals.clear();
        let function = ScriptFunction {
            name: definition.name.as_str().into(),
            code: self.end_function(*outer, "function", false).0,
            parameters: std::mem::take(&mut self.definitions.parameters).into(),
            defaults,
            result,
            site: self.site(),
            runaways: Default::default(),
        };
        self.builder.code.functions.push(function);
    }

    /// The definition that a call names, and its arguments with the defaults that they leave.
    fn callee(
        &mut self,
        name: &Name,
        given: &[Expr],
        is_task: bool,
    ) -> Option<(Rc<FunctionDefinition>, usize, Vec<Expr>)> {
        let known =
            self.definitions.by_name.get(name.as_str()).filter(|(it, _)| it.is_task == is_task).cloned();
        let Some((definition, number)) = known else {
            let noun = if is_task { "task" } else { "function" };
            self.unknown_name(self.span, name.as_str(), format!("the script has no {noun} `{name}`"));
            return None;
        };
        let most = definition.parameters.len();
        let least = most.saturating_sub(definition.defaults.len());
        suggest::argument_count(name.as_str(), least..=most, given.len())
            .map_err(|error| self.error_as(Code::ArgumentCount, self.span, error))
            .ok()?;
        let arguments = [given, &definition.defaults[given.len() - least..]].concat();
        self.share_across_files(name, definition.name.span());
        // A task's arguments are passed by `let`.
        for (parameter, argument) in definition.parameters.iter().zip(given).filter(|_| !is_task) {
            self.value_flows(|| parameter.holder(), argument);
        }
        Some((definition, number, arguments))
    }

    pub(crate) fn call_function(&mut self, name: &Name, given: &[Expr], to: Option<Register>) -> Lowered {
        let Some((_, function, arguments)) = self.callee(name, given, false) else { return Lowered::BROKEN };
        let (mark, lowered) = (self.mark(), self.in_order(&arguments.iter().collect::<Vec<_>>()));
        let mut arguments: Box<[Register]> = lowered.into_iter().map(|value| self.register(value)).collect();
        for (position, argument) in arguments.iter_mut().enumerate() {
            // If the function calls itself, passing an earlier argument overwrites that parameter.
            if self.definitions.parameters.iter().take(position).any(|parameter| parameter == argument) {
                let (from, to) = (*argument, self.temporary());
                self.emit(Instruction::Move { to, from });
                *argument = to;
            }
        }
        self.free_since(mark);
        let call = Index(self.builder.code.calls.len() as u32);
        let result = self.produce(to, Type::Any, |_| Instruction::Invoke { call });
        let site = CallSite { function, arguments, result: self.register(result.clone()) };
        self.builder.code.calls.push(site);
        result
    }

    /// Gives `link` the action that a use of a task stands for.
    pub(crate) fn with_task_body<T>(
        &mut self,
        name: &Name,
        given: &[Expr],
        link: impl FnOnce(&mut Self, &Action) -> T,
    ) -> T {
        let is_open = self.definitions.open_tasks.iter().any(|open| open.as_str() == name.as_str());
        if is_open {
            self.error(format!(
                "the task `{name}` cannot call itself; to go on for ever, write `while true {{ … }}`"
            ));
        }
        let Some((definition, _, arguments)) = self.callee(name, given, true).filter(|_| !is_open) else {
            return link(self, &Action::of_all(Vec::new()));
        };
        let (name, body) = (name.clone(), definition.body.clone());
        let (caller, parameters) = (self.latest_point(), definition.parameters.len());
        let inside = Action::custom(true, move |linker| {
            linker.definitions.open_tasks.push(name.clone());
            let loops =
                (std::mem::take(&mut linker.open_loops), std::mem::take(&mut linker.loops_outside_task));
            linker.inside_task(name.as_str(), caller, parameters, &body);
            (linker.open_loops, linker.loops_outside_task) = loops;
            linker.definitions.open_tasks.pop();
        });
        let passed = definition.parameters.iter().zip(arguments);
        let passed = passed
            .map(|(parameter, value)| Action::from_node(super::ActionNode::Let(parameter.clone(), value)));
        link(self, &Action::of_all(passed.chain([inside]).collect()))
    }
}
