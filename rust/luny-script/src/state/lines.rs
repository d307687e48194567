//! What a debugger knows of a program: where its lines start, and which locals each can see.

use std::cell::Cell;
use std::ops::Range;

use luny_ir::{FileId, Index, Label, Register, Span};

use super::Op;

/// The start of a statement, a condition or a task.
pub(crate) struct Point {
    pub span: Span,
    pub kind: PointKind,
    /// In [`Lines::rows`].
    pub row: usize,
    /// The latest local that it can see, in [`Lines::locals`].
    pub local: Option<usize>,
    /// The use of a `task` that it is in, in [`Lines::task_calls`].
    pub inside: Option<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum PointKind {
    Statement,
    /// Several actions, which may turn out to be a body.
    Group,
    /// The brace of a body. A breakpoint stops there, and a step does not.
    Brace,
    /// The end of a loop's round, which comes to its line anew.
    Round,
    /// It counts when the task starts, and not in its later ticks.
    Task(Index),
}

pub(crate) struct LocalInfo {
    pub name: String,
    pub register: Register,
    pub earlier: Option<usize>,
    /// How many come before it.
    pub position: usize,
}

/// A `task` is linked at each use, and is shown as a call.
pub(crate) struct TaskCall {
    pub name: String,
    /// The point that uses it.
    pub caller: Option<usize>,
    /// The position of its first parameter among the locals.
    pub first_local: usize,
    /// How many uses it is inside of, with itself.
    pub depth: i32,
}

/// A line on which a breakpoint has an effect.
pub(crate) struct Row {
    pub file: FileId,
    pub number: u32,
    /// The row whose points it stops at: itself, unless it only continues a statement.
    pub owner: usize,
    /// For an owner, the number of a line of its own that has a breakpoint.
    pub breakpoint: Cell<Option<u32>>,
}

/// One for each of the code's listings.
pub(crate) struct FunctionInfo {
    pub name: String,
    pub entry: Label,
    /// The entry of the copy that records how its tasks go, which comes first.
    pub traced: Label,
    /// Whether it is only a piece of the handler, function or task that runs it.
    pub is_piece: bool,
}

/// Which of a program's instructions lead to the tracing interpreter.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Patches {
    #[default]
    None,
    /// The first of each function, for the instances whose variables are followed.
    Entries,
    All,
}

/// Empty unless the program was linked for a debugger.
#[derive(Default)]
pub(crate) struct Lines {
    pub points: Vec<Point>,
    /// The points in the order of their instructions.
    pub marks: Vec<usize>,
    /// For each instruction, the marks that come before it.
    pub marks_at: Vec<Range<u32>>,
    pub locals: Vec<LocalInfo>,
    pub task_calls: Vec<TaskCall>,
    pub rows: Vec<Row>,
    pub functions: Vec<FunctionInfo>,
    /// The instructions without patches.
    pub originals: Vec<Op>,
    pub patches: Cell<Patches>,
    pub is_followed: Cell<bool>,
    pub has_breakpoint: Cell<bool>,
}

impl Lines {
    /// The number of the function that has the instruction.
    pub fn function_at(&self, at: u32) -> usize {
        self.functions.partition_point(|function| function.traced.0 <= at).saturating_sub(1)
    }

    /// The points that come right before the instruction.
    pub fn points_at(&self, at: u32) -> &[usize] {
        let marks = &self.marks_at[at as usize];
        &self.marks[marks.start as usize..marks.end as usize]
    }

    /// The last point in its function up to the instruction.
    pub fn point_before(&self, at: u32) -> Option<usize> {
        let first = self.functions[self.function_at(at)].traced.0;
        (first..=at).rev().find_map(|at| self.points_at(at).last().copied())
    }

    /// How many uses of tasks the point is inside of.
    pub fn depth(&self, point: usize) -> i32 {
        self.points[point].inside.map_or(0, |call| self.task_calls[call].depth)
    }

    /// The locals that a point can see, the latest first.
    pub fn locals_of(&self, point: usize) -> impl Iterator<Item = &LocalInfo> {
        let Point { local, inside, .. } = self.points[point];
        let first = inside.map_or(0, |call| self.task_calls[call].first_local);
        let all = std::iter::successors(local, |local| self.locals[*local].earlier);
        all.map(|local| &self.locals[local]).take_while(move |local| local.position >= first)
    }
}
