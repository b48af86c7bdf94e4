//! The view of the world: the map, the fog of war, the flags and the units. It is all that a screenshot shows.

use fogline_engine::glam::Vec2;
use fogline_engine::map::{Layer, Layout, Value};
use fogline_engine::{Canvas, Cell, Error, FogLayer, Sheet, Sprite, SpriteId, SpriteSet};

use super::War;
use super::figures::Figures;
use crate::games::dust::Dust;
use crate::games::map_view::{Detail, MapView};
use crate::nav::BLOCKED;
use crate::procgen::art::{self, Banner, FEET};
use crate::save::scene::{MapArt, SceneVisuals};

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
    figures: Figures,
    dust: Dust,
    banners: SpriteSet,
    /// For each flag, if it is shown.
    banner_ids: Vec<Option<SpriteId>>,
    obstacle: Sheet,
    planks: Sheet,
}

impl Board {
    pub fn new(war: &War, visuals: &SceneVisuals) -> Result<Self, Error> {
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
        let mut board = Self {
            cell: ground.cell,
            figures: Figures::new(war.world().units(), &ground)?,
            dust: Dust::new(ground.cell),
            ground,
            upright_layer,
            fog,
            fog_is_on: true,
            cheapest_seen: BLOCKED,
            sight_changes: 0,
            seconds: 0.0,
            banners: SpriteSet::new(&art::banners()?),
            banner_ids: vec![None; war.flags().len()],
            obstacle: art::obstacle()?,
            planks: art::planks()?,
        };
        board.advance(war, 0.0, 1.0);
        Ok(board)
    }

    /// Call it after each tick. It moves the figures, and updates the fog with the cells that have come into sight.
    pub fn follow(&mut self, war: &War) {
        self.figures.follow(war.world().units(), &self.ground, self.seconds);
        self.dust.tick(self.figures.galloping());
        let (vision, terrain) = (war.world().vision(), war.world().ground().terrain());
        self.fog.follow(vision);
        let seen = vision.changes_since(self.sight_changes).filter(|&cell| war.has_seen(cell));
        self.cheapest_seen = seen.map(|cell| terrain[cell]).fold(self.cheapest_seen, u8::min);
        self.sight_changes = vision.change_count();
    }

    /// Call it in each frame. It advances the fog's fades and the flags' waving.
    pub fn advance(&mut self, war: &War, seconds: f32, blend: f32) {
        self.seconds += f64::from(seconds);
        self.fog.advance(seconds);
        self.figures.blend = blend;
        for (index, flag) in war.flags().iter().enumerate() {
            let frame = if flag.taken { Banner::Taken } else { Banner::Hidden }.frame(self.seconds);
            let sprite = self.ground.scaled(Sprite::new(frame, self.layout().centre(flag.cell)).anchor(FEET));
            match (self.banner_ids[index], self.shows(war, flag.cell)) {
                (Some(id), true) => self.banners.set(id, sprite),
                (None, true) => self.banner_ids[index] = Some(self.banners.insert(sprite)),
                (_, false) => _ = self.banner_ids[index].take().map(|id| self.banners.remove(id)),
            }
        }
    }

    pub fn layout(&self) -> &Layout {
        &self.ground.visuals.layout
    }

    /// Where each unit is drawn in the world.
    pub fn positions(&self) -> impl Iterator<Item = Vec2> {
        (0..self.figures.len()).map(|id| self.position(id))
    }

    /// Where one unit is drawn in the world.
    pub fn position(&self, id: usize) -> Vec2 {
        self.figures.position(id)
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
        self.ground.within_frame(canvas, |canvas| {
            match detail {
                Detail::Minimap => self.draw_ground(canvas, war, detail),
                _ => self.ground.lit(canvas, |canvas| {
                    self.draw_ground(canvas, war, detail);
                    self.figures.light(canvas, self.cell);
                    self.dust.draw(canvas, self.figures.blend, None);
                }),
            }
            if self.fog_is_on {
                canvas.fog(&self.fog);
            }
        });
    }

    fn draw_ground(&self, canvas: &mut Canvas, war: &War, detail: Detail) {
        let mut layers = 0..;
        self.ground.draw(canvas, detail, |canvas, _| {
            if layers.next() == self.upright_layer && detail != Detail::Minimap {
                self.draw_sprites(canvas);
            }
        });
        let ground = war.world().ground();
        let edits: Vec<Cell> = if self.fog_is_on { ground.known_edits().collect() } else { ground.edited().collect() };
        for cell in edits.into_iter().filter(|&cell| self.shows(war, cell)) {
            let sheet = if ground.terrain()[cell] == BLOCKED { &self.planks } else { &self.obstacle };
            canvas.sprite(sheet, self.ground.scaled(Sprite::new(0, self.layout().centre(cell))));
        }
    }

    /// Draws the figures over the fog, so that its edge cuts none in two. With an upright layer, `draw_land` has drawn them.
    pub fn draw_figures(&self, canvas: &mut Canvas) {
        if self.upright_layer.is_none() {
            self.draw_sprites(canvas);
        }
    }

    fn draw_sprites(&self, canvas: &mut Canvas) {
        canvas.named("flags and units", |canvas| {
            canvas.sprite_set(&self.banners, 1.0);
            self.figures.draw(canvas);
        });
    }
}
