//! The top-level modules of each crate form layers: no two import each other, directly or round a circle.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use xtask::files;
use xtask::workspace::root;

type Imports = BTreeMap<String, BTreeSet<String>>;

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter: char| !letter.is_alphanumeric() && letter != '_').filter(|word| !word.is_empty())
}

/// The text of each top-level module, without comments, and with `super` in its own file written as `crate`.
fn modules(source: &Path) -> BTreeMap<String, String> {
    let mut modules = BTreeMap::<String, String>::new();
    for file in files::list(source, &[]).unwrap() {
        let parts: Vec<_> = file.iter().map(|part| part.to_str().unwrap().trim_end_matches(".rs")).collect();
        let text = fs::read_to_string(source.join(&file)).unwrap();
        let lines = text
            .lines()
            .take_while(|line| *line != "mod tests {")
            .filter(|line| !line.trim().starts_with("//"));
        let text = lines.collect::<Vec<_>>().join("\n").replace("$crate::", "");
        let is_top = matches!(parts[..], [_] | [_, "mod"]);
        let text = if is_top { text.replace("super::", "crate::") } else { text };
        modules.entry(parts[0].to_owned()).or_default().push_str(&text);
    }
    modules.retain(|name, _| name != "lib" && name != "main");
    modules
}

/// The first name of each path that starts at the crate's root.
fn roots(text: &str) -> Vec<&str> {
    let mut names = Vec::new();
    for path in text.split("crate::").skip(1) {
        let Some(list) = path.strip_prefix('{') else {
            names.extend(words(path).next());
            continue;
        };
        let mut depth = 0;
        names.extend(words(list).next());
        for (at, letter) in list.char_indices() {
            match letter {
                '{' => depth += 1,
                '}' if depth == 0 => break,
                '}' => depth -= 1,
                ',' if depth == 0 => names.extend(words(list[at..].split('}').next().unwrap()).next()),
                _ => {}
            }
        }
    }
    names
}

/// Whether the module has the item that the crate's root offers under `name`.
fn defines(text: &str, name: &str) -> bool {
    let words: Vec<_> = words(text).collect();
    let items = ["struct", "enum", "trait", "type", "static", "const", "macro_rules"];
    words.windows(2).any(|pair| pair[1] == name && items.contains(&pair[0]))
        || text.contains(&format!("\npub fn {name}("))
        || text.contains(&format!("\n    {name} => \""))
}

fn imports(modules: &BTreeMap<String, String>) -> Imports {
    let owner = |name: &str| {
        let defining = || modules.iter().find(|(_, text)| defines(text, name));
        modules.get_key_value(name).or_else(defining).map(|(module, _)| module.clone())
    };
    let used = |(module, text): (&String, &String)| {
        let names: BTreeSet<_> = roots(text).into_iter().collect();
        (module.clone(), names.into_iter().filter_map(owner).filter(|other| other != module).collect())
    };
    modules.iter().map(used).collect()
}

/// What is left when the modules that import nothing, or that nothing imports, are taken away again and again.
fn circles(mut imports: Imports) -> Imports {
    loop {
        let before = imports.clone();
        imports.retain(|module, used| {
            used.retain(|other| before.contains_key(other));
            !used.is_empty() && before.values().any(|others| others.contains(module))
        });
        if imports == before {
            return imports;
        }
    }
}

#[test]
fn no_crate_has_an_import_circle() {
    let crates = root().join("rust").read_dir().unwrap().map(|entry| entry.unwrap().path());
    let found = crates.map(|path| (circles(imports(&modules(&path.join("src")))), path));
    assert_eq!(found.filter(|(circles, _)| !circles.is_empty()).collect::<Vec<_>>(), []);
}

#[test]
fn a_circle_through_a_list_and_a_name_of_the_root_is_found() {
    let texts = [
        ("high", "use crate::{low::{A, B}, middle};\npub struct Top;"),
        ("middle", "use crate::Top;"),
        ("low", "pub struct A;"),
    ];
    let modules = texts.map(|(name, text)| (name.to_owned(), text.to_owned())).into();
    assert_eq!(circles(imports(&modules)).into_keys().collect::<Vec<_>>(), ["high", "middle"]);
}
