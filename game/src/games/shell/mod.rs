//! The window's top level: it runs the current game, the keys that all games share, and the pause menu between them.

use anyhow::{Result, anyhow};
use fogline_engine::world::{Scope, Stage};
use fogline_engine::{Actions, Frame, Game, Input, Key, Pad, Speaker, StageView, Switch, TICKS_PER_SECOND, View, tell};

use super::loader::Loader;
use super::{Mode, Session, SessionContext, Setup, Started, quest};
use crate::ui::{self, PAPER, RED};

/// A crash or a power cut costs no more play than this.
const AUTOSAVE_TICKS: u64 = 60 * TICKS_PER_SECOND as u64;

#[derive(Clone, Copy, PartialEq)]
pub enum ShellAction {
    Pause,
    Quit,
    Save,
    NextMap,
}

const KEYS: [(ShellAction, Switch); 5] = [
    (ShellAction::Pause, Switch::Letter('p')),
    (ShellAction::Pause, Switch::Pad(Pad::Start)),
    (ShellAction::Quit, Switch::Letter('q')),
    (ShellAction::Save, Switch::Key(Key::F5)),
    (ShellAction::NextMap, Switch::Letter('n')),
];

/// The event scope through which a map asks for another game.
#[derive(Default)]
pub struct Program {
    pub next_game: Option<Mode>,
}

impl Scope for Program {
    const NAME: &str = "program";
}

/// A game that has been started in the window.
struct OpenGame {
    setup: Setup,
    session: Box<dyn Session>,
    context: SessionContext,
    keys: Actions<ShellAction>,
}

impl OpenGame {
    fn new(setup: Setup, started: Started) -> Result<Self> {
        let (session, context) = SessionContext::open(&setup, started)?;
        let keys = KEYS.into_iter().chain([(setup.mode.escape, Key::Escape.into())]).collect();
        Ok(Self { setup, session, context, keys })
    }

    fn pressed(&self, input: &Input, action: ShellAction) -> bool {
        self.keys.pressed_unless(input, action, |switch| self.session.claims(switch, action, &self.context))
    }

    fn tick(&mut self, input: &Input, speaker: &mut Speaker) {
        self.context.tick(&mut *self.session, input);
        self.session.sound(speaker);
        self.context.cues.dedup();
        for cue in self.context.cues.drain(..) {
            speaker.play(cue.sound(), 1.0);
        }
    }

    /// Saves and quits as the keys say, and returns whether they ask for the next map.
    fn handle_keys(&mut self, frame: &mut Frame) -> bool {
        let input = frame.input();
        if self.pressed(input, ShellAction::Save) {
            self.context.ask_for_save();
        }
        if self.pressed(input, ShellAction::Quit) {
            frame.quit();
            return false;
        }
        self.context.offers_new_map && self.session.may_be_left() && self.pressed(input, ShellAction::NextMap)
    }

    fn draw(&mut self, frame: &mut Frame) {
        self.context.count_frame(frame);
        self.session.draw(frame, &mut self.context);
    }

    fn change_map(&mut self, started: Started) {
        self.context.leave(self.session.snapshot());
        self.session = started.session;
        self.context.announce(format!("This is the map of --seed {}.", self.setup.sources.seed), PAPER);
    }
}

/// Another game, or the next map of the one that is showing. That one stands as it is until this has loaded.
struct Loading {
    setup: Setup,
    loader: Loader,
    is_next_map: bool,
}

impl Loading {
    fn name(&self) -> &'static str {
        if self.is_next_map { "the next map" } else { self.setup.mode.name }
    }
}

pub struct Shell {
    setup: Setup,
    speaker: Speaker,
    /// The last one is showing.
    games: Vec<OpenGame>,
    menu: Option<(Stage, StageView)>,
    loading: Option<Loading>,
    /// Without a window, loading takes no ticks, so that a script of keys always plays the same game.
    has_window: bool,
    /// The key that closed the menu must not reach the game in the same frame.
    was_paused: bool,
    /// Whether the game is paused until the window has the focus again.
    awaits_focus: bool,
    ticks: u64,
    faults: Vec<anyhow::Error>,
}

impl Shell {
    pub fn new(setup: Setup, speaker: impl FnOnce() -> Speaker) -> Result<Self> {
        Ok(Self {
            games: vec![OpenGame::new(setup.clone(), setup.start()?.with_view()?)?],
            setup,
            speaker: speaker(),
            menu: None,
            loading: None,
            has_window: false,
            was_paused: false,
            awaits_focus: false,
            ticks: 0,
            faults: Vec::new(),
        })
    }

    /// In a window, later games and maps load in the background, and one that fails to load does not end the program.
    pub fn with_window(self, has_window: bool) -> Self {
        Self { has_window, ..self }
    }

