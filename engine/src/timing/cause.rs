//! Says why a frame was slow, by comparing it with the usual one.

use std::time::Duration;

use fogline_map::spans::{UPLOAD, WAITING};

use super::{FrameProfile, FrameTimes, GPU_WAIT, LayerCost, LayerMeans, PARTS, bytes, millis};

impl FrameProfile {
    /// A sentence that names the part of this frame which took most longer than it does in `others`, and the span or the
    /// layer in it that did. For a frame that is no slower than they are, it names the longest part.
    pub fn cause<'a>(&self, others: impl Iterator<Item = &'a Self> + Clone) -> String {
        let median = |time: &dyn Fn(&Self) -> Duration| others.clone().map(time).collect::<FrameTimes>().percentile(50);
        let is_spike = self.time > median(&|frame| frame.time).mul_f32(1.25);
        let usual = |name: &str| if is_spike { median(&|frame| frame.cpu_time(name)) } else { Duration::ZERO };
        let excess = |name: &str| self.cpu_time(name).saturating_sub(usual(name));
        let part = PARTS.into_iter().max_by_key(|part| excess(part)).unwrap_or_default();

        let usual_layers = if is_spike { LayerMeans::from_iter(others.clone()).layers() } else { Vec::new() };
        let costliest = |cost: fn(&LayerCost) -> f64| {
            let before = |layer: &LayerCost| usual_layers.iter().find(|own| own.name == layer.name).map_or(0.0, cost);
            let layer = self.layers.iter().max_by(|a, b| (cost(a) - before(a)).total_cmp(&(cost(b) - before(b))))?;
            (cost(layer) > before(layer)).then(|| (&layer.name, cost(layer)))
        };
        let detail = match part {
            GPU_WAIT => costliest(|layer| layer.gpu_ms.unwrap_or(0.0)).map(|(name, ms)| format!("{name}: {ms:.2} ms")),
            UPLOAD => costliest(|layer| layer.upload_bytes).map(|(name, size)| format!("{name}: {}", bytes(size))),
            _ => {
                // Of the spans that explain half of it, the shortest is the innermost.
                let inside = self.spans_in(part).into_iter().filter(|name| 2 * excess(name) >= excess(part));
                inside
                    .min_by_key(|name| self.cpu_time(name))
                    .map(|name| format!("{name}: {} ms", millis(self.cpu_time(name))))
            }
        };
        let (time, detail) =
            (millis(self.cpu_time(part)), detail.map_or(String::new(), |detail| format!(" ({detail})")));
        match is_spike {
            true => format!("Slow in {part}: {time} ms, where {} is usual{detail}.", millis(usual(part))),
            false => format!("A usual frame. Most of it is {part}: {time} ms{detail}."),
        }
    }

    /// The names of the game's own spans that lie inside a part, each once.
    pub(crate) fn spans_in(&self, part: &str) -> Vec<&'static str> {
        let (mut names, mut open) = (Vec::new(), Vec::new());
        for span in &self.cpu {
            open.retain(|&(_, end)| end > span.start);
            if PARTS.contains(&span.name) || span.name == WAITING {
                open.push((span.name, span.end()));
            } else if open.last().is_some_and(|&(name, _)| name == part) && !names.contains(&span.name) {
                names.push(span.name);
            }
        }
        names
    }
}
