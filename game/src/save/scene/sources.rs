//! Loads a scene from the files that a player or a scenario names.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use fogline_engine::files::{self, FileError};
use fogline_engine::glam::UVec2;
use fogline_engine::map::Walls;
use fogline_engine::{Grid, Picture, picture};

use super::read::read;
use super::terrain::{self, DEFAULT_TILE_SIZE, FileKind, WeightMap};
use super::{MapArt, Scene, SceneVisuals, State};
use crate::procgen::art::CELL;

/// The weight of white in a heightmap, for a map picture that comes without one.
pub const LEVEL_GROUND: u8 = 17;

#[derive(Clone, Default)]
pub struct Sources {
    /// A picture or a Tiled map to draw, or a saved scene to resume.
    pub map: Option<PathBuf>,
    pub terrain: Option<PathBuf>,
    pub sprite: Option<PathBuf>,
    pub tile_size: Option<u32>,
    pub seed: u64,
    /// The layers and classes that are walls in a Tiled map, unless they are the usual ones.
    pub walls: Vec<String>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Origin {
    BuiltIn,
    Resumed,
    /// The player's own terrain, which may have no units or flags yet.
    Bare,
}

impl Sources {
    /// The file that the map comes from, unless it is built in.
    pub fn path(&self) -> Option<&PathBuf> {
        self.map.as_ref().or(self.terrain.as_ref())
    }

    /// `built_in` makes the scene of a seed, where no file is named. A save must be of one of `games`.
    pub fn load(&self, built_in: impl FnOnce(u64) -> Scene, games: &[&str]) -> Result<(Scene, Origin)> {
        let (mut scene, origin) = self.load_map(built_in, games)?;
        if let Some(path) = &self.sprite {
            scene.visuals.unit = Some(picture::load(path)?.into());
        }
        Ok((scene, origin))
    }

    fn load_map(&self, built_in: impl FnOnce(u64) -> Scene, games: &[&str]) -> Result<(Scene, Origin)> {
        let tile_size = self.tile_size.unwrap_or(DEFAULT_TILE_SIZE);
        let Some(path) = self.path() else {
            if tile_size != CELL {
                bail!(
                    "the built-in map has cells of {CELL} pixels; a tile size of {tile_size} needs a map of your own"
                );
            }
            return Ok((built_in(self.seed), Origin::BuiltIn));
        };
        let bytes = files::read(path)?;
        let walls = &terrain::walls(&self.walls);
        let (weights, visuals) = match (FileKind::of(path, &bytes)?, &self.terrain) {
            (FileKind::Tiled, terrain) => {
                let is_own_terrain = terrain.as_ref().is_none_or(|own| own == path);
                let (scene, origin) = read(path, &bytes, is_own_terrain.then_some(walls), games)?;
                let own_size = scene.visuals.layout.tile_size();
                match terrain {
                    Some(terrain) if terrain != path => {
                        let tile_size = self.tile_size.unwrap_or(own_size.x);
                        (weights_for(terrain, tile_size, walls, path, &scene.visuals)?, scene.visuals)
                    }
                    _ if self.tile_size.is_some_and(|given| given != own_size.x) => {
                        bail!(FileError::new(path, format_args!("its tile size is {}, not {tile_size}", own_size.x)))
                    }
                    Some(_) => (scene.state.weights(), scene.visuals),
                    None => return Ok((scene, origin)),
                }
            }
            (FileKind::Picture, terrain) if self.map.is_some() => {
                let picture: Picture = picture::decode(path, &bytes)?;
                let cells = terrain::cells_in(path, picture::size(&picture), tile_size)?;
                let visuals = SceneVisuals::of_picture(picture, tile_size);
                match terrain {
                    None => (Grid::filled(cells, LEVEL_GROUND), visuals),
                    Some(terrain) => (weights_for(terrain, tile_size, walls, path, &visuals)?, visuals),
                }
            }
            (_, Some(terrain)) if terrain != path => {
                bail!(FileError::new(path, "a Moving AI map is terrain, and cannot be the picture of other terrain"))
            }
            _ => {
                let WeightMap { weights, picture_size, .. } = terrain::parse(path, &bytes, tile_size, walls)?;
                let size = picture_size.unwrap_or(weights.size() * tile_size);
                (weights.clone(), SceneVisuals::of_weights(weights, tile_size, size))
            }
        };
        terrain::require_open_cell(self.terrain.as_ref().unwrap_or(path), &weights)?;
        let state = State { lattice: visuals.layout.lattice(), ..State::bare(weights) };
        Ok((Scene { state, visuals }, Origin::Bare))
    }
}

/// Loads the weights at `path`, which must be the size of the `map` that is drawn over them.
fn weights_for(path: &Path, tile_size: u32, walls: &Walls, map: &Path, visuals: &SceneVisuals) -> Result<Grid<u8>> {
    let WeightMap { weights, picture_size, .. } = terrain::load(path, tile_size, walls)?;
    let (own, maps, unit) = match (picture_size, visuals.art()) {
        (Some(size), Ok(MapArt::Picture(picture))) => (size, picture::size(picture), "pixels".into()),
        _ => (weights.size(), visuals.cells.size, format!("cells of {tile_size} pixels")),
    };
    if own != maps {
        let [own, maps] = [own, maps].map(|UVec2 { x, y }| format!("{x}×{y}"));
        let cause = format!("the sizes differ: this is {own} {unit}, but the map {} is {maps}", map.display());
        bail!(FileError::new(path, cause));
    }
    Ok(weights)
}
