//! What goes wrong at run time, and how it is reported once for each place.

use std::any::Any;
use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind};

use luny_core::Value;
use luny_core::engine::EngineError;

use crate::{Run, Severity, limits};

/// The result of a block.
pub type Outcome<T = ()> = Result<T, Fault>;

/// Why a block did not do its work. The block's closure returns it, and Luny adds file, line and node.
#[derive(Debug)]
pub struct Fault(pub(crate) Option<Box<(Severity, String)>>);

impl Fault {
    /// Ends the handler run without a further message.
    pub const REPORTED: Self = Self(None);

    /// An error, which ends the handler run. The message starts in lower case and has no full stop.
    #[cold]
    pub fn new(message: impl Into<String>) -> Self {
        Self(Some(Box::new((Severity::Error, message.into()))))
    }

    /// A warning. The block does nothing or gives null, and the handler goes on.
    #[cold]
    pub fn warning(message: impl Into<String>) -> Self {
        Self(Some(Box::new((Severity::Warning, message.into()))))
    }

    /// The error for a value of the wrong type. `wanted` has its article: "a number".
    #[cold]
    pub fn expected(wanted: &str, found: &Value) -> Self {
        let is_name_for_object = wanted.starts_with("an object") && matches!(found, Value::Text(_));
        let advice = match is_name_for_object {
            true => {
                "; `Get.Child` finds a node by name, `Get.First` by group, and a collision's group goes in `.With`"
            }
            false => "",
        };
        Self::new(format!("expected {wanted}, but got {}{advice}", found.type_name()))
    }

    #[cold]
    fn of_panic(payload: &(dyn Any + Send)) -> Self {
        let owned = payload.downcast_ref::<String>().map(String::as_str);
        Self::new(format!(
            "panicked: {}",
            owned.or(payload.downcast_ref::<&str>().copied()).unwrap_or("no message")
        ))
    }
}

impl From<EngineError> for Fault {
    fn from(error: EngineError) -> Self {
        Self::new(error.to_string())
    }
}

/// A place in a script that messages can point at.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Site(pub(crate) u32);

impl Site {
    /// The script as a whole.
    pub(crate) const SCRIPT: Self = Self(0);
}

impl Run<'_> {
    /// Runs `work` and reports its fault at `site`, unless that place has been reported before.
    /// The error is whether the handler may go on, which it does after a warning.
    #[inline(always)]
    pub fn guard<T>(&self, site: Site, work: impl FnOnce() -> Outcome<T>) -> Result<T, bool> {
        work().map_err(|fault| self.report(site, fault))
    }

    /// Runs `work`, and for a panic in it reports that and gives `failure`. The result passes through memory, so
    /// it should be one number.
    #[inline(always)]
    pub(crate) fn contain<T>(&self, site: Site, failure: T, work: impl FnOnce() -> T) -> T {
        // The runner is inside `panics::catch` already, and its bookkeeping would cost time here.
        catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
            self.report(site, Fault::of_panic(&*panic));
            failure
        })
    }

    /// Reports `fault` at `site`, unless that place has been reported before. Returns whether it is a warning.
    #[cold]
    #[inline(never)]
    pub fn report(&self, site: Site, fault: Fault) -> bool {
        let Some(fault) = fault.0 else { return false };
        let (severity, message) = *fault;
        let program = &self.instance.program;
        let (span, reported) = &program.sites[site.0 as usize];
        if !reported[severity as usize].replace(true) {
            let engine = self.engine();
            let node = self.host().unwrap_or(self.instance.node);
            let node =
                engine.path(node).or_else(|| engine.name(node)).unwrap_or_else(|| "a freed node".to_owned());
            let (file, line, column) = program.script.locate(*span);
            let text = format!("{file}:{line}:{column}: {message} (in {node})");
            if severity == Severity::Error {
                tracing::error!(file, line, "{text}");
                engine.script_error(&text);
            } else {
                tracing::warn!(file, line, "{text}");
            }
        }
        severity == Severity::Warning
    }

    /// `Loop.Break()`: return this from a block to leave the innermost loop.
    pub fn break_loop(&self) -> Fault {
        self.game.is_breaking.set(true);
        Fault::REPORTED
    }
}

/// Runs the rounds of one loop within the limits. Each use of a loop block has its own.
#[derive(Default)]
pub struct Rounds {
    /// The frame in which this loop last ran away, plus one.
    ran_away_in: Cell<u64>,
}

impl Rounds {
    /// After a loop has run away, the other instances get this many rounds of it for the rest of the frame.
    /// Otherwise ten thousand of them would hold the game up for minutes.
    const AFTER_RUNAWAY: u32 = 32;

    /// Calls `round` with 0, 1, 2… until it returns false, fails, or a block in it breaks out.
    #[inline]
    pub fn run(&self, run: &Run, mut round: impl FnMut(u32) -> Outcome<bool>) -> Outcome {
        let budget = &run.game.budget;
        let frame = run.game.clocks.frames_begun() + 1;
        let most = if self.ran_away_in.get() == frame { Self::AFTER_RUNAWAY } else { u32::MAX };
        for index in 0.. {
            match round(index) {
                Ok(true) => {}
                Ok(false) => break,
                Err(_) if run.game.is_breaking.take() => break,
                Err(fault) => {
                    if budget.rounds.get() > limits::LOOP_ROUNDS {
                        self.ran_away_in.set(frame);
                    }
                    return Err(fault);
                }
            }
            budget.rounds.set(budget.rounds.get() + 1);
            if budget.rounds.get() > limits::LOOP_ROUNDS || index >= most {
                self.ran_away_in.set(frame);
                run.game.needs_attention.set(true);
                return Err(Fault::new(
                    "this loop was cut off at the limit of 1,000,000 rounds in one handler run",
                ));
            }
            run.game.spend(1).inspect_err(|_| self.ran_away_in.set(frame))?;
        }
        Ok(())
    }
}
