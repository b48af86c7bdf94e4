//! Finds quads that cover the fog in view, and little else: a blended pixel costs the same whether it shows or not.
//!
//! The work is in patches, which are cells moved up and left by half a cell. The fog in a patch comes from the four
//! cells that it touches.

use std::ops::Range;

use fogline_map::map::Area;
use fogline_map::sight::FogLayer;
use glam::{IVec2, ivec2};

use crate::render::layer::Projection;

/// Patches are taken in blocks of at least this many screen pixels a side, which bounds the number of quads.
const SMALLEST_BLOCK: f64 = 12.0;
/// The least side of a block in a slanted grid, where each is a quad of its own.
const SMALLEST_SLANTED_BLOCK: f64 = 48.0;

/// Scratch memory, kept between frames.
#[derive(Default)]
pub(crate) struct Cover {
    /// The cells of a row of blocks that have fog, a bit for each column.
    band: Vec<u64>,
    /// The runs of blocks with fog in that row, and in the one above.
    runs: Vec<Range<i32>>,
    runs_above: Vec<Range<i32>>,
    quads: Vec<[f32; 4]>,
}

impl Cover {
    /// Gives each quad's start and size, in cells from the first of `shown`.
    pub(crate) fn find(&mut self, layer: &FogLayer, shown: Area, projection: Projection) -> &[[f32; 4]] {
        let quads = &mut self.quads;
        quads.clear();
        let cells = layer.layout.cell_space();
        // Slanted quads leave pinholes between them unless they meet corner to corner.
        let is_upright = cells.x_axis.y == 0.0 && cells.y_axis.x == 0.0 && projection.turn.is_none();
        let cell_pixels = cells.x_axis.length().min(cells.y_axis.length()) * f64::from(projection.zoom);
        let smallest = if is_upright { SMALLEST_BLOCK } else { SMALLEST_SLANTED_BLOCK };
        let block = (smallest / cell_pixels).ceil().clamp(1.0, shown.size.max_element().into()) as i32;
        // How many cells each way a patch's fog comes from. Staggered ones blend along diagonals.
        let reach = if layer.layout.lattice().stagger().is_some() { 3 } else { 1 };

        let (first, size, last_cell) =
            (shown.first.coordinates(), shown.size.as_ivec2(), layer.texels.size().as_ivec2() - 1);
        // Past the edge, the fog is that of the nearest cell.
        let sources = |patches: Range<IVec2>| {
            [patches.start - reach, patches.end + reach - 2].map(|cell| (first + cell).clamp(IVec2::ZERO, last_cell))
        };
        let edge = |blocks: IVec2| ((blocks * block).as_vec2() - 0.5).clamp(glam::Vec2::ZERO, size.as_vec2());
        let blocks = size / block + 1;
        self.runs.clear();
        for row in 0..blocks.y {
            let [low, high] = sources(ivec2(0, row * block)..ivec2(size.x + 1, (row + 1) * block));
            std::mem::swap(&mut self.runs, &mut self.runs_above);
            self.runs.clear();
            for columns in layer.foggy.runs(low, high, &mut self.band) {
                let start =
                    if columns.start == low.x { 0 } else { (columns.start - first.x - reach + 1).max(0) / block };
                let end = if columns.end > high.x {
                    blocks.x
                } else {
                    (columns.end - first.x + reach - 1).div_euclid(block) + 1
                };
                match self.runs.last_mut() {
                    Some(last) if last.end >= start => last.end = end,
                    _ => self.runs.push(start..end),
                }
            }
            if is_upright && self.runs == self.runs_above {
                let above = quads.len() - self.runs.len();
                quads[above..].iter_mut().for_each(|quad| quad[3] = edge(ivec2(0, row + 1)).y - quad[1]);
                continue;
            }
            for run in &self.runs {
                let width = if is_upright { (run.end - run.start).max(1) } else { 1 };
                for column in (run.start..run.end.max(run.start + 1)).step_by(width as usize) {
                    let (start, end) = (edge(ivec2(column, row)), edge(ivec2(column + width, row + 1)));
                    quads.push([start.x, start.y, end.x - start.x, end.y - start.y]);
                }
            }
        }
        quads
    }
}
