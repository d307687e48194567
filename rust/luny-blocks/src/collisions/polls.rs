//! Asks the engine for all contacts of a step before any collision handler runs.
//!
//! Otherwise a bullet that disabled or moved itself on impact would be gone before its victim looked.

use std::cell::RefCell;
use std::ops::Range;

use luny_core::engine::Contact;
use luny_core::{ObjectId, Text};
use luny_script::{Outcome, Run};
use rustc_hash::FxHashMap;

/// A collision object, and the group that it listens for.
type Question = (ObjectId, Option<Text>);

struct Answer {
    question: Question,
    contacts: Range<usize>,
    /// Only what was asked in this step is expected to be asked in the next.
    was_asked: bool,
}

#[derive(Default)]
struct Step {
    phase: u64,
    /// In the order in which they were first asked, which is most often the order of every step.
    answers: Vec<Answer>,
    /// The answer after the one that was given last.
    next: usize,
    /// Where the first of the answers are. It is brought up to date only when a question comes out of order.
    index: FxHashMap<Question, usize>,
    contacts: Vec<Contact>,
}

/// The contacts of one game in the current step. Polling runs no handler.
#[derive(Default)]
pub(super) struct Polls(RefCell<Step>);

fn poll(run: &Run, (object, group): &Question, contacts: &mut Vec<Contact>) -> Outcome<Range<usize>> {
    let start = contacts.len();
    run.engine().contacts(*object, group.as_ref(), contacts)?;
    Ok(start..contacts.len())
}

impl Step {
    fn begin(&mut self, run: &Run) {
        let count = self.answers.len();
        self.contacts.clear();
        self.next = 0;
        self.answers.retain_mut(|answer| {
            std::mem::take(&mut answer.was_asked)
                && poll(run, &answer.question, &mut self.contacts)
                    .map(|fresh| answer.contacts = fresh)
                    .is_ok()
        });
        if self.answers.len() < count {
            self.index.clear();
        }
    }

    fn find(&mut self, question: &Question) -> Option<usize> {
        if self.answers.get(self.next).is_some_and(|answer| answer.question == *question) {
            return Some(self.next);
        }
        let unlisted = self.answers.iter().enumerate().skip(self.index.len());
        self.index.extend(unlisted.map(|(position, answer)| (answer.question.clone(), position)));
        self.index.get(question).copied()
    }

    fn find_or_poll(&mut self, run: &Run, question: Question) -> Outcome<usize> {
        if let Some(position) = self.find(&question) {
            return Ok(position);
        }
        let contacts = poll(run, &question, &mut self.contacts)?;
        self.answers.push(Answer { question, contacts, was_asked: false });
        Ok(self.answers.len() - 1)
    }
}

impl Polls {
    /// Has the next step begin with this question too.
    pub fn expect(&self, object: ObjectId, group: Option<Text>) {
        let (step, question) = (&mut *self.0.borrow_mut(), (object, group));
        match step.find(&question) {
            Some(position) => step.answers[position].was_asked = true,
            None => step.answers.push(Answer { question, contacts: 0..0, was_asked: true }),
        }
    }

    /// Appends the contacts of `object` to `found`.
    pub fn contacts(
        &self,
        run: &Run,
        object: ObjectId,
        group: Option<Text>,
        found: &mut Vec<Contact>,
    ) -> Outcome {
        let step = &mut *self.0.borrow_mut();
        if std::mem::replace(&mut step.phase, run.phase()) != run.phase() {
            step.begin(run);
        }
        let position = step.find_or_poll(run, (object, group))?;
        step.next = position + 1;
        step.answers[position].was_asked = true;
        found.extend_from_slice(&step.contacts[step.answers[position].contacts.clone()]);
        Ok(())
    }
}
