//! A camera that scrolls and zooms over a map, and stays on it. It moves with each frame, not with the ticks.

use fogline_engine::glam::{UVec2, Vec2};
use fogline_engine::{Button, Frame, Rect, View};

/// Points a second.
const SCROLL_SPEED: f32 = 900.0;
/// The share of a gap that is left after one second, as a power of two.
const SCROLL_EASING: f32 = -22.0;
const ZOOM_EASING: f32 = -24.0;
const FOLLOW_EASING: f32 = -7.0;
/// Four notches of the wheel double the zoom.
const NOTCHES_PER_DOUBLING: f32 = 4.0;
/// How near the screen's edge the pointer scrolls, in points.
const EDGE: f32 = 3.0;

/// The player's view of a map.
pub struct Camera {
    /// The buttons that drag the map.
    pub drag_buttons: &'static [Button],
    /// Whether new clicks and the wheel belong to something else, such as a panel under the pointer.
    pub ignores_pointer: bool,
    view: View,
    map: Rect,
    screen: UVec2,
    scale: f32,
    closest_zoom: f32,
    /// In screen pixels a second.
    velocity: Vec2,
    wanted_zoom: f32,
    /// The point of the screen that a zoom holds still, and the point of the world under it.
    zoom_pin: Option<(Vec2, Vec2)>,
    /// The point of the world that a drag holds under the pointer.
    grip: Option<Vec2>,
}

impl Camera {
    /// A camera over the part of the world that a map covers. Its zooms are for a scale of 1, and follow the window's.
    pub fn new(map: Rect, view: View, closest_zoom: f32) -> Self {
        let (velocity, wanted_zoom) = (Vec2::ZERO, view.zoom);
        Self {
            view,
            map,
            drag_buttons: &[Button::Middle],
            ignores_pointer: false,
            screen: UVec2::ONE,
            scale: 1.0,
            closest_zoom,
            velocity,
            wanted_zoom,
            zoom_pin: None,
            grip: None,
        }
    }

    /// The view that was last drawn.
    pub fn view(&self) -> View {
        self.view
    }

    /// The point of the world that the player saw at `at` in the last frame.
    pub fn to_world(&self, at: Vec2) -> Vec2 {
        self.view.to_world(at, self.screen)
    }

    /// Centres on a point of the world, as nearly as the map's edges allow.
    pub fn look_at(&mut self, point: Vec2) {
        (self.view.centre, self.zoom_pin) = (point, None);
        self.stay_on_map();
    }

    /// Keeps the view, over a map whose size has changed.
    pub fn set_map(&mut self, map: Rect) {
        self.map = map;
    }

    /// Glides towards a point of the world.
    pub fn follow(&mut self, point: Vec2, seconds: f32) {
        self.look_at(point.lerp(self.view.centre, (FOLLOW_EASING * seconds).exp2()));
    }

    /// Follows the window and the player's input. Returns whether the player scrolled.
    pub fn update(&mut self, frame: &Frame) -> bool {
        let (input, seconds) = (frame.input(), frame.seconds());
        self.fit_window(frame.size(), frame.scale());

        let pressed_at =
            input.clicks().iter().rfind(|click| self.drag_buttons.contains(&click.button)).map(|click| click.at);
        self.grip = pressed_at.filter(|_| !self.ignores_pointer).map(|at| self.to_world(at)).or(self.grip);
        let pointer = input.pointer().unwrap_or(self.screen.as_vec2() / 2.0);
        self.zoom(if self.ignores_pointer { 0.0 } else { input.wheel() }, pointer, seconds);

        let at_edge =
            input.pointer().filter(|_| frame.is_fullscreen()).map_or(Vec2::ZERO, |at| self.edge_direction(at));
        let direction = (input.arrows() + at_edge).normalize_or_zero();
        self.scroll(direction, seconds);

        let dragged = self.grip.is_some();
        if let Some(grip) = self.grip {
            // A scroll that was dying away must not go on once the map is let go.
            (self.view, self.velocity) = (View::pinning(grip, pointer, self.view.zoom, self.screen), Vec2::ZERO);
        }
        self.grip.take_if(|_| !self.drag_buttons.iter().any(|&button| input.held(button)));
        self.stay_on_map();
        dragged || direction != Vec2::ZERO
    }

    fn fit_window(&mut self, screen: UVec2, scale: f32) {
        let growth = scale / std::mem::replace(&mut self.scale, scale);
        self.zoom_pin.take_if(|_| screen != self.screen);
        self.screen = screen;
        self.view.zoom = self.allowed(self.view.zoom * growth);
        self.wanted_zoom = self.allowed(self.wanted_zoom * growth);
    }

    /// No farther out than the whole map, unless that would enlarge it.
    fn allowed(&self, zoom: f32) -> f32 {
        let whole_map = (self.screen.as_vec2() / self.map.size()).min_element().min(self.scale);
        zoom.min(self.closest_zoom * self.scale).max(whole_map)
    }

    fn zoom(&mut self, notches: f32, pointer: Vec2, seconds: f32) {
        if notches != 0.0 {
            let level = self.wanted_zoom.log2() * NOTCHES_PER_DOUBLING + notches;
            // A wheel lands on fixed levels, among them the powers of two, which are the sharpest. A touchpad is free.
            let level = if notches.fract() == 0.0 { level.round() } else { level };
            self.wanted_zoom = self.allowed((level / NOTCHES_PER_DOUBLING).exp2());
            // Pinning anew at each notch would add up the rounding to whole pixels.
            self.zoom_pin.take_if(|(at, _)| *at != pointer);
            self.zoom_pin = self.zoom_pin.or(Some((pointer, self.to_world(pointer))));
        }
        let gap = (self.view.zoom / self.wanted_zoom).powf((ZOOM_EASING * seconds).exp2());
        let arrived = (gap - 1.0).abs() < 1e-3;
        self.view.zoom = if arrived { self.wanted_zoom } else { self.wanted_zoom * gap };
        if let Some((at, world)) = self.zoom_pin {
            self.view = View::pinning(world, at, self.view.zoom, self.screen);
        }
        self.zoom_pin.take_if(|_| arrived);
    }

    fn scroll(&mut self, direction: Vec2, seconds: f32) {
        let wanted = direction * SCROLL_SPEED * self.scale;
        let gap = self.velocity - wanted;
        let left = (SCROLL_EASING * seconds).exp2();
        // The exact integral of the easing, so that the distance is the same at any frame rate.
        let moved = (wanted * seconds + gap * (left - 1.0) / (SCROLL_EASING * std::f32::consts::LN_2)) / self.view.zoom;
        self.velocity = if gap.length() * left < 1.0 { wanted } else { wanted + gap * left };
        self.view.centre += moved;
        if let Some((_, world)) = &mut self.zoom_pin {
            *world += moved;
        }
    }

    fn edge_direction(&self, pointer: Vec2) -> Vec2 {
        let edge = Vec2::splat(EDGE * self.scale);
        Vec2::from(pointer.cmpge(self.screen.as_vec2() - edge)) - Vec2::from(pointer.cmplt(edge))
    }

    fn stay_on_map(&mut self) {
        let margin = (self.screen.as_vec2() / self.view.zoom).min(self.map.size()) / 2.0;
        self.view.centre = self.view.centre.max(self.map.min + margin).min(self.map.max - margin);
    }
}
