//! Loads and draws one Tiled map, or all those of a world, for `render` and `view`.

use std::path::Path;

use fogline_engine::files::FileError;
use fogline_engine::glam::Vec2;
use fogline_engine::map::{Area, Loader};
use fogline_engine::{Atmosphere, Canvas, Map, MapStyle, Rect, tell};

/// More than this many of one map's warnings are only counted.
const WARNINGS_SHOWN: usize = 20;

pub struct Maps {
    /// Each map, and where its origin is.
    pub placed: Vec<(Map, Vec2)>,
    /// Each map's cells, which for an infinite one take a search to find.
    pub areas: Vec<Area>,
    /// Each map's light, and the bad values that have been left out of those.
    atmospheres: Vec<Atmosphere>,
    pub light_faults: Vec<FileError>,
    /// Whether they are drawn with their light.
    pub is_lit: bool,
    /// The box around them all.
    pub frame: Rect,
}

pub fn is_world(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("world"))
}

impl Maps {
    pub fn load(path: &Path, loader: &mut Loader) -> Result<Self, FileError> {
        let placed: Vec<_> = if is_world(path) {
            let world = Loader::default().world(path)?;
            let maps = world.maps.iter().map(|entry| loader.map(&entry.path).map(|map| (map, entry.place.min)));
            maps.collect::<Result<_, _>>().map_err(|error| FileError::new(path, error))?
        } else {
            vec![(loader.map(path)?, Vec2::ZERO)]
        };
        let frames = placed.iter().map(|(map, origin)| (map.bounds(), *origin));
        let frames = frames.map(|(frame, origin)| Rect::new(frame.min + origin, frame.size()));
        let frame = frames.reduce(|all, one| Rect { min: all.min.min(one.min), max: all.max.max(one.max) });
        let (atmospheres, faults): (_, Vec<_>) = placed.iter().map(|(map, _)| Atmosphere::with_faults(map)).unzip();
        Ok(Self {
            atmospheres,
            light_faults: faults.concat(),
            is_lit: true,
            frame: frame.ok_or_else(|| FileError::new(path, "the world has no maps"))?,
            areas: placed.iter().map(|(map, _)| map.area()).collect(),
            placed,
        })
    }

    pub fn warnings(&self) -> impl Iterator<Item = &FileError> {
        self.placed.iter().flat_map(|(map, _)| map.warnings()).chain(self.light_faults.iter().filter(|_| self.is_lit))
    }

    /// Only the first map's background is drawn, since each would fill the view.
    pub fn draw(&self, canvas: &mut Canvas, mut style: MapStyle) {
        for ((map, origin), atmosphere) in self.placed.iter().zip(&self.atmospheres) {
            style.origin = *origin;
            if self.is_lit {
                canvas.lit_map_with(map, atmosphere, style, |_, _| {});
            } else {
                canvas.map_with(map, style, |_, _| {});
            }
            style.background = false;
        }
    }
}

pub fn print_warnings<'a>(warnings: impl IntoIterator<Item = &'a FileError>) {
    let mut warnings = warnings.into_iter();
    warnings.by_ref().take(WARNINGS_SHOWN).for_each(|warning| tell!("warning: {warning}"));
    if let more @ 1.. = warnings.count() {
        tell!("warning: and {more} more");
    }
}
