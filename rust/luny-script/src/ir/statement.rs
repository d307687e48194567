use std::sync::Arc;

use crate::link::Linker;
use crate::{Action, Actions, Span, Trigger, converts};

/// A block that adds something to the program: a handler, a variable, a timer.
///
/// It takes effect once, where the linker first meets it or a clone of it.
#[derive(Clone)]
pub struct Declaration {
    pub(crate) link: Arc<dyn Fn(&mut Linker) + Send + Sync>,
    pub(crate) span: Span,
}

located_kind!(Declaration: "a declaration");

impl Declaration {
    /// A declaration that `link` puts into effect.
    pub fn new(link: impl Fn(&mut Linker) + Send + Sync + 'static) -> Self {
        Self { link: Arc::new(link), span: Span::default() }
    }

    /// A handler.
    pub fn handler(trigger: Trigger, actions: impl Into<Actions>) -> Self {
        let actions = actions.into();
        Self::new(move |linker| {
            let steps = linker.handler(&actions);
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

/// What a script is a list of: a declaration, or an action that runs once at Awake.
#[derive(Clone)]
pub struct Statement {
    pub(crate) declaration: Declaration,
    pub(crate) span: Span,
}

located_kind!(Statement: "a handler, a declaration or an action");

converts!(Declaration => Statement, |declaration| Statement { span: declaration.span, declaration });
converts!(Action => Statement, |action| Statement {
    span: action.span,
    declaration: Declaration::handler(Trigger::Start, action),
});
