//! Headless Chromium with one tab, driven through the DevTools protocol on a pipe.

use std::io::{BufRead, BufReader, Write};
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use fogline_map::{Picture, picture};
use serde_json::{Value, json};

use crate::desktop::{Process, wait_for};
use crate::folder::Folder;

/// Only a failing test reaches it.
const PATIENCE: Duration = Duration::from_secs(180);
/// The protocol is on the descriptors 3 and 4. Chromium refuses to start as root with its sandbox.
const START: &str = r#"[ "$(id -u)" != 0 ] || set -- --no-sandbox "$@"; exec chromium "$@" 3<&0 4>&1 >/dev/null"#;
const FLAGS: &str = "--headless --remote-debugging-pipe --disable-quic --no-first-run --disable-background-networking \
    --disable-component-update --disable-sync --autoplay-policy=document-user-activation-required";

/// What the browser offers to draw with, in software.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Api {
    WebGpu,
    WebGl,
    Neither,
}

impl Api {
    fn flags(self) -> &'static str {
        match self {
            Self::WebGpu => {
                "--enable-unsafe-webgpu --enable-features=Vulkan --use-vulkan=swiftshader --use-angle=swiftshader \
                 --use-webgpu-adapter=swiftshader"
            }
            Self::WebGl => "--enable-unsafe-swiftshader --use-angle=swiftshader",
            Self::Neither => "--disable-gpu --disable-software-rasterizer",
        }
    }
}

pub struct Browser {
    process: Process,
    messages: Receiver<Value>,
    calls: u64,
    /// The sessions of the tab and of its worker.
    tab: Value,
    worker: Value,
    /// The console's lines that [`hear`](Self::hear) has not passed, and all of them.
    unheard: Vec<String>,
    pub console: Vec<String>,
    /// It has the profile, and downloads.
    pub folder: Folder,
}

/// A test that fails shows the console.
impl Drop for Browser {
    fn drop(&mut self) {
        if std::thread::panicking() {
            println!("The console said:\n{}", self.console.join("\n"));
        }
        // Its other processes end with it only if it ends in good order.
        self.send(&Value::Null, "Browser.close", json!({}));
        while self.messages.recv_timeout(PATIENCE).is_ok() {}
    }
}

impl Browser {
    pub fn open(api: Api, size: [u32; 2]) -> Self {
        let folder = Folder::new();
        let mut command = Command::new("sh");
        command.args(["-c", START, "sh"]).args(FLAGS.split_whitespace()).args(api.flags().split_whitespace());
        command.arg(format!("--user-data-dir={}", folder.path("profile").display())).env("HOME", folder.path(""));
        command.env("XDG_CONFIG_HOME", folder.path("config")).env_remove("DISPLAY");
        let mut process =
            Process(command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap());
        let (pipe, (sender, messages)) = (BufReader::new(process.0.stdout.take().unwrap()), channel());
        std::thread::spawn(move || {
            pipe.split(0)
                .map_while(Result::ok)
                .try_for_each(|bytes| sender.send(serde_json::from_slice(&bytes).unwrap()))
        });
        let (calls, tab, worker, unheard, console) = Default::default();
        let mut browser = Self { process, messages, calls, tab, worker, unheard, console, folder };
        let downloads = json!({"behavior": "allow", "downloadPath": browser.folder.path("")});
        browser.call_browser("Browser.setDownloadBehavior", downloads);
        browser.new_tab(size);
        browser
    }

    /// Later calls are for this tab. Any earlier one stays open behind it.
    pub fn new_tab(&mut self, size: [u32; 2]) {
        let target = self.call_browser("Target.createTarget", json!({"url": "about:blank"}))["targetId"].take();
        self.tab =
            self.call_browser("Target.attachToTarget", json!({"targetId": target, "flatten": true}))["sessionId"]
                .take();
        for domain in ["Log", "Page", "Runtime"] {
            self.call(&format!("{domain}.enable"), json!({}));
        }
        self.call(
            "Target.setAutoAttach",
            json!({"autoAttach": true, "waitForDebuggerOnStart": false, "flatten": true}),
        );
        self.call("Page.bringToFront", json!({}));
        self.resize(size, 1.0);
    }

    pub fn resize(&mut self, [width, height]: [u32; 2], ratio: f32) {
        let metrics = json!({"width": width, "height": height, "deviceScaleFactor": ratio, "mobile": false});
        self.call("Emulation.setDeviceMetricsOverride", metrics);
    }

    /// Starts a call, and does not wait for its answer.
    pub fn start(&mut self, method: &str, parameters: Value) {
        self.send(&self.tab.clone(), method, parameters);
    }

    fn send(&mut self, session: &Value, method: &str, parameters: Value) {
        self.calls += 1;
        let mut message = json!({"id": self.calls, "method": method, "params": parameters});
        if !session.is_null() {
            message["sessionId"] = session.clone();
        }
        // If it has gone, waiting for the answer says so.
        _ = write!(self.process.0.stdin.as_mut().unwrap(), "{message}\0");
    }

