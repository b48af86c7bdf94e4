//! The two forms of an instance, and the list that sorts them on their way to the GPU.

use std::ops::{BitAndAssign, Range};

use bytemuck::Pod;
use fogline_map::colour::Colour;
use glam::I16Vec2;
use prefetch_index::prefetch_index;

use super::feet::Foot;
use crate::gpu::{Gpu, GrowingBuffer, Uploader};
use crate::render::atlas::Region;
use crate::render::quad::Quad;

/// How many instances ahead the gather asks for their memory.
const PREFETCH_AHEAD: usize = 24;

/// A sprite, a glyph or a shape, in target pixels. Mirrors `General` in sprites.wgsl.
#[derive(Clone, Copy, Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(crate) struct Instance {
    pub(crate) quad: Quad,
    pub(crate) region: Region,
    pub(crate) tint: Colour,
}

/// A sprite that is neither scaled nor turned, in 16 bytes in place of 36. Mirrors `Plain` in sprites.wgsl.
#[derive(Clone, Copy, Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(super) struct PlainInstance {
    pub(super) corner: I16Vec2,
    /// With the flips in it.
    pub(super) region: Region,
    pub(super) tint: Colour,
}

impl PlainInstance {
    /// Mirrors `widen` in sprites.wgsl.
    #[inline]
    pub(super) fn widened(self, zoom: f32) -> Instance {
        let quad = Quad::upright(self.corner.as_vec2(), self.region.size().as_vec2() * zoom);
        Instance { quad: quad.flipped(self.region.flips()), region: self.region, tint: self.tint }
    }
}

/// What holds for all of some instances, and so how cheap a pipeline will do for them.
#[derive(Clone, Copy)]
pub(crate) struct Traits {
    /// The bitwise AND of their tints, and of their regions' flags.
    tint: u32,
    flags: u32,
    /// Whether their texels cover whole pixels.
    pub(super) is_exact: bool,
    pub(super) all_pictures: bool,
    pub(super) all_shapes: bool,
    /// Whether none adds light or flashes.
    pub(super) is_unstyled: bool,
}

impl Traits {
    /// Of no instances.
    pub(crate) const ALL: Self =
        Self { tint: !0, flags: !0, is_exact: true, all_pictures: true, all_shapes: true, is_unstyled: true };
    pub(super) const STYLED: Self = Self { is_unstyled: false, ..Self::pictures(false) };
    pub(crate) const SHAPE: Self = Self { tint: 0, flags: 0, all_pictures: false, ..Self::ALL };

    /// Of pictures that may be tinted and partly clear.
    pub(crate) const fn pictures(is_exact: bool) -> Self {
        Self { tint: 0, flags: 0, is_exact, all_pictures: true, all_shapes: false, is_unstyled: true }
    }

    #[inline]
    pub(super) fn of(tint: Colour, region: Region, is_exact: bool) -> Self {
        Self { tint: u32::from_le_bytes(tint.0), flags: region.flags(), ..Self::pictures(is_exact) }
    }

    pub(super) fn is_tinted(self) -> bool {
        self.tint != !0
    }

    pub(super) fn is_opaque(self) -> bool {
        self.tint >> 24 == 255 && self.flags & Region::OPAQUE != 0
    }
}

impl BitAndAssign for Traits {
    #[inline]
    fn bitand_assign(&mut self, other: Self) {
        self.tint &= other.tint;
        self.flags &= other.flags;
        self.is_exact &= other.is_exact;
        self.all_pictures &= other.all_pictures;
        self.all_shapes &= other.all_shapes;
        self.is_unstyled &= other.is_unstyled;
    }
}

/// A frame's instances of one form. Only their indices are sorted, and they are then gathered straight into wgpu's
/// staging memory.
pub(super) struct InstanceList<T> {
    /// In the order of the calls. Those past the length of `order` are in the open group.
    pub(super) instances: Vec<T>,
    /// Indices in drawing order.
    pub(super) order: Vec<u32>,
    /// How many are in draws.
    drawn: u32,
    buffer: GrowingBuffer,
    /// In drawing order, as far as the last instance that is lit.
    feet: Vec<Foot>,
    feet_buffer: GrowingBuffer,
}

impl<T: Pod> InstanceList<T> {
    pub(super) fn new(gpu: &Gpu, label: &'static str) -> Self {
        let [buffer, feet_buffer] = [label, "feet"].map(|label| GrowingBuffer::new(gpu, label));
        Self { instances: Vec::new(), order: Vec::new(), drawn: 0, buffer, feet: Vec::new(), feet_buffer }
    }

    pub(super) fn clear(&mut self) {
        self.instances.clear();
        self.order.clear();
        self.feet.clear();
        self.drawn = 0;
    }

    /// Gives feet to the instances from the place `first` in the order on. `foot` takes each one's index, counted from there.
    pub(super) fn add_feet(&mut self, first: usize, foot: impl Fn(usize) -> Foot) {
        self.feet.resize(first, Foot::default());
        self.feet.extend(self.order[first..].iter().map(|&index| foot(index as usize - first)));
    }

    pub(super) fn has_flat(&self, range: Range<u32>) -> bool {
        self.feet.get(range.start as usize..range.end as usize).is_some_and(|feet| feet.contains(&Foot::FLAT))
    }

    pub(super) fn gpu_bytes(&self) -> u64 {
        self.buffer.size() + self.feet_buffer.size()
    }

    #[inline]
    pub(super) fn unsorted_count(&self) -> usize {
        self.instances.len() - self.order.len()
    }

    pub(super) fn drain_unsorted(&mut self) -> std::vec::Drain<'_, T> {
        self.instances.drain(self.order.len()..)
    }

    /// Those that are in order, and in no draw yet.
    pub(super) fn undrawn(&self) -> Range<u32> {
        self.drawn..self.order.len() as u32
    }

    /// Takes those before the place `end` in the order.
    pub(super) fn take_undrawn(&mut self, end: usize) -> Range<u32> {
        std::mem::replace(&mut self.drawn, end as u32)..self.drawn
    }

    pub(super) fn in_order(&self, first: u32, count: u32) -> impl Iterator<Item = T> {
        self.order[first as usize..][..count as usize].iter().map(|&index| self.instances[index as usize])
    }

    /// `N` is the size of an instance.
    pub(super) fn upload<const N: usize>(&mut self, uploader: &mut Uploader) {
        let instances: &[[u8; N]] = bytemuck::cast_slice::<_, u8>(&self.instances).as_chunks().0;
        let gather = |(place, &index): (usize, &u32)| {
            prefetch_index(instances, self.order.get(place + PREFETCH_AHEAD).map_or(0, |&later| later as usize));
            instances[index as usize]
        };
        self.buffer.fill_each(uploader, self.order.iter().enumerate().map(gather));
        self.feet_buffer.fill(uploader, &self.feet);
    }

    pub(super) fn bind(&self, pass: &mut wgpu::RenderPass, first: u32, is_lit: bool) {
        self.buffer.bind(pass, u64::from(first) * size_of::<T>() as u64);
        if is_lit {
            pass.set_vertex_buffer(1, self.feet_buffer.raw().slice(u64::from(first) * size_of::<Foot>() as u64..));
        }
    }
}
