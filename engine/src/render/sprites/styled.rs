//! Sprites that flash, have a blend mode or have a material. They stay in the sort, and but for some blend modes in the draw.

use fogline_map::colour::Colour;
use fogline_map::error::Error;
use fogline_map::map::Blend;
use fogline_map::picture::Sheet;
use glam::{Vec2, Vec4};

use super::brush::Brush;
use super::placer::quad_of;
use super::{Instance, Sprite, SpriteRenderer, Traits, placeholder};
use crate::render::Material;
use crate::render::atlas::Region;
use crate::render::layer::LayerContext;

fn scaled(Colour([r, g, b, a]): Colour, share: f32) -> Colour {
    let [r, g, b] = [r, g, b].map(|channel| (f32::from(channel) * share + 0.5) as u8);
    Colour([r, g, b, a])
}

impl SpriteRenderer {
    pub(super) fn push_styled(
        &mut self,
        context: &mut LayerContext,
        (sheet, sprite): (&Sheet, Sprite),
        material: Option<(&Material, Vec4)>,
    ) -> Result<(), Error> {
        let (sheet, sprite) = placeholder::if_missing(sheet, sprite);
        let (packed, texels) = (self.packed(context, sheet)?, sheet.bounds(sprite.frame).1.as_vec2());
        self.group.depth = sprite.depth();
        let (whole, true) = quad_of(sprite, texels, &context.frame.projection) else { return Ok(()) };
        let adds = sprite.blend == Blend::Add;
        let brush = Brush {
            blend: if adds { Blend::Normal } else { sprite.blend },
            material: material.map(|(own, _)| own.0.clone()),
        };
        let [amount, opacity] = [sprite.flash, sprite.tint].map(|colour| f32::from(colour.0[3]) / 255.0);
        for (start, region) in packed.pieces(sprite.frame) {
            let (start, size) = (start.as_vec2(), region.size().as_vec2());
            let quad = if size == texels { whole } else { whole.part(start, size, texels) };
            let plain = region.with(Region::NEAREST, !context.frame.smooth);
            let region = if adds { plain.adding(false) } else { plain };
            if let Some((_, values)) = material {
                let look = (values, scaled(sprite.flash, amount * opacity));
                self.push_shaded(
                    context,
                    Instance { quad, region, tint: sprite.tint },
                    look,
                    [start / texels, size / texels],
                    &brush,
                )?;
                continue;
            }
            // A flash is the sprite, darkened, and then its silhouette added in the flash's colour.
            self.push_with(context, Instance { quad, region, tint: scaled(sprite.tint, 1.0 - amount) }, &brush)?;
            if amount > 0.0 {
                self.push_with(
                    context,
                    Instance { quad, region: plain.adding(true), tint: sprite.flash.faded(opacity) },
                    &brush,
                )?;
            }
        }
        Ok(())
    }

    /// What does not fit in an instance goes into a record. Mirrored by `shaded` in material.wgsl.
    fn push_shaded(
        &mut self,
        context: &mut LayerContext,
        instance: Instance,
        (values, flash): (Vec4, Colour),
        piece: [Vec2; 2],
        brush: &Brush,
    ) -> Result<(), Error> {
        let [tint, flash] = [instance.tint, flash].map(|colour| u32::from_le_bytes(colour.0));
        let look = [tint, flash, instance.region.coarsest_level(), context.frame.milliseconds];
        let record = self.kept.add_record(context.gpu(), [bytemuck::cast(values), look, bytemuck::cast(piece)])?;
        self.push_with(
            context,
            Instance { region: instance.region.shaded(), tint: Colour(record.to_le_bytes()), ..instance },
            brush,
        )
    }

    fn push_with(&mut self, context: &LayerContext, instance: Instance, brush: &Brush) -> Result<(), Error> {
        self.group.check_room(1)?;
        self.group.push_instance(instance, Traits::STYLED, &context.frame);
        if brush.blend != Blend::Normal || brush.material.is_some() {
            self.brushes.set(self.group.general.unsorted_count() - 1, brush);
        }
        Ok(())
    }
}
