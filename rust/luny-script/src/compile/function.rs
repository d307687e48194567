//! Builds one function: its instructions, labels and temporaries.

use std::cell::Cell;

use luny_core::Value;
use luny_ir::{Effects, Exit, Instruction, Label, Located, Register, Space, simplify};
use rustc_hash::FxHashMap;

use super::Linker;
use super::bodies::Context;
use super::points::lift_marks;
use crate::state::{Code, Function, Listing, Packed, Store};

/// A point in the function that is being built.
#[derive(Clone, Copy)]
pub struct Mark {
    instructions: usize,
    temporaries: usize,
    open_calls: u32,
}

/// A function that is being built. Its labels are numbers until it is finished.
#[derive(Default)]
pub(super) struct Draft {
    instructions: Vec<Located>,
    /// Each label's position.
    labels: Vec<u32>,
    temporaries: Vec<Register>,
    /// They are taken and given back like a stack.
    temporaries_in_use: usize,
    /// Holds `Time.Delta`, if the function reads that.
    pub delta: Option<Register>,
    /// The label that a fault leads to.
    on_fault: u32,
    /// Tells it from the functions around it.
    pub depth: u32,
    pub context: Context,
}

/// The code of a program, while it is linked.
#[derive(Default)]
pub(super) struct Builder {
    pub code: Code,
    pub draft: Draft,
    /// Finished drafts, whose memory serves the next.
    spare: Vec<Draft>,
    frame: Vec<u64>,
    plain_constants: FxHashMap<Packed, Register>,
    shared_constants: Vec<(Register, Value)>,
    /// How many instructions so far can run the game's code.
    open_calls: u32,
    /// False where the script is linked only to find its mistakes.
    pub keeps_code: bool,
    /// Whether a debugger is attached, which needs to know where lines start.
    pub is_debugged: bool,
}

impl Builder {
    fn register(&mut self, first: Packed) -> Register {
        self.frame.extend(first.0);
        Register { space: Space::Frame, word: (self.frame.len() - Packed::WORDS) as u32 }
    }

    /// A register of the frame that is no function's temporary.
    pub fn variable(&mut self) -> Register {
        self.register(Packed([Packed::NULL, 0, 0]))
    }

    pub fn delta(&mut self) -> Register {
        let delta = self.draft.delta.unwrap_or_else(|| self.variable());
        *self.draft.delta.insert(delta)
    }

    pub fn constant(&mut self, value: Value) -> Register {
        let Some(packed) = Packed::of(&value) else {
            let register = self.register(Packed([Packed::NULL, 0, 0]));
            self.shared_constants.push((register, value));
            return register;
        };
        let known = self.plain_constants.get(&packed).copied();
        known.unwrap_or_else(|| {
            let register = self.register(packed);
            self.plain_constants.insert(packed, register);
            register
        })
    }

    /// Appends instructions whose labels are positions among them, and gives the first.
    fn append(&mut self, instructions: &[Located]) -> Label {
        let base = self.code.instructions.len() as u32;
        let lifted = self.is_debugged.then(|| lift_marks(instructions, &mut self.code));
        for mut located in lifted.as_deref().unwrap_or(instructions).iter().copied() {
            located.relabel(|label| Label(base + label.0));
            self.code.instructions.push(located);
        }
        Label(base)
    }

    pub fn finish(mut self) -> Code {
        self.code.frame = Store::new(&self.frame);
        for (register, value) in self.shared_constants {
            self.code.frame.set(register.word, value);
        }
        self.code.ops = self.code.encoded();
        self.code
    }
}

