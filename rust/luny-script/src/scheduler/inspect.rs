//! What a debugger shows. While none is open, nothing here is recorded.

use std::rc::Rc;

use luny_core::{ObjectId, Text, Value};
use luny_ir::{Site, Span, Status};
use rustc_hash::FxHashMap;
use serde_json::{Value as Json, json};

use super::{Behaviour, ScriptRunner};
use crate::state::{Debugging, Flags, Instance, Note, Routine, Run, StateView, TransitionView, Writer};

const LONGEST_TEXT: usize = 80;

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

/// The latest change of a variable. It has neither part if it came from outside the scripts.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Change {
    /// The file and line that made it.
    pub place: Option<(String, u32)>,
    /// The host of the behaviour that made it.
    pub host: Option<ObjectId>,
}

impl Change {
    fn by(writer: &Writer) -> Self {
        let Writer::Script { source, span, host } = writer else { return Self::default() };
        let (file, line, _) = source.locate(*span);
        Self { place: (*span != Span::default()).then(|| (file.to_owned(), line)), host: *host }
    }
}

impl ScriptRunner {
    /// Opens the debugger's records with a clock in nanoseconds, or closes them. The runner reads no clock itself.
    pub fn set_inspecting(&self, stopwatch: Option<fn() -> u64>) {
        self.with(|game| {
            game.profiler.set(stopwatch);
            for instance in game.instances() {
                instance.set(Flags::WATCHED | Flags::FOLLOWED, false);
                instance.rare.get().inspect(|rare| drop((rare.statuses.take(), rare.changes.take())));
            }
            game.globals.all().iter().for_each(|(_, global)| drop(global.last_change.take()));
            game.debugging.iter().for_each(Debugging::follow_none);
        });
    }

    /// Every global with its value, by name.
    pub fn globals(&self) -> Vec<(String, Value)> {
        let all = self.with(|game| game.globals.all()).unwrap_or_default();
        all.into_iter().map(|(name, global)| (name, global.value.borrow().clone())).collect()
    }

    /// Who last changed a global, while inspecting.
    pub fn last_change(&self, global: &str) -> Option<Change> {
        let global = self.with(|game| game.globals.cell(global))?;
        global.note_change(&Writer::Outside);
        global.last_change.borrow().writer.as_ref().map(Change::by)
    }

    /// The time that each script with instances has taken since the last call, while inspecting.
    pub fn script_times(&self) -> Vec<ScriptTime> {
        let (mut times, mut indexes) = (Vec::new(), FxHashMap::default());
        for group in self.with(|game| game.schedule.groups()).unwrap_or_default().iter() {
            let program = &group.program;
            let index = *indexes.entry(Rc::as_ptr(program)).or_insert_with(|| {
                let (script, nanoseconds) = (program.source.name.clone(), program.nanoseconds.take());
                times.push(ScriptTime { script, instances: 0, nanoseconds });
                times.len() - 1
            });
            times[index].instances += group.living();
        }
        times
    }
}

impl Behaviour {
    /// Every variable with its value, the script's own first.
    pub fn variables(&self) -> Vec<(String, luny_core::Value)> {
        self.instance().variables()
    }

    /// Who last changed a variable since it was first [inspected](Self::inspect). That takes a debugger.
    pub fn last_change(&self, variable: &str) -> Option<Change> {
        let instance = self.instance();
        let index = *instance.program.variables.by_name.get(variable)?;
        instance.rare().changes.borrow().get(index)?.writer.as_ref().map(Change::by)
    }

    /// Sets a variable for the debugger. During a stop, the change would otherwise count as that line's.
    pub fn edit_variable(&self, name: &str, value: Value) -> Result<(), String> {
        let (outcome, instance) = (self.set_variable(name, value), self.instance());
        if let Some(&index) = instance.program.variables.by_name.get(name)
            && let Some(change) = instance.rare().changes.borrow_mut().get_mut(index)
        {
            change.look(&self.variable(name), &Writer::Outside);
        }
        outcome
    }

    /// The locals that its tasks keep across waits, each named like `count (coroutine hurt)`. Those that are null are
    /// left out: a task that does not run has no others.
    pub fn locals(&self) -> Vec<(String, luny_core::Value)> {
        let instance = self.instance();
        let mut locals = Vec::new();
        for part in &instance.program.layout.parts {
            let lets = part.slots.iter().filter_map(|(name, slot)| Some((name.split_once("let ")?.1, slot)));
            let items = part.loop_items.iter().map(|(name, slot)| (name.as_str(), slot));
            let task = part.key.trim_start_matches("tasks of ");
            locals.extend(
                lets.chain(items)
                    .map(|(name, slot)| (format!("{name} ({task})"), instance.store.get(slot.0))),
            );
        }
        locals.retain(|(_, value)| *value != Value::Null);
        locals
    }

