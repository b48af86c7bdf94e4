//! Tile layers in storage buffers. A layer's chunks stay on the GPU, and only dirty ones are uploaded again.

use fogline_map::error::Error;
use fogline_map::identity::GpuCache;
use fogline_map::map::{Area, Chunk, Tile};
use fogline_map::spans::{self, span};

use super::TileDraw;
use super::quad_table::{Needs, TileQuadTable};
use crate::gpu::{Gpu, binding};
use crate::render::layer::LayerContext;

const USAGE: wgpu::BufferUsages = wgpu::BufferUsages::STORAGE.union(wgpu::BufferUsages::COPY_DST);
/// Chunks are uploaded in runs of up to this many.
const RUN: usize = 256;

pub(super) struct ChunkCache {
    pub(super) layout: wgpu::BindGroupLayout,
    layers: GpuCache<Resident>,
    tables: GpuCache<TileQuadTable>,
    last_serial: u64,
}

/// A layer that is up to date on the GPU.
pub(super) struct Uploaded<'a> {
    pub(super) needs: Needs,
    pub(super) table: &'a TileQuadTable,
    /// Its slots, chunks and table, as cells.wgsl binds them.
    pub(super) group: &'a wgpu::BindGroup,
}

struct Resident {
    /// The serial of the table that the chunks refer to.
    serial: u64,
    reach: Area,
    slots: wgpu::Buffer,
    /// The layer's chunks, after an empty one.
    chunks: wgpu::Buffer,
    chunk_count: usize,
    /// The layer's change count at the last upload.
    seen: u64,
    needs: Needs,
    /// Which entries of the table have been added to `needs`.
    counted: Vec<bool>,
    /// With the table's buffer that it binds.
    group: Option<(wgpu::BindGroup, wgpu::Buffer)>,
}

impl ChunkCache {
    pub(super) fn new(gpu: &Gpu) -> Self {
        let ty = wgpu::BufferBindingType::Storage { read_only: true };
        let storage = wgpu::BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None };
        let layout = binding::group_layout(gpu, "tiles", &[storage; 3]);
        Self { layout, layers: GpuCache::default(), tables: GpuCache::default(), last_serial: 0 }
    }

    pub(super) fn free_dropped_layers(&mut self) {
        self.layers.take_orphans().for_each(drop);
        self.tables.take_orphans().for_each(drop);
    }

    pub(super) fn gpu_bytes(&self) -> u64 {
        let layers = self.layers.iter().map(|layer| layer.slots.size() + layer.chunks.size());
        layers.chain(self.tables.iter().map(|table| table.buffer.size())).sum()
    }

    /// Brings the GPU's copy of a layer with tiles up to date, in view or not, so that scrolling never has to.
    pub(super) fn update(&mut self, context: &mut LayerContext, draw: TileDraw) -> Result<Uploaded<'_>, Error> {
        let tiles = draw.tiles;
        let table = self.tables.get_or_insert_with(&draw.tilesets.identity, || {
            self.last_serial += 1;
            TileQuadTable::new(context.gpu(), self.last_serial)
        });
        let fits = |resident: &mut Resident| {
            (resident.serial, resident.reach) == (table.serial, tiles.reach)
                && room_for(tiles.chunks.len()) <= resident.chunks.size()
        };
        if !self.layers.get_mut(&tiles.identity).is_some_and(fits) {
            self.layers.remove(&tiles.identity);
            let roomy = room_for((2 * tiles.chunks.len()).min(tiles.slots.len()));
            let size = context.gpu().storage_size(room_for(tiles.chunks.len()), roomy, "the tiles of a layer")?;
            self.layers.get_or_insert_with(&tiles.identity, || Resident {
                serial: table.serial,
                reach: tiles.reach,
                slots: context.uploader.new_buffer("tile chunk slots", USAGE, &tiles.slots),
                chunks: context.gpu().buffer("tile chunks", size, USAGE),
                chunk_count: tiles.chunks.len(),
                seen: 0,
                needs: Needs::NONE,
                counted: Vec::new(),
                group: None,
            });
        }
        let resident = self.layers.get_mut(&tiles.identity).expect("it was just made");
        resident.upload_changes(context, table, draw)?;
        table.upload(&mut context.uploader)?;
        resident.group.take_if(|(_, bound)| *bound != table.buffer);
        let (group, _) = resident.group.get_or_insert_with(|| {
            let buffers = [&resident.slots, &resident.chunks, &table.buffer].map(wgpu::Buffer::as_entire_binding);
            (binding::group(context.gpu(), "tiles", &self.layout, buffers), table.buffer.clone())
        });
        Ok(Uploaded { needs: resident.needs, table, group })
    }
}

fn room_for(chunks: usize) -> u64 {
    ((chunks + 1) * size_of::<Chunk>()) as u64
}

impl Resident {
    fn upload_changes(
        &mut self,
        context: &mut LayerContext,
        table: &mut TileQuadTable,
        draw: TileDraw,
    ) -> Result<(), Error> {
        let (tiles, mut run) = (draw.tiles, Vec::<Chunk>::new());
        let mut changed = tiles.changed_since(self.seen).peekable();
        let _span = changed.peek().map(|_| span(spans::UPLOAD));
        while let Some(slot) = changed.next() {
            for cell in run.push_mut(*tiles.chunks[slot]) {
                *cell = match table.find(Tile(*cell)) {
                    Some(index) => index,
                    None => table.add(context, Tile(*cell), draw.tilesets, draw.layout)?,
                };
                if self.counted.get(*cell as usize) != Some(&true) {
                    self.counted.resize(table.notes.len(), false);
                    self.counted[*cell as usize] = true;
                    self.needs.add(table.notes[*cell as usize].0);
                }
            }
            if run.len() == RUN || changed.peek() != Some(&(slot + 1)) {
                context.uploader.write(&self.chunks, slot + 2 - run.len(), &run);
                run.clear();
            }
            if slot >= self.chunk_count {
                context.uploader.write(&self.slots, tiles.slot_index(tiles.places[slot].0), &[slot as u32 + 1]);
            }
        }
        (self.chunk_count, self.seen) = (tiles.chunks.len(), tiles.changes);
        Ok(())
    }
}
