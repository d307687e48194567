//! Lowers actions and loops.

use luny_ir::{Arithmetic, Comparison, Effects, Fault, Index, Instruction, Label, Outcome, Space};

use super::{Action, ActionNode, Expr, ExprNode, Linker, Mark};
use crate::source::Literal;
use crate::state::{Local, PointKind, Rounds, Run, Steps};
use crate::vm::Setter;

const LEAVES_TASK: &str = "this cannot reach the loop around the task that it is in; put it beside that task";

/// A loop, for [`Linker::begin_loop`].
#[derive(Clone, Copy)]
pub struct Loop {
    /// The number of the round. It starts at 1, and the loop counts it up.
    pub round: Local,
    /// `Loop.Counter`.
    pub counter: Local,
    /// For a loop that counts from another number, that number. Its `counter` is as far ahead.
    pub first: Option<Local>,
    /// `Loop.Item`, if this loop has one.
    pub item: Option<Local>,
    /// How many rounds it is known to end within.
    pub planned: Local,
}

/// A loop that waits for its body.
#[derive(Clone, Copy)]
pub struct OpenLoop {
    locals: Loop,
    /// With the item of a loop around it, if it has none.
    seen: Loop,
    rounds: Index,
    start: Mark,
    top: Label,
    next: Label,
    /// What its `round` is counted up to, if it ends by that alone.
    end: Option<Local>,
    on_fault: Label,
    exit: Label,
    /// That of its function.
    depth: u32,
}

