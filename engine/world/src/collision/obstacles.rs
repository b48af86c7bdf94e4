//! Collision queries against a map's walls, with no stage and no actors: overlap, shape casts, ray casts, and collide and slide.

use fogline_map::files::FileError;
use fogline_map::map::{Cell, Map, Tile, Walls};
use fogline_map::rect::Rect;
use glam::{DVec2, Vec2, dvec2};

use super::slide::{Motion, Mover, Stop};
use super::static_geometry::StaticGeometry;
use super::{Collider, Hitbox, Hitboxes, LONGEST_STEP, Partner};

/// Half the width of a ray, in pixels. One with none would pass along the joint between two tiles.
const RAY: f64 = 1.0 / 1024.0;

/// A map's [walls](Map::weights) at their exact shapes, for a game that moves things by itself. Lengths are in world pixels.
///
/// ```no_run
/// # mod fogline_engine { pub use fogline_map::*; pub use fogline_world::*; }
/// use fogline_engine::{Figure, Map, Obstacles, Rect, glam::vec2, map::Walls};
///
/// let walls = Obstacles::new(&Map::load("town.tmx")?, &Walls::default())?;
/// let mut hero = vec2(40.0, 40.0);
/// hero += walls.slide(Figure::circle(hero, 5.0), vec2(2.0, 1.0)).moved;
/// let sees_the_well = walls.ray(hero, vec2(200.0, 90.0)).is_none();
/// let has_room = !walls.overlaps(Rect::around(vec2(64.0, 48.0), vec2(16.0, 16.0)));
/// # Ok::<(), fogline_engine::Error>(())
/// ```
#[doc(alias("collision", "collider", "character controller"))]
pub struct Obstacles {
    map: Map,
    collider: Collider,
}

/// A shape to test against [`Obstacles`]. A [`Rect`] converts to one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Figure {
    centre: Vec2,
    half_size: Vec2,
    is_round: bool,
}

/// Where a moving figure or a ray meets a wall.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Impact {
    /// The figure's centre, or the ray's end, just short of the wall.
    pub at: Vec2,
    /// The share of the way that is free, from 0 to 1.
    pub share: f32,
    /// Of length 1, away from the wall. It is zero for what starts inside one.
    pub normal: Vec2,
    /// The tile or the object.
    pub wall: Partner,
}

/// How a slide has ended.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Slide {
    /// How far the figure has moved. Add it to your position.
    pub moved: Vec2,
    /// Whether it has come down on a floor or a slope of up to about 53°, seen from the side.
    pub is_on_ground: bool,
    /// Each wall that it has met, with the normal there.
    pub met: Vec<(Partner, Vec2)>,
}

impl Figure {
    /// A circle. It is tested as a polygon of 16 sides that lies just round it.
    pub fn circle(centre: Vec2, radius: f32) -> Self {
        Self { centre, half_size: Vec2::splat(radius), is_round: true }
    }

    /// Measured from its centre.
    fn hitboxes(self) -> Hitboxes {
        // The corners at 11.25° and at 33.75°. Constants, since platforms' sines differ.
        const EIGHTH: [(f64, f64); 2] = [(1.0, 0.198_912), (0.847_759, 0.566_454)];
        let [(a, b), (c, d)] = EIGHTH;
        let quarter: &[DVec2] =
            if self.is_round { &[dvec2(a, b), dvec2(c, d), dvec2(d, c), dvec2(b, a)] } else { &[DVec2::ONE] };
        let turns = [DVec2::X, DVec2::Y, DVec2::NEG_X, DVec2::NEG_Y].into_iter();
        let half_size = self.half_size.abs().as_dvec2().clamp(DVec2::splat(RAY), DVec2::splat(LONGEST_STEP));
        let corners = turns.flat_map(|turn| quarter.iter().map(move |&corner| turn.rotate(corner) * half_size));
        Hitboxes::new(vec![Hitbox::convex(corners.collect())])
    }
}

impl From<Rect> for Figure {
    fn from(rect: Rect) -> Self {
        Self { centre: rect.centre(), half_size: rect.size() / 2.0, is_round: false }
    }
}

/// Why the walls may not be those that were meant.
fn doubt(map: &Map, walls: &Walls, has_none: bool) -> Option<String> {
    let layers = map.all_layers().map(|placed| placed.layer.name.as_str());
    let names = layers.chain(map.objects().map(|object| map.class_of(object))).filter(|name| !name.is_empty());
    match walls.unused_in(map).into_iter().find(|name| !Walls::default().has_name(name)) {
        Some(name) => Some(fogline_map::suggest::unknown("layer or class of walls", name, names)),
        None => {
            has_none.then(|| "it has no walls; call their layer `collision`, or give its name to `Walls::named`".into())
        }
    }
}

impl Obstacles {
    /// Finds the walls, and logs a warning if a name matches nothing or there are none. It keeps what it needs of the map, so later changes need [`set_tile`](Self::set_tile).
    pub fn new(map: &Map, walls: &Walls) -> Result<Self, FileError> {
        let collider = Collider::new(map, walls)?;
        if let Some(cause) = doubt(map, walls, collider.solids.sources.is_empty()) {
            log::warn!("{}", FileError::new(map.path(), cause));
        }
        Ok(Self { collider, map: map.clone() })
    }

