//! What is delivered to a behaviour, and what the debugger remembers of it.

use std::rc::Rc;

use luny_core::{ObjectId, Text, Value};
use luny_ir::Site;
use smallvec::SmallVec;

use super::{Callback, GameEvent, Program, Routine};

#[derive(Clone)]
pub(crate) struct Message {
    pub event: Text,
    pub value: Value,
    pub sender: Option<ObjectId>,
}

pub(crate) enum Notice {
    Event(Message),
    Game(GameEvent),
    Callback(Callback, SmallVec<[Value; 1]>),
    Enabled,
    Disabled,
    CleanUp(Routine),
    Load(Box<serde_json::Value>),
    SetProgram(Rc<Program>),
}

/// A line of a behaviour's recent history.
pub(crate) struct Note {
    pub frame: f64,
    pub site: Site,
    pub text: String,
    /// How often it has happened in a row, so that a fast timer does not push out the rest.
    pub times: u32,
}
