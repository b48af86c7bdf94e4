//! The window's top level: it runs the game that is showing, the menus over it, and the loading of the next.

#[cfg(test)]
mod layout_tests;
#[cfg(test)]
mod player;
#[cfg(test)]
mod tests;

use std::path::PathBuf;

use anyhow::{Result, anyhow};
use fogline_engine::web::IN_BROWSER;
use fogline_engine::world::Scope;
use fogline_engine::{Frame, Game, Input, Key, Speaker, TICKS_PER_SECOND, tell};

use super::context::Exit;
use super::controls::{QUIT, SAVE};
use super::dropped::Dropped;
use super::loader::Loader;
use super::menu::{Menu, MenuContext, Request};
use super::{Mode, OpenGame, Preferences, Setup};
use crate::ui::{self, PAPER, RED};
use crate::viewer::Viewer;

/// A crash or a power cut costs no more play than this.
const AUTOSAVE_TICKS: u64 = 60 * TICKS_PER_SECOND as u64;
/// An autosave's picture is taken this long before it, which is two frames at the lowest rate.
const PICTURE_TICKS: u64 = 16;

/// The event scope through which a map asks for another game.
#[derive(Default)]
pub struct Program {
    pub next_game: Option<Mode>,
}

impl Scope for Program {
    const NAME: &str = "program";
}

/// A game that is on its way. All that are open stand as they are until it shows.
struct Loading {
    setup: Setup,
    is_next_map: bool,
    loader: Option<Loader>,
    /// Once it has loaded, it waits here until the game that it replaces has been saved.
    loaded: Option<OpenGame>,
}

impl Loading {
    fn name(&self) -> &'static str {
        if self.is_next_map { "the next map" } else { self.setup.mode.title }
    }
}

pub struct Shell {
    /// How the program was started, which says where each game saves.
    setup: Setup,
    speaker: Speaker,
    /// The volume that the speaker has been given. No device is opened while that is 0.
    volume: Option<u32>,
    preferences: Preferences,
    /// The preferences as their file has them, and as the games follow them.
    stored: Preferences,
    /// One of each at most. The last is showing.
    games: Vec<OpenGame>,
    menu: Option<Menu>,
    loading: Option<Loading>,
    /// Files that were dropped on the window, which wait until nothing is loading.
    dropped: Vec<PathBuf>,
    /// A map that was dropped on the window. All else waits while it shows.
    viewer: Option<Viewer>,
    /// Without a window, loading takes no ticks, so that a script of keys always plays the same game.
    has_window: bool,
    /// The key that closed the menu must not reach the game in the same frame.
    was_paused: bool,
    /// Whether the game is paused until the window has the focus again.
    awaits_focus: bool,
    /// It ends once the saves have their pictures.
    is_quitting: bool,
    ticks: u64,
    faults: Vec<anyhow::Error>,
}

impl Shell {
    /// Starts in a game.
    pub fn new(setup: Setup, speaker: impl FnOnce() -> Speaker) -> Result<Self> {
        let game = OpenGame::new(setup.clone(), setup.start()?.with_view()?, &Preferences::default())?;
        Ok(Self { games: vec![game], menu: None, speaker: speaker(), ..Self::at_title(setup) })
    }

    /// Starts on the title screen.
    pub fn at_title(setup: Setup) -> Self {
        Self {
            setup,
            speaker: Speaker::silent(),
            volume: None,
            preferences: Preferences::default(),
            stored: Preferences::default(),
            games: Vec::new(),
            menu: Some(Menu::title()),
            loading: None,
            dropped: Vec::new(),
            viewer: None,
            has_window: false,
            was_paused: false,
            awaits_focus: false,
            is_quitting: false,
            ticks: 0,
            faults: Vec::new(),
        }
    }

    /// In a window, later games and maps load in the background, and one that fails to load does not end the program.
    pub fn with_window(self, has_window: bool) -> Self {
        Self { has_window, ..self }
    }

    /// Follows these preferences, and opens the system's speaker for their volume.
    pub fn with_preferences(mut self, preferences: Preferences) -> Self {
        (self.stored, self.preferences, self.volume) = (preferences.clone(), preferences, Some(0));
        self.follow_volume();
        self.share_preferences();
        self
    }

    pub fn has_failed(&self) -> bool {
        !self.faults.is_empty()
    }

    /// Ends every game with no save, and returns the first error.
    pub fn abandon(self) -> Result<()> {
        self.faults.into_iter().next().map_or(Ok(()), Err)
    }

    fn follow_volume(&mut self) {
        let wanted = self.preferences.volume();
        let Some(volume) = self.volume.as_mut().filter(|volume| **volume != wanted) else { return };
        if std::mem::replace(volume, wanted) == 0 && self.speaker.is_silent() {
            self.speaker = Speaker::open();
        }
        self.speaker.set_volume(wanted as f32 / 100.0);
    }

