//! Text, drawn as an instanced quad for each glyph with the sprites' shader.

mod glyphs;
mod layout;
mod style;

use ab_glyph::GlyphId;
use fogline_map::error::Error;
use fogline_map::map::Blend;
use glam::{Mat2, Vec2};

use super::atlas::{AtlasGroups, Sampling};
use super::layer::{Draw, LayerContext, LayerRenderer, Passes, Shader};
use super::quad::{Quad, nearest_pixel};
use super::sprites::SpriteInstance;
use glyphs::GlyphCache;
pub(crate) use layout::{LayoutOptions, TextLayout};
pub(crate) use style::MAX_PIXELS;
pub use style::TextStyle;

pub(crate) enum TextInput<'a> {
    Label {
        text: &'a str,
        at: Vec2,
        style: TextStyle,
    },
    /// One glyph of a text object. `pen` is in target pixels, and `transform` slants, rotates and enlarges the glyph.
    Glyph {
        glyph: GlyphId,
        style: TextStyle,
        pen: Vec2,
        transform: Mat2,
    },
}

pub(crate) struct TextRenderer {
    shader: Shader,
    atlas: AtlasGroups,
    cache: GlyphCache,
    layout: TextLayout,
    /// Whether the open batch can do without filtering.
    all_exact: bool,
}

impl LayerRenderer for TextRenderer {
    const NAME: &'static str = "text";
    type Input<'a> = TextInput<'a>;
    type Uniforms = ();
    type Batch = Sampling;

    fn new(context: &mut LayerContext) -> Self {
        let mut shader = SpriteInstance::shader(context);
        for sampling in [Sampling::Exact, Sampling::Filtered] {
            shader.warm_up(context, sampling.variant(Blend::Normal, false, &[("TINTED", true)]));
        }
        let atlas = context.atlas.groups.clone();
        Self { shader, atlas, cache: GlyphCache::default(), layout: TextLayout::default(), all_exact: true }
    }

    fn begin_frame(&mut self, context: &mut LayerContext) {
        self.cache.evict_if_full(&mut context.atlas);
    }

    fn queue(&mut self, context: &mut LayerContext, input: TextInput) -> Result<Option<Draw<Self>>, Error> {
        match input {
            TextInput::Label { text, at, style } => self.push_label(context, text, at, style)?,
            TextInput::Glyph { glyph, style, pen, transform } => {
                if let Some((region, corner)) = self.cache.get(context, glyph, style)? {
                    let size = region.size().as_vec2();
                    let (across, down) = (transform.x_axis * size.x, transform.y_axis * size.y);
                    let quad = Quad { corner: pen + transform * corner, across, down };
                    self.all_exact &= quad.is_exact(size);
                    context.push_instance(SpriteInstance { quad, region, tint: style.colour });
                }
            }
        }
        Ok(None)
    }

    fn end_batch(&mut self, context: &mut LayerContext) -> Result<Option<Draw<Self>>, Error> {
        let is_exact = std::mem::replace(&mut self.all_exact, true) && context.projection().turn.is_none();
        let sampling = Sampling::new(is_exact, true);
        let pipeline =
            self.shader.pipeline(context, sampling.variant(context.frame.blend, false, &[("TINTED", true)]))?;
        Ok(context.draw_pushed(pipeline, (), sampling))
    }

    fn prepare(&mut self, context: &mut LayerContext, _: &mut Passes, _: &mut [Draw<Self>]) -> Result<(), Error> {
        self.atlas = context.atlas.groups.clone();
        Ok(())
    }

    fn draw(&self, pass: &mut wgpu::RenderPass, draw: &Draw<Self>) {
        self.atlas.bind(pass, draw.batch);
        pass.draw(0..4, 0..draw.instances);
    }
}

impl TextRenderer {
    fn push_label(&mut self, context: &mut LayerContext, text: &str, at: Vec2, style: TextStyle) -> Result<(), Error> {
        let projection = context.projection();
        style.lay_out(text, projection.zoom, &mut self.layout);
        let size = self.layout.size();
        let corner = projection.to_target(at) - size * style.anchor;
        // Accents and italics reach outside the box.
        if !projection.shows(corner + size / 2.0, size / 2.0 + 2.0 * f32::from(style.pixels(projection.zoom))) {
            return Ok(());
        }
        for line in self.layout.lines(size, style.anchor) {
            let pen = nearest_pixel(corner + line.start);
            for &(glyph, x) in line.glyphs {
                if let Some((region, corner)) = self.cache.get(context, glyph, style)? {
                    let quad = Quad::upright(pen + Vec2::X * x + corner, region.size().as_vec2());
                    context.push_instance(SpriteInstance { quad, region, tint: style.colour });
                }
            }
        }
        Ok(())
    }
}
