//! `cargo xtask`.

use std::path::PathBuf;

use anyhow::{Result, bail};
use xtask::godot::Godot;
use xtask::workspace::Profile;
use xtask::{addon, bench, checks, console, demo, devices, package};

const USAGE: &str = "\
Usage: cargo xtask TASK

  demo [--dev]     Build the addon and start the demo; with no display, play a scripted run
  test             Run every check and test
  build [--dev]    Put the addon in addons/luny/; --dev builds faster and does not optimise
  bench [FILTER]   Measure Luny against GDScript, in the set `ordinary` or the rows whose names contain FILTER
  bench-debugger [FILTER]
                   Measure those rows, or the set `ordinary`, with and without a debugger attached
  package [--all [--phones]]
                   Write the addon's zip for this machine, or for desktops and the web, or also for phones
  ios              On a Mac, build the library for iOS that --phones takes
  platforms [NAME] Test the packaged libraries on windows, web, web-threads and arm64, and type-check phones
  console          Build the static library with panic = \"abort\", link it from C and run it in Godot
  godot            Print the engine's path, fetching one if there is none";

fn main() -> Result<()> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let print = |path: PathBuf| println!("{}", path.display());
    match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["demo"] => demo::run(Profile::Release)?,
        ["demo", "--dev"] => demo::run(Profile::Debug)?,
        ["build"] => print(addon::build(Profile::Release)?),
        ["build", "--dev"] => print(addon::build(Profile::Debug)?),
        ["test"] => checks::run()?,
        ["bench"] => bench::run("")?,
        ["bench", filter] => bench::run(filter)?,
        ["bench-debugger"] => bench::debugger::run("ordinary")?,
        ["bench-debugger", filter] => bench::debugger::run(filter)?,
        ["package"] => print(package::for_host()?),
        ["package", "--all"] => print(package::for_all()?),
        ["package", "--all", "--phones"] => print(package::for_all_and_phones()?),
        ["ios"] => print(package::ios()?),
        ["console"] => print(console::build_and_check()?),
        ["platforms"] => devices::run(None)?,
        ["platforms", name] => devices::run(Some(name))?,
        ["godot"] => print(Godot::find()?.path),
        [] | ["help" | "--help" | "-h"] => println!("{USAGE}"),
        _ => bail!("`{}` is not a task\n\n{USAGE}", arguments.join(" ")),
    }
    Ok(())
}