    fn share_preferences(&mut self) {
        for game in &mut self.games {
            game.context.follow(&self.preferences);
        }
    }

    fn store_preferences(&mut self) {
        if self.preferences != self.stored {
            self.stored = self.preferences.clone();
            self.share_preferences();
            if let Err(error) = self.preferences.store() {
                self.report(format!("The settings are not kept. {error}"));
            }
        }
    }

    /// Tells the player of a fault that the program outlives.
    fn report(&mut self, text: String) {
        tell!("{text}");
        match (&mut self.menu, self.games.last_mut()) {
            (Some(menu), _) => menu.report(text),
            (None, Some(game)) => game.context.announce(text, RED),
            (None, None) => {}
        }
    }

    fn open_menu(&mut self, menu: Menu) {
        if let Some(game) = self.games.last_mut() {
            game.pause();
        }
        self.speaker.set_music(None);
        self.menu = Some(menu);
    }

    fn close_menu(&mut self) {
        self.menu.take_if(|_| !self.games.is_empty());
        self.was_paused = true;
    }

    fn carry_out(&mut self, request: Request) {
        match request {
            Request::Resume => self.close_menu(),
            Request::Show(mode) => match self.games.iter().position(|game| game.is(mode)) {
                Some(index) => {
                    self.games[index..].rotate_left(1);
                    self.close_menu();
                }
                None => self.start_loading(self.setup.for_game(mode), false),
            },
            Request::Start(setup) => self.start_loading(*setup, false),
            Request::Save => {
                if let Some(game) = self.games.last_mut() {
                    game.context.ask_for_save();
                }
                self.close_menu();
            }
            Request::Quit => {
                if let Some(game) = self.games.last_mut() {
                    game.context.preview.ask();
                }
                self.is_quitting = true;
            }
        }
    }

    fn open_dropped(&mut self, frame: &mut Frame) -> Result<()> {
        self.viewer = None;
        if self.menu.is_none() {
            self.open_menu(Menu::pause());
        }
        match Dropped::among(&std::mem::take(&mut self.dropped), &self.setup)? {
            Dropped::Game(setup) => self.start_loading(*setup, false),
            Dropped::Map(path) => self.viewer = Some(Viewer::open(path, self.preferences.scale())?),
            Dropped::Preferences(path) => {
                self.preferences.import(&path)?;
                frame.window().fps_cap = self.preferences.fps_cap;
                self.menu.iter_mut().for_each(Menu::open_settings);
            }
        }
        Ok(())
    }

    fn start_loading(&mut self, setup: Setup, is_next_map: bool) {
        let loader = if self.has_window { Loader::in_background(&setup) } else { Loader::blocking(&setup) };
        self.loading = Some(Loading { setup, is_next_map, loader: Some(loader), loaded: None });
        self.finish_loading();
    }

    /// Shows what has loaded, if it is ready.
    fn finish_loading(&mut self) {
        let Some(mut loading) = self.loading.take() else { return };
        match self.advance(&mut loading).map_err(|error| anyhow!("Could not open {}. {error}", loading.name())) {
            Ok(None) => self.loading = Some(loading),
            Ok(Some(mut game)) => {
                if loading.is_next_map {
                    game.context.announce(format!("This is the map of --seed {}.", game.setup.sources.seed), PAPER);
                }
                self.games.retain(|other| !other.is(game.setup.mode));
                self.games.push(game);
                self.close_menu();
            }
            Err(error) if self.has_window => self.report(error.to_string()),
            Err(error) => self.faults.push(error),
        }
    }

    /// Gives the new game once it has loaded, and the one that it replaces is safe on the disk.
    fn advance(&mut self, loading: &mut Loading) -> Result<Option<OpenGame>> {
        let mut replaced = self.games.iter_mut().find(|game| game.is(loading.setup.mode));
        // Waiting for a save that is under way would stall the window.
        let is_busy = |game: &Option<&mut OpenGame>| {
            self.has_window && game.as_ref().is_some_and(|game| game.context.is_saving())
        };
        if let Some(loader) = loading.loader.take_if(|loader| loader.is_finished() && !is_busy(&replaced)) {
            let started = loader.wait()?;
            let resumed = started.resumed;
            loading.loaded = Some(OpenGame::new(loading.setup.clone(), started, &self.preferences)?);
            if let Some(game) = &mut replaced {
                game.context.leave(&*game.session, resumed);
            }
        }
        if loading.loaded.is_none() || is_busy(&replaced) {
            return Ok(None);
        }
        if let Some(error) = replaced.and_then(|game| game.context.wait_until_left()) {
            return Err(anyhow!("The game in progress could not be saved first, so it goes on. {error}"));
        }
        Ok(loading.loaded.take())
    }

