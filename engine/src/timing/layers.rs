//! What each named layer costs, in one frame and on average.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{FrameProfile, bytes, count};

/// What one layer costs a frame. The layers of a frame add up to its totals.
///
/// A layer has the name that [`Canvas::named`](crate::Canvas::named) or Tiled gave it, or else that of its kind. Layers that
/// are shown from one cache, or sorted into one draw, have that part of their cost in an entry that lists them as `members`.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub struct LayerCost {
    /// Its name, or those of its members with ` + ` between them.
    pub name: Arc<str>,
    /// The layers that share this cost.
    pub members: Vec<Arc<str>>,
    /// Whether it is tiles that are shown from a cache.
    pub is_cache: bool,
    /// The GPU's time, if that is known.
    pub gpu_ms: Option<f64>,
    /// The part of that which went to filling caches and other textures.
    pub fill_ms: Option<f64>,
    /// The pixels that its quads cover, with overlaps counted each time, if its kind
    /// [says](crate::layer::LayerRenderer::cover).
    pub pixels: Option<f64>,
    /// Its quads, or other instances.
    pub quads: f64,
    /// Its draw calls.
    pub draws: f64,
    /// The bytes that were uploaded for it.
    pub upload_bytes: f64,
}

/// A line of a table of layers.
pub(crate) struct Line<'a> {
    #[cfg_attr(not(feature = "egui"), expect(dead_code, reason = "only the panel shows it"))]
    pub(crate) layer: &'a LayerCost,
    pub(crate) is_member: bool,
    pub(crate) title: String,
    #[cfg_attr(not(feature = "egui"), expect(dead_code, reason = "only the panel shows it"))]
    pub(crate) gpu_ms: Option<f64>,
    pub(crate) cells: [String; 6],
}

pub(super) fn add_to(sum: &mut Option<f64>, more: Option<f64>) {
    *sum = more.map(|more| more + sum.unwrap_or(0.0)).or(*sum);
}

impl LayerCost {
    pub(crate) const COLUMNS: [&str; 6] = ["GPU ms", "filling", "pixels", "quads", "draws", "uploaded"];

    fn add(&mut self, other: &Self, weight: f64) {
        add_to(&mut self.gpu_ms, other.gpu_ms.map(|ms| ms * weight));
        add_to(&mut self.fill_ms, other.fill_ms.map(|ms| ms * weight));
        add_to(&mut self.pixels, other.pixels.map(|pixels| pixels * weight));
        self.quads += other.quads * weight;
        self.draws += other.draws * weight;
        self.upload_bytes += other.upload_bytes * weight;
    }

    fn without_costs(&self) -> Self {
        Self { name: self.name.clone(), members: self.members.clone(), is_cache: self.is_cache, ..Self::default() }
    }

    /// The sum of some layers, named `total`.
    pub fn total<'a>(layers: impl IntoIterator<Item = &'a Self>) -> Self {
        let mut total = Self { name: "total".into(), ..Self::default() };
        for layer in layers {
            total.add(layer, 1.0);
        }
        total
    }

    /// Its figures, under [`COLUMNS`](Self::COLUMNS).
    pub(crate) fn cells(&self) -> [String; 6] {
        let time = |ms: Option<f64>| ms.map_or("–".into(), |ms| format!("{ms:.2}"));
        let pixels = self.pixels.or((self.draws == 0.0).then_some(0.0));
        [
            time(self.gpu_ms),
            time(self.fill_ms),
            pixels.map_or("–".into(), |pixels| count(pixels.round())),
            count(self.quads),
            count(self.draws),
            bytes(self.upload_bytes),
        ]
    }

    /// The layers in their order. An entry with members comes just before those, and shows the sum of itself and them.
    pub(crate) fn table(layers: &[Self]) -> Vec<Line<'_>> {
        let owner = |layer: &Self| layers.iter().position(|shared| shared.members.contains(&layer.name));
        let owners: Vec<_> = layers.iter().map(owner).collect();
        let mut lines = Vec::new();
        for (index, layer) in layers.iter().enumerate().filter(|&(index, _)| owners[index].is_none()) {
            let members =
                || layers.iter().zip(&owners).filter(move |(_, own)| **own == Some(index)).map(|(own, _)| own);
            let title = match (layer.members.len(), layer.is_cache) {
                (0, _) => layer.name.to_string(),
                (count, true) => format!("one cache for {count} layers"),
                (count, false) => format!("one draw for {count} layers"),
            };
            let whole = Self::total(members().chain([layer]));
            lines.push(Line { layer, is_member: false, title, gpu_ms: whole.gpu_ms, cells: whole.cells() });
            let shared = [if layer.is_cache { "cached" } else { "shared" }, "", "", "", "", ""];
            for layer in members() {
                let has_own_cost = layer.draws > 0.0 || layer.upload_bytes > 0.0;
                lines.push(Line {
                    layer,
                    is_member: true,
                    title: layer.name.to_string(),
                    gpu_ms: layer.gpu_ms,
                    cells: if has_own_cost { layer.cells() } else { shared.map(String::from) },
                });
            }
        }
        lines
    }
}

/// The mean cost of each layer over some frames. Means add up, and count work that falls on only some frames.
///
/// ```
/// # use fogline_engine::profile::{LayerMeans, Profiler};
/// # fn print(profiler: &Profiler) {
/// for layer in LayerMeans::from_iter(profiler.frames()).layers() {
///     println!("{}: {:?} ms", layer.name, layer.gpu_ms);
/// }
/// # }
/// ```
#[derive(Clone, Debug, Default)]
pub struct LayerMeans {
    sums: Vec<LayerCost>,
    frames: u32,
    /// Those of them that have the GPU's times.
    timed_frames: u32,
}

impl LayerMeans {
    /// Counts one more frame.
    pub fn add(&mut self, frame: &FrameProfile) {
        self.frames += 1;
        self.timed_frames += u32::from(frame.gpu.is_some());
        // A layer that only some frames have goes after the one that it follows there.
        let mut next = 0;
        for layer in &frame.layers {
            let index = self.sums.iter().position(|sum| sum.name == layer.name).unwrap_or_else(|| {
                self.sums.insert(next, layer.without_costs());
                next
            });
            self.sums[index].add(layer, 1.0);
            next = index + 1;
        }
    }

    /// The means, in the order that the layers are drawn.
    pub fn layers(&self) -> Vec<LayerCost> {
        let mean = |sum: &LayerCost| {
            let mut mean = sum.without_costs();
            mean.add(sum, f64::from(self.frames).recip());
            let [gpu_ms, fill_ms] = [sum.gpu_ms, sum.fill_ms].map(|ms| Some(ms? / f64::from(self.timed_frames)));
            LayerCost { gpu_ms, fill_ms, ..mean }
        };
        self.sums.iter().map(mean).collect()
    }
}

impl<'a> FromIterator<&'a FrameProfile> for LayerMeans {
    fn from_iter<I: IntoIterator<Item = &'a FrameProfile>>(frames: I) -> Self {
        let mut means = Self::default();
        for frame in frames {
            means.add(frame);
        }
        means
    }
}
