//! Wayland's frame callbacks, taken as a sign that the window shows and not as its pace.
//!
//! After `pre_present_notify`, winit holds back `RedrawRequested` until the compositor's callback. That comes once in a
//! refresh, and not for a window that nobody can see, which winit reports in no other way. So outside vsync the loop draws
//! without waiting for the event, for as long as the callbacks keep coming.

use std::time::Duration;

use web_time::Instant;

/// A little over one refresh at 24 Hz. It is short because some compositors call a hidden window back now and then.
const PATIENCE: Duration = Duration::from_millis(50);

/// Tracks the redraws that winit has held back, on a clock that it is given.
#[derive(Default)]
pub(super) struct FrameCallbacks {
    /// When the oldest request was made that no `RedrawRequested` has answered.
    unanswered_since: Option<Instant>,
    is_frame_due: bool,
}

impl FrameCallbacks {
    pub(super) fn redraw_requested(&mut self, now: Instant) {
        self.unanswered_since.get_or_insert(now);
        self.is_frame_due = true;
    }

    pub(super) fn redraw_granted(&mut self) {
        *self = Self::default();
    }

    /// Whether to draw a frame that winit has held back. It is true at most once for each request.
    pub(super) fn take_due_frame(&mut self, now: Instant) -> bool {
        std::mem::take(&mut self.is_frame_due) && self.unanswered_since.is_some_and(|since| now - since < PATIENCE)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Asks for a frame each millisecond of a second, and counts those that are drawn.
    fn frames_with_callback_every(period: u64) -> usize {
        let (start, mut callbacks) = (Instant::now(), FrameCallbacks::default());
        let mut frames = 0;
        for millisecond in 0..1000 {
            let now = start + Duration::from_millis(millisecond);
            callbacks.redraw_requested(now);
            if millisecond % period == 0 {
                callbacks.redraw_granted();
                frames += 1;
            }
            frames += usize::from(callbacks.take_due_frame(now));
            assert!(!callbacks.take_due_frame(now));
        }
        frames
    }

    #[test]
    fn every_frame_is_drawn_once_while_callbacks_come_and_few_when_they_stop() {
        assert_eq!([1, 4, 17, 42, 1000].map(frames_with_callback_every), [1000, 1000, 1000, 1000, 51]);
    }
}
