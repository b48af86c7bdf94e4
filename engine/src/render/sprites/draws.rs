//! Closing a group: sorting it, and turning the batch into as few draws as its forms and brushes allow.

use fogline_map::error::Error;
use fogline_map::map::Blend;

use super::brush::Brush;
use super::feet::Foot;
use super::group::Group;
use super::instance::PlainInstance;
use super::kept::KeptUniforms;
use super::pipelines::{Choice, Form};
use super::{Instance, Source, SpriteBatch, SpriteRenderer, Traits, cover};
use crate::render::layer::{Draw, LayerContext};

/// A group of this many plain sprites has a draw of its own, since the shader for a mixed batch costs more for each.
const PLAIN_ALONE: usize = 4096;

impl SpriteRenderer {
    /// Sorts the open group into its place. `is_last` says that the batch ends with it.
    pub(super) fn close_group(&mut self, context: &mut LayerContext, is_last: bool) -> Result<(), Error> {
        self.has_open_group = false;
        let plain = self.group.plain.unsorted_count();
        let is_whole_batch = is_last && plain > 0 && self.group.general.undrawn().is_empty();
        let stays_plain = self.kept.is_idle() && (plain >= PLAIN_ALONE || is_whole_batch);
        if !stays_plain {
            self.group.widen(&context.frame);
        }
        self.group.close_feet(&mut context.frame);
        let mut traits = std::mem::replace(&mut self.group.traits, Traits::ALL);
        if stays_plain {
            traits.is_exact = context.projection().is_exact();
            let Group { plain, depths, feet, .. } = &mut self.group;
            let first = plain.order.len();
            depths.drain_into(&mut plain.order);
            if !feet.closed.is_empty() {
                plain.add_feet(first, |index| feet.closed[index]);
            }
            let range = self.group.plain.take_undrawn(self.group.plain.order.len());
            self.draw_general(context)?;
            return self.push_draw(
                context,
                (Form::Plain, traits, &Brush::default()),
                Source::Plain(range.start),
                range.len(),
            );
        }
        if self.kept.is_idle() { self.close_general(context, traits) } else { self.close_among_kept(context, traits) }
    }

    fn close_general(&mut self, context: &mut LayerContext, traits: Traits) -> Result<(), Error> {
        let Group { general, depths, feet, .. } = &mut self.group;
        let first = general.order.len();
        depths.drain_into(&mut general.order);
        if !feet.closed.is_empty() {
            general.add_feet(first, |index| feet.closed[index]);
        }
        self.traits &= traits;
        if traits.is_unstyled {
            return Ok(());
        }
        let instances = general.order[first..].iter().map(|&index| Some(index - first as u32));
        for (end, brush) in self.brushes.split(&mut self.brush, instances) {
            let range = self.group.general.take_undrawn(first + end);
            self.push_draw(context, (Form::General, self.traits, &brush), Source::General(range.start), range.len())?;
        }
        // What comes next may share a material, but not a blend mode.
        if self.brush.blend == Blend::Normal { Ok(()) } else { self.draw_general(context) }
    }

    fn close_among_kept(&mut self, context: &mut LayerContext, mut traits: Traits) -> Result<(), Error> {
        let own = self.group.general.drain_unsorted();
        let own_pixels = if context.is_timed() { cover::instances(own.as_slice(), context) } else { 0.0 };
        let kept_pixels = std::mem::take(&mut self.kept_pixels) + own_pixels;
        let merged = self.kept.merge(context, &mut self.group.depths, (own.as_slice(), &self.group.feet.closed))?;
        drop(own);
        self.draw_general(context)?;
        traits &= merged.traits;
        let has_flat = merged.uniforms.has_flat() || self.group.feet.closed.contains(&Foot::FLAT);
        if let Some((buffer, count)) = merged.unchanged {
            let Choice { pipeline, is_nearest, material, lightmap } =
                self.pipelines.get(context, (Form::Kept, traits, has_flat), &Brush::default())?;
            let batch = SpriteBatch { is_nearest, material, source: Source::Kept(Some(buffer)), kept_pixels };
            self.draws.push(Draw { lightmap, ..context.draw(pipeline, count, merged.uniforms, batch) });
            return Ok(());
        }
        let (mut start, mut last, count) = (0, Brush::default(), self.kept.indices().len());
        let ended = self.brushes.split(&mut last, self.kept.own_instances());
        for (end, brush) in ended.into_iter().chain([(count, last)]) {
            let indices = &self.kept.indices()[std::mem::replace(&mut start, end)..end];
            let Choice { pipeline, is_nearest, material, lightmap } =
                self.pipelines.get(context, (Form::Kept, traits, has_flat), &brush)?;
            let kept_pixels = kept_pixels * indices.len() as f64 / count as f64;
            context.push_instances(indices);
            let batch = SpriteBatch { is_nearest, material, source: Source::Kept(None), kept_pixels };
            self.draws
                .extend(context.draw_pushed(pipeline, merged.uniforms, batch).map(|draw| Draw { lightmap, ..draw }));
        }
        Ok(())
    }

    /// Adds a draw of the general instances that are in order.
    pub(super) fn draw_general(&mut self, context: &mut LayerContext) -> Result<(), Error> {
        let range = self.group.general.take_undrawn(self.group.general.order.len());
        let (traits, brush) = (std::mem::replace(&mut self.traits, Traits::ALL), std::mem::take(&mut self.brush));
        self.push_draw(context, (Form::General, traits, &brush), Source::General(range.start), range.len())
    }

    fn push_draw(
        &mut self,
        context: &mut LayerContext,
        (form, traits, brush): (Form, Traits, &Brush),
        source: Source,
        count: usize,
    ) -> Result<(), Error> {
        if count > 0 {
            let has_flat = match source {
                Source::Plain(first) => self.group.plain.has_flat(first..first + count as u32),
                Source::General(first) => self.group.general.has_flat(first..first + count as u32),
                Source::Kept(_) => false,
            };
            let Choice { pipeline, is_nearest, material, lightmap } =
                self.pipelines.get(context, (form, traits, has_flat), brush)?;
            let batch = SpriteBatch { is_nearest, material, source, kept_pixels: 0.0 };
            let size = if form == Form::Plain { size_of::<PlainInstance>() } else { size_of::<Instance>() };
            let draw = context.draw(pipeline, count as u32, KeptUniforms::default(), batch);
            self.draws.push(Draw { bytes: (count * size) as u64, lightmap, ..draw });
        }
        Ok(())
    }
}
