//! The geometry of showing pages: a rectangle of whole pixels for each part of one that has tiles.

use fogline_map::map::Area;
use glam::{DVec2, Vec2};

use super::block_mask::{BlockMask, bits};
use super::page::{BLOCK, Page};
use super::stack::Stack;

/// Empty parts of a page are left out in squares of this many blocks. Smaller ones would cost more in quads than they save.
const SQUARE: u32 = 4;

/// How a page's texels become pixels.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Filter {
    Nearest,
    Bilinear,
    /// Enlarged texels stay square, and blend over one pixel only.
    Sharp,
}

/// A rectangle of the target, and the one of a pool's texture that it shows. Mirrors `Part` in pages.wgsl.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(super) struct Part {
    pub(super) pixels: [Vec2; 2],
    texels: [Vec2; 2],
}

/// Where a level's texels go on a target.
#[derive(Clone, Copy)]
pub(super) struct Placement {
    /// That of the level's first texel.
    pub(super) origin: DVec2,
    pub(super) pixels_per_texel: f64,
    /// The corners of the part of the target to draw on.
    pub(super) clip: [DVec2; 2],
    pub(super) filter: Filter,
    pub(super) is_turned: bool,
    /// The corners of the box around the cells, in texels. Filtering stops there, so that maps which touch show no seam.
    pub(super) edges: Option<[DVec2; 2]>,
}

/// A stretch of one axis.
#[derive(Clone, Copy)]
struct Span {
    pixels: [f64; 2],
    texels: [f64; 2],
}

impl Placement {
    /// For a stack's composited pages on the frame's target.
    pub(super) fn of(stack: &Stack) -> Self {
        let (origin, is_turned) = (stack.projection.origin, stack.projection.turn.is_some());
        let pixels_per_texel = f64::from(stack.projection.zoom) / stack.scale.texels;
        let is_whole = pixels_per_texel.fract() == 0.0 && origin.fract() == DVec2::ZERO;
        let filter = match pixels_per_texel {
            _ if !stack.scale.smooth || is_whole && !is_turned => Filter::Nearest,
            ..=1.0 => Filter::Bilinear,
            _ => Filter::Sharp,
        };
        let edges = (filter != Filter::Nearest && !is_turned)
            .then(|| <[_; 2]>::from(stack.cell_bounds()).map(|corner| corner * stack.scale.texels));
        Self {
            origin,
            pixels_per_texel,
            clip: [DVec2::ZERO, stack.projection.target_size.as_dvec2()],
            filter,
            is_turned,
            edges,
        }
    }

    /// For pages with a texel for each pixel.
    pub(super) fn copying(self, origin: DVec2) -> Self {
        Self { origin, pixels_per_texel: 1.0, filter: Filter::Nearest, edges: None, ..self }
    }

    /// Visits the parts of those of `pages` that lie in one texture of their pool.
    pub(super) fn for_each_part<'a>(
        &self,
        pages: impl Iterator<Item = &'a Page>,
        texture: usize,
        mut visit: impl FnMut(Part),
    ) {
        let [clip_low, clip_high] = self.clip.map(|pixel| (pixel - self.origin) / self.pixels_per_texel);
        for page in pages {
            let Some(slot) = page.slot.filter(|slot| slot.texture == texture) else { continue };
            if page.origin().cmpgt(clip_high).any()
                || (page.origin() + (page.blocks.size * BLOCK).as_dvec2()).cmplt(clip_low).any()
            {
                continue;
            }
            // A page shows from the middle of its first block to that of its last, where the next takes over.
            let all = BlockMask::of(Area::from(page.blocks.size - 1));
            // Slanted quads leave pinholes between them unless they meet corner to corner.
            let parts = if self.is_turned { all } else { squares(page.occupied) & all };
            let to_texture = slot.corner.as_dvec2() - page.origin();
            for part in parts.rectangles() {
                let low = page.origin() + (part.first.coordinates().as_dvec2() + 0.5) * f64::from(BLOCK);
                let high = low + (part.size * BLOCK).as_dvec2();
                for y in self.spans(1, low.y, high.y) {
                    for x in self.spans(0, low.x, high.x) {
                        visit(Part {
                            pixels: [0, 1].map(|end| DVec2::new(x.pixels[end], y.pixels[end]).as_vec2()),
                            texels: [0, 1].map(|end| (DVec2::new(x.texels[end], y.texels[end]) + to_texture).as_vec2()),
                        });
                    }
                }
            }
        }
    }

    /// The whole pixels of the target that show the texels from `low` to `high`. Within half a texel of an edge, they
    /// show only the texel on their own side of it.
    fn spans(&self, axis: usize, low: f64, high: f64) -> impl Iterator<Item = Span> {
        let (origin, [first, last]) = (self.origin[axis], self.clip.map(|corner| corner[axis]));
        let edges = self.edges.iter().flatten().map(move |edge| edge[axis]);
        // Each cut ends a span. One that is beside an edge has the texel that it shows.
        let cuts = edges.filter(move |&edge| edge > low - 1.0 && edge < high + 1.0).flat_map(|edge| {
            let nearest = (edge - 0.5).ceil();
            [(nearest - 0.5, None), (edge, Some(nearest - 0.5)), (nearest + 0.5, Some(nearest + 0.5))]
        });
        let mut start = low;
        cuts.chain([(high, None)]).filter_map(move |(cut, fixed)| {
            let end = cut.clamp(start, high);
            let ends = [std::mem::replace(&mut start, end), end];
            // An end just on a pixel's middle must round alike wherever the origin is.
            let pixels = ends.map(|texel| (origin + texel * self.pixels_per_texel - 0.501).ceil().clamp(first, last));
            let texels = pixels.map(|pixel| fixed.unwrap_or((pixel - origin) / self.pixels_per_texel));
            (pixels[0] < pixels[1]).then_some(Span { pixels, texels })
        })
    }
}

/// The squares that touch an occupied block. They lie half a block down and to the right of the blocks.
fn squares(occupied: BlockMask) -> BlockMask {
    let mut squares = BlockMask::default();
    for (first, rows) in (0..).step_by(SQUARE as usize).zip(squares.0.chunks_mut(SQUARE as usize)) {
        let band = occupied.0[first..].iter().take(SQUARE as usize + 1).fold(0, |any, row| any | row | row >> 1);
        let columns = (0..u32::BITS).step_by(SQUARE as usize).map(|left| bits(left..left + SQUARE));
        rows.fill(columns.filter(|square| band & square != 0).sum());
    }
    squares
}
