use fogline_map::rect::Rect;
use glam::Vec2;

use super::Frame;
use crate::render::View;

/// A camera for pixel art. Each pixel of the art covers a whole number of the screen's, and the picture scrolls by the
/// screen's pixels, which are finer.
///
/// ```no_run
/// # use fogline_engine::{Frame, PixelCamera, glam::{Vec2, vec2}};
/// let mut camera = PixelCamera::new(vec2(320.0, 180.0));
/// # let mut draw = |frame: &mut Frame, hero: Vec2| {
/// // In each frame:
/// frame.set_view(camera.follow(hero, frame));
/// # };
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct PixelCamera {
    /// The least of the world that it shows. The zoom is the largest whole one at which that fits, and at least 1.
    pub shows: Vec2,
    /// The part of the world that it keeps inside, such as [`Map::bounds`](crate::Map::bounds). One that is smaller than
    /// the screen is centred.
    pub bounds: Option<Rect>,
    /// The seconds in which it makes up half of the way to its target: an eighth unless it is set. With 0 it is rigid.
    pub lag: f32,
    /// Where it looks. With `None` it goes straight to the next target.
    pub centre: Option<Vec2>,
}

impl PixelCamera {
    /// One that shows at least this many pixels of the world.
    pub fn new(shows: Vec2) -> Self {
        Self { shows, bounds: None, lag: 0.125, centre: None }
    }

    /// Moves towards `target` for the time of this frame, and gives the view to draw it with.
    pub fn follow(&mut self, target: Vec2, frame: &Frame) -> View {
        let (seconds, screen) = (frame.seconds(), frame.size());
        let zoom = (screen.as_vec2() / self.shows.max(Vec2::ONE)).min_element().floor().max(1.0);
        let half = screen.as_vec2() / zoom / 2.0;
        let inside = |at: Vec2| match self.bounds {
            Some(Rect { min, max }) => {
                at.max((min + half).min(min.midpoint(max))).min((max - half).max(min.midpoint(max)))
            }
            None => at,
        };
        let (wanted, last) = (inside(target), self.centre.unwrap_or(inside(target)));
        let left = if self.lag > 0.0 { (-seconds / self.lag).exp2() } else { 0.0 };
        let centre = inside(wanted + (last - wanted) * left);
        let view = View::new(inside(steadied([last, centre], target, zoom)), zoom);
        self.centre = Some(centre);
        view
    }
}

/// While a camera and its target both move, it goes by the target's pixels, or rounding would shake one against the other.
pub(super) fn steadied([last, centre]: [Vec2; 2], target: Vec2, zoom: f32) -> Vec2 {
    let is_moving = (centre - last).abs().cmpgt(Vec2::splat(0.5 / zoom));
    centre + ((target * zoom + 0.5).floor() / zoom - target) * Vec2::from(is_moving)
}
