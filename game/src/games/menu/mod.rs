//! The title screen and the pause menu: a stack of egui pages, each in a file.

mod controls;
mod load;
mod new_game;
mod pause;
mod saves;
mod settings;
mod title;

use fogline_engine::egui::{Context, Ui};
use fogline_engine::{Frame, Input, Key, Pad, WindowOptions};

use super::controls::{MENU, QUIT};
use super::{Mode, OpenGame, Preferences, Setup};
use crate::ui::RED;
use crate::ui::menu::{Focus, sentence};
use controls::ControlsPage;
use new_game::NewGame;
use saves::Saves;
use title::{Covers, Title};

pub use new_game::{choose_map, choose_units};

/// What a menu asks of the shell.
pub enum Request {
    /// Go on with the game that was showing.
    Resume,
    /// Go on with this game if it is open, and otherwise start it.
    Show(Mode),
    /// Start or load a game, in place of any of its kind that is open.
    Start(Box<Setup>),
    Save,
    Quit,
}

enum Page {
    Title(Title),
    Pause,
    NewGame(Box<NewGame>),
    Load,
    /// Asks before it deletes the save with this index.
    Delete(usize),
    Settings,
    Controls(ControlsPage),
}

/// Where the player goes from a page.
enum Choice {
    Open(Page),
    Back,
    Ask(Request),
}

/// What the shell lends to a menu.
pub struct MenuContext<'a> {
    /// How the program was started.
    pub setup: &'a Setup,
    /// The last is the one that was showing.
    pub games: &'a [OpenGame],
    pub preferences: &'a mut Preferences,
}

/// What the pages share.
#[derive(Default)]
struct Shared {
    covers: Covers,
    saves: Saves,
    /// What has gone wrong, until the player goes to another page.
    fault: Option<String>,
}

impl Shared {
    fn show_fault(&self, ui: &mut Ui) {
        if let Some(fault) = &self.fault {
            sentence(ui, fault, RED);
        }
    }
}

pub struct Menu {
    /// The last is showing, and the first is the title or the pause menu.
    pages: Vec<(Page, Focus)>,
    shared: Shared,
}

impl Menu {
    pub fn title() -> Self {
        Self::of(Page::Title(Title::default()))
    }

    pub fn pause() -> Self {
        Self::of(Page::Pause)
    }

    fn of(page: Page) -> Self {
        Self { pages: vec![(page, Focus::default())], shared: Shared::default() }
    }

    pub fn report(&mut self, fault: String) {
        self.shared.fault = Some(fault);
    }

    pub fn open_settings(&mut self) {
        self.pages.truncate(1);
        self.go(Choice::Open(Page::Settings));
    }

    /// Whether the preferences may be about to change again.
    pub fn is_editing(&self) -> bool {
        matches!(self.pages.last(), Some((Page::Settings | Page::Controls(_), _)))
    }

    /// Call it in each tick, for the keys that egui does not take. `game` is the one that was showing.
    pub fn handle_keys(&mut self, input: &Input, game: Option<Mode>, preferences: &mut Preferences) -> Option<Request> {
        if let Some((Page::Controls(page), focus)) = self.pages.last_mut()
            && page.is_listening()
        {
            page.listen(input, preferences);
            focus.leave();
            return None;
        }
        if input.strokes().is_empty() {
            return None;
        }
        let keys = preferences.keys_of(game.unwrap_or_default());
        if input.pressed(Key::Escape) || input.pressed(Pad::East) {
            self.go(Choice::Back)
        } else if keys.pressed(input, MENU) {
            Some(Request::Resume)
        } else {
            keys.pressed(input, QUIT).then_some(Request::Quit)
        }
    }

    fn go(&mut self, choice: Choice) -> Option<Request> {
        self.shared.fault = None;
        self.pages.last_mut()?.1.leave();
        match choice {
            Choice::Open(page @ Page::Title(_)) => *self = Self::of(page),
            Choice::Open(page) => self.pages.push((page, Focus::default())),
            Choice::Back if self.pages.len() > 1 => _ = self.pages.pop(),
            Choice::Back => return Some(Request::Resume),
            Choice::Ask(request) => return Some(request),
        }
        None
    }

    /// Draws the title's picture, if this is the title screen or one of its pages. Returns whether it is.
    pub fn draw_backdrop(&mut self, frame: &mut Frame) -> bool {
        let Some((Page::Title(title), _)) = self.pages.first_mut() else { return false };
        title.draw_backdrop(frame, &mut self.shared.covers);
        true
    }

    pub fn show(&mut self, frame: &mut Frame, mut context: MenuContext) -> Option<Request> {
        if let Some((Page::Controls(page), _)) = self.pages.last_mut()
            && page.is_listening()
        {
            // As a menu, it would keep the cursor keys and Space for itself.
            frame.ui(|ui| page.show_prompt(ui.ctx()));
            return None;
        }
        let mut window = frame.window().clone();
        let choice = frame.menu(|ui| self.show_page(ui.ctx(), &mut context, &mut window));
        *frame.window() = window;
        self.go(choice?)
    }

    fn show_page(&mut self, egui: &Context, context: &mut MenuContext, window: &mut WindowOptions) -> Option<Choice> {
        let ((page, focus), shared) = (self.pages.last_mut()?, &mut self.shared);
        focus.keep(egui);
        match page {
            Page::Title(title) => title.show(egui, context, shared),
            Page::Pause => pause::show(egui, context, shared),
            Page::NewGame(page) => page.show(egui, context, shared),
            Page::Load => load::show(egui, context, shared),
            Page::Delete(index) => load::confirm_deletion(egui, *index, context, shared),
            Page::Settings => settings::show(egui, context.preferences, window),
            Page::Controls(page) => page.show(egui, context.preferences, window),
        }
    }
}
