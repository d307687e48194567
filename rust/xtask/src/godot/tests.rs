//! Finding and fetching the engine, with shell scripts as engines and a server on this machine.

use std::collections::HashMap;
use std::fs;
use std::io::{BufRead, BufReader, Cursor, Write};
use std::net::TcpListener;
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use sha2::{Digest, Sha512};
use tempfile::TempDir;
use zip::write::SimpleFileOptions;

use super::{ADVICE, Places, parse_version};
use crate::cache::Cache;
use crate::files;
use crate::workspace::Profile;

const ENGINE: &str = "/4.6.3-stable/Godot_v4.6.3-stable_linux.x86_64.zip";
const SUMS: &str = "/4.6.3-stable/SHA512-SUMS.txt";

type Served = Arc<Mutex<HashMap<String, Vec<u8>>>>;

/// A machine with no engine and an empty cache, whose mirror serves nothing yet.
struct Machine {
    places: Places,
    served: Served,
    folder: TempDir,
    _alone: MutexGuard<'static, ()>,
}

impl Machine {
    fn new() -> Self {
        // A script cannot be run while a fork made by another test still has it open for writing.
        static ALONE: Mutex<()> = Mutex::new(());
        let _alone = ALONE.lock().unwrap_or_else(PoisonError::into_inner);
        let (folder, served) = (tempfile::tempdir().unwrap(), Served::default());
        let places = Places {
            chosen: None,
            folders: vec![folder.path().join("first"), folder.path().join("second")],
            mirror: Some(serve(served.clone())),
            cache: Cache(folder.path().join("cache")),
        };
        Self { places, served, folder, _alone }
    }

    fn install(&self, file: &str, version: &str) -> PathBuf {
        let path = self.folder.path().join(file);
        files::write(&path, engine_script(version)).unwrap();
        fs::set_permissions(&path, fs::Permissions::from_mode(0o755)).unwrap();
        path
    }

    /// Serves a zip of `entries` at `path`, with its sum beside it.
    fn publish(&self, path: &str, entries: &[(&str, &str)]) {
        let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
        for (name, text) in entries {
            zip.start_file(*name, SimpleFileOptions::default().unix_permissions(0o755)).unwrap();
            zip.write_all(text.as_bytes()).unwrap();
        }
        let zip = zip.finish().unwrap().into_inner();
        let sum: String = Sha512::digest(&zip).iter().map(|byte| format!("{byte:02x}")).collect();
        let (release, name) = path.rsplit_once('/').unwrap();
        let sums = format!("0123  other_{name}\r\n{sum}  {name}\r\n");
        let mut served = self.served.lock().unwrap();
        served.extend([(path.to_owned(), zip), (format!("{release}/SHA512-SUMS.txt"), sums.into())]);
    }

    fn publish_engine(&self) {
        self.publish(
            ENGINE,
            &[("Godot_v4.6.3-stable_linux.x86_64", &engine_script("4.6.3.stable.official"))],
        );
    }

    fn failure(&self) -> String {
        format!("{:#}", self.places.engine().unwrap_err())
    }
}

fn engine_script(version: &str) -> String {
    format!("#!/bin/sh\necho {version}\n")
}

fn serve(served: Served) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = format!("http://{}/", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        for mut stream in listener.incoming().map(Result::unwrap) {
            let lines = BufReader::new(&stream).lines().map(Result::unwrap);
            let request: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
            let body = served.lock().unwrap().get(request[0].split(' ').nth(1).unwrap()).cloned();
            let status = if body.is_some() { "200 OK" } else { "404 Not Found" };
            let body = body.unwrap_or_default();
            write!(stream, "HTTP/1.0 {status}\r\nContent-Length: {}\r\n\r\n", body.len()).unwrap();
            stream.write_all(&body).unwrap();
        }
    });
    address
}

