//! Kept sprites on the GPU, drawn by vertex pulling. A set's records are uploaded when they change, and a draw sends only
//! their indices, in order. The frame's other sprites get records too when they are sorted among them.

mod listing;
mod merge;
mod records;
mod regions;
mod set;

use std::cell::RefCell;
use std::rc::Rc;

use fogline_map::error::Error;
use fogline_map::identity::GpuCache;
use fogline_map::spans::{self, span};
use glam::Vec2;

use super::feet::Foot;
use super::instance::{Instance, Traits};
use super::placeholder;
use super::sort::{Depth, DepthSort};
use crate::gpu::Gpu;
use crate::render::atlas::{PAGE_SIDE, Region};
use crate::render::layer::LayerContext;
use listing::{Listing, Scratch};
use merge::{DrawList, MergedSets, SET_SHIFT};
use records::{BANK, Records, Texel, record_of};
use set::BLOCK;
pub use set::{SpriteId, SpriteSet};

/// In one group. This is also the set number of the frame's own sprites.
const MOST_SETS: usize = 15;
/// Sets leave room for this many records, for the frame's own sprites.
const SPARE_RECORDS: usize = 1 << 17;
/// In a kept record's region: the sprite goes to the nearest pixel. Mirrored in kept.wgsl.
const SNAPS: u32 = 1 << 31;

/// Mirrors `KeptUniforms` in kept.wgsl.
#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(crate) struct KeptUniforms {
    camera: Vec2,
    camera_on_target: Vec2,
    /// For each set, its tick and the bits of the share of that which is still to come. The last has the regions' flags to
    /// keep, and those to add.
    sets: [[u32; 2]; MOST_SETS + 1],
    /// Two bits for each set, with its `Lighting`.
    lightings: u32,
}

impl KeptUniforms {
    pub(super) fn has_flat(&self) -> bool {
        self.lightings & 0x5555_5555 != 0
    }
}

pub(super) struct KeptSprites {
    records: Records,
    sets: GpuCache<Resident>,
    /// The sets in the open group.
    open: Vec<Rc<RefCell<Listing>>>,
    uniforms: KeptUniforms,
    traits: Traits,
    /// The banks for the frame's own sprites, and how many records of them this frame has used.
    frame_banks: Vec<u32>,
    frame_records: usize,
    /// Those that follow, which are not yet uploaded.
    pending: Vec<[Texel; 3]>,
    /// One for each group with sets, and how many this frame has used.
    groups: Vec<MergedSets>,
    groups_used: usize,
    // Scratch memory.
    scratch: Scratch,
    texels: Vec<Texel>,
    own: DrawList,
    /// The indices of the open group's own instances, in order.
    own_order: Vec<u32>,
    depths: Vec<Depth>,
}

#[derive(Default)]
struct Resident {
    banks: Vec<u32>,
    /// The set's change count at the last upload.
    seen: u64,
    /// One for each time that a frame draws the set, and how many this frame has used.
    listings: Vec<Rc<RefCell<Listing>>>,
    uses: usize,
}

pub(super) struct Merged {
    /// The buffer and the length of a list that is kept. Otherwise the draw has the [`indices`](KeptSprites::indices).
    pub(super) unchanged: Option<(wgpu::Buffer, u32)>,
    pub(super) uniforms: KeptUniforms,
    pub(super) traits: Traits,
}

impl KeptSprites {
    pub(super) fn new(gpu: &Gpu) -> Self {
        let (sets, open, uniforms, frame_banks, frame_records, groups, groups_used) = Default::default();
        let (records, traits, (scratch, texels, own, depths)) = (Records::new(gpu), Traits::ALL, Default::default());
        Self {
            records,
            sets,
            open,
            uniforms,
            traits,
            frame_banks,
            frame_records,
            pending: Vec::new(),
            own_order: Vec::new(),
            groups,
            groups_used,
            scratch,
            texels,
            own,
            depths,
        }
    }

    pub(super) fn layout(&self) -> &wgpu::BindGroupLayout {
        &self.records.binding.layout
    }

    pub(super) fn begin_frame(&mut self, gpu: &Gpu) {
        for resident in self.sets.take_orphans() {
            self.records.release(resident.banks);
        }
        for resident in self.sets.iter_mut() {
            resident.uses = 0;
        }
        if self.records.has_grown() && self.frame_records == 0 && self.sets.iter().next().is_none() {
            *self = Self::new(gpu);
        }
        (self.groups_used, self.frame_records) = (0, 0);
        self.pending.clear();
    }

    /// Whether the open group has no set.
    pub(super) fn is_idle(&self) -> bool {
        self.open.is_empty()
    }

