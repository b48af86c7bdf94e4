//! What the games on a scene share in a window: saving, and going on to the next map.

use anyhow::Result;
use fogline_engine::{Frame, Game, Input, Key, Speaker, Switch};

use super::recorder::Start;
use super::tag::TagRound;
use super::war::WarRound;
use super::{Desk, Film, Session, Setup, Snapshot};
use crate::mode::Mode;
use crate::nav::Corners;
use crate::save::scenario::Step;
use crate::save::scene::{self, Origin, SAVE_NAMES, Scene, State};
use crate::sim::Digest;
use crate::ui::{PAPER, RED, shortcut};

/// A game on one map: input becomes commands, and state becomes a frame.
pub trait Round {
    /// Carries out a recording's command, which has been checked.
    fn obey(&mut self, step: &Step, start: &State, desk: &mut Desk);
    fn tick(&mut self, input: &Input, desk: &mut Desk);
    fn draw(&mut self, frame: &mut Frame, desk: &mut Desk);
    /// What a save holds.
    fn scene(&self) -> Scene;
    fn digest(&self) -> Digest;
    /// Whether N may go on to the next map.
    fn may_be_left(&self) -> bool;
    /// Whether a clock is running against the player.
    fn has_clock(&self) -> bool;

    /// Whether a key is the game's own by its place, whatever letter it types.
    fn binds(&self, _: Switch) -> bool {
        false
    }

    /// A rule that it has met, and the first release lacked.
    fn changed_rule(&self) -> Option<&'static str> {
        None
    }
}

pub struct Play {
    setup: Setup,
    desk: Desk,
    /// What a replay's commands were checked against.
    start: State,
    round: Box<dyn Round>,
}

fn new_game(setup: &Setup) -> Result<(Scene, Origin)> {
    let (mut scene, origin) = setup.sources.new_game(setup.units)?;
    if setup.cut_corners {
        scene.state.corners = Corners::Cut;
    }
    Ok((scene, origin))
}

/// The camera of a replay goes with the units.
fn round_on(scene: &Scene, setup: &Setup, is_replay: bool) -> Result<Box<dyn Round>> {
    Ok(match setup.sources.mode {
        Mode::Tag => Box::new(TagRound::new(scene, setup.sources.seed)?),
        mode => Box::new(WarRound::new(scene.clone(), mode, is_replay)?),
    })
}

impl Play {
    pub fn new(setup: Setup, film: Film) -> Result<Self> {
        let (start, origin) = match &film {
            Some((path, scenario)) => {
                let scene = scenario.scene(path)?;
                scenario.commands(path, |step| match scenario.mode {
                    Mode::Tag => step.for_tag(&scene.state).map(drop),
                    _ => step.for_army(&scene.state).map(drop),
                })?;
                (scene, Origin::Bare)
            }
            None => new_game(&setup)?,
        };
        let round = round_on(&start, &setup, film.is_some())?;
        // With --units, or in another game, a save gives only the map.
        let is_resumed =
            origin == Origin::Resumed && setup.units.is_none() && start.state.mode == Some(setup.sources.mode);
        let resumed = setup.sources.map.as_deref().filter(|_| is_resumed).map(scene::fingerprint).transpose()?;
        // The files that it started from may change, and a resumed save is about to, so a recording keeps the start.
        let kept = (origin != Origin::BuiltIn && setup.record.is_some())
            .then(|| start.clone())
            .map(|start| Start { extension: "cdc", write: Box::new(move |path| scene::archive(&start, path)) });
        let mut desk = Desk::new(&setup, film, resumed, kept)?;
        // Orders that are under way change the game with no help.
        desk.has_acted = is_resumed && !start.state.orders.is_empty();
        if let Some(recording) = &mut desk.recording {
            recording.seed = Some(setup.sources.seed);
            if origin == Origin::BuiltIn {
                (recording.army, recording.cut_corners) = (setup.units, Some(setup.cut_corners));
            }
        }
        Ok(Self { setup, desk, start: start.state, round })
    }

    fn start_next_map(&mut self) {
        self.setup.sources.seed = self.setup.sources.seed.wrapping_add(1);
        match new_game(&self.setup).and_then(|(scene, _)| round_on(&scene, &self.setup, false)) {
            Ok(round) => {
                self.desk.leave(self.snapshot());
                self.round = round;
                self.desk.announce(format!("This is the map of --seed {}.", self.setup.sources.seed), PAPER);
            }
            Err(error) => self.desk.announce(error.to_string(), RED),
        }
    }
}

impl Game for Play {
    fn tick(&mut self, input: &Input) {
        for step in self.desk.start_tick() {
            self.round.obey(&step, &self.start, &mut self.desk);
        }
        self.round.tick(input, &mut self.desk);
        self.desk.end_tick(self.round.changed_rule(), || self.round.digest());
    }

    fn draw(&mut self, frame: &mut Frame) {
        let input = frame.input();
        self.desk.count_frame(frame);
        if input.pressed(Key::F5) {
            self.desk.ask_for_save();
        }
        let is_typed = |letter| shortcut(input, letter, |key| self.binds(key));
        if input.pressed(Key::Escape) || is_typed('q') {
            frame.quit();
        } else if self.desk.offers_new_map && self.round.may_be_left() && is_typed('n') {
            self.start_next_map();
        }
        self.round.draw(frame, &mut self.desk);
    }
}

impl Session for Play {
    fn sound(&mut self, speaker: &mut Speaker) {
        speaker.set_music(None);
        self.desk.cues.dedup();
        self.desk.cues.iter().for_each(|cue| speaker.play(cue.sound(), 1.0));
    }

    fn binds(&self, switch: Switch) -> bool {
        self.round.binds(switch)
    }

    fn has_clock(&self) -> bool {
        self.round.has_clock()
    }

    fn desk(&mut self) -> &mut Desk {
        &mut self.desk
    }

    fn snapshot(&self) -> Snapshot {
        let scene = self.round.scene();
        Snapshot { names: &SAVE_NAMES, write: Box::new(move |slot| scene::save(&scene, slot)) }
    }
}
