//! From the files and settings that a player or a scenario names, to the scene that the game starts with.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail};
use fogline_engine::files::{self, FileError};
use fogline_engine::glam::UVec2;
use fogline_engine::map::{Lattice, Walls};
use fogline_engine::{Cell, Grid, Picture, Visibility, picture};

use super::MAX_AGENTS;
use super::terrain::{self, DEFAULT_TILE_SIZE, FileKind, Terrain};
use super::{Flag, Ground, Looks, Scene, Soldier, State};
use crate::mode::Mode;
use crate::procgen::art;
use crate::procgen::land::{self, Land, grove};
use crate::sim::Random;

/// The weight of white in a heightmap, for a map picture that comes without one.
const LEVEL_GROUND: u8 = 17;
/// What the people at home know of the land around them, in cells.
const HOME_KNOWLEDGE: u16 = 15;
const FLAGS: usize = 6;
/// On a player's own map, flags are no farther from the start than this many cells.
const FLAG_RANGE: f32 = 60.0;

#[derive(Clone, Default)]
pub struct Sources {
    pub mode: Mode,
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
    pub fn load(&self) -> Result<(Scene, Origin)> {
        let (mut scene, origin) = self.load_map()?;
        if let Some(path) = &self.sprite {
            scene.looks.unit = Some(picture::load(path)?.into());
        }
        if let (Mode::Tag, Some(path)) = (self.mode, &self.map.as_ref().or(self.terrain.as_ref())) {
            if scene.state.lattice != Lattice::Square {
                bail!(FileError::new(path, "tag needs square cells, and this map is staggered or hexagonal"));
            } else if scene.state.units.len() > MAX_AGENTS + 1 {
                bail!(FileError::new(path, format_args!("tag takes a player and at most {MAX_AGENTS} agents")));
            }
        }
        Ok((scene, origin))
    }

    /// The scene, with all that a player's game needs and the map does not give. `count` is as `--units`.
    pub fn new_game(&self, count: Option<usize>) -> Result<(Scene, Origin)> {
        let (mut scene, origin) = self.load()?;
        if origin == Origin::Bare {
            scene.state.populate(self.seed);
        }
        if origin != Origin::Resumed || count.is_some() {
            scene.state.begin(self.mode, count, self.seed).map_err(|error| anyhow!("--units: {error}"))?;
        }
        Ok((scene, origin))
    }

    fn load_map(&self) -> Result<(Scene, Origin)> {
        let tile_size = self.tile_size.unwrap_or(DEFAULT_TILE_SIZE);
        let Some(path) = self.map.as_ref().or(self.terrain.as_ref()) else {
            if tile_size != art::CELL {
                bail!(
                    "the built-in map has cells of {} pixels; a tile size of {tile_size} needs a map of your own",
                    art::CELL
                );
            }
            return Ok((
                if self.mode == Mode::Tag { snowfield(self.seed) } else { island(self.seed) },
                Origin::BuiltIn,
            ));
        };
        let bytes = files::read(path)?;
        let walls = &terrain::walls(&self.walls);
        let (weights, looks) = match (FileKind::of(path, &bytes)?, &self.terrain) {
            (FileKind::Tiled, terrain) => {
                let (scene, origin) =
                    super::read(path, &bytes, Some(walls).filter(|_| terrain.as_ref().is_none_or(|own| own == path)))?;
                let own_size = scene.looks.layout.tile_size();
                match terrain {
                    Some(terrain) if terrain != path => (
                        matching_terrain(terrain, self.tile_size.unwrap_or(own_size.x), walls, path, &scene.looks)?,
                        scene.looks,
                    ),
                    _ if self.tile_size.is_some_and(|given| given != own_size.x) => {
                        bail!(FileError::new(path, format_args!("its tile size is {}, not {tile_size}", own_size.x)))
                    }
                    Some(_) => (scene.state.weights(), scene.looks),
                    None => return Ok((scene, origin)),
                }
            }
            (FileKind::Picture, terrain) if self.map.is_some() => {
                let picture: Picture = picture::decode(path, &bytes)?;
                let cells = terrain::cells_in(path, picture::size(&picture), tile_size)?;
                let looks = Looks::of_picture(picture, tile_size);
                match terrain {
                    None => (Grid::filled(cells, LEVEL_GROUND), looks),
                    Some(terrain) => (matching_terrain(terrain, tile_size, walls, path, &looks)?, looks),
                }
            }
            (_, Some(terrain)) if terrain != path => {
                bail!(FileError::new(path, "a Moving AI map is terrain, and cannot be the picture of other terrain"))
            }
            _ => {
                let Terrain { weights, picture_size, .. } = terrain::parse(path, &bytes, tile_size, walls)?;
                let size = picture_size.unwrap_or(weights.size() * tile_size);
                (weights.clone(), Looks::of_weights(weights, tile_size, size))
            }
        };
        terrain::require_open_cell(self.terrain.as_ref().unwrap_or(path), &weights)?;
        Ok((Scene { state: State { lattice: looks.layout.lattice(), ..State::bare(weights) }, looks }, Origin::Bare))
    }
}

