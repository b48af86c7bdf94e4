//! What the renderer knows of each tile layer, and the walk over the tiles that reach a part of the world.

use std::cell::RefCell;
use std::rc::Rc;

use fogline_map::colour::Colour;
use fogline_map::error::Error;
use fogline_map::identity::GpuCache;
use fogline_map::map::{Area, Cell, Layout, Orientation, RenderOrder, Run, Tile, Tiles, VisibleCells};
use glam::{DVec2, IVec2, Vec2};

use super::TileDraw;
use super::quad_table::{TileQuad, TileQuadTable};
use crate::render::atlas::SurfaceMaps;
use crate::render::layer::LayerContext;
use crate::timing::Row;

/// A layer that is new, or has slid or faded, is kept apart from the others for this many frames.
const FRAMES_TO_SETTLE: u64 = 30;

/// A box in the world, as its lowest and its highest corner.
pub(super) type Bounds = (DVec2, DVec2);

/// All but its cells that decides a layer's picture. Equal keys may share cached pages.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct LayerKey {
    /// Tells the layer, with its tilesets and layout, from all others of the renderer.
    pub(super) serial: u64,
    order: RenderOrder,
    pub(super) tint: Colour,
    pub(super) offset: Vec2,
}

/// A snapshot of a layer that is being drawn. It shares the layer's cells.
pub(crate) struct TileSource {
    pub(super) key: LayerKey,
    pub(super) tiles: Tiles,
    pub(super) layout: Layout,
    pub(super) extent: Extent,
    /// The frame in which it was first drawn, unless that is long ago.
    pub(super) unsettled_since: Option<u64>,
    /// Whether its tint or its offset has changed lately.
    pub(super) is_restless: bool,
    /// The named layer that filling pages with it is booked to.
    pub(super) row: Row,
    table: Rc<RefCell<TileQuadTable>>,
}

/// What holds for all the tiles that a layer has had.
#[derive(Clone, Copy)]
pub(super) struct Extent {
    /// The corners of their AABB, from a cell's anchor.
    pub(super) low: Vec2,
    pub(super) high: Vec2,
    /// Whether each has a texel for each world pixel.
    pub(super) is_exact: bool,
    /// Whether the cells are orthogonal, and the box of each tile is that of its cell.
    pub(super) fills_cells: bool,
    has_target: bool,
    surface_maps: SurfaceMaps,
}

#[derive(Default)]
pub(super) struct Layers {
    tables: GpuCache<Rc<RefCell<TileQuadTable>>>,
    known: GpuCache<Known>,
    last_serial: u64,
    frame: u64,
}

struct Known {
    serial: u64,
    table: Rc<RefCell<TileQuadTable>>,
    /// The layer's change count when its tiles were last added to the table.
    seen: u64,
    extent: Extent,
    first_frame: u64,
    /// Its tint and offset, and the frame in which they last changed.
    style: (Colour, Vec2),
    restyled: Option<u64>,
}

impl Layers {
    /// Gives the serial of each layer that has been dropped.
    pub(super) fn begin_frame(&mut self) -> impl Iterator<Item = u64> {
        self.frame += 1;
        self.tables.take_orphans().for_each(drop);
        self.known.take_orphans().map(|known| known.serial)
    }

    /// Puts the layer's new tiles in the atlas, in view or not, so that scrolling never has to.
    pub(super) fn source(&mut self, context: &mut LayerContext, draw: TileDraw) -> Result<TileSource, Error> {
        let TileDraw { tiles, tilesets, layout, order, tint, offset, .. } = draw;
        let new_table = || Rc::new(RefCell::new(TileQuadTable::new(*layout)));
        let table = self.tables.get_or_insert_with(&tilesets.identity, new_table);
        if table.borrow().layout != *layout {
            *table = new_table();
        }
        if self.known.get_mut(&tiles.identity).is_some_and(|known| !Rc::ptr_eq(&known.table, table)) {
            self.known.remove(&tiles.identity);
        }
        let known = self.known.get_or_insert_with(&tiles.identity, || {
            self.last_serial += 1;
            let extent = Extent {
                low: Vec2::INFINITY,
                high: Vec2::NEG_INFINITY,
                is_exact: true,
                has_target: false,
                surface_maps: SurfaceMaps::None,
                fills_cells: layout.orientation() == Orientation::Orthogonal,
            };
            Known {
                serial: self.last_serial,
                table: table.clone(),
                seen: 0,
                extent,
                first_frame: self.frame,
                style: (tint, offset),
                restyled: None,
            }
        });
        if known.seen != tiles.changes {
            known.add_new_tiles(context, draw)?;
        }
        if std::mem::replace(&mut known.style, (tint, offset)) != (tint, offset) {
            known.restyled = Some(self.frame);
        }
        let is_recent = |frame: &u64| frame + FRAMES_TO_SETTLE > self.frame;
        let (unsettled_since, is_restless) =
            (Some(known.first_frame).filter(is_recent), known.restyled.filter(is_recent).is_some());
        let key = LayerKey { serial: known.serial, order, tint, offset };
        Ok(TileSource {
            row: 0,
            key,
            tiles: tiles.clone(),
            layout: *layout,
            extent: known.extent,
            unsettled_since,
            is_restless,
            table: table.clone(),
        })
    }
}

