//! The event loop: from the window's opening to the game's exit hook.

use fogline_map::error::Error;
use fogline_map::interrupt::Deferral;
use winit::application::ApplicationHandler;
use winit::event::{StartCause, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::window::WindowId;

use super::platform::{no_display, refused};
use super::window::OpenWindow;
use super::{headless, x11};
use crate::app::{Driver, Game, WindowOptions};
use crate::input::InputEvent;

/// Plays `game` in a window until it is closed. Call it once, on the main thread. A game that is also for a browser
/// uses [`launch`](crate::launch) instead.
///
/// F3 shows the [profiler](crate::profile), F4 the [debug views](crate::DebugView), F6 switches the present mode, F11 full
/// screen, and F12 takes a screenshot. The game does not get those [keys](WindowOptions::keys), which it may change. While the window is hidden or has no size,
/// the game is paused and the loop sleeps. While it has neither the focus nor the pointer, it draws 20 frames a second,
/// unless it is being profiled. If the GPU's device is lost, another is opened and the game goes on.
///
/// Ctrl-C, `SIGTERM` and `SIGHUP` close the window as its button does, and [`Game::on_exit`] is called. Another such
/// signal, two seconds later or more, ends the process at once.
///
/// With the environment variable `FOGLINE_PICTURE` set to a file, there is no window. Each word of `FOGLINE_KEYS`, such
/// as `ArrowUp KeyA Wait Move:80,60 Click:80,60 RightClick:80,60`, takes a quarter of a second, and `KeyW+KeyD`
/// holds two keys at once. The game runs for a second
/// more, and its last frame is written to that file as a PNG.
pub fn run(options: WindowOptions, game: &mut impl Game) -> Result<(), Error> {
    crate::logger::log_to_stderr();
    let picture = options.picture_variable.as_ref().and_then(std::env::var_os).filter(|path| !path.is_empty());
    let mut app = App { game, driver: Driver::default(), open: None, has_exited: false, outcome: Ok(()) };
    app.driver.window = options;
    let ended = match picture {
        Some(path) => headless::run(&mut app.driver, app.game, path.as_ref()),
        None => app.run_in_window(),
    };
    app.exit();
    // Where the desktop has gone, that is the cause of any other error.
    ended.and(app.outcome)
}

/// A signal has asked the program to end.
struct Interrupted;

struct App<'a, G> {
    game: &'a mut G,
    driver: Driver,
    open: Option<OpenWindow>,
    has_exited: bool,
    outcome: Result<(), Error>,
}

impl<G: Game> App<'_, G> {
    fn run_in_window(&mut self) -> Result<(), Error> {
        if let Some(missing) = x11::what_is_missing() {
            return Err(no_display(missing));
        }
        let events =
            EventLoop::with_user_event().build().map_err(|error| refused("the desktop does not answer", error))?;
        let proxy = events.create_proxy();
        let _signals = Deferral::to(move || _ = proxy.send_event(Interrupted));
        events.run_app(self).map_err(|error| Error::DisplayLost(error.to_string()))
    }

    fn redraw(&mut self, events: &ActiveEventLoop) {
        let Some(open) = &mut self.open else { return };
        let drawn = open.redraw_or_recover(&mut self.driver, self.game);
        open.serve(events, &mut self.driver);
        match drawn {
            Err(error) => self.fail(events, error),
            Ok(_) if self.driver.wants_to_quit() => events.exit(),
            Ok(wake) => events.set_control_flow(wake.map_or(ControlFlow::Wait, ControlFlow::WaitUntil)),
        }
    }

    fn fail(&mut self, events: &ActiveEventLoop, error: Error) {
        self.outcome = Err(error);
        events.exit();
    }

    fn exit(&mut self) {
        // The game comes first, since closing the window talks to a driver and a desktop that may be failing.
        if !std::mem::replace(&mut self.has_exited, true) {
            self.game.on_exit();
        }
        if let Some(mut open) = self.open.take() {
            open.update_options(&mut self.driver.window);
            self.driver.window.store();
            self.outcome = std::mem::replace(&mut self.outcome, Ok(())).and(open.close());
        }
    }
}

impl<G: Game> ApplicationHandler<Interrupted> for App<'_, G> {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        match &mut self.open {
            Some(open) => open.request_redraw(),
            None => match OpenWindow::new(events, &self.driver.window) {
                Ok(open) => self.open.insert(open).list_monitors(&mut self.driver.window),
                Err(error) => self.fail(events, error),
            },
        }
    }

    fn suspended(&mut self, _: &ActiveEventLoop) {
        if let Some(open) = &mut self.open {
            open.release_surface();
        }
    }

    fn user_event(&mut self, events: &ActiveEventLoop, _: Interrupted) {
        events.exit();
    }

    fn new_events(&mut self, events: &ActiveEventLoop, cause: StartCause) {
        let Some(open) = &mut self.open else { return };
        open.begin_input();
        if let StartCause::ResumeTimeReached { .. } = cause {
            events.set_control_flow(ControlFlow::Wait);
            open.request_redraw();
        }
    }

    fn about_to_wait(&mut self, events: &ActiveEventLoop) {
        if !events.exiting() && self.open.as_mut().is_some_and(OpenWindow::take_due_frame) {
            self.redraw(events);
        }
        if let Some(open) = &mut self.open {
            open.begin_sleep();
        }
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(open) = self.open.as_mut().filter(|_| !events.exiting()) else { return };
        open.follow(&event);
        // winit has no event for a monitor that comes or goes.
        if let WindowEvent::Focused(true) | WindowEvent::Resized(_) = event {
            open.list_monitors(&mut self.driver.window);
        }
        match event {
            WindowEvent::RedrawRequested => self.redraw(events),
            WindowEvent::CloseRequested | WindowEvent::Destroyed => events.exit(),
            WindowEvent::Resized(_) => open.update_options(&mut self.driver.window),
            WindowEvent::Ime(_) | WindowEvent::DroppedFile(_) => self.driver.send_window_event(&event),
            _ => {
                for event in InputEvent::of_window(&event, self.driver.scale) {
                    open.send(event, &mut self.driver);
                }
            }
        }
    }

    /// The surface has to go while the connection to the display is still open. On macOS, the process may end right after.
    fn exiting(&mut self, _: &ActiveEventLoop) {
        self.exit();
    }
}
