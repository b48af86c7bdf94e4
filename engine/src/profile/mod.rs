//! What a frame cost.

mod timer;

pub use timer::GpuTimes;
pub(crate) use timer::Timer;

/// One frame's counters.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stats {
    /// Draw calls.
    pub draws: u32,
    /// Quads sent to the vertex shader: cells of tile layers in view, sprites, glyphs, shapes and runs of fog.
    pub instances: u64,
    /// Bytes written to the GPU's buffers and textures.
    pub upload_bytes: u64,
}
