//! What is solid in a map: the hitboxes of its tiles, and its walls. The rules are those of [`Map::weights`].

use fogline_map::files::FileError;
use fogline_map::map::walls::{Rule, RuledLayer, rule_of_shape, rule_of_tile};
use fogline_map::map::{Cell, Map, Object, PlacedShape, Shape, Tile, Value, WallSources, Walls};
use glam::{Affine2, DVec2, Vec2};
use rustc_hash::{FxHashMap, FxHashSet};

use super::convex::Aabb;
use super::hitbox::{Hitbox, Hitboxes};
use super::walls::{Wall, WallBvh, cut_bridges};

/// The most steps to take in cutting bridges out of walls.
const MOST_CUTS: u64 = 1 << 27;

/// How a layer treats its tiles.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum LayerKind {
    /// Their collision shapes are solid.
    Plain,
    /// They are solid even without any.
    Wall,
    /// Only their named hitboxes count.
    Open,
}

/// A tile layer that can be hit.
#[derive(Clone, Copy)]
pub(super) struct SolidLayer {
    pub(super) kind: LayerKind,
    pub(super) is_blocked: bool,
    /// Its tiles open the cells behind them that are `blocked`, but not other walls.
    pub(super) has_weight: bool,
}

#[derive(Default)]
pub(crate) struct Solids {
    /// For each of [`Map::all_layers`]: `None` unless it has tiles that can be hit.
    pub(super) layers: Vec<Option<SolidLayer>>,
    /// For each kind of layer, the hitboxes of each tile that is in use, with its flips, measured from its cell's anchor.
    pub(super) tiles: [FxHashMap<Tile, Option<Hitboxes>>; 3],
    /// The AABB of all the tiles' default hitboxes, and that of all their named ones.
    pub(super) reach: [Aabb; 2],
    /// The ids of the tiles that have a `weight`, and so open the walls behind them.
    pub(super) bridges: FxHashSet<u32>,
    /// The ids of the tiles that are `blocked` themselves.
    pub(super) blocked: FxHashSet<u32>,
    pub(super) walls: WallBvh,
    pub(super) has_wall_objects: bool,
    pub(crate) sources: WallSources,
    /// Whether the hitboxes of the tile layers are just their tiles' collision shapes.
    pub(crate) is_only_tile_shapes: bool,
}

/// Whether it moves with the map, and its `solid` is not false.
fn can_be_hit(layer: &RuledLayer) -> bool {
    layer.placed.parallax == Vec2::ONE && is_solid(layer.placed.layer.properties.get("solid"))
}

fn is_solid(property: Option<&Value>) -> bool {
    property.and_then(Value::as_bool) != Some(false)
}

impl Solids {
    /// The map's actors and events have been taken out of it.
    pub(super) fn new(map: &Map, walls: &Walls) -> Result<Self, FileError> {
        let mut solids = Self { is_only_tile_shapes: true, ..Self::default() };
        let layers = walls.layers(map)?;
        for layer in &layers {
            let tiles = layer.placed.layer.tiles().filter(|_| can_be_hit(layer));
            let kind = match layer.rule {
                Some(Rule::Open) => LayerKind::Open,
                Some(rule) if rule.is_wall() => LayerKind::Wall,
                _ => LayerKind::Plain,
            };
            let is_blocked = layer.rule == Some(Rule::Blocked);
            let has_weight = matches!(layer.rule, Some(Rule::Weight(_)));
            solids.layers.push(tiles.map(|_| SolidLayer { kind, is_blocked, has_weight }));
            let Some(tiles) = tiles else { continue };
            solids.is_only_tile_shapes &= kind == LayerKind::Plain;
            solids.sources.extend(layer.rule);
            for (_, tile) in tiles.iter() {
                solids.cache_tile_as(map, tile, kind)?;
            }
        }
        solids.find_walls(map, walls)?;
        Ok(solids)
    }

    /// Makes the hitboxes of a tile that is laid in play.
    pub(super) fn cache_tile(&mut self, map: &Map, tile: Tile) -> Result<(), FileError> {
        for kind in [LayerKind::Plain, LayerKind::Wall, LayerKind::Open] {
            if self.layers.iter().flatten().any(|layer| layer.kind == kind) && tile != Tile::EMPTY {
                self.cache_tile_as(map, tile, kind)?;
            }
        }
        Ok(())
    }

