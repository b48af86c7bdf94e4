//! The generator of all the game's art and sound. Everything is painted with one palette and lit from the upper left.

mod battlefield;
mod dusk;
mod figures;
mod ground;
mod landscape;
mod model;
mod outback;
mod palette;
mod penguins;
mod scenery;
mod sounds;
mod tiles;
mod troops;
mod winter;

pub use battlefield::{NIGHT_LIGHT, battlefield};
pub use dusk::island_at_dusk;
pub use figures::{Banner, FEET, Pose, banners, pikeman, rider, waving_frame};
pub use landscape::landscape;
pub use outback::outback;
pub use penguins::{chaser, penguin, sliding_penguin};
pub use scenery::{obstacle, planks};
pub use sounds::{Cue, quest_sounds};
pub use tiles::{bench_tiles, plain_tile_for, plain_tiles};
pub use troops::{Deed, SIDE_COLOURS, arm_icons, troops, village_flags};
pub use winter::{firs, ice, mushrooms, snowfield};

/// The side of a cell, in pixels, that the art is made for.
pub const CELL: u32 = 32;
