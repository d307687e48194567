//! A virtual screen, for tests that need a window. Linux only.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

/// An X server of the test's own, 1600 by 900, with no window manager. Dropping it ends the server.
pub struct Display {
    server: Child,
    name: String,
}

impl Display {
    /// Starts Xvfb on a free display and waits until it takes connections.
    pub fn start() -> Self {
        let mut server = Command::new("Xvfb")
            .args(["-displayfd", "1", "-screen", "0", "1600x900x24", "-nolisten", "tcp", "-noreset"])
            .stdout(Stdio::piped())
            .spawn()
            .expect("this test needs Xvfb and Mesa (on Debian: xvfb, libgl1, libgl1-mesa-dri)");
        let mut number = String::new();
        BufReader::new(server.stdout.as_mut().unwrap()).read_line(&mut number).unwrap();
        let display = Self { server, name: format!(":{}", number.trim()) };
        assert!(!number.is_empty(), "Xvfb did not start");
        display
    }

    /// The value of `DISPLAY` that reaches it.
    pub fn name(&self) -> &str {
        &self.name
    }
}

impl Drop for Display {
    fn drop(&mut self) {
        self.server.kill().and_then(|()| self.server.wait()).ok();
    }
}