    /// Adds a set to the open group. False if its sprites have to be drawn one by one.
    pub(super) fn add(&mut self, context: &mut LayerContext, set: &SpriteSet, blend: f32) -> Result<bool, Error> {
        let resident = self.sets.get_or_insert_with(&set.identity, Resident::default);
        // Its records can have only one state in a frame.
        let has_changed_in_frame = resident.uses > 0 && resident.seen != set.changes;
        if has_changed_in_frame
            || self.open.len() == MOST_SETS
            || set.is_empty()
            || set.sheet().frame_size().max_element() > PAGE_SIDE
            || !self.records.reserve(context.gpu(), &mut resident.banks, set.motions.len(), SPARE_RECORDS)
        {
            return Ok(false);
        }
        if resident.seen != set.changes {
            upload_changes(context, (set, resident), &self.records, &mut self.texels)?;
        }
        if resident.uses == resident.listings.len() {
            resident.listings.push(Rc::default());
        }
        let listing = &resident.listings[resident.uses];
        resident.uses += 1;
        if !listing.borrow_mut().update(set, &resident.banks, context.projection().visible(), &mut self.scratch) {
            return Ok(false);
        }
        self.traits &= Traits::pictures(set.not_plain == 0 && context.projection().is_exact());
        self.uniforms.sets[self.open.len()] = [set.tick, (1.0 - blend.clamp(0.0, 1.0)).to_bits()];
        if context.frame.lit.is_some() {
            self.uniforms.lightings |= (context.frame.lighting as u32) << (2 * self.open.len());
            let maps = context.atlas.place(&mut context.uploader, set.sheet())?.surface_maps;
            let frame = &mut context.frame;
            (frame.surface_maps, frame.lit_reach) =
                (frame.surface_maps.max(maps), frame.lit_reach.max(set.reach * frame.projection.zoom));
        }
        self.open.push(listing.clone());
        Ok(true)
    }

    /// Sorts the open group's sets with each other and with its `own` instances, which have `depths`, and starts afresh.
    pub(super) fn merge(
        &mut self,
        context: &mut LayerContext,
        depths: &mut DepthSort,
        (own, feet): (&[Instance], &[Foot]),
    ) -> Result<Merged, Error> {
        let projection = context.projection();
        let camera = projection.visible().centre().round();
        let mut uniforms = KeptUniforms { camera, camera_on_target: projection.to_target(camera), ..self.uniforms };
        let kept_flags = if projection.turn.is_some() { !SNAPS } else { !0 };
        uniforms.sets[MOST_SETS] = [kept_flags, if context.frame.smooth { 0 } else { Region::NEAREST }];
        let listed = self.list_own(context, depths, own, feet);
        self.uniforms.lightings = 0;
        if self.groups_used == self.groups.len() {
            self.groups.push(MergedSets::new(context.gpu()));
        }
        let sets = &mut self.groups[self.groups_used];
        self.groups_used += 1;
        sets.update(&self.open);
        let unchanged = own.is_empty().then(|| sets.uploaded(&mut context.uploader, &self.open));
        if unchanged.is_none() && listed.is_ok() {
            sets.merge_with(&self.open, &self.own, (MOST_SETS as u32) << SET_SHIFT);
        }
        self.open.clear();
        let traits = std::mem::replace(&mut self.traits, Traits::ALL);
        listed.map(|()| Merged { unchanged, uniforms, traits })
    }

    /// The indices of the last merge that had instances of the frame's own.
    pub(super) fn indices(&self) -> &[u32] {
        self.groups[self.groups_used - 1].merged()
    }

    /// For each of those, which of the group's own instances it is, if any.
    pub(super) fn own_instances(&self) -> impl Iterator<Item = Option<u32>> {
        let mut own = self.own_order.iter().copied();
        self.indices().iter().map(move |index| if index >> SET_SHIFT == MOST_SETS as u32 { own.next() } else { None })
    }

    /// Gives a record that lasts for this frame. [`upload_records`](Self::upload_records) sends it.
    pub(super) fn add_record(&mut self, gpu: &Gpu, texels: [Texel; 3]) -> Result<u32, Error> {
        let index = self.frame_records + self.pending.len();
        self.reserve_for_frame(gpu, index + 1)?;
        self.pending.push(texels);
        Ok(record_of(&self.frame_banks, index))
    }

    pub(super) fn upload_records(&mut self, context: &mut LayerContext) {
        let mut pending = std::mem::take(&mut self.pending);
        self.write_for_frame(context, pending.len(), |index, row| pending[index][row]);
        pending.clear();
        self.pending = pending;
    }

    fn reserve_for_frame(&mut self, gpu: &Gpu, count: usize) -> Result<(), Error> {
        match self.records.reserve(gpu, &mut self.frame_banks, count, 0) {
            true => Ok(()),
            false => Err(Error::Size(format!(
                "this adapter has no room for {count} sprites that have materials or are sorted among kept ones"
            ))),
        }
    }

