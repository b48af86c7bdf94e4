//! The games. Each has rules, which know no GPU, a view, which changes no state, and controls.
//!
//! To add a game:
//!
//! 1. Make a folder with a type that implements [`Session`]. `tag` is a small model.
//! 2. Describe it in a [`GameInfo`]. On a map with units, a [`SceneSetup`](scenes::SceneSetup) does the loading and saving.
//! 3. Add that to [`GAMES`], and a line for its picture to `scripts/covers`.
//!
//! The title screen, the menus, `play`, `simulate`, saves, recordings and the `play` event then work with it.

mod army;
pub mod battle;
mod beginning;
mod context;
mod controls;
mod dropped;
mod dust;
mod gait;
mod loader;
mod map_view;
mod menu;
mod open_game;
mod preferences;
mod preview;
pub mod quest;
mod scenes;
mod setup;
mod shell;
mod tag;
mod war;

use std::fmt;
use std::sync::LazyLock;

use anyhow::Result;
use clap::builder::PossibleValue;
use fogline_engine::{Canvas, Frame, Input, Rect, Speaker, Switch, View, egui};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::json_lines::Line;
use crate::save::{Snapshot, Step};
use crate::sim::Digest;
use crate::ui::{Action, Hud};
use beginning::Beginning;
use context::SessionContext;
use open_game::OpenGame;
use setup::{SendSession, Start, Started};

pub use dropped::game_of_save;
pub use preferences::{LOWEST_FPS_CAP, Preferences};
pub use setup::Setup;
pub use shell::{Program, Shell};

/// Every game, in the order of the title screen.
pub const GAMES: &[Mode] = &[&battle::BATTLE, &war::WAR, &war::MARCH, &tag::TAG, &quest::QUEST];

pub static NAMES: LazyLock<Vec<&str>> = LazyLock::new(|| GAMES.iter().map(|game| game.name).collect());

/// One of [`GAMES`], as the command line and a scenario's `mode` name it.
pub type Mode = &'static GameInfo;

pub struct GameInfo {
    pub name: &'static str,
    /// Its name in the menus. A card on the title screen has room for 15 letters.
    title: &'static str,
    /// Its line in `--help` and on the title screen.
    about: &'static str,
    /// Its picture on the title screen: a PNG, which `scripts/covers` makes.
    cover: &'static [u8],
    /// The names of a save's files.
    pub save_names: &'static [&'static str],
    /// Why it does not take a scenario's key, or the flag for that, if it does not. `map`, `seed` and `walls` are never refused.
    pub refusal: fn(&str) -> Option<&'static str>,
    /// What the player can bind anew, besides the [common](controls::COMMON) actions.
    actions: &'static [&'static [Action]],
    /// Each input that cannot be bound anew, and what it does.
    fixed_controls: &'static [(&'static str, &'static str)],
    /// Shows its options, as rows of [`ui::menu`](crate::ui::menu), before it starts from the title screen.
    options: Option<fn(&mut egui::Ui, &mut Setup)>,
    start: Start,
}

/// A game in progress, with a window or without.
pub trait Session {
    /// Carries out a scenario's command, or says why it is refused.
    fn apply(&mut self, step: &Step) -> Result<(), String>;
    /// Runs the rules for one tick, with no window.
    fn tick(&mut self);
    /// The state hash, which is equal whenever a replay is in step.
    fn digest(&self) -> Digest;
    /// In a game that ends with a winner, whether it has.
    fn is_over(&self) -> Option<bool> {
        None
    }
    /// Writes the keys of a trace's line that follow `tick` and `hash`.
    fn trace(&self, line: &mut Line) -> serde_json::Result<()>;
    fn snapshot(&self) -> Snapshot;
    /// A rule that has come into play, and that the first release lacked.
    fn changed_rule(&self) -> Option<&'static str> {
        None
    }

    /// The part of the world that a screenshot shows.
    fn bounds(&self) -> Rect;
    /// Builds the art and the controls, which every later method needs. A plain `simulate` never calls it.
    fn open_view(&mut self) -> Result<()>;
    /// Draws the whole map with no interface, for a screenshot.
    fn draw_map(&self, canvas: &mut Canvas);

    /// Turns input into commands, runs the rules for one tick, and gives the context the notices and sounds.
    fn play(&mut self, input: &Input, context: &mut SessionContext);
    /// Moves the camera, and draws the world.
    fn draw(&mut self, frame: &mut Frame, context: &mut SessionContext);
    /// Adds its panels, unless a menu is open. The frame's view is in points, and the context's notices come after.
    fn draw_hud(&mut self, _: &mut Frame, _: &mut Hud, _: &mut SessionContext) {}
    /// How the game stands, in a few words for the list of saves.
    fn summary(&self) -> String;
    /// The view for a save's picture of 640×360, which [`draw_map`](Self::draw_map) draws. Without one it shows the whole map.
    fn preview(&self) -> Option<View> {
        None
    }
    /// Esc: puts down the tool in hand or ends a drag, and returns whether there was any. If not, the menu opens.
    fn cancel(&mut self) -> bool {
        false
    }
    /// Whether time runs against the player, so that the game must wait while the window lacks the focus.
    fn has_clock(&self) -> bool;
    /// Carries out a recording's command in the window.
    fn replay(&mut self, step: &Step, _: &mut SessionContext) {
        _ = self.apply(step);
    }
    /// Plays its music, and any sounds that are not the context's cues.
    fn sound(&mut self, speaker: &mut Speaker) {
        speaker.set_music(None);
    }
    /// Lets go of held keys, since no input will come for a while.
    fn pause(&mut self, _: &mut SessionContext) {}
    /// Whether the game uses this key itself, so that it must not trigger the shell's action.
    fn claims(&self, _: Switch, _: Action, _: &SessionContext) -> bool {
        false
    }
    /// Whether [`NEXT_MAP`](controls::NEXT_MAP) may go on to the next built-in map.
    fn may_be_left(&self) -> bool {
        false
    }
}

impl GameInfo {
    fn all_actions(&self) -> impl Iterator<Item = Action> {
        self.actions.iter().copied().flatten().copied().chain(controls::COMMON)
    }

    pub fn is_default(&self) -> bool {
        self.name == Mode::default().name
    }
}

impl Default for Mode {
    fn default() -> Self {
        &war::WAR
    }
}

impl clap::ValueEnum for Mode {
    fn value_variants<'a>() -> &'a [Self] {
        GAMES
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(PossibleValue::new(self.name).help(self.about))
    }
}

impl Serialize for GameInfo {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.serialize_str(self.name)
    }
}

impl<'de> Deserialize<'de> for Mode {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        // Only a visitor's errors are reported at their value.
        struct Name;
        impl de::Visitor<'_> for Name {
            type Value = Mode;

            fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
                out.write_str("the name of a game")
            }

            fn visit_str<E: de::Error>(self, name: &str) -> Result<Mode, E> {
                clap::ValueEnum::from_str(name, false).map_err(|_| E::unknown_variant(name, &NAMES))
            }
        }
        input.deserialize_str(Name)
    }
}
