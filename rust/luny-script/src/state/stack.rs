//! The call stack, as a debugger shows it.

use std::cell::Cell;
use std::rc::Rc;

use luny_core::Value;
use luny_ir::{Instruction, Register, Site, Span};
use rustc_hash::FxHashMap;

use super::debugging::{Debugging, StackFrame};
use super::{Activation, Code, Instance, Packed, PlainCall, Run};

/// A function that is under way.
struct Level {
    instance: Rc<Instance>,
    function: Option<usize>,
    point: Option<usize>,
    /// Where its temporaries start among those spilled, if it has been entered again.
    spilled_at: Option<usize>,
}

impl Debugging {
    /// The innermost call is first. `fault` is the place of an error in `run`.
    pub fn stack(&self, run: &Run, fault: Option<Site>) -> Vec<StackFrame> {
        let mut levels = self.levels(run, fault);
        find_spills(&mut levels);
        let (mut frames, mut piece_of) = (Vec::new(), None);
        for (index, level) in levels.iter().enumerate() {
            let program = &level.instance.program;
            let span = fault.filter(|site| index == 0 && *site != Site::SCRIPT);
            let span = span.map(|site| program.sites[site.0 as usize].0);
            if level.point.is_none() && (index > 0 || fault.is_none()) {
                continue;
            }
            if piece_of != Some(Rc::as_ptr(&level.instance)) {
                level.describe(span, &mut frames);
            }
            let is_piece = level.function.is_some_and(|at| program.code.lines.functions[at].is_piece);
            piece_of = is_piece.then_some(Rc::as_ptr(&level.instance));
        }
        if let Some(innermost) = frames.first_mut() {
            let scope = run.scope();
            let value = scope.event.and(scope.arguments.first());
            innermost.locals.extend(value.map(|value| ("Event.Value".to_owned(), value.clone())));
            innermost.locals.extend(scope.other.map(|other| ("Other".to_owned(), Value::Object(other))));
        }
        frames
    }

    fn levels(&self, run: &Run, fault: Option<Site>) -> Vec<Level> {
        let activations = self.activations.borrow();
        let mut traced = activations.iter().rev().peekable();
        let innermost = run.game.budget.calls.get();
        let is_traced = traced
            .peek()
            .is_some_and(|last| last.depth == innermost && Rc::ptr_eq(&last.instance, run.instance));
        let mut levels: Vec<Level> =
            fault.filter(|_| !is_traced).map(|site| failed(run, site)).into_iter().collect();
        for depth in (0..=innermost).rev() {
            let call = self.plain_calls.get(depth as usize).map(Cell::get);
            if let Some(call) = call.filter(|call| depth < innermost && call.instance != 0) {
                // The plain interpreter records only calls of functions, so what lies beyond another way in is unknown.
                let Some(caller) = levels.last().and_then(|inner| caller_of(inner, call)) else { break };
                levels.push(caller);
            }
            while let Some(Activation { instance, at, point, .. }) = traced.next_if(|it| it.depth >= depth) {
                let function = Some(instance.program.code.lines.function_at(*at));
                levels.push(Level { instance: instance.clone(), function, point: *point, spilled_at: None });
            }
        }
        levels
    }
}

/// The level that makes `call`, if that is a call of `inner`.
fn caller_of(inner: &Level, PlainCall { instance, at }: PlainCall) -> Option<Level> {
    let code = &inner.instance.program.code;
    let is_its_call = Rc::as_ptr(&inner.instance).addr() == instance && inner.function == callee(code, at);
    is_its_call.then(|| Level {
        instance: inner.instance.clone(),
        function: Some(code.lines.function_at(at)),
        point: code.lines.point_before(at),
        spilled_at: None,
    })
}

fn callee(code: &Code, at: u32) -> Option<usize> {
    let Instruction::Invoke { call } = code.instructions[at as usize].instruction else { return None };
    Some(code.functions[code.calls[call.0 as usize].function].code.listing)
}

