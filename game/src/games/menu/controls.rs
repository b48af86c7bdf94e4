//! The page that lists a game's controls, and binds its keys anew.

use fogline_engine::egui::{
    Align, Button, Context, Label, Layout, Rect, Response, RichText, Sense, Ui, UiBuilder, vec2,
};
use fogline_engine::{Input, Key, Pad, Stroke, Switch, WindowKey, WindowOptions};

use super::Choice;
use crate::games::{GAMES, Mode, Preferences};
use crate::ui::menu::{buttons, dialog, follow, row_height, scrolling, sentence, stepper};
use crate::ui::{Action, GOLD, GREY, PAPER, is_on_gamepad, key_name, text};

const WINDOW_KEYS: [(WindowKey, &str); 5] = [
    (WindowKey::Fullscreen, "Full screen"),
    (WindowKey::Screenshot, "Screenshot"),
    (WindowKey::Profiler, "Profiler"),
    (WindowKey::DebugViews, "Debug views"),
    (WindowKey::PresentMode, "Present mode"),
];

pub(super) struct ControlsPage {
    game: Mode,
    /// The action that the next key is for.
    listening: Option<Action>,
    news: Option<String>,
}

impl ControlsPage {
    pub fn of(game: Mode) -> Self {
        Self { game, listening: None, news: None }
    }

    pub fn is_listening(&self) -> bool {
        self.listening.is_some()
    }

    pub fn listen(&mut self, input: &Input, preferences: &mut Preferences) {
        use Key::{AltLeft, AltRight, ControlLeft, ControlRight, ShiftLeft, ShiftRight, SuperLeft, SuperRight};
        let can_be_bound = |switch: &&Switch| match switch {
            Switch::Key(AltLeft | AltRight | ControlLeft | ControlRight) => false,
            Switch::Key(ShiftLeft | ShiftRight | SuperLeft | SuperRight) => false,
            other => matches!(other, Switch::Key(_) | Switch::Pad(_)),
        };
        let Some(&pressed) = input.presses().iter().find(can_be_bound) else { return };
        let Some(action) = self.listening.take() else { return };
        if matches!(pressed, Switch::Key(Key::Escape) | Switch::Pad(Pad::Start)) {
            return;
        }
        let letter = input.strokes().iter().filter_map(Stroke::shortcut).find(char::is_ascii_alphabetic);
        let switch = match (action.usual.first(), pressed, letter) {
            (Some(Switch::Letter(_)), Switch::Key(_), Some(letter)) => Switch::Letter(letter),
            _ => pressed,
        };
        let loser = preferences.bind(self.game, action, switch);
        self.news = loser.map(|loser| format!("{} was taken from “{}”.", key_name(switch), loser.label));
    }

    pub fn show_prompt(&mut self, egui: &Context) {
        let Some(action) = self.listening else { return };
        dialog(egui, "Press a key", 400.0, |ui| {
            sentence(ui, &format!("…or a gamepad's button, for “{}”.", action.label), PAPER);
            ui.add_space(8.0);
            // With the focus, it would take Enter and Space.
            let cancel = Button::new("Cancel (Esc)").sense(Sense::CLICK);
            self.listening.take_if(|_| ui.add_sized([ui.available_width(), row_height(ui)], cancel).clicked());
        });
    }

    pub fn show(&mut self, egui: &Context, preferences: &mut Preferences, window: &WindowOptions) -> Option<Choice> {
        dialog(egui, "Controls", 620.0, |ui| {
            let index = GAMES.iter().position(|game| game.name == self.game.name).unwrap_or(0) as i32;
            let step = stepper(ui, "Game", self.game.title);
            if step != 0 {
                *self = Self::of(GAMES[(index + step).rem_euclid(GAMES.len() as i32) as usize]);
            }
            match &self.news {
                Some(news) => sentence(ui, news, GOLD),
                None => sentence(ui, "Choose an action to give it another key or button.", GREY),
            }
            scrolling(ui, row_height(ui) + 12.0, |ui| self.rows(ui, preferences, window));
            ui.add_space(4.0);
            let pressed = buttons(ui, &["Back", "Restore the usual keys"])?;
            if pressed == 1 {
                preferences.restore_keys(self.game);
                self.news = Some(format!("{} has its usual keys again.", self.game.title));
            }
            (pressed == 0).then_some(Choice::Back)
        })
    }

    fn rows(&mut self, ui: &mut Ui, preferences: &Preferences, window: &WindowOptions) {
        ui.spacing_mut().item_spacing.y = 2.0;
        for &(input, meaning) in self.game.fixed_controls {
            fixed_row(ui, meaning, input);
        }
        for action in self.game.all_actions() {
            let switches = preferences.switches(self.game, action);
            let [keys, buttons] = [false, true].map(|is_button| {
                let own = switches.iter().filter(|&&switch| is_on_gamepad(switch) == is_button);
                own.map(|&switch| key_name(switch)).collect::<Vec<_>>().join(", ")
            });
            let keys = if keys.is_empty() { text("no key", 14.0, GREY) } else { text(keys, 14.0, GOLD) };
            let cells = [(text(action.label, 14.0, PAPER), 0.44), (keys, 0.26), (text(buttons, 13.0, GREY), 0.3)];
            if row(ui, Button::new(""), cells).clicked() {
                (self.listening, self.news) = (Some(action), None);
            }
        }
        fixed_row(ui, "Cancel a tool, or open the menu", "Esc");
        for (key, meaning) in WINDOW_KEYS {
            if let Some(switch) = window.keys.switches(key).next() {
                fixed_row(ui, meaning, &key_name(switch));
            }
        }
    }
}

/// It can have the focus, so that the keys can scroll to it.
fn fixed_row(ui: &mut Ui, meaning: &str, input: &str) {
    let cells = [(text(meaning, 14.0, GREY), 0.44), (text(input, 14.0, PAPER), 0.56)];
    row(ui, Button::new("").frame_when_inactive(false), cells);
}

/// Each cell has its share of the width.
fn row<const N: usize>(ui: &mut Ui, button: Button, cells: [(RichText, f32); N]) -> Response {
    let response = follow(ui.add(button.min_size(vec2(ui.available_width(), 27.0))));
    let inside = response.rect.shrink2(vec2(12.0, 0.0));
    let mut corner = inside.min;
    for (words, share) in cells {
        let cell = Rect::from_min_size(corner, inside.size() * vec2(share, 1.0));
        let layout = UiBuilder::new().max_rect(cell).layout(Layout::left_to_right(Align::Center));
        ui.new_child(layout).add(Label::new(words).truncate());
        corner.x = cell.right();
    }
    response
}