    #[track_caller]
    fn receive(&mut self) -> Value {
        let message = self
            .messages
            .recv_timeout(PATIENCE)
            .expect("chromium is needed, and must answer: scripts/test installs it");
        let about = &message["params"];
        let line = match message["method"].as_str() {
            Some("Log.entryAdded") => about["entry"]["text"].as_str().map(Into::into),
            Some("Runtime.consoleAPICalled") => about["args"][0]["value"].as_str().map(Into::into),
            Some("Runtime.exceptionThrown") => Some(format!("error: {}", about["exceptionDetails"])),
            Some("Page.javascriptDialogOpening") => Some(format!("dialog: {}", about["type"])),
            _ => None,
        };
        self.console.extend(line.clone());
        self.unheard.extend(line);
        if message["method"] == "Target.attachedToTarget" && about["targetInfo"]["type"] == "worker" {
            self.worker = about["sessionId"].clone();
        }
        message
    }

    #[track_caller]
    fn call_in(&mut self, session: Value, method: &str, parameters: Value) -> Value {
        self.send(&session, method, parameters);
        loop {
            let mut message = self.receive();
            if message["id"] == self.calls {
                assert!(
                    message["error"].is_null() && message["result"]["exceptionDetails"].is_null(),
                    "{method}: {message}"
                );
                return message["result"].take();
            }
        }
    }

    #[track_caller]
    pub fn call(&mut self, method: &str, parameters: Value) -> Value {
        self.call_in(self.tab.clone(), method, parameters)
    }

    #[track_caller]
    pub fn call_browser(&mut self, method: &str, parameters: Value) -> Value {
        self.call_in(Value::Null, method, parameters)
    }

    #[track_caller]
    fn evaluate_in(&mut self, session: Value, script: &str) -> Value {
        let asked = json!({"expression": script, "awaitPromise": true, "returnByValue": true});
        self.call_in(session, "Runtime.evaluate", asked)["result"]["value"].take()
    }

    #[track_caller]
    pub fn evaluate(&mut self, script: &str) -> Value {
        self.evaluate_in(self.tab.clone(), script)
    }

    #[track_caller]
    pub fn evaluate_in_worker(&mut self, script: &str) -> Value {
        self.evaluate_in(self.worker.clone(), script)
    }

    /// Opens a game's page, and waits until it draws or has ended. Returns the page's text.
    #[track_caller]
    pub fn go(&mut self, address: &str) -> String {
        self.call("Page.navigate", json!({"url": address}));
        self.until("document.querySelector('#status')?.hidden || document.querySelector('button')?.hidden === false");
        self.text()
    }

    #[track_caller]
    pub fn until(&mut self, condition: &str) {
        wait_for(condition, || (self.evaluate(condition) == true).then_some(()));
    }

    pub fn text(&mut self) -> String {
        self.evaluate("document.body.innerText").as_str().unwrap().into()
    }

    /// Waits for a line in the console that has these words, and is later than the last that was heard.
    #[track_caller]
    pub fn hear(&mut self, words: &str) -> String {
        loop {
            match self.unheard.iter().position(|line| line.contains(words)) {
                Some(index) => return self.unheard.drain(..=index).next_back().unwrap(),
                None => _ = self.receive(),
            }
        }
    }

    pub fn frames(&mut self, count: u32) {
        self.evaluate_in_worker(&format!(
            "(async () => {{ for (const _ of Array({count})) await new Promise(requestAnimationFrame) }})()"
        ));
    }

    /// Presses keys one after another. They are named as `KeyA` and `ArrowUp` are.
    pub fn press(&mut self, keys: &str) {
        for code in keys.split_whitespace() {
            let key = code.strip_prefix("Key").map_or(code.into(), str::to_lowercase);
            for kind in ["keyDown", "keyUp"] {
                self.call("Input.dispatchKeyEvent", json!({"type": kind, "code": code, "key": key}));
                self.frames(2);
            }
        }
    }

    pub fn click(&mut self, button: &str, [x, y]: [u32; 2]) {
        for kind in ["mouseMoved", "mousePressed", "mouseReleased"] {
            let button = if kind == "mouseMoved" { "none" } else { button };
            self.call(
                "Input.dispatchMouseEvent",
                json!({"type": kind, "x": x, "y": y, "button": button, "clickCount": 1}),
            );
            self.frames(2);
        }
    }

    pub fn drop_files(&mut self, files: &[PathBuf]) {
        let data = json!({"items": [], "files": files, "dragOperationsMask": 1});
        for kind in ["dragEnter", "dragOver", "drop"] {
            self.call("Input.dispatchDragEvent", json!({"type": kind, "x": 50, "y": 50, "data": data}));
        }
    }

    pub fn screenshot(&mut self) -> Picture {
        let shot = self.call("Page.captureScreenshot", json!({"optimizeForSpeed": true}));
        picture::decode("screenshot".as_ref(), &BASE64_STANDARD.decode(shot["data"].as_str().unwrap()).unwrap())
            .unwrap()
    }

    #[track_caller]
    pub fn see(&mut self, what: &str, mut shows: impl FnMut(&Picture) -> bool) {
        wait_for(what, || shows(&self.screenshot()).then_some(()));
    }
}