/// Where the plain interpreter was when the block at `site` failed.
fn failed(run: &Run, site: Site) -> Level {
    let lines = &run.code.lines;
    let own = (0..).zip(&run.code.instructions).filter(|(_, located)| located.site == site);
    let points = own.filter_map(|(at, _)| Some((at, lines.point_before(at)?)));
    // A task is linked at each use, and the locals of one that does not run are null.
    let found = points.min_by_key(|(_, point)| {
        lines.locals_of(*point).filter(|local| run.packed(local.register).0[0] == Packed::NULL).count()
    });
    Level {
        instance: run.instance.clone(),
        function: found.map(|(at, _)| lines.function_at(at)),
        point: found.map(|(_, point)| point),
        spilled_at: None,
    }
}

/// A function that is entered again first puts its temporaries on its program's stack.
fn find_spills(levels: &mut [Level]) {
    let (mut ends, mut inner) = (FxHashMap::default(), FxHashMap::default());
    let mut spills = Vec::new();
    for (index, level) in levels.iter().enumerate() {
        let key = (Rc::as_ptr(&level.instance.program), level.function);
        spills.extend(inner.insert(key, index).map(|again| (again, index)));
    }
    spills.sort_unstable();
    for (_, index) in spills {
        let level = &mut levels[index];
        let code = &level.instance.program.code;
        let count = level.function.map_or(0, |function| code.listings[function].temporaries.len());
        let end = ends.entry(Rc::as_ptr(&level.instance.program)).or_insert(code.spilled.borrow().len());
        *end = end.saturating_sub(count);
        level.spilled_at = Some(*end);
    }
}

impl Level {
    /// Adds a frame for each use of a task that it is in, and one for the function.
    fn describe(&self, mut span: Option<Span>, frames: &mut Vec<StackFrame>) {
        let (program, mut point) = (&self.instance.program, self.point);
        let lines = &program.code.lines;
        loop {
            let place = span.take().or(point.map(|point| lines.points[point].span)).unwrap_or_default();
            let (file, line, _) = program.source.locate(place);
            let call = point.and_then(|point| lines.points[point].inside).map(|call| &lines.task_calls[call]);
            let name = call.map(|call| &call.name).or(self.function.map(|at| &lines.functions[at].name));
            frames.push(StackFrame {
                file: file.to_owned(),
                line,
                name: name.map_or("script", String::as_str).to_owned(),
                host: self.instance.host.get(),
                locals: point.map(|point| self.locals(point)).unwrap_or_default(),
                variables: self.instance.variables(),
                integers: program.source.outline.whole_variables().map(str::to_owned).collect(),
            });
            point = call.and_then(|call| call.caller);
            if point.is_none() {
                return;
            }
        }
    }

    fn locals(&self, point: usize) -> Vec<(String, Value)> {
        let mut names = rustc_hash::FxHashSet::default();
        let visible =
            self.instance.program.code.lines.locals_of(point).filter(|local| names.insert(&local.name));
        let mut locals: Vec<_> =
            visible.map(|local| (local.name.clone(), self.read(local.register))).collect();
        locals.reverse();
        locals
    }

    fn read(&self, register: Register) -> Value {
        let code = &self.instance.program.code;
        if register.space == luny_ir::Space::Instance {
            return self.instance.store.get(register.word);
        }
        let spilled = self.spilled_at.zip(self.function).and_then(|(first, function)| {
            let own = &code.listings[function].temporaries;
            let own = &code.temporaries[own.start as usize..own.end as usize];
            Some(first + own.iter().position(|temporary| *temporary == register)?)
        });
        let Some(index) = spilled else { return code.frame.get(register.word) };
        let all = code.spilled.borrow();
        let Some(packed) = all.get(index) else { return Value::Null };
        packed.unpack(Value::copied).unwrap_or_else(|| {
            let earlier = all[..index].iter().filter(|packed| packed.0[0] == Packed::SHARED).count();
            code.spilled_values.borrow().get(earlier).cloned().unwrap_or_default()
        })
    }
}