fn matching_terrain(
    path: &Path,
    tile_size: u32,
    walls: &Walls,
    map: &Path,
    looks: &Looks,
) -> Result<Grid<u8>, FileError> {
    let Terrain { weights, picture_size, .. } = terrain::load(path, tile_size, walls)?;
    let (own, maps, unit) = match (picture_size, looks.ground()) {
        (Some(size), Ok(Ground::Picture(picture))) => (size, picture::size(picture), "pixels".into()),
        _ => (weights.size(), looks.cells.size, format!("cells of {tile_size} pixels")),
    };
    if own != maps {
        let [own, maps] = [own, maps].map(|UVec2 { x, y }| format!("{x}×{y}"));
        let cause = format!("the sizes differ: this is {own} {unit}, but the map {} is {maps}", map.display());
        return Err(FileError::new(path, cause));
    }
    Ok(weights)
}

/// The mushrooms are edits, so that each can be taken away.
fn snowfield(seed: u64) -> Scene {
    let mut state = State::bare(Grid::filled(grove::FIELD, LEVEL_GROUND));
    state.edited = grove::mushrooms(seed);
    state.units.push(Soldier::at(Cell::from(grove::FIELD / 2).centre()));
    let paint = move || Ok(Ground::Picture(art::snowfield(grove::FIELD, seed).into()));
    Scene { state, looks: Looks::square(art::CELL, grove::FIELD * art::CELL, paint) }
}

fn island(seed: u64) -> Scene {
    let land = Land::generate(seed);
    let home = land.villages[0];
    let mut state = State::bare(land.weights());
    state.units.push(Soldier::at(home.centre()));
    state.flags = land.flags.iter().map(|&cell| Flag { cell, taken: false }).collect();
    state.home = Some(home);
    for cell in Lattice::Square.disc(home, HOME_KNOWLEDGE).filter(|cell| cell.is_within(land::SIZE)) {
        state.seen[cell] = Visibility::Explored;
    }
    let paint = move || Ok(Ground::Picture(art::landscape(&land).into()));
    Scene { state, looks: Looks::square(art::CELL, land::SIZE * art::CELL, paint) }
}

impl State {
    /// Makes a game of bare terrain. Unless it has its own, it gets a unit in the middle of its largest open area,
    /// and flags that can be reached.
    fn populate(&mut self, seed: u64) {
        let (lattice, costs) = (self.lattice, self.costs());
        let apart = |a: Cell, b: Cell| lattice.length(lattice.ground_centre(a) - lattice.ground_centre(b));
        let mut region = self
            .units
            .first()
            .map_or_else(|| costs.largest_region(), |unit| costs.region(lattice.ground_cell(unit.place)));
        let middle =
            self.units.first().map_or(Cell::from(self.terrain.size() / 2), |unit| lattice.ground_cell(unit.place));
        let Some(&start) = region.iter().min_by(|&&a, &&b| apart(a, middle).total_cmp(&apart(b, middle))) else {
            return;
        };
        if self.units.is_empty() {
            self.units.push(Soldier::at(lattice.ground_centre(start)));
        }
        region.retain(|&cell| apart(cell, start) <= FLAG_RANGE);
        let mut random = Random::new(seed);
        let mut places = vec![start];
        for _ in 0..if self.flags.is_empty() { FLAGS } else { 0 } {
            let clearance = |cell: Cell| places.iter().map(|&place| apart(cell, place)).fold(f32::INFINITY, f32::min);
            let best = (0..20).map(|_| *random.pick(&region)).max_by(|&a, &b| clearance(a).total_cmp(&clearance(b)));
            places.extend(best.filter(|&cell| clearance(cell) > 4.0));
        }
        self.flags.extend(places[1..].iter().map(|&cell| Flag { cell, taken: false }));
    }
}
