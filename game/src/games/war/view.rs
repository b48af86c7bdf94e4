//! The view of the world: the map, the fog of war, the flags and the units. It is all that a screenshot shows.

use fogline_engine::glam::{UVec2, Vec2, uvec2};
use fogline_engine::map::{Layer, Layout, Value};
use fogline_engine::{Canvas, Cell, Error, FogLayer, Picture, Rect, Sheet, Sprite, picture};

use super::War;
use crate::games::gait::Gait;
use crate::games::map_view::MapView;
use crate::nav::BLOCKED;
use crate::procgen::art::{self, Banner, FEET};
use crate::save::scene::{MapArt, SceneVisuals};
use crate::sim::Unit;

/// Frames of a player's own strip for each cell walked.
const STRIP_FRAMES_PER_CELL: f64 = 2.5;

/// What a drawing of the land is for.
#[derive(Clone, Copy, PartialEq)]
pub enum Detail {
    /// The player's view.
    Close,
    /// The whole map, with nothing moved by parallax.
    Whole,
    /// The whole map with no figures.
    Minimap,
}

pub struct Board {
    pub ground: MapView,
    /// Which of the visible layers has the tiles that the figures walk among: the first with the property `upright`.
    upright_layer: Option<usize>,
    pub fog: FogLayer,
    pub fog_is_on: bool,
    /// The weight of the cheapest terrain that has been seen, as of this many changes of sight.
    pub cheapest_seen: u8,
    sight_changes: u64,
    /// The side of a square as large as a cell, in world pixels.
    pub cell: f32,
    /// Time for animations.
    pub seconds: f64,
    figure: Figure,
    banners: Sheet,
    obstacle: Sheet,
    planks: Sheet,
    gaits: Vec<Gait>,
}

enum Figure {
    /// A sheet for each kind of unit.
    Soldiers([Sheet; 2]),
    /// The player's own: one frame, or a row of square ones, facing right.
    Strip(Sheet),
}

impl Board {
    pub fn new(war: &War, visuals: &SceneVisuals) -> Result<Self, Error> {
        let gait = |unit: &Unit| Gait::new(&visuals.layout, unit.position(), unit.facing(), unit.order().is_some());
        let is_upright = |layer: &Layer| layer.properties.get("upright").and_then(Value::as_bool) == Some(true);
        let upright_layer = match visuals.art()? {
            MapArt::Picture(_) => None,
            MapArt::Map(map) => {
                map.all_layers().filter(|placed| placed.visible).position(|placed| is_upright(placed.layer))
            }
        };
        let mut fog = FogLayer::new(war.world().vision(), visuals.layout)?;
        // Out to the map's frame, which cuts it off.
        fog.overhang = u16::MAX;
        let ground = MapView::new(visuals)?;
        Ok(Self {
            cell: ground.cell,
            ground,
            upright_layer,
            fog,
            fog_is_on: true,
            cheapest_seen: BLOCKED,
            sight_changes: 0,
            seconds: 0.0,
            figure: match &visuals.unit {
                Some(picture) => Figure::Strip(Sheet::cut(picture.clone(), strip_frame_size(picture))?),
                None => Figure::Soldiers([art::rider()?, art::pikeman()?]),
            },
            banners: art::banners()?,
            obstacle: art::obstacle()?,
            planks: art::planks()?,
            gaits: war.world().units().iter().map(gait).collect(),
        })
    }

    /// Updates the fog with the cells that have come into sight.
    pub fn follow_sight(&mut self, war: &War) {
        let (vision, terrain) = (war.world().vision(), war.world().ground().terrain());
        self.fog.follow(vision);
        let seen = vision.changes_since(self.sight_changes).filter(|&cell| war.has_seen(cell));
        self.cheapest_seen = seen.map(|cell| terrain[cell]).fold(self.cheapest_seen, u8::min);
        self.sight_changes = vision.change_count();
    }

    /// Advances the fog's fades, and interpolates the figures between the last two ticks.
    pub fn advance(&mut self, war: &War, seconds: f32, blend: f32) {
        self.seconds += f64::from(seconds);
        self.fog.advance(seconds);
        for (gait, unit) in self.gaits.iter_mut().zip(war.world().units()) {
            gait.advance(&self.ground.visuals.layout, unit.blended(blend), unit.facing(), unit.kind().speed(), seconds);
        }
    }