impl Linker<'_> {
    /// Lowers an action into the function being built.
    pub fn action(&mut self, action: &Action) {
        let (mark, locals) = (self.mark(), self.locals.len());
        self.statement(action, false);
        self.locals.truncate(locals);
        self.free_since(mark);
    }

    /// Lowers actions in order.
    pub fn actions(&mut self, actions: &[Action]) {
        let (mark, locals) = (self.mark(), self.locals.len());
        let waits = actions.iter().any(|action| action.waits);
        for action in actions {
            if waits {
                self.begin_statement(action);
            }
            match *action.node {
                ActionNode::Let(..) => self.statement(action, waits),
                _ => self.action(action),
            }
        }
        self.locals.truncate(locals);
        self.free_since(mark);
    }

    fn statement(&mut self, action: &Action, is_before_wait: bool) {
        let outer =
            std::mem::replace(&mut self.builder.draft.context.is_lasting, action.waits || is_before_wait);
        // A later tick goes on behind the mark of a statement that waits.
        if !std::mem::take(&mut self.builder.draft.context.is_marked) {
            self.statement_point(action);
        }
        self.block(action.span, action.name, |linker| match &*action.node {
            ActionNode::Group(actions) => linker.actions(actions),
            ActionNode::Assign(variable, value) => linker.assignment(variable, value),
            ActionNode::Let(local, value) => linker.declare_local(local, value),
            ActionNode::SetLocal(local, value) => {
                linker.value_flows(|| local.holder(), value);
                let local = linker.read_local(local);
                let to = linker.register(local);
                linker.store(to, value);
            }
            ActionNode::Wait(task) => linker.wait_for(task),
            ActionNode::Return(value) => linker.lower_return(value.as_ref()),
            ActionNode::Branch(condition, then, otherwise) => linker.branch(condition, then, otherwise),
            ActionNode::Custom(lower) => lower(linker),
        });
        self.builder.draft.context.is_lasting = outer;
    }

    fn branch(&mut self, condition: &Expr, then: &[Action], otherwise: &[Action]) {
        let (fails, end) = (self.label(), self.label());
        self.point(condition.used_at(), PointKind::Statement);
        self.jump_if(condition, false, fails);
        self.actions(then);
        self.emit(Instruction::Jump { target: end });
        self.bind(fails);
        self.actions(otherwise);
        self.bind(end);
    }

    /// Links actions that a native or the scheduler runs when it chooses.
    pub fn steps(&mut self, actions: &[Action]) -> Steps {
        self.function(|linker| linker.actions(actions))
    }

    /// Makes steps of the instructions that `lower` emits.
    pub fn function(&mut self, lower: impl FnOnce(&mut Self)) -> Steps {
        let outer = self.begin_function();
        lower(self);
        if !self.has_instructions() {
            self.drop_function(*outer);
            return Steps(None);
        }
        Steps(Some(self.end_function(*outer, "actions", false).0))
    }

    /// Makes steps of one closure, whose faults are reported at the block being linked.
    pub fn steps_of(&mut self, act: impl Fn(&Run) -> Outcome + 'static) -> Steps {
        self.function(|linker| linker.call_action(Effects::Any, [], |_| move |run: &Run, ()| act(run)))
    }

    /// Links the action that `make` gives for a value which is not known until it is run.
    pub fn setter(&mut self, make: impl FnOnce(Expr) -> Action) -> Setter {
        let (outer, parameter) = (self.begin_function(), self.temporary());
        self.action(&make(Expr::from_node(ExprNode::Local(Local(parameter)))));
        Setter { function: self.end_function(*outer, "setter", false).0, parameter }
    }

    /// Lowers the start of a loop. `head` emits what jumps to the label it is given if there is no further round.
    pub fn begin_loop(&mut self, locals: Loop, head: impl FnOnce(&mut Self, Label)) -> OpenLoop {
        let (top, on_fault, exit) = (self.label(), self.label(), self.label());
        let (rounds, mut seen) = (Index(self.builder.code.loops.len() as u32), locals);
        self.builder.code.loops.push(Rounds::default());
        if let Some(outer) = self.innermost_loop() {
            let (op, planned) = (Arithmetic::Multiply, locals.planned.0);
            self.emit(Instruction::Arithmetic { op, to: planned, left: planned, right: outer.planned.0 });
            seen.item = seen.item.or(outer.item);
        }
        let start = self.mark();
        self.bind(top);
        self.catching(on_fault, |linker| head(linker, exit));
        OpenLoop {
            locals,
            seen,
            rounds,
            start,
            top,
            next: self.label(),
            end: None,
            on_fault,
            exit,
            depth: self.builder.draft.depth,
        }
    }

    /// Lowers the start of a loop that goes on while its `round` is below `end`. Both are numbers, and nothing else
    /// writes to them. Its `item` is a copy of `round`.
    pub fn begin_count(&mut self, locals: Loop, end: Local) -> OpenLoop {
        let (op, left, right) = (Comparison::Less, locals.round.0, end.0);
        let mut open = self.begin_loop(locals, |linker, target| {
            linker.emit(Instruction::Compare { op, left, right, when: false, target });
        });
        if let Some(item) = locals.item {
            self.assign(item, &Expr::from_node(ExprNode::Local(locals.round)));
        }
        if self.optimises && left.space == Space::Frame {
            (open.top, open.end) = (self.label(), Some(end));
            self.bind(open.top);
        }
        open
    }

    /// Tells at run time whether the next loop to begin neither waits nor runs anything that can change a list.
    pub fn is_next_loop_undisturbed(&self) -> impl Fn(&Run) -> bool + use<> {
        let index = self.builder.code.loops.len();
        move |run| run.code.loops[index].is_undisturbed
    }

    /// Lowers the body and the end of a loop.
    pub fn finish_loop(&mut self, open: OpenLoop, body: &[Action]) {
        self.open_loops.push(open);
        self.catching(open.on_fault, |linker| linker.actions(body));
        self.open_loops.pop();
        self.end_loop(&open);
    }

    fn end_loop(&mut self, open: &OpenLoop) {
        let (Loop { round: Local(round), planned: Local(planned), item, .. }, rounds) =
            (open.locals, open.rounds);
        self.bind(open.next);
        self.point(self.span, PointKind::Round);
        let target = open.top;
        self.catching(open.on_fault, |linker| match open.end {
            Some(Local(end)) => {
                let (state, copy) =
                    (&mut linker.builder.code.loops[rounds.0 as usize], item.map_or(round, |item| item.0));
                (state.end, state.copy) = (end.word, copy.word);
                linker.emit(Instruction::Count { rounds, counter: round, copy, end, planned, target });
                linker.emit(Instruction::Jump { target: open.exit })
            }
            None => linker.emit(Instruction::Loop { rounds, round, planned, target }),
        });
        let is_quick = !self.may_run_anything_since(open.start);
        let state = &mut self.builder.code.loops[rounds.0 as usize];
        (state.is_quick, state.is_undisturbed) =
            (is_quick, is_quick && self.optimises && round.space == Space::Frame);
        self.bind(open.on_fault);
        self.emit(Instruction::LoopFault { rounds, target: open.exit });
        self.emit(Instruction::Jump { target: self.fault_handler() });
        self.bind(open.exit);
        // A block in the body may compute its operand later, as `UI.Bind` does.
        if let Some(item) = item {
            self.assign(item, &Expr::from_node(ExprNode::Literal(Literal::Null)));
        }
    }

    /// The loop whose body is being linked.
    pub fn innermost_loop(&self) -> Option<Loop> {
        self.open_loops.last().map(|open| open.seen)
    }

    /// Goes on with the next round of the innermost loop.
    pub fn continue_loop(&mut self) {
        let is_reached = |open: &&OpenLoop| {
            open.depth == self.builder.draft.depth && self.open_loops.len() > self.loops_outside_task
        };
        match self.open_loops.last().filter(is_reached) {
            Some(open) => _ = self.emit(Instruction::Jump { target: open.next }),
            None => self.error(LEAVES_TASK),
        }
    }

    /// Leaves the innermost loop.
    pub fn break_loop(&mut self) {
        match self.open_loops.last() {
            Some(_) if self.open_loops.len() <= self.loops_outside_task => self.error(LEAVES_TASK),
            Some(open) if open.depth == self.builder.draft.depth => {
                _ = self.emit(Instruction::Jump { target: open.exit })
            }
            // A native lies between the loop and this function, so only a fault gets there.
            _ => self.call_action(Effects::Writes, [], |_| {
                |run: &Run, ()| {
                    run.game.budget.is_breaking.set(true);
                    Err(Fault::REPORTED)
                }
            }),
        }
    }
}