    pub fn has_failed(&self) -> bool {
        !self.faults.is_empty()
    }

    /// Ends every game with no save, and returns the first error.
    pub fn abandon(self) -> Result<()> {
        self.faults.into_iter().next().map_or(Ok(()), Err)
    }

    fn switch_to(&mut self, mode: Mode) {
        self.menu = None;
        self.was_paused = true;
        match self.games.iter().position(|game| game.setup.mode.name == mode.name) {
            Some(index) => self.games[index..].rotate_left(1),
            None => self.start_loading(self.setup.for_another(mode), false),
        }
    }

    fn start_loading(&mut self, setup: Setup, is_next_map: bool) {
        let loader = if self.has_window { Loader::in_background(&setup) } else { Loader::blocking(&setup) };
        self.loading = Some(Loading { setup, loader, is_next_map });
        self.finish_loading();
    }

    /// Shows what has loaded, if it is ready.
    fn finish_loading(&mut self) {
        let Some(game) = self.games.last_mut() else { return };
        // Leaving a map waits for a save that is under way, which would stall the window.
        let may_leave = !self.has_window || !game.context.is_saving();
        let is_ready = |loading: &mut Loading| loading.loader.is_finished() && (may_leave || !loading.is_next_map);
        let Some(loading) = self.loading.take_if(is_ready) else { return };
        let name = loading.name();
        let outcome = match loading.loader.wait() {
            Ok(started) if loading.is_next_map => return game.change_map(started),
            started => started.and_then(|started| OpenGame::new(loading.setup, started)),
        };
        match outcome.map_err(|error| anyhow!("Could not open {name}. {error}")) {
            Ok(opened) => self.games.push(opened),
            Err(error) if self.has_window => {
                tell!("{error}");
                game.context.announce(error.to_string(), RED);
            }
            Err(error) => self.faults.push(error),
        }
    }

    fn run(&mut self, input: &Input) -> Result<()> {
        let Some(game) = self.games.last_mut() else { return Ok(()) };
        let next_game = match &mut self.menu {
            Some((stage, view)) => {
                for command in view.commands(stage, input) {
                    stage.apply(command);
                }
                stage.tick();
                self.speaker.follow(stage);
                stage.attached::<Program>().and_then(|program| program.next_game.take())
            }
            None if self.loading.is_some() || self.awaits_focus && !input.has_focus() => None,
            None if game.pressed(input, ShellAction::Pause) => {
                game.session.pause(&mut game.context);
                let mut stage = quest::stage(true);
                stage.memory.variables.insert("mode".into(), game.setup.mode.name.into());
                stage.push(quest::built_in("pause.tmx"))?;
                self.menu = Some((stage, StageView::default()));
                None
            }
            None => {
                game.tick(input, &mut self.speaker);
                game.context.next_game.take().inspect(|_| game.session.pause(&mut game.context))
            }
        };
        // Only after the tick in which the focus went, so that the game has let go of its keys.
        self.awaits_focus =
            !input.has_focus() && self.menu.is_none() && game.session.has_clock() && !game.context.is_replaying();
        self.was_paused |= self.menu.take_if(|(stage, _)| stage.top().is_none() && !stage.has_quit()).is_some();
        match next_game {
            Some(mode) => self.switch_to(mode),
            None => self.finish_loading(),
        }
        Ok(())
    }
}

fn draw_curtain(frame: &mut Frame, title: &str, detail: &str) {
    frame.set_view(View::from_corner(frame.scale(), frame.size()));
    let screen = frame.size().as_vec2() / frame.scale();
    ui::curtain(frame, screen, title, detail);
}

impl Game for Shell {
    fn tick(&mut self, input: &Input) {
        if let Err(fault) = self.run(input) {
            self.faults.push(fault);
        }
        self.ticks += 1;
        for game in &mut self.games {
            game.context.update_saves(&*game.session, self.ticks.is_multiple_of(AUTOSAVE_TICKS));
        }
    }

    fn draw(&mut self, frame: &mut Frame) {
        let Some(game) = self.games.last_mut() else { return };
        let is_paused = std::mem::take(&mut self.was_paused) || self.menu.is_some() || self.awaits_focus;
        if !is_paused && game.handle_keys(frame) && self.loading.is_none() {
            game.setup.sources.seed = game.setup.sources.seed.wrapping_add(1);
            let setup = game.setup.clone();
            self.start_loading(setup, true);
        }
        let Some(game) = self.games.last_mut() else { return };
        if is_paused || self.loading.is_some() {
            frame.frozen(|frame| game.draw(frame));
        } else {
            game.draw(frame);
        }
        if let Some((stage, view)) = &mut self.menu {
            view.draw(frame, stage);
        } else if let Some(loading) = &self.loading {
            draw_curtain(frame, "Loading", &format!("Opening {}…", loading.name()));
        } else if self.awaits_focus {
            draw_curtain(frame, "Paused", "The game goes on when you come back to this window.");
        }
        if !self.faults.is_empty() || self.menu.as_ref().is_some_and(|(stage, _)| stage.has_quit()) {
            frame.quit();
        }
    }

