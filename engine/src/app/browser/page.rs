//! A page's frames: choosing WebGPU or WebGL2, drawing when the browser is ready, and recovery from a lost context.

use std::time::Duration;

use fogline_map::error::Error;
use fogline_map::spans::{self, Span, span};
use glam::UVec2;
use serde_json::json;
use web_time::Instant;

use super::events::PageEvent;
use super::{Drawable, controls, next_events, parameter, screenshot, sleep};
use crate::app::presenter::{DEVICE_PATIENCE, Presenter};
use crate::app::script::{self, Script};
use crate::app::surface::Surface;
use crate::app::{Cursor, Driver, Game, WindowKey, WindowOptions};
use crate::timing::PRESENT_WAIT;
use crate::web::post;

/// The browser's frames come at uneven times, and one that is this early still counts under a cap.
const CAP_SLACK: Duration = Duration::from_millis(2);
const RETRY_MILLISECONDS: u32 = 250;

pub(super) struct Page {
    screen: Presenter,
    /// The options and the cursor as the page has them.
    applied: WindowOptions,
    cursor: Cursor,
    size: UVec2,
    is_visible: bool,
    /// With `FOGLINE_KEYS` in the address, that is all the input, and its last frame stays.
    script: Option<Script>,
    has_script_ended: bool,
    waiting: Option<[Span; 2]>,
}

/// On WebGPU if the browser has it, unless the address has `?backend=webgl`.
async fn open_surface(options: &WindowOptions) -> Result<Surface, Error> {
    let on = async |backends| {
        let descriptor =
            wgpu::InstanceDescriptor { backends, ..wgpu::InstanceDescriptor::new_without_display_handle() };
        Surface::new(crate::gpu::instance(descriptor), Drawable::new().await, options).await
    };
    if parameter("backend").as_deref() != Some("webgl") && wgpu::util::is_browser_webgpu_supported().await {
        match on(wgpu::Backends::BROWSER_WEBGPU).await {
            Ok(surface) => return Ok(surface),
            Err(error) => log::warn!("WebGPU failed, so WebGL2 is tried. {error}"),
        }
    }
    on(wgpu::Backends::GL).await
}

impl Page {
    pub(super) async fn open(options: &WindowOptions) -> Result<Self, Error> {
        let words = options.picture_variable.as_ref().and_then(|_| parameter(script::KEYS));
        let script = words.as_deref().map(Script::read).transpose()?;
        let screen = Presenter::new(open_surface(options).await?, options)?;
        log::info!("drawing with {}", screen.surface.gpu.describe());
        let (applied, cursor) = (WindowOptions::new(""), Cursor::default());
        Ok(Self {
            screen,
            applied,
            cursor,
            size: UVec2::ZERO,
            is_visible: true,
            script,
            has_script_ended: false,
            waiting: None,
        })
    }

    pub(super) async fn run(&mut self, driver: &mut Driver, game: &mut impl Game) -> Result<(), Error> {
        while !driver.wants_to_quit() {
            let text = next_events().await.as_string().unwrap_or_default();
            let events: Vec<PageEvent> = serde_json::from_str(&text)
                .map_err(|error| Error::DisplayLost(format!("the page's scripts are of another release: {error}")))?;
            self.waiting = None;
            for event in events {
                match self.follow(event, driver, game) {
                    Err(Error::DeviceLost) => self.recover(&driver.window).await?,
                    outcome => outcome?,
                }
            }
            let waiting = span(spans::WAITING);
            self.waiting = Some([span(PRESENT_WAIT), waiting]);
        }
        Ok(())
    }

    fn follow(&mut self, event: PageEvent, driver: &mut Driver, game: &mut impl Game) -> Result<(), Error> {
        match event {
            PageEvent::Frame => return self.draw(driver, game),
            PageEvent::ContextLost => return Err(Error::DeviceLost),
            PageEvent::Resized(size, scale) => (self.size, driver.scale) = (size, scale),
            PageEvent::Fullscreen(is_on) => {
                (driver.fullscreen, driver.window.fullscreen, self.applied.fullscreen) = (is_on, is_on, is_on);
            }
            PageEvent::Visible(true) => (self.is_visible, self.screen.last_frame) = (true, None),
            PageEvent::Visible(false) | PageEvent::Leaving => {
                self.is_visible &= matches!(event, PageEvent::Leaving);
                game.on_suspend();
                driver.window.store();
            }
            #[cfg(feature = "egui")]
            PageEvent::Pasted(text) => driver.interface.clipboard = text,
            PageEvent::Dropped(paths) => paths.into_iter().for_each(|path| driver.drop_file(path)),
            PageEvent::Input(input) if self.script.is_none() => {
                let _span = span(spans::INPUT);
                for event in input.events() {
                    if self.screen.send(event, Duration::ZERO, driver) == Some(WindowKey::Fullscreen) {
                        driver.window.fullscreen = !driver.fullscreen;
                    }
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn draw(&mut self, driver: &mut Driver, game: &mut impl Game) -> Result<(), Error> {
        let now = Instant::now();
        let is_early = self.screen.pacer.is_some_and(|pacer| pacer.wait_until(now + CAP_SLACK).is_some());
        if !self.is_visible || self.size.min_element() == 0 || is_early || self.has_script_ended {
            return Ok(());
        }
        self.screen.before_frame();
        // A canvas's texture lasts only for one of the browser's frames, so none is held between two.
        self.screen.surface.hold(self.size)?;
        let Some(texture) = self.screen.surface.take_held(self.size)? else { return Ok(()) };
        let mut elapsed = self.screen.start_frame(now);
        if let Some(script) = &mut self.script {
            self.has_script_ended = !script.prepare_frame(driver);
            elapsed = if self.has_script_ended { Duration::ZERO } else { script::FRAME };
        }
        self.screen.draw(&texture, elapsed, driver, game)?;
        self.screen.renderer.profiler().note_present();
        self.screen.surface.gpu.queue.present(texture);
        profiling::finish_frame!();
        if self.screen.tools.screenshots.is_due() {
            screenshot();
        }
        self.screen.tools.after_frame(&mut self.screen.renderer);
        if self.has_script_ended {
            log::info!("{} has ended", script::KEYS);
        }
        controls::after_frame(driver, &mut self.cursor);
        if self.applied != driver.window {
            controls::change(&self.applied, &driver.window);
            self.screen.change(&self.applied, &driver.window);
            self.applied = driver.window.clone();
        }
        Ok(())
    }

    /// The browser's GPU process may take a while to start again, and may come back without WebGPU.
    async fn recover(&mut self, options: &WindowOptions) -> Result<(), Error> {
        let lost_at = Instant::now();
        self.screen.surface.release();
        self.screen.surface = loop {
            sleep(RETRY_MILLISECONDS).await;
            match open_surface(options).await {
                Err(_) if lost_at.elapsed() < DEVICE_PATIENCE => {}
                outcome => break outcome?,
            }
        };
        self.screen.recover();
        Ok(())
    }

    pub(super) fn close(mut self, options: &WindowOptions) -> Result<(), Error> {
        options.store();
        post("confirmLeaving", json!([false]));
        self.screen.tools.finish(&mut self.screen.renderer)
    }
}
