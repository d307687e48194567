//! `func` and `task`, and their uses.

use luny_blocks::MethodCall;
use luny_core::suggest;
use luny_script::registry::{Block, Typed};
use luny_script::{
    Action, Code, Declaration, Expr, FunctionDefinition, Holder, Literal, LocalName, Name, Span, Task,
};

use super::chain::Call;
use super::types::{FUNCTION, Known, NULL};
use super::{Binding, Builder, Built};
use crate::syntax::tree::{ExpressionId, Function};

fn subject(parameter: &str, function: &str) -> String {
    format!("`{parameter}` of `{function}`")
}

impl Builder<'_> {
    pub(super) fn define_function(&mut self, function: &Function) {
        let name = self.text(function.name);
        self.refuse_godots_callback(function.name);
        let (mut parameters, mut defaults, mut actions) = (Vec::new(), Vec::new(), Vec::new());
        for parameter in &function.parameters {
            let text = self.text(parameter.name);
            let (local, subject) = (LocalName::new(text), subject(text, name));
            let declared = parameter.type_name.and_then(|span| self.written_type(span));
            if let Some(default) = parameter.default.map(|default| self.value(default)) {
                declared.iter().for_each(|declared| self.check_type(&default, declared, false, &subject));
                defaults.push(self.value_of(&default));
            } else if !defaults.is_empty() {
                self.problems
                    .error(parameter.name, "this needs a default too, since the parameter before it has one");
                defaults.push(Literal::Null.into());
            }
            let place = self.bind_local(parameter.name, &local, declared.clone(), None, &subject);
            actions.extend(declared.map(|_| place.assign(local.place()).at(parameter.name)));
            parameters.push(local);
        }
        self.result = function.result.and_then(|span| self.written_type(span));
        if self.result.as_ref().is_some_and(|result| *result.name == *"int") {
            let result = Holder::Result(name.into());
            self.functions
                .push(Declaration::new(move |linker| linker.declare_integer(result.clone())).into());
        }
        actions.extend(self.evaluate(function.body).to::<Action>());
        if let Some(result) = self.result.take().filter(|result| !function.is_task && *result.name != *NULL) {
            let missing = self.guard(&result, &format!("the result of `{name}`"))(Literal::Null.into());
            actions.push(Action::evaluate(missing).at(function.name));
        }
        let (name, body) = (Name::new(name, function.name), Action::group(actions));
        let definition = FunctionDefinition { name, parameters, defaults, body, is_task: function.is_task };
        // A second one of that name has been reported.
        if self.function_names.insert(self.text(function.name)) {
            self.functions
                .push(luny_script::Statement::from(Declaration::function(definition)).at(function.name));
        }
    }

    /// Gives `name` its meaning, and returns the place through which it is assigned to.
    pub(super) fn bind_local(
        &mut self,
        name: Span,
        local: &LocalName,
        declared: Option<Known>,
        first: Option<&Known>,
        subject: &str,
    ) -> luny_script::Place {
        let place = declared
            .as_ref()
            .map_or_else(|| local.place(), |it| local.place().guarded(self.guard(it, subject)));
        let built =
            Built::Block(Block::new(place.clone(), name), self.stored_type(name, declared.as_ref(), first));
        self.bind(name, Binding { declared, ..Binding::new(built) });
        place
    }

    pub(super) fn function_use(&mut self, function: &Function, mut call: Call) -> Built {
        let text = self.text(function.name);
        let name = Name::new(text, call.link.span);
        if !call.has_brackets() && !function.is_task {
            return Built::Block(Block::new(Expr::function(name), call.span), Known::of(FUNCTION));
        }
        let (values, parameters) = (self.values(&mut call), &function.parameters);
        let kind = if function.is_task { Task::KIND } else { MethodCall::KIND };
        let least = parameters.iter().take_while(|parameter| parameter.default.is_none()).count();
        match suggest::argument_count(text, least..=parameters.len(), values.len()) {
            Err(_) if function.is_broken || call.is_broken() => return Built::Failed(Some(kind)),
            Err(message) => return self.fail_as(Code::ArgumentCount, call.link.span, message, Some(kind)),
            Ok(()) => {}
        }
        for (parameter, argument) in parameters.iter().zip(&call.arguments) {
            if let Some(declared) = parameter.type_name.and_then(|span| self.written_type(span)) {
                self.check_type(argument, &declared, false, &subject(self.text(parameter.name), text));
            }
        }
        if function.is_task {
            return self.made(Task::call(name, values), call.span, &call.arguments);
        }
        let result = function.result.and_then(|span| self.written_type(span));
        self.made(MethodCall::of(Expr::call_function(name, values)), call.span, &call.arguments)
            .of_type(result)
    }

    pub(super) fn return_(&mut self, value: Option<ExpressionId>, span: Span) -> Built {
        let (built, result) = (value.map(|value| self.value(value)), self.result.clone());
        let value = match (&built, &result) {
            (Some(_), Some(result)) if *result.name == *NULL => {
                return self.fail(
                    span,
                    "this function is `void`, so its `return` has no value".to_owned(),
                    None,
                );
            }
            (None, Some(result)) if *result.name != *NULL => {
                return self.fail(span, format!("this `return` needs a value of type {}", result.name), None);
            }
            _ => built.as_ref().map(|built| self.as_declared(built, result.as_ref(), "the result")),
        };
        self.made(Action::return_(luny_script::Optional(value)), span, &built)
    }
}
