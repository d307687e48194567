//! The licences of the code that is linked into the libraries.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use crate::platform::Platform;
use crate::toolchain::Toolchain;
use crate::{shell, workspace};

const PREFACE: &str = "\
Luny is under the MIT licence, whose text is below. Ship this file with a game that uses it.

Luny's libraries contain the Rust standard library (MIT OR Apache-2.0, https://github.com/rust-lang/rust)
and the crates below, all unmodified. The source code of each is at its address. Cross-built libraries also
contain parts of LLVM's runtime (Apache-2.0 WITH LLVM-exception, https://llvm.org/LICENSE.txt) and, for
Windows, of mingw-w64's (ZPL-2.1, https://www.mingw-w64.org).

Crates under MPL-2.0 are subject to the Mozilla Public License 2.0, at https://mozilla.org/MPL/2.0/.
It covers those crates' own files, and not a game's.

";
const LICENCE_FILES: [&str; 5] = ["LICENSE", "LICENCE", "COPYING", "NOTICE", "UNLICENSE"];

/// The text of the notices for a package with libraries for `platforms`.
pub fn generate(platforms: &[Platform]) -> Result<String> {
    let mut cargo = workspace::cargo();
    cargo.args(["metadata", "--format-version", "1"]);
    for target in platforms.iter().flat_map(|platform| platform.targets()) {
        cargo.args(["--filter-platform", target]);
    }
    let metadata: Value = serde_json::from_str(&shell::read(&mut cargo)?)?;

    let mut notices = PREFACE.to_owned();
    let mut users_of_text = BTreeMap::<String, Vec<&str>>::new();
    users_of_text.insert(own_licence()?, vec!["Luny"]);
    // On Windows itself the library is linked with Microsoft's runtime.
    if platforms.contains(&Platform::Windows) && !cfg!(windows) {
        users_of_text.insert(Toolchain::mingw_licence()?.trim().into(), vec!["mingw-w64"]);
    }
    for package in linked_crates(&metadata)? {
        let field =
            |key: &str| package[key].as_str().with_context(|| format!("{} has no {key}", package["id"]));
        let (name, licence) = (field("name")?, field("license")?);
        writeln!(notices, "{name} {} ({licence}) {}", field("version")?, field("repository")?)?;

        let mut texts = licence_texts(&Path::new(field("manifest_path")?).with_file_name(""))?;
        if texts.is_empty() && licence == "MIT" {
            texts.extend(mit_text(package)?);
        }
        // The MPL asks for a pointer to its text. The others ask for a copy.
        ensure!(!texts.is_empty() || licence == "MPL-2.0", "{name} comes without the text of its licence");
        texts.into_iter().for_each(|text| users_of_text.entry(text).or_default().push(name));
    }
    for (text, names) in users_of_text {
        write!(notices, "\n{}\n{}\n\n{text}\n", "=".repeat(80), names.join(", "))?;
    }
    Ok(notices)
}

/// Others' crates that the addon depends on at run time, directly or not.
fn linked_crates(metadata: &Value) -> Result<Vec<&Value>> {
    let packages = || items(&metadata["packages"]);
    let is_macro =
        |package: &Value| items(&package["targets"]).any(|target| target["kind"][0] == "proc-macro");
    let addon =
        packages().find(|package| package["name"] == super::PACKAGE).context("the addon is missing")?;

    let mut linked = BTreeSet::new();
    let mut pending = vec![&addon["id"]];
    while let Some(id) = pending.pop() {
        if packages().any(|package| package["id"] == *id && !is_macro(package)) && linked.insert(id.as_str())
        {
            let nodes = items(&metadata["resolve"]["nodes"]).filter(|node| node["id"] == *id);
            let is_normal = |edge: &&Value| items(&edge["dep_kinds"]).any(|kind| kind["kind"].is_null());
            pending.extend(
                nodes.flat_map(|node| items(&node["deps"])).filter(is_normal).map(|edge| &edge["pkg"]),
            );
        }
    }
    let is_wanted =
        |package: &&Value| linked.contains(&package["id"].as_str()) && !package["source"].is_null();
    Ok(packages().filter(is_wanted).collect())
}

fn own_licence() -> Result<String> {
    Ok(fs::read_to_string(workspace::root().join("LICENSE"))?.replace("\r\n", "\n").trim().into())
}

fn items(array: &Value) -> impl Iterator<Item = &Value> {
    array.as_array().into_iter().flatten()
}

/// The MIT licence in the names of a crate's authors, for one that declares it and comes with no copy.
fn mit_text(package: &Value) -> Result<Option<String>> {
    let authors: Vec<_> = items(&package["authors"]).filter_map(Value::as_str).collect();
    let own = own_licence()?;
    let terms =
        own.find("Permission is hereby").filter(|_| !authors.is_empty()).map(|start| own[start..].trim());
    Ok(terms.map(|terms| format!("MIT License\n\nCopyright (c) {}\n\n{terms}", authors.join(", "))))
}

fn licence_texts(folder: &Path) -> Result<BTreeSet<String>> {
    let mut texts = BTreeSet::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().to_uppercase();
        if entry.path().is_file() && LICENCE_FILES.iter().any(|start| name.starts_with(start)) {
            texts.insert(
                String::from_utf8_lossy(&fs::read(entry.path())?).replace("\r\n", "\n").trim().into(),
            );
        }
    }
    Ok(texts)
}
