//! A save's picture. It is drawn in one frame and read back in the next, so the window never waits for a frame of its own.

use std::sync::Arc;

use fogline_engine::glam::{UVec2, uvec2};
use fogline_engine::{Canvas, Colour, Picture, ReadBack, Target, View};

use super::Session;

pub const PREVIEW_SIZE: UVec2 = uvec2(640, 360);

#[derive(Default)]
pub struct Preview {
    pub latest: Option<Arc<Picture>>,
    is_wanted: bool,
    drawn: Option<Target>,
    reading: Option<ReadBack>,
}

impl Preview {
    pub fn ask(&mut self) {
        self.is_wanted = true;
    }

    pub fn is_pending(&self) -> bool {
        self.is_wanted || self.drawn.is_some() || self.reading.is_some()
    }

    /// Call it in each frame.
    pub fn update(&mut self, canvas: &mut Canvas, session: &dyn Session) {
        if let Some(target) = self.drawn.take() {
            self.reading = canvas.start_reading(&target);
        }
        if let Some(picture) = self.reading.take_if(|reading| reading.is_ready()).and_then(ReadBack::finish) {
            self.latest = Some(picture.into());
        }
        if std::mem::take(&mut self.is_wanted)
            && let Ok(target) = Target::new(PREVIEW_SIZE)
        {
            let whole = session.bounds();
            let all_of_it = View::new(whole.centre(), (PREVIEW_SIZE.as_vec2() / whole.size()).min_element());
            canvas.draw_to(&target, |canvas| {
                canvas.set_background(Colour::BLACK);
                canvas.set_view(session.preview().unwrap_or(all_of_it));
                session.draw_map(canvas);
            });
            self.drawn = Some(target);
        }
    }
}