    fn cache_tile_as(&mut self, map: &Map, tile: Tile, kind: LayerKind) -> Result<(), FileError> {
        if self.tiles[kind as usize].contains_key(&tile) {
            return Ok(());
        }
        let own = rule_of_tile(map, tile)?;
        match own {
            Some(Rule::Weight(_)) => _ = self.bridges.insert(tile.id()),
            Some(Rule::Blocked) => _ = self.blocked.insert(tile.id()),
            _ => {}
        }
        let is_overruled = own.map_or(kind == LayerKind::Open, |own| !own.is_wall());
        let cell = Cell::default();
        let anchor = map.layout().anchor(cell);
        let mut all = Vec::new();
        for shape in map.tile_shapes(cell, tile) {
            let rule = rule_of_shape(map, shape.object, is_overruled)?;
            if rule.is_some_and(Rule::is_wall) {
                all.push(Hitbox::new(shape, Hitbox::DEFAULT, anchor));
            }
            if !shape.object.is_default_hitbox() {
                all.push(Hitbox::new(shape, &shape.object.name, anchor));
            }
            self.is_only_tile_shapes &= matches!(rule, None | Some(Rule::WallShape));
            self.sources.extend(rule);
        }
        if own.map_or(kind == LayerKind::Wall, Rule::is_wall) && all.iter().all(|hitbox| !hitbox.is_default) {
            let whole = Object::new(Shape::Polygon(map.layout().corners(cell).collect()), Vec2::ZERO);
            all.push(Hitbox::new(PlacedShape::new(&whole, Affine2::IDENTITY), Hitbox::DEFAULT, anchor));
        }
        self.is_only_tile_shapes &= own.is_none();
        self.sources.extend(own);
        let hitboxes = Some(Hitboxes::new(all)).filter(|own| !own.bounds.is_none());
        if let Some(hitboxes) = &hitboxes {
            self.reach = [self.reach[0].union(hitboxes.solid), self.reach[1].union(hitboxes.named)];
        }
        self.tiles[kind as usize].insert(tile, hitboxes);
        Ok(())
    }

    /// Finds the objects that are walls. It is done again when a bridge is laid or taken away.
    pub(super) fn find_walls(&mut self, map: &Map, walls: &Walls) -> Result<(), FileError> {
        let layers = walls.layers(map)?;
        let mut found = Vec::new();
        let mut budget = MOST_CUTS;
        let is_bridge = |tile: Tile| self.bridges.contains(&tile.id());
        let too_many = || {
            let cause = format!("its walls lie under more than the limit of {MOST_CUTS} cells with tiles");
            FileError::new(map.path(), cause)
        };
        for (index, layer) in layers.iter().enumerate().filter(|(_, layer)| can_be_hit(layer)) {
            let bridging = layers[index..].iter().filter(|front| !self.bridges.is_empty() && can_be_hit(front));
            let in_front: Vec<_> = bridging
                .filter_map(|front| Some((front.placed.layer.tiles()?, map.layout().moved(front.placed.offset))))
                .collect();
            let objects = layer.placed.layer.objects().iter();
            for object in objects.filter(|object| is_solid(map.property_of(object, "solid"))) {
                let mut all = Vec::new();
                for (shape, rule) in walls.parts_of(map, *layer, object)? {
                    if !rule.is_wall() || shape.object.shape == Shape::Point {
                        continue;
                    }
                    let wall = all.push_mut(Hitbox::new(shape, Hitbox::DEFAULT, DVec2::ZERO));
                    wall.is_one_way |= map.property_of(object, "one_way").and_then(Value::as_bool) == Some(true);
                    for &front in &in_front {
                        cut_bridges(wall, front, is_bridge, &mut budget).ok_or_else(too_many)?;
                    }
                    self.sources.extend(Some(rule));
                    self.has_wall_objects = true;
                }
                let hitboxes = Hitboxes::new(all);
                if !hitboxes.solid.is_none() {
                    found.push(Wall { object: object.id, hitboxes });
                }
            }
        }
        self.walls = WallBvh::new(found);
        Ok(())
    }
}
