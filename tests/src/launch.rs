//! Starting Godot and waiting for it.

use std::fs;
use std::marker::PhantomData;
use std::process::{Child, Command, Stdio};
use std::thread::sleep;
use std::time::{Duration, Instant};

use tempfile::NamedTempFile;

use crate::{Display, Project, Run};

/// Only there to end a hang, so it leaves room for a slow and busy machine.
const DEFAULT_TIME_OUT: Duration = Duration::from_secs(240);
const POLL: Duration = Duration::from_millis(10);

/// A run of Godot that has not started, and what is expected of it.
#[must_use = "nothing happens until `run` or `spawn`"]
pub struct Launch<'project> {
    command: Command,
    arguments: Vec<String>,
    windowed: bool,
    real_time: bool,
    time_out: Duration,
    expected: Expected,
    project: PhantomData<&'project Project>,
}

#[derive(Default)]
struct Expected {
    messages: Vec<String>,
    exit_code: i32,
}

impl<'project> Launch<'project> {
    pub(crate) fn new(command: Command, arguments: &[&str]) -> Self {
        Self {
            command,
            arguments: arguments.iter().map(ToString::to_string).collect(),
            windowed: false,
            real_time: false,
            time_out: DEFAULT_TIME_OUT,
            expected: Expected::default(),
            project: PhantomData,
        }
    }

    /// Each of `texts` must be in some error or warning, and every error or warning must hold one of them.
    pub fn expecting(mut self, texts: &[impl AsRef<str>]) -> Self {
        self.expected.messages.extend(texts.iter().map(|text| text.as_ref().to_owned()));
        self
    }

    /// The run must end with `code` and not with 0.
    pub fn exit_code(mut self, code: i32) -> Self {
        self.expected.exit_code = code;
        self
    }

    /// Ends the run and fails after this many seconds.
    pub fn time_out(mut self, seconds: u64) -> Self {
        self.time_out = Duration::from_secs(seconds);
        self
    }

    /// Sets an environment variable.
    pub fn env(mut self, name: &str, value: &str) -> Self {
        self.command.env(name, value);
        self
    }

    /// Leaves out `--fixed-fps 60`.
    pub fn real_time(mut self) -> Self {
        self.real_time = true;
        self
    }

    /// Adds `--verbose`, without which Godot does not report leaked `StringName`s.
    pub fn verbose(mut self) -> Self {
        self.command.arg("--verbose");
        self
    }

    /// Opens a window on `display` and draws in it.
    pub fn on(mut self, display: &Display) -> Self {
        self.windowed = true;
        self.env("DISPLAY", display.name())
    }

    /// Runs to the end, and panics with the whole log unless all went as expected.
    #[track_caller]
    pub fn run(self) -> Run {
        self.spawn().wait()
    }

    /// Runs to the end and leaves the judging to the caller; see [`Run::faults`].
    #[track_caller]
    pub fn run_unchecked(self) -> Run {
        self.spawn().finish()
    }

    /// Starts the run and returns at once.
    pub fn spawn(mut self) -> Running<'project> {
        let (stdout, stderr) = (NamedTempFile::new().unwrap(), NamedTempFile::new().unwrap());
        let window = ["--display-driver", "x11", "--rendering-driver", "opengl3", "--audio-driver", "Dummy"];
        self.command
            .arg("--no-header")
            .args(if self.windowed { &window[..] } else { &["--headless"] })
            .args(if self.real_time { &[][..] } else { &["--fixed-fps", "60"] })
            .args(&self.arguments)
            // With backtraces on, a debug build of gdext captures one whenever a node is used.
            .env("RUST_LIB_BACKTRACE", "0")
            .stdin(Stdio::null())
            .stdout(stdout.reopen().unwrap())
            .stderr(stderr.reopen().unwrap());
        let child = self.command.spawn().unwrap_or_else(|error| panic!("{:?}: {error}", self.command));
        Running { child, stdout, stderr, started: Instant::now(), launch: self }
    }
}

/// A run of Godot in progress. Dropping it ends the process.
pub struct Running<'project> {
    child: Child,
    stdout: NamedTempFile,
    stderr: NamedTempFile,
    started: Instant,
    launch: Launch<'project>,
}

impl Running<'_> {
    /// Waits until Godot has printed `text`.
    #[track_caller]
    pub fn wait_for(&mut self, text: &str) {
        loop {
            let ended = self.has_ended();
            if read(&self.stdout).contains(text) {
                return;
            }
            assert!(!ended, "Godot ended without printing {text:?}\n{}", self.so_far());
            sleep(POLL);
        }
    }

    /// Waits for the end, and panics with the whole log unless all went as expected.
    #[track_caller]
    pub fn wait(mut self) -> Run {
        let run = self.finish();
        let Expected { messages, exit_code } = &self.launch.expected;
        let faults = run.faults(messages, *exit_code);
        assert!(faults.is_empty(), "{}\n{run}", faults.join("\n"));
        run
    }

    #[track_caller]
    fn finish(&mut self) -> Run {
        while !self.has_ended() {
            sleep(POLL);
        }
        self.so_far()
    }

    #[track_caller]
    fn has_ended(&mut self) -> bool {
        let ended = self.child.try_wait().unwrap().is_some();
        let limit = self.launch.time_out;
        assert!(
            ended || self.started.elapsed() < limit,
            "Godot still ran after {limit:?}\n{}",
            self.so_far()
        );
        ended
    }

    fn so_far(&mut self) -> Run {
        let exit_code = self.child.try_wait().unwrap().and_then(|status| status.code());
        Run { stdout: read(&self.stdout), stderr: read(&self.stderr), exit_code }
    }
}

impl Drop for Running<'_> {
    fn drop(&mut self) {
        self.child.kill().and_then(|()| self.child.wait()).ok();
    }
}

fn read(log: &NamedTempFile) -> String {
    String::from_utf8_lossy(&fs::read(log.path()).unwrap()).replace("\r\n", "\n")
}
