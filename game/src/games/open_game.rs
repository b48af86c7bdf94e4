//! A game that has been started in the window: its session, its services, and the keys that all games share.

use anyhow::Result;
use fogline_engine::profile::span;
use fogline_engine::{Frame, Input, Key, Speaker, View};

use super::controls::{MENU, NEXT_MAP};
use super::{Mode, Preferences, Session, SessionContext, Setup, Started};
use crate::ui::{Action, Hud};

pub struct OpenGame {
    pub setup: Setup,
    pub session: Box<dyn Session>,
    pub context: SessionContext,
}

impl OpenGame {
    pub fn new(setup: Setup, started: Started, preferences: &Preferences) -> Result<Self> {
        let (session, mut context) = SessionContext::open(&setup, started)?;
        context.follow(preferences);
        Ok(Self { setup, session, context })
    }

    pub fn is(&self, mode: Mode) -> bool {
        self.setup.mode.name == mode.name
    }

    pub fn pressed(&self, input: &Input, action: Action) -> bool {
        self.context.keys.pressed_unless(input, action, |switch| self.session.claims(switch, action, &self.context))
    }

    /// Whether the player asks for the menu. Esc first cancels whatever is in hand.
    pub fn wants_menu(&mut self, input: &Input) -> bool {
        let escapes = input.pressed(Key::Escape) && !self.session.claims(Key::Escape.into(), MENU, &self.context);
        escapes && !self.session.cancel() || self.pressed(input, MENU)
    }

    /// How to start this game again. For a save from before that was kept, it is not known.
    pub fn beginning(&self) -> Option<Setup> {
        match &self.context.beginning {
            _ if self.setup.scenario.is_some() => Some(self.setup.clone()),
            beginning => Some(beginning.as_ref()?.in_place_of(&self.setup)),
        }
    }

    /// The next built-in map, if the player asks for it and may have it.
    pub fn wanted_map(&self, input: &Input) -> Option<Setup> {
        let is_wanted = self.context.offers_new_map && self.session.may_be_left() && self.pressed(input, NEXT_MAP);
        let mut setup = is_wanted.then(|| self.beginning())??;
        setup.sources.seed = setup.sources.seed.wrapping_add(1);
        Some(setup)
    }

    pub fn tick(&mut self, input: &Input, speaker: &mut Speaker) {
        self.context.tick(&mut *self.session, input);
        self.session.sound(speaker);
        self.context.cues.dedup();
        for cue in self.context.cues.drain(..) {
            speaker.play(cue.sound(), 1.0);
        }
    }

    /// Lets go of held keys, and takes a picture for any save that may follow.
    pub fn pause(&mut self) {
        self.session.pause(&mut self.context);
        self.context.preview.ask();
    }

    pub fn draw(&mut self, frame: &mut Frame, with_hud: bool) {
        self.context.count_frame(frame);
        self.session.draw(frame, &mut self.context);
        if with_hud {
            frame.named("interface", |frame| {
                let _span = span("interface");
                let mut hud = Hud::new(frame);
                frame.set_view(View::from_corner(frame.scale(), frame.size()));
                self.session.draw_hud(frame, &mut hud, &mut self.context);
                self.context.show_notices(frame, &mut hud);
            });
        }
    }
}
