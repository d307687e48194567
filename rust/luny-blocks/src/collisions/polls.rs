//! Asks the engine for all contacts of a step before any collision handler runs.
//!
//! Otherwise a bullet that disabled or moved itself on impact would be gone before its victim looked.

use std::cell::RefCell;
use std::collections::hash_map::Entry;
use std::ops::Range;

use luny_core::engine::Contact;
use luny_core::{ObjectId, Text};
use luny_script::{Outcome, Run};
use rustc_hash::FxHashMap;

/// A collision object, and the group that it listens for.
type Question = (ObjectId, Option<Text>);

struct Answer {
    contacts: Range<usize>,
    /// Only what was asked in this step is expected to be asked in the next.
    was_asked: bool,
}

#[derive(Default)]
struct Step {
    phase: u64,
    answers: FxHashMap<Question, Answer>,
    contacts: Vec<Contact>,
}

/// The contacts of one game in the current step. Polling runs none of the game's code.
#[derive(Default)]
pub(super) struct Polls(RefCell<Step>);

fn poll(run: &Run, (object, group): &Question, contacts: &mut Vec<Contact>) -> Outcome<Answer> {
    let start = contacts.len();
    run.engine().contacts(*object, group.as_ref(), contacts)?;
    Ok(Answer { contacts: start..contacts.len(), was_asked: false })
}

impl Polls {
    /// Appends the contacts of `object` to `found`.
    pub fn contacts(
        &self,
        run: &Run,
        object: ObjectId,
        group: Option<Text>,
        found: &mut Vec<Contact>,
    ) -> Outcome {
        let Step { phase, answers, contacts } = &mut *self.0.borrow_mut();
        if std::mem::replace(phase, run.phase()) != run.phase() {
            contacts.clear();
            answers.retain(|question, answer| {
                answer.was_asked && poll(run, question, contacts).map(|fresh| *answer = fresh).is_ok()
            });
        }
        let answer = match answers.entry((object, group)) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => {
                let answer = poll(run, new.key(), contacts)?;
                new.insert(answer)
            }
        };
        answer.was_asked = true;
        found.extend_from_slice(&contacts[answer.contacts.clone()]);
        Ok(())
    }
}