    pub fn layout(&self) -> &Layout {
        &self.ground.visuals.layout
    }

    /// Where each unit is drawn in the world.
    pub fn positions(&self) -> impl Iterator<Item = Vec2> {
        self.gaits.iter().map(|gait| self.layout().to_world(gait.position))
    }

    /// Where one unit is drawn in the world.
    pub fn position(&self, id: usize) -> Vec2 {
        self.layout().to_world(self.gaits[id].position)
    }

    /// A cell's weight as far as the player knows.
    pub fn weight(&self, war: &War, cell: Cell) -> u8 {
        if self.fog_is_on { war.world().ground().known_weight(cell) } else { war.world().costs().weight(cell) }
    }

    /// Whether what is in a cell is shown.
    pub fn shows(&self, war: &War, cell: Cell) -> bool {
        !self.fog_is_on || war.has_seen(cell)
    }

    /// Whether every cell is shown.
    pub fn shows_all(&self, war: &War) -> bool {
        !self.fog_is_on || war.world().vision().unseen_count() == 0
    }

    pub fn draw_land(&self, canvas: &mut Canvas, war: &War, detail: Detail) {
        let Rect { min, max } = self.ground.visuals.frame;
        let [min, max] = [min, max].map(|corner| canvas.view().to_screen(corner, canvas.size()));
        canvas.set_clip(Some(Rect { min, max }));
        let mut layers = 0..;
        self.ground.draw(canvas, detail == Detail::Close, |canvas, _| {
            if layers.next() == self.upright_layer && detail != Detail::Minimap {
                self.figures(canvas, war);
            }
        });
        let ground = war.world().ground();
        let edits: Vec<Cell> = if self.fog_is_on { ground.known_edits().collect() } else { ground.edited().collect() };
        for cell in edits.into_iter().filter(|&cell| self.shows(war, cell)) {
            let sheet = if ground.terrain()[cell] == BLOCKED { &self.planks } else { &self.obstacle };
            canvas.sprite(sheet, self.ground.scaled(Sprite::new(0, self.layout().centre(cell))));
        }
        if self.fog_is_on {
            canvas.fog(&self.fog);
        }
        canvas.set_clip(None);
    }

    /// Draws the figures over the fog, so that its edge cuts none in two. With an upright layer, `draw_land` has drawn them.
    pub fn draw_figures(&self, canvas: &mut Canvas, war: &War) {
        if self.upright_layer.is_none() {
            self.figures(canvas, war);
        }
    }

    fn figures(&self, canvas: &mut Canvas, war: &War) {
        for flag in war.flags().iter().filter(|flag| self.shows(war, flag.cell)) {
            let frame = if flag.taken { Banner::Taken } else { Banner::Hidden }.frame(self.seconds);
            let sprite = Sprite::new(frame, self.layout().centre(flag.cell)).anchor(FEET);
            canvas.sprite(&self.banners, self.ground.scaled(sprite));
        }
        for (gait, unit) in self.gaits.iter().zip(war.world().units()) {
            let (at, walking) = (self.layout().to_world(gait.position), gait.is_walking());
            let (sheet, sprite) = match &self.figure {
                Figure::Soldiers(sheets) => {
                    let sprite = Sprite::new(gait.pose(self.seconds).frame(gait.angle), at).anchor(FEET);
                    (&sheets[unit.kind() as usize], self.ground.scaled(sprite))
                }
                Figure::Strip(sheet) => {
                    let frame =
                        u32::from(walking) * ((gait.cells_walked * STRIP_FRAMES_PER_CELL) as u32 % sheet.frame_count());
                    let scale = self.cell / sheet.frame_size().max_element() as f32;
                    (sheet, Sprite::new(frame, at).scale(Vec2::splat(scale)).flip_x(gait.faces_left))
                }
            };
            canvas.sprite(sheet, if walking { sprite.between_pixels() } else { sprite });
        }
    }
}

fn strip_frame_size(picture: &Picture) -> UVec2 {
    let size = picture::size(picture);
    if size.x.is_multiple_of(size.y) { uvec2(size.y, size.y) } else { size }
}
