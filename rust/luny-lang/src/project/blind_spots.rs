//! The lines that hold back a whole kind of warning, since they may supply any name.

use luny_script::{Aspect, Code, Role};

use super::patterns::is_anything;
use super::resolver::Resolver;
use super::survey::Survey;

/// A line that may supply any name of one kind.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct BlindSpot {
    /// The file.
    pub path: String,
    /// The line, from 1.
    pub line: u32,
    /// What it may do and which warning that hides, starting in lower case.
    pub message: String,
}

/// What a use may do if nothing is known of its name, and the warning that this hides.
fn effect(role: &Role) -> Option<(&'static str, Code)> {
    Some(match role {
        Role::SendsEvent => ("send any event", Code::UnsentEvent),
        Role::HandlesEvent => ("handle any event", Code::UnhandledEvent),
        Role::SetsGlobal | Role::DefinesGlobal => ("set any global", Code::UnsetGlobal),
        Role::ReadsGlobal => ("read any global", Code::UnreadGlobal),
        Role::JoinsGroup => ("join any group", Code::EmptyGroup),
        Role::NamesNode(_) => ("give a node any name", Code::UnknownNode),
        Role::AddsVariable => ("add any variable", Code::UnknownVariable),
        Role::AddsSignal | Role::DefinesSignal => ("add any signal", Code::UnknownSignal),
        Role::Changes(Aspect::Clips) => ("add any clip", Code::UnknownClip),
        Role::Changes(Aspect::Properties) => ("answer to any property", Code::UnknownMember),
        _ => return None,
    })
}

fn spot(path: &str, line: u32, role: &Role, names: impl FnOnce() -> Vec<String>) -> Option<BlindSpot> {
    let (deed, code) = effect(role)?;
    (matches!(role, Role::Changes(_)) || names().iter().any(|name| is_anything(name))).then(|| BlindSpot {
        path: path.to_owned(),
        line,
        message: format!("this may {deed}, which can hide {code} warnings"),
    })
}

impl Survey<'_> {
    /// Every such line, in order.
    pub fn blind_spots(&self) -> Vec<BlindSpot> {
        let mut found = Vec::new();
        for (path, other) in &self.index.others {
            found.extend(
                other.uses.iter().filter_map(|it| spot(path, it.line, &it.role, || vec![it.name.clone()])),
            );
        }
        for script in self.index.scripts() {
            let resolver = Resolver::new(self, script);
            for used in &script.outline().uses {
                resolver.enter(used.span.file);
                let names = || match &used.role {
                    Role::NamesNode(owner) => resolver.node_names(owner, &used.name),
                    _ => resolver.spellings(&used.name),
                };
                if let Some(spot) = spot("", 0, &used.role, names) {
                    let (path, line, _) = script.locate(used.span);
                    found.push(BlindSpot { path: path.to_owned(), line, ..spot });
                }
            }
        }
        found.sort();
        found.dedup();
        found
    }
}
