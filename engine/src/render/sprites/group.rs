//! The open group: the sprites that are being sorted together. They are culled and put in target pixels as they come.

use fogline_map::colour::Colour;
use fogline_map::error::Error;
use glam::Vec2;

use super::Sprite;
use super::feet::{Feet, Foot};
use super::instance::{Instance, InstanceList, PlainInstance, Traits};
use super::placer::Placer;
use super::sort::{Depth, DepthSort, MOST_ITEMS};
use crate::gpu::Gpu;
use crate::render::atlas::{Packed, Region};
use crate::render::layer::FrameState;
use crate::render::quad::Quad;

/// How many sprites are placed before their depths are stored, which lets the loop keep more in registers.
const BLOCK: usize = 128;

pub(super) struct Group {
    /// The group's instances are at the end of one of these, never both.
    pub(super) plain: InstanceList<PlainInstance>,
    pub(super) general: InstanceList<Instance>,
    pub(super) depths: DepthSort,
    pub(super) feet: Feet,
    pub(super) traits: Traits,
    /// That of the last sprite, in view or not, or the one that the game has set since.
    pub(super) depth: Depth,
}

impl Group {
    pub(super) fn new(gpu: &Gpu) -> Self {
        let (plain, general) = (InstanceList::new(gpu, "plain sprites"), InstanceList::new(gpu, "sprites"));
        Self {
            plain,
            general,
            depths: DepthSort::default(),
            feet: Feet::default(),
            traits: Traits::ALL,
            depth: Depth::BACK,
        }
    }

    #[inline(always)]
    fn takes_plain(&self, placer: &Placer, frame: &FrameState) -> bool {
        self.general.unsorted_count() == 0 && placer.allows_plain() && frame.blend == Default::default()
    }

    /// The fast paths. False if the sprite needs the slow one.
    #[inline(always)]
    pub(super) fn push(&mut self, placer: Placer, sprite: Sprite, frame: &FrameState) -> bool {
        if !self.depths.has_room_for(1) {
            return false;
        }
        self.depth = sprite.depth();
        if self.takes_plain(&placer, frame)
            && let Some((instance, shows)) = placer.plain(sprite)
        {
            if shows {
                self.traits &= Traits::of(instance.tint, instance.region, true);
                self.plain.instances.push(instance);
                self.depths.push(self.depth);
            }
            return true;
        }
        let Some((instance, shows)) = placer.any(sprite) else { return false };
        if shows {
            let is_exact = sprite.is_plain() && frame.projection.is_exact();
            self.push_instance(instance, Traits::of(instance.tint, instance.region, is_exact), frame);
        }
        true
    }

    /// Takes sprites that suit the group's form, and gives back the first that does not.
    #[inline(always)]
    pub(super) fn extend(
        &mut self,
        placer: Placer,
        sprites: &mut impl Iterator<Item = Sprite>,
        frame: &FrameState,
    ) -> Option<Sprite> {
        let takes_plain = self.takes_plain(&placer, frame);
        let Self { plain, general, depths, traits, depth, .. } = self;
        if takes_plain {
            extend_with(&mut plain.instances, (depths, traits, depth), sprites, |sprite| {
                let (instance, shows) = placer.plain(sprite)?;
                Some((instance, Traits::of(instance.tint, instance.region, true), shows))
            })
        } else if plain.unsorted_count() == 0 {
            let is_exact = frame.projection.is_exact();
            extend_with(&mut general.instances, (depths, traits, depth), sprites, |sprite| {
                let (instance, shows) = placer.any(sprite)?;
                Some((instance, Traits::of(instance.tint, instance.region, is_exact && sprite.is_plain()), shows))
            })
        } else {
            sprites.next()
        }
    }

    /// Adds an instance at the group's depth.
    #[inline(always)]
    pub(super) fn push_instance(&mut self, instance: Instance, traits: Traits, frame: &FrameState) {
        if self.plain.unsorted_count() > 0 {
            self.widen(frame);
        }
        self.traits &= traits;
        self.general.instances.push(instance);
        self.depths.push(self.depth);
    }