    /// Saves every game that has been played. It prints errors here, since `run` may never return.
    fn on_exit(&mut self) {
        for game in &mut self.games {
            self.faults.extend(game.context.finish(game.session.snapshot()).into_iter().map(Into::into));
        }
        for fault in &self.faults {
            tell!("error: {fault}");
        }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Barrier;
    use std::time::Duration;

    use fogline_engine::glam::uvec2;
    use fogline_engine::{Driver, Gpu, InputEvent, Offscreen};
    use tempfile::TempDir;

    use super::super::{GameInfo, Start, tag};
    use super::*;

    /// A game of tag as a window would run it.
    struct Player {
        shell: Shell,
        driver: Driver,
        screen: Offscreen,
        folder: TempDir,
    }

    impl Player {
        fn new() -> Self {
            let folder = tempfile::tempdir().unwrap();
            let setup = Setup { mode: &tag::TAG, save_dir: Some(folder.path().into()), ..Setup::default() };
            let shell = Shell::new(setup, Speaker::silent).unwrap().with_window(true);
            Self { shell, driver: Driver::default(), screen: Offscreen::new(&Gpu::noop().unwrap()), folder }
        }

        fn frame(&mut self) {
            let Self { shell, driver, screen, .. } = self;
            screen.draw(uvec2(640, 480), |canvas| driver.frame(shell, Duration::from_millis(50), canvas)).unwrap();
        }

        fn press(&mut self, key: Key, letter: char) {
            for event in [InputEvent::KeyDown(key), InputEvent::Typed(letter), InputEvent::KeyUp(key)] {
                self.driver.send(event);
            }
            self.frame();
        }

        fn wait_for_loading(&mut self) {
            while self.shell.loading.is_some() {
                self.frame();
                std::thread::yield_now();
            }
        }

        fn hash(&self) -> u64 {
            self.shell.games.last().unwrap().session.digest().0
        }
    }

    #[test]
    fn while_a_game_loads_the_last_one_stands_and_can_be_quit_and_saved() {
        static GATE: Barrier = Barrier::new(2);
        const SLOW: GameInfo = GameInfo {
            name: "slow",
            start: Start::OnAnyThread(|_| {
                GATE.wait();
                Err(anyhow!("too late"))
            }),
            ..tag::TAG
        };
        let mut player = Player::new();
        let hash = player.hash();
        player.shell.switch_to(&SLOW);
        for _ in 0..10 {
            player.frame();
        }
        player.press(Key::KeyN, 'n');
        assert_eq!((player.hash(), player.shell.loading.as_ref().map(Loading::name)), (hash, Some("slow")));
        player.press(Key::KeyQ, 'q');
        assert!(player.driver.wants_to_quit());
        player.shell.on_exit();
        assert!(player.folder.path().join("wargame.tmx").exists() && !player.shell.has_failed());
        GATE.wait();
    }

    #[test]
    fn a_loader_that_fails_or_panics_leaves_the_game_in_play() {
        const FAILS: GameInfo =
            GameInfo { name: "fails", start: Start::OnAnyThread(|_| Err(anyhow!("no"))), ..tag::TAG };
        const PANICS: GameInfo = GameInfo { name: "panics", start: Start::OnAnyThread(|_| panic!("no")), ..tag::TAG };
        let mut player = Player::new();
        for mode in [&FAILS, &PANICS] {
            player.shell.switch_to(mode);
            player.wait_for_loading();
            let hash = player.hash();
            player.frame();
            assert!(player.hash() != hash && player.shell.games.len() == 1 && !player.driver.wants_to_quit());
        }
    }

    #[test]
    fn the_next_map_is_the_same_in_the_background_and_without_a_window_it_takes_no_tick() {
        let [mut blocking, mut background] = [Player::new(), Player::new()];
        let first = blocking.hash();
        blocking.shell.has_window = false;
        blocking.press(Key::KeyN, 'n');
        assert!(blocking.shell.loading.is_none());
        background.press(Key::KeyN, 'n');
        while background.shell.loading.is_some() {
            background.driver.tick(&mut background.shell);
            std::thread::yield_now();
        }
        assert!(background.hash() == blocking.hash() && blocking.hash() != first);
        for player in [&mut blocking, &mut background] {
            player.shell.on_exit();
            assert!(!player.shell.has_failed());
        }
    }
}
