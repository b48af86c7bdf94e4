//! A game at one moment, as plain data: what a new game starts from, and what a save holds.

mod archive;
mod document;
mod exact;
mod pieces;
mod properties;
mod read;
mod save;
mod sources;
pub mod terrain;
mod visuals;
mod weights;

use std::collections::BTreeSet;

use archive::is_archive;
use fogline_engine::glam::Vec2;
use fogline_engine::map::Lattice;
use fogline_engine::{Cell, Grid, Visibility};

use crate::nav::{BLOCKED, Corners, Costs};
use crate::sim::{Kind, Order};

pub use exact::Exact;
pub use properties::property;
pub use save::{archive, copy_picture_beside, fingerprint, remove_unused_pictures, repack, save};
pub use sources::{LEVEL_GROUND, Origin, Sources};
pub use visuals::{MapArt, SceneVisuals};

/// Raise it when an older release would misread a save, and keep reading the earlier ones.
const FORMAT_VERSION: u32 = 3;
const MAP_NAME: &str = "wargame.tmx";
const ARCHIVE_NAME: &str = "wargame.cdc";
pub const SAVE_NAMES: [&str; 2] = [MAP_NAME, ARCHIVE_NAME];

pub const DEFAULT_SPEED: f32 = 5.0;
pub const SPEEDS: std::ops::RangeInclusive<f32> = 0.01..=1000.0;
pub const MAX_TILE_SIZE: u32 = 2048;
pub const MAX_UNITS: usize = 100_000;
/// The kinds that a scene's units may have. Outside a battle, an archer is a rider.
pub const KINDS: [Kind; 3] = [Kind::Pikeman, Kind::Rider, Kind::new("archer")];

#[derive(Clone)]
pub struct Scene {
    pub state: State,
    pub visuals: SceneVisuals,
}

#[derive(Clone)]
pub struct State {
    /// The name of the game, in a save. Format 1 has none.
    pub game: Option<String>,
    /// The weights before any edit.
    pub terrain: Grid<u8>,
    /// Open cells that have been blocked, and blocked ones that have been opened.
    pub edited: Vec<Cell>,
    /// Cells that have been blocked or opened since they were last seen.
    pub unseen_changes: Vec<Cell>,
    pub lattice: Lattice,
    pub corners: Corners,
    pub speed: f32,
    pub units: Vec<SceneUnit>,
    /// The orders under way and then the queued ones, each with its units' ids.
    pub orders: Vec<(Vec<usize>, Order)>,
    pub flags: Vec<Flag>,
    /// Hiding spots.
    pub spots: Vec<Cell>,
    /// A village that keeps watch on the land around it.
    pub home: Option<Cell>,
    pub seen: Grid<Visibility>,
    /// Ticks since the first order.
    pub clock: u32,
    /// In seconds. Without one, the game works it out from the routes to the flags.
    pub time_limit: Option<u32>,
    /// Whether the player has looked under the fog.
    pub fog_was_lifted: bool,
    /// All else that the rules hold. It counts only while it [agrees](Self::agrees_with) with the rest, which may be edited.
    pub exact: Option<Exact>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SceneUnit {
    pub kind: Kind,
    /// Only a battle has more than one.
    pub team: u8,
    /// On the ground.
    pub place: Vec2,
    pub facing: Vec2,
}

impl SceneUnit {
    pub fn at(place: Vec2) -> Self {
        Self { kind: Kind::Rider, team: 0, place, facing: Vec2::X }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Flag {
    pub cell: Cell,
    pub taken: bool,
}

impl State {
    /// Terrain with nothing on it, and none of it seen.
    pub fn bare(terrain: Grid<u8>) -> Self {
        Self {
            seen: Grid::filled(terrain.size(), Visibility::Unseen),
            terrain,
            edited: Vec::new(),
            unseen_changes: Vec::new(),
            lattice: Lattice::Square,
            corners: Corners::Keep,
            speed: DEFAULT_SPEED,
            units: Vec::new(),
            orders: Vec::new(),
            flags: Vec::new(),
            spots: Vec::new(),
            home: None,
            clock: 0,
            time_limit: None,
            game: None,
            fog_was_lifted: false,
            exact: None,
        }
    }

    /// Terrain with nothing on it, and no fog.
    pub fn in_full_view(terrain: Grid<u8>) -> Self {
        Self { seen: Grid::filled(terrain.size(), Visibility::Visible), ..Self::bare(terrain) }
    }

    /// Each edited cell, and whether it is now blocked. Opening comes first, since the last open cell cannot be blocked.
    pub fn edits(&self) -> impl Iterator<Item = (Cell, bool)> {
        let all = self.edited.iter().map(|&cell| (cell, self.terrain[cell] != BLOCKED));
        all.clone().filter(|edit| !edit.1).chain(all.filter(|edit| edit.1))
    }

    /// Whether both have the same ground and pieces, but for the rounding of a Tiled file.
    pub fn agrees_with(&self, other: &Self) -> bool {
        let is_like = |(a, b): (&SceneUnit, &SceneUnit)| {
            (a.kind.name(), a.team) == (b.kind.name(), b.team)
                && a.place.abs_diff_eq(b.place, 0.02)
                && a.facing.abs_diff_eq(b.facing, 0.02)
        };
        let orders = |state: &Self| {
            let plain = |(ids, order): &(Vec<usize>, Order)| {
                let facing = order.facing.map(|way| (100.0 * way).round());
                (BTreeSet::from_iter(ids.clone()), order.to, order.shape, order.files, facing)
            };
            state.orders.iter().map(plain).collect::<Vec<_>>()
        };
        (&self.terrain, &self.edited, &self.unseen_changes, &self.seen)
            == (&other.terrain, &other.edited, &other.unseen_changes, &other.seen)
            && (self.corners, self.speed, &self.spots) == (other.corners, other.speed, &other.spots)
            && self.units.len() == other.units.len()
            && self.units.iter().zip(&other.units).all(is_like)
            && orders(self) == orders(other)
    }

    /// The terrain before any edit, with the rules for crossing it.
    pub fn costs(&self) -> Costs {
        Costs::new(self.terrain.clone(), self.corners).on(self.lattice)
    }

    /// The weights with the edits made.
    pub fn weights(&self) -> Grid<u8> {
        let mut weights = self.terrain.clone();
        let cheapest = weights.values().iter().copied().filter(|&weight| weight != BLOCKED).min().unwrap_or(1);
        for &cell in &self.edited {
            weights[cell] = if self.terrain[cell] == BLOCKED { cheapest } else { BLOCKED };
        }
        weights
    }
}
