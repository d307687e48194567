use std::any::TypeId;
use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::{Block, BlockKind, Entry};

/// The entries of one use of `blocks!`, with its file and line.
pub struct Section(pub &'static str, pub u32, pub &'static [Entry]);

/// Lets a block of one kind stand for another, and offer its members.
#[doc(hidden)]
pub struct Conversion {
    pub from: &'static BlockKind,
    pub to: &'static BlockKind,
    /// Orders the conversions of one kind, since they are discovered in no order.
    pub line: u32,
    pub convert: fn(&Block) -> Option<Block>,
}

inventory::collect!(Section);
inventory::collect!(Conversion);

type Route = Vec<&'static Conversion>;

#[derive(Default)]
struct Table {
    entries: Vec<&'static Entry>,
    by_name: FxHashMap<Option<TypeId>, FxHashMap<&'static str, Vec<&'static Entry>>>,
    /// For each kind, what it converts to and how, nearest first.
    routes: FxHashMap<TypeId, Vec<(&'static BlockKind, Route)>>,
}

static TABLE: LazyLock<Table> = LazyLock::new(|| {
    let mut table = Table::default();
    let mut sections: Vec<&Section> = inventory::iter().collect();
    // The sections of one use of `blocks!` share its line, and the linker hands them over in any order.
    let first = |entries: &[Entry]| (entries[0].receiver.map(|kind| kind.name), entries[0].rust_name);
    sections.sort_by_key(|Section(file, line, entries)| (*file, *line, first(entries)));
    table.entries = sections.iter().flat_map(|section| section.2).collect();
    for entry in &table.entries {
        let names = table.by_name.entry(entry.receiver.map(|kind| kind.id)).or_default();
        entry.names.iter().for_each(|name| names.entry(name).or_default().push(entry));
    }
    let mut conversions: Vec<&Conversion> = inventory::iter().collect();
    conversions.sort_by_key(|conversion| (conversion.line, conversion.to.name));
    for conversion in &conversions {
        table.routes.entry(conversion.from.id).or_insert_with(|| routes_from(conversion.from, &conversions));
    }
    table
});

fn routes_from(
    start: &'static BlockKind,
    conversions: &[&'static Conversion],
) -> Vec<(&'static BlockKind, Route)> {
    let mut reached = vec![(start, Route::new())];
    let mut searched = 0;
    while let Some((kind, route)) = reached.get(searched).cloned() {
        for conversion in conversions.iter().filter(|conversion| conversion.from == kind) {
            if reached.iter().all(|(other, _)| *other != conversion.to) {
                reached.push((conversion.to, route.iter().copied().chain([*conversion]).collect()));
            }
        }
        searched += 1;
    }
    reached.split_off(1)
}

pub(super) fn route(from: &BlockKind, to: &BlockKind) -> Option<&'static Route> {
    TABLE.routes.get(&from.id)?.iter().find(|(kind, _)| *kind == to).map(|(_, route)| route)
}

/// `kind`, then every kind it can stand for, nearest first.
pub fn ancestry(kind: &'static BlockKind) -> impl Iterator<Item = &'static BlockKind> {
    [kind].into_iter().chain(TABLE.routes.get(&kind.id).into_iter().flatten().map(|(kind, _)| *kind))
}

fn owners(receiver: Option<&'static BlockKind>) -> impl Iterator<Item = Option<TypeId>> {
    let root = receiver.is_none().then_some(None);
    receiver.into_iter().flat_map(ancestry).map(|kind| Some(kind.id)).chain(root)
}

/// The entries called `name` on `receiver`, or at the start of a chain. Take the first that
/// [accepts](Entry::accepts) the arguments.
pub fn find(receiver: Option<&'static BlockKind>, name: &str) -> &'static [&'static Entry] {
    owners(receiver).find_map(|owner| TABLE.by_name.get(&owner)?.get(name)).map_or(&[], Vec::as_slice)
}

/// Everything that can be called on `receiver`, or start a chain: its own entries first.
pub fn members(receiver: Option<&'static BlockKind>) -> Vec<&'static Entry> {
    let own =
        |owner| entries().iter().copied().filter(move |entry| entry.receiver.map(|kind| kind.id) == owner);
    let is_reached =
        |entry: &&Entry| find(receiver, entry.names[0]).iter().any(|found| std::ptr::eq(*found, *entry));
    owners(receiver).flat_map(own).filter(is_reached).collect()
}

/// Every entry, in the order of the files and lines that define them.
pub fn entries() -> &'static [&'static Entry] {
    &TABLE.entries
}