impl Known {
    fn add_new_tiles(&mut self, context: &mut LayerContext, draw: TileDraw) -> Result<(), Error> {
        // A direct-mapped cache leaves few repeats.
        let (mut recent, mut found) = ([Tile::EMPTY; 1 << 10], Vec::new());
        let (mut table, cell) = (self.table.borrow_mut(), draw.layout.tile_size().as_vec2());
        for area in draw.tiles.changed_since(self.seen) {
            for row in 0..area.size.y as i32 {
                draw.tiles.for_each_along(area.first.offset(0, row), IVec2::X, area.size.x, |_, tile| {
                    if std::mem::replace(&mut recent[(tile.0 ^ tile.0 >> 22) as usize % (1 << 10)], tile) != tile {
                        found.push(tile);
                    }
                });
            }
            for tile in found.drain(..) {
                if table.find(tile).is_none() {
                    table.add(context, tile, draw.tilesets)?;
                }
                for quad in table.find(tile).unwrap_or_default() {
                    self.extent.low = self.extent.low.min(quad.low);
                    self.extent.high = self.extent.high.max(quad.high);
                    self.extent.has_target |= quad.is_of_target();
                    self.extent.surface_maps = self.extent.surface_maps.max(quad.surface_maps);
                    self.extent.is_exact &= quad.exact_levels > 0;
                    self.extent.fills_cells &= (quad.low, quad.high) == (-cell * Vec2::Y, cell * Vec2::X);
                }
            }
        }
        self.seen = draw.tiles.changes;
        Ok(())
    }
}

impl TileSource {
    /// Whether any tile shows a target, whose pixels may change in any frame and so cannot be cached.
    pub(crate) fn has_target(&self) -> bool {
        self.extent.has_target
    }

    pub(crate) fn surface_maps(&self) -> SurfaceMaps {
        self.extent.surface_maps
    }

    /// Whether any tile may be taller than its cell.
    pub(crate) fn has_tall_tiles(&self) -> bool {
        self.extent.high.y - self.extent.low.y > self.layout.tile_size().y as f32
    }

    /// Whether none of its tiles has a picture.
    pub(super) fn is_blank(&self) -> bool {
        self.extent.low == Vec2::INFINITY
    }

    /// Its offset, to the nearest texel of a picture with `scale` of them for each world pixel.
    pub(super) fn offset_at(&self, scale: f64) -> DVec2 {
        (self.key.offset.as_dvec2() * scale + 0.5).floor() / scale
    }

    /// The box that the tiles of these cells may cover, without the layer's offset.
    pub(super) fn bounds_of(&self, cells: Area) -> Bounds {
        let (first, last) = (cells.first, cells.last());
        let anchor = self.layout.anchor(first);
        let (mut low, mut high) = (anchor, anchor);
        if first != last {
            for corner in [Cell::new(first.x, last.y), Cell::new(last.x, first.y), last] {
                (low, high) = (low.min(self.layout.anchor(corner)), high.max(self.layout.anchor(corner)));
            }
            // Staggered and isometric anchors stray from the lines between the corners.
            let spare = self.layout.tile_size().as_dvec2() / 2.0;
            (low, high) = (low - spare, high + spare);
        }
        (low + self.extent.low.as_dvec2(), high + self.extent.high.as_dvec2())
    }

    /// The cells whose tiles may reach into a box, which is given without the layer's offset.
    pub(super) fn cells_in(&self, (low, high): Bounds) -> Option<VisibleCells> {
        let anchors = (low - self.extent.high.as_dvec2(), high - self.extent.low.as_dvec2());
        VisibleCells::new(&self.layout, self.key.order, anchors, self.tiles.used).filter(|_| !self.is_blank())
    }

    pub(super) fn has_chunks_in(&self, bounds: Bounds) -> bool {
        self.cells_in(bounds).is_some_and(|cells| self.tiles.chunks_in(cells.area()).next().is_some())
    }

    /// Visits the cells of an area that have a tile, counted from its first, each with that tile's quads.
    #[inline]
    pub(super) fn for_each_cell(&self, area: Area, mut visit: impl FnMut(Cell, &[TileQuad])) {
        let table = self.table.borrow();
        for row in 0..area.size.y as i32 {
            self.tiles.for_each_along(area.first.offset(0, row), IVec2::X, area.size.x, |column, tile| {
                visit(Cell::new(column as i32, row), table.find(tile).unwrap_or_default());
            });
        }
    }

    /// Visits the quads of the tiles in [`cells_in`](Self::cells_in) from back to front, each with the cells that have it.
    #[inline]
    pub(super) fn for_each_run(&self, bounds: Bounds, mut visit: impl FnMut(&TileQuad, Run)) {
        let Some(cells) = self.cells_in(bounds) else { return };
        let table = self.table.borrow();
        cells.for_each_run(&self.tiles, &self.layout, |tile, run| {
            for quad in table.find(tile).unwrap_or_default() {
                visit(quad, run);
            }
        });
    }

    /// Visits the same quads once for each cell, with its anchor.
    #[inline]
    pub(super) fn for_each_quad(&self, bounds: Bounds, mut visit: impl FnMut(DVec2, &TileQuad)) {
        self.for_each_run(bounds, |quad, run| run.anchors().for_each(|anchor| visit(anchor, quad)));
    }
}
