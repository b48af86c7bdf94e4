//! Drawing off screen, on a real adapter.

use std::sync::LazyLock;

use fogline_engine::glam::{UVec2, Vec2};
use fogline_engine::{Canvas, Gpu, Map, Offscreen, Picture, View};

/// An off-screen target on a device that the tests share. Without an adapter it panics, so no test is skipped.
pub fn screen() -> Offscreen {
    static GPU: LazyLock<Gpu> = LazyLock::new(|| Gpu::headless().unwrap());
    let mut screen = Offscreen::new(&GPU);
    // So that counters are the same on every adapter. The backdrop has tests of its own.
    screen.renderer().keep_backdrop(false);
    screen
}

pub fn draw(size: impl Into<UVec2>, draw: impl FnMut(&mut Canvas)) -> Picture {
    screen().picture(size.into(), draw).unwrap()
}

/// Draws the area of the map's bounds, at zoom 1 and with no smoothing.
pub fn framed(map: &Map, mut draw_it: impl FnMut(&mut Canvas)) -> Picture {
    draw(map.bounds().size().as_uvec2(), |canvas| {
        canvas.set_view(View::pinning(map.bounds().min, Vec2::ZERO, 1.0, canvas.size()));
        canvas.set_smoothing(false);
        draw_it(canvas);
    })
}

pub fn shot(map: &Map) -> Picture {
    framed(map, |canvas| canvas.map(map))
}
