//! Misspells each name in `godot-project/` in turn, and counts how many of those slips are reported.
//!
//! The names are found in the text by what stands before them, so those that the check does not follow count too.
//! `cargo test -p luny-scenes mutation -- --nocapture` prints the table and each miss.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::Path;

use luny_classes::GodotClasses;
use luny_core::classes::ClassDatabase;
use luny_lang::project::Index;

use crate::project::Project;

/// What comes before a string that is a name, without spaces. The first that fits counts.
const STRINGS: &[(&str, &[&str])] = &[
    ("event", &["Event(", ".Send(", ".Broadcast("]),
    ("global", &["GVar[", "GVar.Define("]),
    (
        "group",
        &["Get.First(", "Get.Nearest(", "Get.Count(", "Get.Within(", ".IsIn(", "ForEach(", "_group(", " in"],
    ),
    ("variable", &[".Var[", "Var.Export("]),
    ("node", &["Get.Child(", "Get.Node(", "get_node("]),
    ("UI node", &["UI.Show(", "UI.Hide(", "UI.Toggle(", "UI.Text(", "UI.Bind(", "Input.Click("]),
    ("signal", &["Signal(", "Signal.Define(", ".Emit(", "emit_signal("]),
    ("clip", &["Animation.Play(", "play("]),
    ("member", &[".Call(", ".Set("]),
];

struct Site {
    kind: &'static str,
    path: String,
    name: Range<usize>,
}

fn is_name_part(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

fn word_at(text: &str, start: usize) -> Range<usize> {
    start..text[start..].find(|letter| !is_name_part(letter)).map_or(text.len(), |length| start + length)
}

/// The kind of name that a string holds, by the code before and after it.
fn kind_of_string(before: &str, after: &str, script: &str) -> Option<&'static str> {
    let before = before.trim_end();
    // The call that the string is an argument of.
    let mut depth = 0;
    let opens = |letter: char| {
        depth += i32::from(letter == ')') - i32::from(letter == '(');
        depth < 0
    };
    let call = before.rfind(opens).map_or("", |at| &before[..=at]);
    match () {
        () if before.ends_with("Event.Emit(") => None,
        () if before.ends_with(".With(") => Some(if after.starts_with(',') { "variable" } else { "group" }),
        () if before.ends_with(',') && call.ends_with("Signal(") => Some("signal"),
        () => listed(before).or_else(|| passed_on(before, script)),
    }
}

fn listed(before: &str) -> Option<&'static str> {
    STRINGS
        .iter()
        .find(|(_, starts)| starts.iter().any(|start| before.ends_with(start)))
        .map(|(kind, _)| *kind)
}

/// For the first argument of one of the script's functions, the kind that the parameter is used as.
fn passed_on(before: &str, script: &str) -> Option<&'static str> {
    let name = before.strip_suffix('(')?.rsplit(|letter| !is_name_part(letter)).next()?;
    let at = ["func", "task"].iter().find_map(|keyword| script.find(&format!("{keyword} {name}(")))?;
    let parameter = &script[word_at(script, at + name.len() + 6)];
    let body = script[at..].split("\n}").next()?;
    let is_whole = |(at, _): &(usize, &str)| body[at + parameter.len()..].starts_with([',', ')', ']']);
    body.match_indices(parameter).filter(is_whole).find_map(|(at, _)| listed(&body[..at]))
}

/// Whether a name after a dot is a member of an object. The others are an import's names, the keys of maps, and
/// what only the built-in types have, such as `x` and `append`.
fn is_objects_member(name: &str, owner: &str, script: &str, project: &Project) -> bool {
    const TYPES: [&str; 7] = ["Vector2", "Vector3", "Color", "String", "Array", "Dictionary", "Rect2"];
    let is_key =
        |text: &String| ["{", ", ", "  "].iter().any(|before| text.contains(&format!("{before}{name}: ")));
    let is_declared = |text: &String| {
        [format!("let {name} "), format!("Export(\"{name}\"")].iter().any(|it| text.contains(it))
    };
    let scripts = || project.files.iter().filter(|(path, _)| path.ends_with(".luny")).map(|(_, text)| text);
    let is_of_nodes = ["Sprite2D", "Label"].iter().any(|class| GodotClasses.member(class, name).is_some());
    name.starts_with(char::is_lowercase)
        && !script.contains(&format!("\" as {owner}\n"))
        && (is_of_nodes || TYPES.iter().all(|built_in| GodotClasses.member(built_in, name).is_none()))
        && (is_of_nodes || !scripts().any(is_key) || scripts().any(is_declared))
}