#[test]
fn a_version_line_gives_the_release_tag() {
    assert_eq!(parse_version("4.5.stable.official.876b29033\r"), Some(((4, 5), "4.5-stable".into())));
    assert_eq!(parse_version("4.6.3.stable.debian4.6.3+ds-2"), Some(((4, 6), "4.6.3-stable".into())));
    assert_eq!(parse_version("4.10.beta2.mono.official"), Some(((4, 10), "4.10-beta2".into())));
    assert_eq!(parse_version("Usage: godot"), None);
}

#[test]
fn an_old_engine_on_the_path_is_passed_over() {
    let machine = Machine::new();
    machine.install("first/godot", "3.6.stable");
    machine.install("first/godot4", "4.4.1.stable");
    let new_enough = machine.install("second/godot", "4.5.stable");
    assert_eq!(machine.places.engine().unwrap().path, new_enough);
}

#[test]
fn the_chosen_engine_wins_by_path_or_by_name() {
    let mut machine = Machine::new();
    machine.install("first/godot", "4.6.stable");
    let chosen = machine.install("second/my godot 4.5", "4.5.stable");
    for spelling in [chosen.clone(), "my godot 4.5".into()] {
        machine.places.chosen = Some(spelling);
        assert_eq!(machine.places.engine().unwrap().path, chosen);
    }
}

#[test]
fn a_wrong_choice_is_an_error_even_when_there_is_another_engine() {
    let mut machine = Machine::new();
    machine.install("first/godot", "4.6.stable");
    let choices = [
        (machine.install("old", "4.4.1.stable"), "is Godot 4.4.1-stable"),
        (machine.install("other", "hello"), "not a version of Godot"),
        (machine.folder.path().join("absent"), "cannot start"),
    ];
    for (choice, reason) in choices {
        machine.places.chosen = Some(choice);
        let failure = machine.failure();
        assert!(failure.starts_with("GODOT must name") && failure.contains(reason), "{failure}");
    }
}

#[test]
fn the_official_release_is_fetched_once() {
    let machine = Machine::new();
    machine.publish_engine();
    let fetched = machine.places.engine().unwrap();
    assert_eq!(fetched.tag, "4.6.3-stable");
    assert!(fetched.path.starts_with(&machine.places.cache.0));

    machine.served.lock().unwrap().clear();
    assert_eq!(machine.places.engine().unwrap().path, fetched.path);
}

#[test]
fn a_corrupt_download_is_refused_and_not_remembered() {
    let machine = Machine::new();
    machine.publish_engine();
    machine.served.lock().unwrap().get_mut(ENGINE).unwrap()[40] ^= 1;
    assert!(machine.failure().contains("is corrupt"));

    machine.publish_engine();
    machine.places.engine().unwrap();
}

#[test]
fn with_no_engine_to_be_had_the_error_gives_advice() {
    let machine = Machine::new();
    let assert_fails_with = |reason: &str| {
        let failure = machine.failure();
        assert!(failure.starts_with(ADVICE) && failure.contains(reason), "{failure}");
    };
    assert_fails_with("404");

    machine.publish_engine();
    machine.served.lock().unwrap().remove(ENGINE);
    assert_fails_with(ENGINE);

    machine.served.lock().unwrap().insert(SUMS.into(), "0123  something_else.zip\n".into());
    assert_fails_with("does not list");
}

#[test]
fn templates_come_from_beside_the_engine_or_from_its_own_release() {
    let machine = Machine::new();
    machine.install("first/godot", "4.5.1.stable.official");
    let godot = machine.places.engine().unwrap();
    let entries = [("templates/linux_debug.x86_64", "debug"), ("templates/linux_release.x86_64", "release")];
    machine.publish("/4.5.1-stable/Godot_v4.5.1-stable_export_templates.tpz", &entries);
    for profile in [Profile::Debug, Profile::Release] {
        let template = machine.places.template(&godot, profile).unwrap();
        assert_eq!(fs::read_to_string(template).unwrap(), profile.name());
    }

    let beside = machine.install("first/godot-template-release", "4.5.1.stable").canonicalize().unwrap();
    assert_eq!(machine.places.template(&godot, Profile::Release).unwrap(), beside);
}
