//! How a game was started. It is kept beside each save, so that a resumed game can be restarted and can set a best time.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::{Mode, Setup};
use crate::save::Player;
use crate::save::scene::Sources;

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Beginning {
    map: Option<PathBuf>,
    terrain: Option<PathBuf>,
    sprite: Option<PathBuf>,
    tile_size: Option<u32>,
    seed: u64,
    walls: Vec<String>,
    units: Option<usize>,
    opponents: Vec<Player>,
    cut_corners: bool,
}

impl Beginning {
    pub fn of(setup: &Setup) -> Self {
        let Sources { map, terrain, sprite, tile_size, seed, walls } = setup.sources.clone();
        // The save may be resumed from another folder.
        let [map, terrain, sprite] = [map, terrain, sprite].map(|path| std::path::absolute(path?).ok());
        let Setup { units, opponents, cut_corners, .. } = setup.clone();
        Self { map, terrain, sprite, tile_size, seed, walls, units, opponents, cut_corners }
    }

    /// A setup that begins in this way, and saves where `other` does.
    pub fn in_place_of(&self, other: &Setup) -> Setup {
        let Self { map, terrain, sprite, tile_size, seed, walls, units, opponents, cut_corners } = self.clone();
        Setup {
            sources: Sources { map, terrain, sprite, tile_size, seed, walls },
            units,
            opponents,
            cut_corners,
            ..other.clone()
        }
    }

    pub fn is_built_in(&self) -> bool {
        self.map.is_none() && self.terrain.is_none()
    }

    /// The name of all that makes one time comparable with another, such as `war, seed 3, 12 units`.
    pub fn course(&self, game: Mode) -> String {
        let mut parts = vec![game.name.to_owned()];
        parts.extend([&self.map, &self.terrain].into_iter().flatten().map(|path| path.display().to_string()));
        // A game that takes no terrain generates nothing.
        parts.extend((game.refusal)("terrain").is_none().then(|| format!("seed {}", self.seed)));
        parts.extend(self.tile_size.map(|size| format!("cells of {size}")));
        parts.extend(self.walls.iter().map(|name| format!("walls {name}")));
        parts.extend(self.units.map(|count| format!("{count} units")));
        // One easy opponent is what a battle has unless it is told otherwise.
        let opponents = self.opponents.iter().filter(|_| self.opponents != [Player::Easy]);
        parts.extend(opponents.map(|player| format!("against {}", player.name())));
        parts.extend(self.cut_corners.then(|| "cut corners".into()));
        parts.join(", ")
    }
}
