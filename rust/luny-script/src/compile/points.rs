//! Marks where a debugger can stop. Without one, nothing here does anything.
//!
//! A mark is an instruction while its function is built, and then moves to a table beside the code.

use std::rc::Rc;

use luny_ir::{Index, Instruction, Label, Located, Span};

use super::{Action, ActionNode, Linker};
use crate::state::{Code, FunctionInfo, LocalInfo, Native, NativeCode, Point, PointKind, Steps, TaskCall};

#[derive(Default)]
pub(super) struct Marking {
    /// The entries of the locals that were in scope at the latest point.
    locals: Vec<usize>,
    latest: Option<usize>,
    inside: Option<usize>,
    /// What the stack calls the functions that are being linked.
    title: Option<String>,
}

impl Linker<'_> {
    /// Lets a debugger stop before the next instruction, if `span` is a place in the script's text.
    pub(super) fn point(&mut self, span: Span, kind: PointKind) {
        if !self.builder.is_debugged || span == Span::default() || span.caller.is_some() {
            return;
        }
        let (lines, known) = (&mut self.builder.code.lines, &mut self.marking.locals);
        known.truncate(self.locals.len());
        while let Some((last, (name, register))) =
            known.last().zip(self.locals.get(known.len().wrapping_sub(1)))
            && (lines.locals[*last].register != *register || lines.locals[*last].name != name.0.as_str())
        {
            known.pop();
        }
        for (position, (name, register)) in self.locals.iter().enumerate().skip(known.len()) {
            let earlier = known.last().copied();
            known.push(lines.locals.len());
            lines.locals.push(LocalInfo { name: name.0.to_string(), register: *register, earlier, position });
        }
        let point = lines.points.len();
        lines.points.push(Point {
            span,
            kind,
            row: 0,
            local: known.last().copied(),
            inside: self.marking.inside,
        });
        self.marking.latest = Some(point);
        self.emit(Instruction::Line { point: Index(point as u32) });
    }

    pub(super) fn statement_point(&mut self, action: &Action) {
        let mut span = action.span;
        let kind = match &*action.node {
            // The task has one.
            ActionNode::Wait(_) => return,
            ActionNode::Group(_) => PointKind::Group,
            ActionNode::Let(_, value) => {
                // Its own place is only its name, and the value may go on over further lines.
                let value = value.used_at();
                if span != Span::default() && value.file == span.file {
                    span.end = span.end.max(value.end);
                }
                PointKind::Statement
            }
            _ => PointKind::Statement,
        };
        self.point(span, kind);
    }

    /// Steps that do nothing but let a debugger stop at `span`. Without a debugger they are empty.
    pub fn stop_at(&mut self, span: Span) -> Steps {
        if !self.builder.is_debugged {
            return Steps(None);
        }
        self.function(|linker| {
            linker.point(span, PointKind::Statement);
            linker.emit(Instruction::Nop {});
        })
    }

    /// Links something whose handlers and tasks go by `title` in a debugger's call stack.
    pub fn titled<T>(&mut self, title: impl FnOnce() -> String, link: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.marking.title, self.builder.is_debugged.then(title));
        let linked = link(self);
        self.marking.title = outer;
        linked
    }

    /// Links the body of a task, whose parameters are the latest locals.
    pub(super) fn inside_task(
        &mut self,
        name: &str,
        caller: Option<usize>,
        parameters: usize,
        body: &Action,
    ) {
        let (outer, calls) = (self.marking.inside, &mut self.builder.code.lines.task_calls);
        if self.builder.is_debugged {
            let depth = outer.map_or(0, |outer| calls[outer].depth) + 1;
            let first_local = self.locals.len().saturating_sub(parameters);
            self.marking.inside = Some(calls.len());
            calls.push(TaskCall { name: name.to_owned(), caller, first_local, depth });
        }
        self.action(body);
        self.marking.inside = outer;
    }

    pub(super) fn latest_point(&self) -> Option<usize> {
        self.marking.latest
    }

    /// Lists a function that has been appended, and gives the native to call in place of its only one.
    pub(super) fn list_function(
        &mut self,
        entry: Label,
        traced: Label,
        only_call: Option<Index>,
    ) -> Option<Index> {
        let (code, name) = (&mut self.builder.code, self.marking.title.clone().unwrap_or_default());
        code.lines.functions.push(FunctionInfo { name, entry, traced, is_piece: false });
        let native = only_call?.0 as usize;
        let (body, signature) = (NativeCode::unless_traced(native, entry), code.natives[native].signature);
        code.natives.push(Rc::new(Native {
            body,
            signature,
            arguments: 0..0,
            result: None,
            access: None,
            inlined: None,
            member: None,
        }));
        Some(Index(code.natives.len() as u32 - 1))
    }
}

/// Moves a function's marks to the table, each to the instruction after it. One stays an instruction where a jump leads
/// to that, as the jump is not to pass the mark.
pub(super) fn lift_marks(instructions: &[Located], code: &mut Code) -> Vec<Located> {
    let mut is_target = vec![false; instructions.len() + 1];
    for mut located in instructions.iter().copied() {
        located.instruction.for_each_label(|label| is_target[label.0 as usize] = true);
        is_target[located.on_fault.0 as usize] = true;
    }
    let (lines, mut kept, mut positions) = (&mut code.lines, Vec::new(), Vec::new());
    let mut first = lines.marks.len() as u32;
    for (at, located) in instructions.iter().enumerate() {
        positions.push(Label(kept.len() as u32));
        if let Instruction::Line { point } = located.instruction {
            lines.marks.push(point.0 as usize);
            if !is_target[at + 1] {
                continue;
            }
        }
        lines.marks_at.push(first..lines.marks.len() as u32);
        first = lines.marks.len() as u32;
        kept.push(*located);
    }
    // The fault handler of an instruction that cannot fail may have been dropped from the end.
    positions.push(Label(kept.len() as u32));
    kept.iter_mut().for_each(|located| located.relabel(|label| positions[label.0 as usize]));
    kept
}

/// Gives the functions their names, once all handlers are known.
pub(super) fn name_functions(code: &mut Code) {
    for (function, listing) in code.lines.functions.iter_mut().zip(&code.listings) {
        function.is_piece = matches!(listing.purpose, "actions" | "task" | "condition" | "value" | "setter");
        if function.name.is_empty() {
            function.name = if function.is_piece { "handler" } else { listing.purpose }.to_owned();
        }
    }
    for function in &code.functions {
        code.lines.functions[function.code.listing].name = function.name.to_string();
    }
}
