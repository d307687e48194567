//! A machine's states and transitions, as they are linked.

use luny_core::Text;
use luny_core::input::Beat;
use luny_script::{Field, Name, Operand, PartId, Run, Site, Slot, Span, Steps};

use super::Moment;
use crate::duration::Length;
use crate::routines::RootTask;

pub(super) enum Test {
    Condition(Operand<bool>),
    /// With the deadline, which is zero until it has been read.
    Time(Length, Field),
    /// With an event's value and sender.
    Heard(Field, Option<[Slot; 2]>),
    Done,
}

pub(super) struct Edge {
    pub test: Test,
    /// Names the event or press that it waits for. One of those makes one transition, however many wait for it.
    pub cause_name: Option<String>,
    pub target: usize,
    pub site: Site,
    /// For the debugger: what it waits for, and where to stop when it is taken.
    pub cause: (&'static str, Span),
    pub stop: Steps,
}

/// The states beside each other, of which one is active.
#[derive(Default)]
pub(super) struct Level {
    pub states: Vec<usize>,
    pub any: Vec<Edge>,
}

pub(super) struct StateCode {
    pub name: Text,
    pub key: String,
    pub site: Site,
    pub part: PartId,
    pub parent: Option<usize>,
    /// Zero or one of the constants below.
    pub standing: Field,
    pub has_history: bool,
    /// By [`Moment`].
    pub handlers: [Vec<Steps>; 4],
    pub root: Option<RootTask>,
    pub edges: Vec<Edge>,
    pub inner: Level,
}

impl StateCode {
    pub const ACTIVE: f64 = 1.0;
    /// It was active when its parent, which has a history, was left.
    pub const REMEMBERED: f64 = 2.0;
    /// A transition leads to or through it. That lasts only if the behaviour is disabled on the way.
    pub const AWAITED: f64 = 3.0;

    pub fn at(&self, moment: Moment) -> &[Steps] {
        &self.handlers[moment as usize]
    }

    /// The transitions that count while it is active, in the order in which they are tried.
    pub fn own_edges(&self) -> impl Iterator<Item = &Edge> {
        self.edges.iter().chain(&self.inner.any)
    }

    #[inline]
    pub fn in_phase(&self, beat: Beat) -> &[Steps] {
        self.at(if beat == Beat::Frame { Moment::Update } else { Moment::Heartbeat })
    }

    pub fn new(
        name: &Name,
        key: String,
        part: PartId,
        parent: Option<usize>,
        standing: Field,
        has_history: bool,
    ) -> Self {
        Self {
            name: name.as_str().into(),
            key,
            site: Site::SCRIPT,
            part,
            parent,
            standing,
            has_history,
            handlers: Default::default(),
            root: None,
            edges: Vec::new(),
            inner: Level::default(),
        }
    }
}

impl Edge {
    pub fn arm(&self, run: &Run) {
        if let Test::Time(length, deadline) = &self.test {
            /// For an amount that could not be read.
            const NEVER: f64 = 1e40;
            deadline.set(run, run.guard(self.site, || length.deadline(run)).unwrap_or(NEVER));
        }
    }

    /// Whether the time of a transition that waits for one has come.
    #[inline(never)]
    pub fn is_due(&self, run: &Run, length: &Length, deadline: Field) -> bool {
        // An edit may have added the transition to a state that was active.
        if !deadline.is_set(run) {
            self.arm(run);
        }
        length.clock.has_reached(run, deadline.get(run))
    }

    pub fn forget(&self, run: &Run) {
        match &self.test {
            Test::Heard(heard, slots) if heard.replace(run, false) => {
                slots.iter().flatten().for_each(|slot| slot.set(run, luny_core::Value::Null));
            }
            Test::Time(_, deadline) => deadline.set(run, 0.0),
            _ => {}
        }
    }
}
