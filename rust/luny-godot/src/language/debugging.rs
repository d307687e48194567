//! Godot's debugger: its breakpoints and steps, and what it asks while a script is stopped.

mod evaluator;

use std::cell::{Cell, RefCell};
use std::ffi::c_void;
use std::rc::Rc;

use godot::classes::{EngineDebugger, ScriptLanguage};
use godot::init::is_editor_hint;
use godot::meta::conv::RawPtr;
use godot::prelude::*;
use luny_core::Value;
use luny_script::{Debugger, ScriptRunner, StackFrame};

use crate::engine::handles::{self, string, string_name};
use crate::engine::raw;
use crate::engine::values::to_variant;
use crate::runtime::Runtime;
use crate::script::LANGUAGE;
use crate::script::exported::integer;

struct Stop {
    stack: Vec<StackFrame>,
    reason: String,
    /// Whether Godot has asked for the variables since it last asked for an instance.
    has_variables: Cell<bool>,
}

thread_local! {
    /// Godot asks on any thread that prints an error, also while that ends.
    static STOP: RefCell<Option<Rc<Stop>>> = const { RefCell::new(None) };
}

fn current() -> Option<Rc<Stop>> {
    STOP.try_with(|stop| stop.borrow().clone()).ok()?
}

/// Gives the runner Godot's debugger, if the game has one.
pub(crate) fn attach(runner: &ScriptRunner) {
    if EngineDebugger::singleton().is_active() && !is_editor_hint() {
        runner.set_debugger(Rc::new(GodotDebugger(EngineDebugger::singleton())));
    }
}

struct GodotDebugger(Gd<EngineDebugger>);

impl GodotDebugger {
    fn hold(&self, stack: Vec<StackFrame>, error: Option<&str>, first: &dyn Fn()) {
        let reason = error.unwrap_or("Breakpoint").to_owned();
        STOP.set(Some(Rc::new(Stop { stack, reason, has_variables: Cell::new(false) })));
        first();
        let language = LANGUAGE.get().and_then(|language| handles::get::<ScriptLanguage>(language.object));
        if let Some((language, runtime)) = language.zip(Runtime::current()) {
            // The remote inspector and the Evaluator can change anything meanwhile.
            runtime.engine.closed(|| {
                let mut debugger = self.0.clone();
                let stop = debugger.script_debug_ex(&language);
                stop.can_continue(error.is_none()).is_error_breakpoint(error.is_some()).done();
            });
        }
        evaluator::release();
        STOP.take();
    }
}

// The counting is GDScript's, so that a step leads from one language into the other.
impl Debugger for GodotDebugger {
    fn is_breakpoint(&self, file: &str, line: u32) -> bool {
        self.0.is_breakpoint(line as i32, &string_name(file))
    }

    fn skips_breakpoints(&self) -> bool {
        self.0.is_skipping_breakpoints()
    }

    fn awaits_line(&self) -> bool {
        self.0.get_lines_left() > 0 && self.0.get_depth() < 0
    }

    fn count_line(&self) -> bool {
        let left = self.0.get_lines_left();
        let counts = left > 0 && self.0.get_depth() <= 0;
        if counts {
            self.0.clone().set_lines_left(left - 1);
        }
        counts && left == 1
    }

    fn count_calls(&self, calls: i32) {
        let depth = self.0.get_depth();
        if self.0.get_lines_left() > 0 && depth >= 0 {
            self.0.clone().set_depth((depth + calls).max(-1));
        }
    }

    fn stop(&self, stack: Vec<StackFrame>) {
        self.hold(stack, None, &|| {});
    }

    fn stop_at_error(&self, stack: Vec<StackFrame>, message: &str, print: &dyn Fn()) {
        self.hold(stack, Some(message), print);
    }
}

#[derive(Default)]
pub(super) struct Frame {
    pub file: GString,
    pub line: i32,
    pub function: GString,
}

impl Frame {
    fn of(frame: &StackFrame) -> Self {
        Self { file: string(&frame.file), line: frame.line as i32, function: string(&frame.name) }
    }
}

fn at_level<T>(level: i32, read: impl FnOnce(&Stop, &StackFrame) -> T) -> Option<T> {
    let stop = current()?;
    Some(read(&stop, stop.stack.get(usize::try_from(level).ok()?)?))
}

pub(super) fn error() -> GString {
    current().map(|stop| string(&stop.reason)).unwrap_or_default()
}

pub(super) fn stack() -> Vec<Frame> {
    current().map(|stop| stop.stack.iter().map(Frame::of).collect()).unwrap_or_default()
}

pub(super) fn frame(level: i32) -> Frame {
    at_level(level, |_, frame| Frame::of(frame)).unwrap_or_default()
}

pub(super) fn stack_info() -> Array<AnyDictionary> {
    let info = |frame: Frame| {
        let info: VarDictionary =
            vdict! { "file" => &frame.file, "func" => &frame.function, "line" => frame.line };
        info.upcast_any_dictionary()
    };
    stack().into_iter().map(info).collect()
}

fn listed(key: &str, all: impl Iterator<Item = (GString, Variant)>) -> AnyDictionary {
    let (names, values): (PackedStringArray, VarArray) = all.unzip();
    let listed: VarDictionary = vdict! { key => &names, "values" => &values };
    listed.upcast_any_dictionary()
}

/// Variables as GDScript has them.
fn shown<'a>(all: &'a [(String, Value)], integers: &'a [String]) -> impl Iterator<Item = (GString, Variant)> {
    all.iter().map(|(name, value)| {
        let value = to_variant(value);
        (string(name), if integers.contains(name) { integer(value) } else { value })
    })
}

/// The Evaluator asks for no variables, and expects them of the node. A `LunyBehaviour`'s host has none, and some
/// names are the node's own, so it gets them behind the locals.
pub(super) fn locals(level: i32) -> AnyDictionary {
    let locals = at_level(level, |stop, frame| {
        let is_for_evaluator = evaluator::is_lent() && !stop.has_variables.get();
        listed(
            "locals",
            shown(&frame.locals, &[])
                .chain(shown(&frame.variables, &frame.integers).filter(|_| is_for_evaluator)),
        )
    });
    locals.unwrap_or_else(super::nothing)
}

pub(super) fn members(level: i32) -> AnyDictionary {
    let members = at_level(level, |stop, frame| {
        stop.has_variables.set(true);
        listed("members", shown(&frame.variables, &frame.integers))
    });
    members.unwrap_or_else(super::nothing)
}

pub(super) fn globals() -> AnyDictionary {
    let runtime = current().and_then(|_| Runtime::current());
    listed("globals", shown(&runtime.map(|runtime| runtime.runner.globals()).unwrap_or_default(), &[]))
}

pub(super) fn instance(level: i32) -> RawPtr<*mut c_void> {
    let instance = at_level(level, |stop, frame| {
        stop.has_variables.set(false);
        evaluator::lend(frame.host)
    });
    instance.unwrap_or_else(raw::no_instance)
}
