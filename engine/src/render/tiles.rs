//! Tile layers. Their chunks stay on the GPU, and the vertex shader reads the cells in view from them.

use fogline_map::colour::Colour;
use fogline_map::error::Error;
use fogline_map::identity::GpuCache;
use fogline_map::map::{
    self, Area, Blend, CHUNK_SIDE, Cell, Chunk, Layout, MAX_GRID_SIDE, RenderOrder, Tile, Tilesets, VisibleCells,
};
use fogline_map::spans::{self, span};

use super::atlas::Atlas;
use super::binding;
use super::looks::{Looks, Needs};
use super::pipeline::{Pipelines, Program, Sampling, Shader, Variant};
use super::tile_job::{Cells, TileJob, walk_shown};
use super::view::Projection;
use crate::gpu::Uploader;

const USAGE: wgpu::BufferUsages = wgpu::BufferUsages::STORAGE.union(wgpu::BufferUsages::COPY_DST);
/// Chunks are uploaded in runs of up to this many.
const RUN: usize = 256;

/// A layer's tiles, and all that decides how they are drawn.
#[derive(Clone, Copy)]
pub(super) struct TileDraw<'a> {
    pub(super) tiles: &'a map::Tiles,
    pub(super) tilesets: &'a Tilesets,
    pub(super) layout: &'a Layout,
    pub(super) order: RenderOrder,
    pub(super) tint: Colour,
    pub(super) blend: Blend,
    pub(super) projection: Projection,
}

impl TileDraw<'_> {
    /// The cells whose tiles may reach the target, less any border of empty chunks.
    pub(super) fn walk(&self, needs: Needs) -> Option<VisibleCells> {
        let walk = |area| walk_shown(self.layout, self.order, needs.reach, area, self.projection);
        let near = walk(self.tiles.used)?.area().intersection(self.tiles.used);
        walk(self.chunks_in(near).map(Area::from).reduce(Area::union)?.of_blocks(CHUNK_SIDE).intersection(near))
    }

    /// The chunks that the layer has among these cells.
    pub(super) fn chunks_in(&self, cells: Area) -> impl Iterator<Item = Cell> {
        cells.in_blocks(CHUNK_SIDE).cells().filter(|&chunk| self.tiles.slot(chunk).is_some())
    }
}

pub(super) struct Tiles {
    shader: Shader,
    pub(super) layout: wgpu::BindGroupLayout,
    /// Two triangles for each cell of the longest row.
    pub(super) row_indices: wgpu::Buffer,
    layers: GpuCache<Resident>,
    looks: GpuCache<Looks>,
    last_serial: u64,
}

struct Resident {
    /// The serial of the looks that the chunks refer to.
    serial: u64,
    reach: Area,
    slots: wgpu::Buffer,
    /// The layer's chunks, after an empty one.
    chunks: wgpu::Buffer,
    chunk_count: usize,
    seen: u64,
    needs: Needs,
    /// Which looks have been added to `needs`.
    counted: Vec<bool>,
    /// With the buffer of looks that it binds.
    group: Option<(wgpu::BindGroup, wgpu::Buffer)>,
}

