//! Writes the hashes of Godot's methods, by which the floor asks for their binds.

use std::fmt::Write;
use std::path::Path;

use serde_json::Value;

fn main() {
    let api: Value = gdextension_api::version_4_5::load_extension_api_json().parse().unwrap();
    let mut table = String::new();
    for class in api["classes"].as_array().unwrap() {
        for method in class["methods"].as_array().into_iter().flatten() {
            let [class, name] = [class, method].map(|item| item["name"].as_str().unwrap());
            writeln!(table, "{class}.{name} {}", method["hash"]).unwrap();
        }
    }
    std::fs::write(Path::new(&std::env::var("OUT_DIR").unwrap()).join("hashes.txt"), table).unwrap();
    println!("cargo::rerun-if-changed=build.rs");
}
