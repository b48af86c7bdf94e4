//! Fills dirty blocks on the CPU, from the tiles' thumbnails, where cells are only a few texels wide. Where they are
//! smaller than a texel, a finer picture is halved, so that they are averaged.

use fogline_map::colour::Colour;
use fogline_map::map::{Area, Cell};
use fogline_map::picture::mipmap::{Texel, halve, premultiply};
use glam::{DVec2, IVec2, UVec2, Vec2};

use super::blit::{blit, blit_square};
use super::cache::Redraw;
use super::layer::{LayerKey, TileSource};
use super::page::{BLOCK, Page, covered, texels_of};
use super::stack::{SMALL_AREA, Stack};
use super::thumbnail::LEVELS;
use crate::gpu::Uploader;

/// A picture that is to be halved is made in pieces of twice this side, which bounds its memory.
const PIECE_SIDE: u32 = 128;
const CLEAR: Texel = [0; 4];

/// A rectangle of a picture of the world.
#[derive(Clone, Copy)]
struct Window {
    /// Its first texel, counted from the world's origin.
    origin: DVec2,
    size: UVec2,
    /// Texels for each world pixel.
    scale: f64,
}

struct Painter<'a> {
    stack: &'a Stack,
    page: &'a mut Page,
}

pub(super) fn fill(uploader: &mut Uploader, stack: &Stack, page: &mut Page, redraw: &Redraw, texture: &wgpu::Texture) {
    let mut painter = Painter { stack, page };
    for blocks in redraw.blocks.rectangles() {
        let (start, _) = texels_of(blocks);
        let window = Window {
            origin: painter.page.origin() + start.as_dvec2(),
            size: blocks.size * BLOCK,
            scale: stack.scale.texels,
        };
        let texels = painter.paint(window).unwrap_or_else(|| vec![CLEAR; window.size.element_product() as usize]);
        for block in Cell::all(blocks.size) {
            let corner = block.coordinates().as_uvec2() * BLOCK;
            let row = |y| &texels[((corner.y + y) * window.size.x + corner.x) as usize..][..BLOCK as usize];
            if (0..BLOCK).flat_map(row).any(|&texel| texel != CLEAR) {
                painter.page.occupied.insert(blocks.first.offset(block.x, block.y).into());
            }
        }
        uploader.write_texels(texture, 0, (redraw.slot.corner + start.as_uvec2()).extend(0), window.size.x, &texels);
    }
}

/// The side of a layer's cells in texels, if they are whole squares that its tiles fill, and lie where they would in a plain grid.
fn aligned_side(layer: &TileSource, window: Window) -> Option<u32> {
    let (cell, LayerKey { tint, offset, .. }) = (layer.layout.tile_size(), layer.key);
    let side = f64::from(cell.x) * window.scale;
    let is_plain = layer.layout.anchor(Cell::default()) == DVec2::Y * f64::from(cell.y)
        && (tint, offset) == (Colour::WHITE, Vec2::ZERO);
    let is_shrunk = (1.0 / (1 << (LEVELS - 1)) as f64..1.0).contains(&window.scale);
    (layer.extent.fills_cells && is_plain && is_shrunk && cell.x == cell.y && side.fract() == 0.0)
        .then_some(side as u32)
}

impl Painter<'_> {
    /// `None` if it has no tiles.
    fn paint(&mut self, window: Window) -> Option<Vec<Texel>> {
        let bounds = (window.origin / window.scale, (window.origin + window.size.as_dvec2()) / window.scale);
        if !self.stack.has_chunks_in(bounds) {
            return None;
        }
        let mut texels = vec![CLEAR; window.size.element_product() as usize];
        let is_under_a_texel =
            |layer: &TileSource| f64::from(layer.layout.tile_size().min_element()) * window.scale < 1.0;
        if self.stack.scale.smooth && window.scale < 1.0 && self.stack.layers.iter().any(is_under_a_texel) {
            self.paint_finer(window, &mut texels);
        } else {
            for layer in &self.stack.layers {
                match aligned_side(layer, window).filter(|_| self.stack.scale.smooth) {
                    Some(1) => self.paint_squares::<1>(layer, window, &mut texels),
                    Some(2) => self.paint_squares::<2>(layer, window, &mut texels),
                    Some(4) => self.paint_squares::<4>(layer, window, &mut texels),
                    _ => self.paint_layer(layer, window, &mut texels),
                }
            }
        }
        Some(texels)
    }

    fn paint_finer(&mut self, window: Window, texels: &mut [Texel]) {
        for piece in Area::from(window.size).in_blocks(PIECE_SIDE).cells() {
            let start = piece.coordinates().as_uvec2() * PIECE_SIDE;
            let size = (window.size - start).min(UVec2::splat(PIECE_SIDE));
            let finer =
                Window { origin: 2.0 * (window.origin + start.as_dvec2()), size: 2 * size, scale: 2.0 * window.scale };
            let Some(halved) = self.paint(finer).map(|fine| halve(&fine, finer.size)) else { continue };
            let rows = texels.chunks_mut(window.size.x as usize).skip(start.y as usize);
            for (row, own) in rows.zip(halved.chunks(size.x as usize)) {
                row[start.x as usize..][..own.len()].copy_from_slice(own);
            }
        }
    }

    /// The fast path, for the usual layer: each of its tiles fills a square cell of `N` texels.
    fn paint_squares<const N: usize>(&self, layer: &TileSource, window: Window, texels: &mut [Texel]) {
        let (level, width) = (-window.scale.log2() as usize, window.size.x as usize);
        let first = Cell::from((window.origin / N as f64).as_ivec2());
        layer.for_each_cell(Area { first, size: window.size / N as u32 }, |cell, tile| {
            // Tiles that are shrunk to specks stay on their first frames.
            if let Some(quad) = tile.iter().find(|quad| quad.is_first()) {
                blit_square::<N>(quad.thumbnail(level), texels, N * (cell.y as usize * width + cell.x as usize), width);
            }
        });
    }

    fn paint_layer(&mut self, layer: &TileSource, window: Window, texels: &mut [Texel]) {
        let Window { size, scale, .. } = window;
        let level = if self.stack.scale.smooth { (-scale.log2()).clamp(0.0, LEVELS as f64 - 1.0) as usize } else { 0 };
        let origin = (layer.offset_at(self.stack.scale.texels) * scale).round() - window.origin;
        let tint = Some(layer.key.tint).filter(|&tint| tint != Colour::WHITE).map(|tint| premultiply(tint.0));
        let in_page = (window.origin - self.page.origin()).as_ivec2();
        layer.for_each_quad((-origin / scale, (size.as_dvec2() - origin) / scale), |anchor, tile| {
            let [start, end] = [tile.low, tile.high].map(|corner| (anchor + corner.as_dvec2()) * scale + origin);
            let (low, high) = covered(start, end);
            let (low, high) = (low.max(IVec2::ZERO), high.min(size.as_ivec2()));
            if low.cmpge(high).any() {
                return;
            }
            if tile.is_animated() {
                // Tiles that are shrunk to specks stay on their first frames.
                let moves =
                    scale == self.stack.scale.texels && (scale >= 1.0 || (end - start).element_product() >= SMALL_AREA);
                let (shows, right_for) = tile.phase(if moves { self.stack.milliseconds } else { 0 });
                if moves {
                    self.page.note_tile((low + in_page, high + in_page), Some(right_for));
                }
                if !shows {
                    return;
                }
            }
            blit(tile.thumbnail(level), (start, end), (low, high), tint, (texels, size.x as usize));
        });
    }
}
