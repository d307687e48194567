//! Links a whole script.

use std::cell::{Cell, RefCell};

use super::{Linker, Script, points, rows};
use crate::state::{Family, Globals, Program, Routine};

/// Links a script for the game that has these globals.
pub(crate) fn link(script: &Script, globals: &Globals, optimises: bool, is_debugged: bool) -> Program {
    let mut linker = Linker::new(globals, script.is_text());
    linker.optimises = optimises;
    linker.builder.keeps_code = true;
    linker.builder.is_debugged = is_debugged;
    linker.builder.code.specialises = optimises;
    linker.link_all(script.statements());

    let Linker { builder, handlers, mut layout, variables, routines: drafts, sites, deepest, .. } = linker;
    let mut routines = drafts.all;
    let mut turns: Vec<Routine> = (0..routines.len() as u32).map(Routine).collect();
    turns.sort_by_key(|routine| {
        let code = &routines[routine.0 as usize];
        (if code.family == Family::Slice { Family::Timer } else { code.family }, code.turn)
    });
    for (turn, routine) in turns.iter().enumerate() {
        routines[routine.0 as usize].turn = turn as u32;
    }
    let mut code = builder.finish();
    if is_debugged {
        points::name_functions(&mut code);
        rows::find_rows(&mut code.lines, script.shared_source());
        code.prepare_for_debugger();
    }
    Program {
        source: script.shared_source().clone(),
        code,
        handlers: handlers.all,
        wake_times: (!routines.is_empty()).then(|| [(); 3].map(|()| layout.field(0.0))),
        layout,
        variables,
        routines,
        turns,
        tasks: drafts.tasks,
        sites: sites.all.into_iter().map(|span| (span, Default::default())).collect(),
        depth: deepest,
        uses_host: script.shared_source().outline.uses_host(),
        rank: Cell::new(None),
        bindings: RefCell::default(),
        runaways: Default::default(),
        has_flooded: Cell::new(false),
        succession: RefCell::default(),
        nanoseconds: Cell::new(0),
        pool: Default::default(),
    }
}
