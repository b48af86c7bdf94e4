//! A look-up table with the quad of each tile that a map uses. Flips, offsets and scaling are baked in, so the shader
//! knows none of Tiled's rules, and a tileset that no tile uses is never uploaded.

use fogline_map::error::Error;
use fogline_map::map::{Layout, Orientation, Tile, Tilesets};
use fogline_map::picture::mipmap::Texel;
use glam::{BVec2, I16Vec2, UVec2, Vec2};
use rustc_hash::FxHashMap;

use crate::gpu::{Gpu, Uploader};
use crate::render::atlas::Region;
use crate::render::layer::LayerContext;
use crate::render::quad::Quad;

/// Tiles below this are found by their number. Flipped ones, and any others, go through a hash table.
const LISTED_TILES: u32 = 1 << 22;

/// Mirrors `TileQuad` in cells.wgsl.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
struct TileQuad {
    quad: Quad,
    region: Region,
    until: u32,
    period: u32,
    whole_corners: [WholeCorner; 4],
}

#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
struct WholeCorner {
    place: I16Vec2,
    texel_and_page: u32,
}

/// What a set of tiles needs of the draw that shows them.
#[derive(Clone, Copy)]
pub(super) struct Needs {
    /// The corners of the AABB of them all, from a cell's anchor.
    pub(super) reach: (Vec2, Vec2),
    pub(super) blending: bool,
    pub(super) filtering: bool,
    pub(super) animation: bool,
    /// Whether any is larger than a page of the atlas, and so has to be drawn as several sprites.
    pub(super) sprites: bool,
    pub(super) fill: Fill,
}

/// How some tiles fill their cells.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Fill {
    /// There are no tiles.
    Nothing,
    /// Each covers its cell and no more, a texel to a world pixel.
    Whole {
        coarsest_level: u32,
    },
    Other,
}

/// The corners of an orthogonal cell, from its anchor.
pub(super) fn cell_reach(layout: &Layout) -> (Vec2, Vec2) {
    let size = layout.tile_size().as_vec2();
    (-size * Vec2::Y, size * Vec2::X)
}

impl Needs {
    pub(super) const NONE: Self = Self {
        reach: (Vec2::INFINITY, Vec2::NEG_INFINITY),
        blending: false,
        filtering: false,
        animation: false,
        sprites: false,
        fill: Fill::Nothing,
    };

    pub(super) fn add(&mut self, other: Self) {
        self.reach = (self.reach.0.min(other.reach.0), self.reach.1.max(other.reach.1));
        self.blending |= other.blending;
        self.filtering |= other.filtering;
        self.animation |= other.animation;
        self.sprites |= other.sprites;
        self.fill = match (self.fill, other.fill) {
            (Fill::Nothing, fill) | (fill, Fill::Nothing) => fill,
            (one, other) if one == other => one,
            _ => Fill::Other,
        };
    }
}

pub(super) struct TileQuadTable {
    /// Tells this table from all others of its renderer.
    pub(super) serial: u64,
    pub(super) buffer: wgpu::Buffer,
    table: Vec<TileQuad>,
    uploaded: usize,
    /// For each entry of `table`: its needs, and the colour that it gives its cell when seen from afar.
    pub(super) notes: Vec<(Needs, Texel)>,
    /// One more than each tile's place in `table`, or 0 if it has none yet.
    listed: Vec<u32>,
    hashed: FxHashMap<Tile, u32>,
}

impl TileQuadTable {
    pub(super) fn new(gpu: &Gpu, serial: u64) -> Self {
        let buffer = gpu.buffer("tile quads", 0, wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::COPY_DST);
        let table = vec![TileQuad { until: 1, period: 1, ..bytemuck::Zeroable::zeroed() }];
        Self {
            serial,
            buffer,
            table,
            uploaded: 0,
            notes: vec![(Needs::NONE, [0; 4])],
            listed: vec![1],
            hashed: FxHashMap::default(),
        }
    }

    /// A tile's place in the table, if it has been added.
    #[inline]
    pub(super) fn find(&self, tile: Tile) -> Option<u32> {
        if tile.0 < LISTED_TILES {
            self.listed.get(tile.0 as usize)?.checked_sub(1)
        } else {
            self.hashed.get(&tile).copied()
        }
    }