    /// Follows a change to a cell of the tile layer with this name, as when a wall is dug away or a door shuts.
    pub fn set_tile(&mut self, layer: &str, cell: Cell, tile: Tile) -> Result<(), FileError> {
        let Some(tiles) = self.map.tiles_mut(layer) else {
            let names = self.map.all_layers().filter(|placed| placed.layer.tiles().is_some());
            let unknown =
                fogline_map::suggest::unknown("tile layer", layer, names.map(|placed| placed.layer.name.as_str()));
            return Err(FileError::new(self.map.path(), unknown));
        };
        let old = tiles.get(cell);
        tiles.set(cell, tile);
        self.collider.on_tile_changed(&self.map, old, tile)
    }

    /// Whether a figure overlaps any wall. Touching is not overlapping, and one-way platforms do not count.
    pub fn overlaps(&self, figure: impl Into<Figure>) -> bool {
        self.query(figure.into(), Vec2::ZERO, |mover, from, _| Some(mover.overlapped(from)?.partner)).is_some()
    }

    /// The first wall on the line between two points.
    #[doc(alias("raycast", "line of sight"))]
    pub fn ray(&self, from: Vec2, to: Vec2) -> Option<Impact> {
        self.sweep(Rect::around(from, Vec2::ZERO), to - from)
    }

    /// The first wall that a figure would meet if it moved by `step`, however long that is.
    #[doc(alias = "shape cast")]
    pub fn sweep(&self, figure: impl Into<Figure>, step: Vec2) -> Option<Impact> {
        self.query(figure.into(), step, |mover, from, step| {
            if let Some(inside) = mover.overlapped(from) {
                return Some(Impact { at: from.as_vec2(), share: 0.0, normal: Vec2::ZERO, wall: inside.partner });
            }
            let stop = mover.cast(from, step).filter(|stop| stop.contact.time <= 1.0)?;
            let (share, normal) = (Mover::share(&stop, step), stop.contact.normal.as_vec2());
            Some(Impact {
                at: (from + step * share).as_vec2(),
                share: share as f32,
                normal,
                wall: stop.obstacle.partner,
            })
        })
    }

    /// Moves a figure by `step`, and along any wall that it meets, as in a game that is seen from above. It never tunnels or
    /// snags on a joint, slips past a corner that it catches by up to 2 pixels, and is pushed out of a wall that it starts in.
    #[doc(alias = "move and slide")]
    pub fn slide(&self, figure: impl Into<Figure>, step: Vec2) -> Slide {
        self.slid(figure.into(), step, None)
    }

    /// Slides a figure that has weight, as in a platform game. It keeps its pace on slopes, does not slip down them, and keeps to
    /// the ground over a crest. Put gravity in `step`, and pass the last slide's [`is_on_ground`](Slide::is_on_ground).
    pub fn walk(&self, figure: impl Into<Figure>, step: Vec2, was_on_ground: bool) -> Slide {
        self.slid(figure.into(), step, Some(was_on_ground))
    }

    fn slid(&self, figure: Figure, step: Vec2, was_on_ground: Option<bool>) -> Slide {
        let slide = self.query(figure, step, |mover, from, step| {
            let position = mover.depenetrated(from).unwrap_or_else(|higher| higher);
            let ticks_in_air = if was_on_ground == Some(true) { 1 } else { u32::MAX };
            let mut motion =
                Motion { position, velocity: step, has_weight: was_on_ground.is_some(), ticks_in_air, wall: 0 };
            let mut met = Vec::new();
            mover.slide(&mut motion, step, |stop: &Stop| {
                met.push((stop.obstacle.partner, stop.contact.normal.as_vec2()))
            });
            Some(Slide { moved: (motion.position - from).as_vec2(), is_on_ground: motion.ticks_in_air == 0, met })
        });
        slide.unwrap_or(Slide { moved: Vec2::ZERO, is_on_ground: false, met: Vec::new() })
    }

    /// `None` for a figure or a step that is not finite.
    fn query<T>(&self, figure: Figure, step: Vec2, ask: impl FnOnce(&Mover, DVec2, DVec2) -> Option<T>) -> Option<T> {
        if !(figure.centre.is_finite() && figure.half_size.is_finite() && step.is_finite()) {
            return None;
        }
        let (geometry, own) = (&StaticGeometry::new(&self.collider.solids, &self.map), &figure.hitboxes());
        ask(&Mover { geometry, own }, figure.centre.as_dvec2(), step.as_dvec2().clamp_length_max(LONGEST_STEP))
    }
}

#[cfg(test)]
mod tests {
    use fogline_map::glam::UVec2;
    use fogline_map::map::{Content, Layer, Orientation, Tiles};

    use super::*;

    #[test]
    fn a_name_that_matches_nothing_and_a_map_with_no_walls_are_doubted() {
        let mut map = Map::new(Orientation::Orthogonal, UVec2::ONE, UVec2::ONE).unwrap();
        map.layers.push(Layer::new("wall", Content::Tiles(Tiles::default())));
        assert!(doubt(&map, &Walls::named(["walls"]), false).unwrap().ends_with("the nearest is \"wall\""));
        assert!(doubt(&map, &Walls::default(), true).unwrap().contains("no walls"));
        assert_eq!([Walls::default(), Walls::named(["Wall"])].map(|walls| doubt(&map, &walls, false)), [None, None]);
    }
}
