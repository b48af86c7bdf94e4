//! Drawing off screen, on a real adapter.

use std::sync::LazyLock;

use fogline_engine::glam::{UVec2, Vec2};
use fogline_engine::{Canvas, Gpu, Map, Offscreen, Picture, Stats, View, wgpu::Limits};

/// An off-screen target on a device that the tests share. It has WebGL2's limits, so every picture shows that those will do.
/// Without an adapter it panics, so no test is skipped.
pub fn screen() -> Offscreen {
    static GPU: LazyLock<Gpu> =
        LazyLock::new(|| Gpu::headless_with(|limits| *limits = Limits::downlevel_webgl2_defaults()).unwrap());
    Offscreen::new(&GPU)
}

/// The counters of a scene's third frame, when its tiles are cached.
pub fn steady(size: impl Into<UVec2> + Copy, scene: impl Fn(&mut Canvas)) -> Stats {
    let mut screen = screen();
    [(); 3].map(|()| screen.draw(size.into(), &scene).unwrap())[2]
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
