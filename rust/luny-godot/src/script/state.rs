//! What a script resource holds. It lies outside gdext's binding, which is slow and cannot be entered twice.

use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, LazyLock, OnceLock};

use godot::prelude::*;
use luny_core::ObjectId;
use luny_script::Script;
use parking_lot::{Mutex, RwLock};
use rustc_hash::FxHashMap;

use super::members::Members;
use super::programs::{self, Program};
use super::{LunyScript, base_class, importers, live_edit};
use crate::engine::handles::{self, id_of};

static STATES: LazyLock<RwLock<FxHashMap<ObjectId, Arc<State>>>> = LazyLock::new(RwLock::default);

#[derive(Default)]
pub(crate) struct State {
    resource: OnceLock<ObjectId>,
    /// Counts the changes of its program.
    version: AtomicU32,
    contents: Mutex<Contents>,
}

#[derive(Default)]
struct Contents {
    source: String,
    /// Built from `source` on first use.
    latest: Option<Program>,
    last_good: Option<Script>,
    /// Whether a behaviour has been given it, so that the runner must hear of edits.
    is_in_use: bool,
    /// By the class of the node.
    members: Vec<Arc<Members>>,
    base_members: Option<Arc<Members>>,
}

impl State {
    pub fn of(script: &Gd<LunyScript>) -> Arc<Self> {
        let id = id_of(script);
        let known = STATES.read().get(&id).cloned();
        known.unwrap_or_else(|| {
            let state = script.bind().state.clone();
            state.resource.get_or_init(|| id);
            STATES.write().insert(id, state.clone());
            state
        })
    }

    /// Its resource is being freed.
    pub(super) fn forget(&self) {
        let _state = self.resource.get().map(|id| STATES.write().remove(id));
    }

    pub fn version(&self) -> u32 {
        self.version.load(Ordering::Acquire)
    }

    pub(super) fn source(&self) -> String {
        self.contents.lock().source.clone()
    }

    /// Returns whether that is a change.
    pub(super) fn set_source(&self, source: String) -> bool {
        let mut contents = self.contents.lock();
        if contents.source == source {
            return false;
        }
        contents.source = source;
        if let Some(old) = contents.latest.take().filter(|_| contents.is_in_use) {
            live_edit::announce(old.script, self.build(&mut contents, None));
        }
        self.note_change(&mut contents);
        true
    }

    /// Gives a new resource the program that its loader has built.
    pub(super) fn start_with(&self, program: Program) {
        let mut contents = self.contents.lock();
        contents.source = program.script.source().to_owned();
        self.keep(&mut contents, program);
    }

    /// The program of the present text, with its diagnostics.
    pub fn program(&self) -> Script {
        self.built(&mut self.contents.lock())
    }

    /// The program that a new behaviour gets.
    pub fn program_to_run(&self) -> Script {
        let mut contents = self.contents.lock();
        contents.is_in_use = true;
        self.built(&mut contents)
    }

    /// What a node of that class has from this script. While the text has errors, the last one without counts.
    pub fn members(&self, class: &StringName) -> Arc<Members> {
        let mut contents = self.contents.lock();
        if let Some(members) = contents.members.iter().find(|members| members.class == *class) {
            return members.clone();
        }
        let members = Arc::new(Members::new(self.outlined(&mut contents), class));
        contents.members.push(members.clone());
        members
    }

    /// The [`members`](Self::members) for the class that the script extends.
    pub fn base_members(&self) -> Arc<Members> {
        let mut contents = self.contents.lock();
        contents.base_members.clone().unwrap_or_else(|| {
            let program = self.outlined(&mut contents);
            let members = Members::new(program.clone(), &base_class(&program));
            contents.base_members.insert(Arc::new(members)).clone()
        })
    }

    /// Makes this the script of a `LunyBehaviour` itself, whose class has Luny's signals already.
    pub fn make_blank(&self) {
        let mut contents = self.contents.lock();
        let mut members = Members::new(self.outlined(&mut contents), &"Node".into());
        (members.signals, members.has_signal) = Default::default();
        contents.base_members = Some(Arc::new(members));
    }

    fn outlined(&self, contents: &mut Contents) -> Script {
        let latest = self.built(contents);
        contents.last_good.clone().unwrap_or(latest)
    }

    /// Builds it again if an import, or in the editor the project's classes, have changed. Returns whether they have.
    pub(super) fn refresh(&self) -> bool {
        let mut contents = self.contents.lock();
        let Some(old) = contents.latest.take() else { return false };
        let new = self.build(&mut contents, Some(old.clone()));
        if new == old.script {
            return false;
        }
        if contents.is_in_use {
            live_edit::announce(old.script, new);
        }
        self.note_change(&mut contents);
        true
    }

    fn note_change(&self, contents: &mut Contents) {
        contents.members.clear();
        contents.base_members = None;
        self.version.fetch_add(1, Ordering::Release);
    }

    fn built(&self, contents: &mut Contents) -> Script {
        match &contents.latest {
            Some(latest) => latest.script.clone(),
            None => self.build(contents, None),
        }
    }

    fn build(&self, contents: &mut Contents, former: Option<Program>) -> Script {
        let resource = self.resource.get().and_then(|id| handles::get::<Resource>(*id));
        let path = resource.map(|resource| resource.get_path().to_string()).unwrap_or_default();
        self.keep(contents, programs::build(&path, &contents.source, former))
    }

    fn keep(&self, contents: &mut Contents, program: Program) -> Script {
        self.resource.get().inspect(|id| importers::note(**id, &program));
        if !program.has_errors() {
            contents.last_good = Some(program.script.clone());
        }
        contents.latest.insert(program).script.clone()
    }
}
