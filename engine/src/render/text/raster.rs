//! Rasterises a glyph's outline, and dilates it for a border or for synthetic bold.

use glam::{IVec2, UVec2, Vec2, ivec2, vec2};
use skrifa::instance::{LocationRef, Size};
use skrifa::outline::{DrawSettings, OutlinePen};
use skrifa::{FontRef, MetadataProvider};
use zeno::{Command, Mask};

use super::shaper::Typeface;

/// Synthetic bold grows by this share of the em on each side.
const THICKENING: f32 = 1.0 / 40.0;

/// A glyph's coverage, with a clear border so that its edges stay soft when it is turned.
pub(super) struct Raster {
    /// From the pen.
    pub(super) corner: IVec2,
    pub(super) size: UVec2,
    pub(super) coverage: Vec<u8>,
}

/// An outline in pixels, with y down.
struct Path {
    commands: Vec<Command>,
    shift: f32,
    slant: f32,
    low: Vec2,
    high: Vec2,
}

impl Path {
    fn point(&mut self, x: f32, y: f32) -> zeno::Point {
        let at = vec2(x + self.shift + self.slant * y, -y);
        (self.low, self.high) = (self.low.min(at), self.high.max(at));
        at.to_array().into()
    }
}

impl OutlinePen for Path {
    fn move_to(&mut self, x: f32, y: f32) {
        let command = Command::MoveTo(self.point(x, y));
        self.commands.push(command);
    }

    fn line_to(&mut self, x: f32, y: f32) {
        let command = Command::LineTo(self.point(x, y));
        self.commands.push(command);
    }

    fn quad_to(&mut self, control_x: f32, control_y: f32, x: f32, y: f32) {
        let command = Command::QuadTo(self.point(control_x, control_y), self.point(x, y));
        self.commands.push(command);
    }

    fn curve_to(&mut self, first_x: f32, first_y: f32, second_x: f32, second_y: f32, x: f32, y: f32) {
        let command = Command::CurveTo(self.point(first_x, first_y), self.point(second_x, second_y), self.point(x, y));
        self.commands.push(command);
    }

    fn close(&mut self) {
        self.commands.push(Command::Close);
    }
}

/// A glyph at an em of `pixels`, moved right by `shift` and grown by `border`. `None` for a space, or one over `most` a side.
pub(super) fn rasterise(
    face: &Typeface,
    glyph: u32,
    pixels: u16,
    (shift, border): (f32, f32),
    most: u32,
) -> Option<Raster> {
    let outline =
        FontRef::from_index(face.data.data.data(), face.data.index).ok()?.outline_glyphs().get(glyph.into())?;
    let mut path = Path { commands: Vec::new(), shift, slant: face.slant, low: Vec2::MAX, high: Vec2::MIN };
    outline.draw(DrawSettings::unhinted(Size::new(pixels.into()), LocationRef::new(&face.coords)), &mut path).ok()?;
    let growth = border + if face.is_thickened && !face.is_pixelated { THICKENING * f32::from(pixels) } else { 0.0 };
    let (low, high) = ((path.low - growth).floor() - 1.0, (path.high + growth).ceil() + 1.0);
    if path.commands.is_empty() || !(high - low).cmple(Vec2::splat(most as f32)).all() {
        return None;
    }
    let (corner, size) = (low.as_ivec2(), (high - low).as_uvec2());
    let mut coverage = vec![0; size.element_product() as usize];
    Mask::new(&path.commands).offset((-low).to_array()).size(size.x, size.y).render_into(&mut coverage, None);
    let raster = Raster { corner, size, coverage };
    Some(if growth > 0.0 { raster.dilated(growth, face.is_pixelated) } else { raster })
}

impl Raster {
    /// By a disc, or a square. Only the pixels on its edge spread.
    fn dilated(self, radius: f32, is_square: bool) -> Self {
        let (size, reach) = (self.size.as_ivec2(), radius.ceil() as i32);
        let index = |at: IVec2| (at.cmpge(IVec2::ZERO) & at.cmplt(size)).all().then(|| (at.y * size.x + at.x) as usize);
        let covered = |at: IVec2| index(at).map_or(0, |index| self.coverage[index]);
        let square = |side: std::ops::RangeInclusive<i32>| {
            side.clone().flat_map(move |y| side.clone().map(move |x| ivec2(x, y)))
        };
        let mut coverage = self.coverage.clone();
        for at in (0..size.y).flat_map(|y| (0..size.x).map(move |x| ivec2(x, y))) {
            if covered(at) == 0 || square(-1..=1).all(|step| covered(at + step) == u8::MAX) {
                continue;
            }
            for (step, index) in square(-reach..=reach).filter_map(|step| Some((step, index(at + step)?))) {
                let distance = if is_square { step.abs().max_element() as f32 } else { step.as_vec2().length() };
                coverage[index] = coverage[index].max((255.0 * (radius - distance) + f32::from(covered(at))) as u8);
            }
        }
        Self { coverage, ..self }
    }
}
