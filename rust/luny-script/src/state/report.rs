//! Reports a fault once for each place.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};

use luny_core::Value;
use luny_ir::{Fault, Outcome, Register, Severity, Site};

use super::Run;

#[cold]
fn panicked(payload: &(dyn Any + Send)) -> Fault {
    let owned = payload.downcast_ref::<String>().map(String::as_str);
    Fault::new(format!(
        "panicked: {}",
        owned.or(payload.downcast_ref::<&str>().copied()).unwrap_or("no message")
    ))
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
        self.contain_at(move || site, failure, work)
    }

    /// Like [`contain`](Self::contain), where the site has to be looked up.
    #[inline(always)]
    pub(crate) fn contain_at<T>(
        &self,
        site: impl FnOnce() -> Site,
        failure: T,
        work: impl FnOnce() -> T,
    ) -> T {
        // The runner is inside `panics::catch` already, and its bookkeeping would cost time here.
        catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
            self.report(site(), panicked(&*panic));
            failure
        })
    }

    /// Reports `fault` at `site`, unless that place has been reported before. Returns whether it is a warning.
    #[cold]
    #[inline(never)]
    pub fn report(&self, site: Site, fault: Fault) -> bool {
        let Some((severity, message)) = fault.into_message() else { return false };
        let program = &self.instance.program;
        let (span, reported) = &program.sites[site.0 as usize];
        if !reported[severity as usize].replace(true) {
            let engine = self.engine();
            let node = self.host().unwrap_or(self.instance.node);
            let node =
                engine.path(node).or_else(|| engine.name(node)).unwrap_or_else(|| "a freed node".to_owned());
            let (file, line, column) = program.source.locate(*span);
            let text = format!("{file}:{line}:{column}: {message} (in {node})");
            if severity == Severity::Error {
                self.stop_at_error(site, &message, &|| tracing::error!(file, line, "{text}"));
                engine.script_error(&text);
            } else {
                tracing::warn!(file, line, "{text}");
            }
        }
        severity == Severity::Warning
    }

    /// Like [`report`](Self::report), for a value. After a warning that is null.
    #[cold]
    #[inline(never)]
    pub(crate) fn report_for(&self, result: Register, site: Site, fault: Fault) -> bool {
        let goes_on = self.report(site, fault);
        if goes_on {
            self.write(result, Value::Null);
        }
        goes_on
    }
}
