//! The games' camera: scrolling, zooming and dragging.

use std::time::Duration;

use fogline::pan_zoom::PanZoom;
use fogline::sim::Random;
use fogline_engine::InputEvent::{self, *};
use fogline_engine::glam::{UVec2, Vec2, uvec2, vec2};
use fogline_engine::{Button, Driver, Frame, Game, Gpu, Key, Offscreen, Rect, View};

const MAP: Vec2 = vec2(4000.0, 3000.0);
const WINDOW: UVec2 = uvec2(640, 360);

struct Moves<'a>(&'a mut PanZoom);

impl Game for Moves<'_> {
    fn draw(&mut self, frame: &mut Frame) {
        self.0.update(frame);
    }
}

struct Rig {
    camera: PanZoom,
    driver: Driver,
    screen: Offscreen,
    rate: u32,
}

impl Rig {
    fn new(rate: u32) -> Self {
        let camera = PanZoom::new(Rect::new(Vec2::ZERO, MAP), View::new(MAP / 2.0, 1.0), 8.0);
        let mut rig = Self { camera, driver: Driver::default(), screen: Offscreen::new(&Gpu::noop().unwrap()), rate };
        rig.after(&[]);
        rig
    }

    /// Sends the events, and runs half a second of frames.
    fn after(&mut self, events: &[InputEvent]) -> View {
        events.iter().for_each(|&event| self.driver.send(event));
        let drawn = self.screen.draw(WINDOW, |canvas| {
            (0..self.rate / 2).for_each(|_| {
                self.driver.frame(&mut Moves(&mut self.camera), Duration::from_secs(1) / self.rate, canvas)
            });
        });
        drawn.map(|_| self.camera.view()).unwrap()
    }
}

#[test]
fn a_key_scrolls_as_far_at_any_frame_rate() {
    let [slow, fast] = [30, 360].map(|rate| Rig::new(rate).after(&[KeyDown(Key::ArrowRight)]).centre - MAP / 2.0);
    assert!(slow.x > 300.0 && slow.y == 0.0 && slow.distance(fast) < 0.5, "{slow} and {fast}");
}

#[test]
fn the_wheel_zooms_about_the_pointer_and_a_drag_holds_its_point() {
    let (mut rig, pointer) = (Rig::new(60), vec2(100.0, 290.0));
    let held = rig.camera.to_world(pointer);
    for (notches, zoom) in [(4.0, 2.0), (4.0, 4.0), (-12.0, 0.5)] {
        let view = rig.after(&[PointerMoved(pointer), Wheel(notches)]);
        assert_eq!(view.zoom, zoom);
        assert!(view.to_screen(held, WINDOW).distance(pointer) < 1.5, "zoom {zoom}");
    }
    let view = rig.after(&[ButtonDown(Button::Middle), PointerMoved(vec2(300.0, 200.0))]);
    assert!(view.to_screen(held, WINDOW).distance(vec2(300.0, 200.0)) < 1.5);
}

#[test]
fn two_fingers_hold_the_points_that_they_came_down_on() {
    let (mut rig, from) = (Rig::new(60), [vec2(200.0, 100.0), vec2(300.0, 150.0)]);
    let held = from.map(|at| rig.camera.to_world(at));
    rig.after(&[TouchDown(7, from[0]), TouchDown(9, from[1])]);
    let to = [vec2(100.0, 150.0), vec2(400.0, 300.0)];
    let view = rig.after(&[TouchMoved(7, to[0]), TouchMoved(9, to[1])]);
    assert!((view.zoom - 3.0).abs() < 1e-3, "{view:?}");
    assert!(held.into_iter().zip(to).all(|(point, at)| view.to_screen(point, WINDOW).distance(at) < 2.0));
    rig.after(&[TouchUp(7)]);
    assert_eq!(rig.after(&[TouchMoved(9, from[1])]), view);
}

#[test]
fn a_quick_drag_ends_a_scroll_that_was_dying_away() {
    let (mut rig, [from, to]) = (Rig::new(60), [vec2(100.0, 290.0), vec2(300.0, 200.0)]);
    let held = rig.after(&[KeyDown(Key::ArrowLeft)]).to_world(from, WINDOW);
    let view = rig.after(&[
        KeyUp(Key::ArrowLeft),
        PointerMoved(from),
        ButtonDown(Button::Middle),
        PointerMoved(to),
        ButtonUp(Button::Middle),
    ]);
    assert!(view.to_screen(held, WINDOW).distance(to) < 1.5);
}

#[test]
fn the_edges_scroll_only_in_full_screen() {
    let mut rig = Rig::new(60);
    assert_eq!(rig.after(&[PointerMoved(vec2(300.0, 0.0))]).centre, MAP / 2.0);
    rig.driver.fullscreen = true;
    assert!(rig.after(&[]).centre.y < MAP.y / 2.0 - 300.0);
}

#[test]
fn a_change_of_scale_keeps_the_apparent_size() {
    let mut rig = Rig::new(60);
    rig.driver.scale = 2.0;
    assert_eq!(rig.after(&[]), View::new(MAP / 2.0, 2.0));
}

#[test]
fn whatever_the_player_does_the_camera_stays_on_the_map() {
    let (mut rig, mut random) = (Rig::new(10), Random::new(1));
    for _ in 0..300 {
        let key = *random.pick(&[Key::ArrowLeft, Key::ArrowRight, Key::ArrowUp, Key::ArrowDown]);
        let (notches, at) = (random.between(-9.0, 9.0), random.offset(900.0));
        let events = [
            KeyDown(key),
            KeyUp(key),
            Wheel(notches),
            PointerMoved(at),
            ButtonDown(Button::Middle),
            ButtonUp(Button::Middle),
        ];
        let view = rig.after(&[*random.pick(&events)]);
        let (shown, pixel) = (view.visible(WINDOW), 1.0 / view.zoom);
        // Along a side where the whole map fits, it is in the middle.
        let spare = (shown.size() - MAP).max(Vec2::ZERO) / 2.0 + pixel;
        assert!(shown.min.cmpge(-spare).all() && shown.max.cmple(MAP + spare).all(), "{view:?}");
    }
}
