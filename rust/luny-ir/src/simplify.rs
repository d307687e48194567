//! Jump threading and dead-code removal.

use crate::{Instruction, Label, Located};

/// Rewrites one function, whose labels are positions in `code`, so that it does the same in fewer steps.
///
/// Every jump but that at the end of a loop must lead forwards. [`Instruction::Trace`] is dropped.
pub fn simplify(code: &mut Vec<Located>) {
    thread_jumps(code);
    invert_branches(code);
    let is_kept = needed(code);
    let positions: Vec<Label> = is_kept
        .iter()
        .scan(0, |kept, is_kept| Some(Label(std::mem::replace(kept, *kept + u32::from(*is_kept)))))
        .collect();
    let mut is_kept = is_kept.into_iter();
    code.retain_mut(|located| {
        located.relabel(|label| positions[label.0 as usize]);
        is_kept.next() == Some(true)
    });
}

/// Points each jump at the first instruction that does something, and makes a jump to a return that return.
fn thread_jumps(code: &mut [Located]) {
    let mut ends: Vec<Label> = (0..code.len() as u32).map(Label).collect();
    for at in (0..code.len()).rev() {
        match code[at].instruction {
            Instruction::Nop {} | Instruction::Trace { .. } => ends[at] = ends[at + 1],
            Instruction::Jump { target } => ends[at] = ends[target.0 as usize],
            _ => {}
        }
    }
    for at in 0..code.len() {
        code[at].relabel(|label| ends[label.0 as usize]);
        if let Instruction::Jump { target } = code[at].instruction
            && let end @ Instruction::Return { .. } = code[target.0 as usize].instruction
        {
            code[at].instruction = end;
        }
    }
}

/// Makes one jump of a conditional one that only leads past another. No label is at that other, after threading.
fn invert_branches(code: &mut [Located]) {
    for at in 1..code.len() {
        let Instruction::Jump { target: far } = code[at].instruction else { continue };
        // The jump at the end of a branch that has left already is never reached.
        let is_passed = |located: &&Located| {
            matches!(located.instruction, Instruction::Nop {} | Instruction::Jump { .. })
        };
        let after = Label((at + code[at..].iter().take(4).take_while(is_passed).count()) as u32);
        if let Instruction::Compare { when, target, .. }
        | Instruction::JumpIf { when, target, .. }
        | Instruction::JumpIfMissing { when, target, .. } = &mut code[at - 1].instruction
            && *target == after
        {
            (*when, *target) = (!*when, far);
            code[at].instruction = Instruction::Jump { target: after };
        }
    }
}

/// Which instructions can be reached and do something.
fn needed(code: &[Located]) -> Vec<bool> {
    let mut is_needed = vec![false; code.len() + 1];
    let mut is_case = vec![false; code.len()];
    is_needed[0] = true;
    for (at, Located { mut instruction, on_fault, .. }) in code.iter().copied().enumerate() {
        if !is_needed[at] {
            continue;
        }
        instruction.for_each_label(|label| is_needed[label.0 as usize] = true);
        match instruction {
            Instruction::Jump { .. } | Instruction::Return { .. } => continue,
            Instruction::Switch { count, .. } => {
                is_needed[at + 1..=at + count as usize].fill(true);
                is_case[at + 1..=at + count as usize].fill(true);
            }
            Instruction::Nop {} | Instruction::Trace { .. } => is_needed[at] = false,
            _ => is_needed[on_fault.0 as usize] = true,
        }
        is_needed[at + 1] |= !matches!(instruction, Instruction::Loop { .. });
    }
    is_needed.pop();

    let mut next = code.len();
    for at in (0..code.len()).rev() {
        let leads_to_next = code[at].instruction == Instruction::Jump { target: Label(next as u32) };
        is_needed[at] &= !leads_to_next || is_case[at];
        if is_needed[at] {
            next = at;
        }
    }
    is_needed
}