    /// Its routines and recent events. From the first call on, the statuses of its tasks are recorded.
    ///
    /// `{script, active, routines: [{name, family, state, file, line, scale, progress, remaining, states: [name],
    /// all_states: [{name, depth, active, part, file, line, transitions: [{target, cause, remaining, file, line}]}],
    /// tasks: [{part, depth, label, text, file, line, status, is_old}]}], notes: [{frame, file, line, text, times}]}`
    pub fn inspect(&self) -> Json {
        let inspected = self.with(|game, instance| {
            if !instance.set(Flags::WATCHED, true) {
                instance.wake();
            }
            let program = &instance.program;
            if let Some(debugging) = &game.debugging {
                instance.set(Flags::FOLLOWED, true);
                program.code.lines.is_followed.set(true);
                debugging.patch(program);
                // In the middle of a line, a change is that line's.
                if !instance.has(Flags::BUSY) || instance.rare().changes.borrow().is_empty() {
                    instance.note_changes(&Writer::Outside);
                }
            }
            let routines: Vec<Json> = game.with_run(instance, |run| program.turns.iter().map(|routine| describe(run, *routine)).collect());
            let note = |note: &Note| json!({"frame": note.frame, "file": file(instance, program.sites[note.site.0 as usize].0), "line": line(instance, program.sites[note.site.0 as usize].0), "text": note.text, "times": note.times});
            let notes: Vec<Json> = instance.rare().notes.borrow().iter().map(note).collect();
            json!({"script": program.source.name, "active": instance.has(Flags::ACTIVE), "routines": routines, "notes": notes})
        });
        inspected.unwrap_or_default()
    }
}

fn file(instance: &Instance, span: Span) -> &str {
    instance.program.source.locate(span).0
}

fn line(instance: &Instance, span: Span) -> u32 {
    instance.program.source.locate(span).1
}

fn shortened(text: &str) -> String {
    text.lines().next().unwrap_or_default().chars().take(LONGEST_TEXT).collect()
}

#[cold]
pub(super) fn describe_event(run: &Run, event: &Text, value: &Value, sender: Option<ObjectId>) -> String {
    let mut text = format!("event \"{event}\"");
    match value {
        Value::Null => {}
        // Printing the engine's values can run the game's code, and a list may be huge.
        Value::Foreign(_) => text += &format!(": {}", value.type_name()),
        Value::List(_) | Value::Map(_) if value.total_items() > LONGEST_TEXT => {
            text += &format!(": {}", value.type_name());
        }
        _ => text += &format!(": {}", run.print(value).map(|all| shortened(&all)).unwrap_or_default()),
    }
    if let Some(sender) = sender.and_then(|sender| run.engine().name(sender)) {
        text += &format!(" from {sender}");
    }
    text
}

fn describe_state(instance: &Instance, state: &StateView) -> Json {
    let program = &instance.program;
    let place = |site: Site| program.source.locate(program.sites[site.0 as usize].0);
    let transition = |transition: &TransitionView| {
        let ((word, span), (file, line, _)) = (transition.cause, place(transition.site));
        let cause = format!("{word} {}", shortened(program.source.text(span)));
        json!({
            "target": transition.target.as_str(),
            "cause": cause.trim_end(),
            "remaining": transition.remaining,
            "file": file,
            "line": line,
        })
    };
    json!({
        "name": state.name.as_str(),
        "depth": state.depth,
        "active": state.is_active,
        "part": state.tasks.map(|part| &program.layout.parts[part.0].key),
        "file": place(state.site).0,
        "line": place(state.site).1,
        "transitions": state.transitions.iter().map(transition).collect::<Vec<_>>(),
    })
}

fn describe(run: &Run, routine: Routine) -> Json {
    let (instance, code) = (run.instance, routine.code(run));
    let program = &instance.program;
    let statuses = instance.rare().statuses.borrow();
    let own = (0..).zip(&program.tasks).filter(|(_, task)| task.routine == routine);
    let tasks = own.map(|(index, task)| {
        let status = statuses.get(&index);
        let now = run.game.time.clocks.frames_begun();
        json!({
            "part": program.layout.parts[task.part.0].key,
            "depth": task.depth,
            "label": task.label,
            "text": shortened(program.source.text(task.span)),
            "file": file(instance, task.span),
            "line": line(instance, task.span),
            "status": status.map(|(status, _)| format!("{status:?}")),
            "is_old": status.is_some_and(|(status, frame)| *status != Status::Running && frame + 1 < now),
        })
    });
    let progress = routine.progress(run);
    json!({
        "name": code.name,
        "family": code.family.to_string(),
        "state": format!("{:?}", routine.state(run)),
        "file": file(instance, program.sites[code.site.0 as usize].0),
        "line": line(instance, program.sites[code.site.0 as usize].0),
        "scale": routine.scale(run),
        "progress": progress.map(|(share, _)| share),
        "remaining": progress.map(|(_, remaining)| remaining),
        "states": code.body.active_states(run).iter().map(ToString::to_string).collect::<Vec<_>>(),
        "all_states": code.body.states(run).iter().map(|state| describe_state(instance, state)).collect::<Vec<_>>(),
        "tasks": tasks.collect::<Vec<_>>(),
    })
}
