//! A look-up table with the quads of each tile that a map uses. Flips, offsets and scaling are baked in, so what draws
//! them knows none of Tiled's rules, and a tileset that no tile uses is never uploaded.

use std::cell::OnceCell;
use std::ops::Range;

use fogline_map::error::Error;
use fogline_map::map::{Layout, Orientation, Tile, Tilesets};
use fogline_map::picture::Sheet;
use glam::{UVec2, Vec2};
use rustc_hash::FxHashMap;

use super::thumbnail::{LEVELS, Thumbnail};
use crate::render::atlas::{Region, SurfaceMaps};
use crate::render::layer::LayerContext;
use crate::render::quad::Quad;

/// Tiles below this are found by their number. Flipped ones, and any others, go through a hash table.
const LISTED_TILES: u32 = 1 << 20;
/// A tile that is opaque over this share of a cell's area is taken to meet its neighbours.
const FULL_COVER: f64 = 0.9;

/// One picture of a tile. A tile has several if it is animated, or larger than a page of the atlas.
pub(super) struct TileQuad {
    /// From the cell's anchor, in world pixels.
    pub(super) quad: Quad,
    /// The corners of the AABB of `quad`.
    pub(super) low: Vec2,
    pub(super) high: Vec2,
    pub(super) region: Region,
    /// How many mip levels, from the finest, lie texel for texel on the world at that level.
    pub(super) exact_levels: u32,
    /// The milliseconds of its animation's period in which it shows.
    shown: Range<u32>,
    period: u32,
    /// Its sheet, and its first pixel in that.
    source: (Sheet, UVec2),
    pub(super) surface_maps: SurfaceMaps,
    thumbnails: OnceCell<Box<[OnceCell<Thumbnail>; LEVELS]>>,
}

impl TileQuad {
    #[inline]
    pub(super) fn is_animated(&self) -> bool {
        self.shown != (0..self.period)
    }

    pub(super) fn is_of_target(&self) -> bool {
        self.source.0.target().is_some()
    }

    /// Whether it shows when the clock starts.
    #[inline]
    pub(super) fn is_first(&self) -> bool {
        self.shown.start == 0
    }

    /// Whether it shows at this time, and the times around that for which the same holds.
    pub(super) fn phase(&self, milliseconds: u32) -> (bool, Range<u32>) {
        let now = milliseconds % self.period;
        let span = match now {
            _ if now < self.shown.start => 0..self.shown.start,
            _ if now < self.shown.end => self.shown.clone(),
            _ => self.shown.end..self.period,
        };
        let start = milliseconds - now;
        (self.shown.contains(&now), start + span.start..start.saturating_add(span.end))
    }

    /// Its picture with one texel for each `2^level` world pixels.
    #[inline]
    pub(super) fn thumbnail(&self, level: usize) -> &Thumbnail {
        let all = self.thumbnails.get_or_init(Default::default);
        all[level].get_or_init(|| Thumbnail::new(&self.source.0, self.source.1, self.region, self.quad, level))
    }
}

pub(super) struct TileQuadTable {
    pub(super) layout: Layout,
    quads: Vec<TileQuad>,
    /// Each tile's range in `quads`, if it has been added.
    listed: Vec<Option<Range<u32>>>,
    hashed: FxHashMap<Tile, Range<u32>>,
}

impl TileQuadTable {
    pub(super) fn new(layout: Layout) -> Self {
        Self { layout, quads: Vec::new(), listed: Vec::new(), hashed: FxHashMap::default() }
    }

    /// A tile's quads, if it has been added.
    #[inline]
    pub(super) fn find(&self, tile: Tile) -> Option<&[TileQuad]> {
        let range =
            if tile.0 < LISTED_TILES { self.listed.get(tile.0 as usize)?.as_ref() } else { self.hashed.get(&tile) }?;
        Some(&self.quads[range.start as usize..range.end as usize])
    }

    /// Adds a tile with its animation's frames. One that no tileset has gets no quads.
    pub(super) fn add(&mut self, context: &mut LayerContext, tile: Tile, tilesets: &Tilesets) -> Result<(), Error> {
        let first = self.quads.len() as u32;
        if let Some((tileset, id)) = tilesets.find(tile) {
            let period = tileset.timeline(id).last().map_or(1, |(_, until)| until);
            let mut start = 0;
            for (shown, until) in tileset.timeline(id) {
                let times = std::mem::replace(&mut start, until)..until;
                let Some((sheet, frame)) = tileset.frame(shown) else { continue };
                let place = tileset.quad_in_cell(id, shown, tile, &self.layout);
                let quad = Quad { corner: place.translation, across: place.x_axis, down: place.y_axis };
                self.add_frame(context, (sheet, frame), quad, times, period)?;
            }
        }
        let range = first..self.quads.len() as u32;
        if tile.0 < LISTED_TILES {
            self.listed.resize(self.listed.len().max(tile.0 as usize + 1), None);
            self.listed[tile.0 as usize] = Some(range);
        } else {
            self.hashed.insert(tile, range);
        }
        Ok(())
    }

    fn add_frame(
        &mut self,
        context: &mut LayerContext,
        (sheet, frame): (&Sheet, u32),
        quad: Quad,
        shown: Range<u32>,
        period: u32,
    ) -> Result<(), Error> {
        let (frame_start, texels) = sheet.bounds(frame);
        let whole = quad.of_frame(sheet, texels.as_vec2());
        let texel_area = f64::from(whole.across.perp_dot(whole.down).abs()) / texels.as_dvec2().element_product();
        let meets_neighbours = self.layout.orientation() != Orientation::Orthogonal
            && sheet.opaque_pixels(frame) as f64 * texel_area >= FULL_COVER * cell_area(&self.layout);
        let packed = context.atlas.place(&mut context.uploader, sheet)?;
        let surface_maps = if sheet.has_surface_in(frame) { packed.surface_maps } else { SurfaceMaps::None };
        for (start, region) in packed.pieces(frame) {
            let size = region.size();
            let quad =
                if size == texels { whole } else { whole.part(start.as_vec2(), size.as_vec2(), texels.as_vec2()) };
            let (centre, reach) = quad.extent();
            let is_unscaled = quad.is_exact(size.as_vec2()) && texel_area == 1.0;
            let alignment = (quad.corner.x as i32 | quad.corner.y as i32 | (size.x | size.y) as i32).trailing_zeros();
            let coarsest = if meets_neighbours { 0 } else { alignment.min(region.coarsest_level()) };
            self.quads.push(TileQuad {
                quad,
                low: centre - reach,
                high: centre + reach,
                region: region.with(Region::FIRM_EDGE, meets_neighbours),
                exact_levels: if is_unscaled { coarsest + 1 } else { 0 },
                shown: shown.clone(),
                period,
                source: (sheet.clone(), frame_start + start),
                surface_maps,
                thumbnails: OnceCell::new(),
            });
        }
        Ok(())
    }
}

/// In world pixels.
pub(super) fn cell_area(layout: &Layout) -> f64 {
    layout.cell_space().matrix2.determinant().abs()
}
