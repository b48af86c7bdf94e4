//! Viewports: a part of the screen draws as a whole screen of its size would.

use std::time::Duration;

use fogline_engine::glam::{UVec2, Vec2, uvec2, vec2};
use fogline_engine::image::imageops;
use fogline_engine::{
    Canvas, Cell, Colour, Driver, FogLayer, Frame, Game, InputEvent, Lattice, PixelCamera, Rect, Sheet, Sprite,
    SpriteSet, TextStyle, TileLayer, View, Vision,
};
use support::Random;
use support::drawing::{draw, screen, steady};
use support::pictures::*;

fn scenery() -> impl Fn(&mut Canvas, View) {
    let sheet = Sheet::cut(noise(32, 8, 1), UVec2::splat(8)).unwrap();
    let ground = TileLayer::from_fn(&sheet, uvec2(300, 20), |cell| Some((cell.x + cell.y) as u32 % 4)).unwrap();
    let (mut vision, mut set) = (Vision::new(Lattice::Square, uvec2(300, 20)), SpriteSet::new(&sheet));
    vision.set_sight(0, Lattice::Square.disc(Cell::new(8, 8), 4));
    set.insert(Sprite::new(3, vec2(70.0, 60.0)));
    let mut fog = FogLayer::new(&vision, UVec2::splat(8)).unwrap();
    fog.colour = Colour::hex(0x203060).faded(0.8);
    move |canvas, view| {
        canvas.set_view(view);
        canvas.tiles(&ground);
        canvas.sprite_set(&set, 1.0);
        canvas.sprite(&sheet, Sprite::new(1, vec2(60.0, 66.0)));
        canvas.fog(&fog);
        canvas.set_view(View::from_corner(1.0, canvas.size()));
        canvas.set_clip(Some(Rect::new(vec2(2.0, 2.0), vec2(14.0, 30.0))));
        canvas.text("Player", vec2(1.0, 1.0), TextStyle::new(12.0, Colour::WHITE));
    }
}

#[test]
fn any_viewport_shows_what_a_screen_of_its_size_would_and_nothing_outside() {
    let (scene, mut random, mut screen) = (scenery(), Random::new(3), screen());
    for case in 0..12 {
        let (corner, size) = (random.offset(40.0).round() + 25.0, uvec2(20 + random.below(50), 20 + random.below(50)));
        let view = View::new(vec2(64.0, 64.0) + random.offset(9.0), *random.pick(&[1.0, 2.0]))
            .turned(*random.pick(&[0.0, 0.0, 0.6]));
        let mut expected = paint(90, 80, |_, _| BLACK);
        imageops::replace(
            &mut expected,
            &screen.picture(size, |canvas| scene(canvas, view)).unwrap(),
            corner.x as i64,
            corner.y as i64,
        );
        // It is nested, and may overhang the screen.
        let found = screen.picture(uvec2(90, 80), |canvas| {
            canvas.viewport(Rect::new(Vec2::splat(-50.0), Vec2::splat(300.0)), |canvas| {
                canvas.viewport(Rect::new(corner + 50.0, size.as_vec2()), |canvas| scene(canvas, view));
            });
        });
        assert_same(&found.unwrap(), &expected, if view.rotation == 0.0 { 1 } else { 6 }, case);
    }
}

#[test]
fn the_view_and_the_clip_come_back_and_an_empty_viewport_draws_nothing() {
    let scene = scenery();
    let picture = draw([8, 1], |canvas| {
        canvas.set_view(View::from_corner(2.0, canvas.size()));
        canvas.set_clip(Some(Rect::new(Vec2::ZERO, vec2(5.0, 1.0))));
        for empty in [Rect::default(), Rect::new(Vec2::splat(50.0), Vec2::ONE), Rect::new(Vec2::NAN, Vec2::ONE)] {
            canvas.viewport(empty, |canvas| scene(canvas, View::default()));
        }
        canvas.rect(Rect::new(vec2(1.0, -1.0), vec2(9.0, 9.0)), Colour(RED));
    });
    assert_eq!([1, 2, 4, 5].map(|x| picture[(x, 0)].0), [BLACK, RED, RED, BLACK]);
}

#[test]
fn a_split_screen_that_stands_still_redraws_no_tiles() {
    let scene = scenery();
    let views = [View::new(vec2(64.0, 64.0), 2.0), View::new(vec2(2000.0, 64.0), 2.0)];
    let split = steady([400, 200], |canvas| {
        for (half, view) in canvas.bounds().columns(2).zip(views) {
            canvas.viewport(half, |canvas| scene(canvas, view));
        }
    });
    let alone = views.map(|view| steady([200, 200], |canvas| scene(canvas, view)));
    assert_eq!(
        (split.draws, split.instances),
        (alone[0].draws + alone[1].draws, alone[0].instances + alone[1].instances)
    );
}

#[test]
fn a_camera_and_the_pointer_go_by_the_viewport() {
    struct Split(Vec<(View, Option<Vec2>)>);

    impl Game for Split {
        fn draw(&mut self, frame: &mut Frame) {
            for half in frame.bounds().rows(2) {
                let mut camera = PixelCamera::new(vec2(40.0, 20.0));
                camera.bounds = Some(Rect::new(Vec2::ZERO, Vec2::splat(500.0)));
                self.0.push(frame.viewport(half, |frame| (camera.follow(Vec2::ZERO, frame), frame.pointer())));
            }
        }
    }

    let (mut driver, mut game) = (Driver::default(), Split(Vec::new()));
    driver.send(InputEvent::PointerMoved(vec2(7.0, 50.0)));
    screen().draw(uvec2(200, 80), |canvas| driver.frame(&mut game, Duration::ZERO, canvas)).unwrap();
    let view = View::new(vec2(50.0, 10.0), 2.0);
    assert_eq!(game.0, [(view, None), (view, Some(vec2(7.0, 10.0)))]);
}
