//! Writes `docs/reference.md` from the table of blocks, with the examples of `tests/reference.txt`.

use std::fmt::Write;

use luny_script::registry::{self, Entry};
use luny_script::{Action, Declaration, Expr, Place, Task};

use crate::vocabulary;

const PAGE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/reference.md");
const REWRITE: &str = "LUNY_UPDATE=1 cargo test -p luny-lang reference";

/// Each topic in the order of the page, with its example.
fn topics() -> Vec<(&'static str, &'static str)> {
    let sections = include_str!("../tests/reference.txt").split("=== ").skip(1);
    sections
        .map(|section| section.split_once('\n').unwrap())
        .map(|(topic, example)| (topic.trim(), example.trim()))
        .collect()
}

fn gives(entry: &Entry) -> &'static str {
    let kind = entry.returns;
    match () {
        () if kind.is::<Place>() => "writable value",
        () if kind.is::<Action>() && kind.is::<Expr>() => "action or value",
        () if kind.is::<Action>() => "action",
        () if kind.is::<Expr>() => "value",
        () if kind.is::<Task>() => "task",
        () if kind.is::<Declaration>() => "declaration",
        () => "part",
    }
}

/// What a table row has to say about an entry, apart from how it is written.
fn description(entry: &Entry) -> String {
    let others: Vec<String> = entry.names[1..].iter().map(|name| format!("`{name}`")).collect();
    let also =
        if others.is_empty() { String::new() } else { format!(" Also written {}.", others.join(", ")) };
    format!("{} | {}{also}{}", gives(entry), entry.doc().replace('|', "\\|"), continuation(entry))
}

/// The chain that `entry` continues.
fn stem(entry: &Entry) -> String {
    let path = vocabulary::path(entry);
    path[..path.len() - entry.signature().len()].trim_end_matches('.').to_owned()
}

/// Sorts an entry after the one that it continues, and otherwise as they are defined.
fn order(entry: &Entry) -> Vec<usize> {
    let (all, stem) = (registry::entries(), stem(entry));
    let before = all.iter().find(|other| vocabulary::path(other) == stem && other.topic == entry.topic);
    let own = all.iter().position(|other| std::ptr::eq(*other, entry));
    before.map(|before| order(before)).unwrap_or_default().into_iter().chain(own).collect()
}

/// Where to look for what may follow an unfinished chain, if that is listed under another one.
fn continuation(entry: &Entry) -> String {
    let next = registry::members(Some(entry.returns)).first().map(|next| stem(next));
    let elsewhere = next.filter(|next| gives(entry) == "part" && !vocabulary::path(entry).starts_with(next));
    elsewhere.map(|next| format!(" Continues like `{next}`.")).unwrap_or_default()
}

fn page() -> String {
    let topics = topics();
    for entry in registry::entries() {
        assert!(
            topics.iter().any(|(topic, _)| *topic == entry.topic),
            "tests/reference.txt needs an example for \"{}\"",
            entry.topic
        );
    }
    let link = |(topic, _): &(&str, &str)| {
        format!("[{topic}](#{})", topic.to_lowercase().replace(',', "").replace(' ', "-"))
    };
    let mut page = format!(
        "<!-- Generated from the block definitions. To rewrite it: {REWRITE} -->\n\n\
         # Block reference\n\n\
         Every block, with the shortest chain that leads to it. [The language](language.md) has the syntax.\n\n\
         - `value.`, `variable.` and `task.` stand for anything of that kind. Objects are values, and actions and conditions are tasks.\n\
         - `name?` may be left out, and `names…` is any number of arguments.\n\
         - A *declaration* belongs at the top level of a script. A *part* needs more calls after it, or is an argument of another block.\n\n\
         {}\n",
        topics.iter().map(link).collect::<Vec<_>>().join(" ·\n"),
    );
    for (topic, example) in topics {
        let mut entries: Vec<_> =
            registry::entries().iter().copied().filter(|entry| entry.topic == topic).collect();
        entries.sort_by_cached_key(|entry| order(entry));
        assert!(!entries.is_empty(), "no block has the topic \"{topic}\"");
        write!(page, "\n## {topic}\n\n```luny\n{example}\n```\n\n| Block | Gives | |\n|---|---|---|\n")
            .unwrap();
        for entry in entries {
            writeln!(page, "| `{}` | {} |", vocabulary::path(entry), description(entry)).unwrap();
        }
    }
    page
}

#[test]
fn the_reference_is_current() {
    let page = page().replace("\r\n", "\n");
    if std::env::var_os("LUNY_UPDATE").is_some() {
        std::fs::write(PAGE, &page).unwrap();
    }
    let written = std::fs::read_to_string(PAGE).unwrap().replace("\r\n", "\n");
    assert!(written == page, "docs/reference.md is stale; run {REWRITE}");
}