    fn run(&mut self, input: &Input) {
        if self.viewer.is_some() {
            self.viewer.take_if(|viewer| viewer.is_closed_by(input));
            return;
        } else if self.loading.is_some() {
            self.loading.take_if(|_| input.pressed(Key::Escape));
        } else if let Some(menu) = &mut self.menu {
            let game = self.games.last().map(|game| game.setup.mode);
            if let Some(request) = menu.handle_keys(input, game, &mut self.preferences) {
                self.carry_out(request);
            }
            return;
        } else if !self.awaits_focus || input.has_focus() {
            self.play(input);
        }
        let Some(game) = self.games.last_mut() else {
            return self.is_quitting |= self.preferences.keys_of(Mode::default()).pressed(input, QUIT);
        };
        // Only after the tick in which the focus went, so that the game has let go of its keys.
        self.awaits_focus =
            !input.has_focus() && self.menu.is_none() && game.session.has_clock() && !game.context.is_replaying();
        if game.pressed(input, SAVE) {
            game.context.ask_for_save();
        }
        if game.pressed(input, QUIT) {
            self.carry_out(Request::Quit);
        }
    }

    fn play(&mut self, input: &Input) {
        let Some(game) = self.games.last_mut() else { return };
        if game.wants_menu(input) {
            return self.open_menu(Menu::pause());
        }
        game.tick(input, &mut self.speaker);
        match game.context.exit.take() {
            Some(Exit::Menu) => self.open_menu(Menu::pause()),
            Some(Exit::Title) => self.open_menu(Menu::title()),
            Some(Exit::Game(mode)) => {
                game.pause();
                self.carry_out(Request::Show(mode));
            }
            None if let Some(setup) = game.wanted_map(input) => self.start_loading(setup, true),
            None => {}
        }
    }

    fn draw_menu(&mut self, frame: &mut Frame) {
        let Some(menu) = &mut self.menu else { return };
        let context = MenuContext { setup: &self.setup, games: &self.games, preferences: &mut self.preferences };
        if let Some(request) = menu.show(frame, context) {
            self.carry_out(request);
        }
        self.follow_volume();
    }
}

impl Game for Shell {
    fn tick(&mut self, input: &Input) {
        if self.is_quitting {
            return;
        }
        self.run(input);
        self.finish_loading();
        // A page may be closed with no warning.
        if IN_BROWSER || !self.menu.as_ref().is_some_and(Menu::is_editing) {
            self.store_preferences();
        }
        self.ticks += 1;
        // An autosave must not replace the save that is being loaded.
        let autosave_is_due = self.ticks.is_multiple_of(AUTOSAVE_TICKS) && self.loading.is_none();
        for game in &mut self.games {
            if (self.ticks + PICTURE_TICKS).is_multiple_of(AUTOSAVE_TICKS) {
                game.context.prepare_autosave();
            }
            game.context.update_saves(&*game.session, autosave_is_due);
        }
    }

    fn draw(&mut self, frame: &mut Frame) {
        self.dropped.extend_from_slice(frame.dropped_files());
        if !self.dropped.is_empty() && self.loading.is_none() {
            self.open_dropped(frame).unwrap_or_else(|error| self.report(error.to_string()));
        }
        frame.window().confirms_leaving = self.games.iter().any(|game| game.context.has_unsaved_play());
        if let Some(viewer) = &mut self.viewer {
            return viewer.show(frame);
        }
        ui::fit_scale(frame, self.preferences.scale());
        let is_covered = self.menu.is_some() || self.loading.is_some() || self.awaits_focus;
        let is_paused = std::mem::take(&mut self.was_paused) || is_covered || self.is_quitting;
        let shows_title = self.menu.as_mut().is_some_and(|menu| menu.draw_backdrop(frame));
        match self.games.last_mut().filter(|_| !shows_title) {
            Some(game) if is_paused => frame.frozen(|frame| game.draw(frame, !is_covered)),
            Some(game) => game.draw(frame, true),
            None => {}
        }
        for game in &mut self.games {
            game.context.preview.update(frame, &*game.session);
        }
        if let Some(loading) = &mut self.loading {
            loading.loader.iter_mut().for_each(Loader::count_frame);
            ui::menu::curtain(frame, "Loading", &format!("Opening {}…", loading.name()));
        } else if self.awaits_focus {
            ui::menu::curtain(frame, "Waiting", "The game goes on when you come back to this window.");
        } else {
            self.draw_menu(frame);
        }
        if self.has_failed() || self.is_quitting && !self.games.iter().any(|game| game.context.preview.is_pending()) {
            frame.quit();
        }
    }

    fn on_suspend(&mut self) {
        // A save must not replace the one that is being loaded.
        for game in self.games.iter_mut().filter(|_| self.loading.is_none()) {
            game.context.suspend(&*game.session);
        }
    }

    /// Saves every game that has been played. It prints errors here, since `run` may never return.
    fn on_exit(&mut self) {
        for game in &mut self.games {
            self.faults.extend(game.context.finish(&*game.session).into_iter().map(Into::into));
        }
        self.store_preferences();
        for fault in &self.faults {
            tell!("error: {fault}");
        }
    }
}