fn sites_in_script(path: &str, text: &str, project: &Project) -> Vec<Site> {
    let (mut sites, mut at) = (Vec::new(), 0);
    let mut add = |kind, name: Range<usize>| sites.push(Site { kind, path: path.to_owned(), name });
    // For each open bracket, the quote of the template that it is a hole of.
    let (mut holes, mut template): (Vec<Option<char>>, _) = (Vec::new(), None);
    while let Some(letter) = text[at..].chars().next() {
        let (before, mut next) = (&text[..at], at + letter.len_utf8());
        let follows_value = before.ends_with(|last: char| is_name_part(last) || ")]".contains(last));
        match (letter, template) {
            ('{', _) => holes.push(template.take()),
            (_, Some(quote)) => template = Some(quote).filter(|quote| letter != *quote),
            ('}', _) => template = holes.pop().flatten(),
            ('/', _) if text[next..].starts_with('/') => {
                next = text[at..].find('\n').map_or(text.len(), |end| at + end)
            }
            ('"' | '\'', _) if before.ends_with('$') => template = Some(letter),
            ('"' | '\'', _) => {
                let inside = next..next + text[next..].find(letter).unwrap();
                next = inside.end + 1;
                let kind = kind_of_string(before, &text[next..], text);
                let mut start = inside.start;
                for part in text[inside].split(['/', ':']) {
                    kind.filter(|_| part.contains(char::is_alphabetic))
                        .inspect(|kind| add(kind, start..start + part.len()));
                    start += part.len() + 1;
                }
            }
            ('$' | '%', _) if text[next..].starts_with(char::is_alphabetic) && !follows_value => loop {
                let name = word_at(text, next);
                next = name.end;
                add("node", name);
                if !text[next..].starts_with('/') {
                    break;
                }
                next += 1;
            },
            ('.', _) if !before.ends_with('.') => {
                let (name, owner) =
                    (word_at(text, next), before.rsplit(|letter| !is_name_part(letter)).next().unwrap());
                if is_objects_member(&text[name.clone()], owner, text, project) {
                    add("member", name);
                }
            }
            _ => {}
        }
        at = next;
    }
    sites
}

fn sites_in_scene(path: &str, text: &str, index: &Index) -> Vec<Site> {
    let exports: Vec<&str> =
        index.scripts().flat_map(|it| &it.outline().exports).map(|it| it.name.as_str()).collect();
    let (mut sites, mut at) = (Vec::new(), 0);
    for line in text.split_inclusive('\n') {
        let start = at + if line.starts_with("vars/") { "vars/".len() } else { 0 };
        let name = word_at(text, start);
        let is_own =
            exports.contains(&&text[name.clone()]) && !GodotClasses.is_member_name(&text[name.clone()]);
        if start > at || is_own && text[name.end..].starts_with(" = ") {
            sites.push(Site { kind: "override", path: path.to_owned(), name });
        }
        at += line.len();
    }
    sites
}

