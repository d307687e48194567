use std::cell::{Cell, RefCell};
use std::rc::Rc;

use luny_core::input::Beat;

use super::{Handler, Handlers, Kernel, Layout, Linker, Variables};
use crate::routine::{RoutineCode, TaskInfo};
use crate::runner::{Binding, Globals, Stock};
use crate::{Family, Field, Need, Routine, Script, Span, Sweep};

/// A script linked for one game. All its instances share it.
pub(crate) struct Program {
    pub script: Script,
    pub handlers: Handlers,
    pub layout: Layout,
    pub variables: Variables,
    pub routines: Vec<RoutineCode>,
    /// The routines in the order in which a phase advances them.
    pub turns: Vec<Routine>,
    pub tasks: Vec<TaskInfo>,
    /// For each unit, the earliest time for which the instance is in the queue of sleepers, or zero.
    pub wake_times: Option<[Field; 3]>,
    /// Each place, and whether an error and a warning have been reported there.
    pub sites: Vec<(Span, [Cell<bool>; 2])>,
    /// How many blocks deep a handler goes, as a measure of the stack it takes.
    pub depth: u32,
    /// Its place among the scripts, from when it first awoke.
    pub rank: Cell<Option<u32>>,
    pub bindings: RefCell<Vec<Binding>>,
    /// The frame in which an event chain or a nest of spawns last ran away in it, plus one.
    pub ran_away_in: Cell<u64>,
    /// Whether it has ever hit the limit on spawns.
    pub has_flooded: Cell<bool>,
    /// What a live edit replaced it with.
    pub successor: RefCell<Option<Rc<Program>>>,
    pub nanoseconds: Cell<u64>,
    pub stock: Stock,
    /// By beat: what does all of a phase's handlers for many instances in one go.
    pub sweeps: [Option<Rc<dyn Sweep>>; 2],
    pub uses_transform: bool,
}

/// The sweep of a phase's only block, where that has one.
fn lone_sweep(handlers: &[Handler]) -> Option<Rc<dyn Sweep>> {
    match handlers {
        [only] if only.steps.written.is_some() => only.steps.sweep(),
        _ => None,
    }
}

impl Program {
    pub fn link(script: &Script, globals: &Globals, optimises: bool) -> Self {
        let mut linker = Linker::new(globals, script.is_text());
        linker.optimises = optimises;
        linker.link_all(script.statements());
        let Linker { handlers, mut layout, variables, routines: drafts, sites, deepest, outline, .. } =
            linker;
        let mut routines = drafts.all;
        let mut turns: Vec<Routine> = (0..routines.len() as u32).map(Routine).collect();
        turns.sort_by_key(|routine| {
            let code = &routines[routine.0 as usize];
            (if code.family == Family::Slice { Family::Timer } else { code.family }, code.turn)
        });
        for (turn, routine) in turns.iter().enumerate() {
            routines[routine.0 as usize].turn = turn as u32;
        }
        let mut sites: Vec<_> = sites.into_iter().collect();
        sites.sort_by_key(|(_, site)| site.0);
        let sweep = |beat: Beat, phase: &[Handler]| {
            // A due instance also runs its input handlers.
            let hears_input = beat == Beat::Frame && !handlers.input.is_empty();
            let turns: Vec<_> =
                turns.iter().filter(|_| !hears_input).map(|turn| &routines[turn.0 as usize]).collect();
            lone_sweep(phase)
                .or_else(|| Some(Rc::new(Kernel::compile(phase, &turns, beat, &variables, globals)?)))
        };
        let sweeps = [(Beat::Frame, &handlers.update), (Beat::Step, &handlers.heartbeat)]
            .map(|(beat, phase)| optimises.then(|| sweep(beat, phase)).flatten());
        Self {
            script: script.clone(),
            sweeps,
            uses_transform: outline.needs.iter().any(|(need, _)| *need == Need::Transform),
            handlers,
            wake_times: (!routines.is_empty()).then(|| [(); 3].map(|()| layout.word(0.0))),
            layout,
            variables,
            routines,
            turns,
            tasks: drafts.tasks,
            sites: sites.into_iter().map(|(span, _)| (span, Default::default())).collect(),
            depth: deepest,
            rank: Cell::new(None),
            bindings: RefCell::default(),
            ran_away_in: Cell::new(0),
            has_flooded: Cell::new(false),
            successor: RefCell::new(None),
            nanoseconds: Cell::new(0),
            stock: Stock::default(),
        }
    }

    /// The program that instances of this one should run now.
    pub fn latest(self: &Rc<Self>) -> Rc<Self> {
        std::iter::successors(Some(self.clone()), |program| program.successor.borrow().clone())
            .last()
            .unwrap_or_else(|| self.clone())
    }

    pub fn find_routine(&self, family: Family, name: &str) -> Result<Routine, String> {
        let related = || {
            self.routines.iter().enumerate().filter(|(_, code)| code.family.namespace() == family.namespace())
        };
        related().find(|(_, code)| code.name == name).map(|(index, _)| Routine(index as u32)).ok_or_else(
            || {
                let hint = luny_core::suggest::hint(name, related().map(|(_, code)| &code.name));
                format!("{} has no {family} \"{name}\"{hint}", self.script.name())
            },
        )
    }
}
