//! `.world` files, which lay maps out side by side.

use std::path::{Path, PathBuf};

use glam::{Vec2, vec2};
use serde::Deserialize;

use super::node::quoted;
use super::{Loader, Result, paths};
use crate::files::paths::folder_of;
use crate::files::{self, FileError};
use crate::rect::Rect;

/// Maps that lie side by side. It only names them: a large world is loaded a few maps at a time.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct World {
    /// The maps that are listed, then those that patterns find, by name.
    pub maps: Vec<WorldMap>,
}

/// A map's place in a [`World`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct WorldMap {
    /// Its file, ready to open.
    pub path: PathBuf,
    /// Where its origin is, and its size as the world states it, in pixels.
    pub place: Rect,
}

#[derive(Deserialize)]
#[serde(expecting = "a Tiled world")]
struct WorldFile {
    maps: Option<Vec<Listed>>,
    patterns: Option<Vec<Pattern>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", expecting = "a map with its `fileName`")]
struct Listed {
    file_name: String,
    x: Option<f32>,
    y: Option<f32>,
    width: Option<f32>,
    height: Option<f32>,
}

/// Finds the maps whose names hold their column and row.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase", expecting = "a pattern with its `regexp`")]
struct Pattern {
    regexp: String,
    multiplier_x: Option<f32>,
    multiplier_y: Option<f32>,
    offset_x: Option<f32>,
    offset_y: Option<f32>,
    map_width: Option<f32>,
    map_height: Option<f32>,
}

fn pair(x: Option<f32>, y: Option<f32>, usual: Vec2) -> Vec2 {
    vec2(x.unwrap_or(usual.x), y.unwrap_or(usual.y))
}

impl Loader<'_> {
    /// Reads a world. Its patterns look in its folder on the disk.
    pub fn world(&mut self, path: impl AsRef<Path>) -> Result<World> {
        let path = path.as_ref();
        let file: WorldFile = files::json(path, &files::text(path, &self.read_given(path)?)?)?;
        if file.maps.is_none() && file.patterns.is_none() {
            return Err(FileError::new(path, "this is not a Tiled world: it has neither `maps` nor `patterns`"));
        }
        let listed = |map: Listed| WorldMap {
            path: paths::resolve(path, &map.file_name),
            place: Rect::new(pair(map.x, map.y, Vec2::ZERO), pair(map.width, map.height, Vec2::ZERO)),
        };
        let mut maps: Vec<_> = file.maps.into_iter().flatten().map(listed).collect();
        for (index, pattern) in file.patterns.iter().flatten().enumerate() {
            let fault = |cause: String| {
                FileError::new(path, format_args!("patterns[{index}]: {} {cause}", quoted(&pattern.regexp)))
            };
            maps.extend(pattern.find(path).map_err(fault)?);
        }
        Ok(World { maps })
    }
}

impl Pattern {
    fn find(&self, world: &Path) -> Result<Vec<WorldMap>, String> {
        let regex =
            regex_lite::Regex::new(&self.regexp).map_err(|error| format!("is not a regular expression: {error}"))?;
        if regex.captures_len() != 3 {
            return Err("needs two groups, for x and y".into());
        }
        let paths = files::list(folder_of(world)).map_err(|error| format!("cannot be looked for: {error}"))?;
        let step = pair(self.multiplier_x, self.multiplier_y, Vec2::ONE);
        let place = |name: &str| {
            let groups = regex.captures(name)?;
            let [x, y] = [1, 2].map(|group| groups.get(group)?.as_str().parse().ok());
            let corner = vec2(x?, y?) * step + pair(self.offset_x, self.offset_y, Vec2::ZERO);
            let size = pair(self.map_width, self.map_height, step.abs());
            Some(WorldMap { path: paths::resolve(world, name), place: Rect::new(corner, size) })
        };
        Ok(paths.iter().filter_map(|path| place(path.file_name()?.to_str()?)).collect())
    }
}
