//! The games and the engine in headless Chromium, on WebGPU and on WebGL2.

mod engine;
mod games;

use std::path::PathBuf;
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};

use support::browser::{Api, Browser};
use support::folder::{Folder, repository};
use support::server::serve;
use support::site;

const BOTH: [Api; 2] = [Api::WebGpu, Api::WebGl];
/// Small, since the pixels are drawn in software.
const SIZE: [u32; 2] = [640, 360];

/// A folder with the site of each program in it.
static SITES: LazyLock<PathBuf> = LazyLock::new(|| {
    let out = repository().join("target/test-sites");
    // An earlier page would be kept.
    _ = std::fs::remove_dir_all(&out);
    site::build(&out, "-- --locked --bin fogline-play --example probe");
    out
});

/// A browser on one program's site.
struct Visit {
    browser: Browser,
    api: Api,
    origin: String,
    name: &'static str,
    /// Its folder `name` is served as a part of the site.
    extra: Folder,
    _turn: MutexGuard<'static, ()>,
}

impl Visit {
    fn new(api: Api, name: &'static str) -> Self {
        // One browser keeps every core busy.
        static TURN: Mutex<()> = Mutex::new(());
        let (_turn, extra) = (TURN.lock().unwrap_or_else(PoisonError::into_inner), Folder::new());
        let origin = serve(vec![SITES.clone(), extra.path("")]);
        Self { browser: Browser::open(api, SIZE), api, origin, name, extra, _turn }
    }

    fn add_file(&self, name: &str, content: impl AsRef<[u8]>) {
        self.extra.write(&format!("{}/{name}", self.name), content);
    }

    /// Returns the page's text.
    fn load(&mut self, query: &str) -> String {
        self.browser.go(&format!("{}/{}/index.html?{query}", self.origin, self.name))
    }

    /// Expects it to draw, on the API that the browser offers.
    #[track_caller]
    fn start(&mut self, query: &str) -> &mut Browser {
        assert_eq!(self.load(query), "");
        let line = self.browser.hear("drawing with");
        assert!(line.contains(if self.api == Api::WebGpu { "(BrowserWebGpu" } else { "(Gl" }), "{line}");
        &mut self.browser
    }

    #[track_caller]
    fn assert_no_errors(&self) {
        let is_fault =
            |line: &&String| line.starts_with("error") || line.starts_with("warning") || line.contains("GL_INVALID");
        assert_eq!(self.browser.console.iter().find(is_fault), None);
    }
}

#[test]
#[ignore = "builds for a browser: run scripts/test"]
fn the_games_site_is_at_most_six_megabytes_after_gzip() {
    let size = site::gzipped_size(&SITES.join("fogline-play"), "");
    assert!((1_000_000..=6_000_000).contains(&size), "{size}");
}
