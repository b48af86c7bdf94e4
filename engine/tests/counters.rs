//! What a frame costs in draw calls, uploaded bytes and GPU memory.

use fogline_engine::glam::{UVec2, uvec2};
use fogline_engine::{Cell, FogLayer, Lattice, TileLayer, Vision};
use support::drawing::screen;
use support::pictures::*;

const SMALL: UVec2 = uvec2(64, 64);

#[test]
fn a_changed_tile_uploads_one_quad_once_if_it_is_in_view_and_otherwise_nothing() {
    let mut layer = TileLayer::from_fn(&swatches(16, &[RED, GREEN]), uvec2(1024, 1024), |_| Some(0)).unwrap();
    let mut screen = screen();
    let mut cost = |layer: &TileLayer| {
        screen.draw(SMALL, |canvas| canvas.tiles(layer)).map(|stats| (stats.instances, stats.upload_bytes)).unwrap()
    };
    cost(&layer);
    let idle = cost(&layer);
    layer.set(Cell::new(700, 300), Some(1));
    assert_eq!(cost(&layer), idle);
    layer.set(Cell::new(2, 1), Some(1));
    // One quad clears its block, and one draws it.
    let (instances, bytes) = cost(&layer);
    assert!(instances == idle.0 + 2 && bytes < 1024 && cost(&layer) == idle, "{instances}, {bytes}");
}

#[test]
fn a_step_of_a_viewer_uploads_only_its_neighbourhood_and_the_fade_nothing() {
    let mut vision = Vision::new(Lattice::Square, uvec2(2048, 2048));
    // Where four chunks meet, which is the worst place.
    vision.add_viewer(Lattice::Square.disc(Cell::new(1023, 1023), 3));
    let known = vision.change_count();
    let (mut fog, mut screen) = (FogLayer::new(&vision, UVec2::splat(16)).unwrap(), screen());
    let mut bytes = |fog: &FogLayer| screen.draw(SMALL, |canvas| canvas.fog(fog)).unwrap().upload_bytes;
    bytes(&fog);
    let idle = bytes(&fog);
    vision.move_disc(Cell::new(1023, 1023), Cell::new(1024, 1023), 3);
    assert_eq!(vision.changes_since(known).count(), 14);
    fog.follow(&vision);
    assert_eq!(bytes(&fog) - idle, 4 * 16 * 16 * 4);
    fog.advance(0.1);
    assert_eq!(bytes(&fog), idle);
}

#[test]
fn fog_draws_nothing_where_all_is_visible() {
    let mut vision = Vision::new(Lattice::Square, SMALL);
    vision.add_viewer(Lattice::Square.disc(Cell::new(0, 0), 40));
    let fog = FogLayer::new(&vision, UVec2::splat(16)).unwrap();
    assert_eq!(screen().draw(SMALL, |canvas| canvas.fog(&fog)).unwrap().draws, 0);
}

#[test]
fn the_room_of_dropped_pictures_is_given_back_and_the_others_stay() {
    use fogline_engine::{Canvas, Picture, Sheet, Sprite};

    let (mut screen, kept) = (screen(), Sheet::whole(noise(64, 64, 1)).unwrap());
    let show = |canvas: &mut Canvas, sheet: &Sheet| canvas.sprite(sheet, Sprite::new(0, [32.0; 2].into()));
    let before = screen.draw(SMALL, |canvas| show(canvas, &kept)).unwrap().gpu_bytes;
    let large = Sheet::whole(Picture::new(4096, 2048)).unwrap();
    assert!(screen.draw(SMALL, move |canvas| show(canvas, &large)).unwrap().gpu_bytes > before * 3 / 2);
    let later: Vec<_> = (0..130).map(|_| screen.draw(SMALL, |_| {}).unwrap().gpu_bytes).collect();
    assert!(later[60] > before * 3 / 2 && later[129] < before + 9999, "{before}, {later:?}");
    assert_same(&screen.picture(SMALL, |canvas| show(canvas, &kept)).unwrap(), kept.picture(), 0, "kept");
}