    /// Uploads the frame's next records, which have been reserved.
    #[inline(always)]
    fn write_for_frame(&mut self, context: &mut LayerContext, count: usize, texel: impl Fn(usize, usize) -> Texel) {
        let mut part = 0..0;
        while part.end < count {
            part = part.end..count.min(part.end + BANK - self.frame_records % BANK);
            self.texels.clear();
            self.texels.extend(part.clone().map(|index| texel(index, 0)));
            self.texels.extend(part.clone().map(|index| texel(index, 1)));
            self.texels.extend(part.clone().map(|index| texel(index, 2)));
            let first = record_of(&self.frame_banks, self.frame_records);
            self.records.write(&mut context.uploader, (first, 0), part.len(), &self.texels);
            self.frame_records += part.len();
        }
    }

    /// Uploads records for the frame's own instances, and lists them in `self.own`.
    fn list_own(
        &mut self,
        context: &mut LayerContext,
        sort: &mut DepthSort,
        instances: &[Instance],
        feet: &[Foot],
    ) -> Result<(), Error> {
        self.depths.clear();
        self.depths.extend(sort.iter());
        self.own.records.clear();
        sort.drain_into(&mut self.own.records);
        self.own.keys.clear();
        self.own.keys.extend(self.own.records.iter().map(|&index| self.depths[index as usize].key()));

        self.own_order.clone_from(&self.own.records);
        self.upload_records(context);
        self.reserve_for_frame(context.gpu(), self.frame_records + instances.len())?;
        for index in &mut self.own.records {
            *index = record_of(&self.frame_banks, self.frame_records + *index as usize);
        }
        let words = bytemuck::cast_slice::<Instance, [u32; 9]>(instances);
        self.write_for_frame(context, words.len(), |index, row| match row {
            2 => [words[index][8], bytemuck::cast(feet.get(index).copied().unwrap_or_default()), 0, 0],
            _ => std::array::from_fn(|column| words[index][4 * row + column]),
        });
        Ok(())
    }

    pub(super) fn bind(&self, pass: &mut wgpu::RenderPass, indices: Option<&wgpu::Buffer>) {
        pass.set_bind_group(2, &self.records.group, &[]);
        if let Some(indices) = indices {
            pass.set_vertex_buffer(0, indices.slice(..));
        }
    }

    pub(super) fn gpu_bytes(&self) -> u64 {
        self.records.gpu_bytes() + self.groups.iter().map(|sets| sets.buffer.size()).sum::<u64>()
    }
}

fn upload_changes(
    context: &mut LayerContext,
    (set, resident): (&SpriteSet, &mut Resident),
    records: &Records,
    texels: &mut Vec<Texel>,
) -> Result<(), Error> {
    let _span = span(spans::UPLOAD);
    if resident.seen == 0 {
        spans::event(format_args!("uploaded a new set of {} sprites", set.len()));
    }
    for slots in dirty_runs(&set.moved, resident.seen, set.motions.len()) {
        let first = record_of(&resident.banks, slots.start);
        records.write(&mut context.uploader, (first, 0), slots.len(), bytemuck::cast_slice(&set.motions[slots]));
    }
    let packed = context.atlas.place(&mut context.uploader, set.sheet())?;
    for slots in dirty_runs(&set.restyled, resident.seen, set.motions.len()) {
        texels.resize(2 * slots.len(), Texel::default());
        let (upper, lower) = texels.split_at_mut(slots.len());
        for ((upper, lower), &sprite) in upper.iter_mut().zip(lower).zip(&set.looks[slots.clone()]) {
            let (region, sprite) = match packed.regions.get(sprite.frame as usize) {
                Some(&region) => (region, sprite),
                None => {
                    let (sheet, sprite) = placeholder::if_missing(set.sheet(), sprite);
                    (context.atlas.place(&mut context.uploader, sheet)?.regions[0], sprite)
                }
            };
            // One that is styled is drawn with the frame's own.
            let sprite = if sprite.is_styled() { sprite.scale(Vec2::ZERO) } else { sprite };
            let [start, size]: [u32; 2] = bytemuck::cast(region.flipped(sprite.flip).with(SNAPS, sprite.is_plain()));
            // A GPU's sine is accurate only near zero.
            let rotation = sprite.rotation % std::f32::consts::TAU;
            *upper = [start, size, u32::from_le_bytes(sprite.tint.0), rotation.to_bits()];
            *lower = bytemuck::cast([sprite.scale, sprite.anchor]);
        }
        records.write(&mut context.uploader, (record_of(&resident.banks, slots.start), 1), slots.len(), texels);
    }
    resident.seen = set.changes;
    Ok(())
}

/// The runs of slots in blocks that have changed since `seen`. None crosses from one bank to the next.
fn dirty_runs(changed: &[u64], seen: u64, slots: usize) -> impl Iterator<Item = std::ops::Range<usize>> {
    let mut dirty =
        (0..changed.len()).filter(move |&block| changed[block] > seen).map(|block| block * BLOCK).peekable();
    std::iter::from_fn(move || {
        let start = dirty.next()?;
        let mut end = start + BLOCK;
        while !end.is_multiple_of(BANK) && dirty.next_if_eq(&end).is_some() {
            end += BLOCK;
        }
        Some(start..end.min(slots))
    })
}
