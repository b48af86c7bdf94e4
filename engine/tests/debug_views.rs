//! The debug views: overdraw, chunk borders and the visibility texture.

use fogline_engine::glam::{UVec2, uvec2, vec2};
use fogline_engine::{Canvas, Cell, DebugView, FogLayer, Lattice, Picture, Sprite, TileLayer, Visibility, Vision};
use support::drawing::screen;
use support::pictures::*;

fn under(view: DebugView, size: UVec2, draw: impl FnMut(&mut Canvas)) -> Picture {
    let mut screen = screen();
    screen.renderer().set_debug_view(view);
    screen.picture(size, draw).unwrap()
}

#[test]
fn overdraw_counts_every_quad_over_a_pixel_even_a_clear_one() {
    let sheet = swatches(8, &[GREEN, [0; 4]]);
    let layer = TileLayer::from_fn(&sheet, uvec2(3, 1), |_| Some(0)).unwrap();
    let picture = under(DebugView::Overdraw, uvec2(64, 8), |canvas| {
        canvas.tiles(&layer);
        [4.0, 4.0, 12.0].into_iter().for_each(|x| canvas.sprite(&sheet, Sprite::new(1, vec2(x, 4.0))));
    });
    for (x, times) in [(4, 3), (12, 2), (20, 1), (60, 0)] {
        assert_pixel(&picture, (x, 4), [64 * times, 24 * times, 8 * times, 255]);
    }
}

#[test]
fn chunk_borders_go_round_the_chunks_that_hold_tiles() {
    let layer = TileLayer::from_fn(&swatches(2, &[RED]), uvec2(128, 32), |cell| (cell.x < 64).then_some(0)).unwrap();
    let picture = under(DebugView::Chunks, uvec2(256, 64), |canvas| canvas.tiles(&layer));
    let border = [0x30, 0xf0, 0xff, 255];
    for (x, colour) in [(32, RED), (64, border), (96, RED), (128, border), (160, BLACK), (192, BLACK)] {
        assert_pixel(&picture, (x, 32), colour);
    }
}

#[test]
fn the_visibility_texture_shows_each_cell_flat_and_red_while_it_fades() {
    let mut fog = FogLayer::new(&Vision::new(Lattice::Square, uvec2(4, 1)), UVec2::splat(8)).unwrap();
    fog.set(Cell::new(1, 0), Visibility::Explored);
    fog.set(Cell::new(2, 0), Visibility::Visible);
    fog.advance(1.0);
    fog.set(Cell::new(3, 0), Visibility::Visible);
    let picture = under(DebugView::Visibility, uvec2(32, 8), |canvas| canvas.fog(&fog));
    let cells = [[26, 26, 26, 255], [140, 140, 140, 255], WHITE, [255, 128, 128, 255]];
    assert_same(&picture, &paint(32, 8, |x, _| cells[x as usize / 8]), 1, "the four cells");
}
