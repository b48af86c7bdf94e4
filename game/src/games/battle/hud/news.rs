//! News for the player: villages that are won and lost, sides that are out, and alarms.

use fogline_engine::glam::Vec2;
use fogline_engine::{Rect, TICKS_PER_SECOND};

use crate::games::SessionContext;
use crate::games::battle::controls::LOOK;
use crate::games::battle::rules::{Happening, Knowledge};
use crate::games::battle::view::{Board, colour_of};
use crate::procgen::art::{Cue, SIDE_COLOURS};
use crate::ui::RED;

/// An alarm lasts this long, and stands for all that happens within this many cells.
const ALARM_TICKS: u32 = 12 * TICKS_PER_SECOND;
const ALARM_REACH: f32 = 22.0;

#[derive(Default)]
pub struct News {
    /// Each one's place on the ground and its tick, the latest last.
    pub alarms: Vec<(Vec2, u32)>,
}

impl News {
    /// Call it after each tick. `in_view` is the part of the world that the camera shows.
    pub fn follow(&mut self, known: Knowledge, board: &Board, in_view: Rect, context: &mut SessionContext) {
        let (Some(team), tick) = (known.team(), known.tick()) else { return };
        self.alarms.retain(|&(_, raised)| tick - raised < ALARM_TICKS);
        let mut raise = |at: Vec2, what: &str, context: &mut SessionContext| {
            if self.alarms.iter().all(|(other, _)| other.distance(at) > ALARM_REACH) {
                self.alarms.push((at, tick));
                if !in_view.contains(board.layout().to_world(at)) {
                    context.announce(format!("{what} {} looks there.", context.key(LOOK)), RED);
                    context.cues.push(Cue::Alarm);
                }
            }
        };
        for village in known.villages().filter(|village| village.levy.is_some() && village.taking.is_some()) {
            let what = if village.is_home { "Your home is being taken!" } else { "Your village is being taken!" };
            raise(village.cell.centre(), what, context);
        }
        for event in known.events() {
            let (words, colour, cue) = match event.what {
                Happening::Taken { by, .. } if by == team => {
                    ("You have taken a village.".into(), colour_of(Some(by)), Cue::Gain)
                }
                Happening::Taken { from, .. } if from == Some(team) => {
                    ("You have lost a village.".into(), RED, Cue::Loss)
                }
                Happening::Out(side) if side != team => {
                    (format!("{} is out.", SIDE_COLOURS[usize::from(side)].0), colour_of(Some(side)), Cue::Gain)
                }
                _ if event.team == Some(team) && !known.is_out(team) => {
                    raise(event.at, "Your units are under attack!", context);
                    continue;
                }
                _ => continue,
            };
            context.announce(words, colour);
            context.cues.push(cue);
        }
    }
}