impl Linker<'_> {
    /// A label that has yet to be [bound](Self::bind).
    pub fn label(&mut self) -> Label {
        let labels = &mut self.builder.draft.labels;
        labels.push(0);
        Label(labels.len() as u32 - 1)
    }

    /// Makes a label stand for the next instruction.
    pub fn bind(&mut self, label: Label) {
        let draft = &mut self.builder.draft;
        draft.labels[label.0 as usize] = draft.instructions.len() as u32;
    }

    /// Adds an instruction, at the place of the block being linked, and marks the point before it.
    pub fn emit(&mut self, instruction: Instruction) -> Mark {
        let (mark, site) = (self.mark(), self.site());
        let Builder { code, draft, open_calls, .. } = &mut self.builder;
        let effects = match instruction {
            Instruction::Call { native } => Some(code.natives[native.0 as usize].signature.effects),
            _ => instruction.effects(),
        };
        *open_calls += u32::from(effects == Some(Effects::Any));
        draft.instructions.push(Located { instruction, site, on_fault: Label(draft.on_fault) });
        mark
    }

    /// The point before the next instruction.
    pub fn mark(&self) -> Mark {
        let Builder { draft, open_calls, .. } = &self.builder;
        Mark {
            instructions: draft.instructions.len(),
            temporaries: draft.temporaries_in_use,
            open_calls: *open_calls,
        }
    }

    /// Whether anything since `mark` has [`Effects::Any`].
    pub fn may_run_anything_since(&self, mark: Mark) -> bool {
        self.builder.open_calls != mark.open_calls
    }

    /// Takes back the instruction after `mark`, which has turned out to make no difference. Without optimisation it
    /// stays, so that a test can see whether that is true.
    pub fn omit(&mut self, mark: Mark) {
        if self.optimises {
            self.builder.draft.instructions[mark.instructions].instruction = Instruction::Nop {};
        }
    }

    /// Puts instructions after the one at `mark`. No later mark may be used afterwards.
    pub(super) fn insert_after(&mut self, mark: Mark, instructions: impl Iterator<Item = Instruction>) {
        let Draft { instructions: all, labels, .. } = &mut self.builder.draft;
        let (first, at, count) = (all[mark.instructions], mark.instructions + 1, all.len());
        all.splice(at..at, instructions.map(|instruction| Located { instruction, ..first }));
        let added = (all.len() - count) as u32;
        labels.iter_mut().filter(|position| **position >= at as u32).for_each(|position| *position += added);
    }

    /// Takes back every instruction since `mark`.
    pub(super) fn discard_since(&mut self, mark: Mark) {
        self.builder.draft.instructions.truncate(mark.instructions);
    }

    /// Gives back the temporaries that were taken since `mark`.
    pub(super) fn free_since(&mut self, mark: Mark) {
        self.builder.draft.temporaries_in_use = mark.temporaries;
    }

    pub(super) fn temporary(&mut self) -> Register {
        let builder = &mut self.builder;
        if builder.draft.temporaries_in_use == builder.draft.temporaries.len() {
            let register = builder.register(Packed([Packed::NULL, 0, 0]));
            builder.draft.temporaries.push(register);
        }
        builder.draft.temporaries_in_use += 1;
        builder.draft.temporaries[builder.draft.temporaries_in_use - 1]
    }

    /// Lowers something in which a fault leads to `handler`.
    pub(super) fn catching<T>(&mut self, handler: Label, lower: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.builder.draft.on_fault, handler.0);
        let lowered = lower(self);
        self.builder.draft.on_fault = outer;
        lowered
    }

    pub(super) fn fault_handler(&self) -> Label {
        Label(self.builder.draft.on_fault)
    }

    /// Sets the function that is being built aside, and starts another.
    pub(super) fn begin_function(&mut self) -> Box<Draft> {
        let builder = &mut self.builder;
        let mut draft = builder.spare.pop().unwrap_or_default();
        draft.depth = builder.draft.depth + 1;
        let outer = Box::new(std::mem::replace(&mut builder.draft, draft));
        self.builder.draft.on_fault = self.label().0;
        outer
    }

    pub(super) fn has_instructions(&self) -> bool {
        let is_mark = |located: &Located| matches!(located.instruction, Instruction::Line { .. });
        !self.builder.draft.instructions.iter().all(is_mark)
    }

    /// Drops the function that is being built, and goes on with `outer`.
    pub(super) fn drop_function(&mut self, outer: Draft) {
        let mut draft = std::mem::replace(&mut self.builder.draft, outer);
        draft.instructions.clear();
        draft.labels.clear();
        draft.temporaries.clear();
        draft.temporaries_in_use = 0;
        draft.delta = None;
        draft.context = Context::default();
        self.builder.spare.push(draft);
    }

    /// Ends the function with success, and goes on with `outer`. The label is the entry of a copy that keeps its
    /// traces, if `is_traced`.
    pub(super) fn end_function(
        &mut self,
        outer: Draft,
        purpose: &'static str,
        is_traced: bool,
    ) -> (Function, Label) {
        self.emit(Instruction::Return { exit: Exit::Success });
        self.bind(self.fault_handler());
        self.emit(Instruction::Return { exit: Exit::Fault });
        let (site, optimises, builder) = (self.site(), self.optimises, &mut self.builder);

        let mut instructions = std::mem::take(&mut builder.draft.instructions);
        if !builder.keeps_code {
            instructions.clear();
        }
        let positions = &builder.draft.labels;
        instructions
            .iter_mut()
            .for_each(|located| located.relabel(|label| Label(positions[label.0 as usize])));
        let traced = (is_traced && optimises).then(|| builder.append(&instructions));
        if optimises && builder.keeps_code {
            simplify(&mut instructions);
        }
        let entry = builder.append(&instructions);

        let code = &mut builder.code;
        let first = code.temporaries.len() as u32;
        let delta = builder.draft.delta;
        code.temporaries.extend(builder.draft.temporaries.iter().chain(&delta));
        let temporaries = first..code.temporaries.len() as u32;
        let mut only_call = match code.instructions[entry.0 as usize..] {
            [Located { instruction: Instruction::Call { native }, .. }, _, _]
                if optimises && temporaries.is_empty() =>
            {
                Some(native)
            }
            _ => None,
        };
        let listing = code.listings.len();
        let range = entry.0..code.instructions.len() as u32;
        code.listings.push(Listing {
            purpose,
            site,
            instructions: range,
            temporaries: temporaries.clone(),
            delta,
        });

        builder.draft.instructions = instructions;
        if builder.is_debugged {
            only_call = self.list_function(entry, traced.unwrap_or(entry), only_call);
        }
        self.drop_function(outer);
        (
            Function { entry, temporaries, delta, is_running: Cell::new(false), only_call, listing },
            traced.unwrap_or(entry),
        )
    }
}
