//! What a debugger shows. While none is open, nothing here is recorded.

use std::rc::Rc;

use serde_json::{Value as Json, json};

use super::{Behaviour, Flags, Game, Instance, ScriptRunner};
use crate::{Routine, Run, Site, Span, Status};

const MOST_NOTES: usize = 32;
const LONGEST_TEXT: usize = 80;

pub(crate) struct Note {
    frame: f64,
    site: Site,
    text: String,
    /// How often it has happened in a row, so that a fast timer does not push out the rest.
    times: u32,
}

/// The time that one script's instances took in the phases.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ScriptTime {
    /// The script's name.
    pub script: String,
    /// How many instances are awake.
    pub instances: usize,
    /// The time since it was last asked for.
    pub nanoseconds: u64,
}

impl Game {
    #[inline]
    pub fn note(&self, instance: &Instance, site: Site, text: impl FnOnce() -> String) {
        if self.stopwatch.get().is_some() {
            self.record_note(instance, site, text());
        }
    }

    #[cold]
    fn record_note(&self, instance: &Instance, site: Site, text: String) {
        let mut notes = instance.rare().notes.borrow_mut();
        let repeated = notes.pop_back_if(|last| last.site == site && last.text == text);
        let times = repeated.map_or(1, |last| last.times.saturating_add(1));
        (notes.len() == MOST_NOTES).then(|| notes.pop_front());
        notes.push_back(Note { frame: self.clocks.count(crate::Unit::Frames), site, text, times });
    }
}

impl Instance {
    /// `None` is an interruption, which leaves the status of a task that had ended.
    #[cold]
    pub fn record_status(&self, task: u32, status: Option<Status>) {
        let mut statuses = self.rare().statuses.borrow_mut();
        match status {
            Some(status) => drop(statuses.insert(task, status)),
            None => statuses.retain(|other, status| *other != task || *status != Status::Running),
        }
    }
}

impl ScriptRunner {
    /// Opens the debugger's records with a clock in nanoseconds, or closes them. The runner reads no clock itself.
    pub fn set_inspecting(&self, stopwatch: Option<fn() -> u64>) {
        self.with(|game| {
            game.stopwatch.set(stopwatch);
            game.instances().iter().for_each(|instance| _ = instance.set(Flags::WATCHED, false));
        });
    }

    /// The time that each script with instances has taken since the last call, while inspecting.
    pub fn script_times(&self) -> Vec<ScriptTime> {
        let mut times: Vec<(usize, ScriptTime)> = Vec::new();
        for group in self.with(Game::groups).unwrap_or_default().iter() {
            let (program, identity) = (&group.program, Rc::as_ptr(&group.program).addr());
            match times.iter_mut().find(|(other, _)| *other == identity) {
                Some((_, time)) => time.instances += group.living(),
                None => {
                    let (script, nanoseconds) =
                        (program.script.name().to_owned(), program.nanoseconds.take());
                    times.push((identity, ScriptTime { script, instances: group.living(), nanoseconds }));
                }
            }
        }
        times.into_iter().map(|(_, time)| time).collect()
    }
}

impl Behaviour {
    /// Every variable with its value, the script's own first.
    pub fn variables(&self) -> Vec<(String, luny_core::Value)> {
        self.instance().variables()
    }

    /// Its routines and recent events. From the first call on, the statuses of its tasks are recorded.
    ///
    /// `{script, active, routines: [{name, family, state, line, scale, progress, remaining, states: [name],
    /// tasks: [{part, depth, label, text, line, status}]}], notes: [{frame, line, text, times}]}`
    pub fn inspect(&self) -> Json {
        let inspected = self.with(|game, instance| {
            if !instance.set(Flags::WATCHED, true) {
                instance.wake();
            }
            let program = &instance.program;
            let routines: Vec<Json> = game.with_run(instance, |run| program.turns.iter().map(|routine| describe(run, *routine)).collect());
            let note = |note: &Note| json!({"frame": note.frame, "line": line(instance, program.sites[note.site.0 as usize].0), "text": note.text, "times": note.times});
            let notes: Vec<Json> = instance.rare().notes.borrow().iter().map(note).collect();
            json!({"script": program.script.name(), "active": instance.has(Flags::ACTIVE), "routines": routines, "notes": notes})
        });
        inspected.unwrap_or_default()
    }
}

fn line(instance: &Instance, span: Span) -> u32 {
    instance.program.script.locate(span).1
}

fn describe(run: &Run, routine: Routine) -> Json {
    let (instance, code) = (run.instance, routine.code(run));
    let program = &instance.program;
    let statuses = instance.rare().statuses.borrow();
    let own = (0..).zip(&program.tasks).filter(|(_, task)| task.routine == routine);
    let tasks = own.map(|(index, task)| {
        let text =
            program.script.source().get(task.span.start as usize..task.span.end as usize).unwrap_or_default();
        json!({
            "part": program.layout.parts[task.part.0].key,
            "depth": task.depth,
            "label": task.label,
            "text": text.lines().next().unwrap_or_default().chars().take(LONGEST_TEXT).collect::<String>(),
            "line": line(instance, task.span),
            "status": statuses.get(&index).map(|status| format!("{status:?}")),
        })
    });
    let progress = routine.progress(run);
    json!({
        "name": code.name,
        "family": code.family.to_string(),
        "state": format!("{:?}", routine.state(run)),
        "line": line(instance, program.sites[code.site.0 as usize].0),
        "scale": routine.scale(run),
        "progress": progress.map(|(share, _)| share),
        "remaining": progress.map(|(_, remaining)| remaining),
        "states": code.body.active_states(run).iter().map(ToString::to_string).collect::<Vec<_>>(),
        "tasks": tasks.collect::<Vec<_>>(),
    })
}
