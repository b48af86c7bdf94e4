//! A scene of `fogline bench` as plain data, and the way that every engine plays it and is timed.

mod film;
mod player;

pub use film::{
    CELLS_OF_FOG, DIGIT, EMPTY, FIRST_DIGIT, Figure, Film, LIGHT_RADIUS, Mark, SCREEN, SHEET_GRID, Shot, TILE, TREE,
    WATER, WHITE_FRAME,
};
pub use player::{Outcome, Player, TITLE, WARM_UP};
