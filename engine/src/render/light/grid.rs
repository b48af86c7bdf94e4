//! Which cells a lightmap covers, and how finely. Its texels are fixed to the cells, so nothing crawls as the camera moves.

use fogline_map::light::{Ground, Occluders};
use fogline_map::map::Area;
use fogline_map::rect::Rect;
use glam::{DAffine2, DVec2, IVec2, Mat2, UVec2, Vec2, Vec3, Vec4, vec2};

use super::BRIGHTEST;
use super::scene::{Setting, light_of};

/// The side of a texel on the screen, in pixels, while there are few lights.
const TEXEL_PIXELS: f32 = 4.0;
/// All the lights together shade at most this many texels for each pixel of the view. With more of them the texels get larger,
/// which hardly shows, since each shadow is then a small part of the light.
const BUDGET: f32 = 0.3;
/// The texels along a cell stay as they were until they are this far from the best, so that they do not flicker between two.
const HYSTERESIS: f32 = 0.75;
/// A mask's bit for a wall. Mirrored in lights.wgsl.
const WALL: u16 = 1 << 9;

/// Mirrors `LightUniforms` in lights.wgsl.
#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(crate) struct LightUniforms {
    pub(super) sun: Vec4,
    pub(super) across: Vec2,
    pub(super) down: Vec2,
    shadow: Vec2,
    cells: Vec2,
    pub(super) steps: f32,
    texel: f32,
    tip: f32,
    padding: f32,
}

/// Mirrors `Lightmap` in lit.wgsl.
#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(super) struct LightmapUniforms {
    ambient: Vec4,
    across: Vec2,
    down: Vec2,
    middle: Vec2,
    last_cell: Vec2,
    texel_size: Vec2,
    steps: f32,
    tip: f32,
}

/// From afar, blocks of `stride` cells each way stand in for cells.
pub(super) struct LightGrid {
    ground: Ground,
    /// By axial coordinates.
    cells: Area,
    pub(super) stride: u32,
    /// Texels along a cell.
    pub(super) steps: u32,
}

impl LightGrid {
    /// For a part of the world, in which lights cover `lit_area` square pixels in all. `last_steps` are the last frame's.
    pub(super) fn new(setting: &Setting, shown: Rect, lit_area: f32, last_steps: u32, most_side: u32) -> Self {
        let (ground, projection) = (setting.occluders.ground, setting.projection);
        let cell_area = ground.to_world.matrix2.determinant().abs() as f32;
        let finest = cell_area.sqrt() * projection.zoom / TEXEL_PIXELS;
        let affordable = (BUDGET * projection.target_size.element_product() * cell_area / lit_area).sqrt();
        // A hexagon needs a texel that is wholly its own beside each of its sides.
        let fewest = if ground.has_hexagons() { 3.0 } else { 2f32.min(finest) };
        let best = finest.min(affordable).max(fewest).clamp(1.0, 256.0);
        let steps = if (best - last_steps as f32).abs() < HYSTERESIS { last_steps } else { best.round() as u32 };

        let axials = ground.axials_around(shown);
        let stride = (finest.recip().min(1e6).round() as u32).next_power_of_two();
        let mut grid =
            Self { ground, cells: axials.in_blocks(stride), stride, steps: if stride > 1 { 1 } else { steps } };
        while grid.sizes().iter().any(|size| size.max_element() > most_side) {
            match grid.steps {
                1 => grid.stride *= 2,
                _ => grid.steps -= 1,
            }
            grid.cells = axials.in_blocks(grid.stride);
        }
        grid
    }

    /// The smallest, for a scene that has only ambient light.
    pub(super) fn dark(setting: &Setting) -> Self {
        Self { ground: setting.occluders.ground, cells: UVec2::ONE.into(), stride: 1, steps: 1 }
    }

    /// The texels that the sums need, with their border of one cell, and that the patches need.
    pub(super) fn sizes(&self) -> [UVec2; 2] {
        [
            (self.cells.size + 2).saturating_mul(UVec2::splat(self.steps)),
            self.cells.size.saturating_mul(UVec2::splat(self.steps + 1)),
        ]
    }

    pub(super) fn cell_count(&self) -> UVec2 {
        self.cells.size
    }

    fn tip(&self) -> f32 {
        if self.stride == 1 && self.steps >= 3 { self.ground.tip } else { 0.5 }
    }

