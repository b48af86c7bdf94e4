//! Runs `fogline` as a user would, in a folder of its own.

use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Output, Stdio};
use std::sync::LazyLock;

use serde_json::Value;

use crate::folder::{Folder, repository};

/// Cargo builds a package's program only for that package's own tests, so this asks for it. The features are those of the
/// test run, and `--examples` brings in those of the dev-dependencies, so no library is built a second time.
static BUILT: LazyLock<Vec<Value>> = LazyLock::new(|| {
    let mut cargo = Command::new(env!("CARGO"));
    cargo
        .args(["build", "--workspace", "--bins", "--lib", "--examples", "--message-format=json"])
        .current_dir(repository());
    cargo.args(match (cfg!(feature = "gamepad"), cfg!(feature = "sound")) {
        (true, true) => Some("--all-features"),
        (true, false) => Some("--features=gamepad"),
        (false, true) => Some("--features=sound"),
        (false, false) => None,
    });
    cargo.args((!cfg!(debug_assertions)).then_some("--release"));
    json_lines(&build(&mut cargo))
});

/// Runs a command that calls cargo, and gives standard output.
pub fn build(command: &mut Command) -> String {
    // Build scripts watch some of what cargo sets for this test, and would run again.
    for (name, _) in
        std::env::vars().filter(|(name, _)| name.starts_with("CARGO_PKG") || name.starts_with("CARGO_MANI"))
    {
        command.env_remove(name);
    }
    succeeded(command.output().unwrap())
}

/// The path of the program, or of an example.
pub fn executable(name: &str) -> &'static str {
    BUILT.iter().filter(|message| message["target"]["name"] == name).find_map(|own| own["executable"].as_str()).unwrap()
}

/// The file of one of the workspace's libraries.
pub fn artefact(name: &str) -> PathBuf {
    BUILT.iter().find(|message| message["target"]["name"] == name).unwrap()["filenames"][0].as_str().unwrap().into()
}

pub fn json_lines(text: &str) -> Vec<Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

impl Folder {
    /// The program with these arguments, which are split at spaces. It has no display, and no way to the user's
    /// saves, settings or speakers.
    pub fn command(&self, arguments: &str) -> Command {
        self.command_for(executable("fogline"), arguments)
    }

    pub fn command_for(&self, program: &str, arguments: &str) -> Command {
        let mut command = Command::new(program);
        command.args(arguments.split_whitespace()).current_dir(self.path(""));
        command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
        command.env("XDG_DATA_HOME", self.path("data")).env("XDG_RUNTIME_DIR", self.path(""));
        command.env("XDG_CONFIG_HOME", self.path("config")).env("ALSA_CONFIG_PATH", self.path("alsa.conf"));
        command
    }

    pub fn feed(&self, arguments: &str, input: &str) -> Output {
        let mut command = self.command(arguments);
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        // The write fails if the program has already exited.
        _ = child.stdin.take().unwrap().write_all(input.as_bytes());
        child.wait_with_output().unwrap()
    }

    /// Expects success, and gives standard output.
    #[track_caller]
    pub fn run(&self, arguments: &str) -> String {
        succeeded(self.feed(arguments, ""))
    }

    /// Expects one error that holds each of `words`.
    #[track_caller]
    pub fn refuses(&self, arguments: &str, words: &[&str]) {
        assert_refused(&self.feed(arguments, ""), words);
    }

    /// Runs a scenario with these further arguments, and gives its trace.
    #[track_caller]
    pub fn simulate(&self, scenario: Value, arguments: &str) -> Vec<Value> {
        self.write("scenario.json", scenario.to_string());
        self.run(&format!("simulate scenario.json --trace trace.jsonl {arguments}"));
        json_lines(&self.text("trace.jsonl"))
    }

    /// Plays with no window, as `FOGLINE_KEYS` says, and gives standard error. The last frame is `shot.png`.
    #[track_caller]
    pub fn play(&self, arguments: &str, keys: &str) -> String {
        let mut command = self.command(&format!("play {arguments}"));
        messages_of_success(&command.env("FOGLINE_PICTURE", "shot.png").env("FOGLINE_KEYS", keys).output().unwrap())
    }

    /// Expects success, and gives standard error.
    #[track_caller]
    pub fn messages(&self, arguments: &str) -> String {
        messages_of_success(&self.feed(arguments, ""))
    }
}

#[track_caller]
fn messages_of_success(output: &Output) -> String {
    let messages = String::from_utf8_lossy(&output.stderr).into_owned();
    assert!(output.status.success(), "{messages}");
    messages
}

/// Expects success, and gives standard output.
#[track_caller]
pub fn succeeded(output: Output) -> String {
    messages_of_success(&output);
    String::from_utf8(output.stdout).unwrap()
}

#[track_caller]
pub fn assert_refused(output: &Output, words: &[&str]) {
    let message = String::from_utf8_lossy(&output.stderr);
    assert!(matches!(output.status.code(), Some(1 | 2)), "{}: {message}", output.status);
    assert_eq!(message.lines().filter(|line| line.starts_with("error")).count(), 1, "{message}");
    for word in words {
        assert!(message.contains(word), "{word:?} is not in: {message}");
    }
}

/// Sends a signal, such as `TERM`, to a process that the test started.
pub fn signal(child: &std::process::Child, name: &str) {
    assert!(Command::new("sh").args(["-c", &format!("kill -{name} {}", child.id())]).status().unwrap().success());
}