    /// Adds a tile with its animation's frames, and gives its index. One that no tileset has gets 0, and is not drawn.
    pub(super) fn add(
        &mut self,
        context: &mut LayerContext,
        tile: Tile,
        tilesets: &Tilesets,
        layout: &Layout,
    ) -> Result<u32, Error> {
        let mut place = 0;
        if let Some((tileset, id)) = tilesets
            .find(tile)
            .filter(|(tileset, id)| tileset.timeline(*id).any(|(shown, _)| tileset.frame(shown).is_some()))
        {
            let (timeline, mut needs, mut entries, mut mean) = (tileset.timeline(id), Needs::NONE, Vec::new(), None);
            let period = timeline.clone().last().map_or(1, |(_, until)| until);
            for (shown, until) in timeline {
                let entry = entries.push_mut(TileQuad { until, period, ..bytemuck::Zeroable::zeroed() });
                let Some((sheet, frame)) = tileset.frame(shown) else { continue };
                let (packed, texels) =
                    (context.atlas.place(&mut context.uploader, sheet)?, sheet.bounds(frame).1.as_vec2());
                let place = tileset.quad_in_cell(id, shown, tile, layout);
                entry.quad = Quad { corner: place.translation, across: place.x_axis, down: place.y_axis }
                    .of_frame(sheet, texels);
                let (sides, is_transposed) = (entry.quad.across + entry.quad.down, entry.quad.across.x == 0.0);
                let flips = BVec2::new(sides.x < 0.0, sides.y < 0.0);
                entry.region = packed.frame(frame)[0].flipped(flips).with(Region::TRANSPOSED, is_transposed);
                entry.whole_corners = [UVec2::ZERO, UVec2::X, UVec2::Y, UVec2::ONE].map(|corner| WholeCorner {
                    place: (entry.quad.corner
                        + entry.quad.across * corner.x as f32
                        + entry.quad.down * corner.y as f32)
                        .as_i16vec2(),
                    texel_and_page: entry.region.corner_bits(corner),
                });
                let (centre, reach) = entry.quad.extent();
                let fills_cell = layout.orientation() == Orientation::Orthogonal
                    && (centre - reach, centre + reach) == cell_reach(layout)
                    && texels == layout.tile_size().as_vec2()
                    && entry.quad.is_exact(texels);
                needs.add(Needs {
                    fill: if fills_cell {
                        Fill::Whole { coarsest_level: entry.region.coarsest_level() }
                    } else {
                        Fill::Other
                    },
                    reach: (centre - reach, centre + reach),
                    blending: !sheet.is_opaque(frame),
                    filtering: !entry.quad.is_exact(texels) || (centre.abs() + reach).max_element() > i16::MAX.into(),
                    animation: until != period,
                    sprites: packed.frame(frame).len() > 1,
                });
                mean.get_or_insert_with(|| spread_over_cell(sheet.mean_colour(frame), entry.quad, layout));
            }
            place = self.table.len() as u32;
            self.table.extend(entries);
            self.notes.resize(self.table.len(), (needs, mean.unwrap_or_default()));
        }
        if tile.0 < LISTED_TILES {
            self.listed.resize(self.listed.len().max(tile.0 as usize + 1), 0);
            self.listed[tile.0 as usize] = place + 1;
        } else {
            self.hashed.insert(tile, place);
        }
        Ok(place)
    }

    /// Uploads the entries that were added since the last call.
    pub(super) fn upload(&mut self, uploader: &mut Uploader) -> Result<(), Error> {
        let needed = size_of_val(&self.table[..]) as u64;
        if needed > self.buffer.size() {
            let size = uploader.gpu.storage_size(needed, 2 * needed, "the map's different tiles")?;
            (self.buffer, self.uploaded) = (uploader.gpu.buffer("tile quads", size, self.buffer.usage()), 0);
        }
        if self.uploaded < self.table.len() {
            uploader.write(&self.buffer, self.uploaded, &self.table[self.uploaded..]);
            self.uploaded = self.table.len();
        }
        Ok(())
    }
}

/// A diamond fills its cell although half of its picture is clear, and a small tile fills only a part.
fn spread_over_cell(mean: Texel, quad: Quad, layout: &Layout) -> Texel {
    let cells = quad.across.perp_dot(quad.down).abs() / layout.cell_space().matrix2.determinant().abs() as f32;
    let gain = cells.min(255.0 / f32::from(mean[3].max(1)));
    mean.map(|channel| (f32::from(channel) * gain).round() as u8)
}
