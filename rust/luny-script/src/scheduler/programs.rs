//! The program that each script has in one game.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::Arc;

use luny_ir::Severity;
use rustc_hash::FxHashMap;

use crate::compile::{Script, link};
use crate::source::Source;
use crate::state::{Game, Program};

struct Programs {
    /// By the address of the script's source, which holding the script keeps from being reused.
    by_source: RefCell<FxHashMap<usize, (Script, Rc<Program>)>>,
    length_after_sweep: Cell<usize>,
    no_script: Script,
}

impl Default for Programs {
    fn default() -> Self {
        Self { by_source: RefCell::default(), length_after_sweep: Cell::new(0), no_script: no_script() }
    }
}

pub(super) fn no_script() -> Script {
    Script::new("a behaviour with no script", [])
}

fn key(source: &Arc<Source>) -> usize {
    Arc::as_ptr(source).addr()
}

impl Programs {
    fn get(&self, script: &Script) -> Option<Rc<Program>> {
        self.by_source.borrow().get(&key(script.shared_source())).map(|(_, program)| program.latest())
    }

    fn insert(&self, script: &Script, program: Rc<Program>) {
        let replaced =
            self.by_source.borrow_mut().insert(key(script.shared_source()), (script.clone(), program));
        drop(replaced);
    }

    /// A reloaded scene builds its scripts anew, so the old ones must not pile up. Waiting until there are half as
    /// many again keeps loading linear.
    fn sweep(&self) {
        if 2 * self.by_source.borrow().len() < 3 * self.length_after_sweep.get() {
            return;
        }
        let is_unused = |script: &Script, program: &Rc<Program>| {
            let is_own = Arc::ptr_eq(&program.source, script.shared_source());
            script.holders() == 1 && (!is_own || Rc::strong_count(program) == 1)
        };
        let unused: Vec<_> = self
            .by_source
            .borrow_mut()
            .extract_if(|_, (script, program)| is_unused(script, program))
            .collect();
        self.length_after_sweep.set(self.by_source.borrow().len());
        drop(unused);
    }
}

impl Game {
    fn link(&self, script: &Script) -> Rc<Program> {
        let program = Rc::new(link(script, &self.globals, self.optimises, self.debugging.is_some()));
        self.debugging.iter().for_each(|debugging| debugging.add(&program));
        program
    }

    /// The program that a behaviour with this script runs. The first call for a script logs its diagnostics.
    pub(super) fn program(&self, script: Option<&Script>) -> Rc<Program> {
        let programs = self.globals.shared::<Programs>();
        let script = script.unwrap_or(&programs.no_script);
        programs.get(script).unwrap_or_else(|| {
            programs.sweep();
            let program = self.link(script);
            programs.insert(script, program.clone());
            self.log_diagnostics(script);
            program
        })
    }

    /// The program of each script that is still known. One may be there twice.
    pub(super) fn programs(&self) -> Vec<Rc<Program>> {
        let programs = self.globals.shared::<Programs>();
        programs.by_source.borrow().values().map(|(_, program)| program.latest()).collect()
    }

    pub(super) fn script_of(&self, program: &Program) -> Option<Script> {
        let programs = self.globals.shared::<Programs>();
        programs.by_source.borrow().get(&key(&program.source)).map(|(script, _)| script.clone())
    }

    pub(super) fn replace_script(&self, old: &Script, new: &Script) {
        let programs = self.globals.shared::<Programs>();
        let Some(running) = programs.get(old) else { return };
        if Arc::ptr_eq(&running.source, new.shared_source()) {
            return;
        }
        programs.sweep();
        if new.has_errors() {
            programs.insert(new, running);
        } else {
            // Always a new program: one that has been replaced stays so, also if its script comes back.
            let program = self.link(new);
            program.rank.set(running.rank.get());
            running.replace_with(&program);
            self.pending.has_edits.set(true);
            programs.insert(new, program);
        }
        self.log_diagnostics(new);
    }

    fn log_diagnostics(&self, script: &Script) {
        for diagnostic in script.diagnostics() {
            let (text, (file, line, _)) =
                (script.shared_source().render(diagnostic), script.locate(diagnostic.span));
            if diagnostic.severity == Severity::Error {
                tracing::error!(file, line, "{text}");
                self.engine.script_error(&text);
            } else {
                tracing::warn!(file, line, "{text}");
            }
        }
    }
}
