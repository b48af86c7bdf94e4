//! Work that is done ahead, a part in each frame, so that no one frame stalls for it: the scale that a zoom is about to
//! reach, and the next step of a large animation.

use fogline_map::error::Error;
use glam::DVec2;

use super::page::blocks_around;
use super::stack::Stack;
use super::{TileRenderer, in_view};
use crate::render::layer::LayerContext;

/// The next scale is begun this many frames before the zoom reaches it.
const FRAMES_TO_SWITCH: f64 = 16.0;
/// A larger change of zoom in one frame is a jump, which tells nothing of the next. In doublings.
const FASTEST_ZOOM: f64 = 0.25;
/// With fewer frames left than this, a step is drawn when it comes.
const FEWEST_FRAMES: u32 = 3;

impl TileRenderer {
    pub(super) fn prefetch_scale(
        &mut self,
        context: &mut LayerContext,
        mut stack: Stack,
        last_zoom: f32,
    ) -> Result<(), Error> {
        let (zoom, scale) = (f64::from(stack.projection.zoom), stack.scale);
        let speed = (zoom / f64::from(last_zoom)).log2();
        let (switch, next) =
            if speed > 0.0 { (scale.texels, 2.0 * scale.texels) } else { (scale.texels / 2.0, scale.texels / 2.0) };
        let frames = (switch / zoom).log2() / speed;
        stack.scale = stack.scale_at(next as f32);
        if !scale.smooth
            || stack.scale == scale
            || speed.abs() > FASTEST_ZOOM
            || !(0.0..FRAMES_TO_SWITCH).contains(&frames)
        {
            return Ok(());
        }
        let (low, high) = in_view(context, stack.projection);
        let (middle, reach) = (low.midpoint(high), (high - low) / 2.0 * zoom / switch);
        let level = self.compositor.level_for(&stack, false);
        let blocks = blocks_around((middle - reach, middle + reach), stack.scale.texels);
        self.composite(context, level, &stack, blocks, 1.0 / (frames.floor() + 1.0))
    }

    /// Draws a further band of the view on a back buffer. `level` is the one that has just been shown.
    pub(super) fn prefetch_step(
        &mut self,
        context: &mut LayerContext,
        mut stack: Stack,
        level: usize,
        last_time: u32,
    ) -> Result<(), Error> {
        let (low, high) = in_view(context, stack.projection);
        let Some(step) = self.compositor.next_large_step(level, (low, high), stack.projection.zoom) else {
            return Ok(());
        };
        // While the time stands still, so does the work.
        let frame_time = stack.milliseconds.saturating_sub(last_time);
        let frames = (frame_time > 0).then(|| step.saturating_sub(stack.milliseconds).div_ceil(frame_time));
        stack.milliseconds = step;
        let back = self.compositor.level_for(&stack, true);
        let key = &mut self.compositor.cache.levels[back].key;
        let mut ready = key.ready.unwrap_or_default();
        if let Some(frames) = frames.filter(|&frames| frames >= FEWEST_FRAMES || ready > 0.0) {
            ready += (1.0 - ready) / f64::from(frames.max(1));
        }
        key.ready = Some(ready);

        let resampled = self.resampled_level(back, &stack, true);
        self.compositor.cache.find_pages(back, &stack, blocks_around((low, high), stack.scale.texels));
        if let Some(level) = resampled {
            let (blocks, _) = self.resampler.blocks_for(level, (low, high));
            self.resampler.cache.find_pages(level, &stack, blocks);
        }
        if ready == 0.0 {
            return Ok(());
        }
        self.refresh(context, &stack, (back, resampled), (low, DVec2::new(high.x, low.y + ready * (high.y - low.y))))
    }
}
