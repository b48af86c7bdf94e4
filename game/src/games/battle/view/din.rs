//! The noise of a fight: a sound for some of what the side sees happen, from where on the screen it does.

use fogline_engine::map::Layout;
use fogline_engine::{Rect, Speaker};

use crate::games::battle::rules::{Happening, Knowledge};
use crate::procgen::art::Cue;

/// Each sound, with the fewest ticks between two of it. More would be a roar.
const SOUNDS: [(Cue, u32); 6] =
    [(Cue::Clash, 9), (Cue::Clang, 13), (Cue::Charge, 20), (Cue::Bow, 11), (Cue::Thud, 12), (Cue::Fall, 24)];
/// How far outside the screen a sound carries, in half screens from its middle.
const EARSHOT: f32 = 2.0;

#[derive(Default)]
pub struct Din {
    /// For each of `SOUNDS`, the ticks until it may play again.
    rests: [u32; SOUNDS.len()],
    /// Each sound to play, with its volume and its pan.
    due: Vec<(Cue, f32, f32)>,
}

impl Din {
    /// Call it after each tick. `in_view` is the part of the world that the camera shows.
    pub fn follow(&mut self, known: Knowledge, layout: &Layout, in_view: Rect) {
        self.rests = self.rests.map(|ticks| ticks.saturating_sub(1));
        for event in known.events() {
            let index = match event.what {
                Happening::Blow => known.tick() as usize % 2,
                Happening::Charge | Happening::BrokenCharge => 2,
                Happening::Shot => 3,
                Happening::ArrowHit => 4,
                Happening::Fall { .. } => 5,
                Happening::Taken { .. } | Happening::Out(_) => continue,
            };
            let aside = (layout.to_world(event.at) - in_view.centre()) / (in_view.size() / 2.0);
            let volume = (EARSHOT - aside.abs().max_element()).min(1.0);
            if self.rests[index] == 0 && volume > 0.0 {
                self.rests[index] = SOUNDS[index].1;
                self.due.push((SOUNDS[index].0, volume, (0.7 * aside.x).clamp(-1.0, 1.0)));
            }
        }
    }

    pub fn play(&mut self, speaker: &mut Speaker) {
        for (cue, volume, pan) in self.due.drain(..) {
            speaker.play_panned(cue.sound(), volume, pan);
        }
    }
}