/// A definition whose name nothing else spells can have any name, so misspelling it is no slip.
fn is_free(site: &Site, project: &Project) -> bool {
    let text = &project.files[&site.path];
    let (before, name) = (&text[..site.name.start - 1], &text[site.name.clone()]);
    let count = |form: &str| project.files.values().map(|text| text.matches(form).count()).sum::<usize>();
    if before.ends_with("GVar.Define(") {
        return ['"', '\''].iter().map(|quote| count(&format!("GVar[{quote}{name}{quote}"))).sum::<usize>()
            == 0;
    }
    // Only the game's own folder can use its scripts.
    let folder = &site.path[..site.path.rfind('/').unwrap()];
    let forms = [
        format!("/{name} = "),
        format!("\n{name} = "),
        format!("With(\"{name}\""),
        format!(".Var[\"{name}\""),
    ];
    let is_member = |text: &str| {
        let is_of_object = |(at, _): &(usize, &str)| {
            let owner = text[..*at].rsplit(|letter| !is_name_part(letter)).next().unwrap();
            &text[word_at(text, at + 1)] == name && !text.contains(&format!("\" as {owner}\n"))
        };
        text.match_indices('.').any(|found| is_of_object(&found))
    };
    let uses_it = |(path, text): (&String, &String)| {
        path.starts_with(folder)
            && (forms.iter().any(|form| text.contains(form)) || path.ends_with(".luny") && is_member(text))
    };
    before.ends_with("Var.Export(") && !project.files.iter().any(uses_it)
}

/// Swaps two letters after the first, or else doubles the last.
fn misspelt(name: &str) -> String {
    let mut letters: Vec<char> = name.chars().collect();
    let can_swap = |at: &usize| {
        letters[*at] != letters[at + 1] && letters[*at..at + 2].iter().all(|it| it.is_lowercase())
    };
    match (1..letters.len() - 1).rev().find(can_swap) {
        Some(at) => letters.swap(at, at + 1),
        None => letters.push(letters[letters.len() - 1]),
    }
    letters.into_iter().collect()
}

/// Whether the project has a mistake with the name misspelt. It is left as it was.
fn is_caught(site: &Site, project: &mut Project, index: &mut Index) -> bool {
    let original = project.files[&site.path].clone();
    project
        .files
        .get_mut(&site.path)
        .unwrap()
        .replace_range(site.name.clone(), &misspelt(&original[site.name.clone()]));
    let has_it = |script: &&luny_script::Script| script.files().any(|(path, _)| path == site.path);
    let former: Vec<_> = index.scripts().filter(has_it).cloned().collect();
    if former.is_empty() {
        project.add(index, &site.path);
    }
    former.iter().for_each(|script| project.add(index, script.name()));
    // Most slips show in their own script, which spares checking the others.
    let own = index.scripts().find(|script| script.name() == site.path);
    let is_caught = own.is_some_and(|own| own.has_errors() || !index.survey(project).check(own).is_empty())
        || !project.report(index).is_empty();
    project.files.insert(site.path.clone(), original);
    if former.is_empty() {
        project.add(index, &site.path);
    }
    former.into_iter().for_each(|script| drop(index.add_script(script)));
    is_caught
}

#[test]
fn the_games_give_no_warning_and_nearly_every_misspelt_name_in_them_does() {
    let mut project = Project::read(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../../godot-project"));
    let mut index = project.index();
    assert_eq!(project.report(&index), [""; 0]);

    let sites_in = |(path, text): (&String, &String)| match path.rsplit('.').next() {
        Some("luny") => sites_in_script(path, text, &project),
        Some("tscn") => sites_in_scene(path, text, &index),
        _ => Vec::new(),
    };
    let all = project.files.iter().flat_map(sites_in);
    let (free, sites): (Vec<Site>, Vec<Site>) = all.partition(|site| is_free(site, &project));
    let mut counts = BTreeMap::<&str, (usize, usize)>::new();
    for site in &sites {
        let is_caught = is_caught(site, &mut project, &mut index);
        for kind in [site.kind, "all"] {
            let (caught, total) = counts.entry(kind).or_default();
            (*caught, *total) = (*caught + usize::from(is_caught), *total + 1);
        }
        if !is_caught {
            let text = &project.files[&site.path];
            let line = text[..site.name.start].matches('\n').count() + 1;
            println!("missed: {}:{line}: {} {}", site.path, site.kind, &text[site.name.clone()]);
        }
    }
    counts.iter().for_each(|(kind, (caught, total))| println!("{kind:<10} {caught:>4} of {total:>4}"));
    println!("{} definitions that nothing else names are not counted", free.len());
    let (caught, total) = counts["all"];
    assert!(total > 300 && counts.len() >= 9, "too few names were found: {counts:?}");
    assert!(caught * 100 >= total * 95, "{caught} of {total}");
}
