//! A private X11 desktop for a test: Xvfb as the server, openbox as the window manager, and xdotool for input.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use fogline_map::glam::{UVec2, uvec2};
use fogline_map::{Picture, picture};

use crate::folder::Folder;
use crate::pictures::paint;
use crate::program::signal;

pub const SCREEN: UVec2 = uvec2(1440, 900);
/// The timeout of each wait. Only a failing test reaches it.
const PATIENCE: Duration = Duration::from_secs(60);
/// No decorations, so window and screen coordinates agree. No mouse bindings, so Alt+click reaches the program.
const OPENBOX: &str = r#"<openbox_config xmlns="http://openbox.org/3.4/rc">
<applications><application class="*"><decor>no</decor><position><x>0</x><y>0</y></position></application></applications>
<mouse></mouse>
</openbox_config>"#;

/// Ends its process when it is dropped.
pub struct Process(pub Child);

impl Drop for Process {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

/// The program's window, at the top left of a desktop.
pub struct Window {
    program: Process,
    /// The window manager and the X server.
    desktop: [Process; 2],
    folder: Folder,
    display: String,
    id: String,
}

#[track_caller]
pub fn wait_for<T>(what: &str, mut found: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        if let Some(found) = found() {
            return found;
        }
        assert!(start.elapsed() < PATIENCE, "gave up waiting for {what}");
        std::thread::sleep(Duration::from_millis(40));
    }
}

/// A test that fails leaves a picture of its desktop and the program's messages.
impl Drop for Window {
    fn drop(&mut self) {
        if std::thread::panicking() {
            let path = std::env::temp_dir().join(format!("fogline-failed-{}.png", self.program.0.id()));
            _ = picture::save_png(&self.screenshot(), &path);
            println!("The desktop is in {}. The program said:\n{}", path.display(), self.messages());
        }
    }
}

impl Window {
    pub fn open(mut program: Command) -> Self {
        let folder = Folder::new();
        let screen = format!("{}x{}x24", SCREEN.x, SCREEN.y);
        let mut xvfb = Command::new("Xvfb");
        xvfb.args(["-displayfd", "1", "-nolisten", "tcp", "-nocursor", "-noreset", "-screen", "0", &screen, "-fbdir"]);
        let xvfb = xvfb.arg(folder.path("")).stdout(Stdio::piped()).stderr(Stdio::null()).spawn();
        let mut xvfb = Process(xvfb.expect("Xvfb is needed: scripts/test installs it"));
        let number = BufReader::new(xvfb.0.stdout.as_mut().unwrap()).lines().next().unwrap().unwrap();
        let display = format!(":{number}");

        folder.write("rc.xml", OPENBOX);
        let mut openbox = Command::new("openbox");
        openbox.args(["--config-file", "rc.xml", "--startup", "touch ready"]).current_dir(folder.path(""));
        let openbox = openbox.env("DISPLAY", &display).env("HOME", folder.path("")).stderr(Stdio::null()).spawn();
        let openbox = Process(openbox.expect("openbox is needed: scripts/test installs it"));
        wait_for("openbox", || folder.path("ready").exists().then_some(()));

        let messages = std::fs::File::create(folder.path("messages")).unwrap();
        let program = Process(program.env("DISPLAY", &display).stderr(messages).spawn().unwrap());
        let mut window = Self { program, desktop: [openbox, xvfb], folder, display, id: String::new() };
        window.id = wait_for("the window", || {
            assert!(window.is_running(), "{}", window.messages());
            Some(window.xdotool("getactivewindow")).filter(|id| !id.is_empty())
        });
        window
    }

    /// `WINDOW` in the arguments stands for the window's id.
    pub fn xdotool(&self, arguments: &str) -> String {
        self.tool("xdotool", arguments)
    }

    /// Runs one of X11's tools on this desktop. `WINDOW` in the arguments stands for the window's id.
    pub fn tool(&self, name: &str, arguments: &str) -> String {
        let mut tool = Command::new(name);
        tool.args(arguments.replace("WINDOW", &self.id).split_whitespace()).env("DISPLAY", &self.display);
        String::from_utf8(tool.output().unwrap_or_else(|_| panic!("{name} is needed: scripts/test installs it")).stdout)
            .unwrap()
            .trim()
            .into()
    }

    /// Starts another program on this desktop.
    pub fn beside(&self, mut program: Command) -> Process {
        Process(program.env("DISPLAY", &self.display).stderr(Stdio::null()).spawn().unwrap())
    }

    pub fn size(&self) -> UVec2 {
        let geometry = self.xdotool("getwindowgeometry --shell WINDOW");
        let value = |name| geometry.lines().find_map(|line| line.strip_prefix(name)).unwrap().parse().unwrap();
        uvec2(value("WIDTH="), value("HEIGHT="))
    }

    /// The whole desktop, which Xvfb keeps in an XWD file.
    pub fn screenshot(&self) -> Picture {
        let file = std::fs::read(self.folder.path("Xvfb_screen0")).unwrap();
        let pixels = &file[file.len() - 4 * SCREEN.element_product() as usize..].as_chunks().0;
        paint(SCREEN.x, SCREEN.y, |x, y| {
            let [b, g, r, _] = pixels[(y * SCREEN.x + x) as usize];
            [r, g, b, 255]
        })
    }

    /// Looks at the desktop until `found` gives something.
    #[track_caller]
    pub fn watch<T>(&self, what: &str, mut found: impl FnMut(&Picture) -> Option<T>) -> T {
        wait_for(what, || found(&self.screenshot()))
    }

    #[track_caller]
    pub fn see(&self, what: &str, mut shows: impl FnMut(&Picture) -> bool) {
        self.watch(what, |picture| shows(picture).then_some(()));
    }

    pub fn is_running(&mut self) -> bool {
        self.program.0.try_wait().unwrap().is_none()
    }

    /// Standard error so far.
    pub fn messages(&self) -> String {
        self.folder.text("messages")
    }

    #[track_caller]
    pub fn quit_with(&mut self, key: &str) -> ExitStatus {
        self.xdotool(&format!("key {key}"));
        self.end()
    }

    #[track_caller]
    pub fn end_with_signal(&mut self, name: &str) -> ExitStatus {
        signal(&self.program.0, name);
        self.end()
    }

    /// Stops the X server, as a logout does.
    #[track_caller]
    pub fn end_with_desktop(&mut self) -> ExitStatus {
        signal(&self.desktop[1].0, "TERM");
        self.end()
    }

    #[track_caller]
    fn end(&mut self) -> ExitStatus {
        wait_for("the program to end", || self.program.0.try_wait().unwrap())
    }
}
