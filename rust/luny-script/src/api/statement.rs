//! Making declarations and statements.

use std::sync::Arc;

use luny_ir::Span;

use super::Actions;
use crate::compile::{Action, Declaration, Linker, Statement};
use crate::converts;
use crate::state::Trigger;

located_kind!(Declaration: "a declaration");

impl Declaration {
    /// A declaration that `link` puts into effect.
    pub fn new(link: impl Fn(&mut Linker) + Send + Sync + 'static) -> Self {
        Self { link: Arc::new(link), span: Span::default(), name: "" }
    }

    /// A handler.
    pub fn handler(trigger: Trigger, actions: impl Into<Actions>) -> Self {
        let actions = actions.into();
        Self::new(move |linker| {
            let steps = linker.steps(&actions);
            linker.on(trigger, steps);
        })
    }

    /// This declaration with one more clause. What it had before still takes effect only once.
    pub fn and(&self, clause: impl Fn(&mut Linker) + Send + Sync + 'static) -> Self {
        let before = self.clone();
        Self::new(move |linker| {
            linker.declare(&before);
            clause(linker);
        })
    }
}

located_kind!(Statement: "a handler, a declaration or an action");

converts!(Declaration => Statement, |declaration| Statement { span: declaration.span, name: "", declaration });
converts!(Action => Statement, |action| Statement {
    span: action.span,
    name: "",
    declaration: Declaration::handler(Trigger::Start, action),
});

/// Builds a [`Script`](crate::Script) from its name and its statements.
#[macro_export]
macro_rules! script {
    ($name:expr $(, $statement:expr)* $(,)?) => {
        $crate::Script::new($name, [$($crate::registry::Typed::at($crate::Statement::from($statement), $crate::Span::caller())),*])
    };
}