    /// From the world to the sums, in cells.
    pub(super) fn to_sums(&self) -> DAffine2 {
        let first = self.cells.first.coordinates().as_dvec2() - 1.0;
        DAffine2::from_scale_angle_translation(DVec2::splat(f64::from(self.stride).recip()), 0.0, -first)
            * self.ground.from_world
    }

    /// From a move among the sums' cells to one on the plane, where lights are round.
    pub(super) fn to_plane(&self) -> Mat2 {
        Mat2::from_diagonal(self.ground.stretch) * self.ground.to_world.matrix2.as_mat2() * self.stride as f32
    }

    /// The side of a texel on the plane.
    pub(super) fn texel(&self) -> f32 {
        self.to_plane().determinant().abs().sqrt() / self.steps as f32
    }

    /// For making it and for reading it, in textures of these sizes.
    pub(super) fn uniforms(&self, setting: &Setting, [sums, patches]: [UVec2; 2]) -> (LightUniforms, LightmapUniforms) {
        let (from_plane, steps, tip) = (self.to_plane().inverse(), self.steps as f32, self.tip());
        let (sun, shadow) = setting
            .sun
            .map_or((Vec3::ZERO, Vec2::ZERO), |sun| (light_of(sun.colour), sun.shadow * self.ground.stretch));
        let making = LightUniforms {
            sun: (sun / BRIGHTEST).extend(shadow.length()),
            across: from_plane.x_axis,
            down: from_plane.y_axis,
            shadow: shadow.normalize_or_zero(),
            cells: sums.as_vec2() / steps,
            steps,
            texel: self.texel(),
            tip,
            padding: 0.0,
        };
        let projection = setting.projection;
        let [middle, right, top] = [vec2(0.5, 0.5), vec2(1.0, 0.5), vec2(0.5, 0.0)].map(|part| {
            self.to_sums().transform_point2(projection.to_world(projection.unturned(part * projection.real_size))) - 1.0
        });
        let reading = LightmapUniforms {
            ambient: setting.ambient.extend(0.0),
            across: (right - middle).as_vec2(),
            down: (top - middle).as_vec2(),
            middle: middle.as_vec2(),
            last_cell: self.cells.size.as_vec2() - 1.0,
            texel_size: patches.as_vec2().recip(),
            steps,
            tip,
        };
        (making, reading)
    }

    /// For each cell, whether it is a wall, and which of the 3×3 cells about it it takes light from.
    pub(super) fn masks(&self, occluders: &Occluders, masks: &mut Vec<u16>) {
        let table = if self.tip() < 0.5 { &HEXAGON_MASKS } else { &SQUARE_MASKS };
        masks.clear();
        if self.stride > 1 || !occluders.has_walls() {
            return masks.resize(self.cells.size.element_product() as usize, table[0]);
        }
        let (first, last) = (self.cells.first, self.cells.last());
        for y in first.y..=last.y {
            for x in (first.x..=last.x).step_by(62) {
                let [above, own, below] = [-1, 0, 1].map(|row| occluders.walls_from(IVec2::new(x - 1, y + row)));
                let walls = |column: i32| (above >> column & 7) | (own >> column & 7) << 3 | (below >> column & 7) << 6;
                masks.extend((0..62.min(last.x + 1 - x)).map(|column| table[walls(column) as usize]));
            }
        }
    }
}

static SQUARE_MASKS: [u16; 512] = masks(false);
static HEXAGON_MASKS: [u16; 512] = masks(true);

/// The mask for each pattern of walls in 3×3 cells, in reading order.
const fn masks(has_hexagons: bool) -> [u16; 512] {
    let mut table = [0; 512];
    let mut walls = 0u16;
    while walls < 512 {
        let (open, is_wall) = (!walls, walls & 1 << 4 != 0);
        let mut mask = open & if has_hexagons { 0b011_111_110 } else { 0b010_111_010 };
        let mut corner = 0;
        while corner < 4 && !has_hexagons {
            let (column, row) = (corner % 2 * 2, corner / 2 * 6);
            let is_between_walls = open & (1 << (row + 1) | 1 << (column + 3)) == 0;
            // A room's corner has only this way to be lit, and a floor must get no light by it.
            if is_between_walls == is_wall {
                mask |= open & 1 << (row + column);
            }
            corner += 1;
        }
        table[walls as usize] = mask | if is_wall { WALL } else { 0 };
        walls += 1;
    }
    table
}
