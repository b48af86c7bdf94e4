//! Reads movement weights from a heightmap, a Moving AI map or a Tiled map.

use std::path::Path;

use fogline_engine::files::{self, FileError};
use fogline_engine::glam::{UVec2, uvec2};
use fogline_engine::map::{Lattice, Walls, check_grid_size};
use fogline_engine::{Grid, Picture, picture};

use super::archive::is_archive;
use super::read::read_terrain;
use crate::nav::BLOCKED;
use crate::procgen::land::weight_of;

pub const DEFAULT_TILE_SIZE: u32 = 32;

/// The walls for `--walls`, or for `walls` in a scenario.
pub fn walls(names: &[String]) -> Walls {
    if names.is_empty() { Walls::default() } else { Walls::named(names) }
}

/// What a file holds, judged by its first bytes, since people rename files.
#[derive(Clone, Copy, PartialEq)]
pub enum FileKind {
    Picture,
    MovingAi,
    /// A Tiled map, which may be a saved scene, or the archive of one.
    Tiled,
}

impl FileKind {
    pub fn of(path: &Path, bytes: &[u8]) -> Result<Self, FileError> {
        if picture::is_picture(bytes) {
            return Ok(Self::Picture);
        }
        // Leaving out all but plain letters steps over a byte order mark, blank lines and UTF-16's zeros.
        let start: Vec<u8> =
            bytes.iter().take(256).filter(|byte| byte.is_ascii_graphic()).map(u8::to_ascii_lowercase).collect();
        if is_archive(bytes) || start.starts_with(b"<") || start.starts_with(b"{") {
            Ok(Self::Tiled)
        } else if ["type", "height", "width"].iter().any(|word| start.starts_with(word.as_bytes())) {
            Ok(Self::MovingAi)
        } else {
            let cause = "this is not a picture (PNG, JPEG or BMP), a Moving AI map, a Tiled map or a saved scene";
            Err(FileError::new(path, cause))
        }
    }
}

pub struct WeightMap {
    pub weights: Grid<u8>,
    pub lattice: Lattice,
    /// The heightmap's size, if the weights came from one.
    pub picture_size: Option<UVec2>,
}

/// Reads a heightmap, a Moving AI map or the weights of a Tiled map.
pub fn load(path: &Path, tile_size: u32, walls: &Walls) -> Result<WeightMap, FileError> {
    parse(path, &files::read(path)?, tile_size, walls)
}

pub fn parse(path: &Path, bytes: &[u8], tile_size: u32, walls: &Walls) -> Result<WeightMap, FileError> {
    let (weights, picture_size) = match FileKind::of(path, bytes)? {
        FileKind::Picture => {
            let heightmap = picture::decode(path, bytes)?;
            let size = picture::size(&heightmap);
            cells_in(path, size, tile_size)?;
            (from_heightmap(&heightmap, tile_size), Some(size))
        }
        FileKind::MovingAi => (from_moving_ai(path, &files::text(path, bytes)?)?, None),
        FileKind::Tiled => return read_terrain(path, bytes, walls),
    };
    Ok(WeightMap { weights, lattice: Lattice::Square, picture_size })
}

/// The grid over a picture of this size, if it is within the limits.
pub fn cells_in(path: &Path, picture_size: UVec2, tile_size: u32) -> Result<UVec2, FileError> {
    let size = picture_size.map(|side| side.div_ceil(tile_size));
    check_grid_size(size).map_err(|error| FileError::new(path, format_args!("{error}; use a larger tile size")))?;
    Ok(size)
}

pub fn require_open_cell(path: &Path, weights: &Grid<u8>) -> Result<(), FileError> {
    if weights.values().iter().all(|&weight| weight == BLOCKED) {
        return Err(FileError::new(path, "the map has no open cell: every one is blocked"));
    }
    Ok(())
}

fn from_heightmap(heightmap: &Picture, tile_size: u32) -> Grid<u8> {
    let size = picture::size(heightmap);
    Grid::from_fn(size.map(|side| side.div_ceil(tile_size)), |cell| {
        let at = (cell.coordinates().as_uvec2() * tile_size + tile_size / 2).min(size - 1);
        weight_of(heightmap[(at.x, at.y)].0)
    })
}

fn from_moving_ai(path: &Path, text: &str) -> Result<Grid<u8>, FileError> {
    let mut lines = (1..).zip(text.lines().map(str::trim)).filter(|(_, line)| !line.is_empty());
    let (mut width, mut height) = (None, None);
    let header_end = loop {
        let (number, line) = lines.next().ok_or_else(|| FileError::new(path, "the file ends before the line `map`"))?;
        let fault = |cause| FileError::at(path, number, cause);
        let side =
            |name, value: &str| value.parse::<u32>().map_err(|_| fault(format!("the {name} must be a whole number")));
        match line.to_lowercase().split_whitespace().collect::<Vec<_>>()[..] {
            ["type", _] => {}
            ["width", value] => width = Some(side("width", value)?),
            ["height", value] => height = Some(side("height", value)?),
            ["map"] => break number,
            _ => {
                let found: String = line.chars().take(40).collect();
                return Err(fault(format!(
                    "expected `type octile`, `height N`, `width N` or `map`, but found {found:?}"
                )));
            }
        }
    };
    let size = width.zip(height).map(|(width, height)| uvec2(width, height));
    let size = size.ok_or_else(|| FileError::at(path, header_end, "the header needs both `height N` and `width N`"))?;
    check_grid_size(size).map_err(|error| FileError::at(path, header_end, error))?;

    let mut weights = Vec::new();
    let (mut rows, mut last_line) = (0, header_end);
    for (number, line) in lines {
        let fault = |cause| Err(FileError::at(path, number, cause));
        (rows, last_line) = (rows + 1, number);
        if rows > size.y {
            return fault(format!("there are more rows than the height, which is {}", size.y));
        }
        if line.chars().count() != size.x as usize {
            return fault(format!("the row has {} cells, but the width is {}", line.chars().count(), size.x));
        }
        for (column, letter) in (1..).zip(line.chars()) {
            weights.push(match letter {
                '.' | 'G' | 'S' => 1,
                '@' | 'O' | 'T' | 'W' => BLOCKED,
                _ => return fault(format!("{letter:?} in column {column} is none of the cells . G S @ O T W")),
            });
        }
    }
    Grid::from_values(size, weights).ok_or_else(|| {
        FileError::at(path, last_line, format_args!("the map ends after {rows} rows, but the height is {}", size.y))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn whole_number_weights_follow_the_published_formula() {
        for grey in 0..=255u8 {
            let expected = (128.0 - (f64::from(grey) * 0.439).trunc()).max(16.0);
            assert_eq!(f64::from(weight_of([grey, grey, grey, 0])), expected, "grey {grey}");
        }
        let near_red = [[201, 49, 49, 255], [200, 49, 49, 255], [201, 50, 49, 255], [201, 49, 50, 255]];
        assert_eq!(near_red.map(weight_of), [BLOCKED, 85, 85, 85]);
    }
}
