//! Drawing off screen, on a real adapter.

use std::sync::LazyLock;

use fogline_engine::glam::{UVec2, Vec2};
use fogline_engine::{Canvas, Gpu, Map, Offscreen, Picture, View};

/// Without an adapter the tests fail: they are never skipped.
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

/// The map's frame, at one pixel to a pixel and with no smoothing.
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