impl Tiles {
    pub(super) fn new(pipelines: &mut Pipelines, uploader: &mut Uploader, atlas: &Atlas) -> Self {
        let ty = wgpu::BufferBindingType::Storage { read_only: true };
        let storage = wgpu::BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None };
        let layout = binding::group_layout(&pipelines.gpu, "tiles", wgpu::ShaderStages::VERTEX_FRAGMENT, &[storage; 3]);
        let program = Program::new("tiles", fogline_shaders::TILES, &[&atlas.binding.layout, &layout]);
        let topology = wgpu::PrimitiveTopology::TriangleList;
        let shader = pipelines.add(Program { topology, ..program }, Variant::usual_for_atlas());
        let indices: Vec<u32> =
            (0..=MAX_GRID_SIDE).flat_map(|quad| [0, 1, 2, 2, 1, 3].map(|corner| 4 * quad + corner)).collect();
        let row_indices = uploader.new_buffer("a row of tiles", wgpu::BufferUsages::INDEX, &indices);
        Self { shader, layout, row_indices, layers: GpuCache::default(), looks: GpuCache::default(), last_serial: 0 }
    }

    pub(super) fn free_dropped_layers(&mut self) {
        self.layers.take_orphans().for_each(drop);
        self.looks.take_orphans().for_each(drop);
    }

    pub(super) fn gpu_bytes(&self) -> u64 {
        let layers = self.layers.iter().map(|layer| layer.slots.size() + layer.chunks.size());
        self.row_indices.size() + layers.chain(self.looks.iter().map(|looks| looks.buffer.size())).sum::<u64>()
    }

    /// Brings the GPU's copy of a layer with tiles up to date, in view or not, so that scrolling never has to.
    pub(super) fn update(
        &mut self,
        uploader: &mut Uploader,
        atlas: &mut Atlas,
        draw: TileDraw,
    ) -> Result<(Needs, &Looks), Error> {
        let tiles = draw.tiles;
        let looks = self.looks.get_or_insert_with(&draw.tilesets.identity, || {
            self.last_serial += 1;
            Looks::new(uploader, self.last_serial)
        });
        let fits = |resident: &mut Resident| {
            (resident.serial, resident.reach) == (looks.serial, tiles.reach)
                && room_for(tiles.chunks.len()) <= resident.chunks.size()
        };
        if !self.layers.get_mut(&tiles.identity).is_some_and(fits) {
            self.layers.remove(&tiles.identity);
            let roomy = room_for((2 * tiles.chunks.len()).min(tiles.slots.len()));
            let size = uploader.gpu.storage_size(room_for(tiles.chunks.len()), roomy, "the tiles of a layer")?;
            self.layers.get_or_insert_with(&tiles.identity, || Resident {
                serial: looks.serial,
                reach: tiles.reach,
                slots: uploader.new_buffer("tile chunk slots", USAGE, &tiles.slots),
                chunks: uploader.gpu.buffer("tile chunks", size, USAGE),
                chunk_count: tiles.chunks.len(),
                seen: 0,
                needs: Needs::NONE,
                counted: Vec::new(),
                group: None,
            });
        }
        let resident = self.layers.get_mut(&tiles.identity).expect("it was just made");
        resident.upload_changes((uploader, atlas), looks, draw)?;
        looks.upload(uploader)?;
        if resident.group.as_ref().is_none_or(|(_, bound)| *bound != looks.buffer) {
            let buffers = [&resident.slots, &resident.chunks, &looks.buffer].map(wgpu::Buffer::as_entire_binding);
            resident.group =
                Some((binding::group(&uploader.gpu, "tiles", &self.layout, buffers), looks.buffer.clone()));
        }
        Ok((resident.needs, looks))
    }

    /// Follows [`update`](Self::update).
    pub(super) fn job(&mut self, draw: TileDraw, smooth: bool, milliseconds: u32) -> Option<TileJob> {
        let Resident { needs, group, reach, .. } = self.layers.get_mut(&draw.tiles.identity)?;
        let sampling = Sampling::new(draw.projection.is_exact() && !needs.filtering, smooth);
        let plain = Variant::for_atlas(sampling, draw.blend, !needs.blending && draw.tint.0[3] == 255);
        let variant = Variant { animated: needs.animation, tinted: draw.tint != Colour::WHITE, ..plain };
        let cells = Cells::Near {
            group: group.as_ref()?.0.clone(),
            chunks: *reach,
            tile_reach: needs.reach,
            order: draw.order,
        };
        Some(TileJob {
            clock: needs.animation.then_some(milliseconds),
            ..TileJob::new(draw, self.shader, variant, sampling.texture(), cells)
        })
    }
}

fn room_for(chunks: usize) -> u64 {
    ((chunks + 1) * size_of::<Chunk>()) as u64
}

impl Resident {
    fn upload_changes(
        &mut self,
        (uploader, atlas): (&mut Uploader, &mut Atlas),
        looks: &mut Looks,
        draw: TileDraw,
    ) -> Result<(), Error> {
        let (tiles, mut run) = (draw.tiles, Vec::<Chunk>::new());
        let mut changed = tiles.changed_since(self.seen).peekable();
        let _span = changed.peek().map(|_| span(spans::UPLOAD));
        while let Some(slot) = changed.next() {
            for cell in run.push_mut(*tiles.chunks[slot]) {
                *cell = match looks.find(Tile(*cell)) {
                    Some(look) => look,
                    None => looks.add((uploader, atlas), Tile(*cell), draw.tilesets, draw.layout)?,
                };
                if self.counted.get(*cell as usize) != Some(&true) {
                    self.counted.resize(looks.notes.len(), false);
                    self.counted[*cell as usize] = true;
                    self.needs.add(looks.notes[*cell as usize].0);
                }
            }
            if run.len() == RUN || changed.peek() != Some(&(slot + 1)) {
                uploader.write(&self.chunks, slot + 2 - run.len(), &run);
                run.clear();
            }
            if slot >= self.chunk_count {
                uploader.write(&self.slots, tiles.slot_index(tiles.places[slot].0), &[slot as u32 + 1]);
            }
        }
        (self.chunk_count, self.seen) = (tiles.chunks.len(), tiles.changes);
        Ok(())
    }
}
