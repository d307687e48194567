//! Logging and assertions.

use luny_core::{Text, Value};
use luny_script::{Action, Expr, Fault, Optional, Values, blocks, namespace};

namespace! {
    "Debug":
    /// Logging and assertions.
    Debug => "Debug.Log(\"hello\")";
}

blocks! {
    "Debug": impl DebugBlocks for Debug {
        /// Prints the values as one line, with spaces between them.
        "Log" fn log(&self, values: Values) -> Action { logged(values, |line| tracing::info!("{line}")) }
        /// Prints them as a warning, every time it runs.
        "Warn" fn warn(&self, values: Values) -> Action { logged(values, |line| tracing::warn!("{line}")) }
        /// Prints them as an error, every time it runs. The handler goes on.
        "Error" fn error(&self, values: Values) -> Action { logged(values, |line| tracing::error!("{line}")) }
        /// Unless the condition holds, reports a script error with the reason and ends the handler.
        "Assert" fn assert(&self, condition: Expr, reason: Optional) -> Action {
            let fail = Action::of([reason.or_null()], |run, reason: Value| {
                Err(Fault::new(match reason {
                    Value::Null => "assertion failed".to_owned(),
                    reason => format!("assertion failed: {}", run.print(&reason)?),
                }))
            });
            Action::branch(condition, (), fail)
        }
    }
}

fn logged(values: Values, log: fn(&str)) -> Action {
    let spaced: Vec<Expr> = values.0.into_iter().flat_map(|value| [" ".into(), value]).skip(1).collect();
    Action::of([Expr::text(spaced)], move |_, line: Text| {
        log(&line);
        Ok(())
    })
}
