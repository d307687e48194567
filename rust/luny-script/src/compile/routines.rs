//! Links timers, coroutines, machines and trees, which can be named before they are declared.

use luny_core::suggest;
use luny_ir::Span;
use rustc_hash::FxHashMap;

use super::{Linker, Name};
use crate::state::{
    Clock, ClockFields, Control, Family, Routine, RoutineBody, RoutineCode, RoutineState, Steps, TaskInfo,
    Unit,
};

#[derive(Default)]
pub(super) struct Drafts {
    pub all: Vec<RoutineCode>,
    by_key: FxHashMap<String, Routine>,
    mentions: Vec<(Routine, Span)>,
    declared: u32,
    declared_at: FxHashMap<u32, Span>,
    pub tasks: Vec<TaskInfo>,
    /// The routine whose tasks are being linked, and how deep the current one is.
    pub owner: Option<(Routine, u32)>,
}

impl Linker<'_> {
    fn draft(&mut self, routine: Routine) -> &mut RoutineCode {
        &mut self.routines.all[routine.0 as usize]
    }

    /// The routine of that name, which must be declared somewhere in the script. Timers, coroutines and trees
    /// share their names.
    pub fn routine(&mut self, family: Family, name: &Name) -> Routine {
        let key = format!("{} {name}", family.namespace());
        let routine = self.routines.by_key.get(&key).copied().unwrap_or_else(|| {
            let (state, scale) = self.in_part(&key, |linker, _| {
                (linker.choice("state", RoutineState::COUNT), linker.field("scale"))
            });
            self.layout.first_words[scale.0 as usize] = 1.0_f64.to_bits();
            let code = RoutineCode::new(
                name.as_str(),
                key.clone(),
                family,
                [state, scale, self.scratch_field()],
                self.site(),
            );
            let routine = Routine(self.routines.all.len() as u32);
            self.routines.all.push(code);
            self.routines.by_key.insert(key, routine);
            routine
        });
        self.routines.mentions.push((routine, self.located(name.span())));
        routine
    }

    /// Declares a routine. Before linking ends it must be given a body with [`set_body`](Self::set_body).
    pub fn declare_routine(&mut self, family: Family, name: &Name) -> Routine {
        let routine = self.routine(family, name);
        self.routines.declared += 1;
        let (turn, site) = (self.routines.declared, self.at(name.span(), Self::site));
        let draft = self.draft(routine);
        if draft.turn != 0 {
            let message =
                format!("there is already a {} named \"{name}\"; each needs its own name", draft.family);
            let first = self.routines.declared_at[&routine.0];
            self.defined_twice(name.span(), first, message);
            return routine;
        }
        (draft.family, draft.turn, draft.site) = (family, turn, site);
        self.routines.declared_at.insert(routine.0, self.located(name.span()));
        match family {
            Family::Machine => self.outline.machines.push(name.to_string()),
            Family::Test => self.outline.tests.push(name.to_string()),
            Family::Slice => {}
            _ => self.outline.routines.push(name.to_string()),
        }
        routine
    }

    /// Gives a routine what it does.
    pub fn set_body(&mut self, routine: Routine, body: impl RoutineBody) {
        self.draft(routine).body = Box::new(body);
    }

    /// Keeps a routine from starting by itself.
    pub fn set_manual(&mut self, routine: Routine) {
        self.draft(routine).is_manual = true;
    }

    /// Keeps a routine going in a paused game.
    pub fn set_while_paused(&mut self, routine: Routine) {
        self.draft(routine).runs_while_paused = true;
    }

    /// Has a routine ignore the game's time scale.
    pub fn set_real_time(&mut self, routine: Routine) {
        self.draft(routine).is_real_time = true;
        self.globals.needs_real_time.set(true);
    }

    /// Adds a handler for what a control did: `Start` stands for `Started`, and so on.
    pub fn on_control(&mut self, routine: Routine, control: Control, steps: Steps) {
        let callback = self.draft(routine).announcements[control as usize].unwrap_or_else(|| self.callback());
        self.draft(routine).announcements[control as usize] = Some(callback);
        self.on_callback(callback, steps);
    }

    /// Tells the editor the name of a state.
    pub fn name_state(&mut self, name: &Name) {
        self.outline.states.push(name.to_string());
    }

    /// Links something whose fields are saved with `routine`.
    pub fn in_routine<T>(&mut self, routine: Routine, link: impl FnOnce(&mut Self) -> T) -> T {
        let key = self.draft(routine).key.clone();
        self.in_part(&key, |linker, _| link(linker))
    }

    /// A routine's own clock for `unit`, which runs at its time scale and only while it does.
    pub fn clock(&mut self, routine: Routine, unit: Unit) -> Clock {
        let fields = self.draft(routine).clocks[unit as usize].unwrap_or_else(|| {
            self.in_routine(routine, |linker| ClockFields {
                base: linker.field(&format!("{unit} before")),
                mark: linker.field(&format!("{unit} since")),
            })
        });
        self.draft(routine).clocks[unit as usize] = Some(fields);
        Clock { routine, unit, fields }
    }

    pub(super) fn check_routines(&mut self) {
        const MOST_SUGGESTIONS: usize = 20;
        let mentions = std::mem::take(&mut self.routines.mentions);
        let unknown: Vec<_> =
            mentions.into_iter().filter(|(routine, _)| self.draft(*routine).turn == 0).collect();
        for (index, (routine, span)) in unknown.into_iter().enumerate() {
            let RoutineCode { name, family, .. } = &self.routines.all[routine.0 as usize];
            let known =
                if *family == Family::Machine { &self.outline.machines } else { &self.outline.routines };
            let hint = if index < MOST_SUGGESTIONS { suggest::hint(name, known) } else { String::new() };
            let hint =
                if hint.is_empty() { format!("; declare it like {}", family.form(name)) } else { hint };
            let (name, message) = (name.clone(), format!("this script has no {family} \"{name}\"{hint}"));
            self.unknown_name(span, &name, message);
        }
    }
}