    /// Adds a frame of `texels` that lies on `quad`, in as many pieces as the atlas has it in.
    pub(super) fn push_frame(
        &mut self,
        (packed, number, texels): (&Packed, u32, Vec2),
        (quad, is_exact): (Quad, bool),
        tint: Colour,
        frame: &FrameState,
    ) -> Result<(), Error> {
        for (start, region) in packed.pieces(number) {
            let size = region.size().as_vec2();
            let quad = if size == texels { quad } else { quad.part(start.as_vec2(), size, texels) };
            self.push_picture(Instance { quad, region, tint }, is_exact, frame)?;
        }
        Ok(())
    }

    pub(super) fn push_picture(&mut self, instance: Instance, is_exact: bool, frame: &FrameState) -> Result<(), Error> {
        self.check_room(1)?;
        let instance = Instance { region: instance.region.with(Region::NEAREST, !frame.smooth), ..instance };
        self.push_instance(instance, Traits::of(instance.tint, instance.region, is_exact), frame);
        Ok(())
    }

    pub(super) fn check_room(&self, count: usize) -> Result<(), Error> {
        match self.depths.has_room_for(count) {
            true => Ok(()),
            false => Err(Error::Size(format!("more than {MOST_ITEMS} sprites are in view at once"))),
        }
    }

    /// Gives what follows this foot, until [`Foot::SORTED`] is set again.
    #[inline]
    pub(super) fn set_foot(&mut self, foot: Foot, frame: &FrameState) {
        self.feet.set(self.depths.len(), foot, frame);
    }

    /// Works out the feet, and notes how far from the view a sprite in it may stand.
    pub(super) fn close_feet(&mut self, frame: &mut FrameState) {
        self.feet.close(&self.depths, frame);
        let plain = self.plain.instances[self.plain.order.len()..].iter();
        let plain = plain.map(|plain| plain.region.size().max_element() as f32 * frame.projection.zoom);
        let general =
            self.general.instances[self.general.order.len()..].iter().map(|Instance { quad, region, .. }| {
                quad.across.abs().element_sum().max(if region.is_turned() {
                    0.0
                } else {
                    quad.down.abs().element_sum()
                })
            });
        let standing = self.feet.closed.iter().zip(plain.chain(general)).filter(|(foot, _)| foot.stands());
        frame.lit_reach = standing.fold(frame.lit_reach, |most, (_, size)| most.max(size));
    }

    /// Converts its plain instances to the general form.
    pub(super) fn widen(&mut self, frame: &FrameState) {
        self.traits.is_exact &= self.plain.unsorted_count() == 0 || frame.projection.is_exact();
        self.general.instances.extend(self.plain.drain_unsorted().map(|plain| plain.widened(frame.projection.zoom)));
    }
}

/// `place` gives a sprite's instance, its traits and whether it is in view, or refuses it.
#[inline(always)]
fn extend_with<T>(
    instances: &mut Vec<T>,
    (depths, traits, last_depth): (&mut DepthSort, &mut Traits, &mut Depth),
    sprites: &mut impl Iterator<Item = Sprite>,
    place: impl Fn(Sprite) -> Option<(T, Traits, bool)>,
) -> Option<Sprite> {
    let (mut layers, mut heights) = ([0; BLOCK], [0; BLOCK]);
    while depths.has_room_for(BLOCK) {
        let (mut count, mut refused, mut in_common, mut depth) = (0, None, *traits, *last_depth);
        while count < BLOCK {
            let Some(sprite) = sprites.next() else { break };
            let Some((instance, own, shows)) = place(sprite) else {
                refused = Some(sprite);
                break;
            };
            depth = sprite.depth();
            if shows {
                instances.push(instance);
                (layers[count], heights[count]) = (depth.layer, depth.height);
                in_common &= own;
                count += 1;
            }
        }
        (*traits, *last_depth) = (in_common, depth);
        depths.extend(&layers[..count], &heights[..count]);
        if count < BLOCK {
            return refused;
        }
    }
    sprites.next()
}
